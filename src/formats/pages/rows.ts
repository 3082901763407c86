// A page only says where each word stands. This finds its phrases and rows.

import type { Box } from "../../text/document.js";

/** A run of characters with no space in it, and its box on the upright page. */
export interface PlacedWord extends Box {
  readonly text: string;
  /** How sure OCR is of it, from 0 to 1. Absent where no OCR was needed. */
  readonly legibility?: number;
  /** The degrees, clockwise, by which it is turned against the page's main writing, as a stamp may be. */
  readonly angle?: number;
  /** Its page draws a space between words, and draws none before this one. */
  readonly lacksSpace?: boolean;
  /** It was filled in, and so does not come in the order of the page's own words. */
  readonly isFilledIn?: boolean;
}

/** Words that stand close together on a line, measured along and across their writing. */
export interface Phrase {
  readonly words: PlacedWord[];
  left: number;
  right: number;
  middle: number;
  height: number;
}

/** Phrases side by side, from left to right. */
export interface Row {
  readonly phrases: readonly Phrase[];
  readonly middle: number;
  readonly height: number;
}

// Distances are in heights of the text. They were tuned on 150 photographed receipts, by the amounts that share a line
// with their captions, and checked by reading forms and invoices.

/** What parts a word from the cell before it, and no two words of a sentence. */
export function cellGap({ lacksSpace }: PlacedWord): number {
  return lacksSpace ? 0.48 : 1;
}

/** Phrases this close across the line are in one row, even where one runs into the other. */
const LEVEL = 0.22;
/** Rows this close are one, unless a phrase of one stands over a phrase of the other. */
const NEARLY_LEVEL = 0.7;
/** Of a photograph, about 6 degrees. */
const STEEPEST_SLOPE = 0.1;
const SLOPE_STEP = 0.004;

export function phraseOf(word: PlacedWord): Phrase {
  const { left, top, right, bottom, angle } = word;
  if (!angle) return { words: [word], left, right, middle: (top + bottom) / 2, height: Math.max(bottom - top, 1) };
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const [x, y, width, height] = [(left + right) / 2, (top + bottom) / 2, right - left, bottom - top];
  const [along, length] = [x * cos + y * sin, Math.abs(width * cos) + Math.abs(height * sin)];
  return {
    words: [word],
    left: along - length / 2,
    right: along + length / 2,
    middle: y * cos - x * sin,
    height: Math.max(Math.abs(width * sin) + Math.abs(height * cos), 1),
  };
}

export function isBeside(a: Phrase, b: Phrase): boolean {
  return Math.abs(a.middle - b.middle) < Math.max(a.height, b.height) / 2;
}

function continues(before: Phrase, next: Phrase): boolean {
  const gap = (next.left - before.right) / Math.max(next.height, before.height);
  const { legibility, isFilledIn } = next.words[0]!;
  // OCR's box for a word may take in much of the next.
  const follows = gap > -0.5 || (legibility !== undefined && next.left > before.left);
  return (
    follows && gap < cellGap(next.words[0]!) && isBeside(before, next) && isFilledIn === before.words[0]!.isFilledIn
  );
}

/** Joins words that follow each other, in the source and on the page. */
export function phrasesOf(words: readonly PlacedWord[]): Phrase[] {
  const phrases: Phrase[] = [];
  let before: Phrase | undefined;
  for (const word of words) {
    const own = phraseOf(word);
    if (before && continues(before, own)) {
      const phrase = phrases.at(-1)!;
      const share = (own.right - own.left) / Math.max(own.right - phrase.left, own.right - own.left, 1);
      phrase.words.push(word);
      phrase.right = Math.max(phrase.right, own.right);
      phrase.middle += share * (own.middle - phrase.middle);
      phrase.height += share * (own.height - phrase.height);
    } else phrases.push({ ...own });
    before = own;
  }
  return phrases;
}

function levelled(phrases: readonly Phrase[], slope: number): Phrase[] {
  return phrases.map((phrase) => ({ ...phrase, middle: phrase.middle - (slope * (phrase.left + phrase.right)) / 2 }));
}

/** How well the phrases line up: each counts its best partner among the next few down, by how level the two are. */
function alignment(phrases: readonly Phrase[]): number {
  const sorted = phrases.toSorted((a, b) => a.middle - b.middle);
  let score = 0;
  sorted.forEach((phrase, index) => {
    let best = 0;
    for (const other of sorted.slice(index + 1, index + 4)) {
      if (standsOver(phrase, other)) continue;
      best = Math.max(best, 1 - (other.middle - phrase.middle) / (0.18 * (phrase.height + other.height)));
    }
    score += best;
  });
  return score;
}

/** The phrases of a photographed page, moved as if its rows were level. */
export function withoutSkew(phrases: readonly Phrase[]): Phrase[] {
  let best = { slope: 0, score: alignment(phrases) };
  for (let slope = -STEEPEST_SLOPE; slope <= STEEPEST_SLOPE; slope += SLOPE_STEP) {
    // A steep slope can pair each caption with the next one's amount just as well, so it must do clearly better.
    const score = alignment(levelled(phrases, slope)) * (1 - 1.5 * Math.abs(slope));
    if (score > best.score) best = { slope, score };
  }
  return levelled(phrases, best.slope);
}

function standsOver(a: Phrase, b: Phrase): boolean {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left) > Math.min(a.height, b.height) / 2;
}

/** Starts a new group wherever `parts` holds between a group so far and the next item. */
export function cut<T>(items: readonly T[], parts: (group: readonly T[], next: T) => boolean): T[][] {
  const groups: T[][] = [];
  for (const item of items) {
    if (groups.length === 0 || parts(groups.at(-1)!, item)) groups.push([]);
    groups.at(-1)!.push(item);
  }
  return groups;
}

function rowOf(phrases: Phrase[]): Row {
  let [middle, height] = [0, 0];
  for (const phrase of phrases) {
    middle += phrase.middle / phrases.length;
    height += phrase.height / phrases.length;
  }
  return { phrases: phrases.sort((a, b) => a.left - b.left), middle, height };
}

/** How far apart two rows are, or Infinity if they can't be one. */
function distance(above: Row | undefined, below: Row | undefined): number {
  if (!above || !below) return Number.POSITIVE_INFINITY;
  const apart = (below.middle - above.middle) / ((above.height + below.height) / 2);
  if (apart > NEARLY_LEVEL) return Number.POSITIVE_INFINITY;
  let [upper, lower] = [0, 0];
  while (upper < above.phrases.length && lower < below.phrases.length) {
    const [a, b] = [above.phrases[upper]!, below.phrases[lower]!];
    if (standsOver(a, b) && !isBlank(a) && !isBlank(b)) return Number.POSITIVE_INFINITY;
    if (a.right < b.right) upper++;
    else lower++;
  }
  return apart;
}

/** Whether it ends in a line to write on. */
function isBlank({ words }: Phrase): boolean {
  return /[_.…]{3}$/.test(words.at(-1)!.text);
}

/** Rows from the top down. Two neighbours join where each is the other's nearest. */
export function rowsOf(phrases: readonly Phrase[]): Row[] {
  const downwards = phrases.toSorted((a, b) => a.middle - b.middle);
  let rows = cut(downwards, ([first], next) => {
    return next.middle - first!.middle > LEVEL * Math.min(first!.height, next.height);
  }).map(rowOf);
  // A row of a bent page may lie in several pieces, and each round can double them.
  for (let round = 0; round < 3; round++) {
    const apart = rows.map((row, index) => distance(row, rows[index + 1]));
    if (!apart.some(Number.isFinite)) break;
    const joined: Row[] = [];
    for (let index = 0; index < rows.length; index++) {
      const joins = Number.isFinite(apart[index]!) && apart[index]! <= apart[index + 1]!;
      joined.push(joins ? rowOf(rows[index]!.phrases.concat(rows[++index]!.phrases)) : rows[index]!);
    }
    rows = joined;
  }
  return rows;
}
