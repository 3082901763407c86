// The lines above and below a cell that may be its own, where its text wraps within its column.

import { sharedWidth } from "../../text/layout.js";
import type { Run } from "./cell-evidence.js";
import { type Grid, type Line, wordsIn } from "./grid.js";
import { type Evidence, lineKind } from "./row-evidence.js";

export interface Wrap {
  readonly run: Run;
  readonly evidence: Evidence;
}

/** An item's main row, and the line that was chosen first of each of its cells. */
export interface ItemCores {
  readonly row: number;
  readonly cores: ReadonlyMap<string, Run>;
}

/** How many items on each side show how their table is laid out. */
export const NEIGHBOURS = 4;
/** Other columns may have rows of their own between two lines of a cell. */
const MOST_ROWS_SKIPPED = 2;
const MOST_LINES = 30;

/** The part of a row that stands in the column of `core`, up to the end of its cell. */
function runUnder(line: Line, core: Run): Run | undefined {
  const height = core.first.bottom - core.first.top;
  const box = {
    ...core.first,
    left: core.first.left + height / 4,
    right: Math.max(core.last.right, core.first.left + 2 * height),
  };
  const first = line.pieces.find((piece) => sharedWidth(piece, box) > 0);
  if (!first) return undefined;
  const start = line.pieces.findLast((piece) => piece.start <= first.start && piece.gap !== "nothing")!;
  return { line, first: start, last: line.pieces.findLast(({ cell }) => cell === first.cell)! };
}

/** Where the next column starts: at the next cell of the core's row, or at a heading before that. */
function columnEnd({ line, first, last }: Run, grid: Grid): number {
  const next = line.pieces.find(({ start }) => start >= last.end)?.left ?? grid.layout.extents[line.row.page]!.right;
  const own = grid.headingOf(line, first);
  return Math.min(
    next,
    ...line.headings.filter((other) => other !== own && other.left > last.right).map(({ left }) => left),
  );
}

function wrapEvidence(
  grid: Grid,
  core: Run,
  inner: Run,
  run: Run,
  step: number,
  otherRow: number | undefined,
  others: readonly Run[],
): string[] {
  const [upper, lower] = step > 0 ? [inner, run] : [run, inner];
  const height = core.first.bottom - core.first.top;
  const written = ({ first, last }: Run): string => grid.text.slice(first.start, last.end);
  const end = columnEnd(core, grid);
  const word = lower.first.cell.words.find(({ end }) => end > lower.first.start)!;
  // A line is broken only where its next word would not have fitted.
  const room = (end - upper.last.right - (word.right - word.left)) / height;
  const indent = (run.first.left - core.first.left) / height;
  const gap = (lower.first.top - upper.first.bottom) / height;
  const size = (run.first.bottom - run.first.top) / height;
  const kind = lineKind(run.line);
  const hasMoney = run.line.numbers.some(({ text, start }) => start >= run.last.end && /[.,]\d\d/.test(text));
  const side = step > 0 ? "below" : "above";
  const evidence = [
    `line:${side}`,
    `room:${room < 1.5 ? "none" : room < 4 ? "little" : "plenty"}`,
    `indent:${Math.abs(indent) < 0.4 ? "same" : indent > 0 ? "more" : "less"}`,
    `gap:${lower.line.row.page !== upper.line.row.page ? "page" : gap < 0.3 ? "tight" : gap < 0.8 ? "loose" : "wide"}`,
    `size:${Math.abs(size - 1) < 0.08 ? "same" : "other"}`,
    `row kind:${kind === "text and amounts" && !hasMoney ? "text" : kind}`,
    `goes on with:${/^\p{Ll}/u.test(lower.first.text) ? "small letter" : lower.first.shape === "a" ? "capital" : lower.first.shape}`,
    `breaks after:${/[-,&/:]$/.test(upper.last.text) ? "mark" : /^\p{Ll}{1,4}$/u.test(upper.last.text) ? "short word" : "other"}`,
    `word:${wordsIn(written(run))[0] ?? ""}`,
    `lines:${inner === core ? "one" : "several"}, ${side}`,
  ];
  const before = run.first.cell.words.filter(({ end }) => end < run.first.start).length;
  if (before > 0) evidence.push(`starts:${before > 1 ? "within a sentence" : "after a word"}`);
  const widest = Math.max(
    grid.headingOf(core.line, core.first)?.right ?? 0,
    ...[run, ...others].map(({ last }) => last.right),
  );
  evidence.push(`widest:${upper.last.right + (word.right - word.left) + height / 3 > widest ? "no room" : "room"}`);
  if (step > 0 && grid.headingOf(core.line, core.first)) evidence.push("column:has a heading");
  if (run.last.right > end + height) evidence.push("spills:into the next column");
  if (/:\s*\S|^\p{L}.*:$/u.test(written(run)))
    evidence.push(written(core).includes(":") ? "colon:in both" : "colon:in this line");
  if (lower.line.row.startsBlock) evidence.push("gap:empty line");
  if (step < 0 && otherRow !== undefined) {
    const beyond = grid.lines[run.line.row.index - 1]!.row;
    const isNearer = run.line.row.startsBlock || run.line.row.top - beyond.bottom > (gap + 0.15) * height;
    evidence.push(`nearer:${isNearer ? "this item" : "the item above"}`);
  }
  return evidence;
}

/** The lines that may go on from an item's cell, upward (`step` −1) or downward, short of the next item's main row that way. */
export function* wrapsOf(
  grid: Grid,
  items: readonly ItemCores[],
  item: number,
  label: string,
  step: -1 | 1,
): Generator<Wrap> {
  const [own, next] = [items[item]!, items[item + step]];
  const core = own.cores.get(label)!;
  const others = items
    .slice(Math.max(0, item - NEIGHBOURS), item + NEIGHBOURS + 1)
    .flatMap(({ cores }) => cores.get(label) ?? []);
  const rowsOf = (each: ItemCores | undefined): Line[] => [...(each?.cores.values() ?? [])].map(({ line }) => line);
  let inner = core;
  for (let row = core.line.row.index + step, lines = 0; row !== next?.row && lines < MOST_LINES; row += step) {
    const line = grid.lines[row];
    if (!line || Math.abs(row - inner.line.row.index) > MOST_ROWS_SKIPPED + 1) return;
    const run = runUnder(line, core);
    if (!run) continue;
    const evidence = wrapEvidence(grid, core, inner, run, step, next?.row, others);
    if (rowsOf(own).includes(line)) evidence.push("beside:a cell of this item");
    if (rowsOf(next).includes(line)) evidence.push("beside:a cell of another item");
    yield { run, evidence };
    inner = run;
    lines++;
  }
}
