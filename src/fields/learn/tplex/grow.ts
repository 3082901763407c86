import { PairMap } from "../../../numeric/pair-map.js";
import type { Pattern } from "../../pattern.js";
import type { Corpus } from "./corpus.js";
import { patternOfTraits } from "./generalise.js";
import type { Relation } from "./relation.js";

/** The runs of `window` tokens that occur in the corpus, each with the rows at which it starts. */
export class Runs {
  /** The number of the run that starts at each row. */
  readonly at: Int32Array;
  /** A chain through the rows of one run: its first row, and from each row the next. -1 ends it. */
  readonly firstRow: Int32Array;
  readonly nextRow: Int32Array;

  constructor(
    corpus: Corpus,
    readonly window: number,
  ) {
    const prefixes = new PairMap();
    this.at = new Int32Array(Math.max(0, corpus.rowCount - window + 1));
    for (let row = 0; row < this.at.length; row++) {
      for (let n = 0; n < window; n++) this.at[row] = prefixes.intern(this.at[row]!, corpus.wordAt(row + n));
    }
    this.firstRow = new Int32Array(prefixes.size + 1).fill(-1);
    this.nextRow = new Int32Array(this.at.length);
    for (let row = this.at.length - 1; row >= 0; row--) {
      this.nextRow[row] = this.firstRow[this.at[row]!]!;
      this.firstRow[this.at[row]!] = row;
    }
  }
}

/**
 * Growth over the corpus. Each matched position adds its all-literal patterns of the full length, which may match new
 * positions, which add theirs, until nothing is new. Adds their matches, numbering them from `firstNumber`, and
 * returns a maker for each. A run that occurs once is left out, since it ties its position to no other.
 */
export function grow(
  corpus: Corpus,
  runs: Runs,
  seeds: readonly number[],
  matches: Relation,
  firstNumber: number,
): (() => Pattern)[] {
  const { window, at, firstRow, nextRow } = runs;
  const unreached = new Uint8Array(corpus.rowCount);
  for (const position of corpus.positions) unreached[position] = 1;
  const inText = unreached.slice();
  const known = new Uint8Array(firstRow.length * (window + 1));
  // The seeds' literal patterns are among their generalisations already.
  for (const seed of seeds) {
    for (let before = 0; before <= window; before++) known[at[seed - before]! * (window + 1) + before] = 1;
  }
  const grown: (() => Pattern)[] = [];
  for (let match = 0; match < matches.count; match++) {
    const position = matches.positions[match]!;
    if (!unreached[position]) continue;
    unreached[position] = 0;
    for (let before = 0; before <= window; before++) {
      const run = at[position - before]!;
      if (known[run * (window + 1) + before] || nextRow[firstRow[run]!] === -1) continue;
      known[run * (window + 1) + before] = 1;
      for (let row = firstRow[run]!; row !== -1; row = nextRow[row]!) {
        if (inText[row + before]) matches.add(firstNumber + grown.length, row + before);
      }
      const words = (): number[] => Array.from({ length: window }, (_, n) => corpus.wordAt(position - before + n));
      grown.push(() => patternOfTraits(corpus, words(), before));
    }
  }
  return grown;
}
