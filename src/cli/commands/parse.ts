import type { Command } from "commander";
import type { ParseCall } from "../actions/parse.js";
import { addParseOutputOptions, addReadOptions } from "../file-options.js";
import { addRunOptions, examples } from "../options.js";

export function addParseCommand(program: Command): void {
  const command = program
    .command("parse")
    .summary("analyse English: words, names and who did what")
    .description("Find each sentence's words, lemmas, dependency tree, names and subject-verb-object tuples.")
    .argument("<documents...>", "files, folders, globs, or - for standard input")
    .addHelpText("after", examples("parse news/ -o news.jsonl", "parse story.txt --to conllu"))
    .action(async (inputs: string[], options: ParseCall) =>
      (await import("../actions/parse.js")).parse(inputs, options),
    );
  for (const add of [addParseOutputOptions, addReadOptions, addRunOptions]) add(command);
}
