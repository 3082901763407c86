import { isQuantity, type Name, oneLine, type Parse, type Phrase, type Sentence } from "../english/analysis.js";
import { phraseAt, prepositionOf } from "../english/tuples/phrases.js";
import { Tree } from "../english/tuples/tree.js";
import { countEach } from "../numeric/arrays.js";
import { firstIndex } from "../text/offsets.js";

/** What news calls an organisation that it has already named. */
const DESCRIPTION = /^the\s+(company|firm|group|bank|retailer|maker|carrier|airline|insurer|vendor|provider)$/i;
const PERSON = /(man|person|official|analyst|executive|source)$/;
const PERSON_PRONOUN = /^s?he$/i;
const PRONOUN = /^its?$/i;
/** After these, a date is not when the event happened. */
const NOT_WHEN: ReadonlySet<string> = new Set(
  "after before for from since to until till than with through by".split(" "),
);
/** A date, and not a length of time such as "three weeks". */
const POINT_IN_TIME =
  /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|last|next|this|ago|tomorrow|tonight)|\wday\b|\b\d{4}\b|\d[/.-]\d/i;
const ONE_DAY =
  /(?:mon|tues|nes|thurs|fri|satur|sun)day|\b\d\d?(?:\w\w)?\W+(?:of )?\p{L}{3}|\p{L}{3}\W+\d\d?(?!\d)|\d[/.-]\d\d?[/.-]\d/iu;
/** How many sentences a dateline or a header may take, and how many the lead. */
const OPENING = { dateline: 8, lead: 3 };

/** How many subjects or people before a pronoun it may stand for. This keeps the work linear in a long document. */
const REACH = 30;
/** In "its unit, Tarnco Ltd, said", the name stands within this many words. */
const APPOSITION_REACH = 7;

/** What a whole document adds to one of its clauses: whom "it" stands for, and when it happened. */
export class Story {
  readonly tree: Tree;
  /** The subjects that could be organisations, in reading order, each as the phrase that names it best. */
  readonly #subjects: { readonly start: number; readonly phrase: Phrase; readonly isMain: boolean }[] = [];
  readonly #dates: { readonly name: Name; readonly token: number; readonly predicate: number | null }[] = [];
  /** For each predicate, the first date in its clause. */
  readonly #clauseDates = new Map<number | null, Name>();
  /** The names that are not dates or numbers. */
  readonly #names: readonly Name[];
  /** By their key words, the names' spellings in running text. */
  readonly #spellings = new Map<string, Set<string>>();
  /** The organisation that the document names most often, as it first names it in running text. */
  readonly about: string | undefined;

  constructor(readonly parse: Parse) {
    const tree = new Tree(parse);
    this.tree = tree;
    this.#names = parse.names.filter(({ label }) => !isQuantity(label));
    this.about = mainOrganisation(parse);
    for (const name of this.#names.map((own) => this.#textOf(own)).filter((own) => /\p{Ll}/u.test(own))) {
      this.#spellings.set(keyWordOf(name), (this.#spellings.get(keyWordOf(name)) ?? new Set<string>()).add(name));
    }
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
    for (const { predicate, name } of this.#dates.toReversed()) this.#clauseDates.set(predicate, name);
  }

  /** Our guess at the name behind "it", "she" or "the company". `other` is a party that it is not. */
  nameBehind(phrase: Phrase, other?: string): string | undefined {
    if (PERSON_PRONOUN.test(phrase.text)) {
      // The first person of the nearest sentence that names any, since later ones are mostly named in passing.
      const people = justBefore(this.#names, phrase).filter(({ label }) => label === "PER");
      const person = people.find(({ start }) => start >= this.#sentenceAt(people.at(-1)!.start).start);
      return person && other === undefined ? this.#textOf(person) : undefined;
    }
    const isPronoun = PRONOUN.test(phrase.text);
    if (!DESCRIPTION.test(phrase.text) && !(isPronoun && other === undefined)) return undefined;
    const isOther = (name: string): boolean => other !== undefined && keyWordOf(name) === keyWordOf(other);
    const { start } = this.#sentenceAt(phrase.start);
    const earlier = justBefore(this.#subjects, phrase).filter(
      ({ phrase: own }) => !isOther(own.text) && (isPronoun || this.#isName(own) || own.lemma === phrase.lemma),
    );
    const inSentence = earlier.filter((subject) => subject.start >= start);
    const near = inSentence.findLast((subject) => this.#isName(subject.phrase)) ?? inSentence.at(-1);
    const last = earlier.findLast(({ isMain, phrase: own }) => isMain || own.lemma === phrase.lemma);
    const isJustBefore = last && this.#sentenceAt(start - 1).start <= last.start;
    // "The group" is more often the investors of an earlier sentence than the company that the document is about.
    const about = this.about === undefined || isOther(this.about) || phrase.lemma === "group" ? undefined : this.about;
    const guess = near?.phrase.text ?? (isJustBefore ? last.phrase.text : (about ?? last?.phrase.text));
    return guess && this.#fullName(guess);
  }

  /** The date of the clause that holds a token, or else of one that governs it, as in "said on Monday that it sold". */
  dateNear(token: number): string | undefined {
    const chain = [token, ...this.#above(token)];
    const dated = chain.map((above) => this.#clauseDates.get(above)).find(Boolean);
    return dated && this.#textOf(dated);
  }

  /** The day in a dateline or a header, or else that of a main clause of the lead. */
  get date(): string | undefined {
    const { sentences } = this.parse;
    const dated = this.#dates.find(({ name, token, predicate }) => {
      const last = predicate === null ? OPENING.dateline : this.tree.head(predicate) === null ? OPENING.lead : 0;
      return (
        token < (sentences[Math.min(last, sentences.length) - 1]?.endToken ?? 0) && ONE_DAY.test(this.#textOf(name))
      );
    });
    return dated && this.#textOf(dated.name);
  }

  /** Whether a phrase holds the name of a person, place or thing. */
  hasName(phrase: Phrase): boolean {
    const last = this.#names[countBefore(this.#names, phrase.end) - 1];
    return this.tree.pos(phrase.head) === "PROPN" || (last !== undefined && last.end > phrase.start);
  }

  get hasNames(): boolean {
    return this.#names.length > 0;
  }

  #noteSubject(token: number): void {
    const tree = this.tree;
    const named = [
      token,
      ...tree.children(token).filter((child) => tree.is(child, "appos") && child < token + APPOSITION_REACH),
    ].find((own) => tree.pos(own) === "PROPN");
    const phrase = phraseAt(tree, named ?? token);
    const verb = tree.head(token) ?? token;
    const [start, isMain] = [phrase.start, tree.head(verb) === null];
    const isSpeaker = /^(say|tell|announce)$/.test(tree.lemma(verb));
    const isPerson = phrase.nameClass === "PER" && phrase.text.includes(" ") && !isSpeaker;
    if (standsForName(phrase)) {
      const text = this.nameBehind(phrase);
      if (text) this.#subjects.push({ start, phrase: { ...phrase, text, nameClass: "ORG" }, isMain });
    } else if (named !== undefined && !isPerson) {
      // A speaker is whom "it" means in what they say, even where we took the name for a person's.
      this.#subjects.push({
        start,
        phrase,
        isMain: isMain && (phrase.nameClass !== "PER" || !phrase.text.includes(" ")),
      });
    } else if (
      isSpeaker &&
      tree.pos(token) !== "PRON" &&
      tree.word(token) === phrase.lemma &&
      !PERSON.test(phrase.lemma)
    ) {
      // "A joint venture said it had bought …"
      this.#subjects.push({ start, phrase, isMain });
    }
  }

  #isName({ nameClass, head }: Phrase): boolean {
    return !isQuantity(nameClass) && (nameClass !== null || this.tree.pos(head) === "PROPN");
  }

  /** "Orvel Group" for "Orvel" or "ORVEL". */
  #fullName(short: string): string {
    const full = [...(this.#spellings.get(keyWordOf(short)) ?? [])].find((name) =>
      `${name.toLowerCase()} `.startsWith(`${short.toLowerCase()} `),
    );
    return full ?? oneLine(short);
  }

  #above(token: number): number[] {
    const chain: number[] = [];
    for (let head = this.tree.head(token); head !== null; head = this.tree.head(head)) chain.push(head);
    return chain;
  }

  #sentenceAt(offset: number): Sentence {
    const { sentences } = this.parse;
    return sentences[countBefore(sentences, offset + 1) - 1] ?? sentences[0]!;
  }

  #textOf({ start, end }: Name): string {
    return oneLine(this.parse.text.slice(start, end));
  }
}

/** How many of the items, which are in reading order, start before an offset. */
function countBefore(items: readonly { readonly start: number }[], offset: number): number {
  return firstIndex(items.length, (at) => items[at]!.start >= offset);
}

function justBefore<Item extends { readonly start: number }>(items: readonly Item[], phrase: Phrase): Item[] {
  const end = countBefore(items, phrase.start);
  return items.slice(Math.max(0, end - REACH), end);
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
