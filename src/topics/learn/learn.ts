import { compareText } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import {
  type BareRule,
  type RuleVerdicts,
  type SeedRecord,
  type TopicModel,
  type TopicRule,
  withVerdicts,
} from "../model.js";
import { CRITERIA, type Criterion, TOPIC_METHODS, type TopicMethod } from "../names.js";
import type { SeedRule } from "../rules.js";
import { Corpus } from "./corpus.js";
import { type Digest, findMatches } from "./digest.js";
import { METHODS } from "./methods.js";
import { tally } from "./pattern-table.js";
import { distinctDocuments, findSeeds, type Seeds, UNLABELLED } from "./seeds.js";

export interface TopicLearnOptions extends RuleVerdicts {
  readonly method?: TopicMethod | undefined;
  /** How `cotrain` and `bootstrap` choose their rules. */
  readonly criterion?: Criterion | undefined;
  /** Every document has one of the topics. By default any number of them may have none. */
  readonly closed?: boolean | undefined;
  /** The documents that these match are seeds too. */
  readonly seedRules?: readonly SeedRule[] | undefined;
  /** The same documents and seed give the same model, in whatever order they come. */
  readonly seed?: number | undefined;
}

/**
 * Learns from a pile in which a few documents, the seeds, have labels.
 *
 * @example
 * const pile = documents.map(({ id, text, labels }) => digest(id, english.parse(text), labels));
 * learnTopics(pile).rules[0]; // { topic: "acq", pattern: "v(acquire) o(ORG)", precision: 0.98, coverage: 212, … }
 */
export function learnTopics(documents: readonly Digest[], options: TopicLearnOptions = {}): TopicModel {
  return learnFromCorpus(new Corpus(distinctDocuments(documents), options.seed ?? 0), options);
}

export function learnFromCorpus(corpus: Corpus, options: TopicLearnOptions): TopicModel {
  const { closed = false, seedRules = [], rejected = [] } = options;
  const method = oneOf("method", TOPIC_METHODS, options.method);
  const criterion = oneOf("criterion", CRITERIA, options.criterion);
  const seeds = findSeeds(corpus.documents, seedRules);
  const { topics } = seeds;
  if (closed && topics.length === 1) {
    const problem = `"${topics[0]}" is the only topic, so in a closed pile every document would get it.`;
    throw new InputError("one-closed-topic", {
      problem,
      fix: "Add seeds of other topics, or do not call the pile closed.",
    });
  }

  const { labels, words, choices, table } = METHODS[method]({ corpus, seeds, closed, criterion, rejected });
  const outcome = { topics, labels };
  const given = [...seedRules, ...(options.accepted ?? [])].filter(({ topic }) => topics.includes(topic));
  const model: TopicModel = {
    method,
    ...(method === "combined" ? {} : { criterion }),
    closed,
    topics,
    documents: corpus.documents.length,
    seeds: recordSeeds(corpus.documents, seeds),
    rules: choices.map(({ pattern, topic, supporting }) => ({
      ...describe(
        { topic: topics[topic]!, pattern: table.print(pattern) },
        table.occurrences[pattern]!.documents,
        outcome,
      ),
      ...(supporting && { supporting }),
    })),
    words: words.filter(([word]) => corpus.words.shareable.has(word)),
  };
  const accepted = findMatches(given, corpus.documents).map((found, at) =>
    describe(given[at]!, Int32Array.from(found.keys()), outcome),
  );
  return withVerdicts(model, { accepted, rejected });
}

function recordSeeds(documents: readonly Digest[], { topics, labels }: Seeds): SeedRecord[] {
  return documents
    .flatMap(({ fingerprint, labels: named }, document) =>
      named.length > 0 && labels[document] !== UNLABELLED ? { topic: topics[labels[document]!]!, fingerprint } : [],
    )
    .sort((a, b) => compareText(a.topic, b.topic) || compareText(a.fingerprint, b.fingerprint));
}

function oneOf<Name extends string>(what: string, names: readonly Name[], name: Name = names[0]!): Name {
  if (names.includes(name)) return name;
  throw new InputError(`unknown-${what}`, { problem: `"${name}" is not a ${what}.`, fix: `Use ${names.join(", ")}.` });
}

/** Adds precision and coverage to a rule that matches these documents. `outcome` holds the labels that learning ended with. */
function describe({ topic, pattern }: BareRule, documents: Int32Array, { topics, labels }: Seeds): TopicRule {
  const { right, labelled } = tally(documents, labels, topics.indexOf(topic));
  if (labelled === 0) return { topic, pattern };
  return { topic, pattern, precision: Math.round((1000 * right) / labelled) / 1000, coverage: documents.length };
}
