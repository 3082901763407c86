import { LIST_PREFIX } from "../text/classes/index.js";
import type { Span, TaggedDocument } from "../text/document.js";
import { InputError } from "../text/input-error.js";
import { Offsets } from "../text/offsets.js";
import { formatStored, type JsonPath, type StoredFormat, StoredJson } from "../text/stored-json.js";
import { profileExamples } from "./checks/profile.js";
import { keptOfExamples } from "./examples.js";
import { meaningFits } from "./meaning/model.js";
import { ANY_FIELD, type FieldModel, type PatternRecord, ROLES, type WeightedPattern } from "./model.js";
import { MAX_WEIGHT, type StoredModel, storedModel, storedModel1 } from "./model-schema.js";
import { type Pattern, parsePattern, printPattern, type SlotCache } from "./pattern.js";

const FIELD_MODEL: StoredFormat = {
  format: "gleanery-fields",
  version: 2,
  noun: "field model",
  madeBy: "gleanery learn",
};

/** The counts that follow a pattern in its row, as far as it has them. */
const RECORD = ["fires", "right", "examples", "group"] as const;

/**
 * The text of a model's file, which holds no document's text or name. Each pattern is a line, with its record:
 * `["room","start",1.25,"[room :][<caps>]",8,7,7,0]`.
 */
export function formatModel({ wholeExamples: _, ...model }: FieldModel): string {
  const patterns = model.patterns.map(({ label, role, weight, pattern, record }) => {
    const counts = record?.fires ? RECORD.flatMap((name) => record[name] ?? []) : [];
    return [label, role, weight, printPattern(pattern), ...counts];
  });
  // The schema puts the properties in order, and lets no model be written that could not be read.
  return formatStored(FIELD_MODEL, storedModel.parse({ ...model, patterns }));
}

/**
 * Reads the text of a model's file. `file` is its name in messages.
 *
 * @throws InputError with the code "foreign-file", "too-new-file", "damaged-file" or "bad-pattern".
 * @example new Extractor(parseModel(await response.text(), "rooms.json"))
 */
export function parseModel(json: string, file?: string): FieldModel {
  const stored = new StoredJson(json, file, FIELD_MODEL);
  const model = stored.version === 1 ? fromVersion1(stored) : stored.read(storedModel);
  const [fault] = inconsistencies(model);
  if (fault) throw stored.damaged(...fault);
  return { ...model, patterns: readPatterns(model, stored, file) };
}

/** Its patterns have no records, but it has the examples in which to count them. */
function fromVersion1(stored: StoredJson): StoredModel {
  const { usualWords, ...model } = stored.read(storedModel1);
  const examples = model.examples.map(({ spans, rejected, alternatives, ...rest }): TaggedDocument => {
    const offsets = new Offsets(rest.text);
    const convert = (list: readonly Span[]): Span[] => list.map((span) => offsets.inUnits(span));
    return {
      ...rest,
      spans: convert(spans),
      ...(rejected && { rejected: convert(rejected) }),
      ...(alternatives && { alternatives: alternatives.map(convert) }),
    };
  });
  return { ...model, ...keptOfExamples(examples), checks: profileExamples(model.fields, examples) } as StoredModel;
}

/** What a schema can't see: parts that don't fit one another. */
function* inconsistencies(model: StoredModel): Generator<[path: JsonPath, complaint: string]> {
  const { length } = model.fields;
  const fields = new Set(model.fields);
  if (fields.size < length) yield [["fields"], "names a field twice"];
  if (fields.has(ANY_FIELD)) yield [["fields"], `has "${ANY_FIELD}", which stands for every field`];
  if (model.priors.length !== length) yield [["priors"], "does not have one item for each field"];
  if (model.meaning && !meaningFits(model.meaning, length)) yield [["meaning"], "does not fit the number of fields"];
  for (const [index, pair] of model.overlaps.entries()) {
    if (!pair.every((field) => fields.has(field))) yield [["overlaps", index], "names an unknown field"];
    if (pair[0] === pair[1]) yield [["overlaps", index], "names a field twice"];
  }
  for (const [index, prior] of model.method === "weighted" ? model.priors.entries() : []) {
    const fits = prior.layer < length && prior.after.length === length + 1 && prior.rightAfter.length === length + 1;
    if (!fits) yield [["priors", index], "does not fit the number of fields"];
  }
  for (const [index, { length: textLength, spans, rejected = [], alternatives = [] }] of model.examples.entries()) {
    if ([...spans, ...rejected, ...alternatives.flat()].some(({ start, end }) => start >= end || end > textLength)) {
      yield [["examples", index], "has a span outside its text"];
    }
  }
}

/** Four items, and then none, two or four counts. */
// biome-ignore lint/suspicious/noExplicitAny: `readPatterns` checks the first four.
function isRow(row: unknown): row is any[] {
  if (!Array.isArray(row) || (row.length !== 4 && row.length !== 6 && row.length !== 8)) return false;
  return row.every((item, at) => at < 4 || (Number.isInteger(item) && item >= 0));
}

function readPatterns(model: StoredModel, stored: StoredJson, file: string | undefined): WeightedPattern[] {
  const fields = new Set(model.fields);
  const known = new Map<string, Pattern>();
  const slots: SlotCache = new Map();
  const patterns = model.patterns.map((row, index): WeightedPattern => {
    const [label, role, weight, written, fires, right, examples, group] = isRow(row) ? row : [];
    if (typeof written !== "string" || typeof weight !== "number" || Math.abs(weight) > MAX_WEIGHT) {
      throw stored.damaged(["patterns", index], "is not [field, role, weight, pattern], with or without its counts");
    }
    if (!fields.has(label) && label !== ANY_FIELD)
      throw stored.damaged(["patterns", index], `has the unknown field ${JSON.stringify(label)}`);
    if (!ROLES.includes(role))
      throw stored.damaged(["patterns", index], `has the unknown role ${JSON.stringify(role)}`);
    try {
      if (!known.has(written)) known.set(written, parsePattern(written, undefined, slots));
      const record: PatternRecord = { fires: fires ?? 0, right: right ?? 0, examples, group };
      return { label, role, weight, pattern: known.get(written)!, record };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(error.code, { ...error.fault, file, line: stored.lineOf(["patterns", index]) });
    }
  });

  const lists = new Set(model.wordLists.map((list) => LIST_PREFIX + list.name));
  for (const [written, parsed] of slots) {
    const unknown = parsed.flat().find(({ name }) => name.startsWith(LIST_PREFIX) && !lists.has(name));
    if (!unknown) continue;
    const index = model.patterns.findIndex((row) => (row as string[])[3]!.includes(written));
    throw stored.damaged(["patterns", index], `uses <${unknown.name}>, which is not among its word lists`);
  }
  return patterns;
}
