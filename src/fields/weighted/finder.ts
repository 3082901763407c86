import type { Knowledge } from "../../text/classes/token-class.js";
import { compareSpans } from "../../text/document.js";
import type { Candidate, Finder, WeightedModel } from "../model.js";
import { Scorer } from "../scorer.js";
import { Chooser } from "./choose.js";
import { confidenceOf } from "./confidence.js";
import { Decoder } from "./decoder.js";
import type { Segments } from "./segments.js";
import { inWindows, WINDOW } from "./windows.js";

/** Applies a model of the default learner. */
export class WeightedFinder implements Finder {
  /** Holds the tokens and matches of the last text. */
  readonly scorer: Scorer;
  readonly #model: WeightedModel;
  readonly #decoder: Decoder;
  readonly #chooser: Chooser;
  readonly #wordAt = (token: number): number => {
    const { vocabulary, words } = this.scorer.table.tokens;
    return vocabulary.folded(words[token]!);
  };

  constructor(model: WeightedModel, knowledge?: Knowledge) {
    const { fields, overlaps, priors, threshold } = model;
    const keyOf = (a: number, b: number): number => Math.min(a, b) * fields.length + Math.max(a, b);
    const pairs = new Set(overlaps.map(([a, b]) => keyOf(fields.indexOf(a), fields.indexOf(b))));
    this.#model = model;
    this.scorer = new Scorer(model, knowledge);
    this.#decoder = new Decoder(priors, model.beam);
    this.#chooser = new Chooser(threshold, (a, b) => pairs.has(keyOf(a, b)));
  }

  find(text: string): Candidate[] {
    if (text.length <= WINDOW) return this.#find(text, true);
    return inWindows(text, (part) => this.#find(part, false)).sort(compareSpans);
  }

  /** Every span that had a chance, with whether `find` gives it. */
  weigh(text: string): (Candidate & { readonly chosen: boolean })[] {
    const weighed = inWindows(text, (part) => {
      const segments = this.#segments(part, part === text);
      const chosen = new Set(this.#chooser.choose(segments));
      return Array.from({ length: segments.count }, (_, n) => ({
        ...this.#candidate(segments, n),
        chosen: chosen.has(n),
      }));
    });
    if (this.scorer.table.tokens.text !== text) this.scorer.read(text);
    return weighed;
  }

  #find(text: string, isWhole: boolean): Candidate[] {
    const segments = this.#segments(text, isWhole);
    return this.#chooser.choose(segments).map((n) => this.#candidate(segments, n));
  }

  /** How many values a document tends to have says nothing of a part of one. */
  #segments(text: string, isWhole: boolean): Segments {
    const { scorer } = this;
    const decoder = this.#decoder;
    const segments = decoder.follow(scorer, scorer.read(text).count);
    return isWhole ? decoder.review(segments, this.#wordAt) : segments;
  }

  #candidate({ fields, firsts, afters, probabilities }: Segments, segment: number): Candidate {
    const { starts, ends } = this.scorer.table.tokens;
    const probability = Math.min(1, probabilities[segment]!);
    return {
      start: starts[firsts[segment]!]!,
      end: ends[afters[segment]! - 1]!,
      label: this.#model.fields[fields[segment]!]!,
      probability,
      confidence: confidenceOf(probability, this.#model.calibration),
    };
  }
}
