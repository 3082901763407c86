import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { parseTaggedLines, readExamples, readSeeds } from "../../src/formats/index.js";
import { toJsonLines, workspace } from "../support/workspace.js";
import { examplesOf, tagged } from "./support.js";

describe("inline tags", () => {
  test("a name is a tag only if it is opened and closed somewhere; tags may nest", async () => {
    const { documents, tagNames } = await examplesOf({
      "a.txt": "<<id>7</id>> <b> <ila@example.org> <venue><city>Elsby</city> Hall</venue>",
    });
    expect(documents[0].text).toBe("<7> <b> <ila@example.org> Elsby Hall");
    expect(tagged(documents[0])).toEqual(["id=7", "venue=Elsby Hall", "city=Elsby"]);
    expect(tagNames).toEqual(["city", "id", "venue"]);
  });

  test("tags left out of the fields are removed, even where they cross", async () => {
    const { documents, tagNames } = await examplesOf({ a: "<s>Hi <who>Ila</s> Brenn</who>" }, { fields: ["who"] });
    expect(documents).toEqual([{ id: "a", text: "Hi Ila Brenn", spans: [{ start: 3, end: 12, label: "who" }] }]);
    expect(tagNames).toEqual(["s", "who"]);
  });

  test("one folder holds both: an example's tags win in its own row, and other examples get none", async () => {
    const folder = workspace({
      "d/a.txt": "Room: <room>Teal 4</room>\nRoom: None 0",
      "d/b.txt": "Room: Plum 9\n",
      "d/c.txt": "Room: Rose 2\n",
      "more.txt": "Room: <room>Sage 1</room>\n",
    });
    const table = "id,room\nd/a.txt,Teal 4\nd/b.txt,Plum 9\nd/c.txt,Rose 2\n";
    expect(
      await folder.output("extract d --examples d/a.txt --examples more.txt --min-confidence 0.1 --no-check"),
    ).toBe(table);
  });

  test("a folder that is mostly untagged, given as both, is not taken as proof that there are no values", async () => {
    const { folder } = workspace({ a: "<x>1</x>", b: "2", c: "3" });
    expect((await readExamples([folder], { documents: [folder] })).documents).toHaveLength(1);
    expect((await readExamples([folder])).documents).toHaveLength(3);
  });

  test("with --lines, each line is an example", async () => {
    const { documents } = await examplesOf({ "a.log": "user <who>ila</who>\nuser <who>oro</who>\n" }, { lines: true });
    expect(documents.map(({ id, text }) => `${id} ${text}`)).toEqual(["a.log:1 user ila", "a.log:2 user oro"]);
  });
});

const line = (spans: unknown, more = {}) => toJsonLines([{ id: "a", text: "Hi Ila", spans, ...more }]);
const ILA = { start: 3, end: 6, label: "who" };

test.each([
  [{ a: "<x>1</x>\n\n<x>2" }, /a:3: <x> is never closed\. Add <\/x>/],
  [{ a: "Hi\n<x>2" }, /a:2: <x> is never closed/],
  [{ a: "<x>1</x>\n2</x>" }, /a:2: <\/x> closes a tag that was never opened/],
  [{ a: "<x>1\n<y>2</x></y>" }, /a:2: <\/x> crosses <y>.*options.fields/],
  [{ a: "<x>".repeat(600) + "</x>".repeat(600) }, /nested more than 500 deep/],
  [{ a: "Nothing here" }, /no tags in the examples\. Mark each value/],
  [{ "a.jsonl": `${line([ILA])}{"id": "b",\n` }, /a\.jsonl:2: This is not valid JSON/],
  [{ "a.jsonl": line([{ ...ILA, end: 7 }]) }, /a\.jsonl:1: The who span 3–7 lies outside its text/],
  [{ "a.jsonl": line([{ ...ILA, start: "3" }]) }, /a\.jsonl:1: .*whole numbers/],
  [{ "a.jsonl": line([ILA], { text: undefined }) }, /options.withText/],
  [{ "a.jsonl": line([ILA]) + line([]) }, /a\.jsonl:2: The id "a" is also that of the example at .*a\.jsonl:1/],
  [{ "a.json": '[\n{"text": "a"},\n{"text": NaN}\n]' }, /a\.json:3: This is not valid JSON/],
  [{ "a.ann": "T1\tx 0 1\ta" }, /a\.ann: Its text is missing/],
  [{ "a.txt": "a", "a.ann": "R1\tof Arg1:T1\nT1\tx one two" }, /a\.ann:2: .*not an annotation/],
  [{ "a.conll": "Hi O\nIla who\n" }, /a\.conll:2: .*not a token with a tag/],
])("bad examples name the place, the cause and the fix: %#", async (files, message) => {
  await expect(examplesOf(files)).rejects.toThrow(message);
});

test("lines that are read to be saved again are never skipped", () => {
  expect(parseTaggedLines(line([ILA]), "f")).toEqual([{ id: "a", text: "Hi Ila", spans: [ILA] }]);
  expect(() => parseTaggedLines(line([ILA]) + line(undefined), "f")).toThrow(/^f:2: .*without "spans"/);
  expect(() => parseTaggedLines(line([{ ...ILA, text: "Oro" }]), "f")).toThrow(/^f:1: .*"Oro"/);
});

test("an unknown field is refused with the known ones", async () => {
  await expect(examplesOf({ a: "<who>Ila</who>" }, { fields: ["whom"] })).rejects.toThrow(
    /no field "whom".*among: who/,
  );
});

test("our JSON Lines are fully tagged unless they, or the user, say otherwise", async () => {
  const files = {
    "a.jsonl": line([ILA]) + line([], { id: "b" }) + line([], { id: "c", partial: true, rejected: [ILA] }),
  };
  const { documents } = await examplesOf(files);
  expect(documents.map(({ partial, rejected }) => [partial, rejected])).toEqual([
    [undefined, undefined],
    [undefined, undefined],
    [true, [ILA]],
  ]);
  expect((await examplesOf(files, { partial: true })).documents.every(({ partial }) => partial)).toBe(true);
});

describe("other tools", () => {
  const text = "🎉🎉 Gala at Orvel Hall today";
  const value = { start: 11, end: 21, text: "Orvel Hall", labels: ["place"] };
  const task = (annotations: unknown[], data: object = { text }) => ({ id: 1, data, annotations });
  const result = [{ type: "labels", value }];

  test.each([
    ["doccano", { "a.jsonl": toJsonLines([{ text, label: [[13, 23, "place"]] }]) }, /Assumed utf-16.*options.offsets/],
    [
      "doccano counting graphemes",
      { "a.jsonl": toJsonLines([{ text, label: [[11, 21, "place"]] }]) },
      /Assumed graphemes.*options.offsets/,
    ],
    [
      "doccano's zip",
      {
        "a.zip": zipSync({
          "all.jsonl": Buffer.from(
            toJsonLines([{ text, entities: [{ start_offset: 13, end_offset: 23, label: "place" }] }]),
          ),
        }),
      },
      /utf-16/,
    ],
    ["Label Studio", { "a.json": JSON.stringify([task([{ result }], { story: text })]) }, /^$/],
    [
      "Label Studio's JSON-MIN",
      { "a.json": JSON.stringify([{ id: 1, text, ner: [value], annotation_id: 1 }], null, 1) },
      /^$/,
    ],
    [
      "Prodigy",
      { export: toJsonLines([{ text, spans: [{ start: 11, end: 21, label: "place" }], answer: "accept" }]) },
      /^$/,
    ],
    ["brat", { "a.txt": text, "a.ann": "T1\tplace 11 21\tOrvel Hall\n" }, /^$/],
  ])("an emoji before a value doesn't shift it: %s", async (_, files, notice) => {
    const { documents, warnings } = await examplesOf(files);
    expect(documents.map(tagged)).toEqual([["place=Orvel Hall"]]);
    expect(warnings.join()).toMatch(notice);
  });

  test("the user's choice of unit is obeyed", async () => {
    const { documents, warnings } = await examplesOf(
      { "a.jsonl": toJsonLines([{ text, label: [[11, 21, "place"]] }]) },
      { offsets: "utf-16" },
    );
    expect([tagged(documents[0]), warnings]).toEqual([["place=t Orvel Ha"], []]);
  });

  const windows = "Host: Ila Brenn\r\nRoom: Teal 4\r\nTime: noon";

  test("brat's offsets may count a Windows line end as one or two; a tag that fits neither is not learned", async () => {
    const read = (offsets: string) =>
      examplesOf({ "a.txt": windows, "a.ann": `T1\thost 6 15\tIla Brenn\r\nT2\troom ${offsets}\tTeal 4\r\n` });
    const [two, one, wrong] = [await read("23 29"), await read("22 28"), await read("2 8")];
    expect([tagged(two.documents[0])[1], two.warnings]).toEqual(["room=Teal 4", []]);
    expect([tagged(one.documents[0])[1], one.warnings]).toEqual([
      "room=Teal 4",
      [expect.stringMatching(/^a\.ann:2: .*CRLF/)],
    ]);
    expect(wrong.documents[0]).toMatchObject({ spans: [{ label: "host" }], partial: true, completeFields: ["host"] });
    expect(wrong.warnings).toEqual([expect.stringMatching(/^a\.ann:2: The room tag is skipped/)]);
  });

  test("patterns learned from Windows line ends fit a text with others", async () => {
    const folder = workspace({
      "t/a.txt": windows,
      "t/a.ann": "T1\troom 23 29\tTeal 4\n",
      "b.txt": "Host: Oro Vask\nRoom: Plum 9\nTime: noon",
    });
    expect(await folder.output("extract b.txt --examples t --no-check")).toBe("id,room\nb.txt,Plum 9\n");
  });

  test("brat's fragments are one value across a line end, and are skipped across other words", async () => {
    const { documents, warnings } = await examplesOf({
      "a.txt": "Ship to: 4 Quill Lane\nTarnwick",
      "a.ann": "T1\taddress 9 21;22 30\t4 Quill Lane Tarnwick\nT2\tverb 0 4;9 10\tShip 4\n#1\tAnnotatorNotes T1\tok\n",
    });
    expect(tagged(documents[0])).toEqual(["address=4 Quill Lane\nTarnwick"]);
    expect(warnings).toEqual([expect.stringMatching(/^a\.ann:2: .*fragments/)]);
  });

  test("an imported document without tags is unknown, unless the user says that it is complete", async () => {
    const files = {
      "a.jsonl": toJsonLines([
        { text: "Hi Ila", label: [[3, 6, "who"]] },
        { text: "Hi Oro", label: [] },
      ]),
    };
    expect((await examplesOf(files)).documents.map(({ partial }) => partial)).toEqual([undefined, true]);
    expect((await examplesOf(files, { complete: true })).documents.map(({ partial }) => partial)).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("Label Studio's cancelled annotations and predictions are no tags, and other projects are refused by name", async () => {
    const tasks = [
      task([{ result }, { result: [], was_cancelled: true }]),
      { ...task([]), id: 2, predictions: [{ result }] },
    ];
    const { documents, warnings } = await examplesOf({ "a.json": JSON.stringify(tasks) });
    expect(documents.map(tagged)).toEqual([["place=Orvel Hall"]]);
    expect(warnings).toEqual([expect.stringMatching(/no finished annotation/)]);
    const pictures = JSON.stringify(task([{ result: [{ type: "rectanglelabels" }] }]));
    await expect(examplesOf({ "a.json": pictures })).rejects.toThrow(/rectanglelabels, and no spans of text/);
  });

  test("Prodigy's yes-or-no answers judge only the span shown", async () => {
    const answer = (start: number, end: number, verdict: string) => ({
      text: "Hi Ila",
      spans: [{ start, end, label: "who" }],
      answer: verdict,
      _view_id: "ner",
    });
    const { documents } = await examplesOf({
      "a.jsonl": toJsonLines([answer(3, 6, "accept"), answer(0, 2, "reject"), answer(0, 6, "ignore")]),
    });
    expect(documents).toEqual([
      { id: "a.jsonl:1", text: "Hi Ila", spans: [ILA], partial: true, rejected: [{ start: 0, end: 2, label: "who" }] },
    ]);
  });

  test.each([
    ["BIO", "B-who I-who B-who O B-at"],
    ["IOB1", "I-who I-who B-who O I-at"],
    ["BIOES", "B-who E-who S-who O S-at"],
    ["BILUO", "B-who L-who U-who O U-at"],
  ])("CoNLL in %s is recognised by its content", async (_, tags) => {
    const rows = ["Ila", "Brenn", "Oro", "#", "Elsby"].map(
      (token, index) => `${token}\tX\t${tags.split(" ")[index]}\r\n`,
    );
    const { documents } = await examplesOf({ "train.txt": rows.join("") });
    expect(documents[0].text).toBe("Ila Brenn Oro # Elsby");
    expect(tagged(documents[0])).toEqual(["who=Ila Brenn", "who=Oro", "at=Elsby"]);
  });

  test("parserator's tokens are joined into values, without the file's indents", async () => {
    const xml =
      "<All>\n <One>\n  <Road>Fen</Road>\n  <Road>&amp; Quill</Road>\n  ,\n  <Town>Elsby</Town>\n </One>\n <One><Town>Morlow</Town></One>\n</All>";
    const { documents } = await examplesOf({ "a.xml": xml });
    expect(documents.map(({ id, text }) => `${id} ${text}`)).toEqual(["a.xml:2 Fen & Quill, Elsby", "a.xml:8 Morlow"]);
    expect(tagged(documents[0])).toEqual(["Road=Fen & Quill", "Town=Elsby"]);
  });
});

describe("topic seeds", () => {
  const seedsOf = async (files: Record<string, string>, input: string) => {
    const folder = workspace(files);
    return (await readSeeds([folder.path(input)])).map(({ text, labels }) => `${labels.join("+")}: ${text}`);
  };

  test.each([
    [
      {
        "s.jsonl": toJsonLines([
          { id: "a", text: "Sold", labels: ["deal", "oil"] },
          { id: "b", text: "Won", labels: ["sport"] },
        ]),
      },
      "s.jsonl",
    ],
    [{ "s.csv": "Text;Topic\nSold;deal | oil\nUnsorted;\nWon;sport\n" }, "s.csv"],
    [{ "s.csv": 'file,topics\na.txt,"deal, oil"\nb.txt,sport\n', "a.txt": "Sold", "b.txt": "Won" }, "s.csv"],
  ])("are read from records: %#", async (files, input) => {
    expect(await seedsOf(files, input)).toEqual(["deal+oil: Sold", "sport: Won"]);
  });

  test("are read from a folder for each topic", async () => {
    const files = { "s/README.md": "About", "s/deal/2026/a.txt": "Sold", "s/sport/b.txt": "Won" };
    expect(await seedsOf(files, "s")).toEqual(["deal: Sold", "sport: Won"]);
    await expect(seedsOf({ ...files, "s/oil/.keep": "" }, "s")).rejects.toThrow(/topic oil has no seeds/);
    await expect(seedsOf({ "s.jsonl": '{"text":"Sold"}' }, "s.jsonl")).rejects.toThrow(/No document here has a topic/);
  });
});
