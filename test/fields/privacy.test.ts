import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Extractor, formatModel, learn, listPatterns, parseModel, reportPatterns } from "../../src/index.js";
import { shippedKnowledge } from "../../src/node.js";
import { packageFile } from "../../src/package-file.js";
import { workspace } from "../support/workspace.js";

const rare = (n, stem) => `${stem}${"bcdfghjk"[n % 8]}o${"lmnprs"[Math.floor(n / 8)]}`;
const letter = (name, n) =>
  `Patient: ${name}\nThe ward has asked for a further visit by ${name}\nWe noted ${rare(n, "ail")} and ${n % 5} other things\nPatient: ${name}\n`;
const examples = ["Ila", "Oro", "Pim", "Una", "Teo"].map((name, n) => {
  const text = letter(name, 40 + n);
  const spans = [...text.matchAll(new RegExp(name, "g"))].map(({ index }) => ({
    start: index,
    end: index + 3,
    label: "who",
  }));
  return { id: `/home/clinic/letter-${n}.txt`, text, spans };
});
const documents = Array.from({ length: 30 }, (_, n) => ({
  id: `/home/clinic/new-${n}`,
  text: letter(rare(n, "Zu"), n),
}));

test.each([{}, { maxPatterns: 5 }, { method: "tplex" }])(
  "a model learned with %j holds nothing of one document",
  (options) => {
    const saved = formatModel(learn(examples, documents, options));
    const words = documents.flatMap((_, n) => [rare(n, "zu"), rare(n, "ail")]);
    const secrets = [...words, "clinic", "has asked for a further", "patient: ila"];
    expect(secrets.filter((secret) => saved.toLowerCase().includes(secret))).toEqual([]);
    const extractor = new Extractor(parseModel(saved));
    expect(extractor.extract(documents[7])[0].text).toBe(rare(7, "Zu"));
    expect(extractor.extract({ id: "moved", text: examples[1].text })).toMatchObject(
      examples[1].spans.map((span) => ({ ...span, confidence: 1 })),
    );
    expect(extractor.exampleFor({ id: "", text: examples[1].text.replace("ward", "wadr") })).toBeUndefined();
  },
);

test("a saved model's counts and list are those of its examples", () => {
  const model = learn(examples, documents, { quick: true });
  const saved = parseModel(formatModel(model));
  for (const report of [reportPatterns, listPatterns]) {
    expect(report(saved)).toEqual(report(model).map((pattern) => ({ ...pattern, examples: [] })));
  }
  const caption = reportPatterns(saved).find(({ pattern, role }) => pattern === "[patient :][]" && role === "start");
  expect(caption).toMatchObject({ fires: 10, right: 10 });
});

test("copies of one text keep their own tags, and typed corrections stay", () => {
  const text = "Room: Teal 4 or Plum 9";
  const copies = [
    { id: "a", text, spans: [{ start: 6, end: 12, label: "room" }] },
    { id: "b", text, spans: [{ start: 16, end: 22, label: "room" }] },
    { id: "c", text, spans: [], overrides: [{ start: 0, end: 0, label: "room", text: "none" }] },
  ];
  const extractor = new Extractor(parseModel(formatModel(learn(copies, [], { quick: true }))));
  expect(["a", "b", "c", "d"].map((id) => extractor.extract({ id, text })[0].text)).toEqual([
    "Teal 4",
    "Plum 9",
    "none",
    "Teal 4",
  ]);
});

test("a model of version 1 still cites its examples, and is saved without them", () => {
  const model = parseModel(readFileSync(packageFile("test/fixtures/frozen/fields-1/tplex.json"), "utf8"));
  const [example] = model.wholeExamples;
  expect(listPatterns(model, { knowledge: shippedKnowledge })[0].examples).not.toEqual([]);
  const saved = formatModel(model);
  expect(saved).not.toContain(JSON.stringify(example.text));
  expect(new Extractor(parseModel(saved), { knowledge: shippedKnowledge }).exampleFor(example).spans).toEqual(
    example.spans,
  );
});

test("`learn` says what the file holds, and only --examples shows passages", async () => {
  const w = workspace({ "a.txt": "Room: <room>Teal 4</room>\n", "b.txt": "Room: <room>Plum 9</room>\n" });
  expect((await w.run("learn -e a.txt -e b.txt -o m.json")).stderr).toContain("no document's text or name");
  expect(await w.output("rules m.json")).not.toContain("«");
  expect(await w.output("rules m.json -e a.txt -e b.txt")).toContain("Room: «Teal 4»");
});
