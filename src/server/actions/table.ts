import { randomUUID } from "node:crypto";
import * as z from "zod/mini";
import { explain } from "../../fields/explain/explain.js";
import type { Explanation } from "../../fields/explain/explanation.js";
import { type StopRule, stopRules } from "../../fields/explain/stop-rules.js";
import type { SourceDocument } from "../../formats/index.js";
import type { Span } from "../../text/document.js";
import { excerpt } from "../../text/wording.js";
import type { RowView } from "../protocol.js";
import { rememberLast } from "../remember.js";
import { Search } from "../search.js";
import type { Session } from "../session.js";
import { chooseRows, type TableQuery, tableQuery } from "../table/query.js";
import type { Overlay } from "../table/table.js";
import { action, count, nothing, span } from "./action.js";

/** The latest orders of the rows, by name. A tab in which a cell is open asks for its own again, so that no row moves. */
const orders = new Map<string, readonly number[]>();
const ORDERS_KEPT = 12;

function keepOrder(name: string, indexes: readonly number[]): string {
  orders.delete(name);
  orders.set(name, indexes);
  if (orders.size > ORDERS_KEPT) orders.delete(orders.keys().next().value!);
  return name;
}

/** Scrolling asks for one window after another of the same order. */
const orderOf = rememberLast((query: string, { collection, cells }: Session, overlay: Overlay, _version: number) => ({
  name: randomUUID(),
  indexes: chooseRows(JSON.parse(query), { ...collection, tagged: overlay.tagged, cells }),
}));

function whyNoText({ text, unreadable, problem }: SourceDocument): string | undefined {
  if (unreadable) return `Not read: ${problem}`;
  return text.trim() === "" ? (problem ?? "It has no text.") : undefined;
}

function rows(
  { from, count, order: held = "", ...query }: TableQuery & { from: number; count: number; order?: string | undefined },
  session: Session,
): { total: number; from: number; order: string; rows: RowView[] } {
  const { collection, table, overlay } = session;
  void table.fill(session.checker);
  const { name, indexes: order } = orders.has(held)
    ? { name: held, indexes: orders.get(held)! }
    : orderOf(JSON.stringify(query), session, overlay, table.version);
  const search = new Search(query.search);
  const indexes = order.slice(from, from + count);
  table.hurry(indexes);
  const viewRow = (index: number): RowView => {
    const document = collection.at(index);
    const cells = session.cells.of(index);
    const [match] = search.matches(document.text);
    return {
      index,
      id: document.id,
      match: match && excerpt(document.text, match),
      cells: cells ?? [],
      remark: whyNoText(document) ?? (cells ? undefined : "…"),
    };
  };
  return { total: order.length, from, order: keepOrder(name, order), rows: indexes.map(viewRow) };
}

/** Undefined where nothing has been learned about the field. */
function why(
  { index, span }: { index: number; span: Span },
  { extractor, collection }: Session,
): (Explanation & { stops: StopRule[] }) | undefined {
  if (!extractor.fields.includes(span.label)) return undefined;
  const document = collection.at(index);
  const [explanation] = explain(extractor, document, { value: span, field: span.label, top: 4 });
  return (
    explanation && {
      ...explanation,
      stops: explanation.reason.cause === "patterns" ? stopRules(extractor, document, span) : [],
    }
  );
}

export const TABLE = {
  refine: action(nothing, (_, session) => void session.refine()),
  why: action(z.object({ index: count, span }), why),
  rows: action(
    z.extend(tableQuery, { from: count, count: count.check(z.lte(1000)), order: z.optional(z.string()) }),
    rows,
  ),
};
