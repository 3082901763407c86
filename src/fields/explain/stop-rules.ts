// What a user means by switching a pattern off: that a wrong value should stop. Many patterns speak for each value, so
// that takes a rule.
import { type Document, type Span, sameSpan } from "../../text/document.js";
import { tokenise } from "../../text/tokens.js";
import { quote } from "../../text/wording.js";
import type { Extractor } from "../extractor.js";
import { SpanIndex } from "../overruling.js";
import { ruleLine } from "../rules/rule.js";
import { RuleMatcher } from "../rules/rule-matcher.js";
import { parseRules } from "../rules/rules-file.js";
import { neighbours } from "./reasons.js";

export interface StopRule {
  /** A line for the rules file. */
  readonly rule: string;
  /** What it does, in words. */
  readonly about: string;
}

/** Other wrong values after the same words may be a little longer than this one. */
const SPARE_TOKENS = 2;
/** A longer value is not worth spelling out in a rule. */
const MOST_TOKENS = 200;

/**
 * Rules that would stop a wrong value and others like it: by the words before it, and by its own. One that would also
 * stop a tag of the model's `wholeExamples`, or another value of the field in this document, is left out.
 *
 * @example
 * stopRules(extractor, document, value)[0].rule // 'never rent: "Deposit:" [<*>{1,4}]'
 */
export function stopRules(extractor: Extractor, document: Document, span: Span): StopRule[] {
  const { label } = span;
  const tokens = tokenise(document.text);
  const [first, after] = tokens.covering(span);
  if (first === after || after - first > MOST_TOKENS) return [];
  const textOf = (from: number, to: number): string => {
    const { start, end } = tokens.stretch(from, to);
    return document.text.slice(start, end).replace(/\s+/g, " ");
  };
  const never = (pattern: string, about: string): StopRule => ({
    rule: ruleLine({ verdict: "never", label, pattern }),
    about: `Never take ${about} as ${label}`,
  });
  const [own, before] = [textOf(first, after), first > 0 ? textOf(...neighbours(tokens, first, -1)) : ""];
  const offers = [
    ...(/\p{L}/u.test(before)
      ? [never(`${JSON.stringify(before)} [<*>{1,${after - first + SPARE_TOKENS}}]`, `what follows ${quote(before)}`)]
      : []),
    never(JSON.stringify(own), quote(own)),
  ];
  const isCopy = ({ start, end }: Span): boolean =>
    document.text.slice(start, end) === document.text.slice(span.start, span.end);
  const others = extractor.extract(document).filter((value) => !isCopy(value));
  const examples = extractor.model?.wholeExamples ?? [];
  return offers.filter(({ rule }) => {
    const matcher = new RuleMatcher(parseRules(rule).rules, {});
    const stops = (where: Document, spans: readonly Span[]): boolean => {
      const forbidden = new SpanIndex(matcher.matches(where));
      return spans.some((each) => forbidden.around(each));
    };
    const rightIn = ({ text, spans }: (typeof examples)[number]): Span[] =>
      spans.filter((tag) => !(text === document.text && sameSpan(tag, span)));
    return (
      stops(document, [span]) &&
      !stops(document, others) &&
      !examples.some((example) => stops(example, rightIn(example)))
    );
  });
}
