import { InputError } from "../../text/input-error.js";

const NO_ROOM = ["There is no room left on the disk.", "Free some, or write somewhere else."] as const;
const NOT_ALLOWED = ["Permission is denied.", "Check the permissions of the file and of its folder."] as const;
const MISSING = ["There is no such file or folder.", "Check the path."] as const;
const BAD_GZIP = ["The gzip data is damaged or cut short.", "Get a whole copy of the file."] as const;

const EXPLANATIONS = new Map<string, readonly [problem: string, fix: string]>([
  ["ENOENT", MISSING],
  ["ENOTDIR", MISSING],
  ["EISDIR", ["This is a folder.", "Name a file."]],
  ["ENAMETOOLONG", ["The name is too long.", "Choose a shorter one."]],
  ["EACCES", NOT_ALLOWED],
  ["EPERM", NOT_ALLOWED],
  ["EROFS", ["The disk is read-only.", "Write somewhere else."]],
  ["EBUSY", ["Another program has the file open.", "Close it there, and try again."]],
  ["ENOSPC", NO_ROOM],
  ["EDQUOT", NO_ROOM],
  ["EFBIG", ["The file would be larger than the system allows.", "Write somewhere else."]],
  ["Z_BUF_ERROR", BAD_GZIP],
  ["Z_DATA_ERROR", BAD_GZIP],
]);

/** What the operating system refused, in the user's terms. Any other error comes back as it is, and so does a closed pipe. */
export function explainSystemError(error: unknown, file?: string): unknown {
  if (!(error instanceof Error)) return error;
  const { code = "", errno, message, path }: NodeJS.ErrnoException = error;
  if (errno === undefined || code === "EPIPE") return error;
  const [problem, fix] = EXPLANATIONS.get(code) ?? [`The system says: ${message}.`, "Check the path and the disk."];
  return new InputError("file-system", { file: file ?? path, problem, fix });
}

/** Does something with a file, and explains any refusal by the system. */
export async function onFile<T>(file: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw explainSystemError(error, file);
  }
}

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
