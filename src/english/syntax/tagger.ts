import { ENTRY_WIDTH } from "../lexicon.js";
import { allClasses, type Classifier } from "../model/classifier.js";
import { Column, type Grid, Templates } from "../model/features.js";
import { hashText } from "../weights-file.js";
import { Letters, type Word } from "../words/word.js";

/** How some common words are tagged in the treebanks. */
export interface Usage {
  /** The hashes of the words. */
  readonly words: number[];
  /** Their usual tags, commonest first. */
  readonly usual: readonly number[];
  /** All the tags that they may get, in rising order. */
  readonly possible: readonly number[];
}

export interface TaggerHeader {
  /**
   * Each is a word class and a Penn tag, such as `VERB VBN`: the finer tag helps the parser and gives the lemma.
   * Those that the most words can have come first.
   */
  readonly tags: readonly string[];
  readonly usages: readonly Usage[];
}

/** Picks a word's tag: by the shipped weights, or while learning them. */
export interface TagChooser {
  best(features: Int32Array, candidates: readonly number[], index: number): number;
  /** The tag that came second, and by how much it lost. */
  readonly runnerUp: number;
  readonly lead: number;
}

export interface Tagging {
  readonly tags: number[];
  /** For each word, a tag that nearly won, or -1. The parser may know better. */
  readonly rivals: number[];
}

/** Nearly every noun, verb, adjective and adverb has one of this many first tags. */
export const OPEN_TAGS = 16;
/** A rare word has one of this many first tags. */
const RARE_WORD_TAGS = 36;
/** A runner-up that lost by less than this is a rival. Tuned on the development splits. */
const CLOSE_LEAD = 220;
/** The columns for the four bytes that say how a word's vector suggests that it behaves. */
const HABITS = [Column.habits, Column.forms, Column.roles, Column.frames];

const TEMPLATES = `
  w.word w.shape w.prefix w.suffix1 w.suffix2 w.suffix3 w.class1 w.class2 w.tags w.habits w.forms+w.suffix1
  w.casing+w.rarity w.casing+p1.shape w.casing+n1.casing+p1.casing w.habits+w.casing w.census
  p1.tag p1.tag+p2.tag p1.tag+w.word p1.tag+w.tags p1.tag+w.suffix2 p1.pos+n1.tags p1.tag+w.habits p1.pos+w.forms
  p1.word p1.word+w.word p1.class2 p2.word p1.marker+w.forms p1.marker+w.tags p1.marker+w.habits+p1.pos
  p1.roles+p1.tag+w.suffix1 p1.frames+p1.pos+w.habits
  n1.word n1.word+w.word n1.class1 n1.habits+n1.forms n1.shape n1.tags n1.tags+w.word n1.tags+w.tags
  n1.tags+w.habits n1.habits+w.habits n1.habits+w.word n1.tags+w.frames+w.forms
  n2.word n1.tags+n2.tags n2.tags+w.word n2.habits+n2.forms+w.word n2.tags+w.habits n3.tags+w.word`;

/** Tags words from left to right. */
export class Tagger {
  /** The word class of each tag. */
  readonly classes: readonly string[];
  readonly #habits: Int32Array;
  readonly #classNumbers: readonly number[];
  /** For each tag, the column that stands for a verb with that tag; -1 if it is no verb's. */
  readonly #verbColumns: readonly number[];
  readonly #usages = new Map<number, { hash: number; possible: readonly number[]; orName: readonly number[] }>();
  readonly #rareWordTags = allClasses(RARE_WORD_TAGS);
  readonly #templates = new Templates("p2 p1 w n1 n2 n3", TEMPLATES);

  constructor({ tags, usages }: TaggerHeader, habits: Int32Array) {
    this.classes = tags.map((tag) => tag.split(" ")[0]!);
    this.#habits = habits;
    this.#classNumbers = this.classes.map((name) => [...new Set(this.classes)].indexOf(name) + 1);
    this.#verbColumns = this.classes.map((name) => (name === "AUX" ? Column.word : name === "VERB" ? Column.tag : -1));
    const open = allClasses(OPEN_TAGS);
    for (const { usual, possible, words } of usages) {
      const usage = {
        hash: hashText(usual.join()),
        possible,
        orName: open.concat(possible.filter((tag) => tag >= OPEN_TAGS)),
      };
      for (const word of words) this.#usages.set(word, usage);
    }
  }

  tag(grid: Grid, chooser: TagChooser): Tagging {
    const candidates = this.#lookUp(grid);
    const tagging: Tagging = { tags: [], rivals: [] };
    let lastVerb = 0;
    for (let index = 0; index < candidates.length; index++) {
      let tag = candidates[index]![0]!;
      let rival = -1;
      if (candidates[index]!.length > 1) {
        tag = chooser.best(this.#templates.slideTo(index - 2).features(grid), candidates[index]!, index);
        if (chooser.lead < CLOSE_LEAD) rival = chooser.runnerUp;
      }
      tagging.tags.push(tag);
      tagging.rivals.push(rival);
      this.#note(grid, index, tag, rival);
      // The last verb so far tells "has ... closed" from "it ... closed".
      if (this.#verbColumns[tag]! >= 0) lastVerb = grid.get(index, this.#verbColumns[tag]!);
      grid.set(index, Column.marker, lastVerb);
    }
    return tagging;
  }

  /** Leaves the grid as `tag` would, had it made these choices. */
  replay(grid: Grid, { tags, rivals }: Tagging): void {
    this.#lookUp(grid);
    for (let index = 0; index < tags.length; index++) this.#note(grid, index, tags[index]!, rivals[index]!);
  }

  /** Notes what is known of each word, and gives the tags that it may get. */
  #lookUp(grid: Grid): (readonly number[])[] {
    const candidates: (readonly number[])[] = [];
    for (let index = 0; index < grid.words.length; index++) {
      const { letters, entry } = grid.words[index]!;
      const usage = this.#usages.get(grid.get(index, Column.word));
      const habits = entry < 0 ? 0 : (this.#habits[entry / ENTRY_WIDTH] ?? 0);
      for (let byte = 0; byte < HABITS.length; byte++)
        grid.set(index, HABITS[byte]!, 1 + ((habits >> (8 * byte)) & 0xff));
      grid.set(index, Column.tags, usage?.hash ?? 1);
      candidates.push(usage ? (letters > Letters.lower ? usage.orName : usage.possible) : this.#rareWordTags);
    }
    return candidates;
  }

  #note(grid: Grid, index: number, tag: number, rival: number): void {
    grid.set(index, Column.tag, tag + 1);
    grid.set(index, Column.pos, this.#classNumbers[tag]!);
    grid.set(index, Column.rival, rival + 1);
  }
}

export const PAST_TAGS: readonly string[] = ["VERB VBD", "VERB VBN"];
const NAME_TAG = "PROPN NNP";
const FINITE_TAG = / (?:VBZ|VBD|MD)$/;

/**
 * Makes names of the words that were tagged as a verb's past form and yet stand as names do: with a capital after a word
 * without one ("the Fed", "at Allied"), or with a capital before a verb or "'s" ("FED SAYS"). The treebanks tag such words
 * as verbs, which would make events of them. Says whether it changed any.
 *
 * @param hadCapital Whether a word has a capital in the text, before a headline's case was restored.
 */
export function retagPastFormsAsNames(
  { tags, rivals }: Tagging,
  tagNames: readonly string[],
  words: readonly Word[],
  hadCapital: (index: number) => boolean,
): boolean {
  let changed = false;
  for (let index = 0; index < tags.length; index++) {
    if (!PAST_TAGS.includes(tagNames[tags[index]!]!) || !hadCapital(index)) continue;
    const isInText = words[index]!.letters === Letters.capitalised && words[index - 1]?.letters === Letters.lower;
    const next = words[index + 1];
    if (!isInText && !(next && (next.lower === "'s" || FINITE_TAG.test(tagNames[tags[index + 1]!]!)))) continue;
    tags[index] = tagNames.indexOf(NAME_TAG);
    rivals[index] = -1;
    changed = true;
  }
  return changed;
}

/** How far behind its word's best tag a verb's may be, in a sentence that has no other. Tuned on the development splits. */
const VERB_DEFICIT = 500;

/**
 * Tags a sentence. In "Karsk and Belmont supply valves." each word looks like a noun, and yet a sentence that opens with
 * a subject and ends with a stop mostly has a verb. So the word that came nearest to being one becomes one.
 */
export function tagWithVerb(tagger: Tagger, grid: Grid, classifier: Classifier, tagNames: readonly string[]): Tagging {
  const tagging = tagger.tag(grid, classifier);
  const { words } = grid;
  const classes = tagging.tags.map((tag) => tagger.classes[tag]!);
  if (words.at(-1)!.text !== "." || classes.includes("VERB") || classes.includes("AUX")) return tagging;
  const choosing = (best: TagChooser["best"]): TagChooser => ({
    best,
    get runnerUp(): number {
      return classifier.runnerUp;
    },
    get lead(): number {
      return classifier.lead;
    },
  });
  let nearest = { index: -1, tag: -1, deficit: VERB_DEFICIT };
  tagger.tag(
    grid,
    choosing((features, candidates, index) => {
      const before = tagNames[tagging.tags[index - 1]!] ?? "";
      const isPlural = before.endsWith("S") || classes.slice(0, index).includes("CCONJ");
      const tag = tagNames.indexOf(isPlural ? "VERB VBP" : "VERB VBZ");
      const best = classifier.best(features, candidates);
      const { letters, lower } = words[index]!;
      const fits = /^PROPN|NNS$/.test(before) && letters === Letters.lower && isPlural !== /[^s]s$/.test(lower);
      if (fits && classes[index] === "NOUN" && /^(NOUN|PROPN|ADJ|DET|NUM)$/.test(classes[index + 1]!)) {
        const scores = classifier.score(features);
        const deficit = scores[best]! - scores[tag]!;
        if (deficit < nearest.deficit) nearest = { index, tag, deficit };
      }
      return best;
    }),
  );
  if (nearest.index < 0) return tagging;
  return tagger.tag(
    grid,
    choosing((features, candidates, index) =>
      classifier.best(features, index === nearest.index ? [nearest.tag] : candidates),
    ),
  );
}
