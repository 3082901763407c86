import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readHtml } from "../../src/formats/documents/html.js";
import { fuzzing } from "../support/fuzz.js";
import { workbookOf, zipOf } from "./binary-files.js";
import { documentsOf } from "./support.js";

describe("mail", () => {
  const part = (type: string, content: string | Uint8Array, headers = "") =>
    `Content-Type: ${type}\nContent-Transfer-Encoding: base64\n${headers}\n${Buffer.from(content).toString("base64")}\n`;
  const file = (name: string, type: string, content: string | Uint8Array) =>
    part(type, content, `Content-Disposition: attachment; filename="${name}"\n`);
  const multi = (kind: string, ...parts: string[]) =>
    `Content-Type: multipart/${kind}; boundary=${kind}\n\n${parts.map((inner) => `--${kind}\n${inner}`).join("")}--${kind}--\n`;
  const read = async (mail: string | Uint8Array) => (await documentsOf({ "a.eml": mail }))[0];
  const [plain, html] = [(text: string) => part("text/plain", text), (text: string) => part("text/html", `<p>${text}`)];

  test.each([
    ["HTML beside a plain footer", multi("mixed", html("Berth 4"), plain("Footer")), "Berth 4\n\nFooter"],
    ["two versions of its body", multi("alternative", plain("Berth *4*"), html("Berth 4")), "Berth *4*"],
    [
      "a plain version that says nothing",
      multi("alternative", plain("See HTML"), html("Your berth is number 4")),
      "Your berth is number 4",
    ],
    [
      "a plain version that is only a long footer",
      multi("alternative", plain("Best seen as HTML. We accept no liability. ".repeat(20)), html("Berth 41")),
      "Berth 41",
    ],
    [
      "a file within its HTML version",
      multi("alternative", plain("Hello"), multi("mixed", html("Hello"), file("a.txt", "text/plain", "4"))),
      "Hello\n\nAttachment: a.txt\n4",
    ],
    [
      "a forwarded mail, dated in words",
      multi(
        "mixed",
        `Content-Type: message/rfc822\nContent-Disposition: inline\n\nDate: mardi 3 mars\n${html("Berth 4")}`,
      ),
      "Attachment: without a name\nDate: mardi 3 mars\n\nBerth 4",
    ],
    [
      "a digest",
      multi("digest", "\nSubject: =?utf-8?q?Caf=C3=A9?=\n\nOpen\n"),
      "Attachment: without a name\nSubject: Café\n\nOpen",
    ],
    [
      "a file in its own character set",
      file("a.txt", "text/plain; charset=windows-1251", Buffer.from([0xc4, 0xe0])),
      "Attachment: a.txt\nДа",
    ],
    [
      "a CSV that is called Excel",
      file("a.csv", "application/vnd.ms-excel", Buffer.from("fee,£4", "latin1")),
      "Attachment: a.csv\nfee,£4",
    ],
    [
      "a workbook",
      file("a.xlsx", "application/octet-stream", workbookOf({ A1: "Fee", B2: "4" })),
      "Attachment: a.xlsx\nFee\n\t4",
    ],
    [
      "a zip",
      file("a.zip", "application/zip", zipOf({ "in/": "", "in/b.html": "<b>4</b>" })),
      "Attachment: a.zip/in/b.html\n4",
    ],
    [
      "a signature and a logo",
      multi(
        "signed",
        multi("related", html("Hi"), part("image/png", Buffer.alloc(9))),
        part("application/pgp-signature", "x"),
      ),
      "Hi",
    ],
    ["an empty first line", "\r\nSubject: Fees\n\nBerth 4\n", "Subject: Fees\n\nBerth 4"],
    [
      "no empty line before its body",
      "Subject: Fees\nBerth 4 at 9:30\nis free\n",
      "Subject: Fees\nBerth 4 at 9:30\nis free",
    ],
    ["flowed lines", part("text/plain; format=flowed", "Berth \r\n4"), "Berth 4"],
    ["no boundary where one is promised", "Content-Type: multipart/mixed; boundary=b\n\nBerth 4\n", "Berth 4"],
    [
      "names in quotation marks",
      'To: "Brenn, Ila" <ila@example.org>, <zoe@example.org>\nSubject: Café\n\n',
      "To: Brenn, Ila <ila@example.org>, zoe@example.org\nSubject: Café",
    ],
  ])("with %s is read whole", async (_, mail, text) => {
    expect(await read(mail)).toEqual({ id: "a.eml", text: `${text}\n` });
  });

  test.each([
    [file("a.doc", "application/msword", Buffer.from([0xd0, 0xcf, 0x11, 0xe0])), /^Attachment a\.doc: .*\.docx/],
    [file("winmail.dat", "application/ms-tnef", Buffer.from([0x78, 0x9f, 0x3e])), /^Attachment winmail\.dat: /],
    [file("a.zip", "application/zip", zipOf({ "b.xls": "\0\0\0\0" })), /^Attachment a\.zip\/b\.xls: .*\.xlsx/],
    [multi("mixed", plain("My receipt"), part("image/heic", Buffer.alloc(9), "Content-ID: <a>\n")), /^Attachment /],
    [part("application/x-pkcs7-mime", "x"), /encrypted/],
    [multi("encrypted", part("application/pgp-encrypted", "Version: 1")), /encrypted/],
  ])("says what it could not read: %#", async (mail, problem) => {
    expect((await read(mail)).problem).toMatch(problem);
  });
});

describe("HTML", () => {
  test.each([
    ["<head><title>Fees</title><p>Berth 4", "Berth 4"],
    ["Before<body>in</body> after", "Beforein after"],
    ["€8<sup>50</sup> on the 3<sup>rd</sup>, 90<sup><a>b</a></sup>", "€8⁵⁰ on the 3rd, 90ᵇ"],
    ['8<span style="vertical-align: super">50</span>, 101<sub>2</sub>', "8⁵⁰, 101₂"],
    ['€<span class="whole">8</span><span class="part">50</span> or 9<small>90</small>', "€8⁵⁰ or 9⁹⁰"],
    ['<span class="a">20</span><span class="a" lang="de">26</span> <b>1</b>25', "2026 125"],
    [
      '<a style="display:block">12</a><a style="display:table-cell">3</a><a style="display:table-cell">4</a>',
      "12\n3 4",
    ],
    ["4&#8203;50 or 6&zwnj;20", "450 or 620"],
    ["<svg><title>Icon</title><text>Berth</text><text>4</text></svg>", "Berth\n4"],
    ['<head><title/><script src="a.js"/></head><body style="display:none">Berth 4', "Berth 4"],
    ['<div style="display: flex"><b>12</b><b>345</b></div>', "12 345"],
    ["<ol reversed><li>Oak<li>Ash</ol>", "2. Oak\n1. Ash"],
    ["<del>12</del><ins>9</ins>", "12 9"],
    ['a<i style="color:red; DISPLAY : none">b</i><i style="visibility:hidden">c</i>', "a"],
    [
      "<input type=checkbox checked>Oak<input type=radio>Ash<input value=4><input type=password value=x>",
      "☒ Oak ☐ Ash 4",
    ],
    ["Wood:<select><option>Oak<option selected>Ash</select>", "Wood: Ash"],
    ["<ol start=3 type=a><li>Oak<li value=7><p>Ash</ol>", "c. Oak\ng. Ash"],
    [
      "<table><tr><td rowspan=2>A<td>Oak<br>peg<td><tr><td><td>2<tr><td colspan=2>Total<td>9</table>",
      "A\tOak peg\t\n\t\t2\nTotal\t\t9",
    ],
    ["<table><tr><td>Ila<br>Elsby<td>Zoë<br>Tarnwick</table>", "Ila\nElsby\nZoë\nTarnwick"],
    ["<table><tr><td>Menu<td><table><tr><td><td>2<tr><td>a<td>3</table></table>", "Menu\n\t2\na\t3"],
    ["a<pre>b  c\n d</pre>", "a\nb  c\n d"],
  ])("%s reads as a browser shows it", (html, text) => {
    expect(readHtml(html, "a")).toEqual({ id: "a", text: `${text}\n` });
  });

  test("a page that only a script would fill is reported", () => {
    expect(readHtml("<div id=app></div><script src=a.js></script>", "a").problem).toMatch(/no text of its own/);
  });

  test("no nesting of visible elements loses a word", () => {
    const tags = "html head body table tr td th caption tbody ol li p div pre b form".split(" ");
    const piece = fc.constantFrom(" word ", ...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`]));
    const count = (text: string) => text.split("word").length;
    fc.assert(
      fc.property(fc.array(fc.oneof(piece, fc.constant(" word ")), { size: "medium" }), (pieces) => {
        expect(count(readHtml(pieces.join(""), "a").text)).toBe(count(pieces.join("")));
      }),
      fuzzing(),
    );
  });
});
