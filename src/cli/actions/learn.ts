import { listItemWeights } from "../../fields/items/wording.js";
import type { FieldModel } from "../../fields/model.js";
import { areTopicSeeds } from "../../formats/examples/seeds.js";
import { isStandardOutput } from "../../formats/files/output.js";
import { checkOutput, readTextFile, saveFile } from "../../formats/index.js";
import {
  type Learned,
  type LearnFromFilesOptions,
  learnFromFiles,
  suggestFromFiles,
} from "../../run/learn-from-files.js";
import { saveModel } from "../../run/model-files.js";
import type { WordList } from "../../text/classes/token-class.js";
import { counted } from "../../text/wording.js";
import { type LearnCall, tplexPart, wordListFiles } from "../learn-options.js";
import { encoderReports, note, progress, runReports, warn } from "../report.js";

/** Lists that are given one name are joined. */
export async function readWordLists({ wordList = [] }: LearnCall): Promise<WordList[]> {
  const lists = new Map<string, string[]>();
  for (const [name, file] of wordList) {
    const entries = (await readTextFile(file)).split(/[\r\n]+/).flatMap((line) => line.trim() || []);
    lists.set(name, (lists.get(name) ?? []).concat(entries));
  }
  return Array.from(lists, ([name, entries]) => ({ name, entries }));
}

/** Learns for a command, and says from what. */
/** As `rules --json` lists them. */
function sizeOf(model: FieldModel): number {
  const chosen = model.choice?.fields.flatMap(({ weights }) => weights) ?? [];
  return model.patterns.length + chosen.length + listItemWeights(model).length;
}

export async function learnAndReport(
  inputs: readonly string[],
  call: LearnCall & LearnFromFilesOptions,
): Promise<Learned> {
  const learned = await learnFromFiles(inputs, {
    ...call,
    tplex: tplexPart(call),
    wordLists: await readWordLists(call),
    onReading: progress("Reading"),
    onProgress: progress("Learning"),
    onWarning: warn,
    ...encoderReports(),
  });
  const { model, sample } = learned;
  const { length } = sample.documents;
  const part = length < sample.total ? `a sample of ${counted(length, "text")} (seed ${call.seed ?? 0}) of the ` : "";
  const sources = `${counted(model.examples.length, "example")} and ${part}${counted(sample.total, "document")}`;
  note(`Learned ${counted(model.fields.length, "field")} from ${sources}.`);
  if (learned.hint) note(learned.hint);
  return learned;
}

export async function learn(
  inputs: readonly string[],
  call: LearnCall & LearnFromFilesOptions & { readonly output: string },
): Promise<void> {
  const { output, examples } = call;
  const exclude = wordListFiles(call);
  await checkOutput(output, [...inputs, ...examples, ...exclude]);
  const { model } = await learnAndReport(inputs, { ...call, exclude, onProblem: runReports("Reading").onProblem });
  await saveModel(output, model);
  if (!isStandardOutput(output))
    note(`Saved ${counted(sizeOf(model), "pattern")} to ${output}. To read them: gleanery rules ${output}`);
  note(
    "The model holds words and short phrases of the examples, words that several documents share, and where the tags " +
      "stand. It holds no document's text or name.",
  );
}

export async function suggestNext(
  inputs: readonly string[],
  call: Partial<LearnFromFilesOptions> & { readonly count: number },
): Promise<void> {
  const { examples: given = [], count, output } = call;
  if (await areTopicSeeds(given, { ...call, documents: inputs })) {
    return (await import("./topics/learn.js")).suggestSeeds(inputs, { ...call, method: undefined });
  }
  await checkOutput(output, [...inputs, ...given]);
  const { onProgress: onReading, ...reports } = runReports("Reading");
  const options = { ...call, ...reports, ...encoderReports(), onReading, onProgress: progress("Choosing") };
  const chosen = await suggestFromFiles(inputs, count, options);
  if (chosen.length < count)
    note(`There ${chosen.length === 1 ? "is" : "are"} only ${counted(chosen.length, "document")} to suggest.`);
  await saveFile(output ?? "-", chosen.map(({ id }) => `${id}\n`).join(""));
}
