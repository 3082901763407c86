import { stemmer } from "stemmer";
import { eng as englishStopWords } from "stopword";
import type { Parse } from "../english/analysis.js";
import { countEach } from "../numeric/arrays.js";
import { fold } from "../text/vocabulary.js";

/** Going by word class leaves out the stop words and numbers of any language that arrives as CoNLL-U. */
const CONTENT_CLASSES: ReadonlySet<string> = new Set(["NOUN", "PROPN", "VERB", "ADJ", "ADV", "X"]);
const STOP_WORDS: ReadonlySet<string> = new Set([...englishStopWords, "say", "will", "not", "its", "it's"]);
const WORD = /\p{L}[\p{L}\p{M}\p{N}]*/gu;
const ASCII_WORD = /[a-z][a-z\d]*/g;
/** Scripts without spaces, in which each pair of neighbouring characters serves as a word. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]{2,}/gu;
const MOST_CACHED = 200_000;

/** A document's lemmas in lower case, without stop words and numbers. The paper's methods count these. */
export function lemmasOf(parse: Parse): string[] {
  const words: string[] = [];
  for (const { lemma, pos } of parse.tokens) {
    if (!CONTENT_CLASSES.has(pos)) continue;
    for (const word of fold(lemma).match(WORD) ?? []) if (!STOP_WORDS.has(word)) words.push(word);
  }
  return words;
}

const stems = new Map<string, string>();

/** Porter's stem of a word in lower case; empty for a stop word. */
export function stemOf(word: string): string {
  let stem = stems.get(word);
  if (stem === undefined) {
    if (stems.size >= MOST_CACHED) stems.clear();
    // A slice keeps its whole text alive; this copy does not.
    const copy = ` ${word}`.slice(1);
    stem = STOP_WORDS.has(copy) || /^(s|says)$/.test(copy) ? "" : stemmer(copy);
    stems.set(copy, stem);
  }
  return stem;
}

/** A text's words in lower case. */
export function plainWords(text: string): string[] {
  if (!/[\u0080-\uffff]/.test(text)) return text.toLowerCase().match(ASCII_WORD) ?? [];
  const paired = text.replace(UNSPACED, (run) =>
    [...run].map((next, at, all) => ` ${at > 0 ? all[at - 1] + next : ""} `).join(""),
  );
  return fold(paired).match(WORD) ?? [];
}

/** A text's stems. They label as well as lemmas do, and need no tagger. */
export function stemsOf(text: string): string[] {
  return plainWords(text).map(stemOf).filter(Boolean);
}

/** How often each word occurs. A stem counts up to three times near the start, which mostly says what a text is about. */
export function countWords<Word>(words: readonly Word[], stemmed: boolean): Map<Word, number> {
  if (!stemmed) return countEach(words);
  const counts = new Map<Word, number>();
  for (let at = 0; at < words.length; at++) counts.set(words[at]!, (counts.get(words[at]!) ?? 0) + 1 + 40 / (20 + at));
  return counts;
}

/** A word's weight in a document, before the document is scaled to length 1: (1 + ln count) · rarity. */
export function wordWeight(count: number, rarity: number): number {
  return (1 + Math.log(count)) * rarity;
}
