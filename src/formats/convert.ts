import { existsSync } from "node:fs";
import { join } from "node:path";
import { compareSpans, type TaggedDocument } from "../text/document.js";
import { InputError, option } from "../text/input-error.js";
import type { Warn } from "./documents/source.js";
import { bratLabel, formatBrat } from "./examples/brat.js";
import { flatSpans, formatConll } from "./examples/conll.js";
import { formatDoccano } from "./examples/doccano.js";
import { fileNames } from "./examples/file-names.js";
import { allSpans } from "./examples/gather.js";
import { findTagNames, formatInline, nestingSpans, removeTags, tagName } from "./examples/inline.js";
import { formatTaggedLine } from "./examples/json-lines.js";
import { formatLabelStudio } from "./examples/label-studio.js";
import { readTextFile } from "./files/decode.js";
import { endingOf } from "./files/list.js";
import { isStandardOutput, saveFile } from "./files/output.js";
import { ANNOTATION_FORMATS, type AnnotationFormat } from "./names.js";
import type { TableOptions } from "./tables/write.js";

type Documents = readonly TaggedDocument[];

/** Something that a format can't hold, and a test of whether a document has it. */
type Loss = readonly [what: string, affects: (document: TaggedDocument, labels: ReadonlySet<string>) => boolean];

interface AnnotationWriter {
  readonly endings: readonly string[];
  /** One file for all the documents, or else files for each, by their endings. */
  readonly write:
    | { all: (documents: Documents) => string }
    | { each: (document: TaggedDocument) => Record<string, string> };
  /** The name that it can hold for a field. */
  readonly label?: (label: string) => string;
  readonly losses: readonly Loss[];
}

const CERTAINTY_LOSSES: readonly Loss[] = [
  [
    "that a document is partly tagged, so what has no tag will count as no value",
    ({ partial, spans }) => partial === true && spans.length > 0,
  ],
  ["rejected spans, which are left out", ({ rejected = [] }) => rejected.length > 0],
  [
    "a value whose place is not known, so each place where it stands is tagged",
    ({ alternatives = [] }) => alternatives.length > 0,
  ],
];

const WRITERS: Readonly<Record<AnnotationFormat, AnnotationWriter>> = {
  jsonl: {
    endings: ["jsonl", "ndjson"],
    write: { all: (documents) => documents.map(formatTaggedLine).join("") },
    losses: [],
  },
  doccano: { endings: [], write: { all: formatDoccano }, losses: CERTAINTY_LOSSES },
  "label-studio": { endings: ["json"], write: { all: formatLabelStudio }, losses: CERTAINTY_LOSSES },
  inline: {
    endings: ["txt"],
    write: { each: (document) => ({ txt: formatInline(document) }) },
    label: tagName,
    losses: [
      ...CERTAINTY_LOSSES,
      ["spans that cross, so the later one is left out", ({ spans }) => nestingSpans(spans).length < spans.length],
      [
        "text that looks like a tag, which will be read back as one",
        ({ text }, labels) => findTagNames([text]).size > 0 || removeTags(text, [...labels]) !== text,
      ],
    ],
  },
  brat: {
    endings: ["ann"],
    write: { each: (document) => ({ txt: document.text, ann: formatBrat(document) }) },
    label: bratLabel,
    losses: [
      ...CERTAINTY_LOSSES,
      [
        "a line end at either end of a span, which is left outside it",
        ({ text, spans }) => spans.some(({ start, end }) => /^[\r\n]|[\r\n]$/.test(text.slice(start, end))),
      ],
    ],
  },
  conll: {
    endings: ["conll", "bio", "iob"],
    write: { all: (documents) => documents.map(formatConll).join("") },
    label: bratLabel,
    losses: [
      ...CERTAINTY_LOSSES,
      ["ids or the original spacing", () => true],
      [
        "nested or crossing spans, so the inner or later one is left out",
        ({ spans }) => flatSpans(spans).length < spans.length,
      ],
    ],
  },
};

export function chooseAnnotationFormat({ output, to }: TableOptions): AnnotationFormat {
  const wanted = to ?? (isStandardOutput(output) ? "jsonl" : undefined);
  const format = ANNOTATION_FORMATS.find((name) =>
    wanted ? name === wanted : WRITERS[name].endings.includes(endingOf(output!)),
  );
  if (format !== undefined) return format;
  throw new InputError("unknown-format", {
    file: output,
    problem: "It is not clear which format to write.",
    fix: `Give ${option("to")} one of ${ANNOTATION_FORMATS.join(", ")}.`,
  });
}

/** The documents as the format can hold them, with a warning for each kind of thing that it can't. */
function fitted(documents: Documents, format: AnnotationFormat, warn: Warn): Documents {
  if (format === "jsonl") return documents;
  const { label: rename = (label: string): string => label, losses } = WRITERS[format];
  const renamed = documents.map((document) => ({
    ...document,
    spans: allSpans(document)
      .sort(compareSpans)
      .map((span) => ({ ...span, label: rename(span.label) })),
  }));
  const labels = new Set(documents.flatMap((document) => allSpans(document).map(({ label }) => label)));
  for (const label of labels)
    if (rename(label) !== label)
      warn(`${format} can't hold the name "${label}", which is written as ${rename(label)}.`);
  const written = new Set([...labels].map(rename));
  for (const [what, affects] of losses) {
    const [first, ...others] = renamed.filter((document) => affects(document, written));
    if (first)
      warn(`${format} can't hold ${what} (${first.id}${others.length > 0 ? ` and ${others.length} more` : ""}).`);
  }
  return renamed;
}

/** A folder may hold the user's own files, so a text is replaced only by the same text, with other tags or none. */
async function checkReplaceable(path: string, { text }: TaggedDocument): Promise<void> {
  if (!existsSync(path)) return;
  const old = await readTextFile(path);
  if (old === text || removeTags(old, [...findTagNames([old])]) === text) return;
  throw new InputError("would-replace", {
    file: path,
    problem: "Another document has this name already.",
    fix: `Give ${option("output")} a new folder.`,
  });
}

/**
 * Writes tagged documents in an annotation format. Inline tags and brat have files for each document, in the folder
 * `output`; one document may also go to a `.txt` or `.ann` file.
 */
export async function writeExamples(
  given: Documents,
  options: TableOptions & { readonly onWarning?: Warn },
): Promise<void> {
  const { output = "-", onWarning = (): void => {} } = options;
  const format = chooseAnnotationFormat(options);
  const { write } = WRITERS[format];
  const documents = fitted(given, format, onWarning);
  if ("all" in write) return saveFile(output, write.all(documents));
  const isOneFile = /\.(?:txt|ann)$/i.test(output) || output === "-";
  if (isOneFile && (documents.length > 1 || (output === "-" && format === "brat"))) {
    throw new InputError("needs-folder", {
      problem: `${format} has a file for each document.`,
      fix: `Give ${option("output")} a folder, with ${option("to")} ${format}.`,
    });
  }
  if (output === "-") return saveFile(output, documents.map((document) => write.each(document).txt).join(""));
  const stems = isOneFile
    ? [output.slice(0, -".txt".length)]
    : fileNames(documents.map(({ id }) => id)).map((name) => join(output, name));
  for (const [index, document] of documents.entries()) await checkReplaceable(`${stems[index]}.txt`, document);
  for (const [index, document] of documents.entries()) {
    for (const [ending, content] of Object.entries(write.each(document)))
      await saveFile(`${stems[index]}.${ending}`, content);
  }
}
