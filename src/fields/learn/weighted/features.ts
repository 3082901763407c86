import { PairMap } from "../../../numeric/pair-map.js";
import { TokenAttributes } from "../../../text/attributes.js";
import { USAGE_CLASSES } from "../../../text/classes/known-words.js";
import type { ClassSources } from "../../../text/classes/token-class.js";
import type { Document } from "../../../text/document.js";
import { type Pattern, patternOf } from "../../pattern.js";
import type { Template } from "./templates.js";

/** A text as the patterns that match at each position, from before the first token to after the last. */
export interface Matches {
  readonly tokenCount: number;
  /** At `position * templates + template`: the number of the pattern, or 0 for none. */
  readonly features: Int32Array;
  /** Each token's word, in any letter case. */
  readonly words: Int32Array;
}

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

  constructor(templates: readonly Template[], sources: ClassSources) {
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
    return { tokenCount: tokens.count, features, words };
  }

  /** How many times over a feature counts wherever it matches. */
  copiesOf(feature: number): number {
    const root = -1 - this.#templateOf(feature);
    return this.#roots.filter((other) => other === root).length;
  }

  #templateOf(feature: number): number {
    return feature < 0 ? -1 - feature : this.#templateOf(this.#earlier[feature]!);
  }

  /** Whether a feature's meaning lies in its name, and not in a list of words that the model would have to hold. */
  isSelfContained(feature: number): boolean {
    return this.templates[this.#templateOf(feature)]!.every(
      ({ name }) => !USAGE_CLASSES.some((usage) => usage.name === name),
    );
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
