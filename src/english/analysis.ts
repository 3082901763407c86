import type { Span, Stretch } from "../text/document.js";

export const NAME_CLASSES = ["PER", "LOC", "ORG", "MISC", "DATE", "NUM"] as const;
export type NameClass = (typeof NAME_CLASSES)[number];

export function isQuantity(nameClass: NameClass | null): boolean {
  return nameClass === "NUM" || nameClass === "DATE";
}

export interface Name extends Span {
  readonly label: NameClass;
}

/** A word or a punctuation mark, described in the terms of Universal Dependencies. */
export interface ParsedToken extends Stretch {
  readonly lemma: string;
  /** The word class, such as `NOUN`. */
  readonly pos: string;
  /** The index among the document's tokens of the one that this depends on; null at the root of a sentence. */
  readonly head: number | null;
  /** How it depends on its head, such as `nsubj:pass`. */
  readonly relation: string;
  /** CoNLL-U's FEATS, where another parser gave them: they mark negation and relative pronouns in any language. */
  readonly features?: string;
  /** Only for a word that shares its letters with others, as `de` and `le` do in the French `du`. */
  readonly form?: string;
}

export interface Sentence extends Stretch {
  /** The sentence is `tokens.slice(firstToken, endToken)`. */
  readonly firstToken: number;
  readonly endToken: number;
}

/** A text with a dependency tree for each sentence, made by our parser or read from CoNLL-U. */
export interface Parse {
  readonly text: string;
  readonly tokens: readonly ParsedToken[];
  readonly sentences: readonly Sentence[];
  /** In reading order, and never overlapping. */
  readonly names: readonly Name[];
}

/** A text in sentences, of which only those that are asked for are parsed. */
export interface LazyParse {
  /** How many sentences it has. */
  readonly length: number;
  /** Gives each word of a sentence, and each lemma that it could get, in lower case. */
  forEachPossibleLemma(sentence: number, visit: (lemma: string) => void): void;
  /** The sentence as a parse of the whole text has it, but that its tokens count from 0. */
  parse(sentence: number): Parse;
}

export interface ParsedDocument extends Parse {
  readonly id: string;
}

/** One element of a tuple. The stretch and `text` are its whole phrase, without a leading preposition. */
export interface Phrase extends Stretch {
  readonly text: string;
  /** The index of the head word among the document's tokens. */
  readonly head: number;
  /** The head word's lemma, in lower case. */
  readonly lemma: string;
  /** The class of the name that holds the head word. */
  readonly nameClass: NameClass | null;
}

export interface IndirectPhrase extends Phrase {
  /** In lower case; several words are joined by `_` (`because_of`). Empty where there is none ("gave *her* it"). */
  readonly preposition: string;
}

/** Who did what to whom. A passive clause gives the same tuple as the active one. */
export interface Tuple {
  readonly subject: Phrase | null;
  /** The verb's lemma in lower case, with its particle after a space (`take over`). */
  readonly verb: string;
  /** The index of the verb among the document's tokens. */
  readonly verbToken: number;
  readonly object: Phrase | null;
  readonly indirect: readonly IndirectPhrase[];
  readonly negated: boolean;
  readonly sentence: Sentence;
}

/** A noun with what depends on it: "Orvel's tender offer for Tarnco". It has at least one of the three. */
export interface NounGroup {
  readonly noun: Phrase;
  /** Adjectives, nouns and numbers that describe it (`tender`). The words of one name don't modify each other. */
  readonly modifiers: readonly Phrase[];
  readonly possessor: Phrase | null;
  readonly indirect: readonly IndirectPhrase[];
  readonly sentence: Sentence;
}

/** With one space for each run of white space. Lone spaces are not matched, so most text is not copied. */
export function oneLine(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ");
}
