import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { Collection, Outcome, Value } from '../../../metamodel/values.js';
import { ignoreOclError } from './errors.js';

/** A collection with fewer elements than this is scanned linearly instead of indexed. */
export const MIN_INDEXED_SIZE = 24;

/** Evaluates a part of a loop condition for one `element`, such as `e.age` in `select(e | e.age < limit)`. */
export type ElementFunction<T = Outcome> = (element: Value) => T;

/**
 * Returns `compute(element)`, or `undefined` if it throws an `OclError`. Building an index computes the key of every
 * element, even of those that the original loop would never reach. If the loop does reach `element`, evaluating its
 * condition throws the error again.
 */
export function tryCompute<T>(compute: ElementFunction<T>, element: Value): T | undefined {
  try {
    return compute(element);
  } catch (error) {
    ignoreOclError(error);
    return undefined;
  }
}

/**
 * Caches one index per collection. The index is built only when the collection is searched for the second time, because
 * a single search is cheaper as a linear scan.
 */
export class IndexCache<Source extends object, Index> {
  private readonly indexes = new WeakMap<Source, Index | null>();
  private lastSource: Source | undefined = undefined;
  private lastIndex: Index | undefined = undefined;

  constructor(
    private readonly buildIndex: (source: Source) => Index,
    private readonly onBuild?: () => void,
  ) {}

  findIndex(source: Source): Index | undefined {
    if (source === this.lastSource) return this.lastIndex;
    let index = this.indexes.get(source);
    if (index === undefined) return void this.indexes.set(source, null);
    if (index === null) {
      this.indexes.set(source, (index = this.buildIndex(source)));
      this.onBuild?.();
    }
    this.lastSource = source;
    return (this.lastIndex = index);
  }
}

/** Returns a function that calls `createIndex` once for each collection, and afterwards returns the cached index. */
export function cachePerCollection<Index>(createIndex: (collection: Collection) => Index): typeof createIndex {
  const indexes = new WeakMap<Collection, Index>();
  return (collection) => getOrCompute(indexes, collection, () => createIndex(collection));
}
