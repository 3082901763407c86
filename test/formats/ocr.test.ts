import { readdirSync, statSync } from "node:fs";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { cachedFiles, ResultCache } from "../../src/formats/files/cache.js";
import { renderPage } from "../../src/formats/pages/picture.js";
import { placementOf } from "../../src/text/boxes.js";
import { workspace } from "../support/workspace.js";
import { drawn, pdfOf } from "./binary-files.js";
import { csvRows, documentsOf } from "./support.js";

const slip = (room: string) =>
  pdfOf(
    drawn("Booking at the harbour house", "1 0 0 1 20 140") +
      drawn(`Room: ${room}`, "1 0 0 1 20 125") +
      drawn("Breakfast starts at seven", "1 0 0 1 20 110"),
  );
const photograph = async (room: string, width = 700, turn = 0) =>
  sharp(await renderPage(slip(room), "a.pdf", { page: 1, width, turn }));
const SLIP = /^Booking at the harbour house\nRoom: Teal 4\nBreakfast starts at seven\n$/;

function scannedPdf(jpeg: Buffer, more = "") {
  return pdfOf(
    `q 200 0 0 200 0 0 cm BI /W 700 /H 700 /BPC 8 /CS /RGB /F [/AHx /DCT] ID ${jpeg.toString("hex")}> EI Q\n${more}`,
  );
}

test("a picture is read whichever way it lies, and its boxes fit the page as it is drawn for people", async () => {
  const files = {
    "askew.jpg": await (await photograph("Teal 4", 800, 7)).toBuffer(),
    "dark.png": await (await photograph("Teal 4")).negate().png().toBuffer(),
    "faint-and-small.png": await (await photograph("Teal 4", 400)).linear(0.25, 170).png().toBuffer(),
    "on-its-side.jpg": await (await photograph("Teal 4", 700, 270)).withMetadata({ orientation: 3 }).toBuffer(),
    "scan.pdf": scannedPdf(await (await photograph("Teal 4", 700, 180)).toBuffer()),
  };
  for (const document of await documentsOf(files)) {
    expect([document.id, document.text]).toEqual([document.id, expect.stringMatching(SLIP)]);
    const [{ width, turn }] = document.boxes!.sizes;
    const start = document.text.indexOf("Teal");
    const { box } = placementOf(document, { start, end: start + 4 })!;
    const page = await renderPage(files[document.id], document.id, { page: 1, width: Math.round(width), turn });
    const [left, top, right, bottom] = [box.left, box.top, box.right, box.bottom].map(Math.round);
    const spread = async (shift: number) => {
      const part = await sharp(page)
        .extract({ left: left + shift, top, width: right - left, height: bottom - top })
        .toBuffer();
      return (await sharp(part).stats()).channels[0].stdev;
    };
    // The word is in its box, and the paper is empty further along its line.
    expect(await spread(0)).toBeGreaterThan(5 * (await spread(2 * (right - left))));
  }
});

test("each page of a TIFF is read; a blank one is no fault, and a stamp on a scan is read once", async () => {
  const blank = sharp({ create: { width: 700, height: 700, channels: 3, background: "white" } });
  const pages = await Promise.all(
    [await photograph("Teal 4"), blank, await photograph("Plum 9")].map((page) => page.png().toBuffer()),
  );
  const [tiff, stamped] = await documentsOf({
    "fax.TIF": await sharp(pages, { join: { animated: true } })
      .tiff({ compression: "lzw" })
      .toBuffer(),
    "stamped.pdf": scannedPdf(await (await photograph("Teal 4")).toBuffer(), drawn("Filed 0O1l", "1 0 0 1 20 30")),
  });
  expect(tiff.problem).toBeUndefined();
  expect(
    tiff.pages!.map((start, page) => /Room: (.*)/.exec(tiff.text.slice(start, tiff.pages![page + 1]))?.[1]),
  ).toEqual(["Teal 4", undefined, "Plum 9"]);
  expect(stamped.text).toMatch(/Room: Teal 4\nBreakfast starts at seven\n+Filed 0O1l\n$/);
});

test("a damaged, huge or illegible picture, and a missing language, are reported", async () => {
  const jpeg = await (await photograph("Teal 4")).toBuffer();
  const huge = Buffer.from(jpeg);
  const frame = huge.indexOf(Buffer.from([0xff, 0xc0]));
  for (const side of [5, 7]) huge.writeUInt16BE(30_000, frame + side);
  const noise = Buffer.from(Array.from({ length: 300 * 300 }, (_, n) => Math.imul(n * n, 0x9e3779b1) >>> 24));
  const documents = await documentsOf({
    "cut.jpg": jpeg.subarray(0, 200),
    "drawing.png": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "huge.jpg": huge,
    "noise.png": await sharp(noise, { raw: { width: 300, height: 300, channels: 1 } })
      .png()
      .toBuffer(),
  });
  expect(documents.map(({ problem }) => problem)).toEqual(
    [/can't be read as a picture/, /no JPEG, PNG/, /150,000,000 pixels/, /no legible text/].map((text) =>
      expect.stringMatching(text),
    ),
  );
  const problemWith = async (ocrLanguage: string) => (await documentsOf({ "a.jpg": jpeg }, { ocrLanguage }))[0].problem;
  expect(await problemWith("eng+yor")).toContain('"npm install @tesseract.js-data/yor"');
  expect(await problemWith("German")).toMatch(/no language "German".*such as deu/);
});

test("a page that is missing from a PDF is reported, and the others are read", async () => {
  const pdf = pdfOf(drawn("Room: Teal 4"), { pages: 3 }).toString("latin1").replace("11 0 obj", "99 0 obj");
  expect((await documentsOf({ "a.pdf": pdf }))[0]).toMatchObject({
    text: "Room: Teal 4\n\n\n\nRoom: Teal 4\n",
    problem: expect.stringMatching(/^On page 2: .*damaged/),
  });
});

test("what OCR reads is kept by its content, for its owner alone, until it is cleared", async () => {
  const jpeg = await (await photograph("Teal 4")).toBuffer();
  const space = workspace({ "a.jpg": jpeg, copy: jpeg, rules: "always room: Room: [<caps> <num>]" });
  const env = { GLEANERY_CACHE: space.path("cache"), GLEANERY_OCR_CACHE_MB: "1" };
  const roomIn = async (file: string) => csvRows(await space.output(`extract ${file} --rules rules`, { env }))[1][1];
  expect(await roomIn("a.jpg")).toBe("Teal 4");
  const [kept] = cachedFiles(space.path("cache"));
  const { ino, mode } = statSync(kept.path);
  if (process.platform !== "win32")
    expect([mode & 0o777, statSync(space.path("cache/ocr")).mode & 0o777]).toEqual([0o600, 0o700]);
  expect(await roomIn("copy")).toBe("Teal 4");
  expect(statSync(kept.path).ino).toBe(ino);
  expect(await space.output("cache", { env })).toMatch(/1 page read by OCR, 0\.0 MB of at most 1\.0 MB/);
  await space.output("cache --clear", { env });
  expect(readdirSync(space.path("cache"))).toEqual([]);
});

test("a full cache drops what was used longest ago", async () => {
  vi.stubEnv("GLEANERY_CACHE", workspace().folder);
  const cache = new ResultCache<number>("numbers", 100);
  vi.unstubAllEnvs();
  for (let n = 0; n < 10; n++) {
    cache.set(`${n}`, n);
    await new Promise((go) => setTimeout(go, 12));
    cache.get("0");
  }
  expect(["0", "1", "9"].map((key) => cache.get(key))).toEqual([0, undefined, 9]);
  expect(cachedFiles(cache.folder).reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThanOrEqual(100);
});
