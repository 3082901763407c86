// What each part of the default learner gives: `npx tsx bench/ablation.ts FOLDER [VARIANT...]`, where FOLDER holds
// corpora of tagged JSON Lines. Each figure is a mean over the corpora and over draws of ten examples.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { prepareExamples } from "../src/fields/learn/training-set.js";
import { learnWeighted } from "../src/fields/learn/weighted/index.js";
import { PARTS, type Part } from "../src/fields/learn/weighted/settings.js";
import { WeightedFinder } from "../src/fields/weighted/finder.js";
import { readExamples } from "../src/formats/index.js";
import { sum } from "../src/numeric/arrays.js";
import { seededRandom, shuffled } from "../src/numeric/random.js";
import { shippedKnowledge as knowledge } from "../src/run/model-files.js";
import { type Document, sameSpan, type TaggedDocument } from "../src/text/document.js";
import { printHeader, printRow } from "./table.js";

const EXAMPLES = 10;
const DRAWS = 2;
const BINS = 5;

interface Variant {
  readonly without?: Part;
  /** The untagged documents to learn from, given the corpus's own and those of another corpus. */
  readonly pile?: (own: readonly Document[], foreign: readonly Document[]) => readonly Document[];
}

const VARIANTS = new Map<string, Variant>([
  ["everything", {}],
  ["no untagged text", { pile: () => [] }],
  ["two untagged documents", { pile: (own) => own.slice(0, 2) }],
  ["a pile four fifths foreign", { pile: (own, foreign) => [...own.slice(0, foreign.length / 4), ...foreign] }],
  ...PARTS.map((without): [string, Variant] => [`without ${without}`, { without }]),
]);

/** Exact-span F1, and the expected calibration error over equal bins of confidence. */
function trial(
  corpus: readonly TaggedDocument[],
  foreign: readonly Document[],
  variant: Variant,
  draw: number,
): [number, number] {
  const order = shuffled(corpus, seededRandom(draw));
  const examples = order.filter(({ spans }) => spans.length > 0).slice(0, EXAMPLES);
  const rest = order.filter((document) => !examples.includes(document));
  const pile = (variant.pile?.(rest, foreign) ?? rest).map(({ id, text }) => ({ id, text }));
  const { model } = learnWeighted(
    prepareExamples(examples, pile, {}),
    { knowledge },
    (part) => part !== variant.without,
  );
  const finder = new WeightedFinder(model, knowledge);
  const gaps = new Array<number>(BINS).fill(0);
  let [right, found] = [0, 0];
  for (const document of rest) {
    for (const value of finder.find(document)) {
      const isRight = Number(document.spans.some((span) => sameSpan(span, value)));
      gaps[Math.floor(BINS * value.confidence)]! += value.confidence - isRight;
      right += isRight;
      found++;
    }
  }
  return [
    (200 * right) / (found + sum(rest.map(({ spans }) => spans.length))),
    sum(gaps.map(Math.abs)) / Math.max(1, found),
  ];
}

const [folder = ".", ...wanted] = process.argv.slice(2);
const files = readdirSync(folder)
  .filter((file) => file.endsWith(".jsonl"))
  .sort();
const corpora = await Promise.all(files.map(async (file) => (await readExamples([join(folder, file)])).documents));
let usual: number[] | undefined;
printHeader("Variant", "F1", "Against the first row", "The corpus that it changes most", "Calibration error");
for (const [name, variant] of VARIANTS) {
  if (usual && wanted.length > 0 && !wanted.includes(name)) continue;
  const trials = corpora.map((corpus, n) =>
    Array.from({ length: DRAWS }, (_, draw) => trial(corpus, corpora[(n + 1) % corpora.length]!, variant, draw)),
  );
  const means = (measure: 0 | 1): number[] => trials.map((own) => sum(own.map((result) => result[measure])) / DRAWS);
  usual ??= means(0);
  const changes = means(0).map((f1, n) => f1 - usual![n]!);
  const most = changes.reduce((best, change, n) => (Math.abs(change) > Math.abs(changes[best]!) ? n : best), 0);
  const overall = (figures: readonly number[], digits: number): string => (sum(figures) / files.length).toFixed(digits);
  const corpus = changes[most] === 0 ? "" : `${files[most]!.replace(".jsonl", "")}, ${changes[most]!.toFixed(1)}`;
  printRow(name, overall(means(0), 1), overall(changes, 1), corpus, overall(means(1), 3));
}
