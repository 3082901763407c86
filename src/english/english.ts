import type { LazyParse, Name, Parse, ParsedToken, Sentence } from "./analysis.js";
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
  #loadedReader: WordReader | undefined;
  #loadedRecogniser: Recogniser | undefined;
  #loadedSyntax: Syntax | undefined;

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
    const [read, sentenceEnds] = this.#read(text);
    return this.#parse(read, 0, sentenceEnds, this.#findNames(read, sentenceEnds));
  }

  /** Only splits the text, which costs a tenth of a parse. */
  parseLazily(text: string): LazyParse {
    const [read, sentenceEnds] = this.#read(text);
    const names: Name[][] = [];
    const search = this.#recogniser.bySentence(read, sentenceEnds);
    return {
      length: sentenceEnds.length,
      forEachPossibleLemma: (sentence, visit) => {
        const syntax = this.#syntax;
        for (let at = sentenceEnds[sentence - 1] ?? 0; at < sentenceEnds[sentence]!; at++) {
          for (const lemma of syntax.possibleLemmas(read.words[at]!)) visit(lemma);
        }
      },
      parse: (sentence) => {
        while (names.length <= sentence) names.push(search.next().value);
        const [first, ends] = [sentenceEnds[sentence - 1] ?? 0, [sentenceEnds[sentence]!]];
        return this.#parse(read, first, ends, withQuantities(names[sentence]!, read, ends, first));
      },
    };
  }

  get #reader(): WordReader {
    this.#loadedReader ??= new WordReader(this.similarWords, this.censusNames);
    return this.#loadedReader;
  }

  get #syntax(): Syntax {
    this.#loadedSyntax ??= new Syntax(
      readWeights(this.#load(WEIGHTS_FILES.syntax)),
      this.similarWords,
      this.#reader.word(","),
    );
    return this.#loadedSyntax;
  }

  get #recogniser(): Recogniser {
    this.#loadedRecogniser ??= new Recogniser(readWeights(this.#load(WEIGHTS_FILES.names)));
    return this.#loadedRecogniser;
  }

  #parse(read: Words, firstWord: number, sentenceEnds: readonly number[], names: readonly Name[]): Parse {
    const tokens: ParsedToken[] = [];
    const sentences = sentenceEnds.map((end): Sentence => {
      const firstToken = tokens.length;
      this.#syntax.addSentence(tokens, read, firstWord + firstToken, end);
      return { start: tokens[firstToken]!.start, end: read.ends[end - 1]!, firstToken, endToken: tokens.length };
    });
    return { text: read.text, tokens, sentences, names };
  }

  #read(text: string): [read: Words, sentenceEnds: number[]] {
    return readText(text, this.#reader);
  }

  #findNames(read: Words, sentenceEnds: readonly number[]): Name[] {
    return withQuantities(this.#recogniser.find(read, sentenceEnds), read, sentenceEnds);
  }
}
