import { expect, test } from "vitest";
import { fromJsonLines, toJsonLines, workspace } from "../support/workspace.js";

const numbered = (folder, texts) => Object.fromEntries(texts.map((text, n) => [`${folder}/${n}.txt`, text]));
const valuesIn = (output) =>
  fromJsonLines(output).map(({ spans }) => spans.map(({ label, text }) => `${label}=${text}`));

/** The values of each new text, learned in one go from inline-tagged examples. */
async function extracted(examples, texts, options = "") {
  const w = workspace({ ...numbered("tagged", examples), ...numbered("new", texts) });
  return valuesIn(await w.output(`extract new --examples tagged --to jsonl ${options}`.trim()));
}

const RENTS = [
  "Rent $<rent>1,200</rent>/mo, view at <hour>2</hour>pm.",
  "Rent $<rent>950</rent>/mo, view at <hour>11</hour>am.",
];

test.each([
  ["a value inside a word", RENTS, "Rent $2,075/mo, view at 4pm.", ["rent=2,075", "hour=4"]],
  [
    "Japanese",
    ["会議は<city>青波</city>市で開きます。", "会議は<city>月見原</city>市で開きます。"],
    "会議は星川市で開きます。",
    ["city=星川"],
  ],
  [
    "Chinese",
    ["联系人：<name>林小舟</name>，电话见下。", "联系人：<name>何雨</name>，电话见下。"],
    "联系人：周青禾，电话见下。",
    ["name=周青禾"],
  ],
  [
    "nested fields",
    [
      "Venue: <venue><city>Tarnwick</city> Corn Exchange</venue>.",
      "Venue: <venue><city>Elsby</city> Corn Exchange</venue>.",
    ],
    "Venue: Morlow Corn Exchange.",
    ["venue=Morlow Corn Exchange", "city=Morlow"],
  ],
  [
    "two fields on the same words",
    ["By <author><signer>Ila Brenn</signer></author>.", "By <author><signer>Una Drell</signer></author>."],
    "By Oro Vask.",
    ["author=Oro Vask", "signer=Oro Vask"],
  ],
  [
    "a value across lines",
    [
      "Ship to: <address>4 Quill Lane\nTarnwick</address>\n\nTotal: 12",
      "Ship to: <address>9 Fen Road, Elsby</address>\n\nTotal: 30",
    ],
    "Ship to: 71 Larch Way\nUnit 2\nMorlow\n\nTotal: 8",
    ["address=71 Larch Way\nUnit 2\nMorlow"],
  ],
  [
    "one example of a form",
    [
      "Invoice no: <number>K-204</number>\nClerk: Pim Sutter\nCustomer: <customer>Ila Brenn</customer>\nTotal: <total>12.50</total>",
    ],
    "Invoice no: TR-88\nClerk: Una Drell\nCustomer: Oro van Vask\nTotal: 1,307.00",
    ["number=TR-88", "customer=Oro van Vask", "total=1,307.00"],
  ],
  [
    "one example of a log line",
    ["12:01:07 WARN disk=<disk>sda</disk> used=<used>91</used>% host=<host>ash-1</host> done"],
    "09:44:30 INFO disk=nvme0 used=7% host=birch-22 done",
    ["disk=nvme0", "used=7", "host=birch-22"],
  ],
  [
    "three examples of a sentence",
    [
      "<who>Ila</who> moved to <where>Elsby</where> last year.",
      "<who>Oro Vask</who> moved to <where>Port Sal</where> in May.",
      "Then <who>Pim</who> moved to <where>Morlow</where>.",
    ],
    "Una Drell moved to Tarnwick for work.",
    ["who=Una Drell", "where=Tarnwick"],
  ],
])("%s", async (_, examples, text, wanted) => {
  const w = workspace({ ...numbered("tagged", examples), "new.txt": text });
  expect(valuesIn(await w.output("extract new.txt --examples tagged --to jsonl"))).toEqual([wanted]);
  await w.output("learn --examples tagged -o model.json");
  expect(valuesIn(await w.output("extract new.txt --model model.json --to jsonl"))).toEqual([wanted]);
});

test("a document without the values gets none", async () => {
  expect(await extracted(RENTS, ["Rent $2,075/mo, view at 4pm.", "The office is closed on Friday."])).toEqual([
    ["rent=2,075", "hour=4"],
    [],
  ]);
});

const PARTLY = {
  id: "A",
  text: "Guest: Ila Brenn\nGuest: Oro Vask\nGuest: Pim Sutter",
  spans: [{ start: 7, end: 16, label: "guest" }],
  partial: true,
};
const WHOLLY = { id: "B", text: "Guest: Una Drell", spans: [{ start: 7, end: 16, label: "guest" }] };

test.each([
  ["beside a fully tagged one", [PARTLY, WHOLLY]],
  ["alone", [PARTLY]],
])("the untagged names of a partly tagged document don't count against the pattern, %s", async (_, examples) => {
  const documents = [
    { id: "A", text: PARTLY.text },
    { id: "new", text: "Guest: Teo Marn" },
  ];
  const w = workspace({ "tags.jsonl": toJsonLines(examples), "docs.jsonl": toJsonLines(documents) });
  expect(valuesIn(await w.output("extract docs.jsonl --examples tags.jsonl --to jsonl"))).toEqual([
    ["guest=Ila Brenn", "guest=Oro Vask", "guest=Pim Sutter"],
    ["guest=Teo Marn"],
  ]);
});

test("a rejection in one document holds for the same words in the next", async () => {
  const named = ["Una Drell", "Ila Brenn", "Oro Vask"].map((name) => ({
    id: name,
    text: `Guest: ${name}`,
    spans: [{ start: 7, end: 7 + name.length, label: "guest" }],
  }));
  const rejections = [1, 2].map((n) => ({
    id: `r${n}`,
    text: "Guest: Not Known",
    spans: [],
    partial: true,
    rejected: [{ start: 7, end: 16, label: "guest" }],
  }));
  const w = workspace({
    "tags.jsonl": toJsonLines([...named, ...rejections]),
    ...numbered("new", ["Guest: Not Known", "Guest: Teo Marn"]),
  });
  expect(valuesIn(await w.output("extract new --examples tags.jsonl --to jsonl"))).toEqual([[], ["guest=Teo Marn"]]);
});

test("the model and the table are the same bytes in any file order, folder, locale and time zone", async () => {
  const lines = Array.from(
    { length: 20 },
    (_, n) => `Rent $${n % 3 ? `1,${100 + 37 * n}` : 400 + n}/mo, view at ${1 + (n % 11)}pm.`,
  );
  const files = Object.entries({ ...numbered("tagged", RENTS), ...numbered("new", lines) });
  const run = async (order, env) => {
    const w = workspace(Object.fromEntries(order));
    await w.output("learn new --examples tagged -o model.json", { env });
    const table = await w.output("extract new --model model.json --rows values", { env });
    expect(await w.output("extract new --examples tagged --rows values", { env })).toBe(table);
    return [w.read("model.json"), table];
  };
  const first = await run(files, {});
  expect(first[1]).toContain("1,137");
  expect(await run(files.toReversed(), { LC_ALL: "tr_TR.UTF-8", TZ: "Asia/Tokyo" })).toEqual(first);
});

test("a word list tells values from other words in the same place", async () => {
  const w = workspace({
    "alloys.txt": "vorlite\nkessium\ndravon steel\nmurrite\nzelbane\n",
    ...numbered("tagged", [
      "got <alloy>vorlite</alloy> and pelkin",
      "got tosher and <alloy>kessium</alloy>",
      "got <alloy>dravon steel</alloy> and brindel",
    ]),
    ...numbered("new", ["got hobbin and zelbane", "got murrite and sarnet"]),
  });
  const output = await w.output("extract new --examples tagged --word-list alloys=alloys.txt --to jsonl");
  expect(valuesIn(output)).toEqual([["alloy=zelbane"], ["alloy=murrite"]]);
});

test("a pile in which most documents have no value gives values only where they are", async () => {
  const names = ["Ila Brenn", "Oro Vask", "Pim Sutter", "Una Drell", "Teo Marn", "Cy Holt", "Di Lomax", "Ed Orme"];
  const shift = (n, who) => `Shift ${n}\nOn call: ${who}\nAsk ${["Al Noor", "Bo Fenn"][n % 2]} for keys.\nThanks`;
  const examples = [...names.slice(0, 4), "Ada Quill"].map((name, n) => shift(n, `<who>${name}</who>`));
  const wanted = names.slice(4).map((name, n) => shift(n, name));
  const others = ["Flo Pask", "Gil Rudd", "Hal Senn", "Ivy Tace", "Jo Umber", "Kit Wray"].flatMap((name) =>
    ["left", "phoned", "is away", "wrote", "came"].map((what) => `Note\nToday ${name} ${what}.\nThanks`),
  );
  const found = await extracted(examples, [...wanted, ...others]);
  expect(found.flat().sort()).toEqual(
    names
      .slice(4)
      .map((name) => `who=${name}`)
      .sort(),
  );
});

test("two tagged lines of a log give nothing for its other kinds of line", async () => {
  const users = ["pim", "u.drell", "teo", "root", "cy"];
  const signIns = users.flatMap((user, n) => [
    `10:0${n}:11 sign-in by ${user} from 192.0.2.${n}`,
    `11:0${n}:15 sign-in by ${user} from 203.0.113.4${n}`,
  ]);
  const others = users.flatMap((_, n) => [
    `10:1${n}:02 cache flushed in 1${n} ms`,
    `10:2${n}:09 disk at 7${n} percent`,
  ]);
  const examples = [
    "09:14:02 sign-in by <user>ila</user> from <ip>192.0.2.17</ip>",
    "09:14:40 wrong password for <user>o.vask</user> from <ip>198.51.100.4</ip>, try 2",
  ];
  const found = await extracted(examples, [...signIns, ...others]);
  expect(found.map((values) => values.length).sort()).toEqual([...others.map(() => 0), ...signIns.map(() => 2)]);
});

test("a short list of patterns keeps to its limit and still finds the values", async () => {
  const w = workspace({
    ...numbered("tagged", RENTS),
    ...numbered("new", ["Rent $2,075/mo, view at 4pm.", "Rent $80/mo, view at 9am."]),
  });
  await w.output("learn new --examples tagged --max-patterns 6 -o model.json");
  const labels = fromJsonLines(await w.output("rules model.json --json")).map(({ label }) => label);
  expect(new Set(labels)).toEqual(new Set(["rent", "hour"]));
  for (const field of ["rent", "hour"]) expect(labels.filter((label) => label === field).length).toBeLessThanOrEqual(6);
  expect(valuesIn(await w.output("extract new --model model.json --to jsonl"))).toEqual([
    ["rent=2,075", "hour=4"],
    ["rent=80", "hour=9"],
  ]);
});

test("a short list finds a long value whose evidence is all at its end", async () => {
  const lineAt = (n) => [
    `Mar ${10 + (n % 9)} 0${n % 10}:${10 + n}:${59 - n}`,
    ` gate[${100 + 7 * n}]: opened ${n} times`,
  ];
  const lines = Array.from({ length: 45 }, (_, n) => lineAt(n));
  const examples = lines.slice(0, 10).map(([time, rest]) => `<time>${time}</time>${rest}`);
  const found = await extracted(
    examples,
    lines.slice(10).map((line) => line.join("")),
    "--max-patterns 25",
  );
  expect(found.flat().sort()).toEqual(
    lines
      .slice(10)
      .map(([time]) => `time=${time}`)
      .sort(),
  );
});

test("suggestions cover each common form, and pass over copies, oddities and what is tagged", async () => {
  const form = (id, make) => Array.from({ length: 6 }, (_, n) => ({ id: `${id}${n}`, text: make(10 + n) }));
  const documents = [
    ...form("rent", (n) => `Rent $${n}/mo, view at 2pm.`),
    ...form("lease", (n) => `Lease offered for ${n} pounds weekly; visits from noon`),
    ...form("room", (n) => `ROOM TO LET\nPRICE = ${n}\nCALL FIRST`),
    { id: "odd", text: Array.from({ length: 200 }, (_, n) => `q${"xyzw"[n % 4].repeat(1 + n)}`).join(" ") },
  ];
  const w = workspace({ "docs.jsonl": toJsonLines(documents), ...numbered("tagged", RENTS) });
  const forms = async (call) => (await w.output(call)).replace(/\d/g, "").trim().split("\n").sort();
  expect(await forms("suggest docs.jsonl -n 3")).toEqual(["lease", "rent", "room"]);
  expect(await forms("suggest docs.jsonl --examples tagged -n 2")).toEqual(["lease", "room"]);
});

test("from one example, a line with another caption gives no value", async () => {
  const w = workspace({ "tagged.txt": "Guest: <guest>Una Drell</guest>", "new.txt": "Guest: Teo Marn\nHost: none" });
  await w.output("learn tagged.txt --examples tagged.txt -o m.json");
  expect(valuesIn(await w.output("extract new.txt --model m.json --to jsonl"))).toEqual([["guest=Teo Marn"]]);
});

test("an example's tags and rejections win under any id, also for a field that only a rule has", async () => {
  const text = "Guest: Una Drell\nGuest: To Be Named\nRoom: 4";
  const example = {
    id: "old/a.txt",
    text,
    spans: [{ start: 7, end: 16, label: "guest" }],
    rejected: [{ start: 42, end: 43, label: "room" }],
  };
  const w = workspace({
    "tags.jsonl": toJsonLines([example]),
    "moved/a.txt": text,
    "moved/b.txt": "Room: 7",
    "my.rules": "always room: Room: [<num>]\nalways guest: [To Be Named]",
  });
  const [a, b] = valuesIn(await w.output("extract moved --examples tags.jsonl --rules my.rules --to jsonl"));
  expect(a).toEqual(["guest=Una Drell"]);
  expect(b).toContain("room=7");
});
