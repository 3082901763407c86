// Finds the encoder that learning or applying a field model calls for, and gives documents its vectors.
import { defaultEncoder } from "../../encoder/catalogue.js";
import type { Extractor } from "../../fields/extractor.js";
import type { LearnOptions } from "../../fields/learn/index.js";
import { DocumentEncoder } from "../../fields/meaning/encode.js";
import type { MeaningView } from "../../fields/meaning/model.js";
import type { Document, TaggedDocument } from "../../text/document.js";
import { isPlainlyNotEnglish } from "../../topics/language.js";
import { type EncoderOptions, loadEncoder, loadEncoderOf } from "./load.js";

export interface EncoderChoice extends EncoderOptions {
  /** One of `ENCODERS`, or a folder. By default the model's own, or else the one for the documents' language. */
  readonly encoder?: string | undefined;
}

export interface MeaningOptions extends EncoderChoice {
  /** Also learns with a pretrained encoder, which is fetched if it is not on this machine yet. Naming one says so too. */
  readonly meaning?: boolean | undefined;
  /** Told how far the encoder has got. */
  readonly onEncoding?: ((done: number, total: number) => void) | undefined;
}

/** Short texts are judged several at a time, since one holds too few stop words. */
const LANGUAGE_TEST = { characters: 1000, pieces: 30, foreignShare: 0.25 };

function isEnglish(documents: readonly Document[]): boolean {
  const pieces = [""];
  for (const { text } of documents) {
    if (pieces.at(-1)!.length >= LANGUAGE_TEST.characters && pieces.push("") > LANGUAGE_TEST.pieces) break;
    pieces[pieces.length - 1] += `${text.slice(0, LANGUAGE_TEST.characters)}\n`;
  }
  return pieces.filter(isPlainlyNotEnglish).length < LANGUAGE_TEST.foreignShare * pieces.length;
}

/**
 * What to hand to `learn`, `suggest` or `evaluate`. Without `options.meaning`, it is what was given.
 *
 * @example
 * const { view, ...encoded } = await withMeaning(examples, documents, { meaning: true });
 * learn(encoded.examples, encoded.documents, { view });
 */
export async function withMeaning<D extends Document>(
  examples: readonly TaggedDocument[],
  documents: readonly D[],
  options: MeaningOptions & LearnOptions,
): Promise<{ examples: readonly TaggedDocument[]; documents: readonly D[]; view?: MeaningView }> {
  if (!options.meaning && options.encoder === undefined) return { examples, documents };
  const { checkMethod, encodeForLearning } = await import("../../fields/learn/meaning.js");
  checkMethod(options);
  const name = options.encoder ?? defaultEncoder("words", isEnglish([...examples, ...documents]));
  return encodeForLearning(examples, documents, await loadEncoder(name, "words", options), options);
}

export type Encode = <D extends Document>(documents: readonly D[]) => Promise<D[]>;

/**
 * Makes documents ready for an extractor: gives them their vectors if its model has an encoder, and otherwise nothing.
 *
 * @example
 * const encode = await encoderFor(extractor);
 * (await encode(documents)).map((document) => extractor.extract(document));
 */
export async function encoderFor({ model, finder }: Extractor, choice: EncoderChoice = {}): Promise<Encode> {
  if (!model?.meaning) return async (documents) => [...documents];
  const encoder = new DocumentEncoder(
    model.meaning,
    await loadEncoderOf(model.meaning.encoder, "words", choice.encoder, choice),
    () => finder!,
  );
  return (documents) => encoder.encode(documents);
}
