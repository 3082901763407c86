import { expect, test } from "vitest";
import { readWorkbook } from "../../src/formats/tables/excel-reader.js";
import { workbookBytes } from "../../src/formats/tables/excel-writer.js";
import { examplesOf } from "./support.js";

test("a workbook keeps headers and cells that are named as an object's own properties", async () => {
  const names = Object.getOwnPropertyNames(Object.prototype);
  const bytes = await workbookBytes([{ name: "table", columns: names, rows: [names] }]);
  const rows = await readWorkbook(bytes, "table.xlsx", {
    name: undefined,
    isTable: () => true,
    asValues: false,
    warn: () => {},
  });
  expect(rows.map(({ cells }) => cells)).toEqual([names, names]);
});

test("a value written only in a typed column is pointed out", async () => {
  const { warnings } = await examplesOf({
    "docs/a.txt": "Teal, total £8.20",
    "docs/b.txt": "Plum, total £9.60",
    "docs/c.txt": "Fig, tip £1.00, total £7.50",
    "table.csv": "id,shop,total,total_money\na.txt,Teal,£8.20,8.2\nb.txt,Plum,,9.6\nc.txt,Fig,£1.00,7.5\n",
  });
  expect(warnings).toEqual([
    expect.stringMatching(/Cell D3 \(total_money\) is not read.* under total\./),
    expect.stringContaining("Cell D4"),
  ]);
});
