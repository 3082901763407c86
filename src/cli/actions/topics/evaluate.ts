import { linePlot } from "../../../evaluate/plot.js";
import {
  evaluateTopics,
  type IndirectOptions,
  type Learner,
  type LearnerResult,
} from "../../../evaluate/topics/indirect.js";
import {
  checkOutput,
  chooseOutputFormat,
  type Row,
  readSeeds,
  type Seed,
  saveFile,
  type TableOptions,
  writeTable,
} from "../../../formats/index.js";
import { countEach } from "../../../numeric/arrays.js";
import type { RunOptions } from "../../../run/run-task.js";
import { digestDocuments } from "../../../run/topic-files.js";
import { compareText } from "../../../text/document.js";
import { counted } from "../../../text/wording.js";
import { CRITERIA, type Criterion, TOPIC_METHODS, type TopicMethod } from "../../../topics/names.js";
import { note, progress, runReports, warn } from "../../report.js";
import { chooseTopics, percent } from "./shared.js";

interface Options extends RunOptions, TableOptions, Pick<IndirectOptions, "seeds" | "closed" | "seed"> {
  readonly method?: readonly TopicMethod[];
  readonly criterion?: readonly Criterion[];
  readonly topics?: readonly string[];
  readonly mostFrequent?: number;
  readonly curve?: boolean;
  readonly plot?: string;
}

const COLUMNS = ["method", "criterion", "rules", "precision", "recall", "F1", "model F1"];

export async function evaluate(inputs: readonly string[], options: Options): Promise<void> {
  const { method: methods = TOPIC_METHODS, criterion: criteria = CRITERIA, plot } = options;
  chooseOutputFormat(options);
  for (const path of [options.output, plot]) await checkOutput(path, inputs);
  const labelled = withChosenTopics(
    await readSeeds(inputs, { ...options, unlabelled: true, onWarning: warn }),
    options,
  );
  const digests = await digestDocuments(labelled, { ...options, ...runReports("Parsing") });
  const learners = methods.flatMap((method): Learner[] =>
    method === "combined" ? [{ method }] : criteria.map((criterion) => ({ method, criterion })),
  );
  const result = evaluateTopics(digests, { ...options, learners, onProgress: progress("Learning") });
  await writeTable(
    COLUMNS,
    result.learners.flatMap((learner) => rowsOf(learner, options.curve)),
    options,
  );
  if (plot !== undefined) await saveFile(plot, plotOf(result.learners));
  const how = result.folds === 1 ? "the standard split" : counted(result.folds, "fold");
  note(`Tested on ${counted(result.tested, "unseen document")}, by ${how}.`);
}

function withChosenTopics(documents: readonly Seed[], { topics, mostFrequent, closed }: Options): Seed[] {
  const known = [...countEach(documents.flatMap(({ labels }) => labels))]
    .sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))
    .map(([topic]) => topic);
  const chosen = new Set(chooseTopics(topics, known).slice(0, mostFrequent));
  return documents
    .map((document) => ({ ...document, labels: document.labels.filter((topic) => chosen.has(topic)) }))
    .filter(({ labels }) => !closed || labels.length > 0);
}

function rowsOf({ method, criterion, curve, words }: LearnerResult, wholeCurve: boolean = false): Row[] {
  return curve
    .slice(wholeCurve ? 0 : -1)
    .map(({ rules, precision, recall, f1 }) => [
      method,
      criterion,
      rules,
      ...[precision, recall, f1].map(percent),
      words && percent(words.f1),
    ]);
}

function plotOf(learners: readonly LearnerResult[]): string {
  return linePlot({
    title: "Rules alone, as the list grows",
    x: { label: "Micro recall, %" },
    y: { label: "Micro precision, %" },
    series: learners.map(({ method, criterion, curve }) => ({
      name: [method, criterion].filter(Boolean).join(", "),
      points: curve
        .filter(({ recall }) => recall > 0)
        .map(({ precision, recall }) => ({ x: percent(recall), y: percent(precision) })),
    })),
  });
}
