// Versions of collection operations, such as `including`, that mutate their source instead of copying it. The optimizer
// uses them for the accumulator of an `iterate`, where no other code can observe the mutation.
import { isUnique } from '../../../metamodel/types.js';
import { Collection, MapValue, Tuple, type Value } from '../../../metamodel/values.js';
import { appendElement, excludeAllElements, excludeElement, getItemsForKind, prependElement } from './collections.js';
import { computeValueKey, incrementCount } from './equality.js';
import {
  discardPositionIndex,
  findElementIndex,
  findValueIndex,
  includesElement,
  removeBySwapping,
} from './membership.js';
import { checkCollectionSize } from './memory-limits.js';

/**
 * Shallow-copies the initial accumulator of an `iterate` (a collection, a map, or a tuple of them), so that the loop
 * can mutate it in place.
 */
export function copyAccumulator(initial: Value): Value {
  if (initial instanceof Tuple) return new Tuple(initial.names, initial.values.map(copyAccumulator));
  if (initial instanceof MapValue) return new MapValue(new Map(initial.entries));
  return initial instanceof Collection ? new Collection(initial.kind, initial.items.slice()) : initial;
}

export function putInPlace(map: MapValue, key: Value, value: Value): MapValue {
  (map.entries as Map<unknown, readonly [Value, Value]>).set(computeValueKey(key), [key, value]);
  return map;
}

export function includeInPlace(collection: Collection, item: Value): Collection {
  if (isUnique(collection.kind) && includesElement(collection, item)) return collection;
  checkCollectionSize((collection.items as Value[]).push(item));
  if (collection.counts) incrementCount(collection.counts, item);
  collection.sorted = undefined;
  return collection;
}

export function appendInPlace(collection: Collection, item: Value): Collection {
  const mustMove = collection.kind === 'OrderedSet' && includesElement(collection, item);
  return mustMove ? appendElement(collection, item) : includeInPlace(collection, item);
}

export function prependInPlace(collection: Collection, item: Value): Collection {
  if (collection.kind === 'OrderedSet' && includesElement(collection, item)) return prependElement(collection, item);
  const items = includeInPlace(collection, item).items as Value[];
  items.unshift(items.pop()!);
  discardPositionIndex(collection);
  return collection;
}

/** Removes `item`, and keeps the order of the other items. */
export function excludeInOrder(collection: Collection, item: Value): Collection {
  if (!includesElement(collection, item)) return collection;
  if (!isUnique(collection.kind)) return excludeElement(collection, item);
  (collection.items as Value[]).splice(findValueIndex(collection.items, item), 1);
  discardPositionIndex(collection);
  return recordRemoval(collection, item);
}

function recordRemoval(set: Collection, item: Value): Collection {
  set.counts?.delete(computeValueKey(item));
  set.sorted = undefined;
  return set;
}

/** Removes `item` from a Set in constant time, which changes the order of its items. */
export function excludeInPlace(set: Collection, item: Value): Collection {
  const index = findElementIndex(set, item);
  if (index < 0) return set;
  removeBySwapping(set, index);
  return recordRemoval(set, item);
}

export function includeAllInPlace(collection: Collection, others: Collection): Collection {
  for (const item of getItemsForKind(collection.kind, others)) includeInPlace(collection, item);
  return collection;
}

/** Removes the elements of `others` from a Set, in time proportional to the smaller of the two. May reorder the Set. */
export function excludeAllInPlace(set: Collection, others: Collection): Collection {
  if (others.items.length >= set.items.length) return excludeAllElements(set, others);
  for (const item of others.items) excludeInPlace(set, item);
  return set;
}
