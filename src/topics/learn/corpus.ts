import { countEach } from "../../numeric/arrays.js";
import { SparseMatrix } from "../../numeric/matrix.js";
import { seededRandom } from "../../numeric/random.js";
import { compareText } from "../../text/document.js";
import { wordWeight } from "../words.js";
import { type Digest, wordsOf } from "./digest.js";
import { buildGraph, type Graph } from "./graph.js";
import { PatternTable } from "./pattern-table.js";

/** The views of a pile that do not depend on its seeds. Each is built when first needed, and once for all methods. */
export class Corpus {
  #words?: WordView;
  #graph?: Graph;
  #clausePatterns?: PatternTable;
  #allPatterns?: PatternTable;

  /** `documents` are distinct. */
  constructor(
    readonly documents: readonly Digest[],
    readonly seed: number,
  ) {}

  get words(): WordView {
    this.#words ??= tabulateWords(this.documents);
    return this.#words;
  }

  get graph(): Graph {
    this.#graph ??= buildGraph(this.words.weights, seededRandom(this.seed));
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
  /** 1 + ln((1 + documents) / (1 + documents with the word)) */
  readonly rarities: readonly number[];
  /** The words that a model may hold: not those of a single untagged document, which could give it away. */
  readonly shareable: ReadonlySet<string>;
  readonly counts: SparseMatrix;
  /** TF-IDF, with rows of length 1. */
  readonly weights: SparseMatrix;
}

export function tabulateWords(documents: readonly Digest[]): WordView {
  const frequencies = new Map<string, number>();
  for (const document of documents) {
    for (const word of new Set(wordsOf(document))) frequencies.set(word, (frequencies.get(word) ?? 0) + 1);
  }
  const words = [...frequencies]
    .filter(([, frequency]) => frequency > 1 || documents.length < FEWEST_DOCUMENTS_TO_PRUNE)
    .sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))
    .slice(0, MOST_WORDS)
    .map(([word]) => word);
  const rarities = words.map((word) => 1 + Math.log((1 + documents.length) / (1 + frequencies.get(word)!)));
  const columns = new Map(words.map((word, column) => [word, column]));
  const counts = SparseMatrix.ofRows(documents.length, words.length, (row) => {
    const known = wordsOf(documents[row]!).map((word) => columns.get(word));
    return countEach(known.filter((column) => column !== undefined));
  });
  const unscaled = counts.map((count, _, column) => wordWeight(count, rarities[column]!));
  const lengths = unscaled.rowSums(2).map(Math.sqrt);
  const seedWords = documents.flatMap((document) => (document.labels.length > 0 ? wordsOf(document) : []));
  const shareable = new Set([...words.filter((word) => frequencies.get(word)! > 1), ...seedWords]);
  return { words, shareable, rarities, counts, weights: unscaled.map((weight, row) => weight / lengths[row]!) };
}
