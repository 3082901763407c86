import { Casing } from "../lexicon.js";
import { Column, type Grid, Templates } from "../model/features.js";
import { mix } from "../weights-file.js";
import { Letters, type Word } from "../words/word.js";

const MAX_NAME_WORDS = 10;
/** Small words that may stand inside a name, at most two in a row. */
const JOINERS = new Set(
  "of the and for in on to a at & - – / ' 's . : de del da di du der den van von la le al bin y".split(" "),
);
const MAX_JOINERS = 2;

/** Calls `visit` with the first and last word of each run of a sentence that could be a name. */
export function forEachCandidate(words: readonly Word[], visit: (first: number, last: number) => void): void {
  for (let first = 0; first < words.length; first++) {
    if (!couldBeName(words[first]!)) continue;
    const end = Math.min(words.length, first + MAX_NAME_WORDS);
    for (let last = first, joiners = 0; last < end && joiners <= MAX_JOINERS; last++) {
      const word = words[last]!;
      // A number may end a name: "Apollo 11".
      if (couldBeName(word) || (word.role === "d" && joiners === 0)) {
        joiners = 0;
        visit(first, last);
      } else if (JOINERS.has(word.lower)) joiners++;
      else break;
    }
  }
}

/** It has a capital here ("Orvel", "eMill", "3Docks"), or it usually has one. */
function couldBeName({ letters, casing, text, lower }: Word): boolean {
  if (letters >= Letters.capitalised) return true;
  if (letters === Letters.lower) return casing >= Casing.capitalised || (text !== lower && /\p{Lu}/u.test(text));
  return text.length > 1 && /^\d+\p{Lu}/u.test(text);
}

/**
 * Two words before the run; its first, second, last but one and last words; two words after it;
 * and its head, which is the word before the first small one ("*Bank* of Elsby"), or else the last.
 */
const FOCI = "p2 p1 f s m l n1 n2 h";

const CONTEXT = `
  f.outline f.whole f.earlier f.earlier+f.length f.elsewhere+f.casing
  p1.word p1.class1 p1.class2 p1.class3 p1.casing+f.casing p1.shape+f.shape p1.casing+p1.census+f.census
  p2.word p2.class1 p2.word+p1.word p2.class1+p1.word p2.class2+p1.shape
  n1.word n1.class1 n1.class2 n1.class3 n1.casing+l.casing n1.shape+l.shape n1.casing+n1.census+l.census
  n2.word n2.class1 n1.word+n2.word n1.word+n2.class1 n1.shape+n2.class2 n1.word+n2.casing p1.word+p2.casing
  p1.word+n1.word p1.word+f.outline n1.word+f.outline p1.word+l.class0 p1.word+l.class1 n1.word+l.class0
  p1.shape+n1.shape+f.outline n1.suffix2+n1.shape p1.word+f.word l.word+n1.word
  l.word l.class0 l.class1 l.class2 l.class3 l.suffix3 f.word f.class1 f.class2 f.class3`;

const ONE_WORD = `
  s.class0 s.class1 s.class2 s.class3 s.shape s.prefix s.suffix1 s.suffix2 s.suffix3 s.suffix4 s.census+s.casing
  s.casing+s.rarity s.casing+s.rarity+p1.shape s.class1+s.casing s.class2+s.casing s.class0+s.census s.class1+s.class2
  s.shape+s.rarity s.elsewhere+p1.shape s.earlier+s.casing s.class1+s.suffix1`;

const SEVERAL_WORDS = `
  f.shape+f.length f.casing+f.rarity f.class0+f.casing f.census+l.census+f.length f.casing+l.casing f.suffix3+f.casing
  l.casing+l.rarity l.word+l.casing l.class1+l.casing l.class2+l.casing l.class3+l.casing l.suffix2+l.casing
  f.word+f.casing f.class2+f.casing f.class3+f.casing f.class0+l.class0 f.class1+l.class1 f.class1+l.casing f.census+l.casing
  s.word+f.length s.class2+f.length s.casing+f.word s.word+f.class1 m.word+f.length m.class2+f.length m.word+l.class1
  h.word h.class2 h.class3 h.word+f.outline h.class2+f.outline h.casing+f.outline f.outline+p1.casing+n1.casing
  f.word+s.word m.word+l.word l.earlier+f.earlier l.elsewhere+l.casing f.casing+f.rarity+p1.shape`;

const LONGEST_LENGTH = 4;

/** Describes a run of words that could be a name. */
export class NameFeatures {
  readonly #oneWord = new Templates(FOCI, CONTEXT + ONE_WORD);
  readonly #severalWords = new Templates(FOCI, CONTEXT + SEVERAL_WORDS);

  /** Valid until the next call. What concerns the whole run is noted in its first word's row. */
  of(grid: Grid, first: number, last: number): Int32Array {
    let outline = 0;
    let whole = 0;
    let head = last;
    for (let row = first, previous = 0; row <= last; row++) {
      const isSmall = grid.words[row]!.letters < Letters.capitalised;
      // "Royal Bank of Elsby" has the outline "Xxx of Xxx".
      const part = grid.get(row, isSmall && grid.words[row]!.rarity === 0 ? Column.word : Column.shape);
      if (part !== previous || row === last) outline = mix(outline, part);
      if (isSmall && row > first && head === last) head = row - 1;
      whole = mix(whole, grid.get(row, Column.word));
      previous = part;
    }
    grid.set(first, Column.outline, outline);
    grid.set(first, Column.whole, whole);
    grid.set(first, Column.length, Math.min(last - first + 1, LONGEST_LENGTH));
    const templates = first === last ? this.#oneWord : this.#severalWords;
    const { rows } = templates.slideTo(first - 2);
    rows[3] = Math.min(first + 1, last);
    rows[4] = Math.max(last - 1, first);
    for (let after = 0; after < 3; after++) rows[5 + after] = last + after;
    rows[8] = head;
    return templates.features(grid);
  }
}
