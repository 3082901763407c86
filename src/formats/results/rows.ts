import { byField, foldMentions, shownText, VALUE_SEPARATOR } from "../../fields/cells.js";
import { groupRecords, wholeCells } from "../../fields/items/records.js";
import { pageAt } from "../../text/boxes.js";
import type { Value } from "../../text/document.js";
import { Offsets } from "../../text/offsets.js";
import type { SourceDocument } from "../documents/source.js";
import type { Cell } from "../tables/cell.js";
import { uniqueNames } from "../tables/columns.js";
import type { ResultLayout } from "./layout.js";

/** The normalised form of a value of a typed field; null where it has none, or is ambiguous. */
export type Normalise = (value: Value) => string | number | null;

/** A table has this last column only if some document needs it. */
export const PROBLEM_COLUMN = "problem";

/** Starts the first cell after the id, where a problem comes after a pipe has had a header without a column for it. */
export const UNREAD_MARK = "#UNREAD";

/** A workbook shades a cell with a value that is less sure than this. */
export const DOUBTFUL_BELOW = 0.7;

/** Three decimals, which is more than a confidence can be trusted to. */
export function roundedConfidence(confidence: number): number {
  return Math.round(confidence * 1000) / 1000;
}

/** Drops the mentions of all but the surest value of each field that has a single one. */
export function keepSingle(values: readonly Value[], single: readonly string[]): readonly Value[] {
  if (single.length === 0) return values;
  const fields = byField(values);
  const kept = new Set(single.flatMap((field) => foldMentions(fields.get(field) ?? [], true)[0]?.mentions ?? []));
  return values.filter((value) => kept.has(value) || !single.includes(value.label));
}

/** Whether rows show their pages. A row for a whole document doesn't, so that every format gives the same table. */
function showsPages({ hasPages, rows }: ResultLayout): boolean {
  return hasPages && rows !== "documents";
}

export function resultColumns(layout: ResultLayout, hasProblems: boolean): string[] {
  const { fields, types, kept, withText } = layout;
  const withType = (field: string): string[] => [
    field,
    ...types.filter(([name]) => name === field).map((pair) => pair.join("_")),
  ];
  const own =
    layout.rows === "values"
      ? ["field", "value", ...(types.length > 0 ? ["normalised"] : []), "start", "end", "confidence"]
      : fields.flatMap(withType);
  const extra = [...(showsPages(layout) ? ["page"] : []), ...kept, ...(withText ? ["text"] : [])];
  return uniqueNames(["id", ...own, ...extra, ...(hasProblems ? [PROBLEM_COLUMN] : [])]);
}

function fieldCells(values: readonly Value[], { fields, types, format }: ResultLayout, normalise?: Normalise): Cell[] {
  const mentions = byField(values);
  const cells: Cell[] = [];
  for (const field of fields) {
    const folded = foldMentions(mentions.get(field) ?? []);
    const text = folded.map(({ fullest }) => shownText(fullest.text)).join(VALUE_SEPARATOR) || null;
    const doubtful = format === "xlsx" && folded.some(({ confidence }) => confidence < DOUBTFUL_BELOW);
    cells.push(doubtful ? { value: text, doubtful } : text);
    for (const [name, type] of types) {
      if (name !== field) continue;
      const forms = folded.map(({ fullest }) => normalise?.(fullest) ?? null);
      const several = forms.length > 1 && forms.some((form) => form !== null);
      cells.push(several ? forms.join(VALUE_SEPARATOR) : { value: forms[0], isDate: type === "date" });
    }
  }
  return cells;
}

function valueCells(
  value: Value | undefined,
  offsets: Offsets,
  { types }: ResultLayout,
  normalise?: Normalise,
): Cell[] {
  const typed = types.length > 0 ? [value && normalise?.(value)] : [];
  if (value === undefined) return [null, null, ...typed, null, null, null];
  const { label, text, start, end, confidence } = value;
  const shown = { value: shownText(text), doubtful: confidence < DOUBTFUL_BELOW };
  return [label, shown, ...typed, offsets.toCodePoint(start), offsets.toCodePoint(end), roundedConfidence(confidence)];
}

/** A document's rows; at least one, so that a table keeps every document. One with a problem has it as an added cell. */
export function resultRows(
  document: SourceDocument,
  found: readonly Value[],
  layout: ResultLayout,
  normalise?: Normalise,
): Cell[][] {
  const { id, text, problem, columns } = document;
  const values = keepSingle(found, layout.single);
  const row = (cells: readonly Cell[], last: Value | undefined): Cell[] => {
    const all = [id, ...cells];
    if (showsPages(layout)) all.push(last && pageAt(document, last.start));
    for (const name of layout.kept) all.push(columns?.find(([column]) => column === name)?.[1]);
    if (layout.withText) all.push(text);
    if (problem !== undefined) all.push(problem);
    return all;
  };
  if (layout.rows === "values") {
    const offsets = new Offsets(text);
    return (values.length > 0 ? values : [undefined]).map((value) =>
      row(valueCells(value, offsets, layout, normalise), value),
    );
  }
  const records = layout.rows === "records" ? groupRecords(text, values, layout) : [wholeCells(values)];
  return records.map((record) => row(fieldCells(record, layout, normalise), record.at(-1)));
}
