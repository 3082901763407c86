import type { XmlElement } from "../files/xml.js";
import { romanNumeral } from "./markup.js";

const LEVELS = 9;
const ORDINAL_ENDINGS: Readonly<Record<string, string>> = { one: "st", two: "nd", few: "rd" };

/** After z come aa, bb and so on. */
function letters(number: number): string {
  return number < 1 || number > 780
    ? String(number)
    : String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
}

const NUMERALS = new Map<string | undefined, (number: number) => string>([
  ["none", () => ""],
  ["decimalZero", (number) => String(number).padStart(2, "0")],
  ["lowerLetter", letters],
  ["upperLetter", (number) => letters(number).toUpperCase()],
  ["lowerRoman", romanNumeral],
  ["upperRoman", (number) => romanNumeral(number).toUpperCase()],
  [
    "ordinal",
    (number) => number + (ORDINAL_ENDINGS[new Intl.PluralRules("en", { type: "ordinal" }).select(number)] ?? "th"),
  ],
]);

function byAttribute(elements: readonly XmlElement[], attribute: string): Map<string | undefined, XmlElement> {
  return new Map(elements.map((element) => [element.attributes[attribute], element]));
}

/** Word stores no clause's number. It counts the paragraphs of each list as it shows them, and so does this. */
export class Numbering {
  readonly #lists: ReadonlyMap<string | undefined, XmlElement>;
  readonly #definitions: ReadonlyMap<string | undefined, XmlElement>;
  /** Lists with one definition go on from each other. */
  readonly #counters = new Map<XmlElement, (number | undefined)[]>();
  readonly #restarted = new Set<XmlElement>();

  constructor(root: XmlElement) {
    this.#lists = byAttribute(root.all("num"), "numId");
    this.#definitions = byAttribute(root.all("abstractNum"), "abstractNumId");
  }

  #definitionOf(list: XmlElement): XmlElement | undefined {
    const own = this.#definitions.get(list.value("abstractNumId"));
    const link = own?.value("numStyleLink");
    return (link && [...this.#definitions.values()].find((other) => other.value("styleLink") === link)) || own;
  }

  /** The label of the list's next paragraph, such as `7.2` or `(c)`. Without a level, it is the one that names `style`. */
  next(listId: string | undefined, stated: string | undefined, style: string | undefined): string {
    const list = this.#lists.get(listId);
    const definition = list && this.#definitionOf(list);
    if (!list || !definition) return "";
    const overrides = byAttribute(list.all("lvlOverride"), "ilvl");
    const defined = byAttribute(definition.all("lvl"), "ilvl");
    const levels = Array.from(
      { length: LEVELS },
      (_, at) => overrides.get(`${at}`)?.child("lvl") ?? defined.get(`${at}`),
    );
    const depth = Number(
      stated ??
        Math.max(
          levels.findIndex((level) => style && level?.value("pStyle") === style),
          0,
        ),
    );
    const level = levels[depth];
    if (!level) return "";
    const startOf = (at: number): number =>
      Number(overrides.get(`${at}`)?.value("startOverride") ?? levels[at]?.value("start") ?? 0);

    const counters = this.#counters.get(definition) ?? [];
    this.#counters.set(definition, counters);
    const override = overrides.get(`${depth}`);
    if (override?.child("startOverride") && !this.#restarted.has(override)) {
      this.#restarted.add(override);
      counters[depth] = undefined;
    }
    for (let at = 0; at < depth; at++) counters[at] ??= startOf(at);
    counters[depth] = (counters[depth] ?? startOf(depth) - 1) + 1;
    for (let at = depth + 1; at < LEVELS; at++) {
      if (depth < Number(levels[at]?.value("lvlRestart") ?? at)) counters[at] = undefined;
    }

    const pattern = level.value("lvlText") ?? "";
    if (level.value("numFmt") === "bullet") return /^[☐☑☒]$/.test(pattern) ? pattern : "";
    return pattern.replace(/%([1-9])/g, (_, place: string) => {
      const at = Number(place) - 1;
      const format = level.child("isLgl") ? undefined : levels[at]?.value("numFmt");
      return (NUMERALS.get(format) ?? String)(counters[at] ?? startOf(at));
    });
  }
}
