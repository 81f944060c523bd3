// Building blocks for indexes on inequalities: binary search for the range of sorted keys that satisfy them, and a
// segment tree for the sum, minimum or maximum of a range.
import type { Outcome, Value } from '../../../metamodel/values.js';
import { isNumeric, toDouble } from './numbers.js';
import { compareValues } from './ordering.js';

export type ComparisonOperator = '<' | '<=' | '>' | '>=';

/** Whether `value` has a position in the order of `<`. Null, invalid and NaN have none. */
export function isComparable(value: Outcome): value is Value {
  if (typeof value === 'number') return value === value;
  return value !== undefined && value !== null && !(isNumeric(value) && Number.isNaN(toDouble(value)));
}

export function satisfiesBound(key: Value, operator: ComparisonOperator, probe: Value): boolean {
  const order = compareValues(key, probe);
  return order === 0 ? operator.length === 2 : order < 0 === (operator[0] === '<');
}

/**
 * Returns the index range, with exclusive `end`, of the `sortedKeys` that satisfy `key operators[i] probes[i]` for
 * every `i`. For example, `operators` `['>=', '<']` and `probes` `[1, 5]` select `1 <= key < 5`.
 */
export function findKeyRange(
  sortedKeys: readonly Value[],
  operators: readonly ComparisonOperator[],
  probes: readonly Value[],
): [start: number, end: number] {
  let [start, end] = [0, sortedKeys.length];
  for (let index = 0; index < operators.length; index++) {
    const isUpperBound = operators[index][0] === '<';
    let [low, high] = [start, end];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (satisfiesBound(sortedKeys[middle], operators[index], probes[index]) === isUpperBound) low = middle + 1;
      else high = middle;
    }
    if (isUpperBound) end = low;
    else start = low;
  }
  return [start, end];
}

export const selectMinimum = (a: Value, b: Value): Value => (compareValues(b, a) < 0 ? b : a);
export const selectMaximum = (a: Value, b: Value): Value => (compareValues(b, a) > 0 ? b : a);

/** Combines any range of `values` in logarithmic time. `combine` must be associative and commutative. */
export class SegmentTree {
  /** The segment tree as an array: node `n` combines nodes `2n` and `2n + 1`. The array's second half is the leaves. */
  private readonly nodes: Value[];
  private readonly leafCount: number;

  constructor(
    values: readonly Value[],
    private readonly combine: (a: Value, b: Value) => Value,
  ) {
    const nodes = (this.nodes = values.concat(values));
    this.leafCount = values.length;
    for (let node = values.length - 1; node > 0; node--) nodes[node] = combine(nodes[2 * node], nodes[2 * node + 1]);
  }

  /**
   * Folds `initial` and the values at the indexes from `start` to before `end` with `combine`. Returns `undefined` if
   * the range is empty and `initial` is omitted.
   */
  combineRange(start: number, end: number, initial?: Value): Outcome {
    let result = initial;
    for (const node of this.listCoveringNodes(start, end))
      result = result === undefined ? this.nodes[node] : this.combine(result, this.nodes[node]);
    return result;
  }

  /**
   * Yields the indexes from `start` to before `end` whose value passes `test`. Subtrees whose combined value fails
   * `test` are skipped, so `combine(a, b)` must pass whenever `a` or `b` does, as `max` does for `value > 5`.
   */
  *generateMatches(start: number, end: number, test: (value: Value) => boolean): Generator<number> {
    const pending = this.listCoveringNodes(start, end);
    for (let node; (node = pending.pop()) !== undefined;) {
      if (!test(this.nodes[node])) continue;
      if (node >= this.leafCount) yield node - this.leafCount;
      else pending.push(2 * node, 2 * node + 1);
    }
  }

  private listCoveringNodes(start: number, end: number): number[] {
    const nodes: number[] = [];
    for (let low = start + this.leafCount, high = end + this.leafCount; low < high; low >>= 1, high >>= 1) {
      if (low & 1) nodes.push(low++);
      if (high & 1) nodes.push(--high);
    }
    return nodes;
  }
}
