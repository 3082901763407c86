import type { WordGroup, WordList } from "../text/classes/token-class.js";
import type { Document, Span, TaggedDocument } from "../text/document.js";
import { InputError } from "../text/input-error.js";
import type { TokenSplit } from "../text/tokens.js";
import type { ChecksModel } from "./checks/profile.js";
import type { ChoiceModel } from "./choice/model.js";
import type { Identity } from "./items/identities.js";
import type { ItemsModel } from "./items/model.js";
import type { MeaningModel, PackedNumbers } from "./meaning/model.js";
import type { Pattern } from "./pattern.js";

/** What a matched position is evidence of: a value starts there, the next token is in one, or one ends there. */
export const ROLES = ["start", "inside", "end"] as const;
export type Role = (typeof ROLES)[number];

/** The label of a pattern that counts for every field. */
export const ANY_FIELD = "*";

/**
 * Where a field's score for a role lies among a position's scores. With F fields, those are laid out as
 *
 *   F starts | F insides | F ends | the start, inside and end of `ANY_FIELD`, which is field F.
 *
 * `completeScores` then adds the last three to every field's, and each inside to its start, since a value's first
 * token is inside it. Inner loops step through this layout without calling this function.
 */
export function scoreSlot(role: number, field: number, fieldCount: number): number {
  return field === fieldCount ? ROLES.length * fieldCount + role : role * fieldCount + field;
}

export interface WeightedPattern {
  /** A field, or `ANY_FIELD`. */
  readonly label: string;
  readonly role: Role;
  readonly pattern: Pattern;
  /** Evidence for the role if positive, and against it if negative. */
  readonly weight: number;
  readonly record?: PatternRecord;
}

/** How a pattern did on the model's examples. The last two are only for one that speaks for values, and was right. */
export interface PatternRecord {
  /** How often it matches, where the tags can judge it. */
  readonly fires: number;
  /** How often the tags agree: a value has its role there or, if its weight is negative, none has. */
  readonly right: number;
  /** In how many examples it is right. */
  readonly examples?: number;
  /** The same for those of a field's patterns that fire in the same places. */
  readonly group?: number;
}

/** An example without its text or its name. */
export interface ExampleTags extends Omit<TaggedDocument, keyof Document | "fieldOrder"> {
  /** Of its text. */
  readonly digest: string;
  readonly length: number;
  /** Of its id, where an earlier example has the same text. */
  readonly idDigest?: string;
}

/** What every method's model holds. It is plain data, so it can be sent to a thread. */
export interface ModelBase {
  /** The fields, in the order of the table's columns. */
  readonly fields: readonly string[];
  /** The names of the examples' inline tags, which are removed from text files that the model is applied to. */
  readonly tagNames: readonly string[];
  /** The pairs of fields whose values overlap in the examples. No others may overlap. */
  readonly overlaps: readonly (readonly [string, string])[];
  /** Where it parts runs of letters or digits into several tokens. Absent if nowhere. */
  readonly cuts?: readonly TokenSplit[];
  readonly patterns: readonly WeightedPattern[];
  readonly wordLists: readonly WordList[];
  readonly wordGroups: readonly WordGroup[];
  /** Their tags win wherever they turn up again. */
  readonly examples: readonly ExampleTags[];
  /** For explanations to cite. They are never saved: a model has them fresh from `learn`, or if you add them. */
  readonly wholeExamples?: readonly TaggedDocument[] | undefined;
  /** The fields that an example has several different values of. */
  readonly repeatedFields: readonly string[];

  // The optional parts. Each is learned by a stage (learn/index.ts), stored by a schema (model-schema.ts), and applied
  // by a step (extractor.ts).
  readonly checks?: ChecksModel | undefined;
  readonly items?: ItemsModel | undefined;
  readonly identities?: readonly Identity[] | undefined;
  readonly choice?: ChoiceModel | undefined;
  /** The fields whose values are parted at a gap between columns. */
  readonly withinColumns?: readonly string[] | undefined;
  // These two are learned and applied along with the patterns, since they add to their scores.
  readonly meaning?: MeaningModel | undefined;
  /** The weights on the shipped word vectors. */
  readonly vectorWeights?: PackedNumbers | undefined;
}

/** What the default learner knows of a field's values besides its patterns. Scores add to the patterns' weights. */
export interface FieldPrior {
  /** Fields of one layer compete for tokens. Fields that overlap are in different layers. */
  readonly layer: number;
  /** The score for a value of 1, 2, 3 … tokens; the last serves for all longer ones. */
  readonly lengths: readonly number[];
  /** No value has more tokens than this. */
  readonly longest: number;
  /** The score for coming next after a value of each field with text between; the last is for coming first. */
  readonly after: readonly number[];
  /** The same with no token between. */
  readonly rightAfter: readonly number[];
  /** Label consistency: how far a value's probability is drawn up toward that of the same words elsewhere in its document: 0 to 1. */
  readonly echo: number;
  /** How surely all of a document's values have the same words: 0 to 1. Absent unless the examples repeat one so. */
  readonly sole?: number | undefined;
  /** The score for a document with no value, one, and more than one. */
  readonly counts: readonly number[];
}

/** How far, in log odds, a reading may trail before it is dropped. */
export interface Beam {
  /** A value not yet ended, behind all readings with none open. Wide, since its end may still speak for it. */
  readonly open: number;
  /** A value behind one with the same future: both ended here, or both open and of one field. */
  readonly close: number;
  /** A value not yet ended, behind the best such value of any field. */
  readonly rival: number;
}

export interface WeightedModel extends ModelBase {
  readonly method: "weighted";
  /** One for each of `fields`. */
  readonly priors: readonly FieldPrior[];
  readonly beam: Beam;
  /** A candidate is a value if its probability is at least this, and no likelier one is in its way. */
  readonly threshold: number;
  /** confidence = ceiling / (1 + exp(-(slope · logit(probability) + intercept))) */
  readonly calibration: { readonly slope: number; readonly intercept: number; readonly ceiling: number };
}

/** A span that a model weighed. */
export interface Candidate extends Span {
  /** The model's own estimate, which its threshold applies to. */
  readonly probability: number;
  readonly confidence: number;
}

export interface WeighedCandidate extends Candidate {
  /** Whether it is in the method's answer. */
  readonly chosen: boolean;
}

/** Starts and ends are learned apart from each other. */
export const SIDES = ["start", "end"] as const;
export type Side = (typeof SIDES)[number];

/** What TPLEX knows of a field besides its patterns. */
export interface TplexPrior {
  /** The paper's β: only a position that scores above it may start, or end, a value. */
  readonly thresholds: Readonly<Record<Side, number>>;
  /** The chance of a value of 1, 2, 3 … tokens. There are no longer values. */
  readonly lengths: readonly number[];
  /** The chance of a document with 0, 1, 2 … values. Each further value halves the last. */
  readonly counts: readonly number[];
}

/** The paper's model. A position's score is the sum of its patterns' weights, and at most 1. */
export interface TplexModel extends ModelBase {
  readonly method: "tplex";
  /** One for each of `fields`. */
  readonly priors: readonly TplexPrior[];
  /** The paper's K: how many sets of fragments the search keeps at each step. */
  readonly beam: number;
}

/** What `learn` gives, by either method. */
export type FieldModel = WeightedModel | TplexModel;

/** Refuses a field that the user asks for and a model does not have. */
export function checkFields(asked: readonly string[], known: readonly string[]): void {
  const unknown = asked.find((field) => !known.includes(field));
  if (unknown === undefined) return;
  throw new InputError("unknown-field", {
    problem: `There is no field "${unknown}".`,
    fix: `Choose among: ${known.join(", ")}.`,
  });
}

/** One thing that a step weighed for a span or, with a negative weight, against it. */
export interface NamedEvidence {
  /** Its kind, by which `explain/` words it: "caption-left". */
  readonly name: string;
  /** What the document has there: "Total". */
  readonly detail?: string | undefined;
  /** In log odds. */
  readonly weight: number;
  /** How many examples have a value with it, where that is known. */
  readonly examples?: number | undefined;
}
