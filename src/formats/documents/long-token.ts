import { InputError } from "../../text/input-error.js";
import { tokenise } from "../../text/tokens.js";
import { withCommas } from "../../text/wording.js";
import { FILE_LIMITS } from "../files/limits.js";
import { type SourceDocument, unreadable } from "./source.js";

const LIMIT = FILE_LIMITS.tokenCharacters;
/** A token is measured in whole steps of this many characters, rounded down. */
const STEP = 10_000;

/** Whether one token covers the step that starts at `start`, and the first character of the next. */
function isUnbroken(text: string, start: number): boolean {
  if (start < 0) return false;
  const { count, starts, ends } = tokenise(text.slice(start, start + STEP + 1));
  return count === 1 && ends[0]! - starts[0]! > STEP;
}

/** A token past the limit must cross a multiple of the limit, so only those few places are looked at. */
function hasLongToken(text: string): boolean {
  for (let place = LIMIT; place < text.length; place += LIMIT) {
    let start = place;
    let end = place;
    while (end - start < LIMIT && isUnbroken(text, start - STEP)) start -= STEP;
    while (end - start < LIMIT && isUnbroken(text, end)) end += STEP;
    if (end - start >= LIMIT) return true;
  }
  return false;
}

/** The document, or an unreadable one in its place if it has a token past the limit. */
export function refuseLongToken(document: SourceDocument): SourceDocument {
  if (!hasLongToken(document.text)) return document;
  const error = new InputError("too-large", {
    file: document.id,
    problem: `A run of letters or digits is longer than the limit of ${withCommas(LIMIT)} characters.`,
    fix: "It is data rather than text: take it out, or break it into lines.",
  });
  return { ...unreadable(document.id, error), ...(document.columns && { columns: document.columns }) };
}
