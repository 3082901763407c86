import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { save } from "../saving.js";
import { request } from "../server.js";

const FORMATS = { xlsx: "Excel", csv: "CSV", jsonl: "JSON Lines" } as const;

/** Fetches a file first, so that a refusal is shown on the page and not saved as the file. */
async function download(file: string, query: Record<string, string>): Promise<void> {
  await save();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await request(`download/${file}?${new URLSearchParams(query)}`)).blob());
  link.download = file;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function Downloads({
  name,
  query = {},
}: {
  readonly name: "table" | "events" | "topics";
  readonly query?: Record<string, string>;
}): JSX.Element {
  const [waiting, setWaiting] = useState(false);
  const files = Object.entries(FORMATS).map(([ending, title]): [string, string] => [`${name}.${ending}`, title]);
  if (name === "table") files.push(["model.json", "Model"]);
  const start = (file: string): Promise<void> => {
    setWaiting(true);
    return download(file, query).finally(() => setWaiting(false));
  };
  return (
    <div class="downloads">
      <span class="faint">{waiting ? "Getting it ready…" : "Download"}</span>
      {files.map(([file, title]) => (
        <button
          key={file}
          type="button"
          class={title === "Excel" ? "primary" : undefined}
          disabled={waiting}
          onClick={() => start(file)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
