// Files as released versions saved them. Never make these again: later versions must go on opening them.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Extractor, loadRules } from "../../src/node.js";
import { packageFile } from "../../src/package-file.js";
import { fromJsonLines, workspace } from "../support/workspace.js";

const frozen = (name) => packageFile(`test/fixtures/frozen/${name}`);

test("a rules file of version 1 finds what it found", async () => {
  const text =
    "Order #12-7 of 3 May\nHost: Dr. Ila Brenn Room 4, Elsby, Upper\nShip to: 2 Morlow Street\nTarnwick\nTotal, you may pay: £30.";
  const values = new Extractor(undefined, { rules: await loadRules(frozen("rules-1/my.rules")) }).extract({
    id: "a",
    text,
  });
  expect(values.map(({ label, text }) => [label, text])).toEqual([
    ["title", "Order #12-7 of 3 May"],
    ["ref: no", "12-7"],
    ["month", "May"],
    ["host", "Ila Brenn"],
    ["town", "Elsby, Upper"],
    ["address", "2 Morlow Street\nTarnwick"],
    ["town", "Tarnwick"],
    ["total", "£30"],
  ]);
});

test.each([
  ["weighted", "documents"],
  ["tplex", "documents"],
  ["cut", "cut-documents"],
])("a %s field model of version 1 finds what it found", async (kind, texts) => {
  const [documents, model, values] = [`${texts}.jsonl`, `${kind}.json`, `${kind}-values.jsonl`].map((name) =>
    frozen(`fields-1/${name}`),
  );
  const found = await workspace().output([
    "extract",
    documents,
    "--model",
    model,
    "--rows",
    "values",
    "--to",
    "jsonl",
    "--no-check",
  ]);
  expect(fromJsonLines(found)).toEqual(fromJsonLines(readFileSync(values, "utf8")));
});
