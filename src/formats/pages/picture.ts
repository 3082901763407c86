// A page of a PDF, or of a picture file, as pixels: for OCR, and for a person to look at.

import sharp, { type Sharp } from "sharp";
import type { PageSize } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { isPicture } from "../documents/source.js";
import { parseAs } from "../files/errors.js";
import { FILE_LIMITS, tooMany } from "../files/limits.js";
import { type PdfPage, withPage, withPdf } from "./pdfium.js";

// It would keep users' pictures in memory after their turn.
sharp.cache(false);

export interface PageSource {
  readonly id: string;
  readonly bytes: Uint8Array;
  /** Counted from 0. */
  readonly index: number;
  readonly password?: string | undefined;
}

/** A page as its file shows it. Its size is in points for a PDF, and in pixels for a picture. */
export interface Picture extends PageSize {
  readonly image: Sharp;
  /** How many pages the file has. */
  readonly count: number;
}

/** The number of pixels to each unit of a page's size. */
export type Scale = (size: PageSize, isPdf: boolean) => number;

// PDFium's numbers for a bitmap with alpha, and for drawing annotations with red as the first byte.
const WITH_ALPHA = 1;
const DRAWING_FLAGS = 0x01 | 0x10;
const WHITE = 0xffffffff;

function drawn({ engine, page, document, form }: PdfPage, scale: Scale): Picture {
  const { api } = engine;
  const size = { width: api.FPDF_GetPageWidthF(page), height: api.FPDF_GetPageHeightF(page) };
  const { width, height } = scaled(size, scale(size, true));
  const bitmap = api.FPDFBitmap_Create(width, height, WITH_ALPHA);
  api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, DRAWING_FLAGS);
  api.FPDF_FFLDraw(form, bitmap, page, 0, 0, width, height, 0, DRAWING_FLAGS);
  const pixels = engine.bytes(api.FPDFBitmap_GetBuffer(bitmap), 4 * width * height).slice();
  api.FPDFBitmap_Destroy(bitmap);
  const image = sharp(pixels, { raw: { width, height, channels: 4 } }).removeAlpha();
  return { ...size, image, count: api.FPDF_GetPageCount(document) };
}

/** Whole pixels, and never so many that a page of an odd shape fills the memory. */
function scaled({ width, height }: PageSize, wanted: number): PageSize {
  const scale = Math.min(
    wanted,
    Math.sqrt(FILE_LIMITS.drawnPixels / (width * height)),
    16_000 / Math.max(width, height),
  );
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

async function decoded({ id, bytes, index }: PageSource, scale: Scale): Promise<Picture> {
  const open = (): Sharp => sharp(bytes, { page: index, autoOrient: true, failOn: "error", limitInputPixels: false });
  const { autoOrient, pages = 1, format, isProgressive } = await open().metadata();
  const limit =
    isProgressive || format === "gif" || format === "webp" ? FILE_LIMITS.wholePicturePixels : FILE_LIMITS.picturePixels;
  if (autoOrient.width * autoOrient.height > limit)
    throw tooMany("The picture has", limit, "pixels", id, "Save it at a smaller size.");
  const size = { width: autoOrient.width, height: autoOrient.height };
  const { width, height } = scaled(size, scale(size, false));
  const { data, info } = await open()
    .flatten({ background: "white" })
    .resize(width, height, { fit: "fill" })
    .raw({ depth: "uchar" })
    .toBuffer({ resolveWithObject: true });
  // The later frames of an animation are no pages.
  return { ...size, image: sharp(data, { raw: info }), count: format === "tiff" ? pages : 1 };
}

export async function pictureOf(source: PageSource, scale: Scale): Promise<Picture> {
  const { id, bytes, index, password } = source;
  if (isPicture(bytes)) return parseAs("a picture", id, () => decoded(source, scale));
  const picture = await withPdf(bytes, id, password, (pdf) => withPage(pdf, index, (page) => drawn(page, scale)));
  if (picture) return picture;
  throw new InputError("no-page", { file: id, problem: `There is no page ${index + 1}.`, fix: "Ask for another." });
}

/** The size of the smallest upright rectangle around a turned page. */
export function turnedSize({ width, height }: PageSize, turn: number): PageSize {
  const [cos, sin] = [Math.abs(Math.cos((turn * Math.PI) / 180)), Math.abs(Math.sin((turn * Math.PI) / 180))];
  return { width: width * cos + height * sin, height: width * sin + height * cos };
}

export interface RenderOptions {
  /** Counted from 1. */
  readonly page: number;
  /** In pixels. A picture that is narrower keeps its own size. */
  readonly width: number;
  /** The page's own `turn`, from the document's `boxes.sizes`. */
  readonly turn?: number | undefined;
  readonly password?: string | undefined;
}

/** A page of a PDF or a picture as a JPEG, turned and straightened so that the document's boxes lie on its words. */
export async function renderPage(bytes: Uint8Array, id: string, options: RenderOptions): Promise<Uint8Array> {
  const { page, width, turn = 0, password } = options;
  const { image } = await pictureOf({ id, bytes, index: page - 1, password }, (size, isPdf) =>
    Math.min(width / turnedSize(size, turn).width, isPdf ? Number.POSITIVE_INFINITY : 1),
  );
  return image.rotate(turn, { background: "white" }).jpeg({ quality: 85, optimiseCoding: false }).toBuffer();
}
