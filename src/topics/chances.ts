import { indexOfGreatest } from "../numeric/arrays.js";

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
