import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { RunClass } from "../../src/english/names/recogniser.js";
import type { Span, Stretch } from "../../src/text/document.js";
import { Offsets } from "../../src/text/offsets.js";

export interface Mark extends Stretch {
  /** Nothing is learned from a run that touches an unknown stretch. */
  readonly label: RunClass | "unknown";
}

export interface MarkedText {
  readonly text: string;
  readonly marks: readonly Mark[];
  /** Whether its source marks MISC. If not, an unmarked run may still be one. */
  readonly marksMisc: boolean;
}

interface Source {
  /** The source's own labels for each of ours. Any other label is unknown. */
  readonly labels: Partial<Record<RunClass, string>>;
  /** The ids of documents that are too noisy to learn from. */
  readonly skipped?: RegExp;
}

/** re3d is left out: it marks whole noun phrases and pronouns, not names. */
const SOURCES = {
  "uner-ewt": { labels: { PER: "PER", LOC: "LOC", ORG: "ORG" } },
  btc: { labels: { PER: "PER", LOC: "LOC", ORG: "ORG" } },
  masc: {
    labels: { PER: "person", LOC: "location", ORG: "org", none: "date" },
    skipped: /spam|jokes|ficlets|technical|twitter|movie/,
  },
  wnut17: { labels: { PER: "person", LOC: "location", ORG: "corporation group", MISC: "creative-work product" } },
  crossner: {
    labels: {
      PER: "person politician writer musicalartist scientist researcher",
      LOC: "location country",
      ORG: "organisation politicalparty band university magazine",
      MISC: "misc award election book event album song product poem programlang",
    },
  },
} as const satisfies Record<string, Source>;

/** The sources disagree on whether a title is part of a person's name. For us it is not. */
const TITLE =
  /^(?:(?:mrs?|ms|miss|dr|prof|professor|sir|rev|reverend|sen|senator|rep|gov|governor|president|gen|general|judge|justice)\.?\s+)+/i;

/** A source's training split, or all of it if it has no splits. */
export function readSource(dataFolder: string, name: keyof typeof SOURCES): MarkedText[] {
  const { labels, skipped }: Source = SOURCES[name];
  const ours = new Map(
    Object.entries(labels).flatMap(([label, theirs]) => theirs.split(" ").map((own) => [own, label as RunClass])),
  );
  return readFileSync(join(dataFolder, "entities", `${name}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as { id: string; text: string; spans: Span[]; split?: string })
    .filter((record) => (record.split ?? "train") === "train" && !skipped?.test(record.id))
    .map(({ text, spans }) => {
      const offsets = new Offsets(text);
      const marks = spans.map((span): Mark => {
        const { start, end } = offsets.inUnits(span);
        const label = ours.get(span.label) ?? "unknown";
        const title = label === "PER" ? TITLE.exec(text.slice(start, end)) : null;
        return { start: start + (title?.[0].length ?? 0), end, label };
      });
      return { text, marks, marksMisc: name === "crossner" };
    });
}
