import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { cursorKeys, snapping } from "../document/cursor.js";
import { DocumentText, focusText } from "../document/document-text.js";
import { edit, useLiveTags } from "../document/drafts.js";
import { reopened } from "../document/edits.js";
import { FIELD_KEYS, fields } from "../fields.js";
import { redo, steps, undo } from "../history.js";
import { type Keys, useKeys } from "../input.js";
import { DocumentName, Empty } from "../shell/parts.js";
import { linkTo } from "../shell/route.js";
import type { AnnotationState } from "./annotation.js";
import { DocumentList, Guide } from "./document-list.js";
import { FieldPanel, focusNewField } from "./field-panel.js";
import { afterTurn, annotation, followAddress, showNext, showPrevious, turning, visited } from "./navigation.js";

export function TagView(): JSX.Element {
  useLayoutEffect(followAddress, []);
  useKeys({ b: showPrevious });
  return (
    <div class="tag-view">
      <DocumentList />
      {annotation.value && <OpenDocument open={annotation.value} />}
      {annotation.value && <FieldPanel open={annotation.value} />}
      {annotation.value === null && (
        <Empty title="You have seen every document">
          <a href={linkTo("Table")}>Check and download the table</a>, or reload to go over those that you skipped.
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
  if (hasText(open) && fields.value.length === 0) return void focusNewField();
  if (hasText(open)) open.finish();
  void showNext();
}

function keysOf(open: AnnotationState): Keys {
  const reject = (): void => open.reject();
  // The first number that has no field yet asks for its name.
  const actions = [...fields.value.map((field) => () => open.tag(field)), focusNewField];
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
    f: focusNewField,
    s: showNext,
    enter: () => finishAndMoveOn(open),
  };
}

function OpenDocument({ open }: { readonly open: AnnotationState }): JSX.Element {
  const { index, id, tags, problem, changed } = open.draft.value;
  const proposals = open.proposals().length;
  useKeys(turning.value ? KEYS_WHILE_TURNING : keysOf(open));
  useLayoutEffect(focusText, [open]);
  useLiveTags(open.draft);
  const canFinish = tags.partial && hasText(open);
  return (
    <div class="open-document">
      <Guide />
      <article class="card" aria-busy={turning.value}>
        <header>
          <h2>
            <DocumentName id={id} />
          </h2>
          <TagState open={open} />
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
        <DocumentText
          key={index}
          cursor={open.cursor}
          marks={open.marks.value}
          onPick={(mark) => open.pick(mark)}
          onSelected={() => open.selected()}
        />
        {open.armed.value && (
          <p class="hint">
            Now select the words for <strong>{open.armed.value}</strong>. <kbd>Esc</kbd> cancels.
          </p>
        )}
        <footer>
          <button type="button" class="quiet" data-repeats disabled={visited.value.length === 0} onClick={showPrevious}>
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
  );
}

function TagState({ open }: { readonly open: AnnotationState }): JSX.Element | null {
  const { partial, spans, rejected = [], completeFields = [] } = open.draft.value.tags;
  if (!partial) return <span class="badge good">Finished</span>;
  if (open.awaitsProposals()) return <span class="badge awaiting">New proposals are coming</span>;
  return spans.length + rejected.length + completeFields.length > 0 ? <span class="badge">Partly tagged</span> : null;
}
