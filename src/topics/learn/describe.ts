import type { BareRule, TopicRule } from "../model.js";
import { RuleIndex } from "../rule-index.js";
import { type Digest, type DigestSentence, rulesMatching } from "./digest.js";
import type { PatternTable } from "./rules/pattern-table.js";
import { type Choice, tally } from "./rules/tally.js";
import type { Seeds } from "./seeds.js";

/** An example of about this many characters is more often a plain sentence than a headline or a table. */
const BEST_EXAMPLE_LENGTH = 90;

/** Adds precision, coverage and an example to a learned rule. `outcome` holds the labels that learning ended with. */
export function describeChoice({ pattern, topic, supporting }: Choice, table: PatternTable, outcome: Seeds): TopicRule {
  const { documents, sentences } = table.occurrences[pattern]!;
  const rule = { topic: outcome.topics[topic]!, pattern: table.print(pattern) };
  const examples = Array.from(sentences, (sentence) => table.sentences[sentence]!);
  return { ...describe(rule, documents, examples, outcome), ...(supporting && { supporting }) };
}

/** The same for a person's rules, whose patterns may be of any size and in no table. */
export function describeGiven(rules: readonly BareRule[], documents: readonly Digest[], outcome: Seeds): TopicRule[] {
  if (rules.length === 0) return [];
  const index = new RuleIndex(rules);
  const found = rules.map(() => new Map<number, DigestSentence>());
  documents.forEach(({ sentences }, document) => {
    for (const sentence of sentences) {
      for (const rule of rulesMatching([sentence], index)) found[rule]!.set(document, sentence);
    }
  });
  return rules.map((rule, at) => describe(rule, Int32Array.from(found[at]!.keys()), [...found[at]!.values()], outcome));
}

function describe(
  { topic, pattern }: BareRule,
  documents: Int32Array,
  sentences: readonly DigestSentence[],
  { topics, labels }: Seeds,
): TopicRule {
  const label = topics.indexOf(topic);
  const { right, labelled } = tally(documents, labels, label);
  if (labelled === 0) return { topic, pattern };
  const onTopic = sentences.filter((_, at) => right === 0 || labels[documents[at]!] === label);
  const misfit = ({ text }: DigestSentence): number => Math.abs(text.length - BEST_EXAMPLE_LENGTH);
  const example = onTopic.reduce((best, sentence) => (misfit(sentence) < misfit(best) ? sentence : best)).text;
  return {
    topic,
    pattern,
    precision: Math.round((1000 * right) / labelled) / 1000,
    coverage: documents.length,
    example,
  };
}
