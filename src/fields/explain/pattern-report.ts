import type { Knowledge } from "../../text/classes/token-class.js";
import type { Document, Stretch } from "../../text/document.js";
import { type Excerpt, excerpt } from "../../text/wording.js";
import type { ModelBase, Role } from "../model.js";
import { printPattern } from "../pattern.js";
import { Scorer } from "../scorer.js";
import { trackRecords } from "./track-record.js";

/** A place in one of the model's examples. */
export interface Citation extends Excerpt {
  readonly id: string;
}

/** A learned pattern, to read. */
export interface PatternReport {
  readonly label: string;
  readonly role: Role;
  /** In bracket notation. */
  readonly pattern: string;
  readonly weight: number;
  /** How often it matches in the examples, where their tags can judge it. */
  readonly fires: number;
  /** How often the tags agree: a value has its role there or, if its weight is negative, none has. */
  readonly right: number;
  /** How often it matches in the documents, if any were given. */
  readonly firesInDocuments?: number;
  /** Up to three places where it is right. */
  readonly examples: readonly Citation[];
}

export interface ReportOptions {
  /** Other documents, in which to count the patterns' matches too. */
  readonly documents?: readonly Document[] | undefined;
  readonly knowledge?: Knowledge | undefined;
}

export function cite({ id, text }: Document, stretch: Stretch): Citation {
  return { id, ...excerpt(text, stretch) };
}

/** Every pattern of the model, in its order, with how it does. */
export function reportPatterns(model: ModelBase, { documents, knowledge }: ReportOptions = {}): PatternReport[] {
  const elsewhere = documents && countMatches(model, documents, knowledge);
  return trackRecords(model, knowledge).map(({ fires, right, behind }, index) => {
    const { label, role, pattern, weight } = model.patterns[index]!;
    return {
      label,
      pattern: printPattern(pattern),
      role,
      weight,
      fires,
      right,
      ...(elsewhere && { firesInDocuments: elsewhere[index]! }),
      examples: behind.map((sighting) => cite(sighting.example, sighting)),
    };
  });
}

function countMatches(model: ModelBase, documents: readonly Document[], knowledge: Knowledge | undefined): Int32Array {
  const scorer = new Scorer(model, knowledge);
  const counts = new Int32Array(model.patterns.length);
  for (const document of documents) {
    const { count } = scorer.read(document);
    for (let position = 0; position <= count; position++)
      for (const index of scorer.patternsAt(position)) counts[index]!++;
  }
  return counts;
}
