import { UNLABELLED } from "../seeds.js";

/** Imagined documents with topics. They make learning less strict in a small pile, where no pattern is frequent. */
const SMALL_PILE = 30;

/** How a pattern's documents are labelled. */
export interface Tally {
  /** count(p, y): those that have the label. */
  readonly right: number;
  /** count(p): those that have any. */
  readonly labelled: number;
}

export function tally(documents: Int32Array, labels: Int32Array, label: number): Tally {
  let right = 0;
  let labelled = 0;
  for (let at = 0; at < documents.length; at++) {
    const own = labels[documents[at]!];
    if (own === label) right++;
    if (own !== UNLABELLED) labelled++;
  }
  return { right, labelled };
}

/** The only label that more than half of the labelled documents can have (Boyer and Moore's vote). */
export function likelyMajority(documents: Int32Array, labels: Int32Array): number {
  let leader = UNLABELLED;
  let lead = 0;
  for (let at = 0; at < documents.length; at++) {
    const label = labels[documents[at]!]!;
    if (label === UNLABELLED) continue;
    if (lead === 0) leader = label;
    lead += label === leader ? 1 : -1;
  }
  return leader;
}

/** The share of the documents that have no topic. */
export function backgroundShare(labels: Int32Array, topicCount: number): number {
  return labels.filter((label) => label === topicCount).length / (labels.length + SMALL_PILE);
}

/** A pattern, by its number in the table, that was chosen for a topic. */
export interface Choice {
  readonly pattern: number;
  readonly topic: number;
  /** As in `TopicRule`. */
  readonly supporting?: boolean;
}

/** Whether a person has turned the choice down. */
export type IsRejected = (choice: Choice) => boolean;
