import type { Parse } from "../english/analysis.js";
import { indexOfGreatest } from "../numeric/arrays.js";
import { EventFilter, withoutHeadlineRepeats } from "./event-filter.js";
import { type RuleMatch, type TopicEvent, toEvents } from "./events.js";
import { type Frame, findFrames, sentenceText } from "./frames.js";
import { decides, fingerprintOf, ruleConfidence, type TopicModel } from "./model.js";
import { RuleIndex } from "./rules.js";
import { contentWords, WordScorer } from "./words.js";

export interface TopicLabel {
  /** Null where no topic fits. */
  readonly topic: string | null;
  /** The chance that `topic` is right, null included; but 0 where only rules were asked and none matched. */
  readonly confidence: number;
  /** The pattern of the topic's first rule that matches, if any does. */
  readonly rule: string | null;
  /** Where that rule matches. */
  readonly sentence: string | null;
}

export interface LabelOptions {
  /** Let the first rule that matches decide, supporting rules aside, and use neither words nor seeds. */
  readonly rulesOnly?: boolean | undefined;
}

export interface EventOptions {
  /** Every clause and noun phrase that a rule matches, and not only those that say who did what. */
  readonly all?: boolean | undefined;
}

/**
 * Applies a topic model to documents that it need not have seen.
 *
 * @example
 * new TopicLabeller(model).label(english.parse("Orvel Group bought a stake in Tarnco."));
 * // { topic: "acq", confidence: 0.98, rule: "v(buy) o(stake)", sentence: "Orvel Group bought a stake in Tarnco." }
 */
export class TopicLabeller {
  readonly #model: TopicModel;
  readonly #index: RuleIndex;
  readonly #words: WordScorer;
  readonly #seedTopics: ReadonlyMap<string, string>;
  #filter?: EventFilter;

  constructor(model: TopicModel) {
    this.#model = model;
    this.#index = new RuleIndex(model.rules);
    this.#words = new WordScorer(model);
    this.#seedTopics = new Map(model.seeds.map(({ fingerprint, topic }) => [fingerprint, topic]));
  }

  /** A seed document keeps its topic; then a person's own rule decides; then the words do. */
  label(parse: Parse, { rulesOnly = false }: LabelOptions = {}): TopicLabel {
    const matches = this.#matches(findFrames(parse));
    const { topic, confidence } = rulesOnly ? byRules(matches) : this.#decide(parse, matches);
    const reason = matches.find(({ rule }) => rule.topic === topic);
    return {
      topic,
      confidence: Math.round(1000 * confidence) / 1000,
      rule: reason?.rule.pattern ?? null,
      sentence: reason ? sentenceText(parse, reason.frame.sentence) : null,
    };
  }

  /** Who did what to whom, wherever a rule matches, in reading order. */
  events(parse: Parse, { all = false }: EventOptions = {}): TopicEvent[] {
    const frames = findFrames(parse);
    const matches = this.#matches(frames);
    const byFrame = new Map<Frame, RuleMatch>();
    for (const match of matches) if (!byFrame.has(match.frame)) byFrame.set(match.frame, match);
    const firsts = frames.flatMap((frame) => byFrame.get(frame) ?? []);
    if (all) return toEvents(parse, frames, firsts);
    this.#filter ??= new EventFilter(this.#model);
    const kept = this.#filter.keep(firsts, this.#decide(parse, matches).topic);
    return toEvents(parse, frames, withoutHeadlineRepeats(parse, kept));
  }

  #decide(parse: Parse, matches: readonly RuleMatch[]): Pick<TopicLabel, "topic" | "confidence"> {
    const seeded = this.#seedTopics.get(fingerprintOf(parse.text));
    if (seeded !== undefined) return { topic: seeded, confidence: 1 };
    const given = matches.filter(({ rule }) => rule.given);
    if (given.length > 0) return byRules(given);
    if (this.#model.words.length === 0) return byRules(matches);
    const chances = this.#words.chances(contentWords(parse));
    const best = indexOfGreatest(chances);
    return { topic: this.#model.topics[best] ?? null, confidence: chances[best]! };
  }

  /** Every match, in the order of the rules and then of the text. */
  #matches(frames: readonly Frame[]): RuleMatch[] {
    return frames
      .flatMap((frame) => this.#index.match(frame.elements).map((place) => ({ frame, place })))
      .sort((a, b) => a.place - b.place)
      .map(({ frame, place }) => ({ frame, rule: this.#model.rules[place]! }));
  }
}

function byRules(matches: readonly RuleMatch[]): Pick<TopicLabel, "topic" | "confidence"> {
  const match = matches.find(({ rule }) => decides(rule));
  return match ? { topic: match.rule.topic, confidence: ruleConfidence(match.rule) } : { topic: null, confidence: 0 };
}
