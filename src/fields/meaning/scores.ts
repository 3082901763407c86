import { withRoom } from "../../numeric/arrays.js";
import type { Document, Span } from "../../text/document.js";
import type { Tokens } from "../../text/tokens.js";
import type { ModelBase, NamedEvidence } from "../model.js";
import { completeScores } from "../pattern-index.js";
import type { Scorer } from "../scorer.js";
import { type MeaningModel, unpackNumbers } from "./model.js";
import { tokenVectors, VectorScorer } from "./vector-scorer.js";

/** Two words whose vectors have a smaller cosine than this are not used alike. */
const LEAST_LIKENESS = 0.3;

/** What a model's encoder adds to the scores of its patterns. */
export class MeaningScores {
  readonly width: number;
  readonly #model: MeaningModel;
  readonly #fields: readonly string[];
  readonly #scorer: VectorScorer;
  #scores = new Float32Array(0);

  constructor(model: MeaningModel, fields: readonly string[]) {
    this.#model = model;
    this.#fields = fields;
    this.#scorer = new VectorScorer(fields.length, model.dimensions, unpackNumbers(model.weights));
    this.width = this.#scorer.width;
  }

  /** The scores of both views, for the document that `patterns` has just read. */
  beside(patterns: Scorer, { vectors }: Document): Pick<Scorer, "someScoresAt"> {
    if (!vectors) return patterns;
    const { tokens } = patterns.table;
    const length = (tokens.count + 1) * this.width;
    this.#scores = withRoom(this.#scores, length).fill(0, 0, length);
    this.#scorer.addTo(this.#scores, tokenVectors(vectors, tokens));
    for (let at = 0; at < length; at += this.width) completeScores(this.#scores, at, this.#fields.length);
    return {
      someScoresAt: (position, slots, count) => {
        const scores = patterns.someScoresAt(position, slots, count);
        for (let k = 0; k < count; k++) scores[slots[k]!]! += this.#scores[position * this.width + slots[k]!]!;
        return scores;
      },
    };
  }

  /** What it adds to a span's score, with the tagged word of that field which one of the span's is used most like. */
  evidenceFor(document: Document, tokens: Tokens, span: Span): NamedEvidence | undefined {
    const field = this.#fields.indexOf(span.label);
    const [first, after] = tokens.covering(span);
    if (!document.vectors || field < 0) return undefined;
    const { rows, values } = tokenVectors(document.vectors, tokens);
    const own = rows.subarray(first, after).filter((row) => row >= 0);
    if (own.length === 0) return undefined;

    const from = Math.max(0, first - 1);
    const weight = this.#scorer.scoreOf(
      { rows: rows.subarray(from, after + 1), values },
      field,
      first - from,
      after - from,
    );

    let [best, detail] = [LEAST_LIKENESS, undefined as string | undefined];
    for (const { label, word, example, vector } of weight > 0 ? this.#model.exemplars : []) {
      if (label !== span.label) continue;
      const other = unpackNumbers(vector);
      for (const row of own) {
        const cosine = other.reduce((total, value, n) => total + value * values[row * other.length + n]!, 0);
        if (cosine > best) [best, detail] = [cosine, `«${word}» in your example ${example}`];
      }
    }
    return { name: "meaning", detail, weight };
  }
}

/** The evidence of either kind of vectors, as a clause. */
export function sayMeaning({ name, detail, weight }: NamedEvidence): string | undefined {
  if (name === "word vectors")
    return `its words and those beside it mean something ${weight > 0 ? "like" : "unlike"} those of the tagged values`;
  if (name !== "meaning") return undefined;
  return `it is ${weight > 0 ? "used" : "not used"} like ${detail ?? "the tagged values"}`;
}

/** For a listing of a model's patterns: what else adds to their scores. */
export function describeVectors({ meaning, vectorWeights }: ModelBase): string[] {
  const source = meaning
    ? `the vectors of the encoder ${meaning.encoder.name}`
    : vectorWeights && "the shipped word vectors";
  return source ? [`What the words mean counts too, by ${source}. Explaining a value shows how much.`, ""] : [];
}
