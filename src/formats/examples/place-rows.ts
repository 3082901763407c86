// Places each of a ledger's rows in its document as a whole: its cells near each other, the rows in order, and a
// column's cells in line. Sought on its own, a quantity of 1 would be found in a tax number.

import { sum } from "../../numeric/arrays.js";
import { type Box, overlap, type Stretch } from "../../text/document.js";
import { type Layout, sharedWidth } from "../../text/layout.js";
import { firstIndex } from "../../text/offsets.js";

/** Where a value stands: one stretch, or one for each line of a cell that wraps. */
export type Parts = readonly Stretch[];

export interface SoughtCell {
  readonly field: string;
  readonly value: string;
  /** In reading order. Cells with one value should share the list. */
  readonly places: readonly Parts[];
}

interface RowRange {
  readonly first: number;
  readonly last: number;
}

interface Place extends RowRange {
  readonly parts: Parts;
  readonly box: Box;
  /** Whether it has spaces on both sides. */
  readonly isWhole: boolean;
}

/** For each cell that was placed: its place, and then any others that would do as well. */
export type PlacedRow<C extends SoughtCell> = Map<C, Place[]>;

/** In rows. A value of a few characters stands in many places by chance, so it must be close to its row's others. */
const REACH = { short: 2, long: 12 };
/** In rows of distance. */
const COST = { unplaced: 20, outOfLine: 1.5, inWord: 0.4, backward: 0.6, above: 0.1, character: 1e-5 };
/** How many places of a cell are tried as its row's start, and how many cells show where a column stands. */
const SAMPLE = 12;

function rowsBetween(a: RowRange, b: RowRange): number {
  return Math.max(0, a.first - b.last, b.first - a.last);
}

function rangeOf(places: readonly RowRange[]): RowRange {
  return { first: Math.min(...places.map(({ first }) => first)), last: Math.max(...places.map(({ last }) => last)) };
}

function chosenIn(row: PlacedRow<SoughtCell>): Place[] {
  return [...row.values()].map(([place]) => place!);
}

export class RowPlacer {
  readonly #text: string;
  readonly #layout: Layout;
  readonly #places = new Map<readonly Parts[], Place[]>();
  /** The characters that cells have taken. */
  #taken: Uint8Array;
  #columns = new Map<string, Box[]>();

  constructor(text: string, layout: Layout) {
    this.#text = text;
    this.#layout = layout;
    this.#taken = new Uint8Array(text.length);
  }

  /** Places the rows twice: the cells that had only one place the first time show where their columns stand. */
  place<C extends SoughtCell>(rows: readonly (readonly C[])[]): PlacedRow<C>[] {
    this.#columns = new Map();
    const columns = new Map<string, Box[]>();
    for (const row of this.#placeInOrder(rows)) {
      const range = rangeOf(chosenIn(row));
      for (const [cell, [place]] of row) {
        if (this.#near(cell, range, 0).length > 1 || columns.get(cell.field)?.length === SAMPLE) continue;
        columns.set(cell.field, [...(columns.get(cell.field) ?? []), place!.box]);
      }
    }
    this.#columns = columns;
    const placed = this.#placeInOrder(rows);
    const ranges = placed.map((row) => rangeOf(chosenIn(row)));
    placed.forEach((row, at) => {
      // Where items share a line, the nearest place is the right one.
      const sharesLine = [ranges[at - 1], ranges[at + 1]].some(
        (other) => other && rowsBetween(other, ranges[at]!) === 0,
      );
      if (!sharesLine) for (const [cell, places] of row) places.push(...this.#equals(cell, places[0]!));
    });
    return placed;
  }

  /** After `place`: takes a free place of another cell within `reach` rows of a placed row, if there is one. */
  claim(cell: SoughtCell, row: PlacedRow<SoughtCell>, reach: number): boolean {
    const place = row.size > 0 && this.#near(cell, rangeOf(chosenIn(row)), reach).find((each) => this.#isFree(each));
    if (place) this.#take(place);
    return Boolean(place);
  }

  #placesOf({ places }: SoughtCell): Place[] {
    const isEdge = (at: number): boolean => !/\S/.test(this.#text[at] ?? "");
    if (!this.#places.has(places)) {
      const described = places.map((parts): Place => {
        const [{ start }, { end }] = [parts[0]!, parts.at(-1)!];
        const [first, last] = [this.#layout.rowAt(start).index, this.#layout.rowAt(end - 1).index];
        return { parts, first, last, box: this.#layout.boxOf(parts[0]!), isWhole: isEdge(start - 1) && isEdge(end) };
      });
      this.#places.set(places, described);
    }
    return this.#places.get(places)!;
  }

  #near(cell: SoughtCell, range: RowRange, reach: number): Place[] {
    const places = this.#placesOf(cell);
    const from = firstIndex(places.length, (at) => places[at]!.last >= range.first - reach);
    return places.slice(
      from,
      firstIndex(places.length, (at) => places[at]!.first > range.last + reach),
    );
  }

  #isFree({ parts }: Place): boolean {
    return parts.every(({ start, end }) => !this.#taken.subarray(start, end).includes(1));
  }

  #take({ parts }: Place): void {
    for (const { start, end } of parts) this.#taken.fill(1, start, end);
  }

  /** What a place costs wherever the rest of its row is. */
  #ownCost({ field }: SoughtCell, { box, isWhole }: Place): number {
    const column = this.#columns.get(field) ?? [];
    const apart = column.filter((other) => sharedWidth(other, box) <= 0).length;
    return (COST.outOfLine * apart) / Math.max(1, column.length) + (isWhole ? 0 : COST.inWord);
  }

  #equals(cell: SoughtCell, chosen: Place): Place[] {
    const cost = this.#ownCost(cell, chosen);
    return this.#near(cell, chosen, 0).filter(
      (place) => place.parts.length === 1 && this.#isFree(place) && this.#ownCost(cell, place) <= cost,
    );
  }

  #placeInOrder<C extends SoughtCell>(rows: readonly (readonly C[])[]): PlacedRow<C>[] {
    this.#taken = new Uint8Array(this.#text.length);
    let previous: PlacedRow<C> = new Map();
    let reached = 0;
    return rows.map((cells) => {
      const byRarity = cells.toSorted((a, b) => a.places.length - b.places.length);
      let best = { row: new Map() as PlacedRow<C>, cost: Number.POSITIVE_INFINITY };
      for (const anchor of byRarity) {
        const places = this.#placesOf(anchor);
        const next = firstIndex(places.length, (at) => places[at]!.parts[0]!.start >= reached);
        const starts = [...places.slice(next, next + SAMPLE), ...places.slice(Math.max(0, next - SAMPLE), next)];
        for (const start of starts.filter((place) => this.#isFree(place))) {
          const { row, cost } = this.#grow(anchor, start, byRarity, previous);
          const ahead = start.parts[0]!.start - reached;
          // Of two equal readings, the next in the text wins, however far on it is.
          const total = cost + (ahead < 0 ? COST.backward : (COST.above * ahead) / (ahead + 1000));
          if (total < best.cost) best = { row, cost: total };
        }
      }
      for (const place of chosenIn(best.row)) this.#take(place);
      if (best.row.size > 0) {
        previous = best.row;
        reached = Math.max(...chosenIn(best.row).map(({ parts }) => parts[0]!.start));
      }
      return best.row;
    });
  }

  /** Adds each cell at its cheapest place beside those that are placed. */
  #grow<C extends SoughtCell>(
    anchor: C,
    start: Place,
    cells: readonly C[],
    previous: PlacedRow<C>,
  ): { row: PlacedRow<C>; cost: number } {
    const row: PlacedRow<C> = new Map([[anchor, [start]]]);
    const costs = [this.#ownCost(anchor, start)];
    for (const cell of cells.filter((other) => other !== anchor)) {
      const chosen = chosenIn(row);
      const range = rangeOf(chosen);
      const used = chosen.flatMap(({ parts }) => parts);
      // A heading, or a date printed once a day, serves the rows below it too.
      const above = [...previous].find(([{ field, value }]) => field === cell.field && value === cell.value)?.[1][0];
      let best = { place: above, cost: above ? REACH.short : COST.unplaced };
      const isShort = cell.value.replace(/[.,]0+$/, "").length <= 2;
      for (const place of this.#near(cell, range, isShort ? REACH.short : REACH.long)) {
        if (!this.#isFree(place) || place.parts.some((part) => used.some((other) => overlap(part, other)))) continue;
        const characters = Math.abs(place.parts[0]!.start - start.parts[0]!.start);
        const distance = rowsBetween(place, range) + (place.last < range.first ? COST.above : 0);
        const cost = distance + COST.character * characters + this.#ownCost(cell, place);
        if (cost < best.cost) best = { place, cost };
      }
      if (best.place) row.set(cell, [best.place]);
      costs.push(best.cost);
    }
    return { row, cost: sum(costs) };
  }
}
