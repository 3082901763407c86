import type { Knowledge } from "../../text/classes/token-class.js";
import { ANY_FIELD, type ModelBase, ROLES, type Role } from "../model.js";
import type { Scorer } from "../scorer.js";
import type { Evidence, Explanation } from "./explanation.js";
import { reportPatterns } from "./list-patterns.js";
import { positionsOf } from "./track-record.js";

/** The index of each of a field's patterns that matches a value, with its weight summed over its matches. */
export type Contributions = Map<number, number>;

/** For the tokens from `first` up to `after` of the text that the scorer holds. */
export function contributions(
  model: ModelBase,
  scorer: Scorer,
  label: string,
  first: number,
  after: number,
): Contributions {
  const sums: Contributions = new Map();
  for (const role of ROLES) {
    for (const index of positionsOf(role, first, after).flatMap((position) => scorer.patternsAt(position))) {
      const pattern = model.patterns[index]!;
      if ((pattern.label === label || pattern.label === ANY_FIELD) && pattern.role === role)
        sums.set(index, (sums.get(index) ?? 0) + pattern.weight);
    }
  }
  return sums;
}

export function scoresOf(model: ModelBase, sums: Contributions): Record<Role, number> {
  const scores = { start: 0, inside: 0, end: 0 };
  for (const [index, sum] of sums) scores[model.patterns[index]!.role] += sum;
  return scores;
}

/** The strongest on one side, but the strongest of each role first, so that no role is crowded out. */
function strongest(model: ModelBase, sums: Contributions, sign: 1 | -1, count: number): number[] {
  const strength = (index: number): number => sign * sums.get(index)!;
  const roleOf = (index: number): number => ROLES.indexOf(model.patterns[index]!.role);
  const ranked = [...sums.keys()].filter((index) => strength(index) > 0).sort((a, b) => strength(b) - strength(a));
  const byRole = ROLES.map((_, role) => ranked.filter((index) => roleOf(index) === role));
  const turn = (index: number): number => byRole[roleOf(index)]!.indexOf(index);
  return ranked
    .sort((a, b) => turn(a) - turn(b))
    .slice(0, count)
    .sort((a, b) => roleOf(a) - roleOf(b));
}

/** For each of several values, its `top` patterns for it and half as many against, with the examples behind them. */
export function gatherEvidence(
  model: ModelBase,
  values: readonly Contributions[],
  top: number,
  knowledge: Knowledge | undefined,
): Pick<Explanation, "for" | "against">[] {
  const sides = values.map(
    (sums) => [strongest(model, sums, 1, top), strongest(model, sums, -1, Math.ceil(top / 2))] as const,
  );
  const shown = [...new Set(sides.flat(2))];
  const reports = reportPatterns({ ...model, patterns: shown.map((index) => model.patterns[index]!) }, { knowledge });
  const reportOf = new Map(shown.map((index, at) => [index, reports[at]!]));
  return sides.map(([speaking, objecting], value) => {
    const evidence = (index: number): Evidence => ({
      ...reportOf.get(index)!,
      contribution: values[value]!.get(index)!,
    });
    return { for: speaking.map(evidence), against: objecting.map(evidence) };
  });
}
