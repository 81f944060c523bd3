// Converts between the JavaScript values of the program being checked and the value representations of compiled OCL.
import type { CollectionKind, DataType, Type } from '../../../../metamodel/elements.js';
import * as values from '../../../../metamodel/values.js';
import type { Outcome, Value } from '../../../../metamodel/values.js';
import { parseSchemaDate } from '../../../../metamodel/identity/schema-values.js';
import { createCollection } from '../../../ocl/runtime/collections.js';
import { createMap, getMapEntries } from '../../../ocl/runtime/maps.js';
import { boxReal, convertDoubleToInteger, isDecimal } from '../../../ocl/runtime/numbers.js';
import { JsClass, type ClassRegistry } from './class-registry.js';

/**
 * Whether `object` has the property `name`, ignoring members of `Object.prototype`, since a feature may be named
 * `__proto__` or `valueOf`.
 */
export function hasProperty(object: object, name: string): boolean {
  if (!(name in Object.prototype)) return name in object;
  let owner = object;
  while (owner && !Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner);
  return owner === object || (owner !== null && name !== 'constructor' && Object.getPrototypeOf(owner) !== null);
}

/**
 * Reads a property, ignoring members inherited from `Object.prototype`.
 * @param object - The object to read.
 * @param name - The property name.
 * @returns The value, or `undefined` if the property is absent.
 */
export function getProperty(object: object, name: string): unknown {
  return hasProperty(object, name) ? Reflect.get(object, name) : undefined;
}

export function setProperty(object: object, name: string, value: unknown): void {
  if (hasProperty(object, name)) Object.assign(object, { [name]: value });
  else Object.defineProperty(object, name, { value, writable: true, enumerable: true, configurable: true });
}

class JsLiteral {
  readonly kind = 'literal';

  constructor(
    readonly enumeration: JsEnumeration,
    readonly name: string,
    readonly ordinal: number,
  ) {}
}

/**
 * The runtime representation of an enumeration. A program denotes a literal by a string: its name, or its serialized
 * text in `texts`.
 */
export class JsEnumeration {
  readonly kind = 'enumeration';
  readonly literals: readonly JsLiteral[];
  readonly byName: ReadonlyMap<unknown, JsLiteral>;

  constructor(
    readonly name: string,
    names: readonly string[],
    texts = names,
  ) {
    this.literals = names.map((literalName, ordinal) => new JsLiteral(this, literalName, ordinal));
    this.byName = new Map(
      [texts, names].flatMap((keys) => keys.map((key, index) => [key, this.literals[index]] as const)),
    );
  }
}

export function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.iterator in value && !(value instanceof Map);
}

/** Whether `value` is a one-shot iterator. */
export function isIterator(value: unknown): boolean {
  return isIterable(value) && typeof (value as Partial<Iterator<unknown>>).next === 'function';
}

/**
 * Converts an iterable to an array.
 * @param list - The iterable.
 * @returns `list` itself if it is an array, otherwise a copy.
 */
export function ensureArray(list: Iterable<unknown>): readonly unknown[] {
  return Array.isArray(list) ? list : [...list];
}

function toInteger(rawValue: unknown): Outcome {
  if (typeof rawValue === 'bigint') return values.normalizeInteger(rawValue);
  return Number.isInteger(rawValue) ? convertDoubleToInteger(rawValue as number) : undefined;
}

function toPrimitive(rawValue: unknown, primitive: DataType['primitive']): Outcome {
  switch (primitive) {
    case 'Boolean':
    case 'String':
      return typeof rawValue === primitive.toLowerCase() ? (rawValue as Value) : undefined;
    case 'Integer':
      return toInteger(rawValue);
    case 'UnlimitedNatural':
      return rawValue === Infinity ? rawValue : (toInteger(rawValue) as number) >= 0 ? toInteger(rawValue) : undefined;
    case 'Real':
      return typeof rawValue === 'number' && !Number.isNaN(rawValue) ? rawValue : undefined;
    case 'ExactReal':
      if (isDecimal(rawValue)) return rawValue;
      return (
        toInteger(rawValue) ?? (toPrimitive(rawValue, 'Real') === undefined ? undefined : boxReal(rawValue as number))
      );
    case 'Date':
      if (typeof rawValue === 'string') return parseSchemaDate(undefined, rawValue);
      // Copy the date, because the program may mutate it after `@pre` has captured it.
      return rawValue instanceof Date && !Number.isNaN(rawValue.getTime()) ? new Date(rawValue) : undefined;
    case 'Opaque':
      return rawValue as Outcome;
  }
}

function combineIfValid<Part>(parts: readonly Outcome[], combine: (parts: Value[]) => Part): Part | undefined {
  return parts.includes(undefined) ? undefined : combine(parts as Value[]);
}

/** Converts `rawValue` to an OCL value of `type`. Returns `undefined` if it does not conform. */
export function toOclValue(rawValue: unknown, type: Type, classes: ClassRegistry): Outcome {
  if (rawValue === null || rawValue === undefined) return rawValue;
  switch (type.kind) {
    case 'datatype':
      return toPrimitive(rawValue, type.primitive);
    case 'class':
      return classes.isInstance(type as unknown as JsClass, rawValue) ? (rawValue as Value) : undefined;
    case 'enumeration':
      return (type as unknown as JsEnumeration).byName.get(rawValue) as Outcome;
    default:
      return toComposite(rawValue, type, classes);
  }
}

function toComposite(rawValue: unknown, type: Type, classes: ClassRegistry): Outcome {
  const convertPart = (part: unknown, partType: Type): Outcome => toOclValue(part, partType, classes);
  const convertCollection = (kind: CollectionKind, element: Type): Outcome => {
    const items = Array.from(rawValue as Iterable<unknown>, (item) => convertPart(item, element));
    return combineIfValid(items, (validParts) => createCollection(kind, validParts));
  };
  const convertMap = (keyType: Type, valueType: Type): Outcome => {
    const entries = [...(rawValue as Map<unknown, unknown>)].map(([a, b]) => [
      convertPart(a, keyType),
      convertPart(b, valueType),
    ]);
    return combineIfValid(entries.flat(), () => createMap(entries as [Value, Value][]));
  };
  switch (type.kind) {
    case 'collection':
      if (!isIterable(rawValue)) return undefined;
      return convertCollection(
        type.collection === 'Collection' ? inferCollectionKind(rawValue) : type.collection,
        type.element,
      );
    case 'map':
      return rawValue instanceof Map ? convertMap(type.key, type.value) : undefined;
    case 'tuple': {
      if (typeof rawValue !== 'object') return undefined;
      const parts = type.parts.map((part) => convertPart(getProperty(rawValue!, part.name), part.type));
      const names = type.parts.map(({ name }) => name);
      return combineIfValid(parts, (validParts) => new values.Tuple(names, validParts));
    }
    case 'any':
      if (typeof rawValue === 'string' || typeof rawValue === 'boolean') return rawValue;
      if (typeof rawValue !== 'object' || isDecimal(rawValue)) return toPrimitive(rawValue, 'ExactReal');
      if (rawValue instanceof Date) return toPrimitive(rawValue, 'Date');
      if (rawValue instanceof Map) return convertMap(type, type);
      if (Array.isArray(rawValue) || rawValue instanceof Set)
        return convertCollection(inferCollectionKind(rawValue), type);
      return new values.BoxedObject(rawValue as Value);
    default:
      return undefined;
  }
}

function inferCollectionKind(rawValue: unknown): CollectionKind {
  return rawValue instanceof Set ? 'Set' : 'Sequence';
}

/**
 * Converts an OCL value to a plain JavaScript value.
 * @param value - The OCL value.
 * @returns A `Set` for a Set, an array for another collection, a plain object for a tuple, and the name of a literal or
 * class.
 */
export function toJavaScript(value: Outcome): unknown {
  if (value instanceof values.IntegralReal) return value.value;
  if (value instanceof values.BoxedObject) return value.object;
  if (value instanceof JsLiteral) return value.name;
  if (value instanceof JsClass) return value.name;
  if (value instanceof values.Collection) {
    const items = value.items.map(toJavaScript);
    return value.kind === 'Set' ? new Set(items) : items;
  }
  if (value instanceof values.Tuple) {
    return Object.fromEntries(value.names.map((name, index) => [name, toJavaScript(value.values[index])]));
  }
  if (!(value instanceof values.MapValue)) return value;
  return new Map(getMapEntries(value).map(([key, entryValue]) => [toJavaScript(key), toJavaScript(entryValue)]));
}

/**
 * Tests the size of a many-valued feature. Null counts as empty.
 * @param rawValue - The value of the property.
 * @param lower - The lower bound.
 * @param upper - The upper bound.
 * @returns Whether the size is within the bounds; true for a value that cannot be counted without consuming it.
 */
export function hasSizeInBounds(rawValue: unknown, lower: number, upper: number): boolean {
  if (rawValue === null || rawValue === undefined) return lower === 0;
  if (!isIterable(rawValue) || isIterator(rawValue)) return true;
  const size = Array.isArray(rawValue)
    ? rawValue.length
    : rawValue instanceof Set
      ? rawValue.size
      : [...rawValue].length;
  return size >= lower && size <= upper;
}
