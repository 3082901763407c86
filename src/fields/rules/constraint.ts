// The user's own checks, as a rules file states them: `check total: = net + tax`.

import { CODE_KINDS, type CodeKind } from "../../values/codes.js";
import { readValue, TYPE_NOUNS, type ValueType } from "../../values/index.js";
import { parseRegex } from "./regex.js";
import type { Constraint, Demand, Expression } from "./rule.js";
import { badRule, type Place, QUOTED } from "./rule-pattern.js";

const FORMS =
  'Write "required", "one of a, b", "between 0 and 100", "at least 0", "at most 100", "is a date", "matches /R-\\d+/" or "= net + tax".';
const NAME = String.raw`${QUOTED}|[\p{L}_](?:[\p{L}\p{M}\p{N}_]|-(?=\p{L}))*`;
const PIECES = new RegExp(String.raw`${NAME}|\d+(?:\.\d+)?%?|\S`, "gu");
const MOST_PIECES = 200;

/** Reads a name or an entry, which may be in quotes. */
type Unquote = (written: string) => string;

/** By recursive descent: a sum of products of numbers, fields, `sum(…)` and brackets. */
function parseExpression(written: string, place: Place, unquote: Unquote): Expression {
  const pieces: string[] = written.replaceAll("×", "*").replaceAll("−", "-").match(PIECES) ?? [];
  const refuse = (problem: string): never => {
    throw badRule(place, problem, "Use fields, numbers, + - * /, brackets and sum(FIELD), as in: = sum(amount) + tax.");
  };
  if (pieces.length > MOST_PIECES) refuse("The equation is too long.");
  const take = (...wanted: string[]): string | undefined => (wanted.includes(pieces[0]!) ? pieces.shift() : undefined);
  function chain(operators: string[], operand: () => Expression): Expression {
    let left = operand();
    for (let operator = take(...operators); operator; operator = take(...operators))
      left = { operator, left, right: operand() };
    return left;
  }
  const terms = (): Expression => chain(["+", "-"], () => chain(["*", "/"], factor));
  function bracketed(): Expression {
    const inner = terms();
    return take(")") ? inner : refuse("A bracket is not closed.");
  }
  function factor(): Expression {
    const piece = pieces.shift() ?? refuse("The equation ends too soon.");
    if (piece === "-") return { operator: "-", left: { number: 0 }, right: factor() };
    if (piece === "(") return bracketed();
    if (piece.toLowerCase() === "sum" && take("(")) return { sum: bracketed() };
    if (/^\d/.test(piece)) return { number: Number.parseFloat(piece) / (piece.endsWith("%") ? 100 : 1) };
    return /^["\p{L}_]/u.test(piece)
      ? { field: unquote(piece) }
      : refuse(`"${piece}" can't stand here in an equation.`);
  }
  const expression = terms();
  return pieces.length === 0 ? expression : refuse(`"${pieces[0]}" can't stand here in an equation.`);
}

/** A number with a decimal point, a date or a time as ISO 8601 writes them, or another field. */
function parseBound(written: string, place: Place, unquote: Unquote): { limit: string | number } | { field: string } {
  if (/^-?\d+(?:\.\d+)?$/.test(written)) return { limit: Number(written) };
  if (/^\d{4}-\d\d-\d\d$/.test(written) && readValue(written, "date").size > 0) return { limit: written };
  if (/^\d\d:\d\d$/.test(written)) return { limit: written };
  if (new RegExp(`^(?:${NAME})$`, "u").test(written)) return { field: unquote(written) };
  throw badRule(place, `"${written}" is no limit.`, "Write it as 1200.50, 2026-03-31 or 17:00, or name a field.");
}

function parseDemand(body: string, place: Place, unquote: Unquote, entriesOf: (written: string) => string[]): Demand {
  const after = (opening: string): string | undefined => new RegExp(`^${opening}\\s*(.+)`, "is").exec(body)?.[1];
  if (/^required$/i.test(body)) return { kind: "required" };
  const choices = after("one\\s+of\\s");
  const list = choices && /^<list:(.+)>$/.exec(choices)?.[1];
  if (choices) return list ? { kind: "in list", list: unquote(list) } : { kind: "one of", choices: entriesOf(choices) };
  const regex = after("matches\\s");
  if (regex) return { kind: "matches", regex: parseRegex(regex, place) };
  const equation = after("=");
  if (equation) return { kind: "equals", expression: parseExpression(equation, place, unquote) };
  const [, from = after("at\\s+least\\s"), to = after("at\\s+most\\s")] =
    /^between\s+(.+?)\s+and\s+(.+)/i.exec(body) ?? [];
  if (from ?? to) {
    const [least, most] = [from, to].map((bound) => (bound === undefined ? bound : parseBound(bound, place, unquote)));
    return { kind: "range", least, most };
  }
  const noun = after("is\\s+(?:an?\\s)?")?.toLowerCase();
  if (noun === undefined) throw badRule(place, `"${body.slice(0, 40)}" is not a check.`, FORMS);
  const types = Object.keys(TYPE_NOUNS) as ValueType[];
  const type = types.find((each) => noun === each || TYPE_NOUNS[each].replace(/^an? /, "") === noun);
  const code = CODE_KINDS.find((kind: CodeKind) => kind.toLowerCase() === noun);
  if (type) return { kind: "type", type };
  if (code) return { kind: "code", code };
  throw badRule(place, `"${noun}" is no kind of value.`, `Choose among: ${[...types, ...CODE_KINDS].join(", ")}.`);
}

export function parseConstraint(
  label: string,
  body: string,
  place: Place,
  unquote: Unquote,
  entriesOf: (written: string) => string[],
): Constraint {
  const pattern = body.trim();
  return {
    label,
    pattern,
    file: place.file,
    line: place.line!,
    demand: parseDemand(pattern, place, unquote, entriesOf),
  };
}
