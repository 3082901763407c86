import type { CellCheck } from "../../fields/checks/checker.js";
import { checkFields, type FieldModel } from "../../fields/model.js";
import type { Value } from "../../text/document.js";
import { InputError, option } from "../../text/input-error.js";
import { openBatch, readBatches } from "../documents/batches.js";
import { DOCUMENT_FORMATS, formatByEnding } from "../documents/formats.js";
import { ALL_COLUMNS } from "../documents/records.js";
import type { ReadOptions, SourceDocument } from "../documents/source.js";
import { type InputFile, keepStandardInput, STANDARD_INPUT } from "../files/bytes.js";
import type { Sink } from "../files/output.js";
import type { FieldType, OutputFormat, RowKind } from "../names.js";
import { findColumn, listColumns } from "../tables/columns.js";
import { chooseOutputFormat, type TableOptions } from "../tables/write.js";

export interface WriteOptions extends TableOptions {
  /** What a row stands for; a document by default. */
  readonly rows?: RowKind | undefined;
  readonly withText?: boolean | undefined;
  /** Fields that have at most one value in a document. */
  readonly single?: readonly string[] | undefined;
  /** Fields that get a normalised value beside their text. */
  readonly types?: readonly (readonly [field: string, type: FieldType])[] | undefined;
  /** Settles 03/04/2026 and 1.234; such as `en-GB`. */
  readonly locale?: string | undefined;
  /** With `false`, there is no `check` of which cells need a look. */
  readonly check?: boolean | undefined;
}

/** All that decides the shape of the output, as plain data that can be sent to a thread. */
export interface ResultLayout {
  readonly output: string | undefined;
  readonly format: OutputFormat;
  readonly fields: readonly string[];
  readonly rows: RowKind;
  readonly withText: boolean;
  readonly single: readonly string[];
  readonly types: readonly (readonly [field: string, type: FieldType])[];
  readonly locale: string | undefined;
  readonly check: boolean;
  /** The fields whose shorter mentions are folded into the fullest. */
  readonly shortened: readonly string[];
  /** The columns carried over from the input. */
  readonly kept: readonly string[];
  readonly hasPages: boolean;
  /** The fields that some example has several values of: those of its line items. */
  readonly repeated: readonly string[];
  /** The items' fields, if the model has items. */
  readonly columns: readonly string[] | undefined;
  /** The fields whose examples are all numbers, amounts or dates. */
  readonly seenTypes: readonly (readonly [field: string, type: FieldType])[];
}

export interface ResultSources {
  /** The files of the documents, which say whether there are pages, and which columns there are to keep. */
  readonly files?: readonly InputFile[];
  readonly shortened?: readonly string[];
  /** The fields that the examples have several values of. */
  readonly repeated?: readonly string[];
  readonly model?: Pick<FieldModel, "items" | "checks"> | undefined;
}

/** A document, its values, and those of its cells that need a look. */
export type Result = readonly [document: SourceDocument, values: readonly Value[], checks: readonly CellCheck[]];

/** How many rows there are, and how many of them have a `check`. */
export interface RowTally {
  rows: number;
  rowsToCheck: number;
}

/** The results of some documents, ready for `openResults`. It is plain data. */
export interface ResultChunk extends Readonly<RowTally> {
  readonly bytes: Uint8Array;
  /** Whether any of them could not be read in full. */
  readonly hasProblems: boolean;
}

/** Takes chunks in order. At the end it is told whether any document had a problem, which adds a column to a table. */
export interface ChunkWriter extends Omit<Sink<ResultChunk>, "finish"> {
  /** A writer that makes its rows only now adds them to the tally. */
  finish(hasProblems: boolean, tally: RowTally): Promise<void>;
}

/** Whether the output is our own JSON Lines, a line for each document, and not a table's rows as objects. */
export function isSpanLines({ format, rows }: ResultLayout): boolean {
  return format === "jsonl" && rows === "documents";
}

/** The format, if each row can be written as it comes. A type needs its whole column, and a workbook all its rows. */
export function streamingFormat(layout: ResultLayout): "csv" | "tsv" | "jsonl" | undefined {
  const { format, types } = layout;
  return types.length > 0 || format === "table" || format === "xlsx" ? undefined : format;
}

/** Looks at the first rows of each file, since the header is written before the rest are read. */
async function keptColumns(files: readonly InputFile[], options: ReadOptions): Promise<string[]> {
  const wanted = options.keepColumns ?? [];
  if (wanted.length === 0 || files.length === 0) return [...wanted];
  const found = new Set<string>();
  const all = { ...options, keepColumns: [ALL_COLUMNS] };
  for (const file of files) {
    if (file.path === STANDARD_INPUT) await keepStandardInput();
    else if (
      ["text", "pdf", "picture", "hocr", "docx", "html"].includes(options.from ?? formatByEnding(file.path) ?? "text")
    )
      continue;
    for await (const batch of readBatches([file], all)) {
      for (const { columns = [] } of await openBatch(batch, all)) for (const [name] of columns) found.add(name);
      break;
    }
  }
  if (wanted.includes(ALL_COLUMNS)) return [...found];
  const missing = wanted.find((name) => findColumn([...found], name) === undefined);
  if (missing === undefined) return [...wanted];
  throw new InputError("unknown-column", {
    problem: `The documents have no column "${missing}" to keep.`,
    fix:
      found.size > 0
        ? `Give ${option("keepColumns")} some of ${listColumns([...found])}.`
        : `Leave out ${option("keepColumns")}.`,
  });
}

export async function resultLayout(
  fields: readonly string[],
  options: WriteOptions & ReadOptions = {},
  { files = [], shortened = [], repeated = [], model }: ResultSources = {},
): Promise<ResultLayout> {
  const { output, rows = "documents", withText = false, single = [], types = [], locale } = options;
  checkFields([...single, ...types.map(([field]) => field)], fields);
  return {
    output,
    format: chooseOutputFormat(options),
    fields,
    rows,
    withText,
    single,
    types,
    locale,
    check: options.check ?? true,
    shortened,
    kept: await keptColumns(files, options),
    hasPages: files.some(({ path }) => DOCUMENT_FORMATS.get(options.from ?? formatByEnding(path) ?? "")?.hasPages),
    repeated,
    columns: model?.items?.columns,
    seenTypes: (model?.checks?.fields ?? []).flatMap(({ field, type, code }) =>
      !code && (type === "number" || type === "money" || type === "date") ? [[field, type] as const] : [],
    ),
  };
}
