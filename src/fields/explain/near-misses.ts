import { sum } from "../../numeric/arrays.js";
import type { TokenAttributes } from "../../text/attributes.js";
import { LINE_GAP } from "../../text/tokens.js";
import type { WeightedPattern } from "../model.js";
import { type PlacedTest, placedTests, printPattern, printSlot, printTest } from "../pattern.js";
import { buildAutomaton, crossesLines, type Reading } from "../rules/automaton.js";
import { type Rule, ruleLine } from "../rules/rule.js";
import type { RuleReader } from "../rules/rule-matcher.js";
import type { Mismatch, NearMiss, RuleReport } from "./explanation.js";

interface Miss {
  readonly pattern: WeightedPattern;
  readonly token: number;
  readonly failed: readonly PlacedTest[];
  /** Its weight, raised for each test that passed. */
  readonly nearness: number;
}

/** A further place is named only if it costs at least this share of what the worst one does. */
const WORTH_NAMING = 0.6;
const MOST_PLACES = 2;

/** The pattern's failure, if it fails at one token only. */
function missOf(pattern: WeightedPattern, table: TokenAttributes, position: number): Miss | undefined {
  const tests = placedTests(pattern.pattern);
  const failed = tests.filter((test) => !table.passes(position + test.offset, test));
  if (failed.length === 0 || failed.some(({ offset }) => offset !== failed[0]!.offset)) return undefined;
  const passed = tests.filter((test) => !failed.includes(test));
  // A shared word is stronger proof that the pattern was meant for this place than a shared class is.
  const agreement = 0.05 + sum(passed.map(({ name }) => (name === "word" ? 1 : 0.3)));
  // That the context has another word is telling. That the value has another word than some example's is not.
  const isContext = failed[0]!.offset < 0 === (pattern.role === "start");
  const clarity = failed.every(({ name }) => name === "word") ? (isContext ? 2 : 0.5) : 1;
  return { pattern, token: position + failed[0]!.offset, failed, nearness: pattern.weight * agreement * clarity };
}

/**
 * The start and end patterns that would have spoken for these tokens but for one token. Misses are pooled by what they
 * expected where, and the nearest pattern of the costliest pools stands for each.
 */
export function nearestPatterns(
  patterns: readonly WeightedPattern[],
  table: TokenAttributes,
  first: number,
  after: number,
): NearMiss[] {
  const pools = new Map<string, { cost: number; nearest: Miss }>();
  for (const pattern of patterns) {
    if (pattern.weight <= 0 || pattern.role === "inside") continue;
    const miss = missOf(pattern, table, pattern.role === "start" ? first : after);
    if (!miss) continue;
    const key = `${miss.token} ${printSlot(miss.failed)}`;
    const { cost, nearest } = pools.get(key) ?? { cost: 0, nearest: miss };
    pools.set(key, { cost: cost + miss.nearness, nearest: miss.nearness > nearest.nearness ? miss : nearest });
  }
  const { tokens } = table;
  return [...pools.values()]
    .sort((a, b) => b.cost - a.cost)
    .filter(({ cost }, _, all) => cost >= WORTH_NAMING * all[0]!.cost)
    .filter(({ nearest }, index, all) => all.findIndex((pool) => pool.nearest.token === nearest.token) === index)
    .slice(0, MOST_PLACES)
    .map(({ nearest: { pattern, token, failed } }) => ({
      role: pattern.role,
      pattern: printPattern(pattern.pattern),
      weight: pattern.weight,
      mismatches: [
        { expected: printSlot(failed), found: token >= 0 && token < tokens.count ? tokens.word(token) : undefined },
      ],
    }));
}

/** A way through part of a rule's automaton, with what had to be forgiven on it. */
interface Path {
  readonly state: number;
  readonly token: number;
  readonly mismatches: readonly Mismatch[];
}

/** A rule that needs more changes than this is not near. */
const MOST_MISMATCHES = 3;
/** How many tokens before the value a rule's context is looked for. */
const CONTEXT = 200;

export function reportRule(rule: Rule): RuleReport {
  return { rule: ruleLine(rule), file: rule.file, line: rule.line };
}

function printReading(part: Reading): string {
  if (part.kind === "regex") return `<regex:${part.regex.written}>`;
  if (part.kind === "entry") return printTest({ name: part.name, value: "" });
  return part.tests.map((test) => (test.negated ? "~" : "") + printTest(test)).join("&") || "<*>";
}

/** The rule that needs the fewest changes of the text in the reader to capture exactly these tokens. */
export function nearestRule(rules: readonly Rule[], reader: RuleReader, first: number, after: number): NearMiss[] {
  let nearest: NearMiss | undefined;
  for (const rule of rules) {
    const mismatches = align(rule, reader, first, after, (nearest?.mismatches.length ?? MOST_MISMATCHES + 1) - 1);
    if (mismatches) nearest = { ...reportRule(rule), mismatches };
  }
  return nearest ? [nearest] : [];
}

/** Edit distance, as a search that follows all paths with no mismatch, then all with one, and so on up to `most`. */
function align(
  rule: Rule,
  reader: RuleReader,
  first: number,
  after: number,
  most: number,
): readonly Mismatch[] | undefined {
  const { states, start, open, close, hasSkip } = buildAutomaton(rule);
  const { tokens } = reader.table;
  const steps = states.map((state) => (state.kind === "read" ? reader.step(state.part) : undefined));
  const reached = new Set<number>();
  const from = rule.before.length > 0 ? Math.max(-1, first - CONTEXT) : first;
  let paths: Path[] = Array.from({ length: first - from + 1 }, (_, n) => ({
    state: start,
    token: first - n,
    mismatches: [],
  }));
  for (let allowed = 0; allowed <= most; allowed++) {
    // A wrong token is the likeliest story, so it is tried before a missing or a spare one.
    const [wrong, shifted]: [Path[], Path[]] = [[], []];
    for (const { state: index, token, mismatches } of paths) {
      const key = (token + 1) * states.length + index;
      const limit = index >= open ? first : index >= close ? after : tokens.count + 1;
      if (token > limit || reached.has(key)) continue;
      reached.add(key);
      const state = states[index]!;
      const found = token >= 0 && token < tokens.count ? tokens.word(token) : undefined;
      const go = (list: Path[], to: number, at: number, mismatch?: Mismatch): void => {
        list.push({ state: to, token: at, mismatches: mismatch ? [...mismatches, mismatch] : mismatches });
      };
      if (state.kind === "accept") return mismatches;
      if (found !== undefined) go(shifted, index, token + 1, { expected: undefined, found });
      if (state.kind === "fork") go(paths, state.other, token);
      if (state.kind !== "read") {
        if (state.kind === "fork" || token === limit) go(paths, state.next, token);
        continue;
      }
      const isBarred =
        token > first && token < after && tokens.gaps[token]! >= LINE_GAP && !hasSkip && !crossesLines(state.part);
      const expected = printReading(state.part) + (isBarred ? " on the same line" : "");
      for (let end = steps[index]!(token, limit); end > token && !isBarred; end = steps[index]!(token, end - 1)) {
        go(paths, state.next, end);
      }
      if (found !== undefined) go(wrong, state.next, token + 1, { expected, found });
      go(shifted, state.next, token, { expected, found: undefined });
    }
    paths = [...wrong, ...shifted];
  }
  return undefined;
}
