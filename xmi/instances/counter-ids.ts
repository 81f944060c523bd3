// Many tools write ids that consist of a prefix and a counter, such as `_7` or `task12`. An array indexed by the
// counter finds their objects several times faster than a hash table of strings.
import { IntList } from '../../metamodel/state/int-list.js';
import { NO_OBJECT, type ObjectId } from '../../metamodel/state/pages.js';

const ZERO = 48;
const MAX_COUNTER_DIGITS = 7;
const COUNTER_BITS = 24;
const COUNTER_MASK = 2 ** COUNTER_BITS - 1;
const MAX_PREFIX_COUNT = 16;
/**
 * An id is split into a prefix and a counter, as in `task12`, only if the prefix is at most this long. This excludes
 * UUIDs that happen to end in a digit.
 */
const MAX_PREFIX_LENGTH = 12;
/**
 * An id such as `task12` is stored at index 12 of an array for the prefix `task`. If that index exceeds the file size
 * in bytes divided by this constant, the id goes into a hash table instead, so that an id like `task9000000` cannot
 * allocate a huge array.
 */
const MIN_FILE_BYTES_PER_COUNTER = 32;

export const NO_KEY = -1;

/** The ids that have one prefix, such as `task1`, `task2` and so on. */
interface IdSeries {
  readonly prefix: string;
  /** The UTF-16 code units of `prefix`, which are faster to read from an array than from a string. */
  readonly prefixCodes: readonly number[];
  /**
   * The high bits of the integer key of each id with this prefix: the index of `prefix` among all prefixes, shifted
   * left by `COUNTER_BITS`. The low bits of a key are the number after the prefix.
   */
  readonly keyBits: number;
  /** Entry `i` is the object whose id is `prefix` followed by the number `i`, or `NO_OBJECT`. */
  readonly objects: IntList;
}

/**
 * Maps ids that consist of a prefix and a counter, such as `task12`, to objects. Each such id is encoded as a key: a
 * 28-bit integer that holds the index of the prefix and the counter.
 */
export class CounterIdTable {
  private readonly series: IdSeries[] = [];

  constructor(private readonly fileSize: number) {}

  isEmpty(): boolean {
    return this.series.length === 0;
  }

  /**
   * Returns the integer that encodes the prefix and the counter of the id `text.slice(start, end)`, such as `task12`.
   * Returns `NO_KEY` if this table cannot hold the id, for example because it does not end in a digit.
   */
  findKey(text: string, start: number, end: number): number {
    let counter = 0;
    let prefixEnd = end;
    // Split the id into a prefix and a trailing number (`counter`). Leading zeros belong to the prefix, so that `a01`
    // (`a0`, 1) and `a1` (`a`, 1) stay distinct.
    const minOffset = Math.max(start, end - MAX_COUNTER_DIGITS);
    for (let offset = end - 1, weight = 1; offset >= minOffset; offset--, weight = Math.imul(weight, 10)) {
      const digit = text.charCodeAt(offset) - ZERO;
      if (digit < 0 || digit > 9) break;
      counter += Math.imul(digit, weight);
      if (digit > 0 || weight === 1) prefixEnd = offset;
    }
    if (prefixEnd === end || prefixEnd - start > MAX_PREFIX_LENGTH) return NO_KEY;
    if (counter * MIN_FILE_BYTES_PER_COUNTER > this.fileSize) return NO_KEY;
    const series = this.findSeries(text, start, prefixEnd);
    return series === undefined ? NO_KEY : series.keyBits | counter;
  }

  formatKey(key: number): string {
    return this.series[key >> COUNTER_BITS].prefix + (key & COUNTER_MASK);
  }

  /** Returns the object whose id is encoded by `key`, a result of `findKey`, or `NO_OBJECT` if there is none. */
  getObject(key: number): ObjectId {
    const { objects } = this.series[key >> COUNTER_BITS];
    const counter = key & COUNTER_MASK;
    return counter < objects.length ? objects.items[counter] : NO_OBJECT;
  }

  /** Stores `object` under the id that is encoded by `key`, a result of `findKey`. */
  setObject(key: number, object: ObjectId): void {
    const { objects } = this.series[key >> COUNTER_BITS];
    const counter = key & COUNTER_MASK;
    while (objects.length <= counter) objects.push(NO_OBJECT);
    objects.items[counter] = object;
  }

  private findSeries(text: string, start: number, end: number): IdSeries | undefined {
    for (let index = 0; index < this.series.length; index++)
      if (isSameSubstring(this.series[index].prefixCodes, text, start, end)) return this.series[index];
    const prefix = text.slice(start, end);
    if (this.series.length === MAX_PREFIX_COUNT || isPathOrUri(prefix)) return undefined;
    const prefixCodes = prefix.split('').map((character) => character.charCodeAt(0));
    this.series.push({ prefix, prefixCodes, keyBits: this.series.length << COUNTER_BITS, objects: new IntList() });
    return this.series.at(-1);
  }
}

/**
 * Whether an id that starts with `prefix` looks like a path or a URI, as `/1` and `a.xmi#1` do. Such an id must be
 * stored in the general hash table of ids, not in a `CounterIdTable`, which is not searched for references of that
 * form.
 */
function isPathOrUri(prefix: string): boolean {
  return prefix.startsWith('/') || prefix.includes('#');
}

/** Whether `text.slice(start, end)` has the code units `expected`. Starts at the end, where prefixes differ most. */
function isSameSubstring(expected: readonly number[], text: string, start: number, end: number): boolean {
  if (expected.length !== end - start) return false;
  for (let index = expected.length - 1; index >= 0; index--)
    if (expected[index] !== text.charCodeAt(start + index)) return false;
  return true;
}
