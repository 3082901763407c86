import { ENTRY_WIDTH, type SimilarWords } from "../../src/english/lexicon.js";
import { type Random, shuffled } from "../../src/numeric/random.js";
import { addScaled, dot, type VectorWord } from "../lexicon/vectors.js";
import type { Treebank } from "./treebank.js";

/** What one occurrence of a word does in its sentence. */
interface Use {
  readonly tag: string;
  readonly relation: string;
  readonly children: readonly string[];
}

/** Says whether a use shows a habit; undefined where the question does not arise. */
type Habit = (use: Use) => boolean | undefined;

const tagged =
  (pattern: RegExp): Habit =>
  ({ tag }) =>
    pattern.test(tag);
const nounAs =
  (pattern: RegExp): Habit =>
  ({ tag, relation }) =>
    /^(?:NOUN|PROPN)/.test(tag) ? pattern.test(relation) : undefined;
const verbWith =
  (pattern: RegExp): Habit =>
  ({ tag, children }) =>
    tag.startsWith("VERB") ? children.some((child) => pattern.test(child)) : undefined;

/** The chances at which a habit moves up a grade. */
const OF_TAG = [0.04, 0.25, 0.7];
/** One group for each byte of a word's entry (see `HABITS` in the tagger), with two bits for each habit. */
const GROUPS: readonly (readonly (readonly [Habit, readonly number[]])[])[] = [
  [/^NOUN/, /^VERB/, /^ADJ/, /^PROPN/].map((pattern) => [tagged(pattern), OF_TAG]),
  [/ VB[ZP]?$/, / VBD$/, / VBN$/, /^ADV/].map((pattern) => [tagged(pattern), OF_TAG]),
  [
    [nounAs(/^nsubj/), [0.1, 0.2, 0.3]],
    [nounAs(/^compound/), [0.12, 0.3]],
    [nounAs(/unmarked/), [0.06]],
  ],
  [
    [verbWith(/^obj|:pass/), [0.25, 0.5, 0.7]],
    [verbWith(/^ccomp/), [0.06, 0.18]],
    [verbWith(/^xcomp|^iobj/), [0.15]],
  ],
];
const ROUNDS = 10;
const RATE = 0.25;
const ENDINGS = "s es ss ed ing ly er est al ive ous ic ion ions ment ity ize ise en able y ful ant ent".split(" ");

/**
 * Guesses from its vector how each word behaves: as which word class, and with which complements. This carries what
 * the treebank shows of its own words over to the rest. The table runs parallel to that of the similar words.
 */
export function guessHabits(
  treebank: Treebank,
  vectors: readonly VectorWord[],
  similar: SimilarWords,
  random: Random,
): Int32Array {
  const uses = findUses(treebank);
  const words = vectors.map(({ lowerCase, vector }) => ({
    entry: similar.find(lowerCase) / ENTRY_WIDTH,
    uses: uses.get(lowerCase) ?? [],
    inputs: withSpelling(vector, lowerCase, similar),
  }));
  const table = new Int32Array(words.reduce((last, { entry }) => Math.max(last, entry), 0) + 1);
  const seen = words.filter((word) => word.uses.length > 0);
  GROUPS.forEach((group, byte) => {
    group.forEach(([habit, grades], place) => {
      const weights = fitLogistic(seen, habit, random);
      for (const { entry, inputs } of words) {
        const chance = logistic(dot(weights, inputs));
        table[entry]! |= grades.filter((grade) => chance > grade).length << (8 * byte + 2 * place);
      }
    });
  });
  return table;
}

function findUses({ sentences, tags, relations }: Treebank): Map<string, Use[]> {
  const uses = new Map<string, Use[]>();
  for (const { words, tags: ownTags, heads, labels } of sentences) {
    const names = labels.map((label) => relations[label] ?? "root");
    words.forEach(({ lower }, index) => {
      const children = names.filter((_, child) => heads[child] === index);
      if (!uses.has(lower)) uses.set(lower, []);
      uses.get(lower)!.push({ tag: tags[ownTags[index]!]!, relation: names[index]!, children });
    });
  }
  return uses;
}

function withSpelling(vector: Float32Array, word: string, similar: SimilarWords): Float32Array {
  const casing = similar.casingAt(similar.find(word));
  const marks = [true, ...ENDINGS.map((ending) => word.endsWith(ending)), ...[1, 2, 3, 4].map((n) => casing === n)];
  const inputs = new Float32Array(vector.length + marks.length);
  inputs.set(marks.map((mark) => (mark ? 0.5 : 0)));
  addScaled(inputs.subarray(marks.length), vector, 2);
  return inputs;
}

function fitLogistic(
  words: readonly { readonly uses: readonly Use[]; readonly inputs: Float32Array }[],
  habit: Habit,
  random: Random,
): Float32Array {
  const cases = words.flatMap(({ uses, inputs }) => {
    const answers = uses.flatMap((use) => habit(use) ?? []);
    const share = answers.filter(Boolean).length / answers.length;
    return answers.length === 0 ? [] : [{ inputs, share, trust: answers.length / (answers.length + 2) }];
  });
  const weights = new Float32Array(words[0]!.inputs.length);
  for (let round = 1; round <= ROUNDS; round++) {
    for (const { inputs, share, trust } of shuffled(cases, random)) {
      addScaled(weights, inputs, (RATE / round) * trust * (share - logistic(dot(weights, inputs))));
    }
  }
  return weights;
}

function logistic(score: number): number {
  return 1 / (1 + Math.exp(-score));
}
