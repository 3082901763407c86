import type { Box, Document } from "../../text/document.js";
import { type Cell, Layout, type Row } from "../../text/layout.js";
import { firstIndex } from "../../text/offsets.js";
import { findCaptions, plainWord } from "./captions.js";
import type { Meaning } from "./usual-captions.js";

/** What stands between a word and the one before it, from the least to the most. */
export const Gap = { none: 0, space: 1, wrap: 2, cell: 3, row: 4, block: 5 } as const;
export const GAP_NAMES = ["nothing", "a space", "a wrapped line", "a column", "a line", "a paragraph"] as const;

export type WordKind = "mark" | "small" | "capitalised" | "capitals" | "number" | "caseless";

/** A run of letters, a number with the marks inside it, or one other character. */
export interface Word {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** Small and without accents; a number's digits are all 0, and at most one stands for each run of them. */
  readonly plain: string;
  readonly kind: WordKind;
  readonly gap: number;
  readonly cell: Cell;
  readonly row: Row;
  /** That of the usual caption that it is a part of. */
  meaning: Meaning | undefined;
}

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const WORD = new RegExp(String.raw`${UNSPACED}\p{M}*|\d+(?:[.,:/]\d+)*|(?:(?!${UNSPACED})[\p{L}\p{M}])+|\S`, "gu");
/** A line with a cell of this many words is prose, which the next line goes on with. */
const PROSE_WORDS = 9;

function kindOf(text: string): WordKind {
  if (/^\d/.test(text)) return "number";
  if (/^\p{Ll}/u.test(text)) return "small";
  if (/^\p{Lu}/u.test(text)) return /\p{Ll}/u.test(text) ? "capitalised" : "capitals";
  return /^\p{L}/u.test(text) ? "caseless" : "mark";
}

export function hasLetters({ kind }: Word): boolean {
  return kind !== "mark" && kind !== "number";
}

export function isProse(cell: Cell): boolean {
  return cell.words.length >= PROSE_WORDS;
}

/** A document's words, each with its cell and row. */
export class Words {
  readonly document: Document;
  readonly layout: Layout;
  readonly all: readonly Word[];

  constructor(document: Document) {
    this.document = document;
    this.layout = new Layout(document);
    const all: Word[] = [];
    const known = new Map<string, { plain: string; kind: WordKind }>();
    for (const row of this.layout.rows) {
      for (const cell of row.cells) {
        for (const { index, 0: text } of document.text.slice(cell.start, cell.end).matchAll(WORD)) {
          let spelling = known.get(text);
          if (!spelling) {
            spelling = { plain: plainWord(text).replace(/\d+/g, "0"), kind: kindOf(text) };
            known.set(text, spelling);
          }
          const start = cell.start + index;
          const gap = gapBefore(all.at(-1), start, cell, row);
          const { plain, kind } = spelling;
          all.push({ start, end: start + text.length, text, plain, kind, gap, cell, row, meaning: undefined });
        }
      }
    }
    this.all = all;
    this.#markCaptions();
  }

  /** The index of the first word that ends after an offset. */
  at(offset: number): number {
    return firstIndex(this.all.length, (word) => this.all[word]!.end > offset);
  }

  /** The words of a cell; with a box, only those that stand in its column, give or take a letter's height. */
  inCell(cell: Cell, box?: Box): Word[] {
    const slack = cell.bottom - cell.top;
    const near = box && cell.words.filter(({ left, right }) => right > box.left - slack && left < box.right + slack);
    const { start, end } = near?.length ? { start: near[0]!.start, end: near.at(-1)!.end } : cell;
    return this.all.slice(this.at(start), this.at(end - 1) + 1);
  }

  /** A caption runs over marks and percentages, as in "Total (incl. 20% VAT)", but over no other number or wide gap. */
  #markCaptions(): void {
    const { all } = this;
    let run: Word[] = [];
    const close = (): void => {
      if (run.length === 0) return;
      const spelled = run.map(({ plain }) => plain);
      for (const { meaning, first, after } of findCaptions(spelled, run[0]!.cell.words.length <= 3))
        for (const word of run.slice(first, after)) word.meaning = meaning;
      run = [];
    };
    all.forEach((word, at) => {
      if (word.gap >= Gap.cell || (word.kind === "number" && all[at + 1]?.text !== "%") || word.text === ":") close();
      if (hasLetters(word) || word.text === "#") run.push(word);
    });
    close();
  }
}

function gapBefore(last: Word | undefined, start: number, cell: Cell, row: Row): number {
  if (last?.cell === cell) return last.end === start ? Gap.none : Gap.space;
  if (last?.row === row) return Gap.cell;
  if (!last || row.startsBlock) return Gap.block;
  return isProse(last.cell) && row.cells.length === 1 ? Gap.wrap : Gap.row;
}
