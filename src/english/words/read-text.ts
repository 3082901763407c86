import { Casing } from "../lexicon.js";
import { findSentenceEnds } from "./sentences.js";
import { Letters, type Word } from "./word.js";
import type { WordReader, Words } from "./word-reader.js";

/** A text as the models see it, in training and in use: in words and sentences, with the case of headlines restored. */
export function readText(text: string, reader: WordReader): [read: Words, sentenceEnds: number[]] {
  const read = reader.read(text);
  const sentenceEnds = findSentenceEnds(read);
  restoreCase(read.words, sentenceEnds, reader);
  return [read, sentenceEnds];
}

/** Fewer words than this, all with capitals, are as likely to be a name as a headline. */
const LEAST_WORDS = { upper: 2, title: 5 };
/** Title case leaves words of up to this length small. */
const SMALL_WORD = 4;
/** A word as rare as this (see `rarityAt`) is more often a name in a headline than its usual spelling suggests. */
const RARE = 5;
const COMPANY_ENDING = /^(?:inc|corp|co|ltd|plc)\.?$/;

/**
 * Respells the sentences that are in capitals or in title case as running text would have them, since the models lean
 * on letter case. A word is spelt as elsewhere in the document, or else as it usually is.
 */
export function restoreCase(words: Word[], sentenceEnds: readonly number[], reader: WordReader): void {
  const isHeadline = sentenceEnds.map((end, index) => hidesCase(words, sentenceEnds[index - 1] ?? 0, end));
  if (!isHeadline.includes(true)) return;
  const elsewhere = new Map<string, Word>();
  sentenceEnds.forEach((end, index) => {
    for (let at = (sentenceEnds[index - 1] ?? 0) + 1; at < end && !isHeadline[index]; at++) {
      const word = words[at]!;
      if (word.letters === Letters.lower || !elsewhere.has(word.lower)) elsewhere.set(word.lower, word);
    }
  });
  sentenceEnds.forEach((end, index) => {
    const first = sentenceEnds[index - 1] ?? 0;
    for (let at = first; at < end && isHeadline[index]; at++) {
      const word = words[at]!;
      if (word.letters === Letters.none && word.lower[0] !== "'") continue;
      const spelling = elsewhere.get(word.lower)?.text ?? usualSpelling(word);
      words[at] = reader.word(at === first ? capitalised(spelling) : spelling);
    }
  });
}

function hidesCase(words: readonly Word[], first: number, end: number): boolean {
  let upper = 0;
  let mixed = 0;
  let small = 0;
  let needless = 0;
  for (let at = first; at < end; at++) {
    const { letters, text, casing } = words[at]!;
    if (letters === Letters.lower && (text.length > SMALL_WORD || ++small > 3)) return false;
    if (letters === Letters.upper) upper++;
    if (letters === Letters.capitalised && text.length > 2) mixed++;
    if (letters === Letters.capitalised && casing === Casing.lower && at > first) needless++;
  }
  if (upper >= LEAST_WORDS.upper && upper > 3 * (mixed + small)) return true;
  return upper + mixed + small >= LEAST_WORDS.title && needless >= 2 && needless > small;
}

function usualSpelling({ text, lower, letters, casing, rarity }: Word): string {
  const small = text.toLowerCase();
  if (lower === "i" || casing === Casing.upper || /\d|\..*\./.test(lower)) return text;
  if (lower.includes("'") && lower.length <= 3) return small;
  if (COMPANY_ENDING.test(lower)) return capitalised(small);
  if (casing === Casing.lower || (casing === Casing.mostlyLower && rarity < RARE)) return small;
  const isAcronym = casing === Casing.unknown && lower.length <= 3;
  return letters === Letters.upper && !isAcronym ? capitalised(small) : text;
}

function capitalised(spelling: string): string {
  return spelling[0]!.toUpperCase() + spelling.slice(1);
}
