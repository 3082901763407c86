import fc from "fast-check";
import { expect, test } from "vitest";
import { BoundedRegex, parseRegex } from "../../src/fields/rules/regex.js";
import { Extractor, explain, parseRules } from "../../src/index.js";
import { fuzzing } from "../support/fuzz.js";

const extractorOf = (rules) => new Extractor(undefined, { rules: structuredClone(parseRules(rules, "my.rules")) });
const found = (rules, text) =>
  extractorOf(rules)
    .extract({ id: "a", text })
    .map(({ text }) => text);

test("a regular expression matches exactly what the engine's own does", () => {
  const { expression } = fc.letrec((tie) => ({
    atom: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom("a", "B", "🎉", ".", "\\d", "[^a]", "[a-c1]", "\\."),
      tie("expression").map((inner) => `(?:${inner})`),
    ),
    term: fc
      .tuple(tie("atom"), fc.constantFrom("", "", "?", "*", "+", "+?", "{2}", "{0,2}", "{1,}"))
      .map((parts) => parts.join("")),
    expression: fc
      .array(fc.array(tie("term"), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 2 })
      .map((options) => options.map((terms) => terms.join("")).join("|")),
  }));
  const texts = fc.array(fc.string({ unit: fc.constantFrom(..."aAbB1.🎉"), maxLength: 4 }), { minLength: 8 });
  const property = fc.property(expression, fc.constantFrom("", "i"), texts, (source, flag, all) => {
    const [ours, theirs] = [
      new BoundedRegex(parseRegex(`/${source}/${flag}`, {})),
      new RegExp(`^(?:${source})$`, `${flag}u`),
    ];
    expect(all.map((text) => ours.matches(text))).toEqual(all.map((text) => theirs.test(text)));
  });
  fc.assert(property, fuzzing(300));
});

test.each([
  [String.raw`always x: <regex:/[A-Z]{2}\-\d{3}/>`, "KL-204, XKL-204, KL-2045, kl-204", ["KL-204"]],
  [String.raw`always x: Ref: [<regex:/^[a-z]+ ?\d+(\/\d+)?$/i>]`, "Ref: AB 12/7 and CD 3", ["AB 12/7"]],
  ['always x: [<regex:/<[^">]+>/>] (, | .)', 'to <ila b>, <"x">, <oro>.', ["<ila b>", "<oro>"]],
  [String.raw`always x: [<regex:/[\d ]+/>] 7 kg`, "12 34 7 kg", ["12 34"]],
  ["always x: Note: [<regex:/[^;]+/>]", "Note: one two\nthree;", ["one two"]],
  ["always x: <num> / <num> / <num>", "on 3/4/26", ["3/4/26"]],
])("%s takes whole tokens of one line", (rule, text, wanted) => {
  expect(found(rule, text)).toEqual(wanted);
});

test("expressions that ruin a backtracking engine finish", () => {
  const text = `${"a".repeat(150)} `.repeat(200);
  expect(found("always x: <regex:/(a+)+b/>\nalways y: <regex:/(a|a*|.*)*(.*){20}!/>", text)).toEqual([]);
});

test.each([
  [String.raw`/(a)\1/`, "back-references"],
  ["/(?<=a)b/", "look-arounds"],
  ["/(a/", "without a partner"],
  ["/a)/", "without a partner"],
  ["/+a/", "no meaning"],
  ["/[z-a]/", "no meaning"],
  ["/a/g", "not well formed"],
  ["abc", "not well formed"],
  ["/(a{100}){100}/", "more than 1000 pieces"],
])("<regex:%s> is refused", (written, cause) => {
  expect(() => extractorOf(`\nalways x: <regex:${written}>`)).toThrow(new RegExp(`^my.rules:2: .*${cause}`));
});

test("why not names the expression", () => {
  const [why] = explain(
    extractorOf(String.raw`always x: No [<regex:/\d{4}/>]`),
    { id: "a", text: "No 123" },
    { value: "123" },
  );
  expect(why.nearest[0].mismatches).toEqual([{ expected: String.raw`<regex:/\d{4}/>`, found: "123" }]);
});
