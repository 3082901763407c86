import { byField, cellOf, foldMentions } from "../../fields/cells.js";
import { isSettled, type Scope } from "../../fields/overruling.js";
import type { TaggedDocument } from "../../text/document.js";
import type { CellView } from "../protocol.js";
import type { Overlay, Table } from "./table.js";

const DOUBTFUL_BELOW = 0.7;

/** A document's cells, for some fields or all. Undefined until the table has reached it. */
export type CellMaker = (index: number, fields?: readonly string[]) => CellView[] | undefined;

/** An empty cell is as doubtful as its field is common in the tagged documents. */
export function cellMaker(table: Table, overlay: Overlay): CellMaker {
  const chancesOfNone = new Map(
    overlay.columns.map((field) => [field, chanceOfNone(overlay.records, field, overlay.scope)]),
  );
  return (index, fields = overlay.columns) => {
    const values = table.values(index, overlay);
    if (!values) return undefined;
    const [own, record] = [byField(values), overlay.tagged.get(index)];
    return fields.map((field) => {
      const mentions = own.get(field) ?? [];
      const checked = record !== undefined && isSettled(record, field, overlay.scope);
      const ofValues = foldMentions(mentions).reduce((least, value) => Math.min(least, value.confidence), 1);
      const confidence = checked || mentions.length > 0 ? ofValues : (chancesOfNone.get(field) ?? 1);
      // Most fields are rightly missing now and then, so an empty cell is flagged only if that is unusual.
      const doubtful = confidence < (mentions.length > 0 ? DOUBTFUL_BELOW : 1 - DOUBTFUL_BELOW);
      return { text: cellOf(mentions), confidence, doubtful, checked };
    });
  };
}

/** (without + 1) / (checked + 2), Laplace's rule. */
function chanceOfNone(records: readonly TaggedDocument[], field: string, scope: Scope): number {
  const checked = records.filter((record) => isSettled(record, field, scope));
  const without = checked.filter(({ spans }) => !spans.some(({ label }) => label === field));
  return (without.length + 1) / (checked.length + 2);
}
