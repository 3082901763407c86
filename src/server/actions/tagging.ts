import { setTimeout } from "node:timers/promises";
import * as z from "zod/mini";
import { keepSingle } from "../../fields/cells.js";
import { shortenedFields } from "../../fields/checks/profile.js";
import { fieldSettings } from "../../formats/project/manifest.js";
import type { Span } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import {
  addField,
  changeField,
  fieldsOf,
  restoreField,
  saysAnything,
  setField,
  taggedFields,
} from "../project/names.js";
import {
  type DocumentKey,
  type DocumentView,
  sameTags,
  type TaggedEntry,
  type Tags,
  tagsOf,
  UNTAGGED,
} from "../protocol.js";
import type { Session } from "../session.js";
import { action, conflict, count, documentKey, nothing, span } from "./action.js";

/** The first screen waits this long for a well-chosen document, and then takes any. */
const PATIENCE_MS = 700;

const spans = z.readonly(z.array(span));
const tags = z.object({
  spans,
  partial: z.optional(z.boolean()),
  completeFields: z.optional(z.readonly(z.array(z.string()))),
  rejected: z.optional(spans),
  alternatives: z.optional(z.readonly(z.array(spans))),
  overrides: z.optional(z.readonly(z.array(z.extend(span, { text: z.string().check(z.maxLength(10_000)) })))),
});

function learnedSpans({ spans, alternatives = [] }: Tags): Span[] {
  return [...spans, ...alternatives.flat()];
}

function allSpans(tags: Tags): Span[] {
  return [...learnedSpans(tags), ...(tags.rejected ?? []), ...(tags.overrides ?? [])];
}

async function viewDocument({ index }: { index: number }, session: Session): Promise<DocumentView> {
  await session.until(() => index < session.collection.documents.length);
  const { collection, folder, learner, overlay } = session;
  const document = collection.at(index);
  const { id, text, problem, source, pages = [0], firstPage = 1, boxes } = document;
  const found = keepSingle(session.extractor.beforeTags(document), session.single, shortenedFields(learner.model));
  for (const place of [0, 1]) session.pictures.prepare(document, place);
  return {
    index,
    key: collection.keyOf(index),
    id,
    text,
    problem,
    changed: collection.changedSince(folder.contents.tags).has(index),
    tags: tagsOf(overlay.tagged.get(index)),
    // The model may still have a field that has just been renamed.
    found: found.filter(({ label }) => overlay.columns.includes(label)),
    foundIsCurrent: learner.isCurrent,
    scope: overlay.scope,
    paper: source && boxes ? { pages, firstPage, sizes: boxes.sizes, words: [...boxes.words] } : undefined,
    isAligned: boxes !== undefined || (text.slice(0, 5000).match(/\S(?: {3,}|\t)\S/g)?.length ?? 0) > 2,
    identities: learner.model?.identities ?? [],
  };
}

/** Refuses unless the project still says `before`. A change that comes twice, its answer having been lost, is no fault. */
async function saveTags(
  { before, after, ...document }: DocumentKey & { before: Tags; after: Tags },
  session: Session,
): Promise<void> {
  // After a restart, a change may come before its document has been read.
  await session.until(
    () =>
      document.index < session.collection.documents.length && session.collection.keyOf(document.index) === document.key,
  );
  const { collection, folder } = session;
  const index = collection.locate(document);
  const { id, text } = collection.at(index);
  const isOutside = ({ start, end }: Span): boolean => start > end || end > text.length;
  const isEmpty = ({ start, end }: Span): boolean => text.slice(start, end).trim() === "";
  if (
    text.trim() === "" ||
    allSpans(after).some(isOutside) ||
    [...learnedSpans(after), ...(after.rejected ?? [])].some(isEmpty)
  ) {
    throw new InputError("span-outside-text", { file: id, problem: "There is no such text.", fix: "Reload the page." });
  }
  return folder.change((contents) => {
    const old = tagsOf(collection.attach(contents.tags).get(index));
    if (sameTags(old, after)) return {};
    const { columns, scope } = session.overlay;
    // A rejection or an override may outlive the rule that made its field.
    const known = [...columns, ...allSpans(old).map(({ label }) => label)];
    const fitsFields =
      learnedSpans(after).every(({ label }) => scope.fields.includes(label)) &&
      allSpans(after).every(({ label }) => known.includes(label));
    if (!sameTags(old, before) || !fitsFields) {
      throw conflict(`The tags of ${id}, or the fields,`, "The page now shows those.");
    }
    const record = { id, text, ...after };
    return { tags: collection.replace(contents.tags, index, saysAnything(record) ? record : undefined) };
  });
}

/** With `ifUnused`, as when the adding of a field is undone, it stays if someone else has tagged with it meanwhile. */
async function removeField(
  { field, ifUnused }: { field: string; ifUnused?: boolean },
  session: Session,
): Promise<void> {
  await session.folder.change((contents) => {
    if (!fieldsOf(contents).includes(field)) return {};
    if (ifUnused && taggedFields(contents.tags).includes(field)) throw conflict(`The tags of ${field}`, "It stays.");
    session.beforeRemoval.set(`field ${field}`, contents);
    return changeField(contents, field, null);
  });
  void session.catchUp();
}

/** The best suggestion that is neither finished nor seen; failing that, the first such document. */
async function next({ seen }: { seen: number[] }, session: Session): Promise<{ index?: number }> {
  const { learner, intake, pictures } = session;
  session.quality.stop();
  void session.catchUp();
  if (!intake.progress) await Promise.race([learner.firstSuggestions, setTimeout(PATIENCE_MS)]);
  const passed = new Set(seen);
  const isOpen = (index: number): boolean =>
    !passed.has(index) &&
    /\S/.test(session.collection.at(index).text) &&
    (session.overlay.tagged.get(index) ?? UNTAGGED).partial === true;
  const best = (): number | undefined =>
    learner.suggested.flatMap((document) => session.collection.indexesOf(document)).find(isOpen) ??
    [...session.collection.documents.keys()].find(isOpen);
  await session.until(() => best() !== undefined);
  const index = best();
  if (index === undefined) return {};
  passed.add(index);
  for (const soon of [index, best()]) if (soon !== undefined) pictures.prepare(session.collection.at(soon));
  return { index };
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
  tags: action(z.object(documentKey), (document, { collection, overlay }) => ({
    tags: tagsOf(overlay.tagged.get(collection.locate(document))),
    scope: overlay.scope,
  })),
  saveTags: action(z.object({ ...documentKey, before: tags, after: tags }), saveTags),
  next: action(z.object({ seen: z.array(count) }), next),
  tagged: action(nothing, listTagged),
  addField: action(z.object({ name: z.string(), item: z.optional(z.boolean()) }), ({ name, item }, { folder }) =>
    folder.change((contents) => addField(contents, name, item)),
  ),
  setField: action(z.object({ field: z.string(), settings: fieldSettings }), ({ field, settings }, { folder }) =>
    folder.change((contents) => setField(contents, field, settings)),
  ),
  learn: action(nothing, (_, session) => void session.catchUp()),
  renameField: action(z.object({ field: z.string(), name: z.string() }), async ({ field, name }, session) => {
    await session.folder.change((contents) => changeField(contents, field, name));
    void session.catchUp();
  }),
  removeField: action(z.object({ field: z.string(), ifUnused: z.optional(z.boolean()) }), removeField),
  restoreField: action(z.object({ field: z.string() }), async ({ field }, session) => {
    await session.folder.change((contents) => restoreField(contents, session.removed(`field ${field}`), field));
    void session.catchUp();
  }),
};
