import { pageAt, placementOf } from "../text/boxes.js";
import type { Knowledge } from "../text/classes/token-class.js";
import type { Document, TaggedDocument, Value } from "../text/document.js";
import { InputError } from "../text/input-error.js";
import { wholeNumbersStep } from "./checks/profile.js";
import { choiceStep } from "./choice/step.js";
import { columnsStep } from "./columns.js";
import { ExampleIndex } from "./examples.js";
import type { Finder, Step, StepContext } from "./finder.js";
import { numberLikeTags, settleItems } from "./items/numbering.js";
import { itemsStep } from "./items/step.js";
import { sumsStep } from "./items/sums.js";
import type { FieldModel, WeightedPattern } from "./model.js";
import { applyRules, applyTags, type Overruling, type OverrulingListener, type Scope, upheld } from "./overruling.js";
import { idleRules, type Rules, switchedOffBy } from "./rules/rule.js";
import { RuleMatcher } from "./rules/rule-matcher.js";
import { TplexFinder } from "./tplex/finder.js";
import { WeightedFinder } from "./weighted/finder.js";

export interface ExtractOptions {
  /** The user's own rules, from `parseRules`. They win over learned patterns. */
  readonly rules?: Rules | undefined;
  /** Leaves out values with less confidence than this. */
  readonly minConfidence?: number | undefined;
  /** The shipped weights, for patterns that use them. */
  readonly knowledge?: Knowledge | undefined;
}

/** The steps of the optional parts, in the order in which they run. Each gives nothing for a model without its part. */
const STEPS: readonly ((model: FieldModel, context: StepContext) => Step | undefined)[] = [
  columnsStep,
  choiceStep,
  itemsStep,
  sumsStep,
  wholeNumbersStep,
];

/** The finder of a model's method. */
export function createFinder(model: FieldModel, knowledge: Knowledge | undefined): Finder {
  return model.method === "tplex" ? new TplexFinder(model, knowledge) : new WeightedFinder(model, knowledge);
}

function placed(value: Value, document: Document): Value {
  if (value.start === value.end) return value;
  const box = placementOf(document, value)?.box;
  return { ...value, page: pageAt(document, value.start)!, ...(box && { box }) };
}

/**
 * Applies a model, the user's rules, or both. The tags of the model's own examples win over the rules, and the rules
 * over the learned patterns. Make one and use it for all documents.
 *
 * @example
 * new Extractor(model).extract({ id: "b", text: "Room: Plum 9" })
 * // [{ start: 6, end: 12, label: "room", text: "Plum 9", confidence: 0.82 }]
 */
export class Extractor {
  /** The model's fields, then those that only the rules have. */
  readonly fields: readonly string[];
  /** Lines of the rules that can have no effect. */
  readonly warnings: readonly string[];
  /** The model in force: without the patterns that the rules switch off. */
  readonly model: FieldModel | undefined;
  /** @internal For explanations, which must come from the same computation. */
  readonly finder: Finder | undefined;
  /** @internal */
  readonly steps: readonly Step[];
  /** @internal */
  readonly rules: Rules | undefined;
  /** @internal */
  readonly matcher: RuleMatcher | undefined;
  /** @internal */
  readonly switchedOff: readonly WeightedPattern[];
  /** @internal */
  readonly knowledge: Knowledge | undefined;

  readonly #scope: Scope;
  readonly #examples: ExampleIndex;
  readonly #tooDoubtful: ((value: Value) => Overruling | undefined) | undefined;

  constructor(model: FieldModel | undefined, { rules, minConfidence, knowledge }: ExtractOptions = {}) {
    const own = rules?.rules ?? [];
    const captured = own.filter(({ verdict }) => verdict === "always").map(({ label }) => label);
    this.fields = [...new Set([...(model?.fields ?? []), ...captured])];
    this.switchedOff = model && rules ? switchedOffBy(rules, model.patterns) : [];
    this.warnings = rules ? idleRules(rules, this.fields, this.switchedOff) : [];
    const off = new Set(this.switchedOff);
    this.model =
      model && off.size > 0 ? { ...model, patterns: model.patterns.filter((each) => !off.has(each)) } : model;
    this.rules = rules;
    this.knowledge = knowledge;
    const finder = this.model && createFinder(this.model, knowledge);
    this.finder = finder;
    const steps: Step[] = [];
    for (const create of STEPS) {
      const step = finder && create(this.model!, { finder, knowledge, earlier: [...steps] });
      if (step) steps.push(step);
    }
    this.steps = steps;
    const wordLists = [...(rules?.wordLists ?? []), ...(model?.wordLists ?? [])];
    if (own.length > 0) this.matcher = new RuleMatcher(own, { knowledge, wordLists, wordGroups: model?.wordGroups });
    this.#scope = model ?? { fields: [], overlaps: [] };
    this.#examples = new ExampleIndex(model?.examples ?? []);
    if (minConfidence) {
      const overruling: Overruling = { cause: "min-confidence", minConfidence };
      this.#tooDoubtful = ({ confidence }) => (confidence < minConfidence ? overruling : undefined);
    }
  }

  /** The document's values, in reading order. `onOverruled` is told of each that was found and then removed. */
  extract(document: Document, onOverruled?: OverrulingListener): Value[] {
    let values = this.beforeTags(document, onOverruled);
    const example = this.exampleFor(document);
    const columns = this.model?.items?.columns;
    if (example && columns) values = numberLikeTags(example, values, columns);
    if (example) values = applyTags(example, values, this.#scope, onOverruled);
    if (columns && (example || this.matcher)) values = settleItems(document.text, values, columns);
    if (document.pages) values = values.map((value) => placed(value, document));
    return this.#tooDoubtful ? upheld(values, this.#tooDoubtful, onOverruled) : values;
  }

  /** @internal What the model and the rules find. */
  beforeTags(document: Document, onOverruled?: OverrulingListener): Value[] {
    const { text } = document;
    if (this.model?.meaning && !document.vectors) {
      throw new InputError("needs-encoder", {
        problem: `The model learned with the encoder "${this.model.meaning.encoder.name}", and the document has none of its vectors.`,
        fix: "Pass it through `encoderFor` first, or learn a distilled model.",
      });
    }
    let values = (this.finder?.find(document) ?? []).map(
      ({ start, end, label, confidence }): Value => ({ start, end, label, text: text.slice(start, end), confidence }),
    );
    for (const step of this.steps) values = step.apply(document, values);
    if (document.boxes) values = values.map((value) => asLegible(value, document));
    return this.matcher ? applyRules(text, values, this.matcher.matches(document), this.#scope, onOverruled) : values;
  }

  /** The document with its tags, if it has the text of one of the model's examples, under any id. */
  exampleFor(document: Document): TaggedDocument | undefined {
    return this.#examples.find(document);
  }
}

/** OCR gives most words that it reads rightly more than this. */
const LEGIBLE = 0.8;

/** A value is less sure for a word that OCR doubts: down to a third, since such a word is still often right. */
function asLegible(value: Value, document: Document): Value {
  const doubt = 1 - (placementOf(document, value)?.legibility ?? 1) / LEGIBLE;
  return doubt > 0 ? { ...value, confidence: value.confidence * (1 - (2 / 3) * doubt) } : value;
}
