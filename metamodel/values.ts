// The runtime representation of values in states and generated code. The static type determines the interpretation: a
// JavaScript number is an object id if the type is a class, and a Real if the type is `Real`.
import type { Decimal } from 'decimal.js';
import type { CollectionKind, EnumLiteral, Type } from './elements.js';

/** A `number` within the safe integer range, and a `bigint` only outside it. */
export type Integer = number | bigint;

/**
 * A run-time number whose representation tells its OCL type: an integral `number` or a `bigint` is an Integer; a
 * fractional `number`, an `IntegralReal` (such as 2.0) or a `Decimal` is a Real.
 */
export type Numeric = Integer | IntegralReal | Decimal;

export type Value =
  null | boolean | string | Numeric | Date | EnumLiteral | Collection | Tuple | MapValue | BoxedObject | Type;

/** A value, or `undefined` for OCL's `invalid`. */
export type Outcome = Value | undefined;

/** An immutable OCL collection. */
export class Collection<T extends Value = Value> {
  /**
   * The number of occurrences of each element, keyed by a JavaScript value that is identical for OCL-equal elements.
   * Built lazily, to speed up membership tests once the collection has been searched repeatedly.
   */
  counts: Map<unknown, number> | undefined = undefined;
  /** Caches the items of a Set or Bag in sorted order, which does not depend on the order of insertion. */
  sorted: readonly T[] | undefined = undefined;
  /**
   * The number of membership tests, such as `includes`, run on this collection. Once it passes a threshold, the hash
   * table `counts` is built to speed up later tests.
   */
  searchCount = 0;

  /**
   * Wraps `items` without copying them.
   * @param kind The collection kind.
   * @param items The elements. They may be in any order for a Set or Bag, and must be distinct for a Set or OrderedSet.
   */
  constructor(
    readonly kind: CollectionKind,
    readonly items: readonly T[],
  ) {}
}

/** An immutable OCL tuple. */
export class Tuple {
  /**
   * Creates a tuple.
   * @param names The part names, sorted.
   * @param values The part values, in the order of `names`.
   */
  constructor(
    readonly names: readonly string[],
    readonly values: readonly Value[],
  ) {}
}

/**
 * A value of a `dataType` from a .use model is a tuple. This is the name of its extra part, which holds the constructor
 * signature, such as `Point(x,y)`. The `$` makes it sort before the other part names.
 */
export const TYPE_TAG = '$type';

/**
 * For a tuple that represents a value of a .use `dataType`, such as `Point(1, 2)`, returns the type name and the named
 * constructor arguments. Returns `undefined` for a plain tuple.
 */
export function findConstructorCall({ names, values }: Tuple): { name: string; args: [string, Value][] } | undefined {
  if (names[0] !== TYPE_TAG || typeof values[0] !== 'string') return undefined;
  const [name, ...attributes] = values[0].split(/[(,)]/).filter(Boolean);
  return { name, args: attributes.map((attribute) => [attribute, values[names.indexOf(attribute)]]) };
}

/** An immutable OCL map. */
export class MapValue {
  /**
   * Creates a map.
   * @param entries The [key, value] pairs, indexed by the hash key of each key.
   */
  constructor(readonly entries: ReadonlyMap<unknown, readonly [Value, Value]>) {}
}

/** Wraps an object whose static type is `OclAny`, to distinguish its id from an Integer. */
export class BoxedObject {
  constructor(readonly object: Value) {}
}

/**
 * Wraps a Real with no fractional part where the static type also admits Integers, to distinguish it from an Integer.
 */
export class IntegralReal {
  constructor(readonly value: number) {}
}

export function normalizeInteger(value: bigint): Integer {
  return value >= Number.MIN_SAFE_INTEGER && value <= Number.MAX_SAFE_INTEGER ? Number(value) : value;
}
