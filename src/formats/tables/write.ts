import { InputError, option } from "../../text/input-error.js";
import { unknownFormat } from "../documents/formats.js";
import { FILE_LIMITS, tooMany } from "../files/limits.js";
import { endingOf } from "../files/list.js";
import {
  asOnlyWriter,
  fillOutput,
  isStandardOutput,
  type Output,
  openOutput,
  openSpool,
  type Sink,
  saveFile,
  startsFile,
} from "../files/output.js";
import { OUTPUT_FORMATS, type OutputFormat } from "../names.js";
import { type Cell, plainCell, type Row } from "./cell.js";
import { uniqueNames } from "./columns.js";

export interface TableOptions {
  /** Without it, or with `-`, standard output. */
  readonly output?: string | undefined;
  /** The format, whatever the ending of `output`. */
  readonly to?: string | undefined;
}

export type TableSink = Sink<readonly Row[]>;

/** Without this mark, Excel takes a CSV file for the local code page. Programs that read a pipe don't expect it. */
export const BYTE_ORDER_MARK = "\ufeff";

const ROWS_THAT_SET_WIDTHS = 1000;
const FORMAT_OF_ENDING = new Map<string, OutputFormat>([
  ...OUTPUT_FORMATS.map((format) => [format, format] as const),
  ["ndjson", "jsonl"],
  ["tab", "tsv"],
  ["txt", "table"],
  ["", "csv"],
]);

/** The format that `to` names; or else that of the output's ending; or else a table for a terminal and CSV for a pipe. */
export function chooseOutputFormat({ output, to }: TableOptions): OutputFormat {
  const toTerminal = isStandardOutput(output) && process.stdout.isTTY;
  if (to !== undefined) {
    const format = OUTPUT_FORMATS.find((name) => name === to);
    if (format === undefined) throw unknownFormat(to, option("to"), OUTPUT_FORMATS);
    if (format !== "xlsx" || !toTerminal) return format;
    throw new InputError("needs-file", {
      problem: "A workbook can't be shown here.",
      fix: `Name a file with ${option("output")}.`,
    });
  }
  if (isStandardOutput(output)) return toTerminal ? "table" : "csv";
  const format = /\.gz$/i.test(output) ? undefined : FORMAT_OF_ENDING.get(endingOf(output));
  if (format !== undefined) return format;
  throw new InputError("unknown-format", {
    file: output,
    problem: "The ending names no format that a table is written in.",
    fix: `End the name in .csv, .tsv, .xlsx or .jsonl, or choose one with ${option("to")}.`,
  });
}

export function delimiterOf(format: "csv" | "tsv"): string {
  return format === "csv" ? "," : "\t";
}

export interface TextFormat {
  readonly header: string;
  format(rows: readonly Row[]): string;
}

/** A pure function from rows to text, for the formats in which each row stands alone. */
export async function textFormat(format: "csv" | "tsv" | "jsonl", columns: readonly string[]): Promise<TextFormat> {
  if (format === "jsonl") {
    const keys = columns.map((name) => `${JSON.stringify(name)}:`);
    const json = (cell: Cell): unknown => (typeof cell === "object" && cell?.list) || plainCell(cell);
    const line = (row: Row): string =>
      `{${keys.map((key, at) => key + JSON.stringify(json(row[at]) ?? null)).join(",")}}\n`;
    return { header: "", format: (rows) => rows.map(line).join("") };
  }
  const { formatDelimited } = await import("./delimited.js");
  const delimited = (rows: readonly Row[]): string => formatDelimited(rows, delimiterOf(format));
  return { header: delimited([columns]), format: delimited };
}

export function checkWorkbookSize(cells: number, file: string | undefined): void {
  if (cells <= FILE_LIMITS.workbookCells) return;
  const fix = "Write .csv or .jsonl, which may be of any size.";
  throw tooMany("The workbook would have", FILE_LIMITS.workbookCells, "cells", file, fix);
}

async function openWorkbook(
  columns: readonly string[],
  path: string | undefined,
  resumeFrom: number,
): Promise<TableSink> {
  const spool = await openSpool(path, resumeFrom);
  let cells = 0;
  return {
    ...spool,
    async write(rows): Promise<void> {
      cells += rows.length * columns.length;
      checkWorkbookSize(cells, path);
      await spool.write(`${JSON.stringify(rows)}\n`);
    },
    async finish(): Promise<void> {
      const parts: Row[][] = [];
      for await (const rows of spool.read<Row[]>()) parts.push(rows);
      await saveFile(path ?? "-", await tableBytes(columns, parts.flat(), "xlsx"));
      await spool.abandon();
    },
  };
}

async function openAligned(
  columns: readonly string[],
  output: Output,
  room: number | undefined,
  isResumed: boolean,
): Promise<TableSink> {
  const { alignedTable } = await import("./terminal.js");
  let held: readonly Row[] = [];
  let table: TextFormat | undefined;
  async function flush(): Promise<void> {
    const isFirst = table === undefined && !isResumed;
    table ??= alignedTable(columns, held, room);
    await output.write((isFirst ? table.header : "") + table.format(held));
    held = [];
  }
  return {
    abandon: output.abandon,
    async write(rows): Promise<void> {
      held = held.concat(rows);
      if (table || held.length >= ROWS_THAT_SET_WIDTHS) await flush();
    },
    checkpoint: () => flush().then(output.checkpoint),
    finish: () => flush().then(output.finish),
  };
}

/** Opens any table, to be written some rows at a time, as aligned text, CSV, TSV, Excel or JSON Lines. */
export async function openTable(
  names: readonly string[],
  options: TableOptions & { readonly resumeFrom?: number | undefined } = {},
): Promise<TableSink> {
  const { output: path, resumeFrom = 0 } = options;
  const format = chooseOutputFormat(options);
  const columns = uniqueNames(names);
  if (format === "xlsx") return openWorkbook(columns, path, resumeFrom);
  const mark = startsFile(path) ? BYTE_ORDER_MARK : "";
  const output = await openOutput(path, resumeFrom);
  if (format === "table") {
    return openAligned(columns, output, isStandardOutput(path) ? process.stdout.columns : undefined, resumeFrom > 0);
  }
  const text = await textFormat(format, columns);
  if (resumeFrom === 0 && text.header !== "") await output.write(mark + text.header);
  return { ...output, write: (rows) => output.write(text.format(rows)) };
}

export async function writeTable(
  columns: readonly string[],
  rows: readonly Row[],
  options: TableOptions = {},
): Promise<void> {
  await asOnlyWriter(options.output, async () =>
    fillOutput(await openTable(columns, options), (table) => table.write(rows)),
  );
}

/** A whole table as the content of a file. */
export async function tableBytes(
  names: readonly string[],
  rows: readonly Row[],
  format: Exclude<OutputFormat, "table">,
): Promise<Buffer> {
  const columns = uniqueNames(names);
  if (format === "xlsx") return (await import("./excel-writer.js")).workbookBytes([{ name: "Table", columns, rows }]);
  const text = await textFormat(format, columns);
  return Buffer.from((text.header && BYTE_ORDER_MARK + text.header) + text.format(rows));
}
