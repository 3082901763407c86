import type { Stretch } from "../../text/document.js";
import { type Cursor, snapping } from "./cursor.js";

/** Converts between places on the screen and offsets. The element's text nodes must spell the document exactly. */

function offsetOf(root: Element, node: Node, offset: number): number {
  const before = new Range();
  before.setStart(root, 0);
  before.setEnd(node, offset);
  return before.toString().length;
}

/** The part of a range that lies in the text. A drag may well end outside it. */
export function stretchOf(root: Element, range: Range): Stretch {
  return {
    start: offsetOf(root, range.startContainer, range.startOffset),
    end: offsetOf(root, range.endContainer, range.endOffset),
  };
}

export function rangeOf(root: Element, { start, end }: Stretch): Range {
  const range = new Range();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let passed = 0; passed < end && walker.nextNode(); ) {
    const node = walker.currentNode as Text;
    if (passed <= start) range.setStart(node, Math.min(start - passed, node.length));
    range.setEnd(node, Math.min(end - passed, node.length));
    passed += node.length;
  }
  return range;
}

/** Scrolls just enough to show a range with a little of what surrounds it. */
export function reveal(scroller: Element, range: Range): void {
  const margin = 48;
  const frame = scroller.getBoundingClientRect();
  const { top, bottom } = range.getBoundingClientRect();
  if (top < frame.top) scroller.scrollTop -= frame.top - top + margin;
  else if (bottom > frame.bottom) scroller.scrollTop += bottom - frame.bottom + margin;
}

/**
 * Turns what the browser selects in the text into the cursor's selection: by the mouse, by touch, or by its own Find.
 * `onClick` may claim a click that selects nothing. Gives the function that ends all this.
 */
export function followBrowserSelection(
  root: HTMLElement,
  cursor: Cursor,
  onClick: (target: EventTarget | null) => boolean,
): () => void {
  const native = getSelection()!;
  const listening = new AbortController();
  const { signal } = listening;
  let isDragging = false;

  const startDrag = ({ button }: MouseEvent): void => {
    isDragging = button === 0;
  };
  const endDrag = ({ target, altKey }: MouseEvent): void => {
    if (!isDragging) return;
    isDragging = false;
    if (native.rangeCount === 0) return;
    const { start, end } = stretchOf(root, native.getRangeAt(0));
    if (start < end) cursor.select({ start, end }, snapping.value !== altKey);
    else if (!onClick(target)) cursor.select({ start: Math.max(0, start - 1), end: start + 1 }, true);
    native.removeAllRanges();
  };
  const adopt = (): void => {
    if (isDragging || native.isCollapsed || !root.contains(native.anchorNode)) return;
    cursor.select(stretchOf(root, native.getRangeAt(0)));
  };
  const dropNative = ({ ctrlKey, metaKey, altKey }: KeyboardEvent): void => {
    if (!(isDragging || ctrlKey || metaKey || altKey) && root.contains(native.anchorNode)) native.removeAllRanges();
  };
  const copy = (event: ClipboardEvent): void => {
    const selection = cursor.selection.value;
    if (!selection || !native.isCollapsed || document.activeElement !== root) return;
    event.clipboardData?.setData("text/plain", cursor.text.slice(selection.start, selection.end));
    event.preventDefault();
  };

  root.addEventListener("mousedown", startDrag, { signal });
  document.addEventListener("mouseup", endDrag, { signal });
  document.addEventListener("selectionchange", adopt, { signal });
  document.addEventListener("keydown", dropNative, { signal });
  document.addEventListener("copy", copy, { signal });
  return () => listening.abort();
}
