// Among the likely readings of a document's own amounts, prefers those that keep the examples' arithmetic:
//   P(reading) ∝ Π P(field's value) · ODDS ^ (identities that it keeps)
// A reading loses nothing for breaking one, since then a right value would be dropped for another's misprint.

import { sum } from "../../numeric/arrays.js";
import { compareSpans, type Document, overlap, type Span, type Value } from "../../text/document.js";
import type { Step, StepContext } from "../finder.js";
import type { FieldModel, NamedEvidence } from "../model.js";
import { type Figures, fieldsIn, figuresOf, type Identity, printIdentity, trialsOf } from "./identities.js";

/** How much likelier an identity is to hold for the right values than for wrong ones. */
const ODDS = 20;
const MOST_OPTIONS = 4;
const MOST_READINGS = 200;
const CEILING = 0.99;

interface Option {
  /** Absent for "no value". */
  readonly value?: Value;
  readonly probability: number;
  readonly figures: Figures["own"];
}

interface Reading {
  readonly options: readonly Option[];
  readonly weight: number;
}

function likeliestReadings(fields: readonly (readonly Option[])[]): Reading[] {
  let readings: Reading[] = [{ options: [], weight: 1 }];
  for (const own of fields) {
    readings = readings
      .flatMap(({ options, weight }) =>
        own.map((option) => ({ options: [...options, option], weight: weight * option.probability })),
      )
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MOST_READINGS);
  }
  return readings;
}

class SumsStep implements Step {
  readonly #identities: readonly Identity[];
  readonly #fields: ReadonlySet<string>;
  readonly #earlier: readonly Step[];
  #last: { document: Document; kept: readonly Identity[]; values: readonly Value[] } | undefined;

  constructor(identities: readonly Identity[], earlier: readonly Step[]) {
    this.#identities = identities;
    this.#fields = fieldsIn(identities);
    this.#earlier = earlier;
  }

  apply(document: Document, values: Value[]): Value[] {
    const fields = this.#options(document, values);
    const settled = values.filter(({ label }) => !fields.has(label));
    const { own, items } = figuresOf(settled, this.#fields);
    const keptBy = ({ options }: Reading): Identity[] => {
      const figures = { items, own: new Map([...own, ...options.flatMap((option) => [...option.figures])]) };
      // One number in two fields, or a sum with 0, is right by chance too often.
      const isTelling = (used: readonly Value[]): boolean =>
        used.filter(({ text }) => /[1-9]/.test(text)).length >= 3 &&
        options.every(
          ({ value }) =>
            !value || !options.some((other) => other.value && other.value !== value && overlap(other.value, value)),
        );
      return this.#identities.filter((identity) =>
        trialsOf(identity, figures).some((trial) => trial.holds && isTelling(trial.values)),
      );
    };
    const most = items.length > MOST_READINGS ? MOST_OPTIONS : MOST_READINGS;
    const readings = likeliestReadings([...fields.values()])
      .slice(0, most)
      .map((reading) => {
        const kept = keptBy(reading);
        return { ...reading, kept, weight: reading.weight * ODDS ** kept.length };
      });
    const best = readings.reduce((a, b) => (b.weight > a.weight ? b : a));
    const [total, vouched] = [sum(readings.map(({ weight }) => weight)), fieldsIn(best.kept)];
    const chosen = best.options.flatMap((option) => {
      if (!option.value || !vouched.has(option.value.label)) return [];
      const chance =
        sum(readings.filter(({ options }) => options.includes(option)).map(({ weight }) => weight)) / total;
      return [{ ...option.value, confidence: Math.min(CEILING, chance) }];
    });
    this.#last = { document, kept: best.kept, values: chosen };
    return [...values.filter(({ label }) => !(fields.has(label) && vouched.has(label))), ...chosen].sort(compareSpans);
  }

  /** What the earlier steps weighed for the span, and the identities that it keeps. Call it after `apply`. */
  evidenceFor(document: Document, span: Span): readonly NamedEvidence[] | undefined {
    const { kept = [], values = [] } = this.#last?.document === document ? this.#last : {};
    if (!values.some((value) => value.label === span.label && overlap(value, span))) return undefined;
    const own = kept.filter((identity) => fieldsIn([identity]).has(span.label));
    return [
      ...this.#earlier.flatMap((step) => step.evidenceFor?.(document, span) ?? []),
      ...own.map((identity) => ({ name: "identity", detail: printIdentity(identity), weight: Math.log(ODDS) })),
    ];
  }

  /** For each field of the identities that has at most one value: its likely values, and none. */
  #options(document: Document, values: readonly Value[]): Map<string, Option[]> {
    const weighed = this.#earlier
      .flatMap((step) => step.weigh?.(document) ?? [])
      .filter(({ item }) => item === undefined);
    const fields = new Map<string, Option[]>();
    for (const label of this.#fields) {
      const rivals = weighed.filter((each) => each.label === label).sort((a, b) => b.probability - a.probability);
      if (rivals.length === 0 || values.filter((value) => value.label === label).length > 1) continue;
      const options = rivals.slice(0, MOST_OPTIONS).map(({ start, end, probability, confidence }): Option => {
        const value = { start, end, label, text: document.text.slice(start, end), confidence };
        return { value, probability, figures: figuresOf([value], this.#fields).own };
      });
      const none = Math.max(1e-3, 1 - sum(rivals.map(({ probability }) => probability)));
      fields.set(label, [...options, { probability: none, figures: new Map() }]);
    }
    return fields;
  }
}

export function sumsStep({ identities = [] }: FieldModel, { earlier }: StepContext): Step | undefined {
  const amongOwn = identities.filter(({ kind }) => kind === "fields" || kind === "items");
  return amongOwn.length > 0 && earlier.some((step) => step.weigh) ? new SumsStep(amongOwn, earlier) : undefined;
}
