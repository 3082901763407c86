/** Which document is open in the Tag view, and how the user came to it. The address names it. */
import { computed, effect, signal, untracked } from "@preact/signals";
import { type Draft, knownDraft, openDraft } from "../document/drafts.js";
import { save } from "../saving.js";
import { call, status } from "../server.js";
import { goTo, type Route, route, view } from "../shell/route.js";
import { AnnotationState } from "./annotation.js";

/** Null when no document is left to tag. */
export const annotation = signal<AnnotationState | undefined | null>(undefined);
/** The documents seen before this one, oldest first. */
export const visited = signal<readonly number[]>([]);
/** While true, keys must not reach the document that is being left. */
export const turning = signal(false);

/** The latest turn. One that has been overtaken, as by an undoing, comes to nothing. */
let turns = 0;
let lastTurn: Promise<void> = Promise.resolve();

const openIndex = (): number | undefined => annotation.peek()?.draft.peek().index;

function seen(): number[] {
  const open = openIndex();
  return open === undefined ? [...visited.value] : [...visited.value, open];
}

function open(draft: Draft | null): void {
  visited.value = seen().filter((index) => index !== draft?.peek().index);
  annotation.value = draft && new AnnotationState(draft);
}

function turn(find: () => Promise<Draft | null>, then: (draft: Draft | null) => void): Promise<void> {
  const own = ++turns;
  turning.value = true;
  lastTurn = find()
    .then((draft) => {
      if (own !== turns) return;
      open(draft);
      then(draft);
    })
    .finally(() => {
      if (own === turns) turning.value = false;
    });
  return lastTurn;
}

/** For a key that was pressed just before its document came. */
export function afterTurn(action: (open: AnnotationState) => void): void {
  void lastTurn.then(
    () => annotation.value && action(annotation.value),
    () => {},
  );
}

export async function showNext(): Promise<void> {
  if (turning.peek()) return;
  const how = route.peek().parameters.document === undefined ? "replace" : "push";
  await turn(
    async () => {
      await save();
      const { index } = await call("next", { seen: seen() });
      return index === undefined ? null : openDraft(index);
    },
    (draft) => view.peek() === "Tag" && goTo("Tag", { document: draft?.peek().index }, how),
  );
}

export async function showPrevious(): Promise<void> {
  const earlier = visited.value;
  const index = earlier.at(-1);
  if (index === undefined || turning.peek()) return;
  await turn(
    () => openDraft(index),
    () => {
      visited.value = earlier.slice(0, -1);
      goTo("Tag", { document: index });
    },
  );
}

function follow({ document, at }: Route["parameters"]): void {
  const point = (): void => {
    const [start = 0, end = 0] = at?.split("-").map(Number) ?? [];
    if (start < end) annotation.peek()?.show({ start, end });
  };
  const index = Number(document);
  if (!Number.isInteger(index)) {
    if (annotation.peek() === undefined) void showNext();
    else if (openIndex() !== undefined) goTo("Tag", { document: openIndex() }, "replace");
    return;
  }
  const known = knownDraft(index);
  if (!known) return void turn(() => openDraft(index), point).catch(showNext);
  // At once, so that the key after an undoing finds the document that was undone in.
  turns++;
  turning.value = false;
  if (index !== openIndex()) {
    open(known);
    void annotation.peek()!.renewProposals();
  }
  point();
}

/** Shows the document that the address names, for as long as the Tag view is there. Gives the function that ends this. */
export function followAddress(): () => void {
  void annotation.peek()?.renewProposals();
  return route.subscribe(({ view, parameters }) => view === "Tag" && untracked(() => follow(parameters)));
}

// Documents that are added after the last was seen are there to be tagged.
computed(() => status.value?.documents).subscribe(() => {
  if (annotation.peek() !== null) return;
  annotation.value = undefined;
  if (view.peek() === "Tag") void showNext();
});

// Proposals are renewed once, when learning has caught up, and never after the user has begun to tag.
effect(() => {
  const open = annotation.value;
  if (status.value?.proposalsAreCurrent && open?.awaitsProposals()) void open.renewProposals();
});
