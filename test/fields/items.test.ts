import { readFileSync } from "node:fs";
import readExcelFile from "read-excel-file/node";
import { expect, test } from "vitest";
import { sumsStep } from "../../src/fields/items/sums.js";
import { describeItems, sayItemEvidence } from "../../src/fields/items/wording.js";
import {
  brokenSums,
  Checker,
  Extractor,
  formatModel,
  itemise,
  learn,
  parseModel,
  parseRules,
  printIdentity,
  scoreModel,
} from "../../src/index.js";
import { csvRows, examplesOf } from "../formats/support.js";
import { fromJsonLines, workspace } from "../support/workspace.js";

const GOODS = ["Oak peg", "Brass hinge", "Wool felt", "Cork mat", "Tin cup", "Jute twine", "Ash dowel", "Steel hook"];
const money = (cents) => (cents / 100).toFixed(2);
const cell = (text) => (text.includes(",") ? `"${text}"` : text);

/** An invoice, and its rows of a ledger: net, tax, total, name, count, price, amount. */
function invoice(n, headings = ["Item", "Qty", "Price", "Amount"], order = [0, 1, 2, 3]) {
  const lines = Array.from({ length: 2 + (n % 3) }, (_, at) => [
    GOODS[(n + 3 * at) % 8],
    1 + ((n + at) % 4),
    135 + 85 * n + 210 * at,
  ]);
  const items = lines.map(([name, count, price]) => [name, String(count), money(price), money(count * price)]);
  const net = lines.reduce((total, [, count, price]) => total + count * price, 0);
  const totals = [net, net / 5, net + net / 5].map(money);
  const row = (cells) => order.map((at) => (at === 0 ? cells[at].padEnd(16) : cells[at].padStart(11))).join("  ");
  const foot = ["Subtotal", "VAT 20%", "Total"].map((caption, at) => caption.padEnd(44) + totals[at].padStart(11));
  const text = [`Invoice ${100 + n}    Page 1 of 1`, "", row(headings), ...items.map(row), "", ...foot].join("\n");
  return { id: `docs/${n}.txt`, text, items, rows: items.map((item) => [...totals, ...item]) };
}

async function learnLedger(documents, header, untagged = []) {
  const rows = documents.flatMap(({ id, rows }) => rows.map((row) => [id, ...row].map(cell).join()));
  const files = Object.fromEntries(documents.map(({ id, text }) => [id, text]));
  const examples = await examplesOf({ ...files, "rows.csv": [`file,${header}`, ...rows].join("\n") });
  expect(examples.warnings).toEqual([]);
  return parseModel(formatModel(learn(examples.documents, untagged, { quick: true })));
}

function itemsOf(model, { text }, options = {}) {
  const { items } = itemise(text, new Extractor(model, options).extract({ id: "new", text }));
  return items.map((cells) =>
    model.items.columns.map((column) => cells.find(({ label }) => label === column)?.text ?? ""),
  );
}

const HEADER = "net,tax,total,name,count,price,amount";
let learned: ReturnType<typeof learnLedger> | undefined;
const learnInvoices = () =>
  (learned ??= learnLedger(
    [0, 1, 2, 3].map((n) => invoice(n)),
    HEADER,
  ));

test("a ledger teaches items, even for a table in another language and order", async () => {
  const invoices = await learnInvoices();
  expect(invoices.fields.join()).toBe(HEADER);
  for (const other of [invoice(7), invoice(8, ["Bezeichnung", "Menge", "Einzelpreis", "Betrag"], [1, 0, 2, 3])])
    expect(itemsOf(invoices, other)).toEqual(other.items);
  expect(itemsOf(invoices, { text: "Dear Ila,\nsee you on 3 May at 10." })).toEqual([]);
  expect(itemsOf(invoices, { text: "" })).toEqual([]);
});

test("the examples' arithmetic is found, and a misprint breaks it", async () => {
  const invoices = await learnInvoices();
  expect(invoices.identities.map(printIdentity).sort()).toEqual([
    "count × price = amount",
    "net + tax = total",
    "sum of amount = net",
  ]);
  const { text, items } = invoice(7);
  const broken = (text) =>
    brokenSums(invoices, new Extractor(invoices).extract({ id: "new", text })).map(({ identity, item }) => [
      identity.result,
      item,
    ]);
  expect(broken(text)).toEqual([]);
  expect(broken(text.replace(items[2][3], "77.00"))).toEqual([
    ["amount", 2],
    ["net", undefined],
  ]);
});

test("a count and a price that OCR has joined are parted by their product", async () => {
  const { text, items } = invoice(7);
  const joined = text.replace(new RegExp(`${items[0][1]} +${items[0][2]}`), (found) =>
    found.replace(/ +/, "").padStart(found.length),
  );
  expect([joined === text, itemsOf(await learnInvoices(), { text: joined })]).toEqual([false, items]);
});

test("rules and explain say how items are found", async () => {
  const invoices = await learnInvoices();
  const lines = describeItems(invoices, invoices.fields).join("\n");
  expect(lines).toMatch(/count: it is a count that, times a price, gives an amount/);
  expect(lines).toMatch(/Against: .*total/);
  expect(lines).not.toMatch(/balance|lacks a date/);
  const document = invoice(7);
  const extractor = new Extractor(invoices);
  const evidence = extractor
    .extract(document)
    .flatMap((value) =>
      value.item === undefined ? [] : extractor.steps.flatMap((step) => step.evidenceFor?.(document, value) ?? []),
    );
  const clauses = evidence.map(sayItemEvidence);
  expect(clauses).toContain('its heading is a usual one for "quantity"');
  expect(clauses.filter((clause) => !clause || /undefined|NaN/.test(clause))).toEqual([]);
});

test("a ledger without items has its sums too", async () => {
  const totals = [0, 1, 2].map((n) => ({ ...invoice(n), rows: [invoice(n).rows[0].slice(0, 3)] }));
  const model = await learnLedger(totals, "net,tax,total");
  expect([model.items, model.identities.map(printIdentity)]).toEqual([undefined, ["net + tax = total"]]);
});

test("a rule's value takes its place in the item of its row", async () => {
  const invoices = await learnInvoices();
  const rules = parseRules("always name: [Wool] felt");
  expect(itemsOf(invoices, invoice(7), { rules }).map(([name]) => name)).toEqual(["Steel hook", "Wool", "Jute twine"]);
});

/** Each date is printed once, each page repeats the header, and long details wrap. */
function statement(n, count) {
  const row = (date, details, out, paidIn, balance) =>
    `${date.padEnd(8)}${details.padEnd(22)}${out.padStart(9)}${paidIn.padStart(10)}${balance.padStart(11)}`;
  const header = row("Date", "Details", "Paid out", "Paid in", "Balance");
  let balance = 900_000 + 137 * n;
  const lines = [header, row("", "Brought forward", "", "", money(balance))];
  const items = Array.from({ length: count }, (_, at) => {
    if (at % 5 === 4)
      lines.push(row("", "Carried forward", "", "", money(balance)), `Page ${(at + 1) / 5}`, `\f${header}`);
    const change = (1 + ((at + n) % 3 === 0 ? 0 : -2)) * (1005 + 731 * at + 53 * n);
    balance += change;
    const date = `${String(1 + Math.floor(at / 2)).padStart(2, "0")}.0${1 + n}.`;
    const details =
      (at + n) % 4 === 1 ? ["Standing order to the", `${GOODS[at % 8].toLowerCase()} club`] : [GOODS[(at + n) % 8]];
    const figures = [change < 0 ? money(-change) : "", change > 0 ? money(change) : "", money(balance)];
    lines.push(
      row(at % 2 === 0 ? date : "", details[0], ...figures),
      ...details.slice(1).map((rest) => `        ${rest}`),
    );
    return [date, details.join(" "), ...figures];
  });
  return { id: `docs/${n}.txt`, text: lines.join("\n"), items, rows: items };
}

test("a statement runs over pages, with wrapped cells, dates printed once, and money told apart by its column", async () => {
  const model = await learnLedger([statement(0, 7), statement(1, 6)], "date,details,out,in,balance");
  expect(itemsOf(model, statement(2, 17))).toEqual(statement(2, 17).items);
  expect(
    new Checker(new Extractor(model))
      .check(statement(2, 17))
      .checks.filter(({ reasons }) => /empty/.test(reasons.join())),
  ).toEqual([]);
  expect(model.identities.map(printIdentity)).toEqual(["previous balance + in − out = balance"]);
});

test("a table too long to hold at once is read in parts, under the header at its top", async () => {
  const { text, items } = invoice(7);
  const lines = text.split("\n");
  const long = { text: [...lines.slice(0, 3), ...Array(1400).fill(lines.slice(3, 6)).flat()].join("\n") };
  expect(long.text.length).toBeGreaterThan(210_000);
  expect(itemsOf(await learnInvoices(), long)).toEqual(Array(1400).fill(items).flat());
});

const REGISTER = Array.from({ length: 12 }, (_, n) => [`1${n % 9}/03/2026`, GOODS[n % 8], String(3 + 7 * n)]);
const register = `Stock book\nTaken       Article         Left\n${REGISTER.map(([a, b, c]) => `${a}  ${b.padEnd(14)}  ${c}`).join("\n")}\nChecked by 2 clerks`;

test("one tagged row proposes the others, and keeps its place among them", () => {
  const from = register.indexOf(REGISTER[2][0]);
  const spans = REGISTER[2].map((text, at) => {
    const start = register.indexOf(at === 2 ? ` ${text}` : text, from) + Number(at === 2);
    return { start, end: start + text.length, label: ["day", "name", "left"][at], item: 0 };
  });
  const model = learn([{ id: "a", text: register, spans, partial: true }], [], { quick: true });
  expect(itemsOf(model, { text: register })).toEqual(REGISTER);
});

test("items in prose are found by patterns, and grouped", async () => {
  const order = (n) => {
    const items = [0, 1, 2].map((at) => [String(2 + n + at), GOODS[(n + at) % 8].toLowerCase()]);
    const text = `Please send ${items.map(([count, name]) => `${count} boxes of ${name}`).join(", and ")}. Thanks.`;
    return { id: `docs/${n}.txt`, text, items, rows: items };
  };
  const model = await learnLedger([0, 1, 2].map(order), "count,name");
  expect([model.items.table, itemsOf(model, order(4))]).toEqual([undefined, order(4).items]);
});

test("in a log, a line of another kind is no item, though it has a time too", async () => {
  const log = (n) => {
    const lines = Array.from({ length: 8 }, (_, at) => [
      `09:${10 + at}:${20 + n}`,
      GOODS[(n + at) % 8].slice(0, 3).toLowerCase(),
      `192.0.2.${3 + 9 * at + n}`,
    ]);
    const isItem = (_, at) => (at * at + n) % 3 !== 1;
    const text = lines
      .map(([time, user, ip], at) =>
        isItem(time, at) ? `${time} gate: wrong password for user=${user} from ${ip}` : `${time} gate: job ${at} done`,
      )
      .join("\n");
    return { id: `docs/${n}.txt`, text, rows: lines.filter(isItem) };
  };
  const model = await learnLedger([0, 1].map(log), "time,user,ip");
  expect(itemsOf(model, log(3))).toEqual(log(3).rows);
});

test("the first rows of a table give the rest, and items go through JSON Lines both ways", async () => {
  const folder = workspace({
    "book.txt": register,
    "first.csv": ["file,day,name,left", ...REGISTER.slice(0, 3).map((row) => `book.txt,${row}`)].join("\n"),
  });
  const [result] = fromJsonLines(await folder.output("extract book.txt -e first.csv --with-text --to jsonl"));
  expect(result.spans.map(({ item, text }) => [item, text])).toEqual(
    REGISTER.flatMap((row, item) => row.map((text) => [item, text])),
  );
  const again = workspace({ "book.txt": register.replace("Stock", "Old"), "tags.jsonl": JSON.stringify(result) });
  const rows = csvRows(await again.output("extract book.txt -e tags.jsonl --rows records"));
  expect(rows.slice(1).map((row) => row.slice(1, 4))).toEqual(REGISTER);
  const [, whole] = csvRows(await again.output("extract book.txt -e tags.jsonl"));
  expect(whole[2]).toBe(REGISTER.map(([, name]) => name).join(" | "));
});

test("inline tags in a table's rows are learned as items", async () => {
  const tag = (text) => text.replace(/^(\d\d\/\S+)(.* {2})(\d+)$/gm, "<day>$1</day>$2<left>$3</left>");
  const { documents } = await examplesOf({ "a.txt": tag(register) });
  expect(learn(documents, [], { quick: true }).items.table.columns.map(({ label }) => label)).toEqual(["day", "left"]);
});

test("a workbook has a sheet of documents and one of items, with typed cells, and goes back in as examples", async () => {
  const documents = [0, 1, 2, 5].map((n) => invoice(n));
  const folder = workspace({
    ...Object.fromEntries(documents.map(({ id, text }) => [id, text])),
    "model.json": formatModel(await learnInvoices()),
  });
  await folder.output("extract docs --model model.json -o out.xlsx");
  const [own, items] = await readExcelFile(readFileSync(folder.path("out.xlsx")));
  const { id, rows } = documents[3];
  expect([own.sheet, own.data[0], own.data[4].slice(0, 4)]).toEqual([
    "Documents",
    ["id", "net", "tax", "total", "check"],
    [id, ...rows[0].slice(0, 3).map(Number)],
  ]);
  expect([items.sheet, items.data.at(-1).slice(0, 5)]).toEqual([
    "Items",
    [id, rows.at(-1)[3], ...rows.at(-1).slice(4).map(Number)],
  ]);
  const again = await examplesOf({
    ...Object.fromEntries(documents.map(({ id, text }) => [id, text])),
    "out.xlsx": readFileSync(folder.path("out.xlsx")),
  });
  const { spans, text, fieldOrder } = again.documents[3];
  expect([again.warnings, fieldOrder.join()]).toEqual([[], HEADER]);
  expect(spans.filter(({ item }) => item === 3).map(({ start, end }) => text.slice(start, end))).toEqual(
    documents[3].items[3],
  );
});

test("evaluating counts an item as right only if all its cells are", async () => {
  const ledger = [4, 5].map((n) => invoice(n));
  const rows = ledger.flatMap(({ id, rows }) => rows.map((row) => [id, ...row].join()));
  rows[0] = rows[0].replace("Tin cup", "Tin");
  const { documents } = await examplesOf({
    ...Object.fromEntries(ledger.map(({ id, text }) => [id, text])),
    "rows.csv": [`file,${HEADER}`, ...rows].join("\n"),
  });
  expect(scoreModel(new Extractor(await learnInvoices()), documents).items).toMatchObject({
    tagged: 7,
    found: 7,
    right: 6,
  });
});

test("of two likely totals, the one that keeps the arithmetic is taken", () => {
  const text = "10.00 2.00 13.00 12.00";
  const weighed = [
    ["net", 0, 0.9],
    ["tax", 6, 0.9],
    ["total", 11, 0.6],
    ["total", 17, 0.3],
  ].map(([label, start, probability]) => {
    const end = `${text} `.indexOf(" ", start);
    return { label, start, end, text: text.slice(start, end), probability, confidence: probability };
  });
  const terms = ["net", "tax"].map((field) => ({ field, sign: 1, optional: false }));
  const step = sumsStep(
    { identities: [{ kind: "fields", result: "total", terms, held: 5, tested: 5 }] },
    { earlier: [{ weigh: () => weighed }] },
  );
  expect(step.apply({ id: "a", text }, weighed.slice(0, 3)).map((value) => value.text)).toEqual([
    "10.00",
    "2.00",
    "12.00",
  ]);
});
