import { seededRandom } from "../../numeric/random.js";
import type { Digest } from "./digest.js";
import { PatternTable } from "./rules/pattern-table.js";
import { buildGraph, type Graph } from "./words/graph.js";
import { tabulateWords, type WordView } from "./words/word-view.js";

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
