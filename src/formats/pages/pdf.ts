// PDFs and pictures as documents: each page by its own text, or else by OCR.

import type { Box, PageSize } from "../../text/document.js";
import { InputError, option } from "../../text/input-error.js";
import { type Decoder, isPicture, type SourceDocument } from "../documents/source.js";
import { FILE_LIMITS, tooSlow } from "../files/limits.js";
import type { OcrPage } from "../ocr/recognise.js";
import { type Page, PagedText } from "./paged-text.js";
import { type ReadPage, readPage } from "./pdf-page.js";
import { CONVERT_FIX, damaged, type Pdf, withPage, withPdf } from "./pdfium.js";

const RESCAN_FIX = `If it has any, scan it more clearly, or give its language with ${option("ocrLanguage")}.`;
const NO_PAGE: Page = { width: 1, height: 1, words: [] };
// PDFium's numbers for forms that are described in XML, wholly or in part.
const [XFA_ONLY, XFA_TOO] = [2, 3];

/** `page 2`, or `pages 2, 5–7`. */
function pageList(numbers: readonly number[]): string {
  const all = new Set(numbers);
  const part = (number: number): string =>
    !all.has(number - 1) ? `, ${number}` : all.has(number + 1) ? "" : `–${number}`;
  return `${numbers.length === 1 ? "page" : "pages"}${numbers.map(part).join("").slice(1)}`;
}

/** Why pages could not be read, or not all of them: for each page, counted from 0, an error, or that it is illegible. */
type Faults = Map<number, InputError | "illegible">;

function finished(text: PagedText, id: string, faults: Faults): SourceDocument {
  const inOrder = [...faults].sort((a, b) => a[0] - b[0]);
  if (!text.hasWords) {
    const error = inOrder.find(([, fault]) => fault !== "illegible")?.[1];
    throw error ?? new InputError("no-text", { file: id, problem: "OCR found no legible text.", fix: RESCAN_FIX });
  }
  const pagesWith = new Map<string, number[]>();
  for (const [index, fault] of inOrder) {
    const message = fault === "illegible" ? "" : `${fault.fault.problem} ${fault.fault.fix}`;
    if (!pagesWith.get(message)?.push(index + 1)) pagesWith.set(message, [index + 1]);
  }
  const problems = Array.from(pagesWith, ([message, pages]) =>
    message ? `On ${pageList(pages)}: ${message}` : `OCR found no legible text on ${pageList(pages)}. ${RESCAN_FIX}`,
  );
  return { ...text.document(), ...(problems.length > 0 && { problem: problems.join(" ") }) };
}

/** A page that OCR fails on costs the document none of its other pages. */
async function noted(reading: Promise<OcrPage>, index: number, faults: Faults): Promise<Page> {
  try {
    const page = await reading;
    if (page.isIllegible) faults.set(index, "illegible");
    return page;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    faults.set(index, error);
    return NO_PAGE;
  }
}

/** Where a box comes to lie when its page, of size `from`, is turned about its centre and so gets the size of `to`. */
function turnedBox(box: Box, from: PageSize, to: PageSize, degrees: number): Box {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const [x, y] = [(box.left + box.right - from.width) / 2, (box.top + box.bottom - from.height) / 2];
  const [across, down] = [to.width / 2 + x * cos - y * sin, to.height / 2 + x * sin + y * cos];
  const halves = [(box.right - box.left) / 2, (box.bottom - box.top) / 2];
  const [wide, high] = (Math.abs(sin) > Math.abs(cos) ? halves.reverse() : halves) as [number, number];
  return { left: across - wide, top: down - high, right: across + wide, bottom: down + high };
}

/** A scan's own words, such as a stamp or what was typed onto it, are exact, and so replace what OCR made of them. */
function withOcr(own: ReadPage, scan: Page): Page {
  if (scan.words.length === 0) return own;
  const turn = (scan.turn ?? 0) - (own.turn ?? 0);
  const exact = own.words
    .filter(({ isFilledIn }) => isFilledIn || own.lacks === "text")
    .map((word) => ({
      ...word,
      ...turnedBox(word, own, scan, turn),
      angle: word.isFilledIn ? 0 : ((word.angle ?? 0) + 90 * Math.round(turn / 90) + 360) % 360,
      isFilledIn: true,
    }));
  const seen = scan.words.filter(({ left, top, right, bottom }) => {
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    return !exact.some((box) => x > box.left - 2 && x < box.right + 2 && y > box.top - 2 && y < box.bottom + 2);
  });
  return { ...scan, words: [...seen, ...exact] };
}

/** A form that only Adobe's programs can lay out has, as its page, a note that says so. */
function checkIsNotXfa(pdf: Pdf): void {
  const { api } = pdf.engine;
  const type = api.FPDF_GetFormType(pdf.document);
  const isOnlyNote = (): boolean =>
    api.FPDF_GetPageCount(pdf.document) === 1 && withPage(pdf, 0, ({ page }) => api.FPDFPage_GetAnnotCount(page)) === 0;
  if (type !== XFA_ONLY && !(type === XFA_TOO && isOnlyNote())) return;
  const problem = "This is an XFA form, whose content only Adobe's programs can show.";
  throw new InputError("xfa-form", {
    file: pdf.id,
    problem,
    fix: "Open it in Adobe Reader, and print it to a new PDF.",
  });
}

export const decodePdf: Decoder = async (bytes, id, options) => {
  const text = new PagedText(id);
  const scans = new Map<number, ReadPage>();
  const faults: Faults = new Map();
  const password = await withPdf(bytes, id, options.password, (pdf) => {
    checkIsNotXfa(pdf);
    // Thousands of pages can share one huge drawing, in a file of a few kilobytes.
    const seconds = Math.round(FILE_LIMITS.pdfSeconds * (1 + bytes.length / 2 ** 20));
    const deadline = performance.now() + 1000 * seconds;
    const damage = damaged(id);
    for (let index = 0; index < pdf.engine.api.FPDF_GetPageCount(pdf.document); index++) {
      if (performance.now() > deadline) throw tooSlow("Reading it", seconds, id, CONVERT_FIX);
      const page = withPage(pdf, index, readPage);
      if (!page) faults.set(index, damage);
      if (page?.lacks) scans.set(index, page);
      else text.set(index, page ?? NO_PAGE);
    }
    return pdf.password;
  });
  if (scans.size > 0) {
    const read = (await import("../ocr/index.js")).ocrReader(bytes, id, options, password);
    const readScan = async ([index, own]: [number, ReadPage]): Promise<void> =>
      text.set(index, withOcr(own, await noted(read(index), index, faults)));
    await Promise.all(Array.from(scans, readScan));
  } else if (faults.size === 0 && !text.hasWords) {
    const fix = "If it does show text, print it to a new PDF.";
    throw new InputError("no-text", { file: id, problem: "The PDF is blank.", fix });
  }
  return finished(text, id, faults);
};

export const decodePicture: Decoder = async (bytes, id, options) => {
  if (!isPicture(bytes)) {
    const problem = "This can't be read as a picture: it is no JPEG, PNG, TIFF, WebP or GIF.";
    throw new InputError("damaged-file", { file: id, problem, fix: "Open it, and save it as PNG or JPEG." });
  }
  const read = (await import("../ocr/index.js")).ocrReader(bytes, id, options);
  const text = new PagedText(id);
  const faults: Faults = new Map();
  const first = await read(0);
  const readings = Array.from({ length: first.count }, (_, index) => (index ? read(index) : Promise.resolve(first)));
  await Promise.all(readings.map(async (reading, index) => text.set(index, await noted(reading, index, faults))));
  return finished(text, id, faults);
};
