// Keeps a document's items whole and in reading order when tags and rules add their cells to a model's.

import {
  compareSpans,
  isComplete,
  type Span,
  type Stretch,
  type TaggedDocument,
  type Value,
} from "../../text/document.js";
import { firstIndex } from "../../text/offsets.js";
import { groupItems } from "./grouping.js";
import { byItem } from "./records.js";

/** Finds the item that a stretch lies among the cells of, or else shares a line with. */
function itemFinder<S extends Span>(text: string, items: readonly S[][]): (stretch: Stretch) => S[] | undefined {
  const seen = new Set<number>();
  const extents = items
    .map((cells) => {
      // A cell that is carried down stands among another item's.
      const own = cells.filter(({ start, end }) => end > start && !seen.has(start) && seen.add(start));
      return { cells, start: Math.min(...own.map(({ start }) => start)), end: Math.max(...own.map(({ end }) => end)) };
    })
    .filter(({ start, end }) => start < end)
    .sort((a, b) => a.start - b.start);
  return ({ start, end }) => {
    const next = firstIndex(extents.length, (at) => extents[at]!.start >= end);
    const [before, after] = [extents[next - 1], extents[next]];
    if (before && !/[\n\r]/.test(text.slice(before.end, start))) return before.cells;
    return after && !/[\n\r]/.test(text.slice(end, after.start)) ? after.cells : undefined;
  };
}

/** Gives the items that were found in an example the numbers of its tagged items, and leaves out what its tags settle. */
export function numberLikeTags(example: TaggedDocument, values: readonly Value[], columns: readonly string[]): Value[] {
  const tags = [...example.spans, ...(example.alternatives ?? []).flat()];
  const tagged = byItem(tags);
  if (tagged.length === 0) return [...values];
  const taggedAt = itemFinder(example.text, tagged);
  const mayHaveMore = !columns.some((column) => isComplete(example, column));
  let unused = [...tags, ...(example.overrides ?? [])].reduce((most, { item = 0 }) => Math.max(most, item), 0) + 1;
  const cells = byItem(values).flatMap((found) => {
    const same = taggedAt(found.at(-1)!);
    if (!same && !mayHaveMore) return [];
    const item = same?.[0]?.item ?? unused++;
    const isOpen = ({ label, start }: Value): boolean =>
      !same?.some((tag) => tag.label === label) || same.some((tag) => tag.start === start);
    return found.filter(isOpen).map((value) => ({ ...value, item }));
  });
  return [...values.filter(({ item }) => item === undefined), ...cells].sort(compareSpans);
}

/** Puts each value of the items' columns that has no item into the one beside it, or a new one, and counts the items from 0. */
export function settleItems(text: string, values: readonly Value[], columns: readonly string[]): Value[] {
  const items = byItem(values);
  const itemAt = itemFinder(text, items);
  const loose = values.filter(({ item, label }) => item === undefined && columns.includes(label));
  const apart = loose.filter((value) => {
    const cells = itemAt(value);
    cells?.splice(
      0,
      cells.length,
      ...cells.filter(({ label, item }) => label !== value.label || item === undefined),
      value,
    );
    return !cells;
  });
  const placeOf = (cells: readonly Value[]): number => Math.max(...cells.map(({ start }) => start));
  const numbered = [...items, ...groupItems(text, apart)]
    .sort((a, b) => placeOf(a) - placeOf(b))
    .flatMap((cells, item) => cells.map((value) => ({ ...value, item })));
  return [...values.filter(({ item, label }) => item === undefined && !columns.includes(label)), ...numbered].sort(
    compareSpans,
  );
}
