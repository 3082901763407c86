import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { perform, remember, stepOf, tell } from "../history.js";
import { commit } from "../saving.js";

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ComponentChildren;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    // Closing hands the focus back to where it was.
    return () => element.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <button type="button" class="icon close" aria-label="Close" onClick={() => dialog.current?.close()}>
        ✕
      </button>
    </dialog>
  );
}

interface NameFormProps {
  readonly id: string;
  readonly label: string;
  readonly placeholder?: string;
  readonly initial?: string;
  readonly action: string;
  readonly onName: (name: string) => Promise<void>;
  readonly onLeave?: () => void;
}

/** Asks for the name of a field or a topic. */
export function NameForm({ id, label, placeholder, initial, action, onName, onLeave }: NameFormProps): JSX.Element {
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const input = (event.target as HTMLFormElement).querySelector("input")!;
    try {
      // Names also serve as inline tags and in rules, where a space would end them.
      await onName(input.value.trim().replace(/\s+/g, "_"));
      input.value = "";
    } catch (error) {
      input.setCustomValidity((error as Error).message);
      input.reportValidity();
    }
  };
  return (
    <form class="name-form" onSubmit={submit}>
      <input
        id={id}
        aria-label={label}
        placeholder={placeholder}
        defaultValue={initial}
        autocomplete="off"
        dir="auto"
        required
        onInput={(event) => event.currentTarget.setCustomValidity("")}
        onKeyDown={(event) => event.key === "Escape" && onLeave?.()}
      />
      <button type="submit">{action}</button>
    </form>
  );
}

interface NameDialogProps {
  readonly kind: "field" | "topic";
  readonly name: string;
  readonly onClose: () => void;
  /** Further settings. */
  readonly children?: ComponentChildren;
}

/** The changes of a field and of a topic, which differ only in their actions' names. */
const NAME_CHANGES = {
  field: {
    rename: (field: string, name: string) => ["renameField", { field, name }] as const,
    remove: (field: string) => ["removeField", { field }] as const,
    restore: (field: string) => ["restoreField", { field }] as const,
  },
  topic: {
    rename: (topic: string, name: string) => ["renameTopic", { topic, name }] as const,
    remove: (topic: string) => ["removeTopic", { topic }] as const,
    restore: (topic: string) => ["restoreTopic", { topic }] as const,
  },
};

/** Renames or removes a field or a topic. Either can be undone. */
export function NameDialog({ kind, name, onClose, children }: NameDialogProps): JSX.Element {
  const changes = NAME_CHANGES[kind];
  const rename = async (newName: string): Promise<void> => {
    const [action, input] = changes.rename(name, newName);
    await commit(action, input);
    remember(stepOf(`rename ${name} to ${newName}`, changes.rename(name, newName), changes.rename(newName, name)));
    onClose();
  };
  const remove = (): void => {
    perform(stepOf(`remove the ${kind} ${name}`, changes.remove(name), changes.restore(name)));
    tell(`The ${kind} ${name} was removed.`, { canUndo: true });
    onClose();
  };
  return (
    <Dialog title={`The ${kind} ${name}`} onClose={onClose}>
      <NameForm id="new-name" label="Name" initial={name} action="Rename" onName={rename} />
      {children}
      <p class="dialog-foot">
        <button type="button" class="danger" onClick={remove}>
          Remove the {kind}
        </button>
        <span class="faint">Its {kind === "field" ? "tags" : "labels"} go with it. Undo brings them back.</span>
      </p>
    </Dialog>
  );
}

interface TypeDialogProps {
  readonly field: string;
  readonly initial: string;
  readonly onType: (text: string) => void;
  readonly onClose: () => void;
}

/** Asks for a value that the document's text does not have as it should be. */
export function TypeDialog({ field, initial, onType, onClose }: TypeDialogProps): JSX.Element {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const text = (event.target as HTMLFormElement).querySelector("input")!.value.trim();
    if (text === "") return;
    onClose();
    onType(text);
  };
  return (
    <Dialog title={`Type the ${field}`} onClose={onClose}>
      <form class="name-form" onSubmit={submit}>
        <input
          aria-label="Value"
          defaultValue={initial}
          maxLength={10_000}
          autocomplete="off"
          dir="auto"
          required
          onFocus={(event) => event.currentTarget.select()}
        />
        <button type="submit" class="primary">
          Use it
        </button>
      </form>
      <p class="faint">
        For a value that was misread, or that stands only in a logo. It goes into the table as you type it.
      </p>
    </Dialog>
  );
}

/** Keys are written with a space between them. */
const GROUPS: readonly (readonly [title: string, keys: Readonly<Record<string, string>>])[] = [
  [
    "Select",
    {
      "← → ↑ ↓": "Move by a word or a line",
      "Shift ← →": "Move the end",
      "[ ]": "Move the start",
      "Shift End": "Extend to the end of the line",
      W: "Snap to words, on or off",
      Alt: "Hold while dragging to cut a word",
    },
  ],
  [
    "Tag",
    {
      "1–9 0": "Tag the selection, or the next one, as that field",
      "F I": "Name a new field, or a column of line items",
      T: "Type the value, where it was misread",
      "J K": "Next or previous value",
      A: "Accept the proposal, as selected",
      X: "Reject the proposal, or remove the tag",
      "Shift X": "Reject all the proposals",
      "Ctrl Z": "Undo; with Shift, redo",
    },
  ],
  [
    "Look",
    {
      V: "The page as it looks, or its text",
      "+ -": "Zoom",
      "PgUp PgDn": "Turn a page",
    },
  ],
  [
    "Move on",
    {
      Enter: "Accept the rest, and finish the document",
      S: "Skip it, keeping its tags so far",
      B: "Back to the one before",
    },
  ],
];

export function KeyHelp({ onClose }: { readonly onClose: () => void }): JSX.Element {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <div class="key-help">
        {GROUPS.map(([title, keys]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {Object.entries(keys).map(([names, action]) => (
                <div key={names}>
                  <dt>
                    {names.split(" ").map((name) => (
                      <kbd key={name}>{name}</kbd>
                    ))}
                  </dt>
                  <dd>{action}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
