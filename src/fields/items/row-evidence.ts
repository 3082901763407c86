// What speaks for a row's being the main one of an item, or against it.

import { countEach } from "../../numeric/arrays.js";
import type { Meaning } from "../choice/usual-captions.js";
import type { Grid, Line } from "./grid.js";
import type { TableModel } from "./model.js";
import { isAmount, isDate } from "./pieces.js";

/** Each is a kind and what the document has there: `heading:menge`. */
export type Evidence = readonly string[];

const TOTALS: readonly Meaning[] = ["total", "subtotal", "paid", "change", "closing balance"];
const EXTRAS: readonly Meaning[] = ["tax", "discount", "service charge", "rounding", "quantity", "opening balance"];
const STEM = 4;

/** 0, 1, 2, 3, 5, 9, 17 …: the least of its range. */
export function roughly(count: number): number {
  return count <= 3 ? count : 2 ** Math.floor(Math.log2(count - 1)) + 1;
}

export function hasText({ words }: Line): boolean {
  return words.some((word) => word.length > 2) || words.length > 2;
}

/** Whether it has the caption of a total, and few other words. */
export function isTotal({ captions, words, numbers }: Line): boolean {
  const isTelling = numbers.length > 0 || words.some((word) => word.length > 3);
  return isTelling && words.length <= 6 && captions.some((meaning) => TOTALS.includes(meaning));
}

export function lineKind(line: Line | undefined): string {
  if (!line) return "nothing";
  if (line.isHeader) return "header";
  if (isTotal(line)) return "total";
  const amounts = line.numbers.some(isAmount);
  return hasText(line) ? (amounts ? "text and amounts" : "text") : amounts ? "amounts" : "other";
}

/** What the rows since the last header had. */
interface Above {
  totals: number;
  sums: number;
  amounts: number;
  last: Line | undefined;
  readonly sizes: Set<number>;
}

function ownEvidence(grid: Grid, line: Line, common: ReadonlySet<string>): string[] {
  const { row, pieces, numbers, words, captions } = line;
  const amounts = numbers.filter(isAmount);
  const last = amounts.at(-1);
  const evidence = [
    `kind:${lineKind(line)}`,
    `shape:${line.shape.length < 40 ? line.shape : "long"}`,
    `cells:${roughly(row.cells.length)}`,
    `amounts:${Math.min(3, amounts.length)}`,
    `words:${roughly(words.length)}`,
    `dates:${Math.min(3, pieces.filter(isDate).length)}`,
    `first:${pieces[0]!.shape}`,
    `last:${last === pieces.at(-1) ? "amount" : pieces.at(-1)!.shape}`,
    ...new Set(numbers.flatMap(({ roles }) => roles.map((role) => `arithmetic:${role}`))),
    ...new Set(captions.map((meaning) => `caption:${meaning}`)),
    ...new Set(
      words
        .slice(0, 8)
        .flatMap((word) =>
          word.length > STEM ? [`word:${word}`, `stem:${word.slice(0, STEM)}`] : [`word:${word}`, `stem:${word}`],
        ),
    ),
  ];
  if (words.length <= 4 && captions.some((meaning) => EXTRAS.includes(meaning))) evidence.push("caption:extra");
  if (last && numbers.some((piece) => !isAmount(piece) && piece.gap !== "nothing"))
    evidence.push("has:count and amount");
  if (last && pieces.filter(({ start, shape }) => start > last.start && shape === "a").length > 1)
    evidence.push("has:words after its amount");
  const roles = numbers.flatMap((piece) => piece.roles);
  if (roles.includes("product") && !roles.includes("count")) evidence.push("arithmetic:product of the row above");
  for (const mark of [":", "%"]) if (pieces.some(({ text }) => text.includes(mark))) evidence.push(`has:${mark}`);
  const long = words.filter((word) => word.length > 2);
  const known = long.filter((word) => common.has(word)).length;
  if (long.length > 0) evidence.push(`common words:${known === long.length ? "all" : known > 0 ? "some" : "none"}`);
  const extent = grid.layout.extents[row.page]!;
  const place = (x: number): number => Math.round((5 * (x - extent.left)) / (extent.right - extent.left));
  evidence.push(`indent:${place(row.left)}`, `reach:${place(last?.right ?? extent.left)}`);
  const figures = pieces.filter(({ shape, gap }) => shape.startsWith("9") && (gap === "column" || gap === "margin"));
  const kinds = new Set(figures.slice(0, 12).flatMap((piece) => grid.headingOf(line, piece)?.kind ?? []));
  evidence.push(...[...kinds].map((kind) => `number under:${kind}`), `headed numbers:${Math.min(3, kinds.size)}`);
  return evidence;
}

function evidenceFromAbove(line: Line, above: Above): string[] {
  const last = line.numbers.findLast(isAmount);
  const kinds = new Set(line.headings.flatMap(({ kind }) => kind ?? []));
  const evidence = [
    `header:${line.headings.length === 0 ? "none" : kinds.size >= 3 ? "of usual headings" : "other"}`,
    ...[...kinds].map((kind) => `header has:${kind}`),
    `totals above:${Math.min(2, above.totals)}`,
    `sums above:${Math.min(1, above.sums)}`,
  ];
  if (!last) return evidence;
  evidence.push(`amounts above:${roughly(Math.min(5, above.amounts))}`);
  if (above.sizes.has(last.sizes[0]!) && (above.last?.shape !== line.shape || line.numbers.length === 1))
    evidence.push(`repeats:${above.amounts === 1 ? "the only amount" : "an amount"}`);
  if (above.last) evidence.push(`shape above:${above.last.shape === line.shape ? "same" : "other"}`);
  return evidence;
}

/** The evidence for each row in turn. */
export function* rowEvidence(
  grid: Grid,
  { needs, commonWords }: Pick<TableModel, "needs" | "commonWords">,
): Generator<Evidence> {
  const { lines } = grid;
  const common = new Set(commonWords);
  const twins = countEach(lines.map(({ shape }) => shape));
  const fresh = (): Above => ({ totals: 0, sums: 0, amounts: 0, last: undefined, sizes: new Set() });
  let above = fresh();
  for (const [at, line] of lines.entries()) {
    if (line.isHeader) above = fresh();
    const evidence = [
      "row:any",
      ...ownEvidence(grid, line, common),
      ...evidenceFromAbove(line, above),
      `row above:${lineKind(lines[at - 1])}`,
      `row below:${lineKind(lines[at + 1])}`,
    ];
    if (!hasText(line)) evidence.push(`bare below:${lineKind(lines[at - 1])}`);
    if (line.shape.split(" ").length > 2 && twins.get(line.shape)! > 1) evidence.push("has:twins");
    // An item's date may stand on its first line, and its amounts on its last.
    const opening = lines[at - 1]?.numbers.some(isAmount) === false ? lines[at - 1]!.pieces : [];
    const dates = [...line.pieces, ...opening].filter(isDate).length;
    if (dates < needs.dates) evidence.push("lacks:a date");
    // A row may leave out a date that is printed once a day, but then it gains no numbers, as a summary's row has.
    if (dates < needs.dates && line.numbers.length > needs.cells) evidence.push("has:many numbers, and too few dates");
    if (line.numbers.length < needs.numbers) evidence.push("lacks:a number");
    if (!line.numbers.some(isAmount) && needs.amounts > 0) evidence.push("lacks:an amount");
    if (2 * line.row.cells.length < needs.cells) evidence.push("lacks:columns");
    yield evidence;
    const last = line.numbers.findLast(isAmount);
    // A caption above the items, such as that of a header, ends nothing.
    if (isTotal(line) && !line.isHeader && above.amounts > 0) above.totals++;
    if (!last) continue;
    if (last.roles.includes("sum")) above.sums++;
    above.amounts++;
    above.last = line;
    above.sizes.add(last.sizes[0]!);
  }
}
