import { sum } from "../../numeric/arrays.js";
import type { TokenAttributes } from "../../text/attributes.js";
import type { WeightedPattern } from "../model.js";
import { type PlacedTest, placedTests, printPattern, printSlot } from "../pattern.js";
import type { NearMiss } from "./explanation.js";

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
