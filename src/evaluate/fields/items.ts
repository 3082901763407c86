// Scores whole line items: one is right only if every one of its cells is.

import { byItem, wholeCells } from "../../fields/items/records.js";
import { valuesOf } from "../../fields/learn/training-set.js";
import { countEach, sum } from "../../numeric/arrays.js";
import { compareSpans, isComplete, type Value } from "../../text/document.js";
import { looseText } from "../../values/index.js";
import type { Trial } from "./outcomes.js";
import { type Counts, type Score, scoreOf } from "./scores.js";

function countItems({ document, found }: Trial, columns: readonly string[]): Counts {
  const tags = valuesOf(document)
    .sort(compareSpans)
    .map((span): Value => ({ ...span, text: document.text.slice(span.start, span.end), confidence: 1 }));
  const isOpen = !columns.some((column) => isComplete(document, column));
  // Where a ledger's cell was not found, its column says nothing; where only some rows are tagged, the others don't.
  const known = isOpen ? columns : columns.filter((column) => isComplete(document, column));
  const keysOf = (values: readonly Value[]): string[] =>
    byItem(wholeCells(values)).map((cells) =>
      known.map((column) => looseText(cells.find(({ label }) => label === column)?.text ?? "")).join("\n"),
    );
  const [wanted, given] = [keysOf(tags), keysOf(found)];
  const counts = countEach(given);
  const right = sum([...countEach(wanted)].map(([key, count]) => Math.min(count, counts.get(key) ?? 0)));
  return { right, tagged: wanted.length, found: isOpen ? Math.min(given.length, wanted.length) : given.length };
}

/** Nothing, if the documents tag no items. */
export function scoreItems(trials: readonly Trial[], fields: readonly string[]): Score | undefined {
  const tagged = new Set(
    trials.flatMap(({ document }) =>
      valuesOf(document).flatMap(({ item, label }) => (item === undefined ? [] : label)),
    ),
  );
  const columns = fields.filter((field) => tagged.has(field));
  return columns.length > 0 ? scoreOf(trials.map((trial) => countItems(trial, columns))) : undefined;
}
