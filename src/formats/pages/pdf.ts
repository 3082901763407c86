import { InputError } from "../../text/input-error.js";
import type { Decoder } from "../documents/source.js";
import { PagedText } from "./paged-text.js";
import { readPage } from "./pdf-page.js";
import { withPage, withPdf } from "./pdfium.js";

/** `2, 5–7`. */
function pageList(numbers: readonly number[]): string {
  const all = new Set(numbers);
  const part = (number: number): string =>
    !all.has(number - 1) ? `, ${number}` : all.has(number + 1) ? "" : `–${number}`;
  return numbers.map(part).join("").slice(2);
}

export const decodePdf: Decoder = (bytes, id, { password }) =>
  withPdf(bytes, id, password, (pdf) => {
    const text = new PagedText(id);
    const scans: number[] = [];
    for (let index = 0; index < pdf.engine.api.FPDF_GetPageCount(pdf.document); index++) {
      const page = withPage(pdf, index, readPage);
      if (!page || page.lacks === "text") scans.push(index + 1);
      text.add(page ?? { width: 1, height: 1, words: [] });
    }
    const fix = 'Add the text with a command such as "ocrmypdf --skip-text IN.pdf OUT.pdf".';
    if (!text.hasWords)
      throw new InputError("needs-ocr", {
        file: id,
        problem: "The PDF has no text: it is a scan, and needs OCR.",
        fix,
      });
    if (scans.length === 0) return text.document();
    return { ...text.document(), problem: `There is no text on page ${pageList(scans)}, which needs OCR. ${fix}` };
  });
