// Finds every place of each filled cell of a spreadsheet in its document.

import { VALUE_SEPARATOR } from "../../fields/cells.js";
import type { Document } from "../../text/document.js";
import { ValueFinder } from "./find-value.js";
import type { Parts, SoughtCell } from "./place-rows.js";

export interface FilledCell {
  readonly field: string;
  readonly text: string;
  readonly line: number;
  /** The number of its column, from 0. */
  readonly column: number;
}

/** One of a cell's values. */
export interface LocatedCell extends FilledCell, SoughtCell {
  /** Where it stands if it may be a part of a word or a number. */
  readonly inWords: readonly Parts[];
}

export interface LocatedRows {
  readonly document: Document;
  readonly rows: readonly (readonly LocatedCell[])[];
}

function locator(document: Document): (cell: FilledCell) => LocatedCell[] {
  const finder = new ValueFinder(document);
  const known = new Map<string, Pick<LocatedCell, "value" | "places" | "inWords">>();
  const placed = (cell: FilledCell, value: string): LocatedCell => {
    if (!known.has(value)) {
      const places = finder.find(value).map((stretch) => [stretch]);
      known.set(value, { value, places, inWords: finder.findAnywhere(value).map((stretch) => [stretch]) });
    }
    return { ...cell, ...known.get(value)! };
  };
  return (cell) => {
    const whole = placed(cell, cell.text);
    if (whole.places.length > 0) return [whole];
    const values = cell.text.split(VALUE_SEPARATOR.trim()).map((value) => value.trim());
    return values.filter((value) => value !== "").map((value) => placed(cell, value));
  };
}

/**
 * Whether a column holds parts of words or numbers, as the year of 20260312 is. A typing slip, or a column of marks
 * such as "y" or "ok", is within some word by chance, so most values must be so, in one place, and not all be alike.
 */
function holdsParts(column: readonly LocatedCell[]): boolean {
  const within = column.filter(
    ({ value, places, inWords }) => places.length === 0 && inWords.length === 1 && value.length > 1,
  );
  return 2 * within.length > column.length && new Set(within.map(({ value }) => value)).size > 1;
}

export function locateCells(
  filled: readonly { document: Document; rows: readonly (readonly FilledCell[])[] }[],
): LocatedRows[] {
  const located = filled.map(({ document, rows }) => {
    const locate = locator(document);
    return { document, rows: rows.map((cells) => cells.flatMap(locate)) };
  });
  const all = located.flatMap(({ rows }) => rows.flat());
  const lacking = new Set(all.filter(({ places }) => places.length === 0).map(({ field }) => field));
  const ofParts = new Set([...lacking].filter((field) => holdsParts(all.filter((each) => each.field === field))));
  const settled = (cell: LocatedCell): LocatedCell =>
    ofParts.has(cell.field) && cell.inWords.length > 0 ? { ...cell, places: cell.inWords } : cell;
  return located.map(({ document, rows }) => ({ document, rows: rows.map((cells) => cells.map(settled)) }));
}
