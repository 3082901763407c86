import { effect } from "@preact/signals";
import { render } from "preact";
import { guardButtons } from "./input.js";
import { followRestarts, isShown, keepUnsavedChanges, unsavedTyping, waiting } from "./saving.js";
import { followStatus, notice, Refused, status } from "./server.js";
import { App } from "./shell/app.js";

addEventListener("unhandledrejection", (event: PromiseRejectionEvent) => {
  // A server that does not answer has a banner of its own.
  if (!isShown(event.reason) && event.reason.code !== "no-server") notice.value = event.reason.message;
  // Only our own faults belong in the console too.
  if (event.reason instanceof Refused) event.preventDefault();
});
addEventListener("beforeunload", (event: BeforeUnloadEvent) => {
  if (waiting.value.length > 0 || unsavedTyping.value) event.preventDefault();
});
const stopWaiting = effect(() => {
  if (!status.value) return;
  const { project } = status.value;
  stopWaiting();
  queueMicrotask(() => {
    keepUnsavedChanges(project);
    followRestarts();
  });
});
guardButtons();
followStatus();
render(<App />, document.body);
