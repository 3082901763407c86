import fc from "fast-check";
import { expect, test } from "vitest";
import { findNounGroups, findTuples, formatConllu, readConllu } from "../../src/english/index.js";
import { InputError } from "../../src/text/input-error.js";
import { fuzzing } from "../support/fuzz.js";

/** Columns are written with spaces here, to be legible. */
const conllu = (lines: string) => lines.replace(/^ +/gm, "").replace(/^\d.*/gm, (row) => row.replaceAll(" ", "\t"));

const FRENCH = conllu(`# newdoc id = fr
  # text = Ila Brenn parle du moulin.
  1 Ila Ila PROPN _ _ 3 nsubj _ NER=B-PERSON
  2 Brenn Brenn PROPN _ _ 1 flat _ NER=E-PERSON
  3 parle parler VERB _ Mood=Ind 0 root _ _
  3.1 parle _ _ _ _ _ _ _ _
  4-5 du _ _ _ _ _ _ _ _
  4 de de ADP _ _ 6 case _ _
  5 le le DET _ _ 6 det _ _
  6 moulin moulin NOUN _ _ 3 obl _ SpaceAfter=No
  7 . . PUNCT _ _ 3 punct _ _

  # newpar
  1 Fin fin NOUN _ _ 0 root _ SpacesAfter=\\r\\n

  # newdoc id = en
  1-2 Don't _ _ _ _ _ _ _ _
  1 Do do AUX _ _ 0 root _ _
  2 n't not PART _ _ 1 advmod _ _
`);

test("documents get their text, offsets and names", () => {
  const [french, english] = readConllu(FRENCH, "a.conllu");
  expect(french).toMatchObject({
    id: "fr",
    text: "Ila Brenn parle du moulin.\n\nFin\r\n",
    names: [{ start: 0, end: 9, label: "PER" }],
  });
  expect(findTuples(french!)).toMatchObject([{ subject: { text: "Ila Brenn", nameClass: "PER" }, verb: "parler" }]);
  expect(english!.tokens.map(({ start, end }) => english!.text.slice(start, end))).toEqual(["Do", "n't"]);
});

test("a word inside a contraction is known by its lemma", () => {
  expect(findTuples(readConllu(FRENCH, "a.conllu")[0]!)[0]!.indirect).toMatchObject([{ preposition: "de" }]);
});

test("what is written reads back the same", () => {
  const documents = readConllu(FRENCH, "a.conllu");
  const written = documents.map((document) => formatConllu(document.id, document)).join("");
  expect(readConllu(written, "b.conllu")).toEqual(documents);
  expect(written).toMatch(/^4-5\tdu\t.*\n4\tde\t.*\n5\tle\t/m);
});

test("a byte order mark, Windows line ends and spare empty lines change nothing", () => {
  const saved = `\ufeff${FRENCH.replaceAll("\n\n", "\n \n\n").replaceAll("\n", "\r\n").trimEnd()}`;
  expect(readConllu(saved, "a.conllu")).toEqual(readConllu(FRENCH, "a.conllu"));
});

test.each([
  ["1 a a X _ _ 0 root", "a.conllu:1: This line has 8 columns."],
  ["1 a a X _ _ _ _ _ _", "a.conllu:1: This word has no head."],
  ["1 a a X _ _ 0 root _ _\n1 b b X _ _ 0 root _ _", "a.conllu:2: Word 2 should be here"],
  ["1 a a X _ _ 7 dep _ _", "a.conllu:1: The head is 7"],
  ["1 a a X _ _ 2 dep _ _\n2 b b X _ _ 1 dep _ _", "a.conllu:2: The heads go round in a circle."],
])("a fault is named with its line: %j", (source, message) => {
  expect(() => readConllu(conllu(source), "a.conllu")).toThrow(message);
});

test("any file gives a clear error, or parses that give tuples and survive writing", { timeout: 600_000 }, () => {
  const relations = "nsubj nsubj:pass obj obl conj xcomp advcl acl acl:relcl cop case advmod nmod ccomp cc".split(" ");
  const row = fc.tuple(
    fc.constantFrom("a", "which", "not", "by", "_", "é😀", "a b"),
    fc.constantFrom("VERB", "NOUN", "ADP"),
    fc.nat(20),
    fc.constantFrom(...relations),
    fc.constantFrom("_", "SpaceAfter=No", "SpacesAfter=\\n\\u00a0", "NER=B-ORG", "NER=I-ORG"),
  );
  const stray = fc.oneof(fc.string(), fc.constantFrom("# newdoc", "", `2-3\tdu${"\t_".repeat(8)}`));
  fc.assert(
    fc.property(fc.array(row), fc.array(fc.tuple(fc.nat(9), stray), { maxLength: 2 }), (rows, strays) => {
      // Most heads point backward, so that most sentences are trees.
      const lines = rows.map(([form, pos, head, relation, misc], index) =>
        [index + 1, form, form, pos, "_", "_", head > 18 ? index + 2 : head % (index + 1), relation, "_", misc].join(
          "\t",
        ),
      );
      for (const [at, line] of strays) lines.splice(at, 0, line);
      let documents: ReturnType<typeof readConllu>;
      try {
        documents = readConllu(lines.join("\n"), "a.conllu");
      } catch (error) {
        return error instanceof InputError;
      }
      for (const document of documents) {
        for (const { noun } of findNounGroups(document)) expect(noun.text).not.toBe("");
        const [again] = readConllu(formatConllu(document.id, document), "b.conllu");
        expect(again!.text).toBe(document.text);
        expect(findTuples(again!)).toEqual(findTuples(document));
      }
    }),
    fuzzing(),
  );
});
