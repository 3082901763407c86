import { compareSpans, type Document, overlap, type Span, type Stretch, type Value } from "../../text/document.js";
import { suitsType } from "../../values/index.js";
import { valueKey } from "../cells.js";
import type { Step, StepContext } from "../finder.js";
import type { FieldModel, NamedEvidence, WeighedCandidate } from "../model.js";
import type { Candidate } from "./candidates.js";
import { chooseValues, softmaxWith } from "./choose.js";
import type { ContentSources } from "./content.js";
import { type CandidateSet, DocumentEvidence, EvidenceIndex, evidenceOf, scoresOf } from "./evidence.js";
import type { ChoiceModel, ChosenField } from "./model.js";
import { Words } from "./words.js";

export function rarityIn({ commonWords, sharedWords }: Omit<ChoiceModel, "fields">): ContentSources["rarityOf"] {
  const [common, shared] = [new Set(commonWords), new Set(sharedWords)];
  return (word) => (common.has(word) ? "common" : shared.has(word) ? "shared" : "rare");
}

/** Of the values that it is surest of, about this share is right. */
const CEILING = 0.95;
/** In characters. Weighing a longer document's candidates would take gigabytes, so the patterns decide there. */
const LONGEST = 2_000_000;

/** How much of a place, or of a value, another field can take from this one. */
const TAKEN_PLACE = 0.8;
const TAKEN_VALUE = 0.9;

/** A place holds one field's value, and fields that are unlike don't have one value: what another likely has counts less. */
function withoutTaken(
  field: number,
  fields: readonly ChosenField[],
  sets: readonly CandidateSet[],
  scores: Float64Array,
  shares: readonly Float64Array[],
): Float64Array {
  const { candidates } = sets[field]!;
  const lowered = scores.slice();
  fields.forEach((other, at) => {
    if (at === field || !suitsType(other.type, fields[field]!.type)) return;
    const isUnlike = fields[field]!.unlike.includes(other.field);
    if (!isUnlike && !suitsType(other.type, "money")) return;
    const keyOf = ({ key, first }: Candidate): string | number => (isUnlike && other.type === "text" ? key : first);
    const taken = new Map<string | number, number>();
    sets[at]!.candidates.forEach((candidate, n) => {
      if (shares[at]![n]! > 0.01) taken.set(keyOf(candidate), (taken.get(keyOf(candidate)) ?? 0) + shares[at]![n]!);
    });
    const most = isUnlike ? TAKEN_VALUE : TAKEN_PLACE;
    candidates.forEach((candidate, n) => {
      lowered[n]! += Math.log(1 - most * (taken.get(keyOf(candidate)) ?? 0));
    });
  });
  return lowered;
}

/** Chooses the values of a model's `choice` fields among each document's candidates. */
export class ChoiceStep implements Step {
  readonly #choice: ChoiceModel;
  readonly #context: StepContext;
  readonly #sources: ContentSources;
  readonly #index = new EvidenceIndex();
  readonly #weights: readonly Float64Array[];
  #last: { document: Document; sets: CandidateSet[]; weighed: WeighedCandidate[] } | undefined;

  constructor(choice: ChoiceModel, context: StepContext) {
    this.#choice = choice;
    this.#context = context;
    this.#sources = { knowledge: choice.isShort ? undefined : context.knowledge, rarityOf: rarityIn(choice) };
    const numbers = choice.fields.map(({ weights }) => weights.map(([name, detail]) => this.#index.add(name, detail)));
    this.#weights = choice.fields.map(({ weights }, field) => {
      const own = new Float64Array(this.#index.pieces.length);
      for (const [at, [, , weight]] of weights.entries()) own[numbers[field]![at]!] = weight;
      return own;
    });
  }

  apply(document: Document, values: Value[]): Value[] {
    if (this.#isTooLong(document)) return values;
    const chosen = this.weigh(document)
      .filter(({ chosen }) => chosen)
      .map(({ start, end, label, confidence }) => ({
        start,
        end,
        label,
        text: document.text.slice(start, end),
        confidence,
      }));
    const others = values.filter(({ label }) => !this.#decides(label));
    // The patterns may have found further mentions of a chosen value.
    const mentions = values.flatMap((value) => {
      const own = chosen.filter(({ label }) => label === value.label);
      const same = own.find(({ text }) => valueKey(text) === valueKey(value.text));
      return same && !own.some((each) => overlap(each, value)) ? { ...value, confidence: same.confidence } : [];
    });
    return [...others, ...chosen, ...mentions].sort(compareSpans);
  }

  /** The best place of each value that had a chance, with that value's probability. */
  weigh(document: Document): WeighedCandidate[] {
    if (!this.#isTooLong(document)) return this.#read(document).weighed;
    return this.#context.finder.weigh(document).filter(({ label }) => this.#decides(label));
  }

  evidenceFor(document: Document, span: Span): readonly NamedEvidence[] | undefined {
    const field = this.#choice.fields.findIndex(({ field }) => field === span.label);
    if (field < 0 || this.#isTooLong(document)) return undefined;
    const set = this.#read(document).sets[field]!;
    const distance = ({ start, end }: Stretch): number => Math.abs(start - span.start) + Math.abs(end - span.end);
    const nearest = set.candidates.filter((each) => overlap(each, span)).sort((a, b) => distance(a) - distance(b))[0];
    if (!nearest) return [];
    const rows = new Map(this.#choice.fields[field]!.weights.map((row) => [this.#index.find(row[0], row[1]), row]));
    return evidenceOf(set, set.candidates.indexOf(nearest)).flatMap((number) => {
      const [name, detail, weight, examples] = rows.get(number) ?? [];
      return name === undefined ? [] : [{ name, detail, weight: weight!, examples }];
    });
  }

  #isTooLong({ text }: Document): boolean {
    return text.length > LONGEST && !this.#choice.isShort;
  }

  #decides(label: string): boolean {
    return this.#choice.fields.some(({ field }) => field === label);
  }

  #read(document: Document): { sets: CandidateSet[]; weighed: WeighedCandidate[] } {
    if (this.#last?.document === document) return this.#last;
    const proposals = this.#choice.isShort ? [] : this.#context.finder.weigh(document);
    const evidence = new DocumentEvidence(
      new Words(document),
      (name, detail) => this.#index.find(name, detail),
      this.#sources,
    );
    const { fields } = this.#choice;
    const sets = fields.map((own) =>
      evidence.candidateSet(
        own,
        proposals.filter(({ label }) => label === own.field),
      ),
    );
    const scores = sets.map((set, field) => scoresOf(set, this.#weights[field]!));
    const shares = scores.map((own, field) => softmaxWith(own, fields[field]!.none[0]!));
    const weighed = fields.flatMap(({ field: label, none }, field) => {
      const { candidates } = sets[field]!;
      const own = withoutTaken(field, fields, sets, scores[field]!, shares);
      return chooseValues(candidates, own, none).map(({ places, probability, chosen }) => {
        const { start, end } = candidates[places[0]!]!;
        return { start, end, label, probability, confidence: CEILING * probability, chosen };
      });
    });
    this.#last = { document, sets, weighed };
    return this.#last;
  }
}

export function choiceStep({ choice }: FieldModel, context: StepContext): Step | undefined {
  return choice && new ChoiceStep(choice, context);
}
