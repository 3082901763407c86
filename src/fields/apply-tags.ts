import { compareSpans, isComplete, sameCell, sameSpan, type TaggedDocument, type Value } from "../text/document.js";
import { certain, merged, type Overruling, type OverrulingListener, upheld } from "./overruling.js";
import { type Scope, SpanIndex } from "./span-index.js";

/** Whether the document's tags are all the values of a field. Nobody has looked for one outside the scope. */
export function isSettled(document: TaggedDocument, field: string, scope: Scope): boolean {
  const isOverridden = document.overrides?.some((override) => sameCell(override, { label: field }));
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
  ).filter((tag, index, all) => index === 0 || !sameSpan(tag, all[index - 1]!));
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
    ...values.filter((value) => !overrides.some((override) => sameCell(override, value))),
    ...overrides.filter(({ text }) => text !== "").map((override) => ({ ...override, confidence: 1 })),
  ].sort(compareSpans);
}
