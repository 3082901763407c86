import { Letters, type Word } from "../words/word.js";
import type { Tagging } from "./tagger.js";

export const PAST_TAGS: readonly string[] = ["VERB VBD", "VERB VBN"];
const NAME_TAG = "PROPN NNP";
const FINITE_TAG = / (?:VBZ|VBD|MD)$/;

/**
 * Makes names of the words that were tagged as a verb's past form and yet stand as names do: with a capital after a word
 * without one ("the Fed", "at Allied"), or with a capital before a verb or "'s" ("FED SAYS"). The treebanks tag such words
 * as verbs, which would make events of them. Says whether it changed any.
 *
 * @param hadCapital Whether a word has a capital in the text, before a headline's case was restored.
 */
export function retagPastFormsAsNames(
  { tags, rivals }: Tagging,
  tagNames: readonly string[],
  words: readonly Word[],
  hadCapital: (index: number) => boolean,
): boolean {
  let changed = false;
  for (let index = 0; index < tags.length; index++) {
    if (!PAST_TAGS.includes(tagNames[tags[index]!]!) || !hadCapital(index)) continue;
    const isInText = words[index]!.letters === Letters.capitalised && words[index - 1]?.letters === Letters.lower;
    const next = words[index + 1];
    if (!isInText && !(next && (next.lower === "'s" || FINITE_TAG.test(tagNames[tags[index + 1]!]!)))) continue;
    tags[index] = tagNames.indexOf(NAME_TAG);
    rivals[index] = -1;
    changed = true;
  }
  return changed;
}
