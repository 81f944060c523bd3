// OCL value equality, and canonical keys that give a JavaScript Map the same equality. As in a Map, NaN equals NaN and
// -0 equals 0, so that equality is reflexive.
import type { Decimal } from 'decimal.js';
import type { EnumLiteral, Type } from '../../../metamodel/elements.js';
import { isOrdered } from '../../../metamodel/types.js';
import {
  BoxedObject,
  Collection,
  IntegralReal,
  MapValue,
  normalizeInteger,
  Tuple,
  type Value,
} from '../../../metamodel/values.js';
import { isDecimal, toComparable } from './numbers.js';

/**
 * The prefix of the string keys that `computeValueKey` gives to collections, tuples and other objects. An OCL String
 * that starts with this prefix gets it doubled, so that it cannot collide with those keys.
 */
const STRUCTURED_KEY_PREFIX = '\0';

/**
 * Returns the Map key for `value`. Two values of the same static type are equal if and only if their keys satisfy
 * `areKeysEqual`.
 */
export function computeValueKey(value: Value): unknown {
  if (typeof value === 'string') return value.charCodeAt(0) === 0 ? STRUCTURED_KEY_PREFIX + value : value;
  return typeof value !== 'object' || value === null ? value : computeObjectKey(value);
}

/**
 * JavaScript's SameValueZero: like `===`, but NaN equals NaN. It compares the results of `computeValueKey`, and Reals
 * that are plain numbers.
 */
export function areKeysEqual(a: unknown, b: unknown): boolean {
  return a === b || (Number.isNaN(a) && Number.isNaN(b));
}

export function areValuesEqual(a: Value, b: Value): boolean {
  if (areKeysEqual(a, b)) return true;
  if (a === null || b === null || (typeof a !== 'object' && typeof b !== 'object')) return false;
  if (a instanceof Collection && b instanceof Collection) {
    if (a.kind !== b.kind || a.items.length !== b.items.length) return false;
    return isOrdered(a.kind) ? areEqualInOrder(a.items, b.items) : areEqualInAnyOrder(a.items, b.items);
  }
  return areKeysEqual(computeValueKey(a), computeValueKey(b));
}

function areEqualInOrder(a: readonly Value[], b: readonly Value[]): boolean {
  for (let index = 0; index < a.length; index++)
    if (a[index] !== b[index] && !areValuesEqual(a[index], b[index])) return false;
  return true;
}

/**
 * Multiset equality. Equal collections often have the same order too, so the common prefix is skipped before counting.
 */
function areEqualInAnyOrder(a: readonly Value[], b: readonly Value[]): boolean {
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  if (start === a.length) return true;
  const counts = new Map<unknown, number>();
  for (let index = start; index < a.length; index++) incrementCount(counts, a[index]);
  for (let index = start; index < b.length; index++) {
    const key = computeValueKey(b[index]);
    const remainingCount = counts.get(key);
    if (!remainingCount) return false;
    counts.set(key, remainingCount - 1);
  }
  return true;
}

export function incrementCount(counts: Map<unknown, number>, item: Value): void {
  const key = computeValueKey(item);
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** Whether `value` is a JavaScript object that is equal only to itself, such as an enumeration literal. */
export function hasIdentityEquality(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return !(value instanceof Collection || value instanceof Tuple) && computeObjectKey(value) === value;
}

function computeObjectKey(value: Value & object): unknown {
  if (value instanceof Collection) return `${STRUCTURED_KEY_PREFIX}${value.kind}(${joinElementKeys(value)})`;
  if (value instanceof BoxedObject) return `${STRUCTURED_KEY_PREFIX}#${serializeKey(value.object)}`;
  if (value instanceof Tuple)
    return `${STRUCTURED_KEY_PREFIX}${JSON.stringify(value.names)}(${value.values.map(serializeKey)})`;
  if (value instanceof IntegralReal) return toComparable(value);
  if (value instanceof Date) return `${STRUCTURED_KEY_PREFIX}@${value.getTime()}`;
  if (isDecimal(value)) return computeDecimalKey(value);
  if (value instanceof MapValue) {
    return `${STRUCTURED_KEY_PREFIX}Map(${[...value.entries.values()].map((entry) => entry.map(serializeKey).join(':')).sort()})`;
  }
  return computeTypeKey(value) ?? value;
}

/**
 * Returns a string that is equal for structurally equal collection, map or tuple types, such as two instances of
 * `Set(Integer)`. Returns `undefined` for anything else.
 */
function computeTypeKey(type: Type | EnumLiteral): string | undefined {
  switch (type.kind) {
    case 'collection':
      return `${STRUCTURED_KEY_PREFIX}${type.collection}<${serializeKey(type.element)}>`;
    case 'map':
      return `${STRUCTURED_KEY_PREFIX}Map<${serializeKey(type.key)},${serializeKey(type.value)}>`;
    case 'tuple':
      return `${STRUCTURED_KEY_PREFIX}Tuple<${type.parts.map((part) => serializeKey(part.name) + serializeKey(part.type))}>`;
    default:
      return undefined;
  }
}

function joinElementKeys({ kind, items }: Collection): string {
  if (isOrdered(kind)) return items.map(serializeKey).join();
  const isSmallInteger = (item: Value): boolean => typeof item === 'number' && (item | 0) === item;
  if (items.every(isSmallInteger)) return new Int32Array(items as number[]).sort().join();
  const keys = items.map(serializeKey);
  // The elements may be integral Reals or decimals, such as 1.0. Sort their keys numerically, as the fast path for
  // plain integers does, so that `Set{2.0, 10.0}` and `Set{2, 10}` get the same key.
  const isInteger = (key: string): boolean => String(Number(key) | 0) === key;
  return (keys.every(isInteger) ? keys.sort((a, b) => Number(a) - Number(b)) : keys.sort()).join();
}

function computeDecimalKey(value: Decimal): unknown {
  const double = value.toNumber();
  if (value.isInteger() && Number.isFinite(double)) return normalizeInteger(BigInt(value.toFixed()));
  return value.eq(double) || value.isNaN() ? double : `${STRUCTURED_KEY_PREFIX}~${value.toString()}`;
}

/** Returns `computeValueKey(value)` as an unambiguous string, for use inside the key of a collection, tuple or call. */
export function serializeKey(value: Value): string {
  const key = computeValueKey(value);
  if (typeof key === 'string') return `${key.length}'${key}`;
  return typeof key === 'object' && key !== null ? `&${getIdentityId(key)}` : String(key);
}

const identities = new WeakMap<object, number>();
let identityCount = 0;

/** Returns a unique, stable number for `object`, assigned on first use. */
export function getIdentityId(object: object): number {
  if (!identities.has(object)) identities.set(object, identityCount++);
  return identities.get(object)!;
}
