import { readTextFile } from "../formats/index.js";
import { type Learned, type LearnFromFilesOptions, learnFromFiles } from "../run/learn-from-files.js";
import type { WordList } from "../text/classes/token-class.js";
import { counted } from "../text/wording.js";
import type { LearnCall } from "./learn-options.js";
import { note, progress, warn } from "./report.js";
import { tplexPart } from "./tplex-options.js";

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
  });
  const { model, sample } = learned;
  const { length } = sample.documents;
  const part = length < sample.total ? `a sample of ${counted(length, "text")} (seed ${call.seed ?? 0}) of the ` : "";
  const sources = `${counted(model.examples.length, "example")} and ${part}${counted(sample.total, "document")}`;
  note(`Learned ${counted(model.fields.length, "field")} from ${sources}.`);
  return learned;
}
