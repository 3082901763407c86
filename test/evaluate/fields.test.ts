import { expect, test } from "vitest";
import { evaluate } from "../../src/evaluate/fields/cross-validate.js";
import { assess } from "../../src/evaluate/fields/evaluation.js";
import { estimate } from "../../src/evaluate/fields/scores.js";
import { makeFolds } from "../../src/evaluate/folds.js";
import { seededRandom } from "../../src/numeric/random.js";
import { toJsonLines, workspace } from "../support/workspace.js";

const span = (text, part, label = "time", from = 0) => {
  const start = text.indexOf(part, from);
  return { start, end: start + part.length, label };
};
const value = (text, part, confidence = 0.6) => ({ ...span(text, part), text: part, confidence });
const counts = ({ right, found, tagged }) => [right, found, tagged];

test("the three measures, on counts worked out by hand", () => {
  const text = "At 3:30 PM, or 3:30, or noon, or 5 pm, in room 9";
  const spans = [span(text, "3:30 PM"), span(text, "3:30", "time", 9), span(text, "noon"), span(text, "5 pm")];
  const found = [value(text, "3:30 PM", 0.9), value(text, "or noon"), value(text, "9")];
  const { overall, mistakes, byConfidence } = assess([{ document: { id: "a", text, spans }, found }], ["time"]);
  expect([overall.exact, overall.overlap, overall.cell].map(counts)).toEqual([
    [1, 3, 4],
    [2, 3, 4],
    [1, 3, 3],
  ]);
  expect(overall.exact.f1.value).toBeCloseTo(2 / 7);
  expect(mistakes.map(({ kind }) => kind)).toEqual(["missed", "boundary", "missed", "spurious"]);
  expect(counts(byConfidence.find(({ minConfidence }) => minConfidence === 0.7))).toEqual([1, 1, 4]);
});

test("a partly tagged document is used for exactly what it says", () => {
  const text = "1 2 3 4 5";
  const [one, two, , four, five] = text.split(" ").map((part) => span(text, part));
  const document = { id: "a", text, spans: [one], partial: true, rejected: [two], alternatives: [[four, five]] };
  const found = text.split(" ").map((part) => value(text, part));
  expect(counts(assess([{ document, found }], ["time"]).overall.exact)).toEqual([2, 3, 2]);
});

test("with one value in each document the range is Wilson's, and all right is not certainty", () => {
  const shares = (right, all) => Array.from({ length: all }, (_, n) => [n < right ? 1 : 0, 1]);
  expect(estimate(shares(8, 10))).toEqual({ value: 0.8, low: expect.closeTo(0.49, 2), high: expect.closeTo(0.943, 2) });
  expect(estimate(shares(5, 5)).low).toBeCloseTo(0.566, 2);
});

test.each([5, 10, 40])(
  "the range holds the truth at least 93 times in 100 with %i documents whose values fail together",
  (size) => {
    const random = seededRandom(size);
    const draw = () => {
      const [values, chance] = [1 + Math.floor(10 * random()), random() < 0.75 ? 0.95 : 0.15];
      return [Array.from({ length: values }, random).filter((lot) => lot < chance).length, values];
    };
    const ranges = Array.from({ length: 1000 }, () => estimate(Array.from({ length: size }, draw)));
    expect(ranges.filter(({ low, high }) => low <= 0.75 && 0.75 <= high).length).toBeGreaterThanOrEqual(930);
  },
);

test("folds keep copies together, whatever the order", () => {
  const documents = Array.from({ length: 12 }, (_, n) => ({ id: `d${n}`, text: `text ${n % 7}` }));
  const folds = makeFolds(documents, 3, 0);
  expect(makeFolds(documents.toReversed(), 3, 0)).toEqual(folds);
  expect(folds.flatMap(({ heldOut }) => heldOut)).toHaveLength(12);
  for (const { training, heldOut } of folds) {
    expect(training.filter(({ text }) => heldOut.some((other) => other.text === text))).toEqual([]);
  }
});

test("interim results grow fold by fold, then point by point, into the final one", () => {
  const examples = ["Plum 9", "Gold 2", "Sage 3", "Teal 4"].map((room) => {
    const text = `Room: ${room}, at noon`;
    return { id: room, text, spans: [span(text, room, "room")] };
  });
  const interims = [];
  const final = evaluate(examples, [], { quick: true, onInterim: (interim) => interims.push(interim) });
  expect(interims.map(({ marked, curve }) => `${marked.length} by ${curve.map(({ documents }) => documents)}`)).toEqual(
    ["1 by 3", "2 by 3", "3 by 3", "4 by 3", "4 by 2,3", "4 by 1,2,3"],
  );
  expect(interims.at(-1)).toEqual(final);
});

test("slips: odd edges, a forgotten repeat, and a confident disagreement", () => {
  const text = "Ila Brenn, then Ila Brenn, then Oro";
  const usual = [span(text, "Ila Brenn"), span(text, "Ila Brenn", "time", 9)];
  const trial = (id, spans, found = []) => ({ document: { id, text, spans }, found });
  const trials = [
    ...Array.from({ length: 8 }, (_, n) => trial(`fine${n}`, usual)),
    trial("comma", [span(text, "Ila Brenn,"), usual[1]]),
    trial("cut", [span(text, "la Brenn"), usual[1]]),
    trial("forgotten", usual.slice(0, 1)),
    trial("unseen", usual, [value(text, "Oro", 0.95), value(text, "then", 0.5)]),
  ];
  expect(assess(trials, ["time"]).slips.map(({ id, text }) => [id, text])).toEqual([
    ["comma", "Ila Brenn,"],
    ["cut", "la Brenn"],
    ["forgotten", "Ila Brenn"],
    ["unseen", "Oro"],
  ]);
});

const ROOMS = ["Plum 9", "Gold 2", "Sage 3", "Teal 4", "Rust 5", "Moss 6", "Sand 7", "Clay 8"];
const rooms = ROOMS.map((room, n) => ({
  id: `<b>${n}`,
  text: `🎉 Room: ${room}\n<script>${n}\u001b`,
  spans: [{ start: 8, end: 14, label: "room" }],
}));

test("held-out tags can't help: values that follow no pattern score nothing like those that do", async () => {
  const random = seededRandom(1);
  const noise = ROOMS.map((_, n) => {
    const start = 4 * Math.floor(12 * random());
    const words = Array.from({ length: 12 }, () => 100 + Math.floor(900 * random()));
    return { id: `n${n}`, text: words.join(" "), spans: [{ start, end: start + 3, label: "room" }] };
  });
  const w = workspace({ "rooms.jsonl": toJsonLines(rooms), "noise.jsonl": toJsonLines(noise) });
  const regular = JSON.parse(await w.output("evaluate rooms.jsonl --folds 2 --json"));
  expect(regular.overall.exact).toMatchObject({ right: 8, found: 8, f1: { value: 1, low: expect.closeTo(0.676, 2) } });
  expect(regular.curve.map(({ documents }) => documents)).toEqual([1, 2, 4]);
  expect(
    JSON.parse(await w.output("evaluate noise.jsonl --folds 2 --no-curve --json")).overall.exact.right,
  ).toBeLessThan(4);
});

test("a saved model is scored without its own examples, and rules can be scored alone", async () => {
  const w = workspace({
    "all.jsonl": toJsonLines(rooms),
    "some.jsonl": toJsonLines(rooms.slice(0, 5)),
    "my.rules": "always room: Room: [<caps>]",
  });
  await w.output("learn -e some.jsonl -o m.json");
  expect(await w.output("evaluate all.jsonl -m m.json")).toMatch(
    /room +3 +3 +3 +100 \(44–100\)[\s\S]*Left out 5 documents/,
  );
  expect(await w.run("evaluate some.jsonl -m m.json")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("would mean nothing"),
  });
  expect((await w.run("evaluate all.jsonl -m m.json --folds 3")).code).toBe(2);

  await w.output("evaluate all.jsonl --rules my.rules --rules-only -o scores.JSON");
  const { overall, mistakes } = JSON.parse(w.read("scores.JSON"));
  expect([overall.exact.right, overall.overlap.right]).toEqual([0, 8]);
  expect(mistakes[0]).toMatchObject({
    kind: "boundary",
    tag: { start: 8, end: 14 },
    found: { start: 8, end: 12, text: "Plum" },
  });
});

test("the report is one file with plots, in which the documents stay text", async () => {
  const w = workspace({ "rooms.jsonl": toJsonLines(rooms.slice(0, 4)), "one.jsonl": toJsonLines(rooms.slice(0, 1)) });
  await w.output("evaluate rooms.jsonl --folds 2 -o report.html");
  const html = w.read("report.html");
  expect(html.match(/<svg /g)).toHaveLength(2);
  expect(html).toContain('<mark class="right">Plum 9</mark>');
  expect(html).not.toMatch(/<script|<b>\d<\/summary|src=|href=/);
  expect((await w.run("evaluate one.jsonl")).stderr).toContain("two different tagged documents");
});
