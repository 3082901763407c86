import { Casing } from "../lexicon.js";
import { isLeadingAbbreviation } from "./split-chunk.js";
import { Letters, type Word } from "./word.js";
import type { Words } from "./word-reader.js";

/** A longer run of words is a list or a table, and is cut at its last comma or line end. */
export const MAX_SENTENCE_WORDS = 250;
/** Text is wrapped at a width between these. A line that is shorter or longer was ended on purpose. */
const WRAP_WIDTHS = { least: 38, most: 135 };
/** With the next word, a wrapped line would fill at least this share of its neighbours' width. */
const FULL_LINE = 0.85;

const CLOSERS = new Set(['"', "'", "''", ")", "]", "»"]);
const CONTINUERS = new Set([",", ";", ":", "-", "--", "–", "—"]);
const BULLETS = new Set(["-", "*", "•", "·", "–", "▪"]);
const UNFINISHED = new Set(", & a an the of and or to in for with by at from that its their".split(" "));

/** For each sentence, the index after its last word. */
export function findSentenceEnds(read: Words): number[] {
  const { words, starts, ends, text } = read;
  const found: number[] = [];
  let first = 0;
  let pause = 0;
  for (let next = 1; next < words.length; next++) {
    const gap = starts[next]! - ends[next - 1]!;
    const isPlainGap = gap === 0 || (gap === 1 && text.charCodeAt(starts[next]! - 1) === 0x20);
    const breaks = isPlainGap ? 0 : countLineBreaks(text.slice(ends[next - 1], starts[next]));
    if (breaks > 0 || words[next - 1]!.role === ",") pause = next;
    if (breaks > 1 || (gap > 0 && followsStop(read, first, next)) || (breaks === 1 && endsAtLineEnd(read, next))) {
      first = next;
      found.push(first);
    } else if (next - first >= MAX_SENTENCE_WORDS) {
      first = pause > first + MAX_SENTENCE_WORDS / 2 ? pause : next;
      found.push(first);
    }
  }
  if (words.length > 0) found.push(words.length);
  return found;
}

function countLineBreaks(space: string): number {
  return space.replace(/[\f\u2029]/g, "\n\n").match(/\r\n?|[\n\u2028]/g)?.length ?? 0;
}

function followsStop({ words, starts, ends }: Words, first: number, next: number): boolean {
  let last = next - 1;
  if (words[last]!.letters !== Letters.none && !words[last]!.text.endsWith(".")) return false;
  if (last - first > 3 && words[last]!.text === "]" && words[last - 2]!.text === "[") last -= 3;
  while (last > first && next - last < 4 && CLOSERS.has(words[last]!.lower)) last--;
  const stop = words[last]!;
  const following = words[next]!;
  if (!/[.!?…。]$/.test(stop.text) || CONTINUERS.has(following.text) || /^[.!?]/.test(following.text)) return false;
  // A smiley or a footnote's "[6]" belongs to the sentence before it.
  if (/^[:;=]/.test(following.text) || (following.text === "[" && /^[dn]$/.test(words[next + 1]?.role ?? "")))
    return false;
  // A closing mark set off by spaces belongs to the sentence before it.
  if (CLOSERS.has(following.lower) && starts[next + 1] !== ends[next]) return false;
  if (stop.letters !== Letters.none) return !isLeadingAbbreviation(stop.text) && opensSentence(following);
  // The "1." of a numbered list.
  if (last - first === 1 && words[first]!.role === "d") return false;
  if (following.letters !== Letters.lower) return !/\.\.|…/.test(stop.text) || opensSentence(following);
  return stop.text === "." && last === next - 1 && last > first && words[last - 1]!.text.length > 3;
}

/** Whether a word has its capital only because a sentence starts with it. */
function opensSentence({ letters, casing, rarity, lower }: Word): boolean {
  return letters === Letters.capitalised && casing <= Casing.mostlyLower && rarity === 0 && OPENERS.has(lower);
}

const OPENERS = new Set(
  (
    "a an the this that these those it its he his she her we our they their you there but and however " +
    "in on at for if as when while after before what why how so some many"
  ).split(" "),
);

/** Whether a line without a full stop is a headline, an item or a row, and not part of wrapped text. */
function endsAtLineEnd({ text, words, starts, ends }: Words, next: number): boolean {
  const last = words[next - 1]!;
  const following = words[next]!;
  if (BULLETS.has(following.text)) return true;
  const line = lineAround(text, ends[next - 1]! - 1);
  const nextLine = lineAround(text, starts[next]!);
  if (isRow(line) || isRow(nextLine) || /^\s*(?:\p{Lu}[\p{L}-]*: |\d\d?[.)] )/u.test(nextLine)) return true;
  if (following.letters === Letters.lower) return false;
  if (UNFINISHED.has(last.text)) return last.text === "," && line.length < WRAP_WIDTHS.least / 2;
  if (isInCapitals(line) !== isInCapitals(nextLine) && nextLine.length > WRAP_WIDTHS.least / 2) return true;
  if (opensSentence(following) && last.text !== ":") return true;
  const width = Math.max(line.length, nextLine.length, WRAP_WIDTHS.least);
  const nextChunk = /\S*/.exec(nextLine.trimStart())![0];
  return width > WRAP_WIDTHS.most || line.length + 1 + nextChunk.length < FULL_LINE * width;
}

/** The line that holds an offset, cut short where it is too long to have been wrapped. */
function lineAround(text: string, offset: number): string {
  const isInLine = (at: number): boolean =>
    at >= 0 && at < text.length && Math.abs(at - offset) <= WRAP_WIDTHS.most && text[at] !== "\n" && text[at] !== "\r";
  let start = offset;
  let end = offset;
  while (isInLine(start - 1)) start--;
  while (isInLine(end)) end++;
  return text.slice(start, end).trimEnd();
}

function isRow(line: string): boolean {
  return /[^\s.!?](?: {3}|\t| \| )/.test(line);
}

function isInCapitals(line: string): boolean {
  return /\p{Lu}{2}/u.test(line) && !/\p{Ll}/u.test(line);
}
