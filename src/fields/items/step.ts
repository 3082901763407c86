import { compareSpans, type Document, overlap, type Span, type Stretch, type Value } from "../../text/document.js";
import type { ItemDoubts, Step } from "../finder.js";
import type { FieldModel, NamedEvidence } from "../model.js";
import { CellOptions } from "./cell-evidence.js";
import { type Grid, gridWindows } from "./grid.js";
import { type ColumnModel, type ItemsModel, namedEvidence, type TableModel, type Weights } from "./model.js";
import { settleItems } from "./numbering.js";
import { byItem } from "./records.js";
import { type Evidence, rowEvidence } from "./row-evidence.js";
import { type ReadCell, type ReadItem, stretchOf, TableReader } from "./table-reader.js";

/** An item's cell is never surer than this. */
const CEILING = 0.99;

function named(weights: Weights, evidence: Evidence, scope: "row" | "cell"): NamedEvidence[] {
  return evidence.flatMap((key) => (weights[key] ? [{ ...namedEvidence(key, scope), weight: weights[key] }] : []));
}

class TableStep implements Step {
  readonly #reader: TableReader;
  /** Of the last document's items, by where their cells start. */
  #doubts = new Map<number, { emptiness: readonly number[]; missed: number }>();

  constructor(table: TableModel) {
    this.#reader = new TableReader(table);
  }

  apply(document: Document, values: Value[]): Value[] {
    const { model } = this.#reader;
    const all = values.filter(({ label }) => !model.columns.some((column) => column.label === label));
    let [above, item] = [[] as Value[], 0];
    this.#doubts = new Map();
    for (const { grid, offset, own } of gridWindows(document)) {
      const chances = this.#reader.weighRows(grid, rowEvidence(grid, model));
      const items = this.#reader.read(grid, chances);
      for (const [at, read] of items.entries()) {
        if (!overlap(grid.lines[read.row]!.row, own)) continue;
        const beside = chances.slice(at === 0 ? 0 : read.row, items[at + 1]?.row);
        const missed = beside.reduce((most, chance) => (chance < 0.5 ? Math.max(most, chance) : most), 0);
        const doubts = { emptiness: read.emptiness, missed };
        for (const { core } of read.cells) this.#doubts.set(offset + core.first.start, doubts);
        above = this.#valuesOf(read, item++, document.text, offset, above);
        all.push(...above);
      }
    }
    return all.sort(compareSpans);
  }

  /** `above` are the values of the item before. */
  #valuesOf(
    { cells, probability }: ReadItem,
    item: number,
    text: string,
    offset: number,
    above: readonly Value[],
  ): Value[] {
    return this.#reader.model.columns.flatMap((column): Value[] => {
      const { label, carried } = column;
      const cell = cells.find((each) => each.column === column);
      if (!cell)
        return carried ? above.filter((value) => value.label === label).map((value) => ({ ...value, item })) : [];
      const confidence = CEILING * probability * cell.probability;
      return cell.lines.map(({ first, last }) => {
        const [start, end] = [offset + first.start, offset + last.end];
        return { start, end, label, item, text: text.slice(start, end), confidence };
      });
    });
  }

  doubtsAbout({ start }: Span): ItemDoubts | undefined {
    const { emptiness, missed = 0 } = this.#doubts.get(start) ?? {};
    return (
      emptiness && {
        emptiness: new Map(this.#reader.model.columns.map(({ label }, at) => [label, emptiness[at]!])),
        missed,
      }
    );
  }

  /** What speaks for the span as a cell of the nearest item, and for that item's row; or else against the span's own row. */
  evidenceFor(document: Document, { start, end, label }: Span): NamedEvidence[] | undefined {
    const column = this.#reader.model.columns.find((each) => each.label === label);
    for (const { grid, offset, own } of column ? gridWindows(document) : [])
      if (start - offset < own.end && grid.lines.length > 0)
        return this.#evidenceIn(grid, column!, { start: start - offset, end: end - offset });
    return undefined;
  }

  #evidenceIn(grid: Grid, column: ColumnModel, span: Stretch): NamedEvidence[] {
    const { model } = this.#reader;
    const rows = [...rowEvidence(grid, model)];
    const items = this.#reader.read(grid, this.#reader.weighRows(grid, rows));
    const { index } = grid.layout.rowAt(span.start);
    const cellIn = (at: number): ReadCell | undefined =>
      items[at]?.cells.find(
        (cell) => cell.column === column && cell.lines.some((run) => overlap(stretchOf(run), span)),
      );
    const holding = items.findIndex((_, at) => cellIn(at));
    const item = holding >= 0 ? holding : items.findIndex(({ row }) => row === index);
    if (item < 0) return named(model.rows, rows[index]!, "row");
    const core = cellIn(item)?.core;
    const { start, end } = core && !overlap(stretchOf(core), span) ? stretchOf(core) : span;
    const options = new CellOptions(
      grid,
      items.map(({ row }) => row),
    ).of(item, column);
    const option = options.find(
      ({ run }) => run && run.first.end > start && run.first.start <= start && run.last.end >= end,
    );
    return [
      ...named(column.cell, [...new Set(option?.parts.flat())], "cell"),
      ...named(model.rows, rows[items[item]!.row]!, "row"),
    ];
  }
}

/** A time found in a log's line of another kind is no item: one needs half the cells that the examples' least has. */
function groupCells(text: string, values: readonly Value[], { columns, fewestCells = 0 }: ItemsModel): Value[] {
  const grouped = settleItems(text, values, columns);
  const strays = new Set(
    byItem(grouped)
      .filter((cells) => 2 * cells.length < fewestCells)
      .flat(),
  );
  return strays.size === 0
    ? grouped
    : settleItems(
        text,
        grouped.filter((value) => !strays.has(value)),
        columns,
      );
}

/** Reads the table; or, where items are not rows, groups the cells that the patterns found. */
export function itemsStep({ items }: FieldModel): Step | undefined {
  if (items?.table) return new TableStep(items.table);
  return items && { apply: ({ text }, values) => groupCells(text, values, items) };
}
