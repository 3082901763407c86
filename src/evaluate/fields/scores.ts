import { foldMentions, valueKey } from "../../fields/cells.js";
import { sum } from "../../numeric/arrays.js";
import type { TaggedDocument } from "../../text/document.js";
import { firstIndex } from "../../text/offsets.js";
import type { Marked, Outcome } from "./outcomes.js";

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

/**
 * When a value counts as right: its span is exactly a tag's; it overlaps a tag; or the table's cell has the tagged
 * value, wherever in the document it came from and however often.
 */
export const MEASURES = ["exact", "overlap", "cell"] as const;
export type Measure = (typeof MEASURES)[number];

export interface Counts {
  readonly right: number;
  readonly found: number;
  readonly tagged: number;
}

export interface Score extends Counts {
  readonly precision: Estimate;
  readonly recall: Estimate;
  readonly f1: Estimate;
}

export type Scores = Readonly<Record<Measure, Score>>;

export interface Scoreboard {
  /** Over the values of all fields together. */
  readonly overall: Scores;
  readonly fields: readonly (Scores & { readonly field: string })[];
}

function total(counts: readonly Counts[]): Counts {
  return {
    right: sum(counts.map(({ right }) => right)),
    found: sum(counts.map(({ found }) => found)),
    tagged: sum(counts.map(({ tagged }) => tagged)),
  };
}

/** A cell's value is right if it reads as any mention of a tagged one, be that only some of its words. */
function countCell({ text }: TaggedDocument, outcomes: readonly Outcome[]): Counts {
  const tagged = foldMentions(
    outcomes.flatMap(({ tag }) => (tag ? { text: text.slice(tag.start, tag.end) } : [])),
    true,
  );
  const found = foldMentions(
    outcomes.flatMap((outcome) => outcome.found ?? []),
    true,
  );
  const keys = new Set(found.map(({ fullest }) => valueKey(fullest.text)));
  const met = tagged.filter(({ mentions }) => mentions.some((mention) => keys.has(valueKey(mention.text))));
  return { right: met.length, found: found.length, tagged: tagged.length };
}

function countField(marked: Marked, field: string, measure: Measure): Counts {
  const outcomes = marked.outcomes.filter(({ tag, found }) => (tag ?? found).label === field);
  if (measure === "cell") return countCell(marked.document, outcomes);
  return {
    right: outcomes.filter(({ kind }) => kind === "right" || (kind === "boundary" && measure === "overlap")).length,
    found: outcomes.filter(({ found }) => found).length,
    tagged: outcomes.filter(({ tag }) => tag).length,
  };
}

/** For each document, its counts over these fields. */
export function countAll(marked: readonly Marked[], fields: readonly string[], measure: Measure): Counts[] {
  return marked.map((each) => total(fields.map((field) => countField(each, field, measure))));
}

/** F1 = 2 · right / (found + tagged) */
export function f1Share({ right, found, tagged }: Counts): Share {
  return [right, (found + tagged) / 2];
}

export function scoreOf(counts: readonly Counts[]): Score {
  return {
    ...total(counts),
    precision: estimate(counts.map(({ right, found }) => [right, found])),
    recall: estimate(counts.map(({ right, tagged }) => [right, tagged])),
    f1: estimate(counts.map(f1Share)),
  };
}

export function scoreboard(marked: readonly Marked[], fields: readonly string[]): Scoreboard {
  const scores = (chosen: readonly string[]): Scores => ({
    exact: scoreOf(countAll(marked, chosen, "exact")),
    overlap: scoreOf(countAll(marked, chosen, "overlap")),
    cell: scoreOf(countAll(marked, chosen, "cell")),
  });
  return { overall: scores(fields), fields: fields.map((field) => ({ field, ...scores([field]) })) };
}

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

/**
 * The share of a population that is right at the least, with 95% confidence, when a sample drawn from it without
 * replacement had so many wrong. It is exact: 1 − K/N for the largest K at which P(X ≤ wrong) is still over 5%, where
 * P(X = x) = C(K, x) C(N − K, n − x) / C(N, n).
 */
export function leastShareRight({
  population,
  sample,
  wrong,
}: Record<"population" | "sample" | "wrong", number>): number {
  const logChoose = (all: number, some: number): number => {
    let total = some > all ? -Infinity : 0;
    for (let taken = 0; taken < Math.min(some, all); taken++) total += Math.log((all - taken) / (taken + 1));
    return total;
  };
  const isRuledOut = (inAll: number): boolean => {
    let chance = 0;
    for (let seen = 0; seen <= wrong; seen++)
      chance += Math.exp(
        logChoose(inAll, seen) + logChoose(population - inAll, sample - seen) - logChoose(population, sample),
      );
    return chance <= 0.05;
  };
  return 1 - (firstIndex(population + 1, isRuledOut) - 1) / population;
}
