// Our own JSON Lines: the one format that holds all that a tagged document can say.

import type { Override, Span, TaggedDocument } from "../../text/document.js";
import { InputError, option } from "../../text/input-error.js";
import { Offsets } from "../../text/offsets.js";
import type { NumberedRecord } from "../documents/json.js";
import { type ExampleOptions, type Place, warnAt } from "./example.js";
import { exampleId, type JsonFormat, keysOf, textKeyOf } from "./json-format.js";
import { jsonTag, listAt, placeTags, type RawExample, type RawTag } from "./place.js";

function overridesIn(list: unknown, text: string, place: Place): Override[] {
  return listAt(list, "overrides", place).map((entry) => {
    const { start, end, label, item, text: typed } = keysOf(entry);
    const tag = jsonTag(start, end, label, undefined, place);
    const stretch = tag.stretches[0]!;
    if (typeof typed === "string" && stretch.end <= [...text].length) {
      const cell = { label: tag.label, ...(Number.isSafeInteger(item) && { item: item as number }) };
      return new Offsets(text).inUnits({ ...stretch, ...cell, text: typed });
    }
    const fix = 'Write it as {"start": 0, "end": 0, "label": "name", "text": "Ila Brenn"}.';
    throw new InputError("bad-span", { ...place, problem: `An override of ${tag.label} is not well formed.`, fix });
  });
}

function rawExample({ record, line }: NumberedRecord, file: string, options: ExampleOptions): RawExample {
  const place = { file, line };
  const text = record[textKeyOf(record, options)];
  if (typeof text !== "string") {
    const fix = `Add "text". Results have it if they are extracted with ${option("withText")}.`;
    throw new InputError("no-text", {
      ...place,
      problem: "The record has spans, and no text for them to lie in.",
      fix,
    });
  }
  if (typeof (record.partial ?? false) !== "boolean") {
    throw new InputError("bad-json", {
      ...place,
      problem: '"partial" is neither true nor false.',
      fix: "Write one, without quotation marks.",
    });
  }
  const tagsIn = (list: unknown, key: string): RawTag[] =>
    listAt(list, key, place).map((span) => {
      const {
        start,
        end,
        label,
        text: quoted,
      } = Array.isArray(span) ? { start: span[0], end: span[1], label: span[2], text: undefined } : keysOf(span);
      const tag = jsonTag(start, end, label, quoted, place);
      const item = Array.isArray(span) ? undefined : keysOf(span).item;
      if (item === undefined || item === null) return tag;
      if (typeof item === "number" && Number.isSafeInteger(item) && item >= 0) return { ...tag, item };
      const problem = `A span of ${tag.label} has ${JSON.stringify(item)} for its item.`;
      throw new InputError("bad-span", { ...place, problem, fix: "Number the document's items from 0." });
    });
  const tags = [
    ...tagsIn(record.spans, "spans"),
    ...tagsIn(record.rejected, "rejected").map((tag) => ({ ...tag, isRejected: true })),
    ...listAt(record.alternatives, "alternatives", place).flatMap((list, group) =>
      tagsIn(list, "alternatives").map((tag) => ({ ...tag, group })),
    ),
  ];
  const completeFields = listAt(record.completeFields, "completeFields", place).map(String);
  // A document that could not be read in full says nothing about what it lacks.
  const partial = record.partial === true || record.problem !== undefined;
  const overrides = overridesIn(record.overrides, text, place);
  return { id: exampleId(record, place, options), text, place, tags, partial, completeFields, overrides };
}

export const jsonLinesFormat: JsonFormat = {
  recognises: (record) => "spans" in record || "rejected" in record,
  read(records, file, options) {
    const untagged = records.filter(({ record }) => !this.recognises(record));
    if (untagged.length > 0) {
      const message = `Records without "spans" are not examples (${untagged.length} here). For "no values", write "spans": [].`;
      warnAt(options, { file, line: untagged[0]!.line }, message);
    }
    const raw = records
      .filter(({ record }) => this.recognises(record))
      .map((record) => rawExample(record, file, options));
    return placeTags(raw, "code-points", false, options);
  },
};

/** A tagged document as one line of our JSON Lines, with its line end. */
export function formatTaggedLine({
  id,
  text,
  spans,
  partial,
  completeFields,
  rejected,
  alternatives,
  overrides,
}: TaggedDocument): string {
  const offsets = new Offsets(text);
  const written = (list: readonly Span[]): Span[] =>
    list.map(({ start, end, label, item }) =>
      offsets.inCodePoints({ start, end, label, ...(item !== undefined && { item }) }),
    );
  const record = {
    id,
    text,
    spans: written(spans),
    ...(partial && { partial }),
    ...(partial && completeFields?.length && { completeFields }),
    ...(rejected?.length && { rejected: written(rejected) }),
    ...(alternatives?.length && { alternatives: alternatives.map(written) }),
    ...(overrides?.length && { overrides: overrides.map((override) => offsets.inCodePoints(override)) }),
  };
  return `${JSON.stringify(record)}\n`;
}
