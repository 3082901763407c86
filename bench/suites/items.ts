import { seededRandom } from "../../src/numeric/random.js";
import type { Measurement } from "../measure.js";
import { growth, printTiming, printTimingHeader } from "../table.js";
import type { Workbench } from "../workbench.js";

const PAYEES = ["Marsh Garage", "Hill Pharmacy", "Water Board", "Corner Grocer and Sons", "Rent", "Dunn Paper Ltd"];
const HEADINGS = ["Date", "Details", "Paid out", "Paid in", "Balance"];
const ROWS_A_PAGE = 50;

/** A bank statement in aligned text, and its rows. */
function statement(count: number): { text: string; rows: string[][] } {
  const random = seededRandom(count);
  const money = (cents: number): string => (cents / 100).toFixed(2);
  let balance = 1e9;
  const rows = Array.from({ length: count }, (_, at) => {
    const cents = 100 + Math.floor(50_000 * random());
    const isIn = at % 3 === 1;
    balance += isIn ? cents : -cents;
    const date = new Date(Date.UTC(2020, 0, 1 + at / 50)).toISOString().slice(0, 10);
    const payee = PAYEES[Math.floor(PAYEES.length * random())]!;
    return [date, payee, isIn ? "" : money(cents), isIn ? money(cents) : "", money(balance)];
  });
  const line = ([date, details, ...figures]: readonly string[]): string =>
    `${date!.padEnd(13)}${details!.padEnd(26)}${figures.map((figure) => figure.padStart(14)).join("")}`;
  const top = (at: number): string =>
    at % ROWS_A_PAGE === 0 ? `Page ${1 + at / ROWS_A_PAGE}\n\n${line(HEADINGS)}\n` : "";
  return { text: rows.map((row, at) => top(at) + line(row)).join("\n"), rows };
}

/** One long table, learned from its own first ten rows and then read whole. */
export async function items(bench: Workbench): Promise<void> {
  const extract = (count: number): Promise<Measurement> => {
    const { text, rows } = statement(count);
    bench.write("statement.txt", text);
    bench.write(
      "first.csv",
      ["file,date,details,out,in,balance", ...rows.slice(0, 10).map((row) => `statement.txt,${row}`)].join("\n"),
    );
    return bench.run("extract statement.txt --examples first.csv --rows records -o out.csv");
  };
  printTimingHeader();
  const shorter = await extract(10_000);
  printTiming("A table of 10,000 rows, from its first ten", shorter, [10_000, "rows"]);
  const longer = await extract(100_000);
  printTiming("100,000 rows", longer, [100_000, "rows"], growth(longer, shorter));
}
