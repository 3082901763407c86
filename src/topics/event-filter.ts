import type { Parse, Phrase } from "../english/analysis.js";
import { fold } from "../text/vocabulary.js";
import { isQuantity, type RuleMatch, rolesOf } from "./events.js";
import { isClause, sentenceText } from "./frames.js";
import { ruleConfidence, type TopicModel, type TopicRule, topicWeight } from "./model.js";
import { firstWord, headOf, parsePattern, roleOf } from "./pattern.js";

/** How many of a topic's most heavily weighted words can name its events. */
const TELLING_WORDS = 30;
/** A rule this sure finds its events even in documents that are mainly about something else. */
const SURE_RULE = 0.85;
/** "The acquisition of Tarnco" is an event even with no doer, and "the chairman of Tarnco" is not. */
const ACTION_ENDING = /(ion|ment|al|ance|ure|ing|over|out)$/;
const EMPTY_VERBS: ReadonlySet<string> = new Set(["be", "say"]);

/**
 * Most matches of learned rules mark a topic without saying that anybody did anything: "common stock", "the company
 * said". This keeps those that do. A person's own rules are taken at their word.
 */
export class EventFilter {
  readonly #telling: ReadonlyMap<string, ReadonlySet<string>> | undefined;
  /** A noun that is also one of these, such as "bid", names an action. */
  readonly #verbs: ReadonlySet<string>;

  constructor({ topics, words, rules }: TopicModel) {
    const elements = rules.flatMap(({ pattern }) => parsePattern(pattern));
    this.#verbs = new Set(elements.filter((element) => roleOf(element) === "v").map(headOf));
    const tellingOf = (topic: number): Set<string> => {
      const ranked = words.toSorted((a, b) => topicWeight(b, topic) - topicWeight(a, topic));
      return new Set(ranked.slice(0, TELLING_WORDS).map(([word]) => word));
    };
    this.#telling = words.length > 0 ? new Map(topics.map((name, topic) => [name, tellingOf(topic)])) : undefined;
  }

  /** `topic` is the document's. */
  keep(matches: readonly RuleMatch[], topic: string | null): RuleMatch[] {
    const isTrusted = (rule: TopicRule): boolean => rule.topic === topic || ruleConfidence(rule) >= SURE_RULE;
    const events = matches.filter((match) => match.rule.given || (isTrusted(match.rule) && this.#isEvent(match)));
    // "Orvel completed the purchase of Tarnco" is one event, and the clause tells all of it.
    const objects = new Set(
      events.map(({ frame: { source } }) => (isClause(source) ? source.object?.head : undefined)),
    );
    return events.filter(
      ({ frame: { source }, rule }) => rule.given || isClause(source) || !objects.has(source.noun.head),
    );
  }

  #isEvent({ frame, rule }: RuleMatch): boolean {
    const { source } = frame;
    const { subject, verb, object, indirect } = rolesOf(frame);
    const tells = (word: string): boolean => this.#telling?.get(rule.topic)?.has(firstWord(word)) ?? true;
    // "Inc" and "Corp" weigh heavily in some topics, and yet name no event.
    const isTelling = ({ lemma, nameClass }: Phrase): boolean => nameClass === null && tells(lemma);
    if (!isClause(source)) {
      const isAction = ACTION_ENDING.test(verb) || this.#verbs.has(verb);
      return isTelling(source.noun) && object !== null && (subject !== null || (isAction && object.nameClass !== null));
    }
    // "agreed to a merger" and "rose to 40" report something; "agreed in principle" does not.
    // A date is enough beside a name, as in "Brenn resigned in May", but not in "the year ended in May".
    const isNamed = [subject, object].some((phrase) => phrase?.nameClass && !isQuantity(phrase.nameClass));
    const details = indirect.filter((phrase) =>
      phrase.nameClass === "DATE" ? isNamed : phrase.nameClass !== null || isTelling(phrase),
    );
    if ([subject, object, details[0]].filter(Boolean).length < 2 || EMPTY_VERBS.has(verb)) return false;
    return tells(verb) || (subject !== null && object !== null && isTelling(object));
  }
}

const CLOSING_MARK = /[.!?]["'”’)]*$/;
/** Shorter words, such as "the" and "its", are common to unrelated phrases. */
const LONG_WORD = /\p{L}{4,}/gu;

/** Leaves out each event of a headline that its story tells again, with fuller names. A person's rules keep them all. */
export function withoutHeadlineRepeats(parse: Parse, events: readonly RuleMatch[]): readonly RuleMatch[] {
  const [headline] = parse.sentences;
  if (!headline || CLOSING_MARK.test(sentenceText(parse, headline))) return events;
  const inStory = events.filter(({ frame }) => frame.sentence !== headline);
  return events.filter(
    (event) => event.frame.sentence !== headline || event.rule.given || !inStory.some((told) => retells(told, event)),
  );
}

/** The same doer, and the same deed or the same object. */
function retells(told: RuleMatch, announced: RuleMatch): boolean {
  const [long, short] = [rolesOf(told.frame), rolesOf(announced.frame)];
  if (told.rule.topic !== announced.rule.topic || long.negated !== short.negated) return false;
  const doer = short.subject && fold(short.subject.text).split(/\s/)[0]!;
  if (
    !doer ||
    !fold(long.subject?.text ?? "")
      .split(/\s/)
      .includes(doer)
  )
    return false;
  return long.verb === short.verb || longWordsOf(short.object).some((word) => longWordsOf(long.object).includes(word));
}

function longWordsOf(phrase: Phrase | null): string[] {
  return fold(phrase?.text ?? "").match(LONG_WORD) ?? [];
}
