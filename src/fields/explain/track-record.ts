// How a model's patterns do on its examples. A model stores the counts, since it does not store the examples.
import { TokenAttributes } from "../../text/attributes.js";
import type { Knowledge } from "../../text/classes/token-class.js";
import { isComplete, type Span, type Stretch, type TaggedDocument } from "../../text/document.js";
import type { Tokens } from "../../text/tokens.js";
import { ANY_FIELD, type ModelBase, type PatternRecord, ROLES, type Role } from "../model.js";
import { type Pattern, type PlacedTest, placedTests } from "../pattern.js";
import { PatternIndex } from "../pattern-index.js";

/** A tag that a pattern was right about or, for one with a negative weight, a token without a tag. */
export interface Sighting extends Stretch {
  readonly example: TaggedDocument;
}

export interface TrackRecord extends PatternRecord {
  /** The first places where it is right, in different examples. None if the examples' text is not at hand. */
  readonly behind: readonly Sighting[];
}

interface Tally {
  fires: number;
  /** How often a tag has its role there. */
  tagged: number;
  examples: number;
  /** A hash of the positions at which it fires. */
  places: number;
  lastExample: TaggedDocument | undefined;
  readonly behind: Sighting[];
}

const MOST_BEHIND = 3;

/** The positions at which a value of these tokens has a role. */
export function positionsOf(role: Role, first: number, after: number): number[] {
  if (role === "inside") return Array.from({ length: after - first }, (_, n) => first + n);
  return [role === "start" ? first : after];
}

/** For each position, the tags that have a role there. */
function tagsByPosition({ spans, alternatives = [] }: TaggedDocument, tokens: Tokens): (Span & { role: Role })[][] {
  const tags = Array.from({ length: tokens.count + 1 }, (): (Span & { role: Role })[] => []);
  for (const tag of [...spans, ...alternatives.flat()])
    for (const role of ROLES)
      for (const position of positionsOf(role, ...tokens.covering(tag))) tags[position]!.push({ ...tag, role });
  return tags;
}

/** The token that a role at a position speaks of. */
function tokenAt(tokens: Tokens, role: Role, position: number): Stretch {
  const token = Math.max(0, Math.min(tokens.count - 1, role === "end" ? position - 1 : position));
  return tokens.stretch(token, token + 1);
}

/** A match counts only where the tags can judge it. `cited` is how many sightings to keep for each pattern. */
function tally(
  model: ModelBase,
  examples: readonly TaggedDocument[],
  knowledge: Knowledge | undefined,
  cited: number,
): Tally[] {
  const { patterns } = model;
  const tests = new Map<Pattern, PlacedTest[]>();
  const testsOf = patterns.map(
    ({ pattern }) => tests.get(pattern) ?? tests.set(pattern, placedTests(pattern)).get(pattern)!,
  );
  const table = TokenAttributes.forTests([...tests.values()].flat(), { ...model, knowledge });
  const index = new PatternIndex(testsOf, table);
  const tallies = patterns.map(
    (): Tally => ({ fires: 0, tagged: 0, examples: 0, places: 0, lastExample: undefined, behind: [] }),
  );
  /** Patterns that make the same tests share a node of the index, and all that does not depend on the tags. */
  const nodes = index.patternsAt.map(() => ({ fires: 0, places: 0 }));
  let place = 0;
  for (const example of examples) {
    const { tokens, cells } = table.read(example);
    // Citing, and partial tags, take a look at every match. Otherwise only those at tags need one.
    const isShared = cited === 0 && !example.partial;
    for (const [position, here] of tokens.count > 0 ? tagsByPosition(example, tokens).entries() : []) {
      const hash = Math.imul(++place ^ (place << 13) ^ (Math.imul(place, 0x2c1b3c6d) >>> 15), 0x297a2d39);
      for (let n = 0, count = index.match(cells, table.row(position)); n < count; n++) {
        const node = index.matched[n]!;
        if (isShared) add(nodes[node]!, 1, hash);
        for (const number of isShared && here.length === 0 ? [] : index.patternsAt[node]!) {
          const { label, role, weight } = patterns[number]!;
          const tag = tagOf(here, label, role);
          if (!tag && (isShared || !isComplete(example, label))) continue;
          const own = tallies[number]!;
          if (!isShared) add(own, 1, hash);
          if (tag) own.tagged++;
          if ((tag !== undefined) !== weight > 0 || own.lastExample === example) continue;
          own.lastExample = example;
          if (own.examples++ >= cited) continue;
          const { start, end } = tag ?? tokenAt(tokens, role, position);
          own.behind.push({ example, start, end });
        }
      }
    }
  }
  for (const [node, { fires, places }] of nodes.entries())
    for (const number of index.patternsAt[node]!) add(tallies[number]!, fires, places);
  return tallies;
}

function add(tally: Pick<Tally, "fires" | "places">, fires: number, places: number): void {
  tally.fires += fires;
  tally.places = (tally.places + places) | 0;
}

function tagOf(tags: readonly (Span & { role: Role })[], label: string, role: Role): Span | undefined {
  for (const tag of tags) if (tag.role === role && (tag.label === label || label === ANY_FIELD)) return tag;
  return undefined;
}

function recordsOf(model: ModelBase, tallies: readonly Tally[]): PatternRecord[] {
  // Each field numbers its own, so that the numbers can't tie one field's words to another's in an example.
  const groups = new Map<string, Map<number, number>>();
  return tallies.map(({ fires, tagged, examples, places }, index) => {
    const { label, weight } = model.patterns[index]!;
    const right = weight > 0 ? tagged : fires - tagged;
    if (weight <= 0 || right === 0) return { fires, right };
    const own = groups.get(label) ?? groups.set(label, new Map()).get(label)!;
    return { fires, right, examples, group: own.get(places) ?? own.set(places, own.size).size - 1 };
  });
}

/** The model with a record for each pattern. */
export function withRecords<M extends ModelBase>(
  model: M,
  examples: readonly TaggedDocument[],
  knowledge: Knowledge | undefined,
): M {
  const records = recordsOf(model, tally(model, examples, knowledge, 0));
  const patterns = model.patterns.map(({ label, role, weight, pattern }, n) => ({
    label,
    role,
    weight,
    pattern,
    record: records[n]!,
  }));
  return { ...model, patterns };
}

/** One for each of the model's patterns: counted in its whole examples if it has them, and otherwise as stored. */
export function trackRecords(model: ModelBase, knowledge: Knowledge | undefined): TrackRecord[] {
  if (!model.wholeExamples) return model.patterns.map(({ record }) => ({ fires: 0, right: 0, ...record, behind: [] }));
  const tallies = tally(model, model.wholeExamples, knowledge, MOST_BEHIND);
  return recordsOf(model, tallies).map((record, n) => ({ ...record, behind: tallies[n]!.behind }));
}
