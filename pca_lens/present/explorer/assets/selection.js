// Which rows the person has pointed out. They are kept by their place in the table, so that they
// stay the same rows whatever happens to the picture.

export class Selection {
  /** For each row of the table: 0, or the number of the selection that holds it. */
  #numbers = /** @type {Uint8Array?} */ (null);
  /** The selection that is being made: 2 while one is compared with the first. */
  current = 1;
  /** One row's place in the table, or -1. */
  row = -1;
  /** @type {Question?} */
  question = null;

  /**
   * @param {RowsPart} rows
   * @param {(point: number) => boolean} holds
   * @param {boolean} adds
   */
  select({ count, positions, total }, holds, adds) {
    const numbers = this.#numbers ?? new Uint8Array(total), { current } = this;
    if (!adds) {
      for (let row = 0; row < total; row++) if (numbers[row] === current) numbers[row] = 0;
    }
    if (adds && this.row >= 0) numbers[this.row] = current;
    for (let point = 0; point < count; point++) {
      const row = positions ? positions[point] : point;
      if (!numbers[row] && holds(point)) numbers[row] = current;
    }
    if (!numbers.includes(1)) return this.clear();
    [this.#numbers, this.row] = [numbers, -1];
    const selections = [1, 2].filter((number) => numbers.includes(number)).map((number) =>
      bitsOf(numbers, number)
    );
    this.question = { id: Date.now(), selections };
  }

  /** @param {number} row */
  pick(row) {
    this.clear();
    [this.row, this.question] = [row, { id: Date.now(), row }];
  }

  clear() {
    [this.#numbers, this.current, this.row, this.question] = [null, 1, -1, null];
  }

  /**
   * The number of each point's selection, or null if there is none.
   * @param {RowsPart} rows
   */
  mask({ positions }) {
    const numbers = this.#numbers;
    if (!numbers || !positions) return numbers;
    const mask = new Uint8Array(positions.length);
    for (let point = 0; point < mask.length; point++) mask[point] = numbers[positions[point]];
    return mask;
  }

  /** How many rows the selection that is being made holds. */
  get count() {
    let count = 0;
    for (const number of this.#numbers ?? []) if (number === this.current) count++;
    return count;
  }
}

/**
 * One bit for each row, in base64: 167 KB for a million.
 * @param {Uint8Array} numbers
 * @param {number} number
 */
function bitsOf(numbers, number) {
  const bytes = new Uint8Array(Math.ceil(numbers.length / 8));
  for (let row = 0; row < numbers.length; row++) {
    if (numbers[row] === number) bytes[row >> 3] |= 128 >> (row & 7);
  }
  let text = "";
  for (let start = 0; start < bytes.length; start += 8192) {
    text += String.fromCharCode(...bytes.subarray(start, start + 8192));
  }
  return btoa(text);
}
