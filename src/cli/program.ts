import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addDemoCommand, addExtractCommand, addLearnCommand } from "./commands/extract.js";
import { addEvaluateCommand, addExplainCommand, addRulesCommand } from "./commands/inspect.js";
import { addParseCommand } from "./commands/parse.js";
import { addCacheCommand, addServeCommand, addWorkerCommand } from "./commands/servers.js";
import { addConvertCommand, addSuggestCommand, addTagCommand } from "./commands/tagging.js";
import { addTopicsCommand } from "./commands/topics.js";
import { forTerminal } from "./exit.js";
import { examples } from "./options.js";

/** Each adds one command. They import their work only when run, so that `--help` loads next to nothing. */
const COMMANDS: readonly ((program: Command) => void)[] = [
  addExtractCommand,
  addLearnCommand,
  addTagCommand,
  addSuggestCommand,
  addRulesCommand,
  addExplainCommand,
  addEvaluateCommand,
  addConvertCommand,
  addParseCommand,
  addTopicsCommand,
  addServeCommand,
  addWorkerCommand,
  addCacheCommand,
  addDemoCommand,
];

export function createProgram(): Command {
  const program = new Command("gleanery")
    .description(manifest.description)
    .version(manifest.version)
    .hook("preAction", (_, command) => void command.setOptionValue("namesFlags", true))
    .exitOverride()
    .configureOutput({ outputError: (message, write) => write(forTerminal(message)) })
    .showHelpAfterError("Add --help to see the options and an example.")
    .addHelpText("after", examples("extract letters/ --examples tagged/ -o table.csv", "extract --help"));
  for (const addCommand of COMMANDS) addCommand(program);
  return program;
}
