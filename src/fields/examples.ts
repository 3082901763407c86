// What a model keeps of its examples: their tags, under a digest of their text.
import type { Document, TaggedDocument } from "../text/document.js";
import { varyingFields } from "./items/grouping.js";
import type { ExampleTags, ModelBase } from "./model.js";

/** 64 bits, from two multiplicative hashes. It tells a text from others, and is too short to give the text back. */
function digestOf(text: string): string {
  let [a, b] = [0x243f6a88, 0x13198a2e];
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    a = Math.imul(a ^ unit, 0x9e3779b1);
    b = Math.imul(b ^ unit, 0x85ebca6b) + a;
    a ^= a >>> 15;
    b ^= b >>> 13;
  }
  return [a, b].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/** The properties of a model that stand for these examples. */
export function keptOfExamples(
  examples: readonly TaggedDocument[],
): Pick<ModelBase, "examples" | "repeatedFields" | "wholeExamples"> {
  const seen = new Set<string>();
  const tagsOf = (example: TaggedDocument): ExampleTags => {
    const { id, text, spans, partial, completeFields, rejected, alternatives, overrides } = example;
    const isCopy = seen.size === seen.add(text).size;
    return {
      digest: digestOf(text),
      length: text.length,
      ...(isCopy && { idDigest: digestOf(id) }),
      spans,
      ...(partial && { partial }),
      ...(completeFields && { completeFields }),
      ...(rejected && { rejected }),
      ...(alternatives && { alternatives }),
      ...(overrides && { overrides }),
    };
  };
  const repeated = examples.flatMap(({ text, spans }) =>
    varyingFields(spans.map((span) => ({ ...span, text: text.slice(span.start, span.end) }))),
  );
  return {
    examples: examples.map(tagsOf),
    repeatedFields: [...new Set(repeated)],
    wholeExamples: examples.map(({ pages, firstPage, boxes, vectors, ...plain }) => plain),
  };
}

/** Knows a model's examples wherever they turn up again. */
export class ExampleIndex {
  /** By the length of their texts, which spares hashing every document. */
  readonly #byLength = new Map<number, Map<string, ExampleTags[]>>();

  constructor(examples: readonly ExampleTags[]) {
    for (const example of examples) {
      const byDigest = this.#byLength.get(example.length) ?? new Map<string, ExampleTags[]>();
      if (!byDigest.get(example.digest)?.push(example)) byDigest.set(example.digest, [example]);
      this.#byLength.set(example.length, byDigest);
    }
  }

  /** The document with the tags of the example that has its text. Of several, one with its id comes first. */
  find({ id, text }: Document): TaggedDocument | undefined {
    const copies = this.#byLength.get(text.length)?.get(digestOf(text));
    return copies && { ...(copies.find(({ idDigest }) => idDigest === digestOf(id)) ?? copies[0]!), id, text };
  }
}
