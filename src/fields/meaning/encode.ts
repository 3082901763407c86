// Gives documents the vectors that a model with an encoder's view needs. A long one gets them only where it may have values.
import type { Encoder, OnProgress } from "../../encoder/encoder.js";
import { sum } from "../../numeric/arrays.js";
import { Matrix } from "../../numeric/matrix.js";
import type { Document } from "../../text/document.js";
import { LINE_GAP, NO_GAP, Tokens } from "../../text/tokens.js";
import type { Finder } from "../finder.js";
import { type MeaningView, unpackNumbers } from "./model.js";

/** A stretch of a document that is encoded as one. */
export interface Passage {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** Each with a space before it, if it has a gap. */
  readonly words: readonly string[];
}

/** In tokens. The longest fit the 512 pieces of an encoder in nearly any language. */
const PASSAGE = { shortest: 64, longest: 160 };
/** A document of at most this many tokens, or about two pages, is encoded whole. */
export const SHORT_DOCUMENT = 1000;
/** Of a longer one, those in which the patterns expect this many values: the best few, and a share of the rest. */
const CHOSEN = { leastValues: 0.02, few: 12, share: 0.1 };
/** The encoder's full vectors are held for about this many tokens at a time. */
const TOKENS_AT_ONCE = 5000;
const LONGEST_WORD = 40;

/** The first token of each passage, and then the number of tokens. A passage ends with a paragraph or a sentence if it can. */
function passageBounds(tokens: Tokens): number[] {
  const { count, gaps } = tokens;
  const strength = (token: number): number => {
    const endsSentence =
      /^[。！？]/.test(tokens.word(token - 1)) || (gaps[token] !== NO_GAP && /^[.!?]/.test(tokens.word(token - 1)));
    return gaps[token]! + (endsSentence ? LINE_GAP : 0);
  };
  const bounds = [0];
  for (let first = 0; count - first > PASSAGE.longest; bounds.push(first)) {
    const last = Math.min(first + PASSAGE.longest, count - PASSAGE.shortest);
    first += PASSAGE.shortest;
    for (let token = first + 1; token <= last; token++) if (strength(token) >= strength(first)) first = token;
  }
  return count > 0 ? [...bounds, count] : bounds;
}

/** The numbers of the passages in which `finder` sees a chance of values, in order. */
function promising(document: Document, tokens: Tokens, bounds: readonly number[], finder: Finder): number[] {
  const expected = new Float32Array(tokens.count);
  for (const candidate of finder.weigh(document)) expected[tokens.covering(candidate)[0]]! += candidate.probability;
  return bounds
    .slice(1)
    .map((after, n) => ({ n, values: sum(expected.subarray(bounds[n], after)) }))
    .filter(({ values }) => values >= CHOSEN.leastValues)
    .sort((a, b) => b.values - a.values)
    .slice(0, CHOSEN.few + CHOSEN.share * bounds.length)
    .map(({ n }) => n)
    .sort((a, b) => a - b);
}

/** The passages to encode. `finder` is asked for only if the document is long. Without it, they are all of them. */
export function passagesOf(document: Document, tokens: Tokens, finder: (() => Finder) | undefined): Passage[] {
  const bounds = passageBounds(tokens.read(document.text));
  const count = bounds.length - 1;
  const chosen =
    finder && tokens.count > SHORT_DOCUMENT
      ? promising(document, tokens, bounds, finder())
      : Array.from({ length: count }, (_, n) => n);
  return chosen.map((n) => {
    const [first, after] = [bounds[n]!, bounds[n + 1]!];
    const words = Array.from(
      { length: after - first },
      (_, k) => (tokens.gaps[first + k] === NO_GAP ? "" : " ") + tokens.word(first + k).slice(0, LONGEST_WORD),
    );
    return { starts: tokens.starts.slice(first, after), ends: tokens.ends.slice(first, after), words };
  });
}

/** Subtracts `mean` from each row and divides it by `spread`, in place. */
export function standardise(vectors: Matrix, mean: Float32Array, spread: Float32Array): Matrix {
  const { values, columns } = vectors;
  for (let at = 0; at < values.length; at += columns) {
    for (let n = 0; n < columns; n++) values[at + n] = (values[at + n]! - mean[n]!) / spread[n]!;
  }
  return vectors;
}

/** Encodes documents as one view sees them. Make one and use it for all. */
export class DocumentEncoder {
  readonly #encoder: Encoder;
  readonly #finder: (() => Finder) | undefined;
  readonly #mean: Float32Array;
  readonly #spread: Float32Array;
  readonly #components: Matrix;
  readonly #tokens = new Tokens();

  constructor(
    { projection, dimensions, selective }: Omit<MeaningView, "exemplars">,
    encoder: Encoder,
    finder: () => Finder,
  ) {
    this.#encoder = encoder;
    this.#finder = selective ? finder : undefined;
    this.#mean = unpackNumbers(projection.mean);
    this.#spread = unpackNumbers(projection.spread);
    this.#components = new Matrix(this.#mean.length, dimensions, unpackNumbers(projection.components));
  }

  /** The same documents, with their `vectors`. */
  async encode<D extends Document>(documents: readonly D[], onProgress?: OnProgress): Promise<D[]> {
    const encoded: D[] = [];
    let waiting: Passage[][] = [];
    let tokens = 0;
    for (const [n, { vectors: _, ...document }] of documents.entries()) {
      waiting.push(passagesOf(document, this.#tokens, this.#finder));
      tokens += sum(waiting.at(-1)!.map(({ words }) => words.length));
      if (tokens < TOKENS_AT_ONCE && n + 1 < documents.length) continue;
      const [from, count] = [encoded.length, waiting.length];
      const values = await this.#project(waiting.flat(), (done, total) =>
        onProgress?.(from + Math.floor((count * done) / total), documents.length),
      );
      let at = 0;
      for (const passages of waiting) {
        const [starts, ends] = (["starts", "ends"] as const).map((side) =>
          Int32Array.from(passages.flatMap((passage) => [...passage[side]])),
        );
        const length = starts!.length * this.#components.columns;
        encoded.push({
          ...documents[encoded.length]!,
          vectors: { starts, ends, values: values.slice(at, at + length) },
        });
        at += length;
      }
      [waiting, tokens] = [[], 0];
    }
    onProgress?.(documents.length, documents.length);
    return encoded;
  }

  async #project(passages: readonly Passage[], onProgress: OnProgress): Promise<Float32Array> {
    const full = await this.#encoder.words(
      passages.map(({ words }) => words),
      onProgress,
    );
    const short = await this.#encoder.multiply(standardise(full, this.#mean, this.#spread), this.#components);
    return short.normaliseRows().values;
  }
}
