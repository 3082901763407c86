// The two halves of writing results: batches become chunks on any thread, and the chunks are written in order.

import type { SourceDocument } from "../documents/source.js";
import { openOutput, type Sink } from "../files/output.js";
import { textFormat } from "../tables/write.js";
import { jsonLinesFormatter, type ResultOf } from "./json-lines.js";
import {
  type ChunkWriter,
  isSpanLines,
  type Result,
  type ResultChunk,
  type ResultLayout,
  type RowTally,
  streamingFormat,
} from "./layout.js";
import { resultColumns, resultRows } from "./rows.js";

export type ResultFormatter = (documents: readonly SourceDocument[], resultOf: ResultOf) => ResultChunk;

async function lineMaker(layout: ResultLayout): Promise<(results: readonly Result[], tally: RowTally) => string> {
  const format = streamingFormat(layout);
  if (format === undefined) {
    const spooled = ([document, ...rest]: Result): string =>
      `${JSON.stringify([{ ...document, parse: undefined, boxes: undefined }, ...rest])}\n`;
    return (results) => results.map(spooled).join("");
  }
  const [plain, withProblem] = await Promise.all(
    [false, true].map((flag) => textFormat(format, resultColumns(layout, flag))),
  );
  if (format !== "jsonl")
    return (results, tally) => plain!.format(results.flatMap((result) => resultRows(result, layout, tally)));
  return (results, tally) =>
    results
      .map((result) => (result[0].problem ? withProblem! : plain!).format(resultRows(result, layout, tally)))
      .join("");
}

/** A pure function from a batch of results to output, which any thread or machine can run. */
export async function resultFormatter(layout: ResultLayout): Promise<ResultFormatter> {
  const spanLines = isSpanLines(layout) && streamingFormat(layout) ? jsonLinesFormatter(layout) : undefined;
  const lines = spanLines ? undefined : await lineMaker(layout);
  return (documents, resultOf) => {
    const tally = { rows: 0, rowsToCheck: 0 };
    const bytes =
      spanLines?.(documents, resultOf, tally) ?? new TextEncoder().encode(lines!(documents.map(resultOf), tally));
    return { bytes, hasProblems: documents.some(({ problem }) => problem !== undefined), ...tally };
  };
}

export interface ResultCheckpoint extends Readonly<RowTally> {
  readonly bytes: number;
  readonly hasProblems: boolean;
}

export interface OpenResultsOptions {
  readonly resumeFrom?: ResultCheckpoint | undefined;
  /** Told of values that could not be normalised. */
  readonly onWarning?: ((message: string) => void) | undefined;
  /** Told of the rows, once they are all written. */
  readonly onFinished?: ((tally: RowTally) => void) | undefined;
}

async function openWriter(layout: ResultLayout, { resumeFrom, onWarning }: OpenResultsOptions): Promise<ChunkWriter> {
  const bytes = resumeFrom?.bytes ?? 0;
  const format = streamingFormat(layout);
  if (format === undefined) return (await import("./whole.js")).openSpooledResults(layout, bytes, onWarning);
  if (format !== "jsonl") return (await import("./delimited.js")).openDelimitedResults(layout, format, bytes);
  const output = await openOutput(layout.output, bytes);
  return { ...output, write: (chunk) => output.write(chunk.bytes), finish: () => output.finish() };
}

/** Opens the output of an extraction, for the chunks that `resultFormatter` makes. */
export async function openResults(
  layout: ResultLayout,
  options: OpenResultsOptions = {},
): Promise<Sink<ResultChunk, ResultCheckpoint>> {
  const writer = await openWriter(layout, options);
  let hasProblems = options.resumeFrom?.hasProblems ?? false;
  const tally = { rows: options.resumeFrom?.rows ?? 0, rowsToCheck: options.resumeFrom?.rowsToCheck ?? 0 };
  return {
    write(chunk): Promise<void> {
      hasProblems ||= chunk.hasProblems;
      tally.rows += chunk.rows;
      tally.rowsToCheck += chunk.rowsToCheck;
      return writer.write(chunk);
    },
    checkpoint: async () => ({ bytes: await writer.checkpoint(), hasProblems, ...tally }),
    finish: () => writer.finish(hasProblems, tally).then(() => options.onFinished?.(tally)),
    abandon: writer.abandon,
  };
}
