import { TokenAttributes } from "../../../text/attributes.js";
import { LIST_PREFIX } from "../../../text/classes/index.js";
import type { ClassSources } from "../../../text/classes/token-class.js";
import type { TaggedDocument } from "../../../text/document.js";
import { valuesOf } from "../training-set.js";
import type { Ablations } from "./settings.js";

/** A kind of pattern: which classes it tests, on which tokens. Offset 0 is the token after the position. */
export type Template = readonly { readonly name: string; readonly offset: number }[];

/** One template for each class at each offset. */
function singles(names: readonly string[], offsets: readonly number[] = [-1, 0]): Template[] {
  return names.flatMap((name) => offsets.map((offset) => [{ name, offset }]));
}

/** @example written("word -1, shape 0") // a word before the position and a shape after it */
function written(...templates: string[]): Template[] {
  return templates.map((template) =>
    template.split(", ").map((test) => {
      const [name, offset] = test.split(" ") as [string, string];
      return { name, offset: Number(offset) };
    }),
  );
}

/** A template that is listed several times is seldom dropped altogether, and learns that much faster. */
function times(copies: number, templates: readonly Template[]): Template[] {
  return Array.from({ length: copies }, () => templates).flat();
}

const ALWAYS: readonly Template[] = [
  ...singles(["word"], [-2, -1, 0, 1]),
  ...written("word -2, word -1", "word -1, word 0", "word 0, word 1"),
  ...singles(["shape"], [-2, -1, 0, 1]),
  ...written("shape -2, shape -1", "shape -1, shape 0", "shape 0, shape 1"),
  ...written("shape -2, shape -1, shape 0", "shape -1, shape 0, shape 1"),
  ...singles(["length", "prefix", "suffix", "ending"]),
  ...singles(["gap-before"], [-1, 0, 1]),
  ...written("shape -1, gap-after -1", "shape 0, gap-before 0", "fifth 0"),
];
const LINES = written("line-head -1", "line-head 0", "head-above 0", "line 0", "line-length 0");
const MENTIONS = written("mention -1", "mention 0", "shape 0, mention 0", "shape 0, first-seen 0");
const KINDS = written("in -1", "in 0", "starts 0", "ends -1");
const NAMES = written("name -1", "name 0", "name-start 0", "name-end -1");
const SIMILAR = singles(["broadly-like", "loosely-like", "like", "closely-like"]);

/** Past this many, further examples would not change which templates are chosen. */
const EXAMPLES_TO_CONSULT = 100;

/** The share of the examples' values for which `holds`, given a table of these classes and the value's tokens. */
function shareOfValues(
  examples: readonly TaggedDocument[],
  classes: readonly string[],
  sources: ClassSources,
  holds: (valueAt: (token: number, column: number) => string | undefined, first: number, after: number) => boolean,
): number {
  const table = new TokenAttributes(classes, sources);
  const valueAt = (token: number, column: number): string | undefined => {
    const attribute = table.cells[table.row(token) + column]!;
    return attribute === 0 ? undefined : table.tests[attribute]!.value;
  };
  const verdicts = examples.slice(0, EXAMPLES_TO_CONSULT).flatMap((example) => {
    const { tokens } = table.read(example);
    return valuesOf(example).map((span) => holds(valueAt, ...tokens.covering(span)));
  });
  return verdicts.filter(Boolean).length / verdicts.length;
}

/**
 * The templates for one task. Those that cost time, or that only add noise where they don't apply, are used only if
 * the examples' values bear them out.
 */
export function chooseTemplates(
  examples: readonly TaggedDocument[],
  sources: ClassSources,
  uses: Ablations,
): Template[] {
  const { knowledge, wordLists = [], wordGroups = [] } = sources;
  const shareWhere = (name: string, holds: (value: string | undefined) => boolean): number =>
    shareOfValues(examples, [name], sources, (valueAt, first) => holds(valueAt(first, 0)));
  const shareMatching = (start: string, end: string): number =>
    shareOfValues(examples, [start, end], sources, (valueAt, first, after) =>
      [valueAt(first, 0), valueAt(after - 1, 1)].every((value) => value !== undefined && value !== "number"),
    );
  const hasLines = uses("layout") && shareWhere("line", (line) => line !== "1") > 0.15;
  const hasRepeats = uses("mentions") && hasLines && shareWhere("mention", (mention) => mention !== "only") > 0.3;
  const hasKinds = uses("kinds") && shareMatching("starts", "ends") > 0.03;
  const hasNames = uses("names") && knowledge?.englishNames && shareMatching("name-start", "name-end") > 0.4;
  const hasEnglish =
    uses("similar words") && knowledge?.similarWords && shareWhere("like", (like) => like !== undefined) > 0.05;
  return [
    ...ALWAYS,
    ...(hasLines ? LINES : []),
    ...(hasRepeats ? MENTIONS : []),
    ...(hasKinds ? times(2, KINDS) : []),
    ...(hasNames ? times(3, NAMES) : []),
    ...(hasEnglish ? times(2, SIMILAR) : []),
    ...singles([...new Set(wordGroups.map(({ name }) => name))]),
    ...times(4, singles(wordLists.map(({ name }) => LIST_PREFIX + name))),
  ];
}
