import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { DocumentView } from "../../server/protocol.js";
import { compareSpans, overlap, type Span, type Stretch, sameSpan, type Value } from "../../text/document.js";
import { Cursor, type Direction } from "../document/cursor.js";
import { type Draft, edit, openDraft, saveState } from "../document/drafts.js";
import { finished, withRejection, withTag } from "../document/edits.js";
import { type Mark, marksOf } from "../document/marks.js";
import { fields } from "../fields.js";

const sameStretch = (a: Stretch, b: Stretch): boolean => a.start === b.start && a.end === b.end;
const isProposal = (mark: Mark): boolean => mark.confidence !== undefined;

/** One document while it is being tagged. */
export class AnnotationState {
  readonly cursor: Cursor;
  /** Tags and proposals, in reading order. */
  readonly marks: ReadonlySignal<readonly Mark[]>;
  /** The mark that the keys act on: the one last picked while the selection touches it, or else one that it touches. */
  readonly current: ReadonlySignal<Mark | undefined>;
  readonly #picked = signal<Span | undefined>(undefined);
  readonly #proposed: Signal<DocumentView>;
  readonly #tagsAtOpening: string;
  /** The selection as it was at the last pick. Selecting the same words again makes another. */
  #selectionAtPick: Stretch | undefined;
  #renewing = false;

  constructor(readonly draft: Draft) {
    const tags = computed(() => draft.value.tags);
    this.cursor = new Cursor(draft.peek().text);
    this.#proposed = signal(draft.peek());
    this.#tagsAtOpening = JSON.stringify(tags.peek());
    this.marks = computed(() =>
      // Another tab may have renamed a field since the proposals were made.
      marksOf(this.#proposed.value, tags.value).filter(
        (mark) => !isProposal(mark) || fields.value.includes(mark.label),
      ),
    );
    this.current = computed(() => {
      const [selection, picked] = [this.cursor.selection.value, this.#picked.value];
      const touched = this.marks.value.filter((mark) => selection && overlap(mark, selection));
      return touched.find((mark) => picked && sameSpan(mark, picked)) ?? touched.at(-1);
    });
    this.#pickProposal();
  }

  awaitsProposals(): boolean {
    return !this.#proposed.value.foundIsCurrent && JSON.stringify(this.draft.value.tags) === this.#tagsAtOpening;
  }

  async renewProposals(): Promise<void> {
    if (this.#renewing) return;
    this.#renewing = true;
    const { index, revision } = this.draft.peek();
    const { value: view } = await openDraft(index).finally(() => {
      this.#renewing = false;
    });
    if (view.revision !== revision || saveState.value !== "saved") return;
    this.#proposed.value = view;
    if (!this.hasFreshSelection()) this.#pickProposal();
  }

  /** Whether the user has selected words of their own, and not yet tagged them. */
  hasFreshSelection(): boolean {
    const selection = this.cursor.selection.value;
    return selection !== undefined && selection !== this.#selectionAtPick;
  }

  pick(mark: Span): void {
    this.#picked.value = mark;
    this.cursor.select(mark, false);
    this.#selectionAtPick = this.cursor.selection.peek();
  }

  pickBeside(direction: Direction): void {
    const marks = this.marks.value;
    const from = this.current.value ?? { ...(this.cursor.selection.value ?? { start: -1, end: -1 }), label: "" };
    const inOrder = direction > 0 ? marks : marks.toReversed();
    const next = inOrder.find((mark) => direction * compareSpans(mark, from) > 0) ?? inOrder[0];
    if (next) this.pick(next);
  }

  /** Tags the selection. A value that was picked, or proposed, on the very same words moves to this field. */
  tag(label: string): void {
    const selection = this.cursor.selection.value;
    if (!selection) return;
    const span = { ...selection, label };
    const picked = this.hasFreshSelection() ? undefined : this.#picked.value;
    const moved = this.marks.value.filter(
      (mark) => sameStretch(mark, span) && (isProposal(mark) || (picked && sameSpan(mark, picked))),
    );
    edit(this.draft, withTag(moved.reduce(withRejection, this.draft.value.tags), span));
    this.pick(span);
  }

  /** Accepts the current value with the edges that the selection has now. */
  acceptSelected(): void {
    const mark = this.current.value;
    if (mark) this.accept({ ...this.cursor.selection.value!, label: mark.label });
  }

  accept(span: Span): void {
    edit(this.draft, withTag(this.draft.value.tags, span));
    this.#pickProposal(span);
  }

  reject(span: Span | undefined = this.current.value): void {
    if (!span) return;
    edit(this.draft, withRejection(this.draft.value.tags, span));
    this.#pickProposal(span);
  }

  finish(): void {
    const { tags } = this.draft.value;
    if (tags.partial) edit(this.draft, finished(tags, this.proposals()));
  }

  proposals(): Value[] {
    return this.marks.value.filter(isProposal) as Value[];
  }

  #pickProposal(after?: Span): void {
    const proposals = this.proposals();
    const next = proposals.find((proposal) => after && compareSpans(proposal, after) > 0) ?? proposals[0];
    if (next) this.pick(next);
  }
}
