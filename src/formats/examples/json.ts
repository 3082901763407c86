import { parseJsonRecords } from "../documents/json.js";
import { columnsOf, SAMPLE_SIZE } from "../documents/records.js";
import { checkExampleCount } from "../files/limits.js";
import { listColumns } from "../tables/columns.js";
import { doccanoFormat } from "./doccano.js";
import { type Example, type ExampleOptions, warnAt } from "./example.js";
import { jsonLinesFormat } from "./json-lines.js";
import { labelStudioFormat, labelStudioMinFormat } from "./label-studio.js";
import { prodigyFormat } from "./prodigy.js";

/** The more particular a format's marks, the earlier it is tried. */
const JSON_FORMATS = [labelStudioFormat, prodigyFormat, jsonLinesFormat, labelStudioMinFormat, doccanoFormat];

/** The tagged documents in some JSON or JSON Lines, whichever tool wrote it. */
export function parseJsonExamples(source: string, file: string, options: ExampleOptions): Example[] {
  const records = parseJsonRecords(source, file);
  checkExampleCount(records.length, file);
  const format = JSON_FORMATS.find((candidate) => records.some(({ record }) => candidate.recognises(record)));
  if (format) return format.read(records, file, options);
  if (records.length > 0) {
    const keys = listColumns(columnsOf(records.slice(0, SAMPLE_SIZE).map(({ record }) => record)));
    warnAt(options, { file }, `No record has "spans", or another tool's tags. Their keys are ${keys}.`);
  }
  return [];
}
