import type { Span, TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { Offsets } from "../../text/offsets.js";
import { quote } from "../../text/wording.js";
import { splitLines } from "../files/decode.js";
import type { Example, ExampleOptions } from "./example.js";
import { placeTags, type RawTag } from "./place.js";

const SPAN_LINE = /^T\S*\s+(\S+) +(\d{1,15} +\d{1,15}(?: *; *\d{1,15} +\d{1,15})*)(?:\s(.*))?$/s;
/** Relations, events, attributes, normalisations, notes and equivalences hold no spans. */
const OTHER_LINE = /^(?:[REAMN#*]\S*\s|#|\s*$)/;

function parseSpanLine(source: string, file: string, line: number): RawTag {
  const [, label, offsets, quoted] = SPAN_LINE.exec(source) ?? [];
  const stretches = offsets?.split(";").map((pair) => {
    const [start = 0, end = 0] = pair.trim().split(/ +/).map(Number);
    return { start, end };
  });
  if (label !== undefined && stretches?.every(({ start, end }) => start <= end)) {
    return { label, stretches, quoted: quoted?.trim() ? quoted : undefined, line };
  }
  throw new InputError("bad-brat", {
    file,
    line,
    problem: `${quote(source)} is not an annotation of brat's.`,
    fix: "A span is written as T1, a tab, the field, its start and its end, a tab, and its text.",
  });
}

/** The document `text`, called `id`, with the tags of its `.ann` file. */
export function parseBrat(
  id: string,
  text: string,
  annotations: string,
  file: string,
  options: ExampleOptions,
): Example[] {
  const tags = splitLines(annotations).flatMap((source, index) =>
    OTHER_LINE.test(source) ? [] : [parseSpanLine(source, file, index + 1)],
  );
  return placeTags([{ id, text, tags, place: { file }, imported: true }], "code-points", false, options);
}

export function bratLabel(label: string): string {
  return label.replace(/\s/g, "_");
}

/** The content of a document's `.ann` file. brat holds a value across lines as one fragment for each. */
export function formatBrat({ text, spans }: TaggedDocument): string {
  const offsets = new Offsets(text);
  const line = ({ start, end, label }: Span, index: number): string => {
    const fragments = [...text.slice(start, end).matchAll(/[^\r\n]+/g)];
    const places = fragments.map(
      ({ 0: piece, index: at }) =>
        `${offsets.toCodePoint(start + at)} ${offsets.toCodePoint(start + at + piece.length)}`,
    );
    return `T${index + 1}\t${bratLabel(label)} ${places.join(";")}\t${fragments.map(([piece]) => piece).join(" ")}\n`;
  };
  return spans.map(line).join("");
}
