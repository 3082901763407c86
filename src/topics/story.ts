import { isQuantity, type Name, oneLine, type Parse, type Phrase, type Sentence } from "../english/analysis.js";
import { phraseAt, prepositionOf } from "../english/tuples/phrases.js";
import { Tree } from "../english/tuples/tree.js";
import { countEach } from "../numeric/arrays.js";

/** Whether a text gives an event as a fact, as somebody's intention, as something that may happen, or as hearsay. */
export type EventStatus = "stated" | "planned" | "possible" | "rumoured";

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

/** What news calls an organisation that it has already named. */
const DESCRIPTION = /^the\s+(company|firm|group|bank|retailer|maker|carrier|airline|insurer|vendor|provider)$/i;
const PERSON = /(man|person|official|analyst|executive|source)$/;
const PERSON_PRONOUN = /^s?he$/i;
const PRONOUN = /^its?$/i;
/** After these, a date is not when the event happened. */
const NOT_WHEN = words("after before for from since to until till than with through by");
/** A date, and not a length of time such as "three weeks". */
const POINT_IN_TIME =
  /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|last|next|this|ago|tomorrow|tonight)|\wday\b|\b\d{4}\b|\d[/.-]\d/i;
const ONE_DAY =
  /(?:mon|tues|nes|thurs|fri|satur|sun)day|\b\d\d?(?:\w\w)?\W+(?:of )?\p{L}{3}|\p{L}{3}\W+\d\d?(?!\d)|\d[/.-]\d\d?[/.-]\d/iu;
/** How many sentences a dateline or a header may take, and how many the lead. */
const OPENING = { dateline: 8, lead: 3 };

/** Words that say how an event stands, from above it in the tree or as its modifiers. */
const STATUS_WORDS: readonly (readonly [EventStatus, ReadonlySet<string>])[] = [
  [
    "rumoured",
    words(
      "rumor rumour rumored rumoured speculation speculate speculated reportedly allegedly alleged allege suspect suspected unconfirmed",
    ),
  ],
  [
    "possible",
    words(
      "may might could would can if whether unless possible possibly potential likely perhaps consider explore study discuss talk option right",
    ),
  ],
  [
    "planned",
    words(
      "will shall 'll plan planned intend intent intention propose proposed proposal agree agreement offer seek want aim hope expect try attempt prepare decide pending bid set deal contract pact accord",
    ),
  ],
];
/** What is said or believed *to* happen is hearsay. */
const HEARSAY_VERBS = words("say report believe think understand");

/** What a whole document adds to one of its clauses: whom "it" stands for, when it happened, and whether it did. */
export class Story {
  readonly #tree: Tree;
  /** The subjects that could be organisations, in reading order, each as the phrase that names it best. */
  readonly #subjects: { readonly at: number; readonly phrase: Phrase; readonly isMain: boolean }[] = [];
  readonly #dates: { readonly name: Name; readonly token: number; readonly predicate: number | null }[] = [];
  /** The organisation that the document names most often, as it first names it in running text. */
  readonly about: string | undefined;

  constructor(readonly parse: Parse) {
    const tree = new Tree(parse);
    this.#tree = tree;
    this.about = mainOrganisation(parse);
    for (let token = 0; token < parse.tokens.length; token++) {
      if (tree.is(token, "nsubj")) this.#noteSubject(token);
      const name = tree.name(token);
      const isHead = name?.label === "DATE" && tree.name(tree.head(token) ?? -1) !== name;
      if (isHead && POINT_IN_TIME.test(this.#textOf(name)) && !NOT_WHEN.has(prepositionOf(tree, token))) {
        this.#dates.push({
          name,
          token,
          predicate: this.#above(token).find((above) => tree.isPredicate(above)) ?? null,
        });
      }
    }
  }

  /** Our guess at the name behind "it", "she" or "the company". `other` is a party that it is not. */
  nameBehind(phrase: Phrase, other?: string): string | undefined {
    if (PERSON_PRONOUN.test(phrase.text)) {
      // The first person of the nearest sentence that names any, since later ones are mostly named in passing.
      const people = this.parse.names.filter(({ label, end }) => label === "PER" && end <= phrase.start);
      const person = people.find(({ start }) => start >= this.#sentenceAt(people.at(-1)!.start).start);
      return person && other === undefined ? this.#textOf(person) : undefined;
    }
    const isPronoun = PRONOUN.test(phrase.text);
    if (!DESCRIPTION.test(phrase.text) && !(isPronoun && other === undefined)) return undefined;
    const isOther = (name: string): boolean => other !== undefined && keyWordOf(name) === keyWordOf(other);
    const { start } = this.#sentenceAt(phrase.start);
    const earlier = this.#subjects.filter(
      ({ at, phrase: own }) =>
        at < phrase.start && !isOther(own.text) && (isPronoun || this.#isName(own) || own.lemma === phrase.lemma),
    );
    const near = earlier.findLast(({ at }) => at >= start);
    const last = earlier.findLast(({ isMain, phrase: own }) => isMain || own.lemma === phrase.lemma);
    const isJustBefore = last && this.#sentenceAt(start - 1).start <= last.at;
    // "The group" is more often the investors of an earlier sentence than the company that the document is about.
    const about = this.about === undefined || isOther(this.about) || phrase.lemma === "group" ? undefined : this.about;
    const guess = near?.phrase.text ?? (isJustBefore ? last.phrase.text : (about ?? last?.phrase.text));
    return guess && this.#fullName(guess);
  }

  /** The date of the clause that holds a token, or else of one that governs it, as in "said on Monday that it sold". */
  dateNear(token: number): string | undefined {
    const chain = [token, ...this.#above(token)];
    const dated = chain.map((above) => this.#dates.find(({ predicate }) => predicate === above)).find(Boolean);
    return dated && this.#textOf(dated.name);
  }

  /** The day in a dateline or a header, or else that of a main clause of the lead. */
  get date(): string | undefined {
    const { sentences } = this.parse;
    const dated = this.#dates.find(({ name, token, predicate }) => {
      const last = predicate === null ? OPENING.dateline : this.#tree.head(predicate) === null ? OPENING.lead : 0;
      return (
        token < (sentences[Math.min(last, sentences.length) - 1]?.endToken ?? 0) && ONE_DAY.test(this.#textOf(name))
      );
    });
    return dated && this.#textOf(dated.name);
  }

  /** `token` is the event's verb or noun. The least sure word on the way up to what reports it decides. */
  statusAt(token: number): EventStatus {
    const tree = this.#tree;
    const signs: string[] = [];
    for (let at: number | null = tree.is(token, "cop") ? tree.head(token) : token, depth = 0; at !== null; depth++) {
      const [own, head]: [number, number | null] = [at, tree.head(at)];
      const helpers = tree
        .children(own)
        .filter((child) => ["aux", "advmod", "amod", "mark", "compound"].some((kind) => tree.is(child, kind)));
      const parts = helpers.filter((child) => tree.name(child) === undefined).map((child) => tree.word(child));
      signs.push(...parts, ...(depth > 0 && !tree.name(own) ? [tree.lemma(own)] : []));
      const isInfinitive = parts.includes("to") && tree.isPredicate(own);
      // "ORVEL TO BUY TARNCO", and "a meeting to approve the sale".
      if (isInfinitive && !tree.is(own, "xcomp")) signs.push("plan");
      if (head === null) break;
      if (isInfinitive && HEARSAY_VERBS.has(tree.lemma(head)) && tree.child(head, "aux:pass") !== undefined)
        signs.push("rumour");
      // "on speculation that it will buy" may hang on the noun, or on the verb above it.
      const reporters = [head, ...(parts.includes("that") ? tree.children(head).filter((child) => child < own) : [])];
      const isClaim = tree.is(own, "ccomp") || parts.includes("that");
      if (isClaim && reporters.some((reporter) => STATUS_WORDS[0]![1].has(tree.lemma(reporter)))) signs.push("rumour");
      const isNoun = tree.pos(own) !== "VERB" && !tree.isPredicate(own);
      const hasOwnTense = tree
        .children(own)
        .some((child) => tree.is(child, "nsubj") || (tree.is(child, "aux") && !isInfinitive));
      const depends = tree.is(own, "xcomp") || isInfinitive || /ing$/.test(tree.word(own)) || tree.is(own, "conj");
      at = (isNoun ? !tree.is(own, "nsubj") && depth < 2 : depends && !hasOwnTense) ? head : null;
    }
    return STATUS_WORDS.find(([, known]) => signs.some((sign) => known.has(sign)))?.[0] ?? "stated";
  }

  #noteSubject(token: number): void {
    const tree = this.#tree;
    const named = [token, ...tree.children(token).filter((child) => tree.is(child, "appos"))].find(
      (own) => tree.pos(own) === "PROPN",
    );
    const phrase = phraseAt(tree, named ?? token);
    const verb = tree.head(token) ?? token;
    const [at, isMain] = [phrase.start, tree.head(verb) === null];
    const isSpeaker = /^(say|tell|announce)$/.test(tree.lemma(verb));
    const isPerson = phrase.nameClass === "PER" && phrase.text.includes(" ") && !isSpeaker;
    if (standsForName(phrase)) {
      const text = this.nameBehind(phrase);
      if (text) this.#subjects.push({ at, phrase: { ...phrase, text, nameClass: "ORG" }, isMain });
    } else if (named !== undefined && !isPerson) {
      // A speaker is whom "it" means in what they say, even where we took the name for a person's.
      this.#subjects.push({ at, phrase, isMain: isMain && (phrase.nameClass !== "PER" || !phrase.text.includes(" ")) });
    } else if (
      isSpeaker &&
      tree.pos(token) !== "PRON" &&
      tree.word(token) === phrase.lemma &&
      !PERSON.test(phrase.lemma)
    ) {
      // "A joint venture said it had bought …"
      this.#subjects.push({ at, phrase, isMain });
    }
  }

  #isName({ nameClass, head }: Phrase): boolean {
    return !isQuantity(nameClass) && (nameClass !== null || this.#tree.pos(head) === "PROPN");
  }

  /** "Orvel Group" for "Orvel" or "ORVEL". */
  #fullName(short: string): string {
    const full = this.parse.names
      .map((name) => this.#textOf(name))
      .find((name) => /\p{Ll}/u.test(name) && `${name.toLowerCase()} `.startsWith(`${short.toLowerCase()} `));
    return full ?? oneLine(short);
  }

  #above(token: number): number[] {
    const chain: number[] = [];
    for (let head = this.#tree.head(token); head !== null; head = this.#tree.head(head)) chain.push(head);
    return chain;
  }

  #sentenceAt(offset: number): Sentence {
    const { sentences } = this.parse;
    return sentences.findLast(({ start }) => start <= offset) ?? sentences[0]!;
  }

  #textOf({ start, end }: Name): string {
    return oneLine(this.parse.text.slice(start, end));
  }
}

export function standsForName({ text }: Phrase): boolean {
  return PRONOUN.test(text) || DESCRIPTION.test(text);
}

/** The word by which a name is known for short: `orvel` for "The Orvel Group". */
export function keyWordOf(name: string): string {
  return /[\p{L}\p{N}]+/u.exec(name.toLowerCase().replace(/^the\s/, ""))?.[0] ?? "";
}

function mainOrganisation({ text, names }: Parse): string | undefined {
  const written = names
    .filter(({ label }) => !isQuantity(label))
    .map(({ start, end, label }) => ({ name: oneLine(text.slice(start, end)), label }));
  const counts = countEach(written.map(({ name }) => keyWordOf(name)));
  const merit = (name: string): number => counts.get(keyWordOf(name))! + (/\p{Ll}/u.test(name) ? 0.5 : 0);
  return written.filter(({ label }) => label === "ORG").sort((a, b) => merit(b.name) - merit(a.name))[0]?.name;
}
