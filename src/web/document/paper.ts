/** Converts between a document's text and places on its pages. Places are shares of a page's width and height. */
import type { PaperView } from "../../server/protocol.js";
import { enclosing, type WordBox, wordBoxes } from "../../text/boxes.js";
import type { Box, PackedBoxes, Stretch } from "../../text/document.js";
import { firstIndex } from "../../text/offsets.js";

export interface PageBox extends Box {
  /** Counted from 0. */
  readonly page: number;
}

export interface Point {
  readonly page: number;
  readonly x: number;
  readonly y: number;
}

/** A gap between two words of more than so many of their heights parts two boxes. */
const WIDEST_GAP = 1.5;

export class Paper {
  readonly sizes: PackedBoxes["sizes"];
  readonly #boxes: PackedBoxes;

  constructor(
    private readonly text: string,
    private readonly view: PaperView,
  ) {
    this.sizes = view.sizes;
    this.#boxes = { sizes: view.sizes, words: Int32Array.from(view.words) };
  }

  pageOf(offset: number): number {
    const { pages } = this.view;
    return Math.max(0, firstIndex(pages.length, (page) => pages[page]! > offset) - 1);
  }

  /** A box for each run of the stretch's words that stand side by side. */
  boxesOf(stretch: Stretch): PageBox[] {
    const runs: PageBox[] = [];
    for (const word of wordBoxes(this.#boxes, stretch)) {
      const box = { ...partOf(word, stretch), page: this.pageOf(word.start) };
      const last = runs.at(-1);
      const height = box.bottom - box.top;
      const isBeside =
        last?.page === box.page &&
        Math.abs(last.bottom - box.bottom) < height / 2 &&
        Math.max(box.left - last.right, last.left - box.right) < WIDEST_GAP * height;
      if (isBeside) runs[runs.length - 1] = { ...enclosing([last, box]), page: box.page };
      else runs.push(box);
    }
    return runs.map(({ page, left, top, right, bottom }) => {
      const { width, height } = this.sizes[page]!;
      return { page, left: left / width, top: top / height, right: right / width, bottom: bottom / height };
    });
  }

  /** Whether a stretch's last word has free paper to its right, about a tenth of the page. */
  hasRoomAfter({ end }: Stretch): boolean {
    const [last, next] = wordBoxes(this.#boxes, { start: end - 1, end: Math.min(this.text.length, end + 200) });
    if (!last) return false;
    const reach = last.right + this.sizes[this.pageOf(last.start)]!.width / 12;
    const isBlocked =
      next && next.top < last.bottom && next.bottom > last.top && next.left > last.left && next.left < reach;
    return !isBlocked && reach < this.sizes[this.pageOf(last.start)]!.width;
  }

  /** The word nearest to a point, the character there, and how many of its heights away it is. */
  wordAt({ page, x, y }: Point): { word: Stretch; offset: number; distance: number } | undefined {
    const { pages } = this.view;
    const [across, down] = [x * this.sizes[page]!.width, y * this.sizes[page]!.height];
    let nearest: { word: WordBox; gap: number } | undefined;
    for (const word of wordBoxes(this.#boxes, { start: pages[page]!, end: pages[page + 1] ?? this.text.length })) {
      const [dx, dy] = [
        Math.max(word.left - across, 0, across - word.right),
        Math.max(word.top - down, 0, down - word.bottom),
      ];
      // A hand strays along a line far more than across it.
      const gap = Math.hypot(dx, 4 * dy);
      if (!nearest || gap < nearest.gap) nearest = { word, gap };
    }
    if (!nearest) return undefined;
    const { word, gap } = nearest;
    const share = Math.min(0.999, Math.max(0, (across - word.left) / (word.right - word.left || 1)));
    return {
      word,
      offset: word.start + Math.floor(share * (word.end - word.start)),
      distance: gap / (word.bottom - word.top || 1),
    };
  }
}

/** The part of a word's box that some of its characters take, as if all were equally wide. */
function partOf(word: WordBox, { start, end }: Stretch): Box {
  const at = (offset: number): number =>
    word.left + (word.right - word.left) * Math.min(1, Math.max(0, (offset - word.start) / (word.end - word.start)));
  return { left: at(start), top: word.top, right: at(end), bottom: word.bottom };
}
