import { indexOfGreatest } from "./arrays.js";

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
      addProducts(likeness, centres, dimensions, values);
      clusters[point] = indexOfGreatest(likeness);
    });
  }
  return clusters;
}

/** Adds each centre's product with a point. Two dimensions at a time halve the loads and stores of the sums. */
function addProducts(sums: Float32Array, centres: Float32Array, dimensions: Int32Array, values: Float32Array): void {
  const size = sums.length;
  for (let n = 0; n < dimensions.length; n += 2) {
    const next = Math.min(n + 1, dimensions.length - 1);
    const a = dimensions[n]! * size;
    const b = dimensions[next]! * size;
    const x = values[n]!;
    const y = next > n ? values[next]! : 0;
    for (let own = 0; own < size; own++)
      sums[own] = Math.fround(sums[own]! + centres[a + own]! * x) + centres[b + own]! * y;
  }
}

/** The sum of each cluster's points, scaled to length 1, at `dimension * size + cluster`. */
function centresOf(points: readonly Point[], clusters: Int32Array, size: number, dimensionCount: number): Float32Array {
  const centres = new Float32Array(dimensionCount * size);
  points.forEach(({ dimensions, values, weight }, point) => {
    const own = clusters[point]!;
    if (own < 0) return;
    for (let n = 0; n < dimensions.length; n++) centres[dimensions[n]! * size + own]! += weight * values[n]!;
  });
  const squares = new Float64Array(size).fill(1e-9);
  for (let at = 0; at < centres.length; at += size)
    for (let own = 0; own < size; own++) squares[own]! += centres[at + own]! * centres[at + own]!;
  const lengths = squares.map(Math.sqrt);
  for (let at = 0; at < centres.length; at += size)
    for (let own = 0; own < size; own++) centres[at + own]! /= lengths[own]!;
  return centres;
}
