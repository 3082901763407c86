import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Api } from "../server/app.js";
import type { Refusal, Status } from "../server/protocol.js";

export type ActionName = keyof Api;
export type Input<Name extends keyof Api> = Parameters<Api[Name]["run"]>[0];
export type Answer<Name extends keyof Api> = Awaited<ReturnType<Api[Name]["run"]>>;

/** The server's no, or its silence. */
export class Refused extends Error {
  readonly code: string;

  constructor({ code, message }: Refusal) {
    super(message);
    this.code = code;
  }
}

export const status = signal<Status | undefined>(undefined);
export const connected = signal(true);
/** How often the server has come back, as when a forwarded port was down. What failed meanwhile is tried again. */
export const reconnections = signal(0);
/** The last thing that went wrong, until it is dismissed or the user has gone on. */
export const notice = signal<string | undefined>(undefined);

export async function request(path: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(path, options).catch(() => {
    throw new Refused({ code: "no-server", message: "The server does not answer." });
  });
  // As when another server has started on this port.
  if (response.status === 403) throw new Refused({ code: "no-server", message: "The server has a new address." });
  if (!response.ok) throw new Refused(await response.json());
  return response;
}

export async function call<Name extends keyof Api>(name: Name, input: Input<Name>): Promise<Answer<Name>> {
  return (await request(`api/${name}`, { method: "POST", body: JSON.stringify(input) })).json();
}

/** Follows the server's status while the tab is seen. A browser allows only a few open streams to one server. */
export function followStatus(): void {
  let stream: EventSource | undefined;
  const follow = (): void => {
    stream?.close();
    if (document.hidden && status.peek()) return;
    stream = new EventSource("status");
    stream.onmessage = ({ data }: MessageEvent<string>): void => {
      status.value = JSON.parse(data);
      if (!connected.value) {
        reconnections.value++;
        notice.value = undefined;
      }
      connected.value = true;
    };
    stream.onerror = (): void => {
      connected.value = false;
    };
  };
  document.addEventListener("visibilitychange", follow);
  // A browser gives a stream up for good once it has been refused, as by a server with a new address.
  setInterval(() => stream?.readyState === EventSource.CLOSED && follow(), 2000);
  follow();
}

export interface Asked<T> {
  /** The latest answer, which stays in view while the next is on its way. */
  readonly answer: T | undefined;
  readonly failure: string | undefined;
  readonly waiting: boolean;
}

/**
 * Asks the server, and again whenever the input or `news` changes. One question is out at a time, so that
 * typing or scrolling never builds a queue. Without an input, nothing is asked.
 */
export function useAnswer<Name extends keyof Api>(
  name: Name,
  input: Input<Name> | undefined,
  news?: unknown,
): Asked<Answer<Name>> {
  const question = JSON.stringify([input, news, reconnections.value]);
  const [last, setLast] = useState<{ question?: string; answer?: Answer<Name>; failure?: string }>({});
  const out = useRef(false);
  const waiting = input !== undefined && last.question !== question;
  useEffect(() => {
    if (!waiting || out.current) return;
    out.current = true;
    call(name, input)
      .then(
        (answer) => ({ question, answer }),
        (error: Error) => ({ question, failure: error.message }),
      )
      .then((outcome) => {
        out.current = false;
        setLast(outcome);
      });
  }, [question, last]);
  return { answer: last.answer, failure: last.failure, waiting };
}

/** Has the server learn from each change to the tags, for as long as the component is shown. */
export function useRefining(): void {
  useAnswer("refine", {}, status.value!.changes.tags);
}
