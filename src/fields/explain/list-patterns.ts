import { sum } from "../../numeric/arrays.js";
import type { Document } from "../../text/document.js";
import { ANY_FIELD, type ModelBase, ROLES, type Role, type WeightedPattern } from "../model.js";
import { placedTests, printPattern } from "../pattern.js";
import { type PatternReport, type ReportOptions, reportPatterns } from "./pattern-report.js";
import { sightPatterns } from "./track-record.js";

export interface ListedPattern extends PatternReport {
  /** The patterns that are folded into this one, since they fire in nearly the same places. */
  readonly alike: readonly string[];
}

export interface ListOptions extends ReportOptions {
  /** How many patterns to list for each field. By default 10. */
  readonly top?: number | undefined;
}

/** A pattern with the positions, in rising order, at which it fires in the examples and at which it is right. */
interface Sighted {
  readonly pattern: WeightedPattern;
  readonly fires: number[];
  readonly right: number[];
  /** The examples in which it is right. */
  readonly examples: Set<Document>;
}

/** Patterns that are alike, the plainest first. */
type Family = Sighted[];

/** Two patterns are alike if they share this much of all the positions at which either fires. */
const ALIKE = 0.8;
/** A tag that one listed pattern has explained counts for this much with the next, so that the list stays varied. */
const ALREADY_EXPLAINED = 0.6;
/** Each pattern listed leaves this much worth to the next of its role. A value has many tokens inside, and two edges. */
const NEXT_OF_ROLE: Readonly<Record<Role, number>> = { start: 0.95, inside: 0.6, end: 0.85 };
/** For each pattern to list, this many of the strongest are weighed. */
const POOL = 200;

/**
 * For each field, the patterns that do most to find its values, with near-duplicates folded together.
 *
 * @example
 * listPatterns(model, { top: 1 }) // [{ label: "room", role: "start", pattern: "[room :][]", fires: 8, right: 8, … }]
 */
export function listPatterns(model: ModelBase, options: ListOptions = {}): ListedPattern[] {
  const { top = 10, knowledge } = options;
  const patterns = model.patterns.filter(isWorthListing);
  const sighted = patterns.map((pattern): Sighted => ({ pattern, fires: [], right: [], examples: new Set() }));
  sightPatterns({ ...model, patterns }, knowledge, (index, { position, isTagged, example }) => {
    sighted[index]!.fires.push(position);
    if (!isTagged) return;
    sighted[index]!.right.push(position);
    sighted[index]!.examples.add(example);
  });
  const families = [...model.fields, ANY_FIELD].flatMap((field) => {
    const own = sighted.filter(({ pattern, right }) => pattern.label === field && right.length > 0);
    const strongest = own.sort((a, b) => merit(b) - merit(a)).slice(0, POOL * top);
    return choose(familiesOf(strongest), top);
  });
  const reports = reportPatterns({ ...model, patterns: families.map(([head]) => head!.pattern) }, options);
  return reports.map((report, index) => ({
    ...report,
    alike: families[index]!.slice(1).map(({ pattern }) => printPattern(pattern.pattern)),
  }));
}

/** right / (fires + 1), so that one right of one ranks under eight of ten. */
function precision({ fires, right }: Sighted): number {
  return right.length / (fires.length + 1);
}

/** Being right in one example shows little, since the pattern was learned from it. Each further example counts in full. */
function reach(sighted: Sighted): number {
  return (sighted.examples.size - 0.8) * Math.sqrt(precision(sighted));
}

function merit(sighted: Sighted): number {
  return sighted.pattern.weight * reach(sighted);
}

/** Words say more to a reader than classes do, and a few tests more than many. */
function clarity({ pattern }: Sighted): number {
  const tests = placedTests(pattern.pattern);
  const hasWord = tests.some(({ name, value }) => name === "word" && /\p{L}/u.test(value));
  const classes = tests.filter(({ name }) => name !== "word").length;
  return (hasWord ? 1.5 : 1) / (3 + classes + tests.length / 10);
}

function plainness(sighted: Sighted): number {
  return precision(sighted) ** 2 * sighted.right.length * clarity(sighted);
}

function areAlike(a: readonly number[], b: readonly number[]): boolean {
  const [fewer, more] = [Math.min(a.length, b.length), Math.max(a.length, b.length)];
  if (fewer < ALIKE * more) return false;
  let shared = 0;
  let next = 0;
  for (const position of a) {
    while (next < b.length && b[next]! < position) next++;
    if (b[next] === position) shared++;
  }
  return shared >= ALIKE * (fewer + more - shared);
}

function familiesOf(patterns: readonly Sighted[]): Family[] {
  const families: Family[] = [];
  for (const sighted of patterns) {
    const family = families.find(
      ([first]) => first!.pattern.role === sighted.pattern.role && areAlike(first!.fires, sighted.fires),
    );
    if (family) family.push(sighted);
    else families.push([sighted]);
  }
  return families.map((family) => family.sort((a, b) => plainness(b) - plainness(a)));
}

/** An "inside" pattern that looks only at other tokens says again, less plainly, what a start or an end pattern says. */
function isWorthListing({ role, pattern, weight }: WeightedPattern): boolean {
  return weight > 0 && placedTests(pattern).some(({ offset }) => role !== "inside" || offset === 0);
}

/** Greedily, the families that explain most of the tags that are least explained so far. */
function choose(families: readonly Family[], count: number): Family[] {
  const unexplained = new Map(ROLES.map((role) => [role, new Map<number, number>()]));
  const worth = { start: 1, inside: 1, end: 1 };
  const gainOf = (family: Family): number => {
    const head = family[0]!;
    const shares = unexplained.get(head.pattern.role)!;
    const tags = sum(head.right.map((position) => shares.get(position) ?? 1));
    // Patterns that fit one example only are alike by accident, so their weights are not pooled.
    const pooled = head.examples.size > 1 ? family : [head];
    const weight = sum(pooled.map(({ pattern }) => pattern.weight));
    return (tags / head.right.length) * worth[head.pattern.role] * reach(head) * clarity(head) * Math.sqrt(weight);
  };
  let left = families;
  const chosen: Family[] = [];
  while (chosen.length < count && left.length > 0) {
    const gains = left.map(gainOf);
    const best = left[gains.indexOf(gains.reduce((a, b) => Math.max(a, b)))]!;
    const { pattern, right, fires } = best[0]!;
    const shares = unexplained.get(pattern.role)!;
    for (const position of right) shares.set(position, (shares.get(position) ?? 1) * ALREADY_EXPLAINED);
    // A value's start is also inside it, so one pattern is often learned in both roles.
    const isTwin = ([other]: Family): boolean =>
      (other!.pattern.role === "end") === (pattern.role === "end") && areAlike(other!.fires, fires);
    left = left.filter((family) => family !== best && !isTwin(family));
    worth[pattern.role] *= NEXT_OF_ROLE[pattern.role];
    chosen.push(best);
  }
  return chosen.sort((a, b) => ROLES.indexOf(a[0]!.pattern.role) - ROLES.indexOf(b[0]!.pattern.role));
}
