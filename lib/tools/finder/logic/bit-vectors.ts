// Bit-vector arithmetic as Boolean circuits, for Integers with too many possible values to enumerate. Each result gets
// enough bits for its whole value range, so nothing overflows.
import { FALSE, not, toLit, TRUE, type Circuit, type Lit } from './circuit.js';

export interface BitVector {
  /** Two's complement, least significant bit first. */
  readonly bits: readonly Lit[];
  readonly min: bigint;
  readonly max: bigint;
}

const getMin = (values: readonly bigint[]): bigint => values.reduce((a, b) => (a < b ? a : b));
const getMax = (values: readonly bigint[]): bigint => values.reduce((a, b) => (a > b ? a : b));
const getBit = ({ bits }: BitVector, index: number): Lit => bits[Math.min(index, bits.length - 1)];
const getSignBit = ({ bits }: BitVector): Lit => bits.at(-1)!;

function createBitVector(min: bigint, max: bigint, computeBit: (index: number) => Lit): BitVector {
  const width = getMax([max, -min - 1n, 0n]).toString(2).length + 1;
  const constantSign = min >= 0n ? FALSE : max < 0n ? TRUE : undefined;
  const bits = Array.from({ length: width }, (_, index) =>
    index === width - 1 ? (constantSign ?? computeBit(index)) : computeBit(index),
  );
  return { bits, min, max };
}

export function createConstantVector(value: bigint): BitVector {
  return createBitVector(value, value, (index) => toLit(((value >> BigInt(index)) & 1n) === 1n));
}

/** Creates a bit vector of new variables, constrained to `min..max`. */
export function createVariableVector(circuit: Circuit, min: bigint, max: bigint): BitVector {
  const { bits } = createBitVector(min, max, () => circuit.createVariable());
  const span = 1n << BigInt(bits.length - 1);
  const unbounded = { bits, min: -span, max: span - 1n };
  circuit.assertLit(not(encodeVectorLessThan(circuit, unbounded, createConstantVector(min))));
  circuit.assertLit(not(encodeVectorLessThan(circuit, createConstantVector(max), unbounded)));
  return { bits, min, max };
}

/**
 * A multiplexer: `options` are (condition, vector) pairs, and the result equals the vector whose condition is true. The
 * conditions must be mutually exclusive.
 */
export function selectVector(circuit: Circuit, options: readonly (readonly [Lit, BitVector])[]): BitVector {
  if (options.length === 0) return createConstantVector(0n);
  const [min, max] = [getMin(options.map(([, vector]) => vector.min)), getMax(options.map(([, vector]) => vector.max))];
  return createBitVector(min, max, (index) =>
    circuit.orAll(options.map(([when, vector]) => circuit.and(when, getBit(vector, index)))),
  );
}

export function buildIteVector(circuit: Circuit, condition: Lit, then: BitVector, otherwise: BitVector): BitVector {
  return selectVector(circuit, [
    [condition, then],
    [not(condition), otherwise],
  ]);
}

/**
 * Creates a ripple-carry adder: a function that takes the next bit of each operand, starting with the least
 * significant, and returns the next bit of the sum.
 */
function createAdder(circuit: Circuit, carry: Lit): (a: Lit, b: Lit) => Lit {
  return (a, b) => {
    const areEqual = circuit.iff(a, b);
    const sum = circuit.iff(areEqual, carry);
    carry = circuit.ifThenElse(areEqual, a, carry);
    return sum;
  };
}

export function addVectors(circuit: Circuit, a: BitVector, b: BitVector): BitVector {
  const addBits = createAdder(circuit, FALSE);
  return createBitVector(a.min + b.min, a.max + b.max, (index) => addBits(getBit(a, index), getBit(b, index)));
}

export function subtractVectors(circuit: Circuit, a: BitVector, b: BitVector): BitVector {
  const addBits = createAdder(circuit, TRUE);
  return createBitVector(a.min - b.max, a.max - b.min, (index) => addBits(getBit(a, index), not(getBit(b, index))));
}

export function multiplyVectors(circuit: Circuit, a: BitVector, b: BitVector): BitVector {
  const corners = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
  const zero = createBitVector(getMin(corners), getMax(corners), () => FALSE);
  let sum = zero.bits.map(() => FALSE);
  for (let shift = 0; shift < sum.length; shift++) {
    const addBits = createAdder(circuit, FALSE);
    sum = sum.map((bit, index) =>
      index < shift ? bit : addBits(bit, circuit.and(getBit(a, index - shift), getBit(b, shift))),
    );
  }
  return createBitVector(zero.min, zero.max, (index) => sum[index]);
}

export function negateVectorIf(circuit: Circuit, condition: Lit, a: BitVector): BitVector {
  return circuit.simplifyLit(condition) === FALSE
    ? a
    : buildIteVector(circuit, condition, subtractVectors(circuit, createConstantVector(0n), a), a);
}

export function computeAbsoluteValue(circuit: Circuit, a: BitVector): BitVector {
  const magnitude = negateVectorIf(circuit, getSignBit(a), a);
  return createBitVector(0n, getMax([a.max, -a.min]), (index) => getBit(magnitude, index));
}

/** Returns the quotient, truncated towards zero, and the remainder. Both are unspecified if `b` is 0. */
export function divideVectors(
  circuit: Circuit,
  a: BitVector,
  b: BitVector,
): [quotient: BitVector, remainder: BitVector] {
  const [dividend, divisor] = [computeAbsoluteValue(circuit, a), computeAbsoluteValue(circuit, b)];
  const quotientBits: Lit[] = [];
  let remainder = createConstantVector(0n);
  for (const bit of dividend.bits.toReversed()) {
    const shifted = createBitVector(0n, 2n * remainder.max + 1n, (index) =>
      index === 0 ? bit : getBit(remainder, index - 1),
    );
    quotientBits.unshift(not(encodeVectorLessThan(circuit, shifted, divisor)));
    const reduced = buildIteVector(circuit, quotientBits[0], subtractVectors(circuit, shifted, divisor), shifted);
    remainder = createBitVector(0n, divisor.max, (index) => getBit(reduced, index));
  }
  const quotient = createBitVector(0n, dividend.max, (index) => quotientBits[index]);
  return [
    negateVectorIf(circuit, not(circuit.iff(getSignBit(a), getSignBit(b))), quotient),
    negateVectorIf(circuit, getSignBit(a), remainder),
  ];
}

export function encodeVectorLessThan(circuit: Circuit, a: BitVector, b: BitVector): Lit {
  if (a.max < b.min || a.min >= b.max) return toLit(a.max < b.min);
  const signIndex = Math.max(a.bits.length, b.bits.length) - 1;
  let less = FALSE;
  for (let index = 0; index <= signIndex; index++) {
    const [x, y] = index === signIndex ? [getBit(b, index), getBit(a, index)] : [getBit(a, index), getBit(b, index)];
    less = circuit.or(circuit.and(not(x), y), circuit.and(circuit.implies(x, y), less));
  }
  return less;
}

export function encodeVectorEqual(circuit: Circuit, a: BitVector, b: BitVector): Lit {
  if (a.max < b.min || b.max < a.min) return FALSE;
  const longer = a.bits.length > b.bits.length ? a : b;
  return circuit.andAll(longer.bits.map((_, index) => circuit.iff(getBit(a, index), getBit(b, index))));
}

export function decodeVector({ bits }: BitVector, assignment: (lit: Lit) => boolean): bigint {
  const unsigned = bits.reduceRight((sum, bit) => 2n * sum + BigInt(assignment(bit)), 0n);
  return BigInt.asIntN(bits.length, unsigned);
}
