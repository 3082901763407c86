// Learns to read the examples' tables, and then again with its own surest readings of the untagged documents.

import { countEach } from "../../../numeric/arrays.js";
import { sliceDocument } from "../../../text/boxes.js";
import { compareText, type Document, isComplete, type Span, type TaggedDocument } from "../../../text/document.js";
import { wordsOfName } from "../../choice/captions.js";
import type { Run } from "../../items/cell-evidence.js";
import { Grid } from "../../items/grid.js";
import { type HeadingKind, headingKind } from "../../items/headings.js";
import type { CellKind, ColumnModel, TableModel } from "../../items/model.js";
import { isAmount, isDate } from "../../items/pieces.js";
import { byItem } from "../../items/records.js";
import { type Evidence, rowEvidence } from "../../items/row-evidence.js";
import { TableReader } from "../../items/table-reader.js";
import { valuesOf } from "../training-set.js";
import { cellPriors, ROW_PRIORS, WRAP_PRIORS } from "./priors.js";
import { SETTINGS } from "./settings.js";
import { fitWeights, type Instance, mostTelling } from "./softmax.js";
import {
  cellInstances,
  cellKind,
  rowInstances,
  type TaggedTable,
  taggedTable,
  wrapInstances,
} from "./tagged-tables.js";

/** The kinds of evidence that quote a word of the document. */
const QUOTING = /^(?:word|stem|heading|left|right|first word|last word):(.*\p{L}.*)/u;

const MEANINGS_OF_ROLES: readonly (readonly [string, HeadingKind])[] = [
  ["count", "quantity"],
  ["price", "price"],
  ["product", "amount"],
  ["balance", "balance"],
];

/** What a column is, by the headings of most of its cells, or else by their part in the arithmetic, or else by its name. */
function meaningOf(
  label: string,
  labels: readonly string[],
  cores: readonly { run: Run; grid: Grid }[],
): HeadingKind | undefined {
  const usual = (kinds: readonly (HeadingKind | undefined)[], least: number): HeadingKind | undefined =>
    [...countEach(kinds)].sort((a, b) => b[1] - a[1]).find(([kind, count]) => kind && count >= least)?.[0];
  const headings = cores.map(({ run, grid }) => grid.headingOf(run.line, run.first)?.kind);
  const roles = cores.map(({ run: { first, last } }) => [...first.roles, ...last.roles]);
  const parts = roles.map((own) => MEANINGS_OF_ROLES.find(([role]) => own.includes(role))?.[1]);
  const named = headingKind(wordsOfName(label));
  // A column called "price" often holds what each item comes to, unless another is called "amount".
  const isSummed = named === "price" && 2 * roles.filter((own) => own.includes("summed")).length > cores.length;
  const shown = usual(parts, Math.max(2, cores.length / 4)) ?? (isSummed ? "amount" : undefined);
  const isFree = labels.every((other) => other === label || headingKind(wordsOfName(other)) !== shown);
  return usual(headings, (cores.length + 1) / 2) ?? (isFree ? shown : undefined) ?? named ?? usual(headings, 1);
}

function describeColumn(
  label: string,
  kinds: ReadonlyMap<string, CellKind>,
  tables: readonly TaggedTable[],
  isCarried: boolean,
): ColumnModel {
  const cores = tables.flatMap(({ grid, items }) =>
    items.flatMap(
      ({ row, cells }) =>
        cells
          .get(label)
          ?.cores.slice(0, 1)
          .map((run) => ({ run, grid, away: run.line.row.index - row })) ?? [],
    ),
  );
  const piecesOf = ({ line, first, last }: Run): typeof line.pieces =>
    line.pieces.slice(line.pieces.indexOf(first), line.pieces.indexOf(last) + 1);
  const most = (count: (core: (typeof cores)[number]) => number): number =>
    cores.reduce((top, core) => Math.max(top, count(core)), 0);
  const longest = most(({ run }) => piecesOf(run).length);
  const kind = kinds.get(label)!;
  const meaning = meaningOf(label, [...kinds.keys()], cores);
  return {
    label,
    kind,
    above: Math.max(
      1,
      most(({ away }) => -away),
    ),
    below: Math.max(
      1,
      most(({ away }) => away),
    ),
    longest: kind === "text" ? Math.max(24, longest + 8) : longest + 1,
    gaps: Math.max(
      Number(kind === "text"),
      most(
        ({ run }) =>
          piecesOf(run)
            .slice(1)
            .filter(({ gap }) => gap === "column").length,
      ),
    ),
    carried: isCarried,
    telling: [],
    cell: cellPriors(kind, meaning, wordsOfName(label)),
    wrap: kind === "text" ? WRAP_PRIORS : {},
  };
}

/** The fewest that nearly all have. */
function leastUsual(counts: readonly number[]): number {
  return counts.toSorted((a, b) => a - b)[Math.floor(counts.length / 10)] ?? 0;
}

function rowsLength(text: string, rows: number): number {
  return text.split("\n", rows).join("\n").length;
}

/** The starts of the first documents, up to the limit on rows. */
function sampleGrids(untagged: readonly Document[]): Grid[] {
  const grids: Grid[] = [];
  let rows = 0;
  const stride = Math.max(1, Math.floor(untagged.length / 200));
  for (let at = 0; at < untagged.length && rows < SETTINGS.mostRows.all; at += stride) {
    const document = untagged[at]!;
    const end = rowsLength(document.text, SETTINGS.mostRows.each);
    grids.push(new Grid(sliceDocument(document, { start: 0, end })));
    rows += grids.at(-1)!.lines.length;
  }
  return grids;
}

/** The reader's own answer as an example, with only what it is sure of. */
function guessedTable(reader: TableReader, grid: Grid, evidence: readonly Evidence[]): TaggedTable {
  const chances = reader.weighRows(grid, evidence);
  const isSure = (chance: number): boolean => chance >= SETTINGS.sure;
  const items = reader
    .read(grid, chances)
    .filter(({ probability }) => isSure(probability))
    .map(({ row, cells, emptiness }) => {
      const known = reader.model.columns.flatMap((column, at) => {
        const cell = cells.find((each) => each.column === column);
        if (!isSure(cell?.probability ?? emptiness[at]!)) return [];
        return [[column.label, cell ? { cores: [cell.core], lines: cell.lines } : null] as const];
      });
      return { row, cells: new Map(known) };
    });
  return { grid, items, isKnown: (row) => isSure(1 - chances[row]!), weight: SETTINGS.guessWeight };
}

/** What one document teaches about rows, and about each column's cells. */
interface Questions {
  readonly rows: readonly Instance[];
  readonly cells: readonly (readonly Instance[])[];
}

/** The weights of `start` are the priors. */
function fitTable(start: TableModel, known: readonly Questions[], isAllowed: (name: string) => boolean): TableModel {
  const { penalty } = SETTINGS;
  const rows = known.flatMap((each) => each.rows);
  const columns = start.columns.map((column, at) => {
    const cells = known.flatMap((each) => each.cells[at]!);
    return { ...column, cell: fitWeights(cells, column.cell, penalty.cells, isAllowed) };
  });
  return { ...start, rows: fitWeights(rows, start.rows, penalty.rows, isAllowed), columns };
}

function withSummary(model: TableModel, taught: readonly Questions[]): TableModel {
  const rows = taught.flatMap((each) => each.rows);
  const rowsWith = (answer: number): (readonly Evidence[])[] =>
    rows.filter(({ right }) => right[0] === answer).map(({ options }) => options[1]!);
  const withAmounts = rowsWith(0).filter(([evidence]) => !evidence!.includes("amounts:0"));
  const cellsOf = (at: number): (readonly Evidence[])[] =>
    taught.flatMap(({ cells }) => cells[at]!.map(({ options, right }) => options[right[0]!]!));
  return {
    ...model,
    telling: { for: mostTelling(rowsWith(1), model.rows, 1), against: mostTelling(withAmounts, model.rows, -1) },
    columns: model.columns.map((column, at) => ({ ...column, telling: mostTelling(cellsOf(at), column.cell, 1) })),
  };
}

/** An example without the far end of a long table, which would teach nothing more. */
function opening(example: TaggedDocument): TaggedDocument {
  const { text, spans, alternatives = [] } = example;
  const items = byItem(valuesOf(example));
  const isCut = items.length > SETTINGS.mostItems;
  const last = Math.max(
    0,
    ...items.slice(0, SETTINGS.mostItems).map((cells) => Math.max(...cells.map(({ end }) => end))),
  );
  const end = last + rowsLength(text.slice(last), isCut ? 1 : SETTINGS.mostRows.each);
  if (end === text.length) return example;
  const isKept = (span: Span): boolean => span.end <= end;
  const kept = { spans: spans.filter(isKept), alternatives: alternatives.filter((group) => group.every(isKept)) };
  return { ...example, ...sliceDocument(example, { start: 0, end }), ...kept };
}

export function learnTable(
  given: readonly TaggedDocument[],
  untagged: readonly Document[],
  labels: readonly string[],
  { quick = false, onProgress }: { quick?: boolean | undefined; onProgress: () => void },
): TableModel {
  const examples = given.map(opening);
  const grids = examples.map((example) => new Grid(example));
  const kinds = new Map(labels.map((label) => [label, cellKind(examples, label)]));
  const tables = examples.map((example, at) => taggedTable(example, grids[at]!, kinds));
  const pile = sampleGrids(quick ? untagged.slice(0, 20) : untagged);
  const mainLines = tables.flatMap(({ grid, items }) => items.map(({ row }) => grid.lines[row]!));
  const all = [...grids, ...pile];
  const spread = countEach(all.flatMap(({ lines }) => [...new Set(lines.flatMap(({ words }) => words))]));
  const inItems = new Set(mainLines.flatMap(({ words }) => words));
  const isCommon = ([word, count]: [string, number]): boolean =>
    word.length > 2 && count >= Math.max(3, SETTINGS.commonShare * all.length) && !inItems.has(word);
  // A statement may print its date once a day, though the examples' don't.
  const firstDate = labels.find((label) => kinds.get(label) === "date");
  const isAlwaysFilled = (label: string): boolean =>
    tables.every(({ items }) => items.every(({ cells }) => cells.get(label) !== null));
  const isCarried = (label: string): boolean =>
    (label === firstDate && isAlwaysFilled(label)) ||
    examples.some(({ spans }) =>
      spans.some(
        (span, at) => span.label === label && span.start === spans[at + 1]?.start && label === spans[at + 1]!.label,
      ),
    );
  const untaught: TableModel = {
    rows: ROW_PRIORS,
    telling: { for: [], against: [] },
    needs: {
      dates: leastUsual(mainLines.map(({ pieces }) => pieces.filter(isDate).length)),
      cells: Math.min(8, leastUsual(mainLines.map(({ row }) => row.cells.length))),
      amounts: Math.min(1, leastUsual(mainLines.map(({ numbers }) => numbers.filter(isAmount).length))),
      numbers: Math.min(1, leastUsual(mainLines.map(({ numbers }) => numbers.length))),
    },
    commonWords: [...spread]
      .filter(isCommon)
      .map(([word]) => word)
      .sort(compareText),
    columns: labels.map((label) => describeColumn(label, kinds, tables, isCarried(label))),
  };
  // A model may quote only headings of the examples, and words that several documents have.
  const headings = grids.flatMap(({ lines }) => lines.filter(({ isHeader }) => isHeader).flatMap(({ words }) => words));
  const shared = [...headings, ...[...spread].filter(([, count]) => count > 1).map(([word]) => word)];
  const quotable = new Set([...shared, ...shared.map((word) => word.slice(0, 4)), "a", "nothing"]);
  const isAllowed = (name: string): boolean =>
    (QUOTING.exec(name)?.[1]?.match(/\p{L}+/gu) ?? []).every((word) => quotable.has(word));
  const evidence = new Map(all.map((grid) => [grid, [...rowEvidence(grid, untaught)]]));
  const questionsOf = (table: TaggedTable): Questions => ({
    rows: rowInstances(table, evidence.get(table.grid)!),
    cells: cellInstances(table, untaught.columns),
  });
  const taught = tables.map(questionsOf);
  // Guesses about wrapped lines would only confirm themselves.
  const columns = untaught.columns.map((column) => {
    const instances = column.kind === "text" ? tables.flatMap((table) => wrapInstances(table, column.label)) : [];
    return { ...column, wrap: fitWeights(instances, column.wrap, SETTINGS.penalty.wraps, isAllowed) };
  });
  const start = { ...untaught, columns };
  onProgress();
  const first = fitTable(start, taught, isAllowed);
  // The rest of a table whose first rows were typed is untagged too.
  const open = grids.filter((_, at) => !labels.some((label) => isComplete(examples[at]!, label)));
  if (quick || pile.length + open.length === 0) return withSummary(first, taught);
  const reader = new TableReader(first);
  const guessed = [...open, ...pile].map((grid) => questionsOf(guessedTable(reader, grid, evidence.get(grid)!)));
  onProgress();
  return withSummary(fitTable(start, [...taught, ...guessed], isAllowed), taught);
}
