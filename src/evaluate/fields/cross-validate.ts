import { type ExtractOptions, Extractor } from "../../fields/extractor.js";
import { type LearnOptions, learn } from "../../fields/learn/index.js";
import { prepareExamples } from "../../fields/learn/training-set.js";
import type { Fold } from "../../numeric/folds.js";
import { bareDocument, compareText, type Document, type TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { makeFolds } from "../folds.js";
import { assess, type Evaluation } from "./evaluation.js";
import { mark, type Trial, wantedValues } from "./outcomes.js";
import { curveSizes, outlookOf, scoreboard } from "./scores.js";

export interface EvaluateOptions extends LearnOptions, ExtractOptions {
  /** Into how many parts the examples are dealt. By default 5. */
  readonly folds?: number | undefined;
  /** With `false`, there is no learning curve, and so a quarter as many models to learn. */
  readonly curve?: boolean | undefined;
  /** Given what is known so far: the scores after each fold, and then the curve after each further point. */
  readonly onInterim?: ((evaluation: Evaluation) => void) | undefined;
}

/** The trials of models that each learned from `size` documents. */
interface Round {
  readonly size: number;
  readonly trials: readonly Trial[];
}

const DEFAULT_FOLDS = 5;

/**
 * Estimates how well these examples teach: each is scored by a model that was learned without its tags.
 * `documents` are the untagged ones, which help as they do in `learn`.
 *
 * @example
 * evaluate(examples, documents).overall.exact.f1 // { value: 0.84, low: 0.69, high: 0.93 }
 */
export function evaluate(
  examples: readonly TaggedDocument[],
  documents: readonly Document[] = [],
  options: EvaluateOptions = {},
): Evaluation {
  const { outline, examples: tagged } = prepareExamples(examples, [], options);
  const { fields } = outline;
  const folds = makeFolds(tagged, options.folds ?? DEFAULT_FOLDS, options.seed ?? 0);
  if (folds.length < 2) {
    throw new InputError("too-few-examples", {
      problem: "Evaluating needs two different tagged documents, one to learn from and one to score.",
      fix: "Tag a few more.",
    });
  }
  const most = Math.round((tagged.length * (folds.length - 1)) / folds.length);
  const sizes = options.curve === false ? [most] : curveSizes(most);
  const models = sizes.length * folds.length;
  const rounds: Round[] = [];
  for (const [halvings, size] of sizes.entries()) {
    // The headline score and the outlook's doubling need full models. The curve's earlier points only show its shape.
    const quick = options.quick || halvings > 1;
    const trials: Trial[] = [];
    rounds.unshift({ size, trials });
    for (const [index, fold] of folds.entries()) {
      const onProgress = (done: number, total: number): void =>
        options.onProgress?.(halvings * folds.length + index + (0.99 * done) / total, models);
      const settings = { ...options, fields, quick, onProgress };
      trials.push(...tryFold(fold, size === most ? Infinity : size, [...documents, ...tagged], settings));
      // A point of the curve is comparable with the others only when it has the same documents.
      if (halvings === 0 || index === folds.length - 1) options.onInterim?.(summarise(rounds, fields, folds.length));
    }
  }
  options.onProgress?.(models, models);
  return summarise(rounds, fields, folds.length);
}

/** `rounds` go from the smallest size up. */
function summarise(rounds: readonly Round[], fields: readonly string[], folds: number): Evaluation {
  const sorted = rounds.map(({ trials }) =>
    trials.toSorted(
      (a, b) => compareText(a.document.id, b.document.id) || compareText(a.document.text, b.document.text),
    ),
  );
  const marked = sorted.map((trials) => trials.map((trial) => mark(trial, fields)));
  return {
    ...assess(sorted.at(-1)!, fields),
    folds,
    curve: marked.map((round, index) => ({ documents: rounds[index]!.size, ...scoreboard(round, fields) })),
    ...(marked.length > 1 && { outlook: outlookOf(marked.at(-2)!, marked.at(-1)!, fields) }),
  };
}

/** The held-out documents are among the untagged ones, as the documents of a real run are, but without their tags. */
function tryFold(
  { training, heldOut }: Fold<TaggedDocument>,
  size: number,
  documents: readonly Document[],
  options: EvaluateOptions & { readonly fields: readonly string[] },
): Trial[] {
  const examples = training.slice(0, size);
  const fields = options.fields.filter((field) => examples.some((example) => wantedValues(example, field).length > 0));
  const untagged = documents.map(bareDocument);
  const model = fields.length > 0 ? learn(examples, untagged, { ...options, fields }) : undefined;
  const extractor = new Extractor(model, options);
  return heldOut.map((document) => ({ document, found: extractor.extract(document) }));
}
