import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { DocumentView } from "../../server/protocol.js";
import { useKeys } from "../input.js";
import { Choices } from "../shell/parts.js";
import { DocumentPicture } from "./document-picture.js";
import { DocumentText, focusText, type PaneProps } from "./document-text.js";

const LOOKS = ["Page", "Text"] as const;

/** How documents that have pages are shown. */
const look = signal<(typeof LOOKS)[number]>("Page");

function switchLook(): void {
  look.value = look.value === "Page" ? "Text" : "Page";
}

export function LookSwitch({ view }: { readonly view: DocumentView }): JSX.Element | null {
  const choose = (name: (typeof LOOKS)[number]): void => {
    look.value = name;
  };
  return view.paper ? <Choices names={LOOKS} chosen={look.value} onChoose={choose} /> : null;
}

/** A document as its pages look, or as text if it has none, they cannot be drawn, or the user prefers that. */
export function DocumentPane(props: PaneProps & { view: DocumentView; isCutOut?: boolean }): JSX.Element {
  const { view, isCutOut, ...pane } = props;
  const [failed, setFailed] = useState<string>();
  const isPicture = view.paper && look.value === "Page" && failed !== view.key;
  useKeys(view.paper ? { v: switchLook } : {});
  useLayoutEffect(() => {
    setFailed(undefined);
    if (document.activeElement === document.body) focusText();
  }, [look.value]);
  if (isPicture) return <DocumentPicture key={view.key} {...props} onFailure={() => setFailed(view.key)} />;
  return (
    <>
      {failed === view.key && <p class="note">Its pages could not be drawn, so here is its text.</p>}
      <DocumentText key={view.key} {...pane} isAligned={view.isAligned} />
    </>
  );
}
