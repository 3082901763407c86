// A model's patterns, to read: all of them, or those that matter most.

import { indexOfGreatest, sum } from "../../numeric/arrays.js";
import { TOKEN_CLASSES } from "../../text/classes/index.js";
import type { Knowledge } from "../../text/classes/token-class.js";
import type { Document, Stretch } from "../../text/document.js";
import { type Excerpt, excerpt } from "../../text/wording.js";
import { ANY_FIELD, type ModelBase, type PatternRecord, ROLES, type Role, type WeightedPattern } from "../model.js";
import { placedTests, printPattern } from "../pattern.js";
import { Scorer } from "../scorer.js";
import { type TrackRecord, trackRecords } from "./track-record.js";

/** A place in one of the model's examples. */
export interface Citation extends Excerpt {
  readonly id: string;
}

/** A learned pattern, to read. */
export interface PatternReport extends Pick<PatternRecord, "fires" | "right"> {
  readonly label: string;
  readonly role: Role;
  /** In bracket notation. */
  readonly pattern: string;
  readonly weight: number;
  /** How often it matches in the documents, if any were given. */
  readonly firesInDocuments?: number;
  /** Up to three places where it is right, if the model has its `wholeExamples`. */
  readonly examples: readonly Citation[];
}

export interface ListedPattern extends PatternReport {
  /** The patterns that are folded into this one, since they fire in the same places of the examples. */
  readonly alike: readonly string[];
}

export interface ReportOptions {
  /** Other documents, in which to count the patterns' matches too. */
  readonly documents?: readonly Document[] | undefined;
  readonly knowledge?: Knowledge | undefined;
}

export interface ListOptions extends ReportOptions {
  /** How many patterns to list for each field. By default 10. */
  readonly top?: number | undefined;
}

export interface RecordedPattern extends WeightedPattern {
  readonly record: TrackRecord;
}

export function recordedPatterns(model: ModelBase, knowledge: Knowledge | undefined): RecordedPattern[] {
  return trackRecords(model, knowledge).map((record, index) => ({ ...model.patterns[index]!, record }));
}

export function cite({ id, text }: Document, stretch: Stretch): Citation {
  return { id, ...excerpt(text, stretch) };
}

export function reportOf({ label, role, pattern, weight, record }: RecordedPattern, elsewhere?: number): PatternReport {
  return {
    label,
    pattern: printPattern(pattern),
    role,
    weight,
    fires: record.fires,
    right: record.right,
    ...(elsewhere !== undefined && { firesInDocuments: elsewhere }),
    examples: record.behind.map((sighting) => cite(sighting.example, sighting)),
  };
}

/** Every pattern of the model, in its order, with how it does. */
export function reportPatterns(model: ModelBase, options: ReportOptions = {}): PatternReport[] {
  const elsewhere = countMatches(model, options);
  return recordedPatterns(model, options.knowledge).map((pattern, index) => reportOf(pattern, elsewhere?.[index]));
}

function countMatches(model: ModelBase, { documents, knowledge }: ReportOptions): Int32Array | undefined {
  if (!documents) return undefined;
  const scorer = new Scorer(model, knowledge);
  const counts = new Int32Array(model.patterns.length);
  for (const document of documents) {
    const { count } = scorer.read(document);
    for (let position = 0; position <= count; position++)
      for (const index of scorer.patternsAt(position)) counts[index]!++;
  }
  return counts;
}

/** Patterns of one role that fire in the same places, the plainest first. */
type Family = RecordedPattern[];

/** Each pattern listed leaves this much worth to the next of its role. A value has many tokens inside, and two edges. */
const NEXT_OF_ROLE: Readonly<Record<Role, number>> = { start: 0.7, inside: 0.45, end: 0.6 };
/** A pattern that is right less often than this only narrows down what others find, and shows a reader nothing. */
const LEAST_PRECISION = 0.1;

/**
 * For each field, the patterns that do most to find its values, with duplicates folded together.
 *
 * @example
 * listPatterns(model, { top: 1 }) // [{ label: "room", role: "start", pattern: "[room :][]", fires: 8, right: 8, … }]
 */
export function listPatterns(model: ModelBase, options: ListOptions = {}): ListedPattern[] {
  const byField = new Map([...model.fields, ANY_FIELD].map((field) => [field, new Map<string, Family>()]));
  for (const pattern of recordedPatterns(model, options.knowledge).filter(isWorthListing)) {
    const families = byField.get(pattern.label)!;
    const key = `${pattern.role} ${pattern.record.group}`;
    if (!families.get(key)?.push(pattern)) families.set(key, [pattern]);
  }
  const listed = [...byField.values()].flatMap((families) =>
    choose(
      Array.from(families.values(), (family) => family.sort((a, b) => clarity(b) - clarity(a) || b.weight - a.weight)),
      options.top ?? 10,
    ),
  );
  const elsewhere = countMatches({ ...model, patterns: listed.map(([head]) => head!) }, options);
  return listed.map(([head, ...alike], index) => ({
    ...reportOf(head!, elsewhere?.[index]),
    alike: alike.map(({ pattern }) => printPattern(pattern)),
  }));
}

/** right / (fires + 1), so that one right of one ranks under eight of ten. */
export function precisionOf({ fires, right }: Pick<PatternRecord, "fires" | "right">): number {
  return right / (fires + 1);
}

/** First the patterns that find values, by role and then by how well; then those that narrow down, or speak against. */
export function compareForReading(...pair: [Ranked, Ranked]): number {
  const [a, b] = pair.map(({ weight, role, fires, right }) => {
    const precision = weight > 0 ? precisionOf({ fires, right }) : 0;
    const tier = weight <= 0 ? 2 : Number(precision < LEAST_PRECISION);
    return [tier, ROLES.indexOf(role), -precision * Math.sqrt(right), -Math.abs(weight)];
  });
  return a!.map((key, n) => key - b![n]!).find(Boolean) ?? 0;
}

type Ranked = Pick<PatternReport, "weight" | "role" | "fires" | "right">;

/** Words say more to a reader than classes do, most of all than those that one cannot check by eye, and a few tests more than many. */
function clarity({ pattern }: WeightedPattern): number {
  const tests = placedTests(pattern);
  const hasWord = tests.some(({ name, value }) => name === "word" && /\p{L}/u.test(value));
  const classes = tests.filter(({ name }) => name !== "word").length;
  const isOpaque = tests.some(({ name }) => TOKEN_CLASSES.get(name)?.isOpaque);
  return (hasWord ? 1.5 : isOpaque ? 0.3 : 1) / (3 + classes + tests.length / 10);
}

/** An "inside" pattern that looks only at other tokens says again, less plainly, what a start or an end pattern says. */
function isWorthListing({ role, pattern, weight, record }: RecordedPattern): boolean {
  const isPlain = placedTests(pattern).some(({ offset }) => role !== "inside" || offset === 0);
  return weight > 0 && isPlain && precisionOf(record) >= LEAST_PRECISION;
}

/**
 * Being right in one example shows little, since the pattern was learned from it. Each further example counts in full.
 * Patterns that fit one example only are alike by accident, so their weights are not pooled.
 */
function meritOf(family: Family): number {
  const head = family[0]!;
  const { examples = 1 } = head.record;
  const weight = sum((examples > 1 ? family : [head]).map((pattern) => pattern.weight));
  return (examples - 0.8) * Math.sqrt(precisionOf(head.record) * weight) * clarity(head);
}

/** Greedily, so that the list has patterns of every role. */
function choose(families: readonly Family[], count: number): Family[] {
  const worth = { start: 1, inside: 1, end: 1 };
  let left = families.map((family) => ({ family, head: family[0]!, merit: meritOf(family) }));
  const chosen: Family[] = [];
  while (chosen.length < count && left.length > 0) {
    const { family, head } = left[indexOfGreatest(left.map(({ head, merit }) => merit * worth[head.role]))]!;
    // A value's start is also inside it, so one pattern is often learned in both roles.
    const isTwin = ({ role, record }: RecordedPattern): boolean =>
      (role === "end") === (head.role === "end") && record.group === head.record.group;
    left = left.filter((other) => !isTwin(other.head));
    worth[head.role] *= NEXT_OF_ROLE[head.role];
    chosen.push(family);
  }
  return chosen.sort((a, b) => ROLES.indexOf(a[0]!.role) - ROLES.indexOf(b[0]!.role));
}
