/** What the server tells the page. Offsets count UTF-16 units, and a document is named by its place in the list. */
import type { Scope } from "../fields/overruling.js";
import type { Span, TaggedDocument, Value } from "../text/document.js";
import type { Excerpt } from "../text/wording.js";

/** What the user has said about one document. */
export type Tags = Pick<
  TaggedDocument,
  "spans" | "partial" | "completeFields" | "rejected" | "alternatives" | "overrides"
>;

export const UNTAGGED: Tags = { spans: [], partial: true };

export function tagsOf({ spans, partial, completeFields, rejected, alternatives, overrides }: Tags = UNTAGGED): Tags {
  return { spans, partial, completeFields, rejected, alternatives, overrides };
}

/** Whether they say the same, in whatever order. */
export function sameTags(a: Tags, b: Tags): boolean {
  const spelled = (spans: readonly (Span & { text?: string })[] = []): string[] => [
    ...new Set(
      spans.map(({ start, end, label, item, text }) => JSON.stringify([start, end, label, item, text])).sort(),
    ),
  ];
  const canonical = ({ spans, partial, completeFields = [], rejected, alternatives = [], overrides }: Tags): string =>
    JSON.stringify([
      partial ? completeFields.toSorted() : null,
      [spans, rejected, overrides].map(spelled),
      alternatives.map(spelled).sort(),
    ]);
  return a === b || canonical(a) === canonical(b);
}

/** Names a document in a change. The key finds it even after a restart has given it another place. */
export interface DocumentKey {
  readonly index: number;
  readonly key: string;
}

/** The parts of a session that change apart from each other. Each has a counter, so the page asks only for news. */
export type Part = "tags" | "rules" | "model" | "table" | "seeds" | "manifest" | "quality" | "topics";

export interface Status {
  readonly project: string;
  readonly documents: number;
  /** The folders with which every id starts. */
  readonly root: string;
  readonly fields: readonly string[];
  readonly finished: number;
  /** The documents that were finished before these fields were added. */
  readonly finishedExcept: { readonly count: number; readonly fields: readonly string[] };
  readonly partlyTagged: number;
  /** What is going on in the background, such as "Learning". */
  readonly activity: string | undefined;
  /** What went wrong in the background. */
  readonly problem: string | undefined;
  /** False while the proposals are being learned again. */
  readonly proposalsAreCurrent: boolean;
  readonly changes: Readonly<Record<Part, number>>;
}

export interface DocumentView extends DocumentKey {
  readonly id: string;
  readonly text: string;
  /** Why some or all of the file could not be read. */
  readonly problem: string | undefined;
  /** Whether the project holds tags for an earlier text of this document. */
  readonly changed: boolean;
  readonly tags: Tags;
  /** What the patterns and rules find, whatever the tags say. */
  readonly found: readonly Value[];
  /** False while the proposals are being learned again. */
  readonly foundIsCurrent: boolean;
  /** What it takes to lay tags over `found`. */
  readonly scope: Scope;
}

export interface TaggedEntry {
  readonly index: number;
  readonly id: string;
  readonly state: "finished" | "partly tagged" | "changed";
}

export interface CellView {
  readonly text: string;
  /** That of the least sure value. For an empty cell, the share of tagged documents that lack the field too. */
  readonly confidence: number;
  readonly doubtful: boolean;
  /** Whether the user has settled the whole cell. */
  readonly checked: boolean;
}

export interface RowView {
  readonly index: number;
  readonly id: string;
  /** Why there are no cells. */
  readonly remark: string | undefined;
  readonly cells: readonly CellView[];
  /** Where the search first matches its text. */
  readonly match: Excerpt | undefined;
}

/** A span of a document, with the words around it. */
export interface Passage extends Excerpt, Span {
  readonly index: number;
  readonly id: string;
}

export interface Refusal {
  readonly code: string;
  readonly message: string;
}
