// The part of a model that says what its examples were like, so that a cell or a document unlike them can be marked.

import * as z from "zod/mini";
import {
  compareSpans,
  type Document,
  isComplete,
  type Span,
  type TaggedDocument,
  type Value,
} from "../../text/document.js";
import { CODE_KINDS, type CodeKind, codeKindOf } from "../../values/codes.js";
import { type ColumnType, columnType, readValue } from "../../values/index.js";
import { foldMentions } from "../cells.js";
import type { ItemsModel } from "../items/model.js";
import { type UsualWording, usualWording, wordingSchema } from "./wording.js";

export interface FieldProfile {
  readonly field: string;
  /** That of all its values. */
  readonly type: ColumnType;
  readonly code?: CodeKind | undefined;
  /** How many examples, or items, say whether they have it, and how many of those do. */
  readonly known: number;
  readonly present: number;
  /** The most different values in one cell. */
  readonly most: number;
  /** The lengths of its values, in characters. */
  readonly shortest: number;
  readonly longest: number;
  /** How many cells the patterns filled in examples that they had not learned from, and how many of those rightly. */
  readonly filled: number;
  readonly right: number;
  /** Whether a value is also mentioned by some of its words, as Ila Brenn is by "Brenn". */
  readonly shortened: boolean;
  /** Whether a value may start or end inside a number. */
  readonly cutsNumbers: boolean;
}

export interface ChecksModel {
  readonly fields: readonly FieldProfile[];
  readonly wording: UsualWording;
}

const count = z.int().check(z.gte(0));

export const checksSchema = z.strictObject({
  fields: z.array(
    z.strictObject({
      field: z.string(),
      type: z.enum(["text", "number", "money", "date", "time", "duration"]),
      code: z.optional(z.enum(CODE_KINDS)),
      known: count,
      present: count,
      most: count,
      shortest: count,
      longest: count,
      filled: count,
      right: count,
      shortened: z.boolean(),
      cutsNumbers: z.boolean(),
    }),
  ),
  wording: wordingSchema,
});

/** With fewer values than this, that all are of one type may be chance. */
const FEWEST_FOR_TYPE = 3;

function profileOf(field: string, examples: readonly TaggedDocument[]): FieldProfile {
  const cells = examples.flatMap((example) => {
    const { text, spans, alternatives = [] } = example;
    const tags = [...spans, ...alternatives.map(([first]) => first!)];
    const own = tags
      .filter(({ label }) => label === field)
      .map((tag) => ({ ...tag, text: text.slice(tag.start, tag.end), cuts: wholeNumbers(tag, text) !== tag }));
    if (own.every(({ item }) => item === undefined)) return own.length > 0 || isComplete(example, field) ? [own] : [];
    const items = new Map(tags.flatMap(({ item }) => (item === undefined ? [] : [[item, own.slice(0, 0)] as const])));
    for (const tag of own) items.get(tag.item!)?.push(tag);
    return [...items.values()];
  });
  const texts = cells.flat().map(({ text }) => text);
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  const counts = cells.map((cell) => [foldMentions(cell).length, foldMentions(cell, true).length] as const);
  const type = texts.length >= FEWEST_FOR_TYPE ? columnType(texts) : "text";
  const code = new Set(texts).size >= FEWEST_FOR_TYPE ? codeKindOf(texts) : undefined;
  return {
    field,
    ...(code && { code }),
    type: type !== "text" && texts.every((text) => readValue(text, type).size > 0) ? type : "text",
    known: cells.length,
    present: cells.filter(({ length }) => length > 0).length,
    most: counts.reduce((most, [different]) => Math.max(most, different), 0),
    shortest: lengths[0] ?? 0,
    longest: lengths.at(-1) ?? 0,
    filled: 0,
    right: 0,
    // "York to New York" looks the same, but its field has different values in other examples too.
    shortened:
      counts.filter(([different, folded]) => folded < different).length >
      counts.filter(([different, folded]) => folded === different && folded > 1).length,
    cutsNumbers: cells.flat().some(({ cuts }) => cuts),
  };
}

/** All that the examples show by themselves. Learning adds how the patterns did on them. */
export function profileExamples(fields: readonly string[], examples: readonly TaggedDocument[]): ChecksModel {
  return { fields: fields.map((field) => profileOf(field, examples)), wording: usualWording(examples) };
}

/** The fields whose shorter mentions are folded into the fullest. */
export function shortenedFields(model: { readonly checks?: ChecksModel | undefined } | undefined): string[] {
  return model?.checks?.fields.filter(({ shortened }) => shortened).map(({ field }) => field) ?? [];
}

/** Past either end of the text it is 0, since `charCodeAt` is slow there. */
function unitAt(text: string, at: number): number {
  return at >= 0 && at < text.length ? text.charCodeAt(at) : 0;
}

function isDigit(unit: number): boolean {
  return unit >= 0x30 && unit <= 0x39;
}

/** Whether a character is a digit, or a point or a comma between two. */
function isInNumber(text: string, at: number): boolean {
  const unit = unitAt(text, at);
  return unit === 0x2c || unit === 0x2e
    ? isDigit(unitAt(text, at - 1)) && isDigit(unitAt(text, at + 1))
    : isDigit(unit);
}

function isBetweenDigits(text: string, at: number): boolean {
  return isInNumber(text, at) && isInNumber(text, at - 1);
}

/** One number, and not a list, a date or an address. */
const NUMERAL = /^(?:\d+|\d{1,3}(?:,\d\d\d?)*,\d{3})(?:\.\d+)?$|^(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d{1,3})?$/;
const LONGEST_NUMERAL = 24;

/** The number that an offset cuts, or else the empty stretch at that offset. */
function numberAround(text: string, at: number): [start: number, end: number] {
  let [start, end] = [at, at];
  while (at - start < LONGEST_NUMERAL && isInNumber(text, start - 1)) start--;
  while (end - at < LONGEST_NUMERAL && isInNumber(text, end)) end++;
  return start < at && at < end && NUMERAL.test(text.slice(start, end)) ? [start, end] : [at, at];
}

/** The span with all of any number that it starts or ends in; itself, if there is none. */
function wholeNumbers<S extends Span>(span: S, text: string): S {
  if (!isBetweenDigits(text, span.start) && !isBetweenDigits(text, span.end)) return span;
  const [start, end] = [numberAround(text, span.start)[0], numberAround(text, span.end)[1]];
  return start === span.start && end === span.end ? span : { ...span, start, end, text: text.slice(start, end) };
}

/** A value never starts or ends inside a number, unless the examples' do: `4.937,` of `4.937,19` is another amount. */
export function wholeNumbersStep({
  checks,
  items,
}: {
  readonly items?: ItemsModel | undefined;
  readonly checks?: ChecksModel | undefined;
}): { apply(document: Document, values: Value[]): Value[] } | undefined {
  const exempt = new Set(checks?.fields.filter(({ cutsNumbers }) => cutsNumbers).map(({ field }) => field));
  // A table's number is cut only where the row's arithmetic shows that it is a count and a price.
  for (const { label } of items?.table?.columns ?? []) exempt.add(label);
  const apply = ({ text }: Document, values: Value[]): Value[] => {
    let cuts = false;
    for (const { start, end } of values) cuts ||= isBetweenDigits(text, start) || isBetweenDigits(text, end);
    if (!cuts) return values;
    const widened = values.map((value) => (exempt.has(value.label) ? value : wholeNumbers(value, text)));
    // Two parts of one number are now in each other's way, and the surer stays.
    const losers = new Set<Value>();
    for (let at = 1; at < values.length; at++) {
      const [a, b] = [widened[at - 1]!, widened[at]!];
      if (a.end > b.start && values[at - 1]!.end <= values[at]!.start) losers.add(a.confidence < b.confidence ? a : b);
    }
    return widened.filter((value) => !losers.has(value)).sort(compareSpans);
  };
  return checks && { apply };
}
