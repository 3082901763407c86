import { expect, test } from "vitest";
import { Extractor, learn } from "../../src/index.js";
import { madeUpCase } from "./forms.js";

const textsIn = (model, document) => new Extractor(model).extract(document).map(({ text }) => text);

// Settings were tuned on seeds under 3000. About one case in thirty is wrong.
test("one example teaches a caption, whatever its script and whatever follows it", () => {
  const cases = Array.from({ length: 60 }, (_, n) => madeUpCase(3000 + n));
  expect(new Set(cases.map(({ separator }) => separator)).size).toBe(15);
  const wrong = cases.filter(({ examples, fresh: { id, text, spans } }) => {
    const wanted = spans.map(({ start, end }) => text.slice(start, end));
    return textsIn(learn(examples, []), { id, text }).join("|") !== wanted.join("|");
  });
  expect(wrong.length, JSON.stringify(wrong)).toBeLessThanOrEqual(4);
});

test.each([
  ["次は", "町に停まります。", ["西岡", "松ヶ枝"], ["泉", "あざみ野", "ひばり北"]],
  ["本单由", "负责配送。", ["周子安", "吴桐"], ["司马青云", "林一"]],
])("between %s and %s, a value may be of any length and mix of scripts", (before, after, tagged, fresh) => {
  const documentOf = (value) => ({ id: value, text: before + value + after });
  const examples = tagged.map((value) => ({
    ...documentOf(value),
    spans: [{ start: before.length, end: before.length + value.length, label: "x" }],
  }));
  const model = learn(examples, fresh.map(documentOf));
  expect(fresh.flatMap((value) => textsIn(model, documentOf(value)))).toEqual(fresh);
});
