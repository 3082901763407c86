// One page of a PDF: its words on the upright page, and whether it is only a picture of a page.

import type { Box } from "../../text/document.js";
import type { Page } from "./paged-text.js";
import { filledInWords } from "./pdf-form.js";
import { type DrawnWord, drawnWords } from "./pdf-words.js";
import type { PdfPage } from "./pdfium.js";
import type { PlacedWord } from "./rows.js";

/** The parts of a font's size above and below the baseline. */
const [ASCENT, DESCENT] = [0.8, 0.2];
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

  /** The box around some points, given as x, y, x, y… in the file's own space. */
  const upright = (points: readonly number[]): Box => {
    const box = { left: 1e9, top: 1e9, right: -1e9, bottom: -1e9 };
    for (let at = 0; at < points.length; at += 2) {
      const [x, y] = [points[at]!, points[at + 1]!];
      const across = turn === 0 ? x - left : turn === 90 ? y - bottom : turn === 180 ? right - x : top - y;
      const down = turn === 0 ? top - y : turn === 90 ? x - left : turn === 180 ? y - bottom : right - x;
      box.left = Math.min(box.left, across);
      box.top = Math.min(box.top, down);
      box.right = Math.max(box.right, across);
      box.bottom = Math.max(box.bottom, down);
    }
    return box;
  };
  const { right: width, bottom: height } = upright(bounds);
  const words: PlacedWord[] = [];
  let leaning = 0;
  for (const word of drawn) {
    const { text, x, y, cos, sin, size, from, to } = word;
    const [up, down] = [ASCENT * size, DESCENT * size];
    const angle = (directionOf(word, 45) + turn) % 360;
    // biome-ignore format: a corner to a line
    const box = upright([
      x + from * cos - up * sin, y + from * sin + up * cos,
      x + to * cos - up * sin, y + to * sin + up * cos,
      x + from * cos + down * sin, y + from * sin - down * cos,
      x + to * cos + down * sin, y + to * sin - down * cos,
    ]);
    if (angle === 0 && Math.abs(cos * sin) > 0.002) leaning++;
    words.push({ text, left: box.left, top: box.top, right: box.right, bottom: box.bottom, angle });
  }
  const lacks = isScan ? "text" : 2 * unknown > letters ? "meaning of its letters" : undefined;
  return {
    width,
    height,
    turn: (turn - stated + 360) % 360,
    words: words.concat(filledInWords(page, upright)),
    isScanned: 2 * leaning > words.length,
    ...(lacks && { lacks }),
  };
}
