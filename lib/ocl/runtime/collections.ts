// Collection operations. Positions in ordered collections are one-based, as in OCL.
import type { CollectionKind } from '../../../metamodel/elements.js';
import { isOrdered, isUnique } from '../../../metamodel/types.js';
import { Collection, Tuple, type Integer, type Outcome, type Value } from '../../../metamodel/values.js';
import { areValuesEqual, computeValueKey, hasIdentityEquality } from './equality.js';
import { findElementIndex, getElementCounts, includesElement, removeDuplicates } from './membership.js';
import { checkCollectionSize } from './memory-limits.js';
import { addIntegers, subtractIntegers } from './numbers.js';
import { compareValues, getOrderedItems } from './ordering.js';

/** Creates a collection of `items`, removing duplicates if `kind` is Set or OrderedSet. */
export function createCollection(kind: CollectionKind, items: readonly Value[]): Collection {
  checkCollectionSize(items.length, items.length);
  return new Collection(kind, isUnique(kind) ? removeDuplicates(items) : items);
}

/**
 * Returns the items of `collection` for insertion into a collection of `kind`. If `kind` is ordered, the items of a Set
 * or Bag are sorted with `compareValues`, so that the result is deterministic.
 */
export function getItemsForKind(kind: CollectionKind, collection: Collection): readonly Value[] {
  return isOrdered(kind) ? getOrderedItems(collection) : collection.items;
}

export function convertToKind(collection: Collection, kind: CollectionKind): Collection {
  if (collection.kind === kind) return collection;
  const items = getItemsForKind(kind, collection);
  return isUnique(collection.kind) ? new Collection(kind, items) : createCollection(kind, items);
}

export function mapElements(collection: Collection, convert: (item: Value) => Value): Collection {
  return createCollection(
    collection.kind,
    collection.items.map((item) => convert(item)),
  );
}

export function addRange(items: Value[], first: Integer, last: Integer): void {
  const count = Math.max(0, Number(subtractIntegers(last, first)) + 1);
  checkCollectionSize(items.length + count, count);
  for (let next = first; next <= last; next = addIntegers(next, 1)) items.push(next);
}

export function includeElement(collection: Collection, item: Value): Collection {
  if (isUnique(collection.kind) && includesElement(collection, item)) return collection;
  checkCollectionSize(collection.items.length + 1, collection.items.length);
  return new Collection(collection.kind, [...collection.items, item]);
}

export function includeAllElements(collection: Collection, others: Collection): Collection {
  return createCollection(collection.kind, collection.items.concat(getItemsForKind(collection.kind, others)));
}

export function excludeElement({ kind, items }: Collection, excluded: Value): Collection {
  const isComparedByIdentity = hasIdentityEquality(excluded);
  return new Collection(
    kind,
    items.filter((item) => (isComparedByIdentity ? item !== excluded : !areValuesEqual(item, excluded))),
  );
}

export function excludeAllElements({ kind, items }: Collection, excluded: Collection): Collection {
  return new Collection(
    kind,
    items.filter((item) => !includesElement(excluded, item)),
  );
}

export function getUnionKind(a: CollectionKind, b: CollectionKind): CollectionKind {
  if (a === 'Sequence' && b === 'Sequence') return a;
  return isUnique(a) && isUnique(b) ? 'Set' : 'Bag';
}

export function computeUnion(a: Collection, b: Collection): Collection {
  return createCollection(getUnionKind(a.kind, b.kind), a.items.concat(b.items));
}

export function computeIntersection(a: Collection, b: Collection): Collection {
  if (isUnique(a.kind) || isUnique(b.kind)) {
    const [smaller, larger] = a.items.length <= b.items.length ? [a, b] : [b, a];
    return createCollection(
      'Set',
      smaller.items.filter((item) => includesElement(larger, item)),
    );
  }
  const remainingCounts = new Map(getElementCounts(b));
  const consumeOccurrence = (key: unknown): boolean =>
    (remainingCounts.get(key) ?? 0) > 0 && !!remainingCounts.set(key, remainingCounts.get(key)! - 1);
  return new Collection(
    'Bag',
    a.items.filter((item) => consumeOccurrence(computeValueKey(item))),
  );
}

export function computeSymmetricDifference(a: Collection, b: Collection): Collection {
  return createCollection('Set', excludeAllElements(a, b).items.concat(excludeAllElements(b, a).items));
}

const PAIR_PART_NAMES = ['first', 'second'];

export function computeProduct(a: Collection, b: Collection): Collection {
  const [firsts, seconds] = [removeDuplicates(a.items), removeDuplicates(b.items)];
  checkCollectionSize(firsts.length * seconds.length);
  const pairs: Tuple[] = [];
  for (const first of firsts)
    for (const second of seconds) checkCollectionSize(pairs.push(new Tuple(PAIR_PART_NAMES, [first, second])));
  return new Collection('Set', pairs);
}

export function flattenCollection(collection: Collection, levels: number): Collection {
  const flat: Value[] = [];
  const addItems = (nested: Collection, levelsLeft: number): void => {
    for (const item of getItemsForKind(collection.kind, nested)) {
      if (levelsLeft > 0 && item instanceof Collection) addItems(item, levelsLeft - 1);
      else checkCollectionSize(flat.push(item));
    }
  };
  addItems(collection, levels);
  return createCollection(collection.kind, flat);
}

/**
 * Returns the maximum element if `sign` is 1 and the minimum if it is -1; invalid if the collection is empty or
 * contains null.
 */
export function findExtremum({ items }: Collection, sign: 1 | -1): Outcome {
  if (items.length === 0 || items.includes(null)) return undefined;
  return items.reduce((best, item) => (sign * compareValues(item, best) > 0 ? item : best));
}

export function getElementAt({ items }: Collection, position: Integer): Outcome {
  return position >= 1 && position <= items.length ? items[Number(position) - 1] : undefined;
}

export function findElementPosition(collection: Collection, item: Value): number | undefined {
  return findElementIndex(collection, item) + 1 || undefined;
}

/**
 * Returns the items of `collection` among which `item` is to be inserted. For an OrderedSet, `item` is removed first,
 * because inserting an existing element moves it.
 */
function getItemsBeforeInsertion(collection: Collection, item: Value): readonly Value[] {
  return (collection.kind === 'OrderedSet' ? excludeElement(collection, item) : collection).items;
}

export function appendElement(collection: Collection, item: Value): Collection {
  return new Collection(collection.kind, [...getItemsBeforeInsertion(collection, item), item]);
}

export function prependElement(collection: Collection, item: Value): Collection {
  return new Collection(collection.kind, [item, ...getItemsBeforeInsertion(collection, item)]);
}

export function appendAllElements(collection: Collection, others: Collection): Collection {
  const remaining = collection.kind === 'OrderedSet' ? excludeAllElements(collection, others) : collection;
  return createCollection(collection.kind, remaining.items.concat(getOrderedItems(others)));
}

export function prependAllElements(collection: Collection, others: Collection): Collection {
  return createCollection(collection.kind, getOrderedItems(others).concat(collection.items));
}

export function insertElement(collection: Collection, position: Integer, item: Value): Collection | undefined {
  if (position < 1 || position > collection.items.length + 1) return undefined;
  return new Collection(
    collection.kind,
    getItemsBeforeInsertion(collection, item).toSpliced(Number(position) - 1, 0, item),
  );
}

export function sliceCollection({ kind, items }: Collection, first: Integer, last: Integer): Collection | undefined {
  if (first < 1 || last < first || last > items.length) return undefined;
  return new Collection(kind, items.slice(Number(first) - 1, Number(last)));
}

export function reverseCollection({ kind, items }: Collection): Collection {
  return new Collection(kind, items.toReversed());
}

/**
 * Reverses `stack` in place from `startIndex`, so that those items are popped in the order in which they were pushed.
 */
export function reverseTail(stack: Value[], startIndex: number): void {
  for (let low = startIndex, high = stack.length - 1; low < high; low++, high--) {
    const item = stack[low];
    stack[low] = stack[high];
    stack[high] = item;
  }
}
