// What the methods and the stages of learning are given, and what they give.

import type { Knowledge, WordList } from "../../text/classes/token-class.js";
import type { Document, Span, TaggedDocument } from "../../text/document.js";
import type { MeaningView } from "../meaning/model.js";
import type { FieldModel, ModelBase } from "../model.js";
import type { TplexSettings } from "./tplex/settings.js";

export interface LearnOptions {
  /** `weighted`, the default, or `tplex`, the paper's own method. */
  readonly method?: "weighted" | "tplex" | undefined;
  /** The paper's parameters, for the method `tplex`. */
  readonly tplex?: Partial<TplexSettings> | undefined;
  /** The fields to learn, in the order of the table's columns. By default, all that the examples tag. */
  readonly fields?: readonly string[] | undefined;
  /** Makes a model of at most this many patterns a field, short enough to read. */
  readonly maxPatterns?: number | undefined;
  /** An encoder's view, to learn from beside the patterns. It comes with the documents' vectors, from `encodeForLearning`. */
  readonly view?: MeaningView | undefined;
  /** With a `view`: makes a model of patterns alone, taught by both, which needs no encoder. `maxPatterns` does so too. */
  readonly distil?: boolean | undefined;
  /**
   * Makes a short model whose patterns a person can check by eye: words, shapes, kinds, captions and lines. It has no
   * classes of similar words, and no names from the recogniser. `maxPatterns` is then 25 by default.
   */
  readonly verifiable?: boolean | undefined;
  /** Words and phrases of your own that patterns may refer to, such as your products or towns. */
  readonly wordLists?: readonly WordList[] | undefined;
  /** The shipped weights. Without them, a model learns from the documents alone. */
  readonly knowledge?: Knowledge | undefined;
  /** The names of the examples' inline tags, for the model to keep. */
  readonly tagNames?: readonly string[] | undefined;
  /** Learns several times as fast and a little less well, with confidences that are only rough. */
  readonly quick?: boolean | undefined;
  /** The same documents and seed give the same model, in any order. */
  readonly seed?: number | undefined;
  /** Called many times a second. Throwing from it stops the learning. */
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

/** The part of a model that does not depend on the method. */
export type ModelOutline = Omit<ModelBase, "patterns">;

/** The documents are whole, with their pages and boxes, and the tags with their items. */
export interface TrainingSet {
  readonly outline: ModelOutline;
  /** With the tags of the model's fields only. */
  readonly examples: readonly TaggedDocument[];
  /** Each text once, and none that an example has. */
  readonly untagged: readonly Document[];
  /** Whether examples came as the rows of a spreadsheet. */
  readonly hasLedger: boolean;
}

/** A model of patterns alone, fitted without some of the examples, on which it errs as it would on new documents. */
export interface HeldOutFold {
  readonly model: FieldModel;
  readonly heldOut: readonly TaggedDocument[];
  /** Its answer for each of those, which may be much quicker to get than its model. */
  readonly found: () => Span[][];
}

/** A method of learning patterns. It gives its folds if it has fitted some on the way. */
export type Learner = (
  set: TrainingSet,
  options: LearnOptions,
) => { readonly model: FieldModel; readonly folds?: (() => HeldOutFold[]) | undefined };

export interface StageInput extends TrainingSet {
  readonly options: LearnOptions;
  /** Up to four, with each example held out once; none for a lone example. Nearly free, unless `quick` or TPLEX. */
  readonly folds: () => readonly HeldOutFold[];
  /** Learns patterns alone, quickly, from other examples of the same fields. */
  readonly fitPatterns: (examples: readonly TaggedDocument[], untagged?: readonly Document[]) => FieldModel;
}

/** Adds an optional part to a model, or gives it back as it is. */
export type Stage = (model: FieldModel, input: StageInput) => FieldModel;
