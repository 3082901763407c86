import { effect, signal } from "@preact/signals";
import type { Stretch } from "../../text/document.js";
import { type Draft, openDraft, save } from "../document/drafts.js";
import { call, status } from "../server.js";
import { goTo } from "../shell/route.js";
import { AnnotationState } from "./annotation.js";

/** Which document is open in the Tag view, and how the user came to it. */

/** Null when no document is left to tag. */
export const annotation = signal<AnnotationState | undefined | null>(undefined);
/** The documents seen before this one, oldest first. */
export const visited = signal<readonly number[]>([]);
/** While true, keys must not reach the document that is being left. */
export const turning = signal(false);

export function showDraft(draft: Draft | undefined): void {
  if (draft && draft !== annotation.value?.draft) turnTo(draft);
}

export async function showDocument(index: number, at?: Stretch): Promise<void> {
  await turn(async () => turnTo(await openDraft(index)));
  if (at) annotation.value?.cursor.select(at, false);
  goTo("Tag");
}

export function showNext(): Promise<void> {
  return turn(async () => {
    await save();
    const { index } = await call("next", { seen: seen() });
    turnTo(index === undefined ? null : await openDraft(index));
  });
}

export function showPrevious(): Promise<void> {
  return turn(async () => {
    const index = visited.value.at(-1);
    if (index === undefined) return;
    annotation.value = new AnnotationState(await openDraft(index));
    visited.value = visited.value.slice(0, -1);
  });
}

function seen(): number[] {
  return annotation.value ? [...visited.value, annotation.value.draft.value.index] : [...visited.value];
}

function turnTo(draft: Draft | null): void {
  visited.value = seen().filter((index) => index !== draft?.value.index);
  annotation.value = draft && new AnnotationState(draft);
}

async function turn(work: () => Promise<void>): Promise<void> {
  if (turning.value) return;
  turning.value = true;
  await work().finally(() => {
    turning.value = false;
  });
}

// Proposals are renewed once, when learning has caught up, and never under the hands of a user who has begun.
effect(() => {
  const open = annotation.value;
  if (status.value?.proposalsAreCurrent && open?.awaitsProposals()) void open.renewProposals();
});
