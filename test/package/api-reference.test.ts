import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { apiReference } from "../../scripts/api-reference.js";
import * as library from "../../src/node.js";

test("the API reference has every export, and is current: `npm run docs` writes it anew", () => {
  const reference = apiReference();
  expect(Object.keys(library).filter((name) => !reference.includes(`\n### ${name}\n`))).toEqual([]);
  expect(readFileSync("docs/api.md", "utf8")).toBe(reference);
});
