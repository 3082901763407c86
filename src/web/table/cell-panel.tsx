/** One cell in its document, and the means to settle it: beside the table, or in the review queue. */
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { isSettled } from "../../fields/overruling.js";
import { overlap, type Value } from "../../text/document.js";
import { Cursor, cursorKeys } from "../document/cursor.js";
import { DocumentPane, LookSwitch } from "../document/document-pane.js";
import { type Draft, edit, useDraft, useLiveTags } from "../document/drafts.js";
import { withCell } from "../document/edits.js";
import { bare, type Mark, marksOf, textOf } from "../document/marks.js";
import { colourOf, itemColumns, percent } from "../fields.js";
import { type Keys, useKeys } from "../input.js";
import { useAnswer } from "../server.js";
import { TypeDialog } from "../shell/dialogs.js";
import { DocumentName } from "../shell/parts.js";
import { AnnotationState } from "../tag/annotation.js";
import { ItemTable } from "../tag/item-table.js";
import { Reasons } from "./reasons.js";

interface Props {
  readonly index: number;
  readonly field: string;
  readonly search?: string;
  /** While true, the keys must not reach it. */
  readonly isLeaving?: boolean;
  readonly onSettled: () => void;
  /** More for its header. */
  readonly children: ComponentChildren;
}

type OpenProps = Omit<Props, "index"> & { readonly draft: Draft };

export function CellPanel({ index, ...props }: Props): JSX.Element {
  const draft = useDraft(index);
  const Open = itemColumns.value.includes(props.field) ? OpenItems : OpenCell;
  return (
    <aside class="card cell-panel" aria-label="Cell" aria-busy={!draft || props.isLeaving}>
      {draft && <Open key={`${index} ${props.field}`} draft={draft} {...props} />}
    </aside>
  );
}

function useDoubts(draft: Draft, field: string): { reasons: readonly string[]; rivals: readonly Value[] } {
  // Asked once, so that no rival changes its number under the user's finger.
  return useAnswer("doubts", { index: draft.value.index, field }).answer ?? { reasons: [], rivals: [] };
}

function Heading({
  draft,
  field,
  title,
  children,
}: Pick<OpenProps, "draft" | "field" | "children"> & { title: string }): JSX.Element {
  const { id, text, tags, scope } = draft.value;
  return (
    <header>
      <h2>
        <bdi class={`swatch ${colourOf(field)}`}>{title}</bdi>{" "}
        <span class="faint">
          <DocumentName id={id} />
        </span>
      </h2>
      {isSettled({ id, text, ...tags }, field, scope) && <span class="badge good">Checked</span>}
      <LookSwitch view={draft.value} />
      {children}
    </header>
  );
}

function Doubts({ reasons }: { readonly reasons: readonly string[] }): JSX.Element | null {
  if (reasons.length === 0) return null;
  return (
    <p class="doubts">
      <strong>Needs a look:</strong> {reasons.slice(0, 4).join("; ")}
      {reasons.length > 4 && `; and ${reasons.length - 4} more`}
    </p>
  );
}

function Answer(props: {
  name: string;
  look?: string;
  note?: string | undefined;
  onClick: () => void;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <button type="button" class={props.look} onClick={props.onClick}>
      <kbd>{props.name}</kbd>
      <span class="answer">{props.children}</span>
      {props.note && <span class="faint">{props.note}</span>}
    </button>
  );
}

function OpenCell({ draft, field, search, isLeaving, onSettled, children }: OpenProps): JSX.Element {
  const { index, text, tags, found, scope } = draft.value;
  const cursor = useMemo(() => new Cursor(text), [text]);
  const [isTyping, setTyping] = useState(false);
  const marks = useMemo(() => marksOf(draft.value, []).filter(({ label }) => label === field), [tags, found, scope]);
  const doubts = useDoubts(draft, field);
  const rivals = doubts.rivals.filter(
    (rival) => !marks.some(({ start, end }) => start === rival.start && end === rival.end),
  );
  useLiveTags(draft);
  const selectValue = (): void =>
    cursor.select(marks.find(({ start, end }) => start < end) ?? { start: 0, end: 0 }, "pick");
  useLayoutEffect(selectValue, [tags]);

  const selection = cursor.selection.value;
  const isNew =
    selection &&
    cursor.origin !== "pick" &&
    !marks.some(({ start, end }) => start === selection.start && end === selection.end);
  const settle = (values: readonly Mark[]): void => {
    edit(draft, withCell(draft.value, draft.value.tags, field, values), `settle ${field}`);
    onSettled();
  };
  // Other words that are selected are what "right" means. They replace the value that they touch, or else all.
  const untouched = marks.filter((mark) => !selection || !overlap(mark, selection));
  const meant: readonly Mark[] = isNew
    ? [...(untouched.length < marks.length ? untouched : []), { ...selection, label: field }]
    : marks;
  const picked = marks.find((mark) => selection && overlap(mark, selection));
  const typed: Mark = (isNew ? { ...selection, label: field } : (picked ?? marks[0])) ?? {
    start: 0,
    end: 0,
    label: field,
  };
  const keys: Keys = {
    ...cursorKeys(cursor),
    ...Object.fromEntries(rivals.map((rival, place) => [place + 1, () => settle([bare(rival)])])),
    enter: () => settle(isNew || !picked ? meant : [picked]),
    a: () => settle(meant),
    x: () => settle([]),
    delete: () => settle([]),
    t: () => setTyping(true),
  };
  useKeys(isLeaving ? {} : keys);
  // An empty cell has nowhere to point, so its likeliest value is shown in its stead.
  const shown = useMemo(
    () => [...marks, ...rivals.map((rival, place) => ({ ...bare(rival), confidence: 0, label: `${place + 1}` }))],
    [marks, doubts.rivals],
  );
  useLayoutEffect(() => {
    if (!cursor.selection.value && rivals[0]) cursor.select(rivals[0], "pick");
  }, [rivals.length]);

  return (
    <>
      <Heading draft={draft} field={field} title={field}>
        {children}
      </Heading>
      <DocumentPane
        view={draft.value}
        isCutOut
        cursor={cursor}
        marks={shown}
        search={search}
        onPick={(mark) => cursor.select(mark, mark.label === field ? "pick" : "pointer", false)}
      />
      <div class="verdict">
        {!isSettled({ id: "", text, ...tags }, field, scope) && <Doubts reasons={doubts.reasons} />}
        <div class="answers">
          <Answer name="A" look="primary" onClick={keys.a!}>
            {meant.length === 0 ? "Right: it has no value" : `${isNew ? "Use the selection" : "Right"}: `}
            <bdi>{[...new Set(meant.map((mark) => textOf(mark, text)))].join(" | ")}</bdi>
          </Answer>
          {rivals.map((rival, place) => (
            <Answer key={rival.start} name={`${place + 1}`} note={percent(rival.confidence)} onClick={keys[place + 1]!}>
              <bdi>{rival.text}</bdi>
            </Answer>
          ))}
          {marks.length > 1 && picked && !isNew && (
            <Answer name="Enter" onClick={keys.enter!}>
              Only <bdi>{textOf(picked, text)}</bdi>
            </Answer>
          )}
          <div class="others">
            {meant.length > 0 && (
              <Answer name="X" onClick={keys.x!}>
                No value
              </Answer>
            )}
            <Answer name="T" onClick={keys.t!}>
              Type it
            </Answer>
          </div>
        </div>
        <Reasons index={index} span={selection && { ...selection, label: field }} />
      </div>
      {isTyping && (
        <TypeDialog
          field={field}
          initial={textOf(typed, text)}
          onType={(own) => settle([{ ...typed, typed: own }])}
          onClose={() => setTyping(false)}
        />
      )}
    </>
  );
}

/** A document's items are right or wrong together: a cell that is missing may mean a row that is. */
function OpenItems({ draft, field, search, isLeaving, onSettled, children }: OpenProps): JSX.Element {
  const open = useMemo(() => new AnnotationState(draft), [draft]);
  const [typing, setTyping] = useState<Mark>();
  const { reasons } = useDoubts(draft, field);
  const marks = useMemo(() => open.marks.value.filter(({ item }) => item !== undefined), [open.marks.value]);
  useLiveTags(draft);
  useLayoutEffect(() => (marks[0] ? open.pick(marks.at(-1)!, false) : open.cursor.clear()), []);
  const settle = (): void => {
    open.finishItems();
    onSettled();
  };
  useKeys(isLeaving ? {} : { a: settle, t: () => setTyping(open.typingTarget()) });
  return (
    <>
      <Heading draft={draft} field={field} title="Line items">
        {children}
      </Heading>
      <DocumentPane
        view={draft.value}
        cursor={open.cursor}
        marks={marks}
        search={search}
        onPick={(mark) => open.pick(mark)}
        onSelected={() => open.selected()}
      />
      <div class="verdict">
        <Doubts reasons={reasons} />
        <ItemTable open={open} />
        <div class="answers">
          <p class="faint">
            To mend a cell, click it and then select its words, or press <kbd>T</kbd> to type them.
          </p>
          <Answer name="A" look="primary" onClick={settle}>
            The items are right as they stand
          </Answer>
        </div>
      </div>
      {typing && (
        <TypeDialog
          field={typing.label}
          initial={textOf(typing, draft.value.text)}
          onType={(own) => open.type(typing, own)}
          onClose={() => setTyping(undefined)}
        />
      )}
    </>
  );
}
