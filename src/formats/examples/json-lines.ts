// Our own JSON Lines: the one format that holds all that a tagged document can say.

import type { Span, TaggedDocument } from "../../text/document.js";
import { InputError, option } from "../../text/input-error.js";
import { Offsets } from "../../text/offsets.js";
import type { NumberedRecord } from "../documents/json.js";
import { type ExampleOptions, warnAt } from "./example.js";
import { exampleId, type JsonFormat, keysOf, textKeyOf } from "./json-format.js";
import { jsonTag, listAt, placeTags, type RawExample, type RawTag } from "./place.js";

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
      return jsonTag(start, end, label, quoted, place);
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
  return { id: exampleId(record, place, options), text, place, tags, partial, completeFields };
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
}: TaggedDocument): string {
  const offsets = new Offsets(text);
  const written = (list: readonly Span[]): Span[] =>
    list.map(({ start, end, label }) => offsets.inCodePoints({ start, end, label }));
  const record = {
    id,
    text,
    spans: written(spans),
    ...(partial && { partial }),
    ...(partial && completeFields?.length && { completeFields }),
    ...(rejected?.length && { rejected: written(rejected) }),
    ...(alternatives?.length && { alternatives: alternatives.map(written) }),
  };
  return `${JSON.stringify(record)}\n`;
}
