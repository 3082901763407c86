import type { Page } from "playwright-core";
import { afterAll, beforeAll } from "vitest";
import { fromJsonLines, Workspace } from "../support/workspace.js";
import { saved } from "./browsing.js";
import { serve } from "./serving.js";

export const TAGS = "gleanery-project/tags.jsonl";

/** One server for a file's tests, which is far cheaper than one each. `reset` empties its project. */
export function useProject(files: Record<string, string>, call: string) {
  const space = new Workspace(files);
  const project = {
    space,
    server: undefined as unknown as Awaited<ReturnType<typeof serve>>,
    async start() {
      project.server = await serve(space, call);
    },
    async reset(fields: string[]) {
      const manifest = { format: "gleanery-project", version: 1, fields, topics: [], closed: false };
      space.write({
        [TAGS]: "",
        "gleanery-project/rules.txt": "",
        "gleanery-project/topic-seeds.jsonl": "",
        "gleanery-project/gleanery-project.json": JSON.stringify({ ...manifest, accepted: [], rejected: [] }),
      });
      await project.learned();
    },
    /** A download reads the files again, and waits for the full model. */
    learned: () => project.server.download("table.csv"),
    records: () => fromJsonLines(space.read(TAGS)),
    /** What the files say of a document once the page calls its work saved, as `field: words`. */
    async onDisk(page: Page, id: string, list = "spans") {
      await saved(page);
      const record = project.records().find((each) => each.id === id);
      const characters = [...(record?.text ?? "")];
      return (record?.[list] ?? []).map(
        ({ start, end, label }) => `${label}: ${characters.slice(start, end).join("")}`,
      );
    },
  };
  beforeAll(project.start);
  afterAll(() => space.remove());
  return project;
}
