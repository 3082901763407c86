// Compares ten spreadsheet rows with the same ten documents tagged, by F1 of cell values on all the other documents:
// `npx tsx bench/sheet-examples.ts TAGGED.jsonl...`.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { byField, cellOf, foldMentions, valueKey } from "../src/fields/cells.js";
import { Extractor } from "../src/fields/extractor.js";
import { learn } from "../src/fields/learn/index.js";
import { readExamples, writeTable } from "../src/formats/index.js";
import { seededRandom, shuffled } from "../src/numeric/random.js";
import { shippedKnowledge as knowledge } from "../src/run/model-files.js";
import type { Span, TaggedDocument, Value } from "../src/text/document.js";

const EXAMPLES = 10;
const DRAWS = 5;

function mentions(text: string, spans: readonly Span[]): Map<string, Omit<Value, "confidence">[]> {
  return byField(spans.map((span) => ({ ...span, text: text.slice(span.start, span.end) })));
}

function cellValues(text: string, spans: readonly Span[]): string[] {
  return [...mentions(text, spans)].flatMap(([field, own]) =>
    foldMentions(own).map(({ fullest }) => `${field}=${valueKey(fullest.text)}`),
  );
}

function cellF1(examples: readonly TaggedDocument[], rest: readonly TaggedDocument[]): number {
  const untagged = rest.map(({ id, text }) => ({ id, text }));
  const extractor = new Extractor(learn(examples, untagged, { knowledge }), { knowledge });
  let right = 0;
  let total = 0;
  for (const { id, text, spans } of rest) {
    const [wanted, found] = [cellValues(text, spans), cellValues(text, extractor.extract({ id, text }))];
    right += found.filter((value) => wanted.includes(value)).length;
    total += found.length + wanted.length;
  }
  return (200 * right) / total;
}

/** The examples as they come back from a spreadsheet that holds only their cells. */
async function throughSheet(
  examples: readonly TaggedDocument[],
  corpus: string,
  output: string,
): Promise<TaggedDocument[]> {
  const fields = [...byField(examples.flatMap(({ spans }) => spans)).keys()];
  const rows = examples.map(({ id, text, spans }) => [
    id,
    ...fields.map((field) => cellOf(mentions(text, spans).get(field) ?? [])),
  ]);
  await writeTable(["id", ...fields], rows, { output });
  return (await readExamples([output], { documents: [corpus], onWarning: console.error })).documents;
}

const scratch = mkdtempSync(join(tmpdir(), "gleanery-bench-"));
const rows: string[][] = [];
for (const corpus of process.argv.slice(2)) {
  const { documents } = await readExamples([corpus]);
  let tagged = 0;
  let sheet = 0;
  for (let draw = 0; draw < DRAWS; draw++) {
    const order = shuffled(documents, seededRandom(draw));
    const [examples, rest] = [order.slice(0, EXAMPLES), order.slice(EXAMPLES)];
    tagged += cellF1(examples, rest) / DRAWS;
    sheet += cellF1(await throughSheet(examples, corpus, join(scratch, "rows.csv")), rest) / DRAWS;
  }
  rows.push([basename(corpus, ".jsonl"), tagged.toFixed(1), sheet.toFixed(1)]);
}
rmSync(scratch, { recursive: true });
await writeTable(["corpus", "tagged", "spreadsheet"], rows, { to: "table" });
