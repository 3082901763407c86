// What can be told of a picture of a page before OCR: the size of its letters, and how its lines lie.

import type { Box } from "../../text/document.js";

/** One byte a pixel, row by row; 0 is black. */
export interface Grey {
  readonly pixels: Uint8Array;
  readonly width: number;
  readonly height: number;
}

/** A connected patch of ink, about the size of a letter. */
interface Mark {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Writing {
  readonly marks: number;
  /** In pixels, across the lines. */
  readonly letterHeight: number;
  /** Its letters are in pieces, as from a dot-matrix printer. */
  readonly isBroken: boolean;
  /** The degrees, clockwise, that level its lines. They may then be upside down. */
  readonly turn: number;
  /** A few small parts of the picture that are full of letters. */
  readonly patches: readonly Box[];
}

// Shades, where paper is 255.
const PAPER = 215;
const DARKEST_PAPER = 64;
const FAINTEST = 160;
/** Once faint ink has been made black. */
const INK = 170;
const STEEPEST_DEGREES = 20;

/**
 * The picture with its paper white everywhere, whatever the light. The paper's shade is taken from tiles larger than
 * any stroke is thick, and blended between them.
 */
export function evenlyLit({ pixels, width, height }: Grey): Grey {
  const tile = Math.max(16, Math.round(Math.sqrt(width * height) / 30));
  const [across, down] = [Math.ceil(width / tile), Math.ceil(height / tile)];
  const paper = new Float32Array(across * down);
  const counts = new Int32Array(256);
  const inks: number[] = [];
  for (let at = 0; at < paper.length; at++) {
    const [left, top] = [tile * (at % across), tile * Math.floor(at / across)];
    const [right, bottom] = [Math.min(width, left + tile), Math.min(height, top + tile)];
    counts.fill(0);
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) counts[pixels[y * width + x]!]!++;
    let shade = 255;
    for (let lighter = counts[255]!; lighter < 0.25 * (right - left) * (bottom - top); ) lighter += counts[--shade]!;
    // A dark band or a desk is no paper, and its noise must not be raised to look like ink.
    paper[at] = Math.max(shade, DARKEST_PAPER);
    let dark = 0;
    for (let darker = counts[0]!; darker < 0.02 * (right - left) * (bottom - top); ) darker += counts[++dark]!;
    if (shade > DARKEST_PAPER && (255 * dark) / shade < PAPER) inks.push((255 * dark) / shade);
  }
  // The ink of most tiles becomes black, however faint it is beside a signature or the edge of the paper.
  const black = Math.min(FAINTEST, inks.sort((a, b) => a - b)[Math.floor(0.4 * inks.length)] ?? 0);
  const gain = 255 / (255 - black);
  const even = new Uint8Array(pixels.length);
  const row = new Float32Array(across + 1);
  for (let y = 0; y < height; y++) {
    const place = Math.min(down - 1, Math.max(0, y / tile - 0.5));
    const [above, below, share] = [across * Math.floor(place), across * Math.ceil(place), place % 1];
    for (let x = 0; x < across; x++) row[x] = paper[above + x]! * (1 - share) + paper[below + x]! * share;
    row[across] = row[across - 1]!;
    for (let x = 0; x < width; x++) {
      const along = Math.max(0, x / tile - 0.5);
      const before = along | 0;
      const shade = row[before]! + (row[before + 1]! - row[before]!) * (along - before);
      even[y * width + x] = Math.max(0, Math.min(255, gain * ((255 * pixels[y * width + x]!) / shade - black)));
    }
  }
  return { pixels: even, width, height };
}

/** The share of an evenly lit picture that is ink. */
export function inkShare({ pixels }: Grey): number {
  let count = 0;
  for (let at = 0; at < pixels.length; at++) if (pixels[at]! < INK) count++;
  return count / pixels.length;
}

/** @param step Pixels are taken in squares of this side, which joins ink that lies about that close together. */
function marksOf(picture: Grey, step: number): Mark[] {
  const [width, height] = [Math.ceil(picture.width / step), Math.ceil(picture.height / step)];
  const isInk = new Uint8Array(width * height);
  for (let y = 0, at = 0; y < picture.height; y++) {
    const row = width * Math.floor(y / step);
    for (let x = 0; x < picture.width; x++) if (picture.pixels[at++]! < INK) isInk[row + Math.floor(x / step)] = 1;
  }
  const marks: Mark[] = [];
  const waiting = new Int32Array(isInk.length);
  for (let seed = isInk.indexOf(1); seed >= 0; seed = isInk.indexOf(1, seed)) {
    let [left, top, right, bottom, count] = [width, height, 0, 0, 1];
    waiting[0] = seed;
    isInk[seed] = 0;
    while (count > 0) {
      const at = waiting[--count]!;
      const x = at % width;
      const y = (at - x) / width;
      left = Math.min(left, x);
      right = Math.max(right, x + 1);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y + 1);
      for (let row = Math.max(0, y - 1); row <= Math.min(height - 1, y + 1); row++) {
        for (let near = row * width + Math.max(0, x - 1); near <= row * width + Math.min(width - 1, x + 1); near++) {
          if (isInk[near]) waiting[count++] = near;
          isInk[near] = 0;
        }
      }
    }
    const [across, down] = [step * (right - left - 1) + 1, step * (bottom - top - 1) + 1];
    const [long, short] = [Math.max(across, down), Math.min(across, down)];
    if (short >= 3 && long >= 5 && long < 4 * short && long < Math.max(picture.width, picture.height) / 4)
      marks.push({ x: (step * (left + right)) / 2, y: (step * (top + bottom)) / 2, width: across, height: down });
  }
  const size = typical(marks.map((mark) => Math.max(mark.width, mark.height)));
  return marks.filter((mark) => Math.abs(Math.log(Math.max(mark.width, mark.height) / size)) < Math.LN2);
}

/** The middle one by size, where each counts as much as it is large, so that specks count for little. */
function typical(sizes: readonly number[]): number {
  const sorted = sizes.toSorted((a, b) => a - b);
  let rest = sorted.reduce((total, size) => total + size, 0) / 2;
  for (const size of sorted) {
    rest -= size;
    if (rest <= 0) return size;
  }
  return 0;
}

/** The sum of the squares of the marks' counts in thin bands at an angle. It peaks where the bands follow the lines. */
function sharpness(marks: readonly Mark[], degrees: number, band: number, reach: number): number {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const counts = new Float64Array(Math.ceil((2 * reach) / band) + 2);
  for (const { x, y } of marks) {
    const place = (reach + y * cos + x * sin) / band;
    counts[Math.floor(place)]! += 1 - (place % 1);
    counts[Math.floor(place) + 1]! += place % 1;
  }
  return counts.reduce((total, count, at) => total + (count + (counts[at + 1] ?? 0)) ** 2, 0);
}

/** Whether most letters have their nearest neighbour above or below them, as on a page that lies on its side. */
function runsDownwards(marks: readonly Mark[]): boolean {
  const step = Math.ceil(marks.length / 300);
  let votes = 0;
  for (let index = 0; index < marks.length; index += step) {
    const { x, y } = marks[index]!;
    let [least, isBelow] = [Number.POSITIVE_INFINITY, false];
    for (const other of marks) {
      const distance = (other.x - x) ** 2 + (other.y - y) ** 2;
      if (distance > 0 && distance < least)
        [least, isBelow] = [distance, Math.abs(other.y - y) > Math.abs(other.x - x)];
    }
    votes += isBelow ? 1 : -1;
  }
  return votes > 0;
}

function fullestPatches(marks: readonly Mark[], width: number, height: number): Box[] {
  const counts = new Map<string, number>();
  for (const { x, y } of marks) {
    const cell = `${Math.floor(x / width)} ${Math.floor(y / height)}`;
    counts.set(cell, (counts.get(cell) ?? 0) + 1);
  }
  const fullest = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([cell]) => cell.split(" ").map(Number) as [number, number]);
  // The very fullest may be a picture or a bar code, so the others are taken from further down.
  return [...new Set([0, 0.15, 0.35].map((share) => Math.floor(share * fullest.length)))]
    .flatMap((rank) => fullest.slice(rank, rank + 1))
    .map(([x, y]) => ({ left: x * width, top: y * height, right: (x + 1) * width, bottom: (y + 1) * height }));
}

/** `picture` must be evenly lit. */
export function writingOf(picture: Grey): Writing {
  const heightOf = (some: readonly Mark[], isOnSide: boolean): number =>
    typical(some.map(({ width, height }) => (isOnSide ? width : height)));
  const fine = marksOf(picture, 1);
  const seemsOnSide = runsDownwards(fine);
  const joined = marksOf(picture, Math.max(2, Math.round(heightOf(fine, seemsOnSide) / 6)));
  // Letters that are printed in dots, or have faded, fall into pieces, which join into something higher.
  // Whole letters join only into words, of which there are far fewer.
  const isBroken =
    heightOf(joined, seemsOnSide) > 1.4 * heightOf(fine, seemsOnSide) && joined.length > 0.3 * fine.length;
  const marks = isBroken ? joined : fine;
  const quarter = (isBroken ? runsDownwards(marks) : seemsOnSide) ? 90 : 0;
  const letterHeight = heightOf(marks, quarter > 0);
  let best = { turn: quarter, score: 0 };
  // A few letters line up at some angle by chance.
  for (const [reach, step] of marks.length < 12
    ? []
    : ([
        [STEEPEST_DEGREES, 0.5],
        [0.5, 0.1],
      ] as const)) {
    const around = best.turn;
    for (let steps = 0; steps <= (2 * reach) / step; steps++) {
      // From the middle outwards, so that a tie turns the page least.
      const turn = around + step * Math.ceil(steps / 2) * (steps % 2 ? 1 : -1);
      const score = sharpness(marks, turn, letterHeight / 4, picture.width + picture.height);
      if (score > best.score) best = { turn, score };
    }
  }
  const turn = Math.abs(best.turn - quarter) < 0.25 ? quarter : Math.round(10 * best.turn) / 10;
  const [along, across] = [20 * letterHeight, 8 * letterHeight];
  const patches = quarter ? fullestPatches(marks, across, along) : fullestPatches(marks, along, across);
  return { marks: marks.length, letterHeight, isBroken, turn, patches };
}
