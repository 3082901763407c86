import type { Random } from "../../../numeric/random.js";
import { Matrix, type SparseMatrix } from "./matrix.js";

const MOST_DIMENSIONS = 100;
const ROUNDS = 2;

/**
 * Latent semantic analysis: a point of length 1 for each document, near those that use related words.
 * Subspace iteration (Halko, Martinsson and Tropp 2011) finds a basis of the leading singular vectors. Cosines are the
 * same in any orthonormal basis of that space, so the vectors themselves are never needed.
 */
export function latentSpace(weights: SparseMatrix, random: Random): Matrix {
  const dimensions = Math.min(MOST_DIMENSIONS, 10 + Math.floor(weights.rows / 5));
  let points = new Matrix(weights.rows, dimensions);
  for (let at = 0; at < points.values.length; at++) points.values[at] = random() - 0.5;
  for (let round = 0; round < ROUNDS; round++) {
    const basis = weights.transposedTimes(weights.times(weights.transposedTimes(points)));
    points = weights.times(orthonormaliseColumns(basis));
  }
  return points.normaliseRows();
}

/** In place: with BᵀB = L Lᵀ (Cholesky), B L⁻ᵀ has orthonormal columns. A column that adds nothing new becomes 0. */
export function orthonormaliseColumns(basis: Matrix): Matrix {
  const lower = choleskyOfGram(basis);
  for (let row = 0; row < basis.rows; row++) {
    const values = basis.row(row);
    for (let column = 0; column < basis.columns; column++) {
      const factors = lower[column]!;
      let rest = values[column]!;
      for (let earlier = 0; earlier < column; earlier++) rest -= factors[earlier]! * values[earlier]!;
      values[column] = rest / factors[column]!;
    }
  }
  return basis;
}

function choleskyOfGram(basis: Matrix): Float64Array[] {
  const lower = Array.from({ length: basis.columns }, (_, row) => new Float64Array(row + 1));
  for (let row = 0; row < basis.rows; row++) {
    const values = basis.row(row);
    for (let first = 0; first < basis.columns; first++) {
      const sums = lower[first]!;
      const value = values[first]!;
      for (let second = 0; second <= first; second++) sums[second]! += value * values[second]!;
    }
  }
  lower.forEach((factors, row) => {
    const rounding = 1e-10 * factors[row]!;
    for (let column = 0; column <= row; column++) {
      let rest = factors[column]!;
      for (let earlier = 0; earlier < column; earlier++) rest -= factors[earlier]! * lower[column]![earlier]!;
      if (column < row) factors[column] = rest / lower[column]![column]!;
      else factors[column] = rest > rounding ? Math.sqrt(rest) : Infinity;
    }
  });
  return lower;
}
