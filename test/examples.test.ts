import { expect, test } from "vitest";
import { readTable } from "../src/formats/index.js";
import { packageFile } from "../src/package-file.js";
import truth from "./fixtures/example-values.json" with { type: "json" };
import { workspace } from "./support/workspace.js";

test("the first run gets most cells of the example notices exactly right", async () => {
  const space = workspace();
  const [untagged, tagged] = [packageFile("examples/untagged"), packageFile("examples/tagged")];
  await space.output(["extract", untagged, "--examples", tagged, "-o", "table.csv"]);
  const { columns, rows } = await readTable(space.path("table.csv"));
  const fields = columns.slice(1, -1);
  const right = rows.flatMap(({ cells: [id, ...values] }) =>
    fields.filter((field, column) => values[column] === (truth[id.split("/").at(-1)!][field] ?? "")),
  );
  expect([rows.length, fields.length]).toEqual([60, 5]);
  expect(right.length / 300).toBeGreaterThan(0.9);
});

test("a ledger of six example invoices gives nearly every row of all sixteen, the scan included", async () => {
  const space = workspace();
  const [pdfs, ledger] = [packageFile("examples/invoices/pdf"), packageFile("examples/invoices/ledger.csv")];
  await space.output(["extract", pdfs, "--examples", ledger, "--rows", "records", "-o", "table.csv"]);
  const found = await readTable(space.path("table.csv"));
  const answers = await readTable(packageFile("test/fixtures/invoice-answers.csv"));
  const plain = (cell: string) => (/ 2026$/.test(cell) ? new Date(`${cell} UTC`).toISOString().slice(0, 10) : cell);
  const rows = found.rows.map(({ cells }) =>
    answers.columns.map((name, column) =>
      column === 0
        ? cells[0].split("/").at(-1)
        : plain(cells[found.columns.indexOf(name)]).replace(/£|,(?=\d{3})/g, ""),
    ),
  );
  const right = answers.rows.filter(({ cells }) => rows.some((row) => row.join() === cells.join()));
  expect(rows).toHaveLength(answers.rows.length);
  expect(right.length / rows.length).toBeGreaterThan(0.9);
  expect(right.filter(({ cells }) => cells[0] === "11-scan.pdf")).toHaveLength(4);
});
