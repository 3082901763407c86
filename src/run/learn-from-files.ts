import { type EvaluateOptions, type Evaluation, evaluate, scoreModel } from "../evaluate/fields/index.js";
import type { Extractor } from "../fields/extractor.js";
import { type LearnOptions, learn } from "../fields/learn/index.js";
import { meaningHint } from "../fields/learn/meaning-hint.js";
import { suggest } from "../fields/learn/suggest.js";
import { slipWarning } from "../fields/learn/token-splits.js";
import { valuesOf } from "../fields/learn/training-set.js";
import type { FieldModel } from "../fields/model.js";
import { carryExamples } from "../formats/examples/current-text.js";
import { type ExampleOptions, readExamples } from "../formats/index.js";
import type { Document, TaggedDocument } from "../text/document.js";
import { encoderFor, type MeaningOptions, withMeaning } from "./encoder/meaning.js";
import { shippedKnowledge } from "./model-files.js";
import type { RunOptions } from "./run-task.js";
import { type Sample, sampleDocuments } from "./sample.js";

/** More untagged text than this teaches nothing more, and takes longer. */
export const FIELD_SAMPLE = { maxDocuments: 20_000, maxCharacters: 4_000_000 } as const;

export interface LearnFromFilesOptions
  extends LearnOptions,
    MeaningOptions,
    ExampleOptions,
    Pick<RunOptions, "jobs" | "onProblem"> {
  /** Files, folders or globs of tagged documents. */
  readonly examples: readonly string[];
  /** Told how far the reading has got; `onProgress` follows the learning. */
  readonly onReading?: RunOptions["onProgress"];
  /** Keeps what a second pass over `sample.corpus` needs, such as what came through a pipe. @internal */
  readonly twice?: boolean;
}

export interface Learned {
  readonly model: FieldModel;
  /** The documents that it was learned from, besides its examples. */
  readonly sample: Sample;
  /** Says that an encoder would probably help, if none was used and one would. */
  readonly hint: string | undefined;
}

/** The examples, of which there may be none, and a sample of the documents with the examples' tags taken out. */
export async function readForLearning(
  inputs: readonly string[],
  options: LearnFromFilesOptions,
): Promise<{ examples: TaggedDocument[]; tagNames: string[]; sample: Sample }> {
  const exclude = [...(options.exclude ?? [])];
  const onIndexSheet = (file: string): number => exclude.push(file);
  const { documents: examples, tagNames } =
    options.examples.length > 0
      ? await readExamples(options.examples, { ...options, documents: inputs, onIndexSheet })
      : { documents: [], tagNames: [] };
  const reading = { ...options, exclude, removeTags: tagNames, onProgress: options.onReading };
  const sample = await sampleDocuments(inputs, { ...reading, ...FIELD_SAMPLE });
  // An example's file that has been renamed can be known only by its text.
  return { examples: carryExamples(examples, sample.documents).map(({ example }) => example), tagNames, sample };
}

/**
 * Learns from the examples and a seeded sample of the documents, with the shipped weights.
 *
 * @example
 * const { model } = await learnFromFiles(["notices/"], { examples: ["tagged/"] });
 */
export async function learnFromFiles(inputs: readonly string[], options: LearnFromFilesOptions): Promise<Learned> {
  const { examples, tagNames, sample } = await readForLearning(inputs, options);
  const settings = { knowledge: shippedKnowledge, ...options, tagNames };
  const { view, ...encoded } = await withMeaning(examples, sample.documents, settings);
  const model = learn(encoded.examples, encoded.documents, { ...settings, view });
  const warning = slipWarning(model);
  if (warning) options.onWarning?.(warning);
  return { model, sample, hint: view || options.method === "tplex" ? undefined : meaningHint(examples) };
}

/**
 * The documents whose tags would teach the most, the best first.
 *
 * @example
 * const next = await suggestFromFiles(["notices/"], 5, { examples: ["tagged/"] });
 */
export async function suggestFromFiles(
  inputs: readonly string[],
  count: number,
  options: Partial<LearnFromFilesOptions> = {},
): Promise<Document[]> {
  const { examples, sample } = await readForLearning(inputs, { ...options, examples: options.examples ?? [] });
  const settings = { knowledge: shippedKnowledge, ...options };
  // Without tags an encoder has nothing to add. With them, the choice is among the documents that it has read.
  if (examples.every((example) => valuesOf(example).length === 0))
    return suggest(sample.documents, examples, count, settings);
  const { view, ...encoded } = await withMeaning(examples, sample.documents, settings);
  const read = encoded.documents.filter(({ vectors }) => vectors);
  const pile = read.length >= count + examples.length ? read : encoded.documents;
  return suggest(pile, encoded.examples, count, { ...settings, view });
}

export interface EvaluateFilesOptions extends Omit<LearnFromFilesOptions, "examples" | "twice">, EvaluateOptions {
  /** Untagged documents to learn from too, and those that a spreadsheet names. */
  readonly documents?: readonly string[] | undefined;
  /** Scores this against the tagged documents, and learns nothing. */
  readonly extractor?: Extractor | undefined;
  /** Told if an encoder would probably help. */
  readonly onHint?: ((hint: string) => void) | undefined;
}

/** Above this F1, an encoder is not worth suggesting. */
const GOOD_ENOUGH = 0.9;

/**
 * Scores each tagged document with a model learned from the others, with the shipped weights.
 *
 * @example
 * const { overall } = await evaluateFiles(["tagged/"], { documents: ["notices/"] });
 */
export async function evaluateFiles(
  tagged: readonly string[],
  options: EvaluateFilesOptions = {},
): Promise<Evaluation> {
  const { extractor, documents = [] } = options;
  if (extractor) {
    const { documents: examples } = await readExamples(tagged, options);
    return scoreModel(extractor, await (await encoderFor(extractor, options))(examples));
  }
  const { examples, sample } = await readForLearning(documents, { ...options, examples: tagged });
  const settings = { knowledge: shippedKnowledge, ...options };
  const { view, ...encoded } = await withMeaning(examples, sample.documents, settings);
  const evaluation = evaluate(encoded.examples, encoded.documents, { ...settings, view });
  const hint = view || evaluation.overall.exact.f1.value > GOOD_ENOUGH ? undefined : meaningHint(examples);
  if (hint) options.onHint?.(hint);
  return evaluation;
}
