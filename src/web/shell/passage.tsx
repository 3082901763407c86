import type { JSX } from "preact";
import type { Passage } from "../../server/protocol.js";
import type { Excerpt } from "../../text/wording.js";
import { colourOf } from "../fields.js";
import { showDocument } from "../tag/desk.js";

export function ExcerptText({ excerpt, label }: { excerpt: Excerpt; label: string }): JSX.Element {
  return (
    <bdi class="excerpt">
      {excerpt.before}
      <mark class={colourOf(label)}>{excerpt.match}</mark>
      {excerpt.after}
    </bdi>
  );
}

/** Opens the document at that place. */
export function PassageLink({ passage }: { readonly passage: Passage }): JSX.Element {
  const { index, id, label, start, end } = passage;
  return (
    <button
      type="button"
      class="passage"
      title={`${label} in ${id}`}
      onClick={() => showDocument(index, { start, end })}
    >
      <ExcerptText excerpt={passage} label={label} />
    </button>
  );
}

export function Passages({ passages }: { readonly passages: readonly Passage[] }): JSX.Element {
  return (
    <ul>
      {passages.map((passage) => (
        <li key={`${passage.index} ${passage.start} ${passage.label}`}>
          <PassageLink passage={passage} />
        </li>
      ))}
    </ul>
  );
}
