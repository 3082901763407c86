// Regular expressions that can't stall a run. The engine's own may take exponential time, so it is asked only about
// single characters, and the rest is an automaton whose states are all followed at once (Thompson 1968).
import { sum } from "../../numeric/arrays.js";
import { type Fault, InputError } from "../../text/input-error.js";

type Place = Pick<Fault, "file" | "line">;

type Term =
  /** A regular expression for one character. */
  | { readonly kind: "character"; readonly source: string }
  | { readonly kind: "choice"; readonly options: readonly (readonly Term[])[] }
  | { readonly kind: "repeat"; readonly term: Term; readonly least: number; readonly most?: number };

/** Plain data, so that it can be sent to a thread. */
export interface Regex {
  /** As in `/[A-Z]{2}\d+/i`. */
  readonly written: string;
  readonly flags: string;
  readonly term: Term;
}

const CLASS = String.raw`\[(?:\\.|[^\]\\])*\]`;
/** The source of a pattern for a written regular expression. */
export const WRITTEN_REGEX: string = String.raw`/(?:\\.|${CLASS}|[^/\\\[])+/[a-z]*`;
const PIECES = new RegExp(
  String.raw`${CLASS}|\\[pPu]\{[^}]*\}|\\u\w{4}|\\x\w\w|\\.|\(\?(?::|P?<\w+>|<?.)|(?:[?*+]|\{\d+(?:,\d*)?\})\??|.`,
  "gsu",
);
const REPEAT = /^(?:([?*+])|\{(\d+)(,?)(\d*)\})\??$/;
const UNSUPPORTED = /^(?:\\[1-9kbB]|\(\?(?!:|P?<\w)|[\^$]$)/;
const MAX_CHARACTERS = 1000;
const MAX_DEPTH = 20;

/** Reads `/source/` or `/source/i`. It always stands for a whole text, so `^`, `$` and `\b` at its ends are dropped. */
export function parseRegex(written: string, place: Place): Regex {
  const mistake = (cause: string, fix: string): InputError =>
    new InputError("bad-rule", { ...place, problem: `The regular expression ${written} ${cause}.`, fix });
  const [, source, flag] = /^\/(.+)\/(i?)$/s.exec(written) ?? [];
  if (source === undefined) throw mistake("is not well formed", "Write it as /…/, or as /…/i for any letter case.");
  const flags = `${flag}u`;
  const pieces: string[] = source.match(PIECES)!;
  if (["^", "\\b"].includes(pieces[0]!)) pieces.shift();
  if (["$", "\\b"].includes(pieces.at(-1)!)) pieces.pop();
  let next = 0;

  const character = (piece: string): Term => {
    if (UNSUPPORTED.test(piece))
      throw mistake(`uses ${piece}`, "Leave out back-references, look-arounds and inner anchors.");
    // In Unicode mode the engine refuses needless escapes such as \- and \#, which other tools allow.
    const plain = piece.replace(/\\(.)/gsu, (escaped, mark: string) =>
      /\w/.test(mark) ? escaped : `\\u{${mark.codePointAt(0)!.toString(16)}}`,
    );
    try {
      return { kind: "character", source: new RegExp(plain, flags).source };
    } catch {
      throw mistake(
        `has ${piece}, which has no meaning there`,
        "Correct it, or put \\ before a mark that stands for itself.",
      );
    }
  };
  const repeated = (term: Term): Term => {
    const [repeat, sign, from, comma, to] = REPEAT.exec(pieces[next] ?? "") ?? [];
    if (!repeat) return term;
    next++;
    const least = sign ? Number(sign === "+") : Number(from);
    if (sign ? sign !== "?" : comma && !to) return { kind: "repeat", term, least };
    const most = sign ? 1 : Number(to || from);
    if (most < least) throw mistake(`has ${repeat}`, "Write {least,most}, as in {1,3}.");
    return { kind: "repeat", term, least, most };
  };
  const choice = (depth: number): Term => {
    if (depth > MAX_DEPTH) throw mistake(`nests more than ${MAX_DEPTH} deep`, "Make it simpler.");
    const options: Term[][] = [[]];
    while (next < pieces.length && pieces[next] !== ")") {
      const piece = pieces[next++]!;
      const isGroup = piece.startsWith("(") && !UNSUPPORTED.test(piece);
      if (piece === "|") options.push([]);
      else options.at(-1)!.push(repeated(isGroup ? choice(depth + 1) : character(piece)));
    }
    if ((pieces[next++] === ")") !== depth > 0)
      throw mistake("has a parenthesis without a partner", "Add it, or write \\( or \\).");
    return { kind: "choice", options };
  };

  const term = choice(0);
  if (sizeOf(term) <= MAX_CHARACTERS) return { written, flags, term };
  throw mistake(`has more than ${MAX_CHARACTERS} pieces, with its repeats written out`, "Use + or * for long repeats.");
}

function sizeOf(term: Term): number {
  if (term.kind === "character") return 1;
  if (term.kind === "choice") return sum(term.options.map((option) => sum(option.map(sizeOf)) || 1));
  return ((term.most ?? term.least + 1) || 1) * sizeOf(term.term);
}

/** With `accepts` it reads a character and goes to `next[0]`. Without, it goes to all of `next` at once. */
interface State {
  readonly accepts?: (character: number) => boolean;
  readonly next: number[];
}

const ACCEPT = 0;

/** Its time is the text's length times its own, whatever the expression. */
export class BoundedRegex {
  readonly #states: State[] = [{ next: [] }];
  readonly #start: number;
  readonly #flags: string;
  readonly #tests = new Map<string, NonNullable<State["accepts"]>>();
  /** For each state, the last step that reached it. */
  readonly #reached: Float64Array;
  #step = 0;

  constructor({ term, flags }: Regex) {
    this.#flags = flags;
    this.#start = this.#build(term, ACCEPT);
    this.#reached = new Float64Array(this.#states.length);
  }

  /** Whether it matches all of a text. */
  matches(text: string): boolean {
    return this.endsFrom(text, 0, text.length).at(-1) === text.length;
  }

  /** Each offset up to `limit`, in rising order, at which a match from `start` may end. */
  endsFrom(text: string, start: number, limit: number): number[] {
    const ends: number[] = [];
    for (let at = start, states = this.#closure([this.#start]); ; ) {
      if (this.#reached[ACCEPT] === this.#step) ends.push(at);
      if (at >= limit || states.length === 0) return ends;
      const character = text.codePointAt(at)!;
      at += character > 0xffff ? 2 : 1;
      states = this.#closure(states.filter(({ accepts }) => accepts!(character)).map(({ next }) => next[0]!));
    }
  }

  /** The reading states that these lead to without reading. */
  #closure(pending: number[]): State[] {
    const reading: State[] = [];
    this.#step++;
    for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
      if (this.#reached[index] === this.#step) continue;
      this.#reached[index] = this.#step;
      const state = this.#states[index]!;
      if (state.accepts) reading.push(state);
      else pending.push(...state.next);
    }
    return reading;
  }

  /** Gives the state that reads a term and then goes on to `next`. */
  #build(term: Term, next: number): number {
    const add = (state: State): number => this.#states.push(state) - 1;
    if (term.kind === "character") return add({ accepts: this.#testOf(term.source), next: [next] });
    if (term.kind === "choice")
      return add({ next: term.options.map((option) => option.reduceRight((to, each) => this.#build(each, to), next)) });
    let entry = next;
    if (term.most === undefined) {
      entry = add({ next: [next] });
      this.#states[entry]!.next.push(this.#build(term.term, entry));
    }
    for (let round = term.least; round < (term.most ?? 0); round++)
      entry = add({ next: [next, this.#build(term.term, entry)] });
    for (let round = 0; round < term.least; round++) entry = this.#build(term.term, entry);
    return entry;
  }

  #testOf(source: string): NonNullable<State["accepts"]> {
    if (!this.#tests.has(source)) {
      const pattern = new RegExp(source, this.#flags);
      const known = new Map<number, boolean>();
      this.#tests.set(source, (character) => {
        if (!known.has(character)) known.set(character, pattern.test(String.fromCodePoint(character)));
        return known.get(character)!;
      });
    }
    return this.#tests.get(source)!;
  }
}
