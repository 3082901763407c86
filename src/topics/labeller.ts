import type { LazyParse, Parse } from "../english/analysis.js";
import type { English } from "../english/english.js";
import { EventFilter } from "./event-filter.js";
import { type RuleMatch, type TopicEvent, toEvents, toMentions } from "./events.js";
import { type Frame, findFrames, sentenceText } from "./frames.js";
import { decides, fingerprintOf, ruleConfidence, type TopicModel, type TopicRule } from "./model.js";
import { RuleIndex, RuleScreen } from "./rules.js";
import { type Decision, TopicScorer } from "./scorer.js";
import { Story } from "./story.js";
import { lemmasOf, stemsOf } from "./words.js";

export interface TopicLabel {
  /** Null where no topic fits. */
  readonly topic: string | null;
  /** All its topics, of which `topic` is the first. */
  readonly topics: readonly string[];
  /** The chance that `topic` is right, null included; but 0 where only rules were asked and none matched. */
  readonly confidence: number;
  /** The pattern of the topic's first rule that matches, if any does. */
  readonly rule: string | null;
  /** Where that rule matches. */
  readonly sentence: string | null;
}

export interface MeaningInput {
  /** The text's sentence vector, which a model that was learned with an encoder needs. */
  readonly vector?: Float32Array | undefined;
}

export interface LabelOptions extends MeaningInput {
  /** Let the first rule that matches decide, supporting rules aside, and use neither words nor seeds. */
  readonly rulesOnly?: boolean | undefined;
  /** With false, `rule` and `sentence` stay null, which saves nearly all of the parsing. */
  readonly reasons?: boolean | undefined;
}

export interface EventOptions extends MeaningInput {
  /** Every clause and noun phrase that a rule matches, and not only those that say who did what. */
  readonly all?: boolean | undefined;
  /** The document's date, for the events whose sentences have none. By default it is sought in the text. */
  readonly date?: string | undefined;
}

/** A document, parsed or not, as labelling needs it. */
interface Reading {
  readonly text: string;
  words(): readonly string[];
  /** The first match, in the order of the rules and then of the text, of the rules that are wanted. */
  firstMatch(isWanted: (rule: TopicRule) => boolean): RuleMatch | undefined;
}

/**
 * Applies a topic model to documents that it need not have seen.
 *
 * @example
 * new TopicLabeller(model).label(english.parse("Orvel Group bought a stake in Tarnco."));
 * // { topic: "acq", topics: ["acq"], confidence: 0.98, rule: "v(buy) o(stake)", sentence: "Orvel Group bought …" }
 */
export class TopicLabeller {
  readonly #model: TopicModel;
  readonly #index: RuleIndex;
  readonly #rejected: RuleIndex;
  readonly #scorer: TopicScorer;
  readonly #seedTopics = new Map<string, string[]>();
  readonly #givenTopics: readonly string[];
  #screen?: RuleScreen;
  #filter?: EventFilter;

  constructor(model: TopicModel) {
    this.#model = model;
    this.#index = new RuleIndex(model.rules);
    this.#rejected = new RuleIndex(model.rejected ?? []);
    this.#scorer = new TopicScorer(model);
    this.#givenTopics = [...new Set(model.rules.flatMap(({ given, topic }) => (given ? topic : [])))];
    for (const { fingerprint, topic } of model.seeds) {
      this.#seedTopics.set(fingerprint, (this.#seedTopics.get(fingerprint) ?? []).concat(topic ?? []));
    }
  }

  /** A seed document keeps its topics; then a person's own rules decide; then the words do. */
  label(parse: Parse, options: LabelOptions = {}): TopicLabel {
    return this.#label(this.#readParsed(parse, this.#matches(findFrames(parse))), options);
  }

  /** The same as `label(english.parse(text))`, and several times as fast: it parses only where a rule could match. */
  labelText(text: string, english: English, options: LabelOptions = {}): TopicLabel {
    if (this.#model.words.length > 0 && !this.#model.stemmed && !options.rulesOnly) {
      return this.label(english.parse(text), options);
    }
    let lazy: LazyParse | undefined;
    const firstMatch: Reading["firstMatch"] = (isWanted) => {
      lazy ??= english.parseLazily(text);
      return this.#firstMatch(lazy, isWanted);
    };
    return this.#label({ text, words: () => stemsOf(text), firstMatch }, options);
  }

  /** Who did what to whom, wherever a rule matches, in reading order. */
  events(parse: Parse, { all = false, vector, date }: EventOptions = {}): TopicEvent[] {
    const frames = findFrames(parse);
    const matches = this.#matches(frames);
    const byFrame = new Map<Frame, RuleMatch>();
    for (const match of matches) if (!byFrame.has(match.frame)) byFrame.set(match.frame, match);
    const mentions = toMentions(
      frames.flatMap((frame) => byFrame.get(frame) ?? []),
      frames,
    );
    if (mentions.length === 0) return [];
    const story = new Story(parse);
    if (all) return toEvents(story, mentions, { merge: false, date });
    this.#filter ??= new EventFilter(this.#model);
    const decision = this.#decide(this.#readParsed(parse, matches), vector);
    return toEvents(story, this.#filter.keep(mentions, decision, story), { merge: true, date });
  }

  #label(reading: Reading, { rulesOnly = false, reasons = true, vector }: LabelOptions): TopicLabel {
    const { topics, confidence } = rulesOnly ? byRule(reading.firstMatch(decides)) : this.#decide(reading, vector);
    const [topic = null] = topics;
    const reason = topic === null || !reasons ? undefined : reading.firstMatch((rule) => rule.topic === topic);
    return {
      topic,
      topics,
      confidence: Math.round(1000 * confidence) / 1000,
      rule: reason?.rule.pattern ?? null,
      sentence: reason ? sentenceText(reading, reason.frame.sentence) : null,
    };
  }

  #decide({ text, words, firstMatch }: Reading, vector: Float32Array | undefined): Decision {
    const seeded = this.#seedTopics.get(fingerprintOf(text));
    if (seeded) return { topics: seeded, confidence: 1 };
    const hasWords = this.#model.words.length > 0;
    const isGiven = (rule: TopicRule): boolean => rule.given === true;
    const given = this.#givenTopics.length > 0 ? firstMatch(isGiven) : undefined;
    if (!given) return hasWords ? this.#scorer.decide(words(), vector) : byRule(firstMatch(decides));
    const { topics, confidence } = byRule(given);
    const others = this.#givenTopics.filter((topic) => firstMatch((rule) => isGiven(rule) && rule.topic === topic));
    // In a closed pile the words must name some topic, which is no reason to add it.
    const byWords = hasWords && !this.#model.closed ? this.#scorer.decide(words(), vector).topics : [];
    return { topics: [...new Set([...topics, ...others, ...byWords])], confidence };
  }

  #readParsed(parse: Parse, matches: readonly RuleMatch[]): Reading {
    return {
      text: parse.text,
      words: () => (this.#model.stemmed ? stemsOf(parse.text) : lemmasOf(parse)),
      firstMatch: (isWanted) => matches.find(({ rule }) => isWanted(rule)),
    };
  }

  /** Parses the sentences in the order of the best rule that each could match, until none could beat the match in hand. */
  #firstMatch(text: LazyParse, isWanted: (rule: TopicRule) => boolean): RuleMatch | undefined {
    const { rules } = this.#model;
    this.#screen ??= new RuleScreen(rules);
    const isWantedAt = (place: number): boolean => isWanted(rules[place]!);
    const hopes = Array.from({ length: text.length }, (_, sentence) => ({
      sentence,
      place: this.#screen!.firstPossible(text, sentence, isWantedAt),
    }));
    type Hope = (typeof hopes)[number];
    const compare = (a: Hope, b: Hope): number => a.place - b.place || a.sentence - b.sentence;
    let best: (Hope & RuleMatch) | undefined;
    for (const hope of hopes.filter(({ place }) => place < Infinity).sort(compare)) {
      if (best && compare(best, hope) < 0) break;
      const match = this.#matches(findFrames(text.parse(hope.sentence))).find(({ rule }) => isWanted(rule));
      const found = match && { ...match, sentence: hope.sentence };
      if (found && (!best || compare(found, best) < 0)) best = found;
    }
    return best;
  }

  /** Every match, in the order of the rules and then of the text. */
  #matches(frames: readonly Frame[]): (RuleMatch & { readonly place: number })[] {
    const { rules, rejected } = this.#model;
    const matches = [];
    for (const frame of frames) {
      for (const place of this.#index.match(frame.elements)) {
        const rule = rules[place]!;
        const isStruck =
          rejected && this.#rejected.match(frame.elements).some((at) => rejected[at]!.topic === rule.topic);
        if (rule.given || !isStruck) matches.push({ frame, rule, place });
      }
    }
    return matches.sort((a, b) => a.place - b.place);
  }
}

function byRule(match: RuleMatch | undefined): Decision {
  return match ? { topics: [match.rule.topic], confidence: ruleConfidence(match.rule) } : { topics: [], confidence: 0 };
}
