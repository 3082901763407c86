import fc from "fast-check";
import { expect, test } from "vitest";
import { restoreCase } from "../../src/english/words/read-text.js";
import { findSentenceEnds } from "../../src/english/words/sentences.js";
import { WordReader } from "../../src/english/words/word-reader.js";
import { shippedEnglish } from "../../src/run/english.js";
import { fuzzing } from "../support/fuzz.js";

const reader = new WordReader(shippedEnglish.similarWords, shippedEnglish.censusNames);

function sentencesOf(text: string) {
  const read = reader.read(text);
  const ends = findSentenceEnds(read);
  restoreCase(read.words, ends, reader);
  const spellings = read.words.map((word) => word.text);
  return ends.map((end, index) => spellings.slice(ends[index - 1], end).join(" "));
}

test.each([
  ["She didn't say (or cannot).", "She did n't say ( or can not ) ."],
  ["O'Neil’s co-owner is well-known", "O'Neil ’s co-owner is well - known"],
  ["It cost $1,200.50, or 4.5% more...", "It cost $ 1,200.50 , or 4.5 % more ..."],
  ["Mail ila@example.org or see https://example.org/a?b=1.", "Mail ila@example.org or see https://example.org/a?b=1 ."],
  ["At 3:30pm on the 2nd, in the 1990s", "At 3:30 pm on the 2nd , in the 1990s"],
  ["Café\u00a0naïve 👍🏽!", "Café naïve 👍🏽 !"],
])("the words of %s", (text, words) => {
  expect(sentencesOf(text)).toEqual([words]);
});

test.each([
  [
    "stops end sentences",
    'It sank. "Why?" she asked. Nobody knew',
    ["It sank .", '" Why ? " she asked .', "Nobody knew"],
  ],
  [
    "abbreviations and initials don't",
    "Dr. Brenn met J. Vask of the U.S. Navy at Orvel Inc. The talks failed.",
    ["Dr. Brenn met J. Vask of the U.S. Navy at Orvel Inc.", "The talks failed ."],
  ],
  [
    "a footnote stays with its sentence",
    "It sank in 1901. [4] Nobody knew.",
    ["It sank in 1901 . [ 4 ]", "Nobody knew ."],
  ],
  [
    "a wrapped line goes on, even before a name",
    "The board said on Monday that it had agreed to buy\r\nTarnco for a sum that it would not disclose to the\r\npress.",
    ["The board said on Monday that it had agreed to buy Tarnco for a sum that it would not disclose to the press ."],
  ],
  [
    "a headline needs no stop",
    "Orvel buys mill\nOrvel said on Monday that it had bought a mill.",
    ["Orvel buys mill", "Orvel said on Monday that it had bought a mill ."],
  ],
  ["an empty line ends anything", "the mill and\n\nthe dock", ["the mill and", "the dock"]],
  ["each row of a table stands alone", "mills    4\t12\ndocks    7\t30", ["mills 4 12", "docks 7 30"]],
  ["so does each item of a list", "- one mill\n- two docks", ["- one mill", "- two docks"]],
  ["capitals get their case back", "ORVEL TO BUY BOSTON MILL FROM IBM", ["Orvel to buy Boston mill from IBM"]],
  ["so does title case", "Orvel Agrees to Sell Its Boston Factory", ["Orvel agrees to sell its Boston factory"]],
  [
    "a word is spelt as the story spells it",
    "PLUM SELLS UNIT\n\nIt was sold by Plum.",
    ["Plum sells unit", "It was sold by Plum ."],
  ],
  ["a short name keeps its capitals", "Fenwick Paper Mills", ["Fenwick Paper Mills"]],
])("%s", (_, text, sentences) => {
  expect(sentencesOf(text)).toEqual(sentences);
});

const PIECES = [..."aZß İ.,!?'’\"-/:@$<>[]5\n\r\t😀\u200d\u0301\ud83d", "n't", "Mr.", "MAY", "www.", "and ", "Orvel "];

test("any text gives ordered words that hold all its characters, and a tree for each sentence", {
  timeout: 900_000,
}, () => {
  const texts = fc.array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: "binary", maxLength: 2 })), {
    size: "medium",
  });
  const holds = fc.property(texts, (pieces) => {
    const text = pieces.join("");
    const { tokens, sentences, names } = shippedEnglish.parse(text);
    expect(tokens.map(({ start, end }) => text.slice(start, end)).join("")).toBe(
      text.replace(/[\s\p{Cc}\u200b]/gu, ""),
    );
    for (const stretches of [tokens, sentences, names]) {
      expect(stretches.every(({ start, end }, at) => start < end && start >= (stretches[at - 1]?.end ?? 0))).toBe(true);
    }
    expect(sentences.at(-1)?.endToken ?? 0).toBe(tokens.length);
    for (const { firstToken, endToken } of sentences) {
      const reached = tokens.flatMap(({ head }, at) =>
        head === null && at >= firstToken && at < endToken ? [at] : [],
      );
      expect(reached).toHaveLength(1);
      for (const head of reached)
        for (let at = firstToken; at < endToken; at++) if (tokens[at]!.head === head) reached.push(at);
      expect(reached).toHaveLength(endToken - firstToken);
    }
    expect(shippedEnglish.names(text)).toEqual(names);
  });
  fc.assert(holds, fuzzing());
});
