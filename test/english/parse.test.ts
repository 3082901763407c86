import { expect, test } from "vitest";
import { English, findTuples } from "../../src/english/index.js";
import { shippedEnglish } from "../../src/run/english.js";
import { loadShippedWeights } from "../../src/run/model-files.js";
import { fromJsonLines, toJsonLines, workspace } from "../support/workspace.js";

const SLOW = { timeout: 120_000 };

const SENTENCES = {
  "Fenwick Mills was acquired by Orvel Group.": ["Orvel Group | acquire | Fenwick Mills"],
  "Ila Brenn was appointed.": ["null | appoint | Ila Brenn"],
  "Orvel and Tarnco bought mills and docks.": [
    ...["Orvel | buy | mills", "Orvel | buy | docks", "Tarnco | buy | mills", "Tarnco | buy | docks"],
  ],
  "Orvel hired Brenn and fired Vask.": ["Orvel | hire | Brenn", "Orvel | fire | Vask"],
  "Orvel, which bought Tarnco, hired Brenn.": ["Orvel | buy | Tarnco", "Orvel | hire | Brenn"],
  "Orvel did not buy Tarnco.": ["Orvel | not buy | Tarnco"],
  "Orvel never bought Tarnco.": ["Orvel | not buy | Tarnco"],
  "Karsk and Belmont supply valves.": ["Karsk | supply | valves", "Belmont | supply | valves"],
  "Both firms design chips.": ["Both firms | design | chips"],
  "Orvel abandoned its plan to buy Tarnco.": ["Orvel | abandon | its plan", "its | not buy | Tarnco"],
  "Fresh spring vegetables.": [],
  "On Tuesday Belmont sold a mill.": ["Belmont | sell | a mill"],
  "In March Orvel Group bought Tarnco.": ["Orvel Group | buy | Tarnco"],
  "ORVEL <ORV> BUYS TARNCO": ["ORVEL | buy | TARNCO"],
};

test("the command finds who did what, beyond the simple sentence", SLOW, async () => {
  const lines = await workspace({ "a.txt": Object.keys(SENTENCES).join("\n") }).output("parse a.txt --lines");
  const found = fromJsonLines(lines).map(({ tuples }) =>
    tuples.map(({ subject, verb, object, negated }) => `${subject} | ${negated ? "not " : ""}${verb} | ${object}`),
  );
  expect(found).toEqual(Object.values(SENTENCES));
});

test("JSON Lines count code points, and have a line for an empty document", SLOW, async () => {
  const documents = [
    { id: 'a"b', text: "😀\n\nShe left on Monday." },
    { id: "empty", text: " " },
  ];
  const [full, empty] = fromJsonLines(await workspace({ "a.jsonl": toJsonLines(documents) }).output("parse a.jsonl"));
  expect(full.id).toBe('a"b');
  expect(full.tokens.slice(1, 3)).toEqual([
    { start: 3, end: 6, lemma: "she", pos: "PRON", head: 2, relation: "nsubj" },
    { start: 7, end: 11, lemma: "leave", pos: "VERB", head: null, relation: "root" },
  ]);
  expect(full.spans).toEqual([{ start: 15, end: 21, label: "DATE", text: "Monday" }]);
  expect(full.tuples).toEqual([
    { subject: "She", verb: "leave", object: null, indirect: [{ preposition: "on", text: "Monday" }], negated: false },
  ]);
  expect(empty).toEqual({ id: "empty", tokens: [], spans: [], tuples: [] });
});

test("CoNLL-U reads back as the same analysis, whatever the number of threads", SLOW, async () => {
  const w = workspace({ "a.txt": "ORVEL BUYS MILL\n\nOrvel Group didn't say why.  It paid $4 million in Boston.\n" });
  await w.output("parse a.txt -o a.conllu --jobs 2");
  expect(await w.output("parse a.conllu")).toBe(await w.output("parse a.txt --jobs 1"));
});

test("another language gets a warning, and an unknown ending a refusal", SLOW, async () => {
  const w = workspace({ "a.txt": "Der Vorstand hat die Mühle nicht gekauft, weil sie zu teuer ist und auch zu alt." });
  expect(await w.run("parse a.txt")).toMatchObject({ code: 0, stderr: expect.stringContaining("not in English") });
  expect(await w.run("parse a.txt -o a.csv")).toMatchObject({ code: 1, stderr: expect.stringContaining(".conllu") });
});

test("lemmas undo regular and irregular endings", () => {
  const { tokens } = shippedEnglish.parse("The children were hoping that the ferries stopped and merged the boxes");
  expect(tokens.map(({ lemma }) => lemma).join(" ")).toBe("the child be hope that the ferry stop and merge the box");
});

test.each([
  ["Traders think the Fed may wait, a Fed spokesman said.", "Fed", "Fed"],
  ["MONEY SUPPLY UP, FED SAYS", "FED", "fed"],
  ["FED ADDS STAFF IN BOSTON", "FED", "Fed"],
  ["She fed the horses.", "fed", "feed"],
  ["Fed by two rivers, the lake never dries.", "Fed", "feed"],
  ["The island's trade surplus narrow as imports rise.", "surplus", "surplus"],
  ["The menus have changed.", "menus", "menu"],
])("in %s the lemma of %s is %s", (text, word, lemma) => {
  const tokens = shippedEnglish.parse(text).tokens.filter(({ start, end }) => text.slice(start, end) === word);
  expect(new Set(tokens.map((token) => token.lemma))).toEqual(new Set([lemma]));
});

test.each([
  ["It opened on Monday, March 3, 1987 at 3:30 pm.", ["DATE Monday, March 3, 1987", "DATE 3:30 pm"]],
  ["It may close in May, or on 4 June, as in 1999.", ["DATE May", "DATE 4 June", "DATE 1999"]],
  ["It rose 4.5 per cent to $2.1 billion last year.", ["NUM 4.5 per cent", "NUM $2.1 billion", "DATE last year"]],
  ["No one saw the twenty-one boats three weeks ago.", ["NUM twenty-one", "DATE three weeks ago"]],
  ["It shipped 2000 tonnes on 2021-04-06.", ["NUM 2000 tonnes", "DATE 2021-04-06"]],
])("the dates and numbers of %s", (text, names) => {
  expect(shippedEnglish.names(text).map(({ start, end, label }) => `${label} ${text.slice(start, end)}`)).toEqual(
    names,
  );
});

test("names need no parser, and nothing is loaded before it is used", () => {
  const loaded: string[] = [];
  const english = new English((file) => {
    loaded.push(file);
    return loadShippedWeights(file);
  });
  expect(loaded).toEqual([]);
  english.names("Ila Brenn joined in May.");
  expect(loaded.sort()).toEqual(["census-names.bin.gz", "names.bin.gz", "similar-words.bin.gz"]);
});

test("a sentence of 10,000 words is cut at its commas, and keeps its tuples", SLOW, () => {
  const parse = shippedEnglish.parse("the firm bought a mill, ".repeat(2000));
  expect(parse.sentences.every(({ end }) => parse.text[end - 1] === ",")).toBe(true);
  const whole = findTuples(parse).filter(
    ({ subject, object }) => subject?.lemma === "firm" && object?.lemma === "mill",
  );
  expect(whole.length).toBeGreaterThan(1800);
});
