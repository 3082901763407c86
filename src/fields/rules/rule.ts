import type { TokenTest, WordList } from "../../text/classes/token-class.js";
import type { CodeKind } from "../../values/codes.js";
import type { ValueType } from "../../values/readings.js";
import type { Role, WeightedPattern } from "../model.js";
import { printPattern } from "../pattern.js";
import type { Regex } from "./regex.js";

export interface RuleTest extends TokenTest {
  /** Written `~test`: the token must fail it. */
  readonly negated: boolean;
}

/** A piece of a rule's pattern. */
export type Part =
  | { readonly kind: "token"; readonly tests: readonly RuleTest[] }
  /** One whole entry of a word list. `name` is the list's class, `list:rooms`. */
  | { readonly kind: "entry"; readonly name: string }
  /** Written `<regex:/…/>`: whole tokens of one line, whose text it matches. */
  | { readonly kind: "regex"; readonly regex: Regex }
  /** Written `...`: any tokens, as few as will do. */
  | { readonly kind: "skip" }
  | { readonly kind: "choice"; readonly options: readonly (readonly Part[])[] }
  | { readonly kind: "repeat"; readonly parts: readonly Part[]; readonly least: number; readonly most?: number };

/** A value with its context: `before [value] after`. */
export interface RulePattern {
  readonly before: readonly Part[];
  readonly value: readonly Part[];
  readonly after: readonly Part[];
}

/** A line of a rules file. */
export interface Statement {
  readonly label: string;
  /** The pattern, as text. */
  readonly pattern: string;
  readonly file: string | undefined;
  readonly line: number;
}

export interface Rule extends Statement, RulePattern {
  readonly verdict: "always" | "never";
}

/** A learned pattern that is not to be used. */
export interface SwitchedOff extends Statement {
  readonly role: Role;
}

export type Expression =
  | { readonly number: number }
  | { readonly field: string }
  /** Over the document's items. */
  | { readonly sum: Expression }
  | { readonly operator: string; readonly left: Expression; readonly right: Expression };

export type Bound = { readonly limit: string | number } | { readonly field: string };

/** What a check asks of a cell. All but the first let an empty cell pass. */
export type Demand =
  | { readonly kind: "required" }
  | { readonly kind: "one of"; readonly choices: readonly string[] }
  | { readonly kind: "in list"; readonly list: string }
  | { readonly kind: "range"; readonly least: Bound | undefined; readonly most: Bound | undefined }
  | { readonly kind: "matches"; readonly regex: Regex }
  | { readonly kind: "type"; readonly type: ValueType }
  | { readonly kind: "code"; readonly code: CodeKind }
  | { readonly kind: "equals"; readonly expression: Expression };

/** One of the user's own checks. It changes no value, and marks the cells that fail it. */
export interface Constraint extends Statement {
  readonly demand: Demand;
}

/** The fields that a check compares its own with. */
export function fieldsOf(demand: Demand): string[] {
  const within = (part: Expression | Bound | undefined): string[] => {
    if (part === undefined) return [];
    if ("field" in part) return [part.field];
    return "sum" in part ? within(part.sum) : "operator" in part ? [part.left, part.right].flatMap(within) : [];
  };
  return demand.kind === "range"
    ? [demand.least, demand.most].flatMap(within)
    : demand.kind === "equals"
      ? within(demand.expression)
      : [];
}

/** The content of a rules file. It is plain data, so it can be sent to a thread. */
export interface Rules {
  readonly rules: readonly Rule[];
  readonly off: readonly SwitchedOff[];
  readonly constraints: readonly Constraint[];
  readonly wordLists: readonly WordList[];
}

/** The most tokens that the parts can take up; `Infinity` if they have an open repeat, a `...`, a list or a regular expression. */
export function mostTokens(parts: readonly Part[]): number {
  return parts.reduce((total, part) => {
    if (part.kind === "choice") return total + Math.max(...part.options.map(mostTokens));
    if (part.kind === "repeat") return total + (part.most ?? Infinity) * mostTokens(part.parts);
    return total + (part.kind === "token" ? 1 : Infinity);
  }, 0);
}

/** These parts and all that they hold. */
export function allParts(parts: readonly Part[]): Part[] {
  return parts.flatMap((part) => {
    const inner = part.kind === "choice" ? part.options.flat() : part.kind === "repeat" ? part.parts : [];
    return [part, ...allParts(inner)];
  });
}

function printName(label: string): string {
  return /^\s|\s$|[:"\p{Cc}]/u.test(label) ? JSON.stringify(label) : label;
}

/** A line of a rules file: `always room: Room: [<caps>]`. */
export function ruleLine(rule: { verdict: "always" | "never"; label: string; pattern: string }): string {
  return `${rule.verdict} ${printName(rule.label)}: ${rule.pattern}`;
}

/** The line of a rules file that switches a learned pattern off: `off start of room: [room :][]`. */
export function offLine(pattern: { label: string; role: Role; pattern: string }): string {
  return `off ${pattern.role} of ${printName(pattern.label)}: ${pattern.pattern}`;
}

/** `my.rules:3`, or `line 3` for rules that came from no file. */
export function placeOf({ file, line }: { file: string | undefined; line: number }): string {
  return file === undefined ? `line ${line}` : `${file}:${line}`;
}

export function offLineOf({ label, role, pattern }: WeightedPattern): string {
  return offLine({ label, role, pattern: printPattern(pattern) });
}

/** Those of the patterns that the rules switch off. */
export function switchedOffBy({ off }: Rules, patterns: readonly WeightedPattern[]): WeightedPattern[] {
  const lines = new Set(off.map(offLine));
  return lines.size > 0 ? patterns.filter((pattern) => lines.has(offLineOf(pattern))) : [];
}

/** A message for each line of the rules that can have no effect. They are no errors: learning again may cause them. */
export function idleRules(
  { rules, off, constraints }: Rules,
  fields: readonly string[],
  switchedOff: readonly WeightedPattern[],
): string[] {
  const present = new Set(switchedOff.map(offLineOf));
  return [
    ...(fields.length === 0 ? ['There is no "always" rule and no model, so nothing can be found.'] : []),
    ...rules
      .filter(({ label }) => !fields.includes(label))
      .map((rule) => `${placeOf(rule)}: There is no field "${rule.label}", so this rule does nothing.`),
    ...constraints.flatMap((check) => {
      const unknown = [check.label, ...fieldsOf(check.demand)].find((field) => !fields.includes(field));
      return unknown === undefined
        ? []
        : `${placeOf(check)}: There is no field "${unknown}", so this check does nothing.`;
    }),
    ...off
      .filter((pattern) => !present.has(offLine(pattern)))
      .map((pattern) => `${placeOf(pattern)}: The model has no such pattern, so this line does nothing.`),
  ];
}
