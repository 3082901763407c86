import { countEach } from "../../numeric/arrays.js";
import { TOKEN_CLASSES } from "../../text/classes/index.js";
import type { Offsets } from "../../text/offsets.js";
import { type Excerpt, excerpt, quote } from "../../text/wording.js";
import { ANY_FIELD, ROLES } from "../model.js";
import { placeOf } from "../rules/rule.js";
import type { Evidence, Explanation, Ground, Mismatch, NearMiss } from "./explanation.js";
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

const MOST_SENTENCES = 4;
/** A ground with less than this share of the strongest one's weight is not worth a sentence. */
const LEAST_SHARE = 0.1;

/** The strongest few on one side. */
function gist(grounds: readonly Ground[], sign: 1 | -1, count: number): string[] {
  const ranked = (sign > 0 ? grounds : grounds.toReversed()).filter(({ contribution }) => sign * contribution > 0);
  return ranked
    .filter(({ contribution }) => contribution / ranked[0]!.contribution >= LEAST_SHARE)
    .slice(0, count)
    .map(({ sentence }) => sentence);
}

/** `usual` says where the examples have the field, if this is no such place. */
export function sentencesOf(found: Omit<Explanation, "sentences" | "lines">, text: string, usual?: string): string[] {
  const { isValue, reason, grounds, nearest } = found;
  if (reason.cause === "patterns") {
    const speaking = gist(grounds, 1, MOST_SENTENCES - 1);
    return speaking.length > 0 ? speaking : ["No one thing speaks for it, but nothing else here is likelier."];
  }
  if (isValue) return [because(found, text)];
  const wasWeighed = ["threshold", "rival", "unmatched"].includes(reason.cause);
  if (!wasWeighed) return [...chosenInstead(found, false), because(found, text)];
  const objections = [
    ...nearest.filter((miss) => "rule" in miss).map(describeMiss),
    ...(usual ? [usual] : []),
    ...gist(grounds, -1, 2).filter((sentence) => !usual?.startsWith(sentence.replace(/, which [^,]*$/, ""))),
  ];
  const verdict = reason.cause === "rival" || objections.length === 0 ? [because(found, text)] : [];
  return [...chosenInstead(found, true), ...verdict, ...objections].slice(0, MOST_SENTENCES);
}

function chosenInstead(
  { label, text, instead, rivals }: Omit<Explanation, "sentences" | "lines">,
  orNothing: boolean,
): string[] {
  const texts = [...new Set(instead.map((value) => quote(value.text)))];
  const taker = rivals.find((rival) => rival.label !== label);
  const elsewhere = texts.includes(quote(text)) ? ", in another place" : " instead";
  return [
    ...(texts.length > 0
      ? [`${texts.join(", ")} ${texts.length > 1 ? "were" : "was"} chosen as ${label}${elsewhere}.`]
      : []),
    ...(taker ? [`Here, ${quote(taker.text)} was chosen as ${taker.label}.`] : []),
    ...(orNothing && !taker && texts.length === 0 ? [`Nothing in this document was chosen as ${label}.`] : []),
  ];
}

function because({ reason, confidence }: Pick<Explanation, "reason" | "confidence">, text: string): string {
  switch (reason.cause) {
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
      return `It was found, but this document is an example, and its tag ${reason.tag.label} ${quote(text.slice(reason.tag.start, reason.tag.end))} wins.`;
    case "min-confidence":
      return `It was found, but its confidence of ${confidence!.toFixed(2)} is under the threshold of ${reason.minConfidence} that you set.`;
    case "threshold":
      return `It scores ${reason.probability.toPrecision(2)}, under the model's threshold of ${reason.threshold}.`;
    case "rival":
      return "It is likely too, but lost to a likelier value.";
    default:
      return "No rule captures it, and too little else speaks for it.";
  }
}

/** The verdict and the sentences and, `withNotation`, the patterns. Places count code points, as files do. */
export function linesOf(
  explanation: Omit<Explanation, "lines">,
  text: string,
  offsets: Offsets,
  withNotation: boolean,
): string[] {
  const { label, isValue, confidence, sentences, switchedOff } = explanation;
  const { start, end } = offsets.inCodePoints(explanation);
  const verdict = isValue ? `is a value, with confidence ${confidence!.toFixed(2)}` : "is not a value";
  const details = [
    marked(excerpt(text, explanation)),
    ...sentences,
    ...switchedOff.map((line) => `A pattern that would match is switched off: ${line}`),
    ...describeExamples(explanation.for),
    ...(withNotation ? notationOf(explanation, text).map((line) => `  ${line}`) : []),
  ];
  return [`${label}: ${quote(explanation.text)} at ${start}–${end} ${verdict}.`, ...details.map((line) => `  ${line}`)];
}

function notationOf(explanation: Omit<Explanation, "lines">, text: string): string[] {
  const { reason, scores, evidence, nearest, sentences } = explanation;
  if (evidence)
    return evidence.map(
      ({ name, detail, weight }) => `${signed(weight).padStart(6)}  ${name}${detail ? `: ${detail}` : ""}`,
    );
  const sums = scores && ROLES.filter((role) => scores[role] !== 0).map((role) => `${role} ${signed(scores[role])}`);
  return [
    ...(reason.cause === "threshold" ? [because(explanation, text)] : []),
    ...nearest.map(describeMiss),
    ...(sums?.length ? [`All the learned patterns that match add up to: ${sums.join(", ")}.`] : []),
    ...describeEvidence("For", explanation.for),
    ...describeEvidence("Against", explanation.against),
  ].filter((line) => !sentences.includes(line));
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
  return lines.length > 0 ? ["Tagged examples like it:", ...lines] : [];
}
