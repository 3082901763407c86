/** The tags of the documents opened in this tab: shown at once, saved in order, and undone in reverse. */
import { type Signal, signal } from "@preact/signals";
import type { DocumentView, Tags } from "../../server/protocol.js";
import { call, notice, Refused, reconnections, showFailure } from "../server.js";

export type Draft = Signal<DocumentView>;

interface Step {
  readonly draft: Draft;
  readonly before: Tags;
  readonly after: Tags;
}

const drafts = new Map<number, Draft>();
const unsaved = new Set<Draft>();
let saving: Promise<void> | undefined;

export const saveState = signal<"saved" | "saving" | "failed">("saved");
export const history = signal<{ done: readonly Step[]; undone: readonly Step[] }>({ done: [], undone: [] });

/** Reads a document anew. Tags that are still on their way to the disk stay as they are. */
export async function openDraft(index: number): Promise<Draft> {
  await saving?.catch(() => {});
  const known = drafts.get(index)?.value.revision;
  const view = await call("document", { index });
  const draft = drafts.get(index) ?? signal(view);
  drafts.set(index, draft);
  const { tags, revision } = draft.value;
  if (unsaved.has(draft) || (known !== undefined && known !== revision)) draft.value = { ...view, tags, revision };
  else {
    // Undoing now would wipe out what was done elsewhere.
    if (view.revision !== revision) keepSteps((other) => other !== draft);
    draft.value = view;
  }
  return draft;
}

export function edit(draft: Draft, after: Tags): void {
  history.value = { done: [...history.value.done, { draft, before: draft.value.tags, after }], undone: [] };
  setTags(draft, after);
}

/** Gives the document that changed, if any did. */
export function undo(): Draft | undefined {
  const { done, undone } = history.value;
  const step = done.at(-1);
  if (!step) return undefined;
  history.value = { done: done.slice(0, -1), undone: [...undone, step] };
  setTags(step.draft, step.before);
  return step.draft;
}

export function redo(): Draft | undefined {
  const { done, undone } = history.value;
  const step = undone.at(-1);
  if (!step) return undefined;
  history.value = { done: [...done, step], undone: undone.slice(0, -1) };
  setTags(step.draft, step.after);
  return step.draft;
}

/** Saves what is not saved yet, and rejects unless all of it is then on disk, so that nothing goes on without it. */
export function save(): Promise<void> {
  if (unsaved.size > 0) saving ??= saveInOrder();
  return saving ?? Promise.resolve();
}

function setTags(draft: Draft, tags: Tags): void {
  draft.value = { ...draft.value, tags };
  unsaved.add(draft);
  save().catch(showFailure);
}

async function saveInOrder(): Promise<void> {
  if (saveState.value === "failed") notice.value = undefined;
  saveState.value = "saving";
  let conflict: Refused | undefined;
  try {
    for (const draft of unsaved) conflict = (await saveOne(draft)) ?? conflict;
  } finally {
    saving = undefined;
    saveState.value = unsaved.size > 0 ? "failed" : "saved";
  }
  if (conflict) throw conflict;
}

/** Gives the conflict, if the tags had to give way to someone else's. */
async function saveOne(draft: Draft): Promise<Refused | undefined> {
  const { index, tags, revision } = draft.value;
  try {
    const saved = await call("saveTags", { index, tags, revision });
    unsaved.delete(draft);
    // Adding it again puts it at the end of the loop that is running.
    if (draft.value.tags !== tags) unsaved.add(draft);
    draft.value = { ...draft.value, revision: saved.revision };
    return undefined;
  } catch (error) {
    if (!(error instanceof Refused && error.code === "conflict")) throw error;
    draft.value = await call("document", { index });
    unsaved.delete(draft);
    keepSteps((other) => other !== draft);
    return error;
  }
}

/** Forgets how to undo and redo in the other documents. */
export function keepSteps(isKept: (draft: Draft) => boolean): void {
  const kept = (steps: readonly Step[]): Step[] => steps.filter(({ draft }) => isKept(draft));
  history.value = { done: kept(history.value.done), undone: kept(history.value.undone) };
}

reconnections.subscribe(() => void save().catch(showFailure));
