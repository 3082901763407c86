import type { Matches } from "./features.js";
import { bestChances, type Fold, relevantShare } from "./folds.js";
import { guess } from "./guesses.js";
import { type Lesson, withStandIns } from "./lesson.js";
import type { Trainer } from "./trainer.js";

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
export function mixed(examples: readonly Lesson[], guesses: readonly Lesson[]): Lesson[] {
  const lessons = withStandIns(examples);
  const repeats = Math.max(1, Math.round((0.3 * guesses.length) / lessons.length));
  return [...Array.from({ length: repeats }, () => lessons).flat(), ...guesses];
}

/**
 * Teaches the model its own guesses about the untagged documents, with their odds squared. It made them from all its
 * patterns and its knowledge of rates, and must now make them from a few patterns at a time. So contexts and contents
 * teach each other, and words that no example has gain weights of their own. No value is forced on a document, since
 * it would then be learned for good.
 */
export function selfTrain(trainer: Trainer, lessons: readonly Lesson[], { relevant, empty }: Sample): void {
  trainer.allowNoValues();
  const guesses = guess(trainer, relevant).map((runs, n): Lesson => {
    const values = runs.map((run) => ({ ...run, probability: 1 / (1 + (1 / run.probability - 1) ** 2) }));
    return { ...relevant[n]!, isWhole: false, values: values.filter(({ probability }) => probability > 0.005) };
  });
  const blanks = empty.map((matches): Lesson => ({ ...matches, isWhole: false, values: [] }));
  trainer.train(mixed(lessons, [...guesses, ...blanks]), {
    epochs: 2,
    rate: 0.03,
    keep: 0.15,
  });
}
