import { InputError } from "../text/input-error.js";
import type { BareRule } from "./model.js";
import { type Place, parsePattern, printPattern } from "./pattern.js";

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
