// Determines the run-time type of a value whose static type is `OclAny`.
import { getQualifiedName, type Class, type Type } from '../../../metamodel/elements.js';
import * as types from '../../../metamodel/types.js';
import { BoxedObject, Collection, MapValue, Tuple, type Value } from '../../../metamodel/values.js';
import { isInteger, isNumeric } from './numbers.js';

export function getRuntimeType(value: Value, getClass: (object: Value) => Class): Type {
  if (value === null) return types.VOID;
  if (typeof value === 'string') return types.STRING;
  if (typeof value === 'boolean') return types.BOOLEAN;
  if (value === Infinity) return types.UNLIMITED_NATURAL;
  if (isNumeric(value)) return isInteger(value) ? types.INTEGER : types.REAL;
  if (value instanceof Date) return types.DATE;
  if (value instanceof BoxedObject) return getClass(value.object);
  if (value instanceof Collection || value instanceof Tuple || value instanceof MapValue) return types.ANY;
  return value.kind === 'literal' ? value.enumeration : types.TYPE;
}

export function formatQualifiedType(type: Type): string {
  return 'package' in type && type.package ? getQualifiedName(type) : types.formatType(type);
}
