import { Collection, type Outcome } from '../../../metamodel/values.js';
import { serializeKey } from './equality.js';

/**
 * A `MemoTable` is cleared when the total weight of its entries exceeds this. An entry weighs `ENTRY_WEIGHT`, plus the
 * number of elements if its result is a collection.
 */
const MAX_TOTAL_WEIGHT = 2 ** 22;
const ENTRY_WEIGHT = 64;
const INITIAL_MISS_BUDGET = 4096;

/**
 * Memoizes the results of one expression by key, in bounded memory. If the hit rate is low, it keeps only the last
 * result.
 */
export class MemoTable {
  /** The memoized result for the key of the last successful `findResult` or the last `addResult` call. */
  result: Outcome = undefined;
  private lastKey: unknown = this;
  private readonly results = new Map<unknown, Outcome>();
  private totalWeight = 0;
  private missBudget = INITIAL_MISS_BUDGET;

  /**
   * Combines `values` into one memoization key. If the table has stopped storing results because of too many misses,
   * skips that work and returns a key that equals no other.
   */
  combineKeys(values: readonly Outcome[]): unknown {
    return this.missBudget === 0
      ? values
      : values.map((value) => (value === undefined ? '' : serializeKey(value))).join();
  }

  findResult(key: unknown): boolean {
    if (key === this.lastKey) return true;
    if (this.missBudget === 0 || !this.results.has(key)) return false;
    this.missBudget++;
    this.lastKey = key;
    this.result = this.results.get(key);
    return true;
  }

  addResult(key: unknown, result: Outcome): void {
    this.lastKey = key;
    this.result = result;
    if (this.missBudget === 0) return;
    this.missBudget--;
    this.totalWeight += ENTRY_WEIGHT + (result instanceof Collection ? result.items.length : 0);
    if (this.totalWeight > MAX_TOTAL_WEIGHT) {
      this.results.clear();
      this.totalWeight = 0;
    }
    this.results.set(key, result);
  }
}
