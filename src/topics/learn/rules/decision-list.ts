import { countEach } from "../../../numeric/arrays.js";
import type { Criterion } from "../../names.js";
import { UNLABELLED } from "../seeds.js";
import { criterionScore, strength } from "./criteria.js";
import type { PatternTable } from "./pattern-table.js";
import { type Choice, type IsRejected, likelyMajority, tally } from "./tally.js";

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
