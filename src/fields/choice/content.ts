// Evidence from a candidate itself, and from how it compares with the document's other candidates.

import { countEach } from "../../numeric/arrays.js";
import type { Knowledge } from "../../text/classes/token-class.js";
import type { Span } from "../../text/document.js";
import { firstIndex } from "../../text/offsets.js";
import { CODE_KINDS, isCode } from "../../values/codes.js";
import type { Candidate } from "./candidates.js";
import { roughly } from "./context.js";
import type { Note } from "./wording.js";
import { Gap, hasLetters, isProse, type Word, type WordKind, type Words } from "./words.js";

const LEGAL_FORMS = new Set(
  `inc incorporated corp corporation co company llc llp lp ltd limited plc pty pte bhd gmbh mbh ag kg kgaa ohg gbr ug eg ev
  se sa sas sasu sarl eurl sci snc sl slu spa srl srls lda ltda bv nv vof ab oy as aps asa`.split(/\s+/),
);
const RANGE_WORD = /^(?:[-–—~]|to|through|thru|until|bis|au|al|a|hasta|tot|ate)$/;
const DATE = /^\d\d?([./])\d\d?\1\d{2,4}$/;
const AMOUNT = /^[\d.,]+[.,]\d\d$/;
const SHORTEST_CODE = 10;
const ADDRESSES = /[\w.-]+@[\w.-]+|(?:www\.|https?:\/\/)[\w.-]+/g;
/** The amounts of a sum stand within this many amounts of each other. */
const SUM_REACH = 14;

/** What the content of candidates is compared with. */
export interface ContentSources {
  readonly knowledge: Knowledge | undefined;
  /** "common", "shared" or "rare". */
  readonly rarityOf: (word: string) => string;
}

const SHAPES: Readonly<Partial<Record<WordKind, string>>> = {
  small: "x",
  caseless: "x",
  capitalised: "Xx",
  capitals: "X",
};

/** Of its first few words: `Xx 0/0`. */
function shapeOf(own: readonly Word[]): string {
  let shape = "";
  for (const { kind, plain, gap } of own.slice(0, 7))
    shape += (shape && gap > Gap.none ? " " : "") + (SHAPES[kind] ?? plain);
  return shape;
}

/** The legal form that words end with, however it is dotted: "L.L.C." is "llc". */
function endsInLegalForm(own: readonly Word[]): boolean {
  let joined = "";
  for (const word of own.toReversed()) {
    if (word.kind !== "mark") joined = word.plain + joined;
    if (word.gap > Gap.none) break;
  }
  return LEGAL_FORMS.has(joined);
}

/** What follows a colon, or a usual caption, is as good as a cell of its own. */
function opensCell(all: readonly Word[], first: number): boolean {
  const [before, word] = [all[first - 1]!, all[first]!];
  return word.gap >= Gap.cell || before.text === ":" || (!!before.meaning && !word.meaning && !isProse(word.cell));
}

function closesCell(all: readonly Word[], after: number): boolean {
  return (all[after]?.gap ?? Gap.block) >= Gap.cell;
}

function hundredthsOf({ key }: Candidate): number {
  return Math.round(100 * Math.abs(Number(key)));
}

/** Notes the content of each of a document's candidates for one field. */
export class Content {
  readonly #words: Words;
  readonly #candidates: readonly Candidate[];
  readonly #sources: ContentSources;
  readonly #places: Map<string, number>;
  /** Each value's turn in the document, and the index of its first and last place. */
  readonly #turns = new Map<string, { turn: number; first: number; last: number }>();
  readonly #amounts: number[];
  /** The different amounts with decimals or separators, or the dates, from the least. */
  readonly #ranked: (number | string)[];
  readonly #captions: readonly string[];
  readonly #captionCounts: Map<string, number>;
  readonly #usualHeight: number;
  /** The values that somewhere fill a cell. */
  readonly #standsAlone: Set<string>;
  #wordCounts: Map<string, number> | undefined;
  #addresses: string | undefined;

  constructor(words: Words, candidates: readonly Candidate[], sources: ContentSources) {
    this.#words = words;
    this.#candidates = candidates;
    this.#sources = sources;
    this.#places = countEach(candidates.map(({ key }) => key));
    candidates.forEach(({ key }, at) => {
      const known = this.#turns.get(key) ?? { turn: this.#turns.size, first: at, last: at };
      known.last = at;
      this.#turns.set(key, known);
    });
    this.#amounts = candidates.map((each) => (this.#isAmount(each) ? hundredthsOf(each) : Number.NaN));
    const ranks = candidates.flatMap((_, at) => this.#rankOf(at) ?? []);
    this.#ranked = [...new Set(ranks)].sort((a, b) => (a < b ? -1 : 1));
    this.#captions = candidates.map((candidate) => (candidate.typed ? this.#captionOf(candidate) : ""));
    this.#captionCounts = countEach(this.#captions);
    const fillsCell = ({ first, after }: Candidate): boolean =>
      opensCell(words.all, first) && closesCell(words.all, after);
    this.#standsAlone = new Set(candidates.filter(fillsCell).map(({ key }) => key));
    const heights = words.layout.rows.map(({ cells }) => cells[0]!.bottom - cells[0]!.top).sort((a, b) => a - b);
    this.#usualHeight = heights[heights.length >> 1] ?? 1;
  }

  placesOf({ key }: Candidate): number {
    return this.#places.get(key)!;
  }

  note(at: number, names: () => readonly Span[], note: Note): void {
    const candidate = this.#candidates[at]!;
    const { first, after, key, typed } = candidate;
    const { all } = this.#words;
    const own = all.slice(first, after);
    const { turn, first: firstPlace, last: lastPlace } = this.#turns.get(key)!;
    const places = this.placesOf(candidate);
    note("places", roughly(places));
    if (places > 1) note("place", at === firstPlace ? "first" : at === lastPlace ? "last" : "middle");
    note("shape", shapeOf(own));
    const [opens, closes] = [opensCell(all, first), closesCell(all, after)];
    note("fills", opens && closes ? "its cell" : opens ? "the start" : closes ? "the end" : "the middle");
    if (own[0]!.gap === Gap.none && all[first - 1]!.kind !== "mark") note("within-word", "");
    const { top, bottom } = own[0]!.cell;
    if (bottom - top > 1.3 * this.#usualHeight) note("large", "");
    if (!typed) {
      this.#noteText(candidate, own, names, note);
      return;
    }
    note("turn", roughly(turn + 1));
    note("turn-from-end", roughly(this.#turns.size - turn));
    note("type", typed.type);
    if (typed.type === "duration") note("value", key);
    if (this.#formsRange(at)) note("range", "start");
    if (this.#formsRange(at - 1)) note("range", "end");
    note("caption-on-page", roughly(this.#captionCounts.get(this.#captions[at]!)!));
    const rank = this.#rankOf(at);
    if (rank !== undefined) {
      const below = firstIndex(this.#ranked.length, (index) => this.#ranked[index]! >= rank);
      note("rank-from-least", roughly(below + 1));
      note("rank-from-greatest", roughly(this.#ranked.length - below));
    }
    if (typed.type === "number" || typed.type === "money") this.#noteAmount(at, note);
  }

  /** Its page, and the last two words before it in its row or, with none, its column. */
  #captionOf({ first }: Candidate): string {
    const { all } = this.#words;
    const { row, cell } = all[first]!;
    const caption = all.slice(Math.max(0, first - 8), first).filter((word) => word.row === row && hasLetters(word));
    if (caption.length === 0) return `${row.page} ${Math.round(cell.right / (cell.bottom - cell.top || 1))}`;
    return `${row.page} ${caption.at(-2)?.plain} ${caption.at(-1)!.plain}`;
  }

  /** Whether a candidate and the next are a range, as in "3 May to 9 May". */
  #formsRange(at: number): boolean {
    const [from, to] = [this.#candidates[at], this.#candidates[at + 1]];
    return !!from && !!to && to.first === from.after + 1 && RANGE_WORD.test(this.#words.all[from.after]!.plain);
  }

  /** Whole numbers with no separator are more often counts and codes. */
  #isAmount({ typed }: Candidate): boolean {
    if (typed?.type !== "number") return typed?.type === "money";
    return /\d[.,]/.test(this.#words.document.text.slice(typed.start, typed.end));
  }

  #rankOf(at: number): number | string | undefined {
    const { typed, key } = this.#candidates[at]!;
    if (typed?.type === "date") return key.startsWith("--") ? undefined : key;
    return Number.isNaN(this.#amounts[at]) ? undefined : this.#amounts[at];
  }

  #noteAmount(at: number, note: Note): void {
    const { start, end, after } = this.#candidates[at]!;
    const written = this.#words.document.text.slice(start, end);
    note("decimals", String(/[.,](\d*)\D*$/.exec(written)?.[1]?.length ?? "none"));
    if (this.#words.all[after]?.text === "%") note("type", "percentage");
    const amounts = this.#amounts;
    const own = hundredthsOf(this.#candidates[at]!);
    note("size", own === 0 ? "0" : `${String(Math.floor(own / 100)).length} digits`);
    if (own === 0 || Number.isNaN(amounts[at])) return;
    const near = amounts.slice(Math.max(0, at - SUM_REACH), at + SUM_REACH + 1).filter((each) => each > 0);
    const counts = countEach(near);
    const roles = new Set<string>();
    for (const other of counts.keys()) {
      if (counts.get(own - other)! > (own === 2 * other ? 1 : 0)) roles.add("the sum of two amounts");
      if (other !== own && counts.has(own + other))
        roles.add(own > other ? "the greater part of a sum" : "the lesser part of a sum");
      // Rates of tax and service are whole or half per cents.
      const rate = Math.round((200 * own) / other) / 200;
      if (rate >= 0.04 && rate <= 0.27 && Math.abs(rate * other - own) <= 1) roles.add("a percentage of another");
    }
    if (this.#sumsColumn(at)) roles.add("the sum of its column");
    for (const role of roles) note("arithmetic", role);
  }

  /** Whether some run of two or more of the amounts straight above it adds up to it. */
  #sumsColumn(at: number): boolean {
    const { all } = this.#words;
    const { cell } = all[this.#candidates[at]!.after - 1]!;
    const column: number[] = [];
    for (let other = at - 1; other >= Math.max(0, at - 40 * SUM_REACH) && column.length < 40; other--) {
      const upper = all[this.#candidates[other]!.after - 1]!;
      const isInLine = Math.abs(upper.cell.right - cell.right) < 2 * (cell.bottom - cell.top);
      if (isInLine && upper.end === upper.cell.end && this.#amounts[other]! > 0) column.push(this.#amounts[other]!);
    }
    return [0, 1, 2, 3].some((skipped) => {
      let total = 0;
      return column.slice(skipped).some((amount, count) => {
        total += amount;
        return total === this.#amounts[at] && count > 0;
      });
    });
  }

  #noteText(
    { start, end, key, after }: Candidate,
    own: readonly Word[],
    names: () => readonly Span[],
    note: Note,
  ): void {
    const { knowledge, rarityOf } = this.#sources;
    const { all } = this.#words;
    const spelled = own.filter(({ kind }) => kind !== "mark");
    const [first, last] = [spelled[0] ?? own[0]!, spelled.at(-1) ?? own[0]!];
    const { first: opening, last: closing } = this.#turns.get(key)!;
    const fifthOf = (at: number): number => 1 + Math.floor((5 * this.#candidates[at]!.first) / all.length);
    note("spread", `${fifthOf(opening)} ${fifthOf(closing)}`);
    if (this.#standsAlone.has(key)) note("stands-alone", "");
    this.#wordCounts ??= countEach(all.map(({ plain }) => plain));
    note("first-word-count", roughly(this.#wordCounts.get(first.plain)!));
    note("words", roughly(spelled.length));
    note("length", key.length <= 12 ? String(key.length) : roughly(key.length));
    note("lines", roughly(last.row.index - first.row.index + 1));
    note("first-word", first.plain);
    note("last-word", last.plain);
    const inside = new Set<string>();
    let openBrackets = 0;
    own.forEach((word, at) => {
      openBrackets += Number(word.text === "(") - Number(word.text === ")");
      note("holds", word.plain);
      inside.add(word.kind);
      if (at > 0 && word.gap > Gap.space)
        inside.add(word.gap === Gap.wrap ? "wrap" : word.gap === Gap.cell ? "gap" : "break");
      if (word.meaning) inside.add("caption");
      if (word.text === ":" && own[at - 1]?.meaning) inside.add("caption with colon");
      if (at < own.length - 3 && LEGAL_FORMS.has(word.plain) && word.kind !== "small") inside.add("legal form");
    });
    if (openBrackets !== 0) inside.add("lone bracket");
    for (const kind of inside) note("holds-kind", kind);
    if (first.meaning) note(spelled.every(({ meaning }) => meaning) ? "is-caption" : "starts-with-caption", "");
    if (spelled.length > 1 && endsInLegalForm(own)) note("legal-form", "");
    const next = all.slice(after, after + 2).find(({ kind }) => kind !== "mark");
    if (next && next.gap < Gap.cell && next.kind !== "small" && LEGAL_FORMS.has(next.plain))
      note("before-legal-form", "");
    const code = key.length >= SHORTEST_CODE && inside.has("number") && CODE_KINDS.find((kind) => isCode(key, kind));
    if (code) note("code", code);
    if (spelled.length === 1 && DATE.test(first.text)) note("type", "date");
    else if (spelled.length === 1 && AMOUNT.test(first.text)) note("type", "amount");
    if (!hasLetters(first) && !hasLetters(last)) return;
    note("first-rarity", rarityOf(first.plain));
    note("last-rarity", rarityOf(last.plain));
    for (const rarity of new Set(spelled.map(({ plain }) => rarityOf(plain)))) note("rarity", rarity);
    this.#addresses ??= (this.#words.document.text.match(ADDRESSES) ?? []).join(" ").toLowerCase();
    if (first.plain.length > 3 && this.#addresses.includes(first.plain) && spelled.length > 1)
      note("in-web-address", "");
    const classOf = knowledge?.similarWords?.();
    for (const level of classOf ? [1, 2] : []) {
      for (const [name, word] of [
        ["first-like", first],
        ["last-like", last],
      ] as const) {
        const like = classOf!(word.plain, level);
        if (like) note(name, like);
      }
    }
    const found = names();
    const name = found[firstIndex(found.length, (index) => found[index]!.end > start)];
    if (name && name.start < end) {
      const isWhole = name.start === start && Math.abs(name.end - end) <= 1;
      note(isWhole ? "name" : name.start === start ? "starts-name" : "overlaps-name", name.label);
    }
  }
}
