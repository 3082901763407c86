import { resolve } from "node:path";
import type { FieldModel } from "../fields/model.js";
import type { Rules } from "../fields/rules/rule.js";
import { parseRules } from "../fields/rules/rules-file.js";
import type { SourceDocument } from "../formats/index.js";
import { FIELD_SAMPLE } from "../run/learn-from-files.js";
import { isComplete, type TaggedDocument } from "../text/document.js";
import { InputError } from "../text/input-error.js";
import { Background, Report } from "./background.js";
import { Learner } from "./learner.js";
import { Collection } from "./project/collection.js";
import type { Contents } from "./project/contents.js";
import type { ProjectFolder } from "./project/folder.js";
import { fieldsOf, saysAnything } from "./project/names.js";
import type { Part, Status } from "./protocol.js";
import { rememberLast } from "./remember.js";
import { type Applier, applierOf, type Overlay, Table } from "./table/table.js";

/** Topics keep every parse of their documents in memory. */
const TOPIC_SAMPLE = { maxDocuments: 10_000, maxCharacters: 8_000_000 } as const;

const tally = rememberLast((records: readonly TaggedDocument[], fields: readonly string[]) => {
  const partial = records.filter(({ partial }) => partial);
  // New fields come last, so a document that was finished before them is complete in the first few and no others.
  const lacking = partial.flatMap((record) => {
    const complete = fields.filter((field) => isComplete(record, field));
    const isFirstFew = complete.length > 0 && complete.every((field, place) => field === fields[place]);
    return isFirstFew && complete.length < fields.length ? [fields.slice(complete.length)] : [];
  });
  return {
    finished: records.length - partial.length,
    finishedExcept: {
      count: lacking.length,
      fields: fields.filter((field) => lacking.some((own) => own.includes(field))),
    },
    partlyTagged: partial.length - lacking.length,
  };
});

/** A project opened on some documents, with what has been learned from it. */
export class Session {
  readonly collection: Collection;
  readonly learner: Learner;
  readonly table: Table;
  readonly quality: Report<"estimateQuality">;
  readonly topics: Report<"findTopics">;
  /** The project as it was before each field or topic was removed, for undoing that. */
  readonly beforeRemoval = new Map<string, Contents>();
  readonly #followers = new Set<(status: Status) => void>();
  readonly #lastSeen = new Map<Part, { value: unknown; changes: number }>();

  constructor(
    readonly folder: ProjectFolder,
    documents: readonly SourceDocument[],
  ) {
    this.collection = new Collection(documents);
    this.learner = new Learner(this.sample, this.announce);
    this.table = new Table(documents.length, this.announce);
    this.quality = new Report("estimateQuality", new Background(this.sample), this.announce);
    this.topics = new Report("findTopics", new Background(this.topicSample), this.announce);
    folder.onChange = this.announce;
  }

  /** The documents that fields are learned from: the same as the command would take. */
  readonly sample = rememberLast((): SourceDocument[] => this.collection.sample(FIELD_SAMPLE));

  readonly topicSample = rememberLast((): SourceDocument[] => this.collection.sample(TOPIC_SAMPLE));

  /** Learns from the tags as they are now, unless it has. Not done at each tag, so that proposals hold still. */
  catchUp(): Promise<void> {
    return this.learner.learnFrom(this.examples);
  }

  /** What there is to learn from. It keeps its identity until that changes, which an override does not do. */
  get examples(): readonly TaggedDocument[] {
    return this.#examples(this.#taught(this.folder.contents.tags));
  }

  removed(name: string): Contents {
    const contents = this.beforeRemoval.get(name);
    if (contents) return contents;
    const problem = `The ${name} was removed before the server last started.`;
    throw new InputError("conflict", { problem, fix: "It cannot be put back from here." });
  }

  /** The user's rules and the fields that they capture; none while their file has a mistake. */
  get rules(): { readonly parsed?: Rules; readonly fields: readonly string[]; readonly mistake?: string } {
    return this.#rules(this.folder.contents.rules);
  }

  get applier(): Applier {
    return this.#applier(this.learner.model, this.rules.parsed);
  }

  get overlay(): Overlay {
    return this.#overlay(this.folder.contents, this.learner.model);
  }

  /** Why the table may not be what the project's files say. */
  get problem(): string | undefined {
    return this.folder.problem ?? this.rules.mistake ?? this.learner.problem;
  }

  /** Calls back with the status now, and at each change until the function that it returns is called. */
  follow(follower: (status: Status) => void): () => void {
    this.#followers.add(follower);
    follower(this.#status());
    return () => void this.#followers.delete(follower);
  }

  readonly announce = (): void => {
    const status = this.#status();
    for (const follower of this.#followers) follower(status);
  };

  readonly #taught = rememberLast((records: readonly TaggedDocument[]): string =>
    JSON.stringify(records.map(({ overrides, ...record }) => record).filter(saysAnything)),
  );

  readonly #examples = rememberLast((taught: string): TaggedDocument[] => JSON.parse(taught));

  readonly #rules = rememberLast((text: string): Session["rules"] => {
    try {
      const parsed = parseRules(text, this.folder.file("rules"));
      return { parsed, fields: applierOf(undefined, parsed, this.collection).extractor.fields };
    } catch (error) {
      if (error instanceof InputError) return { fields: [], mistake: `Your rules are not in use. ${error.message}` };
      throw error;
    }
  });

  readonly #applier = rememberLast((model: FieldModel | undefined, rules: Rules | undefined) =>
    applierOf(model, rules, this.collection),
  );

  readonly #overlay = rememberLast((contents: Contents, model: FieldModel | undefined): Overlay => {
    const fields = fieldsOf(contents);
    return {
      records: contents.tags,
      tagged: this.collection.attach(contents.tags),
      scope: { fields, overlaps: model?.overlaps ?? [] },
      columns: [...new Set([...fields, ...this.rules.fields])],
    };
  });

  #status(): Status {
    const { folder, learner, table, quality, topics } = this;
    const { tags, rules, seeds, manifest } = folder.contents;
    const filling =
      table.progress === undefined ? undefined : `Filling the table, ${Math.floor(100 * table.progress)}%`;
    return {
      project: resolve(folder.path),
      root: this.collection.root,
      documents: table.size,
      fields: this.overlay.columns,
      ...tally(tags, this.overlay.scope.fields),
      activity:
        learner.activity ?? filling ?? (topics.isBusy ? "Learning topics" : quality.isBusy ? "Estimating" : undefined),
      problem: this.problem,
      proposalsAreCurrent: learner.isCurrent,
      changes: {
        tags: this.#changesOf("tags", tags),
        rules: this.#changesOf("rules", rules),
        model: this.#changesOf("model", learner.model),
        table: table.version,
        seeds: this.#changesOf("seeds", seeds),
        manifest: this.#changesOf("manifest", manifest),
        quality: quality.version,
        topics: topics.version,
      },
    };
  }

  #changesOf(part: Part, value: unknown): number {
    const last = this.#lastSeen.get(part) ?? { value, changes: 0 };
    const changes = last.changes + Number(last.value !== value);
    this.#lastSeen.set(part, { value, changes });
    return changes;
  }
}
