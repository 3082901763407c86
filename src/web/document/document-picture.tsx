import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type DocumentView, PICTURE_WIDTHS } from "../../server/protocol.js";
import { Search } from "../../server/search.js";
import { overlap, type Stretch } from "../../text/document.js";
import { colourOf } from "../fields.js";
import { useKeys } from "../input.js";
import { reveal } from "./browser-selection.js";
import { snapping } from "./cursor.js";
import { MOST_MATCHES, PANE_ID, type PaneProps } from "./document-text.js";
import { isProposal, type Mark } from "./marks.js";
import { type PageBox, Paper, type Point } from "./paper.js";

interface Props extends PaneProps {
  readonly view: DocumentView;
  /** Shows the selection close up and in the middle, as a cut-out of its page. */
  readonly isCutOut?: boolean | undefined;
  readonly onFailure: () => void;
}

/** Widths of a page, as multiples of the room that there is. */
const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];
/** A press further than so many word heights from any word selects nothing. */
const REACH = 2.5;
const DRAG_PIXELS = 4;
/** In pixels: a cut-out's page is drawn at least this wide, at which ordinary print can be read. */
const LEGIBLE_WIDTH = 760;

function placeOf({ left, top, right, bottom }: PageBox): Record<string, string> {
  const share = (part: number): string => `${(100 * part).toFixed(3)}%`;
  return { left: share(left), top: share(top), width: share(right - left), height: share(bottom - top) };
}

/** A document's pages as they look, with its values drawn in place. Words are selected by a click or a drag. */
export function DocumentPicture({ view, isCutOut, onFailure, ...pane }: Props): JSX.Element {
  const { cursor, marks, search = "" } = pane;
  const paper = useMemo(() => new Paper(view.text, view.paper!), [view.key]);
  const root = useRef<HTMLElement>(null);
  const [zoom, setZoom] = useState(1);
  const [pageInSight, setPageInSight] = useState(0);
  const selection = cursor.selection.value;
  const sheetAt = (page: number): HTMLElement | undefined => root.current!.children[page] as HTMLElement | undefined;

  const drawn = useMemo(
    () => [
      ...new Search(search)
        .matches(view.text)
        .slice(0, MOST_MATCHES)
        .flatMap((match) => paper.boxesOf(match).map((box) => ({ box, mark: undefined, isNamed: false }))),
      ...marks.flatMap((mark) =>
        paper
          .boxesOf(mark)
          .map((box, run, runs) => ({ box, mark, isNamed: run === runs.length - 1 && paper.hasRoomAfter(mark) })),
      ),
    ],
    [paper, marks, search],
  );
  const selected = selection ? paper.boxesOf(selection) : [];

  useLayoutEffect(() => {
    if (isCutOut) setZoom(ZOOMS.find((each) => each >= 1 && each * root.current!.clientWidth >= LEGIBLE_WIDTH) ?? 2);
  }, []);
  useLayoutEffect(() => {
    const scroller = root.current!;
    const box = scroller.querySelector(".selected");
    if (!box || cursor.origin === "pointer") return;
    if (!isCutOut || cursor.origin !== "pick") return reveal(scroller, box);
    const [own, frame] = [box.getBoundingClientRect(), scroller.getBoundingClientRect()];
    scroller.scrollBy(
      (own.left + own.right - frame.left - frame.right) / 2,
      (own.top + own.bottom - frame.top - frame.bottom) / 2,
    );
  }, [selection, zoom]);

  const stepZoom = (direction: number): void => setZoom((now) => ZOOMS[ZOOMS.indexOf(now) + direction] ?? now);
  const turnPage = (direction: number): void => {
    const sheet = sheetAt(pageInSight + direction);
    if (!sheet) return;
    root.current!.scrollTo({ top: sheet.offsetTop - sheetAt(0)!.offsetTop });
    setPageInSight(pageInSight + direction);
  };
  const followScroll = (): void => {
    const { scrollTop, clientHeight, scrollHeight } = root.current!;
    const isAtEnd = scrollTop > 0 && scrollTop + clientHeight >= scrollHeight - 1;
    const page = paper.sizes.findLastIndex(
      (_, each) => isAtEnd || sheetAt(each)!.offsetTop <= scrollTop + clientHeight / 3,
    );
    setPageInSight(Math.max(0, page));
  };
  useKeys({
    "+": () => stepZoom(1),
    "=": () => stepZoom(1),
    "-": () => stepZoom(-1),
    pagedown: () => turnPage(1),
    pageup: () => turnPage(-1),
  });
  const pointing = usePointing(paper, root, pane);

  const { firstPage } = view.paper!;
  const width = PICTURE_WIDTHS[zoom > 1.5 ? 1 : 0];
  return (
    <div class="picture-pane">
      <section
        ref={root}
        id={PANE_ID}
        class="pages"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keys select within it
        tabIndex={0}
        aria-label="Document"
        onScroll={followScroll}
        {...pointing}
      >
        {paper.sizes.map((size, page) => (
          <div
            key={page}
            class="sheet"
            style={{ width: `${100 * zoom}%`, aspectRatio: `${size.width} / ${size.height}` }}
          >
            {Math.abs(page - pageInSight) <= 1 + Number(zoom < 1) && (
              <img
                src={`page/${view.index}/${page}/${width}?${view.key}`}
                alt={`Page ${firstPage + page}`}
                draggable={false}
                fetchpriority={page === pageInSight ? "high" : "low"}
                onError={onFailure}
              />
            )}
            {drawn.map(
              ({ box, mark, isNamed }, place) =>
                box.page === page && <Drawn key={place} box={box} mark={mark} isNamed={isNamed} />,
            )}
            {selected.map((box, run) => box.page === page && <span key={run} class="selected" style={placeOf(box)} />)}
          </div>
        ))}
      </section>
      <div class="page-controls">
        {paper.sizes.length > 1 && (
          <>
            <Step label="Previous page" sign="‹" isPossible={pageInSight > 0} onClick={() => turnPage(-1)} />
            <span>
              Page {firstPage + pageInSight} of {firstPage + paper.sizes.length - 1}
            </span>
            <Step
              label="Next page"
              sign="›"
              isPossible={pageInSight < paper.sizes.length - 1}
              onClick={() => turnPage(1)}
            />
          </>
        )}
        <Step label="Zoom out" sign="−" isPossible={zoom > ZOOMS[0]!} onClick={() => stepZoom(-1)} />
        <span>{100 * zoom}%</span>
        <Step label="Zoom in" sign="+" isPossible={zoom < ZOOMS.at(-1)!} onClick={() => stepZoom(1)} />
      </div>
    </div>
  );
}

function Step(props: { label: string; sign: string; isPossible: boolean; onClick: () => void }): JSX.Element {
  return (
    <button
      type="button"
      class="icon"
      data-repeats
      aria-label={props.label}
      disabled={!props.isPossible}
      onClick={props.onClick}
    >
      {props.sign}
    </button>
  );
}

/** A value's box or, without a mark, that of a word that was searched for. */
function Drawn({ box, mark, isNamed }: { box: PageBox; mark: Mark | undefined; isNamed: boolean }): JSX.Element {
  if (!mark) return <span class="found" style={placeOf(box)} />;
  // The items' names would cover the rows above them, and the table beside the document gives those.
  const named = isNamed && mark.item === undefined ? "named" : "";
  return (
    <mark
      class={`${isProposal(mark) ? "proposal" : "tag"} ${colourOf(mark.label)} ${named}`}
      data-label={mark.label}
      data-start={mark.start}
      style={placeOf(box)}
    />
  );
}

/** The handlers that turn a click or a drag into a selection. A finger only taps, so that it can still scroll. */
function usePointing(
  paper: Paper,
  root: { readonly current: HTMLElement | null },
  { cursor, marks, onPick, onSelected }: PaneProps,
): Pick<JSX.IntrinsicElements["section"], "onMouseDown"> {
  const latest = useRef({ marks, onPick, onSelected });
  latest.current = { marks, onPick, onSelected };
  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const frames = [...root.current!.children].map((sheet) => sheet.getBoundingClientRect());
    const page = Math.max(
      0,
      frames.findLastIndex(({ top }) => top <= clientY),
    );
    const { left, top, width, height } = frames[page]!;
    return { page, x: (clientX - left) / width, y: (clientY - top) / height };
  };
  const onMouseDown = (press: MouseEvent): void => {
    const from = press.button === 0 && press.target !== root.current ? paper.wordAt(pointOf(press)) : undefined;
    if (!from) return;
    let hasMoved = false;
    const select = (event: MouseEvent): void => {
      const to = paper.wordAt(pointOf(event)) ?? from;
      const ends: Stretch[] = [from, to].map(({ word, offset }) =>
        snapping.value === event.altKey && hasMoved ? { start: offset, end: offset + 1 } : word,
      );
      const stretch = { start: Math.min(ends[0]!.start, ends[1]!.start), end: Math.max(ends[0]!.end, ends[1]!.end) };
      cursor.select(withoutPunctuation(cursor.text, stretch), "pointer", false);
    };
    const move = (event: MouseEvent): void => {
      hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > DRAG_PIXELS;
      if (hasMoved) select(event);
    };
    const release = (event: MouseEvent): void => {
      removeEventListener("mousemove", move);
      const { marks, onPick, onSelected } = latest.current;
      const mark = marks.findLast((each) => overlap(each, { start: from.offset, end: from.offset + 1 }));
      if (!hasMoved && from.distance > REACH) return void cursor.clear();
      if (!hasMoved && mark) onPick(mark);
      else select(event);
      onSelected?.();
    };
    addEventListener("mousemove", move);
    addEventListener("mouseup", release, { once: true });
  };
  return { onMouseDown };
}

/** A comma or colon that clings to the last word is hardly ever meant. */
function withoutPunctuation(text: string, { start, end }: Stretch): Stretch {
  return end - start > 1 && /[,;:]/.test(text[end - 1]!) ? { start, end: end - 1 } : { start, end };
}
