// Which row of a table names its columns. Whatever is passed over, or could as well be data, is said.

import { sum } from "../../numeric/arrays.js";
import { option } from "../../text/input-error.js";
import { counted, quote } from "../../text/wording.js";
import type { ReadOptions } from "../documents/source.js";
import { countLineEnds } from "../files/decode.js";
import type { GridRow } from "./cell.js";
import { findColumn, ID_NAMES, TEXT_NAMES, uniqueNames, unnamedColumn } from "./columns.js";

/** A title, a date and a note or two may stand above the header. */
const ROWS_TO_FIND_HEADER = 30;

export interface Header {
  readonly columns: readonly string[];
  /** The index of the first row of data. */
  readonly dataAt: number;
  readonly warnings: readonly string[];
}

export function isFilled(cell: string): boolean {
  return cell.trim() !== "";
}

function filledCells({ cells }: GridRow): number {
  return cells.filter(isFilled).length;
}

function hasKnownName({ cells }: GridRow, { textColumn, idColumn }: ReadOptions): boolean {
  return findColumn(cells, textColumn ?? "text", idColumn ?? "id", ...TEXT_NAMES, ...ID_NAMES) !== undefined;
}

export function hasKnownHeader(rows: readonly GridRow[], options: ReadOptions): boolean {
  return rows.slice(0, ROWS_TO_FIND_HEADER).some((row) => hasKnownName(row, options));
}

function hasGapBetween(above: GridRow, below: GridRow | undefined): boolean {
  return below !== undefined && below.line - above.line > 1 + countLineEnds(above.cells.join(""));
}

/**
 * The first row that is more than half as full as the fullest, unless one with a known name has only a title above it.
 * Below a row as full as itself, a known name is only a cell that happens to hold that word.
 */
function headerIndex(rows: readonly GridRow[], options: ReadOptions): number {
  const named = rows.findIndex((row) => hasKnownName(row, options));
  const row = rows[named];
  const isHeader =
    row !== undefined &&
    (rows.slice(0, named).every((above) => filledCells(above) < filledCells(row)) ||
      (hasGapBetween(rows[named - 1]!, row) && !hasGapBetween(row, rows[named + 1]) && !row.cells.some(readsAsData)) ||
      (options.textColumn === undefined ? ["id", "text"] : [options.textColumn]).every((name) =>
        findColumn(row.cells, name),
      ));
  if (isHeader) return named;
  const fullest = Math.max(...rows.map(filledCells));
  // A data frame's index has a column and no name.
  const isWide = (each: GridRow): boolean =>
    filledCells(each) > fullest / 2 || (fullest === 2 && isFilled(each.cells[1] ?? ""));
  return Math.max(rows.findIndex(isWide), 0);
}

/** The first row's cell in the column that holds the most text, and the cells below it. */
function longestColumn([first, ...rest]: readonly GridRow[]): { top: string; below: string[] } {
  const columns = first!.cells.map((top, at) => ({ top: top.trim(), below: rest.map(({ cells }) => cells[at] ?? "") }));
  const length = ({ top, below }: (typeof columns)[number]): number =>
    top.length + sum(below.map((cell) => cell.length));
  return columns.reduce((longest, column) => (length(column) > length(longest) ? column : longest), {
    top: "",
    below: [],
  });
}

/** Several words, a figure beside a word, or a clause in a script without spaces; but a survey's questions are names. */
function readsAsData(cell: string): boolean {
  const isPhrase = cell.split(/\s+/).length >= 4 || /\d.*\s|\s.*\d|[。、，]/.test(cell) || cell.length > 40;
  return isPhrase && !/[?:？]$/.test(cell);
}

/**
 * @param filled The table's first rows, without the empty ones.
 * @param holdsDocuments Such a table may lack a header. One of examples can't, since its columns name the fields.
 */
export function findHeader(filled: readonly GridRow[], options: ReadOptions, holdsDocuments: boolean): Header {
  const first = filled.slice(0, ROWS_TO_FIND_HEADER);
  const index = headerIndex(first, options);
  const row = first[index]!;
  const warnings: string[] = [];
  if (index > 0) {
    const title = quote(first[0]!.cells.filter(isFilled).join(" "));
    warnings.push(
      `The table starts in row ${row.line}. Passed over ${counted(index, "row")} above it, from ${title} on.`,
    );
  }
  const columns = uniqueNames(row.cells.map((cell, column) => cell.trim() || unnamedColumn(column)));
  const header = { columns, dataAt: index + 1, warnings };
  const { textColumn } = options;
  if (!holdsDocuments || findColumn(columns, textColumn ?? "text")) return header;
  const lettered = { columns: row.cells.map((_, column) => unnamedColumn(column)), dataAt: index, warnings };
  if (textColumn !== undefined) return findColumn(lettered.columns, textColumn) ? lettered : header;
  const { top, below } = longestColumn(first.slice(index));
  const isKnown = hasKnownName(row, options);
  if (!isKnown && readsAsData(top)) {
    warnings.push(
      `There seems to be no header, so row ${row.line} is read too. If it is one, give ${option("textColumn", top)}.`,
    );
    return lettered;
  }
  const isPlainName = /^[\p{L}_]+$/u.test(top) && below.some((cell) => /\S\s+\S/.test(cell));
  if (isKnown ? readsAsData(top) : !isPlainName) {
    const letters = unnamedColumn(row.cells.findIndex((cell) => cell.trim() === top));
    warnings.push(
      `Row ${row.line}, with ${quote(top)}, is taken as the header. If it is data, give ${option("textColumn", letters)}.`,
    );
  }
  return header;
}
