import type { Parse, Sentence } from "../../english/analysis.js";
import { shortened } from "../../text/wording.js";
import { findFrames, isClause, sentenceText } from "../frames.js";
import { isPlainlyNotEnglish } from "../language.js";
import type { BareRule } from "../model.js";
import { fingerprintOf } from "../model.js";
import { RuleIndex } from "../rules.js";
import { lemmasOf, stemsOf } from "../words.js";

export interface DigestSentence {
  /** On one line, and cut short if it is long. */
  readonly text: string;
  /** The frames, packed: a line for each, with tabs between its elements. */
  readonly clauses: string;
  readonly nounPhrases: string;
}

/**
 * What learning needs of a parsed document. It is a few strings where the parse is an object for each word, so that a
 * whole corpus fits in memory and crosses between threads quickly.
 */
export interface Digest {
  readonly id: string;
  readonly fingerprint: string;
  /** The lemmas of the content words, with spaces between them. */
  readonly words: string;
  /** The text's stems, likewise. Absent where a parser for another language knows its words better. */
  readonly stems?: string | undefined;
  readonly sentences: readonly DigestSentence[];
  /** A seed's topics. Empty where they are unknown. */
  readonly labels: readonly string[];
  /** A seed that has none of the topics. */
  readonly none?: boolean | undefined;
  /** Its sentence vector, of length 1. Learning with an encoder needs one for every document. */
  readonly vector?: Float32Array | undefined;
}

export function isSeed({ labels, none }: Digest): boolean {
  return labels.length > 0 || none === true;
}

const LONGEST_EXAMPLE = 300;

/** `labels` are a seed's topics, or "none" for a seed that has none of them. */
export function digest(id: string, parse: Parse, labels: readonly string[] | "none" = []): Digest {
  const lines = new Map<Sentence, { clauses: string[]; nounPhrases: string[] }>();
  for (const { elements, source, sentence } of findFrames(parse)) {
    if (!lines.has(sentence)) lines.set(sentence, { clauses: [], nounPhrases: [] });
    lines.get(sentence)![isClause(source) ? "clauses" : "nounPhrases"].push(elements.join("\t"));
  }
  const sentences = Array.from(lines, ([sentence, { clauses, nounPhrases }]) => ({
    text: shortened(sentenceText(parse, sentence), LONGEST_EXAMPLE),
    clauses: clauses.join("\n"),
    nounPhrases: nounPhrases.join("\n"),
  }));
  const isForeignParse = parse.tokens.length > 0 && isPlainlyNotEnglish(parse.text);
  return {
    id,
    fingerprint: fingerprintOf(parse.text),
    words: lemmasOf(parse).join(" "),
    stems: isForeignParse ? undefined : stemsOf(parse.text).join(" "),
    sentences,
    ...(labels === "none" ? { labels: [], none: true } : { labels }),
  };
}

export function wordsOf({ words, stems }: Digest, stemmed: boolean = false): string[] {
  const joined = stemmed ? (stems ?? words) : words;
  return joined ? joined.split(" ") : [];
}

/** The elements of each frame of a sentence. The paper's methods look at clauses alone. */
export function framesOf(sentence: DigestSentence, withNouns: boolean = true): string[][] {
  const lines = withNouns ? `${sentence.clauses}\n${sentence.nounPhrases}` : sentence.clauses;
  return lines
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split("\t"));
}

/** The place of each rule that matches in these sentences, once for each match. */
export function rulesMatching(sentences: readonly DigestSentence[], index: RuleIndex): number[] {
  return sentences.flatMap((sentence) => framesOf(sentence).flatMap((elements) => index.match(elements)));
}

/** For each rule, the documents that it matches, by their places, each with the first sentence in which it does. */
export function findMatches(rules: readonly BareRule[], documents: readonly Digest[]): Map<number, DigestSentence>[] {
  const index = new RuleIndex(rules);
  const found = rules.map(() => new Map<number, DigestSentence>());
  for (const [document, { sentences }] of rules.length > 0 ? documents.entries() : []) {
    for (const sentence of sentences.toReversed()) {
      for (const rule of rulesMatching([sentence], index)) found[rule]!.set(document, sentence);
    }
  }
  return found;
}

/** An example of about this many characters is more often a plain sentence than a headline or a table. */
const BEST_EXAMPLE_LENGTH = 90;

/** For each rule, at most `count` sentences that it matches, the plainest first. A model itself holds none. */
export function findExamples(rules: readonly BareRule[], documents: readonly Digest[], count: number = 1): string[][] {
  const misfit = (text: string): number => Math.abs(text.length - BEST_EXAMPLE_LENGTH);
  return findMatches(rules, documents).map((found) =>
    [...new Set(Array.from(found.values(), ({ text }) => text))].sort((a, b) => misfit(a) - misfit(b)).slice(0, count),
  );
}
