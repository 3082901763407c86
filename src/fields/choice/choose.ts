// Values are drawn one after another, each by a softmax over the candidates still open and "none":
//   P(value) = Σ over its places of exp(score) / (exp(none) + Σ over all open places of exp(score))

import { overlap } from "../../text/document.js";
import type { Candidate } from "./candidates.js";

/** A value that had a chance. */
export interface RankedValue {
  /** The indices of its candidates, the best first. */
  readonly places: readonly number[];
  readonly probability: number;
  readonly chosen: boolean;
}

/** The likeliest value is given if it has this share of what all the values have, and this much of what none has. */
const LEAST_SHARE = 0.2;
const LEAST_OF_NONE = 0.6;
/** Rivals less likely than this are not listed. */
const LEAST_RIVAL = 0.01;

/** The probability of each candidate; what is left of 1 is that of none. Closed candidates have the score −∞. */
export function softmaxWith(scores: Float64Array, none: number): Float64Array {
  let top = none;
  for (const score of scores) if (score > top) top = score;
  const shares = new Float64Array(scores.length);
  let total = Math.exp(none - top);
  for (let at = 0; at < scores.length; at++)
    if (scores[at]! > top - 20) total += shares[at] = Math.exp(scores[at]! - top);
  for (let at = 0; at < shares.length; at++) shares[at]! /= total;
  return shares;
}

/** Closes a value's places, and every shorter or longer form of it. */
export function closeValue(candidates: readonly Candidate[], scores: Float64Array, { key }: Candidate): void {
  const places = candidates.filter((candidate) => candidate.key === key);
  candidates.forEach((candidate, at) => {
    const isForm = !candidate.typed && candidate.key.length > 3 && key.includes(candidate.key);
    if (isForm || places.some((place) => overlap(place, candidate))) scores[at] = Number.NEGATIVE_INFINITY;
  });
}

function rankOpen(candidates: readonly Candidate[], shares: Float64Array): RankedValue[] {
  const values = new Map<string, { places: number[]; probability: number; chosen: boolean }>();
  candidates.forEach(({ key }, at) => {
    if (shares[at]! < LEAST_RIVAL / 100) return;
    const value = values.get(key) ?? { places: [], probability: 0, chosen: false };
    value.places.push(at);
    value.probability += shares[at]!;
    values.set(key, value);
  });
  const ranked = [...values.values()].filter(({ probability }) => probability >= LEAST_RIVAL);
  for (const { places } of ranked) places.sort((a, b) => shares[b]! - shares[a]!);
  return ranked.sort((a, b) => b.probability - a.probability);
}

/** The chosen values, then the rivals of the last draw. `scores` is used up. */
export function chooseValues(
  candidates: readonly Candidate[],
  scores: Float64Array,
  none: readonly number[],
): RankedValue[] {
  const chosen: RankedValue[] = [];
  for (const [draw, noneScore] of none.entries()) {
    const shares = softmaxWith(scores, noneScore);
    const [best, ...rivals] = rankOpen(candidates, shares);
    if (!best) break;
    const ofNone = shares.reduce((rest, share) => rest - share, 1);
    if (best.probability < Math.max(LEAST_SHARE * (1 - ofNone), LEAST_OF_NONE * ofNone))
      return [...chosen, best, ...rivals];
    chosen.push({ ...best, chosen: true });
    if (draw === none.length - 1) return [...chosen, ...rivals];
    closeValue(candidates, scores, candidates[best.places[0]!]!);
  }
  return chosen;
}
