/** The ways in which a user changes a document's tags. Each gives new tags and leaves the old ones for undoing. */
import type { Tags } from "../../server/protocol.js";
import { compareSpans, overlap, type Span, sameSpan } from "../../text/document.js";

const bare = ({ start, end, label }: Span): Span => ({ start, end, label });

/** Values of one field never overlap, so the new one replaces those in its way. Other fields may nest. */
export function withTag(tags: Tags, span: Span): Tags {
  const isRival = (other: Span): boolean => other.label === span.label && overlap(other, span);
  return {
    ...tags,
    spans: [...tags.spans.filter((other) => !isRival(other)), bare(span)].sort(compareSpans),
    rejected: tags.rejected?.filter((other) => !sameSpan(other, span)),
    alternatives: tags.alternatives?.filter((group) => !group.some(isRival)),
  };
}

/** Removes a tag or turns down a proposal. Either way it is known to be wrong, and is not proposed again. */
export function withRejection(tags: Tags, span: Span): Tags {
  const isOther = (other: Span): boolean => !sameSpan(other, span);
  return {
    ...tags,
    spans: tags.spans.filter(isOther),
    rejected: [...(tags.rejected ?? []).filter(isOther), bare(span)].sort(compareSpans),
    alternatives: tags.alternatives?.filter((group) => group.every(isOther)),
  };
}

/** Accepts the proposals, and says that the document has no other values. */
export function finished(tags: Tags, proposals: readonly Span[]): Tags {
  const { spans, rejected, alternatives } = proposals.reduce(withTag, tags);
  return { spans, rejected, alternatives };
}

export function reopened(tags: Tags): Tags {
  return { ...tags, partial: true };
}

/**
 * Says that these are all the values of one field. Emptying a cell rejects what it showed, since a finished document
 * says nothing of a field that only a rule has.
 */
export function withCell(tags: Tags, field: string, values: readonly Span[], shown: readonly Span[]): Tags {
  const emptied: Tags = {
    ...tags,
    spans: tags.spans.filter((span) => span.label !== field),
    alternatives: tags.alternatives?.filter((group) => group[0]?.label !== field),
    completeFields: tags.partial ? [...new Set(tags.completeFields).add(field)] : undefined,
  };
  return values.length > 0 ? values.reduce(withTag, emptied) : shown.reduce(withRejection, emptied);
}
