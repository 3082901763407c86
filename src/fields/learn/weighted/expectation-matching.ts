import { sum } from "../../../numeric/arrays.js";
import { Decoder } from "../../weighted/decoder.js";
import type { Segments } from "../../weighted/segments.js";
import type { Matches } from "./features.js";
import { firstDocuments, type Instance } from "./instance.js";
import { SETTINGS } from "./settings.js";
import type { Trainer } from "./trainer.js";

/** For each field: what to add to its bias, and its scores for no, one or more values in a document. */
export type Corrections = readonly { readonly shift: number; readonly counts: readonly number[] }[];

/** The log of how many values a field should have in the sample, and the variance of that estimate. */
interface Target {
  readonly log: number;
  readonly variance: number;
}

function countIn({ values }: Instance, field: number): number {
  return values.filter((span) => span.field === field).length;
}

/** A count may be the same in every document, or grow with its length. The examples say which fits best. */
function targetOf(field: number, instances: readonly Instance[], sample: readonly Matches[]): Target | undefined {
  const counts = instances.map((instance) => countIn(instance, field));
  const total = sum(counts);
  if (total === 0 || sample.length === 0) return undefined;
  return [0, 0.5, 1]
    .map((power): Target => {
      const exposure = ({ tokenCount }: Matches): number => (tokenCount + 1) ** power;
      const rate = total / sum(instances.map(exposure));
      const spread = sum(instances.map((instance, n) => (counts[n]! - rate * exposure(instance)) ** 2));
      return {
        log: Math.log(rate * sum(sample.map(exposure))),
        variance: (spread + 1) / total ** 2 + 1 / sample.length,
      };
    })
    .reduce((best, fit) => (fit.variance < best.variance ? fit : best));
}

/** Decodes one sample again and again, as the corrections change. */
class ExpectedCounts {
  readonly #trainer: Trainer;
  readonly #sample: readonly Matches[];
  readonly #scores: readonly Float32Array[];
  /** Each document's segments before rescoring, which hold until the next shift. */
  #decoded: Segments[] = [];

  constructor(trainer: Trainer, sample: readonly Matches[]) {
    this.#trainer = trainer;
    this.#sample = sample;
    this.#scores = sample.map((matches) =>
      trainer.score(matches).slice(0, (matches.tokenCount + 1) * trainer.weights.width),
    );
  }

  shift(field: number, by: number): void {
    const { bias, width } = this.#trainer.weights;
    bias[field]! += by;
    this.#decoded = [];
    for (const scores of this.#scores) for (let at = field; at < scores.length; at += width) scores[at]! += by;
  }

  /** Each field's expected number of values, the variance of that, and its expected numbers of documents with none, one and more. */
  take(keepsSegments = false): { values: Float64Array; doubts: Float64Array; documents: Float64Array } {
    const { priors, weights, context, beam } = this.#trainer;
    const decoder = new Decoder(priors, beam);
    const values = new Float64Array(priors.length);
    const doubts = new Float64Array(priors.length);
    const documents = new Float64Array(3 * priors.length);
    this.#sample.forEach(({ tokenCount, words }, n) => {
      const kept = this.#decoded[n];
      const decoded = kept ?? decoder.decode(this.#scores[n]!, tokenCount, weights.width);
      if (!kept && keepsSegments) this.#decoded[n] = decoded.copy();
      const segments = decoder.rescore(kept?.copy() ?? decoded, (token) => words[token]!);
      for (let k = 0; k < segments.count; k++) {
        const probability = Math.min(1, segments.probabilities[k]!);
        values[segments.fields[k]!]! += probability;
        doubts[segments.fields[k]!]! += probability * (1 - probability);
      }
      for (let k = 0; k < documents.length; k++) documents[k]! += decoder.counts.chances[k]!;
      context.onWork(tokenCount);
    });
    return { values, doubts, documents };
  }
}

/** Newton's method on gap² / variance + (shift − usual)² / its variance, where gap is the log of wanted over expected values. */
function fitShifts(expected: ExpectedCounts, targets: readonly (Target | undefined)[]): number[] {
  const shifts = targets.map(() => 0);
  for (let step = 0; step < SETTINGS.expectations.steps; step++) {
    const { values, doubts } = expected.take();
    targets.forEach((target, field) => {
      if (!target) return;
      const pull = (target.variance + SETTINGS.expectations.choiceVariance) / SETTINGS.expectations.shiftVariance;
      // d log(values) / d shift = Σ p (1 − p) / Σ p
      const response = (doubts[field]! + 0.01) / (values[field]! + 0.02);
      const gap = target.log - Math.log(values[field]! + 0.01);
      const move = Math.max(
        -2,
        Math.min(
          2,
          (response * gap - pull * (shifts[field]! - SETTINGS.expectations.usualShift)) / (response ** 2 + pull),
        ),
      );
      shifts[field]! += move;
      expected.shift(field, move);
    });
  }
  return shifts;
}

/**
 * Iterative scaling toward the examples' shares. Those are smoothed by one document that has the model's own, and by
 * more when the sample is so small that it may well be unlike the examples.
 */
function fitCounts(
  expected: ExpectedCounts,
  { priors }: Trainer,
  complete: readonly (readonly Instance[])[],
  sampleSize: number,
): void {
  const smoothing = 1 + 20 / sampleSize;
  let wanted: number[][] | undefined;
  for (let step = 0; step < SETTINGS.expectations.steps; step++) {
    const { documents } = expected.take(true);
    const shareOf = (field: number, k: number): number => documents[3 * field + k]! / sampleSize;
    wanted ??= complete.map((instances, field) =>
      [0, 1, 2].map((k) => {
        const seen = instances.filter((instance) => Math.min(2, countIn(instance, field)) === k).length;
        return (seen + smoothing * shareOf(field, k)) / (instances.length + smoothing);
      }),
    );
    const slack = 0.01 + 1 / (sampleSize + 1) ** 2;
    priors.forEach(({ counts }, field) => {
      for (let k = 0; k < 3; k++) counts[k]! += Math.log((wanted![field]![k]! + slack) / (shareOf(field, k) + slack));
    });
  }
}

/**
 * A model fitted to few documents finds too little in new ones, where fewer of its patterns match. This shifts each field's
 * bias toward expecting as many values in the untagged documents as the examples suggest, and then weighs documents
 * with no, one or more values to be as common as they are in the examples (after Mann and McCallum 2008).
 */
export function matchExpectations(
  trainer: Trainer,
  instances: readonly Instance[],
  untagged: readonly Matches[],
): Corrections {
  const { priors, context, weights } = trainer;
  const { tokens, mostScores, documents } = SETTINGS.expectations;
  const sample = firstDocuments(untagged, { tokens: Math.min(tokens, mostScores / weights.width), documents });
  const complete = priors.map((_, field) => instances.filter(({ isOpen }) => !isOpen?.[field]));
  const expected = new ExpectedCounts(trainer, sample);
  for (const { counts } of priors) counts.fill(0);
  const shifts = fitShifts(
    expected,
    complete.map((own, field) => (context.uses("expectation matching") ? targetOf(field, own, sample) : undefined)),
  );
  if (context.uses("counts") && sample.length > 0) fitCounts(expected, trainer, complete, sample.length);
  return priors.map(({ counts }, field) => ({ shift: shifts[field]!, counts: [...counts] }));
}

/** Gives a model the corrections that were found for one like it. */
export function applyCorrections({ weights, priors }: Trainer, corrections: Corrections): void {
  corrections.forEach(({ shift, counts }, field) => {
    weights.bias[field]! += shift;
    priors[field]!.counts.splice(0, counts.length, ...counts);
  });
}
