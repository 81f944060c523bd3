// Converts attribute values from and to the ecore.js library. ecore.js does not check values against the attribute's
// type, and after reading XMI it holds every value as a string, even for a number or Boolean.
import { Decimal } from 'decimal.js';
import { isMany, type Feature } from '../../../metamodel/elements.js';
import { createValueParser, formatValue } from '../../../metamodel/identity/lexical-values.js';
import { SchemaDate } from '../../../metamodel/identity/schema-values.js';
import { ANY } from '../../../metamodel/types.js';
import type { Value } from '../../../metamodel/values.js';
import { toStoredValue, type ObjectFinder } from '../../model/edit/input-values.js';
import { getElementName, getValues, isEObject, type EObject } from './eobjects.js';

const NO_OBJECTS: ObjectFinder = { findObjectId: () => undefined, getObjectClass: () => ANY };

/**
 * Formats a JavaScript value that has no OCL type, such as the value of an EJavaObject attribute, as JSON text, so that
 * OCL can compare it for equality.
 */
export function formatOpaqueValue(rawValue: unknown): string {
  try {
    return JSON.stringify(rawValue, (_, part: unknown) => (typeof part === 'bigint' ? String(part) : part));
  } catch {
    return 'an object that has no JSON';
  }
}

function parseRawValue(rawValue: unknown, { type }: Feature): unknown {
  if (isEObject(rawValue)) return getElementName(rawValue);
  if (rawValue === null) return rawValue;
  if (type?.kind === 'enumeration') return type.literals.find(({ text }) => text === rawValue)?.name ?? rawValue;
  if (type?.kind === 'any')
    return typeof rawValue === 'object' || typeof rawValue === 'bigint' ? formatOpaqueValue(rawValue) : rawValue;
  if (type?.kind !== 'datatype') return rawValue;
  if (typeof rawValue === 'string') return createValueParser(type)(rawValue) ?? rawValue;
  return type.primitive === 'Opaque' ? formatOpaqueValue(rawValue) : rawValue;
}

/**
 * Reads an attribute of an EObject. Returns `undefined` if it is unset, and throws an `OclError` for a value of the
 * wrong type.
 */
export function readAttribute(object: EObject, feature: Feature): Value | Value[] | undefined {
  const rawValue = object.get(feature.name);
  if (rawValue === null || rawValue === undefined) return undefined;
  if (!isMany(feature)) return toStoredValue(parseRawValue(rawValue, feature), feature, NO_OBJECTS);
  const values =
    typeof rawValue === 'string' ? rawValue.split(/\s+/).filter(Boolean) : getValues<unknown>(object, feature.name);
  const parsedValues = values.map((value) => parseRawValue(value, feature));
  return parsedValues.length > 0 ? toStoredValue(parsedValues, feature, NO_OBJECTS) : undefined;
}

/**
 * Converts an oclkit attribute value to the value to set on an ecore.js object. Null, Booleans, numbers, strings and
 * plain Dates pass unchanged; anything else, such as a BigInt, becomes its XMI text.
 */
export function toPlainValue(value: Value, { type }: Feature): unknown {
  const isPlain = value === null || ['boolean', 'number', 'string'].includes(typeof value);
  return isPlain || (value instanceof Date && !(value instanceof SchemaDate))
    ? value
    : Decimal.isDecimal(value)
      ? value.toFixed()
      : formatValue(type, value);
}
