import type { Parse } from "../../english/analysis.js";
import type { SourceDocument } from "../../formats/index.js";
import type { Manifest } from "../../formats/project/manifest.js";
import { NOT_ENGLISH, parseForTopics, reportNotEnglish, withoutParse } from "../../run/english.js";
import { recordDate, speaksAnyLanguage } from "../../run/tasks/topics.js";
import { digestPile, type MaybeLabelled, withLabels } from "../../run/topic-files.js";
import {
  type Cluster,
  type Digest,
  digest,
  findExamples,
  type TopicEvent,
  type TopicLabel,
  TopicLabeller,
  TopicLearner,
  type TopicRule,
} from "../../topics/index.js";
import { NO_LABEL } from "../../topics/tables.js";
import type { TopicSeed } from "../project/contents.js";
import type { JobContext } from "./context.js";

export interface TopicInput {
  readonly seeds: readonly TopicSeed[];
  readonly manifest: Manifest;
  /** Which encoder to use, if the project asks for one and it is not the usual one. */
  readonly encoder: string | undefined;
}

export interface ShownRule extends TopicRule {
  readonly sentences?: readonly string[];
}

/** Documents are named by their ids, or stand in the order of the sample. */
export interface TopicFindings {
  /** The learned and the judged ones. */
  readonly rules: readonly ShownRule[];
  readonly documents: readonly { readonly label: TopicLabel; readonly events: readonly TopicEvent[] }[];
  readonly clusters: readonly Cluster[];
  /** The documents whose topic is most worth asking, the best first. */
  readonly questions: readonly string[];
}

const MOST_SENTENCES = 8;
const QUESTIONS = 20;

/** By text. Parsing is most of the work, and is done once. */
const analyses = new Map<string, { readonly parse?: Parse; readonly digest?: Digest; readonly isForeign: boolean }>();
let learner: TopicLearner | undefined;

function analysed(document: SourceDocument): NonNullable<ReturnType<typeof analyses.get>> {
  if (!analyses.has(document.text)) {
    const counts = new Map<string, number>();
    const parse = parseForTopics(document, counts);
    analyses.set(document.text, {
      parse,
      digest: parse && digest(document.id, parse),
      isForeign: counts.has(NOT_ENGLISH),
    });
  }
  return analyses.get(document.text)!;
}

export async function findTopics(
  { seeds, manifest, encoder: chosen }: TopicInput,
  { documents, checkWanted }: JobContext,
): Promise<TopicFindings> {
  const digestAll = async (pile: readonly MaybeLabelled[]): Promise<Digest[]> => {
    const all = pile.flatMap((document) => {
      checkWanted();
      const own = analysed(document).digest;
      return own ? withLabels(own, document) : [];
    });
    reportNotEnglish(pile.filter((document) => analysed(document).isForeign).length, pile.length);
    return all;
  };
  const { digests, encoder, vectorsOf } = await digestPile(
    [...seeds, ...documents],
    manifest.meaning ? { meaning: true, encoder: chosen, onEncoding: checkWanted } : {},
    digestAll,
  );
  learner = new TopicLearner(digests, { ...manifest, encoder }, learner);
  const [clusters, questions] = [learner.clusters(), learner.suggest(QUESTIONS)];
  checkWanted();
  const model = seeds.some(({ labels }) => labels.length > 0) ? learner.model : undefined;
  const listed = [...(model?.rules ?? []), ...manifest.accepted, ...manifest.rejected];
  const examples = findExamples(listed, digests, MOST_SENTENCES);
  const rules = listed.map((rule, at) => ({ ...rule, sentences: examples[at]! }));
  const labeller = model && new TopicLabeller(model);
  const vectors = model && (await vectorsOf?.(documents));
  return {
    rules,
    clusters,
    questions,
    documents: documents.map((document, at) => {
      checkWanted();
      const { parse: own, isForeign } = analysed(document);
      const parse = isForeign && model && speaksAnyLanguage(model) ? withoutParse(document.text) : own;
      if (!labeller || !parse) return { label: NO_LABEL, events: [] };
      const options = { vector: vectors?.row(at), date: recordDate(document) };
      return { label: labeller.label(parse, options), events: labeller.events(parse, options) };
    }),
  };
}
