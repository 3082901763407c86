/** The ways in which a user changes a document's tags. Each gives new tags and leaves the old ones for undoing. */
import { byItem } from "../../fields/items/records.js";
import { replaces } from "../../fields/overruling.js";
import type { DocumentView, Tags } from "../../server/protocol.js";
import {
  compareSpans,
  type Override,
  overlap,
  type Span,
  type Stretch,
  sameCell,
  sameSpan,
} from "../../text/document.js";
import { bare, type Mark, textOf } from "./marks.js";

type Context = Pick<DocumentView, "text" | "scope">;

/** What is said of a field that only a rule has is kept as overrides, so that nothing starts to be learned for it. */
export function isLearned({ scope }: Context, label: string): boolean {
  return scope.fields.includes(label);
}

export function onOneLine(text: string, a: Stretch, b: Stretch): boolean {
  return !/[\n\r\f]/.test(text.slice(Math.min(a.end, b.end), Math.max(a.start, b.start)));
}

/** The same tags with their items counted from 0 in reading order, as the files have them. */
export function renumbered(tags: Tags): Tags {
  const cells = [...tags.spans, ...(tags.alternatives ?? []).flat(), ...(tags.overrides ?? [])];
  const placeOf = (own: readonly Span[]): number => Math.max(...own.map(({ start }) => start)) || Infinity;
  const order = byItem(cells).sort((a, b) => placeOf(a) - placeOf(b) || 0);
  const numbers = new Map(order.map((own, item) => [own[0]!.item, item]));
  if (numbers.size === 0) return tags;
  const numbered = <S extends Span>(spans: readonly S[]): S[] =>
    spans.map((span) => (span.item === undefined ? span : { ...span, item: numbers.get(span.item)! }));
  return {
    ...tags,
    spans: numbered(tags.spans),
    alternatives: tags.alternatives?.map(numbered),
    overrides: tags.overrides && numbered(tags.overrides),
  };
}

function withOverride(tags: Tags, override: Override): Tags {
  const others = (tags.overrides ?? []).filter((other) => !replaces(override, other));
  return { ...tags, overrides: [...others, override].sort(compareSpans) };
}

/** Values of one field never overlap, so the new one replaces those in its way. Other fields may nest. */
export function withValue(context: Context, tags: Tags, mark: Mark): Tags {
  const span = bare(mark);
  const override = { ...span, text: textOf(mark, context.text) };
  if (!isLearned(context, span.label) || span.start === span.end) return withOverride(tags, override);
  // An item's cell has one value on a line, and may go on in the next.
  const isRival = (other: Span): boolean =>
    other.label === span.label &&
    (overlap(other, span) ||
      (span.item !== undefined && other.item === span.item && onOneLine(context.text, other, span)));
  const tagged = {
    ...tags,
    spans: [...tags.spans.filter((other) => !isRival(other)), span].sort(compareSpans),
    rejected: tags.rejected?.filter((other) => !sameSpan(other, span)),
    alternatives: tags.alternatives?.filter((group) => !group.some(isRival)),
    overrides: tags.overrides?.filter((other) => !replaces(other, span)),
  };
  return mark.typed === undefined ? tagged : withOverride(tagged, override);
}

/** Removes a tag or turns down a proposal. Either way it is known to be wrong, and is not proposed again. */
export function withRejection(tags: Tags, span: Span): Tags {
  const isOther = (other: Span): boolean => !sameSpan(other, span);
  const overrides = tags.overrides?.filter((other) => isOther(other) || !sameCell(other, span));
  if (span.start === span.end) return { ...tags, overrides };
  const { start, end, label } = span;
  return {
    ...tags,
    spans: tags.spans.filter(isOther),
    rejected: [...(tags.rejected ?? []).filter(isOther), { start, end, label }].sort(compareSpans),
    alternatives: tags.alternatives?.filter((group) => group.every(isOther)),
    overrides,
  };
}

/** Says that the document has no other values. */
export function finished({ partial, completeFields, ...tags }: Tags): Tags {
  return tags;
}

export function reopened(tags: Tags): Tags {
  return { ...tags, partial: true };
}

/** Says that these are all the values of one field. */
export function withCell(context: Context, tags: Tags, label: string, values: readonly Mark[]): Tags {
  const isOther = (span: Span): boolean => span.label !== label;
  if (!isLearned(context, label)) {
    const emptied = withOverride(tags, { start: 0, end: 0, label, text: "" });
    return values.reduce(
      (all, mark) => withOverride(all, { ...bare(mark), text: textOf(mark, context.text) }),
      emptied,
    );
  }
  const emptied: Tags = {
    ...tags,
    spans: tags.spans.filter(isOther),
    alternatives: tags.alternatives?.filter((group) => group.every(isOther)),
    overrides: tags.overrides?.filter(isOther),
    completeFields: tags.partial ? [...new Set(tags.completeFields).add(label)] : undefined,
  };
  return values.reduce((all, mark) => withValue(context, all, mark), emptied);
}
