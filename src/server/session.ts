import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Checker } from "../fields/checks/checker.js";
import type { Extractor } from "../fields/extractor.js";
import type { FieldModel } from "../fields/model.js";
import type { Rules } from "../fields/rules/rule.js";
import { parseRules } from "../fields/rules/rules-file.js";
import type { Warn } from "../formats/documents/source.js";
import type { SourceDocument } from "../formats/index.js";
import { FIELD_SAMPLE } from "../run/learn-from-files.js";
import type { Document, TaggedDocument } from "../text/document.js";
import { InputError } from "../text/input-error.js";
import { Background, Report } from "./background.js";
import type { Intake } from "./intake.js";
import { Learner, type LearningTask } from "./learner.js";
import { Pictures } from "./pictures.js";
import { Collection } from "./project/collection.js";
import { type Contents, withCurrentText } from "./project/contents.js";
import { intakeFile } from "./project/dropped.js";
import type { ProjectFolder } from "./project/folder.js";
import { fieldsOf, itemColumnsOf, saysAnything, settingsOf, taggedFields, tally } from "./project/names.js";
import type { Part, Status } from "./protocol.js";
import { rememberLast } from "./remember.js";
import { Cells } from "./table/cells.js";
import { type Overlay, ProjectExtractor, Table } from "./table/table.js";

/** Topics keep every parse of their documents in memory. */
const TOPIC_SAMPLE = { maxDocuments: 10_000, maxCharacters: 8_000_000 } as const;

const POLL_MS = 30;

/** A project opened on some documents, with what has been learned from it. */
export class Session {
  /** A new one takes its place whenever more documents have been read. */
  collection = new Collection([]);
  readonly learner: Learner;
  readonly table: Table;
  readonly pictures: Pictures;
  readonly quality: Report<"estimateQuality">;
  readonly topics: Report<"findTopics">;
  /** The project as it was before each field or topic was removed, for undoing that. */
  readonly beforeRemoval = new Map<string, Contents>();
  /** The collection as it was when reading last came to an end. */
  #settled = this.collection;
  #carrying: Promise<void> = Promise.resolve();
  /** The names of the dropped files that the intake has been given. */
  readonly #dropped = new Set<string>();
  readonly #followers = new Set<(status: Status) => void>();
  readonly #lastSeen = new Map<Part, { value: unknown; changes: number }>();

  /** `options.imported` are the examples that were read at the start, with the boxes that a project does not keep. */
  constructor(
    readonly folder: ProjectFolder,
    readonly intake: Intake,
    readonly options: {
      readonly imported: readonly Document[];
      readonly onWarning: Warn | undefined;
      readonly encoder: string | undefined;
    },
  ) {
    const sample = (): SourceDocument[] => this.#sample(this.collection);
    this.learner = new Learner(sample, this.announce);
    this.table = new Table(this, this.announce);
    this.pictures = new Pictures(intake.reading.password);
    this.quality = new Report("estimateQuality", new Background(() => this.#sample(this.#settled)), this.announce);
    this.topics = new Report("findTopics", new Background(this.topicSample), this.announce);
    folder.onChange = () => {
      this.#readDropped();
      this.announce();
    };
    intake.onChange = () => this.#takeIn();
    this.#readDropped();
    this.#takeIn();
  }

  /** The documents that fields are learned from: the same as the command would take. */
  readonly #sample = rememberLast((collection: Collection) => collection.sample(FIELD_SAMPLE));

  readonly #topicSample = rememberLast((collection: Collection) => collection.sample(TOPIC_SAMPLE));

  readonly topicSample = (): SourceDocument[] => this.#topicSample(this.#settled);

  /** Learns from the tags as they are now, unless it has. Not done at each tag, so that proposals hold still. */
  catchUp(): Promise<void> {
    return this.learner.learnFrom(this.#newestTask());
  }

  /** The same for a user who is working through the table, whose rows should change seldom, and only for the better. */
  refine(): Promise<void> {
    return this.learner.refine(() => this.#newestTask());
  }

  #newestTask(): LearningTask {
    return this.#task(
      this.examples,
      this.folder.contents.manifest.meaning ?? false,
      this.intake.progress !== undefined,
    );
  }

  /** Resolves when a test passes, or else when nothing is left to read. */
  async until(test: () => boolean): Promise<void> {
    while (this.intake.progress && !test()) await setTimeout(POLL_MS);
    await this.#carrying;
  }

  /** Resolves when every document has been read, and the table is that of the full model. */
  async complete(): Promise<void> {
    await this.until(() => false);
    await this.learner.learnFrom(this.#newestTask(), false);
    await this.table.fill(this.checker);
  }

  /** What there is to learn from. It keeps its identity until that changes, which an override does not do. */
  get examples(): readonly TaggedDocument[] {
    return this.#examples(this.#taught(this.folder.contents.tags), this.#settled);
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

  get extractor(): Extractor {
    return this.#extractor(this.learner.model, this.rules.parsed);
  }

  get checker(): Checker {
    return this.#checker(this.extractor, JSON.stringify(this.single));
  }

  /** The fields that have at most one value in a document. */
  get single(): string[] {
    return this.overlay.columns.filter((field) => settingsOf(this.folder.contents.manifest, field).single);
  }

  get cells(): Cells {
    return this.#cells(this.overlay);
  }

  get overlay(): Overlay {
    return this.#overlay(this.folder.contents, this.learner.model, this.collection);
  }

  /** Why the table may not be what the project's files say. */
  get problem(): string | undefined {
    return this.folder.problem ?? this.rules.mistake ?? this.intake.failure?.message ?? this.learner.problem;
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

  #readDropped(): void {
    const fresh = this.folder.contents.manifest.documents?.filter(({ name }) => !this.#dropped.has(name)) ?? [];
    for (const { name } of fresh) this.#dropped.add(name);
    this.intake.add(fresh.map((file) => intakeFile(this.folder.path, file)));
  }

  #takeIn(): void {
    const { documents, progress } = this.intake;
    if (documents.length > this.collection.documents.length) this.collection = new Collection([...documents]);
    const { collection, folder } = this;
    const { tags, seeds } = folder.contents;
    const hasStrays = [tags, seeds].some((records) => collection.attach<Document>(records).size < records.length);
    // It takes its turn before any save that the new documents could lead to. A failure is kept in `folder.problem`.
    if (hasStrays) {
      const read = { documents: collection.documents, areAll: !progress };
      this.#carrying = folder
        .change((contents) => withCurrentText(contents, read, this.options.onWarning ?? (() => {})))
        .catch(() => {});
    }
    if (!progress && this.#settled !== collection) {
      this.#settled = collection;
      void this.#carrying.then(() => (this.learner.hasBegun ? this.catchUp() : undefined));
    }
    this.announce();
  }

  readonly #taught = rememberLast((records: readonly TaggedDocument[]): string =>
    JSON.stringify(records.map(({ overrides, ...record }) => record).filter(saysAnything)),
  );

  readonly #examples = rememberLast((taught: string, _settled: Collection): TaggedDocument[] => {
    const onPaper = [...this.options.imported, ...this.collection.documents].filter(({ pages }) => pages);
    const byText = new Map(onPaper.map((document) => [document.text, document]));
    return (JSON.parse(taught) as TaggedDocument[]).map((record) => {
      const { pages, firstPage, boxes } = byText.get(record.text) ?? {};
      return pages ? { ...record, pages, firstPage, boxes } : record;
    });
  });

  readonly #rules = rememberLast((text: string): Session["rules"] => {
    try {
      const parsed = parseRules(text, this.folder.file("rules"));
      return { parsed, fields: new ProjectExtractor(undefined, parsed, this).fields };
    } catch (error) {
      if (error instanceof InputError) return { fields: [], mistake: `Your rules are not in use. ${error.message}` };
      throw error;
    }
  });

  readonly #task = rememberLast(
    (examples: readonly TaggedDocument[], meaning: boolean, isQuickOnly: boolean): LearningTask => ({
      examples,
      isQuickOnly,
      meaning,
      encoder: this.options.encoder,
    }),
  );

  readonly #tally = rememberLast(tally);

  readonly #extractor = rememberLast(
    (model: FieldModel | undefined, rules: Rules | undefined) => new ProjectExtractor(model, rules, this),
  );

  readonly #checker = rememberLast(
    (extractor: Extractor, single: string) => new Checker(extractor, { single: JSON.parse(single) }),
  );

  readonly #cells = rememberLast((overlay: Overlay) => new Cells(this.table, overlay, this.learner.model));

  readonly #overlay = rememberLast(
    (contents: Contents, model: FieldModel | undefined, collection: Collection): Overlay => {
      const fields = fieldsOf(contents);
      return {
        tagged: collection.attach(contents.tags),
        scope: { fields, overlaps: model?.overlaps ?? [] },
        columns: [...new Set([...fields, ...this.rules.fields])],
        itemColumns: itemColumnsOf(contents),
      };
    },
  );

  #status(): Status {
    const { folder, learner, table, quality, topics } = this;
    const { tags, rules, seeds, manifest } = folder.contents;
    const filling =
      table.progress === undefined ? undefined : `Filling the table, ${Math.floor(100 * table.progress)}%`;
    return {
      project: resolve(folder.path),
      root: this.collection.root,
      documents: this.collection.documents.length,
      reading: this.intake.progress,
      fields: this.overlay.columns,
      settings: this.overlay.columns.map((field) => ({
        ...settingsOf(manifest, field),
        item: this.overlay.itemColumns.includes(field),
      })),
      removedFields: [...this.beforeRemoval].flatMap(([name, { tags }]) => {
        const field = name.replace(/^field /, "");
        return !this.overlay.columns.includes(field) && taggedFields(tags).includes(field) ? field : [];
      }),
      meaning: manifest.meaning ?? false,
      ...this.#tally(tags, this.overlay.scope.fields),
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
