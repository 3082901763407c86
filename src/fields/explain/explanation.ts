import type { Span, Value } from "../../text/document.js";
import type { NamedEvidence, Role } from "../model.js";
import type { Citation, PatternReport } from "./list-patterns.js";

/** One of the user's rules. */
export interface RuleReport {
  /** Its line, as written. */
  readonly rule: string;
  readonly file: string | undefined;
  readonly line: number;
}

/** What settled the matter. */
export type Reason =
  /** It is a value: by the patterns, or because it is tagged in this very document. */
  | { readonly cause: "patterns" | "tagged" }
  | ({ readonly cause: "always"; readonly examples: readonly Citation[] } & RuleReport)
  /** It is none: a rule, a rejection or the tags of this very document removed it, or `minConfidence` did. */
  | ({ readonly cause: "rule"; readonly captured: string } & RuleReport)
  | { readonly cause: "rejection" | "not-tagged" }
  | { readonly cause: "tag"; readonly tag: Span }
  | { readonly cause: "min-confidence"; readonly minConfidence: number }
  /** The model weighed it, and its chance was under the model's threshold or an overlapping value's. */
  | { readonly cause: "threshold"; readonly probability: number; readonly threshold: number }
  | { readonly cause: "rival"; readonly probability: number }
  /** No rule matches, and the learned patterns say too little for the model to weigh it. */
  | { readonly cause: "unmatched" };

/** A learned pattern that matches the value. */
export interface Evidence extends PatternReport {
  /** Its weight, times the number of the value's tokens at which it matches. */
  readonly contribution: number;
}

/** All the evidence about one thing, such as the words before the value. */
export interface Ground {
  readonly sentence: string;
  /** What the value's score would lose without it, in log odds. Negative if it speaks against. */
  readonly contribution: number;
}

/** Where a pattern or a rule that nearly matches fails. */
export interface Mismatch {
  /** In the notation of patterns; absent where the text has a token too many. */
  readonly expected: string | undefined;
  /** The token; absent where the text has none to spare. */
  readonly found: string | undefined;
}

export type NearMiss = (Pick<PatternReport, "role" | "pattern" | "weight"> | RuleReport) & {
  readonly mismatches: readonly Mismatch[];
};

/** Why a stretch of a document is, or is not, a value of a field. */
export interface Explanation extends Span {
  readonly text: string;
  readonly isValue: boolean;
  /** Absent if nothing proposed it. */
  readonly confidence?: number;
  readonly reason: Reason;
  /** The gist, in at most four plain sentences. The weightiest comes first; for no value, what was chosen instead. */
  readonly sentences: readonly string[];
  /** From the most for it to the most against. None where a rule or a tag settled the matter. */
  readonly grounds: readonly Ground[];
  /** What was weighed, if not patterns but another part of the model decides the field. */
  readonly evidence?: readonly NamedEvidence[];
  /** The summed weights of all the learned patterns that match, by role; absent if they had no say. */
  readonly scores?: Readonly<Record<Role, number>>;
  /** The strongest of those patterns on each side. */
  readonly for: readonly Evidence[];
  readonly against: readonly Evidence[];
  /** The lines of the rules that switch off patterns which would match. */
  readonly switchedOff: readonly string[];
  /** The values of the answer that overlap it. */
  readonly rivals: readonly Value[];
  /** For no value: the values of its field that the answer has, the nearest first. */
  readonly instead: readonly Value[];
  readonly nearest: readonly NearMiss[];
  /** What the command prints. */
  readonly lines: readonly string[];
}
