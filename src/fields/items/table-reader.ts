// Reads a table in three questions: which rows are items' main rows, which stretch near each is its cell in each column,
// and which lines above and below a cell are its own. Each is a softmax over sums of the weights of named evidence.

import { softmax, sum } from "../../numeric/arrays.js";
import type { Stretch } from "../../text/document.js";
import { sharedWidth } from "../../text/layout.js";
import { firstIndex } from "../../text/offsets.js";
import { CellOptions, type Option, type Run } from "./cell-evidence.js";
import type { Grid, Line } from "./grid.js";
import type { ColumnModel, TableModel, Weights } from "./model.js";
import { type Evidence, rowEvidence } from "./row-evidence.js";
import { NEIGHBOURS, wrapsOf } from "./wraps.js";

export interface ReadCell {
  readonly column: ColumnModel;
  /** The line that was chosen first. */
  readonly core: Run;
  /** In reading order. */
  lines: Run[];
  probability: number;
}

export interface ReadItem {
  readonly row: number;
  readonly probability: number;
  readonly cells: ReadCell[];
  /** For each column, the probability that its cell is empty. */
  readonly emptiness: readonly number[];
}

interface Weighed {
  readonly run: Run | undefined;
  probability: number;
}

/** How many options of each cell, and how many readings of an item, are kept. */
const BEAM = 6;
const LEAST_CHANCE = 0.002;
/** In log odds: for standing in line with the same column's cells in all the neighbouring items. */
const IN_LINE = 2;
/** In log odds: for a row whose cells are in line with those of a likely item near it. */
const TWIN = 2;

export function stretchOf({ first, last }: Run): Stretch {
  return { start: first.start, end: last.end };
}

function logistic(score: number): number {
  return 1 / (1 + Math.exp(-score));
}

function inLine(a: Run, b: Run): boolean {
  return a.first.left < b.last.right && b.first.left < a.last.right;
}

function collide(a: Run, b: Run): boolean {
  return a.first.start < b.last.end && b.first.start < a.last.end;
}

/** Whether two rows have three cells or more, each in line with one of the other's that starts in the same way. */
function areTwins(a: Line, b: Line): boolean {
  const starts = ({ pieces }: Line): Line["pieces"] => pieces.filter(({ gap }) => gap === "margin" || gap === "column");
  const [ours, theirs] = [starts(a), starts(b)];
  const shared = ours.filter((own) =>
    theirs.some((other) => (own.shape === "a") === (other.shape === "a") && sharedWidth(own.cell, other.cell) > 0),
  ).length;
  return shared >= 3 && shared >= 0.75 * Math.max(ours.length, theirs.length);
}

export class TableReader {
  readonly model: TableModel;
  readonly #weights = new Map<Weights, Map<string, number>>();

  constructor(model: TableModel) {
    this.model = model;
    for (const weights of [model.rows, ...model.columns.flatMap(({ cell, wrap }) => [cell, wrap])])
      this.#weights.set(weights, new Map(Object.entries(weights)));
  }

  score(weights: Weights, evidence: Evidence): number {
    const known = this.#weights.get(weights)!;
    let score = 0;
    for (const name of evidence) score += known.get(name) ?? 0;
    return score;
  }

  /** For each row, the probability that it is an item's main row. */
  weighRows({ lines }: Grid, rows: Iterable<Evidence>): number[] {
    const scores = Array.from(rows, (evidence) => this.score(this.model.rows, evidence));
    const likely = [...scores.keys()].filter((row) => scores[row]! > 0);
    return scores.map((score, row) => {
      if (Math.abs(score) > 8) return logistic(score);
      const next = firstIndex(likely.length, (at) => likely[at]! >= row);
      const others = likely.slice(Math.max(0, next - NEIGHBOURS), next + NEIGHBOURS).filter((other) => other !== row);
      const support = Math.max(
        0,
        ...others.map((other) => (areTwins(lines[row]!, lines[other]!) ? logistic(scores[other]!) : 0)),
      );
      return logistic(score + TWIN * support);
    });
  }

  read(grid: Grid, chances: readonly number[] = this.weighRows(grid, rowEvidence(grid, this.model))): ReadItem[] {
    const rows = [...chances.keys()].filter((row) => chances[row]! >= 0.5);
    const options = new CellOptions(grid, rows);
    const weighed = rows.map((_, item) =>
      this.model.columns.map((column) => this.#weigh(options.of(item, column), column)),
    );
    const items: ReadItem[] = [];
    rows.forEach((row, at) => {
      const taken = items.at(-1)?.cells.map(({ core }) => core) ?? [];
      const cells = weighed[at]!.map((own, column) => this.#withNeighbours(own, weighed, rows, at, column));
      items.push(this.#choose(row, chances[row]!, cells, taken));
    });
    const filled = items.filter(({ cells }) => cells.length > 0);
    this.#addWraps(grid, filled);
    return filled;
  }

  #weigh(options: readonly Option[], column: ColumnModel): Weighed[] {
    const known = new Map<Evidence, number>();
    const partScore = (part: Evidence): number =>
      known.get(part) ?? known.set(part, this.score(column.cell, part)).get(part)!;
    const chances = softmax(
      Float64Array.from(options, ({ parts }) => parts.reduce((total, part) => total + partScore(part), 0)),
    );
    const runs = options.flatMap(({ run }, at) =>
      run && chances[at]! >= LEAST_CHANCE ? [{ run, probability: chances[at]! }] : [],
    );
    return [
      { run: undefined, probability: chances[0]! },
      ...runs.sort((a, b) => b.probability - a.probability).slice(0, BEAM),
    ];
  }

  /** A column's cells stand in line, and as far from their main rows, in every item. */
  #withNeighbours(
    own: readonly Weighed[],
    all: readonly Weighed[][][],
    rows: readonly number[],
    at: number,
    column: number,
  ): Weighed[] {
    const others = rows
      .slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1)
      .map((_, index) => index + Math.max(0, at - NEIGHBOURS))
      .filter((other) => other !== at);
    const scores = Float64Array.from(own, ({ run, probability }) => {
      let support = 0;
      for (const other of others) {
        for (const theirs of all[other]![column]!) {
          const isAlike =
            run &&
            theirs.run &&
            run.line.row.index - rows[at]! === theirs.run.line.row.index - rows[other]! &&
            inLine(run, theirs.run);
          if (isAlike) support += theirs.probability;
          else if (!run) support += theirs.probability / 2;
        }
      }
      return Math.log(probability + 1e-9) + (IN_LINE * support) / Math.max(1, others.length);
    });
    return Array.from(softmax(scores), (probability, index) => ({ run: own[index]!.run, probability }));
  }

  /** The likeliest cells that don't overlap. */
  #choose(row: number, probability: number, cells: readonly Weighed[][], taken: readonly Run[]): ReadItem {
    let beam = [{ chosen: [] as Weighed[], chance: 1 }];
    for (const options of cells) {
      const isFree = (chosen: readonly Weighed[], run: Run): boolean =>
        !taken.some((other) => collide(other, run)) && !chosen.some((other) => other.run && collide(other.run, run));
      beam = beam
        .flatMap(({ chosen, chance }) =>
          options
            .filter(({ run }) => !run || isFree(chosen, run))
            .map((option) => ({ chosen: [...chosen, option], chance: chance * option.probability })),
        )
        .sort((a, b) => b.chance - a.chance)
        .slice(0, BEAM);
    }
    const { chosen } = beam[0]!;
    // What another column has taken is no rival.
    const open = cells.map((options, at) => {
      const isTaken = (run: Run): boolean =>
        chosen.some(
          (other, column) => column !== at && other.run && collide(other.run, run) && other.probability > 0.5,
        );
      return sum(options.map(({ run, probability }) => (run && isTaken(run) ? 0 : probability)));
    });
    return {
      row,
      probability,
      cells: chosen.flatMap(({ run, probability }, at) =>
        run ? [{ column: this.model.columns[at]!, core: run, lines: [run], probability: probability / open[at]! }] : [],
      ),
      emptiness: cells.map(([none], at) => none!.probability / open[at]!),
    };
  }

  /** A line that two items claim goes to the one that is surer of it. */
  #addWraps(grid: Grid, items: readonly ReadItem[]): void {
    const claims: { cell: ReadCell; run: Run; chance: number; inner: Run }[] = [];
    const placed = items.map(({ row, cells }) => ({
      row,
      cores: new Map(cells.map(({ column, core }) => [column.label, core])),
    }));
    items.forEach((item, at) => {
      const cores = items.slice(Math.max(0, at - 1), at + 2).flatMap(({ cells }) => cells.map(({ core }) => core));
      for (const cell of item.cells.filter(({ column }) => column.kind === "text")) {
        for (const step of [-1, 1] as const) {
          let [chance, inner] = [1, cell.core];
          for (const { run, evidence } of wrapsOf(grid, placed, at, cell.column.label, step)) {
            if (cores.some((core) => collide(core, run))) break;
            const own = logistic(this.score(cell.column.wrap, evidence));
            cell.probability *= Math.max(own, 1 - own);
            if (own < 0.5) break;
            chance = Math.min(chance, own);
            claims.push({ cell, run, chance, inner });
            inner = run;
          }
        }
      }
    });
    const taken = new Set<number>();
    for (const { cell, run, inner } of claims.sort((a, b) => b.chance - a.chance)) {
      if (taken.has(run.last.end) || !cell.lines.includes(inner)) continue;
      taken.add(run.last.end);
      cell.lines = [...cell.lines, run].sort((a, b) => a.first.start - b.first.start);
    }
  }
}
