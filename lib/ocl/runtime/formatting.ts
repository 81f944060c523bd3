// Formats values as OCL literals. Values must be represented as for the static type `OclAny`: objects and integral
// Reals are wrapped in `BoxedObject` and `IntegralReal`, which distinguishes them from Integers.
import type { Decimal } from 'decimal.js';
import { formatSchemaDate } from '../../../metamodel/identity/schema-values.js';
import { formatType } from '../../../metamodel/types.js';
import {
  BoxedObject,
  Collection,
  findConstructorCall,
  IntegralReal,
  MapValue,
  Tuple,
  type Outcome,
  type Value,
} from '../../../metamodel/values.js';
import { formatName, formatStringLiteral } from '../syntax/lexer.js';
import { isDecimal } from './numbers.js';
import { getOrderedItems, getSortedEntries } from './ordering.js';

export type ObjectNamer = (object: Value) => string;

export { formatName, formatStringLiteral };

export function formatReal(value: number | Decimal): string {
  const text = typeof value === 'number' || Math.abs(value.e) > 100 ? value.toString() : value.toFixed();
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
}

export function formatLiteral(value: Outcome, getObjectName: ObjectNamer): string {
  const formatPart = (part: Value): string => formatLiteral(part, getObjectName);
  if (value === undefined) return 'invalid';
  if (typeof value === 'string') return formatStringLiteral(value);
  if (value === Infinity) return '*';
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof IntegralReal) return formatReal(value.value);
  if (isDecimal(value)) return formatReal(value);
  if (value instanceof Date) return formatStringLiteral(formatSchemaDate(value));
  if (value instanceof BoxedObject) return getObjectName(value.object);
  if (value instanceof Collection) return `${value.kind}{${getOrderedItems(value).map(formatPart).join(', ')}}`;
  if (value instanceof Tuple) {
    const call = findConstructorCall(value);
    if (call) return `${formatName(call.name)}(${call.args.map(([, argument]) => formatPart(argument)).join(', ')})`;
    return `Tuple{${value.names.map((name, index) => `${formatName(name)} = ${formatPart(value.values[index])}`).join(', ')}}`;
  }
  if (value instanceof MapValue) {
    const entries = getSortedEntries(value).map((entry) => entry.map(formatPart).join(' with '));
    return `Map{${entries.join(', ')}}`;
  }
  return value.kind === 'literal'
    ? `${formatName(value.enumeration.name)}::${formatName(value.name)}`
    : formatType(value);
}

/**
 * Implements OCL's `toString()`: like `formatLiteral`, but strings are unquoted and enumeration literals unqualified.
 */
export function formatPlainText(value: Value, getObjectName: ObjectNamer): string {
  if (typeof value === 'string') return value;
  if (value instanceof Date) return formatSchemaDate(value);
  const isLiteral = typeof value === 'object' && value !== null && 'enumeration' in value;
  return isLiteral ? value.name : formatLiteral(value, getObjectName);
}
