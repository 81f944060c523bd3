// Translates implicit conversions, casts and type tests to circuits. Only numbers change representation in a conversion
// (Integer to Real and back); an object is represented the same way under every static type.
import { isSubtype } from '../../../../metamodel/conformance.js';
import type { Type } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { ANY, EXACT_REAL, INTEGER, REAL, UNLIMITED_NATURAL } from '../../../../metamodel/types.js';
import type { Outcome } from '../../../../metamodel/values.js';
import { isNumeric } from '../../../ocl/runtime/numbers.js';
import { buildLiteral } from '../../../ocl/type-checker/builders.js';
import type { Expr, ExprOf } from '../../../ocl/type-checker/typed-tree.js';
import { FALSE, not, toLit, TRUE, type Lit } from '../logic/circuit.js';
import { getStaticKind } from '../terms/equality.js';
import { encodeLessThan, toOneHot } from '../terms/numbers.js';
import {
  Atom,
  createBoolean,
  createConstant,
  createOneHot,
  failIf,
  getConditions,
  getDefinedCases,
  isAtomOfType,
  encodeIsUndefined,
  encodeIsValue,
  type Term,
} from '../terms/term.js';
import { compileOperation } from './pointwise.js';
import type { Translator } from './translator.js';

const typeOperationCache = new WeakMap<Type, WeakMap<Type, Map<string, Expr>>>();

/**
 * Returns an expression that converts a `from` value to the type `to` (mode `convert`), or tests it with `oclIsKindOf`
 * (`kind`) or `oclIsTypeOf` (`type`). It is cached, because compiled code is looked up by expression identity.
 */
function getTypeOperation(from: Type, to: Type, mode: 'convert' | 'kind' | 'type'): Expr {
  const byTarget = getOrCompute(typeOperationCache, from, () => new WeakMap());
  if (!byTarget.has(to)) byTarget.set(to, new Map());
  const [byMode, source] = [byTarget.get(to)!, buildLiteral(null, from)];
  const test: Expr = { kind: 'test', source, target: to, exact: mode === 'type', resultForNull: false, type: ANY };
  return getOrCompute(byMode, mode, () => (mode === 'convert' ? { kind: 'convert', source, type: to } : test));
}

const getElementType = (type: Type): Type => (type.kind === 'collection' ? type.element : ANY);
const getPartType = (type: Type, index: number): Type => (type.kind === 'tuple' ? type.parts[index].type : ANY);

export function convertTerm(translator: Translator, term: Term, from: Type, to: Type): Term {
  if (from === to || from.kind === 'class') return term;
  if (term.form === 'collection') {
    const items = term.items.map(({ when, value }) => ({
      when,
      value: convertTerm(translator, value, getElementType(from), getElementType(to)),
    }));
    return items.every(({ value }, index) => value === term.items[index].value) ? term : { ...term, items };
  }
  if (term.form === 'range' && to === REAL) return term;
  if (term.form === 'tuple') {
    return {
      ...term,
      parts: term.parts.map((part, index) =>
        convertTerm(translator, part, getPartType(from, index), getPartType(to, index)),
      ),
    };
  }
  if ((from !== REAL && to !== REAL) || (term.form === 'bitVector' && to === REAL)) return term;
  const run = compileOperation(translator, getTypeOperation(from, to, 'convert'));
  if (term.form === 'symbolic')
    return { ...term, candidates: term.candidates.map((value) => (isNumeric(value) ? run(value)! : value)) };
  const cases = toOneHot(translator.circuit, term).cases;
  const convertedCases = cases.map(({ when, value }) => ({
    when,
    value: value != null && isNumeric(value) ? run(value) : value,
  }));
  return convertedCases.every(({ value }, index) => value === cases[index].value)
    ? term
    : createOneHot(translator.circuit, convertedCases);
}

/** Encodes that `term` is defined and conforms to `target` or, if `exact`, has exactly that type. */
function encodeTypeTest(translator: Translator, term: Term, from: Type, target: Type, exact: boolean): Lit {
  const { circuit } = translator;
  if (term.form === 'oneHot') {
    const conformingCases = getDefinedCases(circuit, term).filter(({ value }) =>
      value instanceof Atom
        ? isAtomOfType(value, target, exact)
        : compileOperation(translator, getTypeOperation(from, target, exact ? 'type' : 'kind'))(value!),
    );
    return conformingCases.length === getDefinedCases(circuit, term).length
      ? not(encodeIsUndefined(circuit, term))
      : circuit.orAll(getConditions(conformingCases));
  }
  if (term.form === 'symbolic') return encodeTypeTest(translator, toOneHot(circuit, term), from, target, exact);
  const encodeNullOrConforms = (part: Term, type: Type, expected: Type): Lit =>
    circuit.or(encodeIsValue(part, null), encodeTypeTest(translator, part, type, expected, false));
  let hasType = toLit(target === ANY && !exact);
  if (term.form === 'bitVector' && target.kind === 'datatype') {
    if (from === REAL || ![INTEGER, REAL, EXACT_REAL].includes(target))
      return encodeTypeTest(translator, toOneHot(circuit, term), from, target, exact);
    hasType = toLit(target === INTEGER || !exact);
  } else if (term.form === 'collection' && target.kind === 'collection') {
    const isKind = target.collection === 'Collection' ? !exact : getStaticKind(term) === target.collection;
    hasType = circuit.andAll([
      toLit(isKind),
      ...term.items.map(({ when, value }) =>
        circuit.implies(when, encodeNullOrConforms(value, getElementType(from), target.element)),
      ),
    ]);
  } else if (term.form === 'tuple' && target.kind === 'tuple') {
    const hasSameNames = term.names.join() === target.parts.map(({ name }) => name).join();
    hasType = hasSameNames
      ? circuit.andAll(
          term.parts.map((part, index) =>
            encodeNullOrConforms(part, getPartType(from, index), target.parts[index].type),
          ),
        )
      : FALSE;
  }
  return circuit.and(not(encodeIsUndefined(circuit, term)), hasType);
}

export function translateTest(
  translator: Translator,
  { source, target, exact, resultForNull }: ExprOf<'test'>,
  term: Term,
): Term {
  const { circuit } = translator;
  const hasType = circuit.or(
    resultForNull ? encodeIsValue(term, null) : FALSE,
    encodeTypeTest(translator, term, source.type, target, exact),
  );
  return failIf(circuit, encodeIsValue(term, undefined), createBoolean(circuit, hasType));
}

export function translateCast(translator: Translator, expr: ExprOf<'cast'>, term: Term): Term {
  const [{ circuit }, { source, type }] = [translator, expr];
  if (isSubtype(source.type, type)) return convertTerm(translator, term, source.type, type);
  if (type === UNLIMITED_NATURAL && source.type === INTEGER)
    return failIf(
      circuit,
      circuit.and(not(encodeIsUndefined(circuit, term)), encodeLessThan(circuit, term, createConstant(0))),
      term,
    );
  if (term.form === 'symbolic') return translateCast(translator, expr, toOneHot(circuit, term));
  if (term.form !== 'oneHot') {
    const isMismatch = not(
      circuit.or(encodeIsValue(term, null), encodeTypeTest(translator, term, source.type, type, false)),
    );
    if (isMismatch === TRUE) return createConstant(circuit.failureValue);
    return failIf(circuit, isMismatch, convertTerm(translator, term, source.type, type));
  }
  const isCastable = (value: Outcome): boolean =>
    value === null || encodeTypeTest(translator, createConstant(value), source.type, type, false) === TRUE;
  const castTerm = createOneHot(
    circuit,
    term.cases.map(({ when, value }) => ({ when, value: isCastable(value) ? value : circuit.failureValue })),
  );
  return convertTerm(translator, castTerm, source.type, type);
}
