import fc from "fast-check";
import { expect, test } from "vitest";
import { Extractor, parseRules } from "../../src/fields/index.js";
import { RuleMatcher } from "../../src/fields/rules/rule-matcher.js";
import { fuzzing } from "../support/fuzz.js";

const found = (rules, text) =>
  new Extractor(undefined, { rules: parseRules(rules) }).extract({ id: "a", text }).map((value) => value.text);

test.each([
  ["context is not captured", "always x: Room: [<caps> <num>]", "Room: Teal 4, Hall: Plum 9", ["Teal 4"]],
  ["without brackets all is the value", "always x: <num> (am | pm)", "at 2pm or 11 AM", ["2pm", "11 AM"]],
  ["alternatives give the longest", "always x: [new | new york]", "New York, new", ["New York", "new"]],
  ["context takes all that it can", "always x: Host: (Dr.)? [<caps>+]", "Host: Dr. Ila Brenn", ["Ila Brenn"]],
  ["counted repeats", "always x: [<num> (- <num>){2,3}]", "1-2 3-4-5 6-7-8-9-0", ["3-4-5", "6-7-8-9"]],
  ["a class stops at the line's end", "always x: Host: [<caps>+]", "Host:\nIla Brenn\r\nRoom: 4", ["Ila Brenn"]],
  [
    "... crosses lines, and stops early",
    "always x: to: [...] Total",
    "to: 4 Elm\nElsby\nTotal 3 Total",
    ["4 Elm\nElsby"],
  ],
  ["an empty value is none", "always x: to: [...] Total", "to: Total 3 Total", []],
  ["the rest of the line", "always x: Host: [... <line-end>]", "Host: Dr. I. Brenn\nRoom: 4", ["Dr. I. Brenn"]],
  ["... in the context", "always x: Total ... [<num>]", "1 Total due: 30 of 40", ["30"]],
  ["negation", "always x: [(<caps>&~room)+]", "Ila Brenn Room 4", ["Ila Brenn"]],
  ["edges", "always x: <edge> [<*>]\nalways y: [<*>] <edge>", "a b c", ["a", "c"]],
  ["a shorter entry may fit the context", "list t: York, York Hall\nalways x: [<list:t>] Hall", "york hall", ["york"]],
  ["a list goes on when indented", 'list t: a,\n  "b, c"\nlist t: d\nalways x: <list:t>', "a b,c d", ["a", "b,c", "d"]],
  [
    "never removes what it holds",
    "always x: by [<caps>{1,2}]\nnever x: To Be Announced",
    "by To Be Announced by Ila",
    ["Ila"],
  ],
  ["never leaves what it only touches", "always x: <num> pm?\nnever x: <num>", "3 pm or 4", ["3 pm"]],
  ["fields may nest", "always venue: <caps> Hall\nalways city: Elsby", "Elsby Hall", ["Elsby Hall", "Elsby"]],
  ["Chinese", "always x: 联系人：[...] ，", "联系人：周青禾，电话", ["周青禾"]],
  [
    "names are only names",
    "list __proto__: constructor\nalways __proto__: <list:__proto__>",
    "a constructor",
    ["constructor"],
  ],
])("%s", (_, rules, text, values) => {
  expect(found(rules, text)).toEqual(values);
});

test("rules that ruin a backtracking or restarting matcher finish on a long text", () => {
  const text = "a ".repeat(100_000);
  expect(found("always x: [(a+)+ (a | a a)* b]\nalways x: a ... [a] ... b", text)).toEqual([]);
  expect(found("always x: [a | a+ b]", text)).toHaveLength(100_000);
});

/** Follows every way through the parts, and returns the best [end, start] of a value, or null. */
function tryEveryWay(rule, words, newLine, from) {
  const better = (a, b) => (!a || (b && (b[0] > a[0] || (b[0] === a[0] && b[1] > a[1]))) ? b : a);
  const walk = (parts, at, barred, next) => {
    const [part, ...rest] = parts;
    if (!part) return next(at);
    const then = (more, position) => walk([...more, ...rest], position, barred, next);
    if (part.kind === "skip") return then([], at) ?? (at < words.length ? then([part], at + 1) : null);
    if (part.kind === "choice") return part.options.map((option) => then(option, at)).reduce(better);
    if (part.kind === "repeat") {
      const again = { ...part, least: part.least - 1, most: part.most - 1 };
      return better(part.least > 0 ? null : then([], at), part.most === 0 ? null : then([...part.parts, again], at));
    }
    if (part.kind === "entry") {
      const fits = [["a"], ["a", "1"]].filter((entry) => entry.every((word, n) => words[at + n] === word));
      return fits.map((entry) => then([], at + entry.length)).reduce(better, null);
    }
    const passes = ({ name, value, negated }) => (name === "num" ? words[at] === "1" : words[at] === value) !== negated;
    const isSpelled = part.tests.some(({ name, negated }) => name === "word" && !negated);
    return at < words.length && part.tests.every(passes) && (isSpelled || !barred(at)) ? then([], at + 1) : null;
  };
  const isFree = JSON.stringify(rule.value).includes("skip");
  const never = () => false;
  return walk(rule.before, from, never, (start) => {
    const barred = (at) => !isFree && at > start && newLine[at];
    const value = walk(rule.value, start, barred, (end) => walk(rule.after, end, never, () => [end, start]));
    return value && value[0] > start ? value : null;
  });
}

const token = fc.constantFrom("a", "b", "<num>", "<*>", "~a", "<list:t>");
const { parts } = fc.letrec((tie) => ({
  part: fc.oneof(
    { maxDepth: 2 },
    token,
    fc.tuple(token, fc.constantFrom("?", "*", "+", "{2}")).map((pair) => pair.join("")),
    fc.constant("..."),
    fc.tuple(tie("parts"), tie("parts")).map(([a, b]) => `(${a} | ${b})`),
    fc.tuple(token, tie("parts"), fc.constantFrom("?", "+", "{0,2}")).map(([a, b, repeat]) => `(${a} ${b})${repeat}`),
  ),
  parts: fc.array(tie("part"), { maxLength: 2 }).map((items) => items.join(" ")),
}));

test("the matcher finds exactly what trying every way finds", () => {
  const text = fc.array(fc.tuple(fc.constantFrom(" ", " ", "\n"), fc.constantFrom("a", "b", "1")), { maxLength: 9 });
  const property = fc.property(parts, parts.filter(Boolean), parts, text, (before, value, after, pairs) => {
    fc.pre(!(value + after).trim().endsWith("..."));
    const { rules, wordLists } = parseRules(`list t: a, a 1\nalways x: ${before} [${value}] ${after}`);
    const [words, newLine] = [pairs.map((pair) => pair[1]), pairs.map((pair) => pair[0] === "\n")];
    const wanted = words.flatMap((_, from) => {
      const best = tryEveryWay(rules[0], words, newLine, from);
      return best ? `${2 * best[1] + 1}-${2 * best[0]}` : [];
    });
    const matches = new RuleMatcher(rules, { wordLists }).matches({ id: "", text: pairs.flat().join("") });
    expect(new Set(matches.map(({ start, end }) => `${start}-${end}`))).toEqual(new Set(wanted));
  });
  fc.assert(property, fuzzing(2000));
});
