import { indexOfGreatest } from "./arrays.js";

/** A dense matrix, stored row after row. */
export class Matrix {
  constructor(
    readonly rows: number,
    readonly columns: number,
    readonly values: Float32Array = new Float32Array(rows * columns),
  ) {}

  static ofColumn(values: Float32Array): Matrix {
    return new Matrix(values.length, 1, values);
  }

  /** A row for each label, with a 1 in its column. A label outside the columns leaves its row empty. */
  static ofLabels(labels: Int32Array, columns: number): Matrix {
    const matrix = new Matrix(labels.length, columns);
    labels.forEach((label, row) => {
      if (label >= 0 && label < columns) matrix.values[row * columns + label] = 1;
    });
    return matrix;
  }

  /** The column of each row's greatest value. */
  toLabels(): Int32Array {
    return Int32Array.from({ length: this.rows }, (_, row) => indexOfGreatest(this.row(row)));
  }

  /** A view: writing to it changes the matrix. */
  row(row: number): Float32Array {
    return this.values.subarray(row * this.columns, (row + 1) * this.columns);
  }

  /** The dot product of a row with a row of another matrix, or of this one. */
  dot(row: number, other: Matrix, otherRow: number): number {
    const { values, columns } = this;
    const others = other.values;
    const shift = (otherRow - row) * columns;
    let sum = 0;
    for (let at = row * columns, end = at + columns; at < end; at++) sum += values[at]! * others[at + shift]!;
    return sum;
  }

  /** Adds `factor` times a row of another matrix to a row of this one. */
  addToRow(row: number, factor: number, other: Matrix, otherRow: number): void {
    const { values, columns } = this;
    const others = other.values;
    const shift = (otherRow - row) * columns;
    for (let at = row * columns, end = at + columns; at < end; at++) values[at]! += factor * others[at + shift]!;
  }

  /** With the columns of another matrix after its own. */
  beside(other: Matrix): Matrix {
    const both = new Matrix(this.rows, this.columns + other.columns);
    for (let row = 0; row < this.rows; row++) {
      both.row(row).set(this.row(row));
      both.row(row).set(other.row(row), this.columns);
    }
    return both;
  }

  columnSums(): Float64Array {
    const sums = new Float64Array(this.columns);
    for (let at = 0; at < this.values.length; ) {
      for (let column = 0; column < this.columns; column++) sums[column]! += this.values[at++]!;
    }
    return sums;
  }

  /** Scales each row to length 1, in place, so that dot products are cosines. */
  normaliseRows(): this {
    for (let row = 0; row < this.rows; row++) {
      const length = Math.sqrt(this.dot(row, this, row));
      if (length > 0) this.addToRow(row, 1 / length - 1, this, row);
    }
    return this;
  }
}

/** A matrix of mostly zeros. Row r holds `values[i]` in column `indices[i]`, for i from `starts[r]` to `starts[r + 1]`. */
export class SparseMatrix {
  readonly rows: number;

  constructor(
    readonly columns: number,
    readonly starts: Int32Array,
    readonly indices: Int32Array,
    readonly values: Float32Array,
  ) {
    this.rows = starts.length - 1;
  }

  /** `rowAt` gives a row's values by column. */
  static ofRows(rows: number, columns: number, rowAt: (row: number) => ReadonlyMap<number, number>): SparseMatrix {
    const starts = new Int32Array(rows + 1);
    const indices: number[] = [];
    const values: number[] = [];
    for (let row = 0; row < rows; row++) {
      for (const [column, value] of rowAt(row)) {
        indices.push(column);
        values.push(value);
      }
      starts[row + 1] = indices.length;
    }
    return new SparseMatrix(columns, starts, Int32Array.from(indices), Float32Array.from(values));
  }

  /** With the columns of a dense matrix after its own. */
  beside(dense: Matrix): SparseMatrix {
    const starts = this.starts.map((start, row) => start + row * dense.columns);
    const [indices, values] = [new Int32Array(starts.at(-1)!), new Float32Array(starts.at(-1)!)];
    const added = Int32Array.from({ length: dense.columns }, (_, column) => this.columns + column);
    for (let row = 0; row < this.rows; row++) {
      indices.set(this.indices.subarray(this.starts[row], this.starts[row + 1]), starts[row]);
      values.set(this.values.subarray(this.starts[row], this.starts[row + 1]), starts[row]);
      indices.set(added, starts[row + 1]! - dense.columns);
      values.set(dense.row(row), starts[row + 1]! - dense.columns);
    }
    return new SparseMatrix(this.columns + dense.columns, starts, indices, values);
  }

  /** A matrix with values in the same places. */
  map(change: (value: number, row: number, column: number) => number): SparseMatrix {
    const values = new Float32Array(this.values.length);
    for (let row = 0, at = 0; row < this.rows; row++) {
      for (; at < this.starts[row + 1]!; at++) values[at] = change(this.values[at]!, row, this.indices[at]!);
    }
    return new SparseMatrix(this.columns, this.starts, this.indices, values);
  }

  /** For each row, the sum of its values, each raised to `power`. */
  rowSums(power: number = 1): Float64Array {
    const sums = new Float64Array(this.rows);
    for (let row = 0, at = 0; row < this.rows; row++) {
      for (; at < this.starts[row + 1]!; at++) sums[row]! += this.values[at]! ** power;
    }
    return sums;
  }

  timesVector(vector: Float32Array): Float32Array {
    const { starts, indices, values } = this;
    const product = new Float32Array(this.rows);
    for (let row = 0, at = 0; row < product.length; row++) {
      let total = 0;
      for (const end = starts[row + 1]!; at < end; at++) total += values[at]! * vector[indices[at]!]!;
      product[row] = total;
    }
    return product;
  }

  transposedTimesVector(vector: Float32Array): Float32Array {
    const { starts, indices, values } = this;
    const product = new Float32Array(this.columns);
    for (let row = 0; row < vector.length; row++) {
      const factor = vector[row]!;
      if (factor === 0) continue;
      for (let at = starts[row]!, end = starts[row + 1]!; at < end; at++)
        product[indices[at]!]! += factor * values[at]!;
    }
    return product;
  }

  /** this · dense */
  times(dense: Matrix): Matrix {
    if (dense.columns === 1) return Matrix.ofColumn(this.timesVector(dense.values));
    const product = new Matrix(this.rows, dense.columns);
    for (let row = 0, at = 0; row < this.rows; row++) {
      for (; at < this.starts[row + 1]!; at++) product.addToRow(row, this.values[at]!, dense, this.indices[at]!);
    }
    return product;
  }

  /** thisᵀ · dense */
  transposedTimes(dense: Matrix): Matrix {
    if (dense.columns === 1) return Matrix.ofColumn(this.transposedTimesVector(dense.values));
    const product = new Matrix(this.columns, dense.columns);
    for (let row = 0, at = 0; row < this.rows; row++) {
      for (; at < this.starts[row + 1]!; at++) product.addToRow(this.indices[at]!, this.values[at]!, dense, row);
    }
    return product;
  }
}
