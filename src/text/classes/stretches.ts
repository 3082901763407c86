import type { Tokens } from "../tokens.js";
import type { ClassDefinition, ClassSources, PlaceClass } from "./token-class.js";

/** Reports each stretch of tokens that it finds, with an index into the classes' values. They must not overlap. */
export type StretchFinder = (tokens: Tokens, found: (value: number, first: number, after: number) => void) => void;

interface Search {
  text: string | undefined;
  /** Three numbers for each stretch, as they were reported. */
  found: number[];
}

/** Three classes from one search: for the tokens in a stretch, its first token and its last. */
export function stretchClasses(
  what: string,
  values: readonly string[],
  createFinder: (sources: ClassSources) => StretchFinder,
): { within: ClassDefinition; first: ClassDefinition; last: ClassDefinition } {
  /** The last search for each reader's tokens. */
  const searches = new WeakMap<Tokens, Search>();
  const define = (about: string, part: "all" | "first" | "last"): ClassDefinition => ({
    about,
    values,
    create: (sources): PlaceClass => {
      const find = createFinder(sources);
      return {
        values,
        mark: (tokens, marks) => {
          if (!searches.has(tokens)) searches.set(tokens, { text: undefined, found: [] });
          const search = searches.get(tokens)!;
          if (search.text !== tokens.text) {
            search.text = tokens.text;
            search.found = [];
            find(tokens, (value, first, after) => search.found.push(value, first, after));
          }
          const { found } = search;
          for (let token = 0; token < tokens.count; token++) marks[token] = -1;
          for (let n = 0; n < found.length; n += 3) {
            const from = part === "last" ? found[n + 2]! - 1 : found[n + 1]!;
            const to = part === "first" ? from + 1 : found[n + 2]!;
            for (let token = from; token < to; token++) marks[token] = found[n]!;
          }
        },
      };
    },
  });
  return {
    within: define(`part of ${what}`, "all"),
    first: define(`the first token of ${what}`, "first"),
    last: define(`the last token of ${what}`, "last"),
  };
}
