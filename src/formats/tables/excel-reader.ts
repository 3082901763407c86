import { InputError, option } from "../../text/input-error.js";
import type { SourceDocument } from "../documents/source.js";
import { parseAs } from "../files/errors.js";
import { FILE_LIMITS, tooMany } from "../files/limits.js";
import { type Attributes, isTrue, mainPart, relationsOf, scanXml } from "../files/xml.js";
import { unzip } from "../files/zip.js";
import { CONTEXT_SHEET } from "../names.js";
import type { GridRow } from "./cell.js";
import { columnLetters, indexOfLetters, listColumns } from "./columns.js";
import { builtInFormat, numberWriter, unescapeCell } from "./excel-cells.js";

const FORMAT = "an Excel workbook";

interface Sheet {
  readonly name: string;
  readonly isHidden: boolean;
  /** Without the empty ones. */
  readonly rows: GridRow[];
}

/** What the cells of every sheet refer to by number. */
interface Shared {
  readonly strings: readonly string[];
  readonly writerOf: (style: number) => (stored: string) => string;
}

/** Gathers a string's text from its runs, without the phonetic guides that Japanese Excel adds. */
class StringText {
  #text = "";
  #inText = false;
  #inGuide = false;

  mark(name: string, opens: boolean): void {
    if (name === "rPh") this.#inGuide = opens;
    if (name === "t" || name === "v") this.#inText = opens && !this.#inGuide;
  }

  add(text: string): void {
    if (this.#inText) this.#text += text;
  }

  take(): string {
    const text = unescapeCell(this.#text.replace(/\r\n?/g, "\n"));
    this.#text = "";
    return text;
  }
}

function readStrings(xml: Buffer | undefined): string[] {
  const strings: string[] = [];
  const text = new StringText();
  scanXml(xml, {
    open: (name) => text.mark(name, true),
    text: (piece) => text.add(piece),
    close: (name) => (name === "si" ? strings.push(text.take()) : text.mark(name, false)),
  });
  return strings;
}

/** The number format of each style. */
function readFormats(xml: Buffer | undefined): string[] {
  const custom = new Map<string | undefined, string | undefined>();
  const formats: string[] = [];
  let inCellStyles = false;
  scanXml(xml, {
    open(name, { numFmtId: id, formatCode }) {
      if (name === "numFmt") custom.set(id, formatCode);
      if (name === "xf" && inCellStyles) formats.push(custom.get(id) ?? builtInFormat(Number(id)));
      inCellStyles ||= name === "cellXfs";
    },
    close: (name) => {
      inCellStyles &&= name !== "cellXfs";
    },
  });
  return formats;
}

function shownText({ t: type = "n", s: style = "0" }: Attributes, stored: string, shared: Shared): string {
  if (stored === "") return "";
  if (type === "s") return shared.strings[Number(stored)] ?? "";
  if (type === "b") return String(isTrue(stored));
  if (type === "d") return stored.replace(/(?:T00:00:00)?(?:\.0+)?Z?$/, "");
  return type === "n" && Number.isFinite(Number(stored)) ? shared.writerOf(Number(style))(stored) : stored;
}

/** The column, from 0, and the row, from 1, of an address such as `B7`. */
function placeOf(address: string): [column: number, line: number] {
  const digits = address.search(/\d/);
  return [indexOfLetters(address.slice(0, digits)), Number(address.slice(digits))];
}

function readRows(
  xml: Buffer | undefined,
  shared: Shared,
  checkCells: (rows: number, columns: number) => void,
): GridRow[] {
  const rows = new Map<number, { cells: string[]; line: number; problem?: string }>();
  const text = new StringText();
  let [line, column, width] = [0, -1, 0];
  let cell: Attributes = {};
  let lacksValue = false;
  const put = (shown: string): { problem?: string } => {
    const row = rows.get(line) ?? { cells: [], line };
    rows.set(line, row);
    width = Math.max(width, column + 1);
    checkCells(rows.size, width);
    while (row.cells.length < column) row.cells.push("");
    row.cells[column] = shown;
    return row;
  };
  /** A cell that is merged down several rows is each one's. */
  const fillDown = (range: string): void => {
    const [[first, top], [, bottom] = [0, 0]] = range.split(":").map(placeOf) as [[number, number], [number, number]?];
    const shown = rows.get(top)?.cells[first];
    column = first;
    for (line = top + 1; shown && line <= bottom && rows.has(line); line++) put(shown);
  };
  scanXml(xml, {
    open(name, attributes) {
      if (name === "row") [line, column] = [Number(attributes.r ?? line + 1), -1];
      else if (name === "c") {
        cell = attributes;
        lacksValue = false;
        column = cell.r === undefined ? column + 1 : placeOf(cell.r)[0];
      } else if (name === "f") lacksValue = true;
      else if (name === "mergeCell") fillDown(attributes.ref ?? "A1");
      // A formula's result may be the empty text.
      lacksValue &&= !(name === "v" && cell.t === "str");
      text.mark(name, true);
    },
    text: (piece) => text.add(piece),
    close(name) {
      text.mark(name, false);
      if (name !== "c") return;
      const shown = shownText(cell, text.take(), shared);
      if (shown !== "") put(shown);
      else if (lacksValue)
        put("").problem ??=
          `The formula in ${columnLetters(column)}${line} was saved without its value. Open the workbook in a spreadsheet program, and save it again.`;
    },
  });
  return [...rows.values()];
}

function readParts(parts: ReadonlyMap<string, Buffer>, file: string, asValues: boolean): Sheet[] {
  const main = mainPart(parts, "xl/workbook.xml");
  const relations = relationsOf(parts, main);
  const partOf = (kind: string): Buffer | undefined =>
    parts.get(relations.find((other) => other.kind === kind)?.part ?? "");
  const listed: Attributes[] = [];
  let from1904 = false;
  scanXml(parts.get(main), {
    open(name, attributes) {
      if (name === "sheet") listed.push(attributes);
      from1904 ||= isTrue(attributes.date1904);
    },
  });
  const formats = readFormats(partOf("styles"));
  const writers: ((stored: string) => string)[] = [];
  const shared: Shared = {
    strings: readStrings(partOf("sharedStrings")),
    writerOf: (style) => (writers[style] ??= numberWriter(formats[style] ?? "General", from1904, asValues)),
  };
  let cellsBefore = 0;
  return listed.flatMap(({ name = "", id, state = "visible" }) => {
    const { kind, part = "" } = relations.find((other) => other.id === id) ?? {};
    // Charts and dialogues are sheets too.
    if (kind !== "worksheet") return [];
    if (!parts.has(part)) throw new Error(`its sheet "${name}" is missing`);
    let cells = 0;
    const rows = readRows(parts.get(part), shared, (height, width) => {
      cells = height * width;
      if (cellsBefore + cells <= FILE_LIMITS.sheetCells) return;
      const fix = "Delete any stray cell far beside the table, or save the table as CSV.";
      throw tooMany("The sheets span", FILE_LIMITS.sheetCells, "cells", file, fix);
    });
    cellsBefore += cells;
    return { name, isHidden: state !== "visible", rows };
  });
}

async function readSheets(bytes: Buffer, file: string, asValues: boolean): Promise<Sheet[]> {
  const parts = await unzip(bytes, file, FORMAT, (name) => /\.(?:xml|rels)$/.test(name), FILE_LIMITS.workbookBytes);
  return parseAs(FORMAT, file, () => readParts(parts, file, asValues));
}

function isFilled({ name, rows, isHidden }: Sheet): boolean {
  return rows.length > 0 && !isHidden && name !== CONTEXT_SHEET;
}

export async function sheetNames(bytes: Buffer, file: string): Promise<string[]> {
  return (await readSheets(bytes, file, false)).filter(isFilled).map(({ name }) => name);
}

export interface SheetChoice {
  readonly name: string | undefined;
  readonly isTable: (rows: readonly GridRow[]) => boolean;
  /** The cells are answers, to be sought in documents. */
  readonly asValues: boolean;
  readonly warn: (message: string) => void;
}

/** The sheet that is named; or else the only one that holds anything; or else the only one that `isTable`. */
export async function readWorkbook(
  bytes: Buffer,
  file: string,
  { name, isTable, asValues, warn }: SheetChoice,
): Promise<GridRow[]> {
  const sheets = await readSheets(bytes, file, asValues);
  const named = sheets.find((sheet) => sheet.name.trim().toLowerCase() === name?.trim().toLowerCase());
  if (named) return named.rows;
  const filled = sheets.filter(isFilled);
  const names = (some: readonly Sheet[]): string => listColumns(some.map((sheet) => sheet.name));
  const [table, other] = filled.length <= 1 ? filled : filled.filter(({ rows }) => isTable(rows));
  if (name === undefined && filled.length === 0) return [];
  if (name === undefined && table && !other) {
    if (filled.length > 1)
      warn(
        `${file}: Only the sheet "${table.name}" was read, and not ${names(filled.filter((sheet) => sheet !== table))}.`,
      );
    return table.rows;
  }
  // The name may be meant for a workbook of documents, beside this one of answers.
  if (asValues && table && filled.length === 1) {
    warn(`${file}: There is no sheet "${name}", so its only sheet, "${table.name}", was read.`);
    return table.rows;
  }
  throw new InputError("unknown-column", {
    file,
    problem: name === undefined ? "It is not clear which sheet to read." : `There is no sheet "${name}".`,
    fix: `Give ${option("sheet")} one of ${names(filled)}.`,
  });
}

/** A whole workbook as one document, such as a mail's attachment, with a line for each row. */
export async function workbookDocument(bytes: Buffer, id: string): Promise<SourceDocument> {
  const sheets = (await readSheets(bytes, id, false)).filter(isFilled);
  const lineOf = ({ cells }: GridRow): string => `${cells.map((cell) => cell.replace(/\s+/g, " ")).join("\t")}\n`;
  const text = sheets
    .map(({ name, rows }) => (sheets.length > 1 ? `${name}\n` : "") + rows.map(lineOf).join(""))
    .join("\n");
  const problem = sheets.flatMap(({ rows }) => rows).find((row) => row.problem)?.problem;
  return { id, text, ...(problem && { problem }) };
}
