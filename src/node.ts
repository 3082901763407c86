/// <reference types="node" preserve="true" />
// The whole library, with what needs Node: files, threads, the queue and the shipped weights.
export {
  type ExampleOptions,
  type ReadOptions,
  readDocuments,
  readExamples,
  readSeeds,
  type SourceDocument,
  type WriteOptions,
  writeExamples,
} from "./formats/index.js";
export * from "./index.js";
export { loadEncoder, loadEncoderOf } from "./run/encoder/load.js";
export { type EncoderChoice, encoderFor, type MeaningOptions, withMeaning } from "./run/encoder/meaning.js";
export { shippedEnglish } from "./run/english.js";
export { type ExtractFilesOptions, type ExtractSummary, extractFiles } from "./run/extract-files.js";
export {
  type EvaluateFilesOptions,
  evaluateFiles,
  type LearnFromFilesOptions,
  learnFromFiles,
  suggestFromFiles,
} from "./run/learn-from-files.js";
export { loadModel, loadRules, saveModel, shippedKnowledge } from "./run/model-files.js";
export { type TopicFileOptions, topicLearnerOf } from "./run/topic-files.js";
