import { softmax } from "../../chances.js";
import { UNLABELLED } from "../seeds.js";
import type { Matrix, SparseMatrix } from "./matrix.js";

/** Turns a class's word counts into ln P(w | c) = ln((1 + n(w, c)) / (|V| + Σ n(·, c))), in place. */
function toLogChances(counts: Matrix, scales: Float64Array): Matrix {
  const totals = counts.columnSums().map((total, label) => counts.rows + total * scales[label]!);
  for (let word = 0, at = 0; word < counts.rows; word++) {
    for (let label = 0; label < counts.columns; label++, at++) {
      counts.values[at] = Math.log((1 + counts.values[at]! * scales[label]!) / totals[label]!);
    }
  }
  return counts;
}

/**
 * One round of Naive Bayes with EM (Nigam et al. 2000): fits the classes to `shares`, each document's P(c | d), and
 * gives the new shares, P(c | d) ∝ P(c) · Π P(w | c), with P(c) = (1 + Σ P(c | d)) / (classes + documents).
 */
export function naiveBayesRound(counts: SparseMatrix, shares: Matrix): Matrix {
  const sizes = shares.columnSums();
  const logChances = toLogChances(
    counts.transposedTimes(shares),
    sizes.map(() => 1),
  );
  return toShares(counts.times(logChances), 1, (_, label) => Math.log(1 + sizes[label]!));
}

/**
 * The same round on TF-IDF weights, with every class scaled to the same number of words. Otherwise smoothing favours
 * the large classes, which then swallow the small ones (Rennie et al. 2003).
 */
export function balancedRound(
  weights: SparseMatrix,
  shares: Matrix,
  sharpness: number,
  logPrior: (document: number, label: number) => number,
): Matrix {
  const counts = weights.transposedTimes(shares);
  const totals = counts.columnSums();
  const mean = totals.reduce((sum, total) => sum + total) / totals.length;
  const scales = totals.map((total) => mean / (total || 1));
  return toShares(weights.times(toLogChances(counts, scales)), sharpness, logPrior);
}

/** Gives each labelled document wholly to its label, in place. */
export function impose(shares: Matrix, labels: Int32Array, weight: number = 1): Matrix {
  labels.forEach((label, document) => {
    if (label !== UNLABELLED) shares.row(document).fill(0)[label] = weight;
  });
  return shares;
}

function toShares(scores: Matrix, sharpness: number, logPrior: (document: number, label: number) => number): Matrix {
  for (let document = 0; document < scores.rows; document++) {
    const row = scores.row(document);
    for (let label = 0; label < row.length; label++) row[label] = sharpness * row[label]! + logPrior(document, label);
    softmax(row);
  }
  return scores;
}
