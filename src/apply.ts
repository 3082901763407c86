// The least that applies a field model. It is built into one small file for browsers.

export { fetchWeights } from "./fetch-weights.js";
export { type ExtractOptions, Extractor } from "./fields/extractor.js";
export { knowledgeFrom } from "./fields/knowledge.js";
export type { FieldModel } from "./fields/model.js";
export { parseModel } from "./fields/model-file.js";
export { parseRules } from "./fields/rules/rules-file.js";
export type { Document, Value } from "./text/document.js";
export { InputError } from "./text/input-error.js";
