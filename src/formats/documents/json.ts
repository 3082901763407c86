import { InputError } from "../../text/input-error.js";
import { collect } from "../files/bytes.js";
import { countLineEnds, decodeText, readBlocks, splitLines } from "../files/decode.js";
import { FILE_LIMITS } from "../files/limits.js";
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

function notJson(error: unknown, file: string, line: number | undefined, fix: string): InputError {
  const reason = (error as Error).message.replace(/(?: in JSON)? at position.*|, .* is not valid JSON$/s, "");
  return new InputError("bad-json", { file, line, problem: `This is not valid JSON (${reason}).`, fix });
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

/** Parses JSON so as to keep the digits of an id too long for a number, as those of posts and orders often are. */
function parseWithExactIds(source: string): unknown {
  return JSON.parse(source.replace(/("id"[ \t]*:[ \t]*)(-?\d{16,})(?![\d.eE])/g, '$1"$2"'));
}

function parseLine(written: string, file: string, line: number): RowRecord {
  // Files joined end to end leave byte order marks inside.
  const source = written.charCodeAt(0) === 0xfeff ? written.slice(1) : written;
  let value: unknown;
  try {
    value = JSON.parse(source);
  } catch (error) {
    throw notJson(error, file, line, "Write one whole JSON object on each line.");
  }
  const record = asRecord(value, file, line);
  return typeof record.id === "number" && !Number.isSafeInteger(record.id)
    ? asRecord(parseWithExactIds(source), file, line)
    : record;
}

function isBlank(line: string): boolean {
  return line.charCodeAt(0) !== 0x7b && line.trim() === "";
}

/** The records among the first lines of some JSON Lines, passing over any line that holds none. */
export function sampleJsonLines(text: string): RowRecord[] {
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

/** The line of a syntax error, whose message gives its position or else quotes the text around it. */
function lineOfError({ message }: Error, text: string): number | undefined {
  const [, position, token = "", around] =
    /position (\d+)|token '(.*?)', (?:\.\.\.)?"(.*)"(?:\.\.\.)? is not/s.exec(message) ?? [];
  const at = around === undefined ? Number(position) : text.indexOf(around) + around.indexOf(token);
  return at >= 0 ? countLineEnds(text, 0, at) + 1 : undefined;
}

/** The records of a whole file: JSON Lines, an array, one object, or an object that wraps one array of them. */
export function parseJsonRecords(text: string, file: string): NumberedRecord[] {
  if (text.trim() === "") return [];
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    if (startsAsJsonLines(text) || /^\s*\{.*\S/.test(text)) {
      return splitLines(text).flatMap((source, index) =>
        isBlank(source) ? [] : [{ record: parseLine(source, file, index + 1), line: index + 1 }],
      );
    }
    throw notJson(error, file, lineOfError(error as Error, text), "Correct it, or export the file again.");
  }
  if (/"id"[ \t]*:[ \t]*-?\d{16}/.test(text)) value = parseWithExactIds(text);
  if (isRecord(value) && !Object.keys(value).some((key) => /^(?:id|text)$/i.test(key)) && !isRecord(value.data)) {
    const lists = Object.values(value).filter((inner) => Array.isArray(inner) && isRecord(inner[0]));
    if (lists.length === 1) value = lists[0];
  }
  const values: unknown[] = Array.isArray(value) ? value : [value];
  return values.map((item, index) => ({ record: asRecord(item, file, index + 1), line: index + 1 }));
}

/** The hot path of a large run: one `JSON.parse` and one object a line. */
export function openJsonLines(part: Part & { kind: "json" }, options: ReadOptions, documents: SourceDocument[]): void {
  const { file, shape } = part;
  let line = part.line - 1;
  for (const source of splitLines(part.text)) {
    line++;
    if (isBlank(source)) continue;
    try {
      documents.push(recordDocument(parseLine(source, file, line), shape, file, line, options));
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
  const records = parseJsonRecords(text, path);
  const sample = records.slice(0, SAMPLE_SIZE).map(({ record }) => record);
  const shape = chooseShape(sample, path, options);
  for (const { record, line } of records) yield documentsPart([recordDocument(record, shape, path, line, options)]);
};
