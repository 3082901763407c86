import { toHundredths } from "../../../numeric/arrays.js";
import { compareText } from "../../../text/document.js";
import type { WordRow } from "../../model.js";
import { Matrix, type SparseMatrix } from "./matrix.js";
import type { WordView } from "./word-view.js";

const PENALTY = 1;
const STEPS = 8;

/** The linear model that carries the learned labels over to unseen documents, a row for each word. */
export function fitWordWeights(view: WordView, labels: Int32Array, topicCount: number): WordRow[] {
  const weights = ridgeRegression(view.weights, Matrix.ofLabels(labels, topicCount));
  return view.words
    .map(
      (word, row): WordRow => [word, toHundredths(view.rarities[row]!), ...Array.from(weights.row(row), toHundredths)],
    )
    .sort((a, b) => compareText(a[0], b[0]));
}

/** Solves (XᵀX + λI) W = XᵀY by conjugate gradients, for all columns at once. */
export function ridgeRegression(inputs: SparseMatrix, targets: Matrix): Matrix {
  const residual = inputs.transposedTimes(targets);
  const { rows, columns } = residual;
  const [solution, direction] = [new Matrix(rows, columns), new Matrix(rows, columns)];
  let squares = columnDots(residual, residual);
  direction.values.set(residual.values);
  for (let step = 0; step < STEPS; step++) {
    const curved = inputs.transposedTimes(inputs.times(direction));
    for (let word = 0; word < rows; word++) curved.addToRow(word, PENALTY, direction, word);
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
