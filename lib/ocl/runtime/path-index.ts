// An index for a loop condition in disjunctive normal form, such as `e.owner = x and e.age < y or e.id = z`. For each
// disjunct (an access path), it looks up the most selective equality in a hash index, and narrows the result by the
// inequalities with a sorted index.
import type { Collection, Outcome, Value } from '../../../metamodel/values.js';
import { HashTable, type KeyFunction, type Probe } from './element-index.js';
import { IndexCache, MIN_INDEXED_SIZE, tryCompute, type ElementFunction } from './index-cache.js';
import { sortByKeys } from './ordering.js';
import {
  findKeyRange,
  isComparable,
  satisfiesBound,
  SegmentTree,
  selectMaximum,
  selectMinimum,
  type ComparisonOperator,
} from './sorted-index.js';

/**
 * The parts of a conjunction that depend only on the loop element, as functions of that element. For `e.isActive and
 * e.owner = x and e.age < y`, `filter` is `e.isActive`, `equalityKeys` has `e.owner`, and `sortKey` is `e.age`.
 */
export interface PathKeys {
  readonly filter?: ElementFunction;
  readonly equalityKeys: readonly KeyFunction[];
  /**
   * Computes the key by which the index sorts its elements, such as `e.age` for the condition `e.age < y`. A lookup
   * selects the elements for which `key operators[i] bounds[i]` holds for every `i`; here, `operators` is `['<']` and
   * the lookup's `bounds` are `[y]`.
   */
  readonly sortKey?: ElementFunction;
  readonly operators: readonly ComparisonOperator[];
  /**
   * For a condition with an inequality on a second key, computes that key from the element. In `e.start <= x and e.end
   * >= x`, `sortKey` computes `e.start` and this function computes `e.end`.
   */
  readonly secondaryKey?: ElementFunction;
  readonly secondaryOperator?: ComparisonOperator;
}

/**
 * The parts of a conjunction that do not depend on the loop element, evaluated for one index lookup. For `isOpen and
 * e.owner = x and e.age < y`, `guard` is `isOpen`, `equalities` is `[x]`, and `bounds` is `[y]`.
 */
export interface PathProbes {
  readonly guard: Outcome;
  readonly equalities: readonly Probe[];
  readonly bounds: readonly Outcome[];
  readonly secondaryBound: Outcome;
}

/** The positions of some elements of a collection, sorted by `path.sortKey` for range queries by binary search. */
class SortedGroup {
  /** Positions of the elements whose sort key is null, invalid or NaN. Every range query returns them too. */
  private readonly unorderedPositions: number[] = [];
  private readonly positions: number[];
  private readonly keys: Value[];
  private readonly secondaryKeys: SegmentTree | undefined;

  constructor(
    items: readonly Value[],
    group: readonly number[],
    private readonly path: PathKeys,
  ) {
    const entries: { position: number; key: Value; secondaryKey: Value }[] = [];
    for (const position of group) {
      const key = tryCompute(path.sortKey!, items[position]);
      const secondaryKey = path.secondaryKey ? tryCompute(path.secondaryKey, items[position]) : key;
      if (isComparable(key) && isComparable(secondaryKey)) entries.push({ position, key, secondaryKey });
      else this.unorderedPositions.push(position);
    }
    const sorted = sortByKeys(
      entries,
      entries.map(({ key }) => key),
    );
    this.positions = sorted.map(({ position }) => position);
    this.keys = sorted.map(({ key }) => key);
    const combine = path.secondaryOperator?.startsWith('<') ? selectMinimum : selectMaximum;
    this.secondaryKeys =
      path.secondaryKey &&
      new SegmentTree(
        sorted.map(({ secondaryKey }) => secondaryKey),
        combine,
      );
  }

  *generatePositions({ bounds, secondaryBound }: PathProbes): Generator<number> {
    const { positions, secondaryKeys, path } = this;
    if (this.unorderedPositions.length > 0) yield* this.unorderedPositions;
    const [start, end] = findKeyRange(this.keys, path.operators, bounds as Value[]);
    if (secondaryKeys && isComparable(secondaryBound)) {
      const isMatch = (key: Value): boolean => satisfiesBound(key, path.secondaryOperator!, secondaryBound);
      for (const index of secondaryKeys.generateMatches(start, end, isMatch)) yield positions[index];
    } else for (let index = start; index < end; index++) yield positions[index];
  }
}

/**
 * The hash indexes and sorted indexes over one collection that find the candidate elements for one conjunction in an
 * iterator's condition, such as `e.name = x and e.age < y` in a `select`.
 */
class PathTables {
  private readonly filteredPositions: number[] = [];
  private readonly hashTables: HashTable[];
  private readonly sortedGroups: IndexCache<readonly number[], SortedGroup>;

  constructor(items: readonly Value[], path: PathKeys) {
    for (let position = 0; position < items.length; position++)
      if (!path.filter || tryCompute(path.filter, items[position]) !== false) this.filteredPositions.push(position);
    this.hashTables = path.equalityKeys.map((computeKey) => new HashTable(items, computeKey, this.filteredPositions));
    this.sortedGroups = new IndexCache((group) => new SortedGroup(items, group, path));
  }

  findPositions(probes: PathProbes): Iterable<number> {
    if (probes.guard === false) return [];
    let group: readonly number[] = this.filteredPositions;
    for (let index = 0; index < this.hashTables.length; index++) {
      const positions = this.hashTables[index].findPositions(probes.equalities[index]);
      if (positions && positions.length < group.length) group = positions;
    }
    const isRange = group.length >= MIN_INDEXED_SIZE && probes.bounds.length > 0 && probes.bounds.every(isComparable);
    return (isRange && this.sortedGroups.findIndex(group)?.generatePositions(probes)) || group;
  }
}

function* generateUnion(tables: readonly PathTables[], probes: readonly PathProbes[]): Generator<number> {
  let seen: Set<number> | undefined;
  for (let index = 0; index < tables.length; index++)
    for (const position of tables[index].findPositions(probes[index]))
      if ((seen ??= new Set()).size < seen.add(position).size) yield position;
}

function* generateItems(items: readonly Value[], positions: Iterable<number>): Generator<Value> {
  for (const position of positions) yield items[position];
}

export class PathIndex {
  private readonly tables: IndexCache<Collection, PathTables[]>;

  constructor(paths: readonly PathKeys[], onBuild?: () => void) {
    this.tables = new IndexCache(({ items }) => paths.map((path) => new PathTables(items, path)), onBuild);
  }

  /**
   * Returns a superset of the elements of `collection` that satisfy the indexed condition, a disjunction. `probes[i]`
   * holds the values to look up for disjunct `i`, such as `x` in `e.owner = x`. The elements are in collection order if
   * `isOrdered`, and otherwise produced lazily, so that a loop can exit early.
   */
  findCandidates(collection: Collection, probes: readonly PathProbes[], isOrdered: boolean): Iterable<Value> {
    const { items } = collection;
    const tables = items.length >= MIN_INDEXED_SIZE ? this.tables.findIndex(collection) : undefined;
    if (!tables) return items;
    const positions = tables.length === 1 ? tables[0].findPositions(probes[0]) : generateUnion(tables, probes);
    return generateItems(items, isOrdered ? Int32Array.from(positions).sort() : positions);
  }
}
