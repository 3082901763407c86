import { DIGITS } from "./classes/spelling.js";
import { fold } from "./vocabulary.js";

/** A place at which a model parts runs of letters or digits, since its examples' tags do, as in `<year>2026</year>03`. */
export type Cut =
  /** Between a small letter and a capital. */
  | { readonly kind: "case" }
  /** After, or before, this text in any letter case, where a run starts, or ends, with it. */
  | { readonly kind: "prefix" | "suffix"; readonly text: string }
  /** So many units from a run's start or, if negative, from its end. With `length`, only in runs that long. */
  | { readonly kind: "letters" | "digits"; readonly at: number; readonly length?: number | undefined };

function placesOf(cut: Cut, run: string): number[] {
  switch (cut.kind) {
    case "case":
      return Array.from(run.matchAll(/(?<=\p{Ll}\p{M}?)\p{Lu}/gu), ({ index }) => index);
    case "prefix":
      return fold(run.slice(0, cut.text.length)) === fold(cut.text) ? [cut.text.length] : [];
    case "suffix":
      return fold(run.slice(-cut.text.length)) === fold(cut.text) ? [run.length - cut.text.length] : [];
    default:
      if (DIGITS.test(run) !== (cut.kind === "digits") || (cut.length ?? run.length) !== run.length) return [];
      return [cut.at < 0 ? run.length + cut.at : cut.at];
  }
}

/** Where the cuts part a run, in rising order. None parts a character from its accent, or in two. */
export function cutPlaces(cuts: readonly Cut[], run: string): number[] {
  const places = cuts
    .flatMap((cut) => placesOf(cut, run))
    .filter((at) => at > 0 && at < run.length && !/[\p{M}\udc00-\udfff]/u.test(run[at]!));
  return [...new Set(places)].sort((a, b) => a - b);
}
