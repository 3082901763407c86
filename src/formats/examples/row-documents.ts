import { VALUE_SEPARATOR } from "../../fields/cells.js";
import type { Document } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { quote } from "../../text/wording.js";
import { formatByEnding } from "../documents/formats.js";
import { chooseShape, recordId } from "../documents/records.js";
import type { GridRow } from "../tables/cell.js";
import { columnLetters, findColumn, ID_NAMES, listColumns, TEXT_NAMES, unnamedColumn } from "../tables/columns.js";
import { rowRecord, type Table } from "../tables/read.js";
import { type ExampleOptions, warnAt } from "./example.js";
import { findNamedDocuments } from "./named-documents.js";

/** The document of each row that has one, and the columns that said which it is. */
export interface RowDocuments {
  readonly used: readonly (string | undefined)[];
  documentOf(row: GridRow): Document | undefined;
}

function textDocuments(table: Table, file: string, options: ExampleOptions): RowDocuments {
  const shape = chooseShape(
    table.rows.map((row) => rowRecord(table.columns, row)),
    file,
    options,
  );
  return {
    used: [shape.text, shape.id, findColumn(table.columns, ...ID_NAMES)],
    documentOf(row) {
      const record = rowRecord(table.columns, row);
      return { id: recordId(record, shape, file, row.line), text: record[shape.text]! };
    },
  };
}

/** The column in which some row has the value of another of its cells. */
function columnHoldingValues({ columns, rows }: Table): string | undefined {
  const holdsValue = ({ cells }: GridRow, column: number): boolean => {
    const text = cells[column]!.toLowerCase();
    const values = cells.map((cell) => cell.split(VALUE_SEPARATOR)[0]!.trim().toLowerCase());
    return (
      /\s/.test(text) && values.some((value) => value !== "" && text.length > 2 * value.length && text.includes(value))
    );
  };
  const counts = columns.map((_, column) => rows.filter((row) => holdsValue(row, column)).length);
  return Math.max(...counts) > 0 ? columns[counts.indexOf(Math.max(...counts))] : undefined;
}

/** What a column's cells are found to name. */
interface Naming {
  readonly column: string;
  readonly names: readonly string[];
  readonly named: Awaited<ReturnType<typeof findNamedDocuments>>;
  readonly found: number;
}

function holdsFileNames({ columns, rows }: Table, column: string): boolean {
  const at = columns.indexOf(column);
  return 2 * rows.filter(({ cells }) => formatByEnding(cells[at]?.trim() ?? "") !== undefined).length > rows.length;
}

/** The columns that may name the documents, the likeliest first: a ledger may have both a `file` and a field called `id`. */
function nameColumns(table: Table): string[] {
  const { columns } = table;
  const usual = ID_NAMES.flatMap((name) => findColumn(columns, name) ?? []);
  const first = usual.length > 0 ? [] : [columns.find((name, index) => name !== unnamedColumn(index)) ?? ""];
  const ofFiles = [...usual, ...first, ...columns].filter((column) => holdsFileNames(table, column));
  // A field may hold file names too, so a column with another name is only the last resort.
  const isUsual = (column: string): boolean => [...usual, ...first].includes(column);
  return [...new Set([...ofFiles.filter(isUsual), ...usual, ...first, ...ofFiles])];
}

/** Works out whether the rows hold their texts or name them. `isWanted` spares looking up those of empty rows. */
export async function rowDocuments(
  table: Table,
  file: string,
  options: ExampleOptions,
  isWanted: (row: GridRow, nameColumn: number) => boolean,
): Promise<RowDocuments> {
  const { columns, rows } = table;
  // The user's choice of columns may be meant for the documents, and not for this sheet.
  const textColumn = options.textColumn && findColumn(columns, options.textColumn);
  const idColumn = options.idColumn && findColumn(columns, options.idColumn);
  const own = { ...options, textColumn, idColumn };
  if (textColumn) return textDocuments(table, file, own);
  const candidates = idColumn ? [idColumn] : nameColumns(table);
  // Beside a column of files, one called text may be a field like any other.
  const text = findColumn(columns, "text");
  if (text && (!candidates.some((column) => holdsFileNames(table, column)) || columnHoldingValues(table) === text))
    return textDocuments(table, file, own);
  const tried: Naming[] = [];
  for (const column of candidates) {
    const index = columns.indexOf(column);
    const names = rows.filter((row) => isWanted(row, index)).map(({ cells }) => cells[index]!);
    const named = await findNamedDocuments(
      names.filter((name) => name.trim() !== ""),
      file,
      options,
    );
    tried.push({ column, names, named, found: [...named.values()].filter((documents) => documents.length > 0).length });
    if (2 * tried.at(-1)!.found > named.size) break;
  }
  const {
    column: nameColumn,
    names,
    named,
    found,
  } = tried.reduce((best, each) => (each.found > best.found ? each : best));
  const index = columns.indexOf(nameColumn);
  if (names.length > 0 && found === 0) {
    const holding = findColumn(columns, ...TEXT_NAMES) ?? columnHoldingValues(table);
    if (holding !== undefined) return textDocuments(table, file, { ...own, textColumn: holding });
    throw new InputError("unknown-document", {
      file,
      problem: `The column "${nameColumn}" names none of the documents: it has ${quote(names[0]!)}. The columns are ${listColumns(columns)}.`,
      fix: 'Put each document\'s path or id in a column called "id", or its text in one called "text".',
    });
  }
  options.onIndexSheet?.(file);
  return {
    used: [nameColumn],
    documentOf({ cells, line }) {
      const name = cells[index]!;
      const [document, other] = named.get(name) ?? [];
      if (document && !other && !document.unreadable) return document;
      const reason = other
        ? `${quote(name)} could be ${document!.id} or ${other.id}. Give more of its path.`
        : (document?.problem ?? `no document is called ${quote(name)}. Correct cell ${columnLetters(index)}${line}.`);
      warnAt(options, { file, line }, `The row is skipped: ${reason}`);
      return undefined;
    },
  };
}
