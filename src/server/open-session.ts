import { type ExampleOptions, listInputs, readExamples } from "../formats/index.js";
import { readingPart } from "../run/corpus.js";
import { InputError } from "../text/input-error.js";
import { DATE_COLUMNS } from "../topics/tables.js";
import { Intake } from "./intake.js";
import { withCurrentText } from "./project/contents.js";
import { ProjectFolder } from "./project/folder.js";
import { withExamples } from "./project/names.js";
import { Session } from "./session.js";

export interface SessionOptions extends ExampleOptions {
  /** The project's folder. */
  readonly project: string;
  /** Tagged documents to add to the project. */
  readonly examples?: readonly string[] | undefined;
  /** Learns with a pretrained encoder too, from now on. */
  readonly meaning?: boolean | undefined;
  readonly encoder?: string | undefined;
  readonly onReading?: (documents: number) => void;
}

/**
 * Opens a project on some documents, of which there may be none. Text is read first, and nothing is created if that
 * fails. PDFs and scans take longer, so they are read while the page is in use.
 */
export async function openSession(inputs: readonly string[], options: SessionOptions): Promise<Session> {
  const exclude = [...(options.exclude ?? [])];
  const onIndexSheet = (file: string): number => exclude.push(file);
  const imported =
    options.examples && (await readExamples(options.examples, { ...options, documents: inputs, onIndexSheet }));
  const intake = new Intake(readingPart({ ...options, keepColumns: DATE_COLUMNS, removeTags: imported?.tagNames }));
  if (inputs.length > 0) {
    intake.onChange = () => options.onReading?.(intake.documents.length);
    intake.add(await listInputs(inputs, { ...options, exclude }));
    await Promise.race([intake.idle(), intake.turnsSlow]);
    if (intake.failure) throw intake.failure;
    if (!intake.progress && intake.documents.every(({ text }) => text.trim() === "")) {
      const { id: file, problem = "There is no text to tag." } = intake.documents[0] ?? {};
      throw new InputError("no-documents", { file, problem, fix: "Name files or folders that hold documents." });
    }
  }
  const folder = await ProjectFolder.open(options.project);
  const examples = imported?.documents ?? [];
  // Or an example would join the project beside its own tags on an earlier reading of its text.
  const read = { documents: examples, areAll: false };
  await folder.change((contents) => withCurrentText(contents, read, () => {}));
  if (options.meaning || options.encoder !== undefined)
    await folder.change(({ manifest }) => ({ manifest: { ...manifest, meaning: true } }));
  await folder.change((contents) => withExamples(contents, examples, options.fields ?? []));
  return new Session(folder, intake, { imported: examples, onWarning: options.onWarning, encoder: options.encoder });
}
