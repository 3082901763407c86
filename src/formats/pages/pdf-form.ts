// What was filled into a form, or typed onto a page, is kept apart from the page's text.

import type { Box } from "../../text/document.js";
import { splitLines } from "../files/decode.js";
import { spreadWords } from "./paged-text.js";
import type { PdfPage } from "./pdfium.js";
import type { PlacedWord } from "./rows.js";

// PDFium's numbers for kinds of annotation and of field, and the flags of the PDF standard.
const [FREE_TEXT, WIDGET] = [3, 20];
const [PUSH_BUTTON, CHECK_BOX, RADIO_BUTTON, COMBO_BOX, LIST_BOX, SIGNATURE] = [1, 2, 3, 4, 5, 7];
const [HIDDEN, NOT_SHOWN] = [1 << 1, 1 << 5];
const [MULTILINE, PASSWORD] = [1 << 12, 1 << 13];

const FONT_SIZE = 10;
const LINE_HEIGHT = 1.2;
const CHARACTER_WIDTH = 0.5;

/** What an annotation shows, and whether that starts at the top of its box. */
function shownBy({ engine, form }: PdfPage, annotation: number): { text: string; isMultiline: boolean } | undefined {
  const { api } = engine;
  const entry = (key: string): string =>
    engine.string((...room) => api.FPDFAnnot_GetStringValue(annotation, key, ...room));
  const subtype = api.FPDFAnnot_GetSubtype(annotation);
  if (api.FPDFAnnot_GetFlags(annotation) & (HIDDEN | NOT_SHOWN)) return undefined;
  if (subtype === FREE_TEXT) return { text: entry("Contents"), isMultiline: true };
  if (subtype !== WIDGET) return undefined;
  const type = api.FPDFAnnot_GetFormFieldType(form, annotation);
  const flags = Math.max(0, api.FPDFAnnot_GetFormFieldFlags(form, annotation));
  if (type === PUSH_BUTTON || type === SIGNATURE || flags & PASSWORD) return undefined;
  if (type === CHECK_BOX || type === RADIO_BUTTON)
    return { text: api.FPDFAnnot_IsChecked(form, annotation) ? "☒" : "☐", isMultiline: false };
  const options = type === COMBO_BOX || type === LIST_BOX ? api.FPDFAnnot_GetOptionCount(form, annotation) : 0;
  const chosen = Array.from({ length: options }, (_, option) => option)
    .filter((option) => api.FPDFAnnot_IsOptionSelected(form, annotation, option))
    .map((option) => engine.string((...room) => api.FPDFAnnot_GetOptionLabel(form, annotation, option, ...room)));
  const value = engine.string((...room) => api.FPDFAnnot_GetFormFieldValue(form, annotation, ...room));
  return { text: chosen.join(", ") || value || entry("V"), isMultiline: (flags & MULTILINE) !== 0 };
}

/** @param upright Gives the box, on the upright page, of a rectangle in the file's own space. */
export function filledInWords(
  page: PdfPage,
  upright: (x0: number, y0: number, x1: number, y1: number) => Box,
): PlacedWord[] {
  const { api } = page.engine;
  return Array.from({ length: api.FPDFPage_GetAnnotCount(page.page) }, (_, index) => {
    const annotation = api.FPDFPage_GetAnnot(page.page, index);
    const shown = shownBy(page, annotation);
    const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = page.engine.floats(4, (address) =>
      api.FPDFAnnot_GetRect(annotation, address),
    );
    const box = upright(Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1));
    api.FPDFPage_CloseAnnot(annotation);
    if (!shown || box.right <= box.left || box.bottom <= box.top) return [];
    const lines = splitLines(shown.text.trim());
    const size = Math.min(FONT_SIZE, (box.bottom - box.top) / (LINE_HEIGHT * (lines.length - 1) + 1));
    const first = shown.isMultiline || lines.length > 1 ? box.top : (box.top + box.bottom - size) / 2;
    return lines.flatMap((text, line) => {
      const top = first + LINE_HEIGHT * size * line;
      const right = /^[☒☐]$/.test(text)
        ? box.right
        : Math.min(box.right, box.left + CHARACTER_WIDTH * size * text.length);
      return spreadWords({ text, left: box.left, top, right, bottom: top + size, isFilledIn: true });
    });
  }).flat();
}
