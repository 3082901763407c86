import { type Command, Option } from "commander";
import type { EvaluateCall } from "../actions/evaluate.js";
import type { ExplainCall } from "../actions/explain.js";
import { addExampleOptions, addReadOptions } from "../file-options.js";
import { addLearnOptions, examplesOption } from "../learn-options.js";
import { addExtractorOptions, commaSeparated, examples, outputOption, repeated, wholeNumberFrom } from "../options.js";

/** A model holds no text of its examples, so only the examples themselves can show any. */
function passagesOption(): Option {
  const option = examplesOption();
  option.description = "the tagged documents that it learned from, to show passages of; may be repeated";
  return option;
}

export function addRulesCommand(program: Command): void {
  program
    .command("rules")
    .summary("list a model's patterns, to read")
    .description("List the patterns that matter most in a field or topic model, with how often each is right.")
    .argument("<model>", "a model saved by `gleanery learn` or `gleanery topics learn`")
    .argument(
      "[documents...]",
      "documents in which to count a field model's matches, or to find examples of a topic model's rules",
    )
    .addOption(passagesOption())
    .option("--label <names>", "only these fields or topics", commaSeparated)
    .addOption(
      new Option("--top <number>", "how many patterns to list for each").argParser(wholeNumberFrom(1)).conflicts("all"),
    )
    .option("--all", "every pattern and weight, with nothing folded")
    .option("--json", "JSON Lines: every pattern, in the model's order")
    .addOption(
      new Option(
        "--from-spacy",
        "read a spaCy pattern file in place of a model, and write it as a rules file",
      ).conflicts(["examples", "label", "top", "all", "json"]),
    )
    .addOption(outputOption())
    .addHelpText(
      "after",
      examples(
        "rules model.json",
        "rules model.json --label rent --top 30",
        "rules --from-spacy patterns.jsonl -o my.rules",
      ),
    )
    .action(async (model, inputs, options) => (await import("../actions/rules.js")).rules(model, inputs, options));
}

export function addExplainCommand(program: Command): void {
  const command = program
    .command("explain")
    .summary("say why a document has a value, or why not")
    .description("Say in plain words why a document has its values, or why a value was not found.")
    .argument("<document>", "a file, or - for standard input");
  addExtractorOptions(command)
    .addOption(passagesOption())
    .option("--value <text>", "explain this text, whether or not it was found")
    .option("--field <name>", "only as a value of this field")
    .option("--id <id>", "in a file of many documents, only this one")
    .option("--patterns", "show the patterns behind the reasons too")
    .option("--top <number>", "the same, with this many patterns for a value (default: 6)", wholeNumberFrom(0))
    .option("--json", "JSON Lines: a line for each explanation")
    .addOption(outputOption())
    .addHelpText(
      "after",
      examples("explain letter.txt --model model.json", 'explain letter.txt --model model.json --value "Teal 4"'),
    )
    .action(async (input: string, options: ExplainCall) => {
      if (!options.model && !options.rules) command.error("error: say what to explain, with --model or --rules");
      await (await import("../actions/explain.js")).explainValues(input, options);
    });
  addReadOptions(command);
}

const FOR_LEARNING = ["folds", "curve", "method", "maxPatterns", "verifiable", "wordList", "seed", "meaning", "distil"];

export function addEvaluateCommand(program: Command): void {
  const command = program
    .command("evaluate")
    .summary("measure how good the table is, and whether more tags would help")
    .description(
      "Score each tagged document with a model learned from the others; or score a saved model, or rules, against them.",
    )
    .argument("<tagged...>", "tagged documents: files, folders, globs, or -")
    .option("-d, --documents <documents>", "untagged documents to learn from too; may be repeated", repeated);
  addExtractorOptions(command)
    .addOption(
      new Option("--rules-only", "score the rules alone, and learn nothing").conflicts([...FOR_LEARNING, "model"]),
    )
    .option("--folds <number>", "into how many parts the documents are dealt (default: 5)", wholeNumberFrom(2))
    .option("--no-curve", "skip the learning curve, which is three quarters of the work")
    .addOption(new Option("--json", "write JSON, as an output that ends in .json does").conflicts("html"))
    .option("--html", "write a report with plots and highlighted text, as an output that ends in .html does")
    .addOption(outputOption())
    .addHelpText(
      "after",
      examples(
        "evaluate tagged/ --documents letters/",
        "evaluate tagged/ -o report.html",
        "evaluate checked/ --model model.json",
      ),
    )
    .action(async (tagged: string[], options: EvaluateCall) => {
      if (options.rulesOnly && !options.rules) command.error("error: --rules-only needs --rules");
      await (await import("../actions/evaluate.js")).evaluateFields(tagged, options);
    });
  for (const add of [addLearnOptions, addReadOptions, addExampleOptions]) add(command);
  command.options.find((option) => option.long === "--model")!.conflicts(FOR_LEARNING);
}
