import { type Digest, rulesMatching } from "../../topics/learn/digest.js";
import type { BareRule } from "../../topics/model.js";
import { RuleIndex } from "../../topics/rules.js";

/** A rule, and whether each of two judges found it relevant to its topic. */
export interface JudgedRule extends BareRule {
  readonly verdicts: readonly [boolean, boolean];
}

export interface SettledRule extends JudgedRule {
  readonly relevant: boolean;
  /** Where the judges disagree: a document of another topic that the rule matches, if there is one. */
  readonly counterexample: string | undefined;
}

export interface DirectResult {
  readonly rules: readonly SettledRule[];
  /** The share of rules on which the judges agree. */
  readonly agreement: number;
  /** Cohen's κ = (agreement − chance) / (1 − chance); undefined if both gave one and the same answer throughout. */
  readonly kappa: number | undefined;
  /** The share of rules that are relevant. */
  readonly precision: number;
}

export function isDisputed({ verdicts }: JudgedRule): boolean {
  return verdicts[0] !== verdicts[1];
}

/**
 * The paper's direct evaluation. A rule on which the judges disagree is irrelevant if it occurs even once in a document
 * that was assigned to another topic. Documents without labels were assigned to none, and count for nothing.
 */
export function settleJudgements(judged: readonly JudgedRule[], documents: readonly Digest[]): DirectResult {
  const index = new RuleIndex(judged);
  const counterexamples = new Map<number, string>();
  for (const { id, sentences, labels } of documents.filter(({ labels }) => labels.length > 0)) {
    for (const rule of rulesMatching(sentences, index)) {
      if (!labels.includes(judged[rule]!.topic) && !counterexamples.has(rule)) counterexamples.set(rule, id);
    }
  }
  const rules = judged.map((rule, at) => ({
    ...rule,
    relevant: isDisputed(rule) ? !counterexamples.has(at) : rule.verdicts[0],
    counterexample: isDisputed(rule) ? counterexamples.get(at) : undefined,
  }));
  const share = (holds: (rule: SettledRule) => boolean): number => rules.filter(holds).length / rules.length;
  const agreement = share((rule) => !isDisputed(rule));
  const [first, second] = [share(({ verdicts }) => verdicts[0]), share(({ verdicts }) => verdicts[1])];
  const chance = first * second + (1 - first) * (1 - second);
  const kappa = chance === 1 ? undefined : (agreement - chance) / (1 - chance);
  return { rules, agreement, kappa, precision: share(({ relevant }) => relevant) };
}
