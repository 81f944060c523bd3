const CHUNK_BITS = 12;
const OFFSET_MASK = (1 << CHUNK_BITS) - 1;

/** A list of 32-bit integers, stored in fixed-size pages so that it grows without copying. */
export class PagedIntList {
  length = 0;
  private readonly pages: Int32Array[] = [];

  get(index: number): number {
    return this.pages[index >> CHUNK_BITS][index & OFFSET_MASK];
  }

  set(index: number, value: number): void {
    this.pages[index >> CHUNK_BITS][index & OFFSET_MASK] = value;
  }

  /** Appends `value` and returns its index. */
  push(value: number): number {
    if (this.length >> CHUNK_BITS === this.pages.length) this.pages.push(new Int32Array(OFFSET_MASK + 1));
    this.set(this.length, value);
    return this.length++;
  }

  *[Symbol.iterator](): Generator<number> {
    for (let index = 0; index < this.length; index++) yield this.get(index);
  }
}
