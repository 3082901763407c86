import { isStandardOutput } from "../../formats/files/output.js";
import { checkOutput, chooseOutputFormat, keepStandardInput } from "../../formats/index.js";
import { packageFile } from "../../package-file.js";
import { type ExtractFilesOptions, type ExtractSummary, extractFiles } from "../../run/extract-files.js";
import { loadModel, loadRules } from "../../run/model-files.js";
import { InputError } from "../../text/input-error.js";
import { counted, withCommas } from "../../text/wording.js";
import { type LearnCall, wordListFiles } from "../learn-options.js";
import { fieldSettingsOf, rulesFileOf } from "../model-call.js";
import { encoderReports, note, warn, withReports } from "../report.js";

export interface ExtractCall extends LearnCall, Omit<ExtractFilesOptions, "rules"> {
  readonly examples?: readonly string[];
  readonly model?: string;
  readonly rules?: string;
  /** The share of the rows, from 0 to 1, that may need a look. */
  readonly maxToCheck?: number;
}

function summarise(
  { documents, unreadable, withField, withNothing, rows, rowsToCheck }: ExtractSummary,
  inputs: readonly string[],
  { output, lines, split, check, maxToCheck = 1 }: ExtractCall,
): void {
  if (documents === 0) warn("There were no documents.");
  const tallies = Array.from(withField, ([field, count]) => `${field} in ${withCommas(count)}`);
  const nothing = withNothing > 0 ? `; nothing found in ${withCommas(withNothing)}` : "";
  note(`Read ${counted(documents - unreadable, "document")}: ${tallies.join(", ")}${nothing}.`);
  const toCheck = `${withCommas(rowsToCheck)} of ${counted(rows, "row")} ${rowsToCheck === 1 ? "has" : "have"} a cell to check`;
  if (check !== false && rows > 0)
    note(rowsToCheck > 0 ? `${toCheck}: see "check".` : "No cell is marked for a check.");
  const isWholeLog = documents === 1 && !lines && split === undefined && /\.log(?:\.\d+)?(?:\.gz)?$/i.test(inputs[0]!);
  if (isWholeLog) note("The log was read as one document. For a row for each line, add --lines.");
  if (!isStandardOutput(output)) note(`Wrote ${output}.`);
  if (rowsToCheck / rows > maxToCheck) {
    throw new InputError("too-many-to-check", {
      problem: `${toCheck}, which is more than the ${+(100 * maxToCheck).toFixed(4)}% that --max-to-check allows.`,
      fix: "The table is complete. Correct those rows, and add them to the examples.",
    });
  }
}

export async function extract(inputs: readonly string[], call: ExtractCall): Promise<void> {
  const { examples, output } = call;
  const rulesFile = await rulesFileOf(call.rules, examples);
  const exclude = [call.model, rulesFile, ...wordListFiles(call)].flatMap((file) => file ?? []);
  // What can be refused at once is refused before any learning.
  chooseOutputFormat(call);
  await checkOutput(output, [...inputs, ...(examples ?? []), ...exclude]);
  const rules = rulesFile === undefined ? undefined : await loadRules(rulesFile);
  const options = { ...call, rules, exclude, ...encoderReports() };
  if (examples) {
    // The columns to keep are looked up after learning has read the input.
    if (call.keepColumns && inputs.includes("-")) await keepStandardInput();
    const { learnAndReport } = await import("./learn.js");
    const { model, sample } = await learnAndReport(inputs, { ...options, examples, twice: true });
    const all = { ...options, ...(await fieldSettingsOf(call, model.fields)), fields: undefined };
    summarise(await withReports((reports) => extractFiles(sample.corpus, model, { ...all, ...reports })), inputs, call);
  } else {
    const model = call.model === undefined ? undefined : await loadModel(call.model);
    summarise(await withReports((reports) => extractFiles(inputs, model, { ...options, ...reports })), inputs, call);
  }
}

export async function demo(): Promise<void> {
  const folder = packageFile("examples");
  // From there, the ids are short and the same on every machine.
  process.chdir(folder);
  await extract(["untagged"], { examples: ["tagged"], to: "table" });
  note(`\nThat was: gleanery extract untagged --examples tagged\nBoth folders are in ${folder}`);
  note("To tag documents of your own: gleanery tag YOUR-FOLDER");
}
