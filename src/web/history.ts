/** Undoing and redoing what was done in this tab. Each goes to where the step was made, and says what it did. */
import { signal } from "@preact/signals";
import { change } from "./saving.js";
import type { ActionName, Input } from "./server.js";
import { goTo, type Route, route } from "./shell/route.js";

export interface Step {
  /** Such as "remove the field rent". */
  readonly what: string;
  /** Where to see it; by default, where the user was. */
  readonly place?: Route;
  /** `what` is for a refusal. */
  forwards(what: string): void;
  backwards(what: string): void;
}

type Call = { [Name in ActionName]: readonly [Name, Input<Name>] }[ActionName];

const MESSAGE_MS = 8000;

export const steps = signal<{ done: readonly Step[]; undone: readonly Step[] }>({ done: [], undone: [] });
/** A line that shows for a few seconds. */
export const message = signal<{ text: string; canUndo: boolean } | undefined>(undefined);

export function tell(text: string, { canUndo = false } = {}): void {
  const own = { text, canUndo };
  message.value = own;
  setTimeout(() => {
    if (message.value === own) message.value = undefined;
  }, MESSAGE_MS);
}

/** A step that is one call to the server each way. */
export function stepOf(what: string, forwards: Call, backwards: Call): Step {
  const sender =
    ([name, input]: Call) =>
    (tried: string) =>
      change(name, input, tried);
  return { what, forwards: sender(forwards), backwards: sender(backwards) };
}

/** Notes a step that has been made. */
export function remember(step: Step): void {
  message.value = undefined;
  steps.value = { done: [...steps.value.done, { place: route.peek(), ...step }], undone: [] };
}

export function perform(step: Step): void {
  remember(step);
  step.forwards(step.what);
}

export function undo(): void {
  const { done, undone } = steps.value;
  const step = done.at(-1);
  if (!step) return void tell("There is nothing to undo.");
  steps.value = { done: done.slice(0, -1), undone: [...undone, step] };
  step.backwards(`undo “${step.what}”`);
  show(step, "Undone");
}

export function redo(): void {
  const { done, undone } = steps.value;
  const step = undone.at(-1);
  if (!step) return;
  steps.value = { done: [...done, step], undone: undone.slice(0, -1) };
  step.forwards(`redo “${step.what}”`);
  show(step, "Redone");
}

function show({ what, place }: Step, how: string): void {
  goTo(place!.view, place!.parameters, place!.view === route.peek().view ? "replace" : "push");
  tell(`${how}: ${what}.`);
}
