// The manual's accuracy figures: the built command learns from a few documents of a corpus, and is scored on the rest.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import Papa from "papaparse";
import { sum } from "../../src/numeric/arrays.js";
import { compareText, type Document, type Span } from "../../src/text/document.js";
import { measure } from "../measure.js";
import { lettersOf, sameCell } from "../same-cell.js";
import { printHeader, printRow } from "../table.js";
import { GLEANERY, jsonLines, type Workbench } from "../workbench.js";

type Row = Record<string, string | undefined>;
/** How many were right, found and wanted. */
type Counts = readonly [right: number, found: number, wanted: number];

function readLines<Item>(path: string): Item[] {
  return readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line) => (line.trim() ? [JSON.parse(line)] : []));
}

function readRows(path: string): Row[] {
  return Papa.parse<Row>(readFileSync(path, "utf8"), { header: true, delimiter: ",", skipEmptyLines: true }).data;
}

function valuesIn(cell: string | undefined): string[] {
  return (cell ?? "").split(" | ").filter((value) => value.trim() !== "");
}

/** A draw's order, by the SHA-256 of "DRAW:ID", so that a peer in any language can be given the same examples. */
function drawn<Item extends { readonly id: string }>(items: readonly Item[], draw: number): Item[] {
  const lots = items.map((item) => ({ item, lot: createHash("sha256").update(`${draw}:${item.id}`).digest("hex") }));
  return lots.sort((a, b) => compareText(a.lot, b.lot)).map(({ item }) => item);
}

/** Precision, recall and F1, in per cent. */
function scores(all: readonly Counts[]): [number, number, number] {
  const [right = 0, found = 0, wanted = 0] = [0, 1, 2].map((at) => sum(all.map((counts) => counts[at]!)));
  return [(100 * right) / (found || 1), (100 * right) / (wanted || 1), (200 * right) / (found + wanted || 1)];
}

/** Each wanted item can be the partner of one found item. */
function matched<Item>(found: readonly Item[], wanted: readonly Item[], alike: (a: Item, b: Item) => boolean): Counts {
  const taken = new Set<number>();
  for (const one of found) taken.add(wanted.findIndex((other, at) => !taken.has(at) && alike(one, other)));
  taken.delete(-1);
  return [taken.size, found.length, wanted.length];
}

function run(bench: Workbench, ...words: readonly string[]): Promise<unknown> {
  return measure([...GLEANERY, ...words], bench.folder);
}

function learning({ settings }: Workbench): string[] {
  return settings.with?.split(" ") ?? [];
}

function writeTexts(bench: Workbench, name: string, documents: readonly Document[]): string {
  return bench.write(name, jsonLines(documents.map(({ id, text }) => ({ id, text }))));
}

/** Prints, for each corpus of a folder, the means of some figures over the draws; and then the means of those. */
export async function printMeans(
  { settings }: Pick<Workbench, "settings">,
  folder: string,
  columns: readonly string[],
  usualDraws: number,
  trial: (corpus: string, draw: number) => Promise<number[]>,
): Promise<void> {
  const home = resolve(settings.data, folder);
  const nameOf = (entry: string): string => basename(entry, ".jsonl");
  const corpora = (existsSync(home) ? readdirSync(home) : [])
    .filter((entry) => entry.endsWith(".jsonl") || existsSync(join(home, entry, "answers.jsonl")))
    .filter((entry) => settings.corpora?.split(",").includes(nameOf(entry)) ?? true)
    .sort(compareText);
  if (corpora.length === 0) return console.log(`There is no corpus for this in ${folder}/.`);
  function print(name: string, rows: readonly number[][]): number[] {
    const known = columns.map((_, at) => rows.map((row) => row[at]!).filter(Number.isFinite));
    const means = known.map((figures) => sum(figures) / figures.length);
    printRow(name, ...means.map((mean) => (Number.isNaN(mean) ? "" : mean.toFixed(1))));
    return means;
  }
  printHeader("Corpus", ...columns);
  const means: number[][] = [];
  for (const entry of corpora) {
    const trials: number[][] = [];
    while (trials.length < Number(settings.draws ?? usualDraws))
      trials.push(await trial(join(home, entry), trials.length));
    means.push(print(nameOf(entry), trials));
  }
  print("mean", means);
}

interface Tagged extends Document {
  readonly spans: readonly Span[];
}

/** Learns from drawn examples, extracts from the other documents into `output`, and gives both. */
async function extractRest(
  bench: Workbench,
  corpus: string,
  draw: number,
  output: string,
): Promise<[Tagged[], Tagged[]]> {
  const documents = readLines<Tagged>(corpus);
  const examples = drawn(
    documents.filter(({ spans }) => spans.length > 0),
    draw,
  ).slice(0, Number(bench.settings.tagged));
  const rest = documents.filter((document) => !examples.includes(document));
  const given = bench.write("examples.jsonl", jsonLines(examples));
  await run(bench, "extract", writeTexts(bench, "rest.jsonl", rest), "-e", given, "-o", output, ...learning(bench));
  return [examples, rest];
}

export function fieldAccuracy(bench: Workbench): Promise<void> {
  const keysOf = (documents: readonly Tagged[]): Set<string> =>
    new Set(
      documents.flatMap(({ id, spans }) => spans.map(({ start, end, label }) => `${start} ${end} ${label} ${id}`)),
    );
  return printMeans(bench, "spans", ["Precision", "Recall", "F1"], 5, async (corpus, draw) => {
    const [, rest] = await extractRest(bench, corpus, draw, "found.jsonl");
    const [found, wanted] = [keysOf(readLines(bench.path("found.jsonl"))), keysOf(rest)];
    return scores([[[...found].filter((key) => wanted.has(key)).length, found.size, wanted.size]]);
  });
}

interface JudgedCell {
  readonly isRight: boolean;
  readonly passes: boolean;
}

/** A cell is right if it has no wrong value, and is empty only where the document has none. It passes if `check` omits it. */
function judgeCell(
  rows: readonly Row[],
  field: string,
  found: readonly string[],
  wanted: readonly string[],
  alike: (a: string, b: string) => boolean,
): JudgedCell[] {
  const passes = !valuesOf(rows, "check").some((reason) => reason.split(":")[0]!.trim() === field);
  const isRight =
    found.length > 0 ? found.every((value) => wanted.some((other) => alike(value, other))) : wanted.length === 0;
  // A cell that is rightly empty, and passes, would flatter every figure.
  return found.length === 0 && isRight && passes ? [] : [{ isRight, passes }];
}

const CHECK_HEADINGS = ["Right", "Passed", "Right of those passed"];

function checkScores(cells: readonly JudgedCell[]): number[] {
  const passed = cells.filter(({ passes }) => passes);
  const right = (some: typeof cells): number => (100 * some.filter(({ isRight }) => isRight).length) / some.length;
  return [right(cells), (100 * passed.length) / cells.length, right(passed)];
}

export function checkAccuracy(bench: Workbench): Promise<void> {
  return printMeans(bench, "spans", CHECK_HEADINGS, 3, async (corpus, draw) => {
    const [examples, rest] = await extractRest(bench, corpus, draw, "found.csv");
    const fields = [...new Set(examples.flatMap(({ spans }) => spans.map(({ label }) => label)))];
    const cells = readRows(bench.path("found.csv")).flatMap((row, at) =>
      fields.flatMap((field) => {
        const { text, spans } = rest[at]!;
        const wanted = spans.flatMap(({ start, end, label }) => (label === field ? text.slice(start, end) : []));
        const found = valuesIn(row[`${field}_2`] ?? row[field]);
        return judgeCell([row], field, found, wanted, (a, b) => lettersOf(a) === lettersOf(b));
      }),
    );
    return checkScores(cells);
  });
}

interface Answers {
  readonly file: string;
  readonly fields: Record<string, string[]>;
  readonly items?: Row[];
}

/** What was found in a corpus of pages from a drawn ledger, beside the answers. */
interface LedgerTrial {
  readonly types: Record<string, string>;
  readonly fields: readonly string[];
  readonly columns: readonly string[];
  readonly documents: readonly { readonly answers: Answers; readonly rows: readonly Row[] }[];
}

/** Writes the answers of a corpus's first few documents as a ledger. */
export function drawLedger(
  bench: Workbench,
  corpus: string,
  draw: number,
): Omit<LedgerTrial, "documents"> & { given: string; all: Answers[]; examples: Answers[] } {
  const types: Record<string, string> = JSON.parse(readFileSync(join(corpus, "types.json"), "utf8"));
  const all = drawn(
    readLines<Answers>(join(corpus, "answers.jsonl")).map((each) => ({ ...each, id: each.file })),
    draw,
  );
  const fields = Object.keys(all[0]!.fields);
  const columns = Object.keys(types).filter((name) => !fields.includes(name));
  const examples = all.slice(0, Number(bench.settings.tagged));
  const ledger = examples.flatMap(({ file, fields: own, items }) =>
    (items?.length ? items : [{}]).map((item) => [
      file,
      ...fields.map((field) => own[field]?.join(" | ")),
      ...columns.map((column) => item[column]),
    ]),
  );
  const given = bench.write("ledger.csv", Papa.unparse([["file", ...fields, ...columns], ...ledger]));
  return { types, fields, columns, given, all, examples };
}

async function extractFromLedger(bench: Workbench, corpus: string, draw: number): Promise<LedgerTrial> {
  const { types, fields, columns, given, all, examples } = drawLedger(bench, corpus, draw);
  const rows = columns.length > 0 ? "records" : "documents";
  await run(bench, "extract", join(corpus, "docs"), "-e", given, "--rows", rows, "-o", "found.csv", ...learning(bench));

  const table = readRows(bench.path("found.csv"));
  // A copy of an example, under another name, is not scored.
  const known = new Set(examples.map((example) => JSON.stringify(example.fields)));
  const documents = all
    .filter((each) => !known.has(JSON.stringify(each.fields)))
    .map((answers) => ({ answers, rows: table.filter(({ id }) => basename(id!) === answers.file) }));
  return { types, fields, columns, documents };
}

function valuesOf(rows: readonly Row[], field: string): string[] {
  return [...new Set(rows.flatMap((row) => valuesIn(row[field])))];
}

export function ledgerAccuracy(bench: Workbench): Promise<void> {
  return printMeans(bench, "pages", ["Precision", "Recall", "F1", "F1 of whole items"], 3, async (corpus, draw) => {
    const { types, fields, columns, documents } = await extractFromLedger(bench, corpus, draw);
    const sameItem = (a: Row, b: Row): boolean =>
      columns.every((name) => sameCell(a[name] ?? "", b[name] ?? "", types[name]));
    const values = documents.flatMap(({ answers, rows }) =>
      fields.map((field) =>
        matched(valuesOf(rows, field), answers.fields[field]!, (a, b) => sameCell(a, b, types[field])),
      ),
    );
    const items = documents.map(({ answers, rows }) =>
      matched(
        rows.filter((row) => columns.some((name) => row[name])),
        answers.items ?? [],
        sameItem,
      ),
    );
    return [...scores(values), columns.length > 0 ? scores(items)[2] : Number.NaN];
  });
}

/** The same measure of `check` for ledgers: of the documents' own cells, and of the items' against the answer most like each. */
export function ledgerCheckAccuracy(bench: Workbench): Promise<void> {
  const headings = [...CHECK_HEADINGS, ...CHECK_HEADINGS.map((heading) => `Items: ${heading.toLowerCase()}`)];
  return printMeans(bench, "pages", headings, 3, async (corpus, draw) => {
    const { types, fields, columns, documents } = await extractFromLedger(bench, corpus, draw);
    const judge = (rows: readonly Row[], field: string, wanted: readonly string[]): JudgedCell[] =>
      judgeCell(rows, field, valuesOf(rows, field), wanted, (a, b) => sameCell(a, b, types[field]));
    const own = documents.flatMap(({ answers, rows }) =>
      fields.flatMap((field) => judge(rows, field, answers.fields[field]!)),
    );
    const ofItems = documents.flatMap(({ answers, rows }) => {
      const left = [...(answers.items ?? [])];
      return rows.flatMap((row) => {
        const shared = left.map(
          (item) => columns.filter((name) => item[name] && sameCell(row[name] ?? "", item[name], types[name])).length,
        );
        const [partner = {}] = left.splice(shared.indexOf(Math.max(...shared)), 1);
        return columns.flatMap((name) => judge([row], name, valuesIn(partner[name])));
      });
    });
    return [...checkScores(own), ...checkScores(ofItems)];
  });
}

interface Labelled extends Document {
  readonly labels: readonly string[];
  readonly split?: string;
}

/** The ten most frequent topics, with the corpus's own test set or else a fifth held out. A seed names its rarest topic. */
function closedSplit(
  corpus: readonly Labelled[],
  draw: number,
): { seeds: Labelled[]; pile: Labelled[]; test: Labelled[] } {
  const counts = new Map<string, number>();
  for (const label of corpus.flatMap(({ labels }) => labels)) counts.set(label, (counts.get(label) ?? 0) + 1);
  const topics = [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)!).slice(0, 10);
  const kept = corpus.map((each) => ({ ...each, labels: each.labels.filter((label) => topics.includes(label)) }));
  // Some corpora's ids name the topic.
  const all = drawn(
    kept.filter(({ labels }) => labels.length > 0),
    draw,
  ).map((each, at) => ({ ...each, id: String(at) }));
  let [train = [], test = []] = ["train", "test"].map((name) => all.filter(({ split }) => split === name));
  if (train.length === 0 || test.length === 0) {
    train = [...new Map(all.map((each) => [each.text, each])).values()];
    test = train.splice(0, Math.floor(train.length / 5));
  }
  const rarest = ({ labels }: Labelled): string => labels.reduce((a, b) => (counts.get(b)! < counts.get(a)! ? b : a));
  const seeds = topics.flatMap((topic) =>
    train
      .filter((each) => rarest(each) === topic)
      .slice(0, 5)
      .map(({ id, text }) => ({ id, text, labels: [topic] })),
  );
  return { seeds, pile: train.filter(({ id }) => !seeds.some((seed) => seed.id === id)), test };
}

export function topicAccuracy(bench: Workbench): Promise<void> {
  return printMeans(bench, "topics", ["Accuracy", "Rules: precision", "recall", "F1"], 3, async (corpus, draw) => {
    const { seeds, pile, test } = closedSplit(readLines(corpus), draw);
    const given = bench.write("drawn-seeds.jsonl", jsonLines(seeds));
    const model = "topics.json";
    await run(
      bench,
      "topics",
      "learn",
      writeTexts(bench, "pile.jsonl", pile),
      "--examples",
      given,
      "--closed",
      "-o",
      model,
      ...learning(bench),
    );
    async function label(...how: readonly string[]): Promise<number[]> {
      await run(
        bench,
        "topics",
        "label",
        writeTexts(bench, "test.jsonl", test),
        "--model",
        model,
        "-o",
        "found.jsonl",
        ...how,
      );
      const found = readLines<{ topic: string | null }>(bench.path("found.jsonl"));
      return scores(
        found.map(({ topic }, at) => [Number(test[at]!.labels.includes(topic!)), Number(topic !== null), 1]),
      );
    }
    return [(await label())[2]!, ...(await label("--rules-only"))];
  });
}
