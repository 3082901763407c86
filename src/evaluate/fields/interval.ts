import { sum } from "../../numeric/arrays.js";

/** A share from 0 to 1, with the range in which it would lie on many more such documents, 19 times in 20. */
export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** What one document adds to a share. */
export type Share = readonly [part: number, whole: number];

/** The standard normal deviate that leaves 2.5% in each tail. */
const Z_95 = 1.96;

/** Σ part / Σ whole, and 0 where there is nothing to share. */
function pooled(shares: readonly Share[]): number {
  return sum(shares.map(([part]) => part)) / (sum(shares.map(([, whole]) => whole)) || 1);
}

/**
 * The pooled share with Wilson's interval. The values of one document tend to be right or wrong together, so the
 * interval takes as its number of trials not the values but the effective sample size, r (1 − r) / variance.
 * (A bootstrap over documents would claim certainty whenever a few documents are all right.)
 */
export function estimate(shares: readonly Share[]): Estimate {
  const counted = shares.filter(([, whole]) => whole > 0);
  if (counted.length === 0) return { value: 0, low: 0, high: 1 };
  const value = pooled(counted);
  const trials = effectiveTrials(counted);
  const pull = Z_95 ** 2 / trials;
  const centre = (value + pull / 2) / (1 + pull);
  const reach = Math.sqrt(pull * value * (1 - value) + pull ** 2 / 4) / (1 + pull);
  return { value, low: value === 0 ? 0 : centre - reach, high: value === 1 ? 1 : centre + reach };
}

/**
 * The variance is that of a ratio over documents, with half a document all right and half a document all wrong added,
 * so that it is never zero. With one value in each document the result is exactly the number of documents.
 */
function effectiveTrials(shares: readonly Share[]): number {
  const total = sum(shares.map(([, whole]) => whole));
  const usual = total / shares.length;
  const ratio = (pooled(shares) * total + usual / 2) / (total + usual);
  const added = (usual ** 2 * ((1 - ratio) ** 2 + ratio ** 2)) / 2;
  const variance = (sum(shares.map(([part, whole]) => (part - ratio * whole) ** 2)) + added) / (total + usual) ** 2;
  return Math.min(total, ((ratio * (1 - ratio)) / variance) * (shares.length / (shares.length + 1)));
}

/** The change in a share between two runs on the same documents. Pairing cancels how hard each document is. */
export function estimateChange(before: readonly Share[], after: readonly Share[]): Estimate {
  const influences = (shares: readonly Share[]): number[] => {
    const [ratio, total] = [pooled(shares), sum(shares.map(([, whole]) => whole)) || 1];
    return shares.map(([part, whole]) => (part - ratio * whole) / total);
  };
  const earlier = influences(before);
  const squares = sum(influences(after).map((influence, document) => (influence - earlier[document]!) ** 2));
  const reach = Z_95 * Math.sqrt((squares * after.length) / Math.max(after.length - 1, 1));
  const value = pooled(after) - pooled(before);
  return { value, low: value - reach, high: value + reach };
}
