// A spreadsheet of examples: a column that names each document or holds its text, and a column for each field.

import type { Document } from "../../text/document.js";
import { quote } from "../../text/wording.js";
import { formatByEnding } from "../documents/formats.js";
import { readBytes } from "../files/bytes.js";
import { checkExampleCount } from "../files/limits.js";
import { DOCUMENTS_SHEET, ITEMS_SHEET } from "../names.js";
import { UNREAD_MARK } from "../results/rows.js";
import type { GridRow } from "../tables/cell.js";
import { columnLetters, findColumn, findColumnIndex, unnamedColumn } from "../tables/columns.js";
import { readTable, type Table } from "../tables/read.js";
import { isAddedColumn, warnOfTypedChanges } from "./added-columns.js";
import { type Example, type ExampleOptions, warnAt } from "./example.js";
import { type LedgerTags, ledgerTags } from "./ledger.js";
import { type FilledCell, type LocatedCell, type LocatedRows, locateCells } from "./locate-cells.js";
import { rowDocuments } from "./row-documents.js";

/** Beside `field` and `value` in our table with a row for each value. */
const VALUE_COLUMNS = [
  "normalised",
  "currency",
  "item",
  "start",
  "end",
  "confidence",
  "check",
  "page",
  "box",
  "text",
  "problem",
];

/** The field that each column may hold. */
function fieldsOfColumns({ columns }: Table, { fields, keepColumns = [] }: ExampleOptions): (string | undefined)[] {
  return columns.map((name, index) => {
    // A field called id shares its name with the first column.
    const field = name === "id_2" ? "id" : name;
    if (fields) return findColumn(fields, field);
    return name === unnamedColumn(index) || keepColumns.includes(name) ? undefined : field;
  });
}

/** In a table with a row for each value, the column that names the field and the one that holds the value. */
function valueColumns({ columns }: Table): { fieldAt: number; valueAt: number } | undefined {
  const [fieldAt = -1, valueAt = -1] = ["field", "value"].map((name) => findColumnIndex(columns, name));
  const others = columns.filter((name) => !findColumn(VALUE_COLUMNS, name)).length - 2;
  return fieldAt >= 0 && valueAt >= 0 && (others <= 1 || columns.includes("start")) ? { fieldAt, valueAt } : undefined;
}

/** The rows of each document, with every place of their cells, and the columns that said which document it is. */
async function locateRows(
  table: Table,
  file: string,
  options: ExampleOptions,
): Promise<{ located: LocatedRows[]; used: readonly (string | undefined)[] }> {
  const fields = fieldsOfColumns(table, options);
  const byValue = valueColumns(table);
  const filledCells = ({ cells, line }: GridRow, used: readonly (string | undefined)[]): FilledCell[] =>
    cells.flatMap((text, column) => {
      const field = byValue ? column === byValue.valueAt && cells[byValue.fieldAt]!.trim() : fields[column];
      const isFilled = text.trim() !== "" && !text.includes(UNREAD_MARK) && !used.includes(table.columns[column]);
      return field && isFilled ? [{ field, text: text.trim(), line, column }] : [];
    });
  const isWanted = (row: GridRow, index: number): boolean => filledCells(row, [table.columns[index]]).length > 0;
  const { used, documentOf } = await rowDocuments(table, file, options, isWanted);
  const filled = new Map<string, { document: Document; rows: FilledCell[][] }[]>();
  for (const row of table.rows) {
    const cells = filledCells(row, used);
    const document = cells.length > 0 ? documentOf(row) : undefined;
    if (document === undefined) continue;
    const namesakes = filled.get(document.id) ?? [];
    const known = namesakes.find((other) => other.document.text === document.text);
    if (known) known.rows.push(cells);
    else filled.set(document.id, [...namesakes, { document, rows: [cells] }]);
    checkExampleCount(filled.size, file);
  }
  return { located: locateCells([...filled.values()].flat()), used };
}

function withoutColumns(located: readonly LocatedRows[], columns: readonly number[]): LocatedRows[] {
  const kept = (cells: readonly LocatedCell[]): LocatedCell[] =>
    cells.filter(({ column }) => !columns.includes(column));
  return located
    .map(({ document, rows }) => ({ document, rows: rows.map(kept).filter((cells) => cells.length > 0) }))
    .filter(({ rows }) => rows.length > 0);
}

function whyLost({ places, inWords }: LocatedCell): string {
  if (places.length > 0) return "is not beside the rest of its row in";
  return inWords.length > 0 ? "is only a part of a word or number in" : "is not in";
}

/** Names each cell that was not found, or its column if none of its cells was. */
function warnOfLost(
  tagged: readonly LedgerTags[],
  learned: readonly string[],
  file: string,
  options: ExampleOptions,
): void {
  const lost = tagged.flatMap(({ document, lost }) => lost.map((cell) => ({ cell, id: document.id })));
  const named = new Set<string>();
  for (const { cell, id } of lost) {
    const { field, value, line, column } = cell;
    if (named.has(field)) continue;
    const cause = `${quote(value)} ${whyLost(cell)} ${id}`;
    const message = learned.includes(field)
      ? `Cell ${columnLetters(column)}${line} (${field}) is skipped: ${cause}. Write it as the document does.`
      : `The column "${field}" can't be learned, and is left out: none of its cells is in its document. In cell ${columnLetters(column)}${line}, ${cause}.`;
    if (!learned.includes(field)) named.add(field);
    warnAt(options, { file, line }, message);
  }
}

interface LocatedSheet {
  readonly located: readonly LocatedRows[];
  readonly fields: readonly string[];
  readonly isByValue: boolean;
}

/** The rows and fields of a sheet, without the columns that our own output adds. */
async function locateSheet(table: Table, file: string, options: ExampleOptions): Promise<LocatedSheet> {
  const { located: all, used } = await locateRows(table, file, options);
  const isByValue = valueColumns(table) !== undefined;
  const columns = fieldsOfColumns(table, options);
  const added = [...columns.keys()].filter((index) => isAddedColumn(table.columns, index, all));
  for (const index of added) warnOfTypedChanges(table, index, file, options);
  const dropped = options.fields || isByValue ? [] : added;
  const located = withoutColumns(all, dropped);
  const named = columns.filter(
    (field, index): field is string => !!field && !dropped.includes(index) && !used.includes(table.columns[index]),
  );
  const filled = new Set(located.flatMap(({ rows }) => rows.flat().map(({ field }) => field)));
  const fields = isByValue ? [...filled] : named;
  for (const field of filled.size > 0 ? fields.filter((each) => !filled.has(each)) : [])
    options.onWarning?.(
      `${file}: The column "${field}" can't be learned, and is left out: it is empty. Fill it in for a few documents.`,
    );
  return { located, fields, isByValue };
}

/** A sheet of documents and a sheet of their items, as one. */
function joinSheets(own: LocatedSheet, items: LocatedSheet): LocatedSheet {
  const rowsOf = new Map(items.located.map((each) => [each.document.id, each]));
  const located = own.located.map(({ document, rows }) => {
    const more = rowsOf.get(document.id)?.rows ?? [];
    rowsOf.delete(document.id);
    return { document, rows: [...rows, ...more] };
  });
  // An empty row is untagged, and so are the items of its document.
  const others = own.fields.length === 0 ? [...rowsOf.values()] : [];
  return { located: [...located, ...others], fields: [...new Set([...own.fields, ...items.fields])], isByValue: false };
}

/** `columns` are the items' fields, if those are known. */
function examplesOf(
  { located, fields, isByValue }: LocatedSheet,
  file: string,
  options: ExampleOptions,
  columns?: readonly string[],
): Example[] {
  const tagged = ledgerTags(located, isByValue ? [] : fields, columns);
  const found = new Set(
    tagged.flatMap(({ spans, alternatives }) => [...spans, ...alternatives.flat()].map(({ label }) => label)),
  );
  const onlyFields = fields.filter((field) => found.has(field));
  warnOfLost(tagged, onlyFields, file, options);
  return tagged.map(
    ({ document: { id, text, pages, firstPage, boxes }, spans, alternatives, lost, openFields }, at) => ({
      id,
      text,
      ...(pages && { pages }),
      ...(firstPage && { firstPage }),
      ...(boxes && { boxes }),
      place: { file, line: located[at]!.rows[0]![0]!.line },
      spans,
      alternatives,
      onlyFields,
      ...(!isByValue && { fieldOrder: onlyFields }),
      unsureFields: [...new Set([...lost.map(({ field }) => field), ...openFields])].filter((field) =>
        found.has(field),
      ),
    }),
  );
}

async function hasItemSheet(file: string, { sheet }: ExampleOptions): Promise<boolean> {
  if (sheet !== undefined || formatByEnding(file) !== "xlsx") return false;
  const names = await (await import("../tables/excel-reader.js")).sheetNames(await readBytes(file), file);
  return names.includes(DOCUMENTS_SHEET) && names.includes(ITEMS_SHEET);
}

export async function readSheetExamples(file: string, options: ExampleOptions): Promise<Example[]> {
  const read = async (sheet: string | undefined): Promise<LocatedSheet> =>
    locateSheet(await readTable(file, { ...options, sheet }), file, options);
  if (!(await hasItemSheet(file, options))) return examplesOf(await read(options.sheet), file, options);
  const [own, items] = [await read(DOCUMENTS_SHEET), await read(ITEMS_SHEET)];
  return examplesOf(joinSheets(own, items), file, options, items.fields);
}
