// Makes the smallest PDF, Word and Excel files that hold what a test is about.
import { zipSync } from "fflate";

export const drawn = (text: string, matrix = "1 0 0 1 10 120") => `BT /A 9 Tf ${matrix} Tm (${text}) Tj ET\n`;

/** Every page draws the one stream. */
export function pdfOf(
  content: string | Uint8Array,
  { filter = "", pages = 1, annotations = "", catalog = "", entries = "" } = {},
) {
  const numbers = Array.from({ length: pages }, (_, page) => 10 + page);
  const page = `<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 3 0 R/Annots[${annotations}]${entries}
/Resources<</Font<</A<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>`;
  const head = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R${catalog}>> endobj
2 0 obj <</Type/Pages/Kids[${numbers.map((number) => `${number} 0 R`).join(" ")}]/Count ${pages}>> endobj
${numbers.map((number) => `${number} 0 obj ${page} endobj`).join("\n")}
3 0 obj <</Length ${content.length}/Filter[${filter}]>> stream\n`;
  return Buffer.concat([head, content, "\nendstream endobj\ntrailer <</Root 1 0 R>>"].map((part) => Buffer.from(part)));
}

export function zipOf(files: Record<string, string>) {
  const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
}

/** The zip, with every file said to unpack to one byte. */
export function understated(zip: Buffer) {
  for (const [mark, place] of [
    ["PK\x03\x04", 22],
    ["PK\x01\x02", 24],
  ] as const) {
    for (let at = zip.indexOf(mark); at >= 0; at = zip.indexOf(mark, at + 1)) zip.writeUInt32LE(1, at + place);
  }
  return zip;
}

const SCHEMAS = "http://schemas.openxmlformats.org";

export function wordOf(paragraph: string, others: Record<string, string> = {}) {
  const body = `<w:body><w:p>${paragraph}</w:p></w:body>`;
  return zipOf({
    "word/document.xml": `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main">${body}</w:document>`,
    ...others,
  });
}

/** A workbook of these sheets' rows, in XML; `null` is a chart. Each of `formats`, a code or a built-in's number, is a style. */
export function sheetsOf(
  sheets: Record<string, string | null>,
  { formats = [], from1904 = "0" }: { formats?: (string | number)[]; from1904?: string | undefined } = {},
) {
  const names = Object.keys(sheets);
  const relation = (id: string, kind: string) =>
    `<Relationship Id="${id}" Type="${SCHEMAS}/officeDocument/2006/relationships/${kind}" Target="${id}.xml"/>`;
  const codes = formats.map((format, at) =>
    typeof format === "string" ? `<numFmt numFmtId="${164 + at}" formatCode="${format}"/>` : "",
  );
  const styles = formats.map((format, at) => `<xf numFmtId="${typeof format === "string" ? 164 + at : format}"/>`);
  return zipOf({
    "xl/workbook.xml": `<workbook><workbookPr date1904="${from1904}"/><sheets>${names.map((name) => `<sheet name="${name}" r:id="${name}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${relation("styles", "styles")}${names.map((name) => relation(name, sheets[name] === null ? "chartsheet" : "worksheet")).join("")}</Relationships>`,
    "xl/styles.xml": `<styleSheet><numFmts>${codes.join("")}</numFmts><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      names.map((name) => [`xl/${name}.xml`, `<worksheet><sheetData>${sheets[name] ?? ""}</sheetData></worksheet>`]),
    ),
  });
}

/** A workbook with a row for each of these cells, by their addresses. */
export function workbookOf(cells: Record<string, string>) {
  const rows = Object.entries(cells).map(
    ([at, text]) => `<row r="${at.replace(/\D+/, "")}"><c r="${at}" t="inlineStr"><is><t>${text}</t></is></c></row>`,
  );
  return sheetsOf({ A: rows.join("") });
}
