/** What the server tells the page. Offsets count UTF-16 units, and a document is named by its place in the list. */
import type { Identity } from "../fields/items/identities.js";
import type { Scope } from "../fields/overruling.js";
import type { FieldSettings } from "../formats/project/manifest.js";
import type { PackedBoxes, Span, TaggedDocument, Value } from "../text/document.js";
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

/** Of one dropped file. */
export const MOST_FILE_MEGABYTES = 100;

/** In pixels: of a page's picture, and of one to zoom into. */
export const PICTURE_WIDTHS = [1400, 2800] as const;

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
  /** Those of each field, in the same order. */
  readonly settings: readonly FieldSettings[];
  /** Fields that had tags and were removed since the server started, which can be put back. */
  readonly removedFields: readonly string[];
  readonly meaning: boolean;
  /** In files, while some are still being read. */
  readonly reading: { readonly done: number; readonly total: number } | undefined;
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

/** Where a document's words stand on pages that can be drawn. */
export interface PaperView {
  readonly pages: readonly number[];
  readonly firstPage: number;
  readonly sizes: PackedBoxes["sizes"];
  readonly words: readonly number[];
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
  readonly paper: PaperView | undefined;
  /** Whether its text is set in columns, which only a font of one width keeps. */
  readonly isAligned: boolean;
  /** The arithmetic that held in the examples. */
  readonly identities: readonly Identity[];
}

export interface TaggedEntry {
  readonly index: number;
  readonly id: string;
  readonly state: "finished" | "partly tagged" | "changed";
}

export interface CellView {
  readonly text: string;
  /** The chance that it is right, if it needs a look; otherwise the confidence of its least sure value. */
  readonly confidence: number;
  /** Why it needs a look. Empty if it does not. */
  readonly reasons: readonly string[];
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
