import { sum } from "../../numeric/arrays.js";
import { Phrases } from "../../text/classes/phrases.js";
import { compareSpans, type Document, type Span, type Stretch, sameSpan } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { Offsets } from "../../text/offsets.js";
import { type Tokens, tokenise } from "../../text/tokens.js";
import { quote } from "../../text/wording.js";
import { readValue } from "../../values/index.js";
import type { Extractor } from "../extractor.js";
import type { NamedEvidence } from "../model.js";
import { checkFields } from "../model.js";
import { offLineOf } from "../rules/rule.js";
import { Scorer } from "../scorer.js";
import { linesOf, sentencesOf } from "./describe.js";
import { exampleCountOf, isShort, type UsualPlace, usualPlace } from "./describe-model.js";
import { type Contributions, contributions, type Match, matchesOf, scoresOf, strongest } from "./evidence.js";
import type { Explanation, NearMiss, Reason } from "./explanation.js";
import { Inquiry } from "./inquiry.js";
import { nearestPatterns, nearestRule } from "./near-misses.js";
import { groundsInEvidence, groundsInPatterns } from "./reasons.js";

export interface Question {
  /** A text to look for, in any letter case and spacing, or a stretch. By default, all that was found. */
  readonly value?: string | Stretch | undefined;
  /** By default, the fields that have the value, or else the one that came nearest. */
  readonly field?: string | undefined;
  /** How many patterns to show for a value; half as many are shown against it. By default 6. */
  readonly top?: number | undefined;
  /** Whether `lines` go on to the patterns. By default they do if `top` is given, or if the model is a short one. */
  readonly patterns?: boolean | undefined;
}

/** A text that occurs more often than this is explained where it was found, and then at its first places. */
const MOST_PLACES = 20;
const MOST_VALUES = 2000;

/**
 * Says why a document has the values that it has, or why it lacks one. It runs the extractor itself, and listens.
 *
 * @example
 * explain(extractor, { id: "b", text: "Room - Teal 4" }, { value: "Teal 4" })[0].nearest[0].mismatches
 * // [{ expected: ":", found: "-" }]
 */
export function explain(extractor: Extractor, document: Document, question: Question = {}): Explanation[] {
  const { model, finder, knowledge } = extractor;
  const inquiry = new Inquiry(extractor, document);
  const tokens = tokenise(document.text, model?.cuts);
  const offsets = new Offsets(document.text);
  const sumsFor = (span: Span): Contributions =>
    model && finder ? contributions(model, finder.scorer, span.label, ...tokens.covering(span)) : new Map();
  const spans = spansInQuestion(extractor, inquiry, document, tokens, question, sumsFor);
  const matches = model && matchesOf(model, spans.map(sumsFor), knowledge);
  const switchedOffAt = switchedOffFinder(extractor, document);
  const hasNotation = question.patterns ?? (question.top !== undefined || !model || isShort(model));
  const usualPlaces = new Map<string, UsualPlace | undefined>();
  return spans.map(({ start, end, label }, index) => {
    const span = { start, end, label };
    const verdict = inquiry.verdictOn(span);
    const isWeighed = model?.fields.includes(label) && !SETTLED.has(verdict.reason.cause);
    const found = {
      ...span,
      text: document.text.slice(start, end),
      ...verdict,
      ...(isWeighed
        ? weighing(extractor, document, span, matches![index]!, question)
        : { grounds: [], for: [], against: [] }),
      switchedOff: switchedOffAt(span),
      nearest: inquiry.wasFound(span) ? [] : nearMisses(extractor, tokens, span),
    };
    if (model && !verdict.isValue && !usualPlaces.has(label))
      usualPlaces.set(label, usualPlace(model, label, knowledge));
    const usual = usualPlaces.get(label)?.(tokens, tokens.covering(span)[0]);
    const explanation = { ...found, sentences: sentencesOf(found, document.text, usual) };
    return { ...explanation, lines: linesOf(explanation, document.text, offsets, hasNotation) };
  });
}

/** With these, the user has spoken, and what the model thinks is beside the point. */
const SETTLED: ReadonlySet<Reason["cause"]> = new Set(["always", "tagged", "rule", "rejection"]);

/** That of the last step that had a say. */
function evidenceOfSteps({ steps }: Extractor, document: Document, span: Span): readonly NamedEvidence[] | undefined {
  return steps.map((step) => step.evidenceFor?.(document, span)).findLast((said) => said !== undefined);
}

/** What the model weighed: the evidence of a step, or else the patterns. */
function weighing(
  extractor: Extractor,
  document: Document,
  span: Span,
  matches: readonly Match[],
  { top = 6 }: Question,
): Pick<Explanation, "grounds" | "evidence" | "scores" | "for" | "against"> {
  const { model, finder } = extractor;
  const patterns = {
    scores: scoresOf(matches),
    for: strongest(matches, 1, top),
    against: strongest(matches, -1, Math.ceil(top / 2)),
  };
  const evidence = evidenceOfSteps(extractor, document, span);
  if (evidence) {
    const ranked = evidence.toSorted((a, b) => b.weight - a.weight);
    const shown = ranked.filter(({ weight }, n) => (weight > 0 ? n < top : n >= ranked.length - top / 2));
    return { grounds: groundsInEvidence(evidence, exampleCountOf(model!)), evidence: shown, ...patterns };
  }
  const table = finder!.scorer.wholeTable();
  const [first, after] = table.tokens.covering(span);
  const grounds = groundsInPatterns(matches, { table, first, after, exampleCount: exampleCountOf(model!) });
  const ofVectors = finder!.evidenceFor?.(document, span);
  const all = [...grounds, ...groundsInEvidence(ofVectors ? [ofVectors] : [], exampleCountOf(model!))].sort(
    (a, b) => b.contribution - a.contribution,
  );
  return { grounds: all.map(({ sentence, contribution }) => ({ sentence, contribution })), ...patterns };
}

function spansInQuestion(
  extractor: Extractor,
  inquiry: Inquiry,
  document: Document,
  tokens: Tokens,
  { value, field }: Question,
  sumsFor: (span: Span) => Contributions,
): Span[] {
  const fields = field === undefined ? extractor.fields : [field];
  checkFields(fields, extractor.fields);
  const rejected = extractor.exampleFor(document)?.rejected ?? [];
  const noted = [...inquiry.values, ...inquiry.overruled, ...rejected]
    .filter(({ label }) => fields.includes(label))
    .sort(compareSpans)
    .filter((span, index, all) => index === 0 || !sameSpan(span, all[index - 1]!));
  if (value === undefined) {
    if (noted.length <= MOST_VALUES) return noted;
    const problem = `There are ${noted.length} values, and at most ${MOST_VALUES} are explained at a time.`;
    throw new InputError("too-many-values", { file: document.id, problem, fix: "Ask about one value, or one field." });
  }

  const stretches = placesOf(value, document, tokens);
  const keyOf = ({ start, end }: Stretch): string => `${start} ${end}`;
  const asked = new Set(stretches.map(keyOf));
  const found = noted.filter((span) => asked.has(keyOf(span)));
  const answered = new Set(found.map(keyOf));
  /** Higher for a field that came nearer. A rule that fails at one token, or a type that fits, counts as a fair chance. */
  const nearness = (span: Span): [number, number] => {
    const misses = nearestRules(extractor, span)[0]?.mismatches.length ?? Infinity;
    const sums =
      evidenceOfSteps(extractor, document, span)?.map(({ weight }) => weight) ??
      Array.from(sumsFor(span).values(), ({ contribution }) => contribution);
    const { type = "text" } = extractor.model?.choice?.fields.find(({ field }) => field === span.label) ?? {};
    const isOfType = type !== "text" && readValue(document.text.slice(span.start, span.end), type).size > 0;
    return [
      Math.max(inquiry.probabilityOf(span), 0.1 ** misses, isOfType ? 0.05 : 0),
      sums.length > 0 ? sum(sums) : -1e9,
    ];
  };
  const nearestField = (stretch: Stretch): Span[] =>
    fields
      .map((label) => ({ span: { ...stretch, label }, nearness: nearness({ ...stretch, label }) }))
      .sort((a, b) => b.nearness[0] - a.nearness[0] || b.nearness[1] - a.nearness[1])
      .slice(0, 1)
      .map(({ span }) => span);
  const others = stretches.filter((stretch) => !answered.has(keyOf(stretch))).slice(0, MOST_PLACES);
  return [...found, ...others.flatMap(nearestField)].slice(0, MOST_PLACES).sort(compareSpans);
}

/** Where the value stands, in whole tokens. */
function placesOf(value: string | Stretch, { id, text }: Document, tokens: Tokens): Stretch[] {
  const places: Stretch[] = [];
  if (typeof value === "string") {
    const phrase = new Phrases([value], tokens.cuts);
    for (let token = 0; token < tokens.count; token++) {
      const after = phrase.longestFrom(tokens, token);
      if (after > token) places.push(tokens.stretch(token, after));
    }
  } else {
    const [first, after] = tokens.covering(value);
    if (after > first) places.push(tokens.stretch(first, after));
  }
  if (places.length > 0) return places;
  throw new InputError("value-not-in-document", {
    file: id,
    problem: `The text does not hold ${quote(typeof value === "string" ? value : text.slice(value.start, value.end))} as whole words.`,
    fix: "Give the value as the document has it; letter case and spacing don't matter.",
  });
}

function nearestRules({ matcher }: Extractor, span: Span): NearMiss[] {
  if (!matcher) return [];
  const rules = matcher.rules.filter(({ verdict, label }) => verdict === "always" && label === span.label);
  return nearestRule(rules, matcher.reader, ...matcher.reader.table.tokens.covering(span));
}

function nearMisses(extractor: Extractor, tokens: Tokens, span: Span): NearMiss[] {
  const { model, finder } = extractor;
  const patterns = model?.patterns.filter(({ label }) => label === span.label) ?? [];
  const learned = finder ? nearestPatterns(patterns, finder.scorer.wholeTable(), ...tokens.covering(span)) : [];
  return [...nearestRules(extractor, span), ...learned];
}

function switchedOffFinder({ model, switchedOff, knowledge }: Extractor, document: Document): (span: Span) => string[] {
  if (!model || switchedOff.length === 0) return () => [];
  const dormant = { ...model, patterns: switchedOff };
  const scorer = new Scorer(dormant, knowledge);
  const tokens = scorer.read(document);
  return (span) =>
    Array.from(contributions(dormant, scorer, span.label, ...tokens.covering(span)).keys(), (index) =>
      offLineOf(switchedOff[index]!),
    );
}
