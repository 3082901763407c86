import { type Command, Option } from "commander";
import { ANNOTATION_FORMATS } from "../../formats/names.js";
import type { TagCall } from "../actions/tag.js";
import { addExampleOptions, addReadOptions } from "../file-options.js";
import { examplesOption, meaningOption } from "../learn-options.js";
import { encoderOption, examples, jobsOption, outputOption, seedOption, wholeNumberFrom } from "../options.js";

export function addTagCommand(program: Command): void {
  const command = program
    .command("tag")
    .summary("tag documents in your browser, and watch the table fill")
    .description("Serve the tagging page on this machine, and print its address. It learns while you tag.")
    .argument("[documents...]", "files, folders, globs, or - for standard input; with none, drop them on the page")
    .option("--project <folder>", "where your tags and rules are kept", "gleanery-project")
    .option("--port <number>", "default: the project's usual one, or else any free one", wholeNumberFrom(0, 65535))
    .option("--no-open", "without documents, only print the address, and start no browser")
    .addOption(examplesOption())
    .addOption(meaningOption())
    .addOption(encoderOption())
    .addHelpText(
      "after",
      examples("tag", "tag letters/", "tag server.log --lines --project log-tags --fields user,address"),
    )
    .action(async (inputs: string[], options: TagCall) => (await import("../actions/tag.js")).tag(inputs, options));
  addExampleOptions(addReadOptions(command));
}

export function addSuggestCommand(program: Command): void {
  const command = program
    .command("suggest")
    .summary("choose the documents to tag next")
    .description("List the documents whose tags would teach the most, the best first, one id a line.")
    .argument("<documents...>", "files, folders, globs, or - for standard input")
    .addOption(examplesOption())
    .option("-n, --count <number>", "how many to list", wholeNumberFrom(1, 1000), 5)
    .addOption(outputOption())
    .addOption(meaningOption())
    .addOption(encoderOption())
    .addOption(seedOption())
    .addOption(jobsOption())
    .addHelpText("after", examples("suggest letters/ -n 5", "suggest letters/ --examples tagged/ -n 4"))
    .action(async (inputs, options) => (await import("../actions/learn.js")).suggestNext(inputs, options));
  for (const add of [addReadOptions, addExampleOptions]) add(command);
}

export function addConvertCommand(program: Command): void {
  const command = program
    .command("convert")
    .summary("convert between annotation formats")
    .description(
      "Convert tagged documents. Reads inline tags, JSON Lines, spreadsheets, doccano, Label Studio, Prodigy, brat, " +
        "CoNLL and parserator XML, and tells them apart by their content.",
    )
    .argument("<inputs...>", "files, folders, globs or - for standard input")
    .addOption(outputOption("where to write: a file, or a folder for inline and brat (default: standard output)"))
    .addOption(new Option("--to <format>", "default: by the ending of -o; else jsonl").choices(ANNOTATION_FORMATS))
    .addHelpText("after", examples("convert doccano-export.zip -o tagged.jsonl", "convert tagged/ --to brat -o brat/"))
    .action(async (inputs, options) => (await import("../actions/convert.js")).convert(inputs, options));
  addReadOptions(addExampleOptions(command));
}
