import { fold } from "../../text/vocabulary.js";
import type { SimilarWords } from "../lexicon.js";
import { Letters, type Word } from "../words/word.js";
import { PAST_TAGS } from "./tagger.js";

/** For each tag, the words whose lemma the rules get wrong, each followed by its lemma. */
export type LemmaExceptions = readonly (readonly (readonly [word: string, lemma: string])[])[];

/** The ending that each Penn tag adds to a lemma. */
const ENDINGS = new Map([
  ...["NNS", "NNPS", "VBZ"].map((tag) => [tag, "s"] as const),
  ...["VBD", "VBN"].map((tag) => [tag, "ed"] as const),
  ...["JJR", "RBR"].map((tag) => [tag, "er"] as const),
  ...["JJS", "RBS"].map((tag) => [tag, "est"] as const),
  ["VBG", "ing"],
]);
/** Stems that lost an "e" to their ending, as in "hoping", "rated" and "merged". */
const LOST_E = /(?:^[^aeiou]*[aeiouy][^aeiouwxy]|[^aeo]at|[^aeo][aiou][dkr]|[cuvz]|[^s]s|[^n]g|[^aeiourl]l|[^aeo]in)$/;

/** Finds a word's base form from its tag: by a list of exceptions, or else by undoing its ending. */
export class Lemmatiser {
  readonly #similar: SimilarWords;
  /** The exceptions of all tags together. */
  readonly #irregular = new Map<string, string[]>();
  readonly #tags: readonly { isName: boolean; ending: string | undefined; exceptions: Map<string, string> }[];

  constructor(tags: readonly string[], exceptions: LemmaExceptions, similar: SimilarWords) {
    this.#similar = similar;
    for (const [word, lemma] of exceptions.flat())
      this.#irregular.set(word, [lemma, ...(this.#irregular.get(word) ?? [])]);
    // The treebanks may have "fed" only as a participle, and "rode" only as a past tense.
    const pastForms = PAST_TAGS.flatMap((tag) => exceptions[tags.indexOf(tag)] ?? []);
    this.#tags = tags.map((tag, index) => ({
      isName: tag.startsWith("PROPN") || tag.startsWith("X "),
      ending: ENDINGS.get(tag.split(" ")[1]!),
      exceptions: new Map([...(PAST_TAGS.includes(tag) ? pastForms : []), ...(exceptions[index] ?? [])]),
    }));
  }

  lemma(word: Word, tag: number): string {
    if (word.lemmaTag !== tag) {
      word.lemma = this.#workOut(word, tag);
      word.lemmaTag = tag;
    }
    return word.lemma;
  }

  /** In lower case: the word itself, and each lemma that some tag could give it. */
  possible({ text, lower }: Word): string[] {
    const ending = /(?:s|ed|er|est|ing)$/.exec(lower)?.[0];
    const byRule =
      ending === undefined ? [] : ending === "s" ? singulars(lower) : bases(lower.slice(0, -ending.length));
    return [...new Set([text, lower, ...byRule, ...(this.#irregular.get(lower) ?? [])].map(fold))];
  }

  #workOut({ text, lower, letters }: Word, tag: number): string {
    const { isName, ending, exceptions } = this.#tags[tag]!;
    if (isName) return text;
    const exception = exceptions.get(lower);
    if (exception !== undefined) return exception;
    if (letters === Letters.none) return text;
    if (!ending || !lower.endsWith(ending) || lower.length < ending.length + 2) return lower;
    const [likeliest, ...others] = ending === "s" ? singulars(lower) : bases(lower.slice(0, -ending.length));
    // Spelling decides, unless another form is far commoner.
    const rarity = (form: string): number => this.#similar.rarityAt(this.#similar.find(form));
    return others.find((other) => rarity(other) + 2 < rarity(likeliest!)) ?? likeliest!;
  }
}

function singulars(word: string): string[] {
  if (/..ies$/.test(word)) return [`${word.slice(0, -3)}y`, word.slice(0, -1)];
  if (/(?:ss|sh|ch|x|zz|o)es$/.test(word)) return [word.slice(0, -2), word.slice(0, -1)];
  if (word.endsWith("ses")) return [word.slice(0, -1), word.slice(0, -2)];
  // "menus" is a plural, but "surplus" and "axis" only look like one.
  if (/[iu]s$/.test(word)) return [word.slice(0, -1), word];
  return [word.replace(/(?<!s)'?s$/, "")];
}

function bases(stem: string): string[] {
  if (/..i$/.test(stem)) return [`${stem.slice(0, -1)}y`];
  if (/..([bdgmnprt])\1$/.test(stem)) return [stem.slice(0, -1), stem];
  if (/[aeiou].*[eo]ll$/.test(stem)) return [stem, stem.slice(0, -1)];
  return LOST_E.test(stem) ? [`${stem}e`, stem] : [stem, `${stem}e`];
}
