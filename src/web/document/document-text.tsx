import type { ComponentChild, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Search } from "../../server/search.js";
import type { Stretch } from "../../text/document.js";
import { colourOf } from "../fields.js";
import { followBrowserSelection, rangeOf, reveal } from "./browser-selection.js";
import type { Cursor } from "./cursor.js";
import { blocksOf, type Mark, nest, type Piece } from "./marks.js";

export interface PaneProps {
  readonly cursor: Cursor;
  readonly marks: readonly Mark[];
  /** Called when a click, not a drag, lands on a mark. */
  readonly onPick: (mark: Mark) => void;
  /** Called after each click or drag. */
  readonly onSelected?: () => void;
  /** The words to mark, as typed into a search box. */
  readonly search?: string;
}

export const PANE_ID = "document";
export const MOST_MATCHES = 500;

export function focusText(): void {
  document.getElementById(PANE_ID)?.focus({ preventScroll: true });
}

/** A document with its values marked, in which text can be selected. */
export function DocumentText({
  cursor,
  marks,
  onPick,
  onSelected,
  search = "",
  isAligned,
}: PaneProps & { isAligned: boolean }): JSX.Element {
  const root = useRef<HTMLElement>(null);
  const blocks = useMemo(() => blocksOf(cursor.text), [cursor]);
  const content = useMemo(
    () =>
      blocks.map((block) => (
        <div key={block.start} class={blocks.length > 1 ? "block" : undefined}>
          {drawPieces(cursor.text, block, nest(marks, block))}
        </div>
      )),
    [blocks, marks],
  );

  // The selection is painted over the text, so moving it changes no element.
  useLayoutEffect(
    () =>
      cursor.selection.subscribe((stretch) => {
        const ranges = stretch ? [rangeOf(root.current!, stretch)] : [];
        CSS.highlights.set("selection", new Highlight(...ranges));
        for (const range of ranges) revealInBlocks(root.current!, range);
      }),
    [content],
  );
  useLayoutEffect(() => {
    const matches = new Search(search).matches(cursor.text).slice(0, MOST_MATCHES);
    CSS.highlights.set("search", new Highlight(...matches.map((match) => rangeOf(root.current!, match))));
  }, [content, search]);

  // The listeners outlive a change of marks, which may come in the middle of a drag.
  const latest = useRef({ marks, onPick, onSelected });
  latest.current = { marks, onPick, onSelected };
  useLayoutEffect(
    () =>
      followBrowserSelection(
        root.current!,
        cursor,
        (target) => {
          const mark = markAt(latest.current.marks, target);
          if (mark) latest.current.onPick(mark);
          return mark !== undefined;
        },
        () => latest.current.onSelected?.(),
      ),
    [cursor],
  );

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keys select within it
    <section ref={root} id={PANE_ID} class={isAligned ? "text aligned" : "text"} tabIndex={0} aria-label="Document">
      {content}
    </section>
  );
}

/** Blocks out of sight have only a guessed height. Those near the range are laid out first, or it would slide away. */
function revealInBlocks(root: Element, range: Range): void {
  const block = range.startContainer.parentElement?.closest(".block");
  for (const near of [block?.previousElementSibling, block, block?.nextElementSibling]) near?.classList.add("laid-out");
  reveal(root, range);
}

function markAt(marks: readonly Mark[], target: EventTarget | null): Mark | undefined {
  const data = target instanceof Element ? target.closest("mark")?.dataset : undefined;
  return marks.find((mark) => mark.label === data?.label && String(mark.start) === data.start);
}

function drawPieces(text: string, within: Stretch, pieces: readonly Piece[]): ComponentChild[] {
  const drawn = pieces.flatMap((piece, index) => {
    const { label, start, end, confidence } = piece.mark;
    const kind = confidence === undefined ? "tag" : "proposal";
    return [
      text.slice(pieces[index - 1]?.end ?? within.start, piece.start),
      <mark
        key={`${label} ${piece.start}`}
        class={`${kind} ${colourOf(label)} ${piece.end === end && piece.mark.item === undefined ? "named" : ""}`}
        data-label={label}
        data-start={start}
      >
        {drawPieces(text, piece, piece.inside)}
      </mark>,
    ];
  });
  return [...drawn, text.slice(pieces.at(-1)?.end ?? within.start, within.end)];
}
