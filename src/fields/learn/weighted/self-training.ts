import { bestChances, type Fold, relevantShare } from "./calibration.js";
import type { Matches } from "./features.js";
import { type Instance, oneReading, type TokenSpan, withAugmented } from "./instance.js";
import { SETTINGS } from "./settings.js";
import { guess, Trainer } from "./trainer.js";

/** The untagged documents, sorted by whether they are like the examples. */
export interface Sample {
  readonly relevant: readonly Matches[];
  /** Those in which there is surely nothing to find. */
  readonly empty: readonly Matches[];
}

export function sortSample(
  trainer: Trainer,
  exampleCount: number,
  folds: readonly Fold[],
  sample: readonly Matches[],
): Sample {
  const whole: Sample = { relevant: sample, empty: [] };
  if (sample.length < SETTINGS.sorting.fewestDocuments) return whole;
  const share = relevantShare(folds, sample);
  const hasFewExamples = exampleCount < SETTINGS.sorting.fewestExamples;
  if (share > SETTINGS.sorting.nearlyAll && !hasFewExamples) return whole;
  const chances = bestChances(trainer, sample);
  const shareOver = (least: number): number => chances.filter((chance) => chance >= least).length / chances.length;
  const sorted = (least: number, most: number): Sample => ({
    relevant: sample.filter((_, n) => chances[n]! >= least),
    empty: sample.filter((_, n) => chances[n]! < most),
  });
  // Folds of so few examples show little. But if the model is sure of some documents, and few lie between those and
  // the ones it makes nothing of, the pile has regular forms of which the examples show only some.
  const [sure, likely] = [shareOver(0.8), shareOver(0.5)];
  if (hasFewExamples && sure > 2 * (likely - sure) && likely < 0.95) return sorted(0.5, 0.5);
  if (share > SETTINGS.sorting.nearlyAll) return whole;
  // Documents with nothing to find still score a little, so the share comes out too high.
  const least = Math.max(0.3, chances.toSorted((a, b) => b - a)[Math.floor(share ** 1.25 * sample.length)]!);
  return sorted(least, Math.min(0.2, least / 2));
}

/** The examples, repeated so that the guesses do not drown them, and then the guesses. */
export function mixed(examples: readonly Instance[], guesses: readonly Instance[]): Instance[] {
  const instances = withAugmented(examples);
  const repeats = Math.max(1, Math.round((SETTINGS.selfTraining.exampleShare * guesses.length) / instances.length));
  return [...Array.from({ length: repeats }, () => instances).flat(), ...guesses];
}

/**
 * Teaches the model its own guesses about the untagged documents, with their odds squared. It made them from all its
 * patterns and its knowledge of rates, and must now make them from a few patterns at a time. So contexts and contents
 * teach each other, and words that no example has gain weights of their own. No value is forced on a document, since
 * it would then be learned for good.
 */
export function selfTrain(trainer: Trainer, instances: readonly Instance[], sample: Sample): void {
  trainer.train(mixed(instances, guessed(trainer, sample)), SETTINGS.selfTraining);
}

/** A model of patterns alone that guesses as one with an encoder's view does. */
export function withoutView(teacher: Trainer, instances: readonly Instance[], sample: Sample): Trainer {
  const student = new Trainer({ ...teacher.context, view: undefined }, instances);
  const all = mixed(instances, guessed(teacher, sample));
  const { distillation } = SETTINGS.meaning;
  student.train(all, {
    ...distillation,
    epochs: Math.max(distillation.epochs, Math.ceil((SETTINGS.fit.epochs * instances.length) / all.length)),
  });
  return student;
}

function guessed(trainer: Trainer, { relevant, empty }: Sample): Instance[] {
  trainer.allowNoValues();
  const guesses = guess(trainer, relevant).map((spans, n): Instance => {
    const values = spans.map((span) => ({ ...span, probability: 1 / (1 + (1 / span.probability - 1) ** 2) }));
    return { ...relevant[n]!, isWhole: false, values: values.filter(({ probability }) => probability > 0.005) };
  });
  const blanks = empty.map((matches): Instance => ({ ...matches, isWhole: false, values: [] }));
  return [...guesses, ...blanks];
}

function keyOf({ field, first, after }: TokenSpan): string {
  return `${field} ${first} ${after}`;
}

/**
 * Decides which of a value's places are meant, by expectation maximisation. All start out as likely. A model fitted
 * to that favours the places whose contexts recur across documents, and those that do nearly as well as the best stay.
 */
export function settleAlternatives(
  instances: readonly Instance[],
  layers: readonly number[],
  fit: (instances: readonly Instance[]) => Trainer,
): readonly Instance[] {
  let groups = instances.map(({ alternatives = [] }) =>
    alternatives.map((group) =>
      group.map((span): TokenSpan => ({ ...span, probability: 1 / Math.sqrt(group.length) })),
    ),
  );
  if (groups.flat().length === 0) return instances;
  for (let round = 0; round < SETTINGS.alternatives.rounds; round++) {
    const trainer = fit(
      instances.map((instance, n) => ({
        ...instance,
        isWhole: false,
        values: [...instance.values, ...groups[n]!.flat()],
      })),
    );
    groups = guess(trainer, instances).map((spans, n) => {
      const guessed = new Map(spans.map((span) => [keyOf(span), span.probability]));
      return groups[n]!.map((group) => {
        const chances = group.map((span) => guessed.get(keyOf(span)) ?? 1e-4);
        const best = chances.reduce((a, b) => Math.max(a, b));
        return group.map((span, k) => ({ ...span, probability: chances[k]! / best }));
      });
    });
  }
  return instances.map((instance, n) => {
    const meant = groups[n]!.flat().filter(({ probability }) => probability >= SETTINGS.alternatives.nearlyBest);
    const values = oneReading([...instance.values, ...meant.map((span) => ({ ...span, probability: 1 }))], layers);
    return { ...instance, alternatives: [], values };
  });
}
