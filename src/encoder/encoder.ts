import { Matrix } from "../numeric/matrix.js";
import type { Checkpoint } from "./checkpoint.js";
import { Graph, type Runtime, type Session } from "./onnx.js";
import { transformerGraph } from "./transformer.js";

/** Which encoder a model learned with. It holds no path. */
export interface EncoderId {
  /** One of `ENCODERS`, or the last part of a folder's path. */
  readonly name: string;
  /** Of its weights and the layers used. */
  readonly digest: string;
}

/** Splits a text into the numbers of its pieces, with or without the marks for its start and end. */
export type Split = (text: string, withMarks: boolean) => readonly number[];

/** Keeps one encoder's vectors, packed, by the text that they are of. */
export interface VectorCache {
  get(key: string): Int8Array | undefined;
  set(key: string, packed: Int8Array): void;
}

export interface EncoderParts {
  readonly id: EncoderId;
  readonly checkpoint: Checkpoint;
  /** The layers whose outputs are averaged, counted from 1. The higher ones are never run. */
  readonly layers: readonly number[];
  /** Called only if something must be encoded, since a large vocabulary is slow to load. */
  readonly split: () => Split;
  readonly runtime: Runtime;
  readonly cache?: VectorCache | undefined;
}

export type OnProgress = (done: number, total: number) => void;

/** One sequence to encode. Row n of its result is the mean of the pieces from `bounds[n]` up to `bounds[n + 1]`. */
interface Sequence {
  readonly pieces: readonly number[];
  readonly bounds: readonly number[];
}

const BATCH_PIECES = 512;
const SENTENCE_PIECES = 128;
/** More characters than those pieces can hold. */
const SENTENCE_CHARACTERS = 1500;
/** The rest of a longer word, such as a hash, adds nothing. */
const WORD_PIECES = 6;
const MOST_KNOWN_WORDS = 100_000;

/** A number is packed as this times its root, in a byte, since a few of a vector's numbers are many times the others. */
const PACKING = 24;
const UNPACKED = Float32Array.from(
  { length: 256 },
  (_, byte) => (Math.sign(byte - 128) * (byte - 128) ** 2) / PACKING ** 2,
);

function pooled(states: Float32Array, width: number, { bounds }: Sequence): Int8Array {
  const packed = new Int8Array((bounds.length - 1) * width);
  for (let row = 0; row < bounds.length - 1; row++) {
    const [first, after] = [bounds[row]!, bounds[row + 1]!];
    for (let n = 0; n < width && first < after; n++) {
      let total = 0;
      for (let piece = first; piece < after; piece++) total += states[piece * width + n]!;
      packed[row * width + n] =
        Math.sign(total) * Math.min(127, Math.floor(PACKING * Math.sqrt(Math.abs(total) / (after - first)) + 0.5));
    }
  }
  return packed;
}

/** A pretrained transformer that gives vectors for words in their context, or for whole texts. */
export class Encoder {
  readonly id: EncoderId;
  readonly width: number;
  readonly #parts: EncoderParts;
  readonly #known = new Map<string, readonly number[]>();
  #split: Split | undefined;
  #transformer: Promise<Session> | undefined;
  #multiplier: Promise<Session> | undefined;

  constructor(parts: EncoderParts) {
    this.id = parts.id;
    this.width = parts.checkpoint.width;
    this.#parts = parts;
  }

  /** A row of length 1 for each text, from its first 128 pieces. */
  async sentences(texts: readonly string[], onProgress?: OnProgress): Promise<Matrix> {
    const openings = texts.map((text) => text.slice(0, SENTENCE_CHARACTERS));
    const sequenceOf = (n: number): Sequence => {
      const all = this.#piecesOf(openings[n]!, true);
      const pieces = [...all.slice(0, -1).slice(0, SENTENCE_PIECES - 1), all.at(-1)!];
      return { pieces, bounds: [0, pieces.length] };
    };
    const packed = await this.#encode(
      openings.map((text) => `sentence\n${text}`),
      sequenceOf,
      onProgress,
    );
    return this.#unpacked(packed).normaliseRows();
  }

  /** A row for each word of each passage in turn. A word starts with a space if it follows one. */
  async words(passages: readonly (readonly string[])[], onProgress?: OnProgress): Promise<Matrix> {
    const sequenceOf = (n: number): Sequence => {
      const [start, end] = this.#piecesOf("", true);
      const pieces = [start!];
      const bounds = [1];
      for (const word of passages[n]!)
        bounds.push(
          pieces.push(...this.#wordPieces(word).slice(0, this.#parts.checkpoint.longest - 1 - pieces.length)),
        );
      return { pieces: [...pieces, end!], bounds };
    };
    return this.#unpacked(
      await this.#encode(
        passages.map((words) => `words\n${words.join("\n")}`),
        sequenceOf,
        onProgress,
      ),
    );
  }

  /** The product of two matrices, which the runtime works out tens of times as fast as JavaScript would. */
  async multiply(left: Matrix, right: Matrix): Promise<Matrix> {
    if (left.rows === 0) return new Matrix(0, right.columns);
    if (!this.#multiplier) {
      const graph = new Graph();
      this.#multiplier = this.#parts.runtime(
        graph.toBytes(graph.apply("MatMul", [graph.input("left"), graph.input("right")])),
      );
    }
    const [a, b] = [left, right].map(({ values, rows, columns }) => ({ values, shape: [rows, columns] }));
    return new Matrix(left.rows, right.columns, await (await this.#multiplier)({ left: a!, right: b! }));
  }

  #piecesOf(text: string, withMarks: boolean): readonly number[] {
    this.#split ??= this.#parts.split();
    return this.#split(text, withMarks);
  }

  /** Some vocabularies put a space before every text. After a sign that joins nothing, a word shows how it runs on. */
  #wordPieces(word: string): readonly number[] {
    let pieces = this.#known.get(word);
    if (pieces) return pieces;
    const sign = this.#piecesOf("§", false);
    const after = this.#piecesOf(`§${word}`, false);
    pieces = (
      sign.every((piece, n) => piece === after[n]) ? after.slice(sign.length) : this.#piecesOf(word, false)
    ).slice(0, WORD_PIECES);
    if (this.#known.size >= MOST_KNOWN_WORDS) this.#known.clear();
    this.#known.set(word, pieces);
    return pieces;
  }

  async #encode(
    keys: readonly string[],
    sequenceOf: (n: number) => Sequence,
    onProgress: OnProgress | undefined,
  ): Promise<Int8Array[]> {
    const { cache, checkpoint, layers, runtime } = this.#parts;
    const results = new Map<string, Int8Array | undefined>();
    const byLength: { key: string; sequence: Sequence }[][] = [];
    let [done, total] = [0, 0];
    for (const [n, key] of keys.entries()) {
      if (results.has(key) || results.set(key, cache?.get(key)).get(key)) continue;
      const sequence = sequenceOf(n);
      byLength[sequence.pieces.length] ??= [];
      byLength[sequence.pieces.length]!.push({ key, sequence });
      total += sequence.pieces.length;
    }
    for (const [length, alike = []] of byLength.entries()) {
      while (alike.length > 0) {
        const batch = alike.splice(0, Math.ceil(BATCH_PIECES / length));
        this.#transformer ??= runtime(transformerGraph(checkpoint, layers));
        const values = checkpoint.embed(batch.map(({ sequence }) => sequence.pieces));
        const states = await (await this.#transformer)({
          embeddings: { values, shape: [batch.length, length, checkpoint.width] },
        });
        for (const [n, { key, sequence }] of batch.entries()) {
          const packed = pooled(states.subarray(n * length * this.width), this.width, sequence);
          results.set(key, packed);
          cache?.set(key, packed);
        }
        done += batch.length * length;
        onProgress?.(done, total);
      }
    }
    return keys.map((key) => results.get(key)!);
  }

  #unpacked(packed: readonly Int8Array[]): Matrix {
    const matrix = new Matrix(packed.reduce((total, { length }) => total + length, 0) / this.width, this.width);
    const { values } = matrix;
    let at = 0;
    for (const bytes of packed) for (let n = 0; n < bytes.length; n++) values[at++] = UNPACKED[bytes[n]! + 128]!;
    return matrix;
  }
}
