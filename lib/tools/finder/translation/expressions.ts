// Translates each kind of node of the typed OCL syntax tree to a `Term`: a symbolic value over the solver's variables.
import type { CollectionType, TupleType } from '../../../../metamodel/elements.js';
import type { Expr, ExprOf } from '../../../ocl/type-checker/typed-tree.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import { buildCollection } from '../terms/collections.js';
import { mergeTerms } from '../terms/merge.js';
import { encodeLessThan, toOneHot } from '../terms/numbers.js';
import {
  createCollection,
  createConstant,
  DEFINED,
  failIf,
  getDefinedCases,
  encodeIsUndefined,
  encodeIsValue,
  UntranslatableError,
  type GuardedTerm,
  type Term,
  type TermCircuit,
} from '../terms/term.js';
import { translateCall } from './calls.js';
import { translateIteration } from './iterations.js';
import { translateLogic } from './logic.js';
import { mapAtoms, translateInvoke, translateReflect } from './objects.js';
import { translatePointwise } from './pointwise.js';
import { extendBindings, type Bindings, type Translator } from './translator.js';
import { convertTerm, translateCast, translateTest } from './types.js';

const MAX_ENUMERATED_RANGE = 5_000;

export function translateExpression(translator: Translator, expr: Expr, bindings: Bindings, asSet: boolean): Term {
  const { circuit, state } = translator;
  if ('atPre' in expr && expr.atPre) throw new UntranslatableError('@pre, because it searches for a single state');
  switch (expr.kind) {
    case 'literal':
      return createConstant(expr.value === undefined ? circuit.failureValue : expr.value);
    case 'let':
      return translator.translateTerm(
        expr.body,
        extendBindings(bindings, expr.variable, translator.translateTerm(expr.value, bindings)),
        asSet,
      );
    case 'if':
      return translateIf(translator, expr, bindings, asSet);
    case 'logic':
      return translateLogic(translator, expr, bindings);
    case 'call':
      return translateCall(translator, expr, bindings, asSet);
    case 'feature':
      return mapAtoms(translator, translator.translateTerm(expr.source, bindings), expr.feature.owner, (atom) =>
        state.readFeature(atom, expr.feature),
      );
    case 'invoke':
      return translateInvoke(translator, expr, bindings, asSet);
    case 'extent':
      return createCollection(circuit, 'Set', state.getExtent(expr.of));
    case 'collection':
      return translateCollection(translator, expr, bindings);
    case 'tuple': {
      const parts = expr.operands.map((operand) => translator.translateTerm(operand, bindings));
      const names = (expr.type as TupleType).parts.map(({ name }) => name);
      return failIf(circuit, circuit.orAll(parts.map((part) => encodeIsValue(part, undefined))), {
        form: 'tuple',
        ...DEFINED,
        names,
        parts,
      });
    }
    case 'part': {
      const tuple = translator.translateTerm(expr.source, bindings);
      return tuple.form === 'tuple'
        ? failIf(circuit, encodeIsUndefined(circuit, tuple), tuple.parts[expr.index])
        : createConstant(circuit.failureValue);
    }
    case 'map':
      return translatePointwise(translator, expr, [translator.translateTerm(expr.source, bindings)]);
    case 'iteration':
      return translateIteration(translator, expr, bindings, asSet);
    case 'convert':
      return convertTerm(
        translator,
        translator.translateTerm(expr.source, bindings, asSet),
        expr.source.type,
        expr.type,
      );
    case 'cast':
      return translateCast(translator, expr, translator.translateTerm(expr.source, bindings));
    case 'test':
      return translateTest(translator, expr, translator.translateTerm(expr.source, bindings));
    case 'reflect':
      return translateReflect(translator, expr, translator.translateTerm(expr.source, bindings));
    default:
      throw new UntranslatableError(`a ${expr.kind} expression`);
  }
}

function translateIf(translator: Translator, expr: ExprOf<'if'>, bindings: Bindings, asSet: boolean): Term {
  const { circuit } = translator;
  const condition = translator.translateTerm(expr.condition, bindings);
  const translateBranch = (when: Lit, body: Expr): GuardedTerm[] =>
    circuit.simplifyLit(when) === FALSE
      ? []
      : [{ when, value: translator.translateGuarded(when, () => translator.translateTerm(body, bindings, asSet)) }];
  return mergeTerms(circuit, [
    ...translateBranch(encodeIsValue(condition, true), expr.then),
    ...translateBranch(encodeIsValue(condition, false), expr.else),
    { when: encodeIsUndefined(circuit, condition), value: createConstant(circuit.failureValue) },
  ]);
}

function translateCollection(translator: Translator, expr: ExprOf<'collection'>, bindings: Bindings): Term {
  const { circuit } = translator;
  const failureConditions: Lit[] = [];
  const items = expr.parts.flatMap((part): GuardedTerm[] => {
    const [first, last] = [
      translator.translateTerm(part.first, bindings),
      part.last && translator.translateTerm(part.last, bindings),
    ];
    failureConditions.push(
      last
        ? circuit.or(encodeIsUndefined(circuit, first), encodeIsUndefined(circuit, last))
        : encodeIsValue(first, undefined),
    );
    return last ? createRangeItems(circuit, first, last) : [{ when: TRUE, value: first }];
  });
  return failIf(
    circuit,
    circuit.orAll(failureConditions),
    buildCollection(circuit, (expr.type as CollectionType).collection, items),
  );
}

function createRangeItems(circuit: TermCircuit, first: Term, last: Term): GuardedTerm[] {
  const getExtremes = (term: Term): number[] =>
    term.form === 'bitVector'
      ? [term.vector.min, term.vector.max].map(Number)
      : getDefinedCases(circuit, toOneHot(circuit, term)).map(({ value }) => Number(value));
  const [from, to] = [Math.min(...getExtremes(first)), Math.max(...getExtremes(last))];
  if (to - from > MAX_ENUMERATED_RANGE)
    return [{ when: not(encodeLessThan(circuit, last, first)), value: { form: 'range', ...DEFINED, first, last } }];
  return Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => {
    const value = createConstant(from + index);
    return {
      when: not(circuit.or(encodeLessThan(circuit, value, first), encodeLessThan(circuit, last, value))),
      value,
    };
  });
}
