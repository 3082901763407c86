import { readTextFile } from "../../../formats/index.js";
import { digestDocuments, sampleForTopics } from "../../../run/topic-files.js";
import { InputError } from "../../../text/input-error.js";
import { findExamples } from "../../../topics/learn/digest.js";
import type { TopicModel } from "../../../topics/model.js";
import { parseTopicModel } from "../../../topics/model-file.js";
import { runReports } from "../../report.js";

export async function readTopicModel(file: string): Promise<TopicModel> {
  return parseTopicModel(await readTextFile(file), file);
}

/** The model with an example for each rule that matches in a sample of the documents, if any are named. */
export async function withExamples(model: TopicModel, inputs: readonly string[]): Promise<TopicModel> {
  if (inputs.length === 0) return model;
  const { documents } = await sampleForTopics(inputs, runReports("Reading"));
  const examples = findExamples(model.rules, await digestDocuments(documents, runReports("Parsing")));
  return { ...model, rules: model.rules.map((rule, at) => ({ ...rule, example: examples[at]![0] ?? rule.example })) };
}

/** The topics that an option names, or else all that there are. */
export function chooseTopics(wanted: readonly string[] | undefined, known: readonly string[]): readonly string[] {
  const unknown = wanted?.find((topic) => !known.includes(topic));
  if (unknown === undefined) return wanted ?? known;
  throw new InputError("unknown-topic", {
    problem: `There is no topic "${unknown}".`,
    fix: `The topics are ${known.join(", ")}.`,
  });
}

const MOST_LISTED = 12;

/** A list that stays a line or two long, however many topics there are: `a, b, c and 40 more`. */
export function firstFew(items: readonly string[]): string {
  const more = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** To one decimal place: `percent(0.8667)` is 86.7. */
export function percent(share: number): number {
  return Math.round(1000 * share) / 10;
}
