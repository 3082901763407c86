import { InputError } from "../input-error.js";
import { Phrases } from "./phrases.js";
import { CAPITAL, LETTERS } from "./spelling.js";
import { stretchClasses } from "./stretches.js";
import {
  type ClassDefinition,
  type ClassSources,
  type ClassTable,
  type Knowledge,
  type PlaceClass,
  type WordGroup,
  type WordList,
  YES,
} from "./token-class.js";

/** One part of the knowledge, which a pattern is about to use. */
export function needed<Part extends keyof Knowledge>(sources: ClassSources, part: Part): NonNullable<Knowledge[Part]> {
  const load = sources.knowledge?.[part];
  if (load) return load;
  throw new InputError("missing-knowledge", {
    problem: `The patterns use the shipped weights "${part}", which were not given.`,
    fix: "Pass them in the `knowledge` option, or learn the model without them.",
  });
}

function censusName(about: string, isListed: "isFirstName" | "isLastName"): ClassDefinition {
  return {
    about,
    create: (sources) => {
      const names = needed(sources, "censusNames")();
      return { of: (word) => (CAPITAL.test(word) && names[isListed](word) ? YES : undefined) };
    },
  };
}

function similarWords(about: string, level: number): ClassDefinition {
  return {
    about,
    values: "any",
    create: (sources) => {
      const classOf = needed(sources, "similarWords")();
      return { of: (_, folded) => (LETTERS.test(folded) ? classOf(folded, level) : undefined) };
    },
  };
}

/** The ways in which a model sorts its documents' words by their use, each into so many groups. */
export const USAGE_CLASSES: readonly { readonly name: string; readonly size: number }[] = [
  8, 12, 16, 24, 32, 48, 64, 96,
].map((size) => ({ name: `used-like-${size}`, size }));

/** A word's value in each of the `USAGE_CLASSES`. They are asked one after another, so the last answer is kept. */
type Usage = (word: string) => readonly (string | undefined)[] | undefined;
const usages = new WeakMap<readonly WordGroup[], Usage>();

function usageOf(groups: readonly WordGroup[]): Usage {
  const byWord = new Map<string, string[]>();
  for (const { name, value, words } of groups) {
    const index = USAGE_CLASSES.findIndex((each) => each.name === name);
    for (const word of index < 0 ? [] : words) {
      if (!byWord.has(word)) byWord.set(word, new Array(USAGE_CLASSES.length));
      byWord.get(word)![index] = value;
    }
  }
  let lastWord: string | undefined;
  let last: string[] | undefined;
  return (word) => {
    if (word !== lastWord) last = byWord.get(word);
    lastWord = word;
    return last;
  };
}

function usageClass(index: number, size: number): ClassDefinition {
  return {
    about: `used in the model's documents as this word is, of ${size} groups`,
    values: "any",
    create: ({ wordGroups = [] }) => {
      if (!usages.has(wordGroups)) usages.set(wordGroups, usageOf(wordGroups));
      const usage = usages.get(wordGroups)!;
      return { of: (_, folded) => usage(folded)?.[index] };
    },
  };
}

/** Marks every token of every entry of a list. */
export function listClass({ entries }: WordList, { cuts }: ClassSources): PlaceClass {
  const phrases = new Phrases(entries, cuts);
  return {
    values: [YES],
    mark: (tokens, marks) => {
      for (let token = 0, after = 0; token < tokens.count; token++) {
        after = Math.max(after, phrases.longestFrom(tokens, token));
        marks[token] = token < after ? 0 : -1;
      }
    },
  };
}

/** The classes that look a word up: in the shipped weights, or in what a model counted in its documents. */
export const KNOWN_WORD_CLASSES: ClassTable = {
  fname: censusName("a first name in the US Census", "isFirstName"),
  lname: censusName("a last name in the US Census", "isLastName"),
  "broadly-like": similarWords("in the broadest class of English words like this one", 0),
  "loosely-like": similarWords("in a broad class of English words like this one", 1),
  like: similarWords("in a class of English words like this one", 2),
  "closely-like": similarWords("in a narrow class of English words like this one", 3),
  ...Object.fromEntries(USAGE_CLASSES.map(({ name, size }, index) => [name, usageClass(index, size)])),
};

const NAME_LABELS = ["PER", "LOC", "ORG", "MISC"];

const { within, first, last } = stretchClasses("an English name", NAME_LABELS, (sources) => {
  const namesIn = needed(sources, "englishNames")();
  return (tokens, found) => {
    for (const name of namesIn(tokens.text)) {
      if (NAME_LABELS.includes(name.label)) found(NAME_LABELS.indexOf(name.label), ...tokens.covering(name));
    }
  };
});

/** People, places, organisations and other names, as the shipped recogniser finds them. */
export const NAME_CLASSES: ClassTable = { name: within, "name-start": first, "name-end": last };
