import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { PagedText } from "../../src/formats/pages/paged-text.js";
import { Extractor, learn } from "../../src/index.js";
import { placementOf, wordBoxes } from "../../src/text/boxes.js";
import type { Document } from "../../src/text/document.js";
import { spanOf } from "../page/serving.js";
import { fuzzing } from "../support/fuzz.js";
import { workspace } from "../support/workspace.js";
import { drawn, pdfOf } from "./binary-files.js";
import { csvRows, documentsOf, fixtureBytes } from "./support.js";

const at = (text: string, x: number, y: number) => drawn(text, `1 0 0 1 ${x} ${y}`);
const linesOf = ({ text }: Document) => text.trim().replace(/ {2,}/g, " | ").split(/\n+/);
const read = async (pdf: Uint8Array) => (await documentsOf({ "a.pdf": pdf }))[0];

function boxOf(document: Document, value: string) {
  const start = document.text.indexOf(value);
  const { left, top, right, bottom } = placementOf(document, { start, end: start + value.length })!.box;
  return [left, top, right, bottom].map(Math.round);
}

describe("PDF", () => {
  test.each([
    ["upright", "", "1 0 0 1 10 120", undefined],
    ["turned by the file", "/Rotate 90", "0 1 -1 0 80 10", undefined],
    ["drawn on its side", "", "0 -1 1 0 120 190", 270],
    ["upside down", "/Rotate 180", "1 0 0 1 10 120", 180],
  ])("a word's box is where it stands on the upright page: %s", async (_, entries, matrix, turn) => {
    const document = await read(pdfOf(drawn("No: 204", matrix), { entries }));
    expect(boxOf(document, "204")).toEqual([27, 73, 42, 82]);
    expect(document.boxes!.sizes).toEqual([{ width: 200, height: 200, ...(turn && { turn }) }]);
  });

  test.each([
    [
      "a cell that runs into the next",
      at("Carriage bolt with washer", 10, 120) + at("GC-1", 95, 120),
      "Carriage bolt with washer | GC-1",
    ],
    ["an accent drawn before its letter", "BT /A 9 Tf 10 120 Td [(Ren) -110 (\\302) 443 (ee)] TJ ET", "Renée"],
    ["an accent drawn after its letter", "BT /A 9 Tf 10 120 Td [(Zoe) 443 (\\310) -110 (s)] TJ ET", "Zoës"],
    ["bold made by drawing twice", at("Total", 10, 120) + at("Total", 10.3, 120), "Total"],
    ["text beyond the edge of the page", at("Total", 10, 120) + at("Draft", 210, 120), "Total"],
    ["a word drawn in pieces", at("To", 10, 120) + at("tal", 20.5, 120), "Total"],
    ["raised cents", `${at("$27", 10, 120)}BT /A 5 Tf 25 123 Td (95) Tj ET`, "$27⁹⁵"],
    ["a raised ending", `${at("5", 10, 120)}BT /A 5 Tf 15 123 Td (th) Tj ET`, "5th"],
    [
      "letters set wide apart",
      `BT /A 9 Tf 10 120 Td [(N) -300 (O) -300 (1) -300 (2)] TJ ET ${at("a b", 10, 20)}`,
      "NO12",
    ],
    ["a cell close to the one before", at("Left at the door", 10, 120) + at("2", 76, 120), "Left at the door | 2"],
    ["a value drawn long after its caption", at("No:", 10, 120) + at("x", 10, 20) + at("204", 60, 121), "No: | 204"],
  ])("%s", async (_, content, line) => {
    expect(linesOf(await read(pdfOf(content)))[0]).toBe(line);
  });

  test("addresses side by side are read in turn, but a table's wrapped cells stay in their rows", async () => {
    const block = (x: number, y: number, ...lines: string[]) =>
      lines.map((text, n) => at(text, x, y - 11 * n)).join("");
    const content =
      block(5, 180, "Ila Brenn and Co", "4 Quay Lane West") +
      block(100, 180, "Oro Vask and Son", "9 Mill Road East") +
      block(5, 120, "Apron of blue", "and red cloth") +
      block(80, 120, "Left at the", "back door on time") +
      at("12.40", 170, 120);
    expect(linesOf(await read(pdfOf(content)))).toEqual([
      ...["Ila Brenn and Co", "4 Quay Lane West", "Oro Vask and Son", "9 Mill Road East"],
      ...["Apron of blue | Left at the | 12.40", "and red cloth | back door on time"],
    ]);
  });

  test("a form reads as the page shows it, without its passwords and hidden fields", async () => {
    const field = (entries: string, x: number, y: number, width = 10) =>
      `<</Subtype/Widget/T(f${x}${y})${entries}/Rect[${x} ${y - 2} ${x + width} ${y + 8}]>>`;
    const tick = (state: string, x: number) => field(`/FT/Btn/V/${state}/AS/${state}/AP<</N<</Yes 3 0 R>>>>`, x, 140);
    const annotations = [
      field("/FT/Ch/Ff 131072/V(TL)/Opt[[(PL)(Plum)][(TL)(Teal)]]", 60, 160, 80),
      tick("Off", 60) + tick("Yes", 110),
      field("/FT/Tx/Ff 8192/V(1234)", 60, 120, 80),
      field("/FT/Tx/F 2/V(unseen)", 60, 100, 80),
    ].join("");
    const content =
      at("Room:", 10, 160) + at("Pets:", 10, 140) + at("Yes", 73, 140) + at("No", 123, 140) + at("PIN:", 10, 120);
    const document = await read(pdfOf(content, { annotations, catalog: "/AcroForm<</Fields[]>>" }));
    expect(linesOf(document)).toEqual(["Room: | Teal", "Pets: | ☐ Yes | ☒ No", "PIN:"]);
  });

  test("an XFA form is reported, and its note is not taken for its text", async () => {
    const catalog = "/NeedsRendering true/AcroForm<</Fields[]/XFA 3 0 R>>";
    expect(await read(pdfOf(drawn("Please wait"), { catalog }))).toMatchObject({
      text: "",
      problem: expect.stringMatching(/XFA form.*print it/),
    });
  });

  test("a locked file opens with the option or the variable, beside files that need no password", async () => {
    const files = { "a.pdf": fixtureBytes("locked.pdf"), "b.pdf": pdfOf(drawn("No. 7")) };
    const space = workspace({ ...files, rules: "always number: No . [<num>]" });
    const output = await space.output([
      "extract",
      "a.pdf",
      "b.pdf",
      "--rules",
      "rules",
      "--password",
      "open sesame",
      "--jobs",
      "2",
    ]);
    expect(csvRows(output).map(([, number]) => number)).toEqual(["number", "5157", "7"]);
    expect((await documentsOf(files))[0].problem).toMatch(/locked with a password.*GLEANERY_PASSWORD/);
    expect((await documentsOf(files, { password: "guess" }))[0].problem).toMatch(/does not open/);
    vi.stubEnv("GLEANERY_PASSWORD", "open sesame");
    expect((await documentsOf(files).finally(vi.unstubAllEnvs))[0].text).toContain("No. 5157");
  });
});

describe("rows from boxes", () => {
  const hocr = (lines: [text: string, x: number, y: number][]) =>
    `<div class='ocr_page' title='image "a.png"; bbox 0 0 1200 900'>${lines
      .map(
        ([text, x, y]) =>
          `<span class='ocr_line' title='bbox ${x} ${y} ${x + 10 * text.length} ${y + 20}'>${text}</span>`,
      )
      .join("\n")}</div>`;

  test("hOCR gives pages, boxes and each word's legibility", async () => {
    const word = (text: string, x: number, sure: number) =>
      `<span class="ocrx_word" title="bbox ${x} 10 ${x + 40} 30; x_wconf ${sure}"><strong>${text}</strong></span>`;
    const page = `<div class="ocr_page" title="bbox 0 0 500 700"><span class="ocr_line" title="bbox 10 10 100 30">${word("R&amp;D", 10, 96)} ${word("4.50", 60, 41)}</span></div>`;
    const [document] = await documentsOf({ "a.hocr": `<html><head><title>Scan</title></head><body>${page}${page}` });
    expect(document.text).toBe("R&D 4.50\n\nR&D 4.50\n");
    expect(placementOf(document, { start: 14, end: 18 })).toEqual({
      page: 2,
      box: { left: 60, top: 10, right: 100, bottom: 30 },
      legibility: 0.41,
    });
    expect((await documentsOf({ "a.hocr": "<p>Hello</p>" }))[0].problem).toMatch(/no words with boxes/);
  });

  test("a word that OCR doubts lowers its value's confidence", async () => {
    const slip = (room: string, sure = 95) =>
      hocr([
        ["Room:", 40, 50],
        [room, 200, 50],
        ["Paid in full", 40, 90],
      ]).replace(`'>${room}`, `; x_wconf ${sure}'>${room}`);
    const [a, b, clear, blurred] = await documentsOf({
      "1.hocr": slip("Teal"),
      "2.hocr": slip("Plum"),
      "3.hocr": slip("Fern"),
      "4.hocr": slip("Fern", 20),
    });
    const tagged = [a, b].map((each) => ({
      ...each,
      spans: [spanOf(each.text, "room", /Teal|Plum/.exec(each.text)![0])],
    }));
    const extractor = new Extractor(learn(tagged, []));
    const [[sure], [doubted]] = [clear, blurred].map((document) => extractor.extract(document));
    expect([sure.text, doubted.text]).toEqual(["Fern", "Fern"]);
    expect(doubted.confidence).toBeCloseTo(sure.confidence / 2);
  });

  test.each([-0.04, 0, 0.04])("the cells of a receipt photographed at a slope of %f join their rows", async (slope) => {
    const rows = [
      ["Tea", "2", "3.00"],
      ["Plum cake", "1", "4.25"],
      ["Soup", "3", "9.00"],
      ["Total", "", "16.25"],
    ];
    const cells = [40, 250, 450].flatMap((x, column) =>
      rows.map((row, line): [string, number, number] => [row[column], x, Math.round(100 + 34 * line + slope * x)]),
    );
    expect(linesOf((await documentsOf({ "a.hocr": hocr(cells) }))[0])).toEqual(
      rows.map((row) => row.filter(Boolean).join(" | ")),
    );
  });

  test("columns of prose that come line by line across the page are read one after the other", async () => {
    const left = [
      "The north quay closes on",
      "the first of May, and the",
      "ferry will then leave from",
      "the dock by the market.",
    ];
    const right = [
      "Skippers are asked to keep",
      "the channel clear while the",
      "crane is at work, and to",
      "wait for the green light.",
    ];
    const lines = left.flatMap((text, line): [string, number, number][] => [
      [text, 40, 100 + 26 * line],
      [right[line], 400, 100 + 26 * line],
    ]);
    const title = "News from the harbour master's office for this spring";
    const [document] = await documentsOf({
      "a.hocr": hocr([[title, 40, 50], ...lines, ["Berth:", 40, 300], ["Teal 4", 400, 300]]),
    });
    expect(linesOf(document)).toEqual([title, ...left, ...right, "Berth: | Teal 4"]);
  });

  test("wherever words stand, each is in the text once, with its own box", () => {
    const place = fc.integer({ min: 0, max: 300 });
    const word = fc.record({
      left: place,
      top: place,
      size: fc.integer({ min: 0, max: 30 }),
      angle: fc.constantFrom(0, 0, 0, 45, 90),
      isFilledIn: fc.boolean(),
    });
    fc.assert(
      fc.property(fc.array(word, { maxLength: 60, size: "max" }), fc.boolean(), (some, isScanned) => {
        const words = some.map((each, n) => ({
          ...each,
          text: `w${n}`,
          right: each.left + 2 * each.size,
          bottom: each.top + each.size,
        }));
        const paged = new PagedText("a");
        for (const index of [1, 0]) paged.set(index, { width: 400, height: 400, words, isScanned });
        const { text, boxes } = paged.document();
        const found = wordBoxes(boxes!).map(({ start, end, left, top }) => `${text.slice(start, end)} ${left} ${top}`);
        expect(found.sort()).toEqual(
          [...words, ...words].map(({ text, left, top }) => `${text} ${left} ${top}`).sort(),
        );
        expect(text.match(/\S+/g) ?? []).toHaveLength(found.length);
      }),
      fuzzing(),
    );
  });
});
