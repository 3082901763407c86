// Outputs that need every result before they can be written: typed fields, workbooks and aligned tables.

import type { Value } from "../../text/document.js";
import type { SourceDocument, Warn } from "../documents/source.js";
import { BLOCK_BYTES } from "../files/bytes.js";
import { countLineEnds } from "../files/decode.js";
import { fillOutput, openOutput, openSpool, saveFile } from "../files/output.js";
import type { Row } from "../tables/cell.js";
import { checkWorkbookSize, openTable, tableBytes } from "../tables/write.js";
import { isSpanLines, type Result, type ResultChunk, type Results, streamingFormat } from "./format.js";
import { jsonLinesFormatter } from "./json-lines.js";
import type { ResultLayout } from "./layout.js";
import type { ChunkWriter } from "./open.js";
import { type Normalise, resultColumns, resultRows } from "./rows.js";

async function settleTypes(results: Results, layout: ResultLayout, warn?: Warn): Promise<Normalise | undefined> {
  return layout.types.length === 0
    ? undefined
    : (await import("../types/settle.js")).settleTypes(results, layout, warn);
}

function fullRows([document, values]: Result, layout: ResultLayout, width: number, normalise?: Normalise): Row[] {
  return resultRows(document, values, layout, normalise).map((row) => (row.length < width ? [...row, null] : row));
}

async function workbookOf(
  results: Results,
  layout: ResultLayout,
  hasProblems: boolean,
  normalise?: Normalise,
): Promise<Buffer> {
  const [{ workbookBytes }, { contextSheet }] = await Promise.all([
    import("../tables/excel-writer.js"),
    import("./context.js"),
  ]);
  const columns = resultColumns(layout, hasProblems);
  const rows: Row[] = [];
  for await (const result of results()) {
    for (const row of fullRows(result, layout, columns.length, normalise)) rows.push(row);
    checkWorkbookSize(rows.length * columns.length, layout.output);
  }
  return workbookBytes([{ name: "Table", columns, rows }, await contextSheet(results(), layout)]);
}

/** Groups of results, so that there is one write for many of them. */
async function* inGroups(results: ReturnType<Results>): AsyncGenerator<Result[]> {
  let group: Result[] = [];
  let size = 0;
  for await (const result of results) {
    group.push(result);
    size += result[0].text.length + result[0].id.length;
    if (size < BLOCK_BYTES) continue;
    yield group;
    group = [];
    size = 0;
  }
  yield group;
}

async function writeAll(results: Results, layout: ResultLayout, hasProblems: boolean, warn?: Warn): Promise<void> {
  const { output: path, format } = layout;
  const normalise = await settleTypes(results, layout, warn);
  if (format === "xlsx") return saveFile(path ?? "-", await workbookOf(results, layout, hasProblems, normalise));
  if (isSpanLines(layout)) {
    const lines = jsonLinesFormatter(layout, normalise);
    return fillOutput(await openOutput(path), async (output) => {
      for await (const group of inGroups(results())) {
        await output.write(
          lines(
            group.map(([document]) => document),
            (_, index) => group[index]![1],
          ),
        );
      }
    });
  }
  const columns = resultColumns(layout, hasProblems);
  return fillOutput(await openTable(columns, { output: path, to: format }), async (table) => {
    for await (const group of inGroups(results())) {
      await table.write(group.flatMap((result) => fullRows(result, layout, columns.length, normalise)));
    }
  });
}

export async function openSpooledResults(layout: ResultLayout, resumeFrom: number, warn?: Warn): Promise<ChunkWriter> {
  const spool = await openSpool(layout.output, resumeFrom);
  const width = resultColumns(layout, false).length;
  let documents = 0;
  return {
    ...spool,
    async write({ bytes }): Promise<void> {
      // Each document is one line of the spool, and at least one row.
      if (layout.format === "xlsx") documents += countLineEnds(Buffer.from(bytes).toString("latin1"));
      checkWorkbookSize(documents * width, layout.output);
      await spool.write(bytes);
    },
    async finish(hasProblems): Promise<void> {
      await writeAll(() => spool.read<Result>(), layout, hasProblems, warn);
      await spool.abandon();
    },
  };
}

/** Results that are all in memory, as the content of a CSV, TSV, Excel or JSON Lines file. */
export async function resultBytes(
  documents: readonly SourceDocument[],
  values: readonly (readonly Value[])[],
  layout: ResultLayout,
): Promise<Buffer> {
  const results = documents.map((document, index): Result => [document, values[index]!]);
  const hasProblems = documents.some(({ problem }) => problem !== undefined);
  const normalise = await settleTypes(() => results, layout);
  if (layout.format === "xlsx") return workbookOf(() => results, layout, hasProblems, normalise);
  if (isSpanLines(layout))
    return Buffer.from(jsonLinesFormatter(layout, normalise)(documents, (_, index) => values[index]!));
  const columns = resultColumns(layout, hasProblems);
  const rows = results.flatMap((result) => fullRows(result, layout, columns.length, normalise));
  return tableBytes(columns, rows, layout.format === "table" ? "csv" : layout.format);
}

/** All the results, if they are in one chunk, as JSON Lines. */
export function chunkBytes({ bytes }: ResultChunk, layout: ResultLayout): Uint8Array | Promise<Uint8Array> {
  if (streamingFormat(layout)) return bytes;
  const results = new TextDecoder()
    .decode(bytes)
    .split("\n")
    .slice(0, -1)
    .map((line): Result => JSON.parse(line));
  return resultBytes(
    results.map(([document]) => document),
    results.map(([, values]) => values),
    layout,
  );
}
