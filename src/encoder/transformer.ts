// The first layers of a checkpoint as an ONNX graph (Vaswani et al. 2017; Devlin et al. 2019).
import type { Checkpoint, LayerPart } from "./checkpoint.js";
import { Graph } from "./onnx.js";

/**
 * The graph from `embeddings` [sequence, piece, width] to the mean of the outputs of `layers`, counted from 1. Sequences
 * are of one length, so that nothing is padded.
 */
export function transformerGraph(checkpoint: Checkpoint, layers: readonly number[]): Uint8Array {
  const graph = new Graph();
  const normalised = (input: string, name: string): string => {
    const [gain, bias] = ["weight", "bias"].map((kind) => graph.constant(checkpoint.tensor(`${name}.${kind}`)));
    return graph.apply("LayerNormalization", [input, gain!, bias!], { axis: -1, epsilon: checkpoint.epsilon });
  };

  let state = normalised(graph.input("embeddings"), "embeddings.LayerNorm");
  const taken: string[] = [];
  for (let layer = 0; layer < Math.max(...layers); layer++) {
    const dense = (input: string, part: LayerPart): string => {
      const name = checkpoint.nameOf(layer, part);
      const bias = checkpoint.tensor(`${name}.bias`);
      const weight = checkpoint.tensor(`${name}.weight`);
      const columns = graph.apply("Transpose", [graph.constant(weight, [bias.length, weight.length / bias.length])]);
      return graph.apply("Add", [graph.apply("MatMul", [input, columns]), graph.constant(bias)]);
    };
    const heads = graph.apply(
      "com.microsoft.MultiHeadAttention",
      [dense(state, "query"), dense(state, "key"), dense(state, "value")],
      { num_heads: checkpoint.heads },
    );
    state = normalised(graph.apply("Add", [state, dense(heads, "attended")]), checkpoint.nameOf(layer, "firstNorm"));
    const wide = graph.apply("com.microsoft.Gelu", [dense(state, "widen")]);
    state = normalised(graph.apply("Add", [state, dense(wide, "narrow")]), checkpoint.nameOf(layer, "secondNorm"));
    if (layers.includes(layer + 1)) taken.push(state);
  }
  return graph.toBytes(graph.apply("Mean", taken));
}
