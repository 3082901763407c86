import { signal } from "@preact/signals";
import type { Stretch } from "../../text/document.js";
import { firstIndex } from "../../text/offsets.js";
import { LINE_GAP, type Tokens, tokenise } from "../../text/tokens.js";
import type { Keys } from "../input.js";

export type Direction = -1 | 1;

/** Whether selections keep to whole tokens. Otherwise they keep to whole characters. */
export const snapping = signal(true);

const RIGHT_TO_LEFT = /[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}\p{sc=Adlm}]/u;

/** How a selection came about: a value was picked, the arrows stepped there, an edge was moved, or the pointer chose it. */
export type Origin = "pick" | "step" | "edge" | "pointer";

const GRAPHEMES = new Intl.Segmenter();
/** Further back than this, a run of flags is miscounted. */
const GRAPHEME_REACH = 400;

/** The selection in one text, and the ways to move it. It never starts or ends in white space or within a character. */
export class Cursor {
  readonly selection = signal<Stretch | undefined>(undefined);
  origin: Origin = "pick";
  readonly #tokens: Tokens;

  constructor(readonly text: string) {
    this.#tokens = tokenise(text);
  }

  /** Selects what a stretch touches. */
  select(stretch: Stretch, origin: Origin, snap: boolean = origin !== "pick" && snapping.value): void {
    const [first, after] = this.#tokens.covering(stretch);
    const whole = first < after ? this.#tokens.stretch(first, after) : undefined;
    if (!whole) this.clear();
    else if (snap) this.#set(whole.start, whole.end, origin);
    else this.#set(Math.max(whole.start, stretch.start), Math.min(whole.end, stretch.end), origin);
  }

  clear(): void {
    this.selection.value = undefined;
  }

  /** Selects the next or the previous unit alone. */
  step(direction: Direction): void {
    const from = this.selection.value;
    const next = from ? this.#beside(direction > 0 ? from.end : from.start, direction) : this.#beside(0, 1);
    if (next) this.#set(next.start, next.end, "step");
  }

  /** Moves the end by one unit. A selection of one unit cannot shrink, so it grows backwards. */
  moveEnd(direction: Direction): void {
    const from = this.selection.value;
    if (!from) this.step(1);
    else if (direction > 0) this.#set(from.start, this.#beside(from.end, 1)?.end);
    else {
      const end = this.#beside(this.#beside(from.end, -1)!.start, -1)?.end ?? 0;
      if (end > from.start) this.#set(from.start, end);
      else this.moveStart(-1);
    }
  }

  moveStart(direction: Direction): void {
    const from = this.selection.value;
    if (!from) this.step(1);
    else if (direction < 0) this.#set(this.#beside(from.start, -1)?.start, from.end);
    else this.#set(this.#beside(this.#beside(from.start, 1)!.end, 1)?.start, from.end);
  }

  /** Selects the token in the same column of the next or the previous line, or extends the selection to it. */
  changeLine(direction: Direction, extend: boolean): void {
    const from = this.selection.value;
    if (!from) return void this.step(1);
    const { starts, count } = this.#tokens;
    const [first, after] = this.#tokens.covering(from);
    const token = extend || direction > 0 ? after - 1 : first;
    const [lineFirst, lineAfter] = this.#line(token);
    const neighbour = direction > 0 ? lineAfter : lineFirst - 1;
    if (neighbour < 0 || neighbour >= count) return;
    const [otherFirst, otherAfter] = this.#line(neighbour);
    const column = starts[token]! - starts[lineFirst]!;
    const reached = firstIndex(otherAfter, (other) => starts[other]! - starts[otherFirst]! > column) - 1;
    this.#set(extend ? from.start : starts[reached], this.#tokens.ends[reached], extend ? "edge" : "step");
  }

  /** Extends the selection to the end of its line. */
  extendToLineEnd(): void {
    const from = this.selection.value;
    if (from) this.#set(from.start, this.#tokens.ends[this.#line(this.#tokens.covering(from)[1] - 1)[1] - 1]);
  }

  /** The direction in the text in which the right arrow points: a line runs as its first letter does. */
  rightwards(): Direction {
    if (this.#tokens.count === 0) return 1;
    const [token] = this.#tokens.covering(this.selection.value ?? { start: 0, end: 0 });
    const { start, end } = this.#tokens.stretch(...this.#line(token));
    return RIGHT_TO_LEFT.test(this.text.slice(start, end).match(/\p{L}/u)?.[0] ?? "") ? -1 : 1;
  }

  #set(start: number | undefined, end: number | undefined, origin: Origin = "edge"): void {
    if (start === undefined || end === undefined || start >= end) return;
    this.origin = origin;
    this.selection.value = this.#wholeCharacters({ start, end });
  }

  /** A flag, or emoji that are joined, are several tokens and one character. */
  #wholeCharacters({ start, end }: Stretch): Stretch {
    return { start: this.#characterAt(start).start, end: this.#characterAt(end - 1).end };
  }

  #characterAt(place: number): Stretch {
    const near = this.text.slice(Math.max(0, place - GRAPHEME_REACH), place);
    const from = place - near.length + near.search(/\S*$/);
    const { index, segment } = GRAPHEMES.segment(this.text.slice(from, place + GRAPHEME_REACH)).containing(
      place - from,
    )!;
    return { start: from + index, end: from + index + segment.length };
  }

  #line(token: number): [first: number, after: number] {
    const { gaps } = this.#tokens;
    let [first, after] = [token, token + 1];
    while (gaps[first]! < LINE_GAP) first--;
    while (gaps[after]! < LINE_GAP) after++;
    return [first, after];
  }

  /** The nearest token or character on one side of a place. */
  #beside(place: number, direction: Direction): Stretch | undefined {
    const [following, after] = this.#tokens.covering({ start: place, end: place });
    const token = direction > 0 ? following : after - 1;
    if (token < 0 || token >= this.#tokens.count) return undefined;
    const whole = this.#tokens.stretch(token, token + 1);
    if (snapping.value) return this.#wholeCharacters(whole);
    return this.#characterAt(direction > 0 ? Math.max(place, whole.start) : Math.min(place, whole.end) - 1);
  }
}

/** The keys that select text. */
export function cursorKeys(cursor: Cursor): Keys {
  const leftwards = (): Direction => (cursor.rightwards() > 0 ? -1 : 1);
  return {
    arrowright: () => cursor.step(cursor.rightwards()),
    arrowleft: () => cursor.step(leftwards()),
    arrowdown: () => cursor.changeLine(1, false),
    arrowup: () => cursor.changeLine(-1, false),
    "shift+arrowright": () => cursor.moveEnd(cursor.rightwards()),
    "shift+arrowleft": () => cursor.moveEnd(leftwards()),
    "shift+arrowdown": () => cursor.changeLine(1, true),
    "shift+arrowup": () => cursor.changeLine(-1, true),
    "shift+end": () => cursor.extendToLineEnd(),
    "[": () => cursor.moveStart(-1),
    "]": () => cursor.moveStart(1),
    w: () => {
      snapping.value = !snapping.value;
    },
  };
}
