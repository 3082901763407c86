// Stopping a thread while the encoder's native code runs in it aborts the whole process. So threads count their calls
// of it in shared memory, and are stopped only between two.

import { setTimeout as sleep } from "node:timers/promises";

const RUNNING = 0;
const IS_CLOSED = 1;
const POLL_MS = 5;
/** No call takes this long. A thread that died within one never counts itself out. */
const LONGEST_CALL_MS = 20_000;

/** The counter of this thread, if another may stop it. */
let own: Int32Array | undefined;

export function countNativeCallsIn(counter: Int32Array): void {
  own = counter;
}

/** Never returns once the thread is about to be stopped. */
export async function callNative<T>(call: () => T | Promise<T>): Promise<T> {
  if (!own) return call();
  Atomics.add(own, RUNNING, 1);
  try {
    if (Atomics.load(own, IS_CLOSED) === 0) return await call();
  } finally {
    Atomics.sub(own, RUNNING, 1);
  }
  return new Promise(() => {});
}

/** For the thread that starts others, and gives them the `counter`. It also holds up the process's exit. */
export class NativeCalls {
  readonly counter: Int32Array = new Int32Array(new SharedArrayBuffer(8));
  #closedAt: number | undefined;
  static readonly #open = new Set<NativeCalls>();

  constructor() {
    if (!process.listeners("exit").includes(NativeCalls.#onExit)) process.on("exit", NativeCalls.#onExit);
    NativeCalls.#open.add(this);
  }

  /** Lets no further call start, and waits for those under way. */
  async close(): Promise<void> {
    while (this.#isBusy()) await sleep(POLL_MS);
    NativeCalls.#open.delete(this);
  }

  #isBusy(): boolean {
    Atomics.store(this.counter, IS_CLOSED, 1);
    this.#closedAt ??= performance.now();
    return Atomics.load(this.counter, RUNNING) > 0 && performance.now() - this.#closedAt < LONGEST_CALL_MS;
  }

  static #onExit(): void {
    for (const calls of NativeCalls.#open) while (calls.#isBusy()) Atomics.wait(calls.counter, IS_CLOSED, 1, POLL_MS);
  }
}
