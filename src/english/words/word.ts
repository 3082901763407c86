import type { CensusNames, SimilarWords } from "../lexicon.js";
import { hashText } from "../weights-file.js";

/** What the models know of a word out of context, in the order of `Word.traits`. */
export const WORD_TRAITS = [
  ...["word", "shape", "prefix", "suffix1", "suffix2", "suffix3", "suffix4"],
  ...["class0", "class1", "class2", "class3", "casing", "rarity", "census"],
] as const;

/** How a word is written here. A lone capital counts as capitalised. */
export const Letters = { none: 0, lower: 1, capitalised: 2, upper: 3 } as const;

/** One spelling, with all that can be worked out once for all its occurrences. */
export class Word {
  /** In lower case, with plain quotation marks. */
  readonly lower: string;
  /** One of `Letters`. */
  readonly letters: number;
  /** How it is usually written: one of `Casing`. */
  readonly casing: number;
  readonly rarity: number;
  /** Its entry among the similar words, or -1. */
  readonly entry: number;
  /** The part that it can play in a date or a number. */
  readonly role: string;
  /** Whether it is markup or a share's symbol, such as `<ORV>`, and no part of the sentence's grammar. */
  readonly isAside: boolean;
  readonly traits: readonly number[];
  /** The lemma that it had last, and under which tag. */
  lemma = "";
  lemmaTag = -1;
  possibleLemmas: readonly string[] | undefined = undefined;

  constructor(
    readonly text: string,
    similar: SimilarWords,
    census: CensusNames,
  ) {
    const isAscii = /^[ -_a-~]*$/.test(text);
    const lower = isAscii ? text.toLowerCase() : plainQuotes(text.toLowerCase());
    const shape = shapeOf(isAscii ? text : plainQuotes(text));
    const entry = similar.find(lower);
    this.lower = lower;
    this.entry = entry;
    this.letters = lettersOf(text, shape);
    this.casing = similar.casingAt(entry);
    this.rarity = similar.rarityAt(entry);
    this.role = quantityRole(lower, this.letters >= Letters.capitalised);
    this.isAside = /^<[a-z].*>$/.test(lower);
    const general = shape.includes("0") ? lower.replace(/\d/g, "0") : lower;
    this.traits = [
      hashText(general),
      hashText(shape),
      hashText(general.slice(0, 3)),
      hashText(general.slice(-1)),
      hashText(general.slice(-2)),
      hashText(general.slice(-3)),
      hashText(general.slice(-4)),
      // A word without a vector, such as a number or a mark, is classed by its shape.
      entry < 0 ? hashText(shape) : similar.classAt(entry, 0) + 1,
      entry < 0 ? hashText(shape) : similar.classAt(entry, 1) + 1,
      entry < 0 ? hashText(shape) : similar.classAt(entry, 2) + 1,
      entry < 0 ? hashText(shape) : similar.classAt(entry, 3) + 1,
      1 + this.casing * 4 + this.letters,
      1 + this.rarity,
      this.letters >= Letters.capitalised ? 1 + census.firstName(lower) * 4 + census.lastName(lower) : 0,
    ];
  }
}

function plainQuotes(text: string): string {
  return text.replace(/[“”]|``/g, '"').replace(/[‘’`]/g, "'");
}

/** "McCoy-7" is "XxXxx-0": a run of one kind of character is cut to two. */
function shapeOf(text: string): string {
  let shape = "";
  let last = "";
  let run = 0;
  for (let at = 0; at < text.length && shape.length < 8; at++) {
    const kind = kindOf(text[at]!);
    run = kind === last ? run + 1 : 0;
    last = kind;
    if (run < 2) shape += kind;
  }
  return shape;
}

function kindOf(character: string): string {
  if (character >= "a" && character <= "z") return "x";
  if (character >= "0" && character <= "9") return "0";
  if (character !== character.toLowerCase()) return "X";
  return character === character.toUpperCase() ? character : "x";
}

function lettersOf(text: string, shape: string): number {
  if (shape[0] !== "X") return shape[0] === "x" ? Letters.lower : Letters.none;
  return shape.indexOf("X", 1) > 0 && text === text.toUpperCase() ? Letters.upper : Letters.capitalised;
}

/** The parts that words play in dates and numbers, each as one letter, so that a regular expression can read them. */
const WORDS_BY_ROLE = {
  /** A number in words. */
  n:
    "zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen " +
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion " +
    "trillion dozen dozens hundreds thousands millions billions",
  /** Often no number at all: "no one". */
  "1": "one",
  /** An ordinal. */
  o: "first second third fourth fifth sixth seventh eighth ninth tenth",
  /** A short word of scale. */
  k: "k m mn mln bn bln",
  $: "$ us$ a$ c$ hk$ nz$ £ € ¥ ₹ usd eur gbp",
  /** A unit. */
  u:
    "% percent pct dollar dollars dlr dlrs cent cents cts euro euros pound pounds pence yen yuan franc francs rupees " +
    "km kg cm mm mph mile miles metre metres meter meters kilometres kilometers feet inches acres hectares " +
    "ton tons tonne tonnes litres liters gallons barrels grams kilograms ounces lb lbs oz degrees",
  p: "per",
  w: "monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow tonight",
  /** A length of time. */
  l:
    "seconds minute minutes hour hours day days night week weeks weekend month months quarter year years " +
    "decade decades century centuries morning afternoon evening spring summer autumn winter",
  /** A word that places a length of time. */
  r: "last next this",
  g: "ago",
  /** What follows a time of day. */
  a: "am pm a.m. p.m. a.m p.m o'clock gmt utc",
  e: "bc bce",
  f: "of",
  ",": ",",
  "-": "- –",
};
const ROLES = new Map(
  Object.entries(WORDS_BY_ROLE).flatMap(([role, words]) => words.split(" ").map((word) => [word, role] as const)),
);
const MONTH =
  /^(?:(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?|january|february|march|april|june|july|august|september|october|november|december)$/;

/** Figures, by the first shape that fits. */
const FIGURES: readonly (readonly [role: string, shape: RegExp])[] = [
  // A day of the month, a year, a time of day, a whole date or a decade, an ordinal, any other number.
  ["d", /^(?:[0-2]?\d|3[01])$/],
  ["y", /^(?:1\d|20)\d\d$/],
  ["t", /^[0-2]?\d:[0-5]\d(?::\d\d)?$/],
  ["D", /^(?:\d{4}-\d\d-\d\d|\d\d?([/.])\d\d?\1(?:\d\d){1,2}|'?(?:\d\d)?\d0'?s)$/],
  ["o", /^\d+(?:st|nd|rd|th)$/],
  ["n", /^(?:\.?\d[\d.,]*|(?:\d+-)?\d+\/\d+)$/],
];

export const NO_ROLE = " ";

/** A month is `M`, but "May", which is so often something else, is `Y`. */
export function quantityRole(lower: string, capitalised: boolean): string {
  if (/^['.]?\d/.test(lower)) return FIGURES.find(([, shape]) => shape.test(lower))?.[0] ?? NO_ROLE;
  if (capitalised && lower === "may") return "Y";
  return MONTH.test(lower) && (capitalised || !lower.startsWith("mar")) ? "M" : (ROLES.get(lower) ?? NO_ROLE);
}
