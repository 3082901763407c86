import * as z from "zod/mini";
import type { Passage } from "../protocol.js";
import type { Session } from "../session.js";
import type { Quality } from "../worker/quality.js";
import { action, nothing } from "./action.js";

export interface Progress extends Omit<Quality, "slips"> {
  readonly slips: readonly (Passage & { readonly reason: string })[];
  /** While true, the figures are for some of the documents, or for earlier tags. */
  readonly isBusy: boolean;
  readonly problem: string | undefined;
}

const MOST_SLIPS = 30;

function progress(_: unknown, { quality, examples, rules, collection, overlay }: Session): Progress {
  void quality.update({ examples, rules: rules.parsed });
  const { scored = 0, scores = [], notes = [], slips = [], outlook } = quality.result ?? {};
  const indexes = new Map([...overlay.tagged].map(([index, { id }]) => [id, index]));
  const shown = slips.filter(({ id }) => indexes.has(id)).slice(0, MOST_SLIPS);
  return {
    scored,
    scores,
    notes,
    outlook,
    slips: shown.map((slip) => ({ ...collection.passage(indexes.get(slip.id)!, slip), reason: slip.reason })),
    isBusy: quality.isBusy,
    problem: quality.problem,
  };
}

export const PROGRESS = {
  progress: action(nothing, progress),
  setMeaning: action(z.object({ meaning: z.boolean() }), async ({ meaning }, session) => {
    await session.folder.change(({ manifest }) => ({ manifest: { ...manifest, meaning: meaning || undefined } }));
    void session.catchUp();
  }),
};
