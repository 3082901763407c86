import { withRoom } from "../../numeric/arrays.js";
import type { FieldPrior } from "../model.js";
import type { Segments } from "./segments.js";

/** Less likely segments than this lend nothing to others. */
const LEAST_TO_LEND = 0.1;

/** A hash of a field and its words, which all mentions of one value share. */
export function mentionKey(field: number, first: number, after: number, wordAt: (token: number) => number): number {
  let key = field + 1;
  for (let token = first; token < after; token++) key = Math.imul(key ^ (key >>> 15), 0x2c1b3c6d) + wordAt(token);
  return key & 0x3fffffff;
}

/**
 * Label consistency: words that are a value in one place of a document tend to be so in the others, where the context may say nothing.
 * Moves each segment's probability the share `echo` of the way up to the greatest among those with its field and words.
 */
export function enforceConsistency(
  segments: Segments,
  priors: readonly FieldPrior[],
  wordAt: (token: number) => number,
): void {
  const { count, fields, firsts, afters, probabilities } = segments;
  let best: Map<number, number> | undefined;
  for (let n = 0; n < count; n++) {
    if (probabilities[n]! < LEAST_TO_LEND || priors[fields[n]!]!.echo === 0) continue;
    const key = mentionKey(fields[n]!, firsts[n]!, afters[n]!, wordAt);
    best ??= new Map();
    best.set(key, Math.max(best.get(key) ?? 0, probabilities[n]!));
  }
  if (!best) return;
  for (let n = 0; n < count; n++) {
    const { echo } = priors[fields[n]!]!;
    const lent = echo > 0 ? (best.get(mentionKey(fields[n]!, firsts[n]!, afters[n]!, wordAt)) ?? 0) : 0;
    if (lent > probabilities[n]!) probabilities[n]! += echo * (lent - probabilities[n]!);
  }
}

/** No group is taken as certain, which keeps its odds finite. */
const MOST = 1 - 1e-4;

/**
 * Reweighs a document's segments by how many values each field tends to have.
 *
 * A field's overlapping segments exclude each other, and so form a group with probability q, their sum, and odds
 * o = q / (1 − q). Taking groups as independent, P(none) = Π (1 − q) and P(one) = P(none) · Σ o. With the weights
 * w = exp(`counts`), a group's probability becomes q · (w₁ · alone + w₂ · (1 − alone)) / Σ wₖ P(k), where
 * alone = P(none) / (1 − q) is the chance that no other group is a value.
 */
export class CountWeigher {
  /** P(none), P(one) and P(more) for each field, after the last document's reweighing. */
  readonly chances: Float64Array;
  readonly #weights: Float64Array;
  readonly #none: Float64Array;
  readonly #odds: Float64Array;
  /** For each field, its latest group, and the first token of that. */
  readonly #latest: Int32Array;
  readonly #reach: Int32Array;
  #groupOf = new Int32Array(0);
  /** Each group's probability, at the index of its first segment. */
  #sums = new Float64Array(0);

  constructor(priors: readonly FieldPrior[]) {
    this.#weights = Float64Array.from(
      priors.flatMap(({ counts }) => counts),
      Math.exp,
    );
    this.chances = new Float64Array(this.#weights.length);
    this.#none = new Float64Array(priors.length);
    this.#odds = new Float64Array(priors.length);
    this.#latest = new Int32Array(priors.length);
    this.#reach = new Int32Array(priors.length);
  }

  /** Each field's segments must come from the document's end to its start, as a lattice gives them. */
  apply({ count, fields, firsts, afters, probabilities }: Segments): void {
    this.#groupOf = withRoom(this.#groupOf, count);
    this.#sums = withRoom(this.#sums, count);
    const groupOf = this.#groupOf;
    const sums = this.#sums;
    const none = this.#none;
    const odds = this.#odds;
    const weights = this.#weights;
    const latest = this.#latest;
    const reach = this.#reach;
    const { chances } = this;
    for (let field = 0; field < none.length; field++) {
      none[field] = 1;
      odds[field] = 0;
      latest[field] = -1;
    }
    for (let n = 0; n < count; n++) {
      const field = fields[n]!;
      const probability = probabilities[n]!;
      if (latest[field]! < 0 || afters[n]! <= reach[field]! || sums[latest[field]!]! + probability > 1.02) {
        latest[field] = n;
        reach[field] = firsts[n]!;
        sums[n] = 0;
      }
      if (firsts[n]! < reach[field]!) reach[field] = firsts[n]!;
      groupOf[n] = latest[field]!;
      sums[latest[field]!]! += probability;
    }
    for (let n = 0; n < count; n++) {
      if (groupOf[n] !== n) continue;
      const sum = Math.min(MOST, sums[n]!);
      none[fields[n]!]! *= 1 - sum;
      odds[fields[n]!]! += sum / (1 - sum);
    }
    const totals = odds;
    for (let field = 0, at = 0; field < none.length; field++, at += 3) {
      const one = none[field]! * odds[field]!;
      chances[at] = weights[at]! * none[field]!;
      chances[at + 1] = weights[at + 1]! * one;
      chances[at + 2] = weights[at + 2]! * Math.max(0, 1 - none[field]! - one);
      totals[field] = chances[at]! + chances[at + 1]! + chances[at + 2]!;
      for (let k = 0; k < 3; k++) chances[at + k]! /= totals[field]!;
    }
    for (let n = 0; n < count; n++) {
      const field = fields[n]!;
      const alone = none[field]! / (1 - Math.min(MOST, sums[groupOf[n]!]!));
      probabilities[n]! *= (weights[3 * field + 1]! * alone + weights[3 * field + 2]! * (1 - alone)) / totals[field]!;
    }
  }
}

/** Less likely segments than this could not be chosen anyway. */
const LEAST_TO_WEIGH = 0.1;

/**
 * A field such as a total may be mentioned many times in a document, but always with the same words. The likeliest
 * mention, with probability b, then speaks against any with other words. If the two exclude each other as far as
 * s = `sole`, the other's probability p becomes p (1 − s b) / (1 − s b p).
 */
export function favourOneValue(
  segments: Segments,
  priors: readonly FieldPrior[],
  wordAt: (token: number) => number,
): void {
  const { count, fields, firsts, afters, probabilities } = segments;
  const isWeighed = (n: number): boolean =>
    probabilities[n]! >= LEAST_TO_WEIGH && priors[fields[n]!]!.sole !== undefined;
  const keyOf = (n: number): number => mentionKey(fields[n]!, firsts[n]!, afters[n]!, wordAt);
  let best: Map<number, number> | undefined;
  for (let n = 0; n < count; n++) {
    if (!isWeighed(n)) continue;
    best ??= new Map();
    if (probabilities[n]! >= probabilities[best.get(fields[n]!) ?? n]!) best.set(fields[n]!, n);
  }
  for (let n = 0; best && n < count; n++) {
    if (!isWeighed(n)) continue;
    const rival = best.get(fields[n]!)!;
    if (segments.overlap(n, rival) || keyOf(n) === keyOf(rival)) continue;
    const against = priors[fields[n]!]!.sole! * Math.min(1, probabilities[rival]!);
    probabilities[n]! *= (1 - against) / (1 - against * Math.min(1, probabilities[n]!));
  }
}
