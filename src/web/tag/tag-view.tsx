import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { cursorKeys, snapping } from "../document/cursor.js";
import { DocumentPane, LookSwitch } from "../document/document-pane.js";
import { focusText } from "../document/document-text.js";
import { edit, useLiveTags } from "../document/drafts.js";
import { reopened } from "../document/edits.js";
import { type Mark, textOf } from "../document/marks.js";
import { FIELD_KEYS, fields } from "../fields.js";
import { redo, steps, undo } from "../history.js";
import { type Keys, useKeys } from "../input.js";
import { TypeDialog } from "../shell/dialogs.js";
import { DocumentName, Empty } from "../shell/parts.js";
import { linkTo } from "../shell/route.js";
import type { AnnotationState } from "./annotation.js";
import { DocumentList, Guide } from "./document-list.js";
import { FieldPanel, focusNew } from "./field-panel.js";
import { ItemTable } from "./item-table.js";
import { afterTurn, annotation, followAddress, showNext, showPrevious, turning, visited } from "./navigation.js";

export function TagView(): JSX.Element {
  useLayoutEffect(followAddress, []);
  useKeys({ b: showPrevious });
  return (
    <div class="tag-view">
      <DocumentList />
      {annotation.value && <OpenDocument open={annotation.value} />}
      {annotation.value === null && (
        <Empty title="You have seen every document">
          <a href={linkTo("Review")}>Review what is in doubt</a>, or reload to go over those that you skipped.
        </Empty>
      )}
    </div>
  );
}

const hasText = (open: AnnotationState): boolean => /\S/.test(open.cursor.text);

/** While the next document is on its way, only the keys that change nothing are kept for it. */
const KEYS_WHILE_TURNING: Keys = {
  j: () => afterTurn((open) => open.pickBeside(1)),
  k: () => afterTurn((open) => open.pickBeside(-1)),
};

function finishAndMoveOn(open: AnnotationState): void {
  if (turning.value) return;
  if (hasText(open) && fields.value.length === 0) return void focusNew("field");
  if (hasText(open)) open.finish();
  void showNext();
}

function keysOf(open: AnnotationState, onType: (target: Mark | undefined) => void): Keys {
  const reject = (): void => open.reject();
  // The first number that has no field yet asks for its name.
  const actions = [...fields.value.map((field) => () => open.tag(field)), () => focusNew("field")];
  const fieldKeys = FIELD_KEYS.slice(0, actions.length).map((key, place) => [key, actions[place]]);
  return {
    ...cursorKeys(open.cursor),
    ...Object.fromEntries(fieldKeys),
    j: () => open.pickBeside(1),
    k: () => open.pickBeside(-1),
    a: () => open.acceptSelected(),
    x: reject,
    "shift+x": () => open.rejectAll(),
    escape: () => {
      open.armed.value = undefined;
      open.cursor.clear();
    },
    delete: reject,
    backspace: reject,
    f: () => focusNew("field"),
    i: () => focusNew("column"),
    t: () => onType(open.typingTarget()),
    s: showNext,
    enter: () => finishAndMoveOn(open),
  };
}

function OpenDocument({ open }: { readonly open: AnnotationState }): JSX.Element {
  const [typing, setTyping] = useState<Mark>();
  const { id, text, tags, problem, changed } = open.draft.value;
  const proposals = open.proposals().length;
  useKeys(turning.value ? KEYS_WHILE_TURNING : keysOf(open, setTyping));
  useLayoutEffect(focusText, [open]);
  useLiveTags(open.draft);
  const canFinish = tags.partial && hasText(open);
  return (
    <>
      <div class="open-document">
        <Guide />
        <article class="card" aria-busy={turning.value}>
          <header>
            <h2>
              <DocumentName id={id} />
            </h2>
            <TagState open={open} />
            <LookSwitch view={open.draft.value} />
            <label class="switch">
              <input
                type="checkbox"
                checked={snapping.value}
                onChange={(event) => {
                  snapping.value = event.currentTarget.checked;
                }}
              />
              Snap to words
            </label>
          </header>
          {problem && <p class="note">{problem}</p>}
          {changed && (
            <p class="note">
              This document has changed since it was tagged. The old tags still teach, on the old text; tag this text
              anew.
            </p>
          )}
          <DocumentPane
            view={open.draft.value}
            cursor={open.cursor}
            marks={open.marks.value}
            onPick={(mark) => open.pick(mark)}
            onSelected={() => open.selected()}
          />
          {open.armed.value && (
            <p class="hint">
              Now select the words for <strong>{open.armed.value.label}</strong>, or press <kbd>T</kbd> to type them.{" "}
              <kbd>Esc</kbd> cancels.
            </p>
          )}
          <ItemTable open={open} />
          <footer>
            <button
              type="button"
              class="quiet"
              data-repeats
              disabled={visited.value.length === 0}
              onClick={showPrevious}
            >
              Back <kbd>B</kbd>
            </button>
            <button type="button" class="quiet" data-repeats disabled={!steps.value.done.length} onClick={undo}>
              Undo
            </button>
            <button type="button" class="quiet" data-repeats disabled={!steps.value.undone.length} onClick={redo}>
              Redo
            </button>
            <span class="spacer" />
            {proposals > 1 && (
              <button type="button" class="quiet" onClick={() => open.rejectAll()}>
                Reject all
              </button>
            )}
            {tags.partial ? (
              <button type="button" onClick={showNext}>
                Skip <kbd>S</kbd>
              </button>
            ) : (
              <button type="button" onClick={() => edit(open.draft, reopened(tags), "reopen the tagging")}>
                Mark as partly tagged
              </button>
            )}
            <button
              type="button"
              class="primary"
              disabled={canFinish && !fields.value.length}
              onClick={() => finishAndMoveOn(open)}
            >
              {!canFinish ? "Next" : proposals > 0 ? `Accept ${proposals} and finish` : "Finish"} <kbd>Enter</kbd>
            </button>
          </footer>
        </article>
      </div>
      <FieldPanel open={open} onType={setTyping} />
      {typing && (
        <TypeDialog
          field={typing.label}
          initial={textOf(typing, text)}
          onType={(typed) => open.type(typing, typed)}
          onClose={() => setTyping(undefined)}
        />
      )}
    </>
  );
}

function TagState({ open }: { readonly open: AnnotationState }): JSX.Element | null {
  const { partial, spans, rejected = [], completeFields = [] } = open.draft.value.tags;
  if (!partial) return <span class="badge good">Finished</span>;
  if (open.awaitsProposals()) return <span class="badge awaiting">New proposals are coming</span>;
  return spans.length + rejected.length + completeFields.length > 0 ? <span class="badge">Partly tagged</span> : null;
}
