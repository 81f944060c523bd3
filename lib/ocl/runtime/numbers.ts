// Integer, Real and decimal arithmetic. An Integer is a `number` within the safe integer range and a `bigint` outside
// it. The `...Numerics` functions take operands that may be Integers, doubles or decimals at run time.
import type { Decimal } from 'decimal.js';
import { IntegralReal, normalizeInteger, type Integer, type Numeric } from '../../../metamodel/values.js';
import { parseShortDecimal } from './decimal-arithmetic.js';

const isInSafeRange = (result: number): boolean =>
  result <= Number.MAX_SAFE_INTEGER && result >= Number.MIN_SAFE_INTEGER;

export function addIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && isInSafeRange(a + b)) return a + b;
  return normalizeInteger(BigInt(a) + BigInt(b));
}

export function subtractIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && isInSafeRange(a - b)) return a - b;
  return normalizeInteger(BigInt(a) - BigInt(b));
}

// In this function and the following ones, `+ 0` converts JavaScript's -0 to 0.
export function multiplyIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && isInSafeRange(a * b)) return a * b + 0;
  return normalizeInteger(BigInt(a) * BigInt(b));
}

export function negateInteger(a: Integer): Integer {
  return typeof a === 'number' ? 0 - a : -a;
}

export function divideIntegers(a: Integer, b: Integer): Integer | undefined {
  if (b === 0) return undefined;
  if (typeof a === 'number' && typeof b === 'number') return (a - (a % b)) / b + 0;
  return normalizeInteger(BigInt(a) / BigInt(b));
}

export function computeRemainder(a: Integer, b: Integer): Integer | undefined {
  if (b === 0) return undefined;
  if (typeof a === 'number' && typeof b === 'number') return (a % b) + 0;
  return normalizeInteger(BigInt(a) % BigInt(b));
}

/**
 * Converts a double without a fractional part to an Integer, so that 1e23 gives 10^23. Returns `undefined` if it is not
 * finite.
 */
export function convertDoubleToInteger(integral: number): Integer | undefined {
  if (isInSafeRange(integral)) return integral + 0;
  const decimal = parseShortDecimal(integral);
  if (decimal) return decimal.mantissa * 10n ** BigInt(decimal.exponent);
  return Number.isFinite(integral) ? BigInt(integral) : undefined;
}

export function isInteger(value: unknown): value is Integer {
  return typeof value === 'bigint' || Number.isInteger(value);
}

/** Decimal sums and products are exact up to this number of significant digits. */
const EXACT_DIGITS = 1000;

let decimalConstructors: { Exact: Decimal.Constructor; Rounded: Decimal.Constructor } | undefined;

/**
 * Returns the decimal.js constructors for exact and for rounded results. They are cloned from the class of `a` or `b`,
 * one of which is a decimal, so that this module need not import decimal.js.
 */
function getDecimalConstructors(a: Numeric, b: Numeric): NonNullable<typeof decimalConstructors> {
  const library = (isDecimal(a) ? a : b).constructor as Decimal.Constructor;
  return (decimalConstructors ??= {
    Exact: library.clone({ defaults: true, precision: EXACT_DIGITS }),
    // Quotients are rounded as in Java's DECIMAL128.
    Rounded: library.clone({ defaults: true, precision: 34, rounding: library.ROUND_HALF_EVEN }),
  });
}

export function isDecimal(value: unknown): value is Decimal {
  return typeof value === 'object' && (value as { toStringTag?: unknown } | null)?.toStringTag === '[object Decimal]';
}

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === 'number' || typeof value === 'bigint' || value instanceof IntegralReal || isDecimal(value);
}

export function boxReal(value: number): Numeric {
  // Wrap an integral Real in `IntegralReal`, to distinguish it from an Integer. Infinity is wrapped too, because a
  // plain Infinity represents OCL's unlimited natural `*`.
  return Math.floor(value) === value ? new IntegralReal(value) : value;
}

export function toDouble(value: Numeric): number {
  if (typeof value !== 'object') return Number(value);
  return value instanceof IntegralReal ? value.value : value.toNumber();
}

function unboxReal(value: Numeric): Exclude<Numeric, IntegralReal> {
  return value instanceof IntegralReal ? value.value : value;
}

/**
 * Converts `a` to a full-precision decimal. `a` or the other operand `b` must already be a decimal, because the
 * decimal.js constructor is obtained from that value instead of being imported.
 */
function toExactDecimal(a: Numeric, b: Numeric): Decimal {
  return new (getDecimalConstructors(a, b).Exact)(unboxReal(a));
}

/**
 * An arithmetic operator on any two OCL numbers. It uses `Decimal` arithmetic if an operand is a `Decimal`, integer
 * arithmetic if both are Integers, and otherwise `applyToDoubles`, which defaults to the JavaScript operator.
 */
type NumericOperator = (a: Numeric, b: Numeric, applyToDoubles?: DoubleOperator) => Numeric;
type DoubleOperator = (a: number, b: number) => number;

function createNumericOperator(
  applyToIntegers: (a: Integer, b: Integer) => Integer,
  binaryOperator: DoubleOperator,
  decimalMethod: 'plus' | 'minus' | 'times',
): NumericOperator {
  return (a, b, applyToDoubles = binaryOperator) => {
    if (isDecimal(a) || isDecimal(b)) return toExactDecimal(a, b)[decimalMethod](unboxReal(b));
    return isInteger(a) && isInteger(b) ? applyToIntegers(a, b) : boxReal(applyToDoubles(toDouble(a), toDouble(b)));
  };
}

export const addNumerics = /* @__PURE__ */ createNumericOperator(addIntegers, (a, b) => a + b, 'plus');
export const subtractNumerics = /* @__PURE__ */ createNumericOperator(subtractIntegers, (a, b) => a - b, 'minus');
export const multiplyNumerics = /* @__PURE__ */ createNumericOperator(multiplyIntegers, (a, b) => a * b, 'times');

export function divideNumerics(a: Numeric, b: Numeric, divideDoubles?: DoubleOperator): Numeric | undefined {
  if (compareNumerics(b, 0) === 0) return undefined;
  if (isDecimal(a) || isDecimal(b)) return getDecimalConstructors(a, b).Rounded.div(unboxReal(a), unboxReal(b));
  return boxReal(divideDoubles ? divideDoubles(toDouble(a), toDouble(b)) : toDouble(a) / toDouble(b));
}

/**
 * Returns `value` as a number or bigint that JavaScript's `<` can compare. An `IntegralReal`, the wrapper of a Real
 * such as 2.0, becomes the Integer that it equals.
 */
export function toComparable(value: Exclude<Numeric, Decimal>): Integer {
  return value instanceof IntegralReal ? (convertDoubleToInteger(value.value) ?? value.value) : value;
}

/** Returns -1, 0 or 1, or NaN if an operand is NaN. */
export function compareNumerics(a: Numeric, b: Numeric): number {
  if (isDecimal(a) || isDecimal(b)) return toExactDecimal(a, b).comparedTo(unboxReal(b));
  const left = toComparable(a);
  const right = toComparable(b);
  return left < right ? -1 : left > right ? 1 : left >= right ? 0 : NaN;
}

export function floorNumeric(value: Numeric): Integer | undefined {
  if (isInteger(value)) return value;
  if (!isDecimal(value)) return convertDoubleToInteger(Math.floor(toDouble(value)));
  return value.isFinite() && value.e < EXACT_DIGITS ? normalizeInteger(BigInt(value.floor().toFixed())) : undefined;
}

/** Rounds `value` to the nearest Integer; ties round towards positive infinity. */
export function roundNumeric(value: Numeric): Integer | undefined {
  if (isInteger(value)) return value;
  return isDecimal(value) ? floorNumeric(addNumerics(value, 0.5)) : convertDoubleToInteger(Math.round(toDouble(value)));
}

export function toFiniteOrInvalid(value: number): number | undefined {
  return Number.isFinite(value) ? value : undefined;
}
