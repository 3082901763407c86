// A spreadsheet of examples: a column that names each document or holds its text, and a column for each field.

import type { Document } from "../../text/document.js";
import { quote } from "../../text/wording.js";
import { checkExampleCount } from "../files/limits.js";
import { PROBLEM_COLUMN, UNREAD_MARK } from "../results/rows.js";
import type { GridRow } from "../tables/cell.js";
import { columnLetters, findColumn, findColumnIndex, unnamedColumn } from "../tables/columns.js";
import type { Table } from "../tables/read.js";
import { type Example, type ExampleOptions, warnAt } from "./example.js";
import { type FilledCell, locateCells } from "./locate-cells.js";
import { rowDocuments } from "./row-documents.js";
import { typeOfColumn, warnOfTypedChanges } from "./typed-columns.js";

/** The field that a column holds; nothing for those that our own output adds beside the fields. */
function fieldOfColumn(
  columns: readonly string[],
  index: number,
  { fields, keepColumns = [] }: ExampleOptions,
): string | undefined {
  const name = columns[index]!;
  // A field called id shares its name with the first column.
  const field = name === "id_2" ? "id" : name;
  if (fields) return findColumn(fields, field);
  return typeOfColumn(columns, index) ||
    name === unnamedColumn(index) ||
    [PROBLEM_COLUMN, ...keepColumns].includes(name)
    ? undefined
    : field;
}

/** Reads the filled cells of a row, from a table with a column for each field or from our own with a row for each value. */
function cellReader(
  { columns }: Table,
  options: ExampleOptions,
): (row: GridRow, used: readonly (string | undefined)[]) => FilledCell[] {
  const fields = columns.map((_, index) => fieldOfColumn(columns, index, options));
  const [fieldAt = -1, valueAt = -1] = ["field", "value"].map((name) => findColumnIndex(columns, name));
  const isByValue = fieldAt >= 0 && valueAt >= 0;
  return ({ cells, line }, used) =>
    cells.flatMap((text, index) => {
      const field = isByValue ? index === valueAt && cells[fieldAt]!.trim() : fields[index];
      const isFilled = text.trim() !== "" && !text.startsWith(UNREAD_MARK) && !used.includes(columns[index]);
      // Our own rows about PDFs say on which page they are.
      const isPage = field === "page" && /\.pdf\b/i.test(cells[0]!);
      return field && isFilled && !isPage
        ? [{ field, text: text.trim(), line, address: columnLetters(index) + line }]
        : [];
    });
}

export async function sheetExamples(table: Table, file: string, options: ExampleOptions): Promise<Example[]> {
  warnOfTypedChanges(table, file, options);
  const filledCells = cellReader(table, options);
  const { used, documentOf } = await rowDocuments(
    table,
    file,
    options,
    (row, index) => filledCells(row, [table.columns[index]]).length > 0,
  );
  // Several rows for one document are its line items, or its values.
  const filled = new Map<string, { document: Document; cells: FilledCell[] }>();
  for (const row of table.rows) {
    const cells = filledCells(row, used);
    const document = cells.length > 0 ? documentOf(row) : undefined;
    if (document === undefined) continue;
    const key = `${document.id}\n${document.text}`;
    if (!filled.has(key)) filled.set(key, { document, cells: [] });
    filled.get(key)!.cells.push(...cells);
    checkExampleCount(filled.size, file);
  }
  const located = locateCells([...filled.values()]);
  const values = located.flatMap((entry) => entry.values);
  const onlyFields = [...new Set(values.filter(({ spans }) => spans.length > 0).map(({ field }) => field))];
  return located.map(({ document: { id, text }, values }) => {
    const lost = values.filter(({ spans }) => spans.length === 0);
    for (const { value, field, line, address, parts } of lost) {
      const why = parts.length > 0 ? "is only a part of a word or number in" : "is not in";
      warnAt(
        options,
        { file, line },
        `Cell ${address} (${field}) is skipped: ${quote(value)} ${why} ${id}. Write it as the document does.`,
      );
    }
    const groups = [...new Map(values.map(({ spans }) => [JSON.stringify(spans), spans])).values()];
    return {
      id,
      text,
      place: { file, line: values[0]?.line },
      spans: groups.filter((group) => group.length === 1).flat(),
      alternatives: groups.filter((group) => group.length > 1),
      onlyFields,
      unsureFields: lost.map(({ field }) => field).filter((field) => onlyFields.includes(field)),
    };
  });
}
