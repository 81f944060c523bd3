import { hashInteger, mixHash, mixString } from '../../../metamodel/support/hash.js';
import { Collection, type Outcome, type Value } from '../../../metamodel/values.js';
import { computeValueKey, getIdentityId } from './equality.js';
import { IndexCache, MIN_INDEXED_SIZE, tryCompute } from './index-cache.js';

/**
 * Returns the key under which a hash index stores `element`, an array if the element is stored under several keys, or
 * `undefined` if a key evaluates to invalid.
 */
export type KeyFunction = (element: Value) => Outcome | readonly Value[];

/** The key to look up in a hash index, an array of keys of which any may match, or `undefined` for OCL's invalid. */
export type Probe = Outcome | readonly Value[];

/** Returns a 32-bit hash of `value`. Values that are equal in OCL have equal hashes. */
function hashValue(value: Value): number {
  let hash = 0x2545f491;
  if (value instanceof Collection && value.kind === 'Sequence') {
    for (const item of value.items) hash = mixHash(hash, hashValue(item));
    return hash;
  }
  const key = computeValueKey(value);
  if (typeof key === 'number' && (key | 0) === key) return key | 0;
  if (typeof key === 'object' && key !== null) return getIdentityId(key);
  return mixString(hash, typeof key === 'string' ? key : String(key));
}

const NO_ENTRY = -1;
// Each hash table entry is `ENTRY_SIZE` consecutive integers of `HashTable.entries`. These are its field offsets.
const [HASH, POSITION, NEXT, ENTRY_SIZE] = [0, 1, 2, 3];

/**
 * Maps the hashes of element keys to positions in a collection. Keys are not stored, so a hash collision returns an
 * extra element. That is harmless, because the calling loop tests its condition on every returned element.
 */
export class HashTable {
  private entries: Int32Array;
  private length = 0;
  private readonly buckets: Int32Array;
  private readonly shift: number;
  /**
   * Positions of the elements whose key evaluates to invalid. Every lookup returns them too, because they may make the
   * result of the calling `select` or `exists` invalid.
   */
  private readonly invalidKeyPositions: number[] = [];
  /**
   * The elements for each hash that matches many elements, cached. A loop such as `exists` often stops after the first
   * few, so rebuilding the list for each lookup would dominate its cost.
   */
  private readonly largeGroups = new Map<number, readonly Value[]>();
  private readonly largePositionGroups = new Map<number, readonly number[]>();

  /** Indexes the items at the ascending `positions`, or all items by default. */
  constructor(
    private readonly items: readonly Value[],
    computeKey: KeyFunction,
    positions?: readonly number[],
  ) {
    this.entries = new Int32Array((positions ?? items).length * ENTRY_SIZE);
    if (positions) for (const position of positions) this.addElement(position, computeKey);
    else for (let position = 0; position < items.length; position++) this.addElement(position, computeKey);
    this.shift = Math.clz32((this.length / ENTRY_SIZE) | 1);
    this.buckets = new Int32Array(2 ** (32 - this.shift)).fill(NO_ENTRY);
    this.chainEntries();
  }

  /**
   * Returns, in collection order, the items whose key equals `probe` or, if `probe` is an array, one of its values. The
   * result may include other items too, such as those with a colliding hash or an invalid key.
   */
  findCandidates(probe: Value | readonly Value[]): readonly Value[] {
    if (!Array.isArray(probe) && this.invalidKeyPositions.length === 0)
      return this.findGroup(hashValue(probe as Value));
    if (this.invalidKeyPositions.length > this.items.length / 8) return this.items;
    return this.findPositions(probe)!.map((position) => this.items[position]);
  }

  /**
   * Returns the ascending positions of the items whose key may equal `probe`, or `undefined` if `probe` is invalid. A
   * large result for a single `probe` value is cached, so that later calls return the same array instance.
   */
  findPositions(probe: Probe): readonly number[] | undefined {
    if (probe === undefined) return undefined;
    if (Array.isArray(probe)) return this.mergePositions(probe.map(hashValue));
    const hash = hashValue(probe as Value);
    const cached = this.largePositionGroups.size > 0 && this.largePositionGroups.get(hash);
    if (cached) return cached;
    const positions = this.invalidKeyPositions.length > 0 ? this.mergePositions([hash]) : this.findByHash<number>(hash);
    // Cache `positions` only if it is long. Every lookup result includes all of `invalidKeyPositions` (the items whose
    // key is invalid), so do not cache one that consists mostly of those: the cache would hold a copy of them per hash.
    const isWorthCaching = positions.length >= Math.max(MIN_INDEXED_SIZE, 1.125 * this.invalidKeyPositions.length);
    if (isWorthCaching) this.largePositionGroups.set(hash, positions);
    return positions;
  }

  private mergePositions(hashes: readonly number[]): number[] {
    const positions = new Set([
      ...hashes.flatMap((hash) => this.findByHash<number>(hash)),
      ...this.invalidKeyPositions,
    ]);
    return [...positions].sort((a, b) => a - b);
  }

  private findGroup(hash: number): readonly Value[] {
    const group = (this.largeGroups.size > 0 && this.largeGroups.get(hash)) || this.findByHash(hash, this.items);
    if (group.length >= MIN_INDEXED_SIZE) this.largeGroups.set(hash, group);
    return group;
  }

  private addElement(position: number, computeKey: KeyFunction): void {
    const key = tryCompute(computeKey, this.items[position]);
    if (key === undefined) this.invalidKeyPositions.push(position);
    else if (Array.isArray(key)) for (let index = 0; index < key.length; index++) this.addEntry(key[index], position);
    else this.addEntry(key as Value, position);
  }

  private addEntry(key: Value, position: number): void {
    if (this.length === this.entries.length) {
      const grown = new Int32Array(2 * this.length);
      grown.set(this.entries);
      this.entries = grown;
    }
    this.entries[this.length + HASH] = hashValue(key);
    this.entries[this.length + POSITION] = position;
    this.length += ENTRY_SIZE;
  }

  private chainEntries(): void {
    const { entries, buckets } = this;
    for (let entry = this.length - ENTRY_SIZE; entry >= 0; entry -= ENTRY_SIZE) {
      const bucket = this.getBucket(entries[entry + HASH]);
      entries[entry + NEXT] = buckets[bucket];
      buckets[bucket] = entry;
    }
  }

  private getBucket(hash: number): number {
    return hashInteger(hash) >>> this.shift;
  }

  /** Returns the elements of `items` whose key has `hash`, or their positions if `items` is omitted. */
  private findByHash<T>(hash: number, items?: readonly T[]): T[] {
    const { entries } = this;
    let found: T[] | undefined;
    let lastPosition = NO_ENTRY;
    for (let entry = this.buckets[this.getBucket(hash)]; entry !== NO_ENTRY; entry = entries[entry + NEXT]) {
      if (entries[entry + HASH] !== hash || entries[entry + POSITION] === lastPosition) continue;
      lastPosition = entries[entry + POSITION];
      const item = items ? items[lastPosition] : (lastPosition as T);
      // Most keys match one element, so start with `[item]`: pushing onto an empty array would allocate spare capacity.
      if (found) found.push(item);
      else found = [item];
    }
    return found ?? [];
  }
}

export { MIN_INDEXED_SIZE };

/**
 * A hash index that finds the elements of a collection whose key, given by `computeKey`, may equal a searched value.
 */
export class ElementIndex {
  private readonly tables: IndexCache<Collection, HashTable>;

  constructor(computeKey: KeyFunction, onBuild?: () => void) {
    this.tables = new IndexCache(({ items }) => new HashTable(items, computeKey), onBuild);
  }

  /** Returns a superset of the elements whose key equals `probe`, or all elements if `probe` is invalid. */
  findCandidates(collection: Collection, probe: Probe): readonly Value[] {
    if (collection.items.length < MIN_INDEXED_SIZE || probe === undefined) return collection.items;
    return this.tables.findIndex(collection)?.findCandidates(probe) ?? collection.items;
  }
}
