import { indexOfGreatest } from "../../chances.js";
import { countEach } from "../../count-each.js";
import type { WordRow } from "../../model.js";
import { headOf, isNounPattern, printPattern, roleOf } from "../../pattern.js";
import type { PatternTable } from "./pattern-table.js";
import { type Choice, type IsRejected, likelyMajority, tally } from "./tally.js";

// Tuned on two news corpora, for the list's F1 and by reading each topic's first twenty rules.
/** Every pattern is charged with this many imagined wrong matches, so that two out of two ranks below 18 out of 20. */
const DOUBT = 2;
/** In ranking, it is charged with this share of its topic too: a large topic has more room for accidents. */
const DOUBT_BY_SIZE = 0.005;
/**
 * The bar for smoothed precision. Where every document has a topic, a weak rule beats no answer. Where most have none,
 * those are the documents that reach the end of the list, so the bar rises with their share.
 */
const LEAST_PRECISION = { lowest: 0.5, highest: 0.78 };
/** Imagined documents with topics. They lower the bar in a small pile, where no pattern is frequent. */
const SMALL_PILE = 30;
const MOST_RULES_PER_TOPIC = 1000;
/** What a pattern loses if none of its words speaks of the topic, as in `v(say) io(in filing)`. */
const OFF_TOPIC_COST = 0.25;
/** And if it has neither verb nor noun, as in `s(ORG) o(stake)`. */
const HEADLESS_COST = 0.1;
/** And for each earlier rule with the same key word, up to a limit. */
const REPEAT_COST = 0.02;
const MOST_REPEATS = 8;
/** Of two patterns that are otherwise as good, this prefers the shorter, and the one with the more telling head. */
const TIE_COST = 0.02;
/** What a match counts for in a sentence that an earlier rule has taken. A variant still helps on unseen text. */
const CLAIMED_WORTH = 0.1;
const BAR_STEP = 0.01;

interface Candidate extends Choice {
  readonly elements: readonly string[];
  /** The documents of its topic that it matches. */
  readonly right: number;
  /** The documents of other topics that it matches, and the imagined ones. */
  readonly against: number;
  /** From 0 to 1: how well it reads as a mark of its topic. */
  readonly appeal: number;
  /** Its most telling word, with its topic. */
  readonly key: string;
  /** It can only fall as rules are chosen, so a stale one is an upper bound. 0 once it is chosen. */
  score: number;
}

/**
 * The default's decision list: greedily, the pattern with the best smoothed precision. Sentences that an earlier rule
 * has matched count for little, so the variants of a chosen rule sink.
 */
export function chooseSignatureRules(
  table: PatternTable,
  labels: Int32Array,
  words: readonly WordRow[],
  topicCount: number,
  isRejected: IsRejected,
): Choice[] {
  let candidates = findCandidates(table, labels, words, topicCount).filter((choice) => !isRejected(choice));
  // Apart, since a sentence's noun phrase must not crowd out its clause, which is the one that makes an event.
  const [byClauses, byNouns] = [new Uint8Array(table.sentences.length), new Uint8Array(table.sentences.length)];
  const repeats = new Map<string, number>();
  const taken = new Int32Array(topicCount);
  const chosen = new Set<string>();
  const rules: Choice[] = [];
  const consider = (candidate: Candidate, bar: number): void => {
    const { pattern, topic, elements, right, against, appeal, key } = candidate;
    const claimed = isNounPattern(elements) ? byNouns : byClauses;
    const { documents, sentences } = table.occurrences[pattern]!;
    const fresh = sentences.filter((sentence, at) => !claimed[sentence] && labels[documents[at]!] === topic);
    const support = fresh.length + CLAIMED_WORTH * (right - fresh.length);
    const earlier = repeats.get(key) ?? 0;
    const worth = taken[topic]! < MOST_RULES_PER_TOPIC ? appeal - REPEAT_COST * Math.min(earlier, MOST_REPEATS) : 0;
    candidate.score = (worth * support) / (support + against);
    if (candidate.score < bar) return;
    candidate.score = 0;
    // Behind a rule that has two of its three elements, it could never be the first to match.
    if (elements.some((_, left) => chosen.has(printPattern(elements.toSpliced(left, 1))))) return;
    chosen.add(printPattern(elements));
    for (const sentence of fresh) claimed[sentence] = 1;
    repeats.set(key, earlier + 1);
    taken[topic]!++;
    rules.push({ pattern, topic });
  };
  // Lowering a bar by small steps does the work of a priority queue.
  for (let bar = 1; bar > BAR_STEP; bar -= BAR_STEP) {
    const contenders = candidates.filter(({ score }) => score >= bar).sort((a, b) => b.score - a.score);
    for (const candidate of contenders) consider(candidate, bar);
    candidates = candidates.filter(({ score }) => score > 0);
  }
  return rules;
}

function findCandidates(
  table: PatternTable,
  labels: Int32Array,
  words: readonly WordRow[],
  topicCount: number,
): Candidate[] {
  const sizes = countEach(labels);
  const background = (sizes.get(topicCount) ?? 0) / (labels.length + SMALL_PILE);
  const { lowest, highest } = LEAST_PRECISION;
  const bar = Math.min(highest, Math.max(lowest, background));
  const rows = new Map(words.map((row) => [row[0], row]));
  return table.occurrences.flatMap(({ documents }, pattern): Candidate | [] => {
    const topic = likelyMajority(documents, labels);
    const { right, labelled } = tally(documents, labels, topic);
    if (topic >= topicCount || right / (labelled + DOUBT) < bar) return [];
    const elements = table.elementsOf(pattern);
    const heads = elements.map((element) => headOf(element).split(" ")[0]!);
    const weights = heads.map((head) => Math.min(1, Math.max(0, Number(rows.get(head)?.[2 + topic] ?? 0))));
    const appeal = appealOf(elements, weights);
    const against = labelled - right + DOUBT + DOUBT_BY_SIZE * sizes.get(topic)!;
    const key = `${topic} ${heads[indexOfGreatest(weights)]}`;
    return {
      pattern,
      topic,
      against,
      appeal,
      key,
      elements,
      right,
      score: (appeal * right) / (right + against),
    };
  });
}

/** `weights` say, from 0 to 1, how much the word of each element speaks of the topic. */
function appealOf(elements: readonly string[], weights: readonly number[]): number {
  const head = elements.findIndex((element) => roleOf(element) === "v" || roleOf(element) === "n");
  const headCost = head < 0 ? HEADLESS_COST : TIE_COST * (1 - weights[head]!);
  return 1 - OFF_TOPIC_COST * (1 - Math.max(...weights)) - headCost - TIE_COST * (elements.length - 2);
}
