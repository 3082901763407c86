import { countEach } from "../../numeric/arrays.js";
import { Matrix, type SparseMatrix } from "../../numeric/matrix.js";
import type { Criterion } from "../names.js";
import { impose, naiveBayesRound } from "./classifiers.js";
import { type Choice, type IsRejected, likelyMajority, type PatternTable, type Tally, tally } from "./pattern-table.js";
import { UNLABELLED } from "./seeds.js";

const MOST_ROUNDS = 400;
const MOST_EM_ROUNDS = 20;
/** EM has converged when it changes its mind about fewer than this share of the documents. */
const SETTLED = 0.002;

/** The list alone, labelling documents for itself. Gives the last labels. `seeds` never change. */
export function bootstrap(list: DecisionList, seeds: Int32Array): Int32Array {
  return growAlone(list, seeds, seeds, MOST_ROUNDS);
}

/**
 * A round of EM on the words and a round of the list take turns, each learning from the other's labels. Where no rule
 * matches, EM's opinion stands. When EM has converged the list goes on alone.
 */
export function cotrain(list: DecisionList, counts: SparseMatrix, seeds: Int32Array, classes: number): Int32Array {
  let shares = Matrix.ofLabels(seeds, classes);
  let byWords = seeds;
  let round = 0;
  for (let changed = Infinity; round < MOST_EM_ROUNDS && changed > SETTLED * seeds.length; round++) {
    shares = impose(naiveBayesRound(counts, shares), seeds);
    const labels = shares.toLabels();
    changed = labels.filter((label, document) => label !== byWords[document]).length;
    byWords = labels;
    list.grow(byWords);
    impose(shares, overlay(seeds, list.label(byWords)));
  }
  growAlone(list, seeds, shares.toLabels(), MOST_ROUNDS - round);
  return byWords;
}

function growAlone(list: DecisionList, seeds: Int32Array, start: Int32Array, rounds: number): Int32Array {
  let labels = start;
  for (let round = 0; round < rounds && list.grow(labels); round++) {
    labels = overlay(seeds, overlay(list.label(labels), start));
  }
  return labels;
}

function overlay(first: Int32Array, second: Int32Array): Int32Array {
  return first.map((label, document) => (label === UNLABELLED ? second[document]! : label));
}

const RULES_PER_ROUND = 3;

interface Scored extends Choice {
  readonly score: number;
}

/** The paper's cautious learner: a list of rules that grows by a few for each topic in each round. */
export class DecisionList {
  /** In the order of acquisition, and by score within a round. */
  readonly rules: Choice[] = [];
  readonly #used: Uint8Array;

  constructor(
    private readonly table: PatternTable,
    private readonly topicCount: number,
    private readonly criterion: Criterion,
    private readonly isRejected: IsRejected,
  ) {
    this.#used = new Uint8Array(table.occurrences.length);
  }

  /** Adds each topic's best unused patterns, going by these labels, and says whether there were any. */
  grow(labels: Int32Array): boolean {
    const sizes = countEach(labels);
    const total = labels.length - (sizes.get(UNLABELLED) ?? 0);
    const best = Array.from({ length: this.topicCount }, (): Scored[] => []);
    this.table.occurrences.forEach(({ documents }, pattern) => {
      if (this.#used[pattern]) return;
      const topic = likelyMajority(documents, labels);
      const leaders = best[topic];
      if (!leaders) return;
      const { right: a, labelled } = tally(documents, labels, topic);
      const c = sizes.get(topic)! - a;
      const score = criterionScore(this.criterion, { a, b: labelled - a, c, d: total - labelled - c });
      if (score === undefined || score <= (leaders[RULES_PER_ROUND - 1]?.score ?? -Infinity)) return;
      if (this.isRejected({ pattern, topic })) return;
      best[topic] = [...leaders, { pattern, topic, score }].sort(byScore).slice(0, RULES_PER_ROUND);
    });
    const added = best.flat().sort(byScore);
    for (const { pattern, topic } of added) {
      this.#used[pattern] = 1;
      this.rules.push({ pattern, topic });
    }
    return added.length > 0;
  }

  /** Labels each document by its strongest rule, with strengths measured on `labels`. */
  label(labels: Int32Array): Int32Array {
    const decided = new Int32Array(labels.length).fill(UNLABELLED);
    const strongest = new Float64Array(labels.length);
    for (const { pattern, topic } of this.rules) {
      const { documents } = this.table.occurrences[pattern]!;
      const own = strength(tally(documents, labels, topic), this.topicCount);
      for (const document of documents) {
        if (own <= strongest[document]!) continue;
        strongest[document] = own;
        decided[document] = topic;
      }
    }
    return decided;
  }
}

function byScore(a: Scored, b: Scored): number {
  return b.score - a.score;
}

/** The labelled documents, by whether they have a pattern and a topic. */
export interface TwoWayTable {
  /** Both. */
  readonly a: number;
  /** The pattern without the topic. */
  readonly b: number;
  /** The topic without the pattern. */
  readonly c: number;
  /** Neither. */
  readonly d: number;
}

interface Definition {
  /** A pattern's precision must be above this. */
  readonly threshold: number;
  readonly score: (table: TwoWayTable, n: number) => number;
}

/** Surdeanu, Turmo and Ageno (2006), section 2.4. */
const DEFINITIONS: Readonly<Record<Criterion, Definition>> = {
  collins: { threshold: 0.95, score: ({ a, b }) => a + b },
  riloff: { threshold: 0.5, score: ({ a, b }) => (a / (a + b)) * Math.log(a) },
  chi2: {
    threshold: 0.5,
    score: ({ a, b, c, d }, n) => (n * (a * d - c * b) ** 2) / ((a + c) * (b + d) * (a + b) * (c + d) || 1),
  },
  mi: { threshold: 0.5, score: ({ a, b, c }, n) => Math.log((a * n) / ((a + c) * (a + b))) },
};

/** How much the criterion wants the pattern for the topic; undefined if the pattern is not precise enough. */
export function criterionScore(criterion: Criterion, table: TwoWayTable): number | undefined {
  const { threshold, score } = DEFINITIONS[criterion];
  const { a, b, c, d } = table;
  return a / (a + b) > threshold ? score(table, a + b + c + d) : undefined;
}

/** (count(p, y) + ε) / (count(p) + k ε), with ε = 1 and k topics. */
export function strength({ right, labelled }: Tally, topicCount: number): number {
  return (right + 1) / (labelled + topicCount);
}
