import type { Matrix } from "./matrix.js";
import type { Random } from "./random.js";

const TREES = 6;
const LEAF_SIZE = 64;

/** The nearest points found so far for each point, nearest first. */
export class Neighbours {
  /** `count` places for each point; -1 in those that are empty. */
  readonly #others: Int32Array;
  readonly #cosines: Float32Array;

  constructor(
    points: number,
    readonly count: number,
  ) {
    this.#others = new Int32Array(points * count).fill(-1);
    this.#cosines = new Float32Array(points * count);
  }

  of(point: number): Int32Array {
    const places = this.#others.subarray(point * this.count, (point + 1) * this.count);
    return places.at(-1) === -1 ? places.subarray(0, places.indexOf(-1)) : places;
  }

  cosine(point: number, rank: number): number {
    return this.#cosines[point * this.count + rank]!;
  }

  /** Keeps `other` if it is among the nearest. Points with nothing in common are never neighbours. */
  offer(point: number, other: number, cosine: number): void {
    const first = point * this.count;
    let at = first + this.count - 1;
    if (cosine <= this.#cosines[at]!) return;
    for (let held = first; held <= at; held++) if (this.#others[held] === other) return;
    for (; at > first && this.#cosines[at - 1]! < cosine; at--) {
      this.#cosines[at] = this.#cosines[at - 1]!;
      this.#others[at] = this.#others[at - 1]!;
    }
    this.#cosines[at] = cosine;
    this.#others[at] = other;
  }
}

/**
 * Most of each point's nearest neighbours, in n log n time. Pairs are compared only within the leaves of random
 * projection trees (Dasgupta and Freund 2008), and then with neighbours' neighbours (Dong, Charikar and Li 2011).
 */
export function findNeighbours(points: Matrix, count: number, random: Random): Neighbours {
  const neighbours = new Neighbours(points.rows, count);
  const compare = (point: number, other: number): void => {
    const cosine = points.dot(point, points, other);
    neighbours.offer(point, other, cosine);
    neighbours.offer(other, point, cosine);
  };
  const everyPoint = Array.from({ length: points.rows }, (_, point) => point);
  for (let tree = 0; tree < TREES; tree++) {
    for (const leaf of leaves(points, everyPoint, random)) {
      for (let at = 1; at < leaf.length; at++)
        for (let before = 0; before < at; before++) compare(leaf[at]!, leaf[before]!);
    }
  }
  const lastComparedWith = new Int32Array(points.rows).fill(-1);
  for (const point of everyPoint) {
    const near = neighbours.of(point).slice();
    for (const known of [point, ...near]) lastComparedWith[known] = point;
    for (const neighbour of near) {
      for (const other of neighbours.of(neighbour)) {
        if (lastComparedWith[other] !== point) compare(point, other);
        lastComparedWith[other] = point;
      }
    }
  }
  return neighbours;
}

/** Halves the points again and again, along the line between two of them. */
function leaves(points: Matrix, members: readonly number[], random: Random): (readonly number[])[] {
  if (members.length <= LEAF_SIZE) return [members];
  const [from, to] = [0, 1].map(() => members[Math.floor(random() * members.length)]!);
  const ordered = members
    .map((point) => ({ point, place: points.dot(point, points, to!) - points.dot(point, points, from!) }))
    .sort((a, b) => a.place - b.place)
    .map(({ point }) => point);
  const half = members.length >>> 1;
  return [...leaves(points, ordered.slice(0, half), random), ...leaves(points, ordered.slice(half), random)];
}
