import type { Random } from "../../../numeric/random.js";
import { latentSpace } from "./latent-space.js";
import { type Matrix, SparseMatrix } from "./matrix.js";
import { findNeighbours } from "./neighbours.js";

const MOST_NEIGHBOURS = 15;

/** Documents, each joined to those most like it. */
export interface Graph {
  /** Each document's place in the latent space. */
  readonly points: Matrix;
  /** The cosines of joined documents over √(degree · degree). A document with many links gains by them. */
  readonly symmetric: SparseMatrix;
  /** The same with rows that sum to 1, so that multiplying by it averages over neighbours. */
  readonly averaging: SparseMatrix;
}

export function buildGraph(weights: SparseMatrix, random: Random): Graph {
  const points = latentSpace(weights, random);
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
  return {
    points,
    symmetric: cosines.map((cosine, row, column) => cosine / Math.sqrt(degrees[row]! * degrees[column]!)),
    averaging: cosines.map((cosine, row) => cosine / degrees[row]!),
  };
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
