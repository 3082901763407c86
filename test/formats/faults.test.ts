import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { CLI, toJsonLines, workspace } from "../support/workspace.js";
import { documentsOf } from "./support.js";

const isUnix = process.platform !== "win32";
const FILES = {
  "d/a.txt": "Room: Teal 4",
  "d/more.csv": "id,text\nb,Room: Plum 9\n",
  rules: "always room: Room: [<caps> <num>]",
};

test.each(["d/more.csv -o ./d/more.csv", "d -o d/more.csv", "d -o d/a.txt", "d -o rules"])(
  "extract %s is refused: the output is an input",
  async (call) => {
    const folder = workspace(FILES);
    expect(await folder.run(`extract ${call} --rules rules`)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/also an input/),
    });
    for (const [name, content] of Object.entries(FILES)) expect(folder.read(name)).toBe(content);
  },
);

test("a failed run leaves an older output as it was, and nothing beside it", async () => {
  const folder = workspace({ ...FILES, "odd.csv": "a,b\n1,2\n", "out/table.csv": "Old" });
  expect((await folder.run("extract d odd.csv --rules rules -o out/table.csv")).code).toBe(1);
  expect([readdirSync(folder.path("out")), folder.read("out/table.csv")]).toEqual([["table.csv"], "Old"]);
});

test.runIf(isUnix)("running out of room is explained, and harms no older output", () => {
  const many = toJsonLines(Array.from({ length: 5000 }, () => ({ text: "Room: Teal 4" })));
  const folder = workspace({ ...FILES, "many.jsonl": many, "out/table.csv": "Old" });
  const script = 'ulimit -f 8; exec "$0" "$1" extract many.jsonl --rules rules -o out/table.csv';
  const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, CLI], {
    cwd: folder.folder,
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^error: out\/table\.csv: The file would be larger[^\n]*\n$/),
  ]);
  expect([readdirSync(folder.path("out")), folder.read("out/table.csv")]).toEqual([["table.csv"], "Old"]);
});

test.runIf(existsSync("/dev/full"))("a full disk is explained, and a device is never replaced", async () => {
  const folder = workspace(FILES);
  expect(await folder.run("extract d --rules rules -o /dev/full")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no room left/),
  });
  expect(statSync("/dev/full").isCharacterDevice()).toBe(true);
});

test.runIf(isUnix)("a read-only folder is refused before any work", () => {
  const folder = workspace({ ...FILES, "out/table.csv": "Old" });
  chmodSync(folder.folder, 0o755);
  chmodSync(folder.path("out"), 0o555);
  // Permissions don't bind root, so the check runs as another user once its code is loaded.
  const script = `const { checkOutput } = await import(process.argv[1]);
    if (process.getuid() === 0) process.setuid(65534);
    await checkOutput("out/new.csv", ["d"]).catch((error) => console.log(error.message));`;
  const inputs = new URL("../../src/formats/documents/inputs.ts", import.meta.url).href;
  const call = ["--import", import.meta.resolve("tsx"), "--input-type=module", "-e", script, inputs];
  const { stdout } = spawnSync(process.execPath, call, { cwd: folder.folder, encoding: "utf8" });
  chmodSync(folder.path("out"), 0o755);
  expect(stdout).toMatch(/^out\/new\.csv: Permission is denied/);
});

test.runIf(isUnix)("an output keeps its link and its permissions, and a circle of links ends", async () => {
  const folder = workspace({ ...FILES, "private.csv": "Old" });
  chmodSync(folder.path("private.csv"), 0o600);
  symlinkSync("private.csv", folder.path("link.csv"));
  symlinkSync(".", folder.path("d/again"));
  await folder.output("extract d --rules rules -o link.csv --no-check");
  expect(folder.read("private.csv")).toBe("\ufeffid,room\nd/a.txt,Teal 4\nb,Plum 9\n");
  expect([
    lstatSync(folder.path("link.csv")).isSymbolicLink(),
    statSync(folder.path("private.csv")).mode & 0o777,
  ]).toEqual([true, 0o600]);
});

test.each(["pdf", "docx", "xlsx", "parquet", "json", "mbox", "eml", "txt.gz"])(
  "a damaged .%s file is one unreadable document",
  async (ending) => {
    const content = ending === "txt.gz" ? gzipSync("Some text").subarray(0, 14) : "not what it should be";
    expect(await documentsOf({ [`a.${ending}`]: content })).toEqual([
      { id: `a.${ending}`, text: "", unreadable: true, problem: expect.any(String) },
    ]);
  },
);

test("columns and fields may be called __proto__ or constructor", async () => {
  const folder = workspace({
    "a.csv": "id,text,__proto__\na,Room: Teal 4,kept\n",
    "t.csv": "id,constructor\na,Teal 4\n",
  });
  expect(
    await folder.output("extract a.csv --examples t.csv --keep-columns all --rows records --to jsonl --no-check"),
  ).toBe('{"id":"a","constructor":"Teal 4","__proto__":"kept"}\n');
});
