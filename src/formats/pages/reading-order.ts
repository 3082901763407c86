// Rows are read from the top down, but for columns of prose, each of which is read to its foot.

import { cut, isBeside, type Phrase, type Row, rowsOf } from "./rows.js";

/** The fewest words in a line of prose, and the fewest such lines in a column. */
const PROSE_WORDS = 4;
const COLUMN_LINES = 4;

/** Whether lines read by themselves, as prose and addresses do, and are not the captions or cells of a form. */
function readsAlone(phrases: readonly Phrase[]): boolean {
  const lines = rowsOf(phrases).map((row) =>
    row.phrases.flatMap(({ words }) => words.map(({ text }) => text)).join(" "),
  );
  const standsAlone = (line: string): boolean =>
    !line.endsWith(":") && (/\S \S+ \S|: \S/.test(line) || line.length > 20);
  return lines.length > 1 && 2 * lines.filter(standsAlone).length > lines.length;
}

/**
 * Programs draw a column of prose to its foot, then go back up for the next; but they also go back up to fill in a form,
 * or a table column by column. The first starts a region of its own, to be read after; the second joins the rows there.
 */
function regionsOf(phrases: readonly Phrase[]): Phrase[][] {
  const blocks = cut(phrases, (block, next) => next.middle < block.at(-1)!.middle && !isBeside(block.at(-1)!, next));
  // The wrapped cells of a table look like short columns. But an amount stands in their row, or many start at one edge.
  const amounts = phrases.filter(
    ({ words }) => words.length <= 2 && words.some(({ text }) => /\d[.,]\d\d$/.test(text)),
  );
  const isInTable = (top: Phrase): boolean =>
    amounts.some((amount) => amount.left > top.left && isBeside(amount, top)) ||
    blocks.filter(([first]) => Math.abs(first!.left - top.left) < top.height / 2).length > 2;
  return cut(blocks, (region, block) => {
    const earlier = region.at(-1)!;
    const [top, foot] = [block[0]!, earlier.at(-1)!];
    const beside = earlier.filter((phrase) => phrase.middle > top.middle || isBeside(phrase, top));
    const level = block.filter((phrase) => phrase.middle < foot.middle || isBeside(phrase, foot));
    const isClear = beside.every(({ right }) => right <= top.left) || beside.every(({ left }) => left >= top.right);
    return isClear && readsAlone(beside) && readsAlone(level) && !isInTable(top);
  }).map((region) => region.flat());
}

function isProse({ words }: Phrase): boolean {
  return words.length >= PROSE_WORDS || words.some(({ text }) => /\p{Lo}{12}/u.test(text));
}

/** Most of its lines are long, and many go on with the sentence of the line before. */
function isColumn(phrases: readonly Phrase[]): boolean {
  const prose = phrases.filter(isProse);
  const goingOn = prose.filter(({ words }) => /^[\p{Ll}\p{Lo}]/u.test(words[0]!.text));
  return prose.length >= COLUMN_LINES && prose.length > 0.7 * phrases.length && 3 * goingOn.length >= prose.length;
}

/** OCR, and some programs, go across all the columns at once. Those are known by the empty strip between them. */
function byColumns(rows: Row[]): Row[] {
  const prose = rows.flatMap(({ phrases }) => phrases.filter(isProse)).sort((a, b) => a.left - b.left);
  const aligned = cut(prose, ([first], next) => next.left - first!.left > first!.height / 2);
  for (const { left, height } of aligned.slice(1).flatMap((group) => (group.length > 2 ? [group[0]!] : []))) {
    const edge = left - height / 2;
    const crosses = ({ phrases }: Row): boolean => phrases.some((phrase) => phrase.left < edge && phrase.right > edge);
    let start = 0;
    for (const run of cut(rows, (group, next) => crosses(group[0]!) || crosses(next))) {
      const first = run.findIndex(({ phrases }) => phrases.some(isProse));
      const last = run.findLastIndex(({ phrases }) => phrases.some(isProse));
      // The last line of a paragraph may be short.
      const closes = last >= 0 && (run[last + 1]?.middle ?? 1e9) - run[last]!.middle < 1.8 * height;
      const [from, to] = [start + first, start + last + (closes ? 2 : 1)];
      const phrases = first < 0 ? [] : rows.slice(from, to).flatMap((row) => row.phrases);
      const sides = [phrases.filter((phrase) => phrase.left < edge), phrases.filter((phrase) => phrase.left >= edge)];
      start += run.length;
      if (sides.every(isColumn)) return [rows.slice(0, from), ...sides.map(rowsOf), rows.slice(to)].flatMap(byColumns);
    }
  }
  return rows;
}

/** The rows of a page in reading order. `phrases` are in the order of their source. */
export function readingOrder(phrases: readonly Phrase[]): Row[] {
  const regions = regionsOf(phrases.filter(({ words }) => !words[0]!.isFilledIn));
  if (regions.length === 0) regions.push([]);
  for (const value of phrases.filter(({ words }) => words[0]!.isFilledIn)) {
    // It joins the region of the nearest phrase, and one in its own row is nearer than any other.
    const away = (phrase: Phrase): number =>
      Math.max(0, value.left - phrase.right, phrase.left - value.right) + 20 * Math.abs(phrase.middle - value.middle);
    const distances = regions.map((region) => region.reduce((least, phrase) => Math.min(least, away(phrase)), 1e9));
    regions[distances.indexOf(Math.min(...distances))]!.push(value);
  }
  return regions.flatMap((region) => byColumns(rowsOf(region)));
}
