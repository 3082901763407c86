export { writeExamples } from "./convert.js";
export { type Batch, openBatch, readAllDocuments, readBatches, readDocuments } from "./documents/batches.js";
export { checkOutput, listInputs } from "./documents/inputs.js";
export type { ReadOptions, SourceDocument } from "./documents/source.js";
export type { ExampleOptions } from "./examples/example.js";
export { formatTaggedLine } from "./examples/json-lines.js";
export { type Examples, parseTaggedLines, readExamples } from "./examples/read.js";
export { readSeeds, type Seed } from "./examples/seeds.js";
export { type InputFile, keepStandardInput } from "./files/bytes.js";
export { readTextFile } from "./files/decode.js";
export { type Output, openOutput, type Sink, saveFile } from "./files/output.js";
export { openResults, type ResultCheckpoint, resultFormatter } from "./results/format.js";
export {
  type Result,
  type ResultChunk,
  type ResultLayout,
  type RowTally,
  resultLayout,
  type WriteOptions,
} from "./results/layout.js";
export { resultBytes } from "./results/whole.js";
export type { Cell, Row } from "./tables/cell.js";
export { readTable, type Table } from "./tables/read.js";
export {
  chooseOutputFormat,
  openTable,
  type TableOptions,
  tableBytes,
  writeTable,
} from "./tables/write.js";
