// What the terminal and the HTML report both say, so that they say it alike.

import { counted } from "../../text/wording.js";
import type { Evaluation, Mistake } from "./evaluation.js";
import { type Estimate, type Measure, type Score, type Scoreboard, SMALL_GAIN } from "./scores.js";

export interface ReportTable {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly (string | number)[])[];
}

const MEASURE_TITLES: Readonly<Record<Measure, string>> = {
  exact: "By exact span",
  overlap: "By overlap with a tag",
  cell: "By the value in the cell",
};

export const MISTAKE_NAMES: Readonly<Record<Mistake["kind"], string>> = {
  missed: "missed",
  spurious: "not tagged",
  boundary: "wrong edges",
};

export function percent(share: number): number {
  return Math.round(100 * share);
}

/** `84 (69–93)` */
export function withRange({ value, low, high }: Estimate): string {
  return `${percent(value)} (${percent(low)}–${percent(high)})`;
}

const SCORE_COLUMNS = ["tagged", "found", "right", "precision", "recall", "F1"];

function scoreCells({ tagged, found, right, precision, recall, f1 }: Score): (string | number)[] {
  return [tagged, found, right, found ? withRange(precision) : "–", tagged ? withRange(recall) : "–", withRange(f1)];
}

export function scoreTable({ overall, fields }: Scoreboard, measure: Measure): ReportTable {
  const rows = [...fields, ...(fields.length > 1 ? [{ field: "all fields", ...overall }] : [])];
  return {
    title: MEASURE_TITLES[measure],
    columns: ["field", ...SCORE_COLUMNS],
    rows: rows.map((scores) => [scores.field, ...scoreCells(scores[measure])]),
  };
}

/** None, if the documents tag no items. */
export function itemTables({ items }: Evaluation): ReportTable[] {
  return items ? [{ title: "By whole line item", columns: SCORE_COLUMNS, rows: [scoreCells(items)] }] : [];
}

export function confidenceTable({ byConfidence }: Evaluation): ReportTable {
  return {
    title: "What each minimum confidence would give, by exact span",
    columns: ["at least", ...SCORE_COLUMNS.slice(1)],
    rows: byConfidence.map((score) => [score.minConfidence.toFixed(1), ...scoreCells(score).slice(1)]),
  };
}

export function curveTable({ curve, fields }: Evaluation): ReportTable {
  return {
    title: "F1 by the number of tagged documents learned from",
    columns: ["field", ...curve.map(({ documents }) => String(documents))],
    rows: [
      ...fields.map(({ field }, index) => [
        field,
        ...curve.map((point) => percent(point.fields[index]!.exact.f1.value)),
      ]),
      ...(fields.length > 1 ? [["all fields", ...curve.map(({ overall }) => percent(overall.exact.f1.value))]] : []),
    ],
  };
}

export function methodSentence({ marked, folds }: Evaluation): string {
  const how = folds > 0 ? `, each by a model learned without its tags (${folds} folds)` : "";
  return `Scored ${counted(marked.length, "tagged document")}${how}. Figures are percentages, with their 95% range in brackets.`;
}

export function outlookSentence({ outlook, curve }: Evaluation): string | undefined {
  if (!outlook) return undefined;
  const signed = (share: number): string => `${percent(share) > 0 ? "+" : ""}${percent(share)}`;
  const { value, low, high } = outlook.gain;
  const step = `from ${curve.at(-2)!.documents} to ${curve.at(-1)!.documents} documents`;
  const change = `${step}, F1 changed by ${signed(value)} points (${signed(low)} to ${signed(high)})`;
  return {
    rising: `More tags would help: ${change}.`,
    "nearly-all": `Nearly every value in these documents is right, so only documents of another kind could teach more: ${change}.`,
    level: `More tags like these would help little: ${change}.`,
    unclear: `${value >= SMALL_GAIN ? "More tags would probably help, but it is too early to be sure" : "It is too early to tell whether more tags would help"}: ${change}.`,
  }[outlook.verdict];
}
