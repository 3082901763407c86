// Groups values that have no `item` into line items by where they stand, never by counting, so a missing value shifts no other.

import { compareSpans, type Value } from "../../text/document.js";
import { byField, foldMentions } from "../cells.js";

const LINE_END = /[\r\n]/;
const EMPTY_LINE = /\n\s*\n|\r[ \t]*\r/;

/** Cuts values, which are in reading order, wherever the text between two of them has `gap`. */
function cutAt(gap: RegExp, values: readonly Value[], text: string): Value[][] {
  const groups: Value[][] = [];
  values.forEach((value, index) => {
    if (index === 0 || gap.test(text.slice(values[index - 1]!.end, value.start))) groups.push([]);
    groups.at(-1)!.push(value);
  });
  return groups;
}

function labelsOf(values: readonly Value[]): Set<string> {
  return new Set(values.map(({ label }) => label));
}

/** The fields with several different values. */
export function varyingFields(values: readonly Pick<Value, "start" | "end" | "label" | "text">[]): string[] {
  return [...byField(values)].filter(([, mentions]) => foldMentions(mentions).length > 1).map(([field]) => field);
}

/**
 * The fields of the items: those that vary, here or in the examples, and any that stands among such a field's lines.
 * The second rule keeps a price that only one item has with that item; a number repeated in the footer is no item.
 */
function itemFields(lines: readonly Value[][], repeated: readonly string[]): Set<string> {
  const values = lines.flat();
  const varying = new Set([...repeated, ...varyingFields(values)]);
  const counts = byField(values);
  // Two lines that are alike in every field are still two items.
  const isItemLine = (line: readonly Value[]): boolean =>
    line.some(({ label }) => varying.has(label)) ||
    (line.length > 1 && varying.size === 0 && line.every(({ label }) => counts.get(label)!.length > 1));
  const first = lines.findIndex(isItemLine);
  const last = lines.findLastIndex(isItemLine);
  // Where all the items share one line, so may the order's number.
  const among =
    first < last
      ? lines.slice(first, last + 1).flat()
      : (lines[first] ?? []).filter(({ label }) => counts.get(label)!.length > 1);
  return new Set([...varying, ...labelsOf(among)]);
}

/** Where items fill a line each, a field that has lines of its own, the first of them above the items, heads those below. */
function headingFields(lines: readonly Value[][]): Set<string> {
  const isFull = (line: readonly Value[]): boolean => labelsOf(line).size > 1;
  const inItems = labelsOf(lines.filter(isFull).flat());
  const above = lines.slice(0, Math.max(0, lines.findIndex(isFull))).flat();
  const counts = byField(lines.flat());
  const fullLines = lines.filter(isFull).length;
  return new Set([...labelsOf(above)].filter((field) => !inItems.has(field) && counts.get(field)!.length < fullLines));
}

/** The largest pieces that could each be one item, and so are never cut: paragraphs, or else lines, or else values. */
function piecesOf(values: readonly Value[], text: string, gaps: readonly RegExp[] = [EMPTY_LINE, LINE_END]): Value[][] {
  const [gap, ...finer] = gaps;
  if (gap === undefined) return values.map((value) => [value]);
  return cutAt(gap, values, text).flatMap((piece) =>
    labelsOf(piece).size === piece.length ? [piece] : piecesOf(piece, text, finer),
  );
}

/** A piece starts an item if it repeats a field of the last, or goes back to one that has come earlier in every item. */
function cutItems(pieces: readonly Value[][], headings: ReadonlySet<string>): Value[][] {
  const items: Value[][] = [];
  const latestHeadings = new Map<string, Value>();
  const seenAfter = new Map([...labelsOf(pieces.flat())].map((field) => [field, new Set<string>()]));
  const cannotFollow = (next: string, earlier: string): boolean =>
    next === earlier || (seenAfter.get(next)!.has(earlier) && !seenAfter.get(earlier)!.has(next));
  let item: Value[] | undefined;
  for (const piece of pieces) {
    const own = piece.filter(({ label }) => !headings.has(label));
    for (const value of piece) if (headings.has(value.label)) latestHeadings.set(value.label, value);
    if (own.length < piece.length) item = undefined;
    if (own.length === 0) continue;
    if (item === undefined || item.some((earlier) => own.some(({ label }) => cannotFollow(label, earlier.label)))) {
      item = [...latestHeadings.values()];
      items.push(item);
    }
    for (const value of own) {
      for (const earlier of item) seenAfter.get(earlier.label)!.add(value.label);
      item.push(value);
    }
  }
  // A heading with nothing under it is a row of its own, so that no value is lost.
  const used = new Set(items.flat());
  return [
    ...items,
    ...pieces
      .flat()
      .filter((value) => !used.has(value))
      .map((value) => [value]),
  ];
}

/** The values of each item, given which fields are the items'. A heading's value is in each item below it. */
export function groupItems(text: string, values: readonly Value[]): Value[][] {
  const sorted = values.toSorted(compareSpans);
  return cutItems(piecesOf(sorted, text), headingFields(cutAt(LINE_END, sorted, text)));
}

/** The fields that look like the items' in one document. Those of `repeated` are known to be. */
export function guessColumns(text: string, values: readonly Value[], repeated: readonly string[]): Set<string> {
  return itemFields(cutAt(LINE_END, values.toSorted(compareSpans), text), repeated);
}
