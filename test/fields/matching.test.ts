import fc from "fast-check";
import { expect, test } from "vitest";
import { ANY_FIELD, ROLES } from "../../src/fields/model.js";
import { parsePattern, printPattern } from "../../src/fields/pattern.js";
import { Scorer } from "../../src/fields/scorer.js";
import { sum } from "../../src/numeric/arrays.js";
import { seededRandom } from "../../src/numeric/random.js";
import { TOKEN_CLASSES } from "../../src/text/classes/index.js";
import { wordsOf } from "../../src/text/tokens.js";
import { fold } from "../../src/text/vocabulary.js";
import { fuzzing } from "../support/fuzz.js";

const patternOf = (tokenTest, most) => {
  const side = fc.array(fc.array(tokenTest, { maxLength: 2 }), { maxLength: most });
  return fc.record({ left: side, right: side }, { noNullPrototype: true });
};

test("printing and then parsing any pattern gives it back", () => {
  const anyText = fc.oneof(fc.string({ minLength: 1 }), fc.string({ unit: "grapheme", minLength: 1 }));
  const anyTest = fc.oneof(
    anyText.map((text) => ({ name: "word", value: fold(wordsOf(text)[0] ?? "") })),
    anyText.map((text) => ({ name: `list:${text}`, value: "" })),
    fc
      .constantFrom(...[...TOKEN_CLASSES].filter(([name]) => name !== "word"))
      .chain(([name, { values = [""] }]) =>
        (values === "any" ? anyText : fc.constantFrom(...values)).map((value) => ({ name, value })),
      ),
  );
  const roundTrip = (pattern) => {
    expect(parsePattern(printPattern(pattern))).toEqual(pattern);
  };
  fc.assert(fc.property(patternOf(anyTest, 4), roundTrip), fuzzing());
});

test("a literal of several tokens is split, and so can match", () => {
  expect(printPattern(parsePattern("[Room:][3:30]"))).toBe("[room :][3 : 30]");
});

const REFERENCE = {
  word: (word, value) => (word?.text.toLowerCase() ?? "") === value,
  caps: (word) => /^[A-Z]/.test(word?.text ?? ""),
  num: (word) => /^\d/.test(word?.text ?? ""),
  "line-start": (word) => word?.startsLine ?? false,
};

test("the scorer sums exactly the patterns that trying each one finds, over many texts in a row", () => {
  const tokenTest = fc.oneof(
    fc.constantFrom("at", "3", ":", "").map((value) => ({ name: "word", value })),
    fc.constantFrom("caps", "num", "line-start").map((name) => ({ name, value: "" })),
  );
  const weighted = fc.record({
    label: fc.constantFrom("a", "b", ANY_FIELD),
    role: fc.constantFrom(...ROLES),
    pattern: patternOf(tokenTest, 2),
    weight: fc.integer({ min: -9, max: 9 }),
  });
  const word = fc.record({ text: fc.constantFrom("at", "At", "3", ":", "Pim"), startsLine: fc.boolean() });
  const agrees = (patterns, texts) => {
    const scorer = new Scorer({ fields: ["a", "b"], patterns, wordLists: [], wordGroups: [] });
    for (const given of texts) {
      const words = given.map((each, n) => ({ ...each, startsLine: each.startsLine || n === 0 }));
      scorer.read({ id: "", text: words.map(({ text, startsLine }) => (startsLine ? "\n" : " ") + text).join("") });
      for (let position = 0; position <= words.length; position++) {
        const matching = patterns.filter(({ pattern: { left, right } }) =>
          [...left, ...right].every((slot, n) =>
            slot.every(({ name, value }) => REFERENCE[name](words[position - left.length + n], value)),
          ),
        );
        const sumFor = (role, field) =>
          matching
            .filter((p) => p.role === role && [field, ANY_FIELD].includes(p.label))
            .reduce((sum, p) => sum + p.weight, 0);
        const scoreFor = (role, field) => sumFor(role, field) + (role === "start" ? sumFor("inside", field) : 0);
        expect([...scorer.scoreAt(position)]).toEqual(
          ROLES.flatMap((role) => [scoreFor(role, "a"), scoreFor(role, "b")]),
        );
        expect(new Set(scorer.patternsAt(position).map((index) => patterns[index]))).toEqual(new Set(matching));
      }
    }
  };
  fc.assert(
    fc.property(
      fc.array(weighted, { minLength: 5, maxLength: 30 }),
      fc.array(fc.array(word), { minLength: 2, maxLength: 3 }),
      agrees,
    ),
    fuzzing(),
  );
});

test("remembered sums stay right over a long text that fills every cache many times", () => {
  // So many fields leave room for few rows.
  const fields = Array.from({ length: 2000 }, (_, n) => `f${n}`);
  const random = seededRandom(1);
  const word = () => "abcdefghijklmnopqrstuvwxyz"[Math.floor(26 * random())].repeat(1 + Math.floor(12 * random()));
  const kinds = ["[W][]", "[][W]", "[W <*>][]", "[][<*> W]", "[W W][]", "[W][W]", "[][W W]", "[W][<*> W]"];
  kinds.push("[<line-head:W>][<head-above:W>]", "[<shape:x>][<gap-before:line>]", "[][<line-length:2>&<fifth:2>]");
  const patterns = Array.from({ length: 6000 }, (_, n) => ({
    label: "f0",
    role: "end",
    weight: 1 + (n % 7),
    pattern: parsePattern(kinds[n % kinds.length].replaceAll("W", word)),
  }));
  const scorer = new Scorer({ fields, patterns, wordLists: [], wordGroups: [] });
  const { count } = scorer.read({
    id: "",
    text: Array.from({ length: 3000 }, () => word() + (random() < 0.3 ? "\n" : " ")).join(""),
  });
  const slot = Int32Array.of(2 * fields.length);
  const positions = Array.from({ length: count + 1 }, (_, position) => position);
  const found = positions.map((position) => scorer.someScoresAt(position, slot, 1)[slot[0]]);
  expect(found).toEqual(positions.map((at) => sum(scorer.patternsAt(at).map((index) => patterns[index].weight))));
});
