// A document as the learner of items sees it: rows of pieces, each under its heading, with the arithmetic among them.

import { sliceDocument } from "../../text/boxes.js";
import type { Box, Document, Stretch } from "../../text/document.js";
import { Layout, type Row, sharedWidth } from "../../text/layout.js";
import { findCaptions, plainWord } from "../choice/captions.js";
import type { Meaning } from "../choice/usual-captions.js";
import { markArithmetic } from "./arithmetic.js";
import { type HeadingKind, headingKind } from "./headings.js";
import { type Piece, PieceCutter, rowShape } from "./pieces.js";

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

/** A header may take this many rows above and below its fullest one. */
const HEADER_REACH = 2;

export function wordsIn(text: string): string[] {
  return plainWord(text).match(/\p{L}+/gu) ?? [];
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

function markHeaders(lines: readonly Line[], text: string, inherited: readonly Heading[]): void {
  const strengths = lines.map((line) => headerStrength(line, text));
  let headings = inherited;
  let strengthInForce = inherited.length + inherited.filter(({ kind }) => kind).length;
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

  /** `headings` are those in force at its start, if it is a part of a longer document. */
  constructor(document: Document, headings: readonly Heading[] = []) {
    const { text } = document;
    const cutter = new PieceCutter(text);
    this.text = text;
    this.layout = new Layout(document);
    this.lines = this.layout.rows.map((row): Line => {
      const pieces = cutter.piecesOf(row);
      const written = text.slice(row.start, row.end);
      const words = wordsIn(written);
      const captions = findCaptions(words, words.length <= 3).map(({ meaning }) => meaning);
      const numbers = pieces.filter((piece) => piece.sizes.length > 0);
      return { row, pieces, numbers, words, shape: rowShape(written), captions, headings: [], isHeader: false };
    });
    markHeaders(this.lines, text, headings);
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

/** A part of a document, with some rows on each side of those that it answers for. */
export interface GridWindow {
  readonly grid: Grid;
  /** Where the grid's text starts in the document. */
  readonly offset: number;
  /** What it answers for, in the grid's text. */
  readonly own: Stretch;
}

/** In characters. A grid takes a hundred times the memory of its text. */
const WINDOW = { length: 200_000, margin: 5_000 };

export function* gridWindows(document: Document, { length, margin }: typeof WINDOW = WINDOW): Generator<GridWindow> {
  const { text } = document;
  const rowStartAfter = (at: number): number => (at <= 0 ? 0 : text.indexOf("\n", at) + 1 || text.length);
  let headings: readonly Heading[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = rowStartAfter(start + length);
    const offset = Math.min(start, rowStartAfter(start - margin));
    const after = rowStartAfter(end + margin);
    const grid: Grid = new Grid(
      after - offset === text.length ? document : sliceDocument(document, { start: offset, end: after }),
      headings,
    );
    yield { grid, offset, own: { start: start - offset, end: end - offset } };
    headings = grid.lines.findLast(({ row }) => offset + row.start < end - margin)?.headings ?? headings;
  }
}
