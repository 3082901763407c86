import { compareDocuments, type Document, type TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { findUsualWords } from "../familiarity.js";
import type { FieldModel } from "../field-model.js";
import { layGroundwork } from "./groundwork.js";
import type { LearnOptions } from "./options.js";
import { learnTplex } from "./tplex/index.js";
import { learnWeighted } from "./weighted/index.js";

export type { LearnOptions } from "./options.js";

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
  options: LearnOptions = {},
): FieldModel {
  const { maxPatterns } = options;
  if (maxPatterns !== undefined && !(Number.isInteger(maxPatterns) && maxPatterns >= 1)) {
    const problem = `The most patterns for a field is given as ${maxPatterns}.`;
    throw new InputError("bad-max-patterns", { problem, fix: "Give a whole number from 1 up." });
  }
  const base = layGroundwork(examples, options);
  const seen = new Set(examples.map(({ text }) => text));
  const untagged = documents.toSorted(compareDocuments).filter(({ text }) => !seen.has(text) && seen.add(text));
  const usualWords = findUsualWords([...base.examples, ...untagged]);
  const groundwork = { ...base, ...(usualWords && { usualWords }) };
  if (options.method !== "tplex") return learnWeighted(groundwork, untagged, options);
  if (maxPatterns === undefined) return learnTplex(groundwork, untagged, options);
  throw new InputError("tplex-max-patterns", {
    problem: "TPLEX can't keep to a number of patterns.",
    fix: "Leave out the limit, or use the default method.",
  });
}
