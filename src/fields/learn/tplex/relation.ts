import { withRoom } from "../../../numeric/arrays.js";

/** The relation p→r, as pairs of a pattern's number and a position. */
export class Relation {
  count = 0;
  patterns: Int32Array = new Int32Array(0);
  positions: Int32Array = new Int32Array(0);

  add(pattern: number, position: number): void {
    if (this.count === this.patterns.length) {
      this.patterns = withRoom(this.patterns, this.count + 1);
      this.positions = withRoom(this.positions, this.count + 1);
    }
    this.patterns[this.count] = pattern;
    this.positions[this.count++] = position;
  }
}
