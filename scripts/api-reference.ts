// Writes docs/api.md from the library's types and doc comments, the command's help, and the errors that it throws.

import { readFileSync, writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Command, Option } from "commander";
import type { Node } from "typescript/ast";
import * as is from "typescript/ast/is";
import { API, type Checker, type Symbol as Named, type Program, SymbolFlags } from "typescript/sync";
import { createProgram } from "../src/cli/program.js";
import { compareText } from "../src/text/document.js";
import { ERROR_CODES } from "./error-codes.js";

const ENTRIES = { "gleanery/apply": "src/apply.ts", gleanery: "src/index.ts", "gleanery/node": "src/node.ts" };

const INTRODUCTION = `# API reference

Made from the types by \`npm run docs\`; don't edit it. [The library](library.md) shows how these are used together. Each name
stands under the smallest entry that has it: \`gleanery\` has all of \`gleanery/apply\`, and \`gleanery/node\` has all of both.
Where no default is given, an option is off, or its description says what holds without it.`;

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();
const row = (...cells: string[]): string =>
  `| ${cells.map((cell) => oneLine(cell).replaceAll("|", "\\|")).join(" | ")} |`;
const table = (head: string[], rows: string[]): string =>
  [row(...head), row(...head.map(() => "---")), ...rows].join("\n");
const block = (code: string): string => `\`\`\`ts\n${code}\n\`\`\``;
const nodeOf = (symbol: Named): Node => symbol.declarations[0]!.resolve()!;

/** A declaration as it is written, without its body. */
function signatureOf(node: Node): string {
  const { body: code, type, initializer } = node as { body?: Node; type?: Node; initializer?: Node };
  const body = code ?? (type && initializer);
  const text = node.getText();
  const head = body ? text.slice(0, text.lastIndexOf(body.getText())).replace(/[\s=]+$/, "") : text;
  return head.replace(/^export (?:async )?/, "").replace(/\b(?:private|public) (?:readonly )?/g, "");
}

function classOf(name: string, members: readonly Node[]): string {
  const shown = members.filter(
    (member) =>
      !/^(?:(?:static|async|readonly|get) )*(?:#|private )/.test(member.getText()) &&
      !member.getFullText().split("*/")[0]!.includes("@internal"),
  );
  const lines = shown.map(
    (member) =>
      `${member.jsDoc?.[0] ? `  ${member.jsDoc[0].getText()}\n` : ""}  ${signatureOf(member).replace(/;$/, "")};`,
  );
  return `class ${name} {\n${lines.join("\n")}\n}`;
}

/** The flags of the commands that take the same options, which hold the defaults. */
function flagsFor(options: string): Option[] {
  const below = (command: Command): Option[] => [...command.options, ...command.commands.flatMap(below)];
  const names = /Topic|Label|Event/.test(options) ? ["topics"] : ["extract", "evaluate", "suggest", "explain"];
  const { commands } = createProgram();
  return names.flatMap((name) => below(commands.find((command) => command.name() === name)!));
}

function optionsOf(symbol: Named, checker: Checker): string {
  const flags = flagsFor(symbol.name);
  const rows = checker.getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol)).flatMap((property) => {
    const tags = new Map(property.getJsDocTags(checker).map(({ name, text }) => [name, text]));
    if (tags.has("internal")) return [];
    const flag = flags.find((each) => each.attributeName() === property.name);
    const [, help = "", stated] = /^(.*?)(?: ?\(default: (.*)\))?$/s.exec(flag?.description ?? "")!;
    const usual =
      property.flags & SymbolFlags.Optional
        ? (tags.get("default") ?? flag?.defaultValue ?? stated ?? (flag?.negate || ""))
        : "required";
    const type = oneLine((nodeOf(property) as { type?: Node }).type!.getText()).replace(/ \| undefined$/, "");
    const about =
      property.getDocumentationComment(checker) ||
      help.replace(/^./, (first) => first.toUpperCase()).replace(/[^.]$/, "$&.");
    return [row(`\`${property.name}\``, `\`${type}\``, String(usual), about)];
  });
  return table(["Option", "Type", "Default", "Meaning"], rows.sort(compareText));
}

function entryOf(symbol: Named, checker: Checker): string {
  const node = nodeOf(symbol);
  const examples = symbol
    .getJsDocTags(checker)
    .flatMap(({ name, text }) => (name === "example" && text ? block(text.trim()) : []));
  const declared = is.isClassDeclaration(node)
    ? block(classOf(symbol.name, node.members))
    : symbol.name.endsWith("Options")
      ? optionsOf(symbol, checker)
      : block(signatureOf(node));
  return [`### ${symbol.name}`, symbol.getDocumentationComment(checker), declared, ...examples]
    .filter(Boolean)
    .join("\n\n");
}

function errorCodes(program: Program): string {
  const sources = program.getSourceFileNames().filter((file) => /^src[\\/]/.test(relative(".", file)));
  const thrown = sources.flatMap((file) => [
    ...readFileSync(file, "utf8").matchAll(/(?:new InputError|throw fault)\(\s*"([\w-]+)"/g),
  ]);
  const missing = new Set(thrown.flatMap(([, code]) => (code! in ERROR_CODES ? [] : code!)));
  if (missing.size > 0) throw new Error(`Say in scripts/error-codes.ts what these mean: ${[...missing].join(", ")}`);
  const rows = Object.keys(ERROR_CODES)
    .sort(compareText)
    .map((code) => row(`\`${code}\``, ERROR_CODES[code]!));
  return `## Error codes\n\nThe \`code\` of an \`InputError\`.\n\n${table(["Code", "When"], rows)}`;
}

export function apiReference(): string {
  const api = new API({ cwd: process.cwd() });
  try {
    const project = api.createSnapshot({ openProjects: [resolve("tsconfig.types.json")] }).getProjects()[0]!;
    const { program, checker } = project;
    const seen = new Set<string>();
    const sections = Object.entries(ENTRIES).map(([entry, file]) => {
      const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(resolve(file))!)!);
      const symbols = exported
        .filter(({ name }) => !seen.has(name) && seen.add(name))
        .map((symbol) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol))
        .sort((a, b) => compareText(a.name.toLowerCase(), b.name.toLowerCase()) || compareText(a.name, b.name));
      return [`## \`${entry}\``, ...symbols.map((symbol) => entryOf(symbol, checker))].join("\n\n");
    });
    return `${[INTRODUCTION, ...sections, errorCodes(program)].join("\n\n")}\n`;
  } finally {
    api.close();
  }
}

if (process.argv[1]?.endsWith("api-reference.ts")) writeFileSync("docs/api.md", apiReference());
