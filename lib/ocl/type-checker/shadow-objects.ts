// Type-checks Eclipse's shadow expression, `Class{feature = value}`, which creates an object outside the model.
import { getDeclaredType, isUniversalClass } from '../../../metamodel/conformance.js';
import { tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { formatType } from '../../../metamodel/types.js';
import type { SyntaxOf } from '../syntax/syntax-tree.js';
import { buildReflection, buildTuple } from './builders.js';
import { coerceToType } from './coercion.js';
import { checkAssignment, checkExpression, describeValue } from './expressions.js';
import type { Scope } from './scope.js';
import { collectReachableRoutines, containsNode } from './traversal.js';
import { assertUniqueNames, getPathSpan, resolveTypeName } from './type-names.js';
import type { Expr, Routine } from './typed-tree.js';

export function checkShadowExpression({ path, parts }: SyntaxOf<'shadow'>, scope: Scope): Expr {
  const type = resolveTypeName(path, scope);
  if (type.kind !== 'class' || type.abstract || isUniversalClass(type))
    scope.throwError(getPathSpan(path), `${formatType(type)} is not a concrete class, so it has no direct instances.`);
  assertUniqueNames(
    parts.map(({ name }) => name),
    scope,
  );
  const features = scope.context.members.getFeaturesByName(type);
  const values = parts.map(({ name, value: syntax }) => {
    const feature = features.get(name.text);
    if (!feature)
      scope.throwError(
        name,
        `${type.name} has no feature '${name.text}'.${formatSuggestion(name.text, features.keys())}`,
      );
    if (scope.context.members.findDerivation(feature, type))
      scope.throwError(name, `'${name.text}' is derived, so it cannot be given a value.`);
    const [value, declared] = [checkExpression(syntax, scope), getDeclaredType(feature)];
    // A collection of any kind can initialize a many-valued feature.
    const isMany = declared.kind === 'collection' && value.type.kind === 'collection';
    const expected = isMany ? { ...declared, collection: value.type.collection } : declared;
    const checked = checkAssignment(value, expected, describeValue(name), syntax, scope);
    return { name: name.text, value: isMany ? coerceToType(checked, declared) : checked };
  });
  return buildReflection('shadow', buildTuple(values), type);
}

const shadowingRoutines = new WeakMap<Routine, boolean>();

/**
 * Whether the operation or derived property `routine`, or one that it calls, creates an object with `Class{feature =
 * value}`. `routine@pre` is then not allowed: the object would exist only in the pre-state, and the rest of the
 * postcondition could not read it.
 */
export function createsShadowObjects(routine: Routine): boolean {
  const isShadow = (node: Expr): boolean => node.kind === 'reflect' && node.query === 'shadow';
  const findShadow = (): boolean =>
    [routine, ...collectReachableRoutines(routine.getBody())].some((callee) =>
      containsNode(callee.getBody(), isShadow),
    );
  if (!shadowingRoutines.has(routine)) shadowingRoutines.set(routine, tryOrUndefined(findShadow) ?? false);
  return shadowingRoutines.get(routine)!;
}
