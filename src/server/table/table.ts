import { setImmediate } from "node:timers/promises";
import type { CheckedValues, Checker } from "../../fields/checks/checker.js";
import { Extractor } from "../../fields/extractor.js";
import type { FieldModel } from "../../fields/model.js";
import type { Scope } from "../../fields/overruling.js";
import type { Rules } from "../../fields/rules/rule.js";
import { shippedKnowledge } from "../../run/model-files.js";
import type { Document, TaggedDocument } from "../../text/document.js";
import type { Collection } from "../project/collection.js";
import { sameTags, type Tags, UNTAGGED } from "../protocol.js";

/** What the user has said, to be laid over what is found. */
export interface Overlay {
  readonly tagged: ReadonlyMap<number, TaggedDocument>;
  /** Has the project's own fields. Tags say nothing of one that only a rule has: nobody has looked for it. */
  readonly scope: Scope;
  /** The project's fields, then those that only the rules have. */
  readonly columns: readonly string[];
  /** Those of them that are columns of the line items. */
  readonly itemColumns: readonly string[];
}

export interface Source {
  readonly collection: Collection;
  readonly overlay: Overlay;
}

/** Applies the project's tags as they are now, and not as they were when the model was learned. */
export class ProjectExtractor extends Extractor {
  /** Throws if the rules do not compile, as when they use a list that no line defines. */
  constructor(
    model: FieldModel | undefined,
    rules: Rules | undefined,
    private readonly source: Source,
  ) {
    super(model, { rules, knowledge: shippedKnowledge });
  }

  override exampleFor(document: Document): TaggedDocument | undefined {
    const { collection, overlay } = this.source;
    return overlay.tagged.get(collection.indexesOf(document)[0] ?? -1);
  }
}

interface Row extends CheckedValues {
  readonly checker: Checker;
  readonly tags: Tags;
}

/** The server answers requests between slices of this many milliseconds, and reports rows after so many slices. */
const SLICE_MS = 8;
const SLICES_A_REPORT = 120;

/** Every document's values and checks. A row keeps an older model's until the newest has reached it. */
export class Table {
  /** Rises whenever rows have been reported as changed. */
  version = 0;
  readonly #rows: (Row | undefined)[] = [];
  #checker: Checker | undefined;
  #size = 0;
  #filling: Promise<void> | undefined;
  #next = 0;
  #left = 0;

  constructor(
    private readonly source: Source,
    private readonly onChange: () => void,
  ) {}

  /** The share of rows that are up to date, while others are on their way. */
  get progress(): number | undefined {
    return this.#filling && 1 - this.#left / this.#size;
  }

  /** Brings every row up to date, a slice at a time. */
  async fill(checker: Checker): Promise<void> {
    const size = this.source.collection.documents.length;
    if (checker !== this.#checker || size !== this.#size) {
      [this.#checker, this.#size, this.#left] = [checker, size, size];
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

  /** Undefined until the document has been reached. It always has the newest tags. */
  row(index: number, { tagged }: Overlay): CheckedValues | undefined {
    if (!sameTags(this.#rows[index]?.tags ?? UNTAGGED, tagged.get(index) ?? UNTAGGED)) this.#check(index);
    return this.#rows[index];
  }

  async #fillInSlices(): Promise<void> {
    for (let slice = 1; this.#left > 0; slice++) {
      await setImmediate();
      const deadline = performance.now() + SLICE_MS;
      for (; this.#left > 0 && performance.now() < deadline; this.#left--) {
        this.#update(this.#next);
        this.#next = (this.#next + 1) % this.#size;
      }
      if (slice % SLICES_A_REPORT === 0) this.#report();
    }
  }

  #update(index: number): void {
    if (this.#rows[index]?.checker !== this.#checker) this.#check(index);
  }

  #check(index: number): void {
    const [checker, { collection, overlay }] = [this.#checker, this.source];
    const document = collection.at(index);
    const tags = overlay.tagged.get(index) ?? UNTAGGED;
    this.#rows[index] = checker && { ...checker.check(document, !document.unreadable), checker, tags };
  }

  #report(): void {
    this.version++;
    this.onChange();
  }
}
