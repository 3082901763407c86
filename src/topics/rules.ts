import { InputError } from "../text/input-error.js";
import type { BareRule } from "./model.js";
import { type Place, parsePattern, printPattern } from "./pattern.js";

interface Branch {
  readonly next: Map<string, Branch>;
  /** The rules whose last element leads here, by their place in the list. */
  readonly rules: number[];
}

/** Finds the rules that match a frame in time that does not depend on how many rules there are. */
export class RuleIndex {
  readonly #root: Branch = { next: new Map(), rules: [] };

  constructor(rules: readonly BareRule[]) {
    rules.forEach(({ pattern }, rule) => {
      let branch = this.#root;
      for (const element of parsePattern(pattern)) {
        if (!branch.next.has(element)) branch.next.set(element, { next: new Map(), rules: [] });
        branch = branch.next.get(element)!;
      }
      branch.rules.push(rule);
    });
  }

  /** The places of the matching rules, in rising order. `elements` are in pattern order. */
  match(elements: readonly string[]): number[] {
    const found: number[] = [];
    const descend = (branch: Branch, from: number): void => {
      for (const rule of branch.rules) found.push(rule);
      for (let at = from; at < elements.length && branch.next.size > 0; at++) {
        const next = branch.next.get(elements[at]!);
        if (next) descend(next, at + 1);
      }
    };
    descend(this.#root, 0);
    return found.sort((a, b) => a - b);
  }
}

/** A rule that picks seed documents, with where it was written. */
export interface SeedRule extends BareRule, Place {}

/** A comment after a rule. */
const NOTE = /(?<=\))\s+#.*$/;

/** Reads `topic: pattern`. A topic's name may hold colons, and a pattern holds none outside its brackets. */
function parseRule(line: string, place: Place = {}): BareRule {
  const colon = line.lastIndexOf(":", line.includes("(") ? line.indexOf("(", line.indexOf(":")) : Infinity);
  const topic = line.slice(0, Math.max(colon, 0)).trim();
  if (!topic) {
    const fix = "Write it as in acq: s(ORG) v(acquire) o(ORG).";
    throw new InputError("bad-topic-rule", {
      ...place,
      problem: "The rule does not start with a topic and a colon.",
      fix,
    });
  }
  return { topic, pattern: printPattern(parsePattern(line.slice(colon + 1), place)) };
}

/**
 * Reads one rule a line; empty lines are skipped, and `#` starts a comment.
 *
 * @example
 * parseSeedRules("acq: v(acquire) o(ORG)", "seeds.txt"); // [{ topic: "acq", pattern: "v(acquire) o(ORG)", … }]
 */
export function parseSeedRules(source: string, file?: string): SeedRule[] {
  const rules = source.split(/\r\n?|\n/).flatMap((text, index) => {
    const place = { file, line: index + 1 };
    return /^\s*(#|$)/.test(text) ? [] : { ...parseRule(text.replace(NOTE, ""), place), ...place };
  });
  if (rules.length > 0) return rules;
  const fix = "Write one a line, as in acq: s(ORG) v(acquire) o(ORG).";
  throw new InputError("no-seed-rules", { file, problem: "There are no seed rules.", fix });
}
