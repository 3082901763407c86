import { isStandardOutput } from "../../formats/files/output.js";
import { checkOutput } from "../../formats/index.js";
import { saveModel } from "../../run/field-files.js";
import type { LearnFromFilesOptions } from "../../run/learn-from-files.js";
import { counted } from "../../text/wording.js";
import { type LearnCall, wordListFiles } from "../learn-options.js";
import { learnAndReport } from "../learning.js";
import { note } from "../report.js";
import { runReports } from "../run-to-output.js";

export async function learn(
  inputs: readonly string[],
  call: LearnCall & LearnFromFilesOptions & { readonly output: string },
): Promise<void> {
  const { output, examples } = call;
  const exclude = wordListFiles(call);
  await checkOutput(output, [...inputs, ...examples, ...exclude]);
  const { model } = await learnAndReport(inputs, { ...call, exclude, onProblem: runReports("Reading").onProblem });
  await saveModel(output, model);
  if (isStandardOutput(output)) return;
  note(`Saved ${counted(model.patterns.length, "pattern")} to ${output}. To read them: gleanery rules ${output}`);
}
