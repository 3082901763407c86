// The options for reading and writing files, declared once for every command. Their names are those of the library's.

import { type Command, InvalidArgumentError, Option } from "commander";
import {
  FIELD_TYPES,
  type FieldType,
  OFFSET_UNITS,
  OUTPUT_FORMATS,
  PARSE_FORMATS,
  ROW_KINDS,
} from "../formats/names.js";
import { addGroup, commaSeparated, outputOption } from "./options.js";

type TypedField = readonly [field: string, type: FieldType];

function typedFields(text: string, earlier: readonly TypedField[] = []): TypedField[] {
  const pairs = commaSeparated(text).map((pair): TypedField => {
    const [, field, name] = /^(.+?) *[=:] *(\w+)$/.exec(pair) ?? [];
    const type = FIELD_TYPES.find((known) => known === name);
    if (field !== undefined && type !== undefined) return [field, type];
    throw new InvalidArgumentError(`Write FIELD=TYPE, where the type is one of ${FIELD_TYPES.join(", ")}.`);
  });
  return [...new Map([...earlier, ...pairs])];
}

function locale(text: string): string {
  try {
    const [known] = Intl.NumberFormat.supportedLocalesOf(text.replace("_", "-"));
    if (known !== undefined) return known;
  } catch {
    // A malformed tag gets the same answer as an unknown one.
  }
  throw new InvalidArgumentError("Give a language and a country, such as en-US, en-GB or de-DE.");
}

/** For a command that reads documents: gives `ReadOptions`. */
export function addReadOptions(command: Command): Command {
  return addGroup(command, "Reading documents:", [
    new Option("--from <format>", "the format of the documents, whatever their endings, such as csv or text"),
    new Option("--encoding <name>", "of text that is not UTF-8, UTF-16 or Windows-1252, such as shift_jis"),
    new Option("--password <text>", "opens locked PDFs (default: the variable GLEANERY_PASSWORD)"),
    new Option("--ocr-language <codes>", "of scans, such as deu or deu+eng (default: eng)"),
    new Option("--text-column <name>", "the column or key that holds a record's text"),
    new Option("--id-column <name>", "the column or key that holds a record's id"),
    new Option("--sheet <name>", "the sheet to read, in a workbook of several"),
    new Option("--lines", "each line is a document, as in a log").conflicts("split"),
    new Option("--split <at>", 'cut each file into documents at "blank" lines, at "pages", or at a line such as "---"'),
  ]);
}

/** For a command that reads tagged documents: with `addReadOptions`, gives `ExampleOptions`. */
export function addExampleOptions(command: Command): Command {
  return addGroup(command, "Reading examples:", [
    new Option("--fields <names>", "only these fields; other tags are removed and ignored").argParser(commaSeparated),
    new Option("--partial", "the examples are partly tagged: what has no tag may still be a value"),
    new Option("--complete", "a document that another tool exports with no tags has no values").conflicts("partial"),
    new Option("--offsets <unit>", "what the examples' offsets count (default: worked out)").choices(OFFSET_UNITS),
  ]);
}

/** For a command that writes any table: gives `TableOptions`, `-o` included. */
export function addTableOptions(command: Command): Command {
  return addGroup(command, "Writing:", [
    outputOption(),
    new Option("--to <format>", "default: the ending of -o; else a table for a terminal and CSV for a pipe").choices(
      OUTPUT_FORMATS,
    ),
  ]);
}

/** For a command that writes extracted values: gives `WriteOptions`, those of `addTableOptions` included. */
export function addResultOptions(command: Command): Command {
  return addGroup(addTableOptions(command), "Writing:", [
    new Option("--rows <kind>", "a row for each document, each value, or each line item")
      .choices(ROW_KINDS)
      .default(ROW_KINDS[0]),
    new Option("--with-text", "add each document's text"),
    new Option("--keep-columns <names>", 'carry these columns of the input through, or "all"').argParser(
      commaSeparated,
    ),
    new Option("--single <fields>", "fields with one value in a document: the surest is kept").argParser(
      commaSeparated,
    ),
    new Option("--types <field=type>", `add a normalised value: ${FIELD_TYPES.join(", ")}`).argParser(typedFields),
    new Option("--locale <tag>", "how to read 03/04/2026 and 1.234, such as en-GB").argParser(locale),
    new Option("--no-check", "leave out the column that says which cells need a look"),
  ]);
}

/** For a command that writes analyses of English. */
export function addParseOutputOptions(command: Command): Command {
  return addGroup(command, "Writing:", [
    outputOption(),
    new Option("--to <format>", "default: the ending of -o, or else jsonl").choices(PARSE_FORMATS),
  ]);
}
