import type { Name, NameClass } from "../analysis.js";
import { Classifier } from "../model/classifier.js";
import { Column, Grid } from "../model/features.js";
import type { Weights } from "../weights-file.js";
import { Letters, type Word } from "../words/word.js";
import type { Words } from "../words/word-reader.js";
import { forEachCandidate, NameFeatures } from "./candidates.js";

export const RUN_CLASSES = ["none", "PER", "LOC", "ORG", "MISC"] as const;
export type RunClass = (typeof RUN_CLASSES)[number];

/** Scores each of `RUN_CLASSES` for the run of words that covers `text.slice(start, end)`. */
export type ScoreRun = (features: Int32Array, start: number, end: number) => Int32Array;

interface Choice {
  readonly first: number;
  readonly last: number;
  readonly runClass: number;
  /** By how much its class beats "none", for each of its words: a whole name should beat its parts. */
  readonly merit: number;
}

/** How a word is written in the rest of its document, and where it stands here, as bits. */
const SEEN_SMALL = 1;
const SEEN_CAPITALISED = 2;
const OPENS_SENTENCE = 4;

/** Scores every run of words that could be a name, and keeps the best ones that don't overlap. */
export class NameSearch {
  readonly #grid = new Grid();
  readonly #features = new NameFeatures();

  find(read: Words, sentenceEnds: readonly number[], score: ScoreRun): Name[] {
    return [...this.bySentence(read, sentenceEnds, score)].flat();
  }

  /** Each sentence's names depend on those before it, and not on those after. */
  *bySentence({ words, starts, ends }: Words, sentenceEnds: readonly number[], score: ScoreRun): Generator<Name[]> {
    const elsewhere = usesOfCapitalised(words, sentenceEnds);
    /** For each word of a name found so far, that name's class and the word's place in it. */
    const earlier = new Map<number, number>();
    let offset = 0;
    for (const end of sentenceEnds) {
      const grid = this.#load(words.slice(offset, end), elsewhere, earlier);
      const names: Name[] = [];
      const choices: Choice[] = [];
      forEachCandidate(grid.words, (first, last) => {
        const scores = score(this.#features.of(grid, first, last), starts[offset + first]!, ends[offset + last]!);
        let runClass = 0;
        for (let other = 1; other < RUN_CLASSES.length; other++)
          if (scores[other]! > scores[runClass]!) runClass = other;
        if (runClass > 0)
          choices.push({ first, last, runClass, merit: (scores[runClass]! - scores[0]!) * (last - first + 1) });
      });
      for (const { first, last, runClass } of withoutOverlaps(choices, end - offset)) {
        const label = RUN_CLASSES[runClass] as NameClass;
        names.push({ start: starts[offset + first]!, end: ends[offset + last]!, label });
        for (let row = first; row <= last; row++) {
          const word = grid.get(row, Column.word);
          // "Ila Brenn" says more about a later "Brenn" than another lone "Brenn" does.
          if (last > first) earlier.set(word, 4 * runClass + (row === last ? 1 : row === first ? 2 : 3));
        }
      }
      offset = end;
      yield names;
    }
  }

  #load(words: readonly Word[], elsewhere: ReadonlyMap<number, number>, earlier: ReadonlyMap<number, number>): Grid {
    const grid = this.#grid.load(words);
    for (let row = 0; row < words.length; row++) {
      if (words[row]!.letters < Letters.capitalised) continue;
      const word = grid.get(row, Column.word);
      grid.set(row, Column.elsewhere, (elsewhere.get(word) ?? 0) + (row === 0 ? OPENS_SENTENCE : 0));
      grid.set(row, Column.earlier, earlier.get(word) ?? 0);
    }
    return grid;
  }
}

/** For each word that has a capital somewhere, how it is written where no sentence starts. */
function usesOfCapitalised(words: readonly Word[], sentenceEnds: readonly number[]): Map<number, number> {
  const uses = new Map<number, number>();
  for (let at = 0, sentence = 0; at < words.length; at++) {
    if (at === sentenceEnds[sentence]) sentence++;
    if (words[at]!.letters < Letters.capitalised) continue;
    const word = words[at]!.traits[Column.word]!;
    uses.set(word, (uses.get(word) ?? 0) | (at === (sentenceEnds[sentence - 1] ?? 0) ? 0 : SEEN_CAPITALISED));
  }
  for (const { letters, traits } of words) {
    const use = letters === Letters.lower ? uses.get(traits[Column.word]!) : undefined;
    if (use !== undefined) uses.set(traits[Column.word]!, use | SEEN_SMALL);
  }
  return uses;
}

function withoutOverlaps(choices: Choice[], length: number): Choice[] {
  if (choices.every((choice, index) => index === 0 || choice.first > choices[index - 1]!.last)) return choices;
  const taken = new Uint8Array(length);
  const kept: Choice[] = [];
  for (const choice of choices.sort((a, b) => b.merit - a.merit)) {
    if (taken.subarray(choice.first, choice.last + 1).includes(1)) continue;
    taken.fill(1, choice.first, choice.last + 1);
    kept.push(choice);
  }
  return kept.sort((a, b) => a.first - b.first);
}

export interface NamesHeader {
  /** What is taken from the score of "none". It trades precision for recall. */
  readonly eagerness: number;
}

/** Finds the names of people, places, organisations and other things. It needs no tagger and no parse. */
export class Recogniser {
  readonly #search = new NameSearch();
  readonly #classifier: Classifier;
  readonly #eagerness: number;

  constructor({ header, tables }: Weights<NamesHeader>) {
    this.#classifier = new Classifier(tables[0]!, RUN_CLASSES.length);
    this.#eagerness = header.eagerness;
  }

  /** In reading order. The words' letter case must have been restored. */
  find(read: Words, sentenceEnds: readonly number[]): Name[] {
    return [...this.bySentence(read, sentenceEnds)].flat();
  }

  bySentence(read: Words, sentenceEnds: readonly number[]): Generator<Name[]> {
    return this.#search.bySentence(read, sentenceEnds, (features) => {
      const scores = this.#classifier.score(features);
      scores[0]! -= this.#eagerness;
      return scores;
    });
  }
}
