// One field's cell in the document at hand: its values, and how likely they and their rivals are.

import { placementOf } from "../../text/boxes.js";
import type { Document, Value } from "../../text/document.js";
import { isCode } from "../../values/codes.js";
import { readValue, TYPE_NOUNS, type ValueType } from "../../values/index.js";
import type { FieldModel } from "../model.js";
import { type CellEvidence, type Reliability, reliabilityOf } from "./chance.js";
import { notCode } from "./constraints.js";
import type { FieldProfile } from "./profile.js";

/** A cell with more mentions than this is not matched against the candidates, which would take quadratic time. */
const MOST_MENTIONS = 32;

const ANY_VALUES = { shortest: 0, longest: Infinity, most: Infinity };
const MOST_REMEMBERED = 10_000;
const PLAIN_NUMBER = /^\d+(?:[.,/]\d+)?$/;

/** Whether two stretches of a text, of one length, have the same letters in either case. It makes no string. */
function isSameText(text: string, a: number, b: number, length: number): boolean {
  for (let at = 0; at < length; at++)
    if ((text.charCodeAt(a + at) | 32) !== (text.charCodeAt(b + at) | 32)) return false;
  return true;
}

/** It is cleared and filled again for each document, since a large run has millions of cells. */
export class FieldCell implements CellEvidence {
  readonly field: string;
  /** Whether its values are chosen among candidates, and not found by the patterns. */
  readonly isChosen: boolean;
  readonly reliability: Reliability;
  readonly values: Value[] = [];
  chance = 1;
  probability = 1;
  elsewhere = 0;
  /** The summed probability of all the field's candidates that are not among its values. */
  unchosen = 0;
  hasUsualLength = true;
  hasUsualCount = true;
  length = 0;
  legibility = 1;
  readonly #profile: FieldProfile | undefined;
  /** For each of the values, that of the likeliest mention with its text; 0 until one is known. */
  readonly #probabilities: number[] = [];
  readonly #ofType = new Map<string, boolean>();
  #document: Document = { id: "", text: "" };
  #rivalStart = 0;
  #rivalEnd = 0;
  #rivalProbability = 0;

  constructor(field: string, model: FieldModel | undefined) {
    this.field = field;
    this.#profile = model?.checks?.fields.find((own) => own.field === field);
    this.isChosen = model?.choice?.fields.some((own) => own.field === field) ?? false;
    this.reliability = reliabilityOf(this.#profile, model);
  }

  clear(document: Document): void {
    this.#document = document;
    this.length = 0;
    this.legibility = 1;
    while (this.values.length > 0) this.values.pop();
    this.elsewhere = this.unchosen = this.#rivalProbability = 0;
  }

  add(value: Value): void {
    if (this.#document.boxes) {
      const legibility = placementOf(this.#document, value)?.legibility ?? 1;
      // Another mention of a value vouches for a blurred one; the lines of an item's cell are parts of one value.
      const isMention = value.item === undefined && this.values[0]?.text === value.text;
      this.legibility = (isMention ? Math.max : Math.min)(this.legibility, legibility);
    }
    this.#probabilities[this.values.push(value) - 1] = 0;
  }

  /** Takes note of a candidate, which may be one of the values. */
  weigh(start: number, end: number, probability: number): void {
    const { values } = this;
    if (values.length > MOST_MENTIONS) return;
    let isValue = false;
    let isApart = true;
    for (let at = 0; at < values.length; at++) {
      const value = values[at]!;
      if (value.end - value.start === end - start && this.#isAlike(value, start)) {
        this.#probabilities[at] = Math.max(this.#probabilities[at]!, probability);
        isValue = true;
      } else if (value.start < end && start < value.end) isApart = false;
    }
    if (isValue) return;
    this.unchosen += probability;
    if (isApart) this.elsewhere += probability;
    if (probability <= this.#rivalProbability) return;
    this.#rivalStart = start;
    this.#rivalEnd = end;
    this.#rivalProbability = probability;
  }

  #isAlike({ start, end }: Value, otherStart: number): boolean {
    return start === otherStart || isSameText(this.#document.text, start, otherStart, end - start);
  }

  /** The text of the likeliest candidate that is no value, if it is at least so likely. */
  rivalFrom(least: number): string | undefined {
    return this.#rivalProbability >= least ? this.#document.text.slice(this.#rivalStart, this.#rivalEnd) : undefined;
  }

  /** That the cell is right. What only tags and rules have found is certain. */
  chanceWith(unrest: number): number {
    const { values } = this;
    if (values.length === 0) return this.reliability.ofEmpty(this, unrest);
    const { shortest, longest, most } = this.#profile ?? ANY_VALUES;
    const texts = values.length > 1 ? new Set<string>() : undefined;
    this.probability = 1;
    this.hasUsualLength = true;
    for (let at = 0; at < values.length; at++) {
      const { text, confidence } = values[at]!;
      if (texts && texts.size === texts.add(text.toLowerCase()).size) continue;
      // Arithmetic may have made a chosen value surer than the choice did.
      const weighed = this.#probabilities[at] || confidence;
      const probability = this.isChosen ? Math.max(weighed, confidence) : weighed;
      this.length = Math.max(this.length, text.length);
      if (confidence < 1) this.probability *= Math.min(0.9999, probability);
      this.hasUsualLength &&= text.length >= shortest && text.length <= longest;
    }
    this.hasUsualCount = (texts?.size ?? 1) <= most;
    return this.probability === 1 ? 1 : this.reliability.ofFilled(this, unrest);
  }

  /** The same in a line item. `ofEmpty` is the table's own chance that it is empty, which counts if the examples have such. */
  chanceInItem(ofEmpty?: number): number {
    const { known = 0, present = 0 } = this.#profile ?? {};
    return this.values.length === 0 && ofEmpty !== undefined && present < known ? ofEmpty : this.chanceWith(0);
  }

  /** The least chance at which it passes, in a row whose other cells do. */
  get passMark(): number {
    return this.values.length > 0 ? this.reliability.passes.filled : this.reliability.passes.empty;
  }

  /** Why a value is not of the type, or the kind of code, that all the examples' values are, if one is not. */
  misfit(): string | undefined {
    const { type = "text", code } = this.#profile ?? {};
    if (code) return this.values.every(({ text }) => isCode(text, code)) ? undefined : notCode(code);
    if (type === "text") return undefined;
    for (const { text } of this.values) if (!this.#isOfType(text, type)) return `not ${TYPE_NOUNS[type]}`;
    return undefined;
  }

  /** Reading a value takes longer than finding it, so the answer is kept for all that differ only where it can't matter. */
  #isOfType(text: string, type: ValueType): boolean {
    const isNumeric = type === "number" || type === "money";
    if (isNumeric && PLAIN_NUMBER.test(text)) return true;
    const typical = isNumeric ? text.replace(/[2-9]/g, "1") : text.replace(/:[0-5]\d/g, ":00");
    if (this.#ofType.size > MOST_REMEMBERED) this.#ofType.clear();
    const isOfType = this.#ofType.get(typical) ?? readValue(typical, type).size > 0;
    this.#ofType.set(typical, isOfType);
    return isOfType;
  }
}
