import { cluster } from "../../../../numeric/k-means.js";
import { type Random, shuffled } from "../../../../numeric/random.js";
import { USAGE_CLASSES } from "../../../../text/classes/known-words.js";
import type { WordGroup } from "../../../../text/classes/token-class.js";
import { compareText } from "../../../../text/document.js";
import { profilesOf } from "./profiles.js";

/**
 * Sorts the documents' words by the company that they keep, several times over and more or less finely, so that a
 * weight learned for one word reaches those used like it, in any language. A group is named for its commonest word.
 */
export function usageGroups(texts: readonly string[], random: Random, onWork: () => void): WordGroup[] {
  const { profiles, contextCount } = profilesOf(texts);
  const points = profiles.map(({ contexts, values, count }) => ({
    dimensions: contexts,
    values,
    weight: Math.log(1 + count),
  }));
  return USAGE_CLASSES.flatMap(({ name, size }) => {
    onWork();
    // With fewer than a handful of words to a group, it says no more than the words themselves do.
    if (profiles.length < 4 * size) return [];
    // Clusters start from some of the commoner words.
    const firsts = shuffled(profiles.slice(0, 10 * size).keys(), random).slice(0, size);
    const members = Array.from({ length: size }, (): string[] => []);
    for (const [word, number] of cluster(points, contextCount, firsts).entries())
      members[number]!.push(profiles[word]!.word);
    return members
      .filter((words) => words.length > 1)
      .map((words) => ({ name, value: words[0]!, words: words.sort(compareText) }));
  });
}
