// Turns a ledger's located cells into tags. The columns that vary within a document make its line items.

import { valueKey } from "../../fields/cells.js";
import { rowShape } from "../../fields/items/pieces.js";
import { countEach } from "../../numeric/arrays.js";
import { type Document, overlap, type Span, type Stretch } from "../../text/document.js";
import { Layout } from "../../text/layout.js";
import type { LocatedCell, LocatedRows } from "./locate-cells.js";
import { type Parts, type PlacedRow, RowPlacer } from "./place-rows.js";
import { WrappedCellFinder } from "./wrapped-cells.js";

export interface LedgerTags {
  readonly document: Document;
  readonly spans: Span[];
  readonly alternatives: Span[][];
  /** The cells that got no place. */
  readonly lost: LocatedCell[];
  /** The columns whose table goes on after the last row that was typed. */
  readonly openFields: readonly string[];
}

/** A document with its rows, ready for placing them. */
interface Table {
  readonly layout: Layout;
  readonly placer: RowPlacer;
  readonly rows: LocatedCell[][];
}

/** The share of a column's cells that must each stand beside their own row, for it to be the items' though it repeats. */
const BESIDE_SHARE = 0.6;

function only(rows: readonly (readonly LocatedCell[])[], fields: readonly string[]): LocatedCell[][] {
  return rows.map((cells) => cells.filter(({ field }) => fields.includes(field)));
}

/** The columns with different cells in at least half the documents that fill them in several rows. */
function varyingColumns(located: readonly LocatedRows[], fields: readonly string[]): string[] {
  return fields.filter((field) => {
    const columns = located
      .map(({ rows }) => only(rows, [field]).flatMap((cells) => (cells[0] ? [valueKey(cells[0].text)] : [])))
      .filter((cells) => cells.length > 1);
    const varying = columns.filter((cells) => new Set(cells).size > 1).length;
    return varying > 0 && 2 * varying >= columns.length;
  });
}

function withPlaces(cell: LocatedCell, more: readonly Parts[]): LocatedCell {
  const starts = new Set(more.length > 0 ? cell.places.map(([first]) => first!.start) : []);
  const added = more.filter(([first]) => !starts.has(first!.start));
  if (added.length === 0) return cell;
  return { ...cell, places: [...cell.places, ...added].sort((a, b) => a[0]!.start - b[0]!.start) };
}

/** OCR may lose the space between two numbers of a row, so that neither stands whole. */
function withJoined(cells: readonly LocatedCell[], text: string): LocatedCell[] {
  const numbers = cells.filter(({ value }) => /^\d[\d.,]*$/.test(value));
  const more = new Map(numbers.map((cell): [LocatedCell, Parts[]] => [cell, []]));
  for (const long of numbers.filter(
    ({ value, inWords, places }) => value.length > 3 && inWords.length <= places.length + 8,
  )) {
    for (const [{ start, end }] of long.inWords as [Stretch][]) {
      const before = /\d[\d.,]*$/.exec(text.slice(Math.max(0, start - 20), start))?.[0];
      const first = numbers.find((other) => other !== long && other.value === before);
      if (!first) continue;
      more.get(first)!.push([{ start: start - first.value.length, end: start }]);
      more.get(long)!.push([{ start, end }]);
    }
  }
  return cells.map((cell) => withPlaces(cell, more.get(cell) ?? []));
}

function openTable({ document, rows }: LocatedRows): Table {
  const layout = new Layout(document);
  let finder: WrappedCellFinder | undefined;
  const known = new Map<string, LocatedCell["places"]>();
  const withWraps = (cell: LocatedCell): LocatedCell => {
    if (!/\p{L}/u.test(cell.value) || cell.value.length < 8) return cell;
    // The same words on one line may be another row's, so both kinds of place are kept.
    finder ??= new WrappedCellFinder(document.text, layout);
    if (!known.has(cell.value)) known.set(cell.value, withPlaces(cell, finder.find(cell.value)).places);
    return { ...cell, places: known.get(cell.value)! };
  };
  return {
    layout,
    placer: new RowPlacer(document.text, layout),
    rows: rows.map((cells) => withJoined(cells.map(withWraps), document.text)),
  };
}

/** A quantity may be 1 in every row. It is the items' all the same if each row has a 1 of its own. */
function columnsBeside(tables: readonly Table[], varying: readonly string[], fields: readonly string[]): string[] {
  const others = fields.filter((field) => !varying.includes(field));
  // The document's own fields often stand right above its first item, so that one gets less room.
  const isNextToVarying = (field: string): boolean =>
    [-1, 1].some((step) => varying.includes(fields[fields.indexOf(field) + step]!));
  const reach = ({ field }: LocatedCell, row: number, count: number): number =>
    Number(row > 0 || (count === 1 && isNextToVarying(field)));
  const trials = tables.flatMap(({ placer, rows }) => {
    const placed = placer.place(only(rows, varying));
    return only(rows, others).flatMap((cells, at) =>
      cells
        .filter(({ places }) => places.length > 0 && placed[at]!.size > 0)
        .map((cell) => ({
          cell,
          isAlone: rows.length === 1,
          isBeside: placer.claim(cell, placed[at]!, reach(cell, at, rows.length)),
        })),
    );
  });
  return others.filter((field) => {
    const own = trials.filter(({ cell }) => cell.field === field);
    const telling = own.some(({ isAlone }) => !isAlone) ? own.filter(({ isAlone }) => !isAlone) : own;
    return telling.filter(({ isBeside }) => isBeside).length > BESIDE_SHARE * telling.length;
  });
}

/** Two cells of a row may be equal, as a price and its amount are. They take the order that their columns have elsewhere. */
function orderEqualCells(tables: readonly (readonly PlacedRow<LocatedCell>[])[], fields: readonly string[]): void {
  const pairsOf = (row: PlacedRow<LocatedCell>): [LocatedCell, LocatedCell][] => {
    const cells = [...row.keys()].sort((a, b) => row.get(a)![0]!.parts[0]!.start - row.get(b)![0]!.parts[0]!.start);
    return cells.flatMap((a, at) => cells.slice(at + 1).map((b): [LocatedCell, LocatedCell] => [a, b]));
  };
  const areEqual = (row: PlacedRow<LocatedCell>, a: LocatedCell, b: LocatedCell): boolean =>
    [a, b].every((cell, at) =>
      cell.places.some(([first]) => overlap(first!, row.get(at === 0 ? b : a)![0]!.parts[0]!)),
    );
  const name = (a: LocatedCell, b: LocatedCell): string => `${a.field}\n${b.field}`;
  const ordersIn = (rows: readonly PlacedRow<LocatedCell>[]): Map<string, number> =>
    countEach(rows.flatMap((row) => pairsOf(row).flatMap(([a, b]) => (areEqual(row, a, b) ? [] : [name(a, b)]))));
  const everywhere = ordersIn(tables.flat());
  for (const rows of tables) {
    const here = ordersIn(rows);
    for (const row of rows) {
      for (const [a, b] of pairsOf(row).filter(([a, b]) => areEqual(row, a, b))) {
        const lead = (orders: Map<string, number>): number =>
          (orders.get(name(a, b)) ?? 0) - (orders.get(name(b, a)) ?? 0);
        if ((lead(here) || lead(everywhere) || fields.indexOf(b.field) - fields.indexOf(a.field)) >= 0) continue;
        const first = row.get(a)!;
        row.set(a, row.get(b)!).set(b, first);
      }
    }
  }
}

/** Someone who types the first rows of a long table means "and so on": rows of the same shape follow the last of them. */
function goesOn(
  text: string,
  { rows }: Layout,
  placed: readonly PlacedRow<LocatedCell>[],
  own: readonly Span[],
): boolean {
  const typed = [...new Set(placed.flatMap((row) => [...row.values()].map(([place]) => place!.first)))].sort(
    (a, b) => a - b,
  );
  const shapeAt = (row: number): string => rowShape(text.slice(rows[row]!.start, rows[row]!.end));
  const end = placed.flatMap((row) => [...row.values()]).reduce((most, [place]) => Math.max(most, place!.last), 0);
  const shapes = new Set(typed.map(shapeAt).filter((shape) => shape.includes("9")));
  const step = typed.reduce((most, row, at) => Math.max(most, row - (typed[at - 1] ?? row)), 1) + 2;
  // A total has the shape of an item with only a name and an amount, so such rows say little.
  let evidence = 0;
  for (let last = end, row = last + 1; row < rows.length && row <= last + step; row++) {
    const { start, end: rowEnd } = rows[row]!;
    if (!shapes.has(shapeAt(row))) continue;
    const isItem = shapeAt(row).split(" ").length > 2;
    if (
      shapeAt(row).split(" ").length <= 3 &&
      !shapeAt(row).includes("/") &&
      own.some((span) => span.start >= start && span.end <= rowEnd)
    )
      continue;
    evidence += isItem ? 4 : 1;
    if (evidence >= 8) return true;
    last = row;
  }
  return false;
}

function tagsOf(
  located: LocatedRows,
  fields: readonly string[],
  table?: Table,
  placed: readonly PlacedRow<LocatedCell>[] = [],
): LedgerTags {
  const { document, rows } = located;
  const spansOf = (parts: Parts, label: string, item?: number): Span[] =>
    parts.map(({ start, end }) => ({ start, end, label, ...(item !== undefined && { item }) }));
  const distinct = new Map(
    rows
      .flat()
      .filter(({ field }) => !fields.includes(field))
      .toReversed()
      .map((cell) => [`${cell.field}\n${cell.value}`, cell]),
  );
  const own = [...distinct.values()].reverse();
  const lost = own.filter(({ places }) => places.length === 0);
  const found = own.map(({ places, field }) => places.flatMap((parts) => spansOf(parts, field)));
  const groups = [...new Map(found.map((spans) => [JSON.stringify(spans), spans])).values()];
  const isOpen = table !== undefined && goesOn(document.text, table.layout, placed, groups.flat());
  const startOf = (row: PlacedRow<LocatedCell>): number =>
    Math.max(...[...row.values()].map(([place]) => place!.parts[0]!.start));
  const items = placed.filter((row) => row.size > 0).sort((a, b) => startOf(a) - startOf(b));
  items.forEach((row, item) => {
    for (const [{ field }, places] of row) {
      const options = places.map(({ parts }) => spansOf(parts, field, item));
      groups.push(...(options[0]!.length > 1 ? options[0]!.map((part) => [part]) : [options.flat()]));
    }
  });
  only(table?.rows ?? [], fields).forEach((cells, at) => {
    lost.push(...cells.filter((cell) => !placed[at]!.has(cell)));
  });
  return {
    document,
    spans: groups.filter((group) => group.length === 1).flat(),
    alternatives: groups.filter((group) => group.length > 1),
    lost: lost.sort((a, b) => a.line - b.line),
    openFields: isOpen ? fields : [],
  };
}

/** `fields` are the columns that may be the items', in the ledger's order; `known` are those that are, if the ledger says. */
export function ledgerTags(
  located: readonly LocatedRows[],
  fields: readonly string[],
  known?: readonly string[],
): LedgerTags[] {
  const varying = known ?? varyingColumns(located, fields);
  if (varying.length === 0) return located.map((each) => tagsOf(each, []));
  const tables = located.map(openTable);
  const beside = known ? [] : columnsBeside(tables, varying, fields);
  const columns = fields.filter((field) => varying.includes(field) || beside.includes(field));
  const placed = tables.map(({ placer, rows }) => placer.place(only(rows, columns)));
  orderEqualCells(placed, columns);
  return located.map((each, at) => tagsOf(each, columns, tables[at], placed[at]));
}
