import { type Command, Option } from "commander";
import { addGroup, wholeNumberFrom } from "./options.js";

export function jobsOption(description = "threads to use (default: every core, if the input repays it)"): Option {
  return new Option("-j, --jobs <number>", description).argParser(wholeNumberFrom(1, 256));
}

/** It has no parser, since a parser's complaint would repeat the address and its password. */
export function queueOption(description: string): Option {
  return new Option("--queue <address>", description).env("GLEANERY_QUEUE");
}

/** By default V8 lets garbage reach several times what is in use, so that a long run's memory would seem to grow. */
async function collectGarbageSooner(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--heap-growing-percent=100");
}

/** For the commands that stream documents into an output. */
export function addRunOptions(command: Command): Command {
  command.hook("preAction", collectGarbageSooner);
  const timeout = new Option("--queue-timeout <seconds>", "wait this long for a worker or a lost server (default: 30)");
  return addGroup(command, "Large runs:", [
    jobsOption(),
    new Option("--resume", "go on where an interrupted run with the same -o stopped"),
    queueOption("hand the work to `gleanery worker` processes through redis://HOST:PORT"),
    timeout.argParser(wholeNumberFrom(1)),
  ]);
}
