import { eng as englishStopWords } from "stopword";
import type { Parse } from "../english/analysis.js";
import { fold } from "../text/vocabulary.js";

/** Going by word class leaves out the stop words and numbers of any language that arrives as CoNLL-U. */
const CONTENT_CLASSES: ReadonlySet<string> = new Set(["NOUN", "PROPN", "VERB", "ADJ", "ADV", "X"]);
const STOP_WORDS: ReadonlySet<string> = new Set([...englishStopWords, "say", "will", "not", "its", "it's"]);
const WORD = /\p{L}[\p{L}\p{M}\p{N}]*/gu;

/** The word view of a document: its lemmas in lower case, without stop words and numbers. */
export function contentWords(parse: Parse): string[] {
  const words: string[] = [];
  for (const { lemma, pos } of parse.tokens) {
    if (!CONTENT_CLASSES.has(pos)) continue;
    for (const word of fold(lemma).match(WORD) ?? []) if (!STOP_WORDS.has(word)) words.push(word);
  }
  return words;
}

/** A word's weight in a document, before the document is scaled to length 1: (1 + ln count) · rarity. */
export function wordWeight(count: number, rarity: number): number {
  return (1 + Math.log(count)) * rarity;
}
