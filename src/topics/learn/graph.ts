import { Matrix, SparseMatrix } from "../../numeric/matrix.js";
import { findNeighbours } from "../../numeric/neighbours.js";
import type { Random } from "../../numeric/random.js";

const MOST_NEIGHBOURS = 15;

/** Documents, each joined to those most like it. */
export interface Graph {
  /** Each document's place in the latent space. */
  readonly points: Matrix;
  /** The cosines of joined documents over √(degree · degree). A document with many links gains by them. */
  readonly symmetric: SparseMatrix;
  /** The same with rows that sum to 1, so that multiplying by it averages over neighbours. */
  readonly averaging: SparseMatrix;
  /** The points less their mean; and those averaged over each document's near and wider neighbourhood. */
  readonly smoothed: Readonly<Record<"centred" | "nearby" | "regions", Matrix>>;
}

export function buildGraph(weights: SparseMatrix, vectors: Matrix | undefined, random: Random): Graph {
  const latent = latentSpace(weights, random);
  const points = vectors ? latent.beside(withoutMean(vectors)).normaliseRows() : latent;
  const { rows } = points;
  // In a small pile, fifteen neighbours would reach well beyond a document's own topic.
  const neighbours = findNeighbours(points, Math.min(MOST_NEIGHBOURS, Math.ceil(Math.sqrt(rows) / 2)), random);
  const links = Array.from({ length: rows }, () => new Map<number, number>());
  links.forEach((own, document) => {
    neighbours.of(document).forEach((other, rank) => {
      own.set(other, neighbours.cosine(document, rank));
      links[other]!.set(document, neighbours.cosine(document, rank));
    });
  });
  const cosines = SparseMatrix.ofRows(rows, rows, (document) => links[document]!);
  const degrees = cosines.rowSums();
  const averaging = cosines.map((cosine, row) => cosine / degrees[row]!);
  let smoothed: Graph["smoothed"] | undefined;
  return {
    points,
    symmetric: cosines.map((cosine, row, column) => cosine / Math.sqrt(degrees[row]! * degrees[column]!)),
    averaging,
    get smoothed(): Graph["smoothed"] {
      if (smoothed) return smoothed;
      const centred = withoutMean(points);
      smoothed = { centred, nearby: spread(averaging, centred, 0.5), regions: spread(averaging, centred, 0.9) };
      return smoothed;
    },
  };
}

/** Without what all documents share, which would put the most ordinary ones near every seed. */
export function withoutMean(points: Matrix): Matrix {
  const { rows, columns, values } = points;
  const sums = points.columnSums();
  return new Matrix(
    rows,
    columns,
    values.map((value, at) => value - sums[at % columns]! / rows),
  ).normaliseRows();
}

/** Iterates F ← reach · links · F + (1 − reach) · start (Zhou et al. 2004), until an eighth of the change is left. */
export function spread(links: SparseMatrix, start: Matrix, reach: number): Matrix {
  let current = start;
  for (let left = 1; left > 1 / 8; left *= reach) {
    current = links.times(current);
    const { values } = current;
    for (let at = 0; at < values.length; at++) values[at] = reach * values[at]! + (1 - reach) * start.values[at]!;
  }
  return current;
}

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
