import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ComponentChildren;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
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
  /** What goes when it is removed. */
  readonly loss: string;
  /** The new name is null for a removal. */
  readonly onChange: (name: string, newName: string | null) => Promise<void>;
  readonly onClose: () => void;
}

/** Renames or removes a field or a topic. */
export function NameDialog({ kind, name, loss, onChange, onClose }: NameDialogProps): JSX.Element {
  const [asked, setAsked] = useState(false);
  const rename = (newName: string): Promise<void> => onChange(name, newName).then(onClose);
  const remove = (): Promise<void> => onChange(name, null).finally(onClose);
  return (
    <Dialog title={`The ${kind} ${name}`} onClose={onClose}>
      <NameForm id="new-name" label="Name" initial={name} action="Rename" onName={rename} />
      <p class="faint">Removing it removes {loss} from every document. That cannot be undone.</p>
      <button type="button" class="danger" onClick={() => (asked ? remove() : setAsked(true))}>
        {asked ? `Yes, remove it and ${loss}` : `Remove the ${kind}`}
      </button>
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
      "1–9 0": "Tag the selection as that field",
      F: "Name a new field",
      "J K": "Next or previous value",
      A: "Accept the proposal, as selected",
      X: "Reject the proposal, or remove the tag",
      "Ctrl Z": "Undo; with Shift, redo",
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
