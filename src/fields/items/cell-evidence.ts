// The stretches near an item's main row that could be its cell in a column, and what speaks for each.

import { plainWord } from "../choice/captions.js";
import type { Grid, Line } from "./grid.js";
import type { ColumnModel } from "./model.js";
import { isAmount, isDate, type Piece } from "./pieces.js";
import { type Evidence, hasText, lineKind, roughly } from "./row-evidence.js";

/** Some pieces of one row, from `first` to `last`. */
export interface Run {
  readonly line: Line;
  readonly first: Piece;
  readonly last: Piece;
}

/** One answer to a question. Its score is the sum of its parts', and many options share each part. */
export interface Option {
  /** Absent for the answer "none". */
  readonly run?: Run;
  readonly parts: readonly Evidence[];
}

export type ColumnShape = Pick<ColumnModel, "kind" | "above" | "below" | "longest" | "gaps">;

/** What a piece says as the first of a value, as a later one, as its last, and as the one that stands for all of it. */
interface PieceEvidence {
  readonly opening: Evidence;
  readonly inside: Evidence;
  readonly closing: Evidence;
  readonly core: Evidence;
}

const NONE: Option = { parts: [["none:any"]] };
/** A longer row is cut short: it is prose, or no table's. */
const MOST_PIECES = 80;

/** A word as it is, if it is short enough to be a unit or a sign; otherwise its shape. */
function spelling(piece: Piece | undefined): string {
  if (!piece) return "nothing";
  return piece.shape.includes("9") || piece.text.length > 5 ? piece.shape : plainWord(piece.text);
}

function look(piece: Piece): string {
  if (piece.sizes.length > 0)
    return isAmount(piece) ? "amount" : /[.,]/.test(piece.text) || piece.text.length < 4 ? "count" : "code";
  if (isDate(piece)) return "date";
  if (piece.shape !== "a") return piece.shape === "a9" ? "letters and digits" : "mark";
  return piece.text.length === 1 ? "letter" : "word";
}

function lettersIn({ cell }: Piece, text: string): number {
  return text.slice(cell.start, cell.end).match(/\p{L}/gu)?.length ?? 0;
}

function coreEvidence(grid: Grid, line: Line, piece: Piece): string[] {
  const { cells } = line.row;
  const heading = grid.headingOf(line, piece);
  const alike = line.pieces.filter((other) => look(other) === look(piece));
  const [rank, cell] = [alike.indexOf(piece), cells.indexOf(piece.cell)];
  const evidence = [
    `is:${look(piece)}`,
    `from left:${look(piece)} ${Math.min(6, rank + 1)}`,
    `from right:${look(piece)} ${Math.min(6, alike.length - rank)}`,
    `column:${cell + 1} of ${cells.length}`,
    `column from left:${cell + 1}`,
    `column from right:${cells.length - cell}`,
    ...piece.roles.map((role) => `arithmetic:${role}`),
  ];
  if (heading)
    evidence.push(
      `heading kind:${heading.kind ?? "other"}`,
      ...new Set(heading.words.map((word) => `heading:${word}`)),
    );
  if (piece.sizes.length > 0) {
    evidence.push(
      `digits:${piece.text
        .replace(/^\D?\d{4,}/, "9999")
        .replace(/\d/g, "9")
        .replace(/,/g, ".")}`,
    );
    if (line.numbers.some(({ roles }) => roles.includes("count")) && piece.roles.length === 0)
      evidence.push("arithmetic:left out");
  } else {
    const letters = lettersIn(piece, grid.text);
    const isWordiest = line.pieces.every((other) => other.gap === "space" || lettersIn(other, grid.text) <= letters);
    evidence.push(`letters:${roughly(Math.min(9, letters))}`, `wordiest:${isWordiest ? "yes" : "no"}`);
  }
  return evidence;
}

function evidenceOf(grid: Grid, line: Line, at: number): PieceEvidence {
  const [before, piece, after] = [line.pieces[at - 1], line.pieces[at]!, line.pieces[at + 1]];
  const extent = grid.layout.extents[line.row.page]!;
  const across = (x: number, steps: number): string =>
    `${Math.round((steps * (x - extent.left)) / (extent.right - extent.left))}/${steps}`;
  const gapAfter = after?.gap ?? "margin";
  const isApart = (gap: string): boolean => gap === "column" || gap === "margin";
  const edge = (gap: string, other: Piece | undefined): string => (isApart(gap) ? "apart" : `${gap}, ${look(other!)}`);
  const headings = before && piece.gap === "space" && grid.headingOf(line, before) !== grid.headingOf(line, piece);
  return {
    opening: [
      `opens after:${edge(piece.gap, before)}`,
      ...(piece.gap === "nothing" ? ["cuts:a word at its start"] : []),
      `opens with:${look(piece)}`,
      `first word:${spelling(piece)}`,
      `left:${spelling(before)}`,
      `left edge:${across(piece.left, 5)}`,
      `left edge:${across(piece.left, 20)}`,
    ],
    inside: [
      `holds:${look(piece)}`,
      `runs over:${piece.gap}`,
      ...(headings ? ["runs over:headings"] : []),
      ...piece.roles.map((role) => `holds:${role}`),
    ],
    closing: [
      `closes before:${edge(gapAfter, after)}`,
      ...(gapAfter === "nothing" ? ["cuts:a word at its end"] : []),
      `closes with:${look(piece)}`,
      `last word:${spelling(piece)}`,
      `right:${spelling(after)}`,
      `right edge:${across(piece.right, 5)}`,
      `right edge:${across(piece.right, 20)}`,
    ],
    core: coreEvidence(grid, line, piece),
  };
}

/** Lists the options for the cells of a document's items, which must be asked for in order. */
export class CellOptions {
  readonly #grid: Grid;
  readonly #mainRows: readonly number[];
  readonly #pieces = new Map<Line, PieceEvidence[]>();
  /** By the distance from the main row: whether every item has a row of text there. */
  readonly #hasText = new Map<number, boolean>();

  constructor(grid: Grid, mainRows: readonly number[]) {
    this.#grid = grid;
    this.#mainRows = mainRows;
  }

  /** "None" is first. */
  of(item: number, column: ColumnShape): Option[] {
    const { lines } = this.#grid;
    const main = this.#mainRows[item]!;
    const from = Math.max(main - column.above, (this.#mainRows[item - 1] ?? -1) + 1);
    const to = Math.min(main + column.below, (this.#mainRows[item + 1] ?? lines.length) - 1);
    for (const line of this.#pieces.keys())
      if (line.row.index <= (this.#mainRows[item - 1] ?? -1)) this.#pieces.delete(line);
    const options = [NONE];
    for (let row = from; row <= to; row++)
      this.#addRuns(lines[row]!, this.#placeEvidence(main, row - main), column, options);
    return options;
  }

  #placeEvidence(main: number, away: number): Evidence {
    const { lines } = this.#grid;
    const [own, line] = [lines[main]!, lines[main + away]!];
    const mainKind = hasText(own) ? "with text" : "without text";
    if (away === 0) return ["row:main", `row:main, ${mainKind}`];
    if (!this.#hasText.has(away))
      this.#hasText.set(
        away,
        this.#mainRows.every((row) => lineKind(lines[row + away]) === "text"),
      );
    const [upper, lower] = away < 0 ? [line, own] : [own, line];
    const gap = (lower.row.top - upper.row.bottom) / (own.row.bottom - own.row.top);
    return [
      `row:${away > 0 ? "+" : ""}${away}`,
      `row:other, main ${mainKind}`,
      `row kind:${lineKind(line)}`,
      `row gap:${gap < -0.2 ? "overlaps" : gap < 0.7 ? "close" : "far"}`,
      `every item has text there:${this.#hasText.get(away) ? "yes" : "no"}`,
    ];
  }

  #addRuns(line: Line, place: Evidence, { kind, longest, gaps }: ColumnShape, options: Option[]): void {
    const pieces = line.pieces.slice(0, MOST_PIECES);
    const known = this.#pieces.get(line) ?? [];
    this.#pieces.set(line, known);
    const evidence = (at: number): PieceEvidence => (known[at] ??= evidenceOf(this.#grid, line, at));
    // OCR may read a lone digit as a letter.
    const isFigure = ({ shape, text, gap }: Piece): boolean =>
      shape.includes("9") || (kind === "number" && text.length === 1 && shape === "a" && gap !== "nothing");
    const isCore = kind === "text" ? ({ shape }: Piece): boolean => shape.includes("a") : isFigure;
    for (let first = 0; first < pieces.length; first++) {
      const inside: Evidence[] = [];
      let [core, crossed] = [-1, 0];
      for (let last = first; last < Math.min(pieces.length, first + longest); last++) {
        if (last > first && pieces[last]!.gap === "column" && ++crossed > gaps) break;
        if (core < 0 && isCore(pieces[last]!)) core = last;
        if (last > first) inside.push(evidence(last).inside);
        if (core < 0 && kind !== "text") continue;
        const parts = [
          place,
          evidence(first).opening,
          evidence(last).closing,
          evidence(core < 0 ? first : core).core,
          ...inside,
        ];
        options.push({ run: { line, first: pieces[first]!, last: pieces[last]! }, parts });
      }
    }
  }
}
