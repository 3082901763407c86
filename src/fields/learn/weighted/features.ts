import { withRoom } from "../../../numeric/arrays.js";
import { PairMap } from "../../../numeric/pair-map.js";
import { TokenAttributes } from "../../../text/attributes.js";
import type { ClassSources, WordVectorSource } from "../../../text/classes/token-class.js";
import type { Document } from "../../../text/document.js";
import { VocabularyVectors } from "../../meaning/fixed-scores.js";
import { type TokenVectors, tokenVectors } from "../../meaning/vector-scorer.js";
import { type Pattern, patternOf } from "../../pattern.js";
import type { Template } from "./templates.js";

/** A text as the patterns that match at each position, from before the first token to after the last. */
export interface Matches {
  readonly tokenCount: number;
  /** At `position * templates + template`: the number of the pattern, or 0 for none. */
  readonly features: Int32Array;
  /** Each token's word, in any letter case. */
  readonly words: Int32Array;
  /** The encoder's, if the document has them. */
  readonly vectors?: TokenVectors | undefined;
  /** The shipped ones, if they are used. */
  readonly fixedVectors?: TokenVectors | undefined;
}

const SEVERAL = -1;

/** Numbers the patterns that the templates make from texts. A feature is such a number. */
export class FeatureSpace {
  readonly table: TokenAttributes;
  readonly templates: readonly Template[];
  /** How often each feature has matched. */
  readonly counts: number[] = [0];
  /** A pattern is numbered test by test: from the number of its tests so far, or −1 − template, and the next attribute. */
  readonly #numbers = new PairMap();
  readonly #earlier: number[] = [0];
  readonly #attributes: number[] = [0];
  /** Where each template's numbering starts. Copies of one template share their features. */
  readonly #roots: readonly number[];
  readonly #distances: readonly number[][];
  /** For each feature: `SEVERAL` if it may be learned, and otherwise 0 or, for a while, the one document that has it. */
  #owners = new Int32Array(0);

  readonly #fixed: VocabularyVectors | undefined;

  constructor(templates: readonly Template[], sources: ClassSources, fixed?: WordVectorSource) {
    this.#fixed = fixed && new VocabularyVectors(fixed);
    const columns = [...new Set(templates.flat().map(({ name }) => name))];
    this.table = new TokenAttributes(columns, sources);
    this.templates = templates;
    this.#roots = templates.map((template) => -1 - templates.indexOf(template));
    this.#distances = templates.map((tests) => tests.map(({ name, offset }) => this.table.distance(name, offset)));
  }

  /** One more than the greatest feature. */
  get size(): number {
    return this.#attributes.length;
  }

  /** Leaves the text's tokens in `table`. */
  read(document: Document): Matches {
    const { cells, tokens } = this.table.read(document);
    const features = new Int32Array((tokens.count + 1) * this.templates.length);
    for (let position = 0, at = 0; position <= tokens.count; position++) {
      const row = this.table.row(position);
      for (let template = 0; template < this.templates.length; template++) {
        const distances = this.#distances[template]!;
        let feature = this.#roots[template]!;
        for (let test = 0; test < distances.length && feature !== 0; test++) {
          const attribute = cells[row + distances[test]!]!;
          feature = attribute === 0 ? 0 : this.#extend(feature, attribute);
        }
        features[at++] = feature;
        this.counts[feature]!++;
      }
    }
    const words = tokens.words.slice(0, tokens.count).map((word) => tokens.vocabulary.folded(word));
    return {
      tokenCount: tokens.count,
      features,
      words,
      vectors: document.vectors && tokenVectors(document.vectors, tokens),
      fixedVectors: this.#fixed?.of(tokens),
    };
  }

  /** Marks all the features so far as those of the examples, which `hideRare` leaves alone. */
  endExamples(): void {
    this.#owners = new Int32Array(this.size).fill(SEVERAL);
  }

  /**
   * Takes out of some documents every feature that only one of them has, but for single words that are `shared`
   * beyond them. So a model holds nothing of one untagged document, and can't learn made-up copies by heart.
   */
  hideRare(documents: readonly Matches[], shared: ReadonlySet<string> = new Set()): void {
    const owners = withRoom(this.#owners, this.size);
    documents.forEach(({ features }, index) => {
      for (let at = 0; at < features.length; at++) {
        const owner = owners[features[at]!]!;
        if (owner !== index + 1) owners[features[at]!] = owner === 0 ? index + 1 : SEVERAL;
      }
    });
    for (let feature = 1; feature < this.size; feature++) {
      if (owners[feature]! <= 0) continue;
      const { name, value } = this.table.tests[this.#attributes[feature]!]!;
      owners[feature] = this.#earlier[feature]! < 0 && name === "word" && shared.has(value) ? SEVERAL : 0;
    }
    for (const { features } of documents)
      for (let at = 0; at < features.length; at++) if (owners[features[at]!] === 0) features[at] = 0;
    this.#owners = owners;
  }

  /** How many times over a feature counts wherever it matches. */
  copiesOf(feature: number): number {
    const root = -1 - this.#templateOf(feature);
    return this.#roots.filter((other) => other === root).length;
  }

  #templateOf(feature: number): number {
    return feature < 0 ? -1 - feature : this.#templateOf(this.#earlier[feature]!);
  }

  /** Whether all the classes that a feature tests pass. */
  testsOnly(feature: number, isAllowed: (name: string) => boolean): boolean {
    return this.templates[this.#templateOf(feature)]!.every(({ name }) => isAllowed(name));
  }

  patternOf(feature: number): Pattern {
    const attributes: number[] = [];
    for (let part = feature; part > 0; part = this.#earlier[part]!) attributes.unshift(this.#attributes[part]!);
    const template = this.templates[this.#templateOf(feature)]!;
    return patternOf(
      attributes.map((attribute, n) => ({ ...this.table.tests[attribute]!, offset: template[n]!.offset })),
    );
  }

  #extend(earlier: number, attribute: number): number {
    const feature = this.#numbers.intern(earlier, attribute);
    if (feature === this.#attributes.length) {
      this.#earlier.push(earlier);
      this.#attributes.push(attribute);
      this.counts.push(0);
    }
    return feature;
  }
}
