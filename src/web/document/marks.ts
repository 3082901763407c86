import { numberLikeTags } from "../../fields/items/numbering.js";
import { applyTags } from "../../fields/overruling.js";
import type { DocumentView } from "../../server/protocol.js";
import { compareSpans, type Span, type Stretch } from "../../text/document.js";

/** A value as it is shown in its text. */
export interface Mark extends Span {
  /** Absent from the user's own tags. */
  readonly confidence?: number;
  /** What the user typed in the place of its words, if it has any. */
  readonly typed?: string;
}

export const isProposal = (mark: Mark): boolean => mark.confidence !== undefined;

export function textOf(mark: Mark, text: string): string {
  return mark.typed ?? text.slice(mark.start, mark.end);
}

/** The tags, and the values found that they leave open. Tagged items keep their numbers. */
export function marksOf({ id, text, found, scope, tags }: DocumentView, itemColumns: readonly string[]): Mark[] {
  const proposed = found.map((value) => ({ ...value, isFound: true }));
  const record = { id, text, ...tags };
  return applyTags(record, numberLikeTags(record, proposed, itemColumns), scope).map((value) => {
    if ("isFound" in value) return { ...bare(value), confidence: value.confidence };
    return { ...bare(value), ...(value.text !== text.slice(value.start, value.end) && { typed: value.text }) };
  });
}

export function bare({ start, end, label, item }: Span): Span {
  return { start, end, label, ...(item !== undefined && { item }) };
}

/** All or part of a mark, with the marks inside it. */
export interface Piece extends Stretch {
  readonly mark: Mark;
  readonly inside: readonly Piece[];
}

/**
 * Arranges marks as a tree within a stretch. Elements cannot cross, so a mark that starts inside another
 * and ends outside it is cut in two.
 */
export function nest(marks: readonly Mark[], within: Stretch): Piece[] {
  const waiting = marks.filter((mark) => mark.start < within.end && mark.end > within.start).sort(compareSpans);
  const pieces: Piece[] = [];
  let open: Mark[] = [];
  for (let next = 0, reached = within.start; reached < within.end; ) {
    const mark = open.shift() ?? waiting[next++];
    if (!mark) break;
    const stretch = { start: Math.max(mark.start, reached), end: Math.min(mark.end, within.end) };
    while (next < waiting.length && waiting[next]!.start < stretch.end) open.push(waiting[next++]!);
    pieces.push({ ...stretch, mark, inside: nest(open, stretch) });
    reached = stretch.end;
    open = open.filter((other) => other.end > reached);
  }
  return pieces;
}

/** Lines are laid out in blocks of about this many characters, so that the browser can skip those out of sight. */
const BLOCK_LENGTH = 4000;

export function blocksOf(text: string): Stretch[] {
  const blocks: Stretch[] = [];
  for (let start = 0; start < text.length; start = blocks.at(-1)!.end) {
    const lineEnd = text.indexOf("\n", start + BLOCK_LENGTH);
    blocks.push({ start, end: lineEnd < 0 ? text.length : lineEnd + 1 });
  }
  return blocks;
}
