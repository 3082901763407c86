// Says which cells of a document's row need a look, and why.

import { type Document, overlap, type Span, type Value } from "../../text/document.js";
import { shortened } from "../../text/wording.js";
import { looseText } from "../../values/index.js";
import { keepSingle } from "../cells.js";
import type { Extractor } from "../extractor.js";
import { brokenSums, printIdentity } from "../items/identities.js";
import { byItem } from "../items/records.js";
import { isSettled, type OverrulingListener } from "../overruling.js";
import { FieldCell } from "./cell.js";
import { EMPTY_IN_DOUBTFUL_ROW } from "./chance.js";
import { type Breach, Constraints } from "./constraints.js";
import { shortenedFields } from "./profile.js";
import { openingTokens, WordingMeter } from "./wording.js";

export interface CellCheck {
  readonly field: string;
  /** The line item, for a cell of one. */
  readonly item?: number | undefined;
  /** Where its value starts, if the check is of one among a cell's values. */
  readonly start?: number | undefined;
  /** That it holds no wrong value, and is empty only if the document has none: from 0 to 1. */
  readonly chance: number;
  /** Why it needs a look, in a few words each. Empty if it does not. */
  readonly reasons: readonly string[];
}

export interface CheckedValues {
  readonly values: readonly Value[];
  /** The cells that need a look. */
  readonly checks: readonly CellCheck[];
}

export interface CheckOptions {
  /** Only these fields are given and checked. */
  readonly fields?: readonly string[] | undefined;
  /** Fields that have at most one value in a document: the surest is kept. */
  readonly single?: readonly string[] | undefined;
}

export const UNLIKE_EXAMPLES = "the document is unlike the examples";

const PASSES: readonly string[] = [];
const UNLIKE = [UNLIKE_EXAMPLES];
const UNSURE = ["unsure"];
const POOR_OCR = ["poor OCR"];
const PROBABLY_THERE = ["empty, but probably there"];
const MAYBE_THERE = ["empty, but may be there"];

/** A rival is named from this probability up. */
const CLOSE_RIVAL = 0.2;
const LEAST_RIVAL = 0.02;
const LEAST_LEGIBILITY = 0.6;
/** What is left of a cell's chance in a document of another kind, or where its value can't be right as it stands. */
const LEFT_BY_FAULT = 0.4;

/**
 * Extracts a document's values, and checks its cells. Make one and use it for all documents.
 *
 * @example
 * new Checker(new Extractor(model)).check({ id: "b", text: "Room to be announced" }).checks
 * // [{ field: "room", chance: 0.31, reasons: ["empty, but probably there"] }]
 */
export class Checker {
  readonly #extractor: Extractor;
  readonly #options: CheckOptions;
  /** One for each of the extractor's fields, in their order. */
  readonly #cells: readonly FieldCell[];
  readonly #byField: ReadonlyMap<string, FieldCell>;
  readonly #shown: readonly FieldCell[];
  readonly #columns: readonly FieldCell[];
  readonly #constraints: Constraints | undefined;
  readonly #meter: WordingMeter | undefined;
  /** What the user's rules and tags removed from the document at hand, and so is no rival. */
  #overruled: Span[] = [];

  constructor(extractor: Extractor, options: CheckOptions = {}) {
    const { fields, model, rules } = extractor;
    this.#extractor = extractor;
    this.#options = options;
    this.#cells = fields.map((field) => new FieldCell(field, model));
    this.#byField = new Map(this.#cells.map((cell) => [cell.field, cell]));
    const shown = (options.fields ?? fields).map((field) => this.#byField.get(field)!);
    this.#columns = shown.filter(({ field }) => model?.items?.columns.includes(field));
    this.#shown = shown.filter((cell) => !this.#columns.includes(cell));
    if (rules?.constraints.length) this.#constraints = new Constraints(rules, fields, model?.items?.columns);
    this.#meter = model?.checks && new WordingMeter(model.checks.wording.words);
  }

  /** Without `isWanted`, it gives the values alone. */
  check(document: Document, isWanted = true): CheckedValues {
    return this.#check(document, isWanted ? "doubtful" : "none");
  }

  /** As `check`, but with every cell, and for each the other values that it may have, the likeliest first. */
  checkAll(document: Document): { values: readonly Value[]; cells: (CellCheck & { readonly rivals: Value[] })[] } {
    const { values, checks } = this.#check(document, "all");
    const keyOf = ({ label, text }: Value): string => `${label}\n${looseText(text)}`;
    const seen = new Set(values.map(keyOf));
    const rivals = [
      ...(this.#extractor.finder?.weigh(document).filter(({ label }) => !this.#byField.get(label)!.isChosen) ?? []),
      ...this.#extractor.steps.flatMap((step) => step.weigh?.(document) ?? []),
    ]
      .filter((span) => span.probability >= LEAST_RIVAL && !this.#isOverruled(span))
      .sort((a, b) => b.probability - a.probability)
      .map(({ start, end, label, confidence }) => ({
        start,
        end,
        label,
        text: document.text.slice(start, end),
        confidence,
      }))
      .filter((rival) => seen.size < seen.add(keyOf(rival)).size);
    const rivalsOf = ({ field, item }: CellCheck): Value[] =>
      item === undefined ? rivals.filter(({ label }) => label === field) : [];
    return { values, cells: checks.map((check) => ({ ...check, rivals: rivalsOf(check) })) };
  }

  readonly #onOverruled: OverrulingListener = (value, { cause }) => {
    if (cause !== "min-confidence") this.#overruled.push(value);
  };

  #isOverruled(span: Span): boolean {
    return this.#overruled.some((other) => other.label === span.label && overlap(other, span));
  }

  readonly #weigh = (field: number, start: number, end: number, probability: number): void => {
    const cell = this.#cells[field]!;
    if (cell.isChosen || (this.#overruled.length > 0 && this.#isOverruled({ start, end, label: cell.field }))) return;
    cell.weigh(start, end, probability);
  };

  #check(document: Document, cells: "all" | "doubtful" | "none"): CheckedValues {
    const extractor = this.#extractor;
    const { model } = extractor;
    const { fields, single = [] } = this.#options;
    if (this.#overruled.length > 0) this.#overruled = [];
    const found = extractor.extract(document, this.#onOverruled);
    const all = single.length > 0 ? keepSingle(found, single, shortenedFields(model)) : found;
    const isShown = (field: string): boolean => fields?.includes(field) ?? true;
    const values = fields && fields.length < this.#cells.length ? all.filter(({ label }) => isShown(label)) : all;
    if (cells === "none") return { values, checks: [] };
    const checks = this.#assess(document, all, cells === "all");
    const breaches = this.#constraints?.breaches(document.text, all) ?? [];
    if (model?.identities?.length) for (const breach of this.#brokenSums(all)) breaches.push(breach);
    return {
      values,
      checks:
        breaches.length > 0
          ? withBreaches(
              checks,
              breaches.filter(({ field }) => isShown(field)),
            )
          : checks,
    };
  }

  /** Which of a sum's values is wrong can't be told, so all are named, but for those that the user has vouched for. */
  #brokenSums(values: readonly Value[]): Breach[] {
    return brokenSums(this.#extractor.model!, values).flatMap(({ identity, values }) => {
      const reason = `does not add up: ${printIdentity(identity)}`;
      const named = identity.kind === "items" ? values.slice(0, 1) : values;
      return named
        .filter(({ confidence }) => confidence < 1)
        .map(({ label, item }) => ({ field: label, item, reason }));
    });
  }

  #assess(document: Document, values: readonly Value[], withPassed: boolean): CellCheck[] {
    const { model, finder } = this.#extractor;
    for (const cell of this.#cells) cell.clear(document);
    for (const value of values) if (value.item === undefined) this.#byField.get(value.label)?.add(value);
    if (this.#overruled.length <= MOST_OVERRULED) finder?.revisit?.(document, this.#weigh);
    for (const span of model?.choice ? this.#extractor.steps.flatMap((step) => step.weigh?.(document) ?? []) : [])
      if (!this.#isOverruled(span)) this.#byField.get(span.label)!.weigh(span.start, span.end, span.probability);
    let unchosen = 0.02;
    for (const cell of this.#cells) unchosen += cell.unchosen;
    const unrest = Math.log(unchosen / (values.length + 1));
    const example = this.#extractor.exampleFor(document);
    const isOpen = ({ field }: FieldCell): boolean =>
      !example || !isSettled(example, field, model ?? { fields: [], overlaps: [] });
    const isUnlike = !example && this.#isUnlike(document);
    const checks: CellCheck[] = [];
    let isRowSure = values.length > 0;
    for (const cell of this.#shown) {
      cell.chance = isOpen(cell) ? cell.chanceWith(unrest) : 1;
      isRowSure &&= cell.chance >= cell.passMark;
    }
    const judge = (cell: FieldCell, isSure: boolean, item?: number): void => {
      const fault = cell.chance === 1 ? undefined : isUnlike ? UNLIKE : faultOf(cell);
      const reasons = fault ?? doubtOf(cell, isSure);
      const chance = fault && (fault !== UNLIKE || cell.values.length > 0) ? LEFT_BY_FAULT * cell.chance : cell.chance;
      if (reasons === PASSES && !withPassed) return;
      checks.push(
        item === undefined ? { field: cell.field, chance, reasons } : { field: cell.field, item, chance, reasons },
      );
    };
    for (const cell of this.#shown) judge(cell, isRowSure);
    if (this.#columns.length === 0) return checks;
    const items = byItem(values);
    const table = this.#extractor.steps.find((step) => step.doubtsAbout);
    const gaps: Breach[] = [];
    for (const item of items.length > 0 ? items : [[]]) {
      const doubts = item.map((cell) => table?.doubtsAbout?.(cell)).findLast(Boolean);
      for (const cell of this.#columns) {
        cell.clear(document);
        for (const value of item) if (value.label === cell.field) cell.add(value);
        cell.chance = isOpen(cell) ? cell.chanceInItem(doubts?.emptiness.get(cell.field)) : 1;
        judge(cell, true, item[0]?.item);
      }
      if (doubts && doubts.missed >= MISSED_ROW && isOpen(this.#columns[0]!))
        gaps.push({ field: this.#columns[0]!.field, item: item[0]!.item, reason: "a row beside it may be missing" });
    }
    return gaps.length > 0 ? withBreaches(checks, gaps) : checks;
  }

  #isUnlike(document: Document): boolean {
    const { model, finder } = this.#extractor;
    if (!this.#meter || !finder) return false;
    const { tokens } = finder.scorer.table;
    // Of a long document, the finder holds only the last part.
    const opening = tokens.text === document.text ? tokens : openingTokens(document);
    return this.#meter.isUnlike(opening, model!.checks!.wording);
  }
}

/** A row that is this likely to be an item, and was left out, is worth a look. */
const MISSED_ROW = 0.25;
/** Past this many, looking each up for every candidate would take too long, and the rivals are not weighed. */
const MOST_OVERRULED = 64;

/** What speaks against a cell's values, however likely they are. */
function faultOf(cell: FieldCell): readonly string[] | undefined {
  if (cell.legibility < LEAST_LEGIBILITY) return POOR_OCR;
  const misfit = cell.chance >= cell.passMark ? cell.misfit() : undefined;
  return misfit === undefined ? undefined : [misfit];
}

/** A bar would part the cells of `check`. */
function inOneLine(text: string): string {
  return text.length <= 40 && !/[|\n\r\t]/.test(text) ? text : shortened(text.replace(/[\s|]+/g, " "), 40);
}

function doubtOf(cell: FieldCell, isRowSure: boolean): readonly string[] {
  const isEmpty = cell.values.length === 0;
  if (cell.chance >= (isEmpty && !isRowSure ? EMPTY_IN_DOUBTFUL_ROW : cell.passMark)) return PASSES;
  const rival = cell.rivalFrom(CLOSE_RIVAL);
  if (rival !== undefined) return [`${isEmpty ? "empty, but may" : "may also"} be '${inOneLine(rival)}'`];
  return !isEmpty ? UNSURE : cell.chance < 0.5 ? PROBABLY_THERE : MAYBE_THERE;
}

/** The checks with further reasons, which come first, since they are facts. */
export function withBreaches(checks: readonly CellCheck[], breaches: readonly Breach[]): CellCheck[] {
  const keyOf = ({ field, item, start }: Omit<Breach, "reason">): string => `${item} ${start} ${field}`;
  const cells = new Map(checks.map((check) => [keyOf(check), check]));
  for (const { reason, ...place } of breaches) {
    const { chance = 1, reasons = [] } = cells.get(keyOf(place)) ?? {};
    if (reasons.includes(reason)) continue;
    const others = reasons.filter((other) => other !== UNSURE[0]);
    cells.set(keyOf(place), { ...place, chance: Math.min(chance, LEFT_BY_FAULT), reasons: [reason, ...others] });
  }
  return [...cells.values()];
}
