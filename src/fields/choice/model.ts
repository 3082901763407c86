import * as z from "zod/mini";
import { CODE_KINDS } from "../../values/codes.js";

const count = z.int().check(z.gte(0));
const weight = z.number().check(z.gte(-1000), z.lte(1000));

/** Which stretches of text are worth weighing, as the examples' values suggest. */
const textForm = z.strictObject({
  /** Marks count as words. */
  mostWords: z.int().check(z.gte(1), z.lte(200)),
  mostSpaces: count,
  mostLines: count,
  /** The most words in a row that start with a small letter. */
  mostSmallWords: count,
  needsDigit: z.boolean(),
  needsLetter: z.boolean(),
  /** Whether a value may start in the midst of a run of capitalised words. */
  mayStartMidway: z.boolean(),
  mayStartSmall: z.boolean(),
  mayEndSmall: z.boolean(),
  /** Whether a value may hold a gap wider than a space within a line. */
  mayHoldGaps: z.boolean(),
});

const chosenField = z.strictObject({
  field: z.string(),
  type: z.enum(["text", "number", "money", "date", "time", "duration"]),
  form: z.optional(textForm),
  /** Whether an amount's currency is a part of the value. */
  withCurrency: z.optional(z.boolean()),
  /** The kind of code with check digits that its values are. */
  code: z.optional(z.enum(CODE_KINDS)),
  /** Whether a date may lack its year. */
  withoutYear: z.optional(z.boolean()),
  /** The fields that never had the same value in an example. */
  unlike: z.array(z.string()),
  /** The score for having no value, no second value, and so on. There are as many as it may have values. */
  none: z.array(weight).check(z.minLength(1)),
  /** Each kind of evidence, what the document has there, its weight, and how many examples have a value with it. */
  weights: z.array(z.tuple([z.string(), z.string(), weight, count])),
});

export const choiceSchema = z.strictObject({
  fields: z.array(chosenField),
  /** Whether these fields have few weights, and no patterns. */
  isShort: z.optional(z.boolean()),
  /** The words that most documents have, and those that several have. All others are rare. */
  commonWords: z.array(z.string()),
  sharedWords: z.array(z.string()),
});

export type TextForm = z.infer<typeof textForm>;
export type ChosenField = z.infer<typeof chosenField>;
/** The part of a model that chooses the values of some fields among each document's candidates. */
export type ChoiceModel = z.infer<typeof choiceSchema>;
/** What decides a field's candidates. */
export type FieldForm = Pick<ChosenField, "type" | "form" | "withCurrency" | "withoutYear" | "code">;
