import { Column, type Grid, NO_WORD } from "../model/features.js";
import { mix } from "../weights-file.js";
import { ArcHybrid, Move } from "./arc-hybrid.js";
import { ParserFeatures } from "./parser-features.js";

export interface ParserHeader {
  readonly relations: readonly string[];
  /** For each kind of arc (see `arcKind`), the relations that it can have. */
  readonly arcRelations: readonly (readonly number[])[];
}

/** Makes a parser's choices: by the shipped weights, or while learning them. */
export interface Guide {
  /** The move, if a few features leave no doubt of it; or else -1. */
  plainMove(features: Int32Array, open: readonly number[]): number;
  move(features: Int32Array, open: readonly number[]): number;
  label(features: Int32Array, candidates: readonly number[], child: number, head: number): number;
}

/** More than there are word classes. */
export const CLASS_LIMIT = 18;

/** One number for the child's tag, the side that it is on, and the head's word class, in that order of weight. */
export function arcKind(grid: Grid, child: number, head: number): number {
  return (2 * grid.get(child, Column.tag) + Number(child < head)) * CLASS_LIMIT + grid.get(head, Column.pos);
}

const NOUN_CLASSES = new Set(["NOUN", "PROPN", "NUM"]);
const MARKER_RELATIONS = new Set(["case", "mark", "cc"]);
/** Children that say little about what else their head can take. */
const MINOR_RELATIONS = new Set(["amod", "advmod", "compound", "nummod", "flat", "nmod", "obl", "discourse"]);

/** A greedy dependency parser. It scores the three moves first, and the relations only when it makes an arc. */
export class Parser {
  readonly state: ArcHybrid = new ArcHybrid();
  /** For each word but the root, the index of its relation. */
  readonly labels: number[] = [];
  readonly #features = new ParserFeatures();
  readonly #arcRelations: ParserHeader["arcRelations"];
  readonly #classes: readonly string[];
  readonly #isMarker: readonly boolean[];
  /** Each relation's bit in a set of relations; the rarest share theirs. */
  readonly #bits: readonly number[];
  readonly #nouns: number[] = [];
  readonly #verbs: number[] = [];

  /** @param classes The word class of each tag. */
  constructor({ relations, arcRelations }: ParserHeader, classes: readonly string[]) {
    this.#arcRelations = arcRelations;
    this.#classes = classes;
    this.#isMarker = relations.map((relation) => MARKER_RELATIONS.has(relation));
    this.#bits = relations.map((relation, index) => (MINOR_RELATIONS.has(relation) ? 0 : 1 << (index % 31)));
  }

  /** Parses a tagged sentence, and leaves the tree in `state.heads` and `labels`. */
  parse(grid: Grid, tags: readonly number[], guide: Guide): void {
    const { state } = this;
    state.start(tags.length);
    this.#lookAhead(grid, tags);
    while (!state.isDone) {
      const open = state.openMoves;
      let move = open.length === 1 ? open[0]! : guide.plainMove(this.#features.ofPlainMove(state, grid), open);
      if (move < 0) {
        move = guide.move(this.#features.ofMove(state, grid, this.#nouns[state.next]!, this.#verbs[state.next]!), open);
      }
      if (move !== Move.shift) {
        const child = state.below(0);
        const head = state.headFor(move);
        const candidates = this.#arcRelations[arcKind(grid, child, head)]!;
        const label =
          candidates.length === 1
            ? candidates[0]!
            : guide.label(this.#features.ofLabel(state, grid, head), candidates, child, head);
        this.#noteArc(grid, child, head, label);
      }
      state.apply(move);
    }
  }

  #lookAhead(grid: Grid, tags: readonly number[]): void {
    while (this.labels.length < tags.length) for (const list of [this.labels, this.#nouns, this.#verbs]) list.push(0);
    let noun = NO_WORD;
    let verb = NO_WORD;
    let inNoun = false;
    for (let word = tags.length - 1; word >= 0; word--) {
      const wordClass = this.#classes[tags[word]!]!;
      const isNoun = NOUN_CLASSES.has(wordClass);
      this.#nouns[word] = noun;
      this.#verbs[word] = verb;
      if (isNoun && !inNoun) noun = word;
      if (wordClass === "VERB" || wordClass === "AUX") verb = word;
      inNoun = isNoun;
      grid.set(word, Column.marker, 0);
    }
  }

  #noteArc(grid: Grid, child: number, head: number, label: number): void {
    const side = child < head ? Column.lefts : Column.rights;
    this.labels[child] = label;
    grid.set(child, Column.label, label + 1);
    grid.set(head, side, grid.get(head, side) | this.#bits[label]!);
    if (this.#isMarker[label]) {
      grid.set(head, Column.marker, mix(grid.get(head, Column.marker), grid.get(child, Column.word)));
    }
  }
}
