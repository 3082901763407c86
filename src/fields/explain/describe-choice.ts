// What a model goes by for the fields whose values it chooses among candidates.

import type { ChosenField } from "../choice/model.js";
import { sayChoiceEvidence } from "../choice/wording.js";
import type { ModelBase } from "../model.js";
import { groundsInEvidence } from "./reasons.js";

/** One weighed piece of evidence, as `rules` lists it. */
export interface ChoiceWeight {
  readonly label: string;
  readonly role: "candidate";
  /** Its kind and what the document has there: `caption-left:amount due`. */
  readonly pattern: string;
  readonly weight: number;
  /** How many examples have a value with it. */
  readonly examples: number;
  /** The same in words. */
  readonly meaning: string;
}

const CANDIDATES: Readonly<Record<ChosenField["type"], string>> = {
  text: "phrases and codes",
  number: "numbers",
  money: "amounts",
  date: "dates",
  time: "times",
  duration: "durations",
};

/** Those that matter most come first: the weighty ones that the examples bear out. */
export function listChoiceWeights({ choice }: ModelBase, field: string): ChoiceWeight[] {
  const { weights = [] } = choice?.fields.find((own) => own.field === field) ?? {};
  return weights
    .map(([name, detail, weight, examples]): ChoiceWeight => {
      const meaning = sayChoiceEvidence({ name, detail }) ?? "";
      return { label: field, role: "candidate", pattern: `${name}:${detail}`, weight, examples, meaning };
    })
    .sort((a, b) => b.weight * b.examples - a.weight * a.examples);
}

/** A few plain sentences; nothing, if the patterns decide the field. */
export function describeChoice({ choice }: ModelBase, field: string, exampleCount: number): string[] | undefined {
  const own = choice?.fields.find((each) => each.field === field);
  if (!own) return undefined;
  // What a field goes by is what most of its examples have, so weights count by their share of the examples.
  const evidence = own.weights
    .filter(([name, , weight, examples]) => weight > 0 && examples > 0 && name !== "patterns")
    .map(([name, detail, weight, examples]) => ({ name, detail, weight: weight * examples, examples }));
  const most = own.none.length === 1 ? "One value is" : `Up to ${own.none.length} values are`;
  return [
    `${most} chosen among the document's ${CANDIDATES[own.type]}.`,
    ...groundsInEvidence(evidence, exampleCount)
      .slice(0, 3)
      .map(({ sentence }) => sentence),
  ];
}
