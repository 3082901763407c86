import { setImmediate } from "node:timers/promises";
import { Extractor } from "../../fields/extractor.js";
import type { FieldModel } from "../../fields/model.js";
import type { Scope } from "../../fields/overruling.js";
import { applyTags } from "../../fields/overruling.js";
import type { Rules } from "../../fields/rules/rule.js";
import { shippedKnowledge } from "../../run/model-files.js";
import type { TaggedDocument, Value } from "../../text/document.js";
import type { Collection } from "../project/collection.js";

export interface Applier {
  readonly extractor: Extractor;
  /** What the patterns and rules find, whatever the tags say: those change more often, and are laid over it. */
  readonly find: Find;
}

/** Throws if the rules do not compile, as when they use a list that no line defines. */
export function applierOf(model: FieldModel | undefined, rules: Rules | undefined, collection: Collection): Applier {
  const extractor = new Extractor(model, { rules, knowledge: shippedKnowledge });
  return { extractor, find: (index) => extractor.beforeTags(collection.at(index)) };
}

/** Extracts the values of the document at an index. A new function stands for a new model or new rules. */
export type Find = (index: number) => readonly Value[];

/** The user's tags, laid over what was found. */
export interface Overlay {
  /** All of the project's, also those that are about none of the documents. */
  readonly records: readonly TaggedDocument[];
  readonly tagged: ReadonlyMap<number, TaggedDocument>;
  /** Has the project's own fields. Tags say nothing of one that only a rule has: nobody has looked for it. */
  readonly scope: Scope;
  /** The project's fields, then those that only the rules have. */
  readonly columns: readonly string[];
}

/** The server answers requests between slices of this many milliseconds, and reports rows after so many slices. */
const SLICE_MS = 8;
const SLICES_A_REPORT = 120;

/** What has been found in every document. A row keeps an older model's values until the newest has reached it. */
export class Table {
  /** Rises whenever rows have been reported as changed. */
  version = 0;
  readonly #found: (readonly Value[] | undefined)[];
  readonly #foundBy: (Find | undefined)[];
  #find: Find | undefined;
  #filling: Promise<void> | undefined;
  #next = 0;
  #left = 0;

  constructor(
    readonly size: number,
    private readonly onChange: () => void,
  ) {
    this.#found = new Array(size).fill(undefined);
    this.#foundBy = new Array(size).fill(undefined);
  }

  /** The share of rows that are up to date, while others are on their way. */
  get progress(): number | undefined {
    return this.#filling && 1 - this.#left / this.size;
  }

  /** Brings every row up to date, a slice at a time. */
  async fill(find: Find): Promise<void> {
    if (find !== this.#find) {
      this.#find = find;
      this.#left = this.size;
      this.#filling ??= this.#fillInSlices().finally(() => {
        this.#filling = undefined;
        this.#report();
      });
      this.onChange();
    }
    await this.#filling;
  }

  /** Brings rows up to date at once, as far as a few slices of time allow. */
  hurry(indexes: readonly number[]): void {
    const deadline = performance.now() + 10 * SLICE_MS;
    for (const index of indexes) if (performance.now() < deadline) this.#update(index);
  }

  /** Undefined until the document has been reached. */
  values(index: number, { tagged, scope }: Overlay): readonly Value[] | undefined {
    const [found, record] = [this.#found[index], tagged.get(index)];
    return record ? applyTags(record, found ?? [], scope) : found;
  }

  async #fillInSlices(): Promise<void> {
    for (let slice = 1; this.#left > 0; slice++) {
      await setImmediate();
      for (
        const deadline = performance.now() + SLICE_MS;
        this.#left > 0 && performance.now() < deadline;
        this.#left--
      ) {
        this.#update(this.#next);
        this.#next = (this.#next + 1) % this.size;
      }
      if (slice % SLICES_A_REPORT === 0) this.#report();
    }
  }

  #update(index: number): void {
    if (this.#foundBy[index] === this.#find) return;
    this.#found[index] = this.#find?.(index);
    this.#foundBy[index] = this.#find;
  }

  #report(): void {
    this.version++;
    this.onChange();
  }
}
