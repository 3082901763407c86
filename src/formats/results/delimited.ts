// Streams CSV and TSV. The header comes first, yet the `problem` column is there only if some document needs it.

import { createReadStream } from "node:fs";
import { VALUE_SEPARATOR } from "../../fields/cells.js";
import { sum } from "../../numeric/arrays.js";
import { BLOCK_BYTES } from "../files/bytes.js";
import { readBlocks, type TextBlock } from "../files/decode.js";
import { fillOutput, isStagedFile, type Output, openOutput, PARTIAL_ENDING, startsFile } from "../files/output.js";
import { followLinks } from "../files/ownership.js";
import { formatDelimited, parseDelimited, unescapeFormula } from "../tables/delimited.js";
import { BYTE_ORDER_MARK, delimiterOf } from "../tables/write.js";
import type { ChunkWriter, ResultChunk, ResultLayout } from "./layout.js";
import { resultColumns, UNREAD_MARK } from "./rows.js";

/** A problem that has no column goes into the first field if that is empty, and otherwise after what `spare` holds. */
function fitRow(cells: readonly string[], width: number, spare: number): string[] {
  const row = Array.from({ length: width }, (_, column) => unescapeFormula(cells[column] ?? ""));
  if (cells.length <= width) return row;
  const column = row[1] === "" ? 1 : spare;
  row[column] = `${row[column] && row[column] + VALUE_SEPARATOR}${UNREAD_MARK} ${cells[width]}`;
  return row;
}

/** Copies rows, giving each of them `width` cells. */
async function copyFitted(
  blocks: AsyncIterable<TextBlock> | Iterable<TextBlock>,
  output: Output,
  delimiter: string,
  width: number,
  spare = 1,
): Promise<void> {
  for await (const rows of parseDelimited(blocks, "", delimiter, true)) {
    const fitted = rows.filter(({ cells }) => cells.join("") !== "").map(({ cells }) => fitRow(cells, width, spare));
    await output.write(formatDelimited(fitted, delimiter));
  }
}

/** A file is written without the column, and copied with it at the end if need be. */
async function openFile(
  layout: ResultLayout,
  path: string,
  delimiter: string,
  resumeFrom: number,
): Promise<ChunkWriter> {
  const header = (hasProblems: boolean): string =>
    BYTE_ORDER_MARK + formatDelimited([resultColumns(layout, hasProblems)], delimiter);
  const output = await openOutput(path, resumeFrom);
  if (resumeFrom === 0) await output.write(header(false));
  return {
    ...output,
    write: ({ bytes }) => output.write(bytes),
    async finish(hasProblems): Promise<void> {
      if (!hasProblems) return output.finish();
      const rows = createReadStream(followLinks(path) + PARTIAL_ENDING, { start: Buffer.byteLength(header(false)) });
      await fillOutput(await openOutput(path, 0, `.wide${PARTIAL_ENDING}`), async (wide) => {
        await wide.write(header(true));
        await copyFitted(readBlocks(rows, path, "utf-8"), wide, delimiter, resultColumns(layout, true).length);
      });
      await output.abandon();
    },
  };
}

/** A pipe can't be rewritten, so its header waits for the first block of rows: the whole of most runs. */
async function openPipe(layout: ResultLayout, delimiter: string): Promise<ChunkWriter> {
  const mark = startsFile(layout.output) ? BYTE_ORDER_MARK : "";
  const output = await openOutput(layout.output);
  const spare = Math.max(1, layout.check ? resultColumns(layout, false).indexOf("check") : 1);
  let held: ResultChunk[] = [];
  let header: { readonly width: number; readonly hasProblems: boolean } | undefined;
  async function flush(): Promise<void> {
    const bytes = Buffer.concat(held.map((chunk) => chunk.bytes));
    const hasProblems = held.some((chunk) => chunk.hasProblems);
    held = [];
    if (header === undefined) {
      const columns = resultColumns(layout, hasProblems);
      header = { width: columns.length, hasProblems };
      await output.write(mark + formatDelimited([columns], delimiter));
    }
    if (!hasProblems && !header.hasProblems) return output.write(bytes);
    await copyFitted([{ text: bytes.toString(), line: 1 }], output, delimiter, header.width, spare);
  }
  return {
    ...output,
    async write(chunk): Promise<void> {
      held.push(chunk);
      if (header || sum(held.map(({ bytes }) => bytes.length)) >= BLOCK_BYTES) await flush();
    },
    finish: () => flush().then(output.finish),
  };
}

export function openDelimitedResults(
  layout: ResultLayout,
  format: "csv" | "tsv",
  resumeFrom: number,
): Promise<ChunkWriter> {
  const delimiter = delimiterOf(format);
  return isStagedFile(layout.output)
    ? openFile(layout, layout.output, delimiter, resumeFrom)
    : openPipe(layout, delimiter);
}
