import { createScanner, type ParseError, printParseErrorCode, visit } from "jsonc-parser";
import { InputError } from "../../text/input-error.js";
import { quote } from "../../text/wording.js";
import { collect } from "../files/bytes.js";
import { countLineEnds, decodeText, readBlocks, splitLines } from "../files/decode.js";
import { FILE_LIMITS } from "../files/limits.js";
import { findColumn, TEXT_NAMES } from "../tables/columns.js";
import { chooseShape, type RowRecord, recordDocument, SAMPLE_SIZE } from "./records.js";
import {
  type Cutter,
  documentsPart,
  type Part,
  type ReadOptions,
  type RecordShape,
  type SourceDocument,
  unreadable,
} from "./source.js";

export interface NumberedRecord {
  readonly record: RowRecord;
  /** Its line; in an array, its position. */
  readonly line: number;
}

export function isRecord(value: unknown): value is RowRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Why a text is not JSON, and on which of its lines. */
function syntaxError(source: string): { problem: string; line: number | undefined } {
  const errors: ParseError[] = [];
  try {
    const onError = (error: ParseError["error"], offset: number, length: number): never => {
      errors.push({ error, offset, length });
      throw new Error("One is enough.");
    };
    visit(source, { onError }, { disallowComments: true });
  } catch {
    // Nesting too deep for the stack costs the message only its detail.
  }
  if (errors[0] === undefined) return { problem: "This is not valid JSON.", line: undefined };
  const { error, offset, length } = errors[0];
  const reason = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  const place = length > 0 ? `at ${quote(source.slice(offset, offset + length))}` : "at the end";
  return { problem: `This is not valid JSON (${reason} ${place}).`, line: countLineEnds(source, 0, offset) + 1 };
}

function asRecord(value: unknown, file: string, line: number): RowRecord {
  if (isRecord(value)) return value;
  if (typeof value === "string") return { text: value };
  throw new InputError("bad-json", {
    file,
    line,
    problem: "This record is not a JSON object.",
    fix: 'Write it as {"id": "…", "text": "…"}.',
  });
}

/** A double holds 15 digits. Longer numbers are common as the ids of posts, orders and accounts. */
const LONG_NUMBER = /[:,[]\s*-?\d[\d.]{15}/;

/** Parses valid JSON, giving as a string any number that would otherwise lose digits. */
function parseExactly(source: string): unknown {
  const scanner = createScanner(source, true);
  let exact = "";
  let copied = 0;
  while (scanner.getPosition() < source.length) {
    scanner.scan();
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    const token = source.slice(start, end);
    if (!/^-?\d[\d.]{15}/.test(token) || String(Number(token)) === token) continue;
    exact += `${source.slice(copied, start)}"${token}"`;
    copied = end;
  }
  return JSON.parse(exact + source.slice(copied));
}

/** @param usesNumbers Whether any number of this record will be shown, which few are. */
function parseLine(
  written: string,
  file: string,
  line: number,
  usesNumbers: (record: RowRecord) => boolean = () => true,
): RowRecord {
  // Files joined end to end leave byte order marks inside.
  const source = written.charCodeAt(0) === 0xfeff ? written.slice(1) : written;
  let value: unknown;
  try {
    value = JSON.parse(source);
  } catch {
    const { problem } = syntaxError(source);
    throw new InputError("bad-json", { file, line, problem, fix: "Write one whole JSON object on each line." });
  }
  const record = asRecord(value, file, line);
  return usesNumbers(record) && LONG_NUMBER.test(source) ? asRecord(parseExactly(source), file, line) : record;
}

/** JSON copied from a chat or a wiki still has Markdown's lines around it. */
const FENCE = /^[ \t]*(?:`{3,}|~{3,})\w*[ \t]*$/m;

function isBlank(line: string): boolean {
  return line.charCodeAt(0) !== 0x7b && (line.trim() === "" || FENCE.test(line));
}

/** The records among the first lines of some JSON Lines, passing over any line that holds none. */
function sampleJsonLines(text: string): RowRecord[] {
  return text
    .split(/[\r\n]+/, 2 * SAMPLE_SIZE)
    .filter((source) => !isBlank(source))
    .slice(0, SAMPLE_SIZE)
    .flatMap((source) => {
      try {
        return [parseLine(source, "", 0)];
      } catch {
        return [];
      }
    });
}

/** Whether the first line is a whole JSON object. */
export function startsAsJsonLines(text: string): boolean {
  const first = /^\s*(\{.*)/.exec(text)?.[1];
  return first !== undefined && sampleJsonLines(first).length > 0;
}

export function startsAsJsonArray(text: string): boolean {
  return /^\s*\[\s*\{\s*"/.test(text);
}

/** An object with an id or a text of its own is a record, whatever lists it holds. A wrapper's "message" is a status. */
function isOneRecord(value: RowRecord, textColumn: string): boolean {
  const keys = Object.keys(value).filter((key) => typeof value[key] !== "object");
  return findColumn(keys, "id", textColumn, ...TEXT_NAMES.filter((name) => name !== "message")) !== undefined;
}

/** The records of a whole file: JSON Lines, an array, one object, or an object that wraps one array of them. */
export function parseJsonRecords(written: string, file: string, textColumn = "text"): NumberedRecord[] {
  const text = /^\s*[`~]/.test(written) ? written.replace(new RegExp(FENCE, "gm"), "") : written;
  if (text.trim() === "") return [];
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    if (startsAsJsonLines(text) || /^\s*\{.*\S/.test(text)) {
      return splitLines(text).flatMap((source, index) =>
        isBlank(source) ? [] : [{ record: parseLine(source, file, index + 1), line: index + 1 }],
      );
    }
    throw new InputError("bad-json", { file, ...syntaxError(text), fix: "Correct it, or export the file again." });
  }
  if (LONG_NUMBER.test(text)) value = parseExactly(text);
  if (isRecord(value) && !isRecord(value.data) && !isOneRecord(value, textColumn)) {
    const lists = Object.values(value).filter((inner) => Array.isArray(inner) && isRecord(inner[0]));
    if (lists.length === 1) value = lists[0];
  }
  const values: unknown[] = Array.isArray(value) ? value : [value];
  return values.map((item, index) => ({ record: asRecord(item, file, index + 1), line: index + 1 }));
}

/** The hot path of a large run: one `JSON.parse` and one object a line. */
export function openJsonLines(part: Part & { kind: "json" }, options: ReadOptions, documents: SourceDocument[]): void {
  const { file, shape } = part;
  const usesNumbers = (record: RowRecord): boolean =>
    options.keepColumns !== undefined ||
    typeof record[shape.id ?? "id"] === "number" ||
    typeof record[shape.text] === "number";
  let line = part.line - 1;
  for (const source of splitLines(part.text)) {
    line++;
    if (isBlank(source)) continue;
    try {
      documents.push(recordDocument(parseLine(source, file, line, usesNumbers), shape, file, line, options));
    } catch (error) {
      documents.push(unreadable(`${file}:${line}`, error));
    }
  }
}

export const cutJsonLines: Cutter = async function* (chunks, { path }, options) {
  let shape: RecordShape | undefined;
  for await (const { text, line } of readBlocks(chunks, path, options.encoding)) {
    shape ??= chooseShape(sampleJsonLines(text), path, options);
    yield { kind: "json", file: path, line, text, shape, size: text.length };
  }
};

export const cutJson: Cutter = async function* (chunks, { path }, options) {
  const bytes = await collect(chunks, path, FILE_LIMITS.treeBytes, "Save it as JSON Lines, which may be of any size.");
  const text = decodeText(bytes, options.encoding);
  const records = parseJsonRecords(text, path, options.textColumn);
  const sample = records.slice(0, SAMPLE_SIZE).map(({ record }) => record);
  const shape = chooseShape(sample, path, options);
  for (const { record, line } of records) yield documentsPart([recordDocument(record, shape, path, line, options)]);
};
