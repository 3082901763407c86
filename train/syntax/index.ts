import type { SimilarWords } from "../../src/english/lexicon.js";
import { Classifier } from "../../src/english/model/classifier.js";
import { Grid } from "../../src/english/model/features.js";
import { type LemmaExceptions, Lemmatiser } from "../../src/english/syntax/lemmas.js";
import type { SyntaxHeader } from "../../src/english/syntax/syntax.js";
import { Tagger, type Tagging } from "../../src/english/syntax/tagger.js";
import type { Weights } from "../../src/english/weights-file.js";
import type { WordReader } from "../../src/english/words/word-reader.js";
import type { Random } from "../../src/numeric/random.js";
import { readVectors } from "../lexicon/vectors.js";
import { tallyBy } from "../tally.js";
import { guessHabits } from "./habits.js";
import { trainParser } from "./parser.js";
import { trainTagger } from "./tagger.js";
import { makeTreebank, readTrainingRows, type Treebank } from "./treebank.js";
import { makeVariations } from "./variations.js";

/** Rarer words are mostly names and misspellings. */
const HABIT_WORDS = 120_000;
const TAGGER_ROUNDS = 8;
const FOLDS = 4;
const FOLD_ROUNDS = 3;
/** Folds are dealt in runs of this many sentences, so that most of a document's own words stay in one. */
const RUN = 100;

export async function trainSyntax(
  dataFolder: string,
  vectorsFile: string,
  reader: WordReader,
  similar: SimilarWords,
  random: Random,
): Promise<Weights<SyntaxHeader>> {
  const sentences = readTrainingRows(dataFolder);
  const treebank = makeTreebank([...sentences, ...makeVariations(sentences, random)], reader);
  const habits = guessHabits(treebank, await readVectors(vectorsFile, HABIT_WORDS), similar, random);
  const tags = trainTagger(treebank, habits, TAGGER_ROUNDS, random);
  const trees = trainParser(treebank, new Tagger(tags.header, habits), guessTags(treebank, habits, random), random);
  return {
    header: { ...tags.header, ...trees.header, lemmas: findLemmaExceptions(treebank, similar) },
    tables: [habits, tags.table, ...trees.tables],
  };
}

/** Tags each fold with a tagger trained on the others, so that the parser meets the mistakes that it will meet in use. */
function guessTags(treebank: Treebank, habits: Int32Array, random: Random): Tagging[] {
  const foldOf = (index: number): number => Math.floor(index / RUN) % FOLDS;
  const grid = new Grid();
  const folds = Array.from({ length: FOLDS }, (_, fold) => {
    const sentences = treebank.sentences.filter((_, index) => foldOf(index) !== fold);
    const { header, table } = trainTagger({ ...treebank, sentences }, habits, FOLD_ROUNDS, random);
    return { tagger: new Tagger(header, habits), model: new Classifier(table, header.tags.length) };
  });
  return treebank.sentences.map(({ words }, index) => {
    const { tagger, model } = folds[foldOf(index)]!;
    return tagger.tag(grid.load(words), model);
  });
}

function findLemmaExceptions({ tags, sentences }: Treebank, similar: SimilarWords): LemmaExceptions {
  const byRule = new Lemmatiser(tags, [], similar);
  const uses = sentences.flatMap(({ words, tags, lemmas }) =>
    words.map((word, index) => ({ word, tag: tags[index]!, lemma: lemmas[index]! })),
  );
  return tags.map((name, tag) => {
    const own = /^(?:PROPN|X|NUM) /.test(name) ? [] : uses.filter((use) => use.tag === tag && use.lemma !== "_");
    const ruled = new Map(own.map(({ word }) => [word.lower, byRule.lemma(word, tag)]));
    return [...tallyBy(own.map(({ word, lemma }) => [word.lower, lemma]))].flatMap(([word, tally]) => {
      // A single use of an uninflected word is most often a misspelling, which its lemma corrects.
      const [lemma] = tally.ranked(/ (?:NNS|VB[DGNZ]|JJ[RS])$/.test(name) ? 1 : 2);
      return lemma === undefined || lemma === ruled.get(word) ? [] : [[word, lemma] as const];
    });
  });
}
