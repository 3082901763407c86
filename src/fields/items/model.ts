import * as z from "zod/mini";

/** By the name of a piece of evidence, such as `heading:menge`; in log odds. */
export type Weights = Readonly<Record<string, number>>;

/** `heading:menge` as `explain` names it. */
export function namedEvidence(key: string, scope: "row" | "cell"): { name: string; detail: string } {
  const colon = key.indexOf(":");
  return { name: `${scope} ${key.slice(0, colon)}`, detail: key.slice(colon + 1) };
}

export const CELL_KINDS = ["text", "number", "money", "date"] as const;
export type CellKind = (typeof CELL_KINDS)[number];

/** How to find an item's cell in one column, given the item's main row. */
export interface ColumnModel {
  readonly label: string;
  readonly kind: CellKind;
  /** How many rows above and below the main one it may stand. */
  readonly above: number;
  readonly below: number;
  /** The most pieces, and the most gaps between columns, in one of its lines. */
  readonly longest: number;
  readonly gaps: number;
  /** Whether an item without this cell takes that of the item above, as with a date printed once a day. */
  readonly carried: boolean;
  /** For choosing among the stretches near the main row, or none. */
  readonly cell: Weights;
  /** For whether the line above or below belongs to the cell too. */
  readonly wrap: Weights;
  /** The evidence that counted most for the examples' cells, for `rules` to show. */
  readonly telling: readonly string[];
}

export interface TableModel {
  /** For whether a row is the main one of an item: that with most of its numbers and dates. */
  readonly rows: Weights;
  /** The evidence that counted most for the examples' items, and against their other rows with amounts. */
  readonly telling: { readonly for: readonly string[]; readonly against: readonly string[] };
  /** What the main row of nearly every example has. */
  readonly needs: {
    readonly dates: number;
    readonly numbers: number;
    readonly amounts: number;
    readonly cells: number;
  };
  /** The words that many documents have. They are captions, and seldom an item's. */
  readonly commonWords: readonly string[];
  readonly columns: readonly ColumnModel[];
}

/** The part of a model that finds line items. */
export interface ItemsModel {
  /** The items' fields. */
  readonly columns: readonly string[];
  /** Absent where items are not rows, as in prose: then patterns find the cells, and they are grouped by place. */
  readonly table?: TableModel | undefined;
  /** Without a table: the fewest cells that an example's item has. */
  readonly fewestCells?: number | undefined;
}

const weights = z.record(z.string(), z.number().check(z.gte(-100), z.lte(100)));
const names = z.array(z.string());
const count = z.int().check(z.gte(0), z.lte(1000));

export const itemsSchema = z.strictObject({
  columns: z.array(z.string()),
  fewestCells: z.optional(count),
  table: z.optional(
    z.strictObject({
      rows: weights,
      telling: z.strictObject({ for: names, against: names }),
      needs: z.strictObject({ dates: count, numbers: count, amounts: count, cells: count }),
      commonWords: z.array(z.string()),
      columns: z.array(
        z.strictObject({
          label: z.string(),
          kind: z.enum(CELL_KINDS),
          above: count,
          below: count,
          longest: count,
          gaps: count,
          carried: z.boolean(),
          cell: weights,
          wrap: weights,
          telling: names,
        }),
      ),
    }),
  ),
});
