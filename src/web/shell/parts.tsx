import type { ComponentChildren, JSX } from "preact";
import type { Findings } from "../../server/actions/patterns.js";
import type { Passage } from "../../server/protocol.js";
import { Search } from "../../server/search.js";
import type { Excerpt } from "../../text/wording.js";
import { colourOf, shortName } from "../fields.js";
import { goTo } from "./route.js";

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
        <button key={name} type="button" data-repeats aria-pressed={name === chosen} onClick={() => onChoose(name)}>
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
      onClick={() => goTo("Tag", { document: index, at: `${start}-${end}` })}
    >
      <ExcerptText excerpt={passage} label={label} />
    </button>
  );
}

/** How many passages are listed at first, and added by "Show more". */
export const PASSAGES_A_STEP = 12;

export function Passages({ findings, onMore }: { findings: Findings; onMore: (shown: number) => void }): JSX.Element {
  const { count, passages } = findings;
  return (
    <ul>
      {passages.map((passage) => (
        <li key={`${passage.index} ${passage.start} ${passage.label}`}>
          <PassageLink passage={passage} />
        </li>
      ))}
      {count > passages.length && (
        <li>
          <button type="button" class="link" data-repeats onClick={() => onMore(Math.max(100, 4 * passages.length))}>
            Show more of the {count}
          </button>
        </li>
      )}
    </ul>
  );
}

/** A text with the words of a search marked. */
export function Matched({ text, search = "" }: { text: string; search?: string | undefined }): JSX.Element {
  const matches = search ? new Search(search).matches(text) : [];
  return (
    <>
      {matches.flatMap(({ start, end }, place) => [
        text.slice(matches[place - 1]?.end ?? 0, start),
        <mark key={start} class="match">
          {text.slice(start, end)}
        </mark>,
      ])}
      {text.slice(matches.at(-1)?.end ?? 0)}
    </>
  );
}

/** Where room is short the folders give way, and the file's own name stays. */
export function DocumentName({ id, search }: { id: string; search?: string | undefined }): JSX.Element {
  const [, folders, file] = /^(.*\/)?(.*)$/s.exec(shortName(id))!;
  return (
    <span class="document-name" title={id}>
      {folders && (
        <bdi class="folders">
          <Matched text={folders} search={search} />
        </bdi>
      )}
      <bdi>
        <Matched text={file!} search={search} />
      </bdi>
    </span>
  );
}
