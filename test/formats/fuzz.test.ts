import fc from "fast-check";
import { expect, test } from "vitest";
import { formatBrat, parseBrat } from "../../src/formats/examples/brat.js";
import { flatSpans, formatConll, parseConll } from "../../src/formats/examples/conll.js";
import { formatDoccano } from "../../src/formats/examples/doccano.js";
import { findTagNames, formatInline, nestingSpans, parseInline } from "../../src/formats/examples/inline.js";
import { parseJsonExamples } from "../../src/formats/examples/json.js";
import { formatTaggedLine } from "../../src/formats/examples/json-lines.js";
import { formatLabelStudio } from "../../src/formats/examples/label-studio.js";
import { parseParserator } from "../../src/formats/examples/parserator.js";
import { converter } from "../../src/formats/examples/units.js";
import { resultFormatter, resultLayout } from "../../src/formats/index.js";
import { compareSpans, type TaggedDocument } from "../../src/text/document.js";
import { InputError } from "../../src/text/input-error.js";
import { fuzzing } from "../support/fuzz.js";
import { tagged } from "./support.js";

const madeOf = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 24 });
const place = { file: "f" };

/** Any input gives spans that lie in their texts, or a clear error. */
function survives<T>(inputs: fc.Arbitrary<T>, parse: (input: T) => readonly Pick<TaggedDocument, "text" | "spans">[]) {
  const property = (input: T) => {
    try {
      return parse(input).every(({ text, spans }) =>
        spans.every(({ start, end }) => start >= 0 && start <= end && end <= text.length),
      );
    } catch (error) {
      if (error instanceof InputError && error.message.startsWith("f")) return true;
      throw error;
    }
  };
  fc.assert(fc.property(inputs, property), fuzzing());
}

test("inline tags survive any input", () => {
  survives(
    madeOf("<a>", "</a>", "<b>", "</b>", "<__proto__>", "</__proto__>", "<", ">", "/", "x", "\n", "🎉"),
    (source) => {
      const names = findTagNames([source]);
      return [parseInline(source, names, names, place)];
    },
  );
});

test("brat survives any input", () => {
  const number = fc.constantFrom("0", "1", "3", "5", "9", "99999999999999999999", "-1", "");
  const fragments = fc.array(
    fc.tuple(number, number).map((pair) => pair.join(" ")),
    { maxLength: 3 },
  );
  const line = fc
    .tuple(fragments, madeOf("a", " ", "🎉"))
    .map(([places, quoted]) => `T1\tx ${places.join(";")}\t${quoted.slice(0, 3)}`);
  const lines = fc.array(
    fc.oneof({ arbitrary: line, weight: 5 }, { arbitrary: madeOf("T", "R", "#", "1", "\t", " ", ";"), weight: 1 }),
    { maxLength: 3 },
  );
  survives(fc.tuple(madeOf("a", " ", "\r\n", "🎉"), lines), ([text, annotations]) =>
    parseBrat("a", text, annotations.join("\n"), "f", {}),
  );
});

test("CoNLL survives any input", () => {
  survives(
    madeOf("a O\n", "a B-x\n", "a I-x\n", "a E-y\n", "a S-x\n", "\n", "\r", "#", " ", "B-", "-DOCSTART-"),
    (source) => parseConll(source, "f"),
  );
});

test("parserator's XML survives any input", () => {
  survives(
    madeOf("<s>", "</s>", "<a>", "</a>", "<a>x</a>", "<a/>", " ", "\n", ",", "&amp;", "<", "</r>"),
    (inner) => parseParserator(`<r><s>${inner}</s></r>`, "f") ?? [],
  );
});

test("every tool's JSON survives any input", () => {
  const keys =
    "text data spans rejected alternatives label labels entities annotations result type value start end start_offset answer reviews annotation_id".split(
      " ",
    );
  const { record } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 0, 2, 99, -1, true, "a🎉", "labels", "accept", "reject"),
      fc.array(tie("value"), { maxLength: 3 }),
      tie("record"),
    ),
    record: fc.dictionary(fc.constantFrom(...keys), tie("value"), { maxKeys: 5 }),
  }));
  survives(record, (value) => parseJsonExamples(JSON.stringify({ text: "a🎉 b", ...value }), "f", {}));
});

const documents = fc
  .tuple(
    fc.array(fc.constantFrom("a", "7", " ", "\r\n", "\n", "\t", "🎉", "e\u0301", "港", "<", ">", "#", "O"), {
      minLength: 1,
      maxLength: 12,
    }),
    fc.array(fc.tuple(fc.nat(12), fc.nat(12), fc.constantFrom("x", "y")), { maxLength: 4 }),
  )
  .map(([pieces, tags]) => {
    const text = pieces.join("");
    const at = (count: number) => pieces.slice(0, count).join("").length;
    const spans = tags.map(([from, to, label]) => ({ start: at(from), end: at(to), label }));
    return {
      id: "a",
      text,
      spans: spans.filter(({ start, end }) => /^\S(?:.*\S)?$/s.test(text.slice(start, end))).sort(compareSpans),
    };
  });

test("what is written reads back to the same spans", () => {
  const names = new Set(["x", "y"]);
  const squeezed = (document: Pick<TaggedDocument, "text" | "spans">) =>
    tagged(document).map((value) => value.replace(/\s/g, ""));
  fc.assert(
    fc.property(documents, (document) => {
      const { text, spans } = document;
      for (const json of [formatTaggedLine(document), formatDoccano([document]), formatLabelStudio([document])]) {
        expect(parseJsonExamples(json, "f", {})).toMatchObject([document]);
      }
      expect(parseBrat("a", text, formatBrat(document), "f", {})).toMatchObject([document]);
      expect(parseInline(formatInline(document), names, names, place)).toEqual({ text, spans: nestingSpans(spans) });
      expect(parseConll(formatConll(document), "f").flatMap(squeezed)).toEqual(
        squeezed({ text, spans: flatSpans(spans) }),
      );
    }),
    fuzzing(),
  );
});

test("results written byte by byte are what JSON.stringify would give", async () => {
  const format = await resultFormatter(await resultLayout(["x"], { to: "jsonl" }));
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    madeOf("a", '"', "\\", "\n", "\x7f", "\ud800"),
    fc.constant("x".repeat(70_000)),
  );
  const span = fc.tuple(fc.nat(70_000_000), fc.nat(101), text, text, fc.nat(1000));
  fc.assert(
    fc.property(text, fc.array(span, { maxLength: 3 }), (id, parts) => {
      const spans = parts.map(([start, end, label, text, sureness]) => ({
        start,
        end,
        label,
        text,
        confidence: sureness / 1000,
      }));
      return (
        Buffer.from(format([{ id, text: "" }], (document) => [document, spans, []]).bytes).toString() ===
        `${JSON.stringify({ id, spans })}\n`
      );
    }),
    { ...fuzzing(), numRuns: 200 },
  );
});

test("graphemes counted a window at a time are those of the whole text", () => {
  const segmenter = new Intl.Segmenter("en");
  const texts = fc.string({
    unit: fc.constantFrom("a", "\r\n", "👩‍👩‍👧", "🇳🇴", "e\u0301"),
    minLength: 100,
    maxLength: 200,
  });
  fc.assert(
    fc.property(texts, (text) => {
      const toUnits = converter(text, "graphemes");
      return [...segmenter.segment(text)].every(({ index }, count) => toUnits(count) === index);
    }),
    { ...fuzzing(), numRuns: 30 },
  );
});
