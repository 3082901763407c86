/** A vector of length 1, which holds `values[n]` in the dimension `dimensions[n]`. */
export interface Point {
  readonly dimensions: Int32Array;
  readonly values: Float32Array;
  /** How hard it pulls on its cluster's centre. */
  readonly weight: number;
}

const ROUNDS = 5;

/** Spherical k-means, with a cluster started from each of the points that `firsts` names. Gives each point's cluster. */
export function cluster(points: readonly Point[], dimensionCount: number, firsts: readonly number[]): Int32Array {
  const size = firsts.length;
  const clusters = new Int32Array(points.length).fill(-1);
  for (const [number, point] of firsts.entries()) clusters[point] = number;
  const likeness = new Float32Array(size);
  for (let round = 0; round < ROUNDS; round++) {
    const centres = centresOf(points, clusters, size, dimensionCount);
    points.forEach(({ dimensions, values }, point) => {
      likeness.fill(0);
      for (let n = 0; n < dimensions.length; n++) {
        const [at, value] = [dimensions[n]! * size, values[n]!];
        for (let other = 0; other < size; other++) likeness[other]! += centres[at + other]! * value;
      }
      let best = 0;
      for (let other = 1; other < size; other++) if (likeness[other]! > likeness[best]!) best = other;
      clusters[point] = best;
    });
  }
  return clusters;
}

/** The sum of each cluster's points, scaled to length 1, at `dimension * size + cluster`. */
function centresOf(points: readonly Point[], clusters: Int32Array, size: number, dimensionCount: number): Float32Array {
  const centres = new Float32Array(dimensionCount * size);
  points.forEach(({ dimensions, values, weight }, point) => {
    const own = clusters[point]!;
    if (own < 0) return;
    for (let n = 0; n < dimensions.length; n++) centres[dimensions[n]! * size + own]! += weight * values[n]!;
  });
  for (let first = 0; first < size; first++) {
    let squares = 1e-9;
    for (let at = first; at < centres.length; at += size) squares += centres[at]! * centres[at]!;
    for (let at = first, length = Math.sqrt(squares); at < centres.length; at += size) centres[at]! /= length;
  }
  return centres;
}
