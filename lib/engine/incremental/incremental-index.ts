import type { ObjectId } from '../../../metamodel/state/pages.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { Collection, Outcome, Value } from '../../../metamodel/values.js';
import { runWithDeepRecursion } from '../../ocl/runtime/deep-recursion.js';
import { MIN_INDEXED_SIZE } from '../../ocl/runtime/element-index.js';
import { computeValueKey } from '../../ocl/runtime/equality.js';
import { ignoreOclError } from '../../ocl/runtime/errors.js';
import { CellTable, type DependencyGraph } from './dependency-graph.js';

export type Probe = Outcome | readonly Value[];

/** Returns the index keys of an object, or `undefined` if a key is invalid. */
export type KeysGetter = (object: ObjectId) => readonly Value[] | undefined;

interface Bucket {
  readonly cell: number;
  /** The ids of the objects in this bucket of the hash index, in ascending order. */
  readonly members: ObjectId[];
}

/**
 * The bucket key for objects whose key expression evaluates to invalid. Every lookup also returns these objects, so
 * that the caller evaluates its `select` or `exists` condition on them and gets the same result as a full scan.
 */
const INVALID_KEY = Symbol('invalid key');

function findInsertionIndex(members: readonly ObjectId[], object: ObjectId): number {
  let [low, high] = [0, members.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (members[middle] < object) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A hash index over all instances of a class, which is updated as the model is edited. Each bucket is a node of the
 * dependency graph, so a change to an object's key invalidates only the computations that looked up its old or new key.
 */
export class IncrementalIndex {
  /**
   * True while an object's keys are computed. A key expression may itself query this index, which is then incomplete,
   * so `find` declines to answer.
   */
  private isComputingKeys = false;
  private readonly buckets = new Map<unknown, Bucket>();
  private readonly keys = new Map<ObjectId, readonly unknown[]>();
  private readonly keyCells: CellTable;
  private readonly bucketCells: CellTable;
  private readonly freeCells: number[] = [];
  private readonly pending = new Set<ObjectId>();
  private readonly positions = new WeakMap<Collection, Map<Value, number[]>>();

  /** `unindexed` lists the objects to index on first use: the initial extent of the indexed class. */
  constructor(
    graph: DependencyGraph,
    private readonly unindexed: ObjectId[],
  ) {
    this.unindexed.reverse();
    this.keyCells = new CellTable(graph, (object) => this.pending.add(object));
    this.bucketCells = new CellTable(graph);
  }

  get isUpToDate(): boolean {
    return this.pending.size === 0;
  }

  add(object: ObjectId): void {
    this.pending.add(object);
  }

  remove(object: ObjectId): void {
    this.keyCells.clearReads(object);
    this.pending.delete(object);
    this.setKeys(object, []);
    this.keys.delete(object);
  }

  /** Re-indexes the objects whose keys may have changed. */
  refresh(getKeys: KeysGetter): void {
    for (const object of [...this.pending]) {
      this.pending.delete(object);
      this.setKeys(
        object,
        this.computeKeys(object, () => runWithDeepRecursion(() => getKeys(object))),
      );
    }
  }

  /**
   * Indexes the objects that existed when the index was created. If `getKeys` recurses too deeply and throws, the
   * objects indexed so far are kept, and calling `fill` again continues with the rest.
   */
  fill(getKeys: KeysGetter): void {
    for (const { unindexed } = this; unindexed.length > 0 && !this.isComputingKeys; unindexed.pop()) {
      this.setKeys(unindexed.at(-1)!, this.computeKeys(unindexed.at(-1)!, getKeys));
    }
  }

  /**
   * Returns, in ascending order, the objects whose key is invalid or equals `probe` (or one of its elements, if it is
   * an array). Returns `undefined` if the index cannot be used, so that the caller must test every object.
   */
  find(probe: Probe): readonly ObjectId[] | undefined {
    if (probe === undefined || this.isComputingKeys) return undefined;
    const keys = [INVALID_KEY, ...(Array.isArray(probe) ? probe : [probe as Value]).map(computeValueKey)];
    const found: ObjectId[][] = [];
    for (const key of keys) {
      const { cell, members } = this.getBucket(key);
      this.bucketCells.read(cell);
      if (members.length > 0) found.push(members);
    }
    return found.length === 1 ? found[0] : [...new Set(found.flat())].sort((a, b) => a - b);
  }

  /**
   * Returns, in collection order, the elements of `collection` whose index key may equal the searched value `probe` (or
   * one of its items, if it is an array). The result may include elements that do not match, so the caller must test
   * each one.
   */
  findInCollection(collection: Collection, probe: Probe): readonly Value[] {
    const { items } = collection;
    const found = this.find(probe);
    if (!found || found.length > MIN_INDEXED_SIZE * items.length) return items;
    const positions = this.getPositions(collection);
    const indexes = [null, ...found].flatMap((object) => positions.get(object) ?? []);
    return indexes.sort((a, b) => a - b).map((index) => items[index]);
  }

  /**
   * Maps each element of `collection` to its positions in it. The positions of elements that the index does not cover,
   * such as null or an EClass, are all listed under the key `null`.
   */
  private getPositions(collection: Collection): Map<Value, number[]> {
    if (!this.positions.has(collection)) {
      const positions = new Map<Value, number[]>();
      collection.items.forEach((item, index) => {
        const key = this.keys.has(item as ObjectId) || this.pending.has(item as ObjectId) ? item : null;
        getOrCompute(positions, key, () => []).push(index);
      });
      this.positions.set(collection, positions);
    }
    return this.positions.get(collection)!;
  }

  private computeKeys(object: ObjectId, getKeys: KeysGetter): unknown[] {
    this.isComputingKeys = true;
    try {
      return this.keyCells.computeCell(object, getKeys)?.map(computeValueKey) ?? [INVALID_KEY];
    } catch (error) {
      ignoreOclError(error);
      return [INVALID_KEY];
    } finally {
      this.isComputingKeys = false;
    }
  }

  private setKeys(object: ObjectId, newKeys: readonly unknown[]): void {
    const [previousKeys, keys] = [new Set(this.keys.get(object)), new Set(newKeys)];
    this.keys.set(object, [...keys]);
    for (const key of keys) {
      if (previousKeys.delete(key)) continue;
      const { cell, members } = this.getBucket(key);
      members.splice(findInsertionIndex(members, object), 0, object);
      this.bucketCells.invalidate(cell);
    }
    for (const key of previousKeys) {
      const { cell, members } = this.buckets.get(key)!;
      members.splice(findInsertionIndex(members, object), 1);
      this.bucketCells.invalidate(cell);
      if (members.length === 0 && this.buckets.delete(key)) this.freeCells.push(cell);
    }
  }

  private getBucket(key: unknown): Bucket {
    let bucket = this.buckets.get(key);
    if (!bucket) this.buckets.set(key, (bucket = { cell: this.freeCells.pop() ?? this.buckets.size, members: [] }));
    return bucket;
  }
}
