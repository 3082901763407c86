import { join } from "node:path";
import { Casing } from "../../src/english/lexicon.js";
import { NameSearch, type NamesHeader, RUN_CLASSES, type RunClass } from "../../src/english/names/recogniser.js";
import type { Weights } from "../../src/english/weights-file.js";
import { readText } from "../../src/english/words/read-text.js";
import { NO_ROLE } from "../../src/english/words/word.js";
import type { WordReader, Words } from "../../src/english/words/word-reader.js";
import { type Random, shuffled } from "../../src/numeric/random.js";
import { firstIndex } from "../../src/text/offsets.js";
import { Perceptron } from "../perceptron.js";
import { withLegalForms } from "./legal-forms.js";
import { readMentions } from "./mentions.js";
import { type MarkedText, readSource } from "./sources.js";

/** Tuned on the dev splits of uner-ewt, crossner, btc and GUM. */
const SETTINGS = { bits: 19, margin: 100, dropout: 0.4, smallest: 1.5 };
const ROUNDS = 16;
/** Most runs are no names and the sources miss some, so the model as learned finds too few. */
const EAGERNESS = 220;

interface Lesson extends MarkedText {
  readonly read: Words;
  readonly sentenceEnds: readonly number[];
}

function prepare(marked: MarkedText, reader: WordReader): Lesson {
  const [read, sentenceEnds] = readText(marked.text, reader);
  return { ...marked, read, sentenceEnds };
}

export function trainNames(dataFolder: string, reader: WordReader, random: Random): Weights<NamesHeader> {
  // crossner is small, but it is the only edited text in which people marked MISC, so it is read twice.
  const sources = ["uner-ewt", "masc", "btc", "wnut17", "crossner", "crossner"] as const;
  const lessons = [
    ...sources.flatMap((name) => readSource(dataFolder, name)),
    ...readMentions(join(dataFolder, "treebanks", "gum-open-train.conllu")),
  ].map((marked) => prepare(withLegalForms(marked, random), reader));
  const model = new Perceptron(RUN_CLASSES.length, SETTINGS, random);
  const search = new NameSearch();
  for (let round = 0; round < ROUNDS; round++) {
    for (const lesson of shuffled(lessons, random)) {
      search.find(lesson.read, lesson.sentenceEnds, (features, start, end) => {
        const scores = model.score(features);
        const right = rightClasses(lesson, start, end);
        model.teach((choice) => right.includes(RUN_CLASSES[choice]!));
        return scores;
      });
    }
  }
  return { header: { eagerness: EAGERNESS }, tables: [model.table()] };
}

/** All the classes that a run may have, by what its source marks. */
function rightClasses({ marks, marksMisc, read }: Lesson, start: number, end: number): readonly RunClass[] {
  const mark = marks[firstIndex(marks.length, (index) => marks[index]!.end > start)];
  if (mark !== undefined && mark.start < end) {
    const isExact = mark.start === start && mark.end === end;
    if (mark.label === "unknown") return start >= mark.start && end <= mark.end ? RUN_CLASSES : ["none", "MISC"];
    if (mark.label === "MISC" && !isExact) return ["none", "MISC"];
    return [isExact ? mark.label : "none"];
  }
  const word = read.words[firstIndex(read.starts.length, (index) => read.starts[index]! >= start)]!;
  const isOrdinary = word.rarity === 0 && word.casing <= Casing.mostlyLower;
  return marksMisc || isOrdinary || word.role !== NO_ROLE || word.text === "I" ? ["none"] : ["none", "MISC"];
}
