import { suggest } from "../../fields/learn/suggest.js";
import { checkOutput, saveFile } from "../../formats/index.js";
import { type LearnFromFilesOptions, readForLearning } from "../../run/learn-from-files.js";
import { shippedKnowledge } from "../../run/shipped-knowledge.js";
import { counted } from "../../text/wording.js";
import { note, progress } from "../report.js";
import { runReports } from "../run-to-output.js";

export async function suggestNext(
  inputs: readonly string[],
  call: Partial<LearnFromFilesOptions> & { readonly count: number },
): Promise<void> {
  const { examples: given = [], count, output } = call;
  await checkOutput(output, [...inputs, ...given]);
  const { onProgress: onReading, ...reports } = runReports("Reading");
  const { examples, sample } = await readForLearning(inputs, { ...call, ...reports, onReading, examples: given });
  const options = { ...call, knowledge: shippedKnowledge, onProgress: progress("Choosing") };
  const chosen = suggest(sample.documents, examples, count, options);
  if (chosen.length < count)
    note(`There ${chosen.length === 1 ? "is" : "are"} only ${counted(chosen.length, "document")} to suggest.`);
  await saveFile(output ?? "-", chosen.map(({ id }) => `${id}\n`).join(""));
}
