import type { Random } from "../../../numeric/random.js";
import type { FeatureSpace } from "./features.js";
import type { Recipe } from "./recipe.js";

/** What all the models fitted in one run of learning share. */
export interface Course {
  readonly space: FeatureSpace;
  /** For each field, its layer. */
  readonly layers: readonly number[];
  readonly uses: Recipe;
  readonly random: Random;
  /** Told of every document that is scored. */
  readonly onWork: (tokens: number) => void;
}
