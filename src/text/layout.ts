// The rows and cells of any document, and where they stand. Boxes, aligned text and tabs all give the same picture.

import { enclosing, type WordBox, wordBoxes } from "./boxes.js";
import type { Box, Document, Stretch } from "./document.js";
import { firstIndex } from "./offsets.js";

/** Words of one row with no wide gap between them. */
export interface Cell extends Stretch, Box {
  readonly words: readonly WordBox[];
}

/** A line of the text that is not empty. */
export interface Row extends Stretch, Box {
  /** Its place in `Layout.rows`. */
  readonly index: number;
  /** Its page's place in the document's `pages`, or 0. */
  readonly page: number;
  readonly cells: readonly Cell[];
  /** Whether an empty line, or the top of a page, comes right before it. */
  readonly startsBlock: boolean;
}

/** In points: text without boxes is taken to be set in a typewriter's font, and each tab to end a column of a table. */
const CHARACTER_WIDTH = 6;
const LINE_HEIGHT = 12;
const COLUMN_WIDTH = 240;

const LINE = /[^\n\r\f]+/g;
const WORD = /\S+/g;
const EMPTY_LINE = /\f|(?:\r\n|\n|\r(?!\n))[^\S\n\r]*[\n\r]/;

function typesetWords(line: string, offset: number, top: number): WordBox[] {
  const columns = line.split("\t");
  const words: WordBox[] = [];
  let from = offset;
  columns.forEach((column, place) => {
    const fits = columns.length === 1 || CHARACTER_WIDTH * (column.length + 2) <= COLUMN_WIDTH;
    const width = fits ? CHARACTER_WIDTH : COLUMN_WIDTH / (column.length + 2);
    for (const { index, 0: word } of column.matchAll(WORD)) {
      const left = place * COLUMN_WIDTH + index * width;
      const [start, right] = [from + index, left + word.length * width];
      words.push({ start, end: start + word.length, left, top, right, bottom: top + LINE_HEIGHT, legibility: 1 });
    }
    from += column.length + 1;
  });
  return words;
}

/** Two spaces part cells, except where a typist ends a sentence so. */
function partsCells(text: string, before: Stretch, after: Stretch): boolean {
  const gap = after.start - before.end;
  if (gap === 1) return text[before.end] === "\t";
  return gap > 2 || (gap === 2 && !/\p{Ll}[.?!] {2}\p{Lu}/u.test(text.slice(before.end - 2, after.start + 1)));
}

function cellsOf(text: string, words: readonly WordBox[]): Cell[] {
  const groups: WordBox[][] = [];
  words.forEach((word, at) => {
    if (at === 0 || partsCells(text, words[at - 1]!, word)) groups.push([]);
    groups.at(-1)!.push(word);
  });
  return groups.map((own) => ({ start: own[0]!.start, end: own.at(-1)!.end, ...enclosing(own), words: own }));
}

/** How far two boxes lie one above the other, in points. Below 0, it is the gap between them. */
export function sharedWidth(a: Box, b: Box): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left);
}

/** The last of `items` that starts at or before an offset, or else the first. */
function holding<T extends Stretch>(items: readonly T[], offset: number): T {
  return items[Math.max(0, firstIndex(items.length, (at) => items[at]!.start > offset) - 1)]!;
}

/**
 * @example
 * new Layout({ id: "a", text: "No.   Due\n17    3 May" }).rows[1].cells // "17" and "3 May", each with its box
 */
export class Layout {
  readonly rows: readonly Row[];
  /** The box around the text of each page. */
  readonly extents: readonly (Box | undefined)[];

  constructor({ text, pages = [0], boxes }: Document) {
    const rows: Row[] = [];
    const extents: (Box | undefined)[] = [];
    for (const { index: start, 0: line } of text.matchAll(LINE)) {
      const last = rows.at(-1);
      const page = Math.max(0, firstIndex(pages.length, (at) => pages[at]! > start) - 1);
      const startsBlock = last?.page !== page || EMPTY_LINE.test(text.slice(last.end, start));
      const top = last?.page === page ? last.bottom + (startsBlock ? LINE_HEIGHT : 0) : 0;
      const boxed = boxes ? wordBoxes(boxes, { start, end: start + line.length }) : [];
      const cells = cellsOf(text, boxed.length > 0 ? boxed : typesetWords(line, start, top));
      if (cells.length === 0) continue;
      const box = enclosing(cells);
      rows.push({
        start: cells[0]!.start,
        end: cells.at(-1)!.end,
        ...box,
        index: rows.length,
        page,
        cells,
        startsBlock,
      });
      extents[page] = enclosing([extents[page] ?? box, box]);
    }
    this.rows = rows;
    this.extents = extents;
  }

  /** The row that holds an offset. The document must have one. */
  rowAt(offset: number): Row {
    return holding(this.rows, offset);
  }

  cellAt(offset: number): Cell {
    return holding(this.rowAt(offset).cells, offset);
  }

  /** The box of a stretch, or of its part in the first row. Parts of a word get their share of its width. */
  boxOf({ start, end }: Stretch): Box {
    const row = this.rowAt(start);
    const edge = (offset: number, inside: number): number => {
      const word = holding(holding(row.cells, inside).words, inside);
      const share = Math.min(1, Math.max(0, (offset - word.start) / (word.end - word.start)));
      return word.left + share * (word.right - word.left);
    };
    const [a, b] = [edge(start, start), edge(end, end - 1)];
    const { top, bottom } = holding(row.cells, start);
    return { left: Math.min(a, b), top, right: Math.max(a, b), bottom };
  }

  /**
   * The cells straight above (`step` −1) or below (1) a box in `row`, nearest first: of each row of that page within
   * `reach` rows, the one that shares the most width with it, if any does.
   */
  *column(box: Box, row: Row, step: -1 | 1, reach: number): Generator<{ cell: Cell; row: Row }> {
    for (let away = 1; away <= reach; away++) {
      const other = this.rows[row.index + step * away];
      if (other?.page !== row.page) return;
      let best: Cell | undefined;
      for (const cell of other.cells) if (sharedWidth(cell, box) > (best ? sharedWidth(best, box) : 0)) best = cell;
      if (best) yield { cell: best, row: other };
    }
  }
}
