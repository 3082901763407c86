// The one way from placed words to a document's text, pages and boxes: for PDF, hOCR and OCR alike.

import { joinBoxes, packBoxes, type WordBox } from "../../text/boxes.js";
import type { Document, PackedBoxes, PageSize } from "../../text/document.js";
import { documentTooLarge, FILE_LIMITS } from "../files/limits.js";
import { readingOrder } from "./reading-order.js";
import { cellGap, type Phrase, type PlacedWord, phraseOf, phrasesOf, type Row, withoutSkew } from "./rows.js";

export interface Page extends PageSize {
  /** In the order of their source. */
  readonly words: readonly PlacedWord[];
  /** Its words come from a picture, so its rows may slope. */
  readonly isScanned?: boolean;
}

/** In heights of the text. */
const CHARACTER_WIDTH = 0.6;
const MOST_SPACES = 40;
const PAGE_GAP = "\n\n";
/** Rows are an empty line apart at this many times the page's closest spacing, and always at `SURELY_APART` heights. */
const PARAGRAPH_GAP = 1.6;
const SURELY_APART = 2.2;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** Scripts that put no space between words. */
const UNSPACED = /^[\u0e00-\u0e7f\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]{2}$/;

/** The page's main writing, then any at another angle, such as a stamp across the page or a note up its edge. */
function blocksOf({ words, isScanned }: Page): Row[][] {
  const angles = [0, ...new Set(words.filter(({ angle }) => angle).map(({ angle }) => angle!))].sort(
    (a, b) => Math.abs(a) - Math.abs(b),
  );
  return angles.map((wanted) => {
    const phrases = phrasesOf(words.filter(({ angle = 0 }) => angle === wanted));
    return readingOrder(isScanned ? withoutSkew(phrases) : phrases);
  });
}

function spacesBetween(before: Phrase, after: Phrase, isOnePhrase: boolean): number {
  const gap = Math.max(after.left - before.right, before.left - after.right) / Math.max(before.height, after.height);
  if (!isOnePhrase && gap >= cellGap(after.words[0]!))
    return Math.max(2, Math.min(MOST_SPACES, Math.round(gap / CHARACTER_WIDTH)));
  // A cell that runs into the next is still another cell.
  if (!isOnePhrase && gap < -0.5) return 2;
  // OCR parts such writing into words, where a PDF has a gap only if it means one.
  const isClose = gap < (after.words[0]!.legibility === undefined ? 0.15 : 0.4);
  return isClose && UNSPACED.test(before.words[0]!.text.at(-1)! + after.words[0]!.text[0]!) ? 0 : 1;
}

/** A page's text, and its words' boxes by their offsets in that text. */
function written(page: Page): { text: string; boxes: WordBox[] } {
  const boxes: WordBox[] = [];
  let text = "";
  for (const rows of blocksOf(page)) {
    const steps = rows.map(({ middle, height }, index) => {
      const above = rows[index - 1];
      return above ? (middle - above.middle) / Math.max(height, above.height) : Number.POSITIVE_INFINITY;
    });
    const closest = steps.reduce((least, step) => (step > 0.8 ? Math.min(least, step) : least), SURELY_APART);
    const apart = Math.min(SURELY_APART, PARAGRAPH_GAP * closest);
    rows.forEach((row, index) => {
      if (text !== "") text += steps[index]! > apart ? "\n\n" : "\n";
      text += rowText(row, text.length, boxes);
    });
  }
  return { text, boxes };
}

/** Gathers a document's pages, which may come in any order. */
export class PagedText {
  readonly #id: string;
  /** Packed at once, so that a long document never has an object for each of its words. */
  readonly #pages: { readonly text: string; readonly boxes: PackedBoxes }[] = [];
  #length = 0;

  constructor(id: string) {
    this.#id = id;
  }

  /** @param index Counted from 0. */
  set(index: number, page: Page): void {
    const { width, height, turn } = page;
    const { text, boxes } = written(page);
    this.#pages[index] = { text, boxes: packBoxes([{ width, height, ...(turn && { turn }) }], boxes) };
    this.#length += text.length;
    if (this.#length > FILE_LIMITS.documentBytes) throw documentTooLarge(this.#id);
  }

  get hasWords(): boolean {
    return this.#length > 0;
  }

  document(): Document {
    const pages = [0];
    for (const { text } of this.#pages.slice(0, -1)) pages.push(pages.at(-1)! + text.length + PAGE_GAP.length);
    const boxes = joinBoxes(
      this.#pages.map((page) => page.boxes),
      pages,
    );
    return { id: this.#id, text: `${this.#pages.map(({ text }) => text).join(PAGE_GAP)}\n`, pages, boxes };
  }
}

/** The line of a row that starts at `offset`. Its words are added to `boxes`. */
function rowText({ phrases }: Row, offset: number, boxes: WordBox[]): string {
  const isRightToLeft = 2 * phrases.filter(({ words }) => RIGHT_TO_LEFT.test(words[0]!.text)).length > phrases.length;
  let line = "";
  let before: PlacedWord | undefined;
  for (const { words } of isRightToLeft ? phrases.toReversed() : phrases) {
    for (const word of words) {
      const { text, left, top, right, bottom, legibility = 1 } = word;
      const isOnePhrase = word !== words[0];
      if (isOnePhrase && text.charCodeAt(0) < 0xe00) line += " ";
      else if (before) line += " ".repeat(spacesBetween(phraseOf(before), phraseOf(word), isOnePhrase));
      const start = offset + line.length;
      boxes.push({ start, end: start + text.length, left, top, right, bottom, legibility });
      line += text;
      before = word;
    }
  }
  return line;
}

/** The words of a piece of text that has only one box, each with the share of it that its letters take. */
export function spreadWords(piece: PlacedWord): PlacedWord[] {
  const { text, left, right } = piece;
  const line = text.trim();
  const at = (offset: number): number => left + ((right - left) * offset) / line.length;
  return Array.from(line.matchAll(/\S+/g), ({ 0: word, index }) => ({
    ...piece,
    text: word,
    left: at(index),
    right: at(index + word.length),
  }));
}
