import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { findProgram, PROGRAMS } from "../../scripts/programs.mjs";
import { csvRows } from "../formats/support.js";
import { toJsonLines, workspace } from "../support/workspace.js";

/** Commas, quotation marks and UTF-8; cells as they are shown; and a file for every sheet. */
const AS_CSV = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1";

test("LibreOffice opens our workbook, and shows each value as it was written", async () => {
  const notes = ["=2+3", "00417", "Zoë 港 🎉", '12" <tray> & co', "_x0041_", "one\ntwo"];
  const documents = notes.map((note, at) => ({
    id: `d${at}`,
    text: `2026-03-0${at + 1} 1,25${at}.50 ${note}`,
    spans: [
      { start: 0, end: 10, label: "day" },
      { start: 11, end: 19, label: "fee" },
      { start: 20, end: 20 + [...note].length, label: "note" },
    ],
  }));
  const folder = workspace({ "a.jsonl": toJsonLines(documents) });
  await folder.output("extract a.jsonl --examples a.jsonl --types day=date,fee=number -o table.xlsx");
  const profile = `-env:UserInstallation=${pathToFileURL(folder.path("profile"))}`;
  const call = [profile, "--headless", "--convert-to", AS_CSV, "--outdir", "sheets", "table.xlsx"];
  await promisify(execFile)(findProgram(PROGRAMS.libreOffice) ?? "soffice", call, { cwd: folder.folder });

  expect(readdirSync(folder.path("sheets")).length).toBeGreaterThan(1);
  const [header, ...rows] = csvRows(folder.read("sheets/table-Table.csv"));
  expect(rows.map((row) => ["note", "day_date", "fee_number"].map((name) => row[header.indexOf(name)]))).toEqual(
    notes.map((note, at) => [note, `2026-03-0${at + 1}`, `125${at}.5`]),
  );
});
