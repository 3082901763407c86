import { compareText } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { fold } from "../../text/vocabulary.js";
import { printRule } from "../model.js";
import { RuleIndex, type SeedRule } from "../rules.js";
import { type Digest, rulesMatching } from "./digest.js";

/** The label of a document whose topic is not known. Topics count from 0, and the number after the last means none. */
export const UNLABELLED = -1;

const MOST_TOPICS = 500;

/** What is known before learning. */
export interface Seeds {
  readonly topics: readonly string[];
  /** For each document, the number of its topic, or `UNLABELLED`. */
  readonly labels: Int32Array;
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
    byText.set(document.fingerprint, { ...first, labels: [...new Set([...first.labels, ...document.labels])] });
  }
  return [...byText.values()];
}

/** A document with several topics is a seed for the one that has the fewest. Seed rules label the other documents. */
export function findSeeds(documents: readonly Digest[], rules: readonly SeedRule[]): Seeds {
  const byRules = topicsByRules(documents, rules);
  const candidates = documents.map(({ labels, words }, document) =>
    labels.length > 0 ? (words ? labels : []) : byRules[document]!,
  );
  const named = [...documents.flatMap(({ labels }) => labels), ...rules.map(({ topic }) => topic)];
  const topics = [...new Set(named)].sort(compareText);
  checkTopicCount(topics.length);
  checkSpellings(topics);
  const offered = topics.map((topic) => candidates.filter((labels) => labels.includes(topic)).length);
  const taken = topics.map(() => 0);
  const labels = Int32Array.from(candidates, (names) => {
    const choices = names.map((name) => topics.indexOf(name));
    const rarest = (a: number, b: number): number => offered[a]! - offered[b]! || taken[a]! - taken[b]! || a - b;
    const [topic = UNLABELLED] = choices.sort((a, b) => Math.sign(taken[a]!) - Math.sign(taken[b]!) || rarest(a, b));
    if (topic !== UNLABELLED) taken[topic]!++;
    return topic;
  });
  const bare = topics.find((_, topic) => taken[topic] === 0);
  if (bare === undefined) return { topics, labels };
  throw new InputError("topic-without-seeds", {
    problem: `The topic "${bare}" has no seeds: its documents have no words, or are seeds of other topics.`,
    fix: "Give it a few documents of its own.",
  });
}

/** For each topic, its documents. */
export function membersOf({ topics, labels }: Seeds): number[][] {
  const members = topics.map((): number[] => []);
  labels.forEach((topic, document) => void members[topic]?.push(document));
  return members;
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
  if (count === 0) {
    throw new InputError("no-seeds", { problem: "No document has a topic.", fix: "Give a few seeds for each topic." });
  }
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
