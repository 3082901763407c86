import { InputError } from "../input-error.js";
import { KIND_CLASSES } from "./kinds.js";
import { KNOWN_WORD_CLASSES, listClass, NAME_CLASSES } from "./known-words.js";
import { LAYOUT_CLASSES } from "./layout.js";
import { MENTION_CLASSES } from "./mentions.js";
import { SPELLING_CLASSES } from "./spelling.js";
import type { ClassDefinition, ClassSources, ClassTable, TokenClass } from "./token-class.js";

function opaque(table: ClassTable): ClassTable {
  return Object.fromEntries(
    Object.entries(table).map(([name, definition]) => [name, { ...definition, isOpaque: true }]),
  );
}

/** Every class that a pattern may name, besides the user's lists. */
export const TOKEN_CLASSES: ReadonlyMap<string, ClassDefinition> = new Map(
  Object.entries({
    ...SPELLING_CLASSES,
    ...LAYOUT_CLASSES,
    ...KIND_CLASSES,
    ...opaque({ ...MENTION_CLASSES, ...NAME_CLASSES, ...KNOWN_WORD_CLASSES }),
  }),
);

/** Each list is a class of its own, `list:name`, since a word may be in several. */
export const LIST_PREFIX = "list:";

export function createClass(name: string, sources: ClassSources): TokenClass {
  const definition = TOKEN_CLASSES.get(name);
  if (definition) return definition.create(sources);
  const list = sources.wordLists?.find((candidate) => LIST_PREFIX + candidate.name === name);
  if (list) return listClass(list, sources);
  throw new InputError("unknown-word-list", {
    problem: `A pattern uses <${name}>, but there is no such word list.`,
    fix: "Add the list, or correct its name.",
  });
}
