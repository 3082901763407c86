import { sum } from "../../numeric/arrays.js";
import { InputError } from "../../text/input-error.js";
import type { ReadOptions, Warn } from "../documents/source.js";
import { collect, readChunks } from "../files/bytes.js";
import { loadEncoding, readBlocks } from "../files/decode.js";
import { FILE_LIMITS, tooLarge } from "../files/limits.js";
import { endingOf } from "../files/list.js";
import type { GridRow } from "./cell.js";
import { uniqueNames } from "./columns.js";
import { findHeader, hasKnownHeader, isFilled } from "./header.js";

export const TABLE_ENDINGS = {
  csv: ["csv"],
  tsv: ["tsv", "tab"],
  xlsx: ["xlsx", "xlsm"],
  parquet: ["parquet", "pq"],
};
export type TableFormat = keyof typeof TABLE_ENDINGS;
const TABLE_FORMATS = Object.keys(TABLE_ENDINGS) as TableFormat[];

export interface Table {
  readonly columns: readonly string[];
  /** Without the empty ones. Each has a cell for every column. */
  readonly rows: readonly GridRow[];
}

interface TableOptions extends ReadOptions {
  readonly onWarning?: Warn | undefined;
  /** A workbook's dates and amounts are wanted as values, and not as its sheet shows them. */
  readonly asValues?: boolean;
  /** Each row is a document, so the table need have no header. */
  readonly holdsDocuments?: boolean;
}

export function isTableFormat(format: string | undefined): format is TableFormat {
  return TABLE_FORMATS.some((name) => name === format);
}

/** A table copied from a chat or a wiki still has Markdown's lines around it. */
function isFence({ cells }: GridRow): boolean {
  return cells.length === 1 && /^\s*(?:`{3,}|~{3,})\w*\s*$/.test(cells[0]!);
}

async function* gridOf(
  format: TableFormat,
  chunks: AsyncIterable<Buffer>,
  file: string,
  options: TableOptions,
): AsyncGenerator<readonly GridRow[]> {
  if (format === "xlsx") {
    const { readWorkbook } = await import("./excel-reader.js");
    yield await readWorkbook(await collect(chunks, file), file, {
      name: options.sheet,
      isTable: (rows) => hasKnownHeader(rows, options),
      asValues: options.asValues ?? false,
      warn: (message) => options.onWarning?.(message),
    });
  } else if (format === "parquet") {
    yield* (await import("./parquet.js")).readParquet(chunks, file);
  } else {
    const { parseDelimited, unescapeFormula } = await import("./delimited.js");
    const blocks = readBlocks(chunks, file, options.encoding);
    for await (const rows of parseDelimited(blocks, file, format === "tsv" ? "\t" : ",")) {
      yield rows.filter((row) => !isFence(row)).map((row) => ({ ...row, cells: row.cells.map(unescapeFormula) }));
    }
  }
}

function fitToHeader(row: GridRow, width: number, file: string): GridRow {
  const { cells, line } = row;
  if (cells.length === width) return row;
  const fitted = { ...row, cells: Array.from({ length: width }, (_, index) => cells[index] ?? "") };
  if (!cells.slice(width).some(isFilled)) return fitted;
  // One column shows no separator. Excel, where it separates by semicolons, puts no quotation marks around commas.
  if (width === 1 && row.delimiter) return { ...row, cells: [cells.join(row.delimiter)] };
  const problem = `This row has ${cells.length} cells, and the header has ${width}.`;
  const fix = "Put quotation marks around each cell that holds the separator.";
  return { ...fitted, fault: new InputError("ragged-row", { file, line, problem, fix }) };
}

/** A table of any length, some rows at a time. A file with no rows at all gives nothing. */
export async function* streamTable(
  format: TableFormat,
  chunks: AsyncIterable<Buffer>,
  file: string,
  options: TableOptions,
): AsyncGenerator<Table> {
  let columns: readonly string[] | undefined;
  for await (const grid of gridOf(format, chunks, file, options)) {
    let rows = grid.filter((row) => row.fault || row.problem || row.cells.some(isFilled));
    if (columns === undefined) {
      if (rows.length === 0) continue;
      const header =
        format === "parquet"
          ? { columns: uniqueNames(rows[0]!.cells), dataAt: 1, warnings: [] }
          : findHeader(rows, options, options.holdsDocuments ?? false);
      const fault = rows[header.dataAt - 1]?.fault;
      if (fault) throw fault;
      for (const warning of header.warnings) options.onWarning?.(`${file}: ${warning}`);
      columns = header.columns;
      rows = rows.slice(header.dataAt);
    }
    const width = columns.length;
    yield { columns, rows: rows.map((row) => fitToHeader(row, width, file)) };
  }
}

/** Reads the whole of a CSV, TSV, Excel or Parquet file, such as one of examples. An unknown ending is CSV. */
export async function readTable(path: string, options: TableOptions = {}): Promise<Table> {
  await loadEncoding(options.encoding);
  const byEnding = TABLE_FORMATS.find((name) => TABLE_ENDINGS[name].includes(endingOf(path)));
  const format = [options.from, byEnding].find(isTableFormat) ?? "csv";
  const all: Table[] = [];
  let size = 0;
  for await (const part of streamTable(format, readChunks({ path, size: 0 }), path, { ...options, asValues: true })) {
    all.push(part);
    for (const { cells } of part.rows) size += sum(cells.map((cell) => cell.length + 1));
    if (size > FILE_LIMITS.treeBytes)
      throw tooLarge("The table", FILE_LIMITS.treeBytes, path, "Keep only the rows that are filled in.");
  }
  const rows = all.flatMap((part) => part.rows);
  for (const { fault, problem } of rows) {
    if (fault) throw fault;
    if (problem) options.onWarning?.(`${path}: ${problem}`);
  }
  return { columns: all[0]?.columns ?? [], rows };
}

export function rowRecord(columns: readonly string[], { cells }: GridRow): Record<string, string> {
  return Object.fromEntries(columns.map((column, index) => [column, cells[index]!]));
}
