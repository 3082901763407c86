import { oneLine } from "../../../english/analysis.js";
import { checkOutput, chooseOutputFormat, saveFile, type TableOptions, writeTable } from "../../../formats/index.js";
import { type TopicFileOptions, topicLearnerOf } from "../../../run/topic-files.js";
import { counted, shortened } from "../../../text/wording.js";
import type { Cluster } from "../../../topics/learn/questions.js";
import { formatTopicModel } from "../../../topics/model-file.js";
import { encoderReports, note, progress, runReports, warn } from "../../report.js";
import { firstFew } from "./shared.js";

type Call = Omit<TopicFileOptions, "onProgress"> & TableOptions;

const CLUSTERS_IN_SUMMARY = 5;
const CLUSTER_COLUMNS = ["cluster", "documents", "so far", "topic", "id", "text"];

async function read(inputs: readonly string[], call: Call): ReturnType<typeof topicLearnerOf> {
  await checkOutput(call.output, [...inputs, ...(call.examples ?? [])].concat(call.seedRules ?? []));
  const { learner, sample } = await topicLearnerOf(inputs, {
    ...call,
    ...runReports("Reading"),
    onParsing: progress("Parsing"),
    ...encoderReports(),
  });
  const { documents, total } = sample;
  if (documents.length < total) {
    note(`Learning from a sample of ${counted(documents.length, "document")}, out of ${counted(total, "document")}.`);
  }
  return { learner, sample };
}

export async function learn(inputs: readonly string[], call: Call & { readonly output: string }): Promise<void> {
  const { learner } = await read(inputs, call);
  const { topics, rules, documents, closed, encoder } = learner.model;
  await saveFile(call.output, formatTopicModel(learner.model));
  const ruled = new Set(rules.map(({ topic }) => topic));
  const bare = topics.filter((topic) => !ruled.has(topic));
  if (bare.length > 0 && !(encoder && rules.length === 0)) {
    warn(
      `No pattern is good enough to be a rule for ${firstFew(bare)}. Without rules there are no events: give more documents.`,
    );
  }
  if (encoder && rules.length === 0)
    note("No rules were found, so the model gives labels and no events. Rules need English, or CoNLL-U files.");
  const learned = `${counted(rules.length, "rule")} for ${counted(topics.length, "topic")}`;
  note(`Learned ${learned} from ${counted(documents, "document")}, and saved them in ${call.output}.`);
  note("The file holds patterns and words, but no sentence, no path, and no word that only one untagged document has.");
  const others = closed ? [] : learner.clusters();
  if (others.length === 0) return;
  note(
    `The pile has ${counted(others.length, "cluster")} without seeds, which \`gleanery topics clusters\` lists to name or dismiss:`,
  );
  for (const cluster of others.slice(0, CLUSTERS_IN_SUMMARY)) note(`  ${inWords(cluster)}`);
}

function inWords({ size, words, topic }: Cluster): string {
  return `${words.join(", ")} (${counted(size, "document")}${topic === null ? "" : `, so far ${topic}`})`;
}

/** Writes a table of seeds with the topics left to fill in. */
export async function listClusters(inputs: readonly string[], call: Call): Promise<void> {
  const isAligned = chooseOutputFormat(call) === "table";
  const { learner, sample } = await read(inputs, call);
  const texts = new Map(sample.documents.map(({ id, text }) => [id, isAligned ? shortened(oneLine(text), 100) : text]));
  const clusters = learner.clusters();
  const rows = clusters.flatMap(({ words, size, topic, samples }) =>
    samples.map((id) => [words.join(", "), size, topic, null, id, texts.get(id)]),
  );
  await writeTable(CLUSTER_COLUMNS, rows, call);
  note(
    `${counted(clusters.length, "cluster")} without seeds. Under "topic", write a name, or - for none of yours; then add the file with --examples.`,
  );
}

export async function suggestSeeds(inputs: readonly string[], call: Call & { readonly count: number }): Promise<void> {
  const chosen = (await read(inputs, call)).learner.suggest(call.count);
  if (chosen.length < call.count)
    note(`There ${chosen.length === 1 ? "is" : "are"} only ${counted(chosen.length, "document")} to suggest.`);
  await saveFile(call.output ?? "-", chosen.map((id) => `${id}\n`).join(""));
}
