// Converts the JavaScript values that are assigned to features into their stored representation, and rejects those of
// the wrong type.
import { Decimal } from 'decimal.js';
import { conforms } from '../../../metamodel/conformance.js';
import { formatFeatureName, isMany, type DataType, type Feature, type Type } from '../../../metamodel/elements.js';
import { createValueParser } from '../../../metamodel/identity/lexical-values.js';
import { findTextValidator, formatSchemaDate } from '../../../metamodel/identity/schema-values.js';
import { isSameCell } from '../../../metamodel/state/diff.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { formatSuggestion, quoteTruncated } from '../../../metamodel/support/text-formatting.js';
import { formatType } from '../../../metamodel/types.js';
import { BoxedObject, normalizeInteger, Tuple, type Value } from '../../../metamodel/values.js';
import { createCollection } from '../../ocl/runtime/collections.js';
import { boxReal } from '../../ocl/runtime/numbers.js';
import { EnumValue } from '../results.js';

export interface ObjectFinder {
  /** Resolves an object or its name. Returns `undefined` for any other value. */
  findObjectId(input: unknown): ObjectId | undefined;
  getObjectClass(object: ObjectId): Type;
  /**
   * If `input` is a decimal or date that was read from the model, returns the stored value that it is a copy of. Only
   * the stored value has the scale (`1.50`) or the time zone offset.
   */
  findOriginal?(input: unknown): Value | undefined;
}

function toInteger(input: unknown, { bits = Infinity, primitive, format }: DataType): Value | undefined {
  if (primitive === 'UnlimitedNatural' && input === Infinity) return input;
  if (typeof input !== 'bigint' && !Number.isSafeInteger(input)) return undefined;
  const value = typeof input === 'bigint' ? normalizeInteger(input) : (input as number) + 0;
  const isUnsigned = primitive === 'UnlimitedNatural' || format === 'char';
  const bound = format === 'char' ? 2 ** 16 : 2 ** (bits - 1);
  return value >= (isUnsigned ? 0 : -bound) && value < bound ? value : undefined;
}

function formatDecimal(input: unknown): string | undefined {
  const isNumber = Decimal.isDecimal(input) || typeof input === 'number' || typeof input === 'bigint';
  return isNumber ? new Decimal(String(input)).toFixed() : undefined;
}

function formatDate(input: unknown, { format }: DataType): string | undefined {
  return input instanceof Date && !Number.isNaN(input.getTime()) ? formatSchemaDate(input, format) : undefined;
}

function toPrimitive(input: unknown, type: DataType): Value | undefined {
  switch (type.primitive) {
    case 'Boolean':
      return typeof input === 'boolean' ? input : undefined;
    case 'Integer':
    case 'UnlimitedNatural':
      return toInteger(input, type);
    case 'Real':
      return typeof input === 'number' ? input : undefined;
    case 'ExactReal':
    case 'Date': {
      // Format the decimal or date and parse it again as `type`, so that the model holds only values that survive
      // saving and reloading.
      const text =
        typeof input === 'string' ? input : type.primitive === 'Date' ? formatDate(input, type) : formatDecimal(input);
      return text === undefined ? undefined : createValueParser(type)(text);
    }
    default:
      return typeof input === 'string' && (findTextValidator(type.format)?.(input) ?? true) ? input : undefined;
  }
}

const isList = (input: unknown): input is Iterable<unknown> => Array.isArray(input) || input instanceof Set;

/**
 * Converts the JavaScript value `input` to an OCL value of `type`. Returns `undefined` if it is not a value of that
 * type.
 */
export function convertToType(input: unknown, type: Type, objects: ObjectFinder): Value | undefined {
  if (input === null) return null;
  switch (type.kind) {
    case 'datatype': {
      const [value, original] = [toPrimitive(input, type), objects.findOriginal?.(input)];
      return isSameCell(original, value) ? original : value;
    }
    case 'enumeration': {
      const name = input instanceof EnumValue && input.enumeration === type.name ? input.name : input;
      return type.literals.find((literal) => literal.name === name);
    }
    case 'class': {
      const object = objects.findObjectId(input);
      return object !== undefined && conforms(objects.getObjectClass(object), type) ? object : undefined;
    }
    case 'collection': {
      const items = isList(input)
        ? Array.from(input, (item) => convertToType(item, type.element, objects))
        : [undefined];
      const kind = type.collection === 'Collection' ? 'Sequence' : type.collection;
      return items.includes(undefined) ? undefined : createCollection(kind, items as Value[]);
    }
    case 'tuple': {
      const values = type.parts.map((part) => convertToType(Object(input)[part.name], part.type, objects));
      const names = type.parts.map(({ name }) => name);
      return values.includes(undefined) ? undefined : new Tuple(names, values as Value[]);
    }
    default: {
      if (typeof input === 'string' || typeof input === 'boolean') return input;
      if (typeof input === 'number') return Number.isSafeInteger(input) ? input : boxReal(input);
      const object = input instanceof EnumValue ? undefined : objects.findObjectId(input);
      if (object !== undefined) return new BoxedObject(object);
      return input instanceof EnumValue ? EnumValue.getLiteral(input) : undefined;
    }
  }
}

export function formatInput(input: unknown, objects: ObjectFinder): string {
  if (typeof input === 'string') return quoteTruncated(input);
  if (typeof input !== 'object' || input === null) return String(input);
  if (Decimal.isDecimal(input) || input instanceof Date) return input.toJSON() ?? 'an invalid date';
  const object = objects.findObjectId(input);
  if (object !== undefined) return `an object of ${formatType(objects.getObjectClass(object))}`;
  return input instanceof EnumValue
    ? `${input.enumeration}::${input.name}`
    : `a JavaScript ${input.constructor?.name ?? 'object'}`;
}

function throwTypeMismatch(feature: Feature, expected: string, input: unknown, objects: ObjectFinder): never {
  const { type } = feature;
  const literals = type?.kind === 'enumeration' && typeof input === 'string' ? type.literals : [];
  const hint =
    literals.length > 0
      ? formatSuggestion(
          input as string,
          literals.map((literal) => literal.name),
        )
      : '';
  throw new OclError({
    message: `${formatFeatureName(feature)} takes ${expected}, not ${formatInput(input, objects)}.${hint}`,
  });
}

/** Converts the value of a single-valued feature, or one element of a many-valued feature. */
export function toStoredElement(input: unknown, feature: Feature, objects: ObjectFinder): Value {
  const { type, nullable } = feature;
  if (!type) throw new OclError({ message: `${formatFeatureName(feature)} has no type.` });
  const value = convertToType(input, type, objects);
  const takesNull = nullable && !(isMany(feature) && type.kind === 'class');
  if (value !== undefined && (value !== null || takesNull)) return value;
  return throwTypeMismatch(
    feature,
    `${type.kind === 'class' ? 'objects' : 'values'} of ${formatType(type)}`,
    input,
    objects,
  );
}

export function toStoredValue(input: unknown, feature: Feature, objects: ObjectFinder): Value | Value[] {
  if (!isMany(feature)) return toStoredElement(input, feature, objects);
  if (!isList(input)) throwTypeMismatch(feature, 'an array', input, objects);
  const values = Array.from(input, (item) => toStoredElement(item, feature, objects));
  return feature.unique && feature.type?.kind !== 'class' ? [...createCollection('OrderedSet', values).items] : values;
}
