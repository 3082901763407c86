import { percent } from "../../../evaluate/fields/wording.js";
import { checkOutput, openTable, type TableOptions } from "../../../formats/index.js";
import { sum } from "../../../numeric/arrays.js";
import type { SetupOf } from "../../../run/batch-work.js";
import { NOT_ENGLISH, reportNotEnglish } from "../../../run/english.js";
import { encoderFor } from "../../../run/tasks/topics.js";
import type { WriteTaskOptions } from "../../../run/write-task.js";
import { counted, withCommas } from "../../../text/wording.js";
import { bestRules, decides, type TopicModel } from "../../../topics/model.js";
import { DATE_COLUMNS, EVENT_COLUMNS, LABEL_COLUMNS } from "../../../topics/tables.js";
import { printJsonLines, printLines, tableLines } from "../../print.js";
import { note, progress, runToOutput, warn } from "../../report.js";
import { chooseTopics, firstFew, readTopicModel, withExamples } from "./shared.js";

interface Options extends WriteTaskOptions, TableOptions {
  readonly model: string;
  readonly encoder?: string;
  readonly all?: boolean;
  readonly rulesOnly?: boolean;
  readonly reasons?: boolean;
  readonly topics?: readonly string[];
}

interface Totals {
  readonly documents: number;
  /** The rows that have a topic. */
  readonly rows: number;
  /** The largest topics' shares of them, in words. */
  readonly byTopic: string;
}

export async function label(inputs: readonly string[], options: Options): Promise<void> {
  const model = await readTopicModel(options.model);
  const setup = { model, encoder: options.encoder, rulesOnly: options.rulesOnly, reasons: options.reasons };
  const { documents, rows, byTopic } = await apply("label", setup, LABEL_COLUMNS, inputs, options);
  note(`${counted(documents, "document")}: ${withCommas(documents - rows)} with no topic${byTopic && `, ${byTopic}`}.`);
}

export async function events(inputs: readonly string[], options: Options): Promise<void> {
  const model = await readTopicModel(options.model);
  const setup = {
    model,
    encoder: options.encoder,
    all: options.all,
    topics: chooseTopics(options.topics, model.topics),
  };
  const { documents, rows, byTopic } = await apply("events", setup, EVENT_COLUMNS, inputs, {
    ...options,
    keepColumns: DATE_COLUMNS,
  });
  note(`${counted(rows, "event")} in ${counted(documents, "document")}${byTopic && `: ${byTopic}`}.`);
}

async function apply(
  task: "label" | "events",
  setup: SetupOf<typeof task>,
  columns: readonly string[],
  inputs: readonly string[],
  options: Options,
): Promise<Totals> {
  await checkOutput(options.output, [options.model]);
  // Here, so that an encoder is fetched once, with a progress bar, and not by each thread.
  await encoderFor(setup, progress("Fetching the encoder"));
  const { documents, counts } = await runToOutput(
    task,
    setup,
    inputs,
    { ...options, exclude: [options.model] },
    (resumeFrom: number | undefined) => openTable(columns, { ...options, resumeFrom }),
  );
  reportNotEnglish(counts.get(NOT_ENGLISH) ?? 0, documents, warn);
  const found = setup.model.topics.filter((topic) => counts.has(topic)).sort((a, b) => counts.get(b)! - counts.get(a)!);
  return {
    documents,
    rows: sum(found.map((topic) => counts.get(topic)!)),
    byTopic: firstFew(found.map((topic) => `${withCommas(counts.get(topic)!)} ${topic}`)),
  };
}

interface ListCall {
  readonly label?: readonly string[];
  readonly top?: number;
  readonly all?: boolean;
  readonly json?: boolean;
  readonly output?: string;
}

const SHOWN_FOR_EACH_TOPIC = 20;
const COLUMNS = ["pattern", "precision %", "coverage", "example"];
const LEGEND =
  "Coverage is the documents that a rule matches. Precision is the share of them that learning put in its topic.";
const MARK_LEGEND = "* A supporting rule: it finds events and explains labels, but --rules-only passes over it.";

/** Lists each topic's first rules or, as JSON Lines, the decision list in its order. */
export async function listTopicRules(saved: TopicModel, inputs: readonly string[], call: ListCall): Promise<void> {
  const model = await withExamples(saved, inputs);
  const hasExamples = model.rules.some(({ example }) => example);
  const { top = call.json || call.all ? Infinity : SHOWN_FOR_EACH_TOPIC, output } = call;
  const topics = chooseTopics(call.label, model.topics);
  if (call.json) {
    const shown = new Set(topics.flatMap((topic) => bestRules(model, topic, top)));
    const records = model.rules
      .filter((rule) => shown.has(rule))
      .map(({ topic, ...rule }) => ({ label: topic, ...rule }));
    return printJsonLines(records, output);
  }
  const lines = topics.flatMap((topic) => {
    const all = bestRules(model, topic, Infinity);
    const rows = all
      .slice(0, top)
      .map((rule) => [
        rule.pattern + (decides(rule) ? "" : " *"),
        rule.precision && percent(rule.precision),
        rule.coverage,
        ...(hasExamples ? [rule.example] : []),
      ]);
    const heading = `${topic}: ${rows.length < all.length ? `the first ${top} of ` : ""}${counted(all.length, "rule")}`;
    return [
      heading,
      ...(rows.length > 0 ? tableLines(hasExamples ? COLUMNS : COLUMNS.slice(0, -1), rows, output) : []),
      "",
    ];
  });
  const hasMarks = topics.some((topic) => !bestRules(model, topic, top).every(decides));
  return printLines(
    [
      ...lines,
      LEGEND,
      ...(hasMarks ? [MARK_LEGEND] : []),
      ...(hasExamples ? [] : ["For an example of each, name documents after the model."]),
    ],
    output,
  );
}
