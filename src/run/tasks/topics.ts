import type { Row } from "../../formats/index.js";
import { type EventOptions, type LabelOptions, type TopicLabel, TopicLabeller } from "../../topics/labeller.js";
import { type Digest, digest } from "../../topics/learn/digest.js";
import type { TopicModel } from "../../topics/model.js";
import { eventRow, labelRow } from "../../topics/tables.js";
import { addCount, parseForTopics } from "../english.js";
import type { Work } from "./task.js";

/** Parses documents for topic learning. One that can't be parsed leaves a null in its place. */
export async function digestTask(_setup: null): Promise<Work<(Digest | null)[]>> {
  return (documents) => {
    const counts = new Map<string, number>();
    const chunk = documents.map((document) => {
      const parse = parseForTopics(document, counts);
      return parse ? digest(document.id, parse) : null;
    });
    return { chunk, counts };
  };
}

export interface LabelSetup extends LabelOptions {
  readonly model: TopicModel;
}

const UNREAD: TopicLabel = { topic: null, confidence: 0, rule: null, sentence: null };

/** A row for each document, and a count for each topic. */
export async function labelTask(setup: LabelSetup): Promise<Work<readonly Row[]>> {
  const labeller = new TopicLabeller(setup.model);
  return (documents) => {
    const counts = new Map<string, number>();
    const chunk = documents.map((document) => {
      const parse = parseForTopics(document, counts);
      const label = parse ? labeller.label(parse, setup) : UNREAD;
      if (label.topic !== null) addCount(counts, label.topic);
      return labelRow(document.id, label);
    });
    return { chunk, counts };
  };
}

export interface EventsSetup extends EventOptions {
  readonly model: TopicModel;
  readonly topics: readonly string[];
}

/** A row for each event of the wanted topics, and a count for each topic. */
export async function eventsTask(setup: EventsSetup): Promise<Work<readonly Row[]>> {
  const labeller = new TopicLabeller(setup.model);
  return (documents) => {
    const counts = new Map<string, number>();
    const chunk = documents.flatMap((document) => {
      const parse = parseForTopics(document, counts);
      const events = parse ? labeller.events(parse, setup).filter(({ topic }) => setup.topics.includes(topic)) : [];
      for (const { topic } of events) addCount(counts, topic);
      return events.map((event) => eventRow(document.id, event));
    });
    return { chunk, counts };
  };
}
