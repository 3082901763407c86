import { request } from "node:http";
import type { Workspace } from "../support/workspace.js";

/** Runs `gleanery tag`, and speaks to it as the page does. */
export async function serve(space: Workspace, call: string) {
  const running = space.start(`tag ${call}`);
  const [address] = await running.printed(/http:\S+(?=\n)/);
  const post = (name: string, input: unknown) =>
    fetch(`${address}api/${name}`, { method: "POST", body: JSON.stringify(input) });
  async function ask(name: string, input: unknown = {}) {
    const response = await post(name, input);
    const answer = await response.json();
    if (!response.ok) throw new Error(`${answer.code}: ${answer.message}`);
    return answer;
  }
  return {
    address,
    running,
    post,
    ask,
    /** Finishes a document, or with `more` says otherwise of it, tagging the first mention of each value. */
    async tag(index: number, values: Record<string, string>, more = {}) {
      const { text, key, tags: before } = await ask("document", { index });
      const spans = Object.entries(values).map(([label, value]) => spanOf(text, label, value));
      return ask("saveTags", { index, key, before, after: { spans, ...more } });
    },
    async label(index: number, topic: string) {
      return ask("labelDocument", { index, key: (await ask("document", { index })).key, topic, has: true });
    },
    async download(name: string) {
      return (await (await fetch(`${address}download/${name}`)).text()).replaceAll("\r\n", "\n");
    },
    /** The table as CSV, without its last column, which says what to check. */
    async table() {
      const csv = await this.download("table.csv");
      return csv.startsWith("{") ? csv : csv.replace(/,(?:"(?:[^"]|"")*"|[^,"\n]*)$/gm, "");
    },
    async kill() {
      running.child.kill("SIGKILL");
      await running.ended;
    },
  };
}

export function spanOf(text: string, label: string, value: string) {
  return { start: text.indexOf(value), end: text.indexOf(value) + value.length, label };
}

/** The status of a request sent exactly as written, which `fetch` would tidy. */
export function statusOf(address: string, path: string, headers = {}, method = "GET") {
  const { hostname, port } = new URL(address);
  return new Promise((resolve, reject) => {
    request({ hostname, port, path, headers, method }, (response) => resolve(response.resume().statusCode))
      .on("error", reject)
      .end();
  });
}

export const BOOKINGS = [
  ["Ila Brenn", "Teal 4"],
  ["Oro Vask", "Plum 9"],
  ["Pim Sutter", "Fern 2"],
  ["Una Drell", "Rose 7"],
  ["Teo Marn", "Sage 1"],
  ["Ada Quill", "Moss 6"],
  ["Noor Haverly", "Iris 3"],
  ["Ben Tolliver", "Wren 8"],
];

/** `docs/0.txt`, `docs/1.txt` … */
export const BOOKING_FILES = Object.fromEntries(
  BOOKINGS.map(([guest, room], n) => [
    `docs/${n}.txt`,
    `Booking ${70 + n}\nGuest: ${guest}\nRoom: ${room}\nPaid in full.\n`,
  ]),
);

export const bookingValues = (index: number) => ({ guest: BOOKINGS[index][0], room: BOOKINGS[index][1] });
