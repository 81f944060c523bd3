// Converts the finder's symbolic OCL values (`Term`) to SMT-LIB terms, and encodes `=` and `<` on them.
import { Decimal } from 'decimal.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import type { Outcome, Value } from '../../../../metamodel/values.js';
import { removeDuplicates } from '../../../ocl/runtime/membership.js';
import { isDecimal, isNumeric, toDouble } from '../../../ocl/runtime/numbers.js';
import type { BitVector } from '../logic/bit-vectors.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import type { SmtTerm, Sort } from '../logic/smt-circuit.js';
import {
  DEFINED,
  getConditions,
  getDefinedCases,
  encodeIsUndefined,
  UntranslatableError,
  type Case,
  type GuardedTerm,
  type SymbolicTerm,
  type Term,
  type TermCircuit,
} from './term.js';

/** The highest code point that SMT-LIB strings support. */
const MAX_CODE_POINT = 0x2ffff;
const MAX_CANDIDATES = 200;

export const isSymbolic = (term: Term): term is SymbolicTerm => term.form === 'symbolic';

export function createSymbolic(smtTerm: SmtTerm, candidates: readonly Value[]): SymbolicTerm {
  return { form: 'symbolic', ...DEFINED, smtTerm, candidates };
}

/**
 * Returns the SMT-LIB literal of `value`, or `undefined` if it has none. A date is represented in epoch milliseconds.
 */
function toSmtLiteral(circuit: TermCircuit, value: Outcome): SmtTerm | undefined {
  if (typeof value === 'string')
    return [...value].every((character) => character.codePointAt(0)! <= MAX_CODE_POINT)
      ? circuit.createStringLiteral(value)
      : undefined;
  if (value instanceof Date) return toSmtLiteral(circuit, value.getTime());
  if (!isNumeric(value)) return undefined;
  const number = new Decimal(isDecimal(value) ? value : String(typeof value === 'bigint' ? value : toDouble(value)));
  if (!number.isFinite()) return undefined;
  const digits = number.abs().toFixed();
  return { sort: number.isInteger() ? 'Int' : 'Real', text: number.isNegative() ? `(- ${digits})` : digits };
}

export function coerceToSort(sort: Sort, smtTerm: SmtTerm): SmtTerm {
  if (smtTerm.sort === sort) return smtTerm;
  if (smtTerm.sort !== 'Int' || sort !== 'Real')
    throw new UntranslatableError('a choice between values of different types');
  return { sort, text: `(to_real ${smtTerm.text})` };
}

/** Converts `smtTerms` to a common sort: if any is a Real, Ints become Reals. */
export function unifySorts(smtTerms: readonly SmtTerm[]): SmtTerm[] {
  const { sort } = smtTerms.find((smtTerm) => smtTerm.sort !== 'Int') ?? smtTerms[0];
  return smtTerms.map((smtTerm) => coerceToSort(sort, smtTerm));
}

function selectSmtTerm(circuit: TermCircuit, options: readonly Case<SmtTerm>[]): SmtTerm {
  if (options.length === 0) throw new UntranslatableError('a value that is never defined');
  const chosen = unifySorts(options.map(({ value }) => value)).reduceRight((rest, smtTerm, index) =>
    circuit.buildIteTerm(options[index].when, smtTerm, rest),
  );
  if (!options.some(({ value }) => value.encodeEqualsString)) return chosen;
  const cache = new Map<string, Lit>();
  const encodeEqualsString = (text: string): Lit =>
    getOrCompute(cache, text, () =>
      circuit.orAll(options.map(({ when, value }) => circuit.and(when, encodeSmtHasValue(circuit, value, text)))),
    );
  return { ...chosen, encodeEqualsString };
}

function convertVectorToSmt(circuit: TermCircuit, { bits }: BitVector): SmtTerm {
  const weights = bits.map((bit, index) => {
    const weight = (index === bits.length - 1 ? -1n : 1n) << BigInt(index);
    return circuit.buildIteTerm(bit, toSmtLiteral(circuit, weight)!, toSmtLiteral(circuit, 0)!).text;
  });
  return circuit.defineTerm('Int', `(+ ${weights.join(' ')})`);
}

/**
 * Returns the SMT-LIB term for the symbolic number or String `term`. It is meaningful only if `term` is neither null
 * nor invalid.
 */
export function toSmtTerm(circuit: TermCircuit, term: Term): SmtTerm {
  const throwUntranslatable = (): never => {
    throw new UntranslatableError('this value as a number or String');
  };
  if (term.form === 'symbolic') return term.smtTerm;
  if (term.form === 'bitVector') return convertVectorToSmt(circuit, term.vector);
  if (term.form !== 'oneHot') return throwUntranslatable();
  const options = getDefinedCases(circuit, term).map(({ when, value }) => ({
    when,
    value: toSmtLiteral(circuit, value) ?? throwUntranslatable(),
  }));
  return selectSmtTerm(circuit, options);
}

/**
 * Returns an SMT `ite` chain that equals the element of `options` whose `when` literal is true. No option may be null
 * or invalid.
 */
export function selectSymbolic(circuit: TermCircuit, options: readonly GuardedTerm[]): SymbolicTerm {
  const smtTerms = options.map(({ when, value }) => ({ when, value: toSmtTerm(circuit, value) }));
  const candidates = options.flatMap(({ value }) => getCandidates(circuit, value));
  return createSymbolic(selectSmtTerm(circuit, smtTerms), removeDuplicates(candidates).slice(0, MAX_CANDIDATES));
}

export function getCandidates(circuit: TermCircuit, term: Term): readonly Value[] {
  if (term.form === 'oneHot') return getDefinedCases(circuit, term).map(({ value }) => value!);
  return isSymbolic(term) ? term.candidates : [];
}

function encodeSmtEqual(circuit: TermCircuit, a: SmtTerm, b: SmtTerm | undefined): Lit {
  if (!b || (a.sort === 'String') !== (b.sort === 'String')) return FALSE;
  const [first, second] = unifySorts([a, b])
    .map(({ text }) => text)
    .sort();
  return first === second ? TRUE : circuit.getTheoryAtom(`(= ${first} ${second})`);
}

export function encodeSmtHasValue(circuit: TermCircuit, smtTerm: SmtTerm, value: Outcome): Lit {
  return smtTerm.encodeEqualsString && typeof value === 'string'
    ? smtTerm.encodeEqualsString(value)
    : encodeSmtEqual(circuit, smtTerm, toSmtLiteral(circuit, value));
}

/** Encodes that an SMT term equals the symbolic value `other`, assuming that neither is null or invalid. */
export function encodeSymbolicEqual(circuit: TermCircuit, { smtTerm }: SymbolicTerm, other: Term): Lit {
  if (other.form !== 'oneHot') return encodeSmtEqual(circuit, smtTerm, toSmtTerm(circuit, other));
  return circuit.orAll(
    getDefinedCases(circuit, other).map(({ when, value }) =>
      circuit.and(when, encodeSmtHasValue(circuit, smtTerm, value)),
    ),
  );
}

/** Encodes `a < b` as an SMT-LIB predicate, assuming that neither is null or invalid. */
export function encodeSymbolicLess(circuit: TermCircuit, a: Term, b: Term): Lit {
  if (encodeIsUndefined(circuit, a) === TRUE || encodeIsUndefined(circuit, b) === TRUE) return FALSE;
  const [low, high] = unifySorts([toSmtTerm(circuit, a), toSmtTerm(circuit, b)]);
  return circuit.getTheoryAtom(`(${low.sort === 'String' ? 'str.<' : '<'} ${low.text} ${high.text})`);
}

/**
 * Returns each sample value in `term.candidates` with the condition that the SMT term equals it. `outsideCandidates` is
 * the condition that the term has any other value, except null and invalid.
 */
export function getCandidateCases(circuit: TermCircuit, term: SymbolicTerm): { cases: Case[]; outsideCandidates: Lit } {
  const isDefined = not(encodeIsUndefined(circuit, term));
  const cases = term.candidates.map((value) => ({
    when: circuit.and(isDefined, encodeSmtHasValue(circuit, term.smtTerm, value)),
    value,
  }));
  return { cases, outsideCandidates: circuit.and(isDefined, not(circuit.orAll(getConditions(cases)))) };
}
