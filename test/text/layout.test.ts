import { expect, test } from "vitest";
import { packBoxes, placementOf, sliceDocument } from "../../src/text/boxes.js";
import type { Document } from "../../src/text/document.js";
import { Layout } from "../../src/text/layout.js";

const ROWS = [
  ["Item", "Paid in", "Paid out"],
  ["Rent for May", "", "700.00"],
  ["Wages", "1,900.00", ""],
];

/** A page whose text keeps nothing of the columns, so that only the boxes tell. */
function boxed(): Document {
  const text = ROWS.map((row) => row.filter(Boolean).join("  ")).join("\n");
  let from = 0;
  const words = ROWS.flatMap((row, y) =>
    row.flatMap((cell, x) =>
      [...cell.matchAll(/\S+/g)].map(({ 0: word, index }) => {
        const start = text.indexOf(word, from);
        from = start + word.length;
        const left = 150 * x + 5 * index;
        return {
          start,
          end: from,
          left,
          top: 14 * y,
          right: left + 5 * word.length,
          bottom: 14 * y + 10,
          legibility: 1,
        };
      }),
    ),
  );
  return { id: "boxes", text, pages: [0], boxes: packBoxes([{ width: 595, height: 842 }], words) };
}

test.each([
  boxed(),
  { id: "tabs", text: ROWS.map((row) => row.join("\t")).join("\n") },
  { id: "spaces", text: ROWS.map((row) => row.map((cell) => cell.padEnd(16)).join("")).join("\r\n") },
])("a cell's heading is found in a table made of $id", (document) => {
  const layout = new Layout(document);
  const headingOf = (value: string) => {
    const start = document.text.indexOf(value);
    const above = [...layout.column(layout.boxOf({ start, end: start + value.length }), layout.rowAt(start), -1, 9)];
    return above.map(({ cell }) => document.text.slice(cell.start, cell.end));
  };
  expect(headingOf("700.00")).toEqual(["Paid out"]);
  expect(headingOf("1,900.00")).toEqual(["Paid in"]);
  expect(headingOf("Wages")).toEqual(["Rent for May", "Item"]);
});

test("two spaces after a sentence part no cells, and an empty line starts a block", () => {
  const { rows } = new Layout({ id: "a", text: "It rained.  We left.\r\nNo.  17\r\n \r\nEnd" });
  expect(rows.map(({ cells, startsBlock }) => [cells.length, startsBlock])).toEqual([
    [1, true],
    [2, false],
    [1, true],
  ]);
});

test("a slice of a document keeps its words' boxes", () => {
  const whole = boxed();
  const start = whole.text.indexOf("Wages");
  const slice = sliceDocument(whole, { start, end: whole.text.length });
  expect(placementOf(slice, { start: 7, end: 15 })).toEqual({
    page: 1,
    box: { left: 150, top: 28, right: 190, bottom: 38 },
    legibility: 1,
  });
});
