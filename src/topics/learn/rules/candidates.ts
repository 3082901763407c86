import { countEach, indexOfGreatest, sum } from "../../../numeric/arrays.js";
import { topicWeight, type WordRow } from "../../model.js";
import { firstWord, headOf, roleOf } from "../../pattern.js";
import type { Labelling } from "../words/extent.js";
import type { PatternTable } from "./pattern-table.js";
import { backgroundShare, type Choice, likelyMajority, tally } from "./tally.js";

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
/** A pattern whose documents lie this far out on average mostly marks a neighbouring subject that the topic took in. */
const MOST_REMOTENESS = 0.8;
/** What a pattern loses if none of its words speaks of the topic, as in `v(say) io(in filing)`. */
const OFF_TOPIC_COST = 0.25;
/** And if it has neither verb nor noun, as in `s(ORG) o(stake)`. */
const HEADLESS_COST = 0.1;
/** Of two patterns that are otherwise as good, this prefers the shorter, and the one with the more telling head. */
const TIE_COST = 0.02;

/** A pattern that is good enough to be a rule of the default method. */
export interface Candidate extends Choice {
  readonly elements: readonly string[];
  /** The documents of its topic that it matches. */
  readonly right: number;
  /** The documents of other topics that it matches, and the imagined ones. */
  readonly against: number;
  /** From 0 to 1: how well it reads as a mark of its topic. */
  readonly appeal: number;
  /** Its most telling word. */
  readonly keyWord: string;
}

export function findCandidates(
  table: PatternTable,
  { labels, remoteness }: Labelling,
  words: readonly WordRow[],
  topicCount: number,
): Candidate[] {
  const sizes = countEach(labels);
  const { lowest, highest } = LEAST_PRECISION;
  const bar = Math.min(highest, Math.max(lowest, backgroundShare(labels, topicCount)));
  const rows = new Map(words.map((row) => [row[0], row]));
  const telling = (word: string, topic: number): number =>
    rows.has(word) ? Math.min(1, Math.max(0, topicWeight(rows.get(word)!, topic))) : 0;
  return table.occurrences.flatMap(({ documents }, pattern): Candidate | [] => {
    const topic = likelyMajority(documents, labels);
    const { right, labelled } = tally(documents, labels, topic);
    if (topic >= topicCount || right / (labelled + DOUBT) < bar) return [];
    const distances = Array.from(documents, (document) => (labels[document] === topic ? remoteness[document]! : 0));
    // Two imagined documents halfway out keep a rare pattern from being judged on too little.
    if ((sum(distances) + 1) / (right + 2) > MOST_REMOTENESS) return [];
    const elements = table.elementsOf(pattern);
    const heads = elements.map((element) => firstWord(headOf(element)));
    const weights = heads.map((head) => telling(head, topic));
    const against = labelled - right + DOUBT + DOUBT_BY_SIZE * sizes.get(topic)!;
    const keyWord = heads[indexOfGreatest(weights)]!;
    return { pattern, topic, elements, right, against, appeal: appealOf(elements, weights), keyWord };
  });
}

/** `weights` say, from 0 to 1, how much the word of each element speaks of the topic. */
function appealOf(elements: readonly string[], weights: readonly number[]): number {
  const head = elements.findIndex((element) => roleOf(element) === "v" || roleOf(element) === "n");
  const headCost = head < 0 ? HEADLESS_COST : TIE_COST * (1 - weights[head]!);
  return 1 - OFF_TOPIC_COST * (1 - Math.max(...weights)) - headCost - TIE_COST * (elements.length - 2);
}
