// A document's results as the rows of a table.

import { byField, foldMentions, shownText, VALUE_SEPARATOR } from "../../fields/cells.js";
import type { CellCheck } from "../../fields/checks/checker.js";
import { byItem, groupRecords, wholeCells } from "../../fields/items/records.js";
import { pageAt } from "../../text/boxes.js";
import type { Document, Value } from "../../text/document.js";
import { Offsets } from "../../text/offsets.js";
import type { TypedValue } from "../../values/column.js";
import type { Cell } from "../tables/cell.js";
import { uniqueNames } from "../tables/columns.js";
import type { Result, ResultLayout, RowTally } from "./layout.js";

/** What a value means, if its field has a type. */
export type Normalise = (document: Document, value: Value) => TypedValue | undefined;

/** A table has this last column only if some document needs it. */
export const PROBLEM_COLUMN = "problem";

/** Starts the first cell after the id, where a problem comes after a pipe has had a header without a column for it. */
export const UNREAD_MARK = "#UNREAD";

/** Three decimals, which is more than a confidence can be trusted to. */
export function roundedConfidence(confidence: number): number {
  return Math.round(confidence * 1000) / 1000;
}

/** Whether a check is of the cell that a value is in. */
export function concerns({ field, item, start }: CellCheck, value: Value): boolean {
  return field === value.label && (item ?? value.item) === value.item && (start ?? value.start) === value.start;
}

/** Finds the checks of a row, in a time that does not grow with the document's other rows. */
export function checksByRow(checks: readonly CellCheck[]): (values: readonly Value[]) => CellCheck[] {
  const general = checks.filter(({ item, start }) => item === undefined && start === undefined);
  if (general.length === checks.length) return () => general;
  const placed = new Map<string, CellCheck[]>();
  for (const check of checks) {
    const key = check.item === undefined ? `at ${check.start}` : `item ${check.item}`;
    if (!placed.get(key)?.push(check)) placed.set(key, [check]);
  }
  return (values) => {
    const keys = new Set(values.flatMap(({ item, start }) => (item === undefined ? `at ${start}` : `item ${item}`)));
    return [...general, ...[...keys].flatMap((key) => placed.get(key) ?? [])];
  };
}

/** `total: unsure | date: poor OCR`, in the order of the columns. */
function checkCell(checks: readonly CellCheck[], fields: readonly string[]): string | null {
  if (checks.length === 0) return null;
  const reasons = new Map<string, readonly string[]>();
  for (const { field, reasons: own } of checks) {
    const earlier = reasons.get(field);
    reasons.set(field, earlier ? [...new Set([...earlier, ...own])].slice(0, MOST_REASONS) : own);
  }
  return [...new Set([...fields, ...reasons.keys()])]
    .flatMap((field) => (reasons.has(field) ? `${field}: ${reasons.get(field)!.join("; ")}` : []))
    .join(VALUE_SEPARATOR);
}

const MOST_REASONS = 4;

/** Whether rows show their pages. A row for a whole document doesn't, so that every format gives the same table. */
function showsPages({ hasPages, rows }: ResultLayout): boolean {
  return hasPages && rows !== "documents";
}

function valueTypeColumns({ types }: ResultLayout): string[] {
  return types.length === 0
    ? []
    : types.some(([, type]) => type === "money")
      ? ["normalised", "currency"]
      : ["normalised"];
}

export function resultColumns(layout: ResultLayout, hasProblems: boolean): string[] {
  const { fields, types, kept, withText, check } = layout;
  const withType = (field: string): string[] => {
    const type = types.find(([name]) => name === field)?.[1];
    return [field, ...(type ? [`${field}_${type}`] : []), ...(type === "money" ? [`${field}_currency`] : [])];
  };
  const isByValue = layout.rows === "values";
  return uniqueNames([
    "id",
    ...(isByValue
      ? ["field", "value", ...valueTypeColumns(layout), "start", "end", "confidence"]
      : fields.flatMap(withType)),
    ...(check ? ["check"] : []),
    ...(showsPages(layout) ? (isByValue ? ["page", "box"] : ["page"]) : []),
    ...kept,
    ...(withText ? ["text"] : []),
    ...(hasProblems ? [PROBLEM_COLUMN] : []),
  ]);
}

/** One cell for what a cell's different values each have. */
function joined(parts: readonly (string | number | null | undefined)[]): string | number | null {
  return parts.length > 1 && parts.some((part) => (part ?? null) !== null)
    ? parts.join(VALUE_SEPARATOR)
    : (parts[0] ?? null);
}

function fieldCells([document, values, checks]: Result, layout: ResultLayout, normalise?: Normalise): Cell[] {
  const mentions = byField(values);
  const items = byItem(values);
  const cells: Cell[] = [];
  for (const field of layout.fields) {
    const own = mentions.get(field) ?? [];
    // A column has a place for each item, equal or empty, so that it lines up with the others.
    const shown =
      own[0]?.item !== undefined && items.length > 1
        ? items.map((item) => item.find(({ label }) => label === field))
        : foldMentions(own, layout.shortened.includes(field)).map(({ fullest }) => fullest);
    const text = shown.map((value) => shownText(value?.text ?? "")).join(VALUE_SEPARATOR) || null;
    const doubtful = layout.format === "xlsx" && checks.some((check) => check.field === field);
    cells.push(doubtful ? { value: text, doubtful } : text);
    const type = layout.types.find(([name]) => name === field)?.[1];
    if (!type) continue;
    const typed = shown.map((value) => value && normalise?.(document, value));
    cells.push({
      value: joined(typed.map((each) => each?.meaning)),
      isDate: type === "date" && typed.length === 1,
      doubtful,
    });
    if (type === "money") cells.push(joined(typed.map((each) => each?.currency)));
  }
  return cells;
}

function valueCells(
  [document, [value], checks]: Result,
  offsets: Offsets,
  layout: ResultLayout,
  normalise?: Normalise,
): Cell[] {
  const { meaning = null, currency = null } = (value && normalise?.(document, value)) ?? {};
  const typed = [meaning, currency].slice(0, valueTypeColumns(layout).length);
  if (value === undefined) return [null, null, ...typed, null, null, null];
  const { label, text, start, end, confidence } = value;
  const shown = { value: shownText(text), doubtful: checks.some(({ field }) => field === label) };
  return [label, shown, ...typed, offsets.toCodePoint(start), offsets.toCodePoint(end), roundedConfidence(confidence)];
}

/** A result for each row. The checks of empty cells have no value to stand beside, and so go with the first. */
function splitResult([document, values, checks]: Result, layout: ResultLayout): Result[] {
  if (layout.rows === "documents") return [[document, wholeCells(values), checks]];
  const checksOf = checksByRow(checks);
  if (layout.rows === "records")
    return groupRecords(document.text, values, layout).map((record) => [document, record, checksOf(record)]);
  const own = values.map((value) => checksOf([value]).filter((check) => concerns(check, value)));
  const placed = new Set(own.flat());
  const ofEmpty = checks.filter((check) => !placed.has(check));
  if (values.length === 0) return [[document, [], checks]];
  return values.map((value, at) => [document, [value], at === 0 ? [...own[0]!, ...ofEmpty] : own[at]!]);
}

/** A document's rows; at least one, so that a table keeps every document. One with a problem has it as an added cell. */
export function resultRows(result: Result, layout: ResultLayout, tally: RowTally, normalise?: Normalise): Cell[][] {
  const [document] = result;
  const { id, text, problem, columns } = document;
  const offsets = layout.rows === "values" ? new Offsets(text) : undefined;
  return splitResult(result, layout).map((part) => {
    const [, values, checks] = part;
    const row = [id, ...(offsets ? valueCells(part, offsets, layout, normalise) : fieldCells(part, layout, normalise))];
    tally.rows++;
    if (checks.length > 0) tally.rowsToCheck++;
    if (layout.check) row.push(checkCell(checks, layout.fields));
    if (showsPages(layout)) {
      const last = values.at(-1);
      row.push(last && pageAt(document, last.start));
      if (offsets) row.push(last?.box && [last.box.left, last.box.top, last.box.right, last.box.bottom].join(" "));
    }
    for (const name of layout.kept) row.push(columns?.find(([column]) => column === name)?.[1]);
    if (layout.withText) row.push(text);
    if (problem !== undefined) row.push(problem);
    return row;
  });
}
