// Translates Integer arithmetic to bit-vector circuits.
import * as vectors from '../logic/bit-vectors.js';
import type { BitVector } from '../logic/bit-vectors.js';
import { TRUE } from '../logic/circuit.js';
import { createVectorTerm, isIntegerTerm, toVectorTerm } from '../terms/numbers.js';
import { failIf, getDefinedCases, type Term, type TermCircuit } from '../terms/term.js';

/**
 * Integer arithmetic is normally encoded as a table with one result per pair of possible operand values. With more
 * pairs than this, bit-vector arithmetic needs fewer gates.
 */
const MAX_ENUMERATED_PAIRS = 1_500;

type VectorOperation = (circuit: TermCircuit, a: BitVector, b: BitVector) => BitVector;

const VECTOR_OPERATIONS = new Map<string, VectorOperation>([
  ['+', vectors.addVectors],
  ['-', (circuit, a, b) => (b ? vectors.subtractVectors(circuit, a, b) : vectors.negateVectorIf(circuit, TRUE, a))],
  ['*', vectors.multiplyVectors],
  ['div', (circuit, a, b) => vectors.divideVectors(circuit, a, b)[0]],
  ['mod', (circuit, a, b) => vectors.divideVectors(circuit, a, b)[1]],
  ['abs', vectors.computeAbsoluteValue],
  ['max', (circuit, a, b) => vectors.buildIteVector(circuit, vectors.encodeVectorLessThan(circuit, a, b), b, a)],
  ['min', (circuit, a, b) => vectors.buildIteVector(circuit, vectors.encodeVectorLessThan(circuit, a, b), a, b)],
  ['floor', (_, a) => a],
  ['round', (_, a) => a],
]);

/**
 * Translates the Integer operation `name`, such as `+`, to a bit-vector circuit, assuming that no operand is null or
 * invalid. Returns `undefined` if the operation is unsupported, an operand is not an Integer, or the operands have few
 * enough values to enumerate.
 */
export function translateVectorCall(circuit: TermCircuit, name: string, operands: readonly Term[]): Term | undefined {
  const operation = VECTOR_OPERATIONS.get(name);
  const sizes = operands.map((operand) =>
    operand.form === 'oneHot' ? getDefinedCases(circuit, operand).length : Infinity,
  );
  const pairCount = sizes.reduce((product, size) => product * Math.max(size, 1), 1);
  if (!operation || pairCount <= MAX_ENUMERATED_PAIRS || !operands.every(isIntegerTerm)) return undefined;
  const [a, b] = operands.map((operand) => toVectorTerm(circuit, operand).vector);
  const result = createVectorTerm(operation(circuit, a, b));
  return name === 'div' || name === 'mod'
    ? failIf(circuit, vectors.encodeVectorEqual(circuit, b, vectors.createConstantVector(0n)), result)
    : result;
}
