import * as z from "zod/mini";
import { tableBytes } from "../../formats/index.js";
import type { Manifest } from "../../formats/project/manifest.js";
import { InputError } from "../../text/input-error.js";
import type { TopicEvent } from "../../topics/events.js";
import type { Cluster } from "../../topics/learn/questions.js";
import { type BareRule, printRule } from "../../topics/model.js";
import { EVENT_COLUMNS, eventRow, LABEL_COLUMNS, labelRow, NO_LABEL } from "../../topics/tables.js";
import { addTopic, changeTopic, restoreTopic, topicsOf } from "../project/names.js";
import type { DocumentKey } from "../protocol.js";
import { rememberLast } from "../remember.js";
import { Search } from "../search.js";
import type { Session } from "../session.js";
import type { ShownRule, TopicFindings } from "../worker/topics.js";
import { action, conflict, count, documentKey, nothing } from "./action.js";

const verdict = z.nullable(z.enum(["accepted", "rejected"]));
export type Verdict = z.infer<typeof verdict>;
export type RuleWithVerdict = ShownRule & { readonly verdict: Verdict };
export type PlacedEvent = TopicEvent & { readonly index: number; readonly id: string };

export interface TopicsOverview {
  readonly topics: readonly {
    readonly name: string;
    readonly seeds: number;
    readonly verdicts: number;
    readonly documents: number;
  }[];
  readonly closed: boolean;
  readonly sample: number | undefined;
  readonly problem: string | undefined;
}

export interface TopicDocument extends DocumentKey {
  readonly id: string;
  readonly opening: string;
  readonly isLonger: boolean;
  /** What the user said: its topics, or an empty list for none of them. */
  readonly labels: readonly string[] | undefined;
  readonly guesses: readonly string[];
}

export interface ShownCluster extends Omit<Cluster, "samples"> {
  readonly samples: readonly TopicDocument[];
}

/** Whether a list holds all that there is to find, which it does not during learning or after an error. */
export interface Listing<Item> {
  readonly items: readonly Item[];
  readonly total: number;
  readonly state: "learning" | "failed" | "ready";
}

export interface EventQuery {
  readonly topic?: string | undefined;
  readonly search?: string | undefined;
}

type Format = Parameters<typeof tableBytes>[2];

const OPENING_LENGTH = 420;
const listQuery = { search: z.string().check(z.maxLength(1000)), count: count.check(z.lte(5000)) };

/** The worker's findings, by the documents' places in the session. */
const placed = rememberLast((findings: TopicFindings | undefined, { collection, topicSample }: Session) => {
  const found = (findings?.documents.length === topicSample().length ? findings.documents : []).flatMap(
    (document, place) => collection.indexesOf(topicSample()[place]!).map((index) => [index, document] as const),
  );
  const byIndex = new Map(found.sort(([a], [b]) => a - b));
  const events = [...byIndex].flatMap(([index, { events }]) =>
    events.map((event): PlacedEvent => ({ ...event, index, id: collection.at(index).id })),
  );
  const byId = new Map(found.map(([index]) => [collection.at(index).id, index]));
  const indexesOf = (ids: readonly string[]): number[] => ids.flatMap((id) => byId.get(id) ?? []);
  return { byIndex, events, indexesOf };
});

function catchUp({ folder, topics, options }: Session): Promise<void> {
  const { seeds, manifest } = folder.contents;
  // The parsing starts as soon as a topic is named, while the user looks for its documents.
  return topicsOf(folder.contents).length > 0
    ? topics.update({ seeds, manifest, encoder: options.encoder })
    : Promise.resolve();
}

/** How many documents the topics are learned from and looked for in, if not all. */
function sampleSize({ collection, topicSample }: Session): number | undefined {
  const { length } = topicSample();
  return length < collection.documents.filter(({ unreadable }) => !unreadable).length ? length : undefined;
}

/** Refuses to give some of the documents' results, or none, as if that were all. */
async function wholeFindings(session: Session): Promise<ReturnType<typeof placed>> {
  const refuse = (fix: string): InputError =>
    new InputError("topics-not-whole", { problem: "The file cannot be downloaded.", fix });
  if (sampleSize(session)) throw refuse("The page reads only a sample. Use `gleanery topics label` or `events`.");
  await session.intake.idle();
  await catchUp(session);
  if (session.topics.problem) throw refuse(session.topics.problem);
  return placed(session.topics.result, session);
}

/** The events that the page lists for a topic and a search; without those, all. */
export async function eventsFile(session: Session, format: Format, query: EventQuery): Promise<Uint8Array> {
  const events = selected((await wholeFindings(session)).events, query);
  return tableBytes(
    EVENT_COLUMNS,
    events.map((event) => eventRow(event.id, event)),
    format,
  );
}

export async function topicsFile(session: Session, format: Format): Promise<Uint8Array> {
  const { byIndex } = await wholeFindings(session);
  const rows = session.collection.documents.map(({ id }, index) => labelRow(id, byIndex.get(index)?.label ?? NO_LABEL));
  return tableBytes(LABEL_COLUMNS, rows, format);
}

function selected(events: readonly PlacedEvent[], { topic, search = "" }: EventQuery): PlacedEvent[] {
  const wanted = new Search(search);
  return events.filter((event) => (topic === undefined || event.topic === topic) && wanted.test(event.sentence));
}

function listing<Item>(session: Session, items: readonly Item[], total: number = items.length): Listing<Item> {
  void catchUp(session);
  const { isBusy, problem } = session.topics;
  return { items, total, state: isBusy ? "learning" : problem ? "failed" : "ready" };
}

function overview(_: unknown, session: Session): TopicsOverview {
  void catchUp(session);
  const { contents } = session.folder;
  const { result, problem } = session.topics;
  const guesses = [...placed(result, session).byIndex.values()];
  const topics = topicsOf(contents).map((name) => ({
    name,
    seeds: contents.seeds.filter(({ labels }) => labels.includes(name)).length,
    verdicts: [...contents.manifest.accepted, ...contents.manifest.rejected].filter(({ topic }) => topic === name)
      .length,
    documents: guesses.filter(({ label }) => label.topics.includes(name)).length,
  }));
  return { topics, closed: contents.manifest.closed, sample: sampleSize(session), problem };
}

function describeAll(indexes: readonly number[], session: Session): TopicDocument[] {
  const { collection, folder, topics } = session;
  const seeds = collection.attach(folder.contents.seeds);
  const { byIndex } = placed(topics.result, session);
  return indexes.map((index) => {
    const { id, text } = collection.at(index);
    return {
      index,
      key: collection.keyOf(index),
      id,
      opening: text.slice(0, OPENING_LENGTH),
      isLonger: text.length > OPENING_LENGTH,
      labels: seeds.get(index)?.labels,
      guesses: byIndex.get(index)?.label.topics ?? [],
    };
  });
}

function listDocuments(
  {
    search,
    topic,
    among,
    count,
  }: { search: string; topic?: string | undefined; among?: number[] | undefined; count: number },
  session: Session,
): Listing<TopicDocument> {
  const { collection, folder, topics } = session;
  const seeds = collection.attach(folder.contents.seeds);
  const { byIndex } = placed(topics.result, session);
  const wanted = new Search(search);
  const isAbout = (index: number): boolean =>
    topic === undefined || ((seeds.get(index)?.labels ?? byIndex.get(index)?.label.topics)?.includes(topic) ?? false);
  const indexes = (among ?? [...collection.documents.keys()]).filter((index) => {
    const { id, text } = collection.at(index);
    return text !== "" && isAbout(index) && wanted.test(id, text);
  });
  return listing(session, describeAll(indexes.slice(0, count), session), indexes.length);
}

function listQuestions(_: unknown, session: Session): Listing<number> {
  const { result } = session.topics;
  return listing(session, placed(result, session).indexesOf(result?.questions ?? []));
}

function listClusters(_: unknown, session: Session): Listing<ShownCluster> {
  const { result } = session.topics;
  const { indexesOf } = placed(result, session);
  const clusters = (result?.clusters ?? []).map((cluster) => ({
    ...cluster,
    samples: describeAll(indexesOf(cluster.samples), session),
  }));
  return listing(session, clusters);
}

/**
 * Says what to add or take away, and not the whole list, so that two tabs cannot undo each other's work.
 * The topic null is "none of them".
 */
function label(
  documents: readonly DocumentKey[],
  topic: string | null,
  has: boolean,
  { collection, folder }: Session,
): Promise<void> {
  const indexes = documents.map((document) => collection.locate(document));
  return folder.change((contents) => {
    if (topic !== null && !topicsOf(contents).includes(topic))
      throw conflict("The topics", "Choose among those shown now.");
    let { seeds } = contents;
    for (const index of indexes) {
      const { id, text } = collection.at(index);
      const before = collection.attach(seeds).get(index)?.labels;
      // Nothing to take away: what another tab has said since stands.
      if (!has && !(topic === null ? before?.length === 0 : before?.includes(topic))) continue;
      const labels = topic === null ? [] : (before ?? []).filter((name) => name !== topic).concat(has ? topic : []);
      seeds = collection.replace(seeds, index, has || labels.length > 0 ? { id, text, labels } : undefined);
    }
    return { seeds };
  });
}

/** The learned rules in their order, then any that were judged and are not learned. */
function listRules({ topic }: { topic: string }, session: Session): Listing<RuleWithVerdict> {
  const { accepted, rejected } = session.folder.contents.manifest;
  const rules = new Map<string, RuleWithVerdict>();
  const sources = [
    [session.topics.result?.rules ?? [], null],
    [accepted, "accepted"],
    [rejected, "rejected"],
  ] as const;
  for (const [list, verdict] of sources) {
    for (const rule of list) {
      if (rule.topic === topic) rules.set(rule.pattern, { ...rules.get(rule.pattern), ...rule, verdict });
    }
  }
  return listing(session, [...rules.values()]);
}

function withVerdict(manifest: Manifest, rule: BareRule, verdict: Verdict): Manifest {
  const list = (kind: "accepted" | "rejected"): BareRule[] => [
    ...manifest[kind].filter((other) => printRule(other) !== printRule(rule)),
    ...(kind === verdict ? [rule] : []),
  ];
  return { ...manifest, accepted: list("accepted"), rejected: list("rejected") };
}

function listEvents({ count, ...query }: EventQuery & { count: number }, session: Session): Listing<PlacedEvent> {
  const events = selected(placed(session.topics.result, session).events, query);
  return listing(session, events.slice(0, count), events.length);
}

const labelling = { topic: z.nullable(z.string()), has: z.boolean() };

export const TOPICS = {
  topics: action(nothing, overview),
  addTopic: action(z.object({ name: z.string() }), ({ name }, { folder }) =>
    folder.change((contents) => addTopic(contents, name)),
  ),
  renameTopic: action(z.object({ topic: z.string(), name: z.string() }), ({ topic, name }, { folder }) =>
    folder.change((contents) => changeTopic(contents, topic, name)),
  ),
  removeTopic: action(z.object({ topic: z.string() }), ({ topic }, { folder, beforeRemoval }) =>
    folder.change((contents) => {
      if (topicsOf(contents).includes(topic)) beforeRemoval.set(`topic ${topic}`, contents);
      return changeTopic(contents, topic, null);
    }),
  ),
  restoreTopic: action(z.object({ topic: z.string() }), ({ topic }, session) =>
    session.folder.change((contents) => restoreTopic(contents, session.removed(`topic ${topic}`), topic)),
  ),
  closeTopics: action(z.object({ closed: z.boolean() }), ({ closed }, { folder }) =>
    folder.change(({ manifest }) => ({ manifest: { ...manifest, closed } })),
  ),
  topicDocuments: action(
    z.object({ ...listQuery, topic: z.optional(z.string()), among: z.optional(z.array(count)) }),
    listDocuments,
  ),
  topicQuestions: action(nothing, listQuestions),
  topicClusters: action(nothing, listClusters),
  labelDocument: action(z.object({ ...documentKey, ...labelling }), ({ topic, has, ...document }, session) =>
    label([document], topic, has, session),
  ),
  labelDocuments: action(
    z.object({ documents: z.array(z.object(documentKey)), ...labelling }),
    ({ documents, topic, has }, session) => label(documents, topic, has, session),
  ),
  topicRules: action(z.object({ topic: z.string() }), listRules),
  judgeRule: action(z.object({ topic: z.string(), pattern: z.string(), verdict }), ({ verdict, ...rule }, { folder }) =>
    folder.change(({ manifest }) => ({ manifest: withVerdict(manifest, rule, verdict) })),
  ),
  events: action(z.object({ ...listQuery, topic: z.string() }), listEvents),
};
