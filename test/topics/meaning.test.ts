import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/numeric/random.js";
import { packageFile } from "../../src/package-file.js";
import { formatTopicModel, learnTopics, parseTopicModel, TopicLabeller } from "../../src/topics/index.js";
import { realEncoder } from "../support/encoder.js";
import { fromJsonLines, toJsonLines, workspace } from "../support/workspace.js";
import { made, parsed } from "./by-hand.js";

const folder = await realEncoder();

test("vectors find a topic that the words do not show, and label a text of unknown words alone", () => {
  const random = seededRandom(1);
  const vectorOf = (subject: number) =>
    Float32Array.from({ length: 8 }, (_, at) => Number(at === subject) + (random() - 0.5) / 4);
  const noise = () => Array.from({ length: 8 }, () => `w${Math.floor(random() * 40)}`).join(" ");
  const pile = Array.from({ length: 200 }, (_, at) => ({
    ...made(`${at}`, noise(), [], at < 40 && at % 4 === 0 ? ["t"] : []),
    vector: vectorOf(at % 4),
  }));
  const model = parseTopicModel(formatTopicModel(learnTopics(pile, { encoder: { name: "made-up", digest: "0" } })));
  const labeller = new TopicLabeller(model);
  for (const word of ["w1", "Regen"]) {
    const document = parsed(`${word}//NOUN/0/root`);
    expect([0, 1, 2].map((subject) => labeller.label(document, { vector: vectorOf(subject) }).topic)).toEqual([
      "t",
      null,
      null,
    ]);
    expect(() => labeller.label(document)).toThrow("sentence vector");
  }
});

test.skipIf(!folder)("descriptions alone find stories of their topics", async () => {
  const stories = fromJsonLines(readFileSync(packageFile("examples/news/stories.jsonl"), "utf8"));
  const here = workspace({ "stories.jsonl": toJsonLines(stories.map(({ id, text }) => ({ id, text }))) });
  const described = ["takeovers: one company buys another", "recalls: a faulty product is withdrawn from sale"].flatMap(
    (text) => ["--describe", text],
  );
  await here.output(["topics", "learn", "stories.jsonl", "--meaning", ...described, "--jobs", "1", "-o", "m.json"]);
  const labels = fromJsonLines(await here.output("topics label stories.jsonl -m m.json --jobs 1 --to jsonl"));
  const found = labels.flatMap(({ topic }, at) => (topic === null ? [] : stories[at].labels.includes(topic)));
  // A description shows where a topic lies, and not how far it reaches.
  expect(found.length).toBeGreaterThan(20);
  expect(found.filter((isRight) => !isRight).length).toBeLessThan(3);
});
