// Translates calls of OCL standard library operations to circuits. The encoding depends on how the operands are
// represented: as enumerated values, bit vectors, SMT terms or collections.
import { INTEGER, REAL } from '../../../../metamodel/types.js';
import type { Expr, ExprOf } from '../../../ocl/type-checker/typed-tree.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import { toCollection } from '../terms/collections.js';
import { encodeEqual } from '../terms/equality.js';
import { countTrueLits, encodeLessThan } from '../terms/numbers.js';
import { isSymbolic } from '../terms/smt-terms.js';
import {
  createBoolean,
  createCollection,
  createConstant,
  failIf,
  getConditions,
  encodeIsUndefined,
  encodeIsValue,
  type Term,
  type TermCircuit,
} from '../terms/term.js';
import { translateVectorCall } from './bit-vector-calls.js';
import { canTreatAsSet, translateCollectionCall } from './collection-calls.js';
import { translatePointwise } from './pointwise.js';
import { translateIntegerToString, translateSymbolicCall } from './symbolic-calls.js';
import type { Bindings, Translator } from './translator.js';

type Predicate = (circuit: TermCircuit, a: Term, b: Term) => Lit;

const DEFINEDNESS_TESTS = new Map<string, Predicate>([
  ['oclIsUndefined', encodeIsUndefined],
  ['isUndefined', encodeIsUndefined],
  ['isDefined', (circuit, a) => not(encodeIsUndefined(circuit, a))],
  ['oclIsInvalid', (_, a) => encodeIsValue(a, undefined)],
]);

const COMPARISONS = new Map<string, Predicate>([
  ['=', encodeEqual],
  ['<>', (circuit, a, b) => not(encodeEqual(circuit, a, b))],
  ['<', encodeLessThan],
  ['>', (circuit, a, b) => encodeLessThan(circuit, b, a)],
  ['<=', (circuit, a, b) => not(encodeLessThan(circuit, b, a))],
  ['>=', (circuit, a, b) => not(encodeLessThan(circuit, a, b))],
]);

export function translateCall(translator: Translator, expr: ExprOf<'call'>, bindings: Bindings, asSet: boolean): Term {
  const { circuit } = translator;
  const { name, overload } = expr;
  const operands = expr.operands.map(
    (operand, index) =>
      (COMPARISONS.has(name)
        ? translateBoundedSize(translator, operand, expr.operands[1 - index], bindings)
        : undefined) ?? translator.translateTerm(operand, bindings, canTreatAsSet(expr, index, asSet)),
  );
  const [a, b] = operands;
  const definednessTest = DEFINEDNESS_TESTS.get(name);
  if (definednessTest) return createBoolean(circuit, definednessTest(circuit, a, b));
  if (
    overload.operation.propagatesNull ||
    (overload.operation.dialect && a.form === 'oneHot' && overload.operandTypes[0].kind !== 'collection')
  ) {
    return translatePointwise(translator, expr, operands);
  }
  const fails = circuit.orAll(
    operands.map((operand, index) =>
      overload.acceptsNull[index] ? encodeIsValue(operand, undefined) : encodeIsUndefined(circuit, operand),
    ),
  );
  if (fails === TRUE) return createConstant(circuit.failureValue);
  const result = translateDefinedCall(translator, expr, operands, asSet);
  return result ? failIf(circuit, fails, result) : translatePointwise(translator, expr, operands);
}

/**
 * Translates `c->size()` where it is compared with the Integer literal `limit`, as in `c->size() <= 3`. The counter
 * stops at `limit + 1`, which saves most gates. Returns `undefined` if the expressions do not have that form.
 */
function translateBoundedSize(translator: Translator, size: Expr, limit: Expr, bindings: Bindings): Term | undefined {
  if (limit.kind !== 'literal' || limit.type !== INTEGER || typeof limit.value !== 'number') return undefined;
  if (size.kind !== 'call' || size.name !== 'size' || size.operands[0].type.kind !== 'collection') return undefined;
  const source = translator.translateTerm(size.operands[0], bindings);
  if (source.form !== 'collection' || source.isNull !== FALSE) return undefined;
  return failIf(
    translator.circuit,
    source.invalid,
    countTrueLits(translator.circuit, getConditions(toCollection(translator.circuit, source).items), limit.value + 1),
  );
}

/**
 * Translates a call, ignoring null and invalid operands, which the caller handles. Returns `undefined` if the operation
 * has no dedicated encoding; the caller then evaluates it on every combination of operand values.
 */
function translateDefinedCall(
  translator: Translator,
  expr: ExprOf<'call'>,
  operands: readonly Term[],
  asSet: boolean,
): Term | undefined {
  const { circuit } = translator;
  const [[a, b], [type]] = [operands, expr.overload.operandTypes];
  const comparison = COMPARISONS.get(expr.name);
  if (comparison) return createBoolean(circuit, comparison(circuit, a, b));
  if (expr.name === 'oclAsSet')
    return createCollection(circuit, 'Set', [{ when: not(encodeIsValue(a, null)), value: a }]);
  if (type.kind === 'collection') return translateCollectionCall(translator, expr, operands, asSet);
  if (expr.name === 'toString' && type === INTEGER && isSymbolic(a))
    return translateIntegerToString(circuit, a.smtTerm);
  const isNumber = type === INTEGER || type === REAL;
  return (
    translateSymbolicCall(circuit, expr.name, operands) ??
    (isNumber ? translateVectorCall(circuit, expr.name, operands) : undefined)
  );
}
