import { withRoom } from "../../numeric/arrays.js";
import { needed } from "../../text/classes/known-words.js";
import type { Knowledge, WordVectorSource } from "../../text/classes/token-class.js";
import type { Span } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import type { Tokens } from "../../text/tokens.js";
import type { NamedEvidence } from "../model.js";
import { type PackedNumbers, unpackNumbers } from "./model.js";
import { type TokenVectors, VectorScorer } from "./vector-scorer.js";

/** The shipped vectors of the words of one vocabulary, each worked out once. A word's row is its number. */
export class VocabularyVectors {
  readonly #source: WordVectorSource;
  readonly #rows: number[] = [];
  #values = new Float32Array(0);

  constructor(source: WordVectorSource) {
    this.#source = source;
  }

  of({ words, count, vocabulary }: Tokens): TokenVectors {
    const { dimensions } = this.#source;
    const { foldedWords } = vocabulary;
    this.#values = withRoom(this.#values, foldedWords.length * dimensions);
    for (let word = this.#rows.length; word < foldedWords.length; word++) {
      const vector = this.#values.subarray(word * dimensions, (word + 1) * dimensions);
      this.#rows.push(this.#source.write(foldedWords[word]!, vector) ? word : -1);
    }
    return { rows: words.slice(0, count).map((word) => this.#rows[word]!), values: this.#values };
  }
}

/** What the shipped word vectors add to the scores of a model's patterns. It is the same wherever a word stands. */
export class FixedScores {
  readonly #source: WordVectorSource;
  readonly #fields: readonly string[];
  readonly #scorer: VectorScorer;
  readonly #vector: Float32Array;

  constructor(weights: PackedNumbers, fields: readonly string[], knowledge: Knowledge | undefined) {
    this.#source = needed({ knowledge }, "fixedVectors")();
    this.#fields = fields;
    this.#scorer = new VectorScorer(fields.length, this.#source.dimensions, unpackNumbers(weights));
    if (this.#scorer.weights.length !== 2 * this.#scorer.width * this.#source.dimensions) {
      throw new InputError("damaged-file", {
        problem: "The model's weights on word vectors don't fit its fields.",
        fix: "Learn it again.",
      });
    }
    this.#vector = new Float32Array(this.#source.dimensions);
  }

  /** Adds to the sums at `at` a word's terms for the position before it (`shift` 0) or after it. False if it has no vector. */
  add(folded: string, shift: 0 | 1, sums: Float32Array, at: number): boolean {
    if (!this.#source.write(folded, this.#vector)) return false;
    this.#scorer.addSide(shift, sums, at, this.#vector, 0);
    return true;
  }

  evidenceFor(tokens: Tokens, span: Span): NamedEvidence | undefined {
    const field = this.#fields.indexOf(span.label);
    if (field < 0) return undefined;
    const [first, after] = tokens.covering(span);
    const { dimensions } = this.#source;
    const from = Math.max(0, first - 1);
    const words = tokens.words.slice(from, Math.min(tokens.count, after + 1));
    const values = new Float32Array(words.length * dimensions);
    const rows = words.map((word, n) =>
      this.#source.write(tokens.vocabulary.foldedWords[word]!, values.subarray(n * dimensions, (n + 1) * dimensions))
        ? n
        : -1,
    );
    return { name: "word vectors", weight: this.#scorer.scoreOf({ rows, values }, field, first - from, after - from) };
  }
}
