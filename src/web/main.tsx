import { render } from "preact";
import { saveState } from "./document/drafts.js";
import { ruleDraft } from "./patterns/rule-editor.js";
import { changesOut, followStatus, Refused, showFailure } from "./server.js";
import { App } from "./shell/app.js";

addEventListener("unhandledrejection", (event: PromiseRejectionEvent) => {
  showFailure(event.reason);
  // Only our own faults belong in the console too.
  if (event.reason instanceof Refused) event.preventDefault();
});
addEventListener("beforeunload", (event: BeforeUnloadEvent) => {
  if (saveState.value !== "saved" || changesOut.value > 0 || ruleDraft.value) event.preventDefault();
});
followStatus();
render(<App />, document.body);
