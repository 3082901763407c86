import * as z from "zod/mini";
import { InputError } from "../text/input-error.js";
import { formatStored, type StoredFormat, StoredJson } from "../text/stored-json.js";
import type { BareRule, TopicModel, WordRow } from "./model.js";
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
  rejected: z.optional(z.array(z.strictObject({ topic: z.string(), pattern: z.string() }))),
  seeds: z.array(
    z.strictObject({ id: z.optional(z.string()), topic: z.nullable(z.string()), fingerprint: z.string() }),
  ),
  stemmed: z.optional(z.boolean()),
  words: z.array(z.unknown()),
  encoder: z.optional(z.strictObject({ name: z.string(), digest: z.string() })),
  dimensions: z.optional(z.array(z.array(z.number().check(z.gte(-GREATEST_WEIGHT), z.lte(GREATEST_WEIGHT))))),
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
  for (const part of ["rules", "rejected", "seeds"] as const) {
    const items: readonly { readonly topic: string | null }[] = model[part] ?? [];
    const stray = items.findIndex(({ topic }) => topic !== null && !topics.has(topic));
    if (stray >= 0) throw stored.damaged([part, stray], `has the unknown topic "${items[stray]!.topic}"`);
  }
  const words = model.words.map((row, index) => {
    if (isWordRow(row, topics.size)) return row;
    throw stored.damaged(["words", index], "is not a word, its rarity and a weight for each topic");
  });
  if (!model.encoder !== !model.dimensions) throw stored.damaged(["encoder"], "and its dimensions go together");
  const odd = model.dimensions?.findIndex(({ length }) => length !== 2 * topics.size) ?? -1;
  if (odd >= 0) throw stored.damaged(["dimensions", odd], "is not two weights for each topic");
  const checked = <Rule extends BareRule>(rules: readonly Rule[], part: string): Rule[] =>
    rules.map((rule, index) => {
      try {
        return { ...rule, pattern: printPattern(parsePattern(rule.pattern)) };
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        throw new InputError(error.code, { ...error.fault, file, line: stored.lineOf([part, index]) });
      }
    });
  const rules = checked(model.rules, "rules").map((rule) =>
    rule.precision === undefined ? { given: true, ...rule } : rule,
  );
  return { ...model, rules, words, ...(model.rejected && { rejected: checked(model.rejected, "rejected") }) };
}

function isWordRow(row: unknown, topicCount: number): row is WordRow {
  const fits = (item: unknown, index: number): boolean =>
    index === 0 ? typeof item === "string" : typeof item === "number" && Math.abs(item) <= GREATEST_WEIGHT;
  return Array.isArray(row) && row.length === 2 + topicCount && row.every(fits);
}
