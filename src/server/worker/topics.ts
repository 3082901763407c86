import type { Parse } from "../../english/analysis.js";
import type { SourceDocument } from "../../formats/index.js";
import type { Manifest } from "../../formats/project/manifest.js";
import { reportNotEnglish } from "../../run/digests.js";
import { parseForTopics } from "../../run/english.js";
import type { Document } from "../../text/document.js";
import { digest, learnTopics, type TopicEvent, TopicLabeller, type TopicRule } from "../../topics/index.js";
import { findExamples } from "../../topics/learn/digest.js";
import { withVerdicts } from "../../topics/model.js";
import type { TopicSeed } from "../project/contents.js";
import { rememberLast } from "../remember.js";
import type { JobContext } from "./context.js";

export interface TopicInput {
  readonly seeds: readonly TopicSeed[];
  readonly manifest: Manifest;
}

export interface ShownRule extends TopicRule {
  readonly sentences?: readonly string[];
}

export interface TopicFindings {
  /** As learned. Verdicts leave the list as it is, so that it holds still while the user goes through it. */
  readonly rules: readonly ShownRule[];
  /** The documents that were read, in the order of the sample. */
  readonly documents: readonly { readonly topic: string | null; readonly events: readonly TopicEvent[] }[];
}

const MOST_SENTENCES = 8;

/** By text. Parsing is most of the work, and is done once. */
const parses = new Map<string, Parse | undefined>();

function parseOf(document: SourceDocument): Parse | undefined {
  if (!parses.has(document.text)) parses.set(document.text, parseForTopics(document, new Map()));
  return parses.get(document.text);
}

const learned = rememberLast((seeds: string, closed: boolean, documents: readonly Document[]) => {
  const pile: readonly (Document & Partial<TopicSeed>)[] = [...documents, ...JSON.parse(seeds)];
  const digests = pile.flatMap((document) => {
    const parse = parseOf(document);
    return parse ? digest(document.id, parse, document.labels) : [];
  });
  reportNotEnglish(pile.length - digests.length, pile.length);
  const model = learnTopics(digests, { closed });
  const examples = findExamples(model.rules, digests, MOST_SENTENCES);
  return { model, rules: model.rules.map((rule, at): ShownRule => ({ ...rule, sentences: examples[at]! })) };
});

export function findTopics({ seeds, manifest }: TopicInput, { documents, checkWanted }: JobContext): TopicFindings {
  const parsed = documents.map((document) => {
    checkWanted();
    return parseOf(document);
  });
  if (seeds.length === 0) return { rules: [], documents: [] };
  const { model, rules } = learned(JSON.stringify(seeds), manifest.closed, documents);
  const labeller = new TopicLabeller(withVerdicts(model, manifest));
  return {
    rules,
    documents: parsed.map((parse) => {
      checkWanted();
      return parse
        ? { topic: labeller.label(parse).topic, events: labeller.events(parse) }
        : { topic: null, events: [] };
    }),
  };
}
