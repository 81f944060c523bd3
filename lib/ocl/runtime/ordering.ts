// The canonical total order on all values. It agrees with OCL's `<` where that is defined, and determines the iteration
// order of a Set or Bag. NaN, for which `<` is not defined, follows all other numbers.
import type { EnumLiteral } from '../../../metamodel/elements.js';
import { isOrdered } from '../../../metamodel/types.js';
import { BoxedObject, Collection, MapValue, Tuple, type Value } from '../../../metamodel/values.js';
import { getIdentityId } from './equality.js';
import { compareNumerics, isNumeric, toDouble } from './numbers.js';

function comparePrimitives<T>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

function compareNaN(a: number, b: number): number {
  return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

function compareLists(a: readonly Value[], b: readonly Value[]): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    const order = compareValues(a[index], b[index]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** Returns the list by which `value` is compared lexicographically. The first entry is the rank of the value's kind. */
function computeSortKey(value: Value): Value[] {
  if (value === null) return [0];
  if (typeof value === 'boolean') return [1, Number(value)];
  if (isNumeric(value)) return [2, value];
  if (typeof value === 'string') return [3, value];
  if (value instanceof Date) return [4, value.getTime()];
  if (value instanceof BoxedObject) return [5, value.object];
  if (value instanceof Collection) return [6, value.kind, ...getOrderedItems(value)];
  if (value instanceof Tuple) return [7, value.names.join(), ...value.values];
  if (value instanceof MapValue) return [8, ...getSortedEntries(value).flat()];
  // `value` is a plain JavaScript object of the application that runs the compiled OCL. Order it by an id that is
  // assigned on first use, because its `name` property may be absent or may change.
  if (!('kind' in value)) return [11, getIdentityId(value)];
  const { enumeration, ordinal, name } = value as Partial<EnumLiteral>;
  if (value.kind === 'literal' && enumeration) return [9, enumeration.name, ordinal!, getIdentityId(value)];
  return [10, typeof name === 'string' ? name : '', getIdentityId(value)];
}

export function compareValues(a: Value, b: Value): number {
  if (typeof a === 'number' && typeof b === 'number') return a < b ? -1 : a > b ? 1 : a === b ? 0 : compareNaN(a, b);
  if (typeof a === 'string' && typeof b === 'string') return comparePrimitives(a, b);
  if (a === b) return 0;
  if (!isNumeric(a) || !isNumeric(b)) return compareLists(computeSortKey(a), computeSortKey(b));
  const order = compareNumerics(a, b);
  return Number.isNaN(order) ? compareNaN(toDouble(a), toDouble(b)) : order;
}

/** Returns the items of an ordered collection as they are, and those of a Set or Bag sorted with `compareValues`. */
export function getOrderedItems<T extends Value>(collection: Collection<T>): readonly T[] {
  const { kind, items } = collection;
  if (isOrdered(kind) || items.length < 2) return items;
  return (collection.sorted ??= items.toSorted(compareValues));
}

export function getSortedEntries(map: MapValue): (readonly [Value, Value])[] {
  return [...map.entries.values()].sort(([a], [b]) => compareValues(a, b));
}

/** Returns `items` stably sorted in ascending order of the corresponding `keys`. */
export function sortByKeys<T>(items: readonly T[], keys: readonly Value[]): T[] {
  const positions = items.map((_, position) => position);
  return positions.sort((a, b) => compareValues(keys[a], keys[b])).map((position) => items[position]);
}
