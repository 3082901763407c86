import { shortenedFields } from "../fields/checks/profile.js";
import { type ExtractOptions, Extractor } from "../fields/extractor.js";
import { checkFields, type FieldModel } from "../fields/model.js";
import {
  checkOutput,
  type InputFile,
  openResults,
  type ResultCheckpoint,
  type RowTally,
  resultLayout,
  type WriteOptions,
} from "../formats/index.js";
import { counted, withCommas } from "../text/wording.js";
import { type Inputs, openCorpus } from "./corpus.js";
import type { EncoderChoice } from "./encoder/meaning.js";
import { shippedKnowledge, withCurrentExamples } from "./model-files.js";
import { COUNTS, type ExtractSetup } from "./tasks/extract.js";
import type { Summary } from "./write-task.js";
import { type WriteTaskOptions, writeTask } from "./write-task.js";

export interface ExtractFilesOptions
  extends Omit<ExtractOptions, "knowledge">,
    WriteOptions,
    WriteTaskOptions,
    EncoderChoice {
  /** Writes only these of the fields, in this order. */
  readonly fields?: readonly string[] | undefined;
}

export interface ExtractSummary extends Pick<Summary, "documents" | "unreadable" | "incomplete">, Readonly<RowTally> {
  /** For each field, how many documents have it. */
  readonly withField: ReadonlyMap<string, number>;
  /** How many documents were read and gave no value at all. */
  readonly withNothing: number;
}

/** Checks the options against the model, and gives all that a thread needs to apply it. */
export async function extractSetup(
  model: FieldModel | undefined,
  files: readonly InputFile[],
  options: ExtractFilesOptions,
): Promise<ExtractSetup> {
  const { rules, minConfidence, onWarning } = options;
  // Without rules there is nothing to check, and no need to compile the model here as well as in the task.
  const known =
    model && !rules ? { ...model, warnings: [] } : new Extractor(model, { rules, knowledge: shippedKnowledge });
  for (const warning of known.warnings) onWarning?.(warning);
  const fields = [...new Set(options.fields ?? known.fields)];
  checkFields(fields, known.fields);

  const layout = await resultLayout(fields, options, {
    shortened: shortenedFields(model),
    files,
    repeated: model?.repeatedFields,
    model,
  });
  if (!model?.meaning) return { model, rules, minConfidence, layout };
  // Here, so that it is fetched once, and not by each thread.
  const { encoder, jobs } = options;
  await (await import("./encoder/load.js")).loadEncoderOf(model.meaning.encoder, "words", encoder, options);
  return { model, rules, minConfidence, layout, encoding: { encoder, jobs } };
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
  const { onWarning } = options;
  if (!("batches" in inputs)) await checkOutput(options.output, inputs);
  const corpus = await openCorpus(inputs, { removeTags: model?.tagNames, ...options });
  // A model that comes with an open corpus has just been learned.
  const isStored = model && !("batches" in inputs);
  const current = isStored
    ? await withCurrentExamples(model, () => corpus.files, { ...options, ...corpus.reading })
    : model;
  const setup = await extractSetup(current, corpus.files, options);
  const { layout } = setup;
  const rows = { rows: 0, rowsToCheck: 0 };
  const onFinished = (tally: RowTally): unknown => Object.assign(rows, tally);
  const { hasPages, kept, ...chosen } = layout;
  const { documents, unreadable, incomplete, counts } = await writeTask(
    "extract",
    setup,
    corpus,
    {
      ...options,
      derived: {
        asked: { ...setup, encoding: undefined, layout: { ...chosen, output: undefined } },
        added: [hasPages, kept],
      },
    },
    (resumeFrom: ResultCheckpoint | undefined) => openResults(layout, { resumeFrom, onWarning, onFinished }),
  );
  const count = (name: string): number => counts.get(name) ?? 0;
  const unlike = count(COUNTS.unlike);
  // A few in any pile are unusual, and `check` has marked them.
  if (unlike > documents / 10) {
    const some = `${withCommas(unlike)} of ${counted(documents, "document")} ${unlike === 1 ? "looks" : "look"}`;
    onWarning?.(
      `${some} unlike those that the model learned from. Check the results, or add a few such to the examples.`,
    );
  }
  const withField = new Map(layout.fields.map((field) => [field, count(COUNTS.withField(field))]));
  return { documents, unreadable, incomplete, ...rows, withField, withNothing: count(COUNTS.withNothing) };
}
