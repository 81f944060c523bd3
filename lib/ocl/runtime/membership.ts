// Membership tests and duplicate removal for collections. Small collections are scanned linearly; large ones use a hash
// table, or an array indexed by object id.
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { hashInteger } from '../../../metamodel/support/hash.js';
import type { Collection, Value } from '../../../metamodel/values.js';
import { areValuesEqual, computeValueKey, hasIdentityEquality, incrementCount } from './equality.js';

const EMPTY_CELL = -1;
/** The cells of an empty hash table, which each new table copies: that is much faster than filling an array. */
const INITIAL_CELLS = /* @__PURE__ */ Array.from({ length: 256 }, () => EMPTY_CELL);

/** Whether `key` is an integer from 0 to 2^30 - 1, as object ids and most Integers are. */
function isSmallNatural(key: unknown): key is number {
  return typeof key === 'number' && (key & 0x3fffffff) === key;
}

/** An open-addressing hash set of small natural numbers, several times faster than `Set`. */
class NaturalSet {
  private cells: number[] = INITIAL_CELLS.slice();
  private size = 0;

  /** Adds `value` and returns whether it was absent. */
  add(value: number): boolean {
    const { cells } = this;
    const mask = cells.length - 1;
    let index = hashInteger(value) >>> Math.clz32(mask);
    for (; cells[index] !== EMPTY_CELL; index = (index + 1) & mask) if (cells[index] === value) return false;
    cells[index] = value | 0;
    if (++this.size * 2 > mask) this.growTable();
    return true;
  }

  private growTable(): void {
    const oldCells = this.cells;
    this.cells = new Array<number>(oldCells.length * (oldCells.length < 1 << 16 ? 4 : 2)).fill(EMPTY_CELL);
    this.size = 0;
    for (const value of oldCells) if (value !== EMPTY_CELL) this.add(value);
  }
}

const MAX_SCANNED_SIZE = 16;
const MAX_LINEAR_SET_SIZE = 10;
const SEARCHES_BEFORE_HASHING = 4;
const MARK_TABLE_LIMIT = 1 << 25;

// The "seen" set of `removeDuplicates`, indexed by object id or small Integer. A value has been seen if its entry
// equals `epoch`, so incrementing `epoch` empties the set without clearing the array.
let marks = new Int32Array(0);
let epoch = 0;

function startEpoch(): void {
  if (++epoch < 2 ** 30) return;
  marks.fill(0);
  epoch = 1;
}

/**
 * Adds `value` to `marks`, the array that serves as the set of seen values, and returns whether it was absent. Returns
 * `undefined` if `value` is not a non-negative integer below `MARK_TABLE_LIMIT`.
 */
function markValue(value: Value): boolean | undefined {
  if (typeof value !== 'number' || (value | 0) !== value || value < 0 || value >= MARK_TABLE_LIMIT) return undefined;
  if (value >= marks.length) {
    const grown = new Int32Array(Math.min(MARK_TABLE_LIMIT, 2 * value + 1024));
    grown.set(marks);
    marks = grown;
  }
  if (marks[value] === epoch) return false;
  marks[value] = epoch;
  return true;
}

/** Returns the first occurrence of each value in `items`, in order. */
export function removeDuplicates<T extends Value>(items: readonly T[]): readonly T[] {
  if (items.length < 2) return items;
  const uniqueItems: T[] = [];
  startEpoch();
  for (let index = 0; index < items.length; index++) {
    const isNew = markValue(items[index]);
    if (isNew === undefined) return removeDuplicatesByKey(items);
    if (isNew) uniqueItems.push(items[index]);
  }
  return uniqueItems;
}

function removeDuplicatesByKey<T extends Value>(items: readonly T[]): T[] {
  const seen = new ValueSet();
  const uniqueItems: T[] = [];
  for (const item of items) if (seen.add(item)) uniqueItems.push(item);
  return uniqueItems;
}

/** A mutable set of values that are compared by OCL equality. */
export class ValueSet {
  private readonly linearKeys: unknown[] = [];
  private hashedKeys: Set<unknown> | undefined = undefined;
  private naturals: NaturalSet | undefined = undefined;

  /** Adds `value` and returns whether it was absent. */
  add(value: Value): boolean {
    const key = computeValueKey(value);
    const { linearKeys } = this;
    // NaN always goes to the hash set, because the linear scan compares with `===` and would never find it.
    if (linearKeys.length > MAX_LINEAR_SET_SIZE || Number.isNaN(key)) return this.addHashed(key);
    for (let index = 0; index < linearKeys.length; index++) if (linearKeys[index] === key) return false;
    if (linearKeys.push(key) > MAX_LINEAR_SET_SIZE) for (const linearKey of linearKeys) this.addHashed(linearKey);
    return true;
  }

  private addHashed(key: unknown): boolean {
    if (isSmallNatural(key)) return (this.naturals ??= new NaturalSet()).add(key);
    const hashedKeys = (this.hashedKeys ??= new Set());
    return hashedKeys.size < hashedKeys.add(key).size;
  }
}

export function getElementCounts(collection: Collection): Map<unknown, number> {
  if (collection.counts) return collection.counts;
  const counts = new Map<unknown, number>();
  for (const item of collection.items) incrementCount(counts, item);
  return (collection.counts = counts);
}

function isWorthHashing(collection: Collection): boolean {
  return collection.items.length > MAX_SCANNED_SIZE && ++collection.searchCount > SEARCHES_BEFORE_HASHING;
}

/** Returns the zero-based index of the first item equal to `value`, or -1. */
export function findValueIndex(items: readonly Value[], value: Value): number {
  // `indexOf` compares with `===`, which is enough for these values. It is not enough for a number, which can also
  // equal an `IntegralReal` or `Decimal` object.
  if (typeof value === 'string' || typeof value === 'boolean' || value === null || hasIdentityEquality(value))
    return items.indexOf(value);
  if (Number.isNaN(value)) return items.findIndex((item) => areValuesEqual(item, value));
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    if (item === value || ((typeof item === 'object' || typeof value === 'object') && areValuesEqual(item, value)))
      return index;
  }
  return -1;
}

/**
 * Maps each element of a collection, by its `computeValueKey`, to the index of its first occurrence. It covers the
 * first `indexedCount` items, and is extended if items are appended.
 */
interface PositionIndex {
  readonly indexes: Map<unknown, number>;
  indexedCount: number;
  searchCount: number;
}

const positionIndexes = /* @__PURE__ */ new WeakMap<Collection, PositionIndex>();

/**
 * Returns the zero-based index of the first item equal to `value`, or -1. For a large collection that is searched
 * repeatedly, it builds and caches a hash table from item to index.
 */
export function findElementIndex(collection: Collection, value: Value): number {
  const { items } = collection;
  if (items.length <= MAX_SCANNED_SIZE) return findValueIndex(items, value);
  const positionIndex = getOrCompute(positionIndexes, collection, () => ({
    indexes: new Map(),
    indexedCount: 0,
    searchCount: 0,
  }));
  if (++positionIndex.searchCount <= SEARCHES_BEFORE_HASHING) return findValueIndex(items, value);
  const { indexes } = positionIndex;
  for (; positionIndex.indexedCount < items.length; positionIndex.indexedCount++) {
    const key = computeValueKey(items[positionIndex.indexedCount]);
    if (!indexes.has(key)) indexes.set(key, positionIndex.indexedCount);
  }
  return indexes.get(computeValueKey(value)) ?? -1;
}

/**
 * Discards the table from item to index that `findElementIndex` cached for `collection`. Must be called when the items
 * are mutated other than by appending.
 */
export function discardPositionIndex(collection: Collection): void {
  positionIndexes.delete(collection);
}

/**
 * Removes the item at `index` from a Set by moving the last item there, and updates the table from item to index that
 * `findElementIndex` may have cached.
 */
export function removeBySwapping(set: Collection, index: number): void {
  const items = set.items as Value[];
  const [removed, last] = [items[index], items.pop()!];
  if (index < items.length) items[index] = last;
  const positionIndex = positionIndexes.get(set);
  if (positionIndex?.indexedCount !== items.length + 1) {
    if (positionIndex?.indexedCount) discardPositionIndex(set);
    return;
  }
  positionIndex.indexedCount--;
  positionIndex.indexes.set(computeValueKey(last), index).delete(computeValueKey(removed));
}

export function includesElement(collection: Collection, value: Value): boolean {
  if (isWorthHashing(collection)) return getElementCounts(collection).has(computeValueKey(value));
  return findValueIndex(collection.items, value) >= 0;
}

export function countOccurrences(collection: Collection, value: Value): number {
  if (isWorthHashing(collection)) return getElementCounts(collection).get(computeValueKey(value)) ?? 0;
  let occurrenceCount = 0;
  for (const item of collection.items) if (areValuesEqual(item, value)) occurrenceCount++;
  return occurrenceCount;
}

export function includesAll(collection: Collection, others: Collection): boolean {
  for (const item of others.items) if (!includesElement(collection, item)) return false;
  return true;
}

export function excludesAll(collection: Collection, others: Collection): boolean {
  for (const item of others.items) if (includesElement(collection, item)) return false;
  return true;
}
