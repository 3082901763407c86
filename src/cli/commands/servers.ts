import { type Command, Option } from "commander";
import type { ServeCall } from "../actions/serve.js";
import { addReadOptions, addResultOptions } from "../file-options.js";
import {
  addExtractorOptions,
  addGroup,
  examples,
  jobsOption,
  numberFrom,
  queueOption,
  wholeNumberFrom,
} from "../options.js";

export function addWorkerCommand(program: Command): void {
  program
    .command("worker")
    .summary("lend this machine to runs that use --queue")
    .description("Work on the batches of runs that use --queue, until stopped. It needs none of their files.")
    .addOption(queueOption("the Redis or Valkey server, as redis://HOST:PORT").makeOptionMandatory())
    .addOption(jobsOption("threads to use (default: every core)"))
    .addHelpText("after", examples("worker --queue redis://localhost:6379"))
    .action(async (options) => (await import("../actions/worker.js")).worker(options));
}

export function addCacheCommand(program: Command): void {
  program
    .command("cache")
    .summary("show or clear what OCR has kept")
    .description("Say where the text of scans is kept from one run to the next, and how large that is.")
    .option("--clear", "remove it all")
    .addHelpText("after", examples("cache", "cache --clear"))
    .action(async (options) => (await import("../actions/cache.js")).cache(options));
}

/** These have no meaning where there is no output file. */
const NOT_SERVED = ["--output", "--to", "--keep-columns"];

export function addServeCommand(program: Command): void {
  const command = program
    .command("serve")
    .summary("put a model behind HTTP")
    .description(
      "Answer POST /extract with what `extract` or `topics label` would write as JSON Lines, and print the address. " +
        "Requests need the token in GLEANERY_TOKEN; without that variable, one is made and shown.",
    );
  addExtractorOptions(command)
    .option("--events", "with a topic model, give events and not labels")
    .addHelpText("after", examples("serve --model model.json --port 8040"))
    .action(async (options: ServeCall) => {
      if (!options.model && !options.rules) command.error("error: say what to serve, with --model or --rules");
      await (await import("../actions/serve.js")).serve(options);
    });
  addGroup(command, "Serving:", [
    new Option("--port <number>", "default: any free one").argParser(wholeNumberFrom(0, 65535)),
    new Option("--host <address>", "where to listen; 0.0.0.0 lets other machines in").default("127.0.0.1"),
    jobsOption("threads to use (default: every core, and at least 2)"),
    new Option("--max-body <megabytes>", "refuse a larger request").argParser(wholeNumberFrom(1, 1024)).default(64),
    new Option("--backlog <requests>", "refuse more than this many at once").argParser(wholeNumberFrom(1)).default(256),
    new Option("--timeout <seconds>", "give up on a request after this much work")
      .argParser(numberFrom(0.01, 86_400))
      .default(120),
  ]);
  const writing = addResultOptions(program.createCommand()).options.filter(({ long }) => !NOT_SERVED.includes(long!));
  addReadOptions(addGroup(command, "Answering:", writing));
}
