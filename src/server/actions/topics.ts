import * as z from "zod/mini";
import type { Manifest } from "../../formats/project/manifest.js";
import { InputError } from "../../text/input-error.js";
import type { TopicEvent } from "../../topics/events.js";
import { type BareRule, printRule } from "../../topics/model.js";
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
  readonly topics: readonly { readonly name: string; readonly seeds: number; readonly documents: number }[];
  readonly closed: boolean;
  readonly sample: number | undefined;
  readonly isBusy: boolean;
  readonly problem: string | undefined;
}

export interface TopicDocument extends DocumentKey {
  readonly id: string;
  readonly opening: string;
  readonly isLonger: boolean;
  readonly labels: readonly string[];
  readonly guess: string | undefined;
}

const OPENING_LENGTH = 420;
const listQuery = { search: z.string().check(z.maxLength(1000)), count: count.check(z.lte(5000)) };

/** The worker's findings, by the documents' places in the session. */
const placed = rememberLast((findings: TopicFindings | undefined, { collection, topicSample }: Session) => {
  const found = (findings?.documents ?? []).flatMap((document, place) =>
    collection.indexesOf(topicSample()[place]!).map((index) => [index, document] as const),
  );
  const byIndex = new Map(found.sort(([a], [b]) => a - b));
  const events = [...byIndex].flatMap(([index, { events }]) =>
    events.map((event): PlacedEvent => ({ ...event, index, id: collection.at(index).id })),
  );
  return { byIndex, events };
});

function catchUp({ folder, topics }: Session): Promise<void> {
  const { seeds, manifest } = folder.contents;
  // The parsing starts as soon as a topic is named, while the user looks for its documents.
  return topicsOf(folder.contents).length > 0 ? topics.update({ seeds, manifest }) : Promise.resolve();
}

/** How many documents the topics are learned from and looked for in, if not all. */
function sampleSize({ collection, topicSample }: Session): number | undefined {
  const { length } = topicSample();
  return length < collection.documents.filter(({ unreadable }) => !unreadable).length ? length : undefined;
}

/** Refuses to give some of them, or none, as if that were all. */
export async function allEvents(session: Session): Promise<PlacedEvent[]> {
  const refuse = (fix: string): InputError =>
    new InputError("events-not-whole", { problem: "The events cannot be downloaded.", fix });
  if (sampleSize(session)) throw refuse("The page reads only a sample. Use `gleanery topics events`.");
  await catchUp(session);
  if (session.topics.problem) throw refuse(session.topics.problem);
  return placed(session.topics.result, session).events;
}

function overview(_: unknown, session: Session): TopicsOverview {
  void catchUp(session);
  const { contents } = session.folder;
  const { result, isBusy, problem } = session.topics;
  const guesses = [...placed(result, session).byIndex.values()];
  const topics = topicsOf(contents).map((name) => ({
    name,
    seeds: contents.seeds.filter(({ labels }) => labels.includes(name)).length,
    documents: guesses.filter(({ topic }) => topic === name).length,
  }));
  return { topics, closed: contents.manifest.closed, sample: sampleSize(session), isBusy, problem };
}

function listDocuments(
  { search, topic, count }: { search: string; topic?: string | undefined; count: number },
  session: Session,
): { total: number; documents: TopicDocument[] } {
  const { collection, folder, topics } = session;
  const seeds = collection.attach(folder.contents.seeds);
  const { byIndex } = placed(topics.result, session);
  const wanted = new Search(search);
  const isAbout = (index: number): boolean =>
    topic === undefined || (seeds.get(index)?.labels.includes(topic) ?? byIndex.get(index)?.topic === topic);
  const indexes = [...collection.documents.keys()].filter((index) => {
    const { id, text } = collection.at(index);
    return text !== "" && isAbout(index) && wanted.test(id, text);
  });
  const documents = indexes.slice(0, count).map((index): TopicDocument => {
    const { id, text } = collection.at(index);
    const [labels, guess] = [seeds.get(index)?.labels ?? [], byIndex.get(index)?.topic ?? undefined];
    return {
      index,
      key: collection.keyOf(index),
      id,
      opening: text.slice(0, OPENING_LENGTH),
      isLonger: text.length > OPENING_LENGTH,
      labels,
      guess,
    };
  });
  return { total: indexes.length, documents };
}

/** Says what to add or take away, and not the whole list, so that two tabs cannot undo each other's work. */
function label(
  { topic, has, ...document }: DocumentKey & { topic: string; has: boolean },
  session: Session,
): Promise<void> {
  const { collection, folder } = session;
  const index = collection.locate(document);
  const { id, text } = collection.at(index);
  return folder.change((contents) => {
    if (!topicsOf(contents).includes(topic)) throw conflict("The topics", "Choose among those shown now.");
    const others = (collection.attach(contents.seeds).get(index)?.labels ?? []).filter((name) => name !== topic);
    const labels = has ? [...others, topic] : others;
    return { seeds: collection.replace(contents.seeds, index, labels.length > 0 ? { id, text, labels } : undefined) };
  });
}

/** The learned rules in their order, then any that were judged and are no longer learned. */
function listRules({ topic }: { topic: string }, { folder, topics }: Session): RuleWithVerdict[] {
  const { accepted, rejected } = folder.contents.manifest;
  const rules = new Map<string, RuleWithVerdict>();
  const sources = [
    [topics.result?.rules ?? [], null],
    [accepted, "accepted"],
    [rejected, "rejected"],
  ] as const;
  for (const [list, verdict] of sources) {
    for (const rule of list) {
      if (rule.topic === topic) rules.set(rule.pattern, { ...rules.get(rule.pattern), ...rule, verdict });
    }
  }
  return [...rules.values()];
}

function withVerdict(manifest: Manifest, rule: BareRule, verdict: Verdict): Manifest {
  const list = (kind: "accepted" | "rejected"): BareRule[] => [
    ...manifest[kind].filter((other) => printRule(other) !== printRule(rule)),
    ...(kind === verdict ? [rule] : []),
  ];
  return { ...manifest, accepted: list("accepted"), rejected: list("rejected") };
}

function listEvents(
  { topic, search, count }: { topic: string; search: string; count: number },
  session: Session,
): { total: number; events: PlacedEvent[] } {
  const wanted = new Search(search);
  const events = placed(session.topics.result, session).events.filter(
    (event) => event.topic === topic && wanted.test(event.sentence),
  );
  return { total: events.length, events: events.slice(0, count) };
}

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
  topicDocuments: action(z.object({ ...listQuery, topic: z.optional(z.string()) }), listDocuments),
  labelDocument: action(z.object({ ...documentKey, topic: z.string(), has: z.boolean() }), label),
  topicRules: action(z.object({ topic: z.string() }), listRules),
  judgeRule: action(z.object({ topic: z.string(), pattern: z.string(), verdict }), ({ verdict, ...rule }, { folder }) =>
    folder.change(({ manifest }) => ({ manifest: withVerdict(manifest, rule, verdict) })),
  ),
  events: action(z.object({ ...listQuery, topic: z.string() }), listEvents),
};
