/** Adding documents and examples, by dropping them anywhere on the page or by choosing them. */
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { DroppedFile } from "../../formats/project/manifest.js";
import { MOST_FILE_MEGABYTES } from "../../server/protocol.js";
import { counted } from "../../text/wording.js";
import { tell } from "../history.js";
import { commit } from "../saving.js";
import { Refused, request, status } from "../server.js";
import { Dialog } from "./dialogs.js";

type Role = "documents" | "examples";
type Chosen = readonly (readonly [name: string, file: File])[];

/** The files on their way to the server. */
export const copying = signal<{ readonly done: number; readonly total: number } | undefined>(undefined);
/** What the user should know of the last files: what was left out, and why. */
const remarks = signal<readonly string[]>([]);

/** So many are handed to the reader at a time, so that it starts before all are copied. */
const FILES_A_STEP = 8;
/** What systems and programs leave in folders. */
const CLUTTER = /(?:^|\/)(?:\.(?!\.)|~\$|__MACOSX\/|(?:thumbs\.db|desktop\.ini)$)/i;
const TABLE = /\.(?:csv|tsv|xls[xm]?)$/i;

let lastAdding: Promise<unknown> = Promise.resolve();

async function upload(name: string, file: File): Promise<DroppedFile> {
  if (file.size > MOST_FILE_MEGABYTES * 2 ** 20) {
    throw new Refused({
      code: "too-large",
      message: `It is larger than ${MOST_FILE_MEGABYTES} MB. Cut it into parts.`,
    });
  }
  return (await request(`upload?${new URLSearchParams({ name })}`, { method: "POST", body: file })).json();
}

async function addInTurn(chosen: Chosen, role: Role): Promise<void> {
  const remark = (...lines: readonly string[]): void => {
    remarks.value = [...remarks.value, ...lines];
  };
  // A table is known for a ledger by the names of the files before it.
  const files = chosen
    .filter(([name]) => !CLUTTER.test(name))
    .sort(([a], [b]) => Number(TABLE.test(a)) - Number(TABLE.test(b)) || a.localeCompare(b, "en", { numeric: true }));
  if (files.length === 0) return remark("There were no files in that.");
  const examples: DroppedFile[] = [];
  try {
    for (let done = 0; done < files.length; done += FILES_A_STEP) {
      copying.value = { done, total: files.length };
      const stored: DroppedFile[] = [];
      for (const [name, file] of files.slice(done, done + FILES_A_STEP)) {
        await upload(name, file).then(
          (dropped) => stored.push(dropped),
          (error: Error) => remark(`${name} was not added. ${error.message}`),
        );
      }
      examples.push(...(role === "examples" ? stored : await commit("addDocuments", { files: stored })));
    }
  } finally {
    copying.value = undefined;
  }
  for (const file of examples) {
    await commit("addExamples", file).then(
      ({ name, added, known, warnings }) => {
        tell(`${name} gave ${counted(added, "example")}${known > 0 ? `; ${known} more had tags already` : ""}.`);
        remark(...warnings);
      },
      (error: Error) => remark(error.message),
    );
  }
}

function add(chosen: Chosen, role: Role): void {
  const adding = lastAdding.then(() => addInTurn(chosen, role));
  lastAdding = adding.catch((error: Error) => {
    remarks.value = [...remarks.value, `Not all the files were added. ${error.message}`];
  });
}

async function filesIn(entry: FileSystemEntry): Promise<Chosen> {
  if (entry.isFile)
    return [[entry.fullPath.slice(1), await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends))]];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[] = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (entries.length === 0) return found.flat();
    for (const inner of entries) found.push(await filesIn(inner));
  }
}

async function dropped({ items }: DataTransfer): Promise<Chosen> {
  const each = [...items].map((item): Chosen | Promise<Chosen> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesIn(entry) : file ? [[file.name, file]] : [];
  });
  return (await Promise.all(each)).flat();
}

/** Takes drops anywhere, and tells of what could not be added. */
export function DropTarget(): JSX.Element {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const over = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(true);
    };
    addEventListener("dragover", over);
    addEventListener("dragleave", ({ relatedTarget }) => relatedTarget === null && setOver(false));
    addEventListener("drop", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(false);
      const isLedger = event.target instanceof Element && event.target.closest(".drop-zone.examples");
      void dropped(event.dataTransfer).then((chosen) => add(chosen, isLedger ? "examples" : "documents"));
    });
  }, []);
  const close = (): void => {
    remarks.value = [];
  };
  return (
    <>
      {isOver && <div class="drop-veil">Drop to add to the project</div>}
      {remarks.value.length > 0 && (
        <Dialog title="Some of it was left out" onClose={close}>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
          <ul class="remarks" tabIndex={0}>
            {remarks.value.map((line, place) => (
              <li key={place}>{line}</li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}

function Chooser(props: {
  title: string;
  kind: Role;
  isFolder?: boolean;
  look?: string;
  onChosen?: (() => void) | undefined;
}): JSX.Element {
  const choose = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    add(
      [...input.files!].map((file) => [file.webkitRelativePath || file.name, file]),
      props.kind,
    );
    input.value = "";
    props.onChosen?.();
  };
  return (
    <label class={`button chooser ${props.look ?? ""}`}>
      {props.title}
      <input type="file" multiple {...(props.isFolder && { webkitdirectory: true })} onChange={choose} />
    </label>
  );
}

export function DropZones({ onChosen }: { readonly onChosen?: () => void }): JSX.Element {
  return (
    <div class="drop-zones">
      <section class="drop-zone">
        <h3>Drop your documents here</h3>
        <p class="faint">PDFs, scans, photographs, Word files, mail or text: single files, or a whole folder.</p>
        <p>
          <Chooser title="Choose files" kind="documents" look="primary" onChosen={onChosen} />
          <Chooser title="Choose a folder" kind="documents" isFolder onChosen={onChosen} />
        </p>
      </section>
      <section class="drop-zone examples">
        <h3>Have some of them in a ledger already?</h3>
        <p class="faint">
          After the documents, add a spreadsheet with a column of file names and one for each field. Its rows become
          your first examples.
        </p>
        <p>
          <Chooser title="Choose a ledger" kind="examples" onChosen={onChosen} />
        </p>
      </section>
    </div>
  );
}

/** How far copying or reading has got, while either goes on. */
export function Intake(): JSX.Element | null {
  const [verb, progress] = copying.value ? ["Copying", copying.value] : ["Reading", status.value?.reading];
  if (!progress) return null;
  return (
    <label class="intake faint">
      {verb} {Math.min(progress.done + 1, progress.total)} of {counted(progress.total, "file")}
      <progress value={progress.done} max={progress.total} />
    </label>
  );
}

/** The page of a project that has no documents yet. */
export function StartView(): JSX.Element {
  return (
    <div class="start">
      <h2>From a pile of documents to a table</h2>
      <p class="faint">
        Show Gleanery what you want in a few of them, and it finds the same in all the rest. Nothing leaves this
        computer.
      </p>
      {copying.value || status.value!.reading ? <Intake /> : <DropZones />}
      <ol class="steps">
        {[
          ["Tag", "Click the values in three or four documents."],
          ["Review", "Look only at the cells that are in doubt."],
          ["Download", "Excel, CSV or JSON Lines, and the model."],
        ].map(([title, text]) => (
          <li key={title}>
            <strong>{title}</strong>
            <span class="faint">{text}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
