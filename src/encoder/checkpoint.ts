// A pretrained BERT, RoBERTa or DistilBERT as its makers publish it: `config.json` and `model.safetensors`.

/** Gives bytes of the weights' file, in a buffer of their own. */
export type ReadBytes = (offset: number, length: number) => Uint8Array;

interface StoredTensor {
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly data_offsets: readonly [number, number];
}

const BERT_PARTS = {
  layer: "encoder.layer",
  query: "attention.self.query",
  key: "attention.self.key",
  value: "attention.self.value",
  attended: "attention.output.dense",
  firstNorm: "attention.output.LayerNorm",
  widen: "intermediate.dense",
  narrow: "output.dense",
  secondNorm: "output.LayerNorm",
};

const DISTILBERT_PARTS: typeof BERT_PARTS = {
  layer: "transformer.layer",
  query: "attention.q_lin",
  key: "attention.k_lin",
  value: "attention.v_lin",
  attended: "attention.out_lin",
  firstNorm: "sa_layer_norm",
  widen: "ffn.lin1",
  narrow: "ffn.lin2",
  secondNorm: "output_layer_norm",
};

export type LayerPart = Exclude<keyof typeof BERT_PARTS, "layer">;

/** RoBERTa numbers its positions from 2. */
const FAMILIES = new Map([
  ["bert", { parts: BERT_PARTS, firstPosition: 0 }],
  ["distilbert", { parts: DISTILBERT_PARTS, firstPosition: 0 }],
  ["roberta", { parts: BERT_PARTS, firstPosition: 2 }],
  ["xlm-roberta", { parts: BERT_PARTS, firstPosition: 2 }],
  ["camembert", { parts: BERT_PARTS, firstPosition: 2 }],
]);

const LONGEST_HEADER = 10_000_000;
const WORDS = "embeddings.word_embeddings.weight";

/** Reads only the weights that are asked for. Most of a file is its vocabulary and its upper layers, which never are. */
export class Checkpoint {
  readonly width: number;
  readonly layers: number;
  readonly heads: number;
  readonly epsilon: number;
  readonly #read: ReadBytes;
  readonly #parts: typeof BERT_PARTS;
  readonly #start: number;
  readonly #tensors = new Map<string, StoredTensor>();
  /** For each position, its embedding and that of the first segment. */
  readonly #positions: Float32Array;

  constructor(config: Readonly<Record<string, unknown>>, read: ReadBytes) {
    const family = FAMILIES.get(String(config.model_type));
    if (!family) throw new Error(`it is a "${config.model_type}", and not one of ${[...FAMILIES.keys()].join(", ")}`);
    if (
      (config.hidden_act ?? config.activation ?? "gelu") !== "gelu" ||
      (config.position_embedding_type ?? "absolute") !== "absolute"
    )
      throw new Error("it has another activation than GELU, or relative positions");
    this.#read = read;
    this.#parts = family.parts;
    this.width = Number(config.hidden_size ?? config.dim);
    this.layers = Number(config.num_hidden_layers ?? config.n_layers);
    this.heads = Number(config.num_attention_heads ?? config.n_heads);
    this.epsilon = Number(config.layer_norm_eps ?? 1e-12);
    const length = Number(new DataView(read(0, 8).buffer).getBigUint64(0, true));
    if (length > LONGEST_HEADER) throw new Error("its weights are not in the safetensors format");
    this.#start = 8 + length;
    for (const [name, tensor] of Object.entries<StoredTensor>(JSON.parse(new TextDecoder().decode(read(8, length))))) {
      const plain = name
        .replace(/^(?:distil|ro)?berta?\./, "")
        .replace(/gamma$/, "weight")
        .replace(/beta$/, "bias");
      this.#tensors.set(plain, tensor);
    }
    this.#positions = this.tensor("embeddings.position_embeddings.weight").subarray(family.firstPosition * this.width);
    const segments = "embeddings.token_type_embeddings.weight";
    const segment = this.#tensors.has(segments) ? this.tensor(segments) : new Float32Array(this.width);
    for (let at = 0; at < this.#positions.length; at++) this.#positions[at]! += segment[at % this.width]!;
  }

  /** The most pieces that it takes at once. */
  get longest(): number {
    return this.#positions.length / this.width;
  }

  /** A tensor's numbers: all, or `count` of them. */
  tensor(name: string, first = 0, count?: number): Float32Array {
    const stored = this.#tensors.get(name);
    if (stored?.dtype !== "F32") throw new Error(`it has no 32-bit weights called ${name}`);
    const [from, to] = stored.data_offsets;
    return new Float32Array(
      this.#read(this.#start + from + 4 * first, count === undefined ? to - from : 4 * count).buffer,
    );
  }

  /** The start of the names of a part's weight and bias. */
  nameOf(layer: number, part: LayerPart): string {
    return `${this.#parts.layer}.${layer}.${this.#parts[part]}`;
  }

  /** What goes into the first layer, for sequences of one length. */
  embed(sequences: readonly (readonly number[])[]): Float32Array {
    const { width } = this;
    const sums = new Float32Array(sequences.length * sequences[0]!.length * width);
    let at = 0;
    for (const sequence of sequences) {
      for (const [position, piece] of sequence.entries()) {
        const word = this.tensor(WORDS, piece * width, width);
        for (let n = 0; n < width; n++) sums[at++] = word[n]! + this.#positions[position * width + n]!;
      }
    }
    return sums;
  }
}
