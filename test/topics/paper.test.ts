import { expect, test } from "vitest";
import { evaluateTopics } from "../../src/evaluate/topics/indirect.js";
import { settleJudgements } from "../../src/evaluate/topics/judges.js";
import { Matrix } from "../../src/numeric/matrix.js";
import { learnTopics, parseSeedRules } from "../../src/topics/index.js";
import { naiveBayesRound } from "../../src/topics/learn/classifiers.js";
import { tabulateWords } from "../../src/topics/learn/corpus.js";
import { criterionScore, DecisionList, strength } from "../../src/topics/learn/cotrain.js";
import { PatternTable } from "../../src/topics/learn/pattern-table.js";
import { printRule } from "../../src/topics/model.js";
import { made } from "./by-hand.js";

test("the criteria give the scores worked out by hand", () => {
  // Of 100 documents, 20 have the topic and 10 the pattern; 8 have both.
  const table = { a: 8, b: 2, c: 12, d: 78 };
  expect(criterionScore("riloff", table)).toBeCloseTo(1.66355); // 0.8 · ln 8
  expect(criterionScore("chi2", table)).toBeCloseTo(25); // 100 · (624 − 24)² / (20 · 80 · 10 · 90)
  expect(criterionScore("mi", table)).toBeCloseTo(1.38629); // ln(800 / 200)
  expect(criterionScore("collins", table)).toBeUndefined();
  expect(criterionScore("collins", { a: 39, b: 1, c: 5, d: 55 })).toBe(40);
  expect(strength({ right: 8, labelled: 10 }, 5)).toBe(0.6); // (8 + 1) / (10 + 5)
});

test("a precision exactly on the threshold is not enough", () => {
  expect(criterionScore("collins", { a: 19, b: 1, c: 0, d: 9 })).toBeUndefined();
  for (const criterion of ["riloff", "chi2", "mi"] as const) {
    expect(criterionScore(criterion, { a: 5, b: 5, c: 0, d: 9 })).toBeUndefined();
  }
});

test("a round of Naive Bayes gives the chances worked out by hand", () => {
  const texts = ["goal goal team", "team", "bank team", "goal bank"];
  const { counts } = tabulateWords(texts.map((words, at) => made(`${at}`, words)));
  const shares = naiveBayesRound(counts, Matrix.ofLabels(Int32Array.of(0, 0, 1, -1), 2));
  // Sport: 3/5 · 3/7 · 1/7 = 9/245. Money: 2/5 · 1/5 · 2/5 = 4/125.
  expect(shares.row(3)[0]).toBeCloseTo(9 / 245 / (9 / 245 + 4 / 125), 5);
});

test("a round of the list takes each topic's three best, and the strongest rule labels a document", () => {
  const verbs = ["abcd", "abcd", "abc", "ab", "a", "zd", "z", "z", "z", "cz", "az", ""];
  const labels = Int32Array.of(0, 0, 0, 0, 0, 1, 1, 1, 1, -1, -1, -1);
  const documents = verbs.map((own, at) =>
    made(
      `${at}`,
      "",
      [...own].map((verb) => `s(ORG),v(${verb})`),
    ),
  );
  const table = new PatternTable(documents, false);
  const list = new DecisionList(table, 2, "riloff", () => false);
  const listed = () => list.rules.map(({ pattern, topic }) => `${table.print(pattern).at(-2)}${topic}`);
  list.grow(labels);
  expect(listed()).toEqual(["a0", "b0", "z1", "c0"]);
  // Strengths: a 6/7, z 5/6, c 4/5.
  expect([...list.label(labels).slice(9)]).toEqual([1, 0, -1]);
  expect(list.grow(labels)).toBe(true);
  expect(listed().slice(4)).toEqual(["d0"]);
  expect(list.grow(labels)).toBe(false);
});

const pile = [
  made("a1", "goal team", ["v(score),o(goal)"], ["sport"]),
  made("a2", "goal match", ["v(score),o(goal)", "v(win),o(match)"]),
  made("a3", "match team", ["v(win),o(match)"]),
  made("a4", "team goal", ["v(sack),o(coach)"]),
  made("a5", "team match", ["v(sack),o(coach)"]),
  made("b1", "bank rate", ["v(cut),o(rate)"], ["money"]),
  made("b2", "bank loan", ["v(cut),o(rate)"]),
];

test("the list reaches patterns through shared documents, and co-training those that only words lead to", () => {
  const rulesOf = (method: "bootstrap" | "cotrain") => learnTopics(pile, { method, closed: true }).rules.map(printRule);
  expect(rulesOf("bootstrap")).toEqual(["money: v(cut) o(rate)", "sport: v(score) o(goal)", "sport: v(win) o(match)"]);
  expect(rulesOf("cotrain").toSorted()).toEqual([...rulesOf("bootstrap"), "sport: v(sack) o(coach)"].sort());
});

test("seed rules stand in for seed documents", () => {
  const seedRules = parseSeedRules("sport: v(score)\nmoney: o(rate) v(cut)");
  const unlabelled = pile.map((document) => ({ ...document, labels: [] }));
  expect(learnTopics(unlabelled, { method: "bootstrap", closed: true, seedRules }).rules).toMatchObject([
    { topic: "sport", pattern: "v(score)", given: true, coverage: 2 },
    { topic: "money", pattern: "v(cut) o(rate)", given: true, coverage: 2 },
    { topic: "sport", pattern: "v(score) o(goal)" },
    { topic: "sport", pattern: "v(win) o(match)" },
  ]);
});

test("the indirect evaluation takes precision over answers and recall over labels", () => {
  const training = pile.map((one) => ({ ...one, labels: [one.id < "b" ? "sport" : "money"], split: "train" }));
  const unseen = [
    made("right", "", ["v(score),o(goal)"], ["sport"]),
    made("one of two", "", ["v(cut),o(rate)"], ["sport", "money"]),
    made("wrong", "", ["v(win),o(match)"], ["money"]),
    made("missed", "", [], ["money"]),
  ].map((one) => ({ ...one, split: "test" }));
  const options = { learners: [{ method: "bootstrap" }], seeds: { share: 1 }, closed: true } as const;
  expect(evaluateTopics([...training, ...unseen], options)).toMatchObject({
    folds: 1,
    tested: 4,
    learners: [{ curve: [{ rules: 4, precision: 2 / 3, recall: 2 / 5, f1: 1 / 2 }] }],
  });
});

test("a disputed rule falls if it occurs once in a document of another topic", () => {
  const judged = (pattern: string, first: boolean, second: boolean) =>
    ({ topic: "sport", pattern, verdicts: [first, second] }) as const;
  const result = settleJudgements(
    [
      judged("v(win)", true, false),
      judged("v(score)", false, true),
      judged("v(cut)", true, true),
      judged("v(sack)", false, false),
      judged("o(goal)", true, true),
    ],
    [...pile, made("b3", "", ["v(win),o(contract)"], ["money"])],
  );
  expect(result.rules.map(({ relevant }) => relevant)).toEqual([false, true, true, false, true]);
  expect(result.rules[0]!.counterexample).toBe("b3");
  expect(result).toMatchObject({ agreement: 0.6, precision: 0.6 });
  expect(result.kappa).toBeCloseTo((0.6 - 0.52) / 0.48);
});
