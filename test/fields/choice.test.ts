import { describe, expect, test } from "vitest";
import { findCaptions } from "../../src/fields/choice/captions.js";
import { chooseValues } from "../../src/fields/choice/choose.js";
import { Extractor, formatModel, learn, parseModel } from "../../src/index.js";
import { seededRandom } from "../../src/numeric/random.js";
import { drawn, pdfOf, wordOf } from "../formats/binary-files.js";
import { workspace } from "../support/workspace.js";

const cellsOf = (csv: string) =>
  Object.fromEntries(
    csv
      .trim()
      .split(/\r?\n/)
      .map((line) => line.match(/"[^"]*"|[^,]+|(?<=,)(?=,|$)/g)!.map((cell) => cell.replace(/^"|"$/g, "")))
      .map(([id, ...cells]) => [id, cells]),
  );

const VENDORS = [
  "Orvel Tools Ltd",
  "Tarnco Paper Ltd",
  "Fenwick Mills Ltd",
  "Belmont Glass Ltd",
  "Karsk Valves Ltd",
  "Elsby Felt Ltd",
];

function invoice(n: number) {
  const net = 100 + 35 * n;
  const [number, total] = [`A-${410 + 7 * n}`, (1.2 * net).toFixed(2)];
  const text = `${VENDORS[n]}
${n + 3} Quill Lane, Tarnwick

Bill to:  Morlow Bakery Ltd
Invoice no:  ${number}
Invoice date:  ${13 + n} March 2026
Due date:  ${13 + n} April 2026

Subtotal    ${net.toFixed(2)}
VAT 20%     ${(0.2 * net).toFixed(2)}
Total       ${total}
`;
  return { text, row: `${n}.txt,${VENDORS[n]},${number},2026-03-${13 + n},${total}` };
}

const KNOWN = VENDORS.map((_, n) => invoice(n));
const INVOICES = {
  ...Object.fromEntries(KNOWN.map(({ text }, n) => [`docs/${n}.txt`, text])),
  "ledger.csv": ["file,vendor,invoice_number,date,total", ...KNOWN.map(({ row }) => row)].join("\n"),
  "docs/de.txt": `Hagedorn Werkzeuge GmbH
Am Weiher 4, Lindau

Kunde:  Morlow Bakery Ltd
Kundennummer   Rechnungsnummer   Lieferdatum   Rechnungsdatum
K-5512         2026-0931         18.02.2026    23.02.2026

Nettobetrag     200,00
MwSt. 19 %       38,00
Gesamtbetrag    238,00
Bereits bezahlt  50,00
`,
  "docs/fr.txt": `Facturer à : Morlow Bakery Ltd
Fournisseur : Verrerie Aubrac SARL
Échéance : 30/06/2026
Facture n° F26-118
Date de facture : 28/05/2026
Total TTC : 96,00
Total HT : 80,00
TVA : 16,00
`,
  "docs/us.txt": `Pellam Freight Inc.
PO # 7731     INVOICE # 55120
Issued May 19, 2026     Ship date May 14, 2026
Sold to Morlow Bakery Ltd
Amount due 310.00
Shipping 410.00
`,
};

describe("from a ledger of invoices in one layout", () => {
  test("other layouts and languages are read by their usual captions", async () => {
    const table = cellsOf(await workspace(INVOICES).output("extract docs -e ledger.csv --no-check"));
    expect(table["docs/de.txt"]).toEqual(["Hagedorn Werkzeuge GmbH", "2026-0931", "23.02.2026", "238,00"]);
    expect(table["docs/fr.txt"]).toEqual(["Verrerie Aubrac SARL", "F26-118", "28/05/2026", "96,00"]);
    expect(table["docs/us.txt"]).toEqual(["Pellam Freight Inc.", "55120", "May 19, 2026", "310.00"]);
  });

  test("a short model has only a few weights that can be checked by eye", async () => {
    const other = invoice(5).text.replace("A-445", "B-77").replace("330.00", "331.50");
    const w = workspace({ ...INVOICES, "new.txt": other });
    await w.output("learn docs -e ledger.csv --verifiable --max-patterns 8 -o model.json");
    const rules = (await w.output("rules model.json --json --label total")).trim().split("\n");
    expect(rules.length).toBeLessThanOrEqual(8);
    expect(rules.join()).toContain("a usual caption for the total");
    const table = cellsOf(await w.output("extract new.txt --model model.json --no-check"));
    expect(table["new.txt"]).toEqual(["Elsby Felt Ltd", "B-77", "18 March 2026", "331.50"]);
  });

  test("the model is readable, says why and why not, and holds nothing of a lone untagged document", async () => {
    const w = workspace(INVOICES);
    await w.output("learn docs -e ledger.csv -o model.json");
    expect(w.read("model.json")).not.toMatch(/hagedorn|aubrac|pellam/i);
    const rules = await w.output("rules model.json --label total");
    expect(rules).toContain("One value is chosen among the document's amounts.");
    expect(rules).toContain("It follows a usual caption for the total, as in all 6 of your examples.");
    expect(await w.output("explain docs/de.txt --model model.json")).toContain(
      "It stands under a usual caption for the date",
    );
    expect(await w.output("explain docs/de.txt --model model.json --value 200,00")).toMatch(/238,00/);
  });
});

describe("a heading tells two like columns apart", () => {
  const rowsOf = (n: number): string[][] => {
    const columns = [
      ["Berth", `${40 + n}`],
      ["Crane", `${71 - n}`],
      ["Gate", `${55 + ((3 * n) % 7)}`],
    ];
    const turned = [...columns.slice(n % 3), ...columns.slice(0, n % 3)];
    return [0, 1].map((row) => turned.map((column) => column[row]!));
  };
  const writers: Record<string, (rows: string[][]) => string | Uint8Array> = {
    txt: (rows) => rows.map((row) => row.map((cell) => cell.padEnd(10)).join("")).join("\n"),
    html: (rows) => `<table>${rows.map((row) => `<tr><td>${row.join("<td>")}`).join("")}</table>`,
    docx: (rows) => {
      const cell = (text: string) => `<w:tc><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:tc>`;
      return wordOf(
        `</w:p><w:tbl>${rows.map((row) => `<w:tr>${row.map(cell).join("")}</w:tr>`).join("")}</w:tbl><w:p>`,
      );
    },
    pdf: (rows) =>
      pdfOf(
        rows.flatMap((row, y) => row.map((cell, x) => drawn(cell, `1 0 0 1 ${10 + 60 * x} ${150 - 12 * y}`))).join(""),
      ),
  };

  test.each(Object.keys(writers))("in %s", async (ending) => {
    const names = [0, 1, 2, 3, 4, 5, 6].map((n) => `${n}.${ending}`);
    const w = workspace({
      ...Object.fromEntries(names.map((name, n) => [`docs/${name}`, writers[ending]!(rowsOf(n))])),
      "ledger.csv": ["file,lift", ...names.slice(0, 4).map((name, n) => `${name},${71 - n}`)].join("\n"),
    });
    const table = cellsOf(await w.output("extract docs -e ledger.csv --no-check"));
    expect(names.slice(4).map((name) => table[`docs/${name}`])).toEqual([["67"], ["66"], ["65"]]);
  });
});

/** Examples as a ledger gives them, and the values that a saved model then finds in one more text. */
function valuesAfter(examples: [text: string, ...values: string[]][], text: string) {
  const tagged = examples.map(([text, ...values], n) => ({
    id: `${n}`,
    text,
    fieldOrder: ["x"],
    spans: values.map((value) => ({ start: text.indexOf(value), end: text.indexOf(value) + value.length, label: "x" })),
  }));
  const model = parseModel(formatModel(learn(tagged, [])));
  expect(model.choice?.fields).toHaveLength(1);
  return new Extractor(model).extract({ id: "new", text }).map(({ text }) => text);
}

test("the ticked choice is taken, though no example had it", () => {
  const form = (ticked: number) =>
    `Size:  ${["Small", "Medium", "Large"].map((size, n) => `${n === ticked ? "☒" : "☐"} ${size}`).join("   ")}`;
  expect(
    valuesAfter(
      [
        [form(0), "Small"],
        [form(1), "Medium"],
      ],
      form(2),
    ),
  ).toEqual(["Large"]);
});

test("a code is known by its check digits wherever it stands", () => {
  const examples: [string, string][] = ["GB82 WEST 1234 5698 7654 32", "DE89 3704 0044 0532 0130 00"].map((code) => [
    `Pay to: ${code}\nThank you`,
    code,
  ]);
  const text = "Pay to: AB12 3456 7890 1234 5678\nOur bank has the account NL91 ABNA 0417 1643 00 for all payments.";
  expect(valuesAfter(examples, text)).toEqual(["NL91 ABNA 0417 1643 00"]);
});

test("a field may have a few values, and none runs across two columns", () => {
  const signed = (a: string, b: string): [string, string, string] => [
    `Signed for\n${a}                ${b}\nin Tarnwick today`,
    a,
    b,
  ];
  const examples = [
    signed("Orvel Tools Ltd", "Karsk AG"),
    signed("Tarnco Ltd", "Elsby Felt Ltd"),
    signed("Fenwick Inc", "Belmont Glass GmbH"),
  ];
  expect(valuesAfter(examples, signed("Morlow Docks", "Vask Shipping Ltd")[0])).toEqual([
    "Morlow Docks",
    "Vask Shipping Ltd",
  ]);
});

test("a list's values are parted where they would run across two columns of a table", () => {
  const names = "Ila Brenn,Oro Vask,Pim van Sutter,Una Drell,Teo Marn,Ada Mae Krell,Jon Pyle".split(",");
  const examples = [0, 1, 2].map((turn) => {
    const text = [...names.slice(turn), ...names.slice(0, turn)].map((name, n) => `${n + 1}\t${name}\n`).join("");
    const spans = names.map((name) => ({
      start: text.indexOf(name),
      end: text.indexOf(name) + name.length,
      label: "guest",
    }));
    return { id: `${turn}`, text, spans };
  });
  const extractor = new Extractor(parseModel(formatModel(learn(examples, []))));
  const found = extractor.extract({ id: "new", text: "1\tEva Lorn\tUma Reed\n2\tNils Hagg\n" });
  expect(found.map(({ text }) => text)).toEqual(["Eva Lorn", "Uma Reed", "Nils Hagg"]);
});

test("the longest usual caption counts, and one survives a slip of OCR", () => {
  const meanings = (words: string, slips = false) =>
    findCaptions(words.split(" "), slips).map(({ meaning }) => meaning);
  expect(meanings("total excl vat")).toEqual(["subtotal"]);
  expect(meanings("sub total")).toEqual(["subtotal"]);
  expect(meanings("due date invoice no")).toEqual(["due date", "document number"]);
  expect(meanings("subtotai", true)).toEqual(["subtotal"]);
  expect(meanings("subtotai")).toEqual([]);
});

test("a value's probability is that of a plain softmax, summed over its places", () => {
  const random = seededRandom(1);
  for (let round = 0; round < 200; round++) {
    const candidates = Array.from({ length: 8 }, (_, n) => ({
      start: n,
      end: n + 1,
      first: n,
      after: n + 1,
      key: `${Math.floor(4 * random())}`,
    }));
    const scores = Float64Array.from(candidates, () => 4 * random());
    const total = scores.reduce((sum, score) => sum + Math.exp(score), Math.exp(1));
    for (const { places, probability } of chooseValues(candidates, scores.slice(), [1])) {
      const own = candidates.filter(({ key }) => key === candidates[places[0]!]!.key);
      expect(probability).toBeCloseTo(
        own.reduce((sum, { start }) => sum + Math.exp(scores[start]!) / total, 0),
        9,
      );
    }
  }
});
