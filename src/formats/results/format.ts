import type { Value } from "../../text/document.js";
import type { SourceDocument } from "../documents/source.js";
import { textFormat } from "../tables/write.js";
import { jsonLinesFormatter, type ValuesOf } from "./json-lines.js";
import type { ResultLayout } from "./layout.js";
import { resultColumns, resultRows } from "./rows.js";

/** The results of some documents, ready for `openResults`. It is plain data. */
export interface ResultChunk {
  readonly bytes: Uint8Array;
  /** Whether any of them could not be read in full. */
  readonly hasProblems: boolean;
}

export type Result = readonly [document: SourceDocument, values: readonly Value[]];

/** Goes through all the results, as often as it is called. */
export type Results = () => AsyncIterable<Result> | Iterable<Result>;

export type ResultFormatter = (documents: readonly SourceDocument[], valuesOf: ValuesOf) => ResultChunk;

/** Whether the output is our own JSON Lines, a line for each document, and not a table's rows as objects. */
export function isSpanLines({ format, rows }: ResultLayout): boolean {
  return format === "jsonl" && rows === "documents";
}

/** The format, if each row can be written as it comes. A type needs its whole column, and a workbook all its rows. */
export function streamingFormat(layout: ResultLayout): "csv" | "tsv" | "jsonl" | undefined {
  const { format, types } = layout;
  return types.length > 0 || format === "table" || format === "xlsx" ? undefined : format;
}

async function textFormatter(layout: ResultLayout): Promise<(...batch: Parameters<ResultFormatter>) => string> {
  const format = streamingFormat(layout);
  const eachLine =
    (line: (...result: Result) => string) =>
    (...[documents, valuesOf]: Parameters<ResultFormatter>): string =>
      documents.map((document, index) => line(document, valuesOf(document, index))).join("");
  if (format === undefined)
    return eachLine((document, values) => `${JSON.stringify([{ ...document, parse: undefined }, values])}\n`);
  const [plain, withProblem] = await Promise.all(
    [false, true].map((flag) => textFormat(format, resultColumns(layout, flag))),
  );
  if (format !== "jsonl") {
    return (documents, valuesOf) =>
      plain!.format(documents.flatMap((document, index) => resultRows(document, valuesOf(document, index), layout)));
  }
  return eachLine((document, values) =>
    (document.problem ? withProblem! : plain!).format(resultRows(document, values, layout)),
  );
}

/** A pure function from a batch of results to output, which any thread or machine can run. */
export async function resultFormatter(layout: ResultLayout): Promise<ResultFormatter> {
  const format =
    isSpanLines(layout) && streamingFormat(layout) ? jsonLinesFormatter(layout) : await textFormatter(layout);
  return (documents, valuesOf) => {
    const written = format(documents, valuesOf);
    const hasProblems = documents.some(({ problem }) => problem !== undefined);
    return { bytes: typeof written === "string" ? new TextEncoder().encode(written) : written, hasProblems };
  };
}
