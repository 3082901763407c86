import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { FIELD_TYPES, type FieldType } from "../../formats/names.js";
import type { FieldSettings } from "../../formats/project/manifest.js";
import { counted } from "../../text/wording.js";
import { focusText } from "../document/document-text.js";
import { refreshTags } from "../document/drafts.js";
import { isLearned } from "../document/edits.js";
import { type Mark, textOf } from "../document/marks.js";
import { colourOf, FIELD_KEYS, fields, itemColumns, percent, settingsOf } from "../fields.js";
import { perform, remember, stepOf, tell } from "../history.js";
import { commit } from "../saving.js";
import { connected, status } from "../server.js";
import { NameDialog, NameForm } from "../shell/dialogs.js";
import type { AnnotationState } from "./annotation.js";

const FORM_IDS = { field: "new-field", column: "new-column" } as const;
/** A field with more values than this, as in a long log, lists only the first. All are marked in the text. */
const MOST_LISTED = 30;

export function focusNew(kind: keyof typeof FORM_IDS): void {
  document.getElementById(FORM_IDS[kind])?.focus();
}

/** Does what a button is for, then hands the keys back to the text. */
function thenText(action: () => void): () => void {
  return (): void => {
    action();
    focusText();
  };
}

interface Props {
  readonly open: AnnotationState;
  /** Asks the user to type a value. */
  readonly onType: (target: Mark) => void;
}

/** The fields, each with its values in the open document, and then the columns of the line items. */
export function FieldPanel({ open, onType }: Props): JSX.Element {
  const [editing, setEditing] = useState<string>();
  const add = async (name: string, item: boolean): Promise<void> => {
    const { finished } = status.value!;
    await commit("addField", { name, item });
    remember(
      stepOf(
        `add the field ${name}`,
        ["restoreField", { field: name }],
        ["removeField", { field: name, ifUnused: true }],
      ),
    );
    await Promise.all([refreshTags(open.draft), fieldArrival(name)]);
    if (open.hasFreshSelection()) open.tag(name);
    if (finished > 0)
      tell(
        `Nobody has looked for ${name} in the ${counted(finished, "finished document")}. Their other tags still teach.`,
      );
    focusText();
  };
  const head = (field: string, more?: JSX.Element | false): JSX.Element => (
    <div class="field-head">
      <button
        type="button"
        title={`Tag as ${field}`}
        aria-pressed={open.armed.value?.label === field}
        onClick={thenText(() => open.chooseField(field))}
      >
        <kbd>{FIELD_KEYS[fields.value.indexOf(field)] ?? "·"}</kbd>
        <bdi>{field}</bdi>
        <span class="kind">{isLearned(open.draft.value, field) ? settingsOf(field).type : "by a rule"}</span>
      </button>
      {more}
      {isLearned(open.draft.value, field) && (
        <button type="button" class="icon" aria-label={`Change ${field}`} onClick={() => setEditing(field)}>
          ⋯
        </button>
      )}
    </div>
  );
  const own = fields.value.filter((field) => !itemColumns.value.includes(field));
  return (
    <aside class="field-panel" aria-label="Fields">
      <h2>Fields</h2>
      {own.length === 0 && <p class="faint">Each field becomes a column of your table.</p>}
      {own.map((label) => {
        const marks = open.marks.value.filter((mark) => mark.label === label);
        const target = marks.find((mark) => mark === open.current.value) ?? marks[0] ?? { start: 0, end: 0, label };
        return (
          <div key={label} class={`field ${colourOf(label)}`}>
            {head(
              label,
              <button
                type="button"
                class="icon"
                aria-label={`Type the ${label}`}
                title="Type the value"
                onClick={() => onType(target)}
              >
                ✎
              </button>,
            )}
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
        id={FORM_IDS.field}
        label="New field"
        placeholder="New field (F)"
        action="Add"
        onName={(name) => add(name, false)}
        onLeave={focusText}
      />
      <h2>Line items</h2>
      {itemColumns.value.length === 0 && (
        <p class="faint">If a document has rows, such as an invoice’s, name their columns.</p>
      )}
      {itemColumns.value.map((label) => (
        <div key={label} class={`field ${colourOf(label)}`}>
          {head(label)}
        </div>
      ))}
      <NameForm
        id={FORM_IDS.column}
        label="New column"
        placeholder="New column (I)"
        action="Add"
        onName={(name) => add(name, true)}
        onLeave={focusText}
      />
      {status.value!.removedFields.map((field) => (
        <button
          key={field}
          type="button"
          class="link faint"
          onClick={() =>
            perform(stepOf(`put back the field ${field}`, ["restoreField", { field }], ["removeField", { field }]))
          }
        >
          Put back {field}, with its tags
        </button>
      ))}
      {editing && (
        <NameDialog kind="field" name={editing} onClose={() => setEditing(undefined)}>
          <Settings field={editing} />
        </NameDialog>
      )}
    </aside>
  );
}

/** The status comes by another way than the answer to a change, and may be a moment later. */
function fieldArrival(name: string): Promise<void> {
  return new Promise((resolve) => {
    const stop = effect(() => {
      if (fields.value.includes(name) || !connected.value) resolve(queueMicrotask(() => stop()));
    });
  });
}

const TYPE_TITLES: Readonly<Record<FieldType, string>> = {
  number: "A number",
  money: "An amount of money",
  date: "A date",
  time: "A time of day",
  duration: "A duration",
};

function Settings({ field }: { readonly field: string }): JSX.Element {
  const [settings, setSettings] = useState(settingsOf(field));
  const set = (changed: FieldSettings): void => {
    const after = { ...settings, ...changed };
    perform(
      stepOf(`change the field ${field}`, ["setField", { field, settings: after }], ["setField", { field, settings }]),
    );
    setSettings(after);
  };
  return (
    <div class="settings">
      <label>
        Type
        <select
          value={settings.type ?? ""}
          onChange={(event) => set({ type: (event.currentTarget.value as FieldType) || undefined })}
        >
          <option value="">Text</option>
          {FIELD_TYPES.map((type) => (
            <option key={type} value={type}>
              {TYPE_TITLES[type]}
            </option>
          ))}
        </select>
      </label>
      <p class="faint">Downloads add its standard form, for Excel to calculate with.</p>
      <label>
        <input
          type="checkbox"
          checked={!!settings.single}
          disabled={settings.item}
          onChange={() => set({ single: !settings.single })}
        />
        A document has only one value of it
      </label>
      <label>
        <input
          type="checkbox"
          checked={!!settings.item}
          onChange={() => set({ item: !settings.item, single: undefined })}
        />
        It is a column of the line items
      </label>
    </div>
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
      {mark.typed !== undefined && <span class="faint">typed</span>}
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
