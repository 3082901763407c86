#!/usr/bin/env node
import { endOnFailure, exitOnSignals } from "./exit.js";
import { createProgram } from "./program.js";

process.on("uncaughtException", endOnFailure);
// If nobody reads our messages any more, the work still has to be finished.
process.stderr.on("error", () => {});
exitOnSignals();

// Work that waits for something that can never come would otherwise end in silence, and as a success.
const stalled = (): never => endOnFailure(new Error("The work stopped before it was finished."));
process.once("beforeExit", stalled);
createProgram()
  .parseAsync()
  .then(() => process.off("beforeExit", stalled), endOnFailure);
