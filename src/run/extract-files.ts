import { type ExtractOptions, Extractor } from "../fields/extractor.js";
import { unfamiliarity } from "../fields/familiarity.js";
import { checkFields, type FieldModel } from "../fields/model.js";
import { checkOutput, openResults, type ResultCheckpoint, resultLayout, type WriteOptions } from "../formats/index.js";
import { type Inputs, openCorpus } from "./corpus.js";
import { shippedKnowledge } from "./model-files.js";
import { COUNTS } from "./tasks/extract.js";
import type { Summary } from "./write-task.js";
import { type WriteTaskOptions, writeTask } from "./write-task.js";

export interface ExtractFilesOptions extends Omit<ExtractOptions, "knowledge">, WriteOptions, WriteTaskOptions {
  /** Writes only these of the fields, in this order. */
  readonly fields?: readonly string[] | undefined;
}

export interface ExtractSummary extends Pick<Summary, "documents" | "unreadable" | "incomplete"> {
  /** For each field, how many documents have it. */
  readonly withField: ReadonlyMap<string, number>;
  /** How many documents were read and gave no value at all. */
  readonly withNothing: number;
}

/**
 * Streams files through a model, the user's rules or both, into `options.output` or else standard output.
 *
 * @example
 * const { documents } = await extractFiles(["notices/"], model, { output: "table.xlsx" });
 */
export async function extractFiles(
  inputs: Inputs,
  model: FieldModel | undefined,
  options: ExtractFilesOptions = {},
): Promise<ExtractSummary> {
  const { rules, minConfidence, onWarning } = options;
  if (!("batches" in inputs)) await checkOutput(options.output, inputs);
  // Without rules there is nothing to check, and no need to compile the model here as well as in the task.
  const known =
    model && !rules ? { ...model, warnings: [] } : new Extractor(model, { rules, knowledge: shippedKnowledge });
  for (const warning of known.warnings) onWarning?.(warning);
  const fields = [...new Set(options.fields ?? known.fields)];
  checkFields(fields, known.fields);

  const corpus = await openCorpus(inputs, { removeTags: model?.tagNames, ...options });
  const layout = await resultLayout(fields, options, { files: corpus.files, examples: model?.examples });
  const setup = { model, rules, minConfidence, layout };
  const { hasPages, kept, ...chosen } = layout;
  const { documents, unreadable, incomplete, counts } = await writeTask(
    "extract",
    setup,
    corpus,
    { ...options, derived: { asked: { ...setup, layout: { ...chosen, output: undefined } }, added: [hasPages, kept] } },
    (resumeFrom: ResultCheckpoint | undefined) => openResults(layout, { resumeFrom, onWarning }),
  );
  const count = (name: string): number => counts.get(name) ?? 0;
  const tally = { words: count(COUNTS.words), usual: count(COUNTS.usualWords) };
  const unfamiliar = model?.usualWords && unfamiliarity(model.usualWords, tally);
  if (unfamiliar) onWarning?.(unfamiliar);
  const withField = new Map(fields.map((field) => [field, count(COUNTS.withField(field))]));
  return { documents, unreadable, incomplete, withField, withNothing: count(COUNTS.withNothing) };
}
