import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ruleLine } from "../../src/fields/rules/rule.js";
import { Extractor, explain, InputError, parseRules } from "../../src/index.js";
import { fuzzing } from "../support/fuzz.js";

const extractorOf = (text) => new Extractor(undefined, { rules: parseRules(text, "my.rules") });
const found = (rules, text) =>
  extractorOf(rules)
    .extract({ id: "a", text })
    .map((value) => value.text);

test.each([
  ["alwasy room: x", "is not a rule"],
  ["always room: [<cpas>]", "<cpas> is not a token class"],
  ["always room: [<caps>", "ends before its ]"],
  ["always room: (a | b", "ends before its )"],
  ["always room: a [] b", "no value"],
  ["always room: [a] [b]", "one [value]"],
  ["always room: Order #[<num>]", "A comment needs a line of its own"],
  ["always room: Tel +44", "right behind"],
  ["always room: (a?)*", "may be empty"],
  ["always room: a{3,2}", "no repeat"],
  ["always room: (a{99}){99}", "more than 1000 pieces"],
  [`always room: ${"(".repeat(50_000)}`, "more than 20 deep"],
  ["always room: Room: [...]", "Nothing says where ... ends"],
  ["always room: [a <edge>]", "<edge>"],
  ["always room: <list:towns>", "<list:towns> names a list that is missing"],
  ["off middle of room: [a][]", '"middle" is not'],
  ["off start of room: [a]", "not a pattern"],
])("a mistake names its file, line and cause: %#", (line, cause) => {
  expect(() => extractorOf(`\ufeff# rooms\r\n\r\n${line}\r\n`)).toThrow(/^my\.rules:3: /);
  expect(() => extractorOf(line)).toThrow(cause);
});

test("a line that can do nothing is reported", () => {
  expect(extractorOf("always room: a\nnever rom: b\noff end of room: [a][]").warnings).toEqual([
    expect.stringMatching(/^my.rules:2: There is no field "rom"/),
    expect.stringMatching(/^my.rules:3: The model has no such pattern/),
  ]);
});

test("any field's name can be written and read back", () => {
  const property = fc.property(fc.string({ unit: "binary", minLength: 1 }), (label) => {
    expect(parseRules(ruleLine({ verdict: "never", label, pattern: "a" })).rules[0].label).toBe(label);
  });
  fc.assert(property, fuzzing());
});

describe("spaCy patterns", () => {
  const spacy = (pattern) => JSON.stringify({ label: "x", pattern, id: "ignored" });

  test.each([
    [[{ lower: "oak" }, { LOWER: "peg" }], "an OAK Peg", ["OAK Peg"]],
    ["Oak peg", "oak peg, Oak peg", ["Oak peg"]],
    [[{ LOWER: "zx9" }], "ship zx9 today, not zx 9", ["zx9"]],
    [[{ TEXT: { IN: ["(", "a|b", '"'] } }], '( a|b "', ["(", "a|b", '"']],
    [[{ IS_TITLE: true, OP: "+" }, { IS_DIGIT: true }], "in Teal Hall 4, Plum 2b", ["Teal Hall 4"]],
    [[{ LOWER: "ref" }, { IS_PUNCT: true, OP: "?" }, {}], "ref: B12x now, ref 7", ["ref: B12x", "ref 7"]],
    [[{ LOWER: "to" }, { LOWER: { NOT_IN: ["be"] }, IS_ALPHA: true }], "to be or to go", ["to go"]],
    [[{ LOWER: "to" }, { LOWER: "be", OP: "!" }], "to be or to go", ["to go"]],
    [[{ IS_DIGIT: true, OP: "{,2}" }, { LOWER: "x" }], "1 2 3 x", ["2 3 x"]],
    [[{ SHAPE: "dd/dd" }], "1/23 12/34 12 / 34", ["12/34"]],
  ])("%j", (pattern, text, values) => {
    expect(found(spacy(pattern), text)).toEqual(values);
  });

  test.each([
    [{ LEMMA: "berry" }, "LEMMA"],
    [{ pos: "NOUN" }, "pos"],
    [{ TEXT: { REGEX: "^a" } }, "REGEX"],
    [{ LOWER: { FUZZY: "oak" } }, "FUZZY"],
    [{ LOWER: {} }, "LOWER"],
    [{ LOWER: "oak peg" }, "LOWER"],
    [{ SHAPE: "Xxxx" }, "SHAPE"],
    [{ LOWER: "a", OP: "++" }, "OP"],
  ])("%j is refused by name", (token, name) => {
    expect(() => extractorOf(`${spacy("fine")}\n${spacy([token])}`)).toThrow(new RegExp(`^my.rules:2: [^.]*${name}`));
  });
});

function resultOrClearError(text) {
  try {
    const extractor = extractorOf(text);
    explain(extractor, { id: "a", text: "a 1 (b)\nB" }, { value: "1" });
  } catch (error) {
    if (!(error instanceof InputError) || !error.fault.line) throw error;
  }
}

test("any rules file gives a result or a clear error", () => {
  const starts = ["always x:", "never x:", "list t:", "off end of x:", 'always "', "always ", " ", "#"];
  const marks = [
    ...' []()|?*+~&<>",:\\{}.a1😀\r',
    "...",
    "{2}",
    "{0,}",
    "<num>",
    "<*>",
    "<edge>",
    "<list:t>",
    "<shape:",
    " a ",
    '""',
  ];
  const line = fc.tuple(fc.constantFrom(...starts), fc.array(fc.constantFrom(...marks), { maxLength: 8 }));
  const text = fc
    .array(line, { maxLength: 2 })
    .map((lines) => lines.map((pieces) => pieces.flat().join("")).join("\n"));
  fc.assert(fc.property(text, resultOrClearError), fuzzing(2000));
});

test("any spaCy file gives a result or a clear error", () => {
  const word = fc.oneof(
    fc.constantFrom("a", "B1", "!", "+", "{2}", "...", "dd", "", true, false),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const value = fc.oneof(
    word,
    fc.dictionary(fc.constantFrom("IN", "NOT_IN", "REGEX"), fc.array(word, { maxLength: 2 })),
  );
  const token = fc.dictionary(fc.constantFrom("LOWER", "text", "OP", "SHAPE", "IS_DIGIT", "__proto__"), value, {
    maxKeys: 2,
  });
  const record = fc.record({ label: fc.string(), pattern: fc.oneof(fc.string(), fc.array(token, { maxLength: 2 })) });
  fc.assert(
    fc.property(
      record.map((each) => JSON.stringify(each)),
      resultOrClearError,
    ),
    fuzzing(1000),
  );
});
