import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDisputed, type SettledRule, settleJudgements } from "../../../evaluate/topics/judges.js";
import {
  checkOutput,
  chooseOutputFormat,
  type Row,
  readSeeds,
  type TableOptions,
  writeTable,
} from "../../../formats/index.js";
import { readJudgements, writeJudgeSheet } from "../../../formats/judge-sheets.js";
import type { RunOptions } from "../../../run/run-task.js";
import { digestDocuments } from "../../../run/topic-files.js";
import { InputError } from "../../../text/input-error.js";
import { counted } from "../../../text/wording.js";
import { bestRules } from "../../../topics/model.js";
import { note, runReports, warn } from "../../report.js";
import { chooseTopics, percent, readTopicModel, withExamples } from "./shared.js";

type Sheets = readonly [first: string, second: string];

interface WriteOptions {
  readonly model: string;
  readonly topics?: readonly string[];
  readonly top: number;
}

interface ScoreOptions extends RunOptions, TableOptions {
  readonly examples?: readonly string[];
}

const COLUMNS = ["topic", "pattern", "first judge", "second judge", "relevant", "counterexample"];

export async function writeSheets(sheets: Sheets, inputs: readonly string[], options: WriteOptions): Promise<void> {
  checkTwo(sheets);
  for (const file of sheets) {
    chooseOutputFormat({ output: file });
    if (!existsSync(file)) continue;
    const problem = "This file exists, and may hold a judge's work.";
    throw new InputError("sheet-exists", { file, problem, fix: "Give another name, or remove it." });
  }
  const model = await withExamples(await readTopicModel(options.model), inputs);
  const rules = chooseTopics(options.topics, model.topics).flatMap((topic) => bestRules(model, topic, options.top));
  for (const file of sheets) await writeJudgeSheet(rules, file);
  note(`Wrote ${counted(rules.length, "rule")} to each sheet. Each judge, alone, puts yes or no under "relevant".`);
}

export async function scoreSheets(sheets: Sheets, options: ScoreOptions): Promise<void> {
  const { examples = [] } = options;
  checkTwo(sheets);
  await checkOutput(options.output, [...sheets, ...examples]);
  const judged = await readJudgements(sheets);
  const disputes = judged.filter(isDisputed).length;
  if (disputes > 0 && examples.length === 0) {
    const problem = `The judges disagree on ${counted(disputes, "rule")}, which only labelled documents can settle.`;
    throw new InputError("needs-labelled", { problem, fix: "Give them with --examples." });
  }
  const labelled = disputes > 0 ? await readSeeds(examples, { ...options, onWarning: warn }) : [];
  const digests = await digestDocuments(labelled, { ...options, ...runReports("Parsing") });
  const { rules, agreement, kappa, precision } = settleJudgements(judged, digests);
  await writeTable(COLUMNS, rules.map(rowOf), options);
  note(
    `Agreement: ${percent(agreement).toFixed(1)}% of ${counted(rules.length, "rule")} (kappa ${kappa?.toFixed(2) ?? "undefined"}).`,
  );
  note(
    `Precision: ${percent(precision).toFixed(1)}%, with ${counted(disputes, "disagreement")} settled by the strict rule.`,
  );
}

function checkTwo([first, second]: Sheets): void {
  if (resolve(first) !== resolve(second)) return;
  throw new InputError("same-sheet", {
    file: first,
    problem: "Both judges have this sheet.",
    fix: "Name one for each.",
  });
}

function rowOf({ topic, pattern, verdicts, relevant, counterexample }: SettledRule): Row {
  return [topic, pattern, ...[...verdicts, relevant].map((verdict) => (verdict ? "yes" : "no")), counterexample];
}
