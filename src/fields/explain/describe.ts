import { countEach } from "../../numeric/arrays.js";
import { TOKEN_CLASSES } from "../../text/classes/index.js";
import type { Span } from "../../text/document.js";
import type { Offsets } from "../../text/offsets.js";
import { type Excerpt, excerpt, quote } from "../../text/wording.js";
import { ANY_FIELD, ROLES } from "../model.js";
import { placeOf } from "../rules/rule.js";
import type { Evidence, Explanation, Mismatch, NearMiss, Reason } from "./explanation.js";
import type { Citation } from "./list-patterns.js";

const MOST_EXAMPLES = 3;

function marked({ before, match, after }: Excerpt): string {
  return `${before}«${match}»${after}`;
}

/** Two decimals, or two digits of the small weights that TPLEX gives. */
export function signed(weight: number): string {
  const digits = Math.abs(weight) < 0.01 && weight !== 0 ? weight.toPrecision(2) : weight.toFixed(2);
  return weight > 0 ? `+${digits}` : digits;
}

/** An explanation in words. Its places count code points, as files do. */
export function describe(explanation: Omit<Explanation, "lines">, text: string, offsets: Offsets): string[] {
  const { isValue, confidence, reason, scores, rivals, nearest, switchedOff } = explanation;
  const named = (span: Span): string => {
    const { start, end } = offsets.inCodePoints(span);
    return `${quote(text.slice(span.start, span.end))} at ${start}–${end}`;
  };
  const verdict = isValue ? `is a value, with confidence ${confidence!.toFixed(2)}` : "is not a value";
  const sums = scores && ROLES.filter((role) => scores[role] !== 0).map((role) => `${role} ${signed(scores[role])}`);
  const details = [
    marked(excerpt(text, explanation)),
    because(reason, confidence, named),
    ...rivals.map(
      (rival) => `The answer has ${rival.label} ${named(rival)}, with confidence ${rival.confidence.toFixed(2)}.`,
    ),
    ...nearest.map(describeMiss),
    ...switchedOff.map((line) => `A pattern that would match is switched off: ${line}`),
    ...(sums?.length ? [`All the learned patterns that match add up to: ${sums.join(", ")}.`] : []),
    ...describeEvidence("For", explanation.for),
    ...describeEvidence("Against", explanation.against),
    ...describeExamples(explanation.for),
  ];
  return [`${explanation.label}: ${named(explanation)} ${verdict}.`, ...details.map((line) => `  ${line}`)];
}

function because(reason: Reason, confidence: number | undefined, named: (span: Span) => string): string {
  switch (reason.cause) {
    case "patterns":
      return "The learned patterns found it.";
    case "tagged":
      return "It is tagged in this document, which is one of the examples.";
    case "always": {
      const behind = reason.examples.length > 0 ? ` It also captures the tagged ${citations(reason.examples)}.` : "";
      return `Your rule at ${placeOf(reason)} captures it (${reason.rule}).${behind}`;
    }
    case "rule":
      return `Your rule at ${placeOf(reason)} removed it (${reason.rule}), by matching ${quote(reason.captured)}.`;
    case "rejection":
      return "It was rejected in this document, which is one of the examples.";
    case "not-tagged":
      return "It was found, but this document is a fully tagged example, and has no such tag.";
    case "tag":
      return `It was found, but this document is an example, and its tag ${reason.tag.label} ${named(reason.tag)} wins.`;
    case "min-confidence":
      return `It was found, but its confidence of ${confidence!.toFixed(2)} is under the threshold of ${reason.minConfidence} that you set.`;
    case "threshold":
      return `The patterns give it ${reason.probability.toPrecision(2)}, under the model's threshold of ${reason.threshold}.`;
    case "rival":
      return `The patterns give it ${reason.probability.toPrecision(2)}, which is enough, but a rival that overlaps it won.`;
    case "unmatched":
      return "No rule captures it, and too little else speaks for it.";
  }
}

function describeMismatch({ expected, found }: Mismatch): string {
  if (expected === undefined) return `expected nothing in place of \`${found}\``;
  const about = TOKEN_CLASSES.get(/^<([^:>]+)[^>]*>$/.exec(expected)?.[1] ?? "")?.about;
  return `expected \`${expected}\`${about ? ` (${about})` : ""} and found ${found === undefined ? "nothing" : `\`${found}\``}`;
}

function describeMiss(miss: NearMiss): string {
  const subject =
    "rule" in miss
      ? `rule, at ${placeOf(miss)} (${miss.rule}),`
      : `${miss.role} pattern, ${miss.pattern} (${signed(miss.weight)}),`;
  const failures = miss.mismatches.map(describeMismatch).join("; it ");
  return `The nearest ${subject} ${failures || "fits, but captures a longer or an earlier match"}.`;
}

function citations(examples: readonly Citation[]): string {
  return examples.map(({ id, match }) => `${quote(match)} in ${id}`).join(", ");
}

function describeEvidence(heading: string, evidence: readonly Evidence[]): string[] {
  const width = Math.max(0, ...evidence.map(({ pattern }) => pattern.length));
  const lines = evidence.map(({ contribution, label, role, pattern, right, fires }) => {
    const record = pattern === "[][]" ? "the starting weight of every place" : `right ${right} of ${fires} times`;
    return `  ${signed(contribution).padStart(6)}  ${role.padEnd(6)}  ${pattern.padEnd(width)}  ${record}${label === ANY_FIELD ? ", for any field" : ""}`;
  });
  return lines.length > 0 ? [`${heading}:`, ...lines] : [];
}

/** The tags that most of the patterns were right about. */
function describeExamples(evidence: readonly Evidence[]): string[] {
  const tallies = countEach(
    evidence.flatMap(({ examples }) => examples).map((example) => `  ${example.id}: ${marked(example)}`),
  );
  const lines = [...tallies]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_EXAMPLES)
    .map(([line]) => line);
  return lines.length > 0 ? ["Tagged examples behind the patterns for it:", ...lines] : [];
}
