import * as z from "zod/mini";
import { describe } from "../../fields/explain/describe.js";
import { explain } from "../../fields/explain/explain.js";
import type { Explanation } from "../../fields/explain/explanation.js";
import type { SourceDocument } from "../../formats/index.js";
import type { Span } from "../../text/document.js";
import { Offsets } from "../../text/offsets.js";
import type { RowView } from "../protocol.js";
import { rememberLast } from "../remember.js";
import type { Session } from "../session.js";
import { cellMaker } from "../table/cells.js";
import { chooseRows, type TableQuery, tableQuery } from "../table/query.js";
import type { Overlay } from "../table/table.js";
import { action, count, span } from "./action.js";

/** Scrolling asks for one window after another of the same order. */
const orderOf = rememberLast((query: string, { collection, table }: Session, overlay: Overlay, _version: number) =>
  chooseRows(JSON.parse(query), { ...collection, tagged: overlay.tagged, cellsOf: cellMaker(table, overlay) }),
);

function whyNoText({ text, unreadable, problem }: SourceDocument): string | undefined {
  if (unreadable) return `Not read: ${problem}`;
  return text.trim() === "" ? (problem ?? "It has no text.") : undefined;
}

function rows(
  { from, count, ...query }: TableQuery & { from: number; count: number },
  session: Session,
): { total: number; from: number; rows: RowView[] } {
  const { collection, table, overlay } = session;
  void session.catchUp();
  void table.fill(session.applier.find);
  const order = orderOf(JSON.stringify(query), session, overlay, table.version);
  const indexes = order.slice(from, from + count);
  table.hurry(indexes);
  const cellsOf = cellMaker(table, overlay);
  const viewRow = (index: number): RowView => {
    const document = collection.at(index);
    const cells = cellsOf(index);
    return { index, id: document.id, cells: cells ?? [], remark: whyNoText(document) ?? (cells ? undefined : "…") };
  };
  return { total: order.length, from, rows: indexes.map(viewRow) };
}

/** Undefined where nothing has been learned about the field. */
function why(
  { index, span }: { index: number; span: Span },
  { applier: { extractor }, collection }: Session,
): (Explanation & { sentences: string[] }) | undefined {
  if (!extractor.fields.includes(span.label)) return undefined;
  const document = collection.at(index);
  const [explanation] = explain(extractor, document, { value: span, field: span.label, top: 4 });
  if (!explanation) return undefined;
  // The page lays out the heading, the excerpt and the patterns itself.
  const bare = { ...explanation, for: [], against: [], scores: undefined };
  return { ...explanation, sentences: describe(bare, document.text, new Offsets(document.text)).slice(2) };
}

export const TABLE = {
  why: action(z.object({ index: count, span }), why),
  rows: action(z.extend(tableQuery, { from: count, count: count.check(z.lte(1000)) }), rows),
};
