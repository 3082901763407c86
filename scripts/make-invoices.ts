// Writes examples/invoices and its right answers: `npx tsx scripts/make-invoices.ts`. Every firm in it is invented.
import { mkdirSync, writeFileSync } from "node:fs";
import Papa from "papaparse";
import sharp from "sharp";
import { renderPage } from "../src/formats/pages/picture.js";

const COUNT = 16;
const IN_LEDGER = 6;
const SCANNED = 11;
const [WIDTH, HEIGHT] = [595, 842];

interface Invoice {
  readonly vendor: string;
  readonly number: string;
  readonly date: Date;
  readonly due: Date;
  readonly items: readonly { description: string; quantity: number; price: number; amount: number }[];
  /** In pence, like the prices. */
  readonly net: number;
  readonly tax: number;
  readonly total: number;
}

/** The drawing of one page, with y counted from its top. */
class Sheet {
  content = "";

  text(x: number, y: number, text: string, size = 10, font = "Sans"): void {
    this.content += `BT /${font} ${size} Tf ${x.toFixed(1)} ${HEIGHT - y} Td (${text.replace(/[()]/g, "\\$&")}) Tj ET\n`;
  }

  /** Ends at `x`: exactly for figures, whose widths are known, and nearly for words. */
  right(x: number, y: number, text: string, font = "Sans"): void {
    const [wide, narrow] = font.startsWith("Serif") ? [5, 2.5] : font === "Mono" ? [6, 6] : [5.56, 2.78];
    const width = [...text].reduce((sum, letter) => sum + (/[.,ilt ]/.test(letter) ? narrow : wide), 0);
    this.text(x - width, y, text, 10, font);
  }

  lines(x: number, y: number, texts: readonly string[], font = "Sans"): void {
    for (const [line, text] of texts.entries()) this.text(x, y + 14 * line, text, 10, font);
  }

  band(y: number, height: number, colour: string): void {
    this.content += `${colour} rg 50 ${HEIGHT - y - height} 495 ${height} re f 0 g\n`;
  }

  /** A table's first `x` is the left edge of its words, and the others are the right edges of its figures. */
  table(
    y: number,
    xs: readonly number[],
    rows: readonly (readonly string[])[],
    font: string,
    headFont: string,
  ): number {
    rows.forEach(([words, ...figures], row) => {
      this.text(xs[0]!, y + 20 * row, words!, 10, row === 0 ? headFont : font);
      for (const [column, figure] of figures.entries())
        this.right(xs[column + 1]!, y + 20 * row, figure, row === 0 ? headFont : font);
    });
    return y + 20 * rows.length;
  }
}

const BUYER = ["Fennimore Canteen Ltd", "8 Tallow Yard", "Harrowmere HM4 2QD"];
const figure = (pence: number): string => (pence / 100).toLocaleString("en-GB", { minimumFractionDigits: 2 });
const pounds = (pence: number): string => `£${figure(pence)}`;
const day = (date: Date, options: Intl.DateTimeFormatOptions): string =>
  date.toLocaleDateString("en-GB", { ...options, timeZone: "UTC" });
const cells = ({ items }: Invoice, money: typeof figure): string[][] =>
  items.map(({ description, quantity, price, amount }) => [description, `${quantity}`, money(price), money(amount)]);

const VENDORS: readonly {
  readonly name: string;
  readonly number: (serial: number) => string;
  readonly goods: Readonly<Record<string, number>>;
  readonly draw: (sheet: Sheet, invoice: Invoice) => void;
}[] = [
  {
    name: "Alder & Finch Ltd",
    number: (serial) => `AF-${20410 + 37 * serial}`,
    goods: {
      "Linen napkins, white": 185,
      "Cotton apron": 1240,
      "Oven gloves": 675,
      "Tea towels, striped": 320,
      "Table runner": 1490,
      "Bread basket liner": 415,
    },
    draw(sheet, invoice) {
      sheet.text(50, 70, invoice.vendor, 20, "Bold");
      sheet.lines(50, 92, ["14 Weavers Row", "Ostlebury OB1 7TN", "VAT no. GB 402 1187 63"]);
      sheet.text(400, 70, "INVOICE", 16, "Bold");
      const dates = [invoice.date, invoice.due].map((date) => day(date, { dateStyle: "long" }));
      sheet.lines(360, 160, ["Invoice no:", "Date:", "Due:"]);
      sheet.lines(435, 160, [invoice.number, ...dates]);
      sheet.lines(50, 220, ["Bill to", ...BUYER]);
      sheet.band(306, 20, "0.87 0.92 0.88");
      const rows = [["Description", "Qty", "Unit price", "Amount"], ...cells(invoice, pounds)];
      const y = sheet.table(320, [56, 350, 445, 539], rows, "Sans", "Bold");
      const totals = [
        ["Subtotal", pounds(invoice.net)],
        ["VAT at 20%", pounds(invoice.tax)],
        ["Total due", pounds(invoice.total)],
      ];
      sheet.table(y + 16, [380, 539], totals, "Sans", "Sans");
      sheet.text(50, 760, "Please pay within 30 days, quoting the invoice number.", 9);
    },
  },
  {
    name: "Brackwater Coffee Roasters",
    number: (serial) => `26/${String(118 + 23 * serial).padStart(4, "0")}`,
    goods: {
      "House espresso beans": 1860,
      "Decaf filter blend": 2125,
      "Paper filters": 395,
      "Machine cleaning powder": 1150,
      "Drinking chocolate": 980,
      "Grinder service": 6500,
    },
    draw(sheet, invoice) {
      sheet.text(175, 70, invoice.vendor, 20, "SerifBold");
      sheet.text(170, 90, "The Old Maltings, Quay Lane, Brackwater BW9 3LE", 11, "Serif");
      sheet.band(104, 1, "0.4 0.25 0.1");
      sheet.lines(50, 140, ["Customer", ...BUYER], "Serif");
      const dates = [invoice.date, invoice.due].map((date) => day(date, { dateStyle: "medium" }));
      const head = [
        ["Invoice number", "Invoice date", "Pay by"],
        [invoice.number, ...dates],
      ];
      for (const [column, x] of [50, 220, 390].entries()) {
        sheet.text(x, 230, head[0]![column]!, 10, "SerifBold");
        sheet.text(x, 245, head[1]![column]!, 10, "Serif");
      }
      const rows = [["Item", "Quantity", "Price", "Line total"], ...cells(invoice, figure)];
      const y = sheet.table(300, [50, 330, 430, 545], rows, "Serif", "SerifBold");
      sheet.band(y - 8, 0.5, "0 0 0");
      const totals = [
        ["Net amount", figure(invoice.net)],
        ["VAT", figure(invoice.tax)],
        ["Total (GBP)", figure(invoice.total)],
      ];
      sheet.table(y + 12, [390, 545], totals, "Serif", "Serif");
      sheet.text(50, 770, "Thank you for your order. Questions: 01632 960 418", 9, "Serif");
    },
  },
  {
    name: "Corvane Kitchen Supply",
    number: (serial) => `CK${773105 + 412 * serial}`,
    goods: {
      "Stock pot, steel": 8450,
      "Chopping board": 1375,
      "Paring knife": 890,
      "Baking tray": 1120,
      Ladle: 540,
      "Probe thermometer": 2395,
    },
    draw(sheet, invoice) {
      sheet.band(44, 40, "0.85 0.89 0.96");
      sheet.text(60, 70, invoice.vendor, 18, "Bold");
      sheet.text(60, 104, "Unit 5, Foundry Park, Caldmoor CM12 8RS", 10);
      sheet.text(50, 150, `Tax invoice ${invoice.number}`, 13, "Bold");
      sheet.lines(50, 170, [
        `Issued ${day(invoice.date, { dateStyle: "long" })}`,
        `Your order: PO-${invoice.date.getUTCDate() + 540}`,
      ]);
      sheet.lines(50, 222, ["Sold to", ...BUYER]);
      const rows = [["Product", "Units", "Each", "Value"], ...cells(invoice, figure)];
      sheet.band(316, 0.8, "0.2 0.3 0.6");
      const y = sheet.table(310, [50, 340, 440, 545], rows, "Sans", "Bold");
      const totals = [
        ["Goods total", figure(invoice.net)],
        ["VAT 20%", figure(invoice.tax)],
        ["Amount payable", pounds(invoice.total)],
      ];
      sheet.table(y + 20, [360, 545], totals, "Sans", "Sans");
      sheet.text(50, y + 120, `Payment is due by ${day(invoice.due, { dateStyle: "long" })}.`);
    },
  },
  {
    name: "Dunmarrow Farm Dairy",
    number: (serial) => `${5081 + 19 * serial}`,
    goods: {
      "Crate hire": 250,
      "Ice cream, vanilla": 1420,
      "Ice cream, damson": 1585,
      "Sorbet, lemon": 1260,
      "Chilled delivery": 900,
      "Wafer cones": 745,
    },
    draw(sheet, invoice) {
      sheet.lines(50, 70, [invoice.vendor, "Dunmarrow, near Ostlebury OB7 1AA", "Tel 01632 960 772"], "Mono");
      sheet.lines(
        50,
        140,
        [`INVOICE No. ${invoice.number}`, `Date: ${invoice.date.toISOString().slice(0, 10)}`, "Terms: 14 days"],
        "Mono",
      );
      sheet.lines(50, 204, [`To: ${BUYER[0]}`, BUYER.slice(1).join(", ")], "Mono");
      const rows = [["GOODS", "QTY", "RATE", "AMOUNT"], ...cells(invoice, figure)];
      const y = sheet.table(270, [50, 320, 410, 510], rows, "Mono", "Mono");
      const totals = [
        ["NET", figure(invoice.net)],
        ["VAT", figure(invoice.tax)],
        ["TOTAL", figure(invoice.total)],
      ];
      sheet.table(y + 14, [370, 510], totals, "Mono", "Mono");
    },
  },
];

/** One page. `picture` is a JPEG that the content may draw as /Scan. */
function pdfOf(content: string, picture?: { data: Buffer; width: number; height: number }): Buffer {
  const faces = {
    Sans: "Helvetica",
    Bold: "Helvetica-Bold",
    Serif: "Times-Roman",
    SerifBold: "Times-Bold",
    Mono: "Courier",
  };
  const fonts = Object.entries(faces).map(
    ([name, face]) => `/${name}<</Type/Font/Subtype/Type1/BaseFont/${face}/Encoding/WinAnsiEncoding>>`,
  );
  const stream = (entries: string, data: string): string =>
    `<<${entries}/Length ${data.length}>>\nstream\n${data}\nendstream`;
  const resources = picture ? "/XObject<</Scan 5 0 R>>" : `/Font<<${fonts.join("")}>>`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${WIDTH} ${HEIGHT}]/Contents 4 0 R/Resources<<${resources}>>>>`,
    stream("", content),
  ];
  if (picture) {
    const entries = `/Subtype/Image/Width ${picture.width}/Height ${picture.height}/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode`;
    objects.push(stream(entries, picture.data.toString("latin1")));
  }
  let file = "%PDF-1.4\n%\xff\xff\xff\xff\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${file}${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`,
    "latin1",
  );
}

/** The page as an office scanner gives it: grey, soft and a little askew, with no text. */
async function scanned(pdf: Buffer): Promise<Buffer> {
  const page = await renderPage(pdf, "scan", { page: 1, width: 1400, turn: 1.3 });
  const { data, info } = await sharp(page)
    .toColourspace("b-w")
    .blur(0.6)
    .linear(0.85, 22)
    .jpeg({ quality: 50 })
    .toBuffer({ resolveWithObject: true });
  return pdfOf(`${WIDTH} 0 0 ${HEIGHT} 0 0 cm /Scan Do`, { data, ...info });
}

let seed = 7;
function below(limit: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

const rows: Record<string, string | number>[] = [];
mkdirSync("examples/invoices/pdf", { recursive: true });
for (let serial = 1; serial <= COUNT; serial++) {
  const vendor = VENDORS[(serial - 1) % VENDORS.length]!;
  const goods = Object.entries(vendor.goods);
  const items = Array.from({ length: 2 + below(3) }, () => {
    const [description, price] = goods.splice(below(goods.length), 1)[0]!;
    const quantity = 1 + below(price > 5000 ? 3 : 24);
    return { description, quantity, price, amount: quantity * price };
  });
  const net = items.reduce((sum, { amount }) => sum + amount, 0);
  const tax = Math.round(net / 5);
  const date = new Date(Date.UTC(2026, 0, 6 * serial + below(5)));
  const due = new Date(date.getTime() + 30 * 86_400_000);
  const invoice = { vendor: vendor.name, number: vendor.number(serial), date, due, items, net, tax, total: net + tax };
  const sheet = new Sheet();
  vendor.draw(sheet, invoice);
  const file = `${String(serial).padStart(2, "0")}${serial === SCANNED ? "-scan" : ""}.pdf`;
  const pdf = pdfOf(sheet.content);
  writeFileSync(`examples/invoices/pdf/${file}`, serial === SCANNED ? await scanned(pdf) : pdf);
  const plain = (pence: number): string => (pence / 100).toFixed(2);
  const own = {
    file,
    vendor: vendor.name,
    invoice: invoice.number,
    date: date.toISOString().slice(0, 10),
    net: plain(net),
    tax: plain(tax),
    total: plain(net + tax),
  };
  for (const item of items) rows.push({ ...own, ...item, price: plain(item.price), amount: plain(item.amount) });
  if (serial === IN_LEDGER) writeFileSync("examples/invoices/ledger.csv", `${Papa.unparse(rows, { newline: "\n" })}\n`);
}
writeFileSync("test/fixtures/invoice-answers.csv", `${Papa.unparse(rows, { newline: "\n" })}\n`);
