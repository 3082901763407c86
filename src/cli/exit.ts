import { CommanderError } from "commander";
import { explainSystemError } from "../formats/files/errors.js";
import { withFlags } from "../text/input-error.js";
import { printable } from "../text/wording.js";

export const EXIT = { failure: 1, wrongCall: 2, someUnread: 3 } as const;

/** Messages repeat users' text: perhaps control characters, or the queue's address in a mistyped call. */
export function forTerminal(message: string): string {
  return withFlags(message)
    .replace(/(rediss?:\/+)\S*@/gi, "$1***@")
    .replace(/[^\n\t]+/g, printable);
}

/** Ends the process. The user's faults and the system's get a message; only our own bugs get a stack. */
export function endOnFailure(thrown: unknown): never {
  // Commander has printed its own message by now.
  if (thrown instanceof CommanderError) process.exit(thrown.exitCode === 0 ? 0 : EXIT.wrongCall);
  const { code, path }: Partial<NodeJS.ErrnoException> = thrown instanceof Error ? thrown : {};
  // The reader of our output, such as `head`, has all that it wants.
  if (code === "EPIPE") process.exit(0);
  if (process.stderr.isTTY) process.stderr.write("\r\u001b[K");
  const error = thrown instanceof Error ? explainSystemError(thrown, path ?? "") : thrown;
  // By name, since this file is bundled apart from the work, which so has its own copy of the class.
  if (error instanceof Error && error.name === "InputError") console.error(`error: ${forTerminal(error.message)}`);
  else console.error("Gleanery failed through a fault of its own. Please report this:\n", error);
  process.exit(EXIT.failure);
}

/**
 * Makes Ctrl-C leave through `exit`, whose hooks remove temporary files. Until there is such a hook the signal is left
 * to the system, which can stop a long synchronous computation where a handler would have to wait for its end.
 */
export function exitOnSignals(): void {
  process.on("newListener", function onNewListener(event: string | symbol): void {
    if (event !== "exit") return;
    process.off("newListener", onNewListener);
    for (const [signal, code] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
      // A command that runs until it is stopped may have its own way of stopping.
      if (process.listenerCount(signal) === 0) process.on(signal, () => process.exit(code));
    }
  });
}
