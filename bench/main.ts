// Measures the built package, and prints Markdown.

import { availableParallelism, cpus } from "node:os";
import { Argument, Command } from "commander";
import { checkAccuracy, fieldAccuracy, ledgerAccuracy, ledgerCheckAccuracy, topicAccuracy } from "./suites/accuracy.js";
import { append } from "./suites/append.js";
import { fields } from "./suites/fields.js";
import { formats } from "./suites/formats.js";
import { items } from "./suites/items.js";
import { library } from "./suites/library.js";
import { page, pageOnPaper } from "./suites/page.js";
import { pages } from "./suites/pages.js";
import { queue } from "./suites/queue.js";
import { review } from "./suites/review.js";
import { scaling } from "./suites/scaling.js";
import { service } from "./suites/service.js";
import { start } from "./suites/start.js";
import { topics } from "./suites/topics.js";
import { type Settings, type Suite, Workbench } from "./workbench.js";

const SUITES: ReadonlyMap<string, readonly [heading: string, suite: Suite]> = new Map([
  ["field-accuracy", ["Fields: accuracy by exact span", fieldAccuracy]],
  ["check-accuracy", ["Cells, and what `check` lets pass", checkAccuracy]],
  ["ledger-accuracy", ["PDFs and scans from a ledger: accuracy by value", ledgerAccuracy]],
  ["ledger-check-accuracy", ["PDFs and scans, and what `check` lets pass", ledgerCheckAccuracy]],
  ["topic-accuracy", ["Topics: accuracy from five seeds each", topicAccuracy]],
  ["start", ["Starting", start]],
  ["fields", ["Fields, through the command", fields]],
  ["topics", ["English and topics, through the command", topics]],
  ["page", ["The tagging page, in Chromium", page]],
  ["page-on-paper", ["The tagging page on PDFs, in Chromium", pageOnPaper]],
  ["review", ["A simulated user answers the review queue", review]],
  ["library", ["Through the library", library]],
  ["formats", ["Reading and writing", formats]],
  ["pages", ["PDFs and scans: reading, OCR and drawing", pages]],
  ["scaling", ["Scaling", scaling]],
  ["items", ["A long table", items]],
  ["service", ["The service", service]],
  ["append", ["A growing folder", append]],
  ["queue", ["The queue", queue]],
]);

const command = new Command("npm run bench --")
  .addArgument(new Argument("[suites...]", "what to measure (default: all)").choices([...SUITES.keys()]))
  .requiredOption("--data <folder>", "holds spans/NAME.jsonl, pages/NAME/ and topics/NAME.jsonl")
  .option("--corpora <names>", "for accuracy, only these, with commas between")
  .option("--tagged <number>", "how many documents are examples", "10")
  .option("--draws <number>", "how many draws of examples (default: 5 for fields, else 3)")
  .option("--with <options>", 'further options for learning, such as --with="--method tplex"')
  .option("--long <name>", "a corpus of spans with long documents", "seminars")
  .option("--short <name>", "a corpus of spans with short documents", "usaddress")
  .option("--news <name>", "a corpus of topics", "agnews")
  .option("--paper <name>", "a corpus of pages", "ad-orders")
  .option("--requests <number>", "how many documents the service is sent, each time", "100000")
  .option("--files <number>", "how many files the folder holds before it grows", "10000")
  .option("--fields-peer <command>", "a program with our `learn` and `extract`, by its full path")
  .option("--topics-peer <command>", "likewise for `topics learn` and `topics label`")
  .option("--parse-peer <command>", "likewise for `parse`")
  .parse();

const bench = new Workbench(command.opts<Settings>());
console.log(`Node ${process.versions.node} on ${availableParallelism()} cores of ${cpus()[0]?.model.trim()}.`);
for (const name of command.args.length > 0 ? command.args : SUITES.keys()) {
  const [heading, suite] = SUITES.get(name)!;
  console.log(`\n### ${heading}\n`);
  await suite(bench);
}
