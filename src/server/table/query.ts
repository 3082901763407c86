import * as z from "zod/mini";
import { VALUE_SEPARATOR } from "../../fields/cells.js";
import type { SourceDocument } from "../../formats/index.js";
import type { TaggedDocument } from "../../text/document.js";
import { columnType, readValue } from "../../values/index.js";
import { Search } from "../search.js";
import type { Cells } from "./cells.js";

export const tableQuery = z.object({
  search: z.string().check(z.maxLength(1000)),
  filter: z.union([
    z.object({ show: z.enum(["all", "doubtful", "finished", "unfinished", "problems"]) }),
    z.object({ show: z.enum(["filled", "empty"]), field: z.string() }),
  ]),
  sort: z.union([
    z.object({ by: z.enum(["order", "doubt"]) }),
    z.object({ by: z.enum(["ascending", "descending"]), field: z.string() }),
  ]),
});

export type TableQuery = z.infer<typeof tableQuery>;

export interface Rows {
  readonly documents: readonly SourceDocument[];
  readonly tagged: ReadonlyMap<number, TaggedDocument>;
  readonly cells: Cells;
}

/** Puts `Room 9` before `Room 10`. */
const collator = new Intl.Collator("en", { numeric: true });

/** The indexes of the documents that a query shows, in its order. */
export function chooseRows({ search, filter, sort }: TableQuery, rows: Rows): number[] {
  const wanted = new Search(search);
  const passes = filterTest(filter, rows);
  const indexes = [...rows.documents.keys()].filter((index) => {
    const { id, text } = rows.documents[index]!;
    return wanted.test(id, text) && passes(index);
  });
  if ("field" in sort) {
    const texts = indexes.map((index) => textOf(rows, index, sort.field).split(VALUE_SEPARATOR, 1)[0]!);
    const sign = sort.by === "ascending" ? 1 : -1;
    return sortedBy(
      indexes,
      sortKeys(texts),
      (a, b) => a.rank - b.rank || sign * compareMeanings(a.meaning, b.meaning),
    );
  }
  if (sort.by === "order") return indexes;
  return sortedBy(
    indexes,
    indexes.map((index) => leastConfidence(rows, index)),
    (a, b) => a - b,
  );
}

/** Values of the column's type come first, then other text, then empty cells. */
interface SortKey {
  readonly rank: number;
  readonly meaning: string | number;
}

const TYPE_SAMPLE = 300;

/** What each cell means as an amount, a date or a time, by the way of writing that fits most of the column. */
function sortKeys(texts: readonly string[]): SortKey[] {
  const distinct = [...new Set(texts)].filter(Boolean);
  const type = columnType(distinct.slice(0, TYPE_SAMPLE));
  const readings = new Map(type === "text" ? [] : distinct.map((text) => [text, readValue(text, type)]));
  const votes = new Map<string, number>();
  for (const own of readings.values()) for (const way of own.keys()) votes.set(way, (votes.get(way) ?? 0) + 1);
  return texts.map((text) => {
    const fitting = [...(readings.get(text) ?? [])].filter(([, meaning]) => meaning !== null);
    const meaning = fitting.sort(([a], [b]) => votes.get(b)! - votes.get(a)!)[0]?.[1] ?? undefined;
    return { rank: meaning !== undefined ? 0 : text ? 1 : 2, meaning: meaning ?? text };
  });
}

function compareMeanings(a: string | number, b: string | number): number {
  return typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
}

function filterTest(filter: TableQuery["filter"], rows: Rows): (index: number) => boolean {
  const isFinished = (index: number): boolean => rows.tagged.has(index) && !rows.tagged.get(index)!.partial;
  switch (filter.show) {
    case "all":
      return () => true;
    case "doubtful":
      return (index) => rows.cells.openChecks(index).length > 0;
    case "finished":
      return isFinished;
    case "unfinished":
      return (index) => !isFinished(index);
    case "problems":
      return (index) => rows.documents[index]!.problem !== undefined;
    case "filled":
      return (index) => textOf(rows, index, filter.field) !== "";
    case "empty":
      return (index) => textOf(rows, index, filter.field) === "";
  }
}

function textOf({ cells }: Rows, index: number, field: string): string {
  return cells.of(index, [field])?.[0]?.text ?? "";
}

/** The rows with a cell that needs a look come before all the others. */
function leastConfidence({ cells }: Rows, index: number): number {
  const checks = cells.openChecks(index);
  if (checks.length > 0) return checks.reduce((least, { chance }) => Math.min(least, chance), 1) - 1;
  return Math.min(1, ...(cells.of(index) ?? []).map(({ confidence }) => confidence));
}

function sortedBy<Key>(
  indexes: readonly number[],
  keys: readonly Key[],
  compare: (a: Key, b: Key) => number,
): number[] {
  return [...indexes.keys()].sort((a, b) => compare(keys[a]!, keys[b]!)).map((place) => indexes[place]!);
}
