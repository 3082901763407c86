import { type Random, shuffled } from "../../src/numeric/random.js";
import { addScaled, dot, normalise } from "./vectors.js";

const ROUNDS = 7;

/**
 * Spherical k-means: the centres, each of length 1. It stands apart from src/text/k-means.ts because saved field models
 * name the classes that this arithmetic gives: other rounding would give other classes.
 */
export function fitCentres(vectors: readonly Float32Array[], count: number, random: Random): Float32Array[] {
  let centres = shuffled(vectors, random).slice(0, count);
  for (let round = 0; round < ROUNDS; round++) {
    centres = groupByNearest(vectors, centres)
      .filter((members) => members.length > 0)
      .map((members) => normalise(members.reduce((sum, member) => addScaled(sum, member, 1), zeroLike(members[0]!))));
  }
  return centres;
}

export function groupByNearest(vectors: readonly Float32Array[], centres: readonly Float32Array[]): Float32Array[][] {
  const groups = centres.map((): Float32Array[] => []);
  for (const vector of vectors) groups[nearest(vector, centres)]!.push(vector);
  return groups;
}

export function nearest(vector: Float32Array, centres: readonly Float32Array[]): number {
  let best = 0;
  let bestCosine = -Infinity;
  for (let centre = 0; centre < centres.length; centre++) {
    const cosine = dot(vector, centres[centre]!);
    if (cosine > bestCosine) {
      best = centre;
      bestCosine = cosine;
    }
  }
  return best;
}

function zeroLike(vector: Float32Array): Float32Array {
  return new Float32Array(vector.length);
}
