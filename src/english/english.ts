import type { Name, Parse, ParsedToken, Sentence } from "./analysis.js";
import { CensusNames, SimilarWords } from "./lexicon.js";
import { withQuantities } from "./names/quantities.js";
import { Recogniser } from "./names/recogniser.js";
import { Syntax } from "./syntax/syntax.js";
import { type LoadWeights, readWeights, WEIGHTS_FILES } from "./weights-file.js";
import { readText } from "./words/read-text.js";
import { WordReader, type Words } from "./words/word-reader.js";

/**
 * Analyses English text. Each file of weights is loaded when it is first needed, so making one costs nothing.
 *
 * @example
 * english.names("Ila Brenn joined in May.") // PER from 0 to 9, DATE from 20 to 23
 */
export class English {
  readonly #load: LoadWeights;
  #similarWords: SimilarWords | undefined;
  #censusNames: CensusNames | undefined;
  #reader: WordReader | undefined;
  #recogniser: Recogniser | undefined;
  #syntax: Syntax | undefined;

  constructor(load: LoadWeights) {
    this.#load = load;
  }

  get similarWords(): SimilarWords {
    this.#similarWords ??= new SimilarWords(this.#load(WEIGHTS_FILES.similarWords));
    return this.#similarWords;
  }

  get censusNames(): CensusNames {
    this.#censusNames ??= new CensusNames(this.#load(WEIGHTS_FILES.censusNames));
    return this.#censusNames;
  }

  /** The same names as `parse` gives, without loading or running the parser. */
  names(text: string): Name[] {
    return this.#findNames(...this.#read(text));
  }

  parse(text: string): Parse {
    this.#syntax ??= new Syntax(readWeights(this.#load(WEIGHTS_FILES.syntax)), this.similarWords);
    const [read, sentenceEnds] = this.#read(text);
    const tokens: ParsedToken[] = [];
    const sentences: Sentence[] = [];
    for (const endToken of sentenceEnds) {
      const firstToken = tokens.length;
      this.#syntax.addSentence(tokens, read, endToken);
      sentences.push({ start: read.starts[firstToken]!, end: read.ends[endToken - 1]!, firstToken, endToken });
    }
    return { text, tokens, sentences, names: this.#findNames(read, sentenceEnds) };
  }

  #read(text: string): [read: Words, sentenceEnds: number[]] {
    this.#reader ??= new WordReader(this.similarWords, this.censusNames);
    return readText(text, this.#reader);
  }

  #findNames(read: Words, sentenceEnds: readonly number[]): Name[] {
    this.#recogniser ??= new Recogniser(readWeights(this.#load(WEIGHTS_FILES.names)));
    return withQuantities(this.#recogniser.find(read, sentenceEnds), read, sentenceEnds);
  }
}
