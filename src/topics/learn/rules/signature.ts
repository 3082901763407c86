import { isNounPattern, printPattern } from "../../pattern.js";
import type { Candidate } from "./candidates.js";
import type { PatternTable } from "./pattern-table.js";
import type { Choice } from "./tally.js";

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
