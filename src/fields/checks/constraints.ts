// Tests a document's values against the checks of the user's rules file.

import { sum } from "../../numeric/arrays.js";
import type { Value } from "../../text/document.js";
import { type CodeKind, isCode } from "../../values/codes.js";
import { lacksYear } from "../../values/dates.js";
import { columnType, looseText, readValue, TYPE_NOUNS, type ValueType } from "../../values/index.js";
import type { Convention } from "../../values/readings.js";
import { byField } from "../cells.js";
import { itemise } from "../items/records.js";
import { BoundedRegex } from "../rules/regex.js";
import { type Bound, type Constraint, type Demand, type Expression, fieldsOf, type Rules } from "../rules/rule.js";

/** A cell that can't be right as it stands. */
export interface Breach {
  readonly field: string;
  readonly item?: number | undefined;
  /** Where the value starts, if its item has no number. */
  readonly start?: number | undefined;
  readonly reason: string;
}

export function notCode(kind: CodeKind): string {
  return `not a valid ${kind}`;
}

type Cells = ReadonlyMap<string, readonly Value[]>;

/** The cells that a field's name refers to: those of one item and the document's own, or the latter alone. */
interface Scope {
  readonly cells: readonly Cells[];
  readonly items: readonly Cells[];
}

/**
 * Values that can be read in two ways pass if they do under one of these. Each is taken for all of a check's values, and
 * the last reads a lone mark before three digits as that of thousands, whichever it is.
 */
const HABITS: readonly (readonly Convention[])[] = [
  ["decimal point", "month first", "24 hours"],
  ["decimal comma", "day first", "24 hours"],
  [],
];
/** An equation may be off by a cent, since its terms were rounded. */
const ROUNDING = 0.0101;

function meaningOf(text: string, type: ValueType, habit: readonly Convention[]): string | number | undefined {
  const readings = [...readValue(text, type)].filter(([each, meaning]) => each !== "year first" && !lacksYear(meaning));
  const largest = readings.toSorted(([, a], [, b]) => Math.abs(Number(b)) - Math.abs(Number(a)))[0];
  return (readings.find(([convention]) => habit.includes(convention)) ?? largest)?.[1] ?? undefined;
}

function cellIn({ cells }: Scope, field: string): readonly Value[] {
  return cells.find((own) => own.has(field))?.get(field) ?? [];
}

/** An empty cell counts as 0. One that is no number, or has several, gives NaN. */
function evaluate(expression: Expression, scope: Scope, habit: readonly Convention[]): number {
  if ("number" in expression) return expression.number;
  if ("field" in expression) {
    const sizes = new Set(cellIn(scope, expression.field).map(({ text }) => Number(meaningOf(text, "money", habit))));
    return sizes.size > 1 ? Number.NaN : sum(sizes);
  }
  if ("sum" in expression)
    return sum(
      scope.items.map((item) => evaluate(expression.sum, { cells: [item, scope.cells.at(-1)!], items: [] }, habit)),
    );
  const [left, right] = [evaluate(expression.left, scope, habit), evaluate(expression.right, scope, habit)];
  const { operator } = expression;
  return operator === "+"
    ? left + right
    : operator === "-"
      ? left - right
      : operator === "*"
        ? left * right
        : left / right;
}

/** Why a value is not within its limits, if it is not. A limit that is an empty cell sets none. */
function outOfRange(
  text: string,
  bounds: readonly (Bound | undefined)[],
  scope: Scope,
  wanted: string,
): string | undefined {
  const limits = bounds.map((bound) => bound && ("field" in bound ? cellIn(scope, bound.field)[0]?.text : bound.limit));
  const given = limits.filter((limit) => limit !== undefined);
  if (given.length === 0) return undefined;
  const kind = typeof given[0] === "number" ? "money" : columnType([given[0]!]);
  const type = kind === "date" || kind === "time" ? kind : "money";
  if (meaningOf(text, type, []) === undefined) return `not ${TYPE_NOUNS[type === "money" ? "number" : type]}`;
  const isWithin = (habit: readonly Convention[]): boolean => {
    const own = meaningOf(text, type, habit)!;
    const [least, most] = limits.map((limit) => (typeof limit === "string" ? meaningOf(limit, type, habit) : limit));
    return own >= (least ?? own) && own <= (most ?? own);
  };
  // A number that may be 1.5 or 1500 must be within as the likelier, and a date as either.
  return (type === "money" ? isWithin([]) : HABITS.some(isWithin)) ? undefined : `not ${wanted}`;
}

/** Says why a value fails a check, if it does. */
type Test = (value: Value, scope: Scope) => string | undefined;

function testOf({ demand, pattern }: Constraint, { wordLists }: Rules): Test {
  const unless =
    (isRight: (text: string) => boolean, reason: string): Test =>
    ({ text }) =>
      isRight(text) ? undefined : reason;
  const among = (choices: readonly string[]): ((text: string) => boolean) => {
    const keys = new Set(choices.map(keyOf));
    return (text) => keys.has(keyOf(text));
  };
  switch (demand.kind) {
    case "required":
      return () => undefined;
    case "one of":
      return unless(among(demand.choices), pattern.length > 40 ? "not one of those allowed" : `not ${pattern}`);
    case "in list":
      return unless(
        among(wordLists.find(({ name }) => name === demand.list)!.entries),
        `not in the list ${demand.list}`,
      );
    case "matches": {
      const regex = new BoundedRegex(demand.regex);
      return unless((text) => regex.matches(text), `does not match ${demand.regex.written}`);
    }
    case "type":
      return unless((text) => readValue(text, demand.type).size > 0, `not ${TYPE_NOUNS[demand.type]}`);
    case "code":
      return unless((text) => isCode(text, demand.code), notCode(demand.code));
    case "range":
      return ({ text }, scope) => outOfRange(text, [demand.least, demand.most], scope, pattern);
    case "equals":
      return ({ text }, scope) => {
        const holds = (habit: readonly Convention[]): boolean => {
          // Taken as decimals, thousands would hide a difference among the rounding.
          const slack = /[.,]\d{3}\D*$/.test(text) ? 1e-6 : ROUNDING;
          return Math.abs(Number(meaningOf(text, "money", habit)) - evaluate(demand.expression, scope, habit)) < slack;
        };
        return HABITS.some(holds) ? undefined : `does not equal ${pattern.slice(1).trim()}`;
      };
  }
}

/** Case, accents and spaces make no difference; signs do, as in A+ and A-. */
function keyOf(text: string): string {
  return text
    .replace(/[\p{L}\p{M}\s.,]+/gu, (run) => (/^[.,]$/.test(run) ? run : looseText(run)))
    .replace(/(?<!\d)[.,]|[.,](?!\d)/g, "");
}

/** The fields that an equation adds up over the items. */
function summedIn(demand: Demand): string[] {
  const within = (expression: Expression): string[] =>
    "sum" in expression
      ? fieldsOf({ kind: "equals", expression: expression.sum })
      : "operator" in expression
        ? [...within(expression.left), ...within(expression.right)]
        : [];
  return demand.kind === "equals" ? within(demand.expression) : [];
}

export class Constraints {
  readonly #checks: readonly { readonly label: string; readonly isRequired: boolean; readonly test: Test }[];
  readonly #columns: readonly string[] | undefined;
  readonly #summed: readonly string[];

  /** A check that names none of the `fields` is left out. `columns` are the items' fields, if the model knows them. */
  constructor(rules: Rules, fields: readonly string[], columns: readonly string[] | undefined) {
    const live = rules.constraints.filter(({ label, demand }) =>
      [label, ...fieldsOf(demand)].every((field) => fields.includes(field)),
    );
    this.#checks = live.map((each) => ({
      label: each.label,
      isRequired: each.demand.kind === "required",
      test: testOf(each, rules),
    }));
    this.#columns = columns;
    this.#summed = live.flatMap(({ demand }) => summedIn(demand));
  }

  breaches(text: string, values: readonly Value[]): Breach[] {
    const itemised = itemise(text, values, { columns: this.#columns, repeated: this.#summed });
    const [own, items] = [byField(itemised.own), itemised.items.map(byField)];
    return this.#checks.flatMap(({ label: field, isRequired, test }) => {
      const isColumn = this.#columns?.includes(field) ?? items.some((item) => item.has(field));
      const scopes = isColumn && items.length > 0 ? items.map((item) => [item, own]) : [[own]];
      return scopes.flatMap((cells): Breach[] => {
        const scope = { cells, items };
        const cell = cellIn(scope, field);
        const [anchor] = cells.length > 1 ? (cell.length > 0 ? cell : [...cells[0]!.values()].flat()) : [];
        const place = !anchor ? {} : anchor.item === undefined ? { start: anchor.start } : { item: anchor.item };
        if (cell.length === 0) return isRequired ? [{ field, ...place, reason: "required, but empty" }] : [];
        const reason = cell.map((value) => test(value, scope)).find(Boolean);
        return reason ? [{ field, ...place, reason: reason.replaceAll("|", "/") }] : [];
      });
    });
  }
}
