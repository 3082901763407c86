import { PairMap } from "../../../numeric/pair-map.js";
import { type Pattern, patternOf } from "../../pattern.js";
import type { Corpus, Relation } from "./corpus.js";

/** A pattern without its outer `<*>`, which change nothing of what it matches. It is matched and stored only once. */
export interface Detector {
  readonly pattern: Pattern;
  /** How many of the paper's patterns it stands for. Each of them adds its score to a position. */
  readonly copies: number;
}

/** The attribute that `<*>` asks for. */
const ANY = 0;

/** The pattern that asks for these attributes, the first of them `before` tokens before its position. */
export function patternOfAttributes(corpus: Corpus, attributes: readonly number[], before: number): Pattern {
  return patternOf(
    attributes.flatMap((attribute, n) =>
      attribute === ANY ? [] : { ...corpus.testOf(attribute), offset: n - before },
    ),
  );
}

/**
 * Every window of 2 to `window` tokens that touches a seed position, with each of its tokens kept, made `<*>`, or made
 * one of its classes, in every way that leaves one literal.
 */
export function generalise(corpus: Corpus, seeds: readonly number[], window: number): Detector[] {
  const detectors = new Map<string, Detector>();
  for (const seed of seeds) {
    // `from` and `to` bound the tokens from the first that is not <*> to the last, counted from the seed.
    for (let from = -window; from < window; from++) {
      let choices: number[][] = [[]];
      for (let to = from + 1; to <= window + Math.min(from, 0); to++) {
        const copies = windowsAround(from, to, window);
        const own = corpus.attributesAt(seed + to - 1);
        const closed = choices.flatMap((attributes) => own.map((attribute) => [...attributes, attribute]));
        for (const attributes of closed) {
          const key = `${from}:${attributes}`;
          if (detectors.has(key) || !attributes.some((attribute, n) => attribute === corpus.wordAt(seed + from + n)))
            continue;
          detectors.set(key, { pattern: patternOfAttributes(corpus, attributes, -from), copies });
        }
        choices = to === from + 1 ? closed : [...closed, ...choices.map((attributes) => [...attributes, ANY])];
      }
    }
  }
  return [...detectors.values()];
}

/** How many windows that touch the position hold all the tokens from `from` up to `to`. */
function windowsAround(from: number, to: number, window: number): number {
  const needed = Math.max(to, 0) - Math.min(from, 0);
  let count = 0;
  for (let length = Math.max(2, needed); length <= window; length++) count += length - needed + 1;
  return count;
}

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
      grown.push(() => patternOfAttributes(corpus, words(), before));
    }
  }
  return grown;
}
