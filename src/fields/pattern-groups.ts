import type { TraitTable } from "../text/traits.js";
import { ANY_FIELD, type ModelBase, ROLES } from "./model.js";
import { type Pattern, type PlacedTest, placedTests } from "./pattern.js";
import type { SlotWeights } from "./pattern-sum.js";

/** Gathers the weights of patterns that are one object, as the same pattern for several fields and roles is. */
export function weightsByPattern({ patterns, fields }: ModelBase): SlotWeights[] {
  const numbers = new Map(fields.map((field, number) => [field, number]));
  const gathered = new Map<Pattern, SlotWeights>();
  for (const { pattern, weight, role, label } of patterns) {
    let own = gathered.get(pattern);
    if (!own) {
      own = { tests: placedTests(pattern), slots: [], weights: [] };
      gathered.set(pattern, own);
    }
    const roleNumber = ROLES.indexOf(role);
    own.slots.push(
      label === ANY_FIELD
        ? ROLES.length * fields.length + roleNumber
        : roleNumber * fields.length + numbers.get(label)!,
    );
    own.weights.push(weight);
  }
  return [...gathered.values()];
}

/**
 * What a pattern's sum depends on, which decides how it is remembered: all about the word on one side of the position;
 * two neighbouring words, or the further of them alone; shapes and gaps; places in the document; or anything else.
 */
export const BASES = [
  "wordBefore",
  "wordAfter",
  "pairBefore",
  "pairAround",
  "pairAfter",
  "shapes",
  "places",
  "rest",
] as const;
export type Basis = (typeof BASES)[number];

/** By the offsets of the words that a pattern names. */
const PAIRS: ReadonlyMap<string, Basis> = new Map([
  ["-2", "pairBefore"],
  ["-2,-1", "pairBefore"],
  ["-1,0", "pairAround"],
  ["0,1", "pairAfter"],
  ["1", "pairAfter"],
]);

/** Shapes and gaps further from the position than this would make too many combinations to remember. */
const NEAR = 2;

export function basisOf(tests: readonly PlacedTest[], table: TraitTable): Basis {
  if (tests.every(({ name, offset }) => offset === 0 && table.isOfWord(name))) return "wordAfter";
  if (tests.every(({ name, offset }) => offset === -1 && table.isOfWord(name))) return "wordBefore";
  if (tests.every(({ name }) => name === "word")) return PAIRS.get(tests.map(({ offset }) => offset).join()) ?? "rest";
  if (tests.some(({ offset }) => offset < -NEAR || offset >= NEAR)) return "rest";
  if (tests.every(({ name }) => name === "shape" || name.startsWith("gap-"))) return "shapes";
  return tests.every(({ name }) => name === "shape" || table.isOfPlace(name)) ? "places" : "rest";
}
