import * as z from "zod/mini";
import { checksSchema } from "./checks/profile.js";
import { choiceSchema } from "./choice/model.js";
import { identitiesSchema } from "./items/identities.js";
import { itemsSchema } from "./items/model.js";
import { meaningSchema, packedSchema } from "./meaning/model.js";

/** Far above any learned weight, and low enough that sums of weights stay finite. */
export const MAX_WEIGHT = 1e6;
/** The scores for a document's number of values go through exp, which must stay finite and above zero. */
const MAX_COUNT_SCORE = 100;

function within(limit: number): z.ZodMiniNumber<number> {
  return z.number().check(z.gte(-limit), z.lte(limit));
}

const words = z.array(z.string());
const scores = z.array(within(MAX_WEIGHT)).check(z.minLength(1));
const chance = z.number().check(z.gte(0), z.lte(1));
const lead = z.number().check(z.gt(0), z.lte(50));
const chances = z.array(chance).check(z.minLength(1));
const count = z.int().check(z.gte(0));
const span = { start: count, end: count, label: z.string(), item: z.optional(count) };
const spans = z.array(z.strictObject(span));

const tags = {
  spans,
  partial: z.optional(z.boolean()),
  completeFields: z.optional(words),
  rejected: z.optional(spans),
  alternatives: z.optional(z.array(spans.check(z.minLength(1)))),
};

const exampleTags = z.strictObject({
  digest: z.string(),
  length: count,
  idDigest: z.optional(z.string()),
  ...tags,
  overrides: z.optional(z.array(z.strictObject({ ...span, text: z.string() }))),
});

const cut = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("case") }),
  z.strictObject({ kind: z.enum(["prefix", "suffix"]), text: z.string() }),
  z.strictObject({ kind: z.enum(["letters", "digits"]), at: z.int(), length: z.optional(count) }),
]);

const outline = {
  fields: words,
  tagNames: words,
  overlaps: z.array(z.tuple([z.string(), z.string()])),
  cuts: z.optional(z.array(cut)),
};

/** The optional parts, each with its own schema. */
const parts = {
  checks: z.optional(checksSchema),
  choice: z.optional(choiceSchema),
  withinColumns: z.optional(words),
  meaning: z.optional(meaningSchema),
  vectorWeights: z.optional(packedSchema),
  items: z.optional(itemsSchema),
  identities: z.optional(identitiesSchema),
};

const contents = {
  ...parts,
  // There are tens of thousands of these rows, and the loop that parses them checks them faster than a schema.
  patterns: z.custom<unknown[]>(Array.isArray),
  wordLists: z.array(z.strictObject({ name: z.string(), entries: words })),
  wordGroups: z.array(z.strictObject({ name: z.string(), value: z.string(), words })),
  repeatedFields: words,
  examples: z.array(exampleTags),
};

const weighted = z.strictObject({
  method: z.literal("weighted"),
  ...outline,
  threshold: chance,
  beam: z.strictObject({ open: lead, close: lead, rival: lead }),
  calibration: z.strictObject({ slope: z.number(), intercept: z.number(), ceiling: chance }),
  priors: z.array(
    z.strictObject({
      layer: count,
      lengths: scores,
      longest: z.int32().check(z.gte(0)),
      after: scores,
      rightAfter: scores,
      echo: chance,
      sole: z.optional(z.number().check(z.gte(0), z.lt(1))),
      counts: z.array(within(MAX_COUNT_SCORE)).check(z.length(3)),
    }),
  ),
  ...contents,
});

const tplex = z.strictObject({
  method: z.literal("tplex"),
  ...outline,
  beam: z.int().check(z.gte(1)),
  priors: z.array(
    z.strictObject({ thresholds: z.strictObject({ start: chance, end: chance }), lengths: chances, counts: chances }),
  ),
  ...contents,
});

/** A model as its file holds it, in the file's order: patterns are rows. With no text to count code points in, offsets count UTF-16 units. */
export const storedModel = z.discriminatedUnion("method", [weighted, tplex]);
export type StoredModel = z.infer<typeof storedModel>;

const firstVersion = {
  usualWords: z.optional(z.unknown()),
  repeatedFields: z.optional(z.never()),
  examples: z.array(z.strictObject({ id: z.string(), text: z.string(), ...tags })),
};

/** Version 1 held its examples whole, with offsets in code points. */
export const storedModel1 = z.discriminatedUnion("method", [
  z.extend(weighted, firstVersion),
  z.extend(tplex, firstVersion),
]);
