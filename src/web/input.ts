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
  const controls = key === "Enter" ? ", input, button, a, summary" : "";
  return (
    target instanceof Element && !!target.closest(`input:not([type=checkbox]), textarea, select, dialog${controls}`)
  );
}

/** Answers these keys while the component is shown. */
export function useKeys(keys: Keys): void {
  useLayoutEffect(() => {
    const answer = (event: KeyboardEvent): void => {
      const action = keys[nameOf(event)];
      if (!action || event.defaultPrevented || belongsToControl(event)) return;
      event.preventDefault();
      // A key held a moment too long must not accept documents unseen.
      if (!(event.repeat && event.key === "Enter")) action();
    };
    document.addEventListener("keydown", answer);
    return () => document.removeEventListener("keydown", answer);
  });
}
