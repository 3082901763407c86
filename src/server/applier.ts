import { Extractor } from "../fields/extractor.js";
import type { FieldModel } from "../fields/field-model.js";
import type { Rules } from "../fields/rules/rule.js";
import { shippedKnowledge } from "../run/model-files.js";
import type { Collection } from "./project/collection.js";
import type { Find } from "./table/table.js";

export interface Applier {
  readonly extractor: Extractor;
  /** What the patterns and rules find, whatever the tags say: those change more often, and are laid over it. */
  readonly find: Find;
}

/** Throws if the rules do not compile, as when they use a list that no line defines. */
export function applierOf(model: FieldModel | undefined, rules: Rules | undefined, collection: Collection): Applier {
  const extractor = new Extractor(model, { rules, knowledge: shippedKnowledge });
  return { extractor, find: (index) => extractor.beforeTags(collection.at(index).text) };
}
