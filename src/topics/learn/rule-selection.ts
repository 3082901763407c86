import { countEach, indexOfGreatest, sum } from "../../numeric/arrays.js";
import { modelWord, type TopicModel, topicWeight } from "../model.js";
import { headOf, isNounPattern, printPattern, roleOf } from "../pattern.js";
import type { Labelling } from "./labelling.js";
import { backgroundShare, type Choice, likelyMajority, type PatternTable, tally } from "./pattern-table.js";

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
  { labels, remoteness }: Pick<Labelling, "labels" | "remoteness">,
  model: Pick<TopicModel, "words" | "stemmed">,
  topicCount: number,
): Candidate[] {
  const sizes = countEach(labels);
  const { lowest, highest } = LEAST_PRECISION;
  const bar = Math.min(highest, Math.max(lowest, backgroundShare(labels, topicCount)));
  const rows = new Map(model.words.map((row) => [row[0], row]));
  const telling = (word: string, topic: number): number =>
    rows.has(word) ? Math.min(1, Math.max(0, topicWeight(rows.get(word)!, topic))) : 0;
  return table.occurrences.flatMap(({ documents }, pattern): Candidate | [] => {
    const topic = likelyMajority(documents, labels);
    const { right, labelled } = tally(documents, labels, topic);
    if (topic >= topicCount || right / (labelled + DOUBT) < bar) return [];
    const distances = Array.from(documents, (document) =>
      labels[document] === topic ? (remoteness?.[document] ?? 0) : 0,
    );
    // Two imagined documents halfway out keep a rare pattern from being judged on too little.
    if ((sum(distances) + 1) / (right + 2) > MOST_REMOTENESS) return [];
    const elements = table.elementsOf(pattern);
    const heads = elements.map((element) => modelWord(model, headOf(element)));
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

const MOST_RULES_PER_TOPIC = 1000;
/** What a pattern's appeal loses for each earlier rule of its topic with the same key word, up to a limit. */
const REPEAT_COST = 0.02;
const MOST_REPEATS = 8;
/** What a match counts for in a sentence that an earlier rule has taken. A variant still helps on unseen text. */
const CLAIMED_WORTH = 0.1;
const BAR_STEP = 0.01;

/**
 * The default's decision list: greedily, the pattern with the best smoothed precision. Sentences that an earlier rule
 * has matched count for little, so the variants of a chosen rule sink.
 */
export function chooseSignatureRules(
  candidates: readonly Candidate[],
  table: PatternTable,
  labels: Int32Array,
): Choice[] {
  const list = new SignatureList(table, labels);
  // A score can only fall as rules are chosen, so a stale one is an upper bound.
  let waiting = candidates.map((candidate) => ({ candidate, score: list.score(candidate) }));
  // Lowering a bar by small steps does the work of a priority queue.
  for (let bar = 1; bar > BAR_STEP; bar -= BAR_STEP) {
    for (const contender of waiting.filter(({ score }) => score >= bar).sort((a, b) => b.score - a.score)) {
      contender.score = list.score(contender.candidate);
      if (contender.score < bar) continue;
      contender.score = 0;
      list.add(contender.candidate);
    }
    waiting = waiting.filter(({ score }) => score > 0);
  }
  return list.rules;
}

/** The rules so far, and what they have used up. */
class SignatureList {
  readonly rules: Choice[] = [];
  readonly #patterns = new Set<string>();
  /** For each topic, how many rules it has, and how many with each key word. */
  readonly #topics: { size: number; readonly repeats: Map<string, number> }[] = [];
  /** Apart, since a sentence's noun phrase must not crowd out its clause, which is the one that makes an event. */
  readonly #claimed: { readonly byClauses: Uint8Array; readonly byNouns: Uint8Array };

  constructor(
    private readonly table: PatternTable,
    private readonly labels: Int32Array,
  ) {
    const { length } = table.sentences;
    this.#claimed = { byClauses: new Uint8Array(length), byNouns: new Uint8Array(length) };
  }

  /** appeal · support / (support + against), were the candidate to come next. */
  score(candidate: Candidate): number {
    const { topic, right, against, appeal, keyWord } = candidate;
    const { size = 0, repeats } = this.#topics[topic] ?? {};
    if (size >= MOST_RULES_PER_TOPIC) return 0;
    const fresh = this.#unclaimedSentences(candidate).length;
    const support = fresh + CLAIMED_WORTH * (right - fresh);
    const worth = appeal - REPEAT_COST * Math.min(repeats?.get(keyWord) ?? 0, MOST_REPEATS);
    return (worth * support) / (support + against);
  }

  add(candidate: Candidate): void {
    const { pattern, topic, elements, keyWord } = candidate;
    // Behind a rule that has two of its three elements, it could never be the first to match.
    if (elements.some((_, left) => this.#patterns.has(printPattern(elements.toSpliced(left, 1))))) return;
    this.#patterns.add(printPattern(elements));
    const claimed = this.#claimedFor(candidate);
    for (const sentence of this.#unclaimedSentences(candidate)) claimed[sentence] = 1;
    this.#topics[topic] ??= { size: 0, repeats: new Map() };
    const used = this.#topics[topic];
    used.size++;
    used.repeats.set(keyWord, (used.repeats.get(keyWord) ?? 0) + 1);
    this.rules.push({ pattern, topic });
  }

  #claimedFor({ elements }: Candidate): Uint8Array {
    return isNounPattern(elements) ? this.#claimed.byNouns : this.#claimed.byClauses;
  }

  #unclaimedSentences(candidate: Candidate): Int32Array {
    const claimed = this.#claimedFor(candidate);
    const { documents, sentences } = this.table.occurrences[candidate.pattern]!;
    return sentences.filter((sentence, at) => !claimed[sentence] && this.labels[documents[at]!] === candidate.topic);
  }
}

/** How much a rule's expected gain counts, beside that seen in the pile. Tuned on twelve topics of four corpora. */
const EXPECTED_SHARE = 2 / 3;

/**
 * Marks the rules that should not label a document on their own. Once earlier rules have found most of a topic, what a
 * further one brings in is mostly its mistakes, and hundreds of precise rules add up to an imprecise list. So a rule
 * decides only if it gains as many documents of its topic as of none. Where no document has none, every rule decides.
 */
export function markSupporting(
  choices: readonly Choice[],
  table: PatternTable,
  labels: Int32Array,
  topicCount: number,
): Choice[] {
  const sizes = countEach(labels);
  const imaginedLoss = backgroundShare(labels, topicCount);
  const isDecided = new Uint8Array(labels.length);
  const unfound = new Map(sizes);
  return choices.map((choice) => {
    const { topic } = choice;
    const { documents } = table.occurrences[choice.pattern]!;
    const fresh = documents.filter((document) => !isDecided[document]);
    const seen = tally(fresh, labels, topic).right;
    const expected = (tally(documents, labels, topic).right * unfound.get(topic)!) / sizes.get(topic)!;
    const gain = EXPECTED_SHARE * expected + (1 - EXPECTED_SHARE) * seen;
    if (gain < tally(fresh, labels, topicCount).right + imaginedLoss) return { ...choice, supporting: true };
    for (const document of fresh) isDecided[document] = 1;
    unfound.set(topic, unfound.get(topic)! - seen);
    return choice;
  });
}
