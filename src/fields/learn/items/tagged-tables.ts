// The examples' items as rows and runs of pieces, and the questions that they answer.

import { countEach } from "../../../numeric/arrays.js";
import { isComplete, overlap, type Span, type TaggedDocument } from "../../../text/document.js";
import { columnType } from "../../../values/index.js";
import { wordsOfName } from "../../choice/captions.js";
import { CellOptions, type ColumnShape, type Run } from "../../items/cell-evidence.js";
import type { Grid } from "../../items/grid.js";
import { headingKind } from "../../items/headings.js";
import type { CellKind } from "../../items/model.js";
import { byItem } from "../../items/records.js";
import type { Evidence } from "../../items/row-evidence.js";
import { stretchOf } from "../../items/table-reader.js";
import { wrapsOf } from "../../items/wraps.js";
import { valuesOf } from "../training-set.js";
import type { Instance } from "./softmax.js";

export interface TaggedCell {
  /** Its line in the main row, or nearest to it. Where a ledger's value has several places, one of them is. */
  readonly cores: readonly Run[];
  readonly lines: readonly Run[];
}

export interface TaggedItem {
  readonly row: number;
  /** Null for a cell that is known to be empty. */
  readonly cells: ReadonlyMap<string, TaggedCell | null>;
}

export interface TaggedTable {
  readonly grid: Grid;
  readonly items: readonly TaggedItem[];
  /** Whether a row that is no item's main one is known not to be. */
  readonly isKnown: (row: number) => boolean;
  readonly weight: number;
}

export function cellKind(examples: readonly TaggedDocument[], label: string): CellKind {
  const cells = examples.flatMap((example) =>
    valuesOf(example)
      .filter((span) => span.label === label)
      .map(({ start, end }) => example.text.slice(start, end)),
  );
  const type = columnType(cells.slice(0, 200));
  if (type === "date" || type === "time") return "date";
  const meaning = headingKind(wordsOfName(label));
  const figures = cells.filter((cell) => /\d/.test(cell) && (cell.match(/\p{L}/gu)?.length ?? 0) <= 3);
  const isNamedAsFigure = meaning === "quantity" || meaning === "price" || meaning === "amount";
  if (type === "text" && figures.length < (isNamedAsFigure ? 0.4 : 0.7) * cells.length) return "text";
  if (meaning === "quantity") return "number";
  return type === "money" ||
    isNamedAsFigure ||
    2 * figures.filter((cell) => /\d[.,]\d{3}\b|\d{4}/.test(cell)).length > figures.length
    ? "money"
    : "number";
}

/** The pieces that a span touches, row by row. */
export function runsOf({ layout, lines }: Grid, span: Span): Run[] {
  return lines.slice(layout.rowAt(span.start).index, layout.rowAt(span.end - 1).index + 1).flatMap((line) => {
    const pieces = line.pieces.filter((piece) => overlap(piece, span));
    return pieces.length > 0 ? [{ line, first: pieces[0]!, last: pieces.at(-1)! }] : [];
  });
}

/** The row with most of an item's numbers and dates; of equal ones, that with most cells, and then the first. */
function mainRow(grid: Grid, cells: readonly Span[], kinds: ReadonlyMap<string, CellKind>): number {
  const scores = new Map<number, number>();
  for (const { start, label } of cells) {
    const { index } = grid.layout.rowAt(start);
    scores.set(
      index,
      (scores.get(index) ?? 0) + (kinds.get(label) === "text" ? 0.1 : kinds.get(label) === "money" ? 1.05 : 1),
    );
  }
  return [...scores].reduce((best, each) =>
    each[1] > best[1] || (each[1] === best[1] && each[0] < best[0]) ? each : best,
  )[0];
}

/** In a partial document, a row may be an item that nobody has tagged, unless it is plainly unlike those that are. */
function unlikeItems(grid: Grid, items: readonly TaggedItem[]): (row: number) => boolean {
  const tagged = items.map(({ row }) => grid.lines[row]!);
  const figures = (shape: string): Map<string, number> => countEach(shape.split(" ").filter((each) => each !== "a"));
  const shapes = [...new Set(tagged.map(({ shape }) => shape))].map(figures);
  const cells = Math.min(...tagged.map(({ row }) => row.cells.length));
  return (row) => {
    const line = grid.lines[row]!;
    const own = figures(line.shape);
    const hasFigures = shapes.some((shape) =>
      [...shape].every(([figure, count]) => (own.get(figure) ?? 0) >= count / 2),
    );
    return line.isHeader || !hasFigures || 2 * line.row.cells.length < cells;
  };
}

export function taggedTable(example: TaggedDocument, grid: Grid, kinds: ReadonlyMap<string, CellKind>): TaggedTable {
  const { spans, alternatives = [] } = example;
  const choices = new Map(alternatives.map((group) => [group[0]!, group]));
  const seen = new Set<string>();
  const rows = new Set<number>();
  const items = byItem([...spans, ...choices.keys()]).flatMap((all): TaggedItem[] => {
    // A cell that an earlier item has too is carried down, and is empty here.
    const own = all.filter(({ start, label }) => !seen.has(`${start} ${label}`) && seen.add(`${start} ${label}`));
    const row = own.length > 0 ? mainRow(grid, own, kinds) : undefined;
    if (row === undefined || rows.has(row)) return [];
    rows.add(row);
    const cells = new Map<string, TaggedCell | null>();
    for (const label of kinds.keys()) {
      const tags = own.filter((span) => span.label === label);
      const lines = tags.flatMap((span) => runsOf(grid, span));
      const away = ({ line }: Run): number => Math.abs(line.row.index - row);
      const cores =
        choices.get(tags[0]!)?.flatMap((span) => runsOf(grid, span)) ??
        lines.toSorted((a, b) => away(a) - away(b)).slice(0, 1);
      if (lines.length > 0) cells.set(label, { cores, lines });
      else if (
        isComplete(example, label) ||
        all.some((span) => span.label === label) ||
        ![...kinds.keys()].some((each) => isComplete(example, each))
      )
        cells.set(label, null);
    }
    return [{ row, cells }];
  });
  items.sort((a, b) => a.row - b.row);
  const isWhole = [...kinds.keys()].some((label) => isComplete(example, label));
  const isUnlike = items.length > 0 ? unlikeItems(grid, items) : () => false;
  const isRejected = (row: number): boolean =>
    example.rejected?.some((span) => kinds.has(span.label) && overlap(span, grid.lines[row]!.row)) ?? false;
  return { grid, items, isKnown: (row) => isWhole || isUnlike(row) || isRejected(row), weight: 1 };
}

function yesOrNo(evidence: Evidence, isYes: boolean, weight: number): Instance {
  return { options: [[], [evidence]], right: [Number(isYes)], weight };
}

export function rowInstances({ grid, items, isKnown, weight }: TaggedTable, evidence: readonly Evidence[]): Instance[] {
  const main = new Set(items.map(({ row }) => row));
  return [...grid.lines.keys()]
    .filter((row) => main.has(row) || isKnown(row))
    .map((row) => yesOrNo(evidence[row]!, main.has(row), weight));
}

function sameRun(a: Run, b: Run | undefined): boolean {
  return a.first === b?.first && a.last === b.last;
}

/** For each column, a question for each item whose cell there is known. */
export function cellInstances(
  { grid, items, weight }: TaggedTable,
  columns: readonly (ColumnShape & { label: string })[],
): Instance[][] {
  const lister = new CellOptions(
    grid,
    items.map(({ row }) => row),
  );
  const instances = columns.map((): Instance[] => []);
  items.forEach(({ cells }, item) => {
    columns.forEach((column, at) => {
      const cell = cells.get(column.label);
      if (cell === undefined) return;
      const options = lister.of(item, column);
      const right = cell
        ? [...options.keys()].filter((option) => cell.cores.some((core) => sameRun(core, options[option]!.run)))
        : [0];
      if (right.length > 0) instances[at]!.push({ options: options.map(({ parts }) => parts), right, weight });
    });
  });
  return instances;
}

export function wrapInstances({ grid, items, weight }: TaggedTable, label: string): Instance[] {
  const placed = items.map(({ row, cells }) => ({
    row,
    cores: new Map([...cells].flatMap(([each, cell]) => (cell ? [[each, cell.cores[0]!] as const] : []))),
  }));
  return items.flatMap(({ cells }, at) => {
    const cell = cells.get(label);
    const instances: Instance[] = [];
    for (const step of cell ? ([-1, 1] as const) : []) {
      for (const { run, evidence } of wrapsOf(grid, placed, at, label, step)) {
        const isOwn = cell!.lines.some((line) => overlap(stretchOf(line), stretchOf(run)));
        instances.push(yesOrNo(evidence, isOwn, weight));
        if (!isOwn) break;
      }
    }
    return instances;
  });
}
