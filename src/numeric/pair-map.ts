/** Numbers distinct pairs of integers from 1 up, in a flat hash table. */
export class PairMap {
  size = 0;
  /** Three items a slot: the pair, then its number, which is 0 in a free slot. */
  #slots = new Int32Array(3 * 64);
  #shift = 32 - 6;

  /** The pair's number, or 0 if it has none. */
  get(first: number, second: number): number {
    return this.#slots[this.#find(first, second) + 2]!;
  }

  /** The pair's number, which is `size` if it is new. */
  intern(first: number, second: number): number {
    const at = this.#find(first, second);
    if (this.#slots[at + 2] !== 0) return this.#slots[at + 2]!;
    this.#put(at, first, second, ++this.size);
    if (6 * this.size > this.#slots.length) this.#grow();
    return this.size;
  }

  #find(first: number, second: number): number {
    const slots = this.#slots;
    let at = 3 * (Math.imul(Math.imul(first, 0x85ebca6b) ^ second, 0x9e3779b1) >>> this.#shift);
    while (slots[at + 2] !== 0 && (slots[at] !== first || slots[at + 1] !== second)) {
      at = at + 3 === slots.length ? 0 : at + 3;
    }
    return at;
  }

  #put(at: number, first: number, second: number, number: number): void {
    this.#slots[at] = first;
    this.#slots[at + 1] = second;
    this.#slots[at + 2] = number;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(2 * old.length);
    this.#shift--;
    for (let at = 0; at < old.length; at += 3) {
      if (old[at + 2] !== 0) this.#put(this.#find(old[at]!, old[at + 1]!), old[at]!, old[at + 1]!, old[at + 2]!);
    }
  }
}
