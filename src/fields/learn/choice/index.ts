// The stage that learns to choose a field's values among a document's candidates. See docs/how-it-works.md.

import { countEach } from "../../../numeric/arrays.js";
import { type Random, seededRandom, shuffled } from "../../../numeric/random.js";
import { compareText, type Document } from "../../../text/document.js";
import { Layout } from "../../../text/layout.js";
import { byField } from "../../cells.js";
import { DocumentEvidence, EvidenceIndex } from "../../choice/evidence.js";
import type { ChoiceModel } from "../../choice/model.js";
import { rarityIn } from "../../choice/step.js";
import { hasLetters, Words } from "../../choice/words.js";
import { createFinder } from "../../extractor.js";
import type { FieldModel, WeighedCandidate } from "../../model.js";
import type { StageInput } from "../learner.js";
import { areUnlike, formOf, hasFewValues, instancesOf, standsInTables, valuesIn } from "./examples.js";
import { type FieldTask, learnField } from "./field.js";
import { SETTINGS } from "./settings.js";

function sampleOf(untagged: readonly Document[], share: number, random: Random): Document[] {
  const sample: Document[] = [];
  let characters = 0;
  for (const document of shuffled(untagged, random)) {
    if (document.text.length > SETTINGS.mostCharacters / 10) continue;
    characters += document.text.length;
    if (sample.length >= share * SETTINGS.mostUntagged || characters > share * SETTINGS.mostCharacters) break;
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

/** With pages, a ledger or a table, the question is which value fills a cell. Tags in running text ask for each mention. */
function chosenFields({ examples, outline, hasLedger, options }: StageInput): string[] {
  if (options.method === "tplex") return [];
  const isOfCells = hasLedger || examples.some(({ boxes }) => boxes);
  const layouts = new Map(
    examples.filter(({ text }) => /\S(?:\t| {2}) *\S/.test(text)).map((each) => [each, new Layout(each)]),
  );
  return outline.fields.filter(
    (field) => (isOfCells || standsInTables(examples, layouts, field)) && hasFewValues(examples, field),
  );
}

/** The patterns have learned the examples by heart, so their view of each comes from a fold that held it out. By text. */
function heldOutProposals({ folds, options }: StageInput): Map<string, WeighedCandidate[]> {
  return new Map(
    folds().flatMap(({ model, heldOut }) => {
      const finder = createFinder(model, options.knowledge);
      return heldOut.map((example) => [example.text, finder.weigh(example)] as const);
    }),
  );
}

export function learnChoice(model: FieldModel, input: StageInput): FieldModel {
  const { examples, options } = input;
  const fields = chosenFields(input);
  if (fields.length === 0) return model;
  const isShort = options.maxPatterns !== undefined;
  const random = seededRandom(options.seed ?? 0);
  const sample = sampleOf(input.untagged, options.quick ? SETTINGS.quick : 1, random);
  const words = new Map([...examples, ...sample].map((document) => [document, new Words(document)]));
  const tasks = fields.flatMap((field): FieldTask[] => {
    const values = examples.flatMap((example) =>
      valuesIn(example, field).map(([span]) => ({ words: words.get(example)!, span: span! })),
    );
    const form = formOf(values);
    const unlike = fields.filter((other) => areUnlike(examples, field, other));
    // A short model has no patterns to propose the stretches of free text.
    return form && !(isShort && form.form?.mayStartSmall) ? [{ field, form, unlike, examples: [], untagged: [] }] : [];
  });
  if (tasks.length === 0) return model;

  const rarity = rarityLists([...words.values()]);
  const sources = { knowledge: isShort ? undefined : options.knowledge, rarityOf: rarityIn(rarity) };
  const index = new EvidenceIndex();
  // For each piece of evidence, the one untagged document that has it. The model must not hold those.
  const owners: (Document | undefined)[] = [];
  const evidenceOf = (document: Document, owner?: Document): DocumentEvidence => {
    const numberOf = (name: string, detail: string): number => {
      const number = index.add(name, detail);
      owners[number] = number === owners.length || owners[number] === owner ? owner : undefined;
      return number;
    };
    options.onProgress?.(100, 100);
    return new DocumentEvidence(words.get(document)!, numberOf, sources);
  };
  const heldOut = isShort ? undefined : heldOutProposals(input);
  for (const example of examples) {
    const [evidence, proposals] = [evidenceOf(example), byField(heldOut?.get(example.text) ?? [])];
    for (const task of tasks)
      task.examples.push(...instancesOf(example, evidence, task.field, task.form, proposals.get(task.field) ?? []));
  }
  const finder = createFinder(model, options.knowledge);
  for (const document of sample) {
    const [evidence, proposals] = [evidenceOf(document, document), byField(isShort ? [] : finder.weigh(document))];
    for (const task of tasks) task.untagged.push(evidence.candidateSet(task.form, proposals.get(task.field) ?? []));
  }
  const chosen = tasks
    .filter((task) => task.examples.some(({ wanted }) => wanted.length > 0))
    .map((task) => learnField(task, index, (number) => owners[number] === undefined, options.maxPatterns, random));
  if (chosen.length === 0) return model;
  if (!isShort) return { ...model, choice: { fields: chosen, ...rarity } };
  const patterns = model.patterns.filter(({ label }) => !chosen.some(({ field }) => field === label));
  return { ...model, patterns, choice: { fields: chosen, isShort, commonWords: [], sharedWords: [] } };
}
