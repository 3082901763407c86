import { withRoom } from "../../numeric/arrays.js";
import { hashText } from "../weights-file.js";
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

const MAX_PARTS = 4;

/**
 * Makes the features of one decision. A template such as `s0.word+b0.tag` joins up to four cells of the grid, each
 * named by a focus (a word that matters to the decision) and a column. The shipped weights fit these exact lists.
 */
export class Templates {
  /** The row of each focus, which the caller sets before asking for features. */
  readonly rows: Int32Array;
  /** For each distinct cell: its focus, and its place in row 0. */
  readonly #cells: Int32Array;
  /** The value of each distinct cell, after a 0 that stands for the parts which a template lacks. */
  readonly #values: Int32Array;
  /** For each template: its seed, and the indices of its four values. */
  readonly #parts: Int32Array;
  readonly #features: Int32Array;

  /** Both lists are separated by white space. */
  constructor(foci: string, templates: string) {
    const focusNames = foci.split(" ");
    const names = templates.trim().split(/\s+/);
    const cells = [...new Set(names.flatMap((name) => name.split("+")))];
    this.rows = new Int32Array(focusNames.length);
    this.#cells = Int32Array.from(cells.flatMap((cell) => locate(cell, focusNames)));
    this.#values = new Int32Array(cells.length + 1);
    this.#parts = Int32Array.from(
      names.flatMap((name) => {
        const parts = name.split("+");
        return [hashText(name), ...Array.from({ length: MAX_PARTS }, (_, part) => cells.indexOf(parts[part]!) + 1)];
      }),
    );
    this.#features = new Int32Array(names.length);
  }

  /** Sets the foci to the rows from `first` on. */
  slideTo(first: number): this {
    for (let focus = 0; focus < this.rows.length; focus++) this.rows[focus] = first + focus;
    return this;
  }

  /** A hash for each template, valid until the next call. Only its high bits are well mixed. */
  features(grid: Grid): Int32Array {
    const { cells } = grid;
    const { rows } = this;
    const places = this.#cells;
    const values = this.#values;
    const parts = this.#parts;
    const features = this.#features;
    for (let at = 0, value = 1; at < places.length; at += 2, value++) {
      values[value] = cells[cellIndex(rows[places[at]!]!, places[at + 1]!)]!;
    }
    for (let feature = 0, at = 0; feature < features.length; feature++, at += MAX_PARTS + 1) {
      const sum =
        (parts[at]! +
          Math.imul(values[parts[at + 1]!]!, 0x2c1b3c6d) +
          Math.imul(values[parts[at + 2]!]!, 0x297a2d39) +
          Math.imul(values[parts[at + 3]!]!, 0x5bd1e995) +
          Math.imul(values[parts[at + 4]!]!, 0x1b873593)) |
        0;
      features[feature] = Math.imul(sum ^ (sum >>> 15), 0x9e3779b1);
    }
    return features;
  }
}

function locate(cell: string, foci: readonly string[]): [focus: number, column: number] {
  const [focus, column] = cell.split(".");
  const place: [number, number] = [foci.indexOf(focus!), (COLUMNS as readonly string[]).indexOf(column!)];
  if (place.includes(-1)) throw new Error(`A feature template names the unknown cell ${cell}.`);
  return place;
}
