import { withRoom } from "../../numeric/arrays.js";
import { PairMap } from "../../numeric/pair-map.js";
import { printPattern } from "../pattern.js";
import { type Digest, type DigestSentence, framesOf } from "./digest.js";
import { UNLABELLED } from "./seeds.js";

/** The rest of a frame with more elements is a list or a table, whose subsets would be legion. */
const MOST_ELEMENTS = 8;

/** Where a pattern occurs. */
export interface Occurrences {
  /** Each document once, in rising order. */
  readonly documents: Int32Array;
  /** For each of them, the first sentence that matches, as an index into the table's `sentences`. */
  readonly sentences: Int32Array;
}

/** Every pattern of two or three elements that occurs in enough documents, with where it does. */
export class PatternTable {
  readonly sentences: DigestSentence[] = [];
  readonly occurrences: Occurrences[] = [];
  readonly #elements: string[] = [];
  /** A tree in which each node is its parent with one more element. Node 0 is the empty pattern. */
  readonly #parents: number[] = [0];
  readonly #lastElements: number[] = [0];
  /** The node of each pattern. */
  readonly #nodes: number[] = [];

  constructor(documents: readonly Digest[], withNouns: boolean, fewestDocuments: number = 2) {
    const { log, counts } = this.#scan(documents, withNouns);
    const starts = new Int32Array(counts.length).fill(-1);
    let total = 0;
    counts.forEach((count, node) => {
      if (count < fewestDocuments) return;
      this.#nodes.push(node);
      starts[node] = total;
      total += count;
    });
    const [inDocuments, inSentences] = [new Int32Array(total), new Int32Array(total)];
    const owners = documents.flatMap(({ sentences }, document) => sentences.map(() => document));
    const ends = starts.slice();
    for (let at = 0; at < log.length; at += 2) {
      if (starts[log[at]!]! < 0) continue;
      const place = ends[log[at]!]!++;
      inSentences[place] = log[at + 1]!;
      inDocuments[place] = owners[log[at + 1]!]!;
    }
    for (const node of this.#nodes) {
      const [start, end] = [starts[node], ends[node]];
      this.occurrences.push({
        documents: inDocuments.subarray(start, end),
        sentences: inSentences.subarray(start, end),
      });
    }
  }

  elementsOf(pattern: number): string[] {
    const elements: string[] = [];
    for (let node = this.#nodes[pattern]!; node !== 0; node = this.#parents[node]!) {
      elements.unshift(this.#elements[this.#lastElements[node]!]!);
    }
    return elements;
  }

  print(pattern: number): string {
    return printPattern(this.elementsOf(pattern));
  }

  /** Logs a node and a sentence the first time that each document shows a pattern, and counts each node's documents. */
  #scan(documents: readonly Digest[], withNouns: boolean): { log: Int32Array; counts: Int32Array } {
    const numbers = new Map<string, number>();
    const numberOf = (element: string): number => {
      if (!numbers.has(element)) numbers.set(element, this.#elements.push(element) - 1);
      return numbers.get(element)!;
    };
    const tree = new PairMap();
    let [log, counts, lastSeen] = [new Int32Array(), new Int32Array(), new Int32Array()];
    let logged = 0;
    let documentsSeen = 0;
    const extend = (parent: number, size: number, elements: readonly number[], from: number): void => {
      for (let at = from; at < elements.length; at++) {
        const node = tree.intern(parent, elements[at]!);
        if (node === this.#parents.length) {
          this.#parents.push(parent);
          this.#lastElements.push(elements[at]!);
          counts = withRoom(counts, node + 1);
          lastSeen = withRoom(lastSeen, node + 1);
        }
        if (size >= 2 && lastSeen[node] !== documentsSeen) {
          lastSeen[node] = documentsSeen;
          counts[node]!++;
          log = withRoom(log, logged + 2);
          log[logged++] = node;
          log[logged++] = this.sentences.length - 1;
        }
        if (size < 3) extend(node, size + 1, elements, at + 1);
      }
    };
    for (const document of documents) {
      documentsSeen++;
      for (const sentence of document.sentences) {
        this.sentences.push(sentence);
        for (const frame of framesOf(sentence, withNouns)) extend(0, 1, frame.slice(0, MOST_ELEMENTS).map(numberOf), 0);
      }
    }
    return { log: log.subarray(0, logged), counts };
  }
}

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
