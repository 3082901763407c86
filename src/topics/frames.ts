import {
  type IndirectPhrase,
  type NounGroup,
  oneLine,
  type Parse,
  type Phrase,
  type Sentence,
  type Tuple,
} from "../english/analysis.js";
import { findNounGroups, findTuples } from "../english/tuples/tuples.js";
import { fold } from "../text/vocabulary.js";
import { element, inPatternOrder, type Role } from "./pattern.js";

/** A clause or a noun phrase. A pattern matches it if it has all the pattern's elements. */
export interface Frame {
  /** In pattern order. */
  readonly elements: readonly string[];
  readonly source: Tuple | NounGroup;
  readonly sentence: Sentence;
}

/** Has a letter or digit, and nothing that the notation of patterns could not hold. */
const WRITABLE = /^(?=.*[\p{L}\p{N}])[^\s()]+(?: [^\s()]+)*$/u;

export function isClause(source: Tuple | NounGroup): source is Tuple {
  return "verb" in source;
}

/** The frames of a document by sentence; within one, clauses come before noun phrases. */
export function findFrames(parse: Parse): Frame[] {
  return [...findTuples(parse), ...findNounGroups(parse)]
    .map((source) => ({ elements: elementsOf(source), source, sentence: source.sentence }))
    .sort((a, b) => a.sentence.start - b.sentence.start);
}

/** A sentence on one line. */
export function sentenceText({ text }: Pick<Parse, "text">, sentence: Sentence): string {
  return oneLine(text.slice(sentence.start, sentence.end));
}

function elementsOf(source: Tuple | NounGroup): string[] {
  const elements: string[] = [];
  const add = (role: Role, filler: string | null): void => {
    if (filler && WRITABLE.test(filler)) elements.push(element(role, filler));
  };
  if (isClause(source)) {
    add("s", fillerOf(source.subject));
    add("v", fold(source.verb));
    add("o", fillerOf(source.object));
  } else {
    add("p", fillerOf(source.possessor));
    for (const modifier of source.modifiers) add("m", fillerOf(modifier));
    add("n", fillerOf(source.noun));
  }
  for (const phrase of source.indirect) add("io", indirectFiller(phrase));
  return inPatternOrder(elements);
}

function fillerOf(phrase: Phrase | null): string | null {
  return phrase && (phrase.nameClass ?? fold(phrase.lemma));
}

function indirectFiller(phrase: IndirectPhrase): string {
  return `${fold(phrase.preposition)} ${fillerOf(phrase)}`.trim();
}
