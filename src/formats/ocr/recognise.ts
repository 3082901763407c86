// OCR of one page, in a thread of its own: light it evenly, set it upright, scale it, read it, and reread what is doubtful.

import sharp, { type Sharp } from "sharp";
import { enclosing } from "../../text/boxes.js";
import type { Box, PageSize } from "../../text/document.js";
import { type Fault, InputError } from "../../text/input-error.js";
import type { Page } from "../pages/paged-text.js";
import { type PageSource, pictureOf, turnedSize } from "../pages/picture.js";
import type { PlacedWord } from "../pages/rows.js";
import { evenlyLit, type Grey, inkShare, type Writing, writingOf } from "./ink.js";
import { type LineReader, startTesseract } from "./tesseract.js";
import { legibilityOf, voted } from "./vote.js";

export interface OcrJob extends PageSource {
  readonly languages: string;
}

export interface OcrPage extends Page {
  /** How many pages the file has. */
  readonly count: number;
  /** There is ink on it, and none could be read. */
  readonly isIllegible: boolean;
}

export type OcrReply = OcrPage | { readonly code: string; readonly fault: Fault };

// Tuned on 20 scanned till receipts, by the share of their known values that could be found in the text.
/** In pixels: what letters are scaled to, and the blur that joins the dots of a printer. */
const LETTER_HEIGHT = 26;
const BLUR = { whole: 1, broken: 1.6 };
/** A line with a word less sure than this is read again, stretched by each of these, since tills print narrow letters. */
const DOUBTFUL = 0.85;
const STRETCHES = [1.4, 1.9];

/** A PDF's page is drawn at 300 dots an inch. */
const PIXELS_PER_POINT = 300 / 72;
const MOST_PIXELS = 12_000_000;
/** A word at least this sure was really read. */
const SURE = 0.7;
/** A page with less ink than this is blank, but for dust. */
const LEAST_INK = 0.002;
/** Print never covers more of the paper than this. */
const MOST_INK = 0.45;
/** With more marks than this, and no sample of them legible, a page is a photograph or noise, and would take minutes. */
const MANY_MARKS = 1500;

function imageOf({ pixels, width, height }: Grey): Sharp {
  return sharp(pixels, { raw: { width, height, channels: 1 } });
}

async function greyOf(image: Sharp): Promise<Grey> {
  const { data, info } = await image.toColourspace("b-w").raw().toBuffer({ resolveWithObject: true });
  return { pixels: data, width: info.width, height: info.height };
}

function turned(picture: Grey, turn: number): Promise<Grey> | Grey {
  return turn === 0 ? picture : greyOf(imageOf(picture).rotate(turn, { background: "white" }));
}

/** The part of a picture in a box, as far as the box lies on it. */
function part(picture: Grey, box: Box): { image: Sharp; left: number; top: number; width: number; height: number } {
  const within = (value: number, end: number): number => Math.min(end, Math.max(0, Math.round(value)));
  const [left, top] = [within(box.left, picture.width - 1), within(box.top, picture.height - 1)];
  const width = Math.max(1, within(box.right, picture.width) - left);
  const height = Math.max(1, within(box.bottom, picture.height) - top);
  return { image: imageOf(picture).extract({ left, top, width, height }), left, top, width, height };
}

function resized(image: Sharp, width: number, height: number): Sharp {
  return image.resize(Math.max(1, Math.round(width)), Math.max(1, Math.round(height)), { fit: "fill" });
}

function blurFor({ isBroken }: Writing): { sigma: number; minAmplitude: number } {
  return { sigma: isBroken ? BLUR.broken : BLUR.whole, minAmplitude: 0.05 };
}

function sureLetters(words: readonly PlacedWord[]): number {
  const sure = words.filter(({ text, legibility = 0 }) => legibility >= SURE && /[\p{L}\p{N}]{3}|\p{Lo}/u.test(text));
  return sure.reduce((total, { text }) => total + text.length, 0);
}

/** Reads the fullest patches of writing each way up, until one way is clearly right. Nothing if none is legible. */
async function uprightTurn(picture: Grey, writing: Writing, read: LineReader): Promise<number | undefined> {
  const scale = LETTER_HEIGHT / writing.letterHeight;
  const letters = new Map([0, 180, 90, 270].map((more) => [(writing.turn + more) % 360, 0]));
  for (const patch of writing.patches) {
    const { image, width, height } = part(picture, patch);
    const sample = await greyOf(resized(image, width * scale, height * scale).blur(blurFor(writing)));
    if (inkShare(sample) > MOST_INK) continue;
    for (const [turn, before] of letters) {
      const words = read(await turned(sample, turn), "block").flat();
      letters.set(turn, before + sureLetters(words));
      if (sureLetters(words) >= 15 && legibilityOf(words) >= SURE) return turn;
    }
  }
  const [turn, most] = [...letters].sort((a, b) => b[1] - a[1])[0]!;
  // A few letters can be read by chance any way up, and most pages come upright.
  if (most > 0 && most < 15) return writing.turn;
  return most > 0 ? turn : undefined;
}

async function reread(line: PlacedWord[], picture: Grey, read: LineReader): Promise<PlacedWord[]> {
  const readings = [line];
  const box = enclosing(line);
  const margin = LETTER_HEIGHT / 5;
  for (const stretch of STRETCHES) {
    if (readings.at(-1)!.every(({ text, legibility = 0 }) => legibility >= DOUBTFUL || text.length < 2)) break;
    const around = {
      left: box.left - margin,
      top: box.top - margin,
      right: box.right + margin,
      bottom: box.bottom + margin,
    };
    const { image, left, top, width, height } = part(picture, around);
    const strip = await greyOf(
      resized(image, width * stretch, height).extend({ top: 8, bottom: 8, left: 8, right: 8, background: "white" }),
    );
    readings.push(
      read(strip, "line")
        .flat()
        .map((word) => ({
          ...word,
          left: left + (word.left - 8) / stretch,
          right: left + (word.right - 8) / stretch,
          top: top + word.top - 8,
          bottom: top + word.bottom - 8,
        })),
    );
  }
  return readings.length > 1 ? voted(readings) : line;
}

/** Gives all the words of a line its usual top and bottom, so that "a" and "Typ" are seen to stand in one row. */
function evened(line: readonly PlacedWord[]): PlacedWord[] {
  const median = (edge: "top" | "bottom", share: number): number =>
    line.map((word) => word[edge]).sort((a, b) => a - b)[Math.round(share * (line.length - 1))]!;
  const [top, bottom] = [median("top", 0.4), median("bottom", 0.5)];
  // As in a PDF, a box has room for the tails of letters.
  const room = 0.15 * (bottom - top);
  return line.map((word) => ({ ...word, top: top - room, bottom: bottom + room }));
}

/** Specks, rules and the edges of the paper are read as doubtful marks. */
function isNoise({ text, legibility = 0 }: PlacedWord): boolean {
  return /^[|¦_~—]+$/.test(text) || (legibility < 0.4 && !/[\p{L}\p{N}]/u.test(text));
}

/** The words of a page of the given size, if any can be read. `lit` is its picture, evenly lit. */
async function pageOf(lit: Grey, size: PageSize, read: LineReader): Promise<Page | undefined> {
  const writing = writingOf(lit);
  if (writing.marks === 0) return undefined;
  const found = await uprightTurn(lit, writing, read);
  if (found === undefined && (writing.marks > MANY_MARKS || inkShare(lit) > MOST_INK / 2)) return undefined;
  const turn = found ?? writing.turn;
  const level = await turned(lit, turn);
  const scale = Math.min(
    LETTER_HEIGHT / writing.letterHeight,
    Math.sqrt(MOST_PIXELS / (level.width * level.height)),
    16_000 / Math.max(level.width, level.height),
  );
  const picture = await greyOf(
    resized(imageOf(level), level.width * scale, level.height * scale).blur(blurFor(writing)),
  );
  const { width, height } = turnedSize(size, turn);
  const units = (pixels: number): number => Math.round((10 * pixels * width) / picture.width) / 10;
  const words: PlacedWord[] = [];
  for (const first of read(picture, "block")) {
    const line = (await reread(first, picture, read)).filter((word) => !isNoise(word));
    if (legibilityOf(line) < 0.35 && !line.some(({ text }) => /[\p{L}\p{N}]{4}|\d[.,]\d/u.test(text))) continue;
    for (const { text, left, top, right, bottom, legibility = 0 } of evened(line)) {
      const box = { left: units(left), top: units(top), right: units(right), bottom: units(bottom) };
      words.push({ text, ...box, legibility: Math.round(100 * legibility) / 100 });
    }
  }
  return sureLetters(words) > 0 ? { width, height, turn, words } : undefined;
}

async function recognise(job: OcrJob, read: LineReader): Promise<OcrPage> {
  const { image, count, ...size } = await pictureOf(job, ({ width, height }, isPdf) =>
    Math.min(isPdf ? PIXELS_PER_POINT : 1, Math.sqrt(MOST_PIXELS / (width * height))),
  );
  const grey = await greyOf(image);
  const lit = evenlyLit(grey);
  let page = await pageOf(lit, size, read);
  // A screen's dark mode has light letters on a dark ground.
  if (!page && inkShare(grey) > 0.8) page = await pageOf(evenlyLit(await greyOf(imageOf(grey).negate())), size, read);
  return { ...(page ?? { ...size, words: [] }), count, isIllegible: !page && inkShare(lit) > LEAST_INK };
}

let started: { readonly languages: string; readonly reader: Promise<LineReader> } | undefined;

/** A thread's work. Bad input goes back as data, since an error would lose its class on the way. */
export default async function work(job: OcrJob): Promise<OcrReply> {
  const { languages } = job;
  if (started?.languages !== languages) started = { languages, reader: startTesseract(languages) };
  try {
    return await recognise(job, await started.reader);
  } catch (error) {
    if (error instanceof InputError) return { code: error.code, fault: error.fault };
    throw error;
  }
}
