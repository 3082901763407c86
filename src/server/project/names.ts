/** Adding, setting, renaming and removing fields and topics. Each gives the parts of the project that change. */

import { settleItems } from "../../fields/items/numbering.js";
import { MAX_FIELDS, valuesOf } from "../../fields/learn/training-set.js";
import { parseRules } from "../../fields/rules/rules-file.js";
import { PROJECT_FILES } from "../../formats/project/index.js";
import type { FieldSettings, Manifest } from "../../formats/project/manifest.js";
import { compareSpans, isComplete, type Span, type TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import type { Status } from "../protocol.js";
import { setAside } from "./collection.js";
import type { Contents } from "./contents.js";

/** What can be written as an inline tag, and in a rule, as it is. */
const NAME = /^[\p{L}_][\p{L}\p{M}\p{N}_-]{0,59}$/u;

export function taggedFields(records: readonly TaggedDocument[]): string[] {
  return [...new Set(records.flatMap(valuesOf).map(({ label }) => label))];
}

export function fieldsOf({ manifest, tags }: Contents): string[] {
  return [...new Set([...manifest.fields, ...taggedFields(tags)])];
}

export function topicsOf({ manifest, seeds }: Contents): string[] {
  return [...new Set([...manifest.topics, ...seeds.flatMap(({ labels }) => labels)])];
}

function checkNewName(name: string, taken: readonly string[]): void {
  const refuse = (problem: string, fix: string): InputError => new InputError("bad-name", { problem, fix });
  if (!NAME.test(name))
    throw refuse("That cannot be a name.", "Use up to 60 letters, digits, _ and -, a letter first.");
  if (taken.includes(name)) throw refuse(`"${name}" is taken.`, "Choose another name.");
  if (taken.length >= MAX_FIELDS) throw refuse(`The limit is ${MAX_FIELDS} names.`, "Start another project.");
}

function renamer(from: string, to: string | null): (names: readonly string[]) => string[] {
  return (names) => names.flatMap((name) => (name === from ? (to ?? []) : name));
}

/** Nobody looked for a new field in the documents finished so far, so they must not teach that it is absent. */
export function withFields(contents: Contents, names: readonly string[]): Partial<Contents> {
  const known = fieldsOf(contents);
  const fields = [...new Set([...known, ...names])];
  if (fields.length === known.length) return {};
  return {
    manifest: { ...contents.manifest, fields },
    tags: contents.tags.map((record) => finishedOnlyFor(known, record)),
  };
}

export function finishedOnlyFor(fields: readonly string[], record: TaggedDocument): TaggedDocument {
  return record.partial ? record : { ...record, partial: true, completeFields: fields };
}

export function addField(contents: Contents, name: string, item = false): Partial<Contents> {
  checkNewName(name, fieldsOf(contents));
  const { manifest, tags } = withFields(contents, [name]);
  return { manifest: withSettings(manifest!, name, { item }), tags };
}

/** Renames a field or, with no new name, removes it and its tags. */
export function changeField(contents: Contents, field: string, name: string | null): Partial<Contents> {
  if (name === field) return {};
  const before = fieldsOf(contents);
  if (name !== null) checkNewName(name, before);
  // A removed field that a rule has stays a column, which nothing is learned for.
  if (name !== null) checkNoRuleUses(contents.rules, field);
  const rename = renamer(field, name);
  const fields = rename(before);
  const tags = contents.tags.map((record) => finishedIfComplete(relabelled(record, rename), fields));
  const manifest = withSettings({ ...contents.manifest, fields }, field, {});
  return {
    manifest: name === null ? manifest : withSettings(manifest, name, settingsOf(contents.manifest, field)),
    tags: tags.filter(saysAnything),
  };
}

function relabelled(record: TaggedDocument, rename: (names: readonly string[]) => string[]): TaggedDocument {
  const relabel = <S extends Span>(spans: readonly S[] = []): S[] =>
    spans.flatMap((span) => rename([span.label]).map((label) => ({ ...span, label })));
  return {
    ...record,
    completeFields: rename(record.completeFields ?? []),
    spans: relabel(record.spans),
    rejected: relabel(record.rejected),
    alternatives: record.alternatives?.map((group) => relabel(group)).filter((group) => group.length > 0),
    overrides: relabel(record.overrides),
  };
}

function finishedIfComplete(record: TaggedDocument, fields: readonly string[]): TaggedDocument {
  const isFinished = !record.partial || (fields.length > 0 && fields.every((field) => isComplete(record, field)));
  return isFinished ? { ...record, partial: false, completeFields: undefined } : record;
}

/** A list with a name put back where an earlier list had it. */
function reinserted(names: readonly string[], earlier: readonly string[], name: string): string[] {
  return names.filter((other) => other !== name).toSpliced(earlier.indexOf(name), 0, name);
}

/** Puts back what `earlier` said of a removed field, and keeps all that has been done since. */
export function restoreField(contents: Contents, earlier: Contents, field: string): Partial<Contents> {
  if (fieldsOf(contents).includes(field)) return {};
  const fields = reinserted(fieldsOf(contents), fieldsOf(earlier), field);
  const records = new Map(withFields(contents, [field]).tags!.map((record) => [record.id, record]));
  for (const old of earlier.tags) {
    const own = relabelled(old, (names) => names.filter((name) => name === field));
    const { id, text } = records.get(old.id)?.text === old.text || !records.has(old.id) ? old : setAside(old);
    const now: TaggedDocument = records.get(id) ?? { id, text, spans: [], partial: true };
    const record = {
      ...now,
      completeFields: [...(now.completeFields ?? []), ...(isComplete(old, field) ? [field] : [])],
      spans: [...now.spans, ...own.spans].sort(compareSpans),
      rejected: [...(now.rejected ?? []), ...own.rejected!].sort(compareSpans),
      alternatives: [...(now.alternatives ?? []), ...(own.alternatives ?? [])],
      overrides: [...(now.overrides ?? []), ...own.overrides!],
    };
    records.set(id, old.partial ? record : finishedIfComplete(record, fields));
  }
  const manifest = withSettings({ ...contents.manifest, fields }, field, settingsOf(earlier.manifest, field));
  return { manifest, tags: [...records.values()].filter(saysAnything) };
}

export function saysAnything({
  partial,
  spans,
  rejected,
  completeFields,
  alternatives,
  overrides,
}: TaggedDocument): boolean {
  return !partial || [spans, rejected, completeFields, alternatives, overrides].some((list) => list?.length);
}

function checkNoRuleUses(text: string, field: string): void {
  const { rules, off, constraints } = parseRules(text, PROJECT_FILES.rules);
  const user = [...rules, ...off, ...constraints].find(({ label }) => label === field);
  if (!user) return;
  throw new InputError("field-in-use", {
    problem: `Line ${user.line} of your rules is about ${field}.`,
    fix: "Remove it, or put # before it, in the Patterns view first.",
  });
}

/** What the project already says of a text stands, so the same command can be run again. */
export function withExamples(
  contents: Contents,
  examples: readonly TaggedDocument[],
  fields: readonly string[],
): Partial<Contents> {
  const [ids, texts] = [new Set(contents.tags.map(({ id }) => id)), new Set(contents.tags.map(({ text }) => text))];
  const fresh = examples.filter(({ text }) => !texts.has(text));
  if (fresh.length === 0) return withFields(contents, fields);
  // Whoever tagged the examples did not look for the project's other fields.
  const theirs = taggedFields(examples);
  const hasOthers = fieldsOf(contents).some((field) => !theirs.includes(field));
  const added = fresh
    .map((example) => (hasOthers ? finishedOnlyFor(theirs, example) : example))
    .map((example) => (ids.has(example.id) ? setAside(example) : example));
  const { manifest, tags = contents.tags } = withFields(contents, [
    ...fields,
    ...(fresh[0]!.fieldOrder ?? []).filter((field) => theirs.includes(field)),
    ...taggedFields(fresh),
  ]);
  return { manifest, tags: [...tags, ...added] };
}

export function tally(
  records: readonly TaggedDocument[],
  fields: readonly string[],
): Pick<Status, "finished" | "finishedExcept" | "partlyTagged"> {
  const partial = records.filter(({ partial }) => partial);
  // New fields come last, so a document that was finished before them is complete in the first few and no others.
  const lacking = partial.flatMap((record) => {
    const complete = fields.filter((field) => isComplete(record, field));
    const isFirstFew = complete.length > 0 && complete.every((field, place) => field === fields[place]);
    return isFirstFew && complete.length < fields.length ? [fields.slice(complete.length)] : [];
  });
  return {
    finished: records.length - partial.length,
    finishedExcept: {
      count: lacking.length,
      fields: fields.filter((field) => lacking.some((own) => own.includes(field))),
    },
    partlyTagged: partial.length - lacking.length,
  };
}

export function settingsOf({ settings }: Manifest, field: string): FieldSettings {
  const { type, single, item } = settings?.find((own) => own.field === field) ?? {};
  return { type, single, item };
}

/** Those that the user has called so, and those whose tags belong to items, as a ledger's do. */
export function itemColumnsOf(contents: Contents): string[] {
  const tagged = new Set(
    contents.tags.flatMap(valuesOf).flatMap(({ label, item }) => (item === undefined ? [] : label)),
  );
  return fieldsOf(contents).filter((field) => tagged.has(field) || settingsOf(contents.manifest, field).item);
}

function withSettings(manifest: Manifest, field: string, { type, single, item }: FieldSettings): Manifest {
  const others = manifest.settings?.filter((own) => own.field !== field) ?? [];
  const own = { field, type, single: single || undefined, item: item || undefined };
  const settings = type || single || item ? [...others, own] : others;
  return { ...manifest, settings: settings.length > 0 ? settings : undefined };
}

/** The tags of a field that becomes a column of the items join the items beside them; those of one that ceases to be leave theirs. */
export function setField(contents: Contents, field: string, settings: FieldSettings): Partial<Contents> {
  const manifest = withSettings(contents.manifest, field, settings);
  const before = itemColumnsOf(contents);
  if (before.includes(field) === (settings.item ?? false)) return { manifest };
  const regroup = (record: TaggedDocument): TaggedDocument => {
    const apart = <S extends Span>(span: S): S => (span.label === field ? { ...span, item: undefined } : span);
    if (!settings.item) {
      const alternatives = record.alternatives?.map((group) => group.map(apart));
      return { ...record, spans: record.spans.map(apart), alternatives, overrides: record.overrides?.map(apart) };
    }
    const values = record.spans.map((span) => ({ ...span, text: "", confidence: 1 }));
    return { ...record, spans: settleItems(record.text, values, [...before, field]) };
  };
  return { manifest, tags: contents.tags.map(regroup) };
}

export function addTopic(contents: Contents, name: string): Partial<Contents> {
  const topics = topicsOf(contents);
  checkNewName(name, topics);
  return { manifest: { ...contents.manifest, topics: [...topics, name] } };
}

/** Renames a topic or, with no new name, removes it with its seeds and the verdicts on its rules. */
export function changeTopic(contents: Contents, topic: string, name: string | null): Partial<Contents> {
  if (name === topic) return {};
  const { manifest, seeds } = contents;
  if (name !== null) checkNewName(name, topicsOf(contents));
  const rename = renamer(topic, name);
  const [accepted = [], rejected = []] = [manifest.accepted, manifest.rejected].map((rules) =>
    rules.flatMap((rule) => rename([rule.topic]).map((other) => ({ ...rule, topic: other }))),
  );
  return {
    manifest: { ...manifest, topics: rename(topicsOf(contents)), accepted, rejected },
    seeds: seeds
      .map((seed) => ({ ...seed, labels: rename(seed.labels) }))
      // A seed without labels has none of the topics, which is not known of one that only lost its own.
      .filter(({ labels }, at) => labels.length > 0 || seeds[at]!.labels.length === 0),
  };
}

/** Puts back a removed topic's seeds and verdicts, and keeps all that has been done since. */
export function restoreTopic(contents: Contents, earlier: Contents, topic: string): Partial<Contents> {
  if (topicsOf(contents).includes(topic)) return {};
  const seeds = new Map(contents.seeds.map((seed) => [JSON.stringify([seed.id, seed.text]), seed]));
  for (const { id, text } of earlier.seeds.filter(({ labels }) => labels.includes(topic))) {
    const key = JSON.stringify([id, text]);
    seeds.set(key, { id, text, labels: [...(seeds.get(key)?.labels ?? []), topic] });
  }
  const [accepted = [], rejected = []] = (["accepted", "rejected"] as const).map((kind) => [
    ...contents.manifest[kind],
    ...earlier.manifest[kind].filter((rule) => rule.topic === topic),
  ]);
  const topics = reinserted(topicsOf(contents), topicsOf(earlier), topic);
  return { manifest: { ...contents.manifest, topics, accepted, rejected }, seeds: [...seeds.values()] };
}
