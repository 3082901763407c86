import { isIP } from "node:net";
import { Redis } from "ioredis";
import manifest from "../../../package.json" with { type: "json" };
import { sum } from "../../numeric/arrays.js";
import { InputError } from "../../text/input-error.js";

/** Only workers of the same version are sure to give the same bytes, so each version has a queue of its own. */
export const QUEUE_NAME: string = `gleanery-${manifest.version}`;

const CONNECT_TIMEOUT_MS = 5000;
const RECONNECT_DELAY_MS = 500;

/** The address as messages show it: without the user, the password or options, which may hold one too. */
export function shownAddress(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // An unescaped / ? or # in a password leaves its first part where the host should be, and the @ further on.
  if (url?.hostname && /^rediss?:$/.test(url.protocol) && !`${url.pathname}${url.search}${url.hash}`.includes("@")) {
    return `${url.protocol}//${url.host}${url.pathname}`;
  }
  throw new InputError("bad-queue-address", {
    problem: "The queue's address is not understood.",
    fix: "Write it as redis://HOST:PORT or rediss://USER:PASSWORD@HOST:PORT, with signs in the password percent-encoded.",
  });
}

/** Takes only the message of `cause`: the client's errors also carry the command that failed, password and all. */
export function serverError(address: string, cause: unknown): InputError {
  // A transaction that the server refuses says only that it was discarded; one of its commands says why.
  const first = (cause as { previousErrors?: unknown[] } | undefined)?.previousErrors?.[0] ?? cause;
  const reason = first instanceof Error ? first.message || (first as NodeJS.ErrnoException).code : first;
  return new InputError("queue-server", {
    problem: `The queue's server at ${shownAddress(address)} cannot be used (${reason}).`,
    fix: /\bOOM\b/.test(String(reason))
      ? "It is out of memory. Raise its maxmemory, free some, or run fewer workers."
      : "Check that Redis or Valkey is running there, and that the address and password are right.",
  });
}

/** Fails at once if the server cannot be used. Once made, a connection comes back by itself, and commands wait for it. */
export async function connect(address: string): Promise<Redis> {
  shownAddress(address);
  // The client knows only schemes in lower case, as `href` has them, and by itself names no server to a TLS proxy.
  const { href, protocol, hostname } = new URL(address);
  const servername = isIP(hostname.replace(/^\[|\]$/g, "")) ? undefined : hostname;
  const tls = protocol === "rediss:" ? { servername } : undefined;
  let redis: Redis | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    const client = new Redis(href, { tls, maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_DELAY_MS });
    redis = client;
    await new Promise((resolve, reject) => {
      // The listener stays, so later errors, which only say that it is reconnecting, are not thrown.
      client.on("error", reject).once("ready", resolve);
      timer = setTimeout(reject, CONNECT_TIMEOUT_MS, "no answer");
    });
    if (/^maxmemory_policy:(?!noeviction)/m.test(await client.info("memory"))) {
      throw new InputError("queue-evicts", {
        problem: `The server at ${shownAddress(address)} drops keys when it is short of memory, which breaks a queue.`,
        fix: "Set its maxmemory-policy to noeviction.",
      });
    }
    return client;
  } catch (error) {
    redis?.disconnect();
    throw error instanceof InputError ? error : serverError(address, error);
  } finally {
    clearTimeout(timer);
  }
}

// BullMQ's own list of workers is of open connections, so it counts a frozen worker and knows nothing of threads.

const KEY = `gleanery:${QUEUE_NAME}:workers`;
const PRESENT_FOR_SECONDS = 5;

/** The server's clock, since the machines' own may differ. */
async function now(redis: Redis): Promise<number> {
  return Number((await redis.time())[0]);
}

/** Says that a worker is there. It must say so again every second or so. */
export async function answerRollCall(redis: Redis, worker: string, threads: number): Promise<void> {
  const time = await now(redis);
  await redis
    .multi()
    .zadd(KEY, time + PRESENT_FOR_SECONDS, `${threads} ${worker}`)
    .zremrangebyscore(KEY, 0, time)
    .expire(KEY, PRESENT_FOR_SECONDS)
    .exec();
}

export async function threadsPresent(redis: Redis): Promise<number> {
  const workers = await redis.zrangebyscore(KEY, await now(redis), "+inf");
  return sum(workers.map((worker) => Number.parseInt(worker, 10)));
}
