import type { EncoderId } from "../../encoder/encoder.js";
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
import { type Digest, findMatches, isSeed, wordsOf } from "./digest.js";
import type { Labelling } from "./labelling.js";
import { labelPile, METHODS, type Problem } from "./methods.js";
import { tally } from "./pattern-table.js";
import { type Cluster, chooseQuestions, findClusters } from "./questions.js";
import { distinctDocuments, findSeeds, type Seeds, UNLABELLED } from "./seeds.js";

export interface TopicLearnOptions extends RuleVerdicts {
  readonly method?: TopicMethod | undefined;
  /** How `cotrain` and `bootstrap` choose their rules. */
  readonly criterion?: Criterion | undefined;
  /** Every document has one of the topics. By default any number of them may have none. */
  readonly closed?: boolean | undefined;
  /** The documents that these match are seeds too. */
  readonly seedRules?: readonly SeedRule[] | undefined;
  /** The encoder that gave the documents their `vector`. The default method then learns from those too. */
  readonly encoder?: EncoderId | undefined;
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
  return new TopicLearner(documents, options).model;
}

/** A pile with its seeds: the model that they give, and what to ask the user next. */
export class TopicLearner {
  readonly #documents: readonly Digest[];
  readonly #options: TopicLearnOptions;
  readonly #method: TopicMethod;
  readonly #problem: Problem;
  #labelling: Labelling | undefined;
  #model: TopicModel | undefined;

  /** An `earlier` learner of the same texts saves the work that does not depend on the seeds. */
  constructor(documents: readonly Digest[], options: TopicLearnOptions = {}, earlier?: TopicLearner) {
    const { closed = false, seedRules = [], rejected = [], seed = 0, encoder } = options;
    this.#documents = distinctDocuments(documents);
    this.#options = options;
    this.#method = oneOf("method", TOPIC_METHODS, options.method);
    const criterion = oneOf("criterion", CRITERIA, options.criterion);
    const seeds = findSeeds(this.#documents, seedRules, rejected);
    if (closed && seeds.topics.length === 1) {
      const problem = `"${seeds.topics[0]}" is the only topic, so in a closed pile every document would get it.`;
      throw new InputError("one-closed-topic", {
        problem,
        fix: "Add seeds of other topics, or do not call the pile closed.",
      });
    }
    const known = earlier === undefined ? undefined : earlier.#problem.corpus;
    const corpus = known?.isOf(this.#documents, seed, encoder, closed)
      ? known
      : new Corpus(this.#documents, seed, encoder, closed);
    this.#problem = { corpus, seeds, closed, criterion, rejected };
  }

  get model(): TopicModel {
    this.#model ??= this.#learn();
    return this.#model;
  }

  /** The ids of the documents whose topic is most worth asking, the best first. */
  suggest(count: number): string[] {
    return chooseQuestions(this.#problem, this.#labelled(), count).map((document) => this.#documents[document]!.id);
  }

  /** The pile's clusters that no seed accounts for, for the user to name or dismiss. */
  clusters(): Cluster[] {
    return findClusters(this.#problem, this.#labelled(), this.#documents);
  }

  #labelled(): Labelling {
    this.#labelling ??= labelPile(this.#problem);
    return this.#labelling;
  }

  #learn(): TopicModel {
    const [documents, method] = [this.#documents, this.#method];
    const { seeds, closed, criterion, rejected } = this.#problem;
    const { topics } = seeds;
    if (topics.length === 0)
      throw new InputError("no-seeds", {
        problem: "No document has a topic.",
        fix: "Give a few seeds for each topic.",
      });
    const { labels, view, words, choices, table, dimensions } = METHODS[method](this.#problem, () => this.#labelled());
    const describe = ({ topic, pattern }: BareRule, matched: Int32Array): TopicRule => {
      const { right, labelled } = tally(matched, labels, topics.indexOf(topic));
      if (labelled === 0) return { topic, pattern };
      return { topic, pattern, precision: Math.round((1000 * right) / labelled) / 1000, coverage: matched.length };
    };
    // A word that only one untagged document has could give that document away.
    const seedWords = new Set(documents.filter(isSeed).flatMap((seed) => wordsOf(seed, view?.stemmed)));
    const model: TopicModel = {
      method,
      ...(method === "combined" ? {} : { criterion }),
      closed,
      topics,
      documents: documents.length,
      seeds: recordSeeds(documents, seeds),
      rules: choices.map(({ pattern, topic, supporting }) => ({
        ...describe({ topic: topics[topic]!, pattern: table.print(pattern) }, table.occurrences[pattern]!.documents),
        ...(supporting && { supporting }),
      })),
      ...(view?.stemmed && { stemmed: true }),
      words: words.filter(([word]) => view!.frequencies.get(word)! > 1 || seedWords.has(word)),
      ...(dimensions && { encoder: this.#options.encoder, dimensions }),
    };
    const given = [...(this.#options.seedRules ?? []), ...(this.#options.accepted ?? [])];
    const accepted = findMatches(given, documents).map((found, at) =>
      describe(given[at]!, Int32Array.from(found.keys())),
    );
    return withVerdicts(model, { accepted, rejected });
  }
}

/** The record of a seed's first topic stands before those of its others. */
function recordSeeds(documents: readonly Digest[], { topics, labels }: Seeds): SeedRecord[] {
  return documents.flatMap((document, at) => {
    if (!isSeed(document) || labels[at] === UNLABELLED) return [];
    const own = new Set([topics[labels[at]!] ?? null, ...document.labels.toSorted(compareText)]);
    return Array.from(own, (topic) => ({ topic, fingerprint: document.fingerprint }));
  });
}

function oneOf<Name extends string>(what: string, names: readonly Name[], name: Name = names[0]!): Name {
  if (names.includes(name)) return name;
  throw new InputError(`unknown-${what}`, { problem: `"${name}" is not a ${what}.`, fix: `Use ${names.join(", ")}.` });
}
