import { InputError } from "../../text/input-error.js";
import { splitLines } from "../files/decode.js";
import { parseAs } from "../files/errors.js";
import { documentTooLarge, FILE_LIMITS, tooMany } from "../files/limits.js";
import { layOutPage, type Run } from "./pdf-layout.js";
import { CONVERT_FIX, OPS, type Pdf, readPdf } from "./pdf-library.js";
import type { Decoder } from "./source.js";

type Page = Awaited<ReturnType<Pdf["getPage"]>>;
type TextItem = Awaited<ReturnType<Page["getTextContent"]>>["items"][number];

const FORM_FONT_SIZE = 10;
/** In a full turn. Each takes in the few degrees by which a scan's text may lean. */
const DIRECTIONS = 8;
const PAGE_GAP = "\n\n";
/** A scanned page may still have a page number or a stamp as text. */
const STAMP_CHARACTERS = 30;
/** A page with no text and this many steps of drawing has its letters drawn as outlines. */
const OUTLINE_STEPS = 100;

type Drawn = Pick<Extract<TextItem, { str: string }>, "str" | "dir" | "width" | "transform">;

/** What was typed into a form, or onto the page, is kept apart from its text. Each of its lines is placed in its box. */
async function typedOn(page: Page): Promise<Drawn[]> {
  const boxes = (await page.getAnnotations()).filter(
    ({ fieldType, subtype, hidden }) => !hidden && (fieldType === "Tx" || fieldType === "Ch" || subtype === "FreeText"),
  );
  return boxes.flatMap(({ fieldType, fieldValue, contentsObj, multiLine, rect: [left, bottom, , top] }) => {
    const lines = splitLines([(fieldType ? fieldValue : contentsObj?.str) ?? ""].flat().join(", "));
    const first = multiLine || !fieldType ? top - FORM_FONT_SIZE : (top + bottom) / 2 - FORM_FONT_SIZE / 3;
    return lines.map((str, line) => ({
      str,
      dir: "ltr",
      width: (str.length * FORM_FONT_SIZE) / 2,
      transform: [FORM_FONT_SIZE, 0, 0, FORM_FONT_SIZE, left, first - 1.2 * FORM_FONT_SIZE * line],
    }));
  });
}

async function drawnOn(page: Page, id: string): Promise<Drawn[]> {
  const drawn: Drawn[] = [];
  const reader = (page.streamTextContent() as ReadableStream<{ items: TextItem[] }>).getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    for (const item of next.value.items) if ("str" in item) drawn.push(item);
    if (drawn.length <= FILE_LIMITS.markupElements) continue;
    const refusal = tooMany("A page has", FILE_LIMITS.markupElements, "pieces of text", id, CONVERT_FIX);
    // Stopped with no error as the reason, as by leaving a `for await`, the library waits for ever.
    await reader.cancel(refusal);
    throw refusal;
  }
  return drawn;
}

/** Turns the positions so that writing at `angle` runs to the right. */
function runsAt(angle: number, drawn: readonly Drawn[]): Run[] {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return drawn.map(({ str, dir, width, transform: [, , c, d, x, y] }) => ({
    text: str,
    left: x * cos + y * sin,
    right: x * cos + y * sin + width,
    baseline: x * sin - y * cos,
    size: Math.hypot(c, d) || 1,
    isRightToLeft: dir === "rtl",
  }));
}

/** Writing in another direction than most, such as a stamp across the page or a note up its edge, comes after it. */
async function pageText(page: Page, id: string): Promise<string> {
  const directions = Array.from({ length: DIRECTIONS }, (_, index) => ({ index, length: 0, drawn: [] as Drawn[] }));
  const step = (2 * Math.PI) / DIRECTIONS;
  for (const item of [...(await drawnOn(page, id)), ...(await typedOn(page))]) {
    if (item.str.trim() === "") continue;
    const [a, b] = item.transform;
    const direction = directions.at(Math.round(Math.atan2(b, a) / step))!;
    direction.length += item.str.length;
    direction.drawn.push(item);
  }
  return directions
    .filter(({ length }) => length > 0)
    .sort((a, b) => b.length - a.length)
    .map(({ index, drawn }) => layOutPage(runsAt(index * step, drawn)))
    .join("\n\n");
}

/** Whether a page with next to no text is a picture of one, and not simply blank or short. */
async function isScan(page: Page, text: string): Promise<boolean> {
  const { fnArray: steps, argsArray } = await page.getOperatorList();
  if (text === "") return steps.length > OUTLINE_STEPS || steps.includes(OPS.paintImageXObject);
  // Beside a few words, a picture is a scan only if it covers most of the page: a logo is none.
  const [left = 0, bottom = 0, right = 0, top = 0] = page.view;
  const areas = [1];
  return steps.some((step, index) => {
    const [a, b, c, d] = step === OPS.transform ? argsArray[index] : [1, 0, 0, 1];
    if (step === OPS.save) areas.push(areas.at(-1) ?? 1);
    else if (step === OPS.restore) areas.pop();
    else areas.push((areas.pop() ?? 1) * Math.abs(a * d - b * c));
    return step === OPS.paintImageXObject && areas.at(-1)! > ((right - left) * (top - bottom)) / 2;
  });
}

/** `2, 5–7`. */
function pageList(numbers: readonly number[]): string {
  const all = new Set(numbers);
  const part = (number: number): string =>
    !all.has(number - 1) ? `, ${number}` : all.has(number + 1) ? "" : `–${number}`;
  return numbers.map(part).join("").slice(2);
}

async function readPages(pdf: Pdf, id: string): Promise<{ texts: string[]; scans: number[] }> {
  const texts: string[] = [];
  const scans: number[] = [];
  for (let number = 1, size = 0; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const text = await pageText(page, id);
    if (text.length < STAMP_CHARACTERS && (await isScan(page, text))) scans.push(number);
    page.cleanup();
    texts.push(text);
    size += text.length;
    if (size > FILE_LIMITS.documentBytes) throw documentTooLarge(id);
  }
  return { texts, scans };
}

/** Some Chinese, Japanese and Korean PDFs rely on tables of characters that they don't hold, and that we don't ship. */
const MISSING_TABLE = {
  problem: "The text in one of its fonts can't be read, since the PDF does not hold that font's table of characters.",
  fix: CONVERT_FIX,
};

export const decodePdf: Decoder = async (bytes, id) => {
  const { texts, scans, lacksTable } = await parseAs("a PDF", id, () =>
    readPdf(bytes, id, async (pdf, lacksTable) => ({ ...(await readPages(pdf, id)), lacksTable: lacksTable() })),
  );
  const hasText = texts.some((text) => text !== "");
  const stamped = scans.some((number) => texts[number - 1] !== "");
  const fix = `Add the text with a command such as "ocrmypdf ${stamped ? "--redo-ocr" : "--skip-text"} IN.pdf OUT.pdf".`;
  if (!hasText && lacksTable) throw new InputError("missing-font-table", { file: id, ...MISSING_TABLE });
  if (!hasText) {
    const problem = `The PDF has no text${scans.length > 0 ? ": it is a scan, and needs OCR" : ", so anything on it needs OCR"}.`;
    throw new InputError("needs-ocr", { file: id, problem, fix });
  }
  const pages = [0];
  for (const text of texts.slice(0, -1)) pages.push(pages.at(-1)! + text.length + PAGE_GAP.length);
  const document = { id, text: `${texts.join(PAGE_GAP)}\n`, pages };
  if (lacksTable) return { ...document, problem: `${MISSING_TABLE.problem} ${MISSING_TABLE.fix}` };
  if (scans.length === 0) return document;
  const which =
    scans.length === 1 ? `page ${scans[0]}, a scan that needs` : `pages ${pageList(scans)}, scans that need`;
  return { ...document, problem: `There is ${stamped ? "next to " : ""}no text on ${which} OCR. ${fix}` };
};
