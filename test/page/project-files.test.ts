import { cpSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PROJECT_FILES } from "../../src/formats/project/index.js";
import { packageFile } from "../../src/package-file.js";
import { CODECS } from "../../src/server/project/contents.js";
import { InputError } from "../../src/text/input-error.js";
import { fuzzing } from "../support/fuzz.js";
import { fromJsonLines, toJsonLines, workspace } from "../support/workspace.js";
import { serve } from "./serving.js";

const FROZEN = packageFile("test/fixtures/frozen/project-1");
const frozen = (part: string) => readFileSync(`${FROZEN}/${PROJECT_FILES[part]}`, "utf8");

function frozenProject() {
  const tagged = fromJsonLines(frozen("tags")).map(({ id, text }) => ({ id, text }));
  const space = workspace({ "docs.jsonl": toJsonLines([...tagged, { id: "g", text: "Chair: Una Drell" }]) });
  cpSync(FROZEN, space.path("old"), { recursive: true });
  return space;
}

test("a project of version 1 opens whole, and is not rewritten by being opened", async () => {
  const space = frozenProject();
  const server = await serve(space, "docs.jsonl --project old");
  const table = await server.table();
  expect(table.split("\n").slice(0, 5)).toEqual([
    "id,venue,city,host",
    "a,Elsby Corn Exchange,Elsby,Ila Brenn",
    "b,Morlow Hall,,",
    "c,,,Oro",
    "d,,,",
  ]);
  expect(table).toMatch(/^g,.*,Una Drell$/m);
  expect(await server.ask("topics")).toMatchObject({
    closed: true,
    topics: [
      { name: "deals", seeds: 1 },
      { name: "jobs", seeds: 1 },
    ],
  });
  expect((await server.ask("topicRules", { topic: "jobs" })).items).toContainEqual(
    expect.objectContaining({ pattern: "s(ORG) v(say)", verdict: "rejected" }),
  );
  for (const [part, name] of Object.entries(PROJECT_FILES)) expect(space.read(`old/${name}`)).toBe(frozen(part));
});

test("a project from a later release is refused, by the page and by the commands", async () => {
  const space = frozenProject();
  space.write({ "old/gleanery-project.json": frozen("manifest").replace('"version": 1', '"version": 3') });
  for (const call of ["tag docs.jsonl --project old", "extract docs.jsonl --examples old"]) {
    expect(await space.run(call)).toMatchObject({ code: 1, stderr: expect.stringContaining("Update Gleanery") });
  }
});

const SCRAPS = [
  ...'{}[]",:\n\\-0 9',
  "null",
  "true",
  "1e99",
  "0.5",
  '"__proto__"',
  "[]",
  "{}",
  "\ud83c",
  "\ufeff",
  '""',
];
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ...SCRAPS)), { maxLength: 3 });

test.each(["manifest", "tags", "seeds"])("a damaged %s file is refused by name, or else can be saved again", (part) => {
  const { parse, format } = CODECS[part];
  const pieces = frozen(part).match(/"(?:\\.|[^"])*"|\w+|./gs)!;
  expect(format(parse(frozen(part), "file"))).toBe(frozen(part).replace('"version": 1', '"version": 2'));
  fc.assert(
    fc.property(edits, (changes) => {
      const damaged = changes.reduce((all, [at, cut, put]) => all.toSpliced(at % all.length, cut, put), [...pieces]);
      let value: unknown;
      try {
        value = parse(damaged.join(""), "file");
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^file[:\d]* /);
        return;
      }
      expect(format(parse(format(value), "file"))).toBe(format(value));
    }),
    fuzzing(),
  );
});
