import { createHash } from "node:crypto";
import { type SampleLimits, Sampler } from "../../run/sample.js";
import type { Document, Span } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { excerpt } from "../../text/wording.js";
import type { PageDocument } from "../intake.js";
import type { DocumentKey, Passage } from "../protocol.js";

export function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

/** A record under an id of its own, where another text has the one that it came with. */
export function setAside<Record extends Document>(record: Record): Record {
  return { ...record, id: `${record.id}@${hashOf(JSON.stringify(record))}` };
}

function commonFolder(folder: string, id: string): string {
  return id.startsWith(folder) ? folder : commonFolder(folder.replace(/[^/]*\/?$/, ""), id);
}

/**
 * The documents of a session, and which of a project's records is about which of them. A record holds its own copy of
 * the text, and belongs only to a document with exactly that text, so tags can never land on other words.
 */
export class Collection {
  /** The folders with which every id starts. */
  readonly root: string;
  readonly #byId = new Map<string, number[]>();
  #byText: ReadonlyMap<string, number> | undefined;
  readonly #attached = new WeakMap<readonly Document[], ReadonlyMap<number, Document>>();

  constructor(readonly documents: readonly PageDocument[]) {
    documents.forEach(({ id }, index) => {
      if (!this.#byId.get(id)?.push(index)) this.#byId.set(id, [index]);
    });
    this.root = documents
      .reduce((root, { id }) => commonFolder(root, id), documents[0]?.id ?? "")
      .replace(/[^/]*$/, "");
  }

  at(index: number): PageDocument {
    const document = this.documents[index];
    if (document) return document;
    throw new InputError("no-document", { problem: `There is no document ${index}.`, fix: "Reload the page." });
  }

  keyOf(index: number): string {
    const { id, text } = this.at(index);
    return hashOf(JSON.stringify([id, text]));
  }

  /** The place that a document has now. */
  locate({ index, key }: DocumentKey): number {
    if (index < this.documents.length && this.keyOf(index) === key) return index;
    const moved = this.documents.findIndex((_, other) => this.keyOf(other) === key);
    if (moved >= 0) return moved;
    const problem = "That document is no longer here, or its text has changed.";
    throw new InputError("no-document", { problem, fix: "Reload the page." });
  }

  passage(index: number, { start, end, label }: Span): Passage {
    const { id, text } = this.at(index);
    return { index, id, start, end, label, ...excerpt(text, { start, end }) };
  }

  sample(limits: SampleLimits): PageDocument[] {
    const sampler = new Sampler(limits);
    for (const document of this.documents) if (!document.unreadable) sampler.add(document);
    return sampler.documents();
  }

  /** The record of each document that has one. A file that was renamed, or named by another path, keeps its record. */
  attach<Record extends Document>(records: readonly Record[]): ReadonlyMap<number, Record> {
    const known = this.#attached.get(records);
    if (known) return known as ReadonlyMap<number, Record>;
    const attached = new Map<number, Record>();
    const strays: Record[] = [];
    for (const record of records) {
      const owners = this.indexesOf(record);
      for (const index of owners) attached.set(index, record);
      if (owners.length === 0) strays.push(record);
    }
    for (const record of strays) {
      const index = this.#indexOfText(record.text);
      if (index !== undefined && !attached.has(index)) attached.set(index, record);
    }
    this.#attached.set(records, attached);
    return attached;
  }

  /** The documents with this id and this text. */
  indexesOf({ id, text }: Document): number[] {
    return this.#byId.get(id)?.filter((index) => this.documents[index]!.text === text) ?? [];
  }

  #indexOfText(text: string): number | undefined {
    this.#byText ??= new Map(this.documents.map((document, index) => [document.text, index] as const).reverse());
    return this.#byText.get(text);
  }

  /** The documents that the records know only by an earlier text. */
  changedSince(records: readonly Document[]): Set<number> {
    const attached = this.attach(records);
    const placed = new Set(attached.values());
    const earlier = records.filter((record) => !placed.has(record));
    return new Set(earlier.flatMap(({ id }) => this.#byId.get(id) ?? []).filter((index) => !attached.has(index)));
  }

  /** The records with a document's own replaced or removed. One about an earlier text stays, under another id. */
  replace<Record extends Document>(records: readonly Record[], index: number, record: Record | undefined): Record[] {
    const old = this.attach(records).get(index);
    const others = records.filter((other) => other !== old);
    if (!record) return others;
    return [...others.map((other) => (other.id === record.id ? setAside(other) : other)), record];
  }
}
