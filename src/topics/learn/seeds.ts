import { compareText } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { fold } from "../../text/vocabulary.js";
import { type BareRule, printRule } from "../model.js";
import { RuleIndex, type SeedRule } from "../rules.js";
import { type Digest, findMatches, isSeed, rulesMatching } from "./digest.js";

/** The label of a document whose topic is not known. Topics count from 0, and the number after the last means none. */
export const UNLABELLED = -1;

const MOST_TOPICS = 500;

/** What is known before learning. */
export interface Seeds {
  readonly topics: readonly string[];
  /** For each document, the number of its one topic, of none, or `UNLABELLED`. */
  readonly labels: Int32Array;
  /** For each topic, all the documents that are known to have it. */
  readonly members: readonly (readonly number[])[];
  /** For each topic, from 0 to 1, how much speaks against each document that anything speaks against. */
  readonly against: readonly ReadonlyMap<number, number>[];
}

/**
 * One document for each text, in an order that does not depend on the input's. Copies would be each other's nearest
 * neighbours, and would make a rare phrase look like a pattern.
 */
export function distinctDocuments(documents: readonly Digest[]): Digest[] {
  const byText = new Map<string, Digest>();
  const ordered = documents.toSorted(
    (a, b) => compareText(a.fingerprint, b.fingerprint) || b.labels.length - a.labels.length || compareText(a.id, b.id),
  );
  for (const document of ordered) {
    const first = byText.get(document.fingerprint) ?? document;
    const labels = [...new Set([...first.labels, ...document.labels])];
    byText.set(document.fingerprint, { ...first, labels, none: labels.length === 0 && (first.none || document.none) });
  }
  return [...byText.values()];
}

/** Where one label is needed, a seed with several topics gets the rarest. Seed rules label the other documents. */
export function findSeeds(
  documents: readonly Digest[],
  rules: readonly SeedRule[],
  rejected: readonly BareRule[],
): Seeds {
  const byRules = topicsByRules(documents, rules);
  const candidates = documents.map((document, at) =>
    isSeed(document) ? (document.words || document.stems ? document.labels : []) : byRules[at]!,
  );
  const named = [...documents.flatMap(({ labels }) => labels), ...rules.map(({ topic }) => topic)];
  const topics = [...new Set(named)].sort(compareText);
  checkTopicCount(topics.length);
  checkSpellings(topics);
  const members = topics.map((topic) => [...candidates.keys()].filter((at) => candidates[at]!.includes(topic)));
  const offered = members.map(({ length }) => length);
  const taken = topics.map(() => 0);
  const labels = Int32Array.from(candidates, (names, document) => {
    if (documents[document]!.none) return topics.length;
    const choices = names.map((name) => topics.indexOf(name));
    const rarest = (a: number, b: number): number => offered[a]! - offered[b]! || taken[a]! - taken[b]! || a - b;
    const [topic = UNLABELLED] = choices.sort((a, b) => Math.sign(taken[a]!) - Math.sign(taken[b]!) || rarest(a, b));
    if (topic !== UNLABELLED) taken[topic]!++;
    return topic;
  });
  const bare = topics.find((_, topic) => taken[topic] === 0);
  if (bare === undefined)
    return { topics, labels, members, against: findAgainst(documents, topics, members, rejected) };
  throw new InputError("topic-without-seeds", {
    problem: `The topic "${bare}" has no seeds: its documents have no words, or are seeds of other topics.`,
    fix: "Give it a few documents of its own.",
  });
}

/** A rejected rule speaks as loudly as this many seeds without the topic would, shared among its documents. */
const REJECTION_WEIGHT = 5;
/** Rules are also rejected for reading badly, so it takes two to deny a document its topic outright. */
const MOST_SAY = 0.35;

/**
 * A seed speaks against the topics that it lacks, and a rejected rule against its documents. But a rule that matches the
 * topic's own seeds was probably rejected for its wording, so each such match halves its say.
 */
function findAgainst(
  documents: readonly Digest[],
  topics: readonly string[],
  members: readonly (readonly number[])[],
  rejected: readonly BareRule[],
): Map<number, number>[] {
  const seeds = [...documents.keys()].filter((at) => isSeed(documents[at]!));
  const matches = findMatches(rejected, documents);
  return topics.map((topic, number) => {
    const against = new Map(seeds.map((seed) => [seed, 1]));
    matches.forEach((found, rule) => {
      if (rejected[rule]!.topic !== topic) return;
      const say =
        Math.min(MOST_SAY, REJECTION_WEIGHT / found.size) /
        2 ** members[number]!.filter((seed) => found.has(seed)).length;
      for (const document of found.keys()) against.set(document, Math.min(1, (against.get(document) ?? 0) + say));
    });
    for (const seed of members[number]!) against.delete(seed);
    return against;
  });
}

function topicsByRules(documents: readonly Digest[], rules: readonly SeedRule[]): string[][] {
  if (rules.length === 0) return documents.map(() => []);
  const index = new RuleIndex(rules);
  const matched = documents.map(({ sentences }) => rulesMatching(sentences, index));
  const used = new Set(matched.flat());
  const idle = rules.find((_, rule) => !used.has(rule));
  if (!idle) return matched.map((places) => [...new Set(places.map((rule) => rules[rule]!.topic))]);
  throw new InputError("seed-rule-matches-nothing", {
    file: idle.file,
    line: idle.line,
    problem: `The seed rule "${printRule(idle)}" matches nothing in the documents.`,
    fix: "Write words in their base form (buy, not bought) and names as their class (ORG), or use fewer elements.",
  });
}

function checkTopicCount(count: number): void {
  if (count > MOST_TOPICS) {
    throw new InputError("too-many-topics", {
      problem: `The seeds name ${count} topics, and the limit is ${MOST_TOPICS}.`,
      fix: "Check that the topics come from the right column, or learn them in groups.",
    });
  }
}

/** Two spellings of one topic would compete for its documents. */
function checkSpellings(topics: readonly string[]): void {
  const spellings = new Map(topics.map((topic) => [fold(topic), topic]));
  const other = topics.find((topic) => spellings.get(fold(topic)) !== topic);
  if (other === undefined) return;
  throw new InputError("topic-spelt-twice", {
    problem: `The seeds name both "${other}" and "${spellings.get(fold(other))}", which differ only in letter case.`,
    fix: "Spell the topic in one way, or give two topics different names.",
  });
}
