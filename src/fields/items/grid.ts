// A document as the learner of items sees it: rows of pieces, each under its heading, with the arithmetic among them.

import type { Box, Document, Stretch } from "../../text/document.js";
import { type Cell, Layout, type Row, sharedWidth } from "../../text/layout.js";
import { readAmount } from "../../values/amounts.js";
import { findCaptions, plainWord } from "../choice/captions.js";
import type { Meaning } from "../choice/usual-captions.js";
import { markArithmetic, nearlyEqual } from "./arithmetic.js";
import { type HeadingKind, headingKind } from "./headings.js";
import { rowShape, wordShape } from "./shapes.js";

export type Gap = "nothing" | "space" | "column" | "margin";

/** A word; or, of a word such as `Rp2.500` or `3x`, the number or what is joined to it. */
export interface Piece extends Stretch, Box {
  readonly text: string;
  readonly shape: string;
  /** What stands before it. */
  readonly gap: Gap;
  readonly cell: Cell;
  /** What a number may be, without its sign, greatest first: 1.250 is 1250 or 1.25. */
  readonly sizes: readonly number[];
  readonly isAmount: boolean;
  /** Its parts in the document's arithmetic. */
  readonly roles: string[];
}

export interface Heading extends Box {
  readonly words: readonly string[];
  readonly kind: HeadingKind | undefined;
}

export interface Line {
  readonly row: Row;
  readonly pieces: readonly Piece[];
  readonly numbers: readonly Piece[];
  /** Its words of letters, small and without accents. */
  readonly words: readonly string[];
  readonly shape: string;
  /** What the usual captions among its words mean. */
  readonly captions: readonly Meaning[];
  /** Those of the last header above it, on its page or an earlier one. */
  headings: readonly Heading[];
  isHeader: boolean;
}

const AROUND_NUMBER = /^(\D*?)((?:^[-−])?\d+(?:[.,:/'-]\d+)*)(\D*)$/;
const TIMES = /^(\d+)([x×*@])(\d[\d.,]*)$/i;
const LAST_NUMBER = /\d[\d.,]*\d(?=\D*$)/;
const NO_SIZES: readonly number[] = [];
/** A header may take this many rows above and below its fullest one. */
const HEADER_REACH = 2;

export function wordsIn(text: string): string[] {
  return plainWord(text).match(/\p{L}+/gu) ?? [];
}

export function isAmount(piece: Piece): boolean {
  return piece.isAmount;
}

/** Amounts have decimals or thousands; or else a few digits, which don't start a longer word as an article's number may. */
function looksLikeAmount(number: string, startsWord: boolean): boolean {
  if (/[.,]/.test(number)) return !/^\d[.,]\d$/.test(number);
  return number === "0" || (number.length >= 3 && number.length < 8 && !startsWord && !number.startsWith("0"));
}

type SizesOf = (number: string) => readonly number[];

/** A number and what is joined to it. A code such as `S0UP` or `TB100A4` stays whole. */
function partsOf(word: string): string[] {
  const times = TIMES.exec(word)?.slice(1);
  if (times) return times;
  const [, before = "", number, after = ""] = AROUND_NUMBER.exec(word) ?? [];
  const isCode = /\p{L}$/u.test(before) && /^\p{L}/u.test(after);
  return number === undefined || isCode ? [word] : [before, number, after].filter(Boolean);
}

/** OCR may lose the space between a count and a price. `212.50` is `2` and `12.50` if `25.00` stands after it. */
function asCountAndPrice(word: string, amount: string | undefined, sizesOf: SizesOf): string[] | undefined {
  if (!amount || word === amount || !/^[1-9][\d.,]{3,}$/.test(word)) return undefined;
  for (const cut of [1, 2, 3]) {
    const [count, price] = [word.slice(0, cut), word.slice(cut)];
    if (
      /^\d+$/.test(count) &&
      /^[1-9]\d*[.,]?\d{2}/.test(price) &&
      nearlyEqual(Number(count) * sizesOf(price)[0]!, sizesOf(amount)[0]!)
    )
      return [count, price];
  }
  return undefined;
}

function piecesOf(row: Row, text: string, sizesOf: SizesOf): Piece[] {
  const pieces: Piece[] = [];
  const amount = LAST_NUMBER.exec(text.slice(Math.max(row.start, row.end - 40), row.end))?.[0];
  for (const cell of row.cells) {
    for (const word of cell.words) {
      const whole = text.slice(word.start, word.end);
      const factors = word.end < row.end ? asCountAndPrice(whole, amount, sizesOf) : undefined;
      const { top, bottom } = word;
      const width = (word.right - word.left) / whole.length;
      let start = word.start;
      for (const part of factors ?? partsOf(whole)) {
        const between = word === cell.words[0] ? "column" : "space";
        const gap = start > word.start ? (factors ? "space" : "nothing") : pieces.length === 0 ? "margin" : between;
        const left = word.left + width * (start - word.start);
        const shape = wordShape(part);
        const [end, right] = [start + part.length, left + width * part.length];
        const sizes = shape === "9" ? sizesOf(part) : NO_SIZES;
        const isAmount = sizes.length > 0 && looksLikeAmount(part, word.end - end > 1);
        pieces.push({ start, end, left, right, top, bottom, text: part, shape, gap, cell, sizes, isAmount, roles: [] });
        start = end;
      }
    }
  }
  return pieces;
}

function sizesOf(number: string): number[] {
  // OCR mixes up points and commas, which leaves no strict reading.
  const readings = [...readAmount(number, false).values()].map((size) => Math.abs(Number(size)));
  return readings.length > 0 ? [...new Set(readings)].sort((a, b) => b - a) : [Number(number.replace(/\D/g, ""))];
}

function headingsOf({ row }: Line, text: string): Heading[] {
  return row.cells.flatMap((cell) => {
    // Headings that stand close together are read as one cell.
    const each = cell.words.map((word) => ({ ...word, words: wordsIn(text.slice(word.start, word.end)) }));
    const kinds = each.map(({ words }) => headingKind(words));
    const words = each.flatMap((word) => word.words);
    const known = new Set(kinds.filter((kind) => kind && !["unit", "code", "tax"].includes(kind)));
    const isSeveral = known.size > (each.length > 2 ? 1 : 2);
    const parts = isSeveral ? each : [{ ...cell, words }];
    return parts.map(({ left, top, right, bottom, words }) => ({
      left,
      top,
      right,
      bottom,
      words,
      kind: headingKind(words),
    }));
  });
}

function hasNoFigures({ pieces }: Line): boolean {
  return pieces.every(({ shape }) => !shape.includes("9"));
}

/** How much a row looks like a header: its number of cells and of usual headings; 0 if it is none. */
function headerStrength(line: Line, text: string): number {
  if (!hasNoFigures(line) || line.words.length < 2 || line.words.length > 24) return 0;
  const headings = headingsOf(line, text);
  const kinds = new Set(headings.flatMap(({ kind }) => kind ?? [])).size;
  const isBrief = headings.length >= 3 && line.words.length <= 3 * headings.length;
  return (kinds >= 2 && line.words.length <= 4 * headings.length) || isBrief ? headings.length + kinds : 0;
}

/** Adds the words of a header's other row to the headings that they stand over or under. */
function withRow(headings: readonly Heading[], more: readonly Heading[], isAbove: boolean): Heading[] {
  const joined = headings.map((heading) => {
    const added = more.filter((other) => sharedWidth(other, heading) > 0).flatMap(({ words }) => words);
    const words = isAbove ? [...added, ...heading.words] : [...heading.words, ...added];
    return { ...heading, words, kind: heading.kind && heading.kind !== "unit" ? heading.kind : headingKind(words) };
  });
  return [...joined, ...more.filter((other) => headings.every((heading) => sharedWidth(other, heading) <= 0))];
}

function markHeaders(lines: readonly Line[], text: string): void {
  const strengths = lines.map((line) => headerStrength(line, text));
  let headings: readonly Heading[] = [];
  let strengthInForce = 0;
  lines.forEach((line, at) => {
    const strength = strengths[at]!;
    const isFullest = [1, 2].every(
      (away) => strength > (strengths[at - away] ?? 0) && strength >= (strengths[at + away] ?? 0),
    );
    // The wrapped lines of an item may look like a header too, but a poor one.
    const isPoor = strength <= line.row.cells.length + 1 && strength < strengthInForce;
    if (isFullest && !isPoor) {
      [headings, strengthInForce] = [headingsOf(line, text), strength];
      line.isHeader = true;
      for (const step of [-1, 1]) {
        for (let away = 1; away <= HEADER_REACH; away++) {
          const [other, inner] = [lines[at + step * away], lines[at + step * (away - 1)]!];
          if (!other || !hasNoFigures(other) || (step > 0 ? other : inner).row.startsBlock) break;
          const more = headingsOf(other, text);
          if (more.some(({ words }) => words.length > 3)) break;
          headings = withRow(headings, more, step < 0);
          other.isHeader ||= more.some(({ kind }) => kind);
        }
      }
    }
    line.headings = headings;
  });
}

export class Grid {
  readonly text: string;
  readonly layout: Layout;
  readonly lines: readonly Line[];

  constructor(document: Document) {
    const { text } = document;
    const sizes = new Map<string, number[]>();
    const cachedSizes = (number: string): number[] =>
      sizes.get(number) ?? sizes.set(number, sizesOf(number)).get(number)!;
    this.text = text;
    this.layout = new Layout(document);
    this.lines = this.layout.rows.map((row): Line => {
      const pieces = piecesOf(row, text, cachedSizes);
      const written = text.slice(row.start, row.end);
      const words = wordsIn(written);
      const captions = findCaptions(words, words.length <= 3).map(({ meaning }) => meaning);
      const numbers = pieces.filter((piece) => piece.sizes.length > 0);
      return { row, pieces, numbers, words, shape: rowShape(written), captions, headings: [], isHeader: false };
    });
    markHeaders(this.lines, text);
    markArithmetic(this.lines);
  }

  /** The heading that a piece stands under, or else the nearest. */
  headingOf({ headings }: Line, piece: Piece): Heading | undefined {
    const height = piece.bottom - piece.top;
    const fit = (heading: Heading): number =>
      4 * Math.max(0, Math.min(height, sharedWidth(heading, piece))) +
      Math.min(2 * height, sharedWidth(heading, piece.cell));
    let best: Heading | undefined;
    for (const heading of headings) if (!best || fit(heading) > fit(best)) best = heading;
    return best;
  }
}
