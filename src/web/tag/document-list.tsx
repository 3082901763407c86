import type { JSX } from "preact";
import { counted } from "../../text/wording.js";
import { status, useAnswer } from "../server.js";
import { shortName } from "../wording.js";
import { sheet, showDocument } from "./desk.js";

/** The documents that have tags, to go back to. */
export function DocumentList(): JSX.Element {
  const { documents, finished, partlyTagged, changes } = status.value!;
  const { answer = [] } = useAnswer("tagged", {}, changes.tags);
  const open = sheet.value?.draft.value.index;
  return (
    <aside class="document-list" aria-label="Tagged documents">
      <p class="tally">
        <strong>{finished}</strong> finished
      </p>
      <p class="faint">of {counted(documents, "document")}</p>
      {partlyTagged > 0 && <p class="faint">and {partlyTagged} partly tagged</p>}
      <ul>
        {answer.map(({ index, id, state }) => (
          <li key={index}>
            <button type="button" title={id} aria-current={index === open} onClick={() => showDocument(index)}>
              <span class={state === "finished" ? "dot full" : "dot"} role="img" aria-label={state} />
              <bdi>{shortName(id)}</bdi>
              {state === "changed" && (
                <span class="badge" aria-hidden="true">
                  changed
                </span>
              )}
            </button>
          </li>
        ))}
      </ul>
    </aside>
  );
}
