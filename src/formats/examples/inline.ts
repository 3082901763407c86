import { compareSpans, type Span, type TaggedDocument } from "../../text/document.js";
import { InputError, option } from "../../text/input-error.js";
import { countLineEnds } from "../files/decode.js";
import { FILE_LIMITS } from "../files/limits.js";
import type { Place } from "./example.js";

const NAME = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_.:-]{0,99}`;
const TAG = new RegExp(`<(/?)(${NAME})>`, "gu");
const WHOLE_NAME = new RegExp(`^${NAME}$`, "u");

/** The nearest name that a tag can have. */
export function tagName(label: string): string {
  const name = [...label.replace(/[^\p{L}\p{M}\p{N}_.:-]/gu, "_")].slice(0, 99).join("");
  return WHOLE_NAME.test(label) ? label : WHOLE_NAME.test(name) ? name : `_${name}`;
}

/** The names that the texts both open and close somewhere. Anything else in angle brackets is text. */
export function findTagNames(texts: Iterable<string>): Set<string> {
  const opened = new Set<string>();
  const closed = new Set<string>();
  for (const text of texts) for (const [, slash, name] of text.matchAll(TAG)) (slash ? closed : opened).add(name!);
  return new Set([...opened].filter((name) => closed.has(name)));
}

export function removeTags(text: string, names: readonly string[] = []): string {
  if (names.length === 0 || !text.includes("<")) return text;
  return text.replace(TAG, (tag, _slash, name: string) => (names.includes(name) ? "" : tag));
}

interface OpenTag {
  readonly label: string;
  /** In the text without tags. */
  readonly start: number;
  /** In the text with them. */
  readonly at: number;
}

function unclosedTag(label: string, file: string, line: number): InputError {
  const fix = `Add </${label}> after the value, or remove the tag.`;
  return new InputError("unclosed-tag", { file, line, problem: `<${label}> is never closed.`, fix });
}

/**
 * The fault of a pair that was meant as tags and would stay text, such as `<monthly rent>…</monthly rent>` or
 * `<Rent>…</rent>`. With `fields`, only a pair that stands for one of them counts.
 */
export function firstMisspeltTag(
  source: string,
  names: ReadonlySet<string>,
  { file, line = 1 }: Place,
  fields: readonly string[] | undefined,
): InputError | undefined {
  const key = (name: string): string => tagName(name.trim()).toLowerCase();
  const opened = new Map<string, { readonly name: string; readonly at: number }>();
  for (const { 0: tag, 1: slash, 2: name = "", index } of source.matchAll(/<( *\/)?([^<>\r\n]{1,100})>/g)) {
    const opening = opened.get(key(name));
    if (!slash) opened.set(key(name), { name, at: index });
    if (!slash || !opening || (names.has(opening.name) && slash === "/" && names.has(name))) continue;
    if (fields && !fields.some((field) => key(field) === key(name))) continue;
    const right = tagName(opening.name.trim());
    return new InputError("bad-tag-name", {
      file,
      line: line + countLineEnds(source, 0, opening.at),
      problem: `<${opening.name}> and ${tag} are not read as tags: both need the same name, of letters, digits and _ . : -, with a letter first.`,
      fix: `Write <${right}> and </${right}>.`,
    });
  }
  return undefined;
}

/** For examples with no tags at all: the fault of the first thing that was likely meant as one. */
export function firstLoneTag(source: string, { file, line = 1 }: Place): InputError | undefined {
  const lone = [...source.matchAll(TAG)].find(([, slash, name]) => !slash && !/[.:]/.test(name!));
  return lone && unclosedTag(lone[2]!, file, line + countLineEnds(source, 0, lone.index));
}

/**
 * Takes the tags called `names` out of a text. Those among `fields` become spans, and must nest.
 *
 * @example
 * parseInline("Who: <who>Ila</who>", names, names, place) // { text: "Who: Ila", spans: [{ start: 5, end: 8, label: "who" }] }
 */
export function parseInline(
  source: string,
  names: ReadonlySet<string>,
  fields: ReadonlySet<string>,
  { file, line = 1 }: Place,
): { text: string; spans: Span[] } {
  const lineAt = (at: number): number => line + countLineEnds(source, 0, at);
  const fault = (code: string, at: number, problem: string, fix: string): InputError =>
    new InputError(code, { file, line: lineAt(at), problem, fix });
  const unclosed = ({ label, at }: OpenTag): InputError => unclosedTag(label, file, lineAt(at));
  const open: OpenTag[] = [];
  const spans: Span[] = [];
  let text = "";
  let copied = 0;
  for (const { 0: tag, 1: slash, 2: label = "", index: at } of source.matchAll(TAG)) {
    if (!names.has(label)) continue;
    text += source.slice(copied, at);
    copied = at + tag.length;
    if (!fields.has(label)) continue;
    if (!slash) {
      if (open.push({ label, start: text.length, at }) <= FILE_LIMITS.nesting) continue;
      throw fault("too-deep", at, `Tags are nested more than ${FILE_LIMITS.nesting} deep.`, "Close the earlier ones.");
    }
    const inner = open.pop();
    if (inner?.label === label) {
      spans.push({ start: inner.start, end: text.length, label });
    } else if (inner === undefined || !open.some((outer) => outer.label === label)) {
      const fix = inner
        ? `If it ends <${inner.label}>, write </${inner.label}>.`
        : `Add <${label}> before the value, or remove the tag.`;
      throw fault("unopened-tag", at, `${tag} closes a tag that was never opened.`, fix);
    } else if (source.includes(`</${inner.label}>`, at)) {
      const problem = `${tag} crosses <${inner.label}>, which was opened inside it on line ${lineAt(inner.at)}.`;
      throw fault(
        "crossed-tags",
        at,
        problem,
        `Close <${inner.label}> first, or leave one of them out with ${option("fields")}.`,
      );
    } else {
      throw unclosed(inner);
    }
  }
  if (open.length > 0) throw unclosed(open.at(-1)!);
  return { text: text + source.slice(copied), spans: spans.sort(compareSpans) };
}

/** The spans that tags can hold: of two that cross, the first. */
export function nestingSpans(spans: readonly Span[]): Span[] {
  const open: Span[] = [];
  return [...spans].sort(compareSpans).filter((span) => {
    while (open.length > 0 && open.at(-1)!.end <= span.start) open.pop();
    const nests = span.end <= (open.at(-1)?.end ?? span.end);
    if (nests) open.push(span);
    return nests;
  });
}

export function formatInline({ text, spans }: TaggedDocument): string {
  const open: Span[] = [];
  let tagged = "";
  let copied = 0;
  const add = (at: number, tag: string): void => {
    tagged += text.slice(copied, at) + tag;
    copied = at;
  };
  const closeUpTo = (at: number): void => {
    for (; open.length > 0 && open.at(-1)!.end <= at; open.pop()) add(open.at(-1)!.end, `</${open.at(-1)!.label}>`);
  };
  for (const span of nestingSpans(spans)) {
    closeUpTo(span.start);
    add(span.start, `<${span.label}>`);
    open.push(span);
  }
  closeUpTo(text.length);
  return tagged + text.slice(copied);
}
