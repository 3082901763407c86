// Made-up forms in many scripts, for the tests of learning from one example.
import { seededRandom } from "../../src/numeric/random.js";

const letters = (from: number, count: number) =>
  Array.from({ length: count }, (_, n) => String.fromCodePoint(from + n));
const SCRIPTS = {
  Latin: { letters: [..."abcdefghilmnoprstuvy"], space: " " },
  Cyrillic: { letters: letters(0x430, 26), space: " " },
  Greek: { letters: letters(0x3b1, 17), space: " " },
  Arabic: { letters: letters(0x628, 18), space: " " },
  Hebrew: { letters: letters(0x5d0, 26), space: " " },
  Devanagari: { letters: letters(0x915, 30), space: " " },
  Chinese: { letters: letters(0x5b50, 3000), space: "" },
  Japanese: { letters: [...letters(0x6750, 80), ...letters(0x304b, 40), ...letters(0x30ab, 30)], space: "" },
  Korean: { letters: letters(0xac00, 3000), space: " " },
  Thai: { letters: letters(0xe01, 44), space: "" },
};
const SEPARATORS = [": ", " - ", "：", "\t", "=", " = ", " | ", " → ", " .... ", "   ", " ", ":\n", " – ", "> ", " #"];

/** Each has a field `x`, to be found after its caption and after no other. */
const LAYOUTS = {
  "a lone line": (_line, own, other) => ({
    examples: [[own()]],
    fresh: [own(), other()],
  }),
  "a lone line, found lower down": (_line, own, other) => ({
    examples: [[own()]],
    fresh: [other(), own(), other()],
  }),
  "a form": (line, own, other) => {
    const [first, last] = [other(), other()];
    return { examples: [[first, own(), last]], fresh: [line(first.caption), own(), line(last.caption), other()] };
  },
  "a partly tagged list": (_line, own, other) => ({
    examples: [[own(), { ...own(), isValue: false, isOpen: true }, { ...own(), isValue: false }], [own()]],
    fresh: [own(), other()],
  }),
};

export function madeUpCase(seed: number) {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const [script, { letters, space }] = Object.entries(SCRIPTS)[seed % 10];
  const separator = SEPARATORS[Math.floor(seed / 2) % SEPARATORS.length];
  const [layout, lay] = pick(Object.entries(LAYOUTS));
  const run = (items, least, most) =>
    Array.from({ length: least + Math.floor(random() * (most - least + 1)) }, () => pick(items)).join("");
  const isSyllabic = letters.length > 100;
  const word = () =>
    run(letters, isSyllabic ? 2 : 3, isSyllabic ? 3 : 7).replace(/^./u, (first) => first.toUpperCase());
  const name = () => [word(), word()].slice(random() < 0.8 && space ? 0 : 1).join(space);
  const value = pick([
    name,
    name,
    () => run([..."0123456789"], 2, 6),
    () => `${run([..."KLMT"], 1, 2)}-${run([..."123"], 2, 4)}`,
  ]);
  const newCaption = () => (random() < 0.7 ? word() : word() + space + word().toLowerCase());
  const line = (caption) => ({ caption, value: value(), isValue: false });
  const caption = newCaption();
  const { examples, fresh } = lay(
    line,
    () => ({ ...line(caption), isValue: true }),
    () => line(newCaption()),
  );
  const documentOf = (lines, id) => {
    let text = "";
    const spans = [];
    for (const { caption, value, isValue } of lines) {
      text += `${text && "\n"}${caption}${separator}${value}`;
      if (isValue) spans.push({ start: text.length - value.length, end: text.length, label: "x" });
    }
    return { id: String(id), text, spans, partial: lines.some(({ isOpen }) => isOpen) };
  };
  return { script, separator, layout, examples: examples.map(documentOf), fresh: documentOf(fresh, "new") };
}
