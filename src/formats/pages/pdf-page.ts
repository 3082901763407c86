// One page of a PDF: its words on the upright page, and whether it is only a picture of a page.

import type { Box } from "../../text/document.js";
import type { Page } from "./paged-text.js";
import { filledInWords } from "./pdf-form.js";
import { type DrawnWord, drawnWords } from "./pdf-words.js";
import type { PdfPage } from "./pdfium.js";
import type { PlacedWord } from "./rows.js";

/** The part of a font's size that is above the baseline. */
const ASCENT = 0.8;
/** A scan may still have a page number, a fax line or a stamp as text. */
const STAMP_CHARACTERS = 250;
/** Beside a few words, a picture is a scan only if it covers this much of the page: a logo is none. */
const SCAN_SHARE = 0.2;
/** A page with next to no text and this many shapes has its letters drawn as outlines. */
const OUTLINE_SHAPES = 40;
const OUTLINE_CHARACTERS = 30;
// PDFium's numbers for the kinds of object on a page.
const [PATH, IMAGE, GROUP] = [2, 3, 5];

/** The direction of a word in whole steps of `step` degrees, clockwise. A step takes in the lean of a scan's text. */
function directionOf({ cos, sin }: DrawnWord, step: number): number {
  if (cos > 0.99) return 0;
  return (step * Math.round((Math.atan2(-sin, cos) * 180) / Math.PI / step) + 360) % 360;
}

/** The degrees, clockwise, that bring most of the writing upright. Of equals, the turn that the file states. */
function uprightTurn(words: readonly DrawnWord[], stated: number): number {
  const letters = new Map([[stated, 0]]);
  for (const word of words) {
    const turn = (360 - directionOf(word, 90)) % 360;
    if (directionOf(word, 45) % 90 === 0) letters.set(turn, (letters.get(turn) ?? 0) + word.text.length);
  }
  return [...letters].sort((a, b) => b[1] - a[1])[0]![0];
}

/** The share of the page that pictures cover, and the number of shapes, groups included. */
function drawingOf({ engine, page }: PdfPage, area: number): { covered: number; shapes: number } {
  const { api } = engine;
  const found = { covered: 0, shapes: 0 };
  const visit = (object: number, outerScale: number): void => {
    const type = api.FPDFPageObj_GetType(object);
    if (type === PATH) found.shapes += Math.ceil(api.FPDFPath_CountSegments(object) / 20);
    if (type !== IMAGE && type !== GROUP) return;
    const [a, b, c, d] = engine.floats(6, (address) => api.FPDFPageObj_GetMatrix(object, address));
    const scale = outerScale * Math.abs(a! * d! - b! * c!);
    if (type === IMAGE) found.covered += scale / area;
    const count = type === GROUP ? api.FPDFFormObj_CountObjects(object) : 0;
    for (let index = 0; index < count; index++) visit(api.FPDFFormObj_GetObject(object, index), scale);
  };
  const count = api.FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) visit(api.FPDFPage_GetObject(page, index), 1);
  return found;
}

export interface ReadPage extends Page {
  /** Why its words are not all of what it shows. */
  readonly lacks?: "text" | "meaning of its letters";
}

export function readPage(page: PdfPage): ReadPage {
  const { api } = page.engine;
  const bounds = page.engine.floats(4, (address) => api.FPDF_GetPageBoundingBox(page.page, address));
  const [left, top, right, bottom] = bounds as [number, number, number, number];
  const { words: drawn, unknown } = drawnWords(page);
  const letters = drawn.reduce((total, { text }) => total + text.length, 0);
  const { covered, shapes } =
    letters < STAMP_CHARACTERS ? drawingOf(page, (right - left) * (top - bottom)) : { covered: 0, shapes: 0 };
  const isScan =
    covered > (letters === 0 ? 0 : SCAN_SHARE) || (letters < OUTLINE_CHARACTERS && shapes > OUTLINE_SHAPES);
  const stated = 90 * api.FPDFPage_GetRotation(page.page);
  const turn = isScan ? stated : uprightTurn(drawn, stated);

  /** The box, on the upright page, of a rectangle in the file's own space. */
  const upright = (x0: number, y0: number, x1: number, y1: number): Box => {
    if (turn === 0) return { left: x0 - left, top: top - y1, right: x1 - left, bottom: top - y0 };
    if (turn === 90) return { left: y0 - bottom, top: x0 - left, right: y1 - bottom, bottom: x1 - left };
    if (turn === 180) return { left: right - x1, top: y0 - bottom, right: right - x0, bottom: y1 - bottom };
    return { left: top - y1, top: right - x1, right: top - y0, bottom: right - x0 };
  };
  const { right: width, bottom: height } = upright(left, bottom, right, top);
  const drawsSpaces = 3 * drawn.filter(({ followsSpace }) => followsSpace).length > drawn.length;
  let leaning = 0;
  const words = drawn.map((word): PlacedWord => {
    const { text, cos, sin, size, from, to } = word;
    // Its centre, along and above its baseline, and half of its extent in the file's own directions.
    const along = (from + to) / 2;
    const above = (ASCENT - 0.5) * size;
    const x = word.x + along * cos - above * sin;
    const y = word.y + along * sin + above * cos;
    const wide = (Math.abs((to - from) * cos) + Math.abs(size * sin)) / 2;
    const high = (Math.abs((to - from) * sin) + Math.abs(size * cos)) / 2;
    const box = upright(x - wide, y - high, x + wide, y + high);
    const angle = (directionOf(word, 45) + turn) % 360;
    if (angle === 0 && Math.abs(cos * sin) > 0.002) leaning++;
    return {
      text,
      left: box.left,
      top: box.top,
      right: box.right,
      bottom: box.bottom,
      angle,
      lacksSpace: drawsSpaces && !word.followsSpace,
    };
  });
  const lacks = isScan ? "text" : 2 * unknown > letters ? "meaning of its letters" : undefined;
  return {
    width,
    height,
    turn: (turn - stated + 360) % 360,
    // What lies beyond the edge of a cropped page is not shown.
    words: [...words, ...filledInWords(page, upright)].filter(
      (box) => box.right > 0 && box.bottom > 0 && box.left < width && box.top < height,
    ),
    isScanned: 2 * leaning > words.length,
    ...(lacks && { lacks }),
  };
}
