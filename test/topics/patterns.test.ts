import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/text/input-error.js";
import { digest, parseSeedRules } from "../../src/topics/index.js";
import { PatternTable } from "../../src/topics/learn/pattern-table.js";
import { inPatternOrder, parsePattern } from "../../src/topics/pattern.js";
import { RuleIndex } from "../../src/topics/rules.js";
import { fuzzing } from "../support/fuzz.js";
import { made, parsed } from "./by-hand.js";

const patternsIn = (table: PatternTable) => table.occurrences.map((_, pattern) => table.print(pattern)).sort();

test("the paper's Vikings sentence gives its ten patterns", () => {
  const vikings = parsed(`
    The/the/DET/3/det Minnesota//PROPN/3/compound/B-ORG Vikings//PROPN/4/nsubj/I-ORG beat//VERB/0/root
    the//DET/7/det Arizona//PROPN/7/compound/B-ORG Cardinals//PROPN/4/obj/I-ORG
    in//ADP/11/case yesterday//NOUN/11/nmod:poss/B-DATE 's//PART/9/case game//NOUN/4/obl .//PUNCT/4/punct`);
  expect(patternsIn(new PatternTable([digest("a", vikings)], false, 1))).toEqual([
    "o(ORG) io(in game)",
    "s(ORG) io(in game)",
    "s(ORG) o(ORG)",
    "s(ORG) o(ORG) io(in game)",
    "s(ORG) v(beat)",
    "s(ORG) v(beat) io(in game)",
    "s(ORG) v(beat) o(ORG)",
    "v(beat) io(in game)",
    "v(beat) o(ORG)",
    "v(beat) o(ORG) io(in game)",
  ]);
});

test("a noun phrase gives patterns only where they are asked for", () => {
  const offer = digest(
    "a",
    parsed("tender//NOUN/2/compound offers/offer/NOUN/0/root for//ADP/4/case Tarnco//PROPN/2/nmod/B-ORG"),
  );
  expect(patternsIn(new PatternTable([offer], false, 1))).toEqual([]);
  expect(patternsIn(new PatternTable([offer], true, 1))).toEqual([
    "m(tender) io(for ORG)",
    "m(tender) n(offer)",
    "m(tender) n(offer) io(for ORG)",
    "n(offer) io(for ORG)",
  ]);
});

const frames = fc.subarray(inPatternOrder(["s(ORG)", "v(buy)", "o(mill)", "io(in DATE)", "io(for NUM)", "io(her)"]));

test("the table holds exactly the subsets of two or three elements that two documents share", () => {
  fc.assert(
    fc.property(fc.array(fc.array(frames, { maxLength: 3 }), { maxLength: 6 }), (documents) => {
      const subsets = (frame: string[]) =>
        Array.from({ length: 2 ** frame.length }, (_, bits) => frame.filter((_, at) => (bits >> at) & 1));
      const expected = new Map<string, number[]>();
      documents.forEach((own, document) => {
        const patterns = own.flatMap(subsets).filter(({ length }) => length === 2 || length === 3);
        for (const pattern of new Set(patterns.map((elements) => elements.join(" ")))) {
          expected.set(pattern, [...(expected.get(pattern) ?? []), document]);
        }
      });
      const table = new PatternTable(
        documents.map((own, at) => made(`${at}`, "", own.map(String))),
        false,
      );
      const found = table.occurrences.map(({ documents }, pattern) => [table.print(pattern), [...documents]] as const);
      expect(new Map(found)).toEqual(new Map([...expected].filter(([, where]) => where.length > 1)));
    }),
    fuzzing(100),
  );
});

test("the index finds exactly the rules whose elements a frame has", () => {
  fc.assert(
    fc.property(fc.array(frames.filter(({ length }) => length > 0)), frames, (patterns, frame) => {
      const index = new RuleIndex(
        patterns.map((elements) => ({ topic: "a", pattern: elements.toReversed().join(" ") })),
      );
      const fitting = [...patterns.keys()].filter((at) => patterns[at]!.every((element) => frame.includes(element)));
      expect(index.match(frame)).toEqual(fitting);
    }),
    fuzzing(),
  );
});

test("seed rules may be written loosely", () => {
  const rules = parseSeedRules(
    "# deals\r\n\r\nacq :  O( ORG )V(Take  Over)\r\nmoney:fx: io(at 10:30), v(fix)  # rates (daily)\n",
    "r.txt",
  );
  expect(rules).toEqual([
    { topic: "acq", pattern: "v(take over) o(ORG)", file: "r.txt", line: 3 },
    { topic: "money:fx", pattern: "v(fix) io(at 10:30)", file: "r.txt", line: 4 },
  ]);
});

test.each([
  ["s(ORG) v(buy)", "does not start with a topic"],
  ["v(fix) io(at 10:30)", "does not start with a topic"],
  ["acq:", "pattern is empty"],
  ["acq: s(ORG) v(buy", '"v(buy" is not a role(word)'],
  ["acq: subj(ORG)", '"subj" is not a role'],
  ["acq: s(COMPANY) v(buy)", "COMPANY is not a name class"],
  ["acq: s() v(buy)", "s() is empty"],
  ["acq: v(buy) v(sell)", "two v"],
  ["acq: v(buy) n(stake)", "mixes"],
])("the seed rule %s is refused with its line and cause", (rule, cause) => {
  expect(() => parseSeedRules(`\n${rule}`, "r.txt")).toThrow(/^r\.txt:2: /);
  expect(() => parseSeedRules(rule)).toThrow(cause);
});

test("any line is a rule that reads back as itself, or a clear error", () => {
  const pieces = [
    "acq",
    ":",
    " ",
    "(",
    ")",
    "s(ORG)",
    "v(Buy)",
    "io(in ",
    "n(",
    "É",
    "İ",
    "#",
    "\n",
    "__proto__",
    "PER",
  ];
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ maxLength: 2 }))), (parts) => {
      try {
        for (const { pattern } of parseSeedRules(`a:${parts.join("")}`))
          expect(parsePattern(pattern).join(" ")).toBe(pattern);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    fuzzing(),
  );
});
