import type { EncoderId } from "../encoder/encoder.js";
import { EMPTY_HASH, hashUnit } from "../text/vocabulary.js";
import type { Criterion, TopicMethod } from "./names.js";
import { firstWord } from "./pattern.js";
import { stemOf } from "./words.js";

/** Says that a clause or noun phrase that fits `pattern` marks `topic`. */
export interface BareRule {
  readonly topic: string;
  readonly pattern: string;
}

export interface TopicRule extends BareRule {
  /** A person wrote or accepted it. It is always kept, and a document that it matches gets its topic. */
  readonly given?: boolean | undefined;
  /** It explains labels and finds events, but would give its topic to too many documents if it decided alone. */
  readonly supporting?: boolean | undefined;
  /** Of the learned-from documents that it matches, the share that learning put in its topic. */
  readonly precision?: number | undefined;
  /** How many of the learned-from documents it matches. */
  readonly coverage?: number | undefined;
  /** A sentence that it matches. Only models of version 1 hold one. */
  readonly example?: string | undefined;
}

/** A word, its rarity (inverse document frequency), and then its weight for each of the model's topics. */
export type WordRow = readonly [word: string, rarity: number, ...weights: number[]];

export function topicWeight(row: WordRow, topic: number): number {
  return row[2 + topic] as number;
}

/** A seed has one of these for each of its topics. */
export interface SeedRecord {
  /** Only in models of version 1. */
  readonly id?: string | undefined;
  /** Null for a seed that has none of the topics. */
  readonly topic: string | null;
  readonly fingerprint: string;
}

/** Plain data: all that labelling unseen documents needs. */
export interface TopicModel {
  readonly method: TopicMethod;
  /** Absent from `combined`, which ranks rules in its own way. */
  readonly criterion?: Criterion | undefined;
  /** Whether every document has one of the topics. */
  readonly closed: boolean;
  readonly topics: readonly string[];
  /** How many different documents it was learned from. */
  readonly documents: number;
  readonly seeds: readonly SeedRecord[];
  /** A decision list: of the rules that decide, the first that matches does. */
  readonly rules: readonly TopicRule[];
  /** What one of these matches is no sign of its topic and no event of it, whatever learned rule matches too. */
  readonly rejected?: readonly BareRule[] | undefined;
  /** Whether `words` are the text's stems. Otherwise they are lemmas, which only a parse gives. */
  readonly stemmed?: boolean | undefined;
  /** A linear model of each topic. Empty for `bootstrap`, which has no word view. */
  readonly words: readonly WordRow[];
  /** The encoder whose sentence vectors the linear model reads too, if any. */
  readonly encoder?: EncoderId | undefined;
  /**
   * A row for each dimension of those vectors: its weight for each topic beside the words; and then
   * its weight for each topic alone, for a text whose words the model does not know.
   */
  readonly dimensions?: readonly (readonly number[])[] | undefined;
}

/** A person's verdicts on rules. */
export interface RuleVerdicts {
  readonly accepted?: readonly BareRule[] | undefined;
  readonly rejected?: readonly BareRule[] | undefined;
}

/** A rule as a line of a seed rule file: `acq: s(ORG) v(acquire) o(ORG)`. */
export function printRule({ topic, pattern }: BareRule): string {
  return `${topic}: ${pattern}`;
}

/**
 * The model without the rejected rules, and with the accepted ones first. Nothing is learned again: for rejections to
 * change which documents have a topic, give them to `learnTopics`.
 */
export function withVerdicts(model: TopicModel, { accepted = [], rejected = [] }: RuleVerdicts): TopicModel {
  const byText = <Rule extends BareRule>(rules: readonly Rule[]): Map<string, Rule> =>
    new Map(rules.filter(({ topic }) => model.topics.includes(topic)).map((rule) => [printRule(rule), rule]));
  const known = byText(model.rules);
  const given = byText(accepted.map((rule) => ({ ...rule, ...known.get(printRule(rule)), given: true })));
  const earlier = (model.rejected ?? []).filter((rule) => !given.has(printRule(rule)));
  const unwanted = byText([...earlier, ...rejected.map(({ topic, pattern }) => ({ topic, pattern }))]);
  const others = model.rules.filter((rule) => !given.has(printRule(rule)));
  return {
    ...model,
    rules: [...given.values(), ...others].filter((rule) => !unwanted.has(printRule(rule))),
    ...((unwanted.size > 0 || model.rejected) && { rejected: [...unwanted.values()] }),
  };
}

/** A lemma as the model's words have it. */
export function modelWord({ stemmed }: Pick<TopicModel, "stemmed">, lemma: string): string {
  return stemmed ? stemOf(firstWord(lemma)) : firstWord(lemma);
}

/** Whether a match of the rule is enough to give a document its topic, where rules alone are asked. */
export function decides({ given, supporting }: TopicRule): boolean {
  return given || !supporting;
}

export function bestRules(model: TopicModel, topic: string, count: number): TopicRule[] {
  return model.rules.filter((rule) => rule.topic === topic).slice(0, count);
}

/** Laplace's rule keeps two matches out of two from looking certain. A rule written by hand is taken on trust. */
export function ruleConfidence({ precision, coverage = 0 }: TopicRule): number {
  return precision === undefined ? 1 : (precision * coverage + 1) / (coverage + 2);
}

/** Sixteen hex digits by which a model knows its seed documents again, whatever their ids and white space. */
export function fingerprintOf(text: string): string {
  let first = EMPTY_HASH;
  let second = 0;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit <= 32) continue;
    first = hashUnit(first, unit);
    second = hashUnit(second, first >>> 11);
  }
  return [first, second].map((hash) => (hash >>> 0).toString(16).padStart(8, "0")).join("");
}
