// An index that answers queries such as `items->select(e | e.owner = x and e.age < y)->size()` in logarithmic time, for
// `size`, `sum`, `min` and `max`. It groups the elements by the key of the equality (`e.owner`), and sorts each group
// by the key of the inequality (`e.age`).
import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { Collection, Integer, Outcome, Value } from '../../../metamodel/values.js';
import { computeValueKey } from './equality.js';
import { IndexCache, MIN_INDEXED_SIZE, tryCompute, type ElementFunction } from './index-cache.js';
import { addIntegers, subtractIntegers } from './numbers.js';
import { sortByKeys } from './ordering.js';
import type { PathKeys, PathProbes } from './path-index.js';
import { findKeyRange, isComparable, SegmentTree, selectMaximum, selectMinimum } from './sorted-index.js';

export type AggregateFunction = 'size' | 'sum' | 'min' | 'max';

const COMBINERS = {
  sum: (a: Value, b: Value): Value => addIntegers(a as Integer, b as Integer),
  min: selectMinimum,
  max: selectMaximum,
};

interface Entry {
  readonly element: Value;
  readonly key: Value;
  readonly value: Value;
}

/**
 * The elements that have one value of an equality key, such as `e.owner` in `e.owner = x and e.age < y`, sorted by the
 * inequality key (`e.age`) so that any range of them can be aggregated quickly.
 */
class AggregatedGroup {
  private readonly entries: Entry[];
  private readonly keys: Value[];
  private readonly values: SegmentTree | undefined;
  private indexesByElement: Map<unknown, number[]> | undefined;

  constructor(entries: Entry[], aggregate: AggregateFunction) {
    this.entries = sortByKeys(
      entries,
      entries.map(({ key }) => key),
    );
    this.keys = this.entries.map(({ key }) => key);
    if (aggregate !== 'size')
      this.values = new SegmentTree(
        this.entries.map(({ value }) => value),
        COMBINERS[aggregate],
      );
  }

  computeAggregate(path: PathKeys, probes: PathProbes, excluded: readonly Value[], initial: Outcome): Outcome {
    const [rangeStart, end] = findKeyRange(this.keys, path.operators, probes.bounds as Value[]);
    let [start, result] = [rangeStart, initial];
    const gaps = excluded.length > 0 ? this.findIndexes(excluded).filter((gap) => gap >= start && gap < end) : [];
    gaps.push(end);
    for (const gap of gaps) {
      result = this.values ? this.values.combineRange(start, gap, result) : (result as number) + gap - start;
      start = gap + 1;
    }
    return result;
  }

  private findIndexes(elements: readonly Value[]): number[] {
    if (!this.indexesByElement) {
      const indexes = (this.indexesByElement = new Map<unknown, number[]>());
      this.entries.forEach(({ element }, index) =>
        getOrCompute(indexes, computeValueKey(element), () => []).push(index),
      );
    }
    const findElementIndexes = (element: Value): number[] => this.indexesByElement!.get(computeValueKey(element)) ?? [];
    if (elements.length === 1) return findElementIndexes(elements[0]);
    return [...new Set(elements.flatMap(findElementIndexes))].sort((a, b) => a - b);
  }
}

export class AggregateIndex {
  private readonly tables: IndexCache<Collection, { groups?: Map<unknown, AggregatedGroup> }>;

  constructor(
    private readonly aggregate: AggregateFunction,
    private readonly path: PathKeys,
    private readonly computeValue: ElementFunction,
    onBuild?: () => void,
  ) {
    this.tables = new IndexCache(({ items }) => ({ groups: this.buildGroups(items) }), onBuild);
  }

  /**
   * Returns the size, sum, minimum or maximum over the elements of `collection` that match the searched values `probes`
   * and are not in `excluded`. Returns `undefined` if the index has no answer, as when an aggregated value is null or
   * invalid; the caller then evaluates the unoptimized expression.
   */
  findAggregate(collection: Collection, probes: PathProbes, excluded: readonly Outcome[]): Outcome {
    const { guard, equalities, bounds } = probes;
    if (collection.items.length < MIN_INDEXED_SIZE || typeof guard !== 'boolean' || excluded.includes(undefined))
      return undefined;
    if (guard && (equalities.includes(undefined) || !bounds.every(isComparable))) return undefined;
    const groups = this.tables.findIndex(collection)?.groups;
    if (!groups) return undefined;
    const initial = this.aggregate === 'size' || this.aggregate === 'sum' ? 0 : undefined;
    const group = guard ? groups.get(computeValueKey((equalities[0] as Value) ?? null)) : undefined;
    return group ? group.computeAggregate(this.path, probes, excluded as Value[], initial) : initial;
  }

  /**
   * Groups the `items` that pass `path.filter` by their value of `path.equalityKeys[0]`. Returns `undefined` if some
   * item cannot be indexed: the filter or a key is invalid, the filter is null, the sort key is null or NaN, or the
   * value to aggregate is invalid or (except for `size`) null or NaN.
   */
  private buildGroups(items: readonly Value[]): Map<unknown, AggregatedGroup> | undefined {
    const { filter, equalityKeys, sortKey } = this.path;
    const entriesByKey = new Map<unknown, Entry[]>();
    for (const element of items) {
      const isIncluded = filter ? tryCompute(filter, element) : true;
      if (isIncluded === false) continue;
      const groupKey = equalityKeys.length > 0 ? (tryCompute(equalityKeys[0], element) as Outcome) : null;
      const key = sortKey ? tryCompute(sortKey, element) : 0;
      const value = tryCompute(this.computeValue, element);
      const isValueUsable = this.aggregate === 'size' ? value !== undefined : isComparable(value);
      if (isIncluded !== true || groupKey === undefined || !isComparable(key) || !isValueUsable) return undefined;
      getOrCompute(entriesByKey, computeValueKey(groupKey), () => []).push({ element, key, value: value! });
    }
    return new Map([...entriesByKey].map(([key, entries]) => [key, new AggregatedGroup(entries, this.aggregate)]));
  }
}

/**
 * Returns the sum of the Integers `terms[i] * signs[i]`, where each sign is 1 or -1. Returns `undefined` if any term is
 * `undefined`.
 */
export function addSignedTerms(terms: readonly (Integer | undefined)[], signs: readonly number[]): Outcome {
  if (terms.includes(undefined)) return undefined;
  return terms.reduce<Integer>(
    (sum, term, index) => (signs[index] > 0 ? addIntegers : subtractIntegers)(sum, term!),
    0,
  );
}
