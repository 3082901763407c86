import { type Command, InvalidArgumentError, Option } from "commander";
import { MAX_WINDOW, TPLEX_DEFAULTS, type TplexSettings } from "../fields/learn/tplex/settings.js";
import { addGroup, encoderOption, numberFrom, repeated, seedOption, wholeNumberFrom } from "./options.js";

export type NamedFile = readonly [name: string, file: string];

/** What `addLearnOptions` gives beyond the library's own options. */
export interface LearnCall extends Partial<TplexSettings> {
  readonly wordList?: readonly NamedFile[];
}

/** The files that a call names besides its documents. None may be read as a document, or written over. */
export function wordListFiles({ wordList = [] }: LearnCall): string[] {
  return wordList.map(([, file]) => file);
}

function namedFiles(text: string, earlier: readonly NamedFile[] = []): NamedFile[] {
  const [, name, file] = /^([\p{L}\p{N}_-]+)=(.+)$/u.exec(text) ?? [];
  if (name === undefined || file === undefined)
    throw new InvalidArgumentError("Write NAME=FILE, as in towns=towns.txt.");
  return [...earlier, [name, file]];
}

export function examplesOption(): Option {
  return new Option("-e, --examples <tagged>", "tagged documents: a file, folder or glob; may be repeated").argParser(
    repeated,
  );
}

export function meaningOption(): Option {
  return new Option("--meaning", "also learn from what words mean, with a pretrained encoder that is fetched once");
}

/** For a command that learns fields. */
export function addLearnOptions(command: Command): Command {
  addGroup(command, "Learning:", [
    new Option("--method <name>", "the learner; tplex is the paper's own (default: weighted)").choices([
      "weighted",
      "tplex",
    ]),
    new Option("--max-patterns <number>", "at most this many patterns a field, to read line by line").argParser(
      wholeNumberFrom(1),
    ),
    new Option("--verifiable", "a short model of patterns that a person can check by eye, to sign off"),
    new Option("--word-list <name=file>", "your own words or phrases, one a line; may be repeated").argParser(
      namedFiles,
    ),
    meaningOption(),
    new Option("--distil", "learn with --meaning, but keep only patterns, which need no encoder").implies({
      meaning: true,
    }),
    seedOption(),
  ]);
  if (!command.options.some(({ long }) => long === "--encoder")) addGroup(command, "Learning:", [encoderOption()]);
  return addTplexOptions(command);
}

/** The paper's parameters. Each has its name in the library, and is refused beside another method. */
export function addTplexOptions(command: Command): Command {
  const option = (name: keyof TplexSettings, about: string, parse: (text: string) => number): Option =>
    new Option(
      `--${name} <number>`,
      `${about} (default: ${TPLEX_DEFAULTS[name] ?? "chosen for each field"})`,
    ).argParser(parse);
  const options = [
    option("window", "n, the most tokens in a pattern", wholeNumberFrom(2, MAX_WINDOW)),
    option("tolerance", "θ: scoring stops when it changes by less", numberFrom(0)),
    option("rounds", "the most rounds of scoring", wholeNumberFrom(1)),
    option("threshold", "β, the score that a start or end must pass", numberFrom(0, 1)),
    option("beam", "K, the width of the search among values", wholeNumberFrom(1)),
  ];
  return addGroup(command, "TPLEX's parameters:", options).hook("preAction", () => {
    const given = options.find((each) => command.getOptionValue(each.attributeName()) !== undefined);
    if (given && command.getOptionValue("method") !== "tplex")
      command.error(`error: ${given.long} needs --method tplex`);
  });
}

/** The parameters among a command's options, for `LearnOptions.tplex`. */
export function tplexPart({
  window,
  tolerance,
  rounds,
  threshold,
  beam,
}: Partial<TplexSettings>): Partial<TplexSettings> {
  return { window, tolerance, rounds, threshold, beam };
}
