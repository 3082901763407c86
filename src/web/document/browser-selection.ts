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

/** Scrolls every box around an element just enough to show a part of it, with a little of what surrounds that. */
export function reveal(element: Element, part: Pick<Element, "getBoundingClientRect">): void {
  const margin = 48;
  for (let scroller: Element | null = element; scroller; scroller = scroller.parentElement) {
    const frame = scroller.getBoundingClientRect();
    const { top, bottom, left, right } = part.getBoundingClientRect();
    if (top < frame.top) scroller.scrollTop -= frame.top - top + margin;
    else if (bottom > frame.bottom) scroller.scrollTop += Math.min(bottom - frame.bottom + margin, top - frame.top);
    if (left < frame.left) scroller.scrollLeft -= frame.left - left + margin;
    else if (right > frame.right) scroller.scrollLeft += Math.min(right - frame.right + margin, left - frame.left);
  }
}

/** A click leaves a caret between two characters. This is the one that it landed on, or both if it landed on a space. */
function besideCaret(root: Element, caret: number, { clientX }: MouseEvent): Stretch {
  const text = root.textContent!;
  const sides = [Math.max(0, caret - 1), Math.min(text.length - 1, caret)].map((start) => ({ start, end: start + 1 }));
  const hit = sides.find((side) => {
    const { left, right } = rangeOf(root, side).getBoundingClientRect();
    return left <= clientX && clientX <= right && /\S/.test(text[side.start]!);
  });
  return hit ?? { start: sides[0]!.start, end: sides[1]!.end };
}

/**
 * Turns what the browser selects in the text into the cursor's selection: by the mouse, by touch, or by its own Find.
 * `onClick` may claim a click that selects nothing, and `onSelected` follows each click or drag. Gives the function that ends all this.
 */
export function followBrowserSelection(
  root: HTMLElement,
  cursor: Cursor,
  onClick: (target: EventTarget | null) => boolean,
  onSelected: () => void,
): () => void {
  const native = getSelection()!;
  const listening = new AbortController();
  const { signal } = listening;
  let isDragging = false;

  const startDrag = ({ button }: MouseEvent): void => {
    isDragging = button === 0;
  };
  const endDrag = (event: MouseEvent): void => {
    const { target, altKey } = event;
    if (!isDragging) return;
    isDragging = false;
    if (native.rangeCount === 0) return;
    const { start, end } = stretchOf(root, native.getRangeAt(0));
    if (start < end) cursor.select({ start, end }, "pointer", snapping.value !== altKey);
    else if (!onClick(target)) cursor.select(besideCaret(root, start, event), "pointer", true);
    native.removeAllRanges();
    onSelected();
  };
  const adopt = (): void => {
    if (isDragging || native.isCollapsed || !root.contains(native.anchorNode)) return;
    cursor.select(stretchOf(root, native.getRangeAt(0)), "pointer");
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
