// The stage that notes what the examples are like, and how the patterns do on those that they have not learned from.

import { isComplete, type Span } from "../../text/document.js";
import { looseText } from "../../values/index.js";
import { profileExamples } from "../checks/profile.js";
import type { Stage } from "./learner.js";

export const learnChecks: Stage = (model, { examples, folds, options }) => {
  const checks = profileExamples(model.fields, examples);
  const tallies = new Map(model.fields.map((field) => [field, { filled: 0, right: 0 }]));
  // Folds that the method has not fitted on its way would take longer than all the rest.
  for (const fold of options.quick || model.method === "tplex" ? [] : folds()) {
    for (const [n, found] of fold.found().entries()) {
      const example = fold.heldOut[n]!;
      const tags = [...example.spans, ...(example.alternatives ?? []).flat()];
      for (const [field, tally] of tallies) {
        const cell = (spans: readonly Span[]): string[] =>
          spans
            .filter(({ label }) => label === field)
            .map(({ start, end }) => looseText(example.text.slice(start, end)));
        const [given, wanted] = [cell(found), new Set(cell(tags))];
        if (given.length === 0 || !isComplete(example, field)) continue;
        tally.filled++;
        if (given.every((value) => wanted.has(value))) tally.right++;
      }
    }
  }
  return {
    ...model,
    checks: { ...checks, fields: checks.fields.map((own) => ({ ...own, ...tallies.get(own.field) })) },
  };
};
