// Finds a value that wraps within its column, so that other columns' cells stand between its lines in the text.

import type { WordBox } from "../../text/boxes.js";
import type { Stretch } from "../../text/document.js";
import { type Layout, type Row, sharedWidth } from "../../text/layout.js";

/** Other columns may have rows of their own between two lines of a cell. */
const MOST_ROWS_SKIPPED = 2;
const LONGEST_FIRST_WORD = 40;

/** Marks are left out, since a line's end may add a hyphen. */
function lettersOf(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

interface Word extends WordBox {
  readonly letters: string;
}

export class WrappedCellFinder {
  readonly #rows: readonly Row[];
  readonly #words: readonly (readonly Word[])[];
  readonly #byLetters = new Map<string, { row: number; word: number }[]>();

  constructor(text: string, { rows }: Layout) {
    this.#rows = rows;
    this.#words = rows.map(({ cells }) =>
      cells.flatMap(({ words }) =>
        words.map((word) => ({ ...word, letters: lettersOf(text.slice(word.start, word.end)) })),
      ),
    );
    this.#words.forEach((words, row) => {
      words.forEach(({ letters }, word) => {
        if (!this.#byLetters.get(letters)?.push({ row, word })) this.#byLetters.set(letters, [{ row, word }]);
      });
    });
  }

  /** Each place of the value, as a stretch for each of its lines. */
  find(value: string): Stretch[][] {
    const wanted = lettersOf(value);
    const places: Stretch[][] = [];
    for (let length = 1; length < Math.min(wanted.length, LONGEST_FIRST_WORD); length++) {
      for (const { row, word } of this.#byLetters.get(wanted.slice(0, length)) ?? []) {
        const lines = this.#follow(wanted, row, word);
        if (lines && lines.length > 1) places.push(lines);
      }
    }
    return places.sort((a, b) => a[0]!.start - b[0]!.start);
  }

  /** Reads as much of `wanted` as the row has from this word on, and the rest from below. */
  #follow(wanted: string, row: number, first: number): Stretch[] | undefined {
    const words = this.#words[row]!;
    let [read, after] = [0, first];
    while (read < wanted.length && after < words.length && wanted.startsWith(words[after]!.letters, read))
      read += words[after++]!.letters.length;
    if (read === 0) return undefined;
    const [opening, last] = [words[first]!, words[after - 1]!];
    const line = { start: opening.start, end: last.end };
    if (read === wanted.length) return [line];
    const box = { ...opening, right: last.right };
    for (let next = row + 1; next <= row + 1 + MOST_ROWS_SKIPPED && next < this.#rows.length; next++) {
      const below = this.#words[next]!.findIndex((word) => sharedWidth(word, box) > 0);
      const rest = below < 0 ? undefined : this.#follow(wanted.slice(read), next, below);
      if (rest) return [line, ...rest];
    }
    return undefined;
  }
}
