import { foldMentions, valueKey } from "../../fields/cells.js";
import { sum } from "../../numeric/arrays.js";
import type { TaggedDocument } from "../../text/document.js";
import { type Estimate, estimate, type Share } from "./interval.js";
import type { Marked, Outcome } from "./outcomes.js";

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

/** A cell's value is right if it reads as any mention of a tagged one. */
function countCell({ text }: TaggedDocument, outcomes: readonly Outcome[]): Counts {
  const tagged = foldMentions(outcomes.flatMap(({ tag }) => (tag ? { text: text.slice(tag.start, tag.end) } : [])));
  const found = foldMentions(outcomes.flatMap((outcome) => outcome.found ?? []));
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
