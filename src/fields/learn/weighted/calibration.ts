import { sum } from "../../../numeric/arrays.js";
import { dealFolds } from "../../../numeric/folds.js";
import type { WeightedModel } from "../../model.js";
import { confidenceOf } from "../../weighted/finder.js";
import { applyCorrections, type Corrections } from "./expectation-matching.js";
import type { Matches } from "./features.js";
import { firstDocuments, type Instance, sameTokenSpan, type TokenSpan } from "./instance.js";
import { SETTINGS } from "./settings.js";
import { answers, guess, type Trainer } from "./trainer.js";

/** A model fitted without some of the examples, which can therefore judge it. */
export interface Fold {
  readonly trainer: Trainer;
  readonly heldOut: readonly Instance[];
}

/** A lone text has none. */
export function fitFolds(instances: readonly Instance[], fit: (instances: readonly Instance[]) => Trainer): Fold[] {
  return dealFolds(instances, ({ words }) => words.join(), SETTINGS.folds)
    .filter(({ training }) => training.length > 0)
    .map(({ training, heldOut }) => {
      const trainer = fit(training);
      trainer.weights.endTraining();
      return { trainer, heldOut };
    });
}

/** The probability of each document's likeliest value. */
export function bestChances(trainer: Trainer, documents: readonly Matches[]): number[] {
  return guess(trainer, documents).map((spans) =>
    spans.reduce((best, { probability }) => Math.max(best, probability), 0),
  );
}

/**
 * The share of the sample that is like the examples. People tag documents that have values, while most of their pile
 * may have none. A fold's model has seen neither its held-out examples nor the sample, so if it finds less in the
 * sample, there is less to find.
 */
export function relevantShare(folds: readonly Fold[], sample: readonly Matches[]): number {
  let [inSample, inExamples] = [0, 0];
  folds.forEach(({ trainer, heldOut }, fold) => {
    const some = firstDocuments(
      sample.filter((_, n) => n % folds.length === fold),
      SETTINGS.sorting,
    );
    if (some.length === 0) return;
    inSample += (heldOut.length * sum(bestChances(trainer, some))) / some.length;
    inExamples += sum(bestChances(trainer, heldOut));
  });
  return inExamples > 0 ? Math.min(1, inSample / inExamples) : 1;
}

/**
 * Finds the intercept at which the mean confidence of the model's answers is the precision that the folds reach on
 * their held-out examples. `probabilities` are those of its answers in untagged documents.
 */
export function calibrate(
  folds: readonly Fold[],
  corrections: Corrections,
  instances: readonly Instance[],
  probabilities: readonly number[],
): WeightedModel["calibration"] {
  const { slope, usualDocuments } = SETTINGS.calibration;
  const judged: (TokenSpan & { isRight: boolean })[] = [];
  for (const { trainer, heldOut } of folds) {
    applyCorrections(trainer, corrections);
    answers(trainer, heldOut).forEach((spans, n) => {
      const { values, isOpen } = heldOut[n]!;
      for (const span of spans)
        if (!isOpen?.[span.field])
          judged.push({ ...span, isRight: values.some((value) => sameTokenSpan(value, span)) });
    });
  }
  // However regular they are, n tags can't show that a model errs less than about once in 2n.
  const ceiling = Math.min(0.99, 1 - 0.5 / (1 + sum(instances.map(({ values }) => values.length))));
  const typical = probabilities.length > 0 ? probabilities : judged.map(({ probability }) => probability);
  const meanAt = (intercept: number): number =>
    sum(typical.map((probability) => confidenceOf(probability, { slope, intercept, ceiling }))) / typical.length;
  if (judged.length === 0) return { slope, intercept: 0, ceiling };
  // A fold learns from one example fewer at least, which is most of them when there are two or three.
  const telling = Math.max(0, instances.length - 2);
  const trust = telling / (telling + usualDocuments);
  const precision = judged.filter(({ isRight }) => isRight).length / judged.length;
  const wanted = trust * precision + (1 - trust) * meanAt(0);
  let intercept = -3;
  while (intercept < 2 && meanAt(intercept) < wanted) intercept += 0.125;
  return { slope, intercept, ceiling };
}
