import { expect, test } from "vitest";
import { Corpus, Relation } from "../../src/fields/learn/tplex/corpus.js";
import { generalise, grow, Runs } from "../../src/fields/learn/tplex/patterns.js";
import { printPattern } from "../../src/index.js";
import { fromJsonLines, workspace } from "../support/workspace.js";

const knowledge = {
  censusNames: () => ({ isFirstName: (word) => word === "Ila", isLastName: (word) => word === "Brenn" }),
};

function detectorsAt(text, token, window = 4) {
  const corpus = new Corpus({ knowledge });
  const detectors = generalise(corpus, [corpus.add({ id: "", text }).first + token], window);
  return new Map(detectors.map(({ pattern, copies }) => [printPattern(pattern), copies]));
}

test("a seed gives twelve windows, each generalised in every way that leaves a literal", () => {
  // These tokens have no class, so a window of l tokens gives 2^l − 1 patterns: 3 · 3 + 4 · 7 + 5 · 15.
  const detectors = detectorsAt("a b c d e f g h", 4);
  expect([...detectors.values()].reduce((a, b) => a + b)).toBe(112);
  expect(detectors.get("[a b c d][]")).toBe(1);
  expect(detectors.get("[d][]")).toBe(9);
});

test("all eight generalisations are made", () => {
  const made = [...detectorsAt("will be: Ila Brenn 4", 3).keys(), ...detectorsAt("B12 x 2pm", 2).keys()];
  const wanted = [
    "[be <punc>][<fname> <lname>]",
    "[be <*>][<caps>]",
    "[][ila <*> <num>]",
    "[<alpha_num>][x <num_alpha>]",
  ];
  expect(made).toEqual(expect.arrayContaining(wanted));
  expect(made).not.toContain("[<punc>][<caps>]");
});

test("growth goes on from newly matched positions until nothing is new", () => {
  const corpus = new Corpus({});
  const [a, b, c] = ["p q r s", "x y r s", "x y v w", "m n o t"].map((text) => corpus.add({ id: "", text }).first + 2);
  const matches = new Relation();
  matches.add(0, a);
  const grown = grow(corpus, new Runs(corpus, 2), [], matches, 1);
  expect(grown.map((make) => printPattern(make()))).toEqual(["[][r s]", "[x y][]"]);
  expect([...matches.positions.subarray(0, matches.count)]).toEqual([a, a, b, b, c]);
});

test("--method tplex fills the table, saves the same model twice, and takes the paper's parameters", async () => {
  const note = (who, room) => `Today the talk is by ${who}, in room ${room}. Tea follows.`;
  const w = workspace({
    "tagged/1.txt": note("<who>Ila Brenn</who>", "<room>B12</room>"),
    "tagged/2.txt": note("<who>Una Drell</who>", "<room>C7</room>"),
    "docs/a.txt": note("Oro Vask", "D31"),
    "docs/b.txt": note("Pim Sutter", "A4"),
  });
  const values = async (call) =>
    fromJsonLines(await w.output(`extract docs ${call} --to jsonl`)).map(({ spans }) => spans.map(({ text }) => text));
  const right = [
    ["Oro Vask", "D31"],
    ["Pim Sutter", "A4"],
  ];
  expect(await values("-e tagged --method tplex")).toEqual(right);
  await w.output("learn docs -e tagged --method tplex --window 3 --beam 9 -o one.json");
  await w.output("learn docs/b.txt docs/a.txt -e tagged --method tplex --window 3 --beam 9 -o two.json");
  expect(w.read("one.json")).toBe(w.read("two.json"));
  expect(w.read("one.json")).toContain('"beam": 9');
  expect(await values("--model one.json")).toEqual(right);
  expect(await values("-e tagged --method tplex --threshold 1")).toEqual([[], []]);
  expect((await w.run("extract docs -e tagged --beam 3")).code).toBe(2);
});
