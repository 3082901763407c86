import { indexOfGreatest } from "./arrays.js";
import { type Random, shuffled } from "./random.js";

/** A vector of length 1, which holds `values[n]` in the dimension `dimensions[n]`. */
export interface Point {
  readonly dimensions: Int32Array;
  readonly values: Float32Array;
  /** How hard it pulls on its cluster's centre. */
  readonly weight: number;
}

/** Spherical k-means, with a cluster started from each of the points that `firsts` names. Gives each point's cluster. */
export function cluster(
  points: readonly Point[],
  dimensionCount: number,
  firsts: readonly number[],
  rounds: number = 5,
): Int32Array {
  const size = firsts.length;
  const clusters = new Int32Array(points.length).fill(-1);
  for (const [number, point] of firsts.entries()) clusters[point] = number;
  const likeness = new Float64Array(size);
  for (let round = 0; round < rounds; round++) {
    const centres = centresOf(points, clusters, size, dimensionCount);
    points.forEach(({ dimensions, values }, point) => {
      likeness.fill(0);
      addProducts(likeness, centres, dimensions, values);
      clusters[point] = indexOfGreatest(likeness);
    });
  }
  return clusters;
}

/** The same for dense vectors of equal weight, starting from `count` of them taken at random. */
export function clusterVectors(
  vectors: readonly Float32Array[],
  count: number,
  random: Random,
  rounds?: number,
): Int32Array {
  const dimensions = Int32Array.from(vectors[0]?.keys() ?? []);
  const points = vectors.map((values) => ({ dimensions, values, weight: 1 }));
  return cluster(points, dimensions.length, shuffled(vectors.keys(), random).slice(0, count), rounds);
}

/** Adds each centre's product with a point. Two dimensions at a time halve the loads and stores of the sums. */
function addProducts(sums: Float64Array, centres: Float32Array, dimensions: Int32Array, values: Float32Array): void {
  const size = sums.length;
  for (let n = 0; n < dimensions.length; n += 2) {
    const next = Math.min(n + 1, dimensions.length - 1);
    const a = dimensions[n]! * size;
    const b = dimensions[next]! * size;
    const x = values[n]!;
    const y = next > n ? values[next]! : 0;
    for (let own = 0; own < size; own++) sums[own] = sums[own]! + centres[a + own]! * x + centres[b + own]! * y;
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
