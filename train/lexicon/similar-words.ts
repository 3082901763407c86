import {
  type BitField,
  CASING_FIELD,
  Casing,
  CLASS_FIELDS,
  ENTRY_WIDTH,
  RARITY_FIELD,
  type SimilarWordsHeader,
} from "../../src/english/lexicon.js";
import type { Weights } from "../../src/english/weights-file.js";
import { indexOfGreatest } from "../../src/numeric/arrays.js";
import { clusterVectors } from "../../src/numeric/k-means.js";
import type { Random } from "../../src/numeric/random.js";
import { emptyTable, enter } from "./fill-table.js";
import { addScaled, dot, normalise, type VectorWord } from "./vectors.js";

/**
 * Each level is fitted apart from the others, on the commonest words and a tenth of the rest. It is cut first into
 * groups and then into classes, so that a word is compared with about 2√n centres and not with n.
 */
const LEVELS = [
  { groups: 1, classes: 40, commonWords: 12_000 },
  { groups: 8, classes: 150, commonWords: 16_000 },
  { groups: 24, classes: 600, commonWords: 25_000 },
  { groups: 50, classes: 2500, commonWords: 45_000 },
] as const;

const ROUNDS = 7;

/** Class names are shown to users, in their patterns. */
const OFFENSIVE =
  /fu+c?k|fkin|shit|cunt|dick|cock|bitch|slut|whor|fag|nigg|tard|porn|piss|twat|douch|dumbass|masturb|gonewild|hottentot|scrote|boner|^(?:ass|arse|tits|rap[ei]|cum)/;

interface Clustering {
  readonly centres: readonly Float32Array[];
  /** For each word, the index of its centre. */
  readonly classes: readonly number[];
}

/** `familiar` holds lower-case words of edited text: they make better names than the slang of the web. */
export function buildSimilarWords(
  words: readonly VectorWord[],
  familiar: ReadonlySet<string>,
  random: Random,
): Weights<SimilarWordsHeader> {
  const clusterings = LEVELS.map((level) => cluster(words, level, random));
  const table = emptyTable(words.length, ENTRY_WIDTH);
  words.forEach((word, rank) => {
    const entry = enter(table, word.lowerCase);
    const write = ([number, shift]: BitField, value: number): void => {
      table.entries[entry + number]! |= value << shift;
    };
    for (const [level, { classes }] of clusterings.entries()) write(CLASS_FIELDS[level]!, classes[rank]!);
    write(CASING_FIELD, casingOf(word));
    write(RARITY_FIELD, Math.min(7, Math.floor(Math.log2(Math.max(1, rank / 1000)))));
  });
  const taken = new Set<string>();
  const names = clusterings.map((clustering) => nameClasses(words, clustering, familiar, taken));
  return { header: { names }, tables: [table.entries] };
}

function cluster(words: readonly VectorWord[], level: (typeof LEVELS)[number], random: Random): Clustering {
  const sample = words.filter((_, rank) => rank < level.commonWords || random() < 0.1).map((word) => word.vector);
  const groups = fitCentres(sample, level.groups, random);
  const membersByGroup = groups.map((): Float32Array[] => []);
  for (const vector of sample) membersByGroup[nearest(vector, groups)]!.push(vector);
  const centresByGroup = membersByGroup.map((members) =>
    fitCentres(members, Math.ceil((level.classes * members.length) / sample.length), random),
  );
  const centres = centresByGroup.flat();
  const indexOf = new Map(centres.map((centre, index) => [centre, index]));
  const classes = words.map(({ vector }) => {
    const candidates = centresByGroup[nearest(vector, groups)]!;
    return indexOf.get(candidates[nearest(vector, candidates)]!)!;
  });
  return { centres, classes };
}

/** The centres, each of length 1, of the clusters that are not empty. */
function fitCentres(vectors: readonly Float32Array[], count: number, random: Random): Float32Array[] {
  const sums: Float32Array[] = [];
  clusterVectors(vectors, count, random, ROUNDS).forEach((own, at) => {
    sums[own] = addScaled(sums[own] ?? new Float32Array(vectors[at]!.length), vectors[at]!, 1);
  });
  return sums.filter(Boolean).map(normalise);
}

function nearest(vector: Float32Array, centres: readonly Float32Array[]): number {
  return indexOfGreatest(centres.map((centre) => dot(vector, centre)));
}

/** Names each class by the member that is nearest its centre, with a bonus for being common and familiar. */
function nameClasses(
  words: readonly VectorWord[],
  { centres, classes }: Clustering,
  familiar: ReadonlySet<string>,
  taken: Set<string>,
): string[] {
  const best = centres.map((_, index) => ({ name: `class${taken.size + index}`, merit: -Infinity }));
  words.forEach(({ lowerCase, vector }, rank) => {
    if (taken.has(lowerCase) || !/^[a-z]+$/.test(lowerCase) || OFFENSIVE.test(lowerCase)) return;
    const bonus = (familiar.has(lowerCase) ? 0.3 : 0) - 0.06 * Math.log(rank + 1000);
    const merit = dot(vector, centres[classes[rank]!]!) + bonus;
    if (merit > best[classes[rank]!]!.merit) best[classes[rank]!] = { name: lowerCase, merit };
  });
  for (const { name } of best) taken.add(name);
  return best.map(({ name }) => name);
}

/** A spelling counts as much commoner than another when its rank is this many times smaller. */
const CLEAR_LEAD = { lower: 5, capitalised: 2 };

function casingOf({ lowerCase, spellings }: VectorWord): number {
  const rankOf = (spelling: string): number => spellings.get(spelling) ?? Infinity;
  const [commonest, rank] = spellings.entries().next().value!;
  if (commonest === lowerCase) {
    const capitalised = lowerCase[0]!.toUpperCase() + lowerCase.slice(1);
    return rankOf(capitalised) > rank * CLEAR_LEAD.lower ? Casing.lower : Casing.mostlyLower;
  }
  if (commonest.length > 1 && commonest === commonest.toUpperCase()) return Casing.upper;
  return rankOf(lowerCase) > rank * CLEAR_LEAD.capitalised ? Casing.capitalised : Casing.mostlyCapitalised;
}
