import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { byItem } from "../../fields/items/records.js";
import { type DocumentView, sameTags, type Tags } from "../../server/protocol.js";
import { compareSpans, overlap, type Span, type Stretch, sameCell, sameSpan } from "../../text/document.js";
import { quote } from "../../text/wording.js";
import { Cursor, type Direction } from "../document/cursor.js";
import { type Draft, edit, openDraft } from "../document/drafts.js";
import { finished, isLearned, onOneLine, withRejection, withValue } from "../document/edits.js";
import { bare, isProposal, type Mark, marksOf, textOf } from "../document/marks.js";
import { fields, itemColumns } from "../fields.js";
import { save } from "../saving.js";
import { call } from "../server.js";

const sameStretch = (a: Stretch, b: Stretch): boolean => a.start === b.start && a.end === b.end;

/** A field or, with `item`, its cell in one row. */
export type Cell = Pick<Span, "label" | "item">;

/** While no more rows than this are tagged, each one asks for new proposals. */
const FIRST_ROWS = 2;

/** One document while it is being tagged. */
export class AnnotationState {
  readonly cursor: Cursor;
  /** Tags and proposals, in reading order. */
  readonly marks: ReadonlySignal<readonly Mark[]>;
  /** The mark that the keys act on: the one last picked while the selection touches it, or else one that it touches. */
  readonly current: ReadonlySignal<Mark | undefined>;
  /** The field that was chosen first, and takes the next words that the pointer selects. */
  readonly armed = signal<Cell | undefined>(undefined);
  readonly #picked = signal<Span | undefined>(undefined);
  readonly #proposed: Signal<Pick<DocumentView, "found" | "foundIsCurrent">>;
  /** Proposals are not renewed under the hands of a user who has changed these. */
  #tagsAtAsking: Tags;
  /** Whether the user picked the current value, and not the page. */
  #pickIsOwn = false;
  #renewing = false;

  constructor(readonly draft: Draft) {
    this.cursor = new Cursor(draft.peek().text);
    this.#proposed = signal(draft.peek());
    this.#tagsAtAsking = draft.peek().tags;
    this.marks = computed(() =>
      // Another tab may have renamed a field since the proposals were made.
      marksOf(
        {
          ...draft.value,
          found: this.#proposed.value.found.filter(({ label }) => fields.value.includes(label)),
        },
        itemColumns.value,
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
    return !this.#proposed.value.foundIsCurrent && sameTags(this.draft.value.tags, this.#tagsAtAsking);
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
    const held = this.#proposed.peek().found.filter((value) => isHeld && sameSpan(value, current));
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
    this.armed.value = undefined;
    if (next) this.pick(next);
  }

  /** A click on a field tags what the user has selected or picked, or else waits for them to select. */
  chooseField(label: string): void {
    const isChosen = this.hasFreshSelection() || (this.#pickIsOwn && this.current.value?.label !== label);
    if (isChosen) this.tag(label);
    else this.armed.value = this.armed.value?.label === label ? undefined : { label };
  }

  /** After each click or drag in the document. */
  selected(): void {
    const armed = this.armed.value;
    if (armed && this.cursor.selection.value) this.tag(armed.label);
  }

  /** Tags the selection. A value that was picked, or proposed, on the very same words moves to this field. */
  tag(label: string): void {
    const selection = this.cursor.selection.value;
    const armed = this.armed.value;
    this.armed.value = selection ? undefined : { label };
    if (!selection) return;
    const item = itemColumns.value.includes(label)
      ? ((armed?.label === label ? armed.item : undefined) ?? this.#itemFor({ ...selection, label }))
      : undefined;
    const span = bare({ ...selection, label, item });
    const picked = this.hasFreshSelection() ? undefined : this.#picked.value;
    const moved = this.marks.value.filter(
      (mark) =>
        sameStretch(mark, span) && mark.label !== label && (isProposal(mark) || (picked && sameSpan(mark, picked))),
    );
    // Choosing a cell and then other words mends it.
    if (armed?.item !== undefined && armed.label === label)
      moved.push(...this.marks.value.filter((mark) => sameCell(mark, span) && !isProposal(mark)));
    this.#edit(this.#withValues([span], moved.reduce(withRejection, this.#tags)), `tag ${this.#quoted(span)}`, span);
    this.pick(span, false);
    if (item !== undefined) void this.#proposeRows();
  }

  /** The row that a new cell joins: one on its line, or else the one that the last tag began, or else a new one. */
  #itemFor(cell: Span): number {
    const cells = this.marks.value.filter(({ item, start, end }) => item !== undefined && start < end);
    const beside = cells.find((other) => onOneLine(this.cursor.text, other, cell));
    const last = cells.find((other) => this.#picked.value && sameSpan(other, this.#picked.value) && !isProposal(other));
    const isOpen =
      last &&
      !cells.some((other) =>
        other.item === last.item ? other.label === cell.label : other.start < cell.start !== other.start < last.start,
      );
    return beside?.item ?? (isOpen ? last.item! : this.newItem());
  }

  newItem(): number {
    return this.marks.value.reduce((most, { item = -1 }) => Math.max(most, item), -1) + 1;
  }

  /** Learns from this document's first whole rows, so as to propose its others. */
  async #proposeRows(): Promise<void> {
    const rows = byItem(this.#tags.spans);
    if (rows.length > FIRST_ROWS || !this.#tags.partial) return;
    if (rows.every((cells) => cells.length < itemColumns.value.length)) return;
    await this.askForProposals();
  }

  async askForProposals(): Promise<void> {
    await save();
    await call("learn", {});
    this.#tagsAtAsking = this.#tags;
    this.#proposed.value = { found: this.#proposed.peek().found, foundIsCurrent: false };
  }

  /** What typing is for: the chosen cell's value, or that cell if it is empty, or else the current value. */
  typingTarget(): Mark | undefined {
    const armed = this.armed.value;
    if (!armed) return this.current.value;
    return this.marks.value.find((mark) => sameCell(mark, armed)) ?? { start: 0, end: 0, ...armed };
  }

  /** Takes typed text for a value, or for a cell that has no words in the document. */
  type(target: Mark, text: string): void {
    this.#edit(this.#withValues([{ ...target, typed: text }]), `type ${quote(text)} as ${target.label}`, target);
  }

  acceptRow(cells: readonly Mark[]): void {
    this.#edit(this.#withValues(cells), "accept a row", cells[0]);
  }

  removeRow(cells: readonly Mark[]): void {
    this.#edit(cells.reduce(withRejection, this.#tags), "remove a row", cells[0]);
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

  /** Accepts the proposed cells of the items, and says that there are no others. */
  finishItems(): void {
    const tags = this.#withValues(this.proposals().filter(({ item }) => item !== undefined));
    const completeFields = tags.partial
      ? [...new Set([...(tags.completeFields ?? []), ...itemColumns.value])]
      : undefined;
    this.#edit({ ...tags, completeFields }, "settle the line items");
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
    // The rows are about to be counted anew.
    this.armed.value = undefined;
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
