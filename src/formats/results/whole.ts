// Outputs that need every result before they can be written: typed fields, workbooks and aligned tables.

import { byField, foldMentions, shownText } from "../../fields/cells.js";
import { type CellCheck, withBreaches } from "../../fields/checks/checker.js";
import { wholeCells } from "../../fields/items/records.js";
import { pageAt } from "../../text/boxes.js";
import type { Value } from "../../text/document.js";
import { excerpt } from "../../text/wording.js";
import { TypedColumn } from "../../values/column.js";
import type { SourceDocument, Warn } from "../documents/source.js";
import { BLOCK_BYTES } from "../files/bytes.js";
import { countLineEnds } from "../files/decode.js";
import { fillOutput, openOutput, openSpool, saveFile } from "../files/output.js";
import { CONTEXT_SHEET } from "../names.js";
import type { Row } from "../tables/cell.js";
import type { Sheet } from "../tables/excel-writer.js";
import { checkWorkbookSize, openTable, tableBytes } from "../tables/write.js";
import { itemSheets } from "./item-sheets.js";
import { jsonLinesFormatter } from "./json-lines.js";
import {
  type ChunkWriter,
  isSpanLines,
  type Result,
  type ResultChunk,
  type ResultLayout,
  type RowTally,
  streamingFormat,
} from "./layout.js";
import { checksByRow, concerns, type Normalise, resultColumns, resultRows, roundedConfidence } from "./rows.js";

/** Goes through all the results, as often as it is called. */
type Results = () => AsyncIterable<Result> | Iterable<Result>;

/** The results once their typed columns are settled, and all that is needed to write them. */
interface Settled {
  readonly results: Results;
  readonly layout: ResultLayout;
  readonly columns: readonly string[];
  readonly normalise: Normalise | undefined;
  readonly tally: RowTally;
}

/** The values that the table's cells show. */
function shownValues(values: readonly Value[], { shortened }: ResultLayout): Value[] {
  const own = [...byField(values.filter(({ item }) => item === undefined))];
  const fullest = own.flatMap(([field, mentions]) =>
    foldMentions(mentions, shortened.includes(field)).map((each) => each.fullest),
  );
  return [...fullest, ...wholeCells(values).filter(({ item }) => item !== undefined)];
}

/** Reads the results to settle how each typed column is written. A value that it has to leave empty needs a look. */
async function settle(
  given: Results,
  layout: ResultLayout,
  hasProblems: boolean,
  tally: RowTally,
  warn?: Warn,
): Promise<Settled> {
  const plain = { results: given, layout, columns: resultColumns(layout, hasProblems), normalise: undefined, tally };
  if (layout.types.length === 0) return plain;
  const typed = new Map(layout.types.map(([field, type]) => [field, new TypedColumn(field, type, layout.locale)]));
  for await (const [document, values] of given())
    for (const value of values) typed.get(value.label)?.observe(document, value);
  const normalise: Normalise = (document, value) => typed.get(value.label)?.read(document, value);
  let isFirstPass = true;
  async function* results(): AsyncGenerator<Result> {
    for await (const [document, values, checks] of given()) {
      const ofTypes = values.filter(({ label }) => typed.has(label));
      const breaches = shownValues(ofTypes, layout).flatMap((value) => {
        const { label: field, item, start } = value;
        const reason = normalise(document, value)?.doubt;
        if (reason && isFirstPass) typed.get(field)!.noteDoubt(reason, document, value);
        return reason
          ? [
              {
                field,
                item,
                reason,
                ...(item === undefined && layout.rows === "records" && layout.repeated.includes(field) && { start }),
              },
            ]
          : [];
      });
      yield [document, values, layout.check && breaches.length > 0 ? withBreaches(checks, breaches) : checks];
    }
    if (isFirstPass) for (const column of typed.values()) for (const warning of column.warnings()) warn?.(warning);
    isFirstPass = false;
  }
  return { ...plain, results, normalise };
}

function fullRows(result: Result, { layout, columns, tally, normalise }: Settled): Row[] {
  return resultRows(result, layout, tally, normalise).map((row) =>
    row.length < columns.length ? [...row, null] : row,
  );
}

function spanLines({ layout, normalise, tally }: Settled): (results: readonly Result[]) => Uint8Array {
  const lines = jsonLinesFormatter(layout, normalise);
  return (results) =>
    lines(
      results.map(([document]) => document),
      (_, index) => results[index]!,
      tally,
    );
}

const CHARACTERS_EACH_SIDE = 50;
/** The sheet of contexts is for a person to check, and nobody reads further. */
const MOST_CONTEXTS = 50_000;

/** Each value between the words around it, so that it can be checked without opening its document. */
async function contextSheet({ results, layout }: Settled): Promise<Sheet> {
  const columns = ["id", "field", "before", "value", "after", "confidence", ...(layout.hasPages ? ["page"] : [])];
  const rows: Row[] = [];
  const sheet = { name: CONTEXT_SHEET, columns, rows };
  for await (const [document, values, checks] of results()) {
    const checksOf = checksByRow(checks);
    for (const value of values) {
      if (rows.length === MOST_CONTEXTS) {
        rows.push([`Only the first ${MOST_CONTEXTS} values are shown here. The table has them all.`]);
        return sheet;
      }
      const { label, text, start, confidence } = value;
      const { before, after } = excerpt(document.text, value, CHARACTERS_EACH_SIDE);
      const shown = { value: shownText(text), doubtful: checksOf([value]).some((check) => concerns(check, value)) };
      rows.push([document.id, label, before, shown, after, roundedConfidence(confidence), pageAt(document, start)]);
    }
  }
  return sheet;
}

async function workbookOf(settled: Settled): Promise<Buffer> {
  const { workbookBytes } = await import("../tables/excel-writer.js");
  const { results, layout, columns } = settled;
  if (layout.rows === "documents" && layout.fields.some((field) => layout.columns?.includes(field)))
    return workbookBytes([...(await itemSheets(settled)), await contextSheet(settled)]);
  const rows: Row[] = [];
  for await (const result of results()) {
    for (const row of fullRows(result, settled)) rows.push(row);
    checkWorkbookSize(rows.length * columns.length, layout.output);
  }
  return workbookBytes([{ name: "Table", columns, rows }, await contextSheet(settled)]);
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

async function writeAll(settled: Settled): Promise<void> {
  const { results, layout, columns } = settled;
  const { output: path, format } = layout;
  if (format === "xlsx") return saveFile(path ?? "-", await workbookOf(settled));
  if (isSpanLines(layout)) {
    const lines = spanLines(settled);
    return fillOutput(await openOutput(path), async (output) => {
      for await (const group of inGroups(results())) await output.write(lines(group));
    });
  }
  return fillOutput(await openTable(columns, { output: path, to: format }), async (table) => {
    for await (const group of inGroups(results()))
      await table.write(group.flatMap((result) => fullRows(result, settled)));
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
    async finish(hasProblems, tally): Promise<void> {
      await writeAll(await settle(() => spool.read<Result>(), layout, hasProblems, tally, warn));
      await spool.abandon();
    },
  };
}

async function bytesOf(given: readonly Result[], layout: ResultLayout): Promise<Buffer> {
  const hasProblems = given.some(([{ problem }]) => problem !== undefined);
  const settled = await settle(() => given, layout, hasProblems, { rows: 0, rowsToCheck: 0 });
  if (layout.format === "xlsx") return workbookOf(settled);
  const results: Result[] = [];
  for await (const result of settled.results()) results.push(result);
  if (isSpanLines(layout)) return Buffer.from(spanLines(settled)(results));
  const rows = results.flatMap((result) => fullRows(result, settled));
  return tableBytes(settled.columns, rows, layout.format === "table" ? "csv" : layout.format);
}

/** Results that are all in memory, as the content of a CSV, TSV, Excel or JSON Lines file. */
export function resultBytes(
  documents: readonly SourceDocument[],
  values: readonly (readonly Value[])[],
  layout: ResultLayout,
  checks: readonly (readonly CellCheck[])[] = [],
): Promise<Buffer> {
  return bytesOf(
    documents.map((document, index) => [document, values[index]!, checks[index] ?? []]),
    layout,
  );
}

/** All the results, if they are in one chunk, as JSON Lines. */
export function chunkBytes({ bytes }: ResultChunk, layout: ResultLayout): Uint8Array | Promise<Uint8Array> {
  if (streamingFormat(layout)) return bytes;
  const lines = new TextDecoder().decode(bytes).split("\n").slice(0, -1);
  return bytesOf(
    lines.map((line): Result => JSON.parse(line)),
    layout,
  );
}
