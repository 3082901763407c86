import * as z from "zod/mini";
import { InputError } from "../../text/input-error.js";
import type { Session } from "../session.js";

/** One thing that the page can ask for. The page takes its types from here, so the two cannot drift apart. */
export interface Action<Input, Output> {
  readonly input: z.ZodMiniType<Input>;
  run(input: Input, session: Session): Output | Promise<Output>;
}

export function action<Input, Output>(
  input: z.ZodMiniType<Input>,
  run: (input: Input, session: Session) => Output | Promise<Output>,
): Action<Input, Output> {
  return { input, run };
}

export const nothing = z.object({});
export const count = z.int().check(z.gte(0));
export const span = z.object({ start: count, end: count, label: z.string(), item: z.optional(count) });
export const documentKey = { index: count, key: z.string() };

/** The refusal to save over what someone else has saved since the page read it. */
export function conflict(what: string, fix: string): InputError {
  return new InputError("conflict", { problem: `${what} changed in another tab or program.`, fix });
}
