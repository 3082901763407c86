import { setTimeout } from "node:timers/promises";
import * as z from "zod/mini";
import { formatTaggedLine } from "../../formats/index.js";
import type { Span, TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { hashOf } from "../project/collection.js";
import { addField, changeField, saysAnything, withFields } from "../project/names.js";
import type { DocumentView, TaggedEntry, Tags } from "../protocol.js";
import type { Session } from "../session.js";
import { action, conflict, count, nothing, span } from "./action.js";

const UNTAGGED: Tags = { spans: [], partial: true };
/** The first screen waits this long for a well-chosen document, and then takes any. */
const PATIENCE_MS = 700;

const spans = z.readonly(z.array(span));
const tags = z.object({
  spans,
  partial: z.optional(z.boolean()),
  completeFields: z.optional(z.readonly(z.array(z.string()))),
  rejected: z.optional(spans),
  alternatives: z.optional(z.readonly(z.array(spans))),
});

function revisionOf(record: TaggedDocument | undefined): string {
  return record ? hashOf(formatTaggedLine(record)) : "";
}

function spansOf({ spans, rejected = [], alternatives = [] }: Tags): Span[] {
  return [...spans, ...rejected, ...alternatives.flat()];
}

function labelsOf(tags: Tags): string[] {
  return [...new Set([...spansOf(tags).map(({ label }) => label), ...(tags.completeFields ?? [])])];
}

function viewDocument({ index }: { index: number }, session: Session): DocumentView {
  const { collection, folder, learner, overlay } = session;
  const { id, text, problem } = collection.at(index);
  const record = overlay.tagged.get(index);
  const { spans, partial, completeFields, rejected, alternatives } = record ?? UNTAGGED;
  return {
    index,
    id,
    text,
    problem,
    changed: collection.changedSince(folder.contents.tags).has(index),
    tags: { spans, partial, completeFields, rejected, alternatives },
    revision: revisionOf(record),
    // The model may still have a field that has just been renamed.
    found: session.applier.find(index).filter(({ label }) => overlay.columns.includes(label)),
    foundIsCurrent: learner.isCurrent,
    scope: overlay.scope,
  };
}

async function saveTags(
  { index, tags, revision }: { index: number; tags: Tags; revision: string },
  session: Session,
): Promise<{ revision: string }> {
  const { collection, folder } = session;
  const { id, text, unreadable } = collection.at(index);
  const record = { id, text, ...tags };
  if (unreadable || spansOf(tags).some(({ start, end }) => start >= end || end > text.length)) {
    throw new InputError("span-outside-text", { file: id, problem: "There is no such text.", fix: "Reload the page." });
  }
  await folder.change((contents) => {
    const old = collection.attach(contents.tags).get(index);
    const { columns } = session.overlay;
    // A rejection may outlive the rule that proposed it, and so its field.
    const known = [...columns, ...labelsOf(old ?? UNTAGGED)];
    if (revision !== revisionOf(old) || labelsOf(tags).some((label) => !known.includes(label))) {
      throw conflict(`The tags of ${id}, or the fields,`, "Those are shown now; your last change was not saved.");
    }
    // A field that only a rule had until now joins the project here.
    const { manifest, tags: records = contents.tags } = withFields(
      contents,
      labelsOf({ ...tags, rejected: [] }).filter((label) => columns.includes(label)),
    );
    return { manifest, tags: collection.replace(records, index, saysAnything(record) ? record : undefined) };
  });
  return { revision: revisionOf(session.overlay.tagged.get(index)) };
}

/** The best suggestion that is neither finished nor seen; failing that, the first such document. */
async function next({ seen }: { seen: number[] }, session: Session): Promise<{ index?: number }> {
  const { collection, learner } = session;
  session.quality.stop();
  void session.catchUp();
  await Promise.race([learner.firstSuggestions, setTimeout(PATIENCE_MS)]);
  const [passed, { tagged }] = [new Set(seen), session.overlay];
  const isOpen = (index: number): boolean =>
    !passed.has(index) && collection.at(index).text.trim() !== "" && (tagged.get(index) ?? UNTAGGED).partial === true;
  const suggested = learner.suggested.flatMap((document) => collection.indexesOf(document));
  return { index: suggested.find(isOpen) ?? [...collection.documents.keys()].find(isOpen) };
}

/** The changed documents come first: their tags no longer count in the table. */
function listTagged(_: unknown, { collection, folder, overlay }: Session): TaggedEntry[] {
  const entry = (index: number, state: TaggedEntry["state"]): TaggedEntry => ({
    index,
    id: collection.at(index).id,
    state,
  });
  return [
    ...[...collection.changedSince(folder.contents.tags)].map((index) => entry(index, "changed")),
    ...[...overlay.tagged].map(([index, { partial }]) => entry(index, partial ? "partly tagged" : "finished")),
  ];
}

export const TAGGING = {
  document: action(z.object({ index: count }), viewDocument),
  saveTags: action(z.object({ index: count, tags, revision: z.string() }), saveTags),
  next: action(z.object({ seen: z.array(count) }), next),
  tagged: action(nothing, listTagged),
  addField: action(z.object({ name: z.string() }), ({ name }, { folder }) =>
    folder.change((contents) => addField(contents, name)),
  ),
  changeField: action(
    z.object({ field: z.string(), name: z.nullable(z.string()) }),
    async ({ field, name }, session) => {
      await session.folder.change((contents) => changeField(contents, field, name));
      void session.catchUp();
    },
  ),
};
