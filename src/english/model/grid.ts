import { withRoom } from "../../numeric/arrays.js";
import { WORD_TRAITS, type Word } from "../words/word.js";

/** What each stage notes about a word as it goes. The tagger's `tags` are those that the word usually has. */
const TAGGER_NOTES = ["habits", "forms", "roles", "frames", "tags", "tag", "rival", "pos"] as const;
/** `lefts` and `rights` are the sets of relations that a word's children have so far. */
const PARSER_NOTES = ["label", "marker", "lefts", "rights", "distance", "side"] as const;
const NAME_NOTES = ["length", "elsewhere", "earlier", "outline", "whole"] as const;
export const COLUMNS = [...WORD_TRAITS, ...TAGGER_NOTES, ...PARSER_NOTES, ...NAME_NOTES] as const;
export const Column = Object.fromEntries(COLUMNS.map((name, index) => [name, index])) as Record<
  (typeof COLUMNS)[number],
  number
>;

/** Features may look this far past either end of the sentence, where all cells are 0. */
const MARGIN = 4;
const WIDTH = COLUMNS.length;
/** The row of no word, as for a child that is not there. */
export const NO_WORD = -1;

/** One sentence as a table of numbers, with a row for each word. Features are made of its cells. */
export class Grid {
  cells: Int32Array = new Int32Array(0);
  words: readonly Word[] = [];

  load(words: readonly Word[]): this {
    const size = (words.length + 2 * MARGIN) * WIDTH;
    const cells = withRoom(this.cells, size).fill(0, 0, size);
    for (let row = 0; row < words.length; row++) {
      const { traits } = words[row]!;
      const start = cellIndex(row, 0);
      for (let trait = 0; trait < traits.length; trait++) cells[start + trait] = traits[trait]!;
    }
    this.cells = cells;
    this.words = words;
    return this;
  }

  get(row: number, column: number): number {
    return this.cells[cellIndex(row, column)]!;
  }

  set(row: number, column: number, value: number): void {
    this.cells[cellIndex(row, column)] = value;
  }
}

export function cellIndex(row: number, column: number): number {
  return (row + MARGIN) * WIDTH + column;
}
