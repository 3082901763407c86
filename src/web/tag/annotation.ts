import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { type DocumentView, sameTags, type Tags } from "../../server/protocol.js";
import { compareSpans, overlap, type Span, type Stretch, sameSpan } from "../../text/document.js";
import { quote } from "../../text/wording.js";
import { Cursor, type Direction } from "../document/cursor.js";
import { type Draft, edit, openDraft } from "../document/drafts.js";
import { finished, isLearned, withRejection, withValue } from "../document/edits.js";
import { bare, isProposal, type Mark, marksOf, textOf } from "../document/marks.js";
import { fields } from "../fields.js";

const sameStretch = (a: Stretch, b: Stretch): boolean => a.start === b.start && a.end === b.end;

/** One document while it is being tagged. */
export class AnnotationState {
  readonly cursor: Cursor;
  /** Tags and proposals, in reading order. */
  readonly marks: ReadonlySignal<readonly Mark[]>;
  /** The mark that the keys act on: the one last picked while the selection touches it, or else one that it touches. */
  readonly current: ReadonlySignal<Mark | undefined>;
  /** The field that was chosen first, and takes the next words that the pointer selects. */
  readonly armed = signal<string | undefined>(undefined);
  readonly #picked = signal<Span | undefined>(undefined);
  readonly #proposed: Signal<Pick<DocumentView, "found" | "foundIsCurrent">>;
  readonly #tagsAtOpening: Tags;
  /** Whether the user picked the current value, and not the page. */
  #pickIsOwn = false;
  #renewing = false;

  constructor(readonly draft: Draft) {
    this.cursor = new Cursor(draft.peek().text);
    this.#proposed = signal(draft.peek());
    this.#tagsAtOpening = draft.peek().tags;
    this.marks = computed(() =>
      // Another tab may have renamed a field since the proposals were made.
      marksOf({
        ...draft.value,
        found: this.#proposed.value.found.filter(({ label }) => fields.value.includes(label)),
      }),
    );
    this.current = computed(() => {
      const [selection, picked] = [this.cursor.selection.value, this.#picked.value];
      const touched = this.marks.value.filter((mark) => selection && overlap(mark, selection));
      return touched.find((mark) => picked && sameSpan(mark, picked)) ?? touched.at(-1);
    });
    this.#pickProposal();
  }

  awaitsProposals(): boolean {
    return !this.#proposed.value.foundIsCurrent && sameTags(this.draft.value.tags, this.#tagsAtOpening);
  }

  /** Shows the newest model's proposals. What the keys would act on stays, or else nothing takes its place. */
  async renewProposals(): Promise<void> {
    if (this.#renewing) return;
    this.#renewing = true;
    const { index, tags } = this.draft.peek();
    const { value: view } = await openDraft(index).finally(() => {
      this.#renewing = false;
    });
    if (!sameTags(view.tags, tags)) return;
    const current = this.current.peek();
    const isHeld = current && (this.#pickIsOwn || this.hasFreshSelection());
    const held = this.#proposed.peek().found.filter((value) => isHeld && value === current);
    const others = view.found.filter((value) => !held.some((own) => overlap(own, value)));
    const hadSelection = this.cursor.selection.peek() !== undefined;
    this.#proposed.value = { found: [...others, ...held].sort(compareSpans), foundIsCurrent: view.foundIsCurrent };
    if (!hadSelection) this.#pickProposal();
    else if (current && !isHeld && !this.marks.peek().some((mark) => sameSpan(mark, current))) this.cursor.clear();
  }

  /** Whether the user has selected words of their own, and not yet tagged them. */
  hasFreshSelection(): boolean {
    return this.cursor.selection.value !== undefined && this.cursor.origin !== "pick";
  }

  pick(mark: Span, isOwn = true): void {
    this.#picked.value = mark;
    this.#pickIsOwn = isOwn;
    this.cursor.select(mark, "pick");
  }

  /** Points at a stretch, as after an undoing. */
  show(stretch: Stretch): void {
    this.pick(this.marks.peek().find((mark) => sameStretch(mark, stretch)) ?? { ...stretch, label: "" }, false);
  }

  pickBeside(direction: Direction): void {
    const marks = this.marks.value.filter(({ start, end }) => start < end);
    const from = this.current.value ?? { ...(this.cursor.selection.value ?? { start: -1, end: -1 }), label: "" };
    const inOrder = direction > 0 ? marks : marks.toReversed();
    const next = inOrder.find((mark) => direction * compareSpans(mark, from) > 0) ?? inOrder[0];
    if (next) this.pick(next);
  }

  /** A click on a field tags what the user has selected or picked, or else waits for them to select. */
  chooseField(label: string): void {
    const isChosen = this.hasFreshSelection() || (this.#pickIsOwn && this.current.value?.label !== label);
    if (isChosen) this.tag(label);
    else this.armed.value = this.armed.value === label ? undefined : label;
  }

  /** After each click or drag in the document. */
  selected(): void {
    if (this.armed.value && this.cursor.selection.value) this.tag(this.armed.value);
  }

  /** Tags the selection. A value that was picked, or proposed, on the very same words moves to this field. */
  tag(label: string): void {
    const selection = this.cursor.selection.value;
    this.armed.value = selection ? undefined : label;
    if (!selection) return;
    const span = { ...selection, label };
    const picked = this.hasFreshSelection() ? undefined : this.#picked.value;
    const moved = this.marks.value.filter(
      (mark) =>
        sameStretch(mark, span) && mark.label !== label && (isProposal(mark) || (picked && sameSpan(mark, picked))),
    );
    this.#edit(this.#withValues([span], moved.reduce(withRejection, this.#tags)), `tag ${this.#quoted(span)}`, span);
    this.pick(span, false);
  }

  /** The current value with the edges that the user has given it, if they have moved them. */
  adjusted(): Span | undefined {
    const [mark, selection] = [this.current.value, this.cursor.selection.value];
    if (!mark || !selection || sameStretch(mark, selection)) return undefined;
    // A drag within a tag is more likely the start of a nested one.
    const isMoved = this.cursor.origin === "edge" || (this.cursor.origin === "pointer" && isProposal(mark));
    return isMoved ? { ...bare(mark), ...selection } : undefined;
  }

  /** Accepts the current value with the edges that the selection has now. */
  acceptSelected(): void {
    const [mark, selection] = [this.current.value, this.cursor.selection.value];
    if (mark) this.accept(sameStretch(mark, selection!) ? mark : { ...bare(mark), ...selection });
  }

  accept(mark: Mark): void {
    const value = (mark === this.current.value && this.adjusted()) || mark;
    this.#edit(this.#withValues([value]), `accept ${this.#quoted(value)}`, value);
    this.#pickProposal(value);
  }

  reject(mark: Mark | undefined = this.current.value): void {
    if (!mark) return;
    this.#edit(
      withRejection(this.#tags, mark),
      `${isProposal(mark) ? "reject" : "remove"} ${this.#quoted(mark)}`,
      mark,
    );
    this.#pickProposal(mark);
  }

  rejectAll(): void {
    this.#edit(this.proposals().reduce(withRejection, this.#tags), "reject all the proposals");
    if (!this.hasFreshSelection()) this.cursor.clear();
  }

  finish(): void {
    const adjusted = this.adjusted();
    const proposals = this.proposals().filter((mark) => !adjusted || mark !== this.current.value);
    this.#edit(finished(this.#withValues([...proposals, ...(adjusted ? [adjusted] : [])])), "finish tagging");
  }

  /** Those that finishing would accept. A rule's own field stays the rule's. */
  proposals(): Mark[] {
    return this.marks.value.filter((mark) => isProposal(mark) && isLearned(this.draft.value, mark.label));
  }

  get #tags(): Tags {
    return this.draft.value.tags;
  }

  #withValues(values: readonly Mark[], tags: Tags = this.#tags): Tags {
    return values.reduce((all, value) => withValue(this.draft.value, all, value), tags);
  }

  #edit(tags: Tags, what: string, at?: Stretch): void {
    edit(this.draft, tags, what, at);
  }

  #quoted(mark: Mark): string {
    return `${quote(textOf(mark, this.cursor.text))} as ${mark.label}`;
  }

  #pickProposal(after?: Span): void {
    const proposals = this.marks.value.filter(isProposal);
    const next = proposals.find((proposal) => after && compareSpans(proposal, after) > 0) ?? proposals[0];
    if (next) this.pick(next, false);
    else if (after) this.pick(after, false);
  }
}
