// The types that SOIL statements require of their operands.
import { getDeclaredType } from '../../../metamodel/conformance.js';
import type { End, Feature, Operation, Type, TypedElement } from '../../../metamodel/elements.js';
import { createValueParser } from '../../../metamodel/identity/lexical-values.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { BOOLEAN, formatType, STRING } from '../../../metamodel/types.js';
import type { Value } from '../../../metamodel/values.js';
import type { Operand } from '../../io/use/script-syntax.js';
import type { Span } from '../../ocl/syntax/syntax-tree.js';
import { coerceToType, isAssignable } from '../../ocl/type-checker/coercion.js';
import { checkAssignment } from '../../ocl/type-checker/expressions.js';
import type { Scope } from '../../ocl/type-checker/scope.js';
import type { Expr } from '../../ocl/type-checker/typed-tree.js';

/** The type that an operand must have, and how a type error refers to the operand, such as `The argument 'amount'`. */
export interface ExpectedValue {
  readonly type: Type;
  readonly description: string;
}

export const CONDITION: ExpectedValue = { type: BOOLEAN, description: 'The condition' };
export const OBJECT_NAME: ExpectedValue = { type: STRING, description: 'The name' };

const expectedValues = new WeakMap<TypedElement | End, ExpectedValue>();

/**
 * Returns the type that a value for `target` (a feature, parameter or association end) must have, and the phrase that
 * names `target` in a type error.
 */
export function getExpectedValue(target: Feature | End | TypedElement): ExpectedValue {
  let expected = expectedValues.get(target);
  if (!expected) {
    expected =
      'association' in target
        ? { type: target.type, description: `The end '${target.name}'` }
        : {
            type: getDeclaredType(target),
            description: `The ${'owner' in target ? 'value of' : 'argument'} '${target.name}'`,
          };
    expectedValues.set(target, expected);
  }
  return expected;
}

const declaredTypesByOperation = new WeakMap<Operation, ReadonlyMap<string, Type>>();

/** Returns the types of `self`, `result` and the parameters of `operation`. */
export function getDeclaredTypes(operation: Operation): ReadonlyMap<string, Type> {
  return getOrCompute(declaredTypesByOperation, operation, () => {
    const types = new Map<string, Type>([['self', operation.owner]]);
    if (operation.type) types.set('result', getDeclaredType(operation));
    for (const parameter of operation.parameters) types.set(parameter.name, getDeclaredType(parameter));
    return types;
  });
}

/** Converts `value` to the expected type. Any collection kind is accepted for any other. */
export function coerceToExpectedType(
  value: Expr,
  { type, description }: ExpectedValue,
  span: Span,
  scope: Scope,
): Expr {
  const actualType = value.type;
  const hasAssignableElements =
    actualType.kind === 'collection' && type.kind === 'collection' && isAssignable(actualType.element, type.element);
  return hasAssignableElements ? coerceToType(value, type) : checkAssignment(value, type, description, span, scope);
}

/** Returns the element type of `sourceType`, the type of the range of a `for` loop, which must be a collection. */
export function getLoopElementType(sourceType: Type, span: Span, scope: Scope): Type {
  if (sourceType.kind === 'collection') return sourceType.element;
  return scope.throwError(span, `A loop needs a collection, but this is ${formatType(sourceType)}.`);
}

/** Parses a string operand as a value for which OCL has no literal, such as a date or an infinite Real. */
export function parseLexicalValue({ type }: Feature, operand: Operand, scope: Scope): Value | undefined {
  if (operand.kind !== 'string' || type?.kind !== 'datatype') return undefined;
  const value = createValueParser(type)(operand.value);
  if (type.primitive === 'Real') return Number.isFinite(value) ? undefined : value;
  if (!['Date', 'Opaque', 'ExactReal'].includes(type.primitive)) return undefined;
  return value ?? scope.throwError(operand, `This is not a value of ${type.name}.`);
}
