import { Grid } from "../../src/english/model/features.js";
import { MOVE_COUNT } from "../../src/english/syntax/arc-hybrid.js";
import { arcKind, CLASS_LIMIT, Parser, type ParserHeader } from "../../src/english/syntax/parser.js";
import type { Tagger, Tagging } from "../../src/english/syntax/tagger.js";
import { type Random, shuffled } from "../../src/numeric/random.js";
import { Perceptron } from "../perceptron.js";
import { tallyBy } from "../tally.js";
import { moveCosts } from "./oracle.js";
import type { Treebank } from "./treebank.js";

const PLAIN_MOVE_SETTINGS = { bits: 16, margin: 30, dropout: 0, smallest: 1 };
const MOVE_SETTINGS = { bits: 21, margin: 130, dropout: 0.2, smallest: 1.8 };
const LABEL_SETTINGS = { bits: 18, margin: 30, dropout: 0.15, smallest: 0.6 };
const ROUNDS = 18;
/** After the first round, the parser follows its own choice this often, right or wrong. */
const EXPLORATION = 0.9;
/** A relation that a smaller share of a kind of arc has is not considered for it. */
const LEAST_SHARE = 0.002;
/** A kind of arc that is rarer than this takes the commonest relations of its child's tag. */
const LEAST_ARCS = 20;
const FALLBACK_RELATIONS = 6;

/** @param guesses For each sentence, the tags of a tagger that has not seen it. */
export function trainParser(
  treebank: Treebank,
  tagger: Tagger,
  guesses: readonly Tagging[],
  random: Random,
): { header: ParserHeader; tables: Int32Array[] } {
  const { relations, sentences } = treebank;
  const header = { relations, arcRelations: findArcRelations(treebank, tagger, guesses) };
  const parser = new Parser(header, tagger.classes);
  const plainMoves = new Perceptron(MOVE_COUNT, PLAIN_MOVE_SETTINGS, random);
  const moves = new Perceptron(MOVE_COUNT, MOVE_SETTINGS, random);
  const labels = new Perceptron(relations.length, LABEL_SETTINGS, random);
  const grid = new Grid();
  for (let round = 0; round < ROUNDS; round++) {
    for (const index of shuffled(sentences.keys(), random)) {
      const sentence = sentences[index]!;
      tagger.replay(grid.load(sentence.words), guesses[index]!);
      parser.parse(grid, guesses[index]!.tags, {
        plainMove(features, open): number {
          plainMoves.score(features, open);
          return -1;
        },
        move(features, open): number {
          const costs = moveCosts(parser.state, sentence.heads);
          const least = Math.min(costs[0]!, costs[1]!, costs[2]!);
          const isRight = (move: number): boolean => costs[move] === least;
          moves.score(features, open);
          moves.teach(isRight);
          plainMoves.teach(isRight);
          return round > 0 && random() < EXPLORATION ? moves.best() : moves.best(isRight);
        },
        label(features, candidates, child, head): number {
          labels.score(features, candidates);
          if (sentence.heads[child] === head) labels.teach((label) => label === sentence.labels[child]);
          return labels.best();
        },
      });
    }
  }
  return { header, tables: [plainMoves.table(), moves.table(), labels.table()] };
}

function findArcRelations(
  { tags, relations, sentences }: Treebank,
  tagger: Tagger,
  guesses: readonly Tagging[],
): number[][] {
  const grid = new Grid();
  const arcs = sentences.flatMap(({ words, heads, labels }, index) => {
    tagger.replay(grid.load(words), guesses[index]!);
    return labels.flatMap((label, word) => (label < 0 ? [] : [[arcKind(grid, word, heads[word]!), label] as const]));
  });
  const byKind = tallyBy(arcs);
  const byChild = tallyBy(arcs.map(([kind, label]) => [Math.floor(kind / CLASS_LIMIT), label]));
  return Array.from({ length: 2 * (tags.length + 1) * CLASS_LIMIT }, (_, kind) => {
    const tally = byKind.get(kind);
    const common = tally && tally.total >= LEAST_ARCS ? tally.ranked(tally.total * LEAST_SHARE) : undefined;
    const ofChild = byChild
      .get(Math.floor(kind / CLASS_LIMIT))
      ?.ranked()
      .slice(0, FALLBACK_RELATIONS);
    return (common ?? ofChild ?? [relations.indexOf("punct")]).sort((a, b) => a - b);
  });
}
