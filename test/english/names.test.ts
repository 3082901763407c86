import { expect, test } from "vitest";
import { CensusNames, SimilarWords } from "../../src/english/index.js";
import { CLASS_FIELDS } from "../../src/english/lexicon.js";
import { shippedEnglish as english } from "../../src/run/english.js";

function namesIn(text: string) {
  return english.names(text).map(({ start, end, label }) => `${label} ${text.slice(start, end)}`);
}

test.each([
  ["Dr. Ila Brenn flew to Lisbon with the Swedish team.", ["PER Ila Brenn", "LOC Lisbon", "MISC Swedish"]],
  ["She teaches at the University of Elsby.", ["ORG University of Elsby"]],
  ["Shares of Tarnco Holdings Inc fell. Tarnco blamed the weather.", ["ORG Tarnco Holdings Inc", "ORG Tarnco"]],
  ["Prices rose. Nobody knew why. Farmers complained.", []],
  ["FLOODS CLOSE ROADS IN PORTUGAL", ["LOC PORTUGAL"]],
])("names in %j", (text, names) => {
  expect(namesIn(text)).toEqual(names);
});

test("10,000 capitalised words give short names, in order and apart", { timeout: 60_000 }, () => {
  const names = english.names("Ila Brenn of Orvel Group and ".repeat(2000));
  expect(names.length).toBeGreaterThan(1000);
  expect(names.every((name, index) => index === 0 || names[index - 1]!.end <= name.start)).toBe(true);
});

test("similar words share a class in any letter case", () => {
  const similar = english.similarWords;
  expect(similar.classOf("TUESDAY", 2)).toBe(similar.classOf("thursday", 2));
  expect(similar.classOf("Tuesday", 2)).not.toBe(similar.classOf("cheese", 2));
  expect(similar.classOf("zzqxjv", 2)).toBe(-1);
});

test("a class is named by one of its words", () => {
  const similar = english.similarWords;
  for (let level = 0; level < CLASS_FIELDS.length; level++) {
    const wordClass = similar.classOf("Boston", level);
    expect(similar.classOf(similar.nameOf(level, wordClass), level)).toBe(wordClass);
  }
});

test("the Census lists tell first names from last names", () => {
  const census = english.censusNames;
  expect([census.firstName("LINDA"), census.firstName("Kowalski"), census.lastName("__proto__")]).toEqual([3, 0, 0]);
  expect(census.lastName("kowalski")).toBeGreaterThan(0);
});

test("bytes that are not weights are refused", () => {
  expect(() => new SimilarWords(Uint8Array.of(0x1f, 0x8b, 8, 0))).toThrow("still compressed");
  expect(() => new CensusNames(new Uint8Array(0))).toThrow("damaged");
});
