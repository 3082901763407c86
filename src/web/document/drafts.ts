/** The documents opened in this tab. A change to their tags is shown at once, and saved after. */
import { type Signal, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { type DocumentKey, type DocumentView, sameTags, type Tags, tagsOf } from "../../server/protocol.js";
import type { Stretch } from "../../text/document.js";
import { shortName } from "../fields.js";
import { perform } from "../history.js";
import { change, refusals, waiting } from "../saving.js";
import { call, Refused, reconnections, status } from "../server.js";
import { route } from "../shell/route.js";
import { renumbered } from "./edits.js";

export type Draft = Signal<DocumentView>;

const drafts = new Map<number, Draft>();
/** Counts the changes made here. The server's word on a document is stale if one was made while it was on its way. */
let edits = 0;

function isWaiting({ key }: DocumentKey): boolean {
  return waiting.peek().some(({ input }) => (input as Partial<DocumentKey>).key === key);
}

/** The document as it was last seen, if it has been opened. */
export function knownDraft(index: number): Draft | undefined {
  return drafts.get(index);
}

/** Reads a document anew. Tags that are still on their way to the disk stay as they are. */
export async function openDraft(index: number): Promise<Draft> {
  const known = drafts.get(index)?.peek();
  const [before, wasWaiting] = [edits, known && isWaiting(known)];
  const view = await call("document", { index }).catch((error: unknown) => {
    if (known && error instanceof Refused && error.code === "no-server") return known;
    throw error;
  });
  const draft = drafts.get(index) ?? signal(view);
  drafts.set(index, draft);
  draft.value = wasWaiting || edits !== before ? { ...view, tags: draft.peek().tags } : view;
  return draft;
}

/** A document, once it has been read. It is read once, so that what the keys would settle stays what was seen. */
export function useDraft(index: number): Draft | undefined {
  const [draft, setDraft] = useState<Draft>();
  useEffect(() => {
    let isWanted = true;
    void openDraft(index).then((opened) => isWanted && setDraft(opened));
    return () => {
      isWanted = false;
    };
  }, [index, reconnections.value]);
  return draft?.peek().index === index ? draft : undefined;
}

/** Takes in what the project now says of a document. */
export async function refreshTags(draft: Draft): Promise<void> {
  const { index, key } = draft.peek();
  if (isWaiting(draft.peek())) return;
  const before = edits;
  const { tags, scope } = await call("tags", { index, key });
  const shown = draft.peek();
  const isNews = !sameTags(tags, shown.tags) || String(scope.fields) !== String(shown.scope.fields);
  if (isNews && edits === before) draft.value = { ...shown, tags, scope };
}

/** Keeps a document that is on the screen in step with the files, whoever changes them. */
export function useLiveTags(draft: Draft): void {
  const { tags, manifest } = status.value!.changes;
  const isIdle = waiting.value.length === 0;
  useEffect(() => {
    if (isIdle) refreshTags(draft).catch(() => {});
  }, [draft, tags, manifest, isIdle, refusals.value, reconnections.value]);
}

/** `what` is such as "tag Ila", and `at` is where an undoing will point. */
export function edit(draft: Draft, tags: Tags, what: string, at?: Stretch): void {
  const after = renumbered(tags);
  const { index, key, id, tags: before } = draft.peek();
  if (sameTags(before, after)) return;
  const mover = (from: Tags, to: Tags) => (tried: string) => {
    edits++;
    draft.value = { ...draft.peek(), tags: to };
    change("saveTags", { index, key, before: tagsOf(from), after: tagsOf(to) }, tried);
  };
  const { view, parameters } = route.peek();
  perform({
    what: `${what} in ${shortName(id)}`,
    place: { view, parameters: { ...parameters, document: String(index), at: at && `${at.start}-${at.end}` } },
    forwards: mover(before, after),
    backwards: mover(after, before),
  });
}
