import fc from "fast-check";
import { expect, test } from "vitest";
import { TokenAttributes } from "../../src/text/attributes.js";
import { GAPS, Tokens, tokenise, wordsOf } from "../../src/text/tokens.js";
import { fuzzing } from "../support/fuzz.js";

test.each([
  ["at 2pm", "at|2|pm"],
  ["$1,200/mo", "$|1|,|200|/|mo"],
  ["会議はカフェで", "会|議|は|カ|フ|ェ|で"],
  ["Zoe\u0308 naïve Ёлка", "Zoe\u0308|naïve|Ёлка"],
  ["👍🏽🎉ok", "👍🏽|🎉|ok"],
  ["a\u00a0b\u200bc", "a|b|c"],
])("%s has the tokens %s", (text, tokens) => {
  expect(wordsOf(text).join("|")).toBe(tokens);
});

test.each(["\n", "\r\n", "\r"])("gaps are the same with the line end %j", (end) => {
  const { gaps, count } = tokenise(`a-b c  d\te${end}f ${end} ${end}g`);
  expect([...gaps.subarray(1, count)].map((gap) => GAPS[gap]).join(" ")).toBe(
    "none none space wide wide line paragraph",
  );
});

test("the tokens of any text are its characters other than white space, in order", () => {
  const tokens = new Tokens();
  const covers = (text) => {
    const { count, starts, ends } = tokens.read(text);
    const words = Array.from({ length: count }, (_, n) => tokens.word(n));
    expect(words).toEqual(words.map((_, n) => text.slice(starts[n], ends[n])));
    expect(words.join("")).toBe(text.replace(/[\s\u200b\p{Cc}]/gu, ""));
  };
  fc.assert(fc.property(fc.oneof(fc.string(), fc.string({ unit: "binary" })), covers), fuzzing());
});

/** The stretches of a text whose tokens have a class, as "value:text". */
function marked(name, text, sources = {}) {
  const table = new TokenAttributes([name], sources).read({ id: "", text });
  const found = [];
  for (let token = 0, previous = 0; token < table.tokens.count; token++) {
    const attribute = table.cells[table.row(token)];
    if (attribute !== 0 && attribute !== previous) found.push({ attribute, start: table.tokens.starts[token] });
    if (attribute !== 0) found.at(-1).end = table.tokens.ends[token];
    previous = attribute;
  }
  return found.map(({ attribute, start, end }) => `${table.tests[attribute].value}:${text.slice(start, end)}`);
}

test.each([
  ["date", ["2027-03-04", "4/3/27", "4th of March 2027", "Mar. 4, 2027", "04-Mar-27", "2027年3月4日"]],
  ["time", ["9:30", "2pm", "10:15 a.m.", "23:59:01", "noon"]],
  ["money", ["$1,200.50", "€ 3.5 million", "EUR 40", "12,50 €"]],
  ["phone", ["+44 20 7946 0101", "(555) 010-4477", "0161 496 0123"]],
  ["email", ["ila.brenn+x@mail.example.org"]],
  ["url", ["https://example.org/a?b=1"]],
  ["ip", ["192.0.2.17"]],
  ["percent", ["12.5 %"]],
  ["number", ["1 1/2", "1,000,000", "3.14"]],
])("each way to write a %s is found whole", (kind, spellings) => {
  for (const spelling of spellings) expect(marked("in", `See ${spelling}; thanks`)).toEqual([`${kind}:${spelling}`]);
});

test("a list's phrases are found in any letter case and spacing", () => {
  const wordLists = [{ name: "towns", entries: ["Port Elsby", "Morlow"] }];
  expect(marked("list:towns", "From PORT  ELSBY to Port Sal or morlow", { wordLists })).toEqual([
    ":PORT  ELSBY",
    ":morlow",
  ]);
});

test("mentions are told apart in any letter case", () => {
  expect(marked("mention", "Orvel, then; ORVEL")).toEqual(["first:Orvel", "only:then", "later:ORVEL"]);
});
