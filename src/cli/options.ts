import { type Command, InvalidArgumentError, Option } from "commander";

/** The end of a command's help: `.addHelpText("after", examples("parse news/ -o news.conllu"))`. */
export function examples(...calls: string[]): string {
  return `\nExample${calls.length > 1 ? "s" : ""}:\n${calls.map((call) => `  gleanery ${call}`).join("\n")}`;
}

/** Adds options that the help shows under one heading. */
export function addGroup(command: Command, heading: string, options: readonly Option[]): Command {
  for (const option of options) command.addOption(option.helpGroup(heading));
  return command;
}

export function numberFrom(least: number, most: number = Infinity): (text: string) => number {
  return rangeParser("a number", Number.isFinite, least, most);
}

export function wholeNumberFrom(least: number, most: number = Infinity): (text: string) => number {
  return rangeParser("a whole number", Number.isSafeInteger, least, most);
}

function rangeParser(
  kind: string,
  isKind: (value: number) => boolean,
  least: number,
  most: number,
): (text: string) => number {
  return (text: string): number => {
    const value = Number(text);
    if (text.trim() !== "" && isKind(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give ${kind} from ${least} ${most === Infinity ? "up" : `to ${most}`}.`);
  };
}

/** Gathers an option that may be given several times. */
export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

/** Gathers `--option a,b --option c` into `["a", "b", "c"]`. */
export function commaSeparated(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(",").flatMap((name) => name.trim() || []);
  if (names.length === 0) throw new InvalidArgumentError("Give one or more names, with commas between them.");
  return [...earlier, ...names];
}

export function outputOption(description: string = "where to write (default: standard output)"): Option {
  return new Option("-o, --output <file>", description);
}

export function seedOption(): Option {
  return new Option("--seed <number>", "the same input and seed give the same result (default: 0)").argParser(
    wholeNumberFrom(0, 2 ** 31 - 1),
  );
}

export interface ExtractorCall {
  readonly model?: string;
  readonly rules?: string;
  readonly minConfidence?: number;
  readonly encoder?: string;
}

/** For a command that applies a field model or rules. */
export function addExtractorOptions(command: Command): Command {
  return command
    .option("-m, --model <file>", "a model saved by `gleanery learn`")
    .option("--rules <file>", "your own rules, or spaCy patterns, which win over learned patterns")
    .option("--min-confidence <number>", "leave out values less sure than this, from 0 to 1", numberFrom(0, 1))
    .addOption(encoderOption());
}

export function encoderOption(): Option {
  return new Option(
    "--encoder <name>",
    "another pretrained encoder, by its name or folder; when learning, it implies --meaning",
  );
}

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
    new Option("--append", "work only on the documents that -o lacks, or that have changed"),
    queueOption("hand the work to `gleanery worker` processes through redis://HOST:PORT"),
    timeout.argParser(wholeNumberFrom(1)),
  ]);
}
