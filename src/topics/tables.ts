import type { TopicEvent } from "./events.js";
import type { TopicLabel } from "./labeller.js";

type Cells = (string | number | boolean | null | { value: string | null; list: readonly string[] })[];

/** That of a document which could not be read. */
export const NO_LABEL: TopicLabel = { topic: null, topics: [], confidence: 0, rule: null, sentence: null };

export const LABEL_COLUMNS = ["id", "topic", "confidence", "rule", "sentence", "topics"] as const;

export function labelRow(id: string, { topic, topics, confidence, rule, sentence }: TopicLabel): Cells {
  return [id, topic, confidence, rule, sentence, { value: topics.join(" | ") || null, list: topics }];
}

export const EVENT_COLUMNS = [
  ...["id", "topic", "rule", "subject", "verb", "object"],
  ...["indirect", "date", "negated", "sentence"],
  ...["status", "date from", "about", "mentions"],
] as const;

/** The columns of a record that may hold its date. */
export const DATE_COLUMNS = ["date", "published", "published_at", "pubDate", "created_at", "timestamp"];

/** An event's indirect objects in one cell: `for 3 million | from Tarnco`. */
export function indirectText({ indirect }: TopicEvent): string {
  return indirect.map(({ preposition, text }) => `${preposition.replaceAll("_", " ")} ${text}`.trim()).join(" | ");
}

export function eventRow(id: string, event: TopicEvent): Cells {
  const { topic, rule, subject, verb, object, date, negated, sentence, status, dateFrom, about, mentions } = event;
  return [
    id,
    topic,
    rule,
    subject,
    verb,
    object,
    indirectText(event) || null,
    date,
    negated,
    sentence,
    status,
    dateFrom,
    about,
    mentions,
  ];
}
