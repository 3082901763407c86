import { type Document, overlap, type Span, sameSpan, type Value } from "../../text/document.js";
import type { Extractor } from "../extractor.js";
import type { Candidate } from "../model.js";
import type { Overruling } from "../overruling.js";
import type { RuleMatch } from "../rules/rule-matcher.js";
import type { Explanation, Reason } from "./explanation.js";
import { type Citation, cite } from "./list-patterns.js";
import { reportRule } from "./near-misses.js";

export type Verdict = Pick<Explanation, "isValue" | "confidence" | "reason" | "rivals" | "instead">;

const keyOf = ({ start, end, label }: Span): string => `${start} ${end} ${label}`;
const bySpan = <S extends Span>(spans: readonly S[]): Map<string, S> =>
  new Map(spans.toReversed().map((span) => [keyOf(span), span]));

const MOST_CITED = 3;

/** One document's extraction, with all that was weighed and overruled on the way. It leaves the extractor on that text. */
export class Inquiry {
  readonly values: readonly Value[];
  readonly overruled: (Value & { readonly overruling: Overruling })[] = [];

  readonly #values: Map<string, Value>;
  readonly #overruled: Map<string, Inquiry["overruled"][number]>;
  readonly #candidates: Map<string, Candidate>;
  readonly #captured: Map<string, RuleMatch>;
  /** The tags of the model's examples that each rule captures too. */
  readonly #behindRule = new Map<RuleMatch["rule"], Citation[]>();

  constructor(
    private readonly extractor: Extractor,
    private readonly document: Document,
  ) {
    const { model, finder, steps, matcher } = extractor;
    for (const example of matcher ? (model?.wholeExamples ?? []) : []) {
      for (const match of matcher!.matches(example)) {
        if (!example.spans.some((tag) => sameSpan(tag, match))) continue;
        this.#behindRule.set(
          match.rule,
          [...(this.#behindRule.get(match.rule) ?? []), cite(example, match)].slice(0, MOST_CITED),
        );
      }
    }
    this.values = extractor.extract(document, (value, overruling) => this.overruled.push({ ...value, overruling }));
    this.#values = bySpan(this.values);
    this.#overruled = bySpan(this.overruled);
    const revised = steps.flatMap((step) => step.weigh?.(document) ?? []);
    const revisedFields = new Set(revised.map(({ label }) => label));
    const proposed = (finder?.weigh(document) ?? []).filter(({ label }) => !revisedFields.has(label));
    this.#candidates = bySpan([...revised, ...proposed]);
    this.#captured = bySpan(matcher?.matches(document).filter(({ rule }) => rule.verdict === "always") ?? []);
  }

  /** Whether the span is in the answer, or was until something overruled it. */
  wasFound(span: Span): boolean {
    return this.#values.has(keyOf(span)) || this.#overruled.has(keyOf(span));
  }

  probabilityOf(span: Span): number {
    return this.#candidates.get(keyOf(span))?.probability ?? 0;
  }

  verdictOn(span: Span): Verdict {
    const key = keyOf(span);
    const value = this.#values.get(key);
    if (value)
      return { isValue: true, confidence: value.confidence, reason: this.#whyFound(value), rivals: [], instead: [] };
    const { confidence } = this.#overruled.get(key) ?? this.#candidates.get(key) ?? {};
    const rivals = this.values.filter((other) => overlap(other, span));
    const instead = this.values
      .filter(({ label }) => label === span.label)
      .sort((a, b) => Math.abs(a.start - span.start) - Math.abs(b.start - span.start))
      .slice(0, MOST_CITED);
    return {
      isValue: false,
      ...(confidence !== undefined && { confidence }),
      reason: this.#whyNot(span),
      rivals,
      instead,
    };
  }

  #whyFound(value: Value): Reason {
    const example = this.extractor.exampleFor(this.document);
    const tags = example ? [...example.spans, ...(example.alternatives?.flat() ?? [])] : [];
    if (tags.some((tag) => sameSpan(tag, value))) return { cause: "tagged" };
    const rule = this.#captured.get(keyOf(value))?.rule;
    return rule
      ? { cause: "always", ...reportRule(rule), examples: this.#behindRule.get(rule) ?? [] }
      : { cause: "patterns" };
  }

  #whyNot(span: Span): Reason {
    // A rejection is the reason that matters, even if learning from it has since made the patterns agree.
    if (this.extractor.exampleFor(this.document)?.rejected?.some((rejected) => sameSpan(rejected, span))) {
      return { cause: "rejection" };
    }
    const overruling = this.#overruled.get(keyOf(span))?.overruling;
    if (overruling) return this.#reasonFor(overruling);
    const { finder } = this.extractor;
    const probability = this.probabilityOf(span);
    if (!finder || probability === 0) return { cause: "unmatched" };
    const { threshold } = finder;
    return probability < threshold ? { cause: "threshold", probability, threshold } : { cause: "rival", probability };
  }

  #reasonFor(overruling: Overruling): Reason {
    if (overruling.cause === "rule") {
      const { rule, start, end } = overruling.by;
      return { cause: "rule", ...reportRule(rule), captured: this.document.text.slice(start, end) };
    }
    if (overruling.cause === "tag") return { cause: "tag", tag: overruling.by };
    return overruling.cause === "min-confidence" ? overruling : { cause: overruling.cause };
  }
}
