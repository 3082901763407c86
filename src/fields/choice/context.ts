// Evidence from what stands around a candidate: its caption, its heading, its place, and the words nearby.

import type { Box } from "../../text/document.js";
import type { Meaning } from "./usual-captions.js";
import type { Note } from "./wording.js";
import { GAP_NAMES, Gap, hasLetters, isProse, type Word, type Words } from "./words.js";

const CAPTION_WORDS = 5;
/** In rows: how far up a column's heading, and a block's title, are sought. */
const HEADING_REACH = 12;
const TITLE_REACH = 6;
/** In words: how much prose counts as near, and as the same clause. */
const NEAR = 8;
const FAR = 30;

const RANGES = Array.from({ length: 34 }, (_, n) => (n <= 2 ? String(n) : `${2 ** (n - 2) + 1}–${2 ** (n - 1)}`));

/** 0, 1, 2, 3–4, 5–8, 9–16 … */
export function roughly(count: number): string {
  return count <= 2 ? RANGES[count]! : RANGES[33 - Math.clz32(count - 1)]!;
}

function noteEach<T>(items: Iterable<T | undefined>, note: (item: T) => void): void {
  for (const item of new Set(items)) if (item !== undefined) note(item);
}

/** The nearest words with letters to the left in a row, and how many numbers stand between. */
function captionLeftOf(all: readonly Word[], first: number): { caption: Word[]; numbers: number } {
  const caption: Word[] = [];
  let [numbers, letters] = [0, 0];
  for (let at = first - 1; at >= 0 && all[at]!.row === all[first]!.row && caption.length < CAPTION_WORDS; at--) {
    const word = all[at]!;
    // What is this short may be only a currency or a unit.
    const isWhole = letters > 3 || caption.some(({ meaning }) => meaning);
    if (isWhole && (all[at + 1]!.gap === Gap.cell || word.text === ":")) break;
    if (word.kind === "number" && all[at + 1]!.text !== "%") {
      if (isWhole) break;
      numbers++;
    } else if (hasLetters(word) || word.text === "#") {
      caption.unshift(word);
      letters += word.plain.length;
    }
  }
  return { caption, numbers };
}

function phraseOf(words: readonly Word[]): string {
  return words.map(({ plain }) => plain).join(" ");
}

function noteCaption(caption: readonly Word[], side: "left" | "above", note: Note): void {
  note(`caption-${side}`, phraseOf(caption));
  for (const { plain } of caption) note(`word-${side}`, plain);
  const meanings = new Set(caption.map(({ meaning }) => meaning));
  // In "Total discount", only the second word tells what the amount is.
  if ([...meanings].filter(Boolean).length > 1) meanings.delete("total");
  noteEach(meanings, (meaning) => note(`means-${side}`, meaning));
  noteEach(meanings.size === 1 ? meanings : [], (meaning) => note(`means-only-${side}`, meaning));
}

function noteLeft(all: readonly Word[], first: number, note: Note): void {
  const { caption, numbers } = captionLeftOf(all, first);
  note("numbers-left", roughly(numbers));
  noteCaption(caption, "left", note);
  // Parts of words survive OCR's slips, abbreviation and compounding.
  const letters = `^${caption
    .slice(-3)
    .map(({ plain }) => plain)
    .join("")}$`;
  for (let at = Math.max(0, letters.length - 20); at + 4 <= letters.length; at++)
    note("letters-left", letters.slice(at, at + 4));
}

function noteAbove(words: Words, first: Word, box: Box, note: Note): void {
  const { row } = first;
  let headings = 0;
  const titles: (Meaning | undefined)[] = [];
  for (const { cell, row: upper } of words.layout.column(box, row, -1, HEADING_REACH)) {
    const own = words.inCell(cell, isProse(cell) ? box : undefined);
    const caption = own.filter((word) => hasLetters(word) || word.text === "#").slice(0, CAPTION_WORDS);
    const away = row.index - upper.index;
    // "To: Ila Brenn" and "Total 12.50" are captions with their own values, and head nothing.
    const isPair =
      own.slice(0, -1).some(({ text }) => text === ":") ||
      (own.at(-1)!.kind === "number" && own.some(({ meaning }) => meaning));
    if (caption.length > 0 && !isPair && ++headings === 1) {
      note("heading-distance", roughly(away));
      noteCaption(caption, "above", note);
    } else if (away <= TITLE_REACH) for (const { plain } of caption) note("word-further-up", plain);
  }
  for (let at = words.at(row.start) - 1; at >= 0 && row.index - words.all[at]!.row.index <= TITLE_REACH; at--) {
    const { meaning, cell } = words.all[at]!;
    if (meaning && cell.left < box.right && !isProse(cell)) titles.push(meaning);
  }
  noteEach(titles, (meaning) => note("means-further-up", meaning));
}

function notePlace({ layout, document }: Words, { row, start, cell }: Word, box: Box, note: Note): void {
  const extent = layout.extents[row.page]!;
  const share = (at: number, from: number, to: number, parts: number): number =>
    Math.min(parts - 1, Math.floor((parts * (at - from)) / (to - from || 1)));
  const [across, down] = [share(box.left, extent.left, extent.right, 5), share(box.top, extent.top, extent.bottom, 10)];
  const page = row.page === 0 ? "first" : row.page === layout.extents.length - 1 ? "last" : "middle";
  note("page", page);
  note("across", `${across + 1}`);
  note("down", `${page} page, ${down + 1}`);
  note("region", `${page} page, ${across + 1} across, ${(down >> 1) + 1} down`);
  note("line", roughly(row.index + 1));
  note("line-from-end", roughly(layout.rows.length - row.index));
  note("fifth", `${share(start, 0, document.text.length, 5) + 1}`);
  note("cells-in-row", isProse(cell) ? "prose" : roughly(row.cells.length));
}

/** What comes before the word `first`, above it, and where it stands. */
export function noteStart(words: Words, first: number, note: Note): void {
  const { all, layout } = words;
  const word = all[first]!;
  const before = (back: number): string => all[first - back]?.plain ?? "";
  note("gap-before", GAP_NAMES[word.gap]!);
  note("kind-before", `${word.gap <= Gap.wrap ? (all[first - 1]?.kind ?? "") : "nothing"}, then ${word.kind}`);
  note("before", before(1));
  note("before", `${before(2)} ${before(1)}`);
  note("before", `${before(3)} ${before(2)} ${before(1)}`);
  noteEach(
    [all[first - 1]?.text, all[first - 2]?.text].filter((_, back) => back === 0 || before(1) === "]"),
    (mark) => {
      if (/^[☒☑✓✔☐]$/.test(mark)) note("ticked", mark === "☐" ? "no" : "yes");
    },
  );
  const box = layout.boxOf(word);
  notePlace(words, word, box, note);
  const near = all.slice(Math.max(0, first - NEAR), first);
  for (const each of near) if (hasLetters(each)) note("near-before", each.plain);
  if (isProse(word.cell) || word.gap === Gap.wrap) {
    const far = all.slice(Math.max(0, first - FAR), first);
    noteEach(
      far.map((each) => (each.plain.length > 3 ? each.plain : undefined)),
      (plain) => note("far-before", plain),
    );
    noteEach(
      near.map(({ meaning }) => meaning),
      (meaning) => note("means-near", meaning),
    );
    noteEach(
      far.map(({ meaning }) => meaning),
      (meaning) => note("means-far", meaning),
    );
    noteEach([near.findLast(hasLetters)?.meaning], (meaning) => note("means-left", meaning));
    return;
  }
  noteLeft(all, first, note);
  noteAbove(words, word, word.cell.words.length <= 3 ? word.cell : box, note);
  const upper = layout.rows[word.row.index - 1];
  for (const each of upper ? words.inCell(upper.cells[0]!).slice(0, 3) : []) {
    if (hasLetters(each)) note("line-before", each.plain);
    if (each.meaning) note("means-line-before", each.meaning);
  }
}

/** What comes from the word `after` on. */
export function noteEnd(words: Words, after: number, note: Note): void {
  const { all, layout } = words;
  const [last, next] = [all[after - 1]!, all[after]];
  const gap = next?.gap ?? Gap.block;
  note("gap-after", GAP_NAMES[gap]!);
  note("kind-after", `${last.kind}, then ${gap <= Gap.wrap ? next!.kind : "nothing"}`);
  note("after", next?.plain ?? "");
  note("after", `${next?.plain ?? ""} ${all[after + 1]?.plain ?? ""}`);
  const near = all.slice(after, after + NEAR);
  for (const each of near) if (hasLetters(each)) note("near-after", each.plain);
  noteEach([near.find(hasLetters)?.meaning], (meaning) => note("means-after", meaning));
  if (isProse(last.cell)) return;
  note("cells-after", roughly(last.row.cells.length - 1 - last.row.cells.indexOf(last.cell)));
  const lower = layout.rows[last.row.index + 1];
  for (const each of lower ? words.inCell(lower.cells[0]!).slice(0, 3) : []) {
    if (hasLetters(each)) note("line-after", each.plain);
    if (each.meaning) note("means-line-after", each.meaning);
  }
}
