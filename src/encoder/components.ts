import { Matrix } from "../numeric/matrix.js";
import type { Random } from "../numeric/random.js";
import type { Encoder } from "./encoder.js";

const ROUNDS = 8;

function transposed({ rows, columns, values }: Matrix): Matrix {
  const turned = new Matrix(columns, rows);
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++)
      turned.values[column * rows + row] = values[row * columns + column]!;
  return turned;
}

/** Gram and Schmidt's method, in place. A row that the earlier ones already span becomes zero. */
function orthonormalise(basis: Matrix): Matrix {
  for (let row = 0; row < basis.rows; row++) {
    const before = basis.dot(row, basis, row);
    for (let earlier = 0; earlier < row; earlier++)
      basis.addToRow(row, -basis.dot(row, basis, earlier), basis, earlier);
    const left = basis.dot(row, basis, row);
    basis.addToRow(row, (left > 1e-8 * before ? 1 / Math.sqrt(left) : 0) - 1, basis, row);
  }
  return basis;
}

/** A column for each of the first principal components of centred vectors, or for another basis of their space, by orthogonal iteration. */
export async function principalComponents(
  vectors: Matrix,
  count: number,
  encoder: Encoder,
  random: Random,
): Promise<Matrix> {
  const scatter = await encoder.multiply(transposed(vectors), vectors);
  let basis = new Matrix(
    count,
    vectors.columns,
    new Float32Array(count * vectors.columns).map(() => random() - 0.5),
  );
  for (let round = 0; round < ROUNDS; round++) basis = orthonormalise(await encoder.multiply(basis, scatter));
  return transposed(basis);
}
