// Prepares an encoder's view of a pile. Learning itself is not asynchronous, so the documents get their vectors first.

import { principalComponents } from "../../encoder/components.js";
import type { Encoder, OnProgress } from "../../encoder/encoder.js";
import { sum } from "../../numeric/arrays.js";
import { Matrix } from "../../numeric/matrix.js";
import { type Random, seededRandom, shuffled } from "../../numeric/random.js";
import { compareDocuments, type Document, type TaggedDocument } from "../../text/document.js";
import { InputError, option } from "../../text/input-error.js";
import { Tokens } from "../../text/tokens.js";
import { createFinder } from "../extractor.js";
import type { Finder } from "../finder.js";
import { DocumentEncoder, passagesOf, SHORT_DOCUMENT, standardise } from "../meaning/encode.js";
import { type Exemplar, type MeaningView, type Projection, packNumbers } from "../meaning/model.js";
import type { LearnOptions } from "./learner.js";
import { prepareExamples, valuesOf } from "./training-set.js";
import { learnWeighted } from "./weighted/index.js";
import { SETTINGS } from "./weighted/settings.js";

/** What `learn`, `suggest` and `evaluate` take, with `view` among their options. */
export interface Encoded<D extends Document> {
  readonly examples: TaggedDocument[];
  /** All that were given. Those that will be learned from have vectors. */
  readonly documents: D[];
  readonly view: MeaningView;
}

/** Packing rounds a smaller spread to nothing. */
const LEAST_SPREAD = 0.01;
const MOST_EXEMPLARS_OF_FIELD = 40;

async function fitProjection(vectors: Matrix, encoder: Encoder, random: Random): Promise<Projection> {
  const { rows, columns, values } = vectors;
  const mean = Float32Array.from(vectors.columnSums(), (total) => total / rows);
  const squares = new Matrix(
    rows,
    columns,
    values.map((value, at) => (value - mean[at % columns]!) ** 2),
  ).columnSums();
  const spread = Float32Array.from(squares, (total) => Math.max(LEAST_SPREAD, Math.sqrt(total / rows)));
  const components = await principalComponents(
    standardise(vectors, mean, spread),
    SETTINGS.meaning.dimensions,
    encoder,
    random,
  );
  return { mean: packNumbers(mean), spread: packNumbers(spread), components: packNumbers(components.values) };
}

/** Each word of the tagged values once, but no number, which may be private and says little. */
function exemplarsOf(examples: readonly TaggedDocument[], fields: readonly string[]): Exemplar[] {
  const byField = new Map(fields.map((field) => [field, new Map<string, Exemplar>()]));
  const { dimensions } = SETTINGS.meaning;
  for (const [n, example] of examples.entries()) {
    const { starts, ends, values } = example.vectors!;
    for (const { start, end, label } of valuesOf(example)) {
      const known = byField.get(label);
      for (let row = starts.findIndex((at) => at >= start); known && row >= 0 && ends[row]! <= end; row++) {
        const word = example.text.slice(starts[row], ends[row]);
        if (!/^\p{L}/u.test(word) || known.has(word) || known.size >= MOST_EXEMPLARS_OF_FIELD) continue;
        known.set(word, {
          label,
          word,
          example: n + 1,
          vector: packNumbers(values.subarray(row * dimensions, (row + 1) * dimensions)),
        });
      }
    }
  }
  return [...byField.values()].flatMap((known) => [...known.values()]);
}

/** The words of as many passages as the projection is fitted to. */
function firstPassages(documents: readonly Document[], finder: (() => Finder) | undefined): (readonly string[])[] {
  const tokens = new Tokens();
  const passages: (readonly string[])[] = [];
  let room = SETTINGS.meaning.projectionTokens;
  for (const document of documents) {
    for (const { words } of passagesOf(document, tokens, finder)) {
      passages.push(words);
      room -= words.length;
      if (room <= 0) return passages;
    }
  }
  return passages;
}

export function checkMethod({ method }: LearnOptions): void {
  if (method !== "tplex") return;
  throw new InputError("meaning-with-tplex", {
    problem: "TPLEX learns from its own patterns alone.",
    fix: `Leave out either ${option("meaning")} or ${option("method", "tplex")}.`,
  });
}

/**
 * Encodes the examples, and as many of the documents as learning reads.
 *
 * @example
 * const { view, ...encoded } = await encodeForLearning(examples, documents, encoder);
 * learn(encoded.examples, encoded.documents, { view });
 */
export async function encodeForLearning<D extends Document>(
  examples: readonly TaggedDocument[],
  documents: readonly D[],
  encoder: Encoder,
  options: LearnOptions & { readonly onEncoding?: OnProgress | undefined } = {},
): Promise<Encoded<D>> {
  checkMethod(options);
  const set = prepareExamples(examples, [], options);
  let quick: Finder | undefined;
  const finder = (): Finder =>
    (quick ??= createFinder(
      learnWeighted(set, { knowledge: options.knowledge, quick: true }).model,
      options.knowledge,
    ));
  const tokens = new Tokens();

  const lengthOf = ({ text }: Document): number => tokens.read(text.slice(0, SETTINGS.sample.opening)).count;
  const sample: D[] = [];
  let room = (options.quick ? SETTINGS.fit.quick : 1) * SETTINGS.sample.tokens;
  for (const document of shuffled(documents.toSorted(compareDocuments), seededRandom(options.seed ?? 0))) {
    if (room <= 0) break;
    sample.push(document);
    room -= lengthOf(document);
  }
  const lengths = [...examples, ...sample].map(lengthOf);
  const selective =
    sum(lengths.filter((length) => length > SHORT_DOCUMENT)) > SETTINGS.meaning.longShare * sum(lengths);
  const words = firstPassages([...sample, ...set.examples], selective ? finder : undefined);

  options.onEncoding?.(0, examples.length + sample.length);
  const projection = await fitProjection(await encoder.words(words), encoder, seededRandom(0));
  const outline = { encoder: encoder.id, dimensions: SETTINGS.meaning.dimensions, selective, projection };
  const all = await new DocumentEncoder(outline, encoder, finder).encode<Document>(
    [...examples, ...sample],
    options.onEncoding,
  );
  const encodedExamples = all.slice(0, examples.length) as TaggedDocument[];
  const encoded = new Map(sample.map((document, n) => [document, all[examples.length + n] as D]));
  return {
    examples: encodedExamples,
    documents: documents.map((document) => encoded.get(document) ?? document),
    view: { ...outline, exemplars: exemplarsOf(encodedExamples, set.outline.fields) },
  };
}
