// Writes weights/fixed-vectors.bin.gz from the input embeddings of a small encoder. It needs onnxruntime-node.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ENCODERS } from "../src/encoder/catalogue.js";
import { Checkpoint } from "../src/encoder/checkpoint.js";
import { principalComponents } from "../src/encoder/components.js";
import type { FixedVectorsHeader } from "../src/english/fixed-vectors.js";
import { WEIGHTS_FILES } from "../src/english/weights-file.js";
import { SETTINGS } from "../src/fields/learn/weighted/settings.js";
import { Matrix } from "../src/numeric/matrix.js";
import { seededRandom } from "../src/numeric/random.js";
import { packageFile } from "../src/package-file.js";
import { fetchOnce } from "../src/run/encoder/hub.js";
import { loadEncoder, readerOf } from "../src/run/encoder/load.js";
import { writeWeights } from "./write-weights.js";

const SOURCE = "all-MiniLM-L6-v2";
/** The vocabulary is in the order of frequency, and the components are those of this many of its first pieces. */
const COMMON_PIECES = 11_000;
/** A unit vector's numbers are stored in this many steps to the unit: four or five bits each, once gzipped. */
const STEPS = 40;

const folder = await fetchOnce(ENCODERS.get(SOURCE)!);
const json = (name: string) => JSON.parse(readFileSync(join(folder, name), "utf8"));
const checkpoint = new Checkpoint(json("config.json"), readerOf(join(folder, "model.safetensors")));
const encoder = await loadEncoder(SOURCE, "words", { jobs: 1 });
const { width } = checkpoint;
const { dimensions } = SETTINGS.fixedVectors;

const pieces = Object.entries<number>(json("tokenizer.json").model.vocab)
  .filter(([piece]) => /^(?:##)?[a-z]+$/.test(piece))
  .sort((a, b) => a[1] - b[1]);
const all = checkpoint.tensor("embeddings.word_embeddings.weight");
const vectors = new Matrix(pieces.length, width);
for (const [row, [, id]] of pieces.entries()) vectors.row(row).set(all.subarray(id * width, (id + 1) * width));
const mean = new Matrix(
  1,
  width,
  Float32Array.from(vectors.columnSums(), (total) => total / vectors.rows),
);
for (let row = 0; row < vectors.rows; row++) vectors.addToRow(row, -1, mean, 0);
vectors.normaliseRows();

const common = new Matrix(COMMON_PIECES, width, vectors.values.subarray(0, COMMON_PIECES * width));
const short = await encoder.multiply(vectors, await principalComponents(common, dimensions, encoder, seededRandom(1)));
writeWeights<FixedVectorsHeader>(packageFile(`weights/${WEIGHTS_FILES.fixedVectors}`), {
  header: { dimensions, pieces: pieces.map(([piece]) => piece).join(" ") },
  tables: [new Int32Array(Int8Array.from(short.values, (value) => Math.round(value * STEPS)).buffer)],
});
