import { useLayoutEffect } from "preact/hooks";

/** What each key does. Names are lower case, such as `a`, `shift+arrowleft` or `ctrl+z`; Command counts as Control. */
export type Keys = Readonly<Record<string, () => void>>;

function nameOf(event: KeyboardEvent): string {
  // On some keyboards the digits need Shift, and the brackets AltGr.
  const isSymbol = /^[^\p{L}\s]$/u.test(event.key);
  const typedWithAltGr = isSymbol && event.getModifierState("AltGraph");
  const modifiers = [
    (event.ctrlKey || event.metaKey) && !typedWithAltGr && "ctrl",
    event.altKey && !typedWithAltGr && "alt",
    event.shiftKey && !isSymbol && "shift",
  ];
  // A keyboard set to Arabic or Russian has the Latin letters only as places.
  const key = /^[^\P{L}a-z]$/iu.test(event.key) ? event.code.replace(/^Key/, "") : event.key;
  return [...modifiers.filter(Boolean), key.toLowerCase()].join("+");
}

/** Whether the key means something to the control that has the focus. */
function belongsToControl({ target, key }: KeyboardEvent): boolean {
  const controls = key === "Enter" ? ", button, a, summary" : "";
  return (
    target instanceof Element && !!target.closest(`input:not([type=checkbox]), textarea, select, dialog${controls}`)
  );
}

/** A second press or click within this time is taken as part of the first. */
const DOUBLE_MS = { key: 350, click: 500 } as const;
/** And only if the pointer has moved no further. */
const DOUBLE_PIXELS = 6;
/** Holding any other key down must not settle one value after another unseen. */
const REPEATING_KEYS = /arrow|^[[\]jk+-]$|^ctrl/;

/** When Enter was last answered, if nothing has been pressed since. */
let lastEnter = -Infinity;

function isAccidental(event: KeyboardEvent, name: string): boolean {
  if (event.repeat) return !REPEATING_KEYS.test(name);
  if (name !== "enter") return false;
  const isDouble = event.timeStamp - lastEnter < DOUBLE_MS.key;
  lastEnter = event.timeStamp;
  return isDouble;
}

/** Answers these keys while the component is shown. */
export function useKeys(keys: Keys): void {
  useLayoutEffect(() => {
    const answer = (event: KeyboardEvent): void => {
      const name = nameOf(event);
      const action = keys[name];
      if (!action || event.defaultPrevented || belongsToControl(event)) return;
      event.preventDefault();
      if (!isAccidental(event, name)) action();
    };
    document.addEventListener("keydown", answer);
    return () => document.removeEventListener("keydown", answer);
  });
}

/**
 * Two rules for every button. A double click counts once, since by its second half something else lies under the
 * pointer; `data-repeats` exempts a button. And a click leaves the keys where they were, so Enter does not press it again.
 */
export function guardButtons(): void {
  let last: MouseEvent | undefined;
  let isSecond = false;
  const swallow = (event: MouseEvent): void => {
    if (!isSecond || !event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const press = (event: MouseEvent): void => {
    const distance = last ? Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) : Infinity;
    isSecond = distance <= DOUBLE_PIXELS && (event.detail > 1 || event.timeStamp - last!.timeStamp < DOUBLE_MS.click);
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    last = isSecond || (button && !button.hasAttribute("data-repeats")) ? event : undefined;
    lastEnter = -Infinity;
    swallow(event);
    if (isSecond || !button || button.closest("dialog, form")) return;
    event.preventDefault();
    if (document.activeElement?.matches("input, textarea, select, button, a"))
      (document.activeElement as HTMLElement).blur();
  };
  const type = ({ key }: KeyboardEvent): void => {
    [last, isSecond] = [undefined, false];
    if (key !== "Enter") lastEnter = -Infinity;
  };
  addEventListener("mousedown", press, true);
  for (const name of ["mouseup", "click", "dblclick"] as const) addEventListener(name, swallow, true);
  addEventListener("keydown", type, true);
  // Text that is pasted or dictated between two clicks comes without keys.
  const paste = (): void => {
    last = undefined;
  };
  addEventListener("input", paste, true);
}
