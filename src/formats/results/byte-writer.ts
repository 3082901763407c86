const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Builds JSON as UTF-8. Joining many short strings and then encoding them takes about twice as long. */
export class ByteWriter {
  #bytes: Buffer = Buffer.allocUnsafeSlow(64 * 1024);
  #length = 0;

  #reserve(more: number): Buffer {
    if (this.#length + more > this.#bytes.length) {
      const larger = Buffer.allocUnsafeSlow(2 * this.#length + more);
      this.#bytes.copy(larger, 0, 0, this.#length);
      this.#bytes = larger;
    }
    return this.#bytes;
  }

  /** Text that was encoded beforehand. */
  bytes(piece: Uint8Array): void {
    const bytes = this.#reserve(piece.length);
    const at = this.#length;
    // A call costs as much as copying about this many bytes one by one.
    if (piece.length > 20) bytes.set(piece, at);
    else for (let index = 0; index < piece.length; index++) bytes[at + index] = piece[index]!;
    this.#length += piece.length;
  }

  text(text: string): void {
    const written = this.#reserve(3 * text.length).write(text, this.#length);
    this.#length += written;
  }

  wholeNumber(number: number): void {
    let digits = 1;
    for (let power = 10; power <= number; power *= 10) digits++;
    const bytes = this.#reserve(digits);
    this.#length += digits;
    for (let at = this.#length - 1, rest = number; digits-- > 0; at--, rest = (rest / 10) | 0)
      bytes[at] = 0x30 + (rest % 10);
  }

  /** A JSON string. Plain ASCII, as most values are, is copied as it is. */
  quoted(text: string): void {
    const bytes = this.#reserve(text.length + 2);
    let at = this.#length;
    bytes[at++] = QUOTE;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit < 0x20 || unit > 0x7e || unit === QUOTE || unit === BACKSLASH) {
        this.text(JSON.stringify(text));
        return;
      }
      bytes[at++] = unit;
    }
    bytes[at++] = QUOTE;
    this.#length = at;
  }

  /** All that was written since the last call. */
  take(): Uint8Array {
    const taken = new Uint8Array(this.#bytes.subarray(0, this.#length));
    this.#length = 0;
    return taken;
  }
}
