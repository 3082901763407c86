import type { Command } from "commander";
import { examples, jobsOption, queueOption } from "../options.js";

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
