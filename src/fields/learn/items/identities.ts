// Finds the arithmetic that holds in the examples.

import type { Value } from "../../../text/document.js";
import {
  type Figures,
  fieldsIn,
  figuresOf,
  type Identity,
  type Term,
  type Trial,
  trialsOf,
} from "../../items/identities.js";
import type { Stage } from "../learner.js";
import { valuesOf } from "../training-set.js";
import { SETTINGS } from "./settings.js";
import { cellKind } from "./tagged-tables.js";

/** Sums are sought among this many fields at most, since their number grows as the fourth power. */
const MOST_FIELDS = 12;

/** The sums of up to `most` of the fields, with at most one taken away. */
function sumsOf(fields: readonly string[], most: number): Term[][] {
  if (most === 0) return [];
  return fields.flatMap((field, at) =>
    [[], ...sumsOf(fields.slice(at + 1), most - 1)].flatMap((rest) =>
      (rest.every(({ sign }) => sign > 0) ? ([1, -1] as const) : ([1] as const)).map((sign) => [
        { field, sign, optional: true },
        ...rest,
      ]),
    ),
  );
}

function* candidates(
  own: readonly string[],
  columns: readonly string[],
): Generator<Pick<Identity, "kind" | "result" | "terms">> {
  const others = (fields: readonly string[], result: string): string[] => fields.filter((field) => field !== result);
  const isSum = (terms: readonly Term[]): boolean => terms.filter(({ sign }) => sign > 0).length >= 2;
  for (const result of own) {
    for (const terms of sumsOf(others(own, result), 3).filter(isSum)) yield { kind: "fields", result, terms };
    for (const field of columns) yield { kind: "items", result, terms: [{ field, sign: 1, optional: true }] };
  }
  for (const result of columns) {
    for (const terms of sumsOf(others(columns, result), 2)) {
      if (isSum(terms))
        for (const kind of ["product", "row"] as const)
          yield { kind, result, terms: terms.map((term) => ({ ...term, optional: false })) };
      yield { kind: "balance", result, terms };
    }
  }
}

/** The identity with its counts, if it holds. A term is optional only if some example in which it holds lacks it. */
function tested(
  candidate: Pick<Identity, "kind" | "result" | "terms">,
  examples: readonly Figures[],
): Identity | undefined {
  const trialsWith = (terms: readonly Term[]): Trial[] =>
    examples.flatMap((figures) => trialsOf({ ...candidate, terms, held: 0, tested: 0 }, figures));
  const holding = trialsWith(candidate.terms).filter(({ holds }) => holds);
  // A sum of one term is a copy, and adding 0 or multiplying by 1 shows nothing.
  const isIdle = ({ text }: Value): boolean =>
    candidate.kind === "product" ? /^\D*1(?:[.,]0+)?\D*$/.test(text) : !/[1-9]/.test(text);
  const telling = holding.filter(
    ({ values }) => values.filter((value) => !isIdle(value)).length >= (candidate.kind === "balance" ? 2 : 3),
  );
  const isShown = ({ field }: Term): boolean =>
    telling.some(({ values }) => values.some((value) => value.label === field && !isIdle(value)));
  if (telling.length < (candidate.kind === "items" ? 1 : 2) || !candidate.terms.every(isShown)) return undefined;
  const isOptional = (field: string): boolean =>
    candidate.kind === "items" || holding.some(({ values }) => values.every(({ label }) => label !== field));
  const terms = candidate.terms
    .map((term) => ({ ...term, optional: term.optional && isOptional(term.field) }))
    .sort((a, b) => b.sign - a.sign);
  const trials = trialsWith(terms);
  return holding.length >= SETTINGS.holdingShare * trials.length
    ? { ...candidate, terms, held: holding.length, tested: trials.length }
    : undefined;
}

export const learnIdentities: Stage = (model, { examples }) => {
  const numeric = model.fields.filter((field) => ["number", "money"].includes(cellKind(examples, field)));
  if (numeric.length < 2) return model;
  const isColumn = (field: string): boolean => model.items?.columns.includes(field) ?? false;
  const [own, columns] = [false, true].map((wanted) =>
    numeric.filter((field) => isColumn(field) === wanted).slice(0, MOST_FIELDS),
  );
  const figures = examples.slice(0, SETTINGS.mostExamples).map((example) => {
    const values = valuesOf(example).map(
      (span): Value => ({ ...span, text: example.text.slice(span.start, span.end), confidence: 1 }),
    );
    const { own, items } = figuresOf(values, new Set(numeric));
    // The first rows of a table don't add up to its total.
    const isCut = items.length > SETTINGS.mostItems || (example.partial && !example.completeFields?.some(isColumn));
    return isCut
      ? [
          { own, items: [] },
          { own: new Map(), items: items.slice(0, SETTINGS.mostItems) },
        ]
      : [{ own, items }];
  });
  const found = [...candidates(own!, columns!)].flatMap((candidate) => tested(candidate, figures.flat()) ?? []);
  const merit = ({ held, tested }: Identity): number => held - 2 * (tested - held);
  const identities: Identity[] = [];
  // Of two that speak of the same fields, or of one result, the better says it all.
  for (const identity of found.sort((a, b) => merit(b) - merit(a) || a.terms.length - b.terms.length)) {
    const fields = [...fieldsIn([identity])];
    const repeats = (other: Identity): boolean =>
      other.kind === identity.kind &&
      (other.result === identity.result ||
        fields.filter((field) => !fieldsIn([other]).has(field)).length <=
          Number(fields.length > 2 || identity.kind === "items"));
    if (!identities.some(repeats)) identities.push(identity);
  }
  return identities.length > 0 ? { ...model, identities } : model;
};
