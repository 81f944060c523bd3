import { Collection, MapValue, type Outcome, type Value } from '../../../metamodel/values.js';
import { areValuesEqual, computeValueKey } from './equality.js';
import { putInPlace } from './in-place-updates.js';
import { includesElement } from './membership.js';

type Entry = readonly [Value, Value];

/** Creates a Map value from `entries`. If keys are equal, the last entry wins. */
export function createMap(entries: readonly Entry[]): MapValue {
  const byKey = new Map<unknown, Entry>();
  for (const entry of entries) byKey.set(computeValueKey(entry[0]), entry);
  return new MapValue(byKey);
}

/** Returns a copy of `map` in which `key` maps to `value`. */
export function putEntry(map: MapValue, key: Value, value: Value): MapValue {
  return putInPlace(new MapValue(new Map(map.entries)), key, value);
}

export function getMapEntries(map: MapValue): Entry[] {
  return [...map.entries.values()];
}

export function getMapKeys(map: MapValue): Collection {
  return new Collection(
    'Set',
    getMapEntries(map).map(([key]) => key),
  );
}

export function getMapValues(map: MapValue): Collection {
  return new Collection(
    'Bag',
    getMapEntries(map).map(([, value]) => value),
  );
}

export function findMapValue(map: MapValue, key: Value): Outcome {
  return map.entries.get(computeValueKey(key))?.[1];
}

export function hasEntry(map: MapValue, key: Value, value: Value): boolean {
  const found = findMapValue(map, key);
  return found !== undefined && areValuesEqual(found, value);
}

export function excludeEntries(map: MapValue, excluded: MapValue): MapValue {
  return createMap(getMapEntries(map).filter(([key, value]) => !hasEntry(excluded, key, value)));
}

export function excludeKeys(map: MapValue, excluded: Collection): MapValue {
  return createMap(getMapEntries(map).filter(([key]) => !includesElement(excluded, key)));
}

export function countSharedEntries(map: MapValue, other: MapValue): number {
  return getMapEntries(other).filter(([key, value]) => hasEntry(map, key, value)).length;
}
