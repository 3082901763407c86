import { type IndirectPhrase, isQuantity, oneLine, type Phrase, type Tuple } from "../english/analysis.js";
import { fold } from "../text/vocabulary.js";
import { type Frame, isClause, sentenceText } from "./frames.js";
import type { TopicRule } from "./model.js";
import { type EventStatus, statusAt } from "./status.js";
import { keyWordOf, type Story } from "./story.js";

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
  /** Whether `date` is the event's own, or only that of the document which reports it. */
  readonly dateFrom: "sentence" | "document" | null;
  readonly negated: boolean;
  readonly status: EventStatus;
  /** The organisation that the document is mainly about. */
  readonly about: string | null;
  /** How many of the document's clauses and noun phrases tell of it. The row is the fullest of them. */
  readonly mentions: number;
  readonly sentence: string;
  /** Where that sentence stands in the text. */
  readonly start: number;
  readonly end: number;
}

export type Roles = Pick<Tuple, "subject" | "verb" | "object" | "indirect" | "negated">;

/** A match with who does what in it. */
export interface Mention extends RuleMatch, Roles {
  /** The index of its verb or noun among the document's tokens. */
  readonly token: number;
}

/** The subject of one of these does what its object names: "made an offer for Tarnco". */
const LIGHT_VERBS =
  /^(make|launch|complete|announce|begin|start|plan|issue|submit|extend|raise|propose|order|conduct)$/;
const CLOSING_MARK = /[.!?]["'”’)]*$/;
/** Capitalised words that tell no name from another. */
const COMMON_IN_NAMES = /^(the|inc|corp|co|ltd|plc|group|company|bank|of|and|pct|mln|dlrs)$/;

/**
 * A list of subjects acts together, in one event. A place or a number in a list of objects only says more of the one
 * before it: "bought Tarnco of Elsby, Ohio", "bought 900 shares, or 5%".
 */
function withoutListRepeats(mentions: readonly Mention[]): Mention[] {
  const kept: Mention[] = [];
  for (const mention of mentions) {
    const { token, subject, object } = mention;
    const siblings = kept.slice(-MOST_COMPARED).filter((other) => other.token === token);
    const same = siblings.find((other) => other.object?.head === object?.head);
    if (same?.subject && subject) {
      kept[kept.lastIndexOf(same)] = {
        ...same,
        subject: { ...same.subject, text: `${same.subject.text}, ${subject.text}` },
      };
    } else if (!siblings.some((other) => isAside(object, other.object))) kept.push(mention);
  }
  return kept;
}

function isAside(phrase: Phrase | null, earlier: Phrase | null): boolean {
  if (!phrase || !earlier || (phrase.nameClass !== null && phrase.nameClass === earlier.nameClass)) return false;
  const endsInPlace = / of \p{Lu}/u.test(earlier.text) && /^\p{Lu}\S*$/u.test(phrase.text);
  return endsInPlace || phrase.nameClass === "LOC" || phrase.nameClass === "NUM";
}

/** In reading order. `frames` are all the document's. */
export function toMentions(matches: readonly RuleMatch[], frames: readonly Frame[]): Mention[] {
  const byObject = new Map(
    frames.flatMap(({ source }) => (isClause(source) && source.object ? [[source.object.head, source] as const] : [])),
  );
  const mentionOf = (match: RuleMatch): Mention => {
    const { source } = match.frame;
    if (isClause(source)) return { ...match, ...source, token: source.verbToken };
    // "Orvel's purchase of Tarnco" and "the purchase of Tarnco by Orvel" both read as (Orvel, purchase, Tarnco).
    const { noun, possessor, indirect } = source;
    const clause = byObject.get(noun.head);
    const own = clause && LIGHT_VERBS.test(clause.verb) ? clause : undefined;
    const after = (...prepositions: string[]): IndirectPhrase | undefined =>
      indirect.find(({ preposition, nameClass }) => prepositions.includes(preposition) && !isQuantity(nameClass));
    const giver = after("from");
    const subject = after("by") ?? possessor ?? own?.subject ?? (giver?.nameClass === "ORG" ? giver : null);
    const object = after("of") ?? after("for", "in") ?? null;
    const rest = indirect.filter((phrase) => phrase !== subject && phrase !== object);
    return {
      ...match,
      subject,
      verb: noun.lemma,
      object,
      indirect: rest,
      negated: own?.negated ?? false,
      token: noun.head,
    };
  };
  return matches.map(mentionOf).sort((a, b) => a.token - b.token);
}

interface Told {
  readonly mention: Mention;
  readonly event: TopicEvent;
  /** Its subject and object, with names in the place of "it" and "the company". */
  readonly parties: readonly [subject: string | undefined, object: string | undefined];
  readonly isHeadline: boolean;
}

export interface EventContext {
  /** Give one event for the mentions that tell of the same. */
  readonly merge: boolean;
  /** The document's date, if its record has one. */
  readonly date?: string | undefined;
}

export function toEvents(story: Story, mentions: readonly Mention[], { merge, date }: EventContext): TopicEvent[] {
  const dateOfAll = date ?? story.date;
  const groups: Told[][] = [];
  for (const told of (merge ? withoutListRepeats(mentions) : mentions).map((mention) =>
    tell(mention, story, dateOfAll),
  )) {
    const same = merge
      ? groups.slice(-MOST_COMPARED).find((group) => group.some((other) => isSameEvent(other, told)))
      : undefined;
    if (same) same.push(told);
    else groups.push([told]);
  }
  return groups
    .map((group) => {
      const { event, mention } = group.reduce((best, told) => (fullness(told) > fullness(best) ? told : best));
      const { date, dateFrom } =
        [event, ...group.map((told) => told.event)].find((own) => own.dateFrom === "sentence") ?? event;
      return { token: mention.token, event: { ...event, date, dateFrom, mentions: group.length } };
    })
    .sort((a, b) => a.token - b.token)
    .map(({ event }) => event);
}

/** A mention is compared with this many events before it, which keeps the work linear in a long document. */
const MOST_COMPARED = 50;

function tell(mention: Mention, story: Story, dateOfAll: string | undefined): Told {
  const { frame, rule, subject, verb, object, indirect, negated, token } = mention;
  const doer = subject ? story.nameBehind(subject) : undefined;
  const target = object ? story.nameBehind(object, doer ?? subject?.text ?? "") : undefined;
  const written = (phrase: Phrase | null, name: string | undefined): string | null =>
    phrase && oneLine(name ? `${name} (${phrase.text})` : phrase.text);
  const date = story.dateNear(token);
  const sentence = sentenceText(story.parse, frame.sentence);
  const event: TopicEvent = {
    topic: rule.topic,
    rule: rule.pattern,
    subject: written(subject, doer),
    verb,
    object: written(object, target),
    indirect: indirect
      .filter(({ nameClass, text }) => !(nameClass === "DATE" && date && oneLine(text).includes(date)))
      .map(({ preposition, text }) => ({ preposition, text: oneLine(text) })),
    date: date ?? dateOfAll ?? null,
    dateFrom: date ? "sentence" : dateOfAll ? "document" : null,
    negated,
    status: statusAt(story.tree, token),
    about: story.about ?? null,
    mentions: 1,
    sentence,
    start: frame.sentence.start,
    end: frame.sentence.end,
  };
  const isHeadline = frame.sentence.firstToken === 0 && !CLOSING_MARK.test(sentence);
  return { mention, event, parties: [doer ?? subject?.text, target ?? object?.text], isHeadline };
}

/** A story's clause with names tells more than a headline, a noun phrase or a pronoun does. */
function fullness({ mention: { frame, subject, object }, isHeadline }: Told): number {
  const parts = [
    subject,
    subject?.nameClass,
    object,
    object?.nameClass && !isQuantity(object.nameClass),
    isClause(frame.source),
  ];
  return parts.filter(Boolean).length - (isHeadline ? 3 : 0);
}

function isSameEvent(earlier: Told, later: Told): boolean {
  const [a, b] = [earlier.event, later.event];
  // "bought mills and docks" has two events with one verb.
  if (a.topic !== b.topic || earlier.mention.token === later.mention.token) return false;
  // "Orvel completed the purchase of Tarnco"
  if (earlier.mention.object?.head === later.mention.token) return true;
  if (a.negated !== b.negated || (a.dateFrom === "sentence" && b.dateFrom === "sentence" && a.date !== b.date))
    return false;
  const [[firstDoer, first = ""], [secondDoer, second = ""]] = [earlier.parties, later.parties];
  // A headline may describe whom its story names: "INVESTOR BUYS STAKE".
  const isDescribed = earlier.isHeadline && earlier.mention.subject?.nameClass === null && a.verb === b.verb;
  if (
    !isDescribed &&
    firstDoer &&
    secondDoer &&
    !wordsOf(secondDoer).includes(keyWordOf(firstDoer)) &&
    !wordsOf(firstDoer).includes(keyWordOf(secondDoer))
  )
    return false;
  const [firstNumbers, secondNumbers] = [first, second].map((text): string[] => text.match(/\d[\d.,]*/g) ?? []);
  if (earlier.isHeadline) {
    const isShared = wordsOf(first).some((word) => word.length > 3 && wordsOf(second).includes(word));
    return isShared || (a.verb === b.verb && firstDoer !== undefined);
  }
  if (firstNumbers![0] && secondNumbers![0] && !firstNumbers!.some((number) => secondNumbers!.includes(number)))
    return false;
  const [firstNames, secondNames] = [first, second].map((text) =>
    wordsOf(text.match(/\p{Lu}[\p{L}\p{N}]+/gu)?.join(" ") ?? ""),
  );
  if (firstNames![0] && secondNames![0])
    return firstNames!.includes(secondNames![0]) || secondNames!.includes(firstNames![0]);
  return a.verb === b.verb && (!first || !second || earlier.mention.object!.lemma === later.mention.object!.lemma);
}

function wordsOf(text: string): string[] {
  return (fold(text).match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !COMMON_IN_NAMES.test(word));
}
