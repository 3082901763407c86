import { beforeAll, expect, test } from "vitest";
import { contributions, matchesOf } from "../../src/fields/explain/evidence.js";
import { groundsInPatterns } from "../../src/fields/explain/reasons.js";
import { offLineOf } from "../../src/fields/rules/rule.js";
import {
  describeField,
  Extractor,
  explain,
  formatModel,
  shippedKnowledge as knowledge,
  learn,
  parseModel,
  parseRules,
  readDocuments,
  readExamples,
  reportPatterns,
  stopRules,
} from "../../src/node.js";
import { packageFile } from "../../src/package-file.js";

let [examples, model, extractor] = [];
const documents = [];

beforeAll(async () => {
  examples = (await readExamples([packageFile("examples/tagged")])).documents;
  for await (const batch of readDocuments([packageFile("examples/untagged")])) documents.push(...batch);
  model = parseModel(formatModel(learn(examples, documents, { knowledge })));
  extractor = new Extractor(model, { knowledge });
});

const fresh = {
  id: "new",
  text: "Flat at 4 Ash Road\nRent: £640 pcm\nDeposit: £700\nViewings: 2 May\nAvailable: 9 June\nContact: Victor Lisle\n",
};

test("taking away the first reason given lowers a value's score more than taking away the last", () => {
  let compared = 0;
  for (const document of [fresh, ...documents.slice(0, 2)]) {
    for (const { sentences, label, scores, ...span } of explain(extractor, document)) {
      const { scorer } = extractor.finder;
      const [first, after] = scorer.read(document).covering(span);
      const [matches] = matchesOf(model, [contributions(model, scorer, label, first, after)], knowledge);
      const grounds = groundsInPatterns(matches, { table: scorer.wholeTable(), first, after, exampleCount: 8 });
      /** The value's score as the decoder gets it, from a model without the patterns behind a sentence. */
      const scoreWithout = (sentence) => {
        const off = grounds.find((ground) => ground.sentence === sentence)?.matches.map(offLineOf) ?? [];
        const { scorer } = new Extractor(model, { knowledge, rules: parseRules(off.join("\n")) }).finder;
        scorer.read(document);
        const at = (position, role) =>
          scorer.scoreAt(position)[role * model.fields.length + model.fields.indexOf(label)];
        return Array.from({ length: after - first - 1 }, (_, n) => at(first + 1 + n, 1)).reduce(
          (a, b) => a + b,
          at(first, 0) + at(after, 2),
        );
      };
      const withoutEach = [sentences[0], sentences.at(-1)].map(scoreWithout);
      expect(withoutEach[0]).toBeLessThan(withoutEach[1]);
      expect(withoutEach[1]).toBeLessThan(scores.start + scores.inside + scores.end - 0.01);
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(10);
});

test("reasons are few, plain and true of the document and of the examples", () => {
  const squeezed = (text) => text.toLowerCase().replace(/\s/g, "");
  let counted = 0;
  for (const document of documents.slice(0, 25)) {
    for (const { sentences, lines, start, end, label } of explain(extractor, document)) {
      expect(new Set(sentences).size).toBe(sentences.length);
      expect(sentences.length).toBeLessThanOrEqual(4);
      expect(lines.join("\n")).not.toMatch(/\]\[|<\w|undefined/);
      for (const sentence of sentences) {
        const [, verb, words, count] =
          /^It (follows|comes before) "(.+)"(?:, as in (?:all )?(\d+))?/.exec(sentence) ?? [];
        const holds = (text, span) =>
          verb === "follows"
            ? squeezed(text.slice(0, span.start)).endsWith(squeezed(words))
            : squeezed(text.slice(span.end)).startsWith(squeezed(words));
        if (verb) expect(holds(document.text, { start, end }), sentence).toBe(true);
        if (!count) continue;
        const having = examples.filter(({ text, spans }) =>
          spans.some((tag) => tag.label === label && holds(text, tag)),
        );
        expect(having.length, sentence).toBe(Number(count));
        counted++;
      }
    }
  }
  expect(counted).toBeGreaterThan(30);
});

test("why not says first what was chosen instead, and the notation comes when asked for", () => {
  const ask = (more) => explain(extractor, fresh, { value: "2 May", field: "available", ...more })[0];
  expect(ask().sentences[0]).toBe('"9 June" was chosen as available instead.');
  expect(ask().sentences[1]).toMatch(/^It follows "Viewings:", while in \d of your 8 examples the value follows/);
  expect(ask().lines.join()).not.toContain("][");
  expect(ask({ patterns: true }).lines.join()).toContain("[available :][]");
  const [taken] = explain(extractor, fresh, { value: "Victor Lisle", field: "address" });
  expect(taken.sentences[1]).toBe('Here, "Victor Lisle" was chosen as contact.');
});

test("a value from a rule cites only that rule", () => {
  const rules = parseRules("always rent: Rent: [<in:money>+]", "my.rules");
  const [why] = explain(new Extractor(model, { knowledge, rules }), fresh, { value: "£640", patterns: true });
  expect(why.lines.slice(2)).toEqual(["  Your rule at my.rules:1 captures it (always rent: Rent: [<in:money>+])."]);
  expect(why).toMatchObject({ for: [], against: [], grounds: [] });
});

test("each field is described in a few plain lines", () => {
  expect(describeField(model, "rent")).toContain("It is written as an amount in all 8 of your examples.");
  expect(describeField(model, "address").join()).not.toContain("is written as");
});

test("each rule that is offered stops the wrong value, and none of the right ones", () => {
  const whole = { ...model, wholeExamples: examples };
  const values = extractor.extract(fresh);
  const date = values.find(({ label }) => label === "available");
  const offers = stopRules(extractor, fresh, date);
  expect(offers.map(({ about }) => about)).toEqual([
    'Never take what follows "Available:" as available',
    'Never take "9 June" as available',
  ]);
  for (const { rule } of offers) {
    const left = new Extractor(model, { knowledge, rules: parseRules(rule) }).extract(fresh);
    expect(left).toEqual(values.filter((value) => value !== date));
  }
  // Examples have this caption before right values.
  expect(stopRules(new Extractor(whole, { knowledge }), fresh, date)).toEqual(offers.slice(1));
});

test("a verifiable model has only what a person can check, and leads with patterns that are mostly right", () => {
  const short = learn(examples, documents, { knowledge, verifiable: true, maxPatterns: 12 });
  const patterns = reportPatterns(short);
  expect(patterns.filter(({ pattern }) => /like|<name|mention|seen|fifth/.test(pattern))).toEqual([]);
  for (const field of short.fields) {
    const [{ fires, right, weight }] = patterns.filter(({ label }) => label === field);
    expect(weight).toBeGreaterThan(0);
    expect(right / fires).toBeGreaterThan(0.3);
  }
  const found = new Extractor(short).extract(fresh).map(({ text }) => text);
  expect(found).toEqual(expect.arrayContaining(["£640", "9 June", "Victor Lisle"]));
});
