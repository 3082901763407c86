import type { Box, Document, PackedBoxes, Stretch } from "./document.js";
import { firstIndex } from "./offsets.js";

/** A run of characters with no space in it, and where it stands on its page. */
export interface WordBox extends Stretch, Box {
  /** How sure OCR is of it, from 0 to 1. Text that needed no OCR has 1. */
  readonly legibility: number;
}

/** Where a stretch of a document stands. */
export interface Placement {
  readonly page: number;
  readonly box: Box;
  /** That of its least legible word. */
  readonly legibility: number;
}

// A word is seven numbers: start and end; left, top, right and bottom in tenths of a point; legibility in per cent.
const WIDTH = 7;

/** `words` must be in the order of the text. */
export function packBoxes(sizes: PackedBoxes["sizes"], words: readonly WordBox[]): PackedBoxes {
  const packed = new Int32Array(WIDTH * words.length);
  words.forEach(({ start, end, left, top, right, bottom, legibility }, word) => {
    const at = WIDTH * word;
    packed[at] = start;
    packed[at + 1] = end;
    packed[at + 2] = Math.round(10 * left);
    packed[at + 3] = Math.round(10 * top);
    packed[at + 4] = Math.round(10 * right);
    packed[at + 5] = Math.round(10 * bottom);
    packed[at + 6] = Math.round(100 * legibility);
  });
  return { sizes, words: packed };
}

/** The boxes of several texts that are joined into one, in which they begin at `starts`. */
export function joinBoxes(parts: readonly PackedBoxes[], starts: readonly number[]): PackedBoxes {
  const words = new Int32Array(parts.reduce((total, part) => total + part.words.length, 0));
  let at = 0;
  parts.forEach((part, index) => {
    words.set(part.words, at);
    for (const end = at + part.words.length; at < end; at += WIDTH) {
      words[at]! += starts[index]!;
      words[at + 1]! += starts[index]!;
    }
  });
  return { sizes: parts.flatMap(({ sizes }) => sizes), words };
}

/** The words that overlap a stretch of the text, or all of them, in the order of the text. */
export function wordBoxes({ words }: PackedBoxes, within?: Stretch): WordBox[] {
  const count = words.length / WIDTH;
  const first = within ? firstIndex(count, (word) => words[WIDTH * word + 1]! > within.start) : 0;
  const after = within ? firstIndex(count, (word) => words[WIDTH * word]! >= within.end) : count;
  const found: WordBox[] = [];
  for (let at = WIDTH * first; at < WIDTH * after; at += WIDTH) {
    found.push({
      start: words[at]!,
      end: words[at + 1]!,
      left: words[at + 2]! / 10,
      top: words[at + 3]! / 10,
      right: words[at + 4]! / 10,
      bottom: words[at + 5]! / 10,
      legibility: words[at + 6]! / 100,
    });
  }
  return found;
}

/** The smallest box around one or more. */
export function enclosing(boxes: readonly Box[]): Box {
  let { left, top, right, bottom } = boxes[0]!;
  for (const box of boxes) {
    left = Math.min(left, box.left);
    top = Math.min(top, box.top);
    right = Math.max(right, box.right);
    bottom = Math.max(bottom, box.bottom);
  }
  return { left, top, right, bottom };
}

/** The number of the page on which an offset lies, if the document has pages. */
export function pageAt({ pages, firstPage = 1 }: Document, offset: number): number | undefined {
  return pages && firstPage - 1 + firstIndex(pages.length, (page) => pages[page]! > offset);
}

/** Nothing, if the document has no boxes. Of a stretch that runs over pages, only the part on the first counts. */
export function placementOf(document: Document, stretch: Stretch): Placement | undefined {
  const page = pageAt(document, stretch.start);
  if (!document.boxes || page === undefined) return undefined;
  const words = wordBoxes(document.boxes, stretch).filter(({ start }) => pageAt(document, start) === page);
  if (words.length === 0) return undefined;
  const legibility = words.reduce((least, word) => Math.min(least, word.legibility), 1);
  return { page, box: enclosing(words), legibility };
}

/** A stretch of a document as a document of its own, with its pages and boxes. */
export function sliceDocument(document: Document, stretch: Stretch): Document {
  const { id, pages, boxes } = document;
  const { start, end } = stretch;
  const text = document.text.slice(start, end);
  if (!pages) return { id, text };
  const firstPage = pageAt(document, start)!;
  const skipped = firstPage - (document.firstPage ?? 1);
  const own = pages.slice(skipped, skipped + pageAt(document, end)! - firstPage + 1);
  const moved = (offset: number): number => Math.min(text.length, Math.max(0, offset - start));
  const sliced = { id, text, firstPage, pages: own.map(moved) };
  if (!boxes) return sliced;
  const words = wordBoxes(boxes, stretch).map((word) => ({ ...word, start: moved(word.start), end: moved(word.end) }));
  return { ...sliced, boxes: packBoxes(boxes.sizes.slice(skipped, skipped + own.length), words) };
}
