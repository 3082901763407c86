import { checkOutput, readSeeds, readTextFile, saveFile } from "../../../formats/index.js";
import { readManifest } from "../../../formats/project/index.js";
import { digestDocuments, sampleForTopics } from "../../../run/digests.js";
import type { RunOptions } from "../../../run/run-task.js";
import { counted } from "../../../text/wording.js";
import { learnTopics, type TopicLearnOptions } from "../../../topics/learn/learn.js";
import type { TopicModel } from "../../../topics/model.js";
import { formatTopicModel } from "../../../topics/model-file.js";
import { parseSeedRules } from "../../../topics/rules.js";
import { note, runReports, warn } from "../../report.js";
import { firstFew } from "./shared.js";

interface Options extends RunOptions, Pick<TopicLearnOptions, "method" | "criterion" | "closed" | "seed"> {
  readonly output: string;
  readonly examples?: readonly string[];
  readonly seedRules?: string;
  readonly sample: number;
}

export async function learn(inputs: readonly string[], options: Options): Promise<void> {
  const { output, examples = [] } = options;
  const rulesFiles = options.seedRules === undefined ? [] : [options.seedRules];
  await checkOutput(output, [...inputs, ...examples, ...rulesFiles]);
  const seedRules = rulesFiles[0] === undefined ? [] : parseSeedRules(await readTextFile(rulesFiles[0]), rulesFiles[0]);
  const seeds =
    examples.length > 0 ? await readSeeds(examples, { ...options, documents: inputs, onWarning: warn }) : [];
  const projects = (await Promise.all(examples.map(readManifest))).filter((project) => project !== undefined);

  const { documents, total } = await sampleForTopics(inputs, {
    ...options,
    ...runReports("Reading"),
    exclude: rulesFiles,
  });
  if (documents.length < total)
    note(`Learning from a sample of ${counted(documents.length, "document")}, out of ${counted(total, "document")}.`);
  const digests = await digestDocuments([...seeds, ...documents], { ...options, ...runReports("Parsing") });
  const model = learnTopics(digests, {
    ...options,
    seedRules,
    closed: options.closed || projects.some(({ closed }) => closed),
    accepted: projects.flatMap(({ accepted }) => accepted),
    rejected: projects.flatMap(({ rejected }) => rejected),
  });
  await saveFile(output, formatTopicModel(model));
  summarise(model, output);
}

function summarise({ topics, rules, documents }: TopicModel, output: string): void {
  const ruled = new Set(rules.map(({ topic }) => topic));
  const bare = topics.filter((topic) => !ruled.has(topic));
  if (bare.length > 0) {
    warn(
      `No pattern is good enough to be a rule for ${firstFew(bare)}. Without rules there are no events: give more documents.`,
    );
  }
  const learned = `${counted(rules.length, "rule")} for ${counted(topics.length, "topic")}`;
  note(`Learned ${learned} from ${counted(documents, "document")}, and saved them in ${output}.`);
  note("The file holds patterns and words, but no sentence, no path, and no word that only one untagged document has.");
}
