// Cuts a row into the pieces that cells are made of.

import type { Box, Stretch } from "../../text/document.js";
import type { Cell, Row } from "../../text/layout.js";
import { firstIndex } from "../../text/offsets.js";
import { readAmount } from "../../values/amounts.js";
import { findValues } from "../../values/index.js";

export type Gap = "nothing" | "space" | "column" | "margin";

/** A word, a date or a signed amount; or, of a word such as `Rp2.500` or `3x`, the number or what is joined to it. */
export interface Piece extends Stretch, Box {
  readonly text: string;
  readonly shape: string;
  /** What stands before it. */
  readonly gap: Gap;
  readonly cell: Cell;
  /** What a number may be, without its sign, greatest first: 1.250 is 1250 or 1.25. */
  readonly sizes: readonly number[];
  readonly isNegative: boolean;
  readonly isAmount: boolean;
  /** Its parts in the document's arithmetic. */
  readonly roles: string[];
}

const AROUND_NUMBER = /^(\D*?)((?:^[-−])?\d+(?:[.,:/'-]\d+)*)(\D*)$/;
const TIMES = /^(\d+)([x×*@])(\d[\d.,]*)$/i;
const LAST_NUMBER = /\d[\d.,]*\d(?=\D*$)/;
/** An amount with spaces between its thousands, or with a sign that does not stand right before its digits. */
const WRITTEN_AMOUNT =
  /(?<!\S)(?:[-−]?\d{1,3}(?:[ \u00a0\u202f]\d{3})+[.,]\d\d(?:-| ?[CD]R)?|\d[\d.,']*[.,]\d\d(?:-| ?[CD]R)|\(\p{Sc}?\d[\d.,']*\d\)|[-−]\p{Sc}\d[\d.,']*)(?!\S)/giu;
/** Only a row with this may have a date with a month's name. */
const SPELLED_DATE = /\d(?:\.|st|nd|rd|th)?[ -]?\p{L}{3}|\p{L}{3}\.? \d/u;
const DAY_AND_MONTH = /(?<!\S)[0-3]?\d\.(?:0\d|1[0-2])\.(?!\S)/g;
const NO_SIZES: readonly number[] = [];

/** `9` for a number, `9/9/9` for a date, `a` for a word, `a9` for a code; and a mark as it is. */
export function wordShape(word: string): string {
  if (!/\d/.test(word)) return /\p{L}/u.test(word) ? "a" : word[0]!;
  if (/\p{L}/u.test(word)) return "a9";
  return word.replace(/^[^\d]+|[^\d]+$/g, "").replace(/^\d+(?:[.,']\d{3})*(?:[.,]\d+)?$|\d+/g, "9");
}

/** The shapes of a row's numbers, with an `a` for each run of anything else: `9/9/9 a 9 9`. */
export function rowShape(row: string): string {
  const shapes = row.split(/\s+/).map((word) => (wordShape(word).startsWith("9") ? wordShape(word) : "a"));
  return shapes.filter((shape, at) => shape !== "a" || shapes[at - 1] !== "a").join(" ");
}

/** Whether two amounts are equal but for rounding to cents, `times` over. */
export function nearlyEqual(a: number, b: number, times: number = 1): boolean {
  return Math.abs(a - b) <= 0.0051 * Math.max(2, times);
}

export function isAmount(piece: Piece): boolean {
  return piece.isAmount;
}

/** A date, or another number with marks in it that is no amount, such as a time. */
export function isDate({ shape, text }: Piece): boolean {
  return shape.startsWith("9") && shape !== "9" && text.length >= 4;
}

/** Amounts have decimals or thousands; or else a few digits, which don't start a longer word as an article's number may. */
function looksLikeAmount(number: string, startsWord: boolean): boolean {
  if (/[.,]/.test(number)) return !/^\d[.,]\d$/.test(number);
  return number === "0" || (number.length >= 3 && number.length < 8 && !startsWord && !number.startsWith("0"));
}

/** A number and what is joined to it. A code such as `S0UP` or `TB100A4` stays whole. */
function partsOf(word: string): string[] {
  if (!/\d/.test(word)) return [word];
  const times = TIMES.exec(word)?.slice(1);
  if (times) return times;
  const [, before = "", number, after = ""] = AROUND_NUMBER.exec(word) ?? [];
  const isCode = /\p{L}$/u.test(before) && /^\p{L}/u.test(after);
  return number === undefined || isCode ? [word] : [before, number, after].filter(Boolean);
}

/** A value that is one piece, though it may be several words. */
interface Whole extends Stretch {
  readonly shape: string;
}

export class PieceCutter {
  readonly #text: string;
  readonly #sizes = new Map<string, number[]>();

  constructor(text: string) {
    this.#text = text;
  }

  piecesOf(row: Row): Piece[] {
    const pieces: Piece[] = [];
    const amount = LAST_NUMBER.exec(this.#text.slice(Math.max(row.start, row.end - 40), row.end))?.[0];
    for (const cell of row.cells) {
      const { words } = cell;
      const wholes = this.#wholesIn(cell, amount);
      for (let at = 0; at < words.length; at++) {
        const { start: from, left, top, bottom } = words[at]!;
        const whole = wholes.get(from);
        const gap: Gap = pieces.length === 0 ? "margin" : at === 0 ? "column" : "space";
        if (whole) at = firstIndex(words.length, (word) => words[word]!.end >= whole.end);
        const written = this.#text.slice(from, words[at]!.end);
        const factors = !whole && words[at]!.end < row.end ? this.#asCountAndPrice(written, amount) : undefined;
        const parts = whole
          ? [written.slice(0, whole.end - from), written.slice(whole.end - from)].filter(Boolean)
          : (factors ?? partsOf(written));
        const across = (offset: number): number =>
          left + ((words[at]!.right - left) * (offset - from)) / written.length;
        let start = from;
        for (const text of parts) {
          const end = start + text.length;
          const shape = whole && start === from ? whole.shape : wordShape(text);
          const sizes = shape === "9" ? this.#sizesOf(text) : NO_SIZES;
          pieces.push({
            start,
            end,
            left: across(start),
            right: across(end),
            top,
            bottom,
            text,
            shape,
            cell,
            sizes,
            gap: start === from ? gap : factors ? "space" : "nothing",
            isNegative: shape === "9" && /^[-−(]|(?:-|DR)$/i.test(text),
            isAmount: shape === "9" && looksLikeAmount(text, words[at]!.end - end > 1),
            roles: [],
          });
          start = end;
        }
      }
    }
    return pieces;
  }

  /** By their starts. `amount` is the last number of the row. */
  #wholesIn({ start, end }: Cell, amount: string | undefined): Map<number, Whole> {
    const written = this.#text.slice(start, end);
    const wholes = new Map<number, Whole>();
    if (!/\d/.test(written)) return wholes;
    const add = (from: number, to: number, shape: string): unknown =>
      wholes.set(start + from, { start: start + from, end: start + to, shape });
    for (const { 0: found, index } of written.matchAll(WRITTEN_AMOUNT))
      if (found.endsWith(amount ?? "") || !this.#multiply(found.split(" "), amount))
        add(index, index + found.length, "9");
    for (const { 0: found, index } of written.matchAll(DAY_AND_MONTH)) add(index, index + found.length, "9/9");
    for (const found of SPELLED_DATE.test(written) ? findValues(written) : [])
      if (found.type === "date" && SPELLED_DATE.test(written.slice(found.start, found.end)))
        add(found.start, found.end, "9/9");
    return wholes;
  }

  #multiply([count = "", price = ""]: readonly string[], amount: string | undefined): boolean {
    if (!amount || !/^\d+$/.test(count) || !/^[1-9]\d*[.,]?\d{2}/.test(price)) return false;
    return nearlyEqual(Number(count) * this.#sizesOf(price)[0]!, this.#sizesOf(amount)[0]!);
  }

  /** OCR may lose the space between a count and a price. `212.50` is `2` and `12.50` if `25.00` stands after it. */
  #asCountAndPrice(word: string, amount: string | undefined): string[] | undefined {
    if (word === amount || !/^[1-9][\d.,]{3,}$/.test(word)) return undefined;
    return [1, 2, 3].map((cut) => [word.slice(0, cut), word.slice(cut)]).find((parts) => this.#multiply(parts, amount));
  }

  #sizesOf(number: string): number[] {
    if (!this.#sizes.has(number)) {
      const readings = [...readAmount(number.replace(/^\D+|\D+$/g, ""), false).values()].map(Number);
      // OCR mixes up points and commas, which leaves no strict reading.
      this.#sizes.set(
        number,
        readings.length > 0 ? [...new Set(readings)].sort((a, b) => b - a) : [Number(number.replace(/\D/g, ""))],
      );
    }
    return this.#sizes.get(number)!;
  }
}
