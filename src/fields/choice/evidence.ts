import type { Span, Stretch } from "../../text/document.js";
import { findCodes } from "../../values/codes.js";
import { type FoundValue, findValues } from "../../values/index.js";
import type { Candidate as Proposal } from "../model.js";
import { type Candidate, candidateAt, findCandidates, isInOneColumn } from "./candidates.js";
import { Content, type ContentSources } from "./content.js";
import { noteEnd, noteStart } from "./context.js";
import type { FieldForm } from "./model.js";
import type { Note } from "./wording.js";
import type { Words } from "./words.js";

/** Numbers the pieces of evidence. */
export class EvidenceIndex {
  readonly pieces: [name: string, detail: string][] = [];
  readonly #numbers = new Map<string, Map<string, number>>();

  find(name: string, detail: string): number | undefined {
    return this.#numbers.get(name)?.get(detail);
  }

  add(name: string, detail: string): number {
    const known = this.find(name, detail);
    if (known !== undefined) return known;
    const number = this.pieces.push([name, detail]) - 1;
    this.#numbers.set(name, (this.#numbers.get(name) ?? new Map<string, number>()).set(detail, number));
    return number;
  }
}

/** A document's candidates for one field, with their evidence. */
export interface CandidateSet {
  readonly candidates: readonly Candidate[];
  /** Lists of evidence. Candidates that start together share one, as do those that end together. */
  readonly lists: readonly (readonly number[])[];
  /** For each candidate, the indices of its `LISTS_EACH` lists. */
  readonly listsOf: Int32Array;
  /** What each candidate's score starts from. */
  readonly offsets: Float64Array;
}

/** What is before and above a candidate; what follows it; its content; what the patterns say. */
export const LISTS_EACH = 4;
/** The patterns' spans from this probability up are candidates too. */
const LEAST_PROPOSED = 0.05;
/** A value's places are summed, so each starts at −this · log(places), or sheer repetition would win. */
const REPETITION = 0.7;

function verdictOf(probability: number): string {
  return probability >= 0.6 ? "likely" : probability >= 0.2 ? "possible" : probability >= 0.03 ? "unlikely" : "no";
}

/** Gathers the evidence of one document. Fields share what they can. */
export class DocumentEvidence {
  readonly words: Words;
  readonly #numberOf: (name: string, detail: string) => number | undefined;
  readonly #sources: ContentSources;
  readonly #starts: number[][] = [];
  readonly #ends: number[][] = [];
  readonly #typed = new Map<string, { candidates: Candidate[]; contents: number[][]; places: number[] }>();
  #values: FoundValue[] | undefined;
  #names: readonly Span[] | undefined;

  constructor(words: Words, numberOf: (name: string, detail: string) => number | undefined, sources: ContentSources) {
    this.words = words;
    this.#numberOf = numberOf;
    this.#sources = sources;
  }

  /** `proposals` are the spans that the patterns weighed for the field. `given` are candidates in any case. */
  candidateSet(field: FieldForm, proposals: readonly Proposal[], given: readonly Span[] = []): CandidateSet {
    const { words } = this;
    const likely: Stretch[] = field.form ? proposals.filter(({ probability }) => probability >= LEAST_PROPOSED) : [];
    if (field.code) likely.push(...findCodes(words.document.text).filter(({ kind }) => kind === field.code));
    const { candidates, contents, places } = this.#withContent(field, likely, given);
    const proposed = new Map<number, number>();
    for (const { probability, ...span } of proposals) {
      const key = this.coreOf(span, field);
      proposed.set(key, (proposed.get(key) ?? 0) + probability);
    }
    const lists: (readonly number[])[] = [];
    const indices = new Map<readonly number[], number>();
    const verdicts = new Map<string, number[]>();
    const listsOf = new Int32Array(LISTS_EACH * candidates.length);
    candidates.forEach((candidate, at) => {
      const { first, after } = candidate;
      const verdict = verdictOf(proposed.size > 0 ? (proposed.get(this.coreOf(candidate, field)) ?? 0) : 0);
      if (!verdicts.has(verdict))
        verdicts.set(
          verdict,
          this.#list((note) => note("patterns", verdict)),
        );
      this.#starts[first] ??= this.#list((note) => noteStart(words, first, note));
      this.#ends[after] ??= this.#list((note) => noteEnd(words, after, note));
      const own = [this.#starts[first], this.#ends[after], contents[at]!, verdicts.get(verdict)!];
      own.forEach((list, place) => {
        if (!indices.has(list)) indices.set(list, lists.push(list) - 1);
        listsOf[LISTS_EACH * at + place] = indices.get(list)!;
      });
    });
    return { candidates, lists, listsOf, offsets: Float64Array.from(places, (count) => -REPETITION * Math.log(count)) };
  }

  /** Equal for stretches that differ only in marks at their ends or, if typed, in what is around their digits. */
  coreOf({ start, end }: Stretch, { form }: FieldForm): number {
    const { all } = this.words;
    let [first, last] = [this.words.at(start), this.words.at(end - 1)];
    const isOuter = (at: number): boolean => (form ? all[at]!.kind === "mark" : all[at]!.kind !== "number");
    while (first < last && isOuter(first)) first++;
    while (first < last && isOuter(last)) last--;
    return first * all.length + last;
  }

  #withContent(
    field: FieldForm,
    likely: readonly Stretch[],
    given: readonly Stretch[],
  ): { candidates: Candidate[]; contents: number[][]; places: number[] } {
    const kind = field.form ? undefined : `${field.type} ${field.withCurrency} ${field.withoutYear}`;
    const known = kind && this.#typed.get(kind);
    if (known) return known;
    const { words } = this;
    const { text } = words.document;
    const candidates = findCandidates(words, () => (this.#values ??= findValues(text)), field);
    const extra = [...given, ...likely];
    if (field.form && extra.length > 0) {
      const cores = new Set(candidates.map((candidate) => this.coreOf(candidate, field)));
      for (const span of extra) {
        const core = this.coreOf(span, field);
        const candidate = candidateAt(words, span, field);
        const isOpen = given.includes(span) || isInOneColumn(words.all, candidate.first, candidate.after, field.form);
        if (isOpen && !cores.has(core) && cores.add(core)) candidates.push(candidate);
      }
      candidates.sort((a, b) => a.start - b.start || a.end - b.end);
    }
    const content = new Content(words, candidates, this.#sources);
    const names = (): readonly Span[] => (this.#names ??= this.#sources.knowledge?.englishNames?.()(text) ?? []);
    const contents = candidates.map((_, at) => this.#list((note) => content.note(at, names, note)));
    const found = { candidates, contents, places: candidates.map((candidate) => content.placesOf(candidate)) };
    if (kind) this.#typed.set(kind, found);
    return found;
  }

  #list(gather: (note: Note) => void): number[] {
    const list: number[] = [];
    gather((name, detail) => {
      const number = this.#numberOf(name, detail);
      if (number !== undefined) list.push(number);
    });
    return list;
  }
}

/** Each candidate's offset, plus the weights of its evidence, each times its factor. */
export function scoresOf(
  { lists, listsOf, offsets }: CandidateSet,
  weights: Float64Array,
  factorOf: (number: number) => number = () => 1,
): Float64Array {
  const sums = new Float64Array(lists.length);
  lists.forEach((list, at) => {
    let total = 0;
    for (let n = 0; n < list.length; n++) total += weights[list[n]!]! * factorOf(list[n]!);
    sums[at] = total;
  });
  const scores = offsets.slice();
  for (let at = 0; at < listsOf.length; at++) scores[Math.floor(at / LISTS_EACH)]! += sums[listsOf[at]!]!;
  return scores;
}

/** The numbers of one candidate's evidence. */
export function evidenceOf({ lists, listsOf }: CandidateSet, candidate: number): number[] {
  return [...listsOf.subarray(LISTS_EACH * candidate, LISTS_EACH * (candidate + 1))].flatMap((list) => lists[list]!);
}
