import { resolve } from "node:path";
import { checkFields } from "../../fields/model.js";
import { compareText, type TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { isBratSetting, listInputs } from "../documents/inputs.js";
import { parseJsonRecords } from "../documents/json.js";
import type { InputFile } from "../files/bytes.js";
import { loadEncoding } from "../files/decode.js";
import { endingOf, listFiles } from "../files/list.js";
import { projectFile } from "../project/index.js";
import { withCurrentText } from "./current-text.js";
import type { Example, ExampleOptions } from "./example.js";
import { type Found, type InlineSource, readExampleFile, siblingOf } from "./formats.js";
import { allSpans, fieldsOf, gatherExamples, settleExample } from "./gather.js";
import { findTagNames, firstLoneTag, firstMisspeltTag, parseInline } from "./inline.js";
import { jsonLinesFormat } from "./json-lines.js";

export interface Examples {
  readonly documents: TaggedDocument[];
  /** The names to remove as inline tags from the documents: every field's, and those of tags that `fields` left out. */
  readonly tagNames: string[];
}

/** The files of the examples. A project folder stands for its tags, and brat's `.ann` file for its text. */
async function listExampleFiles(inputs: readonly string[], options: ExampleOptions): Promise<InputFile[]> {
  const paths = await Promise.all(inputs.map(async (input) => (await projectFile(input, "tags")) ?? input));
  const files = new Map<string, InputFile>();
  for (const file of await listFiles(paths)) {
    if (file.found && (resolve(file.path) === resolve(options.output ?? "") || isBratSetting(file.path))) continue;
    const path = endingOf(file.path) === "ann" ? siblingOf(file.path, "txt") : file.path;
    if (path === undefined) {
      throw new InputError("bad-brat", {
        file: file.path,
        problem: "Its text is missing.",
        fix: "Put the .txt file of the same name beside it.",
      });
    }
    files.set(path, path === file.path ? file : { path, size: 0 });
  }
  return [...files.values()];
}

/** Where one folder is both the examples and the documents, and most of it has no tags, that part is yet to be done. */
async function withoutUntagged(
  examples: readonly Example[],
  options: ExampleOptions,
  tagless: ReadonlySet<Example>,
): Promise<readonly Example[]> {
  if (2 * tagless.size <= examples.length || tagless.size === examples.length) return examples;
  const documents = new Set((await listInputs(options.documents ?? [], options)).map(({ path }) => resolve(path)));
  const kept = examples.filter((example) => !tagless.has(example) || !documents.has(resolve(example.place.file)));
  const count = examples.length - kept.length;
  if (count > 0)
    options.onWarning?.(
      `Most of the examples have no tags. The ${count} that are also among the documents are taken as untagged.`,
    );
  return kept;
}

function noTags(inputs: readonly string[], sources: readonly InlineSource[]): InputError {
  for (const { source, place } of sources) {
    const lone = firstLoneTag(source, place);
    if (lone) return lone;
  }
  return new InputError("no-tags", {
    file: inputs.join(", "),
    problem: "There are no tags in the examples.",
    fix: "Mark each value, as in <speaker>Ila Brenn</speaker>, or fill in some rows of a spreadsheet.",
  });
}

/**
 * Reads tagged documents from files, folders, globs or `-`, in any format that holds tags.
 *
 * @example
 * const { documents } = await readExamples(["tagged/"], { fields: ["speaker"] });
 */
export async function readExamples(inputs: readonly string[], options: ExampleOptions = {}): Promise<Examples> {
  await loadEncoding(options.encoding);
  const byFile: Found[] = [];
  for (const file of await listExampleFiles(inputs, options)) byFile.push(await readExampleFile(file, options));
  const found = byFile.flat();
  if (found.length === 0)
    throw new InputError("no-tags", {
      file: inputs.join(", "),
      problem: "There are no tagged documents here.",
      fix: "Tag some, or fill in some rows, and try again.",
    });
  const sources = found.filter((item) => "source" in item);
  const names = findTagNames(sources.map(({ source }) => source));
  for (const { source, place } of sources) {
    const fault = firstMisspeltTag(source, names, place, options.fields);
    if (fault) throw fault;
  }
  // A name that the user gave as a field is a tag, even where it is never closed.
  const fields = new Set(options.fields ?? names);
  const removed = new Set([...names, ...fields]);
  const tagless = new Set<Example>();
  const examples = found.map((item): Example => {
    if (!("source" in item)) return item;
    const { id, source, place } = item;
    const example = { id, place, ...parseInline(source, removed, fields, place) };
    if (example.text === source) tagless.add(example);
    return example;
  });
  const tagNames = [...new Set([...names, ...fieldsOf(examples)])].sort(compareText);
  if (tagNames.length === 0 && !options.untagged) throw noTags(inputs, sources);
  checkFields(options.fields ?? [], tagNames);
  const documents = gatherExamples(await withoutUntagged(examples, options, tagless), options);
  if (!options.untagged && documents.every((document) => allSpans(document).length === 0)) throw noTags(inputs, []);
  // `convert` changes no text, and a file with tags typed into it has just been read.
  if (options.untagged) return { documents, tagNames };
  const typed = new Set(sources.map(({ id }) => id));
  const stored = documents.filter(({ id }) => !typed.has(id));
  const listed = (): Promise<InputFile[]> => listInputs(options.documents ?? [], options);
  const current = await withCurrentText(stored, listed, { ...options, removeTags: tagNames });
  let next = 0;
  return { documents: documents.map((document) => (typed.has(document.id) ? document : current[next++]!)), tagNames };
}

/** The documents in our own tagged JSON Lines, if any. Nothing is skipped, so saving them again loses nothing. */
export function parseTaggedLines(source: string, file: string): TaggedDocument[] {
  const options = { strict: true };
  return jsonLinesFormat
    .read(parseJsonRecords(source, file), file, options)
    .map((example) => settleExample(example, [], options));
}
