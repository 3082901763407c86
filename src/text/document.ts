/** A stretch of a text, in UTF-16 units, so that `text.slice(start, end)` is what it covers. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** A stretch that holds a value of the field `label`. */
export interface Span extends Stretch {
  readonly label: string;
  /** The line item that it is a cell of, counted from 0 in reading order. Absent for the document's own fields. */
  readonly item?: number;
}

/** A span that a model found. */
export interface Value extends Span {
  readonly text: string;
  /** The chance that exactly this span is right, from 0 to 1. */
  readonly confidence: number;
  /** Where it stands, if its document has pages, and boxes. */
  readonly page?: number;
  readonly box?: Box;
}

/**
 * What the user says that a cell holds, where the text cannot show it: OCR misread it, or it stands only in a logo.
 * It replaces the cell's values that it overlaps; with an empty stretch, all of them. It teaches nothing.
 */
export interface Override extends Span {
  readonly text: string;
}

/** A rectangle on an upright page, in points from its top left corner. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export interface PageSize {
  readonly width: number;
  readonly height: number;
  /** The degrees, clockwise, by which the page as its file shows it was turned to stand upright. */
  readonly turn?: number;
}

/** Where a document's words stand on its pages. Only `boxes.ts` knows how `words` is packed. */
export interface PackedBoxes {
  /** One for each of the document's `pages`, in points. */
  readonly sizes: readonly PageSize[];
  readonly words: Int32Array;
}

/** An encoder's vectors for a document's words, or for some of them, in reading order. */
export interface WordVectors {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** Vector after vector. */
  readonly values: Float32Array;
}

/** Plain data, so that it can be sent to a thread. Plain text has only `id` and `text`. */
export interface Document {
  readonly id: string;
  readonly text: string;
  /** Where each page starts in the text. */
  readonly pages?: readonly number[];
  /** The number of the first of those pages, if not 1. */
  readonly firstPage?: number;
  readonly boxes?: PackedBoxes;
  /** Added by `DocumentEncoder`, for a model that learned with an encoder. */
  readonly vectors?: WordVectors;
}

/** A document in which every stretch is, for each field, a value, not a value, or unknown. */
export interface TaggedDocument extends Document {
  readonly spans: readonly Span[];
  /** When true, what is not tagged is unknown. Otherwise it is not a value. */
  readonly partial?: boolean;
  /** In a partial document, the fields whose values are all tagged. */
  readonly completeFields?: readonly string[];
  /** Spans known not to be values. */
  readonly rejected?: readonly Span[];
  /** Values whose place is not known. At least one span of each group is a value; the others are unknown. */
  readonly alternatives?: readonly (readonly Span[])[];
  /** They win over the tags. */
  readonly overrides?: readonly Override[];
  /** The order that its fields should have in a table: that of a ledger's columns. */
  readonly fieldOrder?: readonly string[];
}

/** Whether a stretch without a tag of this field is known not to be one of its values. */
export function isComplete(document: TaggedDocument, field: string): boolean {
  return !document.partial || (document.completeFields?.includes(field) ?? false);
}

export function overlap(a: Stretch, b: Stretch): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Whether two values belong in one cell of the table. */
export function sameCell(a: Pick<Span, "label" | "item">, b: Pick<Span, "label" | "item">): boolean {
  return a.label === b.label && a.item === b.item;
}

/** A document without its tags, or what a reader adds to it. */
export function bareDocument({ id, text, pages, firstPage, boxes, vectors }: Document): Document {
  return {
    id,
    text,
    ...(pages && { pages }),
    ...(firstPage !== undefined && { firstPage }),
    ...(boxes && { boxes }),
    ...(vectors && { vectors }),
  };
}

/** A span without what a value, or a reader's own kind of span, adds to it. */
export function bareSpan({ start, end, label, item }: Span): Span {
  return item === undefined ? { start, end, label } : { start, end, label, item };
}

export function sameSpan(a: Span, b: Span): boolean {
  return a.start === b.start && a.end === b.end && a.label === b.label;
}

/** An order of strings that is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Reading order; of two spans that start together, the outer one is first. */
export function compareSpans(a: Span, b: Span): number {
  return a.start - b.start || b.end - a.end || compareText(a.label, b.label);
}

/** An order that does not depend on how the documents were found or named. */
export function compareDocuments(a: Document, b: Document): number {
  return compareText(a.text, b.text) || compareText(a.id, b.id);
}
