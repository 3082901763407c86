import { expect, test } from "vitest";
import { Matrix } from "../../src/numeric/matrix.js";
import { findNeighbours } from "../../src/numeric/neighbours.js";
import { seededRandom } from "../../src/numeric/random.js";
import { type Digest, formatTopicModel, learnTopics, TopicLearner, type TopicModel } from "../../src/topics/index.js";
import { ridgeRegression } from "../../src/topics/learn/classifiers.js";
import { tabulateWords } from "../../src/topics/learn/corpus.js";
import { wordsOf } from "../../src/topics/learn/digest.js";
import { orthonormaliseColumns } from "../../src/topics/learn/graph.js";
import { PatternTable } from "../../src/topics/learn/pattern-table.js";
import { findCandidates, markSupporting } from "../../src/topics/learn/rule-selection.js";
import { TOPIC_METHODS } from "../../src/topics/names.js";
import { TopicScorer } from "../../src/topics/scorer.js";
import { made } from "./by-hand.js";

function randomPoints(rows: number, columns: number) {
  const [points, random] = [new Matrix(rows, columns), seededRandom(1)];
  points.values.set(points.values.map(() => random() - 0.5));
  return points.normaliseRows();
}

test("nearly all true neighbours are found, from far fewer comparisons than there are pairs", () => {
  const points = randomPoints(4000, 10);
  let comparisons = 0;
  const counting = Object.assign(Object.create(points), {
    dot: (row: number, _: Matrix, other: number) => {
      comparisons++;
      return points.dot(row, points, other);
    },
  });
  const neighbours = findNeighbours(counting, 15, seededRandom(2));
  expect(comparisons).toBeLessThan(4000 * 500);
  let found = 0;
  for (let point = 0; point < 50; point++) {
    const others = Array.from({ length: 4000 }, (_, other) => other).filter((other) => other !== point);
    const nearest = others.sort((a, b) => points.dot(point, points, b) - points.dot(point, points, a)).slice(0, 15);
    found += nearest.filter((other) => neighbours.of(point).includes(other)).length;
  }
  expect(found / (50 * 15)).toBeGreaterThan(0.95);
});

test("columns become orthonormal, and those beyond the rank become zero", () => {
  const basis = orthonormaliseColumns(randomPoints(3, 5));
  for (let first = 0; first < 5; first++) {
    for (let second = 0; second < 5; second++) {
      const dot = [0, 1, 2].reduce((sum, row) => sum + basis.row(row)[first]! * basis.row(row)[second]!, 0);
      expect(dot).toBeCloseTo(first === second && first < 3 ? 1 : 0, 4);
    }
  }
});

test("ridge regression solves its normal equations", () => {
  const { weights } = tabulateWords(["a b", "b c c", "c d", "a e"].map((words) => made(words, words)));
  const targets = Matrix.ofLabels(Int32Array.of(0, 0, 1, 1), 2);
  const solution = ridgeRegression(weights, targets);
  const fitted = weights.transposedTimes(weights.times(solution)).values;
  weights.transposedTimes(targets).values.forEach((wanted, at) => {
    expect(fitted[at]! + solution.values[at]!).toBeCloseTo(wanted, 4);
  });
});

/** Documents on eight subjects in turn. Half of the words are a subject's own, and half common to all. */
function stories(count: number, seed: number, seeded: number[] = []): Digest[] {
  const random = seededRandom(seed);
  const pick = (choices: number) => Math.floor(random() * choices);
  return Array.from({ length: count }, (_, at) => {
    const subject = at % 8;
    const words = Array.from({ length: 24 }, (_, word) =>
      word % 2 ? `t${subject}w${pick(60)}` : `common${pick(200)}`,
    );
    const clauses = [`s(ORG),v(verb${subject}),o(thing${subject}x${pick(3)})`, `s(ORG),v(say),o(word${pick(9)})`];
    return made(`${seed}-${at}`, words.join(" "), clauses, at < 24 && seeded.includes(subject) ? [`t${subject}`] : []);
  });
}

function accuracy(model: TopicModel) {
  const scorer = new TopicScorer(model);
  const right = stories(200, 9).filter((story, at) => {
    const wanted = model.topics.find((topic) => topic === `t${at % 8}`);
    return scorer.decide(wordsOf(story)).topics[0] === wanted;
  });
  return right.length / 200;
}

const ALL = [0, 1, 2, 3, 4, 5, 6, 7];

test.each([
  ["all topics, closed", ALL, true],
  ["all topics, open", ALL, false],
  ["three topics of eight", [1, 4, 6], false],
  ["one topic of eight", [2], false],
])("three seeds each are enough to label unseen documents: %s", (_, seeded, closed) => {
  expect(accuracy(learnTopics(stories(480, 1, seeded), { closed }))).toBeGreaterThan(0.97);
});

test.each(TOPIC_METHODS)("%s learns no rule for the subjects that have no seeds", (method) => {
  const { rules } = learnTopics(stories(480, 1, [2]), { method });
  expect(rules.length).toBeGreaterThan(0);
  expect(rules.filter(({ pattern }) => !/(verb|thing)2/.test(pattern))).toEqual([]);
});

test("the default's list has each topic's mark before any variant, and no rule that could never decide", () => {
  const { rules } = learnTopics(stories(480, 1, ALL), { closed: true });
  const patterns = rules.map(({ pattern }) => pattern);
  expect(patterns.slice(0, 8).sort()).toEqual(ALL.map((subject) => `s(ORG) v(verb${subject})`));
  expect(patterns.filter((pattern) => /s\(ORG\) v\(verb.\) o|say/.test(pattern))).toEqual([]);
});

/** 40 documents of topic 0, then 160 with the label `other`. Each has the clauses that `clausesOf` gives it. */
function pileOf(other: number, clausesOf: (at: number) => (string | false)[]) {
  const labels = Int32Array.from({ length: 200 }, (_, at) => (at < 40 ? 0 : other));
  const documents = Array.from(labels, (_, at) => made(`${at}`, "", clausesOf(at).filter(Boolean) as string[]));
  return { labels, table: new PatternTable(documents, false) };
}

test("a precise rule that would add only documents of no topic is supporting, unless the pile is closed", () => {
  const { labels, table } = pileOf(1, (at) => [at < 38 && "s(ORG),v(buy)", (at < 20 || at > 197) && "v(pay),o(NUM)"]);
  const choices = [0, 1].map((pattern) => ({ pattern, topic: 0 }));
  const marks = (topicCount: number) =>
    markSupporting(choices, table, labels, topicCount).map((rule) => rule.supporting);
  expect(marks(1)).toEqual([undefined, true]);
  expect(marks(2)).toEqual([undefined, undefined]);
});

test("a pattern found only at a topic's edge is no rule", () => {
  const { labels, table } = pileOf(1, (at) => [at < 20 && "s(ORG),v(buy)", at >= 20 && at < 40 && "v(file),o(suit)"]);
  const remoteness = Float64Array.from(labels, (_, at) => (at < 20 ? at / 20 : 1));
  const candidates = findCandidates(table, { labels, remoteness }, { words: [] }, 1);
  expect(candidates.map(({ pattern }) => table.print(pattern))).toEqual(["s(ORG) v(buy)"]);
});

test("a rejected rule takes its near-copies with it and leaves the others, and an accepted one comes first", () => {
  const { rules } = learnTopics(stories(480, 1, [2, 3]), {
    rejected: [{ topic: "t2", pattern: "v(verb2) o(thing2x1)" }],
    accepted: [{ topic: "t2", pattern: "o(thing2x0)" }],
  });
  expect(rules[0]).toMatchObject({ pattern: "o(thing2x0)", given: true });
  expect(rules.filter(({ pattern }) => pattern.includes("thing2x1"))).toEqual([]);
  expect(rules.map(({ pattern }) => pattern)).toContain("s(ORG) v(verb3)");
});

test("neither the order of the documents nor copies of them change the model", () => {
  const pile = stories(160, 1, [1, 2]);
  expect(formatTopicModel(learnTopics([...pile.toReversed(), ...pile.slice(50)]))).toBe(
    formatTopicModel(learnTopics(pile)),
  );
});

test.each(TOPIC_METHODS)("%s copes with a pile of nothing but one seed or two, whatever the names", (method) => {
  const seeds = [made("a", "constructor", [], ["__proto__"]), made("b", "__proto__", [], ["constructor"])];
  for (const pile of [seeds, seeds.slice(1), [...seeds, made("c", "")]]) {
    const model = learnTopics(pile, { method });
    expect(model.seeds.map(({ topic }) => topic)).toEqual(pile.flatMap(({ labels }) => labels));
    expect(model.words.flatMap(([, ...numbers]) => numbers).filter((number) => !Number.isFinite(number))).toEqual([]);
  }
});

test("a topic whose seeds have no words, an unknown criterion and too many topics are named", () => {
  expect(() => learnTopics([made("a", "goal", [], ["sport"]), made("b", "", [], ["money"])])).toThrow(
    '"money" has no seeds',
  );
  expect(() => learnTopics(stories(8, 1, ALL), { criterion: "gini" as never })).toThrow('"gini" is not a criterion');
  expect(() => learnTopics(stories(501, 1).map((story) => ({ ...story, labels: [story.id] })))).toThrow(
    "the limit is 500",
  );
});

/** The first two subjects share most of their own words. */
const neighbours = (seeded = [0]) =>
  stories(480, 1, seeded).map((story) => ({
    ...story,
    words: story.words.replace(/t1w(\d+)/g, (word, n) => (n < 55 ? `t0w${n}` : word)),
  }));
const taken = (model: TopicModel, subject: number) => {
  const scorer = new TopicScorer(model);
  const own = neighbours().filter((_, at) => at % 8 === subject);
  return own.filter((story) => scorer.decide(wordsOf(story)).topics.includes("t0")).length / own.length;
};

test("a rejected rule counts against its documents", () => {
  const rejected = ["s(ORG) v(verb1)", ...[0, 1, 2].map((n) => `v(verb1) o(thing1x${n})`)].map((pattern) => ({
    topic: "t0",
    pattern,
  }));
  const [before, after] = [learnTopics(neighbours()), learnTopics(neighbours(), { rejected })];
  expect(taken(before, 1)).toBeGreaterThan(0.4);
  expect(taken(after, 1)).toBeLessThan(taken(before, 1) / 2);
  expect(after.rules.filter(({ pattern }) => /(verb|thing)1/.test(pattern))).toEqual([]);
});

test("questions go to a topic's edge, never to a seed, and an answer of none is kept", () => {
  const pile = neighbours();
  const asked = new TopicLearner(pile).suggest(12);
  expect(new Set(asked).size).toBe(12);
  expect(pile.filter(({ id, labels }) => asked.includes(id) && labels.length > 0)).toEqual([]);
  const answered = pile.map((story, at) => (asked.includes(story.id) && at % 8 > 0 ? { ...story, none: true } : story));
  const model = learnTopics(answered);
  expect(model.seeds.filter(({ topic }) => topic === null)).toHaveLength(answered.filter(({ none }) => none).length);
  expect(taken(model, 1)).toBeLessThan(taken(learnTopics(pile), 1));
});

test("clusters are of one subject each, without seeds, and there are some before any topic is named", () => {
  for (const seeded of [[], [2]]) {
    const clusters = new TopicLearner(stories(160, 1, seeded)).clusters();
    const subjects = clusters.map(({ samples }) => new Set(samples.map((id) => Number(id.slice(2)) % 8)));
    expect(subjects.filter(({ size }) => size === 1).length).toBeGreaterThanOrEqual(5);
    expect(
      clusters
        .flatMap(({ samples }) => samples)
        .filter((id) => seeded.length > 0 && ["1-2", "1-10", "1-18"].includes(id)),
    ).toEqual([]);
  }
});

test.each([true, false])(
  "a document on two subjects gets both topics, and one on one gets one (closed: %s)",
  (closed) => {
    const scorer = new TopicScorer(learnTopics(stories(480, 1, ALL), { closed }));
    const unseen = stories(80, 9).map((story) => wordsOf(story));
    const both = unseen.slice(1).filter((words, at) => scorer.decide([...words, ...unseen[at]!]).topics.length === 2);
    expect(both.length).toBeGreaterThan(70);
    expect(unseen.filter((words) => scorer.decide(words).topics.length > 1)).toEqual([]);
  },
);
