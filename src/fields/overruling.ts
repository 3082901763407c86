import {
  bareSpan,
  compareSpans,
  isComplete,
  overlap,
  type Span,
  sameCell,
  sameSpan,
  type TaggedDocument,
  type Value,
} from "../text/document.js";
import { firstIndex } from "../text/offsets.js";
import type { ModelBase } from "./model.js";
import type { RuleMatch } from "./rules/rule-matcher.js";

/** Why a value that was found is not in the answer. */
export type Overruling =
  /** A "never" rule holds it, or an "always" rule captured something in its way. */
  | { readonly cause: "rule"; readonly by: RuleMatch }
  | { readonly cause: "rejection" | "tag"; readonly by: Span }
  /** The document is an example in which this field is fully tagged, and this is not among the tags. */
  | { readonly cause: "not-tagged" }
  | { readonly cause: "min-confidence"; readonly minConfidence: number };

export type OverrulingListener = (value: Value, overruling: Overruling) => void;

/** The values against which there is no objection. The answer and its explanation both come from here. */
export function upheld(
  values: readonly Value[],
  objection: (value: Value) => Overruling | undefined,
  onOverruled: OverrulingListener | undefined,
): Value[] {
  return values.filter((value) => {
    const overruling = objection(value);
    if (overruling) onOverruled?.(value, overruling);
    return !overruling;
  });
}

/** A value that the user has vouched for, by a tag or a rule. */
function certain(span: Span, text: string): Value {
  return { ...bareSpan(span), text: text.slice(span.start, span.end), confidence: 1 };
}

function merged(a: readonly Value[], b: readonly Value[]): Value[] {
  return [...a, ...b].sort(compareSpans);
}

/** As much of a model as says which values can stand together. */
export type Scope = Pick<ModelBase, "fields" | "overlaps">;

/** Whether values of two fields may not overlap. A field that the model does not know competes only with itself. */
export function compete({ fields, overlaps }: Scope, a: string, b: string): boolean {
  if (a === b) return true;
  return fields.includes(a) && fields.includes(b) && !overlaps.some((pair) => pair.includes(a) && pair.includes(b));
}

/** Finds, in logarithmic time, a span that holds or overlaps another. */
export class SpanIndex<S extends Span> {
  /** For each field, its spans that lie in no other of them. Their starts rise, and so do their ends. */
  readonly #outermost = new Map<string, S[]>();

  constructor(spans: readonly S[]) {
    for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
      const earlier = this.#outermost.get(span.label);
      if (!earlier) this.#outermost.set(span.label, [span]);
      else if (span.end > earlier.at(-1)!.end) earlier.push(span);
    }
  }

  /** A span of the same field that holds all of this one. */
  around({ start, end, label }: Span): S | undefined {
    return this.#reaching(label, start, end);
  }

  /** A span that overlaps this one, and may not. */
  inTheWayOf({ start, end, label }: Span, scope: Scope): S | undefined {
    for (const field of this.#outermost.keys()) {
      const other = this.#reaching(field, end - 1, start + 1);
      if (other && compete(scope, field, label)) return other;
    }
    return undefined;
  }

  #reaching(field: string, latestStart: number, earliestEnd: number): S | undefined {
    const spans = this.#outermost.get(field) ?? [];
    const span = spans[firstIndex(spans.length, (index) => spans[index]!.end >= earliestEnd)];
    return span && span.start <= latestStart ? span : undefined;
  }
}

/**
 * The values once the rules have had their say. "Never" removes whatever lies within its match, even a value of an
 * "always" rule. Of the remaining "always" matches of one field that overlap, the first wins, and then the longest.
 */
export function applyRules(
  text: string,
  found: readonly Value[],
  matches: readonly RuleMatch[],
  scope: Scope,
  onOverruled?: OverrulingListener,
): Value[] {
  const forbidden = new SpanIndex(matches.filter(({ rule }) => rule.verdict === "never"));
  const lastOfField = new Map<string, RuleMatch>();
  const captured: RuleMatch[] = [];
  for (const match of matches) {
    if (match.rule.verdict === "never") continue;
    const last = lastOfField.get(match.label);
    const by = last && last.end > match.start ? last : forbidden.around(match);
    if (by) {
      onOverruled?.(certain(match, text), { cause: "rule", by });
    } else {
      lastOfField.set(match.label, match);
      captured.push(match);
    }
  }
  const taken = new SpanIndex(captured);
  const objection = (value: Value): Overruling | undefined => {
    const by = forbidden.around(value) ?? taken.inTheWayOf(value, scope);
    return by && { cause: "rule", by };
  };
  return merged(
    captured.map((match) => certain(match, text)),
    upheld(found, objection, onOverruled),
  );
}

export function replaces(override: Span, value: Span): boolean {
  return sameCell(override, value) && (override.start === override.end || overlap(override, value));
}

/** Whether the document's tags are all the values of a field. Nobody has looked for one outside the scope. */
export function isSettled(document: TaggedDocument, field: string, scope: Scope): boolean {
  const isOverridden = document.overrides?.some((own) => own.start === own.end && sameCell(own, { label: field }));
  return isOverridden || (scope.fields.includes(field) && isComplete(document, field));
}

/**
 * A tagged document's values: its tags, and those of the values found that the tags leave open. A rejection also
 * removes the parts of what was rejected, or "To Be" would take the place of "To Be Announced".
 */
export function applyTags(
  document: TaggedDocument,
  found: readonly Value[],
  scope: Scope,
  onOverruled?: OverrulingListener,
): Value[] {
  const placed = (document.alternatives ?? []).map(
    (group) => group.find((span) => found.some((value) => sameSpan(value, span))) ?? group[0]!,
  );
  const tags = merged(
    document.spans.map((span) => certain(span, document.text)),
    placed.map((span) => certain(span, document.text)),
  ).filter((tag, index, all) => index === 0 || !sameSpan(tag, all[index - 1]!) || tag.item !== all[index - 1]!.item);
  const tagged = new SpanIndex(tags);
  const rejected = new SpanIndex(document.rejected ?? []);
  const objection = (value: Value): Overruling | undefined => {
    const rejection = rejected.around(value);
    if (rejection) return { cause: "rejection", by: rejection };
    const tag = tagged.inTheWayOf(value, scope);
    if (tag) return { cause: "tag", by: tag };
    return isSettled(document, value.label, scope) ? { cause: "not-tagged" } : undefined;
  };
  const values = merged(tags, upheld(found, objection, onOverruled));
  const { overrides } = document;
  if (!overrides) return values;
  return [
    ...values.filter((value) => !overrides.some((override) => replaces(override, value))),
    ...overrides.filter(({ text }) => text !== "").map((override) => ({ ...override, confidence: 1 })),
  ].sort(compareSpans);
}
