import { type Command, InvalidArgumentError, Option } from "commander";
import type { ExtractCall } from "../actions/extract.js";
import { addExampleOptions, addReadOptions, addResultOptions } from "../file-options.js";
import { addLearnOptions, examplesOption } from "../learn-options.js";
import { addExtractorOptions, addRunOptions, examples, jobsOption, outputOption } from "../options.js";

/** `20%` or `0.2`. A bare 20 could be meant as a number of rows. */
function share(written: string): number {
  const number = /^[\d.]+%?$/.test(written)
    ? Number.parseFloat(written) / (written.endsWith("%") ? 100 : 1)
    : Number.NaN;
  if (!(number <= 1)) throw new InvalidArgumentError("Give a share of the rows, such as 20% or 0.2.");
  return number;
}

/** Refuses options that would silently do nothing. */
function checkCall(command: Command, options: ExtractCall): void {
  if (options.examples && options.append) {
    const why = "learning from more documents gives another model, and so other rows";
    command.error(`error: --append needs --model, since ${why}. Save a model with gleanery learn`);
  }
  if (options.examples) return;
  if (!options.model && !options.rules)
    command.error("error: say what to extract, with --examples, --model or --rules");
  const idle = command.options.find(
    (option) =>
      /^(?:Learning|Reading examples|TPLEX)/.test(option.helpGroupHeading ?? "") &&
      option.long !== "--fields" &&
      command.getOptionValueSource(option.attributeName()) === "cli",
  );
  if (idle) command.error(`error: ${idle.long} is for learning, so it needs --examples`);
}

export function addExtractCommand(program: Command): void {
  const command = program
    .command("extract")
    .summary("get a table of values from documents")
    .description("Find the fields' values in documents, by learning from tagged examples or with a saved model.")
    .argument("<documents...>", "files, folders, globs, or - for standard input")
    .addOption(examplesOption().conflicts("model"))
    .addOption(
      new Option("--max-to-check <share>", "fail if more of the rows than this have a cell to check, such as 20%")
        .argParser(share)
        .conflicts("check"),
    )
    .addHelpText(
      "after",
      examples(
        "extract letters/ --examples tagged/ -o table.csv",
        'extract "mail/*.eml" --model model.json --rows values --min-confidence 0.8',
      ),
    )
    .action(async (inputs: string[], options: ExtractCall) => {
      checkCall(command, options);
      await (await import("../actions/extract.js")).extract(inputs, options);
    });
  addExtractorOptions(command);
  for (const add of [addResultOptions, addReadOptions, addExampleOptions, addLearnOptions, addRunOptions]) add(command);
}

export function addLearnCommand(program: Command): void {
  const command = program
    .command("learn")
    .summary("learn a model from tagged examples, and save it")
    .description("Learn where the fields' values start and end, from tagged examples and the untagged documents.")
    .argument("[documents...]", "untagged documents like those to come: files, folders, globs, or -")
    .addOption(examplesOption().makeOptionMandatory())
    .addOption(outputOption("where to save the model").makeOptionMandatory())
    .addOption(jobsOption())
    .addHelpText("after", examples("learn letters/ --examples tagged/ -o model.json"))
    .action(async (inputs, options) => (await import("../actions/learn.js")).learn(inputs, options));
  for (const add of [addLearnOptions, addReadOptions, addExampleOptions]) add(command);
}

export function addDemoCommand(program: Command): void {
  program
    .command("demo")
    .summary("see the main job on the bundled example")
    .description("Learn from the tagged notices that come with Gleanery, and show the table for the untagged ones.")
    .addHelpText("after", examples("demo"))
    .action(async () => (await import("../actions/extract.js")).demo());
}
