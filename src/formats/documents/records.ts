import { InputError, option } from "../../text/input-error.js";
import { cellText } from "../tables/cell.js";
import { findColumn, listColumns, TEXT_NAMES } from "../tables/columns.js";
import { rowRecord, streamTable, type TableFormat } from "../tables/read.js";
import {
  type Cutter,
  documentsPart,
  type ReadOptions,
  type RecordShape,
  type SourceDocument,
  unreadable,
} from "./source.js";

/** A row of a table or an object of JSON, by column. */
export type RowRecord = Readonly<Record<string, unknown>>;

/** How many of a file's first records are looked at to choose its columns. */
export const SAMPLE_SIZE = 50;

export const ALL_COLUMNS = "all";

/** A column holds the text if its cells are this many times as long as those of any other, and as long as a phrase. */
const LENGTH_LEAD = 3;
const PHRASE_LENGTH = 20;

/** The column that the user named with the option `given`. */
function requireColumn(columns: readonly string[], name: string, given: string, file: string): string {
  const found = findColumn(columns, name);
  if (found !== undefined) return found;
  throw new InputError("unknown-column", {
    file,
    problem: `There is no column "${name}".`,
    fix: `Give ${given} one of ${listColumns(columns)}.`,
  });
}

export function columnsOf(records: readonly RowRecord[]): string[] {
  return [...new Set(records.flatMap((record) => Object.keys(record)))];
}

function obviousTextColumn(columns: readonly string[], sample: readonly RowRecord[]): string | undefined {
  const named = columns.filter((column) => findColumn([column], ...TEXT_NAMES) !== undefined);
  if (named.length === 1) return named[0];
  if (columns.length === 1)
    return sample.some((record) => /\p{L}/u.test(cellText(record[columns[0]!]))) ? columns[0] : undefined;
  const [longest, next] = columns
    .map((column) => {
      const texts = sample.map((record) => record[column]).filter((cell) => typeof cell === "string");
      return { column, length: texts.join("").length / sample.length };
    })
    .sort((a, b) => b.length - a.length);
  const leads = longest && next && longest.length >= Math.max(PHRASE_LENGTH, LENGTH_LEAD * next.length);
  return findColumn(columns, "text") ?? (leads ? longest.column : undefined);
}

function chooseIdColumn(columns: readonly string[], file: string, options: ReadOptions): string | undefined {
  const { idColumn } = options;
  return idColumn === undefined
    ? findColumn(columns, "id")
    : requireColumn(columns, idColumn, option("idColumn"), file);
}

/** Finds the columns of the text and the id from a file's first records. */
export function chooseShape(sample: readonly RowRecord[], file: string, options: ReadOptions): RecordShape {
  if (sample.length === 0) return { text: options.textColumn ?? "text", id: options.idColumn ?? "id" };
  const columns = columnsOf(sample);
  const id = chooseIdColumn(columns, file, options) ?? "id";
  if (options.textColumn !== undefined) {
    return { id, text: requireColumn(columns, options.textColumn, option("textColumn"), file) };
  }
  const text = obviousTextColumn(
    columns.filter((column) => column !== id),
    sample,
  );
  if (text !== undefined) return { id, text };
  throw new InputError("unknown-column", {
    file,
    problem: `It is not clear which column holds the text: there are ${listColumns(columns)}.`,
    fix: `Name it with ${option("textColumn")}.`,
  });
}

function keptColumns(record: RowRecord, shape: RecordShape, keep: readonly string[]): [string, string][] {
  const columns = Object.keys(record);
  const names = keep.includes(ALL_COLUMNS) ? columns.filter((name) => name !== shape.text && name !== shape.id) : keep;
  return names.flatMap((name): [string, string][] => {
    const column = findColumn(columns, name);
    return column === undefined ? [] : [[name, cellText(record[column])]];
  });
}

export function recordId(record: RowRecord, shape: RecordShape, file: string, line: number): string {
  const id = shape.id === undefined ? undefined : record[shape.id];
  return (typeof id === "string" ? id : cellText(id)) || `${file}:${line}`;
}

export function recordDocument(
  record: RowRecord,
  shape: RecordShape,
  file: string,
  line: number,
  { keepColumns }: ReadOptions,
): SourceDocument {
  const id = recordId(record, shape, file, line);
  const text = record[shape.text];
  const document =
    typeof text === "string"
      ? { id, text }
      : text === null || typeof text === "number"
        ? { id, text: cellText(text) }
        : unreadable(id, noText(shape.text, file, line));
  return keepColumns === undefined ? document : { ...document, columns: keptColumns(record, shape, keepColumns) };
}

export function noText(key: string, file: string, line: number): InputError {
  return new InputError("no-text", {
    file,
    line,
    problem: `The record has no text under "${key}".`,
    fix: `Add it, or name the right key with ${option("textColumn")}.`,
  });
}

const ROWS_IN_PART = 200;

/** A document for each row. */
export function cutTable(format: TableFormat): Cutter {
  return async function* (chunks, { path }, options) {
    let known: RecordShape | undefined;
    const warnings: string[] = [];
    const onWarning = (message: string): number => warnings.push(message);
    for await (const { columns, rows } of streamTable(format, chunks, path, {
      ...options,
      onWarning,
      holdsDocuments: true,
    })) {
      for (let start = 0; start < rows.length; start += ROWS_IN_PART) {
        known ??= chooseShape(
          rows.slice(0, SAMPLE_SIZE).map((row) => rowRecord(columns, row)),
          path,
          options,
        );
        const shape = known;
        yield documentsPart(
          rows.slice(start, start + ROWS_IN_PART).map((row) =>
            row.fault
              ? unreadable(`${path}:${row.line}`, row.fault)
              : {
                  ...recordDocument(rowRecord(columns, row), shape, path, row.line, options),
                  ...(row.problem && { problem: row.problem }),
                  ...(warnings.length > 0 && { warning: warnings.splice(0).join(" ") }),
                },
          ),
        );
      }
    }
  };
}
