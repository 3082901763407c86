// A document's values as its own fields and a list of items.

import { compareSpans, type Span, type Value } from "../../text/document.js";
import { byField } from "../cells.js";
import { groupItems, guessColumns } from "./grouping.js";

export interface Itemised {
  /** The values of the document's own fields. */
  readonly own: Value[];
  /** The cells of each line item, in reading order. The lines of a cell that wraps are joined. */
  readonly items: Value[][];
}

export interface RecordOptions {
  /** The items' fields, where the model knows them. Otherwise they are told from how the values repeat. */
  readonly columns?: readonly string[] | undefined;
  /** Fields that the examples have several values of. */
  readonly repeated?: readonly string[] | undefined;
  /** Fields that are never an item's. */
  readonly single?: readonly string[] | undefined;
}

/** The spans of each item, in the order of their numbers. */
export function byItem<S extends Span>(spans: readonly S[]): S[][] {
  const items = new Map<number, S[]>();
  for (const span of spans)
    if (span.item !== undefined && !items.get(span.item)?.push(span)) items.set(span.item, [span]);
  return [...items].sort(([a], [b]) => a - b).map(([, cells]) => cells);
}

/** An item has one cell in each column, so its spans of one field are that cell's lines. It is as sure as the least sure. */
function joinLines(item: readonly Value[]): Value[] {
  return [...byField(item).values()].map((lines) => ({
    ...lines[0]!,
    end: lines.at(-1)!.end,
    text: lines.map(({ text }, at) => (at === 0 || /\p{L}-$/u.test(lines[at - 1]!.text) ? text : ` ${text}`)).join(""),
    confidence: Math.min(...lines.map(({ confidence }) => confidence)),
  }));
}

/** The values with one for each cell of an item. The text of a cell that wraps is then not a slice of the document. */
export function wholeCells(values: readonly Value[]): readonly Value[] {
  if (values.every(({ item }) => item === undefined)) return values;
  return [...values.filter(({ item }) => item === undefined), ...byItem(values).flatMap(joinLines)].sort(compareSpans);
}

/**
 * Parts a document's values into its own and its items'. Values without `item`, as rules and models that were not
 * taught items give them, are grouped by where they stand.
 *
 * @example
 * itemise(text, extractor.extract({ id: "a", text })).items[0] // the quantity, name and price of the first item
 */
export function itemise(text: string, values: readonly Value[], options: RecordOptions = {}): Itemised {
  const { columns, repeated = [], single = [] } = options;
  if (columns || values.some(({ item }) => item !== undefined))
    return { own: values.filter(({ item }) => item === undefined), items: byItem(values).map(joinLines) };
  const open = values.filter(({ label }) => !single.includes(label));
  const guessed = guessColumns(text, open, repeated);
  const isCell = ({ label }: Value): boolean => guessed.has(label) && !single.includes(label);
  return { own: values.filter((value) => !isCell(value)), items: groupItems(text, values.filter(isCell)) };
}

/** A record for each line item, with the document's own values and then the item's. There is at least one. */
export function groupRecords(text: string, values: readonly Value[], options: RecordOptions = {}): Value[][] {
  const { own, items } = itemise(text, values, options);
  return items.length === 0 ? [own] : items.map((item) => [...own, ...item]);
}
