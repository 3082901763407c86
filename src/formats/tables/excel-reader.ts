import { zipSync } from "fflate";
import readExcelFile from "read-excel-file/node";
import { sum } from "../../numeric/arrays.js";
import { InputError } from "../../text/input-error.js";
import { parseAs } from "../files/errors.js";
import { FILE_LIMITS, tooMany } from "../files/limits.js";
import { unzip } from "../files/zip.js";
import { CONTEXT_SHEET } from "../names.js";
import { cellText, type GridRow } from "./cell.js";
import { indexOfLetters, listColumns } from "./columns.js";

const FORMAT = "an Excel workbook";
const FILLED_CELL = /[<:]c [^<>]*?r="([A-Z]+)(\d+)"[^<>]*(?<!\/)>/g;

/** Excel keeps a time of day as a moment on its day zero, 30 December 1899. */
function excelCellText(cell: unknown): string {
  if (!(cell instanceof Date)) return typeof cell === "number" ? String(Number(cell.toPrecision(15))) : cellText(cell);
  const moment = new Date(Math.round(cell.getTime() / 1000) * 1000);
  return cellText(moment).replace(/^1899-12-3\dT(\d\d:\d\d)(?::00)?/, "$1");
}

/** A sheet's last filled row and column. The library makes room for every cell up to there. */
function extentOf(xml: Buffer): { rows: number; columns: number } {
  const extent = { rows: 0, columns: 0 };
  for (const [, letters, row] of xml.toString("latin1").matchAll(FILLED_CELL)) {
    extent.rows = Number(row);
    extent.columns = Math.max(extent.columns, indexOfLetters(letters!) + 1);
  }
  return extent;
}

function checkExtents(parts: Iterable<Buffer>, file: string): void {
  const extents = Array.from(parts, extentOf);
  const fix = "Delete any stray cell far below or beside the table, or save the table as CSV.";
  if (extents.some(({ rows }) => rows > FILE_LIMITS.sheetRows))
    throw tooMany("A sheet has", FILE_LIMITS.sheetRows, "rows", file, fix);
  if (sum(extents.map(({ rows, columns }) => rows * columns)) > FILE_LIMITS.sheetCells)
    throw tooMany("The sheets span", FILE_LIMITS.sheetCells, "cells", file, fix);
}

async function readSheets(bytes: Buffer, file: string): Promise<{ name: string; rows: GridRow[] }[]> {
  const parts = await unzip(bytes, file, FORMAT, (name) => /\.(?:xml|rels)$/.test(name), FILE_LIMITS.workbookBytes);
  checkExtents(parts.values(), file);
  // The library takes only a zip, and unpacks it without limit. So it gets one of just the parts that were measured.
  const measured = zipSync(Object.fromEntries(parts), { level: 0 });
  const sheets = await parseAs(FORMAT, file, () => readExcelFile(Buffer.from(measured.buffer), { trim: false }));
  return sheets.map(({ sheet, data }) => ({
    name: sheet,
    rows: data.flatMap((cells, index) =>
      cells.every((cell) => cell === null) ? [] : { cells: cells.map(excelCellText), line: index + 1 },
    ),
  }));
}

/** The sheet called `name`; or else the only one that holds anything; or else the only one that `isTable`. */
export async function readWorkbook(
  bytes: Buffer,
  file: string,
  name: string | undefined,
  isTable: (rows: readonly GridRow[]) => boolean,
): Promise<GridRow[]> {
  const sheets = await readSheets(bytes, file);
  const named = sheets.find((sheet) => sheet.name.toLowerCase() === name?.toLowerCase());
  const filled = sheets.filter((sheet) => sheet.rows.length > 0 && sheet.name !== CONTEXT_SHEET);
  // With one sheet there is no choice, and `name` may be meant for another of the run's workbooks.
  if (named || filled.length <= 1) return (named ?? filled[0])?.rows ?? [];
  const [table, other] = filled.filter(({ rows }) => isTable(rows));
  if (name === undefined && table && !other) return table.rows;
  throw new InputError("unknown-column", {
    file,
    problem: name === undefined ? "It is not clear which sheet to read." : `There is no sheet "${name}".`,
    fix: `Give --sheet one of ${listColumns(filled.map((sheet) => sheet.name))}.`,
  });
}
