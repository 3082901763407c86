// The items' part of a model, and its evidence, in plain words.

import { quote } from "../../text/wording.js";
import type { FieldModel, NamedEvidence } from "../model.js";
import { fieldsIn, printIdentity } from "./identities.js";
import { namedEvidence, type Weights } from "./model.js";

type Saying = (detail: string) => string;

const ROLES: Readonly<Record<string, string>> = {
  count: "is a count that, times a price, gives an amount",
  price: "is a price that, times a count, gives an amount",
  product: "is the product of two other numbers",
  "product of the row above": "is the product of two numbers in the row above",
  summed: "adds up with those in its column to a number further down",
  sum: "is the sum of the numbers above it",
  balance: "is the number above it, plus or minus another of its row",
  "raises the balance": "is what the balance rises by",
  "lowers the balance": "is what the balance falls by",
  "left out": "has no part in its row's product",
};

const LOOKS: Readonly<Record<string, string>> = {
  amount: "an amount",
  count: "a small number",
  code: "a long number",
  date: "a date",
  word: "a word",
  letter: "a single letter",
  mark: "a sign",
  "letters and digits": "a code",
};

const ROW_KINDS: Readonly<Record<string, string>> = {
  nothing: "no row",
  header: "a header",
  total: "a total",
  "text and amounts": "words with amounts",
  text: "words without amounts",
  amounts: "amounts without words",
  other: "neither words nor amounts",
};

const SHAPES: Readonly<Record<string, string>> = {
  a: "a word",
  9: "a number",
  a9: "a code",
  nothing: "the margin",
  amount: "an amount",
};

const look: Saying = (detail) => LOOKS[detail] ?? detail;
const spelled: Saying = (detail) => SHAPES[detail] ?? (/^9.*9$/.test(detail) ? "a date" : quote(detail));
const rowKind: Saying = (detail) => ROW_KINDS[detail] ?? detail;
const across: Saying = (detail) =>
  `about ${Math.round((100 * Number.parseInt(detail, 10)) / Number(detail.split("/")[1] ?? 5))}% of the way across`;
const counting =
  (noun: string): Saying =>
  (detail) =>
    `its row has ${Number(detail) > 2 ? "about " : ""}${detail} ${noun}${detail === "1" ? "" : "s"}`;

function edge(side: string): Saying {
  return (detail) => {
    const [gap, other = ""] = detail.split(", ");
    return gap === "apart"
      ? `it has a gap between columns ${side} it`
      : `it has ${look(other)} ${gap === "space" ? "just" : "joined on"} ${side} it`;
  };
}

function rank(side: string): Saying {
  return (detail) =>
    `it is no. ${detail.at(-1)} from the ${side} among those in its row that look like ${look(detail.slice(0, -2))}`;
}

function rowPlace(detail: string): string {
  if (detail.startsWith("main")) return "it is in the item's main row";
  const away = Number(detail);
  if (Number.isNaN(away))
    return `it is beside a main row ${detail.endsWith("without text") ? "that has no" : "that has"} words`;
  return `it is ${Math.abs(away)} row${Math.abs(away) === 1 ? "" : "s"} ${away < 0 ? "above" : "below"} the item's main row`;
}

const SAYINGS: Readonly<Record<string, Saying>> = {
  identity: (detail) => `it keeps ${detail}`,
  "cell heading": (detail) => `it stands under ${quote(detail)}`,
  "cell heading kind": (detail) =>
    detail === "other" ? "its heading is none of the usual ones" : `its heading is a usual one for ${quote(detail)}`,
  "cell arithmetic": (detail) => `it ${ROLES[detail]}`,
  "cell is": (detail) => `it looks like ${look(detail)}`,
  "cell holds": (detail) => (detail in LOOKS ? `it holds ${look(detail)}` : `it holds a number that ${ROLES[detail]}`),
  "cell digits": (detail) => `its digits are written like ${detail}`,
  "cell letters": (detail) => `its cell has ${detail} or more letters`,
  "cell wordiest": (detail) => `it is ${detail === "yes" ? "" : "not "}in the longest text of its row`,
  "cell from left": rank("left"),
  "cell from right": rank("right"),
  "cell column": (detail) => `it is in column ${detail}`,
  "cell column from left": (detail) => `it is in column ${detail} from the left`,
  "cell column from right": (detail) => `it is in column ${detail} from the right`,
  "cell opens after": edge("before"),
  "cell closes before": edge("after"),
  "cell cuts": (detail) => `it cuts ${detail}`,
  "cell opens with": (detail) => `it starts with ${look(detail)}`,
  "cell closes with": (detail) => `it ends with ${look(detail)}`,
  "cell first word": (detail) => `it starts with ${spelled(detail)}`,
  "cell last word": (detail) => `it ends with ${spelled(detail)}`,
  "cell left": (detail) => `it follows ${spelled(detail)}`,
  "cell right": (detail) => `it comes before ${spelled(detail)}`,
  "cell left edge": (detail) => `it starts ${across(detail)}`,
  "cell right edge": (detail) => `it ends ${across(detail)}`,
  "cell runs over": (detail) =>
    `it runs over ${{ column: "a gap between columns", headings: "two headings", space: "a space" }[detail] ?? "parts of one word"}`,
  "cell row": rowPlace,
  "cell row kind": (detail) => `its own row is ${rowKind(detail)}`,
  "cell row gap": (detail) =>
    `its row ${detail === "overlaps" ? "overlaps" : `is ${detail === "far" ? "far from" : "close to"}`} the main one`,
  "cell every item has text there": (detail) =>
    `${detail === "yes" ? "every" : "not every"} item has a row of words there`,
  "cell none": () => "the cell may be empty",
  "row row": () => "most rows are no items",
  "row kind": (detail) => `its row is ${rowKind(detail)}`,
  "row shape": (detail) =>
    detail === "long"
      ? "its row is long"
      : `its row reads: ${detail
          .split(" ")
          .map((shape) => (shape === "a" ? "words" : spelled(shape)))
          .join(", ")}`,
  "row cells": counting("column"),
  "row amounts": counting("amount"),
  "row words": counting("word"),
  "row dates": counting("date"),
  "row first": (detail) => `its row starts with ${spelled(detail)}`,
  "row last": (detail) => `its row ends with ${spelled(detail)}`,
  "row arithmetic": (detail) => `a number in its row ${ROLES[detail]}`,
  "row caption": (detail) =>
    `its row has a usual caption for ${detail === "extra" ? "a tax, discount or charge" : quote(detail)}`,
  "row word": (detail) => `its row has the word ${quote(detail)}`,
  "row stem": (detail) => `its row has a word that starts with ${quote(detail)}`,
  "row has": (detail) =>
    `its row has ${detail === "twins" ? "the same form as others" : detail.length === 1 ? quote(detail) : detail}`,
  "row lacks": (detail) => `its row lacks ${detail}, which the examples' items have`,
  "row common words": (detail) => `${detail} of its row's words are common in these documents`,
  "row indent": (detail) => `its row starts ${across(detail)}`,
  "row reach": (detail) => `its row's last amount ends ${across(detail)}`,
  "row number under": (detail) => `its row has a number under a usual heading for ${quote(detail)}`,
  "row headed numbers": (detail) =>
    `its row has numbers under ${detail === "3" ? "3 or more" : detail} of the usual headings`,
  "row header": (detail) =>
    detail === "none" ? "there is no header above it" : `it is under a header${detail === "other" ? "" : ` ${detail}`}`,
  "row header has": (detail) => `the header above has a usual heading for ${quote(detail)}`,
  "row totals above": (detail) => `${detail === "0" ? "no" : "a"} total stands above its row`,
  "row sums above": (detail) => `${detail === "0" ? "no" : "a"} sum stands above its row`,
  "row amounts above": (detail) =>
    `${detail === "0" ? "no" : `${detail} or more`} rows with amounts stand above its row`,
  "row repeats": (detail) => `its row repeats ${detail} above`,
  "row shape above": (detail) =>
    `its row has ${detail === "same" ? "the same form as" : "another form than"} the last row with an amount`,
  "row row above": (detail) => `above its row there is ${rowKind(detail)}`,
  "row row below": (detail) => `below its row there is ${rowKind(detail)}`,
  "row bare below": (detail) => `its row has no words, and follows ${rowKind(detail)}`,
};

/**
 * A clause for the evidence of the items' steps; undefined for any other.
 *
 * @example
 * sayItemEvidence({ name: "cell heading", detail: "qty" }) // 'it stands under "qty"'
 */
export function sayItemEvidence({ name, detail = "" }: Pick<NamedEvidence, "name" | "detail">): string | undefined {
  return SAYINGS[name]?.(detail);
}

/** One weight of a table's model, as `rules` lists it. */
export interface ItemWeight {
  /** A column, or `ITEM_ROW`. */
  readonly label: string;
  readonly role: "row" | "cell" | "wrap";
  readonly pattern: string;
  readonly weight: number;
}

export const ITEM_ROW = "(item)";

export function listItemWeights({ items }: FieldModel): ItemWeight[] {
  const listed = (label: string, role: ItemWeight["role"], weights: Weights): ItemWeight[] =>
    Object.entries(weights).map(([pattern, weight]) => ({ label, role, pattern, weight }));
  if (!items?.table) return [];
  const { rows, columns } = items.table;
  return [
    ...listed(ITEM_ROW, "row", rows),
    ...columns.flatMap(({ label, cell, wrap }) => [...listed(label, "cell", cell), ...listed(label, "wrap", wrap)]),
  ];
}

function sayAll(evidence: readonly string[], scope: "row" | "cell"): string {
  const clauses = evidence.map((key) => sayItemEvidence(namedEvidence(key, scope)));
  return [...new Set(clauses)].join("; ");
}

/** A few lines on how the items and these of their fields are found, and on the arithmetic among the fields. */
export function describeItems({ items, identities = [] }: FieldModel, fields: readonly string[]): string[] {
  const lines: string[] = [];
  const { columns = [], table } = items ?? {};
  if (columns.some((column) => fields.includes(column))) {
    lines.push(
      `Line items: ${columns.join(", ")}${table ? "" : ". Their patterns find the cells, which are grouped by where they stand."}`,
    );
    if (table) lines.push(`  For an item: ${sayAll(table.telling.for, "row")}.`);
    if (table?.telling.against.length) lines.push(`  Against: ${sayAll(table.telling.against, "row")}.`);
    for (const { label, telling, carried } of table?.columns.filter(({ label }) => fields.includes(label)) ?? [])
      lines.push(
        `  ${label}: ${sayAll(telling, "cell")}.${carried ? " Where it is empty, it is that of the item above." : ""}`,
      );
    lines.push("");
  }
  const shown = identities.filter((identity) => fields.some((field) => fieldsIn([identity]).has(field)));
  if (shown.length === 0) return lines;
  const held = shown.map((identity) => `  ${printIdentity(identity)} (${identity.held} of ${identity.tested} times)`);
  return [...lines, "Arithmetic that holds in the examples:", ...held, ""];
}
