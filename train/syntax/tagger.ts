import { allClasses } from "../../src/english/model/classifier.js";
import { Column, Grid } from "../../src/english/model/features.js";
import { OPEN_TAGS, Tagger, type TaggerHeader, type Usage } from "../../src/english/syntax/tagger.js";
import { type Random, shuffled } from "../../src/numeric/random.js";
import { Perceptron } from "../perceptron.js";
import { tallyBy } from "../tally.js";
import type { Treebank, TreeSentence } from "./treebank.js";

const SETTINGS = { bits: 20, margin: 40, dropout: 0.2, smallest: 0.6 };
/** Rarer words get no list of tags, so that the tagger learns what to do without one. */
const LEAST_USES = 6;
/** A word that is seen this often can have no tag but those that it was seen with. */
const WELL_KNOWN = 120;
/** The least shares of a word's uses that make a tag usual, and possible. */
const LEAST_SHARES = { usual: 0.06, possible: 0.002 };

export function trainTagger(
  { tags, sentences }: Treebank,
  habits: Int32Array,
  rounds: number,
  random: Random,
): { header: TaggerHeader; table: Int32Array } {
  const header = { tags, usages: findUsages(sentences) };
  const tagger = new Tagger(header, habits);
  const model = new Perceptron(tags.length, SETTINGS, random);
  const grid = new Grid();
  for (let round = 0; round < rounds; round++) {
    for (const sentence of shuffled(sentences, random)) {
      tagger.tag(grid.load(sentence.words), {
        runnerUp: -1,
        lead: 0,
        best(features, candidates, index): number {
          model.score(features, candidates);
          model.teach((tag) => tag === sentence.tags[index]);
          return model.best();
        },
      });
    }
  }
  return { header, table: model.table() };
}

function findUsages(sentences: readonly TreeSentence[]): Usage[] {
  const uses = sentences.flatMap(({ words, tags }) =>
    words.map((word, index) => [word.traits[Column.word]!, tags[index]!] as const),
  );
  const usages = new Map<string, Usage>();
  for (const [word, tally] of tallyBy(uses)) {
    if (tally.total < LEAST_USES) continue;
    const usual = tally.ranked(tally.total * LEAST_SHARES.usual).slice(0, 3);
    const seen = tally.ranked(tally.total * LEAST_SHARES.possible);
    const possible = [...new Set(tally.total < WELL_KNOWN ? [...seen, ...allClasses(OPEN_TAGS)] : seen)];
    const key = `${usual} ${possible.sort((a, b) => a - b)}`;
    if (!usages.has(key)) usages.set(key, { usual, possible, words: [] });
    usages.get(key)!.words.push(word);
  }
  return [...usages.values()];
}
