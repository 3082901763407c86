// What HTML and Word share: how tables, raised signs and list numbers are written as plain text.

export const TICKED = "☒";
export const UNTICKED = "☐";

/** A longer cell is a column of the page, such as an article beside a menu. */
const MOST_LINES_IN_CELL = 12;

/**
 * A table's row as one line, with a tab after each cell but the last. A row that only lays out the page is its cells in
 * turn: one that holds a table, a long text, or only blocks of lines, such as two addresses side by side.
 */
export function rowText(cells: readonly string[], holdsTable: boolean): string {
  const lines = cells.map((cell) => cell.split("\n").flatMap((line) => line.trim() || []));
  const counts = lines.map(({ length }) => length).filter(Boolean);
  if (counts.length === 0) return "";
  if (holdsTable || !counts.includes(1) || counts.some((count) => count > MOST_LINES_IN_CELL))
    return cells.flatMap((cell) => cell.replace(/^[ \n]+|[ \n]+$/g, "") || []).join("\n");
  return lines.map((cell) => cell.join(" ").replaceAll("\t", " ")).join("\t");
}

function replacer(plain: string, shifted: string): (text: string) => string {
  return (text) => Array.from(text, (character) => shifted[plain.indexOf(character)] ?? character).join("");
}

const raiseDigits = replacer("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹");
const raiseLetter = replacer("abcdfghijklmnprstuvwxyz", "ᵃᵇᶜᵈᶠᵍʰⁱʲᵏˡᵐⁿᵖʳˢᵗᵘᵛʷˣʸᶻ");

/**
 * Superscript in Unicode's own characters, so that cents, a power or a footnote's mark can't join the number before it.
 * The endings of ordinals (1st, 2e, 3o) stay as they are.
 */
export function raised(text: string): string {
  return text.trim().length === 1 ? raiseLetter(raiseDigits(text)) : raiseDigits(text);
}

export const lowered: (text: string) => string = replacer("0123456789", "₀₁₂₃₄₅₆₇₈₉");

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const LARGEST_ROMAN = 3999;

export function romanNumeral(number: number): string {
  if (number > LARGEST_ROMAN) return String(number);
  const [letters, worth] = ROMAN.find(([, worth]) => worth <= number) ?? [];
  return letters === undefined ? "" : letters + romanNumeral(number - worth!);
}
