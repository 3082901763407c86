// hOCR is the HTML that OCR programs write: an element for each page, line and word, with its box in `title`.

import { Parser } from "htmlparser2";
import type { Box } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import type { Decoder } from "../documents/source.js";
import { decodeText } from "../files/decode.js";
import { PagedText, spreadWords } from "./paged-text.js";
import type { PlacedWord } from "./rows.js";

/** An element that has a box, and the text in it that no inner element has taken. */
interface Piece extends Box {
  readonly legibility: number;
  text: string;
}

function pieceOf(title: string): Piece | undefined {
  const [, ...edges] = /\bbbox\s+(-?[\d.]+)\s+(-?[\d.]+)\s+(-?[\d.]+)\s+(-?[\d.]+)/.exec(title) ?? [];
  const [left, top, right, bottom] = edges.map(Number) as [number, number, number, number];
  if (!Number.isFinite(left + top + right + bottom)) return undefined;
  const legibility = Math.min(1, Number(/\bx_wconf\s+(\d+)/.exec(title)?.[1] ?? 100) / 100);
  return { text: "", left, top, right, bottom, legibility };
}

export const decodeHocr: Decoder = (bytes, id, options) => {
  const text = new PagedText(id);
  const open: { piece: Piece | undefined; isOwn: boolean; isPage: boolean }[] = [];
  let pages = 0;
  let words: PlacedWord[] = [];
  const endPage = (box?: Box): void => {
    const reach = (edge: "right" | "bottom"): number =>
      words.reduce((most, word) => Math.max(most, word[edge]), box?.[edge] ?? 1);
    text.set(pages++, { width: reach("right"), height: reach("bottom"), words, isScanned: true });
    words = [];
  };
  new Parser(
    {
      onopentag(_, { class: kind = "", title = "" }) {
        // A single character's box is passed over, so that its letter goes to its word.
        const own = /\bocrx?_cinfo\b/.test(kind) ? undefined : pieceOf(title);
        open.push({ piece: own ?? open.at(-1)?.piece, isOwn: own !== undefined, isPage: /\bocr_page\b/.test(kind) });
      },
      ontext(content) {
        const piece = open.at(-1)?.piece;
        if (piece && !/^\s*\n\s*$/.test(content)) piece.text += content;
      },
      onclosetag() {
        const { piece, isOwn, isPage } = open.pop() ?? {};
        if (piece && isOwn) for (const word of spreadWords(piece)) words.push(word);
        if (isPage) endPage(piece);
      },
    },
    { recognizeSelfClosing: true },
  ).end(decodeText(bytes, options.encoding));
  if (words.length > 0) endPage();
  if (text.hasWords) return text.document();
  throw new InputError("no-text", {
    file: id,
    problem: "This hOCR file has no words with boxes.",
    fix: "Give the picture itself, or run OCR on it again.",
  });
};
