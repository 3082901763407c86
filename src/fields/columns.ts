// On pages and in tables no value runs across two columns, unless the examples' do.

import type { Span, TaggedDocument, Value } from "../text/document.js";
import type { Step } from "./finder.js";
import type { FieldModel } from "./model.js";

/** Readers set columns a tab, or some spaces, apart. Two spaces may be only a typist's. */
const COLUMN_GAP = /(?<=\S)(?: *\t[ \t]*| {3,})(?=\S)/g;

/** Those of the fields that the examples keep within a column, if the examples have pages or tables at all. */
export function fieldsWithinColumns(examples: readonly TaggedDocument[], fields: readonly string[]): string[] {
  if (!examples.some(({ text, boxes }) => boxes || (text.match(/[^\s:]\t\S/g)?.length ?? 0) > 3)) return [];
  const crossing = examples.flatMap(({ text, spans, alternatives = [] }) => {
    const crosses = ({ start, end }: Span): boolean => text.slice(start, end).search(COLUMN_GAP) >= 0;
    return [...spans.map((span) => [span]), ...alternatives].filter((places) => places.every(crosses));
  });
  return fields.filter((field) => !crossing.some(([span]) => span!.label === field));
}

function partsOf(value: Value): Value[] {
  const gaps = [...value.text.matchAll(COLUMN_GAP)];
  const starts = [0, ...gaps.map(({ index, 0: gap }) => index + gap.length)];
  return starts.map((from, part) => {
    const text = value.text.slice(from, gaps[part]?.index);
    return { ...value, start: value.start + from, end: value.start + from + text.length, text };
  });
}

/** Parts a value at each gap between columns. */
export function columnsStep({ withinColumns }: FieldModel): Step | undefined {
  const isParted = ({ label, text }: Value): boolean => withinColumns!.includes(label) && text.search(COLUMN_GAP) >= 0;
  return (
    withinColumns && { apply: (_, values) => values.flatMap((value) => (isParted(value) ? partsOf(value) : value)) }
  );
}
