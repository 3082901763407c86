import { Extractor } from "../fields/extractor.js";
import { projectFile } from "../formats/project/index.js";
import { loadModel, loadRules, shippedKnowledge } from "../run/model-files.js";
import type { ExtractorCall } from "./options.js";
import { warn } from "./report.js";

/** The extractor that a call names, for use on this thread. */
export async function openExtractor({ model, rules, minConfidence }: ExtractorCall): Promise<Extractor> {
  const extractor = new Extractor(model === undefined ? undefined : await loadModel(model), {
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
