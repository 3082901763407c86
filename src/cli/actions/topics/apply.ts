import { checkOutput, openTable, type TableOptions } from "../../../formats/index.js";
import { sum } from "../../../numeric/arrays.js";
import { reportNotEnglish } from "../../../run/digests.js";
import type { SetupOf } from "../../../run/tasks.js";
import { NOT_ENGLISH } from "../../../run/topic-parse.js";
import type { WriteTaskOptions } from "../../../run/write-task.js";
import { counted, withCommas } from "../../../text/wording.js";
import { EVENT_COLUMNS, LABEL_COLUMNS } from "../../../topics/tables.js";
import { note, warn } from "../../report.js";
import { runToOutput } from "../../run-to-output.js";
import { chooseTopics } from "./choose-topics.js";
import { firstFew } from "./first-few.js";
import { readTopicModel } from "./read-model.js";

interface Options extends WriteTaskOptions, TableOptions {
  readonly model: string;
  readonly all?: boolean;
  readonly rulesOnly?: boolean;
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
  const setup = { model, rulesOnly: options.rulesOnly };
  const { documents, rows, byTopic } = await apply("label", setup, LABEL_COLUMNS, inputs, options);
  note(`${counted(documents, "document")}: ${withCommas(documents - rows)} with no topic${byTopic && `, ${byTopic}`}.`);
}

export async function events(inputs: readonly string[], options: Options): Promise<void> {
  const model = await readTopicModel(options.model);
  const setup = { model, all: options.all, topics: chooseTopics(options.topics, model.topics) };
  const { documents, rows, byTopic } = await apply("events", setup, EVENT_COLUMNS, inputs, options);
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
