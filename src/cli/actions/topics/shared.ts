import { readTextFile } from "../../../formats/index.js";
import { InputError } from "../../../text/input-error.js";
import type { TopicModel } from "../../../topics/model.js";
import { parseTopicModel } from "../../../topics/model-file.js";

export async function readTopicModel(file: string): Promise<TopicModel> {
  return parseTopicModel(await readTextFile(file), file);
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
