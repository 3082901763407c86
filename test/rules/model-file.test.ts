import fc from "fast-check";
import { expect, test } from "vitest";
import { Extractor, formatModel, InputError, learn, parseModel } from "../../src/index.js";
import { fuzzing } from "../support/fuzz.js";

const room = (start, end) => ({ start, end, label: "room" });
const examples = [
  { id: "a", text: "🎉 Room: Teal 4", spans: [room(9, 15)] },
  {
    id: "b",
    text: "🎉 Room: Plum 9 or 7",
    spans: [],
    partial: true,
    rejected: [room(19, 20)],
    alternatives: [[room(9, 15)]],
  },
];
const fresh = { id: "c", text: "🎉 Room: Gold 2" };
const models = ["weighted", "tplex"].map((method) => learn(examples, [fresh], { method, tplex: { window: 2 } }));
const json = formatModel(models[0]);
const lineOf = (text, part) => text.slice(0, text.indexOf(part)).split("\n").length;

function faultOf(text) {
  try {
    parseModel(text, "m.json");
  } catch (error) {
    return { code: error.code, line: error.fault.line, message: error.message };
  }
}

test.each(models)("a $method model comes back as it was saved", (model) => {
  const saved = formatModel(model);
  const opened = parseModel(`\ufeff${saved.replaceAll("\n", "\r\n")}`);
  expect(formatModel(opened)).toBe(saved);
  expect(opened.examples).toEqual(model.examples);
  expect(new Extractor(opened).extract(fresh)).toEqual(new Extractor(model).extract(fresh));
});

test("the file has a line for each pattern", () => {
  expect(json.split("\n").filter((line) => /^ +\["(room|\*)",/.test(line))).toHaveLength(models[0].patterns.length);
});

test("foreign, too new and damaged files get different errors", () => {
  for (const foreign of ["", "id,room", "null", "[1]", '{"version":1}'])
    expect(faultOf(foreign).code).toBe("foreign-file");
  expect(faultOf('{"format":"gleanery-topics","version":1}').message).toContain("gleanery-topics");
  expect(faultOf(json.replace('"version": 2', '"version": 99, "unheard of": 1')).code).toBe("too-new-file");
  expect(faultOf(json.slice(0, 900))).toMatchObject({
    code: "damaged-file",
    line: json.slice(0, 900).split("\n").length,
  });
});

test.each([
  ['["room","start",1,"[<cpas>][]"],', "bad-pattern", "<cpas>"],
  ['["rom","start",1,"[a][]"],', "damaged-file", '"rom"'],
  ['["room","strat",1,"[a][]"],', "damaged-file", '"strat"'],
  ['["room","start","1","[a][]"],', "damaged-file", "[field, role, weight, pattern]"],
  ['["room","start",1,"[a][]",3,"2"],', "damaged-file", "its counts"],
  ['["room","start",1,"[<list:towns>][]"],', "damaged-file", "<list:towns>"],
  ['["room","start",1 "[a][]"],', "damaged-file", "not valid JSON"],
])("the hand-edited line %s is named", (row, code, cause) => {
  const edited = json.replace(/(?<="patterns": \[\n.*\n)/, `${row}\n`);
  expect(faultOf(edited)).toEqual({ code, line: lineOf(edited, row), message: expect.stringContaining(cause) });
});

test("a span outside its text, and a misspelt setting, are named", () => {
  expect(faultOf(json.replace('"start":9,"end":15', '"start":9,"end":99')).message).toContain("outside its text");
  expect(faultOf(json.replace('"method"', '"colour": 1, "method"')).message).toMatch(/^m.json:4: .*colour is unknown/);
});

test.each([
  ["counts", [0, 1000, 0]],
  ["after", [1e308, 0]],
  ["longest", 2 ** 31],
])("a prior whose %s would overflow, and silently find nothing, is refused", (name, value) => {
  const model = JSON.parse(json);
  model.priors[0][name] = value;
  expect(faultOf(JSON.stringify(model))).toMatchObject({
    code: "damaged-file",
    message: expect.stringContaining(name),
  });
});

test.each([
  [{ fields: ["*"] }, "stands for every field"],
  [{ overlaps: [["room", "room"]] }, "names a field twice"],
])("the hand-edited %j is refused", (edit, cause) => {
  expect(faultOf(JSON.stringify({ ...JSON.parse(json), ...edit })).message).toContain(cause);
});

test("any damage gives a model that works, or a clear error", () => {
  const short = models.map((model) =>
    formatModel({ ...model, patterns: model.patterns.slice(0, 6) }).match(/"[^"]*"|[-\d.]+|./gs),
  );
  const junk = fc.constantFrom(
    "",
    "0",
    "-1",
    "99",
    "1e999",
    "0.5",
    "null",
    "[]",
    "{}",
    '""',
    '"__proto__"',
    '"[<x>][]"',
    "[",
    ",",
  );
  const property = fc.property(
    fc.constantFrom(...short),
    fc.array(fc.tuple(fc.nat(), junk), { maxLength: 2 }),
    (pieces, edits) => {
      const text = edits.reduce((all, [at, piece]) => all.with(at % all.length, piece), pieces).join("");
      try {
        const extractor = new Extractor(parseModel(text, "m.json"));
        for (const { confidence } of [...examples, fresh].flatMap((document) => extractor.extract(document))) {
          expect(confidence).toBeGreaterThanOrEqual(0);
          expect(confidence).toBeLessThanOrEqual(1);
        }
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    },
  );
  fc.assert(property, fuzzing(500));
});
