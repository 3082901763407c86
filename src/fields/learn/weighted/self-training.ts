import type { Matches } from "./features.js";
import { bestChances, type Fold, relevantShare } from "./folds.js";
import { type Instance, oneReading, type TokenSpan, withAugmented } from "./instance.js";
import { guess, type Trainer } from "./trainer.js";

/** The untagged documents, sorted by whether they are like the examples. */
export interface Sample {
  readonly relevant: readonly Matches[];
  /** Those in which there is surely nothing to find. */
  readonly empty: readonly Matches[];
}

/** A relevant share over this is taken for chance: the whole pile is like the examples. */
const NEARLY_ALL = 0.7;
/** Fewer documents than this can't show that a pile is mostly about something else. */
const FEWEST_TO_SORT = 10;
const FEWEST_FOR_FOLDS = 5;

export function sortSample(
  trainer: Trainer,
  exampleCount: number,
  folds: readonly Fold[],
  sample: readonly Matches[],
): Sample {
  const whole: Sample = { relevant: sample, empty: [] };
  if (sample.length < FEWEST_TO_SORT) return whole;
  const chances = bestChances(trainer, sample);
  const shareOver = (least: number): number => chances.filter((chance) => chance >= least).length / chances.length;
  const sorted = (least: number, most: number): Sample => ({
    relevant: sample.filter((_, n) => chances[n]! >= least),
    empty: sample.filter((_, n) => chances[n]! < most),
  });
  // Folds of so few examples show little. But if the model is sure of some documents, and few lie between those and
  // the ones it makes nothing of, the pile has regular forms of which the examples show only some.
  const [sure, likely] = [shareOver(0.8), shareOver(0.5)];
  if (exampleCount < FEWEST_FOR_FOLDS && sure > 2 * (likely - sure) && likely < 0.95) return sorted(0.5, 0.5);
  const share = relevantShare(folds, sample);
  if (share > NEARLY_ALL) return whole;
  // Documents with nothing to find still score a little, so the share comes out too high.
  const least = Math.max(0.3, chances.toSorted((a, b) => b - a)[Math.floor(share ** 1.25 * sample.length)]!);
  return sorted(least, Math.min(0.2, least / 2));
}

/** The examples, repeated until there are about three of them for every ten guesses, and then the guesses. */
export function mixed(examples: readonly Instance[], guesses: readonly Instance[]): Instance[] {
  const instances = withAugmented(examples);
  const repeats = Math.max(1, Math.round((0.3 * guesses.length) / instances.length));
  return [...Array.from({ length: repeats }, () => instances).flat(), ...guesses];
}

/**
 * Teaches the model its own guesses about the untagged documents, with their odds squared. It made them from all its
 * patterns and its knowledge of rates, and must now make them from a few patterns at a time. So contexts and contents
 * teach each other, and words that no example has gain weights of their own. No value is forced on a document, since
 * it would then be learned for good.
 */
export function selfTrain(trainer: Trainer, instances: readonly Instance[], { relevant, empty }: Sample): void {
  trainer.allowNoValues();
  const guesses = guess(trainer, relevant).map((spans, n): Instance => {
    const values = spans.map((span) => ({ ...span, probability: 1 / (1 + (1 / span.probability - 1) ** 2) }));
    return { ...relevant[n]!, isWhole: false, values: values.filter(({ probability }) => probability > 0.005) };
  });
  const blanks = empty.map((matches): Instance => ({ ...matches, isWhole: false, values: [] }));
  trainer.train(mixed(instances, [...guesses, ...blanks]), {
    epochs: 2,
    rate: 0.03,
    keep: 0.15,
  });
}

const ROUNDS = 2;
/** A place stays a value if it is at least this likely, relative to its group's best. */
const NEARLY_BEST = 0.5;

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
  for (let round = 0; round < ROUNDS; round++) {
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
    const meant = groups[n]!.flat().filter(({ probability }) => probability >= NEARLY_BEST);
    const values = oneReading([...instance.values, ...meant.map((span) => ({ ...span, probability: 1 }))], layers);
    return { ...instance, alternatives: [], values };
  });
}
