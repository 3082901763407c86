import { cluster } from "../../../numeric/k-means.js";
import { type Random, shuffled } from "../../../numeric/random.js";
import { type Seeds, UNLABELLED } from "../seeds.js";
import type { Graph } from "./graph.js";
import { Matrix } from "./matrix.js";

const MOST_COMPONENTS = 30;
/**
 * The size of a background class, in topics. Small ones carve off the outlying parts of a topic, and large ones let it
 * spread; where the clusters fall is partly luck. So three backgrounds are made, and they vote.
 */
const COMPONENT_SIZES = [2, 3, 5];

/**
 * First classes for every document of a pile that is partly about other things. `taken` gives each topic the documents
 * within its extent. The rest, those least like the seeds, are clustered into background classes on the scale of a
 * topic, since one class for all of them would be too vague to compete (after Liu, Lee, Yu and Li 2002).
 */
export function addBackgrounds(graph: Graph, taken: Seeds, random: Random): Matrix[] {
  const labels = taken.labels.slice();
  const rest = [...labels.keys()].filter((document) => labels[document] === UNLABELLED);
  const topicSize = (labels.length - rest.length) / taken.topics.length;
  const dimensions = Int32Array.from(graph.points.row(0).keys());
  const points = rest.map((document) => ({ dimensions, values: graph.points.row(document), weight: 1 }));
  return COMPONENT_SIZES.map((size) => {
    const components = Math.min(MOST_COMPONENTS, Math.ceil(rest.length / (size * topicSize)));
    const firsts = shuffled(rest.keys(), random).slice(0, components);
    cluster(points, dimensions.length, firsts).forEach((component, at) => {
      labels[rest[at]!] = taken.topics.length + component;
    });
    return Matrix.ofLabels(labels, taken.topics.length + components);
  });
}
