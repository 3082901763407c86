import { toHundredths } from "../../numeric/arrays.js";
import { Matrix, SparseMatrix } from "../../numeric/matrix.js";
import type { BareRule, TopicModel, WordRow } from "../model.js";
import type { Criterion, TopicMethod } from "../names.js";
import { RuleIndex } from "../rules.js";
import { ridgeRegression, wordRows } from "./classifiers.js";
import type { Corpus, WordView } from "./corpus.js";
import { bootstrap, cotrain, DecisionList } from "./cotrain.js";
import { framesOf } from "./digest.js";
import { type Labelling, labelClosed, labelOpen } from "./labelling.js";
import type { Choice, IsRejected, PatternTable } from "./pattern-table.js";
import { chooseSignatureRules, findCandidates, markSupporting } from "./rule-selection.js";
import { type Seeds, UNLABELLED } from "./seeds.js";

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
  readonly view?: WordView;
  readonly words: readonly WordRow[];
  readonly dimensions?: TopicModel["dimensions"];
  /** The decision list, as patterns of `table`. */
  readonly choices: readonly Choice[];
  readonly table: PatternTable;
}

/** Dense columns make the fit slower to converge. */
const STEPS_WITH_VECTORS = 16;

/** `labelled` gives `labelPile` of the problem, which is worked out at most once. */
type Method = (problem: Problem, labelled: () => Labelling) => Solution;

export const METHODS: Readonly<Record<TopicMethod, Method>> = {
  combined(problem: Problem, labelled: () => Labelling): Solution {
    const { corpus, seeds } = problem;
    const table = corpus.allPatterns;
    const topicCount = seeds.topics.length;
    const labelling = labelled();
    const { labels, targets, emphasis } = labelling;
    const view = corpus.words;
    const { features, vectors } = corpus;
    const weights = ridgeRegression(features, targets, { emphasis, steps: vectors ? STEPS_WITH_VECTORS : undefined });
    const words = wordRows(view, weights);
    const isRejected = rejection(problem, table);
    const candidates = findCandidates(table, labelling, { words, stemmed: view.stemmed }, topicCount).filter(
      (choice) => !isRejected(choice),
    );
    const choices = markSupporting(chooseSignatureRules(candidates, table, labels), table, labels, topicCount);
    return { labels, view, words, choices, table, dimensions: vectors && dimensionRows(vectors, weights, labelling) };
  },

  cotrain(problem: Problem, labelled: () => Labelling): Solution {
    const { corpus, seeds, closed } = problem;
    const list = emptyList(problem);
    const view = corpus.lemmas;
    const labels = cotrain(list, view.counts, fixedLabels(problem, labelled), seeds.topics.length + (closed ? 0 : 1));
    const words = wordRows(view, ridgeRegression(view.weights, Matrix.ofLabels(labels, seeds.topics.length)));
    return { labels, view, words, choices: list.rules, table: corpus.clausePatterns };
  },

  bootstrap(problem: Problem, labelled: () => Labelling): Solution {
    const list = emptyList(problem);
    const labels = bootstrap(list, fixedLabels(problem, labelled));
    return { labels, words: [], choices: list.rules, table: problem.corpus.clausePatterns };
  },
};

/** `beside` is the fit to words and vectors together, in which the vectors' rows come last. */
function dimensionRows(vectors: Matrix, beside: Matrix, { targets, emphasis }: Labelling): number[][] {
  const inputs = SparseMatrix.ofRows(vectors.rows, 0, () => new Map()).beside(vectors);
  const alone = ridgeRegression(inputs, targets, { emphasis, steps: STEPS_WITH_VECTORS });
  return Array.from({ length: alone.rows }, (_, row) =>
    [...beside.row(beside.rows - alone.rows + row), ...alone.row(row)].map(toHundredths),
  );
}

export function labelPile({ corpus, seeds, closed }: Problem): Labelling {
  const { labels, topics } = seeds;
  if (topics.length === 0)
    return {
      labels: labels.map(() => 0),
      targets: new Matrix(labels.length, 0),
      doubts: new Float32Array(labels.length).fill(1),
    };
  return (closed ? labelClosed : labelOpen)(corpus, seeds);
}

/** The paper knows only closed piles. In an open one, the background documents are seeds of a class without rules. */
function fixedLabels(problem: Problem, labelled: () => Labelling): Int32Array {
  const { topics, labels } = problem.seeds;
  if (problem.closed) return labels.map((label) => (label === topics.length ? UNLABELLED : label));
  return labelled().labels.map((label, document) => (label === topics.length ? label : labels[document]!));
}

function emptyList(problem: Problem): DecisionList {
  const table = problem.corpus.clausePatterns;
  return new DecisionList(table, problem.seeds.topics.length, problem.criterion, rejection(problem, table));
}

/** A rejected rule takes its near-copies with it: the patterns of whose matches it has at least half too. */
function rejection({ seeds, rejected }: Problem, table: PatternTable): IsRejected {
  if (rejected.length === 0) return () => false;
  const index = new RuleIndex(rejected);
  /** For each sentence, its frames that a rejected rule matches, with that rule's topic. */
  const struck = table.sentences.map((sentence) =>
    framesOf(sentence).flatMap((elements) =>
      index.match(elements).map((rule) => ({ elements, topic: rejected[rule]!.topic })),
    ),
  );
  return ({ pattern, topic }) => {
    const own = table.elementsOf(pattern);
    const { sentences } = table.occurrences[pattern]!;
    const shared = sentences.filter((sentence) =>
      struck[sentence]!.some(
        (frame) => frame.topic === seeds.topics[topic] && own.every((element) => frame.elements.includes(element)),
      ),
    );
    return 2 * shared.length >= sentences.length;
  };
}
