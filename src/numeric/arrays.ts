export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

/** Of equal ones, the first. */
export function indexOfGreatest(row: ArrayLike<number>): number {
  let best = 0;
  for (let at = 1; at < row.length; at++) if (row[at]! > row[best]!) best = at;
  return best;
}

export function countEach<T>(items: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** A weight as models store it. Adding 0 turns −0 into 0, which is what JSON reads back. */
export function toHundredths(weight: number): number {
  return Math.round(100 * weight) / 100 + 0;
}

type Buffer = Int32Array | Uint8Array | Float32Array | Float64Array;

/** The same array if it holds `length` items already, or else a longer one that starts with its content. */
export function withRoom<B extends Buffer>(buffer: B, length: number): B {
  if (length <= buffer.length) return buffer;
  const longer = new (buffer.constructor as new (length: number) => B)(Math.max(length, 2 * buffer.length));
  longer.set(buffer);
  return longer;
}

/** Turns logarithms of unscaled chances into chances, in place. */
export function softmax<Row extends Float32Array | Float64Array>(row: Row): Row {
  const greatest = row[indexOfGreatest(row)]!;
  let total = 0;
  for (let at = 0; at < row.length; at++) {
    row[at] = Math.exp(row[at]! - greatest);
    total += row[at]!;
  }
  for (let at = 0; at < row.length; at++) row[at]! /= total;
  return row;
}
