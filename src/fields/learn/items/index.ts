// Finds the items among the examples, and learns them: as the rows of a table where they are that, or else by patterns.

import { sum } from "../../../numeric/arrays.js";
import type { Span, TaggedDocument, Value } from "../../../text/document.js";
import { type Cell, Layout } from "../../../text/layout.js";
import { byField } from "../../cells.js";
import { groupItems, guessColumns, varyingFields } from "../../items/grouping.js";
import { byItem } from "../../items/records.js";
import type { LearnOptions, Stage, TrainingSet } from "../learner.js";
import { valuesOf } from "../training-set.js";
import { SETTINGS } from "./settings.js";
import { learnTable } from "./table.js";

const LONGEST_ROW = 1000;

function columnsOf({ examples, outline }: TrainingSet): string[] {
  const labels = new Set(
    examples.flatMap((example) => valuesOf(example).flatMap(({ item, label }) => (item === undefined ? [] : label))),
  );
  return outline.fields.filter((field) => labels.has(field));
}

/** The shares of the items that have a row to themselves, whose cells are whole words, stand in columns, and fill their rows. */
function measureItems(examples: readonly TaggedDocument[]): Record<"own" | "whole" | "apart" | "filling", number> {
  const measures = examples.flatMap((example) => {
    const items = byItem(valuesOf(example)).slice(0, SETTINGS.mostItems);
    const end = Math.max(0, ...items.map((cells) => cells.at(-1)!.end)) + LONGEST_ROW;
    const layout = items.length > 0 ? new Layout({ id: example.id, text: example.text.slice(0, end) }) : undefined;
    const { text } = example;
    const isEdge = (at: number): boolean => !/\S/.test(text[at] ?? "");
    return items.map((cells, at) => {
      const row = layout!.rowAt(cells.at(-1)!.start);
      const rows = new Set(cells.map(({ start }) => layout!.rowAt(start)));
      const touches = (cell: Cell, { start, end }: Span): boolean => cell.start === start || cell.end === end;
      const isApart = (span: Span): boolean =>
        layout!.rowAt(span.start).cells.length > 1 && touches(layout!.cellAt(span.start), span);
      return {
        own: !items[at + 1] || layout!.rowAt(items[at + 1]!.at(-1)!.start) !== row,
        whole: cells.filter(({ start, end }) => isEdge(start - 1) || isEdge(end)).length >= 0.9 * cells.length,
        apart: 2 * cells.filter(isApart).length >= cells.length,
        filling:
          cells.some(({ start, end }) => /\d/.test(text.slice(start, end))) &&
          sum(cells.map(({ start, end }) => end - start)) >= 0.6 * sum([...rows].map(({ start, end }) => end - start)),
      };
    });
  });
  const share = (key: keyof (typeof measures)[number]): number =>
    measures.filter((each) => each[key]).length / measures.length;
  return { own: share("own"), whole: share("whole"), apart: share("apart"), filling: share("filling") };
}

/** The columns that are learned as a table's; none if the items are in prose, or the model must be made of patterns alone. */
function tableColumns(set: TrainingSet, { method, maxPatterns }: LearnOptions): string[] {
  const columns = columnsOf(set);
  if (columns.length < 2 || method === "tplex" || maxPatterns !== undefined) return [];
  const { own, whole, apart, filling } = measureItems(set.examples);
  return own >= 0.8 && whole >= 0.8 && (apart >= 0.4 || filling >= 0.6) ? columns : [];
}

function valuesIn({ spans, text }: TaggedDocument): Value[] {
  return spans.map((span) => ({ ...span, text: text.slice(span.start, span.end), confidence: 1 }));
}

/** Tags that repeat in the rows of a table, as inline tags may, are items though they don't say so. */
export function withItems(set: TrainingSet): TrainingSet {
  const { examples } = set;
  const hasColumns = ({ spans, text }: TaggedDocument): boolean =>
    spans.filter(
      (span, at) =>
        at > 0 && /^[^\n\r]*(?: {2}|\t)[^\n\r]*$/.test(text.slice(spans[at - 1]!.end, span.start).slice(0, 400)),
    ).length > 1;
  if (columnsOf(set).length > 0 || 2 * examples.filter(hasColumns).length < examples.length) return set;
  const repeated = [...new Set(examples.flatMap((example) => varyingFields(valuesIn(example))))];
  const columns = new Set(examples.flatMap((example) => [...guessColumns(example.text, valuesIn(example), repeated)]));
  const itemised = examples.map((example) => {
    const items = groupItems(
      example.text,
      valuesIn(example).filter(({ label }) => columns.has(label)),
    );
    const cells = items.flatMap((own, item) => own.map(({ start, end, label }) => ({ start, end, label, item })));
    return {
      ...example,
      spans: [...example.spans.filter(({ label }) => !columns.has(label)), ...cells].sort((a, b) => a.start - b.start),
    };
  });
  const items = itemised.flatMap(({ spans }) => byItem(spans));
  const isFull =
    items.filter((cells) => cells.length > 1).length >= 0.9 * items.length && items.length >= 1.5 * examples.length;
  const { own, whole, apart } = measureItems(itemised);
  return isFull && Math.min(own, whole, apart) >= 0.9 ? { ...set, examples: itemised } : set;
}

/** What is left for the patterns to learn: no cells of a table, and a cell that several items share only once. */
export function forPatterns(set: TrainingSet, options: LearnOptions): TrainingSet {
  if (columnsOf(set).length === 0) return set;
  const columns = tableColumns(set, options);
  const examples = set.examples.map((example) => {
    const { spans, alternatives = [], partial, completeFields = [] } = example;
    const isKept = ({ label }: Span): boolean => !columns.includes(label);
    const distinct = new Map(spans.filter(isKept).map((span) => [`${span.start} ${span.end} ${span.label}`, span]));
    return {
      ...example,
      spans: [...distinct.values()],
      alternatives: alternatives.filter(([first]) => isKept(first!)),
      ...(partial && { completeFields: [...new Set([...completeFields, ...columns])] }),
    };
  });
  if (columns.length < set.outline.fields.length) return { ...set, examples };
  return {
    ...set,
    examples: examples.slice(0, 1).map(({ id, text }) => ({ id, text: text.slice(0, 200), spans: [] })),
    untagged: [],
  };
}

export const learnItems: Stage = (model, input) => {
  const { examples, untagged, options } = input;
  const columns = columnsOf(input);
  if (columns.length === 0) return model;
  if (tableColumns(input, options).length === 0) {
    const sizes = examples.flatMap((example) => byItem(valuesOf(example)).map((cells) => byField(cells).size));
    return { ...model, items: { columns, fewestCells: sizes.reduce((a, b) => Math.min(a, b)) } };
  }
  const onProgress = (): void => options.onProgress?.(100, 100);
  const table = learnTable(examples, untagged, columns, { quick: options.quick, onProgress });
  return { ...model, items: { columns, table } };
};
