import type { ComponentChildren, JSX } from "preact";
import type { Passage } from "../../server/protocol.js";
import type { Excerpt } from "../../text/wording.js";
import { colourOf } from "../fields.js";
import { showDocument } from "../tag/navigation.js";

/** Stands where there is nothing to show yet, and says what would bring it. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

interface Props<Name extends string> {
  readonly names: readonly Name[];
  readonly chosen: Name | undefined;
  readonly onChoose: (name: Name) => void;
  readonly titleOf?: (name: Name) => string;
  readonly classOf?: (name: Name) => string;
}

/** A row of buttons of which one is pressed. */
export function Choices<Name extends string>({ names, chosen, onChoose, titleOf, classOf }: Props<Name>): JSX.Element {
  return (
    <div class="choices">
      {names.map((name) => (
        <button key={name} type="button" aria-pressed={name === chosen} onClick={() => onChoose(name)}>
          <bdi class={classOf?.(name)}>{titleOf?.(name) ?? name}</bdi>
        </button>
      ))}
    </div>
  );
}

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
