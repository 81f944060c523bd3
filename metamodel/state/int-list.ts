/** Returns a copy of `items` with twice the capacity, or with `minLength` entries if that is larger. */
export function growArray(items: Int32Array, minLength = 0): Int32Array {
  const copy = new Int32Array(Math.max(minLength, items.length * 2));
  copy.set(items);
  return copy;
}

/** A growable list of 32-bit integers, stored outside the garbage-collected heap. */
export class IntList {
  /** The backing array. It is reallocated when the list grows. */
  items: Int32Array = new Int32Array(64);
  length = 0;

  /** Appends `item` and returns its index. */
  push(item: number): number {
    if (this.length === this.items.length) this.reserve(1);
    this.items[this.length] = item;
    return this.length++;
  }

  /** Ensures capacity for `additionalCount` more items, and returns the backing array. */
  reserve(additionalCount: number): Int32Array {
    if (this.length + additionalCount > this.items.length)
      this.items = growArray(this.items, this.length + additionalCount);
    return this.items;
  }
}
