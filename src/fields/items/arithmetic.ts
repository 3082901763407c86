// Marks the numbers of a page that multiply or add up to others. That holds in any language and layout, so it tells
// items and their columns apart where the examples' words don't.

import { sharedWidth } from "../../text/layout.js";
import { nearlyEqual, type Piece } from "./pieces.js";

interface Line {
  readonly pieces: readonly Piece[];
  readonly numbers: readonly Piece[];
  readonly isHeader: boolean;
}

/** A row with more numbers than this has products by chance. */
const MOST_NUMBERS = 9;
/** A column's sum may start at any of its first numbers, since others may stand in line above the table. */
const MOST_STARTS = 6;
/** A column ends after this many rows without a number, and a page has no more columns than this. */
const MOST_ROWS_APART = 40;
const MOST_COLUMNS = 24;

function mark(piece: Piece, role: string): void {
  if (!piece.roles.includes(role)) piece.roles.push(role);
}

function multiplies(count: Piece, price: Piece, result: Piece): boolean {
  return count.sizes.some((a) =>
    price.sizes.some((b) =>
      result.sizes.some((c) => c > 0 && Math.abs(a * b - c) <= Math.min(0.0051 * Math.max(2, a), c / 200)),
    ),
  );
}

/** Of two factors, the count is the one with fewer decimals, or else the smaller. */
function isCount(a: Piece, b: Piece): boolean {
  const decimals = ({ sizes }: Piece): number =>
    Number(!Number.isInteger(sizes[0])) + Number(!Number.isInteger(sizes[0]! * 10));
  const digits = ({ text }: Piece): number => Number(/[.,]/.test(text));
  return (digits(a) - digits(b) || decimals(a) - decimals(b) || a.sizes[0]! - b.sizes[0]!) <= 0;
}

function markProducts({ numbers, pieces }: Line, next: Line | undefined): void {
  if (numbers.length < 2 || numbers.length > MOST_NUMBERS) return;
  const factors = numbers.filter((piece) => !pieces[pieces.indexOf(piece) + 1]?.text.startsWith("%"));
  const below = next && next.numbers.length <= 2 ? next.numbers.slice(-1) : [];
  for (const results of [factors.toReversed(), below]) {
    for (const result of results) {
      const pairs = factors.flatMap((count) =>
        factors
          .filter(
            (price) =>
              new Set([count, price, result]).size === 3 && isCount(count, price) && multiplies(count, price, result),
          )
          .map((price) => [count, price] as const),
      );
      if (pairs.length === 0) continue;
      mark(result, "product");
      for (const [count, price] of pairs) {
        mark(count, "count");
        mark(price, "price");
      }
      return;
    }
  }
}

interface Entry {
  readonly piece: Piece;
  readonly row: number;
}

/** The amounts that stand one above another, and those that end their rows. */
function columnsOf(lines: readonly Line[]): Entry[][] {
  const columns: Entry[][] = [];
  const last: Entry[] = [];
  let open: Entry[][] = [];
  lines.forEach(({ numbers, isHeader }, row) => {
    if (isHeader && last.length > 0) columns.push(last.splice(0));
    open = open.filter((column) => !isHeader && row - column.at(-1)!.row <= MOST_ROWS_APART).slice(-MOST_COLUMNS);
    const amounts = numbers.filter(({ text, sizes }) => /[.,]/.test(text) || (sizes[0]! >= 100 && text.length < 8));
    for (const piece of amounts) {
      const inLine = ({ piece: above, row: at }: Entry): boolean =>
        at < row &&
        sharedWidth(above, piece) > 0 &&
        Math.abs(above.right - piece.right) < 3 * (piece.bottom - piece.top);
      const column = open.find((entries) => inLine(entries.at(-1)!));
      if (column) column.push({ piece, row });
      else {
        open.push([{ piece, row }]);
        columns.push(open.at(-1)!);
      }
    }
    if (amounts.length > 0) last.push({ piece: amounts.at(-1)!, row });
  });
  return [...columns, last];
}

const cents = (size: number): number => Math.round(100 * size);

/** Marks the first run of a column that adds up to a number further down, and that number. */
function markSum(column: readonly Entry[], places: ReadonlyMap<number, Entry[]>): void {
  for (let first = 0; first < Math.min(MOST_STARTS, column.length); first++) {
    let total = 0;
    let found: { last: number; sums: Entry[] } | undefined;
    for (let last = first; last < column.length; last++) {
      const { piece, row } = column[last]!;
      // The sum itself may stand in the column.
      if (found?.sums.some((sum) => sum.piece === piece)) break;
      const isAdded = total > 0 && piece.sizes[0]! > 0;
      total += cents(piece.sizes[0]!);
      const sums = isAdded ? (places.get(total) ?? []).slice(-8).filter((sum) => sum.row > row) : [];
      if (sums.length > 0) found = { last, sums };
    }
    if (!found) continue;
    for (const { piece } of column.slice(first, found.last + 1)) mark(piece, "summed");
    for (const { piece } of found.sums) mark(piece, "sum");
    return;
  }
}

/** A balance is the one above it, plus or minus another number of its row. */
function markBalances(column: readonly Entry[], lines: readonly Line[]): void {
  column.forEach(({ piece, row }, at) => {
    const above = column[at - 1]?.piece;
    if (!above || lines[row]!.numbers.length > MOST_NUMBERS) return;
    const signed = ({ isNegative, sizes }: Piece): number => (isNegative ? -sizes[0]! : sizes[0]!);
    const change = signed(piece) - signed(above);
    const cause = lines[row]!.numbers.find(
      (other) =>
        other !== piece &&
        /[.,]/.test(other.text) &&
        other.sizes[0]! > 0 &&
        nearlyEqual(other.sizes[0]!, Math.abs(change)),
    );
    if (!cause) return;
    mark(piece, "balance");
    mark(cause, change > 0 ? "raises the balance" : "lowers the balance");
  });
}

export function markArithmetic(lines: readonly Line[]): void {
  const places = new Map<number, Entry[]>();
  lines.forEach((line, row) => {
    markProducts(line, lines[row + 1]);
    for (const piece of line.numbers)
      if (!places.get(cents(piece.sizes[0]!))?.push({ piece, row }))
        places.set(cents(piece.sizes[0]!), [{ piece, row }]);
  });
  for (const column of columnsOf(lines)) {
    markSum(column, places);
    markBalances(column, lines);
  }
}
