import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { isSettled } from "../../fields/overruling.js";
import { overlap } from "../../text/document.js";
import { Cursor, cursorKeys } from "../document/cursor.js";
import { DocumentText } from "../document/document-text.js";
import { type Draft, edit, openDraft, useLiveTags } from "../document/drafts.js";
import { withCell } from "../document/edits.js";
import { type Mark, marksOf } from "../document/marks.js";
import { colourOf } from "../fields.js";
import { useKeys } from "../input.js";
import { status } from "../server.js";
import { DocumentName } from "../shell/parts.js";
import { type CellPlace, focusGrid } from "./grid.js";
import { Reasons } from "./reasons.js";

interface Props {
  readonly place: CellPlace;
  readonly search: string;
  readonly onClose: () => void;
}

/** One cell's value in its text, why it is there, and the means to correct it. */
export function CellPanel({ place, search, onClose }: Props): JSX.Element {
  const [draft, setDraft] = useState<Draft>();
  const { model, rules } = status.value!.changes;
  useEffect(() => {
    let wanted = true;
    void openDraft(place.index).then((opened) => wanted && setDraft(opened));
    return () => {
      wanted = false;
    };
  }, [place.index, model, rules]);
  return (
    <aside class="card cell-panel" aria-label="Cell">
      {draft?.value.index === place.index && (
        <OpenCell draft={draft} field={place.field} search={search} onClose={onClose} />
      )}
    </aside>
  );
}

function OpenCell({
  draft,
  field,
  search,
  onClose,
}: Omit<Props, "place"> & { draft: Draft; field: string }): JSX.Element {
  const { index, id, text, tags, found, scope } = draft.value;
  const cursor = useMemo(() => new Cursor(text), [text]);
  const marks = useMemo(() => marksOf(draft.value).filter(({ label }) => label === field), [tags, found, scope, field]);
  useLayoutEffect(() => {
    cursor.select(marks[0] ?? { start: 0, end: 0 }, "pick");
  }, [index, field, tags]);
  useLiveTags(draft);
  // A newer model may fill the cell while it is open.
  useLayoutEffect(() => {
    if (cursor.origin === "pick" || !cursor.selection.value) cursor.select(marks[0] ?? { start: 0, end: 0 }, "pick");
  }, [marks]);

  const selection = cursor.selection.value;
  const isNew = selection && !marks.some(({ start, end }) => start === selection.start && end === selection.end);
  const settle = (values: readonly Mark[]): void => {
    edit(draft, withCell(draft.value, tags, field, values), `settle ${field}`);
    focusGrid();
  };
  const useSelected = (): void => selection && settle([{ ...selection, label: field }]);
  // Other words that are selected are what "right" means. They replace the value that they touch, or else all.
  const untouched = marks.filter((mark) => !selection || !overlap(mark, selection));
  const confirm = (): void =>
    settle(isNew ? [...(untouched.length < marks.length ? untouched : []), { ...selection, label: field }] : marks);
  const clear = (): void => settle([]);
  useKeys({ ...cursorKeys(cursor), enter: useSelected, a: confirm, x: clear, delete: clear, escape: focusGrid });

  return (
    <>
      <header>
        <h2>
          <bdi class={`swatch ${colourOf(field)}`}>{field}</bdi>{" "}
          <span class="faint">
            <DocumentName id={id} />
          </span>
        </h2>
        {isSettled({ id, text, ...tags }, field, scope) && <span class="badge good">Checked</span>}
        <button type="button" class="icon" aria-label="Close" onClick={onClose}>
          ✕
        </button>
      </header>
      <DocumentText
        key={index}
        cursor={cursor}
        marks={marks}
        search={search}
        onPick={(mark) => cursor.select(mark, "pick")}
      />
      <footer>
        <button type="button" onClick={confirm}>
          {isNew ? "The selection is right" : "It is right"} <kbd>A</kbd>
        </button>
        <button type="button" disabled={marks.length === 0} onClick={clear}>
          No value <kbd>X</kbd>
        </button>
        <button type="button" class="primary" disabled={!isNew && marks.length < 2} onClick={useSelected}>
          Use the selection
        </button>
      </footer>
      <Reasons key={`${index} ${field}`} index={index} span={selection && { ...selection, label: field }} />
    </>
  );
}
