// Comparison and counting on symbolic numbers. Numbers with few possible values have one literal per value (one-hot),
// and the others are bit vectors.
import { normalizeInteger, type Value } from '../../../../metamodel/values.js';
import { compareValues } from '../../../ocl/runtime/ordering.js';
import {
  addVectors,
  buildIteVector,
  createConstantVector,
  encodeVectorEqual,
  encodeVectorLessThan,
  selectVector,
  type BitVector,
} from '../logic/bit-vectors.js';
import { buildTotalizer } from '../logic/cardinality.js';
import { FALSE, not, ResourceLimitError, TRUE, type Lit } from '../logic/circuit.js';
import { encodeSymbolicLess, getCandidateCases, isSymbolic } from './smt-terms.js';
import {
  createOneHot,
  DEFINED,
  getDefinedCases,
  encodeIsUndefined,
  encodeIsValue,
  throwUnsupportedRange,
  UntranslatableError,
  type BitVectorTerm,
  type Case,
  type OneHotTerm,
  type SymbolicTerm,
  type Term,
  type TermCircuit,
} from './term.js';

const MAX_ONE_HOT_VALUES = 20_000n;
const MAX_TOTALIZER_SIZE = 200;

export function isIntegerTerm(term: Term): boolean {
  if (term.form !== 'oneHot') return term.form === 'bitVector';
  return term.cases.every(({ value }) => value == null || typeof value === 'bigint' || Number.isSafeInteger(value));
}

export function createVectorTerm(vector: BitVector): BitVectorTerm {
  return { form: 'bitVector', ...DEFINED, vector };
}

/** Converts a symbolic Integer to its bit-vector form. `term` must satisfy `isIntegerTerm`. */
export function toVectorTerm(circuit: TermCircuit, term: Term): BitVectorTerm {
  if (term.form !== 'oneHot') return term as BitVectorTerm;
  const options = getDefinedCases(circuit, term).map(
    ({ when, value }) => [when, createConstantVector(BigInt(value as number))] as const,
  );
  return {
    form: 'bitVector',
    invalid: encodeIsValue(term, undefined),
    isNull: encodeIsValue(term, null),
    vector: selectVector(circuit, options),
  };
}

export function toOneHot(circuit: TermCircuit, term: Term): OneHotTerm {
  if (term.form === 'oneHot') return term;
  if (term.form === 'range') throwUnsupportedRange();
  if (term.form !== 'bitVector' && term.form !== 'symbolic')
    throw new UntranslatableError('a collection or tuple that is mixed with scalar values');
  const cases = term.form === 'bitVector' ? enumerateVectorCases(circuit, term) : enumerateSymbolicCases(circuit, term);
  return createOneHot(circuit, [
    ...cases,
    { when: term.invalid, value: undefined },
    { when: term.isNull, value: null },
  ]);
}

function enumerateSymbolicCases(circuit: TermCircuit, term: SymbolicTerm): Case[] {
  const { cases, outsideCandidates } = getCandidateCases(circuit, term);
  circuit.outsideCandidates = circuit.or(circuit.outsideCandidates, outsideCandidates);
  return [...cases, { when: outsideCandidates, value: undefined }];
}

function enumerateVectorCases(circuit: TermCircuit, term: BitVectorTerm): Case[] {
  const { vector } = term;
  if (vector.max - vector.min > MAX_ONE_HOT_VALUES) {
    throw new ResourceLimitError(
      'size',
      `An Integer in ${vector.min}..${vector.max} has too many values to enumerate for this operation.`,
    );
  }
  const cases: Case[] = [];
  for (let value = vector.min, defined = not(encodeIsUndefined(circuit, term)); value <= vector.max; value++) {
    cases.push({
      when: circuit.and(defined, encodeVectorEqual(circuit, vector, createConstantVector(value))),
      value: normalizeInteger(value),
    });
  }
  return cases;
}

export function sortCases<T extends Pick<Case, 'value'>>(cases: readonly T[]): T[] {
  return cases.toSorted((a, b) => compareValues(a.value as Value, b.value as Value));
}

function getOrderEncoding(circuit: TermCircuit, term: OneHotTerm): readonly Case[] {
  let atMost = FALSE;
  return (term.orderEncoding ??= sortCases(getDefinedCases(circuit, term)).map(({ when, value }, index, sorted) => ({
    when: (atMost = index === sorted.length - 1 ? TRUE : circuit.or(atMost, when)),
    value,
  })));
}

/**
 * Creates a symbolic value from an order encoding: ascending values, each with the literal "the result is at most this
 * value", which must imply the next entry's literal. The result is the value of the first true entry, or null if none
 * is true.
 */
export function createFromOrderEncoding(circuit: TermCircuit, orderEncoding: readonly Case[]): OneHotTerm {
  const cases = orderEncoding.map(({ when, value }, index) => ({
    when: circuit.and(when, not(orderEncoding[index - 1]?.when ?? FALSE)),
    value,
  }));
  return {
    ...createOneHot(circuit, [...cases, { when: not(orderEncoding.at(-1)?.when ?? FALSE), value: null }]),
    orderEncoding,
  };
}

/** Encodes `a < b`, assuming that both are defined. */
export function encodeLessThan(circuit: TermCircuit, a: Term, b: Term): Lit {
  if (isSymbolic(a) || isSymbolic(b)) return encodeSymbolicLess(circuit, a, b);
  if ((a.form === 'bitVector' || b.form === 'bitVector') && isIntegerTerm(a) && isIntegerTerm(b)) {
    return encodeVectorLessThan(circuit, toVectorTerm(circuit, a).vector, toVectorTerm(circuit, b).vector);
  }
  const [low, high] = [
    getOrderEncoding(circuit, toOneHot(circuit, a)),
    getOrderEncoding(circuit, toOneHot(circuit, b)),
  ];
  // Encode `b <= v implies a < v` for each value `v` of `b`. Where several `v` have the same literal for `a < v`, keep
  // only the highest, which subsumes the others.
  const implications = new Map<number, Lit>();
  let lowIndex = -1;
  for (const { when, value } of high) {
    while (lowIndex + 1 < low.length && compareValues(low[lowIndex + 1].value as Value, value as Value) < 0) lowIndex++;
    implications.set(lowIndex, when);
  }
  return circuit.andAll([...implications].map(([index, when]) => circuit.implies(when, low[index]?.when ?? FALSE)));
}

/**
 * Returns the number of true `lits` as a symbolic Integer. To save gates, the count may stop at `saturation`: if the
 * true count is `saturation` or more, the result is only guaranteed to be at least `saturation`.
 */
export function countTrueLits(circuit: TermCircuit, lits: readonly Lit[], saturation: number = Infinity): Term {
  if (Math.min(saturation, lits.filter((lit) => circuit.simplifyLit(lit) > FALSE).length) > MAX_TOTALIZER_SIZE) {
    return createVectorTerm(
      sumVectors(
        circuit,
        lits.map((lit) => buildIteVector(circuit, lit, createConstantVector(1n), createConstantVector(0n))),
      ),
    );
  }
  const atLeast = buildTotalizer(circuit, lits, saturation);
  return createFromOrderEncoding(
    circuit,
    atLeast.map((_, value) => ({ when: not(atLeast[value + 1] ?? FALSE), value })),
  );
}

function sumVectors(circuit: TermCircuit, vectors: readonly BitVector[]): BitVector {
  const half = vectors.length >> 1;
  return half === 0
    ? vectors[0]
    : addVectors(circuit, sumVectors(circuit, vectors.slice(0, half)), sumVectors(circuit, vectors.slice(half)));
}
