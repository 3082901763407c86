/** Every change to the project goes through here, so this alone knows whether the work is saved. */
import { computed, effect, signal } from "@preact/signals";
import { type ActionName, type Answer, call, connected, type Input, notice, Refused, status } from "./server.js";

/** Plain data, so that the browser can keep it while the server is down. */
interface Change {
  readonly name: ActionName;
  readonly input: unknown;
  /** What was tried, to go before the reason for a refusal. */
  readonly what: string;
}

/** After any other refusal, such as for a full disk, the same change may yet be saved. */
const FINAL_REFUSALS = ["conflict", "bad-request", "bad-name", "field-in-use", "no-document", "span-outside-text"];
const RETRY_MS = 2000;

/** The changes that are not on disk yet, oldest first. */
export const waiting = signal<readonly Change[]>([]);
/** Why the first of them cannot be saved now. */
export const obstacle = signal<Refused | undefined>(undefined);
/** Why the last change was given up, until the user has seen that or made another. */
export const refusal = signal<string | undefined>(undefined);
/** What has been typed and waits for its Save button, by a name for the header. */
export const unsavedTyping = signal<string | undefined>(undefined);
/** Rises when the page may show something that the files do not hold. */
export const refusals = signal(0);

const committing = signal(0);
let sending: Promise<void> | undefined;

export const saveState = computed((): "saved" | "saving" | "unsaved" | "failed" => {
  if (obstacle.value || refusal.value) return "failed";
  if (waiting.value.length > 0 || committing.value > 0) return "saving";
  return unsavedTyping.value ? "unsaved" : "saved";
});

/** Makes a change, which is kept until it can be saved. */
export function change<Name extends ActionName>(name: Name, input: Input<Name>, what: string): void {
  refusal.value = undefined;
  notice.value = undefined;
  waiting.value = [...waiting.value, { name, input, what }];
  retry();
}

/** Makes a change now or not at all, for a form that shows its own refusal and still holds what was typed. */
export async function commit<Name extends ActionName>(name: Name, input: Input<Name>): Promise<Answer<Name>> {
  committing.value++;
  try {
    await save();
    const answer = await call(name, input);
    refusal.value = undefined;
    return answer;
  } finally {
    committing.value--;
  }
}

/** Rejects unless every change so far reaches the disk, so that nothing goes on without it. */
export function save(): Promise<void> {
  if (waiting.peek().length > 0) sending ??= sendInOrder();
  return sending ?? Promise.resolve();
}

export function retry(): void {
  save().catch(() => {});
}

/** Whether the header or a banner already tells of this error. */
export function isShown(error: unknown): boolean {
  return error instanceof Refused && (error === obstacle.value || !!refusal.value?.endsWith(error.message));
}

async function sendInOrder(): Promise<void> {
  let refused: Refused | undefined;
  try {
    for (let next = waiting.peek()[0]; next; next = waiting.peek()[0]) {
      try {
        await call(next.name, next.input as never);
      } catch (error) {
        if (!(error instanceof Refused && FINAL_REFUSALS.includes(error.code))) {
          obstacle.value = error as Refused;
          throw error;
        }
        // The later changes of the same document fail for the same reason.
        if (!refused) refusal.value = `Could not ${next.what}. ${error.message}`;
        refused ??= error;
      }
      waiting.value = waiting.peek().slice(1);
      obstacle.value = undefined;
    }
  } finally {
    sending = undefined;
    if (refused) refusals.value++;
  }
  if (refused) throw refused;
}

/**
 * Keeps this tab's waiting changes in the browser's storage, and takes over those of any tab that has gone. A tab holds
 * a lock named as its entry for as long as it lives.
 */
export function keepUnsavedChanges(project: string): void {
  const prefix = `unsaved ${project} `;
  const own = prefix + crypto.randomUUID();
  const store = (): void => {
    if (waiting.peek().length > 0) localStorage.setItem(own, JSON.stringify(waiting.peek()));
    else localStorage.removeItem(own);
  };
  const adopt = (entry: string): void => {
    const left: Change[] = JSON.parse(localStorage.getItem(entry) ?? "[]");
    waiting.value = [...waiting.peek(), ...left];
    store();
    localStorage.removeItem(entry);
    retry();
  };
  void navigator.locks.request(own, () => new Promise(() => {}));
  for (const entry of Object.keys(localStorage).filter((key) => key.startsWith(prefix))) {
    void navigator.locks.request(entry, () => adopt(entry));
  }
  effect(() => {
    if (waiting.value.length === 0 || obstacle.value) store();
  });
  addEventListener("pagehide", store);
  setInterval(() => obstacle.peek() && retry(), RETRY_MS);
  connected.subscribe(retry);
}

/** A restarted server has a new address. The tab that is opened there tells the older ones, which save and reload. */
export function followRestarts(): void {
  const channel = new BroadcastChannel(`address ${status.peek()!.project}`);
  channel.postMessage(location.pathname);
  channel.onmessage = ({ data: path }: MessageEvent<string>): void => {
    if (path === location.pathname) return;
    history.replaceState(null, "", path + location.hash);
    retry();
    effect(() => {
      if (saveState.value === "saved") location.reload();
    });
  };
}
