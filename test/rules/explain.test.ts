import { expect, test } from "vitest";
import { Extractor, explain, learn, parseRules } from "../../src/index.js";

const ask = (rules, text, value) =>
  explain(new Extractor(undefined, { rules: parseRules(rules) }), { id: "a", text }, { value });

test.each([
  ["Room Teal 4", "Teal 4", [{ expected: ":", found: undefined }]],
  ["Room: the Teal 4", "Teal 4", [{ expected: undefined, found: "the" }]],
  ["Room: teal 4", "teal 4", [{ expected: "<caps>", found: "teal" }]],
  ["Room: Teal\n4", "Teal 4", [{ expected: "<num> on the same line", found: "4" }]],
])("the nearest rule says what %j lacks", (text, value, mismatches) => {
  const [explanation] = ask("always day: on [<num> May]\nalways room: Room: [<caps> <num>]", text, value);
  expect(explanation).toMatchObject({ label: "room", isValue: false, nearest: [{ line: 2, mismatches }] });
});

test("a value that lost to another rule's names it", () => {
  const [explanation] = ask("always room: Teal\nalways room: Teal <num>", "Teal 4", "Teal");
  expect(explanation).toMatchObject({ reason: { cause: "rule", line: 2 }, rivals: [{ text: "Teal 4" }] });
});

test("a value that is not in the text is a clear error", () => {
  expect(() => ask("always room: Teal", "Teal 4", "Tea")).toThrow('a: The text does not hold "Tea"');
});

const examples = ["Plum 9", "Gold 2", "Sage 3"].map((room, n) => ({
  id: `t${n}`,
  text: `Room: ${room}\nDesk: Oak ${n}`,
  spans: [{ start: 6, end: 12, label: "room" }],
}));
const fresh = { id: "new", text: "Room: Teal 4\nDesk: Elm 7" };

test.each(["weighted", "tplex"])("%s explanations agree with the answer and with the scorer", (method) => {
  const extractor = new Extractor(learn(examples, [fresh], { method }));
  const explanations = explain(extractor, fresh, { top: 1e6 });
  expect(explanations).toMatchObject(extractor.extract(fresh));
  const [{ text, scores, for: speaking, against }] = explanations;
  expect(text).toBe("Teal 4");
  const at = extractor.finder.scorer.scoreAt(2);
  expect(scores.start).toBeCloseTo(at[0] - at[extractor.fields.length], 3);
  const total = [...speaking, ...against].reduce((sum, { contribution }) => sum + contribution, 0);
  expect(total).toBeCloseTo(scores.start + scores.inside + scores.end);
  expect(explain(extractor, fresh, { value: "Teal" })).toMatchObject([
    { isValue: false, rivals: [{ text: "Teal 4" }] },
  ]);
});

test("an example's tags win over rules, but not in a field that only the rules have", () => {
  const rules = parseRules("always room: Oak <num>\nnever room: Plum 9\nalways desk: Oak <num>");
  const verdicts = explain(new Extractor(learn(examples, []), { rules }), examples[0]);
  expect(verdicts.map(({ label, text, reason }) => [label, text, reason.cause])).toEqual([
    ["room", "Plum 9", "tagged"],
    ["desk", "Oak 0", "always"],
    ["room", "Oak 0", "not-tagged"],
  ]);
});
