import * as z from "zod/mini";
import { InputError } from "../text/input-error.js";
import { formatStored, type StoredFormat, StoredJson } from "../text/stored-json.js";
import type { TopicModel, TopicRule, WordRow } from "./model.js";
import { CRITERIA, TOPIC_METHODS } from "./names.js";
import { parsePattern, printPattern } from "./pattern.js";

export const TOPIC_MODEL: StoredFormat = {
  format: "gleanery-topics",
  version: 2,
  noun: "topic model",
  madeBy: "gleanery topics learn",
};

/** Far above any learned weight, and low enough that sums of weights stay finite. */
const GREATEST_WEIGHT = 1e6;

const count = z.int().check(z.gte(0));

/** The order of the properties is that of the file. Words are checked apart, where a schema would be slow. */
const storedModel = z.strictObject({
  method: z.enum(TOPIC_METHODS),
  criterion: z.optional(z.enum(CRITERIA)),
  closed: z.boolean(),
  topics: z.array(z.string()).check(z.minLength(1)),
  documents: count,
  rules: z.array(
    z.strictObject({
      topic: z.string(),
      pattern: z.string(),
      given: z.optional(z.boolean()),
      supporting: z.optional(z.boolean()),
      precision: z.optional(z.number().check(z.gte(0), z.lte(1))),
      coverage: z.optional(count),
      example: z.optional(z.string()),
    }),
  ),
  seeds: z.array(z.strictObject({ id: z.optional(z.string()), topic: z.string(), fingerprint: z.string() })),
  words: z.array(z.unknown()),
});

/** The text of a model's file, with a line for each rule, seed and word. */
export function formatTopicModel(model: TopicModel): string {
  return formatStored(TOPIC_MODEL, storedModel.parse(model));
}

/**
 * Reads the text of a model's file. `file` is its name in messages. A rule without figures was added by hand, and so
 * counts as given.
 *
 * @throws InputError with the code "foreign-file", "too-new-file", "damaged-file" or "bad-topic-pattern".
 * @example new TopicLabeller(parseTopicModel(await response.text(), "news.json"))
 */
export function parseTopicModel(json: string, file?: string): TopicModel {
  const stored = new StoredJson(json, file, TOPIC_MODEL);
  const model = stored.read(storedModel);
  const topics = new Set(model.topics);
  if (topics.size < model.topics.length) throw stored.damaged(["topics"], "names a topic twice");
  for (const part of ["rules", "seeds"] as const) {
    const stray = model[part].findIndex(({ topic }) => !topics.has(topic));
    if (stray >= 0) throw stored.damaged([part, stray], `has the unknown topic "${model[part][stray]!.topic}"`);
  }
  const words = model.words.map((row, index) => {
    if (isWordRow(row, topics.size)) return row;
    throw stored.damaged(["words", index], "is not a word, its rarity and a weight for each topic");
  });
  const rules = model.rules.map((rule, index): TopicRule => {
    try {
      const pattern = printPattern(parsePattern(rule.pattern));
      return rule.precision === undefined ? { given: true, ...rule, pattern } : { ...rule, pattern };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(error.code, { ...error.fault, file, line: stored.lineOf(["rules", index]) });
    }
  });
  return { ...model, rules, words };
}

function isWordRow(row: unknown, topicCount: number): row is WordRow {
  const fits = (item: unknown, index: number): boolean =>
    index === 0 ? typeof item === "string" : typeof item === "number" && Math.abs(item) <= GREATEST_WEIGHT;
  return Array.isArray(row) && row.length === 2 + topicCount && row.every(fits);
}
