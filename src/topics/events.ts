import {
  type IndirectPhrase,
  type NameClass,
  type NounGroup,
  oneLine,
  type Parse,
  type Phrase,
  type Tuple,
} from "../english/analysis.js";
import { type Frame, isClause, sentenceText } from "./frames.js";
import type { TopicRule } from "./model.js";

export interface RuleMatch {
  readonly frame: Frame;
  readonly rule: TopicRule;
}

/** A clause or noun phrase that a rule matches. */
export interface TopicEvent {
  readonly topic: string;
  /** The pattern of the first rule that matches. */
  readonly rule: string;
  /** Where the text says "it" or "the company", our guess comes first: `Orvel Group (it)`. */
  readonly subject: string | null;
  /** The lemma of the verb or, where the event is written as a noun, of the noun. */
  readonly verb: string;
  readonly object: string | null;
  readonly indirect: readonly { readonly preposition: string; readonly text: string }[];
  /** As written. */
  readonly date: string | null;
  readonly negated: boolean;
  readonly sentence: string;
}

export type Roles = Pick<Tuple, "subject" | "verb" | "object" | "indirect" | "negated">;

/** What news calls an organisation that it has already named. */
const STAND_IN = /^(its?|the\s+(company|firm))$/i;
/** After these, a date is not when the event happened, and stays among the indirect objects with its preposition. */
const NOT_WHEN: ReadonlySet<string> = new Set([
  "after",
  "before",
  "for",
  "from",
  "since",
  "to",
  "until",
  "than",
  "with",
]);

/** The events of some of a document's frames. `frames` are all of them, by sentence. */
export function toEvents(parse: Parse, frames: readonly Frame[], matches: readonly RuleMatch[]): TopicEvent[] {
  const actors = actorsOf(parse, frames);
  const placeOf = ({ source }: Frame): number => (isClause(source) ? source.verbToken : source.noun.head);
  return matches
    .toSorted((a, b) => placeOf(a.frame) - placeOf(b.frame))
    .map(({ frame, rule }) => {
      const { subject, verb, object, indirect, negated } = rolesOf(frame);
      const actor = subject && STAND_IN.test(subject.text) ? actors.get(frame) : undefined;
      const date = indirect.find(({ nameClass, preposition }) => nameClass === "DATE" && !NOT_WHEN.has(preposition));
      return {
        topic: rule.topic,
        rule: rule.pattern,
        subject: subject && oneLine(actor ? `${actor.text} (${subject.text})` : subject.text),
        verb,
        object: object && oneLine(object.text),
        indirect: indirect
          .filter((phrase) => phrase !== date)
          .map(({ preposition, text }) => ({ preposition, text: oneLine(text) })),
        date: date ? oneLine(date.text) : null,
        negated,
        sentence: sentenceText(parse, frame.sentence),
      };
    });
}

export function rolesOf({ source }: Frame): Roles {
  return isClause(source) ? source : nounRoles(source);
}

/** "Orvel's purchase of Tarnco" and "the purchase of Tarnco by Orvel" both read as (Orvel, purchase, Tarnco). */
function nounRoles({ noun, possessor, indirect }: NounGroup): Roles {
  const after = (...prepositions: string[]): IndirectPhrase | undefined =>
    indirect.find(({ preposition, nameClass }) => prepositions.includes(preposition) && !isQuantity(nameClass));
  const subject = after("by") ?? possessor;
  const object = after("of") ?? after("for", "in") ?? null;
  const rest = indirect.filter((phrase) => phrase !== subject && phrase !== object);
  return { subject, verb: noun.lemma, object, indirect: rest, negated: false };
}

export function isQuantity(nameClass: NameClass | null): boolean {
  return nameClass === "NUM" || nameClass === "DATE";
}

/**
 * For each frame, whom a stand-in would mean: the last named subject of its sentence so far, or else the first of the
 * story, which is usually whom it is about. A headline in capitals gives way to the fuller name that follows.
 */
function actorsOf({ text, tokens }: Parse, frames: readonly Frame[]): Map<Frame, Phrase | undefined> {
  const firstLowerCase = text.search(/\p{Ll}/u);
  const actors = new Map<Frame, Phrase | undefined>();
  let first: Phrase | undefined;
  let last: Phrase | undefined;
  for (const frame of frames) {
    const subject = isClause(frame.source) ? frame.source.subject : null;
    const isName = subject && (subject.nameClass === "ORG" || tokens[subject.head]!.pos === "PROPN");
    if (isName && subject.nameClass !== "PER") {
      last = subject;
      if (!first || (first.end <= firstLowerCase && subject.end > firstLowerCase)) first = subject;
    }
    actors.set(frame, last && last.start >= frame.sentence.start ? last : first);
  }
  return actors;
}
