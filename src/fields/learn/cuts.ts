import { DIGITS } from "../../text/classes/spelling.js";
import { type Cut, cutPlaces } from "../../text/cuts.js";
import type { Span, TaggedDocument } from "../../text/document.js";
import { Tokens } from "../../text/tokens.js";
import { counted, quote } from "../../text/wording.js";
import type { ModelBase } from "../model.js";

/** An edge of a tag that lies within a token. */
interface Incision {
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
function incisionsIn(examples: readonly TaggedDocument[], cuts?: readonly Cut[]): Incision[] {
  const tokens = new Tokens(cuts);
  return examples.flatMap((example) => {
    const { starts, ends } = tokens.read(example.text);
    return example.spans.flatMap((span) => {
      const [first, after] = tokens.covering(span);
      return (["start", "end"] as const).flatMap((side): Incision[] => {
        const token = side === "start" ? first : after - 1;
        const isWithin = first < after && starts[token]! < span[side] && span[side] < ends[token]!;
        return isWithin ? [{ example, span, side, run: tokens.word(token), at: span[side] - starts[token]! }] : [];
      });
    });
  });
}

/** The cuts that would make an incision, from the likeliest to be meant. */
function cutsFor({ example, span, side, run, at }: Incision): Cut[] {
  const kind = DIGITS.test(run) ? "digits" : "letters";
  const prefix: Cut = { kind: "prefix", text: run.slice(0, at) };
  const suffix: Cut = { kind: "suffix", text: run.slice(at) };
  const [outside, inside] = side === "start" ? [prefix, suffix] : [suffix, prefix];
  const byPlace: Cut[] = [
    { kind, at, length: run.length },
    { kind, at },
    { kind, at: at - run.length },
  ];
  const meetsTag = example.spans.some((other) => other[side === "start" ? "end" : "start"] === span[side]);
  const isAffix = kind === "letters" && !meetsTag;
  const cuts: Cut[] = [{ kind: "case" }, ...(isAffix ? [outside, ...byPlace] : [...byPlace, outside]), inside];
  return cuts.filter((cut) => cutPlaces([cut], run).includes(at));
}

/** Again and again, takes the cut that makes most of the incisions that are left, while that is convincing. */
function cutsMaking(incisions: readonly Incision[], tagCount: number): Cut[] {
  const cuts: Cut[] = [];
  for (let left = incisions; left.length > 0 && cuts.length < MOST_FOR_EDGE; ) {
    const makes = new Map<string, Incision[]>();
    for (const incision of left) {
      for (const key of cutsFor(incision).map((cut) => JSON.stringify(cut))) {
        if (!makes.has(key)) makes.set(key, []);
        makes.get(key)!.push(incision);
      }
    }
    const [key, made = []] = [...makes].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    const different = new Set(made.map(({ run }) => run)).size;
    const isCommon = different >= CONVINCING.count && made.length >= CONVINCING.share * tagCount;
    if (key === undefined || !(isCommon || 2 * incisions.length > tagCount)) break;
    cuts.push(JSON.parse(key));
    const done = new Set(made);
    left = left.filter((incision) => !done.has(incision));
  }
  return cuts;
}

/** The cuts with which the tags are runs of whole tokens, but for those that look like slips. */
export function learnCuts(examples: readonly TaggedDocument[], fields: readonly string[]): Cut[] {
  const incisions = incisionsIn(examples);
  const labels = incisions.length > 0 ? examples.flatMap(({ spans }) => spans.map(({ label }) => label)) : [];
  const cuts = fields.flatMap((field) =>
    ["start", "end"].flatMap((side) =>
      cutsMaking(
        incisions.filter((incision) => incision.span.label === field && incision.side === side),
        labels.filter((label) => label === field).length,
      ),
    ),
  );
  return [...new Map(cuts.map((cut) => [JSON.stringify(cut), cut])).values()];
}

/** A warning of the tags that a model took for slips, if there are any. */
export function slipWarning({ examples, cuts }: Pick<ModelBase, "examples" | "cuts">): string | undefined {
  const slips = incisionsIn(examples, cuts);
  if (slips.length === 0) return undefined;
  const { example, span, side, run } = slips[0]!;
  const others = new Set(slips.map((slip) => slip.span)).size - 1;
  return (
    `${example.id}: the ${span.label} ${quote(example.text.slice(span.start, span.end))} ${side}s within ${quote(run)}, ` +
    `unlike most of its field, so all of that was learned as the value.` +
    `${others > 0 ? ` The same goes for ${counted(others, "other tag")}.` : ""} If you mean it, tag a few more like it.`
  );
}
