import { seededRandom } from "../../numeric/random.js";
import { type BareRule, printRule, type WordRow } from "../model.js";
import type { Criterion, TopicMethod } from "../names.js";
import { fitWordWeights } from "./classifiers.js";
import type { Corpus } from "./corpus.js";
import { bootstrap, cotrain, DecisionList } from "./cotrain.js";
import type { Labelling } from "./extent.js";
import { labelClosed, labelOpen } from "./labelling.js";
import type { Choice, IsRejected, PatternTable } from "./pattern-table.js";
import { chooseSignatureRules, findCandidates, markSupporting } from "./rule-selection.js";
import type { Seeds } from "./seeds.js";

export interface Problem {
  readonly corpus: Corpus;
  readonly seeds: Seeds;
  readonly closed: boolean;
  readonly criterion: Criterion;
  readonly rejected: readonly BareRule[];
}

export interface Solution {
  /** What the method makes of each document. */
  readonly labels: Int32Array;
  readonly words: readonly WordRow[];
  /** The decision list, as patterns of `table`. */
  readonly choices: readonly Choice[];
  readonly table: PatternTable;
}

export const METHODS: Readonly<Record<TopicMethod, (problem: Problem) => Solution>> = {
  combined(problem: Problem): Solution {
    const { corpus, seeds } = problem;
    const table = corpus.allPatterns;
    const topicCount = seeds.topics.length;
    const labelling = labelByWords(problem);
    const { labels } = labelling;
    const words = fitWordWeights(corpus.words, labels, topicCount);
    const isRejected = rejection(problem, table);
    const candidates = findCandidates(table, labelling, words, topicCount).filter((choice) => !isRejected(choice));
    const choices = markSupporting(chooseSignatureRules(candidates, table, labels), table, labels, topicCount);
    return { labels, words, choices, table };
  },

  cotrain(problem: Problem): Solution {
    const { corpus, seeds, closed } = problem;
    const list = emptyList(problem);
    const labels = cotrain(list, corpus.words.counts, fixedLabels(problem), seeds.topics.length + (closed ? 0 : 1));
    const words = fitWordWeights(corpus.words, labels, seeds.topics.length);
    return { labels, words, choices: list.rules, table: corpus.clausePatterns };
  },

  bootstrap(problem: Problem): Solution {
    const list = emptyList(problem);
    const labels = bootstrap(list, fixedLabels(problem));
    return { labels, words: [], choices: list.rules, table: problem.corpus.clausePatterns };
  },
};

function labelByWords({ corpus: { words, graph, seed }, seeds, closed }: Problem): Labelling {
  return closed ? labelClosed(words.weights, graph, seeds) : labelOpen(words.weights, graph, seeds, seededRandom(seed));
}

/** The paper knows only closed piles. In an open one, the background documents are seeds of a class without rules. */
function fixedLabels(problem: Problem): Int32Array {
  const { topics, labels } = problem.seeds;
  if (problem.closed) return labels;
  return labelByWords(problem).labels.map((label, document) => (label === topics.length ? label : labels[document]!));
}

function emptyList(problem: Problem): DecisionList {
  const table = problem.corpus.clausePatterns;
  return new DecisionList(table, problem.seeds.topics.length, problem.criterion, rejection(problem, table));
}

function rejection({ seeds, rejected }: Problem, table: PatternTable): IsRejected {
  const unwanted = new Set(rejected.map(printRule));
  return ({ pattern, topic }) =>
    unwanted.size > 0 && unwanted.has(printRule({ topic: seeds.topics[topic]!, pattern: table.print(pattern) }));
}
