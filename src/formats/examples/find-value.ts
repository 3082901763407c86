// Finds where a spreadsheet's cell stands in its document.

import type { Stretch } from "../../text/document.js";
import { dateReader } from "../types/date.js";
import { readNumber } from "../types/number.js";
import type { TypeReader } from "../types/readings.js";
import { readTime } from "../types/time.js";

const SPACED_LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])\p{L}`;
/** Matches, sticky, at a place inside a word or a number. A small letter before a capital ends a word. */
const INSIDE = new RegExp(
  String.raw`(?<=${SPACED_LETTER})(?=${SPACED_LETTER})(?!(?<=\p{Ll})\p{Lu})|(?<=\d)(?=[.,]?\d)|(?<=\d[.,])(?=\d)|(?=\p{M})`,
  "uy",
);

function isInside(text: string, at: number): boolean {
  INSIDE.lastIndex = at;
  return INSIDE.test(text);
}

/** Also undoes the curled quotes and long dashes that office programs put in as one types. */
function foldCharacter(character: string): string {
  return character
    .normalize("NFKD")
    .toUpperCase()
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, "-")
    .replace(/\s/g, "");
}

interface Retyped {
  /** A cell as a spreadsheet leaves it after taking it for a number, a date or a time. */
  readonly cell: RegExp;
  /** Matches where such a value may start in the text; its group is the value. */
  readonly written: readonly RegExp[];
  readonly reader: () => TypeReader;
}

/** A number as a spreadsheet shows it: with no zeros at either end. */
const SHORTEST_NUMBER = /^-?(?:0|[1-9]\d*)(?:[.,]\d*[1-9])?$/;

let readDate: TypeReader | undefined;
const DAY = String.raw`\d\d?(?:st|nd|rd|th|\.)?`;
const RETYPED: readonly Retyped[] = [
  {
    cell: /^-?\p{Sc}?\d[\d.,]*(?: ?\p{Sc})?$/u,
    written: [/-?\d+(?:[.,]\d+)*/g, /\d+(?:[.,]\d+)*/g],
    reader: () => (text) => readNumber(text, false),
  },
  {
    cell: /^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}$|^\d\d?[- ]\p{L}+[- ]\d+$|^\p{L}+ \d\d?, \d{4}$/u,
    written: [
      /\d{1,4}[-/.]\d\d?[-/.]\d{1,4}/g,
      new RegExp(String.raw`${DAY}[- ]?\p{L}{3,10}\.?[-, ]{0,2}\d{2,4}`, "gu"),
      new RegExp(String.raw`\p{L}{3,10}\.? ${DAY},? \d{4}`, "gu"),
    ],
    reader: () => (readDate ??= dateReader(undefined, true)),
  },
  {
    cell: /^\d\d:\d\d(?::00)?(?: [AP]M)?$/,
    written: [/\d\d?(?::\d\d)? ?[ap]\.?m\b\.?|\d\d?:\d\d/gi],
    reader: () => (text) => readTime(text.replace(/(?<=:\d\d):00/, "")),
  },
];

/** Looks values up in one text, allowing for letter case and spacing. */
export class ValueFinder {
  readonly #text: string;
  /** The text in lower case and without spaces. */
  readonly #folded: string;
  /** Where the character behind each unit of that starts and ends in the text. */
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];

  constructor(text: string) {
    this.#text = text;
    const folds = new Map<string, string>();
    const pieces: string[] = [];
    let at = 0;
    for (const character of text) {
      if (!folds.has(character)) folds.set(character, foldCharacter(character));
      const piece = folds.get(character)!;
      pieces.push(piece);
      for (let unit = 0; unit < piece.length; unit++) {
        this.#starts.push(at);
        this.#ends.push(at + character.length);
      }
      at += character.length;
    }
    this.#folded = pieces.join("");
  }

  /** Every place where the value stands whole, and not as a part of a longer word or number. */
  find(value: string): Stretch[] {
    const exact = this.#findAsWritten(value);
    const retyped = RETYPED.find(({ cell }) => cell.test(value));
    // A cell of 9 may be what is left of 9.00, even where the text has a 9 as well.
    if (retyped === undefined || (exact.length > 0 && !SHORTEST_NUMBER.test(value))) return exact;
    const all = [...exact, ...this.#findByMeaning(value, retyped)];
    return [...new Map(all.map((stretch) => [stretch.start, stretch])).values()].sort((a, b) => a.start - b.start);
  }

  /** Every place that has exactly these characters, even within a word or a number. */
  findAnywhere(value: string): Stretch[] {
    const found: Stretch[] = [];
    for (let at = this.#text.indexOf(value); value !== "" && at >= 0; at = this.#text.indexOf(value, at + 1))
      found.push({ start: at, end: at + value.length });
    return found;
  }

  #findAsWritten(value: string): Stretch[] {
    const wanted = [...value].map(foldCharacter).join("");
    const found: Stretch[] = [];
    for (let at = this.#folded.indexOf(wanted); wanted !== "" && at >= 0; at = this.#folded.indexOf(wanted, at + 1)) {
      const last = at + wanted.length - 1;
      const start = this.#starts[at]!;
      const end = this.#ends[last]!;
      const cutsCharacter = this.#starts[at - 1] === start || this.#ends[last + 1] === end;
      if (!cutsCharacter && !isInside(this.#text, start) && !isInside(this.#text, end)) found.push({ start, end });
    }
    // Without its spaces, "1 2" is also 12: such a match counts only where none has the cell's own words.
    const words = (text: string): number => text.trim().split(/\s+/).length;
    const alike = found.filter(({ start, end }) => words(this.#text.slice(start, end)) === words(value));
    return alike.length > 0 ? alike : found;
  }

  #findByMeaning(value: string, { written, reader }: Retyped): Stretch[] {
    const read = reader();
    const meanings = [...read(value).values()].filter((meaning) => meaning !== null);
    return written
      .flatMap((pattern) => [...this.#text.matchAll(pattern)])
      .filter(([text]) => [...read(text).values()].some((meaning) => meaning !== null && meanings.includes(meaning)))
      .map(({ 0: text, index }) => ({ start: index, end: index + text.length }));
  }
}
