import type { Knowledge } from "../../text/classes/token-class.js";
import type { Document } from "../../text/document.js";
import type { Finder } from "../finder.js";
import { type Candidate, ROLES, type TplexModel, type WeighedCandidate } from "../model.js";
import { compete } from "../overruling.js";
import { Scorer } from "../scorer.js";
import { bestFragments, type Fragment, type Search } from "./beam-search.js";

interface Boundary {
  readonly position: number;
  readonly score: number;
}

interface Paired extends Fragment {
  /** How many times its threshold the weaker of its two positions scores. */
  readonly strength: number;
}

/** TPLEX gives no chances. Its confidence only ranks values, and is scaled so that none passes for certain. */
const MOST_CONFIDENCE = 0.9;

/** Applies a model of the paper's method: scores the positions, pairs them into fragments, and picks among those. */
export class TplexFinder implements Finder {
  readonly scorer: Scorer;
  /** A candidate's `probability` is strength / (strength + 1), so this is where the fields' thresholds lie. */
  readonly threshold = 0.5;
  readonly #model: TplexModel;
  readonly #search: Search;

  constructor(model: TplexModel, knowledge?: Knowledge) {
    const { fields, priors, beam } = model;
    const competing = fields.map((a) => fields.map((b) => compete(model, a, b)));
    const logCounts = priors.map(({ counts }) => counts.map((chance) => Math.log(chance || Number.MIN_VALUE)));
    this.#model = model;
    this.scorer = new Scorer(model, knowledge);
    this.#search = {
      beam,
      compete: (a, b) => competing[a]![b]!,
      logCount: (field, count) => {
        const known = logCounts[field]!;
        return known[count] ?? known.at(-1)! - (count + 1 - known.length) * Math.LN2;
      },
    };
  }

  find(document: Document): Candidate[] {
    const fragments = this.#fragments(document, 1);
    return bestFragments(fragments, this.#search).map((fragment) => this.#candidate(fragment));
  }

  /** Every fragment, down to a quarter of the threshold, with whether `find` gives it. */
  weigh(document: Document): WeighedCandidate[] {
    const fragments = this.#fragments(document, 1 / 4);
    const strong = fragments.filter(({ strength }) => strength > 1);
    const chosen = new Set(bestFragments(strong, this.#search));
    return fragments.map((fragment) => ({ ...this.#candidate(fragment), chosen: chosen.has(fragment) }));
  }

  #fragments(document: Document, leastStrength: number): Paired[] {
    const { fields, priors } = this.#model;
    const { count } = this.scorer.read(document);
    const starts = fields.map((): Boundary[] => []);
    const fragments: Paired[] = [];
    const firstEnd = ROLES.indexOf("end") * fields.length;
    for (let position = 0; position <= count; position++) {
      const scores = this.scorer.scoreAt(position);
      for (let field = 0; field < fields.length; field++) {
        const { thresholds, lengths } = priors[field]!;
        const end = Math.min(1, scores[firstEnd + field]!);
        for (let n = starts[field]!.length - 1; end > leastStrength * thresholds.end && n >= 0; n--) {
          const { position: first, score: start } = starts[field]![n]!;
          const chance = lengths[position - first - 1];
          if (chance === undefined) break;
          const score = start * end * chance;
          const strength = Math.min(start / thresholds.start, end / thresholds.end);
          if (score > 0) fragments.push({ field, first, after: position, score, strength });
        }
        const score = Math.min(1, scores[field]!);
        if (score > leastStrength * thresholds.start) starts[field]!.push({ position, score });
      }
    }
    return fragments.sort((a, b) => a.first - b.first || b.after - a.after || a.field - b.field);
  }

  #candidate({ field, first, after, strength }: Paired): Candidate {
    const { start, end } = this.scorer.table.tokens.stretch(first, after);
    const probability = 1 / (1 + 1 / strength);
    return { start, end, label: this.#model.fields[field]!, probability, confidence: MOST_CONFIDENCE * probability };
  }
}
