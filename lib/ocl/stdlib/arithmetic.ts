// Emits the arithmetic operators on Reals. Depending on `Dialect.realArithmetic`, they use decimal arithmetic, in which
// `0.1 + 0.2 = 0.3`, or binary floating-point arithmetic.
import { js, type Code } from './code.js';
import type { Dialect } from './dialect.js';

const OPERATORS = {
  '+': { binary: js`+`, decimal: js`addReals`, numeric: js`addNumerics` },
  '-': { binary: js`-`, decimal: js`subtractReals`, numeric: js`subtractNumerics` },
  '*': { binary: js`*`, decimal: js`multiplyReals`, numeric: js`multiplyNumerics` },
  '/': { binary: js`/`, decimal: js`divideReals`, numeric: js`divideNumerics` },
};

export type ArithmeticOperator = keyof typeof OPERATORS;

function isPowerOfTwoLiteral({ source }: Code): boolean {
  return /^(0\.5|0\.25|1|2|4|8|16|1024)$/.test(source);
}

/** Emits `a operator b` for Reals that are represented as plain JavaScript numbers. */
export function emitRealArithmetic(operator: ArithmeticOperator, [a, b]: readonly Code[], dialect: Dialect): Code {
  const { binary, decimal } = OPERATORS[operator];
  // Multiplying or dividing by a power of two adds no rounding error, so JavaScript's operator can be used instead of
  // the slower decimal arithmetic.
  const isExactInBinary =
    operator === '*' ? [a, b].some(isPowerOfTwoLiteral) : operator === '/' && isPowerOfTwoLiteral(b);
  return dialect.realArithmetic === 'binary' || isExactInBinary ? js`${a} ${binary} ${b}` : js`${decimal}(${a}, ${b})`;
}

/** Emits `a operator b` for operands that may be Integers, doubles or decimals at run time. */
export function emitNumericArithmetic(operator: ArithmeticOperator, [a, b]: readonly Code[], dialect: Dialect): Code {
  const { numeric, decimal } = OPERATORS[operator];
  return dialect.realArithmetic === 'binary' ? js`${numeric}(${a}, ${b})` : js`${numeric}(${a}, ${b}, ${decimal})`;
}
