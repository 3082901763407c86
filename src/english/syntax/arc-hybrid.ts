import { NO_WORD } from "../model/features.js";
import { MAX_SENTENCE_WORDS } from "../words/sentences.js";

/** `left` hangs the top of the stack on the next word, and `right` on the word below it. */
export const Move = { shift: 0, left: 1, right: 2 } as const;
export const MOVE_COUNT = 3;

const OPEN_AT_DEPTH = [[Move.shift], [Move.shift, Move.left], [Move.shift, Move.left, Move.right]];
const ONLY_RIGHT = [Move.right];

const perWord = (): Int32Array => new Int32Array(MAX_SENTENCE_WORDS + 1);

/**
 * A tree being built by the arc-hybrid system (Kuhlmann, Gómez-Rodríguez and Satta, 2011), in two moves a word.
 * The word that stays on the stack is the root.
 */
export class ArcHybrid {
  length = 0;
  /** The first word that has not been shifted. */
  next = 0;
  depth = 0;
  readonly stack: Int32Array = perWord();
  readonly heads: Int32Array = perWord();
  /** The outermost child on each side, and for a child, its neighbour towards their head. */
  readonly leftmost: Int32Array = perWord();
  readonly rightmost: Int32Array = perWord();
  readonly inner: Int32Array = perWord();

  start(length: number): void {
    this.length = length;
    this.next = 0;
    this.depth = 0;
    for (let word = 0; word <= length; word++) {
      this.heads[word] = NO_WORD;
      this.leftmost[word] = NO_WORD;
      this.rightmost[word] = NO_WORD;
    }
  }

  get isDone(): boolean {
    return this.next === this.length && this.depth <= 1;
  }

  get openMoves(): readonly number[] {
    return this.next === this.length ? ONLY_RIGHT : OPEN_AT_DEPTH[Math.min(this.depth, 2)]!;
  }

  /** The word this far below the top of the stack. */
  below(count: number): number {
    return count < this.depth ? this.stack[this.depth - 1 - count]! : NO_WORD;
  }

  /** The head that a `left` or `right` move gives to the top of the stack. */
  headFor(move: number): number {
    return move === Move.left ? this.next : this.below(1);
  }

  apply(move: number): void {
    if (move === Move.shift) {
      this.stack[this.depth++] = this.next++;
      return;
    }
    const head = this.headFor(move);
    const child = this.stack[--this.depth]!;
    const outermost = move === Move.left ? this.leftmost : this.rightmost;
    this.heads[child] = head;
    this.inner[child] = outermost[head]!;
    outermost[head] = child;
  }
}
