import type { Knowledge } from "../../text/classes/token-class.js";
import { isComplete, type Stretch, type TaggedDocument } from "../../text/document.js";
import type { Tokens } from "../../text/tokens.js";
import { ANY_FIELD, type ModelBase, type Role, type WeightedPattern } from "../model.js";
import { Scorer } from "../scorer.js";

/** A place in an example where a pattern fired. */
export interface Sighting extends Stretch {
  readonly example: TaggedDocument;
  /** Numbers the positions of all the examples. */
  readonly position: number;
  /** Whether a tag of the pattern's field has the pattern's role here. If so the stretch is that tag; else it is a token. */
  readonly isTagged: boolean;
}

/** The tokens that a role at a position speaks of. */
function tokenOf(role: Role, position: number, count: number): number {
  return Math.max(0, Math.min(count - 1, role === "end" ? position - 1 : position));
}

/** The positions at which a value of these tokens has a role. */
export function positionsOf(role: Role, first: number, after: number): number[] {
  if (role === "inside") return Array.from({ length: after - first }, (_, n) => first + n);
  return [role === "start" ? first : after];
}

/** Gives the sighting of a pattern at a position of one example, or nothing where its tags leave the matter open. */
function sighter(
  example: TaggedDocument,
  tokens: Tokens,
  firstPosition: number,
): (pattern: WeightedPattern, position: number) => Sighting | undefined {
  const tags = [...example.spans, ...(example.alternatives?.flat() ?? [])];
  const known = new Map<string, (Sighting | undefined)[]>();
  const sightings = ({ label, role }: WeightedPattern): (Sighting | undefined)[] => {
    const at = (position: number, { start, end }: Stretch, isTagged: boolean): Sighting => ({
      example,
      position: firstPosition + position,
      start,
      end,
      isTagged,
    });
    const all = Array.from({ length: isComplete(example, label) ? tokens.count + 1 : 0 }, (_, position) => {
      const token = tokenOf(role, position, tokens.count);
      return at(position, tokens.stretch(token, token + 1), false);
    });
    for (const tag of tags.filter((span) => label === ANY_FIELD || span.label === label)) {
      for (const position of positionsOf(role, ...tokens.covering(tag))) all[position] = at(position, tag, true);
    }
    known.set(role + label, all);
    return all;
  };
  return (pattern, position) => (known.get(pattern.role + pattern.label) ?? sightings(pattern))[position];
}

/** Calls `onSighting` with the index of each of the model's patterns, wherever it fires in the model's examples. */
export function sightPatterns(
  model: ModelBase,
  knowledge: Knowledge | undefined,
  onSighting: (pattern: number, sighting: Sighting) => void,
): void {
  const scorer = new Scorer(model, knowledge);
  let firstPosition = 0;
  for (const example of model.examples) {
    const tokens = scorer.read(example);
    const sight = sighter(example, tokens, firstPosition);
    for (let position = 0; tokens.count > 0 && position <= tokens.count; position++) {
      for (const index of scorer.patternsAt(position)) {
        const sighting = sight(model.patterns[index]!, position);
        if (sighting) onSighting(index, sighting);
      }
    }
    firstPosition += tokens.count + 1;
  }
}

/** How a pattern does on the examples. One with a negative weight is right where there is no tag. */
export interface TrackRecord {
  fires: number;
  right: number;
  /** The first places where it is right, in different examples. */
  readonly behind: Sighting[];
}

const MOST_BEHIND = 3;

/** One for each of the model's patterns. */
export function trackRecords(model: ModelBase, knowledge: Knowledge | undefined): TrackRecord[] {
  const records = model.patterns.map((): TrackRecord => ({ fires: 0, right: 0, behind: [] }));
  sightPatterns(model, knowledge, (index, sighting) => {
    const record = records[index]!;
    record.fires++;
    if (sighting.isTagged !== model.patterns[index]!.weight > 0) return;
    record.right++;
    if (record.behind.length < MOST_BEHIND && record.behind.at(-1)?.example !== sighting.example)
      record.behind.push(sighting);
  });
  return records;
}
