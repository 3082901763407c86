import type { Knowledge } from "../../text/classes/token-class.js";
import type { Document } from "../../text/document.js";
import { compareSpans, type Span, type Stretch } from "../../text/document.js";
import type { Finder, SpanVisitor } from "../finder.js";
import { FixedScores } from "../meaning/fixed-scores.js";
import { MeaningScores } from "../meaning/scores.js";
import type { Candidate, NamedEvidence, WeighedCandidate, WeightedModel } from "../model.js";
import { Scorer } from "../scorer.js";
import { Decoder } from "./decoder.js";
import { Chooser, type Segments } from "./segments.js";

/** A text of more characters than this is read a part at a time, so that memory does not grow with its length. */
const WINDOW = 200_000;
/** Each part is read with this much of the text on either side, so that values at its edges keep their context. */
const MARGIN = 10_000;

/**
 * What `find` gives for each part of a document, with offsets into the whole. A stretch belongs to the part that it
 * starts in. The parts have no pages.
 */
function inWindows<S extends Stretch>({ id, text, vectors }: Document, find: (part: Document) => S[]): S[] {
  const found: S[] = [];
  for (let start = 0; start < text.length; start += WINDOW) {
    const from = Math.max(0, start - MARGIN);
    const moved = (offsets: Int32Array): Int32Array => offsets.map((offset) => offset - from);
    const part = { id, text: text.slice(from, start + WINDOW + MARGIN) };
    for (const stretch of find(
      vectors ? { ...part, vectors: { ...vectors, starts: moved(vectors.starts), ends: moved(vectors.ends) } } : part,
    )) {
      if (from + stretch.start < start || from + stretch.start >= start + WINDOW) continue;
      found.push({ ...stretch, start: from + stretch.start, end: from + stretch.end });
    }
  }
  return found;
}

/** ceiling / (1 + exp(−(slope · logit(probability) + intercept))) */
export function confidenceOf(probability: number, { slope, intercept, ceiling }: WeightedModel["calibration"]): number {
  const bounded = Math.min(probability, 1 - 1e-4);
  return ceiling / (1 + Math.exp(-slope * Math.log(bounded / (1 - bounded)) - intercept));
}

/** Applies a model of the default learner. */
export class WeightedFinder implements Finder {
  readonly scorer: Scorer;
  readonly threshold: number;
  readonly #meaning: MeaningScores | undefined;
  readonly #fixed: FixedScores | undefined;
  readonly #model: WeightedModel;
  readonly #decoder: Decoder;
  readonly #chooser: Chooser;
  /** The document whose rescored segments the decoder holds. */
  #last: Document | undefined;
  readonly #wordAt = (token: number): number => {
    const { vocabulary, words } = this.scorer.table.tokens;
    return vocabulary.folded(words[token]!);
  };

  constructor(model: WeightedModel, knowledge?: Knowledge) {
    const { fields, overlaps, priors, threshold } = model;
    const keyOf = (a: number, b: number): number => Math.min(a, b) * fields.length + Math.max(a, b);
    const pairs = new Set(overlaps.map(([a, b]) => keyOf(fields.indexOf(a), fields.indexOf(b))));
    this.#model = model;
    this.threshold = threshold;
    this.#fixed = model.vectorWeights ? new FixedScores(model.vectorWeights, fields, knowledge) : undefined;
    this.scorer = new Scorer(model, knowledge, this.#fixed);
    this.#meaning = model.meaning && new MeaningScores(model.meaning, fields);
    this.#decoder = new Decoder(priors, model.beam);
    this.#chooser = new Chooser(threshold, (a, b) => pairs.has(keyOf(a, b)));
  }

  find(document: Document): Candidate[] {
    if (document.text.length <= WINDOW) return this.#chosen(this.#rescore(document));
    return inWindows(document, (part) => this.#chosen(this.#decode(part))).sort(compareSpans);
  }

  weigh(document: Document): WeighedCandidate[] {
    const { table } = this.scorer;
    if (this.#last === document && table.document === document && table.tokens.text === document.text)
      return this.#weighed(this.#decoder.segments);
    if (document.text.length <= WINDOW) return this.#weighed(this.#rescore(document));
    const weighed = inWindows(document, (part) => this.#weighed(this.#decode(part)));
    this.scorer.read(document);
    return weighed;
  }

  evidenceFor(document: Document, span: Span): NamedEvidence | undefined {
    const { tokens } = this.scorer.table;
    return this.#meaning?.evidenceFor(document, tokens, span) ?? this.#fixed?.evidenceFor(tokens, span);
  }

  revisit(document: Document, visit: SpanVisitor): void {
    const { table } = this.scorer;
    if (this.#last !== document || table.document !== document) return;
    const { count, fields, firsts, afters, probabilities } = this.#decoder.segments;
    const { starts, ends } = table.tokens;
    for (let n = 0; n < count; n++) visit(fields[n]!, starts[firsts[n]!]!, ends[afters[n]! - 1]!, probabilities[n]!);
  }

  #chosen(segments: Segments): Candidate[] {
    return this.#chooser.choose(segments).map((n) => this.#candidate(segments, n));
  }

  #weighed(segments: Segments): WeighedCandidate[] {
    const chosen = new Set(this.#chooser.choose(segments));
    return Array.from({ length: segments.count }, (_, n) => ({
      ...this.#candidate(segments, n),
      chosen: chosen.has(n),
    }));
  }

  /** Only a whole document is rescored: how many values it tends to have says nothing of a part of it. */
  #rescore(document: Document): Segments {
    const segments = this.#decoder.rescore(this.#decode(document), this.#wordAt);
    this.#last = document;
    return segments;
  }

  #decode(document: Document): Segments {
    this.#last = undefined;
    const { count } = this.scorer.read(document);
    return this.#decoder.follow(this.#meaning?.beside(this.scorer, document) ?? this.scorer, count);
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
