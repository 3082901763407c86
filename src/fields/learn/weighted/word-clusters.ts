import { sum } from "../../../numeric/arrays.js";
import { cluster } from "../../../numeric/k-means.js";
import { type Random, shuffled } from "../../../numeric/random.js";
import { USAGE_CLASSES } from "../../../text/classes/known-words.js";
import { DIGITS, LETTERS, shapeOf } from "../../../text/classes/spelling.js";
import type { WordGroup } from "../../../text/classes/token-class.js";
import { compareText } from "../../../text/document.js";
import { LINE_GAP, Tokens } from "../../../text/tokens.js";
import { fold } from "../../../text/vocabulary.js";

/** A word as a sparse vector of length 1 over the contexts that it stands in. */
interface Profile {
  readonly word: string;
  readonly count: number;
  readonly contexts: Int32Array;
  readonly values: Float32Array;
}

interface Tally {
  count: number;
  readonly contexts: Map<number, number>;
}

/** Reading stops after this many tokens, and only this many of the commonest words get a profile. */
const MOST_TOKENS = 300_000;
const MOST_WORDS = 5000;
/** A context is a word or a shape at one of four places: one or two tokens before, or after. */
const PLACES = 4;
const LINE_EDGE = 0;

function tallyContexts(texts: readonly string[]): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  const numbers = new Map<string, number>([["", LINE_EDGE]]);
  const numberOf = (key: string): number => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
  const entries: { tally: Tally | undefined; word: number; shape: number }[] = [];
  const tokens = new Tokens();
  for (let n = 0, total = 0; n < texts.length && total < MOST_TOKENS; n++, total += tokens.count) {
    const { count, words, gaps, vocabulary } = tokens.read(texts[n]!);
    for (const written of vocabulary.words.slice(entries.length)) {
      const word = DIGITS.test(written) ? `${written.length} digits` : fold(written);
      if (LETTERS.test(word) && !tallies.has(word)) tallies.set(word, { count: 0, contexts: new Map() });
      entries.push({ tally: tallies.get(word), word: numberOf(word), shape: numberOf(`shape ${shapeOf(written)}`) });
    }
    for (let token = 0; token < count; token++) {
      const { tally } = entries[words[token]!]!;
      if (!tally) continue;
      tally.count++;
      const add = (place: number, what = LINE_EDGE): void => {
        tally.contexts.set(PLACES * what + place, (tally.contexts.get(PLACES * what + place) ?? 0) + 1);
      };
      const before = gaps[token]! >= LINE_GAP ? undefined : entries[words[token - 1]!];
      const after = gaps[token + 1]! >= LINE_GAP ? undefined : entries[words[token + 1]!];
      add(0, before?.word);
      add(0, before?.shape);
      add(1, after?.word);
      add(1, after?.shape);
      add(2, token > 1 ? entries[words[token - 2]!]!.word : LINE_EDGE);
      add(3, token + 2 < count ? entries[words[token + 2]!]!.word : LINE_EDGE);
    }
  }
  return tallies;
}

/** The profiles of the allowed words that occur more than once, commonest first, and how many contexts they use. */
function profilesOf(
  texts: readonly string[],
  allowed: ReadonlySet<string>,
): { profiles: Profile[]; contextCount: number } {
  const tallies = [...tallyContexts(texts)];
  const totals = new Map<number, number>();
  for (const [, { contexts }] of tallies)
    for (const [context, count] of contexts) totals.set(context, (totals.get(context) ?? 0) + count);
  const used = new Map<number, number>();
  const profiles = tallies
    .filter(([word, { count }]) => count > 1 && allowed.has(word))
    .sort(([a, first], [b, second]) => second.count - first.count || compareText(a, b))
    .slice(0, MOST_WORDS)
    .map(([word, { count, contexts }]): Profile => {
      // A context that hardly any other word has can't make two words alike.
      const shared = [...contexts].filter(([context, times]) => totals.get(context)! - times >= 3);
      // The roots keep one frequent context, of the word or of the whole corpus, from drowning the others.
      const values = Float32Array.from(shared, ([context, times]) => Math.sqrt(times) / totals.get(context)! ** 0.15);
      const length = Math.sqrt(sum(values.map((value) => value * value)));
      return {
        word,
        count,
        contexts: Int32Array.from(shared, ([context]) => used.get(context) ?? used.set(context, used.size).size - 1),
        values: values.map((value) => value / length),
      };
    });
  return { profiles, contextCount: used.size };
}

/**
 * Sorts the documents' words by the company that they keep, several times over and more or less finely, so that a
 * weight learned for one word reaches those used like it, in any language. A group is named for its commonest word.
 */
export function clusterWords(
  texts: readonly string[],
  allowed: ReadonlySet<string>,
  random: Random,
  onWork: () => void,
): WordGroup[] {
  const { profiles, contextCount } = profilesOf(texts, allowed);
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
