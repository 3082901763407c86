/** Adding, renaming and removing fields and topics. Each gives the parts of the project that change. */
import { MAX_FIELDS, valuesOf } from "../../fields/learn/training-set.js";
import { parseRules } from "../../fields/rules/rules-file.js";
import { PROJECT_FILES } from "../../formats/project/index.js";
import type { Span, TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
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

export function addField(contents: Contents, name: string): Partial<Contents> {
  checkNewName(name, fieldsOf(contents));
  return withFields(contents, [name]);
}

/** Renames a field or, with no new name, removes it and its tags. */
export function changeField(contents: Contents, field: string, name: string | null): Partial<Contents> {
  if (name === field) return {};
  const before = fieldsOf(contents);
  if (name !== null) checkNewName(name, before);
  checkNoRuleUses(contents.rules, field);
  const rename = renamer(field, name);
  const relabel = (spans: readonly Span[]): Span[] =>
    spans.flatMap((span) => rename([span.label]).map((label) => ({ ...span, label })));
  const fields = rename(before);
  const change = (record: TaggedDocument): TaggedDocument => {
    const completeFields = rename(record.completeFields ?? []);
    const partial = record.partial && (fields.length === 0 || fields.some((other) => !completeFields.includes(other)));
    return {
      ...record,
      partial,
      completeFields: partial ? completeFields : undefined,
      spans: relabel(record.spans),
      rejected: relabel(record.rejected ?? []),
      alternatives: record.alternatives?.map(relabel).filter((group) => group.length > 0),
    };
  };
  return { manifest: { ...contents.manifest, fields }, tags: contents.tags.map(change).filter(saysAnything) };
}

export function saysAnything({ partial, spans, rejected, completeFields, alternatives }: TaggedDocument): boolean {
  return !partial || [spans, rejected, completeFields, alternatives].some((list) => list?.length);
}

function checkNoRuleUses(text: string, field: string): void {
  const { rules, off } = parseRules(text, PROJECT_FILES.rules);
  const user = [...rules, ...off].find(({ label }) => label === field);
  if (!user) return;
  throw new InputError("field-in-use", {
    problem: `Line ${user.line} of your rules is about ${field}.`,
    fix: "Remove it, or put # before it, in the Patterns view first.",
  });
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
    seeds: seeds.map((seed) => ({ ...seed, labels: rename(seed.labels) })).filter(({ labels }) => labels.length > 0),
  };
}
