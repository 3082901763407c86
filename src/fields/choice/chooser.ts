import { compareSpans, type Document, overlap, type Span, type Value } from "../../text/document.js";
import type { NamedEvidence, Step, StepContext } from "../finder.js";
import type { FieldModel, WeighedCandidate } from "../model.js";
import { chooseValues } from "./choose.js";
import type { ContentSources } from "./content.js";
import { type CandidateSet, DocumentEvidence, EvidenceIndex, LISTS_EACH, scoresOf } from "./evidence.js";
import type { ChoiceModel } from "./model.js";
import { Words } from "./words.js";

export function rarityIn({ commonWords, sharedWords }: Omit<ChoiceModel, "fields">): ContentSources["rarityOf"] {
  const [common, shared] = [new Set(commonWords), new Set(sharedWords)];
  return (word) => (common.has(word) ? "common" : shared.has(word) ? "shared" : "rare");
}

/** Chooses the values of a model's `choice` fields among each document's candidates. */
export class Chooser implements Step {
  readonly #choice: ChoiceModel;
  readonly #context: StepContext;
  readonly #sources: ContentSources;
  readonly #index = new EvidenceIndex();
  readonly #weights: readonly Float64Array[];
  #last: { document: Document; sets: CandidateSet[]; weighed: WeighedCandidate[] } | undefined;

  constructor(choice: ChoiceModel, context: StepContext) {
    this.#choice = choice;
    this.#context = context;
    this.#sources = { knowledge: context.knowledge, rarityOf: rarityIn(choice) };
    const numbers = choice.fields.map(({ weights }) => weights.map(([name, detail]) => this.#index.add(name, detail)));
    this.#weights = choice.fields.map(({ weights }, field) => {
      const own = new Float64Array(this.#index.pieces.length);
      for (const [at, [, , weight]] of weights.entries()) own[numbers[field]![at]!] = weight;
      return own;
    });
  }

  apply(document: Document, values: Value[]): Value[] {
    const chosen = this.weigh(document)
      .filter(({ chosen }) => chosen)
      .map(({ start, end, label, confidence }) => ({
        start,
        end,
        label,
        text: document.text.slice(start, end),
        confidence,
      }));
    const others = values.filter(({ label }) => !this.#choice.fields.some(({ field }) => field === label));
    return [...others, ...chosen].sort(compareSpans);
  }

  /** The best place of each value that had a chance, with that value's probability. */
  weigh(document: Document): WeighedCandidate[] {
    return this.#read(document).weighed;
  }

  evidenceFor(document: Document, span: Span): readonly NamedEvidence[] | undefined {
    const field = this.#choice.fields.findIndex(({ field }) => field === span.label);
    if (field < 0) return undefined;
    const { candidates, lists, listsOf } = this.#read(document).sets[field]!;
    const distance = ({ start, end }: { start: number; end: number }): number =>
      Math.abs(start - span.start) + Math.abs(end - span.end);
    const nearest = candidates.filter((each) => overlap(each, span)).sort((a, b) => distance(a) - distance(b))[0];
    if (!nearest) return [];
    const at = LISTS_EACH * candidates.indexOf(nearest);
    const { sharpness } = this.#choice.fields[field]!;
    return [...listsOf.subarray(at, at + LISTS_EACH)]
      .flatMap((list) => lists[list]!)
      .map((number) => {
        const [name, detail] = this.#index.pieces[number]!;
        return { name, detail, weight: sharpness * this.#weights[field]![number]! };
      })
      .filter(({ weight }) => weight !== 0);
  }

  #read(document: Document): { sets: CandidateSet[]; weighed: WeighedCandidate[] } {
    if (this.#last?.document === document) return this.#last;
    const proposals = this.#context.finder.weigh(document);
    const evidence = new DocumentEvidence(
      new Words(document),
      (name, detail) => this.#index.find(name, detail),
      this.#sources,
    );
    const sets = this.#choice.fields.map((own) =>
      evidence.candidateSet(
        own,
        proposals.filter(({ label }) => label === own.field),
      ),
    );
    const weighed = this.#choice.fields.flatMap(({ field: label, none, sharpness }, field) => {
      const set = sets[field]!;
      const scores = scoresOf(set, this.#weights[field]!).map((score) => sharpness * score);
      const values = chooseValues(
        set.candidates,
        scores,
        none.map((score) => sharpness * score),
      );
      return values.map(({ places, probability, chosen }) => {
        const { start, end } = set.candidates[places[0]!]!;
        return { start, end, label, probability, confidence: Math.min(0.99, probability), chosen };
      });
    });
    this.#last = { document, sets, weighed };
    return this.#last;
  }
}

export function chooserStep({ choice }: FieldModel, context: StepContext): Step | undefined {
  return choice && new Chooser(choice, context);
}
