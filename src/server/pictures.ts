import { InputError } from "../text/input-error.js";
import { Background } from "./background.js";
import type { PageDocument } from "./intake.js";
import { PICTURE_WIDTHS } from "./protocol.js";

/** Some 20 MB. */
const KEPT = 60;

/** Draws documents' pages, in a thread of their own, and keeps the latest. */
export class Pictures {
  readonly #thread = new Background(() => []);
  readonly #drawn = new Map<string, Promise<Uint8Array | undefined>>();

  constructor(private readonly password: string | undefined) {}

  /** A JPEG. `place` counts the document's own pages from 0. */
  async of({ id, source, boxes, firstPage = 1 }: PageDocument, place: number, width: number): Promise<Uint8Array> {
    const size = boxes?.sizes[place];
    if (!source || !size)
      throw new InputError("no-page", { file: id, problem: "There is no such page.", fix: "Reload." });
    const order = { path: source, page: firstPage + place, width, turn: size.turn, password: this.password };
    const key = JSON.stringify(order);
    const picture = this.#drawn.get(key) ?? this.#thread.run("drawPage", order);
    this.#drawn.delete(key);
    this.#drawn.set(key, picture);
    if (this.#drawn.size > KEPT) this.#drawn.delete(this.#drawn.keys().next().value!);
    picture.catch(() => this.#drawn.delete(key));
    return (await picture)!;
  }

  /** Starts the thread and loads its libraries, while the first file is still being read. */
  warmUp(): void {
    this.#thread.run("loadDrawing", {}).catch(() => {});
  }

  /** Draws a page that will probably be asked for soon. */
  prepare(document: PageDocument, place = 0): void {
    if (document.source && document.boxes?.sizes[place]) this.of(document, place, PICTURE_WIDTHS[0]).catch(() => {});
  }
}
