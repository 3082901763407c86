export type * from "./analysis.js";
export { readConllu } from "./conllu/read.js";
export { formatConllu } from "./conllu/write.js";
export { English } from "./english.js";
export { CensusNames, SimilarWords } from "./lexicon.js";
export { findNounGroups, findTuples } from "./tuples/tuples.js";
export type { LoadWeights } from "./weights-file.js";
