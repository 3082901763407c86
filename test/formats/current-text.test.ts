import { cpSync, renameSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packageFile } from "../../src/package-file.js";
import { Alignment, carryTags } from "../../src/text/alignment.js";
import { serve, spanOf } from "../page/serving.js";
import { fuzzing } from "../support/fuzz.js";
import { fromJsonLines, workspace } from "../support/workspace.js";
import { tagged } from "./support.js";

/** Three PDFs and a web page, with the project and the model that release 0.1.0 made of them. */
function released() {
  const space = workspace();
  cpSync(packageFile("test/fixtures/frozen/pdf-project-1"), space.folder, { recursive: true });
  return space;
}

const LOST = /docs\/form\.pdf: .*the room tag "F2" can't be placed/;
const TAGS = [
  ["guest=Renée Vask", "room=Plum 9"],
  ["guest=Pim Sutter"],
  ["guest=Una Drell", "room=Rose 7"],
  ["guest=Ila Brenn", "room=Teal 4"],
];

test.each(["--examples project", "--examples project/tags.jsonl", "--model model.json"])(
  "a released tag is still its document's answer, or is reported: %s",
  async (source) => {
    const space = released();
    if (source.includes("examples")) renameSync(space.path("docs/accents.pdf"), space.path("docs/a.pdf"));
    const { stdout, stderr } = await space.run(`extract docs ${source} --to jsonl`);
    const certain = fromJsonLines(stdout).map(({ spans }) =>
      spans.filter(({ confidence }) => confidence === 1).map(({ label, text }) => `${label}=${text}`),
    );
    expect(certain).toEqual(TAGS);
    expect(stderr).toMatch(LOST);
  },
);

test("explain knows a released model's tag on the new text", async () => {
  const [first] = fromJsonLines(await released().output("explain docs/accents.pdf --model model.json --json"));
  expect(JSON.stringify(first)).toMatch(/"Renée Vask".*"confidence":1\b/);
});

test("the page moves a released project onto the new text, and keeps the record that lost a tag", async () => {
  const space = released();
  const server = await serve(space, "docs --project project");
  await server.running.printed(LOST);
  await expect.poll(() => fromJsonLines(space.read("project/tags.jsonl")).length, { timeout: 30_000 }).toBe(5);
  const records = fromJsonLines(space.read("project/tags.jsonl"));
  expect(records.map(tagged)).toEqual(TAGS.toSpliced(2, 0, ["guest=Pim Sutter", "room=F2"]));
  expect(records[1]).toMatchObject({ id: "docs/form.pdf", partial: true, completeFields: ["guest"] });
  expect((await server.ask("document", { index: 0 })).text).toBe(records[0].text);
});

test("a tag moves neither to another value nor to another document", () => {
  const text = "Invoice from the harbour chandlery\nNet 100\nTotal 125\nThank you for your order";
  const example = { id: "a.pdf", text, spans: [spanOf(text, "net", "100"), spanOf(text, "total", "125")] };
  const onto = (changed: string) => carryTags(example, { id: "a.pdf", text: changed }, ["net", "total"]);
  for (const total of ["1250", "135"]) {
    const { document, lost } = onto(text.replace("125", total))!;
    expect([tagged(document), document.completeFields, lost]).toEqual([["net=100"], ["net"], [example.spans[1]]]);
  }
  expect(onto(`${text}\nA second page, which only OCR could read, has the total 130`)!.document.partial).toBe(true);
  expect(onto("A letter about other things\nNet 100\nTotal 125")).toBeUndefined();
});

test("a word is found at its own place, however the lines are spaced and ordered", () => {
  const words = fc.array(fc.constantFrom("1", "10", "tea", "Total"), { minLength: 1, maxLength: 6 });
  const lines = fc.array(fc.record({ words, rank: fc.nat(), gap: fc.constantFrom(" ", "   ", "\n") }), {
    minLength: 1,
  });
  fc.assert(
    fc.property(lines, (some) => {
      const named = some.map((line, n) => ({ ...line, name: String.fromCharCode(0x3b1 + n).repeat(6) }));
      const write = (order: typeof named, isOld: boolean) => {
        let text = "";
        const places = new Map<string, { start: number; end: number }>();
        for (const { name, words, gap } of order) {
          for (const [n, word] of [name, ...words].entries()) {
            places.set(`${name}${n}`, { start: text.length, end: text.length + word.length });
            text += word + (isOld ? " " : gap);
          }
        }
        return { text, places };
      };
      const [old, now] = [
        write(named, true),
        write(
          named.toSorted((a, b) => a.rank - b.rank),
          false,
        ),
      ];
      const alignment = new Alignment(old.text, now.text);
      // Lines that end alike may trade their ends, so only each line's name is sure of its place.
      for (const [key, place] of old.places) {
        const found = alignment.place(place);
        if (key.endsWith("0")) expect(found).toEqual(now.places.get(key));
        if (found)
          expect(now.text.slice(found.start, found.end).replace(/\s/g, "")).toBe(
            old.text.slice(place.start, place.end),
          );
      }
    }),
    fuzzing(),
  );
});
