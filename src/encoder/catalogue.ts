/** What an encoder is wanted for: words in their context, for fields; or whole texts, for topics. */
export type EncoderUse = "words" | "sentences";

export const ENCODER_FILES = ["config.json", "tokenizer.json", "model.safetensors"] as const;
export type EncoderFile = (typeof ENCODER_FILES)[number];

/** A model on the Hugging Face hub, at one revision. */
export interface PublishedEncoder {
  readonly repository: string;
  readonly revision: string;
  readonly use: EncoderUse;
  readonly isEnglish: boolean;
  readonly files: Readonly<Record<EncoderFile, readonly [bytes: number, sha256: string]>>;
}

/** The encoders that can be fetched, by name. docs/meaning.md says why these. */
export const ENCODERS: ReadonlyMap<string, PublishedEncoder> = new Map<string, PublishedEncoder>([
  [
    "distilroberta-base",
    {
      repository: "distilbert/distilroberta-base",
      revision: "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
      use: "words",
      isEnglish: true,
      files: {
        "config.json": [480, "c89c71e1352d0d95f0cc3da0b4d1d22b64c2be0bbdaa36cd9be451d6c781b4fa"],
        "tokenizer.json": [1_355_863, "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e"],
        "model.safetensors": [331_055_963, "2b11ca9cf3d2cbb44cc1a93ad96aedc2894231ae6e33e2d2268c3d7b1ff97663"],
      },
    },
  ],
  [
    "distilbert-base-multilingual-cased",
    {
      repository: "distilbert/distilbert-base-multilingual-cased",
      revision: "45c032ab32cc946ad88a166f7cb282f58c753c2e",
      use: "words",
      isEnglish: false,
      files: {
        "config.json": [466, "67ab80c9a476e7c2d189cd03f95d297b04bd1d90e99765323af155ab6308960e"],
        "tokenizer.json": [1_961_828, "f4a4d5bf7301717e261fafbe26e1eb967f6ba4cb3ae0ab7a29f4642ec229f386"],
        "model.safetensors": [541_795_680, "fcf002be901b9ad708e0df430b8d18deaa4b3fe3519e24e9017a5ee17ca2c228"],
      },
    },
  ],
  [
    "all-MiniLM-L6-v2",
    {
      repository: "sentence-transformers/all-MiniLM-L6-v2",
      revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
      use: "sentences",
      isEnglish: true,
      files: {
        "config.json": [612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"],
        "tokenizer.json": [466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"],
        "model.safetensors": [90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"],
      },
    },
  ],
  [
    "paraphrase-multilingual-MiniLM-L12-v2",
    {
      repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
      revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
      use: "sentences",
      isEnglish: false,
      files: {
        "config.json": [645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"],
        "tokenizer.json": [9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"],
        "model.safetensors": [470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"],
      },
    },
  ],
]);

/** The name of the encoder that serves unless the user chooses another. */
export function defaultEncoder(use: EncoderUse, isEnglish: boolean): string {
  return [...ENCODERS].find(([, each]) => each.use === use && each.isEnglish === isEnglish)![0];
}

/** The top layers serve the task that an encoder was trained on, and say less of each word than those below. */
const WORD_DEPTH = 0.5;

/** The layers whose outputs are averaged, of an encoder with so many. */
export function layersFor(use: EncoderUse, count: number): number[] {
  return use === "sentences" ? [count] : [Math.ceil(WORD_DEPTH * count)];
}
