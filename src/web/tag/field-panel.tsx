import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted } from "../../text/wording.js";
import { focusText } from "../document/document-text.js";
import { refreshTags } from "../document/drafts.js";
import { isLearned } from "../document/edits.js";
import { type Mark, textOf } from "../document/marks.js";
import { colourOf, FIELD_KEYS, fields, percent } from "../fields.js";
import { remember, stepOf, tell } from "../history.js";
import { commit } from "../saving.js";
import { status } from "../server.js";
import { NameDialog, NameForm } from "../shell/dialogs.js";
import type { AnnotationState } from "./annotation.js";

const NEW_FIELD_ID = "new-field";
/** A field with more values than this, as in a long log, lists only the first. All are marked in the text. */
const MOST_LISTED = 30;

export function focusNewField(): void {
  document.getElementById(NEW_FIELD_ID)?.focus();
}

/** Does what a button is for, then hands the keys back to the text. */
function thenText(action: () => void): () => void {
  return (): void => {
    action();
    focusText();
  };
}

/** The fields, each with its values in the open document. */
export function FieldPanel({ open }: { readonly open: AnnotationState }): JSX.Element {
  const [editing, setEditing] = useState<string>();
  const addField = async (name: string): Promise<void> => {
    const { finished } = status.value!;
    await commit("addField", { name });
    remember(
      stepOf(
        `add the field ${name}`,
        ["restoreField", { field: name }],
        ["removeField", { field: name, ifUnused: true }],
      ),
    );
    await refreshTags(open.draft);
    if (open.hasFreshSelection()) open.tag(name);
    if (finished > 0)
      tell(
        `Nobody has looked for ${name} in the ${counted(finished, "finished document")}. Their other tags still teach.`,
      );
    focusText();
  };
  return (
    <aside class="field-panel" aria-label="Fields">
      <h2>Fields</h2>
      {fields.value.length === 0 && <p class="faint">Each field becomes a column of your table.</p>}
      {fields.value.map((field, place) => {
        const marks = open.marks.value.filter((mark) => mark.label === field);
        return (
          <div key={field} class={`field ${colourOf(field)}`}>
            <div class="field-head">
              <button
                type="button"
                title={`Tag the selection as ${field}`}
                aria-pressed={open.armed.value === field}
                onClick={thenText(() => open.chooseField(field))}
              >
                <kbd>{FIELD_KEYS[place] ?? "·"}</kbd>
                <bdi>{field}</bdi>
              </button>
              <button
                type="button"
                class="icon"
                aria-label={`Change ${field}`}
                disabled={!isLearned(open.draft.value, field)}
                onClick={() => setEditing(field)}
              >
                ⋯
              </button>
            </div>
            <ul>
              {marks.slice(0, MOST_LISTED).map((mark) => (
                <ValueLine key={mark.start} open={open} mark={mark} isCurrent={mark === open.current.value} />
              ))}
              {marks.length > MOST_LISTED && <li class="faint">and {marks.length - MOST_LISTED} more</li>}
            </ul>
          </div>
        );
      })}
      <NameForm
        id={NEW_FIELD_ID}
        label="New field"
        placeholder="New field (F)"
        action="Add"
        onName={addField}
        onLeave={focusText}
      />
      {editing && <NameDialog kind="field" name={editing} onClose={() => setEditing(undefined)} />}
    </aside>
  );
}

function ValueLine({ open, mark, isCurrent }: { open: AnnotationState; mark: Mark; isCurrent: boolean }): JSX.Element {
  const text = textOf((isCurrent && open.adjusted()) || mark, open.cursor.text);
  const { confidence } = mark;
  const line = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    const panel = line.current!.closest(".field-panel")!;
    if (isCurrent && panel.scrollHeight > panel.clientHeight) line.current!.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  return (
    <li ref={line} class={confidence === undefined ? "value" : "value proposed"} aria-current={isCurrent}>
      <button type="button" class="words" dir="auto" onClick={thenText(() => open.pick(mark))}>
        {text}
      </button>
      {confidence !== undefined && (
        <>
          <span class="faint">{percent(confidence)}</span>
          <button type="button" class="icon" aria-label={`Accept ${text}`} onClick={thenText(() => open.accept(mark))}>
            ✓
          </button>
        </>
      )}
      <button
        type="button"
        class="icon"
        aria-label={`${confidence === undefined ? "Remove" : "Reject"} ${text}`}
        onClick={thenText(() => open.reject(mark))}
      >
        ✕
      </button>
    </li>
  );
}
