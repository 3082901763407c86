// Writes the little of ONNX that a transformer needs. The numbers are those of the fields in onnx.proto.

/** A message's bytes, in pieces, so that weights are copied only once. */
type Encoded = readonly Uint8Array[];

const FLOAT = 1;
const ATTRIBUTE_TYPES = { float: 1, int: 2 } as const;
const IR_VERSION = 8;
const OPSETS = { "": 17, "com.microsoft": 1 } as const;

function varint(number: number): Uint8Array {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(number));
  for (; rest >= 0x80n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return Uint8Array.of(...bytes, Number(rest));
}

function lengthOf(pieces: Encoded): number {
  return pieces.reduce((total, { length }) => total + length, 0);
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function message(...fields: readonly (readonly [field: number, value: number | string | Encoded])[]): Encoded {
  return fields.flatMap(([field, value]) => {
    if (typeof value === "number") return [varint(8 * field), varint(value)];
    const pieces = typeof value === "string" ? [new TextEncoder().encode(value)] : value;
    return [varint(8 * field + 2), varint(lengthOf(pieces)), ...pieces];
  });
}

function attribute(name: string, value: number): Encoded {
  if (Number.isInteger(value)) return message([1, name], [3, value], [20, ATTRIBUTE_TYPES.int]);
  return [...message([1, name], [20, ATTRIBUTE_TYPES.float]), varint(8 * 2 + 5), bytesOf(Float32Array.of(value))];
}

function floatTensor(name: string): Encoded {
  return message([1, name], [2, message([1, message([1, FLOAT])])]);
}

/** A graph under construction. Each method gives the name of the value that it adds. */
export class Graph {
  readonly #fields: (readonly [number, Encoded])[] = [];

  #name(): string {
    return `v${this.#fields.length}`;
  }

  input(name: string): string {
    this.#fields.push([11, floatTensor(name)]);
    return name;
  }

  constant(values: Float32Array, shape: readonly number[] = [values.length]): string {
    const name = this.#name();
    this.#fields.push([
      5,
      message(...shape.map((size) => [1, size] as const), [2, FLOAT], [8, name], [9, [bytesOf(values)]]),
    ]);
    return name;
  }

  /** An operator of ONNX Runtime's own is named with its domain, as in `com.microsoft.Gelu`. */
  apply(
    operator: string,
    inputs: readonly string[],
    attributes: Readonly<Record<string, number>> = {},
    name: string = this.#name(),
  ): string {
    const dot = operator.lastIndexOf(".");
    const settings = Object.entries(attributes).map(([key, value]) => [5, attribute(key, value)] as const);
    const node = message(
      ...inputs.map((input) => [1, input] as const),
      [2, name],
      [4, operator.slice(dot + 1)],
      ...settings,
      [7, operator.slice(0, Math.max(dot, 0))],
    );
    this.#fields.push([1, node]);
    return name;
  }

  /** The model's file, whose one output is called `output`. */
  toBytes(result: string): Uint8Array {
    this.apply("Identity", [result], {}, "output");
    const opsets = Object.entries(OPSETS).map(([domain, version]) => [8, message([1, domain], [2, version])] as const);
    const pieces = message(
      [1, IR_VERSION],
      [7, message([2, "graph"], ...this.#fields, [12, floatTensor("output")])],
      ...opsets,
    );
    const bytes = new Uint8Array(lengthOf(pieces));
    let at = 0;
    for (const piece of pieces) {
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }
}

export interface Tensor {
  readonly values: Float32Array;
  readonly shape: readonly number[];
}

/** Runs one graph on its named inputs. */
export type Session = (inputs: Readonly<Record<string, Tensor>>) => Promise<Float32Array>;

/** What runs graphs: ONNX Runtime, in whichever build the platform has. */
export type Runtime = (graph: Uint8Array) => Promise<Session>;
