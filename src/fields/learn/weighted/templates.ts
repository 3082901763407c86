import { TokenAttributes } from "../../../text/attributes.js";
import { LIST_PREFIX } from "../../../text/classes/index.js";
import type { ClassSources } from "../../../text/classes/token-class.js";
import type { TaggedDocument } from "../../../text/document.js";
import { valuesOf } from "../training-set.js";
import type { Ablations, Part } from "./settings.js";
import { SETTINGS } from "./settings.js";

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

/** Tells how far the examples' values bear a class out. */
class TaggedValues {
  /** Whether augmentation has set lines beside the values that only their captions tell from them. */
  readonly hasDecoys: boolean;
  readonly #examples: readonly TaggedDocument[];

  /** Past a hundred, further examples would not change which templates are chosen. */
  constructor(
    examples: readonly TaggedDocument[],
    copies: readonly TaggedDocument[],
    readonly sources: ClassSources,
  ) {
    this.#examples = [...examples, ...copies].slice(0, 100);
    this.hasDecoys = copies.some(({ rejected }) => rejected?.length);
  }

  /** The share of the values whose first token's value of a class `holds`. */
  shareWhere(name: string, holds: (value: string | undefined) => boolean): number {
    return this.#share(name, name, holds);
  }

  /** The share of the values that start and end as two classes say that something does. Any digits are a number. */
  shareBetween(start: string, end: string): number {
    const counts = (value: string | undefined): boolean => value !== undefined && value !== "number";
    return this.#share(start, end, (first, last) => counts(first) && counts(last));
  }

  #share(start: string, end: string, holds: (first: string | undefined, last: string | undefined) => boolean): number {
    const table = new TokenAttributes([...new Set([start, end])], this.sources);
    const valueAt = (token: number, name: string): string | undefined => {
      const attribute = table.cells[table.row(token) + table.columns.indexOf(name)]!;
      return attribute === 0 ? undefined : table.tests[attribute]!.value;
    };
    const verdicts = this.#examples.flatMap((example) => {
      const { tokens } = table.read(example);
      return valuesOf(example)
        .map((span) => tokens.covering(span))
        .map(([first, after]) => holds(valueAt(first, start), valueAt(after - 1, end)));
    });
    return verdicts.filter(Boolean).length / verdicts.length;
  }
}

/** A kind of evidence: some templates over the classes of `text/classes/`, and when they are worth using. */
interface EvidenceKind {
  /** Its name in the ablations. */
  readonly part?: Part;
  readonly templates: (sources: ClassSources) => readonly Template[];
  /** For evidence that costs time, or only adds noise where it does not apply. The shares were tuned on the corpora. */
  readonly applies?: (values: TaggedValues) => boolean;
}

const hasLines = (values: TaggedValues): boolean => values.shareWhere("line", (line) => line !== "1") > 0.15;

const EVIDENCE: readonly EvidenceKind[] = [
  {
    templates: () => [
      ...singles(["word"], [-2, -1, 0, 1]),
      ...written("word -2, word -1", "word -1, word 0", "word 0, word 1"),
      ...singles(["shape"], [-2, -1, 0, 1]),
      ...written("shape -2, shape -1", "shape -1, shape 0", "shape 0, shape 1"),
      ...written("shape -2, shape -1, shape 0", "shape -1, shape 0, shape 1"),
      ...singles(["length", "prefix", "suffix", "ending"]),
      ...singles(["gap-before"], [-1, 0, 1]),
      ...written("shape -1, gap-after -1", "shape 0, gap-before 0", "fifth 0"),
    ],
  },
  {
    part: "layout",
    templates: () => written("line-head -1", "line-head 0", "head-above 0", "line 0", "line-length 0"),
    applies: hasLines,
  },
  {
    templates: () => times(3, written("word -2", "line-head -1", "line-head 0", "head-above 0", "gap-before 0")),
    applies: (values) => values.hasDecoys,
  },
  {
    part: "mentions",
    templates: () => written("mention -1", "mention 0", "shape 0, mention 0", "shape 0, first-seen 0"),
    applies: (values) =>
      !values.hasDecoys && hasLines(values) && values.shareWhere("mention", (mention) => mention !== "only") > 0.3,
  },
  {
    part: "kinds",
    templates: () => times(2, written("in -1", "in 0", "starts 0", "ends -1")),
    applies: (values) => values.shareBetween("starts", "ends") > 0.03,
  },
  {
    part: "names",
    templates: () => times(3, written("name -1", "name 0", "name-start 0", "name-end -1")),
    applies: (values) =>
      !!values.sources.knowledge?.englishNames && values.shareBetween("name-start", "name-end") > 0.4,
  },
  {
    part: "similar words",
    templates: () => times(2, singles(["broadly-like", "loosely-like", "like", "closely-like"])),
    applies: (values) => !!values.sources.knowledge?.similarWords && values.shareWhere("like", Boolean) > 0.05,
  },
  { part: "usage", templates: ({ wordGroups = [] }) => singles([...new Set(wordGroups.map(({ name }) => name))]) },
  { templates: ({ wordLists = [] }) => times(4, singles(wordLists.map(({ name }) => LIST_PREFIX + name))) },
];

/** Whether the values are such that the shipped word vectors are worth their time. */
export function suitsFixedVectors(examples: readonly TaggedDocument[], sources: ClassSources): boolean {
  const { similarWords, fixedVectors } = sources.knowledge ?? {};
  return (
    !!similarWords &&
    !!fixedVectors &&
    new TaggedValues(examples, [], sources).shareWhere("like", Boolean) > SETTINGS.fixedVectors.wordShare
  );
}

/** The templates for one task. */
export function chooseTemplates(
  examples: readonly TaggedDocument[],
  copies: readonly TaggedDocument[],
  sources: ClassSources,
  uses: Ablations,
): Template[] {
  const values = new TaggedValues(examples, copies, sources);
  return EVIDENCE.filter(({ part, applies }) => (!part || uses(part)) && (applies?.(values) ?? true)).flatMap((kind) =>
    kind.templates(sources),
  );
}
