export interface Fault {
  readonly file?: string | undefined;
  /** Counted from 1. */
  readonly line?: number | undefined;
  /** What is wrong, as a sentence. */
  readonly problem: string;
  /** What to do about it, as a sentence. */
  readonly fix: string;
}

/**
 * A fault in what the user gave us, shown without a stack. Any other error is our bug.
 *
 * @example
 * new InputError("unclosed-tag", { file: "a.txt", line: 7, problem: "<who> is never closed.", fix: "Add </who>." })
 * // a.txt:7: <who> is never closed. Add </who>.
 */
export class InputError extends Error {
  override readonly name = "InputError";

  constructor(
    /** Stable, for programs to test. */
    readonly code: string,
    readonly fault: Fault,
  ) {
    const place = [fault.file, fault.line].filter((part) => part !== undefined).join(":");
    super(`${place && `${place}: `}${fault.problem} ${fault.fix}`);
  }
}

/**
 * How a message names an option: as the library has it. The command turns it into its flag, with `withFlags`.
 *
 * @example
 * `Name it with ${option("textColumn")}.` // `options.textColumn`, or --text-column
 * option("split", "pages") // `options.split = "pages"`, or --split pages
 * option("curve", false) // `options.curve = false`, or --no-curve
 */
export function option(name: string, value?: string | number | false): string {
  return `\`options.${name}${value === undefined ? "" : ` = ${JSON.stringify(value)}`}\``;
}

/** The flags that are not just their options' names with hyphens. */
const FLAGS = new Map([
  ["output", "-o"],
  ["wordLists", "--word-list"],
]);

/** A message as the command's users need it, with a flag in the place of each `option`. */
export function withFlags(message: string): string {
  return message.replace(
    /`options\.(\w+)(?: = ("(?:[^"\\]|\\["\\])*"|[\w.]+))?`/g,
    (_, name: string, value?: string) => {
      const hyphenated = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
      if (value === "false") return `--no-${hyphenated}`;
      const flag = FLAGS.get(name) ?? `--${hyphenated}`;
      return value === undefined ? flag : `${flag} ${value.replace(/^"([\p{L}\p{N}_.,:=/-]+)"$/u, "$1")}`;
    },
  );
}
