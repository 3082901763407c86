import { compareSpans, type Document, overlap, type Span, type Value } from "../../text/document.js";
import type { ItemDoubts, NamedEvidence, Step } from "../finder.js";
import type { FieldModel } from "../model.js";
import { CellOptions } from "./cell-evidence.js";
import { Grid } from "./grid.js";
import type { TableModel, Weights } from "./model.js";
import { settleItems } from "./numbering.js";
import { type Evidence, rowEvidence } from "./row-evidence.js";
import { stretchOf, TableReader } from "./table-reader.js";

/** An item's cell is never surer than this. */
const CEILING = 0.99;

function named(weights: Weights, evidence: Evidence, scope: "row" | "cell"): NamedEvidence[] {
  return evidence.flatMap((key) => {
    const colon = key.indexOf(":");
    const [name, detail] = [`${scope} ${key.slice(0, colon)}`, key.slice(colon + 1)];
    return weights[key] ? [{ name, detail, weight: weights[key] }] : [];
  });
}

class TableStep implements Step {
  readonly #reader: TableReader;
  /** Of the last document's items, by where their cells start. */
  #doubts = new Map<number, { emptiness: readonly number[]; missed: number }>();

  constructor(table: TableModel) {
    this.#reader = new TableReader(table);
  }

  apply(document: Document, values: Value[]): Value[] {
    const { text } = document;
    const { columns } = this.#reader.model;
    const all = values.filter(({ label }) => !columns.some((column) => column.label === label));
    let above: Value[] = [];
    const grid = new Grid(document);
    const chances = this.#reader.weighRows(grid, rowEvidence(grid, this.#reader.model));
    const items = this.#reader.read(grid, chances);
    this.#doubts = new Map();
    items.forEach(({ row, cells, probability, emptiness }, item) => {
      const beside = chances.slice(item === 0 ? 0 : row, items[item + 1]?.row);
      const doubts = {
        emptiness,
        missed: beside.reduce((most, chance) => (chance < 0.5 ? Math.max(most, chance) : most), 0),
      };
      for (const { core } of cells) this.#doubts.set(core.first.start, doubts);
      const own = columns.flatMap((column): Value[] => {
        const { label, carried } = column;
        const cell = cells.find((each) => each.column === column);
        if (!cell)
          return carried ? above.filter((value) => value.label === label).map((value) => ({ ...value, item })) : [];
        const confidence = CEILING * probability * cell.probability;
        return cell.lines
          .map(stretchOf)
          .map(({ start, end }) => ({ start, end, label, item, text: text.slice(start, end), confidence }));
      });
      all.push(...own);
      above = own;
    });
    return all.sort(compareSpans);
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
  evidenceFor(document: Document, span: Span): NamedEvidence[] | undefined {
    const { model } = this.#reader;
    const column = model.columns.find(({ label }) => label === span.label);
    const grid = new Grid(document);
    if (!column || grid.lines.length === 0) return undefined;
    const rows = [...rowEvidence(grid, model)];
    const items = this.#reader.read(grid, this.#reader.weighRows(grid, rows));
    const { index } = grid.layout.rowAt(span.start);
    const cellIn = (at: number) =>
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

/** Reads the table; or, where items are not rows, groups the cells that the patterns found. */
export function itemsStep({ items }: FieldModel): Step | undefined {
  if (items?.table) return new TableStep(items.table);
  return items && { apply: ({ text }, values) => settleItems(text, values, items.columns) };
}
