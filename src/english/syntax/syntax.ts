import type { ParsedToken } from "../analysis.js";
import type { SimilarWords } from "../lexicon.js";
import { Classifier } from "../model/classifier.js";
import { Grid, NO_WORD } from "../model/features.js";
import type { Weights } from "../weights-file.js";
import { Letters, type Word } from "../words/word.js";
import type { Words } from "../words/word-reader.js";
import { MOVE_COUNT } from "./arc-hybrid.js";
import { type LemmaExceptions, Lemmatiser } from "./lemmas.js";
import { type Guide, Parser, type ParserHeader } from "./parser.js";
import { retagPastFormsAsNames, Tagger, type TaggerHeader, tagWithVerb } from "./tagger.js";

/** A move that wins by this much on the few features is taken. Tuned on the development splits. */
const PLAIN_LEAD = 170;

/** The place of a word that the models see and the text lacks. */
const UNWRITTEN = -1;

/** The tables that go with it hold words' habits, then the weights for tags, plain moves, moves and relations. */
export interface SyntaxHeader extends TaggerHeader, ParserHeader {
  readonly lemmas: LemmaExceptions;
}

/** Gives each word of a sentence its class, lemma, head and relation. */
export class Syntax {
  readonly #grid = new Grid();
  readonly #relations: readonly string[];
  readonly #tagger: Tagger;
  readonly #parser: Parser;
  readonly #lemmatiser: Lemmatiser;
  readonly #tagChooser: Classifier;
  readonly #tagNames: readonly string[];
  readonly #guide: Guide;
  readonly #comma: Word;

  constructor({ header, tables }: Weights<SyntaxHeader>, similar: SimilarWords, comma: Word) {
    this.#comma = comma;
    const [habits, tagTable, plainMoveTable, moveTable, labelTable] = tables;
    const plainMoves = new Classifier(plainMoveTable!, MOVE_COUNT);
    const moves = new Classifier(moveTable!, MOVE_COUNT);
    const labels = new Classifier(labelTable!, header.relations.length);
    this.#tagNames = header.tags;
    this.#relations = header.relations;
    this.#tagger = new Tagger(header, habits!);
    this.#parser = new Parser(header, this.#tagger.classes);
    this.#lemmatiser = new Lemmatiser(header.tags, header.lemmas, similar);
    this.#tagChooser = new Classifier(tagTable!, header.tags.length);
    this.#guide = {
      plainMove(features, open): number {
        const move = plainMoves.best(features, open);
        return plainMoves.lead >= PLAIN_LEAD ? move : -1;
      },
      move: (features, open) => moves.best(features, open),
      label: (features, candidates) => labels.best(features, candidates),
    };
  }

  /** Every lemma that the word could get, and the word as a tuple could hold it. */
  possibleLemmas(word: Word): readonly string[] {
    word.possibleLemmas ??= this.#lemmatiser.possible(word);
    return word.possibleLemmas;
  }

  /** Adds the tokens of the sentence that runs from the word `first` up to `end`. */
  addSentence(tokens: ParsedToken[], { text, words, starts, ends }: Words, first: number, end: number): void {
    const shift = tokens.length - first;
    // A symbol such as <ORV> after a name would part it from its verb, so the models don't see it.
    const seen: number[] = [];
    for (let at = first; at < end; at++) if (at === first || !words[at]!.isAside) seen.push(at);
    // After a date that opens a sentence, they see the comma that would part it from a name: "On Tuesday Belmont …".
    const comma = afterOpeningDate(seen.map((at) => words[at]!));
    if (comma > 0) seen.splice(comma, 0, UNWRITTEN);
    const grid = this.#grid.load(seen.map((at) => words[at] ?? this.#comma));
    const tagging = tagWithVerb(this.#tagger, grid, this.#tagChooser, this.#tagNames);
    const hadCapital = (row: number): boolean =>
      seen[row] !== UNWRITTEN && text[starts[seen[row]!]!] !== grid.words[row]!.lower[0];
    if (retagPastFormsAsNames(tagging, this.#tagNames, grid.words, hadCapital)) this.#tagger.replay(grid, tagging);
    const { tags } = tagging;
    this.#parser.parse(grid, tags, this.#guide);
    const { state, labels } = this.#parser;
    for (let at = first, row = 0; at < end; at++) {
      const word = words[at]!;
      if (seen[row] === UNWRITTEN && !word.isAside) row++;
      if (seen[row] !== at) {
        const head = seen[row - 1]! + shift;
        tokens.push({ start: starts[at]!, end: ends[at]!, lemma: word.text, pos: "SYM", head, relation: "appos" });
        continue;
      }
      const head = seen[state.heads[row]!] === UNWRITTEN ? state.heads[comma]! : state.heads[row]!;
      tokens.push({
        start: starts[at]!,
        end: ends[at]!,
        lemma: this.#lemmatiser.lemma(word, tags[row]!),
        pos: this.#tagger.classes[tags[row]!]!,
        head: head === NO_WORD ? null : seen[head]! + shift,
        relation: head === NO_WORD ? "root" : this.#relations[labels[row]!]!,
      });
      row++;
    }
  }
}

/** In "On 3 May Karsk closed", the place of "Karsk"; otherwise 0. */
function afterOpeningDate(words: readonly Word[]): number {
  if (!/^(on|in|by|since|last|this|next)$/.test(words[0]!.lower)) return 0;
  const roles = words
    .slice(1, 6)
    .map(({ role }) => role)
    .join("");
  const next = 1 + (/^(?:w|[do]?[MY][do]?y?)(?= )/.exec(roles)?.[0].length ?? -1);
  return next > 0 && words[next]!.letters >= Letters.capitalised ? next : 0;
}
