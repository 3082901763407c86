import type { TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { Offsets } from "../../text/offsets.js";
import { quote } from "../../text/wording.js";
import { isRecord, type NumberedRecord } from "../documents/json.js";
import { chooseShape, type RowRecord } from "../documents/records.js";
import { type ExampleOptions, type Place, warnAt } from "./example.js";
import { importedDocument, type JsonFormat, keysOf } from "./json-format.js";
import { jsonTag, listAt, placeTags, type RawExample } from "./place.js";

/** What JSON-MIN adds to a task's own data. */
const BOOKKEEPING = ["id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"];

function isSpanList(value: unknown): value is RowRecord[] {
  return Array.isArray(value) && value.length > 0 && value.some((span) => Array.isArray(keysOf(span).labels));
}

function cannotImport(place: Place, problem: string, fix: string): InputError {
  return new InputError("cannot-import", { ...place, problem, fix });
}

/** A region without a label may be a value of any field, so its document is only partly tagged. */
function tagsOf(
  values: readonly RowRecord[],
  place: Place,
  options: ExampleOptions,
): Pick<RawExample, "tags" | "partial"> {
  let partial = false;
  const tags = values.flatMap(({ start, end, text, labels }) => {
    if (typeof start !== "number") {
      throw cannotImport(
        place,
        "This Label Studio export has labels without offsets into a text.",
        "Export a Text project as JSON, with its text and offsets left in.",
      );
    }
    const names = listAt(labels, "labels", place);
    if (names.length === 0) {
      const region = typeof text === "string" ? quote(text) : `at ${start}–${end}`;
      warnAt(options, place, `The region ${region} is skipped: it has no label. Give it one, or delete it.`);
      partial = true;
    }
    return names.map((label) => jsonTag(start, end, label, text, place));
  });
  return { tags, partial };
}

/** Oldest first. Exports list annotations in either order, and number them as they are made. */
function byAge<Item>(items: readonly Item[], numberOf: (item: Item) => unknown): Item[] {
  const isNumbered = items.every((item) => typeof numberOf(item) === "number");
  return isNumbered ? items.toSorted((a, b) => Number(numberOf(a)) - Number(numberOf(b))) : [...items];
}

/** The key of the text, which is whatever the project's own data called it. */
function textKey(data: readonly RowRecord[], file: string, options: ExampleOptions): string {
  const isOwnText = ([key, value]: [string, unknown]): boolean =>
    typeof value === "string" && !BOOKKEEPING.includes(key);
  const texts = data.map((record) => Object.fromEntries(Object.entries(record).filter(isOwnText)));
  const textColumn = texts.some((record) => Object.hasOwn(record, options.textColumn ?? ""))
    ? options.textColumn
    : undefined;
  return chooseShape(texts, file, { textColumn }).text;
}

/** The annotation that counts: the one marked as ground truth, or else the newest that was neither cancelled nor refused. */
function finishedResults(task: RowRecord, place: Place, options: ExampleOptions): RowRecord[] | undefined {
  const finished = listAt(task.annotations ?? task.completions, "annotations", place)
    .map(keysOf)
    .filter(
      ({ was_cancelled, skipped, reviews }) =>
        !was_cancelled && !skipped && keysOf(listAt(reviews, "reviews", place).at(-1)).accepted !== false,
    );
  const truth = finished.findLast(({ ground_truth }) => ground_truth === true);
  if (truth === undefined && finished.length > 1)
    warnAt(options, place, `The task has ${finished.length} annotations. The newest is used.`);
  const chosen = truth ?? byAge(finished, ({ id }) => id).at(-1);
  return chosen && listAt(chosen.result, "result", place).map(keysOf);
}

export const labelStudioFormat: JsonFormat = {
  recognises: (record) =>
    isRecord(record.data) && ["annotations", "completions", "predictions"].some((key) => key in record),
  read(records, file, options) {
    const tasks = records.flatMap(({ record, line }) => {
      const results = finishedResults(record, { file, line }, options);
      return results ? [{ record: { id: record.id, ...keysOf(record.data) }, line, results }] : [];
    });
    if (tasks.length === 0) {
      const problem =
        "This Label Studio export has no finished annotations. Predictions and drafts are not a person's tags.";
      warnAt(options, { file }, `${problem} Review and submit them, then export again.`);
      return [];
    }
    if (tasks.length < records.length)
      warnAt(
        options,
        { file },
        `Tasks with no finished annotation are left out (${records.length - tasks.length} here).`,
      );
    const types = new Set(tasks.flatMap(({ results }) => results.map(({ type }) => String(type))));
    if (types.size > 0 && !types.has("labels")) {
      throw cannotImport(
        { file },
        `This Label Studio export has results of the type ${[...types].join(", ")}, and no spans of text.`,
        "Export a project that uses Labels on Text.",
      );
    }
    types.delete("labels");
    if (types.size > 0)
      warnAt(options, { file }, `Results that are no spans of text are left out: ${[...types].join(", ")}.`);
    const tagged = tasks.map((task) => {
      const values = task.results.filter(({ type }) => type === "labels").map(({ value }) => keysOf(value));
      return { task, tags: tagsOf(values, { file, line: task.line }, options) };
    });
    const key = textKey(
      tasks.map(({ record }) => record),
      file,
      options,
    );
    const raw = tagged.flatMap(({ task, tags }): RawExample[] => {
      const document = importedDocument(task, file, options, key);
      return document ? [{ ...document, ...tags }] : [];
    });
    return placeTags(raw, "code-points", false, options);
  },
};

/** JSON-MIN has a flat record for each annotation, with the spans under whatever name the project gave them. */
export const labelStudioMinFormat: JsonFormat = {
  recognises: (record) => "annotation_id" in record || Object.values(record).some(isSpanList),
  read(records, file, options) {
    const key = textKey(
      records.map(({ record }) => record),
      file,
      options,
    );
    // Of a task's annotations, the one that comes last is used.
    const tasks = new Map<unknown, NumberedRecord[]>();
    for (const numbered of records) {
      const task = numbered.record.id ?? numbered;
      tasks.set(task, [...(tasks.get(task) ?? []), numbered]);
    }
    const ordered = [...tasks.values()].flatMap((task) => byAge(task, ({ record }) => record.annotation_id));
    const raw = ordered.flatMap((numbered): RawExample[] => {
      const document = importedDocument(numbered, file, options, key);
      const isRegion = (value: RowRecord): boolean => "labels" in value || ("start" in value && "end" in value);
      const regions = Object.values(numbered.record).filter(Array.isArray).flat().map(keysOf).filter(isRegion);
      return document ? [{ ...document, ...tagsOf(regions, document.place, options) }] : [];
    });
    return placeTags(raw, "code-points", false, options);
  },
};

/** Tasks for a project with `<Labels name="label" toName="text">` and `<Text name="text" value="$text">`. */
export function formatLabelStudio(documents: readonly TaggedDocument[]): string {
  const tasks = documents.map(({ id, text, spans }) => {
    const offsets = new Offsets(text);
    const result = spans.map(({ start, end, label }, index) => ({
      id: `span-${index + 1}`,
      from_name: "label",
      to_name: "text",
      type: "labels",
      value: { ...offsets.inCodePoints({ start, end }), text: text.slice(start, end), labels: [label] },
    }));
    return JSON.stringify({ data: { id, text }, annotations: [{ result }] });
  });
  return `[\n${tasks.join(",\n")}\n]\n`;
}
