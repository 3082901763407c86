import { ENCODERS } from "../../encoder/catalogue.js";
import type { Encoder, OnProgress } from "../../encoder/encoder.js";
import type { Row, SourceDocument } from "../../formats/index.js";
import { type TopicLabel, TopicLabeller } from "../../topics/labeller.js";
import { type Digest, digest } from "../../topics/learn/digest.js";
import type { TopicModel } from "../../topics/model.js";
import { DATE_COLUMNS, eventRow, labelRow, NO_LABEL } from "../../topics/tables.js";
import { addCount, isReadable, parseForTopics, shippedEnglish, withoutParse } from "../english.js";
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

export interface ApplySetup {
  readonly model: TopicModel;
  /** The folder of the model's encoder, if that is not a published one. */
  readonly encoder?: string | undefined;
  readonly rulesOnly?: boolean | undefined;
  readonly reasons?: boolean | undefined;
  readonly all?: boolean | undefined;
}

/** Nothing for a model without an encoder, or where only rules are asked. */
export async function encoderFor(
  { model, encoder, rulesOnly, all }: ApplySetup,
  onDownload?: OnProgress,
): Promise<Encoder | undefined> {
  if (!model.encoder || rulesOnly || all) return undefined;
  const { loadEncoderOf } = await import("../encoder/load.js");
  return loadEncoderOf(model.encoder, "sentences", encoder, { jobs: 1, onDownload });
}

/** A multilingual encoder gives a topic to a text that cannot be parsed. */
export function speaksAnyLanguage({ encoder }: TopicModel): boolean {
  return encoder !== undefined && !ENCODERS.get(encoder.name)?.isEnglish;
}

/** A row for each document, and a count for each topic. */
export async function labelTask(setup: ApplySetup): Promise<Work<readonly Row[]>> {
  const labeller = new TopicLabeller(setup.model);
  const encoder = await encoderFor(setup);
  const isForAny = encoder !== undefined && speaksAnyLanguage(setup.model);
  return async (documents) => {
    const counts = new Map<string, number>();
    const vectors = await encoder?.sentences(documents.map(({ text }) => text));
    const labelOf = (document: SourceDocument, at: number): TopicLabel => {
      const { text, parse } = document;
      const options = { rulesOnly: setup.rulesOnly, reasons: setup.reasons, vector: vectors?.row(at) };
      if (isReadable(document, isForAny ? new Map() : counts)) {
        return parse ? labeller.label(parse, options) : labeller.labelText(text, shippedEnglish, options);
      }
      return isForAny && text.trim() !== "" ? labeller.label(withoutParse(text), options) : NO_LABEL;
    };
    const labels = documents.map(labelOf);
    for (const { topic } of labels) if (topic !== null) addCount(counts, topic);
    return { chunk: labels.map((label, at) => labelRow(documents[at]!.id, label)), counts };
  };
}

/** A row for each event of the wanted topics, and a count for each topic. */
export async function eventsTask(
  setup: ApplySetup & { readonly topics: readonly string[] },
): Promise<Work<readonly Row[]>> {
  const labeller = new TopicLabeller(setup.model);
  const encoder = await encoderFor(setup);
  return async (documents) => {
    const counts = new Map<string, number>();
    const vectors = await encoder?.sentences(documents.map(({ text }) => text));
    const chunk = documents.flatMap((document, at) => {
      const parse = parseForTopics(document, counts);
      const found = parse
        ? labeller.events(parse, { all: setup.all, vector: vectors?.row(at), date: recordDate(document) })
        : [];
      const events = found.filter(({ topic }) => setup.topics.includes(topic));
      for (const { topic } of events) addCount(counts, topic);
      return events.map((event) => eventRow(document.id, event));
    });
    return { chunk, counts };
  };
}

/** Only of a document that was read with such a column kept. */
export function recordDate({ columns = [] }: SourceDocument): string | undefined {
  return columns.find(([name, cell]) => DATE_COLUMNS.includes(name) && /\d/.test(cell))?.[1];
}
