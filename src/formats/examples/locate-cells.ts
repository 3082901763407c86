// Turns the filled cells of a spreadsheet into places in their documents.

import { VALUE_SEPARATOR } from "../../fields/cells.js";
import type { Document, Span } from "../../text/document.js";
import { ValueFinder } from "./find-value.js";

export interface FilledCell {
  readonly field: string;
  readonly text: string;
  readonly line: number;
  /** Such as C4. */
  readonly address: string;
}

/** One of a cell's values. */
interface Located extends FilledCell {
  readonly value: string;
  /** Where it stands; nowhere, if it is not in the text. */
  readonly spans: Span[];
  /** Where it stands if it may be a part of a word or a number. */
  readonly parts: Span[];
}

function locate(cell: FilledCell, finder: ValueFinder): Located[] {
  const placed = (value: string): Located => ({
    ...cell,
    value,
    spans: finder.find(value).map((stretch) => ({ ...stretch, label: cell.field })),
    parts: finder.findAnywhere(value).map((stretch) => ({ ...stretch, label: cell.field })),
  });
  const whole = placed(cell.text);
  if (whole.spans.length > 0) return [whole];
  return cell.text
    .split(VALUE_SEPARATOR.trim())
    .filter((value) => value.trim() !== "")
    .map((value) => placed(value.trim()));
}

/**
 * Whether a column holds parts of words or numbers, as the year of 20260312 is. A typing slip, or a column of marks
 * such as "y" or "ok", is within some word by chance, so most values must be so, in one place, and not all be alike.
 */
function holdsParts(column: readonly Located[]): boolean {
  const within = column.filter(
    ({ value, spans, parts }) => spans.length === 0 && parts.length === 1 && value.length > 1,
  );
  return 2 * within.length > column.length && new Set(within.map(({ value }) => value)).size > 1;
}

export function locateCells(
  rows: readonly { document: Document; cells: readonly FilledCell[] }[],
): { document: Document; values: Located[] }[] {
  const located = rows.map(({ document, cells }) => {
    const finder = new ValueFinder(document.text);
    return { document, values: cells.flatMap((cell) => locate(cell, finder)) };
  });
  const all = located.flatMap(({ values }) => values);
  const lacking = new Set(all.filter(({ spans }) => spans.length === 0).map(({ field }) => field));
  const ofParts = new Set([...lacking].filter((field) => holdsParts(all.filter((each) => each.field === field))));
  return located.map(({ document, values }) => ({
    document,
    values: values.map((each) =>
      ofParts.has(each.field) && each.parts.length > 0 ? { ...each, spans: each.parts } : each,
    ),
  }));
}
