import { softmax, toHundredths } from "../../numeric/arrays.js";
import { Matrix, type SparseMatrix } from "../../numeric/matrix.js";
import { compareText } from "../../text/document.js";
import type { WordRow } from "../model.js";
import type { WordView } from "./corpus.js";
import { UNLABELLED } from "./seeds.js";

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

/** The linear model that carries the learned labels over to unseen documents, a row for each word. */
export function wordRows({ words, rarities }: WordView, weights: Matrix): WordRow[] {
  return words
    .map((word, row): WordRow => [word, toHundredths(rarities[row]!), ...Array.from(weights.row(row), toHundredths)])
    .sort((a, b) => compareText(a[0], b[0]));
}

export interface RidgeOptions {
  /** D: how much each document counts. By default, 1. */
  readonly emphasis?: Float32Array | undefined;
  /** λ */
  readonly penalty?: number;
  readonly steps?: number | undefined;
}

/** Solves (XᵀDX + λI) W = XᵀDY by conjugate gradients, for all columns at once. */
export function ridgeRegression(
  inputs: SparseMatrix,
  targets: Matrix,
  { emphasis, penalty = 1, steps = 8 }: RidgeOptions = {},
): Matrix {
  const emphasised = ({ rows, columns, values }: Matrix): Matrix =>
    new Matrix(
      rows,
      columns,
      emphasis ? values.map((value, at) => value * emphasis[Math.floor(at / columns)]!) : values,
    );
  const residual = inputs.transposedTimes(emphasised(targets));
  const { rows, columns } = residual;
  const [solution, direction] = [new Matrix(rows, columns), new Matrix(rows, columns)];
  let squares = columnDots(residual, residual);
  direction.values.set(residual.values);
  for (let step = 0; step < steps; step++) {
    const curved = inputs.transposedTimes(emphasised(inputs.times(direction)));
    for (let word = 0; word < rows; word++) curved.addToRow(word, penalty, direction, word);
    const lengths = columnDots(direction, curved).map((curvature, column) => squares[column]! / (curvature || 1));
    for (let at = 0; at < rows * columns; at++) {
      solution.values[at]! += lengths[at % columns]! * direction.values[at]!;
      residual.values[at]! -= lengths[at % columns]! * curved.values[at]!;
    }
    const next = columnDots(residual, residual);
    const kept = next.map((square, column) => square / (squares[column] || 1));
    for (let at = 0; at < rows * columns; at++) {
      direction.values[at] = residual.values[at]! + kept[at % columns]! * direction.values[at]!;
    }
    squares = next;
  }
  return solution;
}

function columnDots(first: Matrix, second: Matrix): Float64Array {
  const sums = new Float64Array(first.columns);
  for (let at = 0; at < first.values.length; at++) sums[at % first.columns]! += first.values[at]! * second.values[at]!;
  return sums;
}
