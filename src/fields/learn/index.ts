import { dealFolds } from "../../numeric/folds.js";
import type { Document, Span, TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { fieldsWithinColumns } from "../columns.js";
import { compareForReading } from "../explain/list-patterns.js";
import { withRecords } from "../explain/track-record.js";
import { createFinder } from "../extractor.js";
import type { FieldModel } from "../model.js";
import { learnChecks } from "./checks.js";
import { learnChoice } from "./choice/index.js";
import { learnIdentities } from "./items/identities.js";
import { forPatterns, learnItems, withItems } from "./items/index.js";
import type { HeldOutFold, Learner, LearnOptions, Stage, StageInput, TrainingSet } from "./learner.js";
import { learnTplex } from "./tplex/index.js";
import { prepareExamples } from "./training-set.js";
import { learnWeighted } from "./weighted/index.js";
import { SETTINGS } from "./weighted/settings.js";

export type { LearnOptions } from "./learner.js";

const METHODS: Readonly<Record<FieldModel["method"], Learner>> = { weighted: learnWeighted, tplex: learnTplex };

const learnColumns: Stage = (model, { examples }) => {
  const withinColumns = fieldsWithinColumns(examples, model.fields);
  return withinColumns.length > 0 ? { ...model, withinColumns } : model;
};

/** The stages that learn the optional parts, in order, once the patterns are learned. */
const STAGES: readonly Stage[] = [learnColumns, learnChoice, learnItems, learnIdentities, learnChecks];

/**
 * Learns the examples' fields, from them and from the untagged documents.
 *
 * @example
 * const example = { id: "a", text: "Room: Teal 4", spans: [{ start: 6, end: 12, label: "room" }] };
 * learn([example], [{ id: "b", text: "Room: Plum 9" }]).fields // ["room"]
 */
export function learn(
  examples: readonly TaggedDocument[],
  documents: readonly Document[],
  given: LearnOptions = {},
): FieldModel {
  const maxPatterns = given.maxPatterns ?? (given.verifiable ? SETTINGS.distillation.verifiablePatterns : undefined);
  const options = { ...given, maxPatterns };
  if (maxPatterns !== undefined && !(Number.isInteger(maxPatterns) && maxPatterns >= 1)) {
    const problem = `The most patterns for a field is given as ${maxPatterns}.`;
    throw new InputError("bad-max-patterns", { problem, fix: "Give a whole number from 1 up." });
  }
  const set = withItems(prepareExamples(examples, documents, options));
  const learner = METHODS[options.method ?? "weighted"];
  const { model, folds } = learner(forPatterns(set, options), options);
  const input = stageInput(set, options, learner, folds);
  const whole = STAGES.reduce((soFar, stage) => stage(soFar, input), model);
  const recorded = withRecords(whole, set.examples, options.knowledge);
  return maxPatterns === undefined ? recorded : inReadingOrder(recorded);
}

/** A short model is read in its file too. */
function inReadingOrder(model: FieldModel): FieldModel {
  const patterns = model.patterns.toSorted(
    (a, b) =>
      model.fields.indexOf(a.label) - model.fields.indexOf(b.label) ||
      compareForReading({ ...a, ...a.record! }, { ...b, ...b.record! }),
  );
  return { ...model, patterns };
}

function stageInput(
  set: TrainingSet,
  options: LearnOptions,
  learner: Learner,
  fitted: (() => HeldOutFold[]) | undefined,
): StageInput {
  // Progress stands still, but learning can still be stopped.
  const quickly = { ...options, quick: true, maxPatterns: undefined, onProgress: () => options.onProgress?.(100, 100) };
  const fitPatterns: StageInput["fitPatterns"] = (examples, untagged = []) =>
    learner({ ...set, examples, untagged }, quickly).model;
  const fitFolds = (): HeldOutFold[] =>
    dealFolds(set.examples, ({ text }) => text, SETTINGS.folds)
      .filter(({ training }) => training.length > 0)
      .map(({ training, heldOut }) => {
        const model = fitPatterns(training);
        const found = (): Span[][] => {
          const finder = createFinder(model, options.knowledge);
          return heldOut.map((example) => finder.find(example));
        };
        return { model, heldOut, found };
      });
  let folds: HeldOutFold[] | undefined;
  const untagged = options.view ? set.untagged.filter(({ vectors }) => vectors) : set.untagged;
  return { ...set, untagged, options, fitPatterns, folds: () => (folds ??= (fitted ?? fitFolds)()) };
}
