// The results of a model with items as a sheet of documents and a sheet of items, with numbers and dates as such.

import { byItem, wholeCells } from "../../fields/items/records.js";
import type { Value } from "../../text/document.js";
import { TypedColumn } from "../../values/column.js";
import { DOCUMENTS_SHEET, ITEMS_SHEET } from "../names.js";
import { type Cell, plainCell, type Row } from "../tables/cell.js";
import type { Sheet } from "../tables/excel-writer.js";
import { checkWorkbookSize } from "../tables/write.js";
import type { Result, ResultLayout, RowTally } from "./layout.js";
import { type Normalise, resultColumns, resultRows } from "./rows.js";

interface Source {
  readonly results: () => AsyncIterable<Result> | Iterable<Result>;
  readonly layout: ResultLayout;
  readonly columns: readonly string[];
  readonly normalise: Normalise | undefined;
  readonly tally: RowTally;
}

/** Gives a cell with one value its meaning. One that could mean two things, or nothing, stays text. */
type Typist = (cell: Cell, field: string, document: Result[0], values: readonly Value[]) => Cell;

/** Types the columns that the examples show the type of, unless the user has asked for a typed column beside them. */
async function typistOf({ results, layout }: Source): Promise<Typist> {
  const wanted = layout.seenTypes.filter(([field]) => layout.types.every(([other]) => other !== field));
  const columns = new Map(
    wanted.map(([field, type]) => [field, { type, typed: new TypedColumn(field, type, layout.locale) }]),
  );
  for await (const [document, values] of results())
    for (const value of values) columns.get(value.label)?.typed.observe(document, value);
  return (cell, field, document, values) => {
    const own = values.filter(({ label }) => label === field);
    const column = columns.get(field);
    const value = own.find(({ text }) => text === plainCell(cell));
    const { meaning = null, currency } = (value && column?.typed.read(document, value)) ?? {};
    if (meaning === null) return cell;
    const doubtful = typeof cell === "object" && cell?.doubtful === true;
    const format = column!.type === "money" ? `#,##0.00##${currency ? ` "${currency}"` : ""}` : undefined;
    return { value: meaning, doubtful, isDate: column!.type === "date", format };
  };
}

export async function itemSheets(source: Source): Promise<Sheet[]> {
  const { results, layout, normalise, tally } = source;
  const isColumn = (field: string): boolean => layout.columns!.includes(field);
  const typist = await typistOf(source);
  const own: ResultLayout = { ...layout, fields: layout.fields.filter((field) => !isColumn(field)) };
  const ofItems: ResultLayout = {
    ...layout,
    fields: layout.fields.filter(isColumn),
    rows: "records",
    kept: [],
    withText: false,
  };
  const hasProblems = source.columns.length > resultColumns(layout, false).length;
  const documents = { name: DOCUMENTS_SHEET, columns: resultColumns(own, hasProblems), rows: [] as Row[] };
  const items = { name: ITEMS_SHEET, columns: resultColumns(ofItems, false), rows: [] as Row[] };
  for await (const [document, values, checks] of results()) {
    const typed = (row: readonly Cell[], { columns }: Sheet, cells: readonly Value[]): Row =>
      columns.map((name, at) => (at === 0 ? row[at] : typist(row[at], name, document, cells)));
    const ownValues = values.filter(({ item }) => item === undefined);
    const cells = values.filter(({ item }) => item !== undefined);
    // What is said of a column in a document without items has no row among them.
    const ownChecks = checks.filter(({ field }) => !isColumn(field) || cells.length === 0);
    const [row] = resultRows([document, ownValues, ownChecks], own, tally, normalise);
    documents.rows.push(typed(row!, documents, ownValues));
    const itemChecks = checks.filter(({ field }) => isColumn(field));
    const records = byItem(wholeCells(cells));
    if (records.length > 0) {
      resultRows([document, cells, itemChecks], ofItems, tally, normalise).forEach((each, at) => {
        items.rows.push(typed(each, items, records[at]!));
      });
    }
    checkWorkbookSize(
      documents.rows.length * documents.columns.length + items.rows.length * items.columns.length,
      layout.output,
    );
  }
  return [documents, items];
}
