import { type EvaluateOptions, type Evaluation, evaluationReport } from "../../evaluate/fields/index.js";
import { MEASURES } from "../../evaluate/fields/scores.js";
import {
  confidenceTable,
  curveTable,
  itemTables,
  MISTAKE_NAMES,
  methodSentence,
  outlookSentence,
  type ReportTable,
  scoreTable,
  withRange,
} from "../../evaluate/fields/wording.js";
import { isStandardOutput } from "../../formats/files/output.js";
import { checkOutput, type ExampleOptions, saveFile } from "../../formats/index.js";
import type { MeaningOptions } from "../../run/encoder/meaning.js";
import { evaluateFiles } from "../../run/learn-from-files.js";
import { loadRules } from "../../run/model-files.js";
import { Offsets } from "../../text/offsets.js";
import { counted } from "../../text/wording.js";
import { type LearnCall, tplexPart, wordListFiles } from "../learn-options.js";
import { openExtractor, rulesFileOf } from "../model-call.js";
import type { ExtractorCall } from "../options.js";
import { printLines, tableLines } from "../print.js";
import { encoderReports, note, progress, runReports } from "../report.js";
import { readWordLists } from "./learn.js";

export interface EvaluateCall
  extends LearnCall,
    ExtractorCall,
    ExampleOptions,
    Pick<MeaningOptions, "meaning">,
    Omit<EvaluateOptions, "rules" | "onProgress"> {
  readonly rulesOnly?: boolean;
  readonly json?: boolean;
  readonly html?: boolean;
}

async function run(inputs: readonly string[], call: EvaluateCall): Promise<Evaluation> {
  const extractor = call.model !== undefined || call.rulesOnly ? await openExtractor(call) : undefined;
  const { onProgress: onReading, ...reports } = runReports("Reading");
  return evaluateFiles(inputs, {
    ...call,
    ...reports,
    ...encoderReports(),
    extractor,
    rules: extractor || call.rules === undefined ? undefined : await loadRules(call.rules),
    tplex: tplexPart(call),
    wordLists: await readWordLists(call),
    onReading,
    onProgress: progress("Evaluating"),
    onHint: note,
  });
}

export async function evaluateFields(inputs: readonly string[], call: EvaluateCall): Promise<void> {
  const { output } = call;
  const rules = await rulesFileOf(call.rules, inputs);
  const exclude = [call.model, rules, ...wordListFiles(call)].flatMap((file) => file ?? []);
  await checkOutput(output, [...inputs, ...(call.documents ?? []), ...exclude]);
  const evaluation = await run(inputs, { ...call, rules, exclude });
  const endsIn = (ending: RegExp): boolean => !call.json && !call.html && ending.test(output ?? "");
  if (call.html || endsIn(/\.html?$/i)) await saveFile(output ?? "-", evaluationReport(evaluation));
  else if (call.json || endsIn(/\.json$/i)) await saveFile(output ?? "-", evaluationJson(evaluation));
  else await printLines(evaluationLines(evaluation, output), output);
  if (!isStandardOutput(output))
    note(`F1 by exact span is ${withRange(evaluation.overall.exact.f1)}. Wrote ${output}.`);
}

/** A longer list would push the scores off the screen. */
const MOST_ROWS = 20;

function listing(noun: string, plural: string, columns: readonly string[], rows: ReportTable["rows"]): ReportTable[] {
  const cut = rows.length > MOST_ROWS ? `; the first ${MOST_ROWS} (-o report.html or --json gives all)` : "";
  return rows.length > 0
    ? [{ title: counted(rows.length, noun, plural) + cut, columns, rows: rows.slice(0, MOST_ROWS) }]
    : [];
}

export function evaluationLines(evaluation: Evaluation, output: string | undefined): string[] {
  const { mistakes, slips, notes } = evaluation;
  const outlook = outlookSentence(evaluation);
  const tables = [
    ...listing(
      "error",
      "errors",
      ["id", "field", "error", "tagged", "found", "confidence"],
      mistakes.map(({ id, label, kind, tag, found }) => [
        id,
        label,
        MISTAKE_NAMES[kind],
        tag?.text ?? "",
        found?.text ?? "",
        found?.confidence.toFixed(2) ?? "",
      ]),
    ),
    ...listing(
      "tag worth a second look",
      "tags worth a second look",
      ["id", "field", "text", "why"],
      slips.map(({ id, label, text, reason }) => [id, label, text, reason]),
    ),
    confidenceTable(evaluation),
    ...MEASURES.map((measure) => scoreTable(evaluation, measure)),
    ...itemTables(evaluation),
    ...(outlook ? [curveTable(evaluation)] : []),
  ];
  return [
    ...tables.flatMap(({ title, columns, rows }) => [title, ...tableLines(columns, rows, output), ""]),
    methodSentence(evaluation),
    ...notes,
    ...(outlook ? [outlook] : []),
  ];
}

/** All but the documents' texts, with offsets in code points and shares to four places. */
export function evaluationJson({ marked, mistakes, slips, ...scores }: Evaluation): string {
  const offsets = new Map(marked.map(({ document }) => [document.id, new Offsets(document.text)]));
  const report = {
    documents: marked.length,
    ...scores,
    mistakes: mistakes.map(({ tag, found, ...mistake }) => ({
      ...mistake,
      tag: tag && offsets.get(mistake.id)!.inCodePoints(tag),
      found: found && offsets.get(mistake.id)!.inCodePoints(found),
    })),
    slips: slips.map((slip) => offsets.get(slip.id)!.inCodePoints(slip)),
  };
  return `${JSON.stringify(report, (_, value) => (typeof value === "number" ? Number(value.toFixed(4)) : value), 2)}\n`;
}
