// Recognises what an earlier run wrote, so that a table or a model saved among the documents doesn't become one.
// A file of the user's that was taken for ours would vanish, so the marks are narrow, and doubt means "not ours".

import { posix } from "node:path";
import { InputError } from "../../text/input-error.js";
import { type InputFile, peek, readBytes, readChunks } from "../files/bytes.js";
import { decodeText } from "../files/decode.js";
import { CONTEXT_SHEET } from "../names.js";
import { findColumn, ID_NAMES, TEXT_NAMES } from "../tables/columns.js";
import { streamTable } from "../tables/read.js";
import { formatByEnding } from "./formats.js";
import { sampleJsonLines } from "./json.js";

const HEAD_BYTES = 64 * 1024;

/** The second column, or key, of those outputs in which it is no field. */
const SECOND_COLUMNS = ["field", "topic", "spans", "tokens"];

export interface Surroundings {
  /** The names of the files that were found with it, without their folders. */
  readonly names: ReadonlySet<string>;
  /** The run's fields, as far as they are known. */
  readonly fields: readonly string[];
  /** The user is about to write to it, which is itself a sign that it is an output. */
  readonly isTarget: boolean;
}

function namesNeighbour(id: string | undefined, { path }: InputFile, { names }: Surroundings): boolean {
  const name = posix.basename(id?.replaceAll("\\", "/") ?? "").replace(/:\d+$|#page=\d+$/, "");
  return names.has(name) && name !== posix.basename(path);
}

async function readHead(file: InputFile): Promise<Buffer> {
  const { chunks } = await peek(readChunks(file), HEAD_BYTES);
  for await (const head of chunks) return head.subarray(0, HEAD_BYTES);
  return Buffer.alloc(0);
}

/** Our workbooks have a sheet of context. Our CSV has a byte order mark and LF, where spreadsheet programs write CRLF. */
async function hasOurMark(file: InputFile, format: string): Promise<boolean> {
  if (format !== "xlsx") return /^\ufeff[^\r\n]*\n/.test((await readHead(file)).toString());
  const { unzip } = await import("../files/zip.js");
  const parts = await unzip(await readBytes(file.path), file.path, "a workbook", (name) => name === "xl/workbook.xml");
  return [...parts.values()].some((xml) => xml.includes(CONTEXT_SHEET));
}

/** A table about the documents, and not of them: its rows name the files beside it, or it has our columns. */
async function isOwnTable(format: "csv" | "tsv" | "xlsx", file: InputFile, around: Surroundings): Promise<boolean> {
  for await (const { columns, rows } of streamTable(format, readChunks(file), file.path, {})) {
    const [first = "", second = "", ...rest] = columns;
    if (findColumn([first], ...ID_NAMES) === undefined) return false;
    const hasText = findColumn(columns, ...TEXT_NAMES) !== undefined;
    const isAboutNeighbours = namesNeighbour(rows[0]?.cells[0], file, around);
    if (first === "id" && (await hasOurMark(file, format))) {
      return (
        isAboutNeighbours || [...around.fields, ...SECOND_COLUMNS].includes(second) || (around.isTarget && !hasText)
      );
    }
    // It may be a person's own examples, which are no documents, but are not ours to replace either.
    if (hasText || around.isTarget) return false;
    return isAboutNeighbours || [second, ...rest].every((column) => around.fields.includes(column));
  }
  return false;
}

function isOwnJson(start: string): boolean {
  if (/^\s*\{\s*"format"\s*:\s*"gleanery/.test(start)) return true;
  if (!start.startsWith('{"id":"')) return false;
  const [record] = sampleJsonLines(/.*/.exec(start)![0]);
  // The first line may be longer than what was read of it.
  if (record === undefined)
    return /^\{"id":"[^"]*","(?:spans|tokens)":\[\{"start":/.test(start) && !start.includes('],"text":');
  const keys = Object.keys(record);
  if (findColumn(keys, ...TEXT_NAMES) !== undefined)
    return keys[2] === "spans" && /"label":"[^"]*","text":"[^"]*","confidence":/.test(start);
  return keys[1] === "topic"
    ? "rule" in record
    : keys[1] === "field"
      ? "confidence" in record
      : SECOND_COLUMNS.includes(keys[1]!);
}

/** Text files are looked at only as targets, since a folder may hold millions of them. */
export async function isOwnOutput(file: InputFile, around: Surroundings): Promise<boolean> {
  const format = formatByEnding(file.path);
  try {
    if (format === "csv" || format === "tsv" || format === "xlsx") return await isOwnTable(format, file, around);
    if (!around.isTarget && format !== "json" && format !== "jsonl" && format !== "conllu") return false;
    const start = decodeText(await readHead(file));
    const isAlignedTable = around.isTarget && /^id .*\n─+ {2}─/.test(start);
    return isOwnJson(start) || isAlignedTable || namesNeighbour(/^# newdoc id = (.*)/.exec(start)?.[1], file, around);
  } catch (error) {
    // It is for the reader to report a file that can't be read.
    if (error instanceof InputError) return false;
    throw error;
  }
}
