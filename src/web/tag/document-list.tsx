import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../text/wording.js";
import { fields } from "../fields.js";
import { status, useAnswer } from "../server.js";
import { DropZones, Intake } from "../shell/adding.js";
import { Dialog } from "../shell/dialogs.js";
import { DocumentName } from "../shell/parts.js";
import { goTo, linkTo } from "../shell/route.js";
import { annotation } from "./navigation.js";

/** The documents that have tags, to go back to. */
export function DocumentList(): JSX.Element {
  const { documents, finished, finishedExcept, partlyTagged, changes } = status.value!;
  const { answer = [] } = useAnswer("tagged", {}, changes.tags);
  const [isAdding, setAdding] = useState(false);
  const open = annotation.value?.draft.value.index;
  return (
    <aside class="document-list" aria-label="Tagged documents">
      <p class="tally">
        <strong>{finished + finishedExcept.count}</strong> finished
      </p>
      <p class="faint">of {counted(documents, "document")}</p>
      {finishedExcept.count > 0 && (
        <p class="faint">
          {finishedExcept.count} of them not yet for {finishedExcept.fields.join(", ")}
        </p>
      )}
      {partlyTagged > 0 && <p class="faint">and {partlyTagged} partly tagged</p>}
      <Intake />
      {finished + finishedExcept.count >= GUIDED_DOCUMENTS && (
        <a class="button next-step" href={linkTo("Review")}>
          Review the rest →
        </a>
      )}
      <ul>
        {answer.map(({ index, id, state }) => (
          <li key={index}>
            <button type="button" aria-current={index === open} onClick={() => goTo("Tag", { document: index })}>
              <span class={state === "finished" ? "dot full" : "dot"} role="img" aria-label={state} />
              <DocumentName id={id} />
              {state === "changed" && (
                <span class="badge" aria-hidden="true">
                  changed
                </span>
              )}
            </button>
          </li>
        ))}
      </ul>
      <button type="button" class="add-files" onClick={() => setAdding(true)}>
        + Add files
      </button>
      {isAdding && (
        <Dialog title="Add files" onClose={() => setAdding(false)}>
          <DropZones onChosen={() => setAdding(false)} />
        </Dialog>
      )}
    </aside>
  );
}

/** After so many finished documents the user knows the way. */
const GUIDED_DOCUMENTS = 4;

/** The next step, for a newcomer. */
export function Guide(): JSX.Element | null {
  const { documents, finishedExcept } = status.value!;
  const finished = status.value!.finished + finishedExcept.count;
  if (finished >= GUIDED_DOCUMENTS) return null;
  return (
    <section class="guide" aria-label="What to do next">
      {fields.value.length === 0 ? (
        <>
          <h2>Tag a few, and get a table from all {counted(documents, "document")}</h2>
          <p>
            Select a value that you want as a column, such as a name or a price. Then press <kbd>F</kbd> and name its
            field.
          </p>
        </>
      ) : finished === 0 ? (
        <>
          <h2>Tag every value in this document</h2>
          <p>
            Select a value and press its field’s number, or <kbd>F</kbd> for a new field. Then press <kbd>Enter</kbd>.
          </p>
        </>
      ) : (
        <>
          <h2>Proposals appear in dashed boxes, and get better with each document</h2>
          <p>
            <kbd>A</kbd> accepts one, <kbd>X</kbd> rejects it, and <kbd>Enter</kbd> accepts all. Add what is missing.{" "}
            <a href={linkTo("Table")}>The table</a> fills as you go.
          </p>
        </>
      )}
    </section>
  );
}
