import type { Stretch } from "./document.js";

/** A stretch of a text between the words around it, all on one line. */
export interface Excerpt {
  readonly before: string;
  readonly match: string;
  readonly after: string;
}

/** Cutting a text may leave half a surrogate pair, which goes too. */
function oneLine(text: string): string {
  return text.replace(/\p{Cs}/gu, "").replace(/\s+/g, (space) => (/[\n\r]/.test(space) ? " ⏎ " : " "));
}

/** @example excerpt("Room: Teal 4\nTime: noon", { start: 6, end: 12 }, 6) // "Room: ", "Teal 4", " ⏎ Time:…" */
export function excerpt(text: string, { start, end }: Stretch, reach: number = 30): Excerpt {
  return {
    before: (start > reach ? "…" : "") + oneLine(text.slice(Math.max(0, start - reach), start)).trimStart(),
    match: oneLine(text.slice(start, end)),
    after: oneLine(text.slice(end, end + reach)).trimEnd() + (end + reach < text.length ? "…" : ""),
  };
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/\p{Cs}$/u, "")}…` : text;
}

/** A value short enough for a message, with its line ends and control characters made visible. */
export function quote(text: string): string {
  return JSON.stringify(shortened(text, 60));
}

/** A line with nothing that a terminal would take as a command, or that would turn the line around. */
export function printable(line: string): string {
  return line.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/** `withCommas(1200)` is `1,200`, in every locale. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `counted(1200, "document")` is `1,200 documents`. */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${withCommas(count)} ${count === 1 ? noun : plural}`;
}
