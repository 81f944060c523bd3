import type { Link } from '../../../metamodel/association-links.js';
import { getOtherEnds, isDerived } from '../../../metamodel/associations.js';
import { getDeclaredType } from '../../../metamodel/conformance.js';
import { isMany, type Association, type Feature } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { TypedValue } from '../../../metamodel/state/state.js';
import { formatType } from '../../../metamodel/types.js';
import { Collection, type Value } from '../../../metamodel/values.js';
import type { Operand, Participant } from '../../io/use/script-syntax.js';
import { createCollection } from '../../ocl/runtime/collections.js';
import type { Span, Syntax } from '../../ocl/syntax/syntax-tree.js';
import type { Scope } from '../../ocl/type-checker/scope.js';
import { getExpectedValue, parseLexicalValue, type ExpectedValue } from './expected-values.js';
import { assertParticipantCount } from './name-resolution.js';
import type { ObjectStore } from './object-store.js';
import { conformsWithoutConversion, type ScriptEvaluator } from './script-evaluator.js';

/** Resolves the operands of script commands to values, objects and links of the expected types. */
export class OperandResolver {
  constructor(
    private readonly store: ObjectStore,
    private readonly evaluator: ScriptEvaluator,
    /** Runs an operand that has side effects: a creation or a call. Returns `undefined` for an OCL expression. */
    private readonly tryRunOperand: (operand: Operand, scope: Scope) => TypedValue | undefined,
  ) {}

  resolveValue(operand: Operand, scope: Scope, expected?: ExpectedValue): TypedValue {
    const result = this.tryRunOperand(operand, scope);
    if (!result) return this.evaluator.evaluate(operand as Syntax, scope, expected);
    if (!expected || conformsWithoutConversion(result.type, expected.type)) return result;
    return this.evaluator.convertValue(result, expected, operand, scope);
  }

  resolveObject(operand: Operand, scope: Scope, expected?: ExpectedValue): ObjectId {
    const { value, type } = this.resolveValue(operand, scope, expected);
    if (value === null)
      scope.throwError(operand, `${expected?.description ?? 'This'} must be an object, but is undefined.`);
    if (type.kind !== 'class') scope.throwError(operand, `This must be an object, but is ${formatType(type)}.`);
    if (!this.store.has(value as ObjectId)) scope.throwError(operand, 'A derived link cannot be changed or linked.');
    return value as ObjectId;
  }

  resolveObjects(syntax: Syntax, scope: Scope): ObjectId[] {
    const { value, type } = this.evaluator.evaluate(syntax, scope);
    const isObjectCollection =
      type.kind === 'collection' && type.element.kind === 'class' && value instanceof Collection;
    return isObjectCollection
      ? (value.items.filter((item) => item !== null) as ObjectId[])
      : [this.resolveObject(syntax, scope)];
  }

  resolveFeatureValue(feature: Feature, operand: Operand, scope: Scope): Value {
    if (operand.kind !== 'string' && operand.kind !== 'collection')
      return this.resolveValue(operand, scope, getExpectedValue(feature)).value;
    const isCollectionLiteral =
      isMany(feature) && operand.kind === 'collection' && operand.parts.every(({ last }) => !last);
    const items = isCollectionLiteral ? operand.parts.map(({ first }) => first) : isMany(feature) ? [] : [operand];
    const parsedValues = items.map((item) => parseLexicalValue(feature, item, scope));
    const { description } = getExpectedValue(feature);
    if (parsedValues.every((value) => value === undefined))
      return this.resolveValue(operand, scope, getExpectedValue(feature)).value;
    const type = getDeclaredType({ ...feature, upper: 1 });
    const values = items.map(
      (item, index) => parsedValues[index] ?? this.resolveValue(item, scope, { type, description }).value,
    );
    return isMany(feature) ? createCollection(feature.unique ? 'OrderedSet' : 'Sequence', values) : values[0];
  }

  resolveLink(association: Association, between: readonly Participant[], span: Span, scope: Scope): Link {
    const { name, ends } = association;
    if (isDerived(association)) scope.throwError(span, `The links of ${name} are derived, so they cannot be changed.`);
    assertParticipantCount(association, between, span, scope);
    const objects = ends.map((end, index) => this.resolveObject(between[index].object, scope, getExpectedValue(end)));
    if (!association.linkClass && between.every(({ qualifiers }) => qualifiers.length === 0))
      return { objects, qualifiers: [] };
    // In `insert (bank{123}, account) into A`, the qualifier value 123 is written after `bank`, but the metamodel
    // stores the qualifier on the `account` end. So each end takes its values from the opposite operand.
    const qualifiers = ends.flatMap((end) => {
      const { object, qualifiers: qualifierOperands } =
        between[ends.length === 2 ? ends.indexOf(getOtherEnds(end)[0]) : ends.indexOf(end)];
      if (qualifierOperands.length !== end.qualifiers.length) {
        const expectedNames = end.qualifiers.map((qualifier) => qualifier.name).join(', ');
        scope.throwError(
          object,
          expectedNames
            ? `In ${name} this object needs qualifier values after it: {${expectedNames}}.`
            : `In ${name} this object takes no qualifier values.`,
        );
      }
      return end.qualifiers.map((qualifier, index) =>
        this.resolveFeatureValue(qualifier, qualifierOperands[index], scope),
      );
    });
    return { objects, qualifiers };
  }
}
