// The library for any platform. It touches no disk; "gleanery/node" adds files, threads and the shipped weights.

export type * from "./english/analysis.js";
export { English, findNounGroups, findTuples, formatConllu, type LoadWeights, readConllu } from "./english/index.js";
export * from "./evaluate/fields/index.js";
export { fetchWeights } from "./fetch-weights.js";
export * from "./fields/index.js";
export { brokenSums, type Identity, printIdentity } from "./fields/items/identities.js";
export { groupRecords, type Itemised, itemise, type RecordOptions } from "./fields/items/records.js";
export { knowledgeFrom } from "./fields/knowledge.js";
export type { Knowledge, WordList } from "./text/classes/token-class.js";
export type { Document, Span, TaggedDocument, Value } from "./text/document.js";
export { InputError } from "./text/input-error.js";
export * from "./topics/index.js";
