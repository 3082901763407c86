import { Column, type Grid, NO_WORD, Templates } from "../model/features.js";
import type { ArcHybrid } from "./arc-hybrid.js";

/**
 * `s0` is the top of the stack and `b0` the next word. After those, `l` and `r` are the outermost children, `ll` and
 * `rr` the next ones in, `p` the word before and `n` the word after. `noun` ends the next noun phrase, `verb` is the
 * next verb after `b0`, and `bottom` lies under the whole stack. A word's `marker` is its preposition or conjunction.
 */
const MOVE_FOCI = "s0 s1 s2 b0 b1 b2 b3 s0l s0ll s0r s0rr s1l s1r s1rr b0l b0ll s0p s0n b0p noun verb bottom s1ll";
const MOVE_TEMPLATES = `
  s0.word s0.word+s0.tag s0.class2 s1.word s1.class2 b0.word b0.word+b0.tag b0.class2 b1.word b2.word
  s0.tag+b0.tag s0.word+b0.tag s0.tag+b0.word s0.word+b0.word s0.class1+b0.class1 s0.class2+b0.tag s0.tag+b0.class2
  s0.tag+s1.tag s0.word+s1.tag s0.tag+s1.word s0.word+s1.word s0.class1+s1.class1 s0.class2+s1.pos s0.pos+s1.class2
  s1.tag+s0.tag+b0.tag s1.pos+s0.pos+b0.word s1.pos+s0.word+b0.pos s1.word+s0.pos+b0.pos s2.pos+s1.tag+s0.tag
  s2.pos+s1.pos+s0.pos+b0.pos s0.tag+b0.tag+b1.tag s0.pos+b0.word+b1.tag s0.pos+b0.pos+b1.word b0.word+b1.word
  s0.pos+b0.pos+b1.pos+b2.pos b0.tag+b1.tag+b2.tag b0.pos+b1.pos+b2.pos+b3.pos s1.pos+s0.pos+b0.pos+b1.pos
  s0.distance+s0.tag+b0.tag s0.distance+s0.word s0.distance+b0.word s1.distance+s1.tag+s0.tag s1.distance+s1.word
  s0.marker+s0.tag+s1.tag s0.marker+s1.word s0.marker+s1.class2 s0.marker+s0.class1+s1.pos s0.marker+s0.tag+b0.tag
  s0.marker+s2.word+s1.pos s0.marker+s1.marker+s1.pos+s0.pos s0.marker+s0.word s0.marker+s1.pos+s2.pos+b0.pos
  b0.marker+b0.tag+s0.tag b0.marker+s0.word b0.marker+s0.class2 b0.marker+s1.word+s0.pos b0.marker+b0.class1+s0.pos
  b0.marker+s0.marker+s0.pos+b0.pos b0.marker+b0.tag+s1.tag+s0.pos b0.marker+b0.word b0.marker+s1.class1+s0.class0
  s0.lefts+s0.tag s0.rights+s0.tag s0.rights+s0.word s1.rights+s1.word s1.lefts+s1.tag s1.rights+s1.pos+s0.pos
  b0.lefts+b0.tag s0.lefts+s0.pos+b0.tag b0.lefts+b0.pos+s0.tag s0.lefts+s0.pos+s1.tag s0.lefts+b0.lefts+s0.pos+b0.pos
  s0.lefts+s1.lefts+s0.pos+s1.pos s0.rights+s0.pos+b0.tag b0.lefts+b0.pos+s0.pos+s1.pos
  s0l.label+s0ll.label+s0.tag s0r.label+s0rr.label+s0.tag b0l.label+b0ll.label+b0.tag s1r.label+s1rr.label+s1.tag
  s0l.word+s0.pos+s1.pos s0r.word+s0.pos b0l.word+b0.pos+s0.pos s0l.tag+s0.tag+b0.tag s0r.tag+s0.tag+b0.tag
  b0l.tag+b0.tag+s0.tag s1r.tag+s1.tag+s0.tag s1l.tag+s1.tag+s0.tag s0l.tag+s0.tag+s1.tag b0ll.word+b0.tag
  s0p.tag+s0.tag+b0.tag s0.tag+s0n.tag+b0.tag s0.tag+b0p.tag+b0.tag s0.shape+b0.shape+s1.shape s0.casing+b0.casing+b1.casing
  s0.tag+b0.word+noun.tag s0.class1+b0.word+noun.class1 s0.pos+b0.tag+verb.tag+verb.distance s0.word+verb.tag+b0.pos
  s0.lefts+s0.pos+verb.tag s1.pos+s0.pos+b0.word+verb.tag s0.class3+b0.pos s1.class3+s0.pos b0.class3+s0.pos
  s2.word+s1.pos+s0.pos s0.class0+s1.class0+b0.class0 s0.suffix2+b0.suffix2+b0.marker
  s0.rival+s0.tag+b0.tag s0.rival+s0.tag+s1.pos b0.rival+b0.tag+s0.tag s1.rival+s1.tag+s0.tag b1.rival+b1.tag+b0.pos
  b0.rival+b0.pos+b0.lefts s0.rival+s0.pos+s0.lefts
  s0.roles+s0.pos+b0.tag s0.roles+s0.pos+s1.frames+s1.pos s1.frames+s1.rights+s1.pos+b0.tag s0.frames+s0.pos+b0.lefts+b0.pos
  s1.frames+s1.pos+s0.pos+verb.tag s0.frames+s0.tag+b0.word b0.frames+b0.tag+b1.tag+s0.pos
  bottom.pos+s1.pos+b0.word+b1.tag bottom.tag+bottom.lefts+b0.tag+s0.pos s1ll.tag+s1l.tag+b0.tag+b1.tag`;

/** Most moves are plain from these alone. */
const PLAIN_MOVE_TEMPLATES = `
  s1.tag+s0.tag+b0.tag s0.tag+b0.tag+b1.tag s0.word+b0.tag s0.tag+b0.word s0.word+s1.pos s1.word+s0.pos
  s0.marker+s0.pos+s1.pos b0.marker+b0.tag+s0.pos s0.lefts+s0.pos+b0.pos b0.lefts+b0.pos+s0.pos s1.rights+s1.pos+s0.pos
  s0.rival+s0.tag+b0.pos b0.rival+b0.tag+s0.pos s1.pos+s0.pos+b0.word s0.pos+b0.pos+b1.word s1.lefts+b0.tag+b1.tag`;

/** `c` is the child and `h` its head; the other foci are named as above. Distance is negative to the left. */
const LABEL_FOCI = "c h cl cr hl hr cp cn b0 b1 under";
const LABEL_TEMPLATES = `
  c.word c.class2 c.class1+h.pos c.word+h.pos h.word+c.pos h.class2+c.pos c.word+h.word c.class1+h.class1 c.shape+h.shape
  c.tag+h.tag+c.side c.distance+c.tag c.distance+c.pos+h.pos c.marker+c.pos+h.pos c.marker+h.word c.marker+c.tag+h.tag
  c.lefts+c.pos+h.pos c.lefts+c.tag+c.side c.rights+c.pos h.lefts+h.tag+c.side h.rights+h.pos+c.pos+c.side
  h.word+c.tag+c.side cl.word+c.pos cr.word+c.pos hl.word+h.tag+c.pos hr.label+c.pos+h.class1 cp.word+c.pos cn.word+c.pos
  c.pos+b0.tag+c.side c.pos+b0.pos+b1.pos h.class2+b0.tag+c.pos c.word+b0.tag under.tag+h.pos+c.pos under.word+c.pos
  c.rival+c.tag+c.side h.rival+h.tag+c.pos c.roles+c.side+h.pos h.frames+h.pos+c.pos+c.side h.forms+h.tag+h.lefts+c.side
  h.word+b0.tag+c.side h.class3+c.class0+c.side h.forms+h.tag+c.word`;

/** The features of a parser's two decisions: which move to make, and what to call an arc. */
export class ParserFeatures {
  readonly #moves = new Templates(MOVE_FOCI, MOVE_TEMPLATES);
  readonly #plainMoves = new Templates("s0 s1 b0 b1", PLAIN_MOVE_TEMPLATES);
  readonly #labels = new Templates(LABEL_FOCI, LABEL_TEMPLATES);

  ofPlainMove(state: ArcHybrid, grid: Grid): Int32Array {
    const { rows } = this.#plainMoves;
    rows[0] = state.below(0);
    rows[1] = state.below(1);
    rows[2] = state.next;
    rows[3] = state.next + 1;
    return this.#plainMoves.features(grid);
  }

  ofMove(state: ArcHybrid, grid: Grid, noun: number, verb: number): Int32Array {
    const { leftmost, rightmost, inner, next } = state;
    const { rows } = this.#moves;
    const top = state.below(0);
    const second = state.below(1);
    rows[0] = top;
    rows[1] = second;
    rows[2] = state.below(2);
    for (let ahead = 0; ahead < 4; ahead++) rows[3 + ahead] = next + ahead;
    rows[7] = leftmost[top]!;
    rows[8] = follow(inner, rows[7]);
    rows[9] = rightmost[top]!;
    rows[10] = follow(inner, rows[9]);
    rows[11] = follow(leftmost, second);
    rows[12] = follow(rightmost, second);
    rows[13] = follow(inner, rows[12]);
    rows[14] = leftmost[next]!;
    rows[15] = follow(inner, rows[14]);
    rows[16] = top - 1;
    rows[17] = top + 1;
    rows[18] = next - 1;
    rows[19] = noun;
    rows[20] = verb;
    rows[21] = state.stack[0]!;
    rows[22] = follow(inner, rows[11]);
    grid.set(top, Column.distance, band(next - top));
    if (second !== NO_WORD) grid.set(second, Column.distance, band(top - second));
    if (verb !== NO_WORD) grid.set(verb, Column.distance, band(verb - next));
    return this.#moves.features(grid);
  }

  ofLabel(state: ArcHybrid, grid: Grid, head: number): Int32Array {
    const { leftmost, rightmost, next } = state;
    const { rows } = this.#labels;
    const child = state.below(0);
    rows[0] = child;
    rows[1] = head;
    rows[2] = leftmost[child]!;
    rows[3] = rightmost[child]!;
    rows[4] = leftmost[head]!;
    rows[5] = rightmost[head]!;
    rows[6] = child - 1;
    rows[7] = child + 1;
    rows[8] = next;
    rows[9] = next + 1;
    rows[10] = state.below(head === next ? 1 : 2);
    grid.set(child, Column.distance, Math.sign(child - head) * band(Math.abs(child - head)));
    grid.set(child, Column.side, Math.sign(child - head));
    return this.#labels.features(grid);
  }
}

function follow(links: Int32Array, word: number): number {
  return word === NO_WORD ? NO_WORD : links[word]!;
}

/** 1, 2, 3, 4, then one more for each doubling. */
function band(distance: number): number {
  return distance < 4 ? distance : 33 - Math.clz32(distance);
}
