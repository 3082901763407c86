import { isQuantity, type Phrase } from "../english/analysis.js";
import type { Mention } from "./events.js";
import { isClause } from "./frames.js";
import { modelWord, ruleConfidence, type TopicModel, topicWeight } from "./model.js";
import { element, headOf, parsePattern, printPattern, roleOf } from "./pattern.js";
import type { Decision } from "./scorer.js";
import { type Story, standsForName } from "./story.js";

// Tuned by reading the events of acquisitions in Reuters, and of the example's three topics.
/** How many of a topic's most heavily weighted words can name its events. */
const TELLING_WORDS = 30;
/** A rule this sure finds its events even in documents that are mainly about something else. */
const SURE_RULE = 0.9;
/** In the topic's own documents, it must be this sure, unless both its parties are names. */
const LIKELY_RULE = 0.75;
/** A document has its topic surely enough for that from this confidence up. */
const SURE_DOCUMENT = 0.8;
/** "The acquisition of Tarnco" is an event, and "the chairman of Tarnco" is not. */
const ACTION_ENDING = /(ion|ment|al|ance|ure|ing|over|out|ger|ase|ale)$/;
/** These tell of a state or of speech, and not of something done. */
const EMPTY_VERBS: ReadonlySet<string> = new Set(
  "be have hold own say tell think believe know remain include follow".split(" "),
);

/** With the headline. */
const LEAD_SENTENCES = 3;
const PERSONAL = /^(its?|he|she|his|her)$/i;

/**
 * Most matches of learned rules mark a topic without saying that anybody did anything: "common stock", "the company
 * said". This keeps those that do. A person's own rules need only somebody or something in the row.
 */
export class EventFilter {
  readonly #model: TopicModel;
  readonly #telling: ReadonlyMap<string, ReadonlySet<string>> | undefined;
  /** A noun that is also one of these, such as "bid", names an action. */
  readonly #verbs: ReadonlySet<string>;
  /** The patterns of the rules that are likely enough. */
  readonly #likely: ReadonlySet<string>;

  constructor(model: TopicModel) {
    const { topics, words, rules } = model;
    const elements = rules.flatMap(({ pattern }) => parsePattern(pattern));
    this.#model = model;
    this.#likely = new Set(rules.filter((rule) => ruleConfidence(rule) >= LIKELY_RULE).map(({ pattern }) => pattern));
    this.#verbs = new Set(elements.filter((element) => roleOf(element) === "v").map(headOf));
    const tellingOf = (topic: number): Set<string> => {
      const ranked = words.toSorted((a, b) => topicWeight(b, topic) - topicWeight(a, topic));
      return new Set(ranked.slice(0, TELLING_WORDS).map(([word]) => word));
    };
    this.#telling = words.length > 0 ? new Map(topics.map((name, topic) => [name, tellingOf(topic)])) : undefined;
  }

  /** `decision` is the document's. */
  keep(mentions: readonly Mention[], { topics, confidence }: Decision, story: Story): Mention[] {
    return mentions.filter((mention) => {
      const { rule, subject, object } = mention;
      if (rule.given) return subject !== null || object !== null;
      const isName = (party: Phrase | null): boolean =>
        party !== null && (standsForName(party) || story.tree.pos(party.head) === "PROPN");
      const ownBar = isName(subject) && isName(object) ? 0 : confidence >= SURE_DOCUMENT ? LIKELY_RULE : SURE_RULE;
      const isTrusted = ruleConfidence(rule) >= (topics.includes(rule.topic) ? ownBar : SURE_RULE);
      return isTrusted && this.#isEvent(mention) && (!story.hasNames || saysWho(mention, story));
    });
  }

  #isEvent({ frame: { source }, rule, subject, verb, object, indirect }: Mention): boolean {
    const tells = (word: string): boolean => this.#telling?.get(rule.topic)?.has(modelWord(this.#model, word)) ?? true;
    // "Inc" and "Corp" weigh heavily in some topics, and yet name no event.
    const isTelling = ({ lemma, nameClass }: Phrase): boolean => nameClass === null && tells(lemma);
    const isAction = (noun: string): boolean => ACTION_ENDING.test(noun) || this.#verbs.has(noun);
    if (!isClause(source)) {
      const hasDoer = source.indirect.some(
        (phrase) => phrase === subject && phrase.preposition === "by" && phrase.nameClass === "ORG",
      );
      return (isAction(verb) || hasDoer) && isTelling(source.noun) && subject !== null && object !== null;
    }
    // "agreed to a merger" and "rose to 40" report something; "agreed in principle" does not.
    // A date is enough beside a name, as in "Brenn resigned in May", but not in "the year ended in May".
    const isNamed = [subject, object].some((phrase) => phrase?.nameClass && !isQuantity(phrase.nameClass));
    const details = indirect.filter((phrase) =>
      phrase.nameClass === "DATE" ? isNamed : phrase.nameClass !== null || isTelling(phrase),
    );
    if ([subject, object, details[0]].filter(Boolean).length < 2 || EMPTY_VERBS.has(verb)) return false;
    if (tells(verb)) return true;
    // "rejected the offer" and "raised its stake" are events, and "disclosed its stake" is not.
    if (subject === null || object === null || !isTelling(object)) return false;
    return (
      this.#likely.has(printPattern([element("v", verb), element("o", object.lemma)])) ||
      (this.#verbs.has(verb) && isAction(object.lemma))
    );
  }
}

/** In a document that names people or companies, a row that names nobody is a lesser mention, or a misreading. */
function saysWho({ subject, object, indirect, negated, token, frame }: Mention, story: Story): boolean {
  const { tree } = story;
  const hasName = (phrase: Phrase | null): boolean => phrase !== null && story.hasName(phrase);
  const isVague = subject && tree.pos(subject.head) === "PRON" && !PERSONAL.test(subject.text);
  if (isVague || (subject && isQuantity(subject.nameClass))) return false;
  // "agreed to sell" is told by its second verb, and "bought more" names nothing.
  const leadsOn = tree.child(token, "xcomp") !== undefined;
  if (object ? /^(ADJ|ADV|DET)$/.test(tree.pos(object.head)) && !hasName(object) : leadsOn) return false;
  // The subject of "a response to the proposal to buy" is only a guess, where that of "signed a deal to buy" is sure.
  const noun = tree.relation(token) === "acl" ? tree.head(token) : null;
  if (noun !== null && tree.is(noun, "nmod") && tree.child(noun, "nmod:poss") === undefined) return false;
  // The lead tells the news. Later sentences mostly tell it again, or its background, and count only if they stand alone.
  if (frame.sentence.start > (story.parse.sentences[LEAD_SENTENCES - 1]?.start ?? Infinity)) {
    return hasName(subject) && [object, ...indirect].some(hasName) && (!negated || hasName(object));
  }
  // "It did not disclose the terms."
  if (negated && !hasName(object)) return false;
  return [subject, object, ...indirect].some(hasName) || (subject !== null && standsForName(subject));
}
