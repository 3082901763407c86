// The stage that learns to choose a field's values among a document's candidates. See docs/how-it-works.md.

import { countEach, sum, toHundredths } from "../../../numeric/arrays.js";
import { type Random, seededRandom, shuffled } from "../../../numeric/random.js";
import { compareText, type Document, isComplete, overlap, type TaggedDocument } from "../../../text/document.js";
import { valueKeys } from "../../../values/index.js";
import { chooseValues } from "../../choice/choose.js";
import { rarityIn } from "../../choice/chooser.js";
import { DocumentEvidence, EvidenceIndex, scoresOf } from "../../choice/evidence.js";
import type { ChoiceModel, ChosenField, FieldForm } from "../../choice/model.js";
import type { Meaning } from "../../choice/usual-captions.js";
import { hasLetters, Words } from "../../choice/words.js";
import { createFinder } from "../../extractor.js";
import type { FieldModel, WeighedCandidate } from "../../model.js";
import type { StageInput } from "../learner.js";
import { copyOf, fit, type Instance, type Kinds, pruned, type Weights } from "./fit.js";
import { formOf, valuesIn } from "./forms.js";
import { meaningOf, type Prior, priorsFor } from "./priors.js";
import { RATES, SETTINGS } from "./settings.js";

/** All that is known of one field while it is learned. */
interface FieldTask {
  readonly field: string;
  readonly form: FieldForm;
  readonly examples: Instance[];
  readonly untagged: Instance[];
}

function hasFewValues(examples: readonly TaggedDocument[], field: string): boolean {
  const isItem = ({ label, item }: { label: string; item?: number }): boolean => label === field && item !== undefined;
  if (examples.some(({ spans, alternatives = [] }) => spans.some(isItem) || alternatives.flat().some(isItem)))
    return false;
  const counts = examples.map((example) => valuesIn(example, field).length).filter((count) => count > 0);
  return counts.length > 0 && Math.max(...counts) <= SETTINGS.mostValues && sum(counts) <= 3 * counts.length;
}

function sampleOf(untagged: readonly Document[], random: Random): Document[] {
  const sample: Document[] = [];
  let characters = 0;
  for (const document of shuffled(untagged, random)) {
    if (document.text.length > SETTINGS.mostCharacters / 10) continue;
    characters += document.text.length;
    if (sample.length === SETTINGS.mostUntagged || characters > SETTINGS.mostCharacters) break;
    sample.push(document);
  }
  return sample;
}

function rarityLists(documents: readonly Words[]): Omit<ChoiceModel, "fields"> {
  const counts = countEach(
    documents.flatMap(({ all }) => [...new Set(all.filter(hasLetters).map(({ plain }) => plain))]),
  );
  const between = (least: number, most: number): string[] =>
    [...counts]
      .flatMap(([word, count]) => (count >= Math.max(3, least) && count < most ? [word] : []))
      .sort(compareText);
  const [shared, common] = [0.06 * documents.length, 0.3 * documents.length];
  return { commonWords: between(common, Number.POSITIVE_INFINITY), sharedWords: between(shared, common) };
}

function exampleInstance(
  example: TaggedDocument,
  evidence: DocumentEvidence,
  { field, form }: FieldTask,
  proposals: readonly WeighedCandidate[],
): Instance | undefined {
  const values = valuesIn(example, field);
  const set = evidence.candidateSet(form, proposals, values.flat());
  const indices = [...set.candidates.keys()];
  const wanted = values.map((places) => {
    const cores = new Set(places.map((place) => evidence.coreOf(place, form)));
    const keys = form.form ? [] : valueKeys(example.text.slice(places[0]!.start, places[0]!.end), form.type);
    return indices.filter((at) => {
      const candidate = set.candidates[at]!;
      if (!candidate.typed) return cores.has(evidence.coreOf(candidate, form));
      return (
        candidate.typed.keys.some((key) => keys.includes(key)) && places.some((place) => overlap(place, candidate))
      );
    });
  });
  const found = wanted.filter(({ length }) => length > 0);
  const isWhole = isComplete(example, field) && found.length === wanted.length;
  if (found.length === 0 && !isWhole) return undefined;
  const places = new Set(found.flat());
  const keys = new Set([...places].map((at) => set.candidates[at]!.key));
  const ignored = indices.filter((at) => !places.has(at) && keys.has(set.candidates[at]!.key));
  return { set, wanted: found, ignored, isComplete: isWhole, weight: 1 };
}

/** For each value, what the caption of one of its places means. */
function captionsOf(instances: readonly Instance[], index: EvidenceIndex): (Meaning | undefined)[] {
  return instances.flatMap(({ set, wanted }) =>
    wanted.map((places) => {
      const pieces = places.flatMap((at) => set.lists[set.listsOf[4 * at]!]!).map((number) => index.pieces[number]!);
      return (pieces.find(([name]) => name === "means-left") ??
        pieces.find(([name]) => name === "means-only-above"))?.[1] as Meaning | undefined;
    }),
  );
}

function kindsOf({ pieces }: EvidenceIndex): Kinds {
  const names = [...new Set(pieces.map(([name]) => name))].sort(compareText);
  const kinds = new Map(names.map((name, kind) => [name, kind]));
  return {
    kindOf: Uint8Array.from(pieces, ([name]) => kinds.get(name)!),
    rates: Float64Array.from(names, (name) => RATES[name] ?? 1),
  };
}

/** The untagged documents whose values the weights are fairly sure of, as instances. */
function guessed(untagged: readonly Instance[], { evidence, none }: Weights): Instance[] {
  const weight = Math.min(1, SETTINGS.untaggedWeight / untagged.length);
  return untagged.flatMap(({ set }): Instance[] => {
    const values = chooseValues(set.candidates, scoresOf(set, evidence), none);
    const sure = values.filter(({ chosen, probability }) => chosen && probability >= SETTINGS.leastToTeach);
    const wanted = sure.map(({ places }) => places);
    const doubt = sum(values.filter((value) => !sure.includes(value)).map(({ probability }) => probability));
    const isComplete = doubt < 1 - SETTINGS.leastToTeach - 0.2;
    return wanted.length > 0 || isComplete ? [{ set, wanted, ignored: [], isComplete, weight }] : [];
  });
}

function epochsFor(count: number): number {
  return Math.ceil(SETTINGS.fitting.epochs * Math.min(3, Math.sqrt(10 / count)));
}

function learnField(task: FieldTask, priors: readonly Prior[], index: EvidenceIndex, random: Random): ChosenField {
  const kinds = kindsOf(index);
  const most = Math.max(1, ...task.examples.map(({ wanted }) => wanted.length));
  const start: Weights = {
    evidence: new Float64Array(index.pieces.length),
    none: new Array(most > 1 ? most + 1 : 1).fill(3),
  };
  for (const [name, detail, weight] of priors) start.evidence[index.find(name, detail)!]! += SETTINGS.prior * weight;
  const fitted = (instances: readonly Instance[], share: number = 1): Weights => {
    const weights = copyOf(start);
    fit(
      weights,
      instances,
      kinds,
      { ...SETTINGS.fitting, epochs: Math.ceil(share * epochsFor(instances.length)) },
      random,
    );
    return weights;
  };
  const rough = fitted(task.examples, 0.1);
  const examples = task.examples.map((instance) => pruned(instance, rough, SETTINGS.keptOfExample));
  const weights = fitted(examples);
  const untagged = task.untagged.map((instance) => pruned(instance, weights, SETTINGS.keptOfUntagged));
  for (let round = 0; round < SETTINGS.rounds && untagged.length > 0; round++)
    fit(weights, [...examples, ...guessed(untagged, weights)], kinds, SETTINGS.selfTraining, random);
  return {
    field: task.field,
    ...task.form,
    none: weights.none.map(toHundredths),
    sharpness: 1,
    weights: index.pieces
      .flatMap(([name, detail], number): ChosenField["weights"] => {
        const weight = weights.evidence[number]!;
        return Math.abs(weight) < SETTINGS.leastWeight ? [] : [[name, detail, toHundredths(weight)]];
      })
      .sort((a, b) => b[2] - a[2] || compareText(a[0], b[0]) || compareText(a[1], b[1])),
  };
}

export function learnChoice(model: FieldModel, input: StageInput): FieldModel {
  const { examples, options } = input;
  const { knowledge } = options;
  const hasLayout = examples.some(({ boxes, alternatives }) => boxes || alternatives);
  const isOfPatternsAlone = options.method === "tplex" || options.maxPatterns !== undefined;
  const fields = hasLayout && !isOfPatternsAlone ? model.fields.filter((field) => hasFewValues(examples, field)) : [];
  if (fields.length === 0) return model;
  const random = seededRandom(options.seed ?? 0);
  const sample = sampleOf(input.untagged, random);
  const words = new Map([...examples, ...sample].map((document) => [document, new Words(document)]));
  const rarity = rarityLists([...words.values()]);
  const sources = { knowledge, rarityOf: rarityIn(rarity) };
  const index = new EvidenceIndex();
  const evidenceOf = (document: Document): DocumentEvidence =>
    new DocumentEvidence(words.get(document)!, (name, detail) => index.add(name, detail), sources);
  const tasks = fields.map((field): FieldTask => {
    const values = examples.flatMap((example) =>
      valuesIn(example, field).map(([span]) => ({ words: words.get(example)!, span: span! })),
    );
    return { field, form: formOf(values), examples: [], untagged: [] };
  });
  const ownOf = (proposals: readonly WeighedCandidate[], { field }: FieldTask): WeighedCandidate[] =>
    proposals.filter(({ label }) => label === field);

  // The patterns have learned the examples by heart, so their view of one comes from a fold that held it out.
  const heldOut = new Map<string, WeighedCandidate[]>();
  for (const fold of input.folds()) {
    const finder = createFinder(fold.model, knowledge);
    for (const example of fold.heldOut) heldOut.set(example.text, finder.weigh(example));
  }
  for (const example of examples) {
    const evidence = evidenceOf(example);
    for (const task of tasks) {
      const instance = exampleInstance(example, evidence, task, ownOf(heldOut.get(example.text) ?? [], task));
      if (instance) task.examples.push(instance);
    }
  }
  const finder = createFinder(model, knowledge);
  for (const document of sample) {
    const [evidence, proposals] = [evidenceOf(document), finder.weigh(document)];
    for (const task of tasks) {
      const set = evidence.candidateSet(task.form, ownOf(proposals, task));
      task.untagged.push({ set, wanted: [], ignored: [], isComplete: false, weight: 1 });
    }
    options.onProgress?.(100, 100);
  }
  const priors = tasks.map(({ field, form, examples }) =>
    priorsFor(field, form, meaningOf(field, captionsOf(examples, index))),
  );
  for (const [name, detail] of priors.flat()) index.add(name, detail);
  const chosen = tasks.flatMap((task, at) =>
    task.examples.some(({ wanted }) => wanted.length > 0) ? [learnField(task, priors[at]!, index, random)] : [],
  );
  return { ...model, choice: { fields: chosen, ...rarity } };
}
