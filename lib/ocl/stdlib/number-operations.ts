import { emitNumericArithmetic, emitRealArithmetic, type ArithmeticOperator } from './arithmetic.js';
import { js } from './code.js';
import { defineComparisons } from './comparison-operations.js';
import type { LibraryOperation } from './entry.js';

function defineMinAndMax(type: string, isDocumented = false): LibraryOperation[] {
  return [
    {
      signature: `${type}.max(other : ${type}) : ${type}`,
      doc: isDocumented ? 'The greater of the two.' : undefined,
      code: ([a, b]) => js`compareValues(${a}, ${b}) >= 0 ? ${a} : ${b}`,
    },
    {
      signature: `${type}.min(other : ${type}) : ${type}`,
      doc: isDocumented ? 'The lesser of the two.' : undefined,
      code: ([a, b]) => js`compareValues(${a}, ${b}) <= 0 ? ${a} : ${b}`,
    },
  ];
}

function defineArithmetic(type: 'Real' | 'Exact', operator: ArithmeticOperator, doc?: string): LibraryOperation {
  const emitArithmetic = type === 'Real' ? emitRealArithmetic : emitNumericArithmetic;
  return {
    signature: `${type}.${operator}(other : ${type}) : ${type}`,
    doc,
    code: (operands, _, dialect) => emitArithmetic(operator, operands, dialect),
  };
}

export const INTEGER_OPERATIONS: readonly LibraryOperation[] = [
  {
    signature: 'Integer.+(other : Integer) : Integer',
    doc: 'The sum. Integers have arbitrary precision.',
    run: 'addIntegers',
  },
  { signature: 'Integer.-(other : Integer) : Integer', doc: 'The difference.', run: 'subtractIntegers' },
  { signature: 'Integer.*(other : Integer) : Integer', doc: 'The product.', run: 'multiplyIntegers' },
  { signature: 'Integer.-() : Integer', doc: 'The negative.', run: 'negateInteger' },
  {
    signature: 'Integer.div(divisor : Integer) : Integer',
    doc: 'The quotient, truncated towards zero; invalid if `divisor` is 0.',
    run: 'divideIntegers',
    canFail: true,
  },
  {
    signature: 'Integer.mod(divisor : Integer) : Integer',
    doc: 'The remainder of `div`, with the sign of the source; invalid if `divisor` is 0.',
    run: 'computeRemainder',
    canFail: true,
  },
  {
    signature: 'Integer.abs() : Integer',
    doc: 'The absolute value.',
    code: ([a]) => js`${a} < 0 ? negateInteger(${a}) : ${a}`,
  },
  { signature: 'Integer.floor() : Integer', code: ([a]) => a },
  { signature: 'Integer.round() : Integer', code: ([a]) => a },
  { signature: 'Integer.toString() : String', code: ([a]) => js`String(${a})` },
  {
    signature: 'Integer.toUnlimitedNatural() : UnlimitedNatural',
    doc: 'The same number; invalid if it is negative.',
    code: ([a]) => js`${a} < 0 ? undefined : ${a}`,
    canFail: true,
  },
  ...defineMinAndMax('Integer', true),
  ...defineComparisons('Integer'),
  ...defineMinAndMax('UnlimitedNatural'),
  ...defineComparisons('UnlimitedNatural'),
  {
    signature: 'UnlimitedNatural.toInteger() : Integer',
    doc: 'The same number; invalid for `*`.',
    code: ([a]) => js`${a} === Infinity ? undefined : ${a}`,
    canFail: true,
  },
];

export const REAL_OPERATIONS: readonly LibraryOperation[] = [
  defineArithmetic('Real', '+', 'The sum.'),
  defineArithmetic('Real', '-', 'The difference.'),
  defineArithmetic('Real', '*', 'The product.'),
  {
    signature: 'Real./(divisor : Real) : Real',
    doc: 'The quotient, a Real for Integers too; invalid if `divisor` is 0.',
    code: ([a, b], _, dialect) => js`${b} === 0 ? undefined : ${emitRealArithmetic('/', [a, b], dialect)}`,
    canFail: true,
  },
  { signature: 'Real.-() : Real', doc: 'The negative.', code: ([a]) => js`0 - ${a}` },
  {
    signature: 'Real.pow(exponent : Real) : Real',
    doc: 'The source raised to the power of `exponent`. It fails if that is not a finite number.',
    code: ([base, exponent]) => js`toFiniteOrInvalid(Math.pow(${base}, ${exponent}))`,
    canFail: true,
    dialect: 'use',
  },
  {
    signature: 'Real.sqrt() : Real',
    doc: 'The square root. It fails for a negative source.',
    code: ([a]) => js`toFiniteOrInvalid(Math.sqrt(${a}))`,
    canFail: true,
    dialect: 'use',
  },
  { signature: 'Real.abs() : Real', doc: 'The absolute value.', code: ([a]) => js`Math.abs(${a})` },
  {
    signature: 'Real.floor() : Integer',
    doc: 'The greatest Integer less than or equal to the source.',
    code: ([a]) => js`convertDoubleToInteger(Math.floor(${a}))`,
    canFail: true,
  },
  {
    signature: 'Real.round() : Integer',
    doc: 'The nearest Integer; ties round towards positive infinity.',
    code: ([a]) => js`convertDoubleToInteger(Math.round(${a}))`,
    canFail: true,
  },
  { signature: 'Real.toString() : String', run: 'formatReal' },
  ...defineMinAndMax('Real', true),
  ...defineComparisons('Real', 'numerically'),

  defineArithmetic('Exact', '+'),
  defineArithmetic('Exact', '-'),
  defineArithmetic('Exact', '*'),
  { ...defineArithmetic('Exact', '/'), canFail: true },
  { signature: 'Exact.-() : Exact', code: ([a]) => js`subtractNumerics(0, ${a})` },
  {
    signature: 'Exact.abs() : Exact',
    code: ([a]) => js`compareValues(${a}, 0) < 0 ? subtractNumerics(0, ${a}) : ${a}`,
  },
  { signature: 'Exact.floor() : Integer', run: 'floorNumeric', canFail: true },
  { signature: 'Exact.round() : Integer', run: 'roundNumeric', canFail: true },
  ...defineMinAndMax('Exact'),
  ...defineComparisons('Exact'),
];
