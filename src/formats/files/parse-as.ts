import { InputError } from "../../text/input-error.js";

/** Runs a library on a user's file. Whatever it throws means that the file is not what it should be. */
export async function parseAs<T>(format: string, file: string, parse: () => T | Promise<T>): Promise<T> {
  try {
    return await parse();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const reason = String((error as Error).message)
      .split("\n")[0]!
      .replace(/\.$/, "");
    throw new InputError("damaged-file", {
      file,
      problem: `This can't be read as ${format} (${reason}).`,
      fix: "It may be damaged, cut short or locked with a password: open it, and save it again.",
    });
  }
}
