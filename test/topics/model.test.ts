import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/text/input-error.js";
import { formatTopicModel, parseTopicModel, TopicLabeller, withVerdicts } from "../../src/topics/index.js";
import { eventRow } from "../../src/topics/tables.js";
import { fuzzing } from "../support/fuzz.js";
import { parsed } from "./by-hand.js";

const FROZEN = readFileSync("test/fixtures/frozen/topics-v1.json", "utf8");
const labeller = new TopicLabeller(parseTopicModel(FROZEN));

const BOUGHT = `Orvel//PROPN/2/nsubj/B-ORG bought/buy/VERB/0/root Tarnco//PROPN/2/obj/B-ORG
  for//ADP/5/case cash//NOUN/2/obl on//ADP/7/case Monday//PROPN/2/obl/B-DATE`;
const HIRED = "It/it/PRON/3/nsubj never//ADV/3/advmod hired/hire/VERB/0/root Brenn//PROPN/3/obj/B-PER";
const SACKED = "Vask//PROPN/3/nsubj:pass/B-PER was/be/AUX/3/aux:pass sacked/sack/VERB/0/root";
const BID = `the//DET/2/det bid//NOUN/0/root by//ADP/4/case Elsby//PROPN/2/nmod/B-ORG
  for//ADP/6/case Tarnco//PROPN/2/nmod/B-ORG`;
const STOCK = "common//ADJ/2/amod stock//NOUN/0/root";

const rows = (sentences: string[], all = false) =>
  labeller.events(parsed(...sentences), { all }).map((event) => eventRow("a", event).slice(2, 9));

test("a model of version 1 opens whole, and labels as it did", () => {
  expect(JSON.parse(formatTopicModel(parseTopicModel(FROZEN)))).toEqual({
    ...JSON.parse(FROZEN),
    version: expect.any(Number),
  });
  expect(labeller.label(parsed(BOUGHT))).toEqual({
    topic: "deals",
    topics: ["deals"],
    confidence: 0.999,
    rule: "v(buy) o(ORG)",
    sentence: "Orvel bought Tarnco for cash on Monday",
  });
  expect(labeller.label(parsed("rain//NOUN/0/root"))).toMatchObject({ topic: null, rule: null });
});

test("seeds keep their topic, and a person's rule beats the words", () => {
  const seed = parsed("Brenn//PROPN/2/nsubj left/leave/VERB/0/root");
  expect(labeller.label(seed)).toMatchObject({ topic: "jobs", confidence: 1 });
  expect(labeller.label(seed, { rulesOnly: true })).toMatchObject({ topic: null });
  expect(labeller.label(parsed(BOUGHT, SACKED))).toMatchObject({ topic: "jobs", rule: "v(sack)" });
});

test("with rules alone, the first in the list decides, wherever it matches", () => {
  const label = labeller.label(parsed(HIRED, BOUGHT), { rulesOnly: true });
  expect(label).toMatchObject({ topic: "deals", confidence: 0.95, rule: "v(buy) o(ORG)" });
});

test("a clause is one event however many rules match, and a noun phrase reads like a clause", () => {
  expect(rows([BID, BOUGHT])).toEqual([
    ["n(bid) io(for ORG)", "Elsby", "bid", "Tarnco", null, "Monday", false],
    ["v(buy) o(ORG)", "Orvel", "buy", "Tarnco", "for cash", "Monday", false],
  ]);
});

test("a headline gives no row of its own where the story tells the same", () => {
  const headline = (buyer: string) => `${buyer}//PROPN/2/nsubj/B-ORG BUYS/buy/VERB/0/root TARNCO//PROPN/2/obj/B-ORG`;
  const buyers = (first: string, all = false) => rows([first, BOUGHT], all).map(([, subject]) => subject);
  expect(buyers(headline("ORVEL"))).toEqual(["Orvel"]);
  expect(buyers(headline("ORVEL"), true)).toEqual(["ORVEL", "Orvel"]);
  expect(buyers(headline("ELSBY"))).toEqual(["ELSBY", "Orvel"]);
});

test("a date makes an event of a clause only beside a name", () => {
  const model = parseTopicModel(FROZEN.replace("s(ORG) v(buy)", "v(buy) io(in DATE)"));
  const events = (subject: string) =>
    new TopicLabeller(model).events(parsed(`${subject} bought/buy/VERB/0/root in//ADP/4/case May//PROPN/2/obl/B-DATE`));
  expect(events("Orvel//PROPN/2/nsubj/B-ORG")).toMatchObject([{ subject: "Orvel", date: "May" }]);
  expect(events("people//NOUN/2/nsubj")).toEqual([]);
});

test("a supporting rule finds events, and labels on its own only once a person accepts it", () => {
  const model = parseTopicModel(FROZEN.replace('"precision":0.75', '"supporting":true,"precision":0.75'));
  const document = parsed(HIRED);
  expect(new TopicLabeller(model).label(document, { rulesOnly: true }).topic).toBeNull();
  expect(new TopicLabeller(model).events(document)).toMatchObject([{ rule: "v(hire) o(PER)" }]);
  const accepted = withVerdicts(model, { accepted: [{ topic: "jobs", pattern: "v(hire) o(PER)" }] });
  expect(new TopicLabeller(accepted).label(document, { rulesOnly: true }).topic).toBe("jobs");
});

test("a pronoun is shown with what it probably stands for, and negation is marked", () => {
  expect(rows([BOUGHT, HIRED])).toContainEqual(["v(hire) o(PER)", "Orvel (It)", "hire", "Brenn", null, "Monday", true]);
});

test("a match in which nobody does anything is listed only on request, unless the rule is a person's", () => {
  expect(rows([STOCK, SACKED]).map(([rule]) => rule)).toEqual(["v(sack)"]);
  expect(rows([STOCK, SACKED], true).map(([rule]) => rule)).toEqual(["m(common) n(stock)", "v(sack)"]);
});

test.each([
  ["gleanery-topics", "gleanery-fields", "m.json: This is not a topic model"],
  ['"version": 1', '"version": 99', "has version 99"],
  ["v(sack)", "verb(sack)", 'm.json:9: "verb" is not a role'],
  [
    '"topic":"jobs","pattern":"v(hire)',
    '"topic":"job","pattern":"v(hire)',
    'm.json:12: This topic model is damaged: rules[3] has the unknown topic "job"',
  ],
  ['["buy",1.5,1,0]', '["buy",1.5,1]', "m.json:21: This topic model is damaged: words[1]"],
])("a model with %s changed to %s is refused", (from, to, message) => {
  expect(() => parseTopicModel(FROZEN.replace(from, to), "m.json")).toThrow(message);
});

test("a damaged model gives a clear error, or labels with a confidence from 0 to 1", () => {
  const pieces = FROZEN.match(/"[^"]*"|[\d.-]+|[\s\S]/g)!;
  const others = fc.constantFrom(...new Set(pieces), "", "null", "1e999", "-1", '"__proto__"', "[]", "{}");
  const document = parsed(BOUGHT, BID);
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(pieces.length - 1), others), { minLength: 1, maxLength: 2 }), (changes) => {
      const replaced = new Map(changes);
      try {
        const damaged = new TopicLabeller(
          parseTopicModel(pieces.map((piece, at) => replaced.get(at) ?? piece).join("")),
        );
        expect(Math.abs(damaged.label(document).confidence - 0.5)).toBeLessThanOrEqual(0.5);
        damaged.events(document);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    fuzzing(),
  );
});
