import type { EncoderId } from "../../encoder/encoder.js";
import { Matrix, SparseMatrix } from "../../numeric/matrix.js";
import { seededRandom } from "../../numeric/random.js";
import { compareText } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { quote } from "../../text/wording.js";
import { countWords, wordWeight } from "../words.js";
import { type Digest, wordsOf } from "./digest.js";
import { buildGraph, type Graph } from "./graph.js";
import { PatternTable } from "./pattern-table.js";

/** The views of a pile that do not depend on its seeds, whose labels it never reads. Each is built when first needed, and once for all methods. */
export class Corpus {
  #words?: WordView;
  #lemmas?: WordView;
  #vectors?: Matrix;
  #features?: SparseMatrix;
  #graph?: Graph;
  #clausePatterns?: PatternTable;
  #allPatterns?: PatternTable;

  /** `documents` are distinct. */
  constructor(
    readonly documents: readonly Digest[],
    readonly seed: number,
    readonly encoder?: EncoderId,
    readonly closed: boolean = false,
  ) {}

  isOf(documents: readonly Digest[], seed: number, encoder: EncoderId | undefined, closed: boolean): boolean {
    const isSame = ({ fingerprint }: Digest, at: number): boolean => fingerprint === documents[at]!.fingerprint;
    return (
      seed === this.seed &&
      closed === this.closed &&
      encoder?.digest === this.encoder?.digest &&
      documents.length === this.documents.length &&
      this.documents.every(isSame)
    );
  }

  get words(): WordView {
    const hasStems = this.documents.filter(({ stems }) => stems !== undefined).length > this.documents.length / 2;
    this.#words ??= hasStems ? tabulateWords(this.documents, true) : this.lemmas;
    return this.#words;
  }

  get lemmas(): WordView {
    this.#lemmas ??= tabulateWords(this.documents, false);
    return this.#lemmas;
  }

  /** The words by which the pile is sorted. In a closed one, lemmas do that a little better than stems. */
  get sorting(): WordView {
    const hasLemmas = this.documents.filter(({ words }) => words !== "").length > this.documents.length / 2;
    return this.closed && hasLemmas ? this.lemmas : this.words;
  }

  /** A row for each document, if there is an encoder. */
  get vectors(): Matrix | undefined {
    if (!this.encoder || this.#vectors) return this.#vectors;
    const vectors = new Matrix(this.documents.length, this.documents[0]?.vector?.length ?? 0);
    for (const [row, { id, vector }] of this.documents.entries()) {
      if (vector?.length !== vectors.columns) {
        throw new InputError("needs-vector", {
          problem: `${quote(id)} has no sentence vector.`,
          fix: "Give each digest a `vector`.",
        });
      }
      vectors.row(row).set(vector);
    }
    this.#vectors = vectors;
    return vectors;
  }

  /** What the linear model sees of each document: its words, and then its vector. */
  get features(): SparseMatrix {
    this.#features ??= this.vectors ? this.words.weights.beside(this.vectors) : this.words.weights;
    return this.#features;
  }

  get graph(): Graph {
    this.#graph ??= buildGraph(this.sorting.weights, this.vectors, seededRandom(this.seed));
    return this.#graph;
  }

  get clausePatterns(): PatternTable {
    this.#clausePatterns ??= new PatternTable(this.documents, false);
    return this.#clausePatterns;
  }

  get allPatterns(): PatternTable {
    this.#allPatterns ??= new PatternTable(this.documents, true);
    return this.#allPatterns;
  }
}

/** Bounds the model's size. Rarer words than these say little about a topic. */
const MOST_WORDS = 30_000;
/** In a smaller corpus most words occur in one document, and a model needs them to label new ones. */
const FEWEST_DOCUMENTS_TO_PRUNE = 100;

/** The word view of a corpus: a row for each document, a column for each word. */
export interface WordView {
  readonly words: readonly string[];
  readonly stemmed: boolean;
  /** How many documents have each word. */
  readonly frequencies: ReadonlyMap<string, number>;
  /** 1 + ln((1 + documents) / (1 + documents with the word)) */
  readonly rarities: readonly number[];
  readonly counts: SparseMatrix;
  /** TF-IDF, with rows of length 1. */
  readonly weights: SparseMatrix;
}

export function tabulateWords(documents: readonly Digest[], stemmed: boolean = false): WordView {
  const frequencies = new Map<string, number>();
  for (const document of documents) {
    for (const word of new Set(wordsOf(document, stemmed))) frequencies.set(word, (frequencies.get(word) ?? 0) + 1);
  }
  const words = [...frequencies]
    .filter(([, frequency]) => frequency > 1 || documents.length < FEWEST_DOCUMENTS_TO_PRUNE)
    .sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))
    .slice(0, MOST_WORDS)
    .map(([word]) => word);
  const rarities = words.map((word) => 1 + Math.log((1 + documents.length) / (1 + frequencies.get(word)!)));
  const columns = new Map(words.map((word, column) => [word, column]));
  const counts = SparseMatrix.ofRows(documents.length, words.length, (row) => {
    const known = new Map<number, number>();
    for (const [word, count] of countWords(wordsOf(documents[row]!, stemmed), stemmed)) {
      if (columns.has(word)) known.set(columns.get(word)!, count);
    }
    return known;
  });
  const unscaled = counts.map((count, _, column) => wordWeight(count, rarities[column]!));
  const lengths = unscaled.rowSums(2).map(Math.sqrt);
  return {
    words,
    stemmed,
    frequencies,
    rarities,
    counts,
    weights: unscaled.map((weight, row) => weight / lengths[row]!),
  };
}
