import { expect, test } from "vitest";
import { FILE_LIMITS } from "../../src/formats/files/limits.js";
import { toJsonLines, workspace } from "../support/workspace.js";
import { documentsOf, examplesOf, tagged } from "./support.js";

const green = (text: string) => `\u001b[1;32m${text}\u001b[0m`;
const rules = "always room: Room: [<caps> <num>]";

test.each([{}, { lines: true }])("colour codes are no part of a log or its examples, with %o", async (options) => {
  const documents = await documentsOf({ "a.log": `by ${green("ila")}\u001b[K` }, options);
  expect(documents.map(({ text }) => text)).toEqual(["by ila"]);
  const examples = await examplesOf({ "a.log": `${green("by")} <user>${green("ila")}</user>` }, options);
  expect(examples.documents.map((example) => [example.text, tagged(example)])).toEqual([["by ila", ["user=ila"]]]);
});

test("a log that is read whole gets a hint", async () => {
  const folder = workspace({ "a.log": "Room: Teal 4\n", rules });
  expect((await folder.run("extract a.log --rules rules")).stderr).toContain("add --lines");
  expect((await folder.run("extract a.log --rules rules --lines")).stderr).not.toContain("add --lines");
});

test("a token past the limit is refused, while one at the limit and a longer blob are read", async () => {
  const limit = FILE_LIMITS.tokenCharacters;
  const documents = await documentsOf({
    "a.txt": `See ${"7".repeat(limit + 20_000)} here`,
    "b.txt": "x".repeat(limit).concat(" and more"),
    "c.txt": "QUJD9w".repeat(limit / 5),
  });
  expect(documents.map(({ problem }) => problem)).toEqual([
    expect.stringContaining("limit of 10,000,000 characters"),
    undefined,
    undefined,
  ]);
}, 60_000);

test("an id in a message can't command the terminal", async () => {
  const examples = toJsonLines([
    { id: "a\u001b[2J", text: "Teal", spans: [{ start: 0, end: 4, label: "room\u001b[2J" }] },
  ]);
  const { stderr } = await workspace({ "a.txt": "Teal", "t.jsonl": examples }).run("extract a.txt --examples t.jsonl");
  expect(stderr).toContain("[2J");
  expect(stderr).not.toContain("\u001b");
});

test("fields and words may be named __proto__ and constructor", async () => {
  const line = (user: string, host: string) => `sign-in by ${user} from ${host}\n`;
  const folder = workspace({
    "a.log": line("constructor", "teal"),
    "tagged.log": ["ila", "__proto__", "maren"]
      .map((user) => line(`<__proto__>${user}</__proto__>`, "<constructor>teal</constructor>"))
      .join(""),
  });
  await folder.output("learn a.log --examples tagged.log --lines -o model.json");
  const table = await folder.output("extract a.log --model model.json --lines --no-check");
  expect(table.trim().split(/\r?\n/)).toEqual(["id,__proto__,constructor", "a.log:1,constructor,teal"]);
}, 60_000);
