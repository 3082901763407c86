// The learned patterns that match a value, and what each adds to its score.
import type { Knowledge } from "../../text/classes/token-class.js";
import { ANY_FIELD, type ModelBase, ROLES, type Role } from "../model.js";
import type { Scorer } from "../scorer.js";
import type { Evidence } from "./explanation.js";
import { type RecordedPattern, recordedPatterns, reportOf } from "./list-patterns.js";
import { positionsOf } from "./track-record.js";

interface Contribution {
  /** The pattern's weight, summed over its matches. */
  readonly contribution: number;
  /** Of its first match. */
  readonly position: number;
}

export interface Match extends RecordedPattern, Contribution {}

/** By the patterns' indices in the model. */
export type Contributions = Map<number, Contribution>;

/** For the tokens from `first` up to `after` of the document that the scorer holds. */
export function contributions(
  model: ModelBase,
  scorer: Scorer,
  label: string,
  first: number,
  after: number,
): Contributions {
  const sums: Contributions = new Map();
  for (const role of ROLES) {
    for (const at of positionsOf(role, first, after)) {
      for (const index of scorer.patternsAt(at)) {
        const pattern = model.patterns[index]!;
        if ((pattern.label !== label && pattern.label !== ANY_FIELD) || pattern.role !== role) continue;
        const { contribution, position } = sums.get(index) ?? { contribution: 0, position: at };
        sums.set(index, { contribution: contribution + pattern.weight, position });
      }
    }
  }
  return sums;
}

/** The matches of each of several values, with their patterns' records. Those are worked out once for all. */
export function matchesOf(
  model: ModelBase,
  values: readonly Contributions[],
  knowledge: Knowledge | undefined,
): Match[][] {
  const indices = [...new Set(values.flatMap((sums) => [...sums.keys()]))];
  const recorded = recordedPatterns({ ...model, patterns: indices.map((index) => model.patterns[index]!) }, knowledge);
  const byIndex = new Map(indices.map((index, at) => [index, recorded[at]!]));
  return values.map((sums) => Array.from(sums, ([index, own]) => ({ ...byIndex.get(index)!, ...own })));
}

export function scoresOf(matches: readonly Match[]): Record<Role, number> {
  const scores = { start: 0, inside: 0, end: 0 };
  for (const { role, contribution } of matches) scores[role] += contribution;
  return scores;
}

/** The strongest on one side, but the strongest of each role first, so that no role is crowded out. */
export function strongest(matches: readonly Match[], sign: 1 | -1, count: number): Evidence[] {
  const ranked = matches
    .filter(({ contribution }) => sign * contribution > 0)
    .sort((a, b) => sign * (b.contribution - a.contribution));
  return ROLES.flatMap((role) => ranked.filter((match) => match.role === role).map((match, turn) => ({ match, turn })))
    .sort((a, b) => a.turn - b.turn || sign * (b.match.contribution - a.match.contribution))
    .slice(0, count)
    .sort((a, b) => ROLES.indexOf(a.match.role) - ROLES.indexOf(b.match.role))
    .map(({ match }) => ({ ...reportOf(match), contribution: match.contribution }));
}
