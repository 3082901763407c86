import { withRoom } from "../numeric/arrays.js";
import type { Stretch } from "./document.js";
import { firstIndex } from "./offsets.js";
import { EMPTY_HASH, fold, hashUnit, Vocabulary } from "./vocabulary.js";

/** What lies between two tokens, from the least to the most. A document's edges count as paragraph breaks. */
export const GAPS = ["none", "space", "wide", "line", "paragraph"] as const;
export const NO_GAP = 0;
const SPACE_GAP = 1;
export const WIDE_GAP = 2;
export const LINE_GAP = 3;
const PARAGRAPH_GAP = 4;

/** The kinds of token, and of the characters that make them. */
export const LETTER = 1;
export const DIGIT = 2;
/** An accent, joiner or skin tone, which belongs to the character before it. */
const MARK = 3;
/** A letter of a script that does not put spaces around every word. Each is a token, as each symbol is. */
const LONE_LETTER = 4;
export const SYMBOL = 5;
const SPACE = 6;
const LINE_END = 7;

const UNSPACED = /[\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u;

function classify(character: string): number {
  if (/[\n\r\v\f\u0085\u2028\u2029]/.test(character)) return LINE_END;
  if (/[\s\u200b\p{Cc}]/u.test(character)) return SPACE;
  if (/[\p{M}\p{Cf}\p{Emoji_Modifier}\u1160-\u11ff]/u.test(character)) return MARK;
  if (/\p{Nd}/u.test(character)) return DIGIT;
  if (!/\p{L}/u.test(character)) return SYMBOL;
  return UNSPACED.test(character) ? LONE_LETTER : LETTER;
}

/** The kind of each code point met so far; 0 until then. */
const knownKinds = new Uint8Array(0x110000);

function kindOf(codePoint: number): number {
  if (knownKinds[codePoint] === 0) knownKinds[codePoint] = classify(String.fromCodePoint(codePoint));
  return knownKinds[codePoint]!;
}

/**
 * The tokens of one text: runs of letters, runs of digits, and every other character alone. A model's cuts may
 * part the runs further. `read` reuses the arrays, so they are longer than `count` and hold only until the next text.
 */
export class Tokens {
  text = "";
  count = 0;
  /** In UTF-16 units of the text. */
  starts = new Int32Array(16);
  ends = new Int32Array(16);
  /** Each token's number in the vocabulary. */
  words = new Int32Array(16);
  /** `LETTER`, `DIGIT`, `LONE_LETTER` or `SYMBOL`. */
  kinds = new Uint8Array(16);
  /** The gap before each token, as an index into `GAPS`; `gaps[count]` is the one after the last. */
  gaps = new Uint8Array(17);

  vocabulary: Vocabulary = new Vocabulary();
  readonly cuts: readonly TokenSplit[];
  /** Where the cuts part each word that has been met, while `#splitVocabulary` numbers the words. */
  #splitPlaces: (readonly number[])[] = [];
  #splitVocabulary: Vocabulary | undefined;

  constructor(cuts: readonly TokenSplit[] = []) {
    this.cuts = cuts;
  }

  read(text: string): this {
    let count = 0;
    let gap = PARAGRAPH_GAP;
    for (let at = 0; at < text.length; ) {
      const start = at;
      let character = text.codePointAt(at)!;
      const kind = kindOf(character);
      if (kind >= SPACE) {
        if (kind === SPACE) gap = gap >= LINE_GAP ? gap : gap === NO_GAP && character !== 9 ? SPACE_GAP : WIDE_GAP;
        else if (character !== 13 || text.charCodeAt(at + 1) !== 10) gap = gap >= LINE_GAP ? PARAGRAPH_GAP : LINE_GAP;
        at++;
        continue;
      }
      let hash = EMPTY_HASH;
      for (;;) {
        hash = hashUnit(hash, character);
        at += character > 0xffff ? 2 : 1;
        if (at >= text.length) break;
        character = text.codePointAt(at)!;
        const next = kindOf(character);
        if (next !== MARK && (next !== kind || kind > MARK)) break;
      }
      if (count === this.starts.length) this.#grow();
      this.starts[count] = start;
      this.ends[count] = at;
      this.words[count] = this.vocabulary.intern(text, start, at, hash);
      this.kinds[count] = kind === MARK ? SYMBOL : kind;
      this.gaps[count++] = gap;
      gap = NO_GAP;
    }
    this.gaps[count] = PARAGRAPH_GAP;
    this.text = text;
    this.count = count;
    if (this.cuts.length > 0) this.#split();
    return this;
  }

  /** A token as written. */
  word(token: number): string {
    return this.vocabulary.words[this.words[token]!]!;
  }

  /** The tokens that a stretch of the text touches: the first, and the one after the last. */
  covering({ start, end }: Stretch): [first: number, after: number] {
    return [
      firstIndex(this.count, (token) => this.ends[token]! > start),
      firstIndex(this.count, (token) => this.starts[token]! >= end),
    ];
  }

  /** The stretch of the text from token `first` up to, but not including, token `after`. */
  stretch(first: number, after: number): Stretch {
    return { start: this.starts[first]!, end: this.ends[after - 1]! };
  }

  /** Parts the tokens that the cuts apply to. It works from the end, so that no token is overwritten before it has moved. */
  #split(): void {
    let to = this.count;
    for (let token = 0; token < this.count; token++) to += this.#placesIn(token).length;
    while (to >= this.starts.length) this.#grow();
    const { text, starts, ends, words, kinds, gaps, count } = this;
    this.count = to;
    gaps[to] = PARAGRAPH_GAP;
    for (let token = count - 1; token + 1 < to; token--) {
      const places = this.#placesIn(token);
      const [first, last, word, kind, gap] = [starts[token]!, ends[token]!, words[token]!, kinds[token]!, gaps[token]!];
      for (let piece = places.length; piece >= 0; piece--) {
        to--;
        starts[to] = first + (places[piece - 1] ?? 0);
        ends[to] = piece === places.length ? last : first + places[piece]!;
        words[to] = places.length === 0 ? word : this.vocabulary.numberOf(text.slice(starts[to], ends[to]));
        kinds[to] = kind;
        gaps[to] = piece === 0 ? gap : NO_GAP;
      }
    }
  }

  #placesIn(token: number): readonly number[] {
    if (this.#splitVocabulary !== this.vocabulary) [this.#splitVocabulary, this.#splitPlaces] = [this.vocabulary, []];
    const word = this.words[token]!;
    this.#splitPlaces[word] ??= this.kinds[token]! <= DIGIT ? splitPlaces(this.cuts, this.word(token)) : [];
    return this.#splitPlaces[word];
  }

  #grow(): void {
    const length = 2 * this.starts.length;
    this.starts = withRoom(this.starts, length);
    this.ends = withRoom(this.ends, length);
    this.words = withRoom(this.words, length);
    this.kinds = withRoom(this.kinds, length);
    this.gaps = withRoom(this.gaps, length + 1);
  }
}

/** @example tokenise("$1,200/mo").count // 6 */
export function tokenise(text: string, cuts?: readonly TokenSplit[]): Tokens {
  return new Tokens(cuts).read(text);
}

/** @example wordsOf("at 2pm") // ["at", "2", "pm"] */
export function wordsOf(text: string, cuts?: readonly TokenSplit[]): string[] {
  const tokens = tokenise(text, cuts);
  return Array.from({ length: tokens.count }, (_, token) => tokens.word(token));
}

/** A place at which a model parts runs of letters or digits, since its examples' tags do, as in `<year>2026</year>03`. */
export type TokenSplit =
  /** Between a small letter and a capital. */
  | { readonly kind: "case" }
  /** After, or before, this text in any letter case, where a run starts, or ends, with it. */
  | { readonly kind: "prefix" | "suffix"; readonly text: string }
  /** So many units from a run's start or, if negative, from its end. With `length`, only in runs that long. */
  | { readonly kind: "letters" | "digits"; readonly at: number; readonly length?: number | undefined };

function placesOf(cut: TokenSplit, run: string): number[] {
  switch (cut.kind) {
    case "case":
      return Array.from(run.matchAll(/(?<=\p{Ll}\p{M}?)\p{Lu}/gu), ({ index }) => index);
    case "prefix":
      return fold(run.slice(0, cut.text.length)) === fold(cut.text) ? [cut.text.length] : [];
    case "suffix":
      return fold(run.slice(-cut.text.length)) === fold(cut.text) ? [run.length - cut.text.length] : [];
    default:
      if (
        (kindOf(run.codePointAt(0)!) === DIGIT) !== (cut.kind === "digits") ||
        (cut.length ?? run.length) !== run.length
      )
        return [];
      return [cut.at < 0 ? run.length + cut.at : cut.at];
  }
}

/** Where the cuts part a run, in rising order. None parts a character from its accent, or in two. */
export function splitPlaces(cuts: readonly TokenSplit[], run: string): number[] {
  const places = cuts
    .flatMap((cut) => placesOf(cut, run))
    .filter((at) => at > 0 && at < run.length && !/[\p{M}\udc00-\udfff]/u.test(run[at]!));
  return [...new Set(places)].sort((a, b) => a - b);
}
