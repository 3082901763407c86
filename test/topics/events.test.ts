import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/package-file.js";
import { shippedEnglish } from "../../src/run/english.js";
import { digest, learnTopics, TopicLabeller, type TopicModel, withVerdicts } from "../../src/topics/index.js";
import { patternAsPhrase } from "../../src/topics/pattern.js";
import { fromJsonLines } from "../support/workspace.js";

const EMPTY: TopicModel = {
  method: "bootstrap",
  closed: false,
  topics: ["t"],
  documents: 0,
  seeds: [],
  rules: [],
  words: [],
};
const given = (...patterns: string[]) =>
  withVerdicts(EMPTY, { accepted: patterns.map((pattern) => ({ topic: "t", pattern })) });
const labeller = new TopicLabeller(given("v(buy)", "v(sell)", "v(acquire)", "v(steal)", "m(takeover) n(offer)"));
const events = (text: string, date?: string) => labeller.events(shippedEnglish.parse(text), { date });

test.each([
  ["Orvel Group bought Tarnco.", "stated"],
  ["Orvel Group said it had bought Tarnco.", "stated"],
  ["Orvel Group managed to buy Tarnco.", "stated"],
  ["Orvel Group agreed to buy Tarnco.", "planned"],
  ["Orvel Group will buy Tarnco.", "planned"],
  ["Orvel Group signed a letter of intent to buy Tarnco.", "planned"],
  ["ORVEL GROUP TO BUY TARNCO", "planned"],
  ["Orvel Group may buy Tarnco.", "possible"],
  ["Orvel Group is considering buying Tarnco.", "possible"],
  ["Orvel Group reportedly bought Tarnco.", "rumoured"],
  ["Orvel Group is rumoured to be buying Tarnco.", "rumoured"],
  ["Shares rose on speculation that Orvel Group will buy Tarnco.", "rumoured"],
])("%s is %s", (text, status) => {
  expect(events(text)).toMatchObject([{ status }]);
});

test.each([
  ["Orvel Group bought Tarnco on Monday.", "Monday", "sentence"],
  ["Orvel Group said on Monday that it had bought Tarnco.", "Monday", "sentence"],
  ["Stanhope Bank was acquired by Meridew Financial in June.", "June", "sentence"],
  ["4 March 2021\n\nOrvel Group has bought Tarnco.", "4 March 2021", "document"],
  ["Orvel Group reported a loss on Tuesday. The company has sold Tarnco.", "Tuesday", "document"],
  ["Orvel Group, which was founded in 1990, bought Tarnco.", null, null],
  ["Orvel Group bought Tarnco in three weeks.", null, null],
])("the date of %s is %s", (text, date, dateFrom) => {
  expect(events(text)).toMatchObject([{ date, dateFrom }]);
});

test("a record's date serves where the sentence has none", () => {
  const found = events("Orvel Group bought Tarnco. Vask Ltd sold a mill in May.", "2021-06-01");
  expect(found.map(({ date }) => date)).toEqual(["2021-06-01", "May"]);
});

test.each([
  ["Orvel Group made a profit. Elsby Foods Inc made a loss. It sold a mill.", "Elsby Foods Inc (It)"],
  [
    "Orvel Group made a loss. Analysts were not surprised. Prices had fallen. The company sold a mill.",
    "Orvel Group (The company)",
  ],
  ["Orvel Group made a loss. Orvel was not surprised. It sold a mill.", "Orvel Group (It)"],
  ["Ila Brenn met Oro Vask in May. She sold a mill.", "Ila Brenn (She)"],
  ["An investor group said it had met Orvel Corp. The group sold a mill.", "An investor group (The group)"],
])("in %s the seller is %s", (text, subject) => {
  expect(events(text)).toMatchObject([{ subject }]);
});

test("the company that is bought is not its buyer, and an event says whom its document is about", () => {
  expect(events("Tarnco Inc is for sale. Orvel Group wants to buy the company.")).toMatchObject([
    { object: "Tarnco Inc (the company)" },
  ]);
  expect(events("Elsby Corp warned its customers. Hackers stole their passwords, Elsby said.")).toMatchObject([
    { subject: "Hackers", about: "Elsby Corp" },
  ]);
});

test("mentions of one event give one row, and different events give one each", () => {
  const story = "ORVEL TO BUY TARNCO\n\nOrvel Group agreed to buy Tarnco. Orvel will acquire Tarnco on Friday.";
  expect(events(story)).toMatchObject([{ subject: "Orvel Group", date: "Friday", mentions: 3 }]);
  expect(events("Orvel Group bought Tarnco. Orvel Group bought Elsby Foods.")).toHaveLength(2);
  expect(events("Orvel Group bought 900 Tarnco shares. Orvel Group sold 200 Tarnco shares.")).toHaveLength(2);
  expect(events("Orvel and Vask bought Tarnco.")).toMatchObject([{ subject: "Orvel, Vask" }]);
});

test("an accepted noun rule gives no row with nobody in it, and takes its doer from its clause", () => {
  expect(events("Shareholders welcomed the takeover offer.")).toEqual([]);
  expect(events("Orvel Group made a takeover offer for Tarnco.")).toMatchObject([
    { subject: "Orvel Group", verb: "offer" },
  ]);
});

test("what a rejected rule matches does not come back under another rule", () => {
  const learned = { topic: "t", precision: 1, coverage: 50 };
  const model = { ...EMPTY, rules: [{ ...learned, pattern: "v(buy) io(on DATE)" }] };
  const parse = shippedEnglish.parse("Orvel Group bought Tarnco on Monday.");
  const rejecting = withVerdicts(model, { rejected: [{ topic: "t", pattern: "s(ORG) v(buy)" }] });
  expect([model, rejecting].map((each) => new TopicLabeller(each).events(parse).length)).toEqual([1, 0]);
});

test.each([
  ["s(ORG) v(acquire) o(ORG)", "COMPANY acquires COMPANY"],
  ["v(take over) io(because_of NUM)", "… takes over because of NUMBER"],
  ["s(PER) v(deny)", "PERSON denies"],
  ["s(ORG) o(stake)", "COMPANY … stake"],
  ["p(ORG) m(tender) n(offer) io(for ORG)", "COMPANY's tender offer for COMPANY"],
])("%s reads as %s", (pattern, phrase) => {
  expect(patternAsPhrase(pattern)).toBe(phrase);
});

const stories = fromJsonLines(readFileSync(packageFile("examples/news/stories.jsonl"), "utf8"));
const digests = stories.map(({ id, text }) => digest(id, shippedEnglish.parse(text)));
const seeded = (topics: string[], from: number) =>
  topics.flatMap((topic) =>
    digests
      .filter((_, at) => stories[at].labels[0] === topic)
      .slice(from, from + 5)
      .map((own) => ({ ...own, labels: [topic] })),
  );

test.each([0, 5, 10, 15])("takeovers do not swallow the appointments that nobody named (seeds from %i)", (from) => {
  const model = learnTopics([...digests, ...seeded(["takeovers", "recalls"], from)]);
  const own = new TopicLabeller(model);
  const appointments = stories.filter(({ labels }) => labels[0] === "appointments");
  expect(appointments.filter(({ text }) => own.labelText(text, shippedEnglish).topic !== null).length).toBeLessThan(3);
});

test("parsing only where a rule could match gives the same labels as parsing everything", () => {
  const learned = learnTopics([...digests, ...seeded(["takeovers", "recalls", "appointments"], 0)]);
  const patterns = ["s(ORG) o(ORG)", "v(step down)", "v(be) o(low)", "n(child)", "io(because_of risk)", "v(find)"];
  const models = [
    learned,
    withVerdicts(learned, {
      accepted: patterns.map((pattern) => ({ topic: "recalls", pattern })),
      rejected: learned.rules.slice(0, 2),
    }),
  ];
  const texts = stories.map(
    ({ text }, at) =>
      `${at % 3 ? "" : `${text.split(".")[0].toUpperCase()}\n\n`}${text} ${stories[(7 * at) % stories.length].text}`,
  );
  for (const own of models.map((model) => new TopicLabeller(model))) {
    for (const options of [{}, { rulesOnly: true }]) {
      expect(texts.map((text) => own.labelText(text, shippedEnglish, options))).toEqual(
        texts.map((text) => own.label(shippedEnglish.parse(text), options)),
      );
    }
  }
});
