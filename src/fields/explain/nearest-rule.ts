import { LINE_GAP } from "../../text/tokens.js";
import { printTest } from "../pattern.js";
import { buildAutomaton, crossesLines, type Reading } from "../rules/automaton.js";
import { type Rule, ruleLine } from "../rules/rule.js";
import type { RuleReader } from "../rules/rule-matcher.js";
import type { Mismatch, NearMiss, RuleReport } from "./explanation.js";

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
