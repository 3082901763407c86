import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { keptOfExamples } from "../fields/examples.js";
import { knowledgeFrom } from "../fields/knowledge.js";
import type { FieldModel } from "../fields/model.js";
import { formatModel, parseModel } from "../fields/model-file.js";
import type { Rules } from "../fields/rules/rule.js";
import { parseRules } from "../fields/rules/rules-file.js";
import { withCurrentText } from "../formats/examples/current-text.js";
import type { InputFile, ReadOptions } from "../formats/index.js";
import { readTextFile, saveFile } from "../formats/index.js";
import { packageFile } from "../package-file.js";
import type { Knowledge } from "../text/classes/token-class.js";

/** @example const model = await loadModel("model.json"); */
export async function loadModel(file: string): Promise<FieldModel> {
  return parseModel(await readTextFile(file), file);
}

/** Replaces any older file only once the new one is whole. */
export function saveModel(file: string, model: FieldModel): Promise<void> {
  return saveFile(file, formatModel(model));
}

/** @example const rules = await loadRules("rooms.rules"); */
export async function loadRules(file: string): Promise<Rules> {
  return parseRules(await readTextFile(file), file);
}

export function loadShippedWeights(file: string): Uint8Array {
  return gunzipSync(readFileSync(packageFile(`weights/${file}`)));
}

/** The weights that ship with the package, each read from the disk when a pattern first needs it. */
export const shippedKnowledge: Knowledge = knowledgeFrom(loadShippedWeights);

/** A model of format 1 has its examples' text as an older reader gave it. This moves their tags onto today's text. */
export async function withCurrentExamples(
  model: FieldModel,
  listFiles: () => Promise<readonly InputFile[]> | readonly InputFile[],
  options: ReadOptions & { readonly onWarning?: ((message: string) => void) | undefined },
): Promise<FieldModel> {
  if (!model.wholeExamples) return model;
  return { ...model, ...keptOfExamples(await withCurrentText(model.wholeExamples, listFiles, options)) };
}
