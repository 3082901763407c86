// PDFium, compiled to WebAssembly: loading it, bounding its memory, and opening a file in it.

import { readFileSync } from "node:fs";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { InputError, option } from "../../text/input-error.js";
import { FILE_LIMITS, tooLarge } from "../files/limits.js";

export const CONVERT_FIX = "Print it to a new PDF, or cut it into parts.";
const WRONG_PASSWORD = 4;
/** WebAssembly's memory never shrinks, so an instance that has grown past this is dropped after its file. */
const KEPT_BYTES = 128 * 1024 * 1024;

class OutOfMemory extends Error {}

let compiled: WebAssembly.Module | undefined;

/** The engine asks its host for more memory. This host refuses past the limit, which ends the call at once. */
async function start(): Promise<Engine> {
  compiled ??= new WebAssembly.Module(readFileSync(new URL(import.meta.resolve("@embedpdf/pdfium/pdfium.wasm"))));
  let exports: WebAssembly.Exports = {};
  const api = await init({
    printErr: () => {},
    instantiateWasm(imports, done) {
      const grow = imports.env!.emscripten_resize_heap as (bytes: number) => boolean;
      const emscripten_resize_heap = (bytes: number): boolean => {
        if (bytes >>> 0 > FILE_LIMITS.pdfMemoryBytes) throw new OutOfMemory();
        return grow(bytes);
      };
      const instance = new WebAssembly.Instance(compiled!, {
        ...imports,
        env: { ...imports.env, emscripten_resize_heap },
      });
      done(instance);
      exports = instance.exports;
      return exports;
    },
  });
  api.PDFiumExt_Init();
  return new Engine(api, exports);
}

export class Engine {
  readonly api: WrappedPdfiumModule;
  /** The same functions without their wrappers, for those that take only numbers and are called for each character. */
  readonly direct: WrappedPdfiumModule;
  /** The address of room for eight doubles, where a call can leave its results. */
  readonly results: number;
  readonly #memory: WebAssembly.Memory;
  #view: DataView;

  constructor(api: WrappedPdfiumModule, exports: WebAssembly.Exports) {
    this.api = api;
    this.direct = exports as unknown as WrappedPdfiumModule;
    this.results = api.pdfium.wasmExports.malloc(64);
    this.#memory = exports.memory as WebAssembly.Memory;
    this.#view = new DataView(new ArrayBuffer(0));
  }

  get size(): number {
    return this.#memory.buffer.byteLength;
  }

  /** All of its memory. The view is good until the next call that allocates. */
  get view(): DataView {
    if (this.#view.buffer !== this.#memory.buffer) this.#view = new DataView(this.#memory.buffer);
    return this.#view;
  }

  bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#memory.buffer, address, length);
  }

  /** The floats that `call` leaves at the address that it is given. */
  floats(count: number, call: (address: number) => unknown): number[] {
    this.bytes(this.results, 4 * count).fill(0);
    call(this.results);
    return Array.from({ length: count }, (_, index) => this.view.getFloat32(this.results + 4 * index, true));
  }

  /** The string that `call` writes, once it has said how much room it needs. */
  string(call: (address: number, room: number) => number): string {
    const { malloc, free } = this.api.pdfium.wasmExports;
    const room = call(0, 0);
    if (room <= 2) return "";
    const address = malloc(room);
    call(address, room);
    const text = Buffer.from(this.bytes(address, room - 2)).toString("utf16le");
    free(address);
    return text;
  }
}

/** An open file, or an open page of one. The numbers are PDFium's handles. */
export interface Pdf {
  readonly id: string;
  readonly engine: Engine;
  readonly document: number;
  readonly form: number;
  /** If it needed one. */
  readonly password: string | undefined;
}

export interface PdfPage extends Pdf {
  readonly page: number;
}

function refusal({ api }: Engine, file: string, password: string | undefined): InputError {
  if (api.FPDF_GetLastError() !== WRONG_PASSWORD) return damaged(file);
  return new InputError("locked-file", {
    file,
    problem: password ? "The password does not open this PDF." : "This PDF is locked with a password.",
    fix: `Give its password with ${option("password")}, or in the variable GLEANERY_PASSWORD.`,
  });
}

export function damaged(file: string): InputError {
  const fix = "It may be damaged or cut short: open it, and save it again.";
  return new InputError("damaged-file", { file, problem: "This can't be read as a PDF.", fix });
}

let running: Engine | undefined;
let starting: Promise<void> | undefined;

/** Opens a PDF for `read`, which must not wait for anything: so the engine, and its limit, serve one file at a time. */
export async function withPdf<T>(
  bytes: Uint8Array,
  id: string,
  given: string | undefined,
  read: (pdf: Pdf) => T,
): Promise<T> {
  while (!running) {
    starting ??= start().then((started) => {
      [running, starting] = [started, undefined];
    });
    await starting;
  }
  const engine = running;
  const { api } = engine;
  const { malloc, free } = api.pdfium.wasmExports;
  const key = given ?? process.env.GLEANERY_PASSWORD;
  // After an error in mid-file nothing is closed: the whole engine is dropped.
  running = undefined;
  try {
    const address = malloc(bytes.length + 1);
    engine.bytes(address, bytes.length).set(bytes);
    // A pile may mix locked files with ones that only forbid changes, and open with no password.
    const unlocked = api.FPDF_LoadMemDocument(address, bytes.length, "");
    const document = unlocked || (key ? api.FPDF_LoadMemDocument(address, bytes.length, key) : 0);
    if (!document) {
      free(address);
      running = engine;
      throw refusal(engine, id, key);
    }
    const formInfo = api.PDFiumExt_OpenFormFillInfo();
    const form = api.PDFiumExt_InitFormFillEnvironment(document, formInfo);
    const result = read({ id, engine, document, form, password: unlocked ? undefined : key });
    api.PDFiumExt_ExitFormFillEnvironment(form);
    api.PDFiumExt_CloseFormFillInfo(formInfo);
    api.FPDF_CloseDocument(document);
    free(address);
    if (engine.size <= KEPT_BYTES) running = engine;
    return result;
  } catch (error) {
    if (error instanceof OutOfMemory)
      throw tooLarge("The memory that this PDF needs", FILE_LIMITS.pdfMemoryBytes, id, CONVERT_FIX);
    throw error instanceof WebAssembly.RuntimeError ? damaged(id) : error;
  }
}

/** Opens a page, counted from 0, for `read`. Nothing if it is missing or damaged. */
export function withPage<T>(pdf: Pdf, index: number, read: (page: PdfPage) => T): T | undefined {
  const { api } = pdf.engine;
  const page = api.FPDF_LoadPage(pdf.document, index);
  if (!page) return undefined;
  // Until this, every box reads as not ticked.
  api.FORM_OnAfterLoadPage(page, pdf.form);
  const result = read({ ...pdf, page });
  api.FORM_OnBeforeClosePage(page, pdf.form);
  api.FPDF_ClosePage(page);
  return result;
}
