import type { Evaluation } from "../../../evaluate/fields/index.js";
import { MEASURES } from "../../../evaluate/fields/scores.js";
import {
  confidenceTable,
  curveTable,
  MISTAKE_NAMES,
  methodSentence,
  outlookSentence,
  type ReportTable,
  scoreTable,
} from "../../../evaluate/fields/wording.js";
import { counted } from "../../../text/wording.js";
import { tableLines } from "../../print.js";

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
    ...(outlook ? [curveTable(evaluation)] : []),
  ];
  return [
    ...tables.flatMap(({ title, columns, rows }) => [title, ...tableLines(columns, rows, output), ""]),
    methodSentence(evaluation),
    ...notes,
    ...(outlook ? [outlook] : []),
  ];
}
