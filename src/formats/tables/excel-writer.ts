import writeExcelFile, { type Cell as ExcelCell } from "write-excel-file/node";
import { type Cell, plainCell, type Row } from "./cell.js";

export interface Sheet {
  readonly name: string;
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
}

/** Excel's own limit. A longer cell ends in an ellipsis. */
const LONGEST_CELL = 32_767;
const DOUBT_COLOUR = "#FFE699";
const WIDTH = { least: 8, most: 60, rowsMeasured: 200 };

/**
 * The library numbers its strings in a plain object, so a cell such as "constructor" would spoil the workbook.
 * A zero character makes it another key, and is dropped from the XML, which can't hold one.
 * Excel reads `_x0041_` as the letter A, unless its first underscore is itself written so.
 */
function sharedString(text: string): string {
  return text in Object.prototype ? `${text}\0` : text.replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
}

function excelCell(cell: Cell): ExcelCell {
  const value = plainCell(cell) ?? "";
  if (value === "") return null;
  const marks = typeof cell === "object" ? cell : undefined;
  const shade = marks?.doubtful ? { backgroundColor: DOUBT_COLOUR } : {};
  if (marks?.isDate) return { value: new Date(`${value}T00:00:00Z`), format: "yyyy-mm-dd", ...shade };
  if (typeof value !== "string") return { value, ...(marks?.format && { format: marks.format }), ...shade };
  const fitted = value.length > LONGEST_CELL ? `${value.slice(0, LONGEST_CELL - 1)}…` : value;
  // The text format keeps 00417 and 3/4 as they are when someone corrects the cell. Excel shows long cells in it as ####.
  return { value: sharedString(fitted), type: String, ...(fitted.length < 256 && { format: "@" }), ...shade };
}

function columnWidth({ columns, rows }: Sheet, column: number): { width: number } {
  const lengths = [columns, ...rows.slice(0, WIDTH.rowsMeasured)].map(
    (row) => String(plainCell(row[column]) ?? "").length,
  );
  return { width: Math.min(WIDTH.most, Math.max(WIDTH.least, ...lengths) + 2) };
}

/** A workbook whose sheets have a frozen, bold header. Text is always stored as text, never as a formula. */
export function workbookBytes(sheets: readonly Sheet[]): Promise<Buffer> {
  return writeExcelFile(
    sheets.map((sheet) => ({
      sheet: sheet.name,
      data: [
        sheet.columns.map((name): ExcelCell => ({ value: sharedString(name), fontWeight: "bold" })),
        ...sheet.rows.map((row) => row.map(excelCell)),
      ],
      columns: sheet.columns.map((_, column) => columnWidth(sheet, column)),
      stickyRowsCount: 1,
    })),
  ).toBuffer();
}
