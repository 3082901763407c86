import { type Estimate, estimate, estimateChange } from "./interval.js";
import type { Marked } from "./outcomes.js";
import { countAll, f1Share, type Scoreboard } from "./scores.js";

export interface CurvePoint extends Scoreboard {
  /** How many tagged documents each fold learned from. */
  readonly documents: number;
}

/** Whether more tags would help, to judge by what the last doubling gave. */
export interface Outlook {
  readonly verdict: "rising" | "level" | "nearly-all" | "unclear";
  /** In exact-span F1, from the last point of the curve but one to the last. */
  readonly gain: Estimate;
}

const MOST_POINTS = 4;
/** A doubling that surely gives less F1 than this is not worth its work. */
export const SMALL_GAIN = 0.03;
/** With fewer documents than this, that nothing changed may be luck. */
const ENOUGH_DOCUMENTS = 8;

/** The numbers of documents to learn from: `most`, and then its halves. */
export function curveSizes(most: number): number[] {
  const sizes = Array.from({ length: MOST_POINTS }, (_, halvings) => Math.max(1, Math.round(most / 2 ** halvings)));
  return [...new Set(sizes)];
}

export function outlookOf(fewer: readonly Marked[], more: readonly Marked[], fields: readonly string[]): Outlook {
  const gain = estimateChange(
    countAll(fewer, fields, "exact").map(f1Share),
    countAll(more, fields, "exact").map(f1Share),
  );
  const { value } = estimate(countAll(more, fields, "exact").map(f1Share));
  // However steep the last doubling was, the next cannot give more than what is missing.
  if (1 - value < SMALL_GAIN) return { verdict: "nearly-all", gain };
  const isLevel = gain.high < SMALL_GAIN && more.length >= ENOUGH_DOCUMENTS;
  return { verdict: isLevel ? "level" : gain.low > 0 ? "rising" : "unclear", gain };
}
