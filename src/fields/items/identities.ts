// The arithmetic that holds among a document's values, such as quantity × price = amount.

import * as z from "zod/mini";
import { sum } from "../../numeric/arrays.js";
import type { Value } from "../../text/document.js";
import { valueKeys } from "../../values/index.js";
import { nearlyEqual } from "./pieces.js";
import { byItem } from "./records.js";

/**
 * - `fields`: one of the document's own fields is the sum of others.
 * - `items`: one of them is the sum of a column.
 * - `product`, `row`: in each item, one cell is the product, or the sum, of others.
 * - `balance`: each item's cell is that of the item before, plus others of its own.
 */
const KINDS = ["fields", "items", "product", "row", "balance"] as const;

/** An identity that held less often than this is evidence where it holds, but no fault where it breaks. */
const RELIABLE = 0.75;

export interface Term {
  readonly field: string;
  readonly sign: 1 | -1;
  /** Whether it counts as 0 where it is absent. Otherwise the identity then says nothing. */
  readonly optional: boolean;
}

export interface Identity {
  readonly kind: (typeof KINDS)[number];
  readonly result: string;
  readonly terms: readonly Term[];
  /** How often it held in the examples, and how often it could be tested. */
  readonly held: number;
  readonly tested: number;
}

export const identitiesSchema = z.array(
  z.strictObject({
    kind: z.enum(KINDS),
    result: z.string(),
    terms: z.array(z.strictObject({ field: z.string(), sign: z.literal([1, -1]), optional: z.boolean() })),
    held: z.int(),
    tested: z.int(),
  }),
);

/** One use of an identity on a document. */
export interface Trial {
  readonly identity: Identity;
  /** The item that it is about, if it is about one. */
  readonly item: number | undefined;
  /** The result first, and then the terms. */
  readonly values: readonly Value[];
  readonly holds: boolean;
}

interface Figure {
  readonly value: Value;
  /** With a lone mark before three digits as that of thousands, and as the decimal one. */
  readonly sizes: readonly [number, number];
}

/** A document's numbers by field: its own, and each item's. Null stands for a cell that is not one number. */
export interface Figures {
  readonly own: ReadonlyMap<string, Figure | null>;
  readonly items: readonly ReadonlyMap<string, Figure | null>[];
}

/** `fields` are those to read. */
export function figuresOf(values: readonly Value[], fields: ReadonlySet<string>): Figures {
  const read = (cells: readonly Value[]): Map<string, Figure | null> => {
    const figures = new Map<string, Figure | null>();
    for (const value of cells.filter(({ label }) => fields.has(label))) {
      const sizes = valueKeys(value.text, "money")
        .map(Number)
        .filter(Number.isFinite)
        .sort((a, b) => Math.abs(b) - Math.abs(a));
      const earlier = figures.get(value.label);
      if (sizes.length === 0 || (earlier && earlier.sizes[0] !== sizes[0])) figures.set(value.label, null);
      else if (earlier === undefined) figures.set(value.label, { value, sizes: [sizes[0]!, sizes.at(-1)!] });
    }
    return figures;
  };
  return { own: read(values.filter(({ item }) => item === undefined)), items: byItem(values).map(read) };
}

type Signed = readonly (readonly [figure: Figure, sign: number])[];

/** Pages differ in whether they print a discount or a debit with its sign, so the terms may be taken without theirs. */
function addsUp(result: Figure, terms: Signed, start?: Figure): boolean {
  return [0, 1].some((reading) =>
    [(size: number): number => size, Math.abs].some((taken) => {
      const total = sum(terms.map(([{ sizes }, sign]) => sign * taken(sizes[reading]!)));
      const wanted = start ? result.sizes[reading]! - start.sizes[reading]! : taken(result.sizes[reading]!);
      // Taken as decimals, thousands would hide a difference among the rounding.
      return reading === 0 ? nearlyEqual(total, wanted, Math.min(10, terms.length)) : Math.abs(total - wanted) < 1e-6;
    }),
  );
}

function multiplies({ sizes }: Figure, [a, b]: Signed): boolean {
  const isProduct = (x: number, y: number): boolean =>
    nearlyEqual(Math.abs(x * y), Math.abs(sizes[0]), Math.min(Math.abs(x), 100));
  return a![0].sizes.some((x) => b![0].sizes.some((y) => isProduct(x, y)));
}

/** Nothing, if a term that is needed is absent or no number. */
function termsIn(cells: ReadonlyMap<string, Figure | null>, terms: readonly Term[]): Signed | undefined {
  if (terms.some(({ field, optional }) => cells.get(field) === null || (!optional && !cells.has(field))))
    return undefined;
  return terms.flatMap(({ field, sign }) => (cells.has(field) ? [[cells.get(field)!, sign] as const] : []));
}

/** Each place in a document where an identity can be tested. */
export function trialsOf(identity: Identity, { own, items }: Figures): Trial[] {
  const { kind, terms } = identity;
  const trial = (result: Figure | null | undefined, found: Signed | undefined, start?: Figure): Trial[] => {
    if (!result || !found?.length) return [];
    const holds = kind === "product" ? multiplies(result, found) : addsUp(result, found, start);
    return [{ identity, item: result.value.item, values: [result.value, ...found.map(([{ value }]) => value)], holds }];
  };
  if (kind === "fields") return trial(own.get(identity.result), termsIn(own, terms));
  if (kind === "items") {
    const each = items.map((cells) => termsIn(cells, terms));
    return trial(own.get(identity.result), each.every((found) => found !== undefined) ? each.flat() : undefined);
  }
  if (kind !== "balance") return items.flatMap((cells) => trial(cells.get(identity.result), termsIn(cells, terms)));
  // A statement may print its balance only once a day.
  let [start, since]: [Figure | null | undefined, (Signed | undefined)[]] = [undefined, []];
  return items.flatMap((cells) => {
    since.push(termsIn(cells, terms));
    if (!cells.has(identity.result)) return [];
    const found =
      start && since.every((each) => each !== undefined) ? trial(cells.get(identity.result), since.flat(), start) : [];
    [start, since] = [cells.get(identity.result), []];
    return found;
  });
}

export function fieldsIn(identities: readonly Identity[]): Set<string> {
  return new Set(identities.flatMap(({ result, terms }) => [result, ...terms.map(({ field }) => field)]));
}

/**
 * Where a document's values break the arithmetic that held in the examples.
 *
 * @example
 * brokenSums(model, extractor.extract(document)).map(({ identity }) => printIdentity(identity)) // ["net + tax = total"]
 */
export function brokenSums(
  { identities = [] }: { readonly identities?: readonly Identity[] | undefined },
  values: readonly Value[],
): Trial[] {
  const reliable = identities.filter(({ held, tested }) => held >= RELIABLE * tested);
  if (reliable.length === 0) return [];
  const figures = figuresOf(values, fieldsIn(reliable));
  return reliable.flatMap((identity) => trialsOf(identity, figures)).filter(({ holds }) => !holds);
}

/** `quantity × price = amount`, `sum of amount = net`, `previous balance + in − out = balance`. */
export function printIdentity({ kind, result, terms }: Identity): string {
  if (kind === "product") return `${terms.map(({ field }) => field).join(" × ")} = ${result}`;
  const added = terms.map(({ field, sign }) => `${sign > 0 ? "+" : "−"} ${field}`).join(" ");
  if (kind === "balance") return `previous ${result} ${added} = ${result}`;
  return `${kind === "items" ? "sum of " : ""}${added.replace(/^\+ /, "")} = ${result}`;
}
