import { Extractor } from "../fields/extractor.js";
import type { FieldModel } from "../fields/model.js";
import { readExamples, type WriteOptions } from "../formats/index.js";
import { projectFile, readManifest } from "../formats/project/index.js";
import { loadModel, loadRules, shippedKnowledge, withCurrentExamples } from "../run/model-files.js";
import type { ExtractorCall } from "./options.js";
import { warn } from "./report.js";

/** A model with the examples that a call gives for it to cite. A spreadsheet's are looked for among the `documents`. */
export async function withPassages(
  model: FieldModel,
  examples: readonly string[] | undefined,
  documents: readonly string[],
): Promise<FieldModel> {
  if (!examples) return model;
  return { ...model, wholeExamples: (await readExamples(examples, { documents, onWarning: warn })).documents };
}

/** The extractor that a call names, for use on this thread. */
export async function openExtractor(
  { model, rules, minConfidence }: ExtractorCall,
  examples?: readonly string[],
): Promise<Extractor> {
  const loaded = model === undefined ? undefined : await loadModel(model);
  const saved = loaded && (await withCurrentExamples(loaded, () => [], { onWarning: warn }));
  const extractor = new Extractor(saved && (await withPassages(saved, examples, [])), {
    rules: rules === undefined ? undefined : await loadRules(rules),
    minConfidence,
    knowledge: shippedKnowledge,
  });
  extractor.warnings.forEach(warn);
  return extractor;
}

/** The file of the user's rules: the one that `--rules` names, or else that of a tagging project among the examples. */
export async function rulesFileOf(
  rules: string | undefined,
  examples: readonly string[] = [],
): Promise<string | undefined> {
  let file = rules;
  for (const path of examples) file ??= await projectFile(path, "rules");
  return file;
}

type FieldOptions = Pick<WriteOptions, "types" | "single">;

/** The types and single fields that a call names, or else those that were set in a tagging project among its examples. */
export async function fieldSettingsOf(
  call: FieldOptions & { readonly examples?: readonly string[] | undefined },
  fields: readonly string[],
): Promise<FieldOptions> {
  const projects = await Promise.all((call.examples ?? []).map(readManifest));
  const settings = projects.flatMap((project) => project?.settings ?? []).filter(({ field }) => fields.includes(field));
  return {
    types: call.types?.length
      ? call.types
      : settings.flatMap(({ field, type }) => (type ? [[field, type] as const] : [])),
    single: call.single?.length ? call.single : settings.filter(({ single }) => single).map(({ field }) => field),
  };
}
