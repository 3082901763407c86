import { DIGITS } from "../../text/classes/spelling.js";
import type { Span, TaggedDocument } from "../../text/document.js";
import { splitPlaces, type TokenSplit, Tokens } from "../../text/tokens.js";
import { counted, quote } from "../../text/wording.js";
import type { ModelBase } from "../model.js";

/** An edge of a tag that lies within a token. */
interface SplitPoint {
  readonly example: TaggedDocument;
  readonly span: Span;
  readonly side: "start" | "end";
  readonly run: string;
  readonly at: number;
}

/** Tags that cut are slips, unless most of a field's do, or one cut makes this many different ones and this share. */
const CONVINCING = { count: 3, share: 0.2 };
/** A model applies every cut to every new word, so it takes no more than this for one edge of a field. */
const MOST_FOR_EDGE = 8;

/** The tags' edges that lie within tokens, even with these cuts. */
function splitPointsIn(examples: readonly TaggedDocument[], cuts?: readonly TokenSplit[]): SplitPoint[] {
  const tokens = new Tokens(cuts);
  return examples.flatMap((example) => {
    const { starts, ends } = tokens.read(example.text);
    return example.spans.flatMap((span) => {
      const [first, after] = tokens.covering(span);
      return (["start", "end"] as const).flatMap((side): SplitPoint[] => {
        const token = side === "start" ? first : after - 1;
        const isWithin = first < after && starts[token]! < span[side] && span[side] < ends[token]!;
        return isWithin ? [{ example, span, side, run: tokens.word(token), at: span[side] - starts[token]! }] : [];
      });
    });
  });
}

/** The cuts that would make a split point, from the likeliest to be meant. */
function splitsFor({ example, span, side, run, at }: SplitPoint): TokenSplit[] {
  const kind = DIGITS.test(run) ? "digits" : "letters";
  const prefix: TokenSplit = { kind: "prefix", text: run.slice(0, at) };
  const suffix: TokenSplit = { kind: "suffix", text: run.slice(at) };
  const [outside, inside] = side === "start" ? [prefix, suffix] : [suffix, prefix];
  const byPlace: TokenSplit[] = [
    { kind, at, length: run.length },
    { kind, at },
    { kind, at: at - run.length },
  ];
  const meetsTag = example.spans.some((other) => other[side === "start" ? "end" : "start"] === span[side]);
  const isAffix = kind === "letters" && !meetsTag;
  const cuts: TokenSplit[] = [{ kind: "case" }, ...(isAffix ? [outside, ...byPlace] : [...byPlace, outside]), inside];
  return cuts.filter((cut) => splitPlaces([cut], run).includes(at));
}

/** Again and again, takes the cut that makes most of the points that are left, while that is convincing. */
function splitsMaking(points: readonly SplitPoint[], tagCount: number): TokenSplit[] {
  const cuts: TokenSplit[] = [];
  for (let left = points; left.length > 0 && cuts.length < MOST_FOR_EDGE; ) {
    const makes = new Map<string, SplitPoint[]>();
    for (const point of left) {
      for (const key of splitsFor(point).map((cut) => JSON.stringify(cut))) {
        if (!makes.has(key)) makes.set(key, []);
        makes.get(key)!.push(point);
      }
    }
    const [key, made = []] = [...makes].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    const different = new Set(made.map(({ run }) => run)).size;
    const isCommon = different >= CONVINCING.count && made.length >= CONVINCING.share * tagCount;
    if (key === undefined || !(isCommon || 2 * points.length > tagCount)) break;
    cuts.push(JSON.parse(key));
    const done = new Set(made);
    left = left.filter((point) => !done.has(point));
  }
  return cuts;
}

/** The cuts with which the tags are runs of whole tokens, but for those that look like slips. */
export function learnTokenSplits(examples: readonly TaggedDocument[], fields: readonly string[]): TokenSplit[] {
  const points = splitPointsIn(examples);
  const labels = points.length > 0 ? examples.flatMap(({ spans }) => spans.map(({ label }) => label)) : [];
  const cuts = fields.flatMap((field) =>
    ["start", "end"].flatMap((side) =>
      splitsMaking(
        points.filter((point) => point.span.label === field && point.side === side),
        labels.filter((label) => label === field).length,
      ),
    ),
  );
  return [...new Map(cuts.map((cut) => [JSON.stringify(cut), cut])).values()];
}

/** A warning of the tags that a model took for slips, if there are any. */
export function slipWarning({ wholeExamples = [], cuts }: ModelBase): string | undefined {
  const slips = splitPointsIn(wholeExamples, cuts);
  if (slips.length === 0) return undefined;
  const { example, span, side, run } = slips[0]!;
  const others = new Set(slips.map((slip) => slip.span)).size - 1;
  return (
    `${example.id}: the ${span.label} ${quote(example.text.slice(span.start, span.end))} ${side}s within ${quote(run)}, ` +
    `unlike most of its field, so all of that was learned as the value.` +
    `${others > 0 ? ` The same goes for ${counted(others, "other tag")}.` : ""} If you mean it, tag a few more like it.`
  );
}
