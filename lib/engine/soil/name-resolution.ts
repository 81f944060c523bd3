// Resolves the names in SOIL statements to model elements, for both type checking and execution.
import { getLinkClassAssociations } from '../../../metamodel/associations.js';
import type { Association, Class, Feature, Operation } from '../../../metamodel/elements.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { formatType } from '../../../metamodel/types.js';
import type { Creation, Participant } from '../../io/use/script-syntax.js';
import type { Name, Span } from '../../ocl/syntax/syntax-tree.js';
import type { Scope } from '../../ocl/type-checker/scope.js';
import { resolveTypeName } from '../../ocl/type-checker/type-names.js';
import { groupBy } from '../validation/group-by.js';

/** Returns the most specific operation of `type` with this name and parameter count. */
export function findOperation(type: Class, name: string, parameterCount: number): Operation | undefined {
  for (const { operations } of type.ancestors) {
    const found = operations.find(
      (candidate) => candidate.name === name && candidate.parameters.length === parameterCount,
    );
    if (found) return found;
  }
  return undefined;
}

/** Like `findOperation`, but throws an `OclError` if there is no such operation. */
export function resolveOperation(type: Class, name: Name, parameterCount: number, scope: Scope): Operation {
  const operation = findOperation(type, name.text, parameterCount);
  if (operation) return operation;
  const names = [...type.ancestors].flatMap(({ operations }) => operations.map((candidate) => candidate.name));
  const hint = formatSuggestion(name.text, names);
  return scope.throwError(
    name,
    `${type.name} has no operation '${name.text}' with ${parameterCount} parameters.${hint}`,
  );
}

/** Returns the class that `creation` instantiates, and its association if it is an association class. */
export function resolveCreatedClass(creation: Creation, scope: Scope): { type: Class; association?: Association } {
  const type = resolveTypeName(creation.type, scope);
  if (type.kind !== 'class') scope.throwError(creation, `${formatType(type)} is not a class.`);
  const association = getLinkClassAssociations(type).at(0);
  if (!association !== !creation.between) {
    const roles = association?.ends.map(({ name }) => name).join(', ');
    scope.throwError(
      creation,
      roles
        ? `An object of ${type.name} is a link. Add: between (${roles}).`
        : `${type.name} is not an association class.`,
    );
  }
  return { type, association };
}

/** Returns the attribute of `type` that an assignment sets. It may be derived only if `allowsDerived` is true. */
export function resolveAssignedFeature(type: Class, name: Name, scope: Scope, allowsDerived = false): Feature {
  const { members } = scope.context;
  const features = members.getFeaturesByName(type);
  const feature = features.get(name.text);
  if (!feature)
    scope.throwError(
      name,
      `${type.name} has no attribute '${name.text}'.${formatSuggestion(name.text, features.keys())}`,
    );
  if (members.findDerivation(feature, type) && !(allowsDerived && feature.derived))
    scope.throwError(name, `'${name.text}' is derived, so it cannot be set.`);
  if (feature.end)
    scope.throwError(name, `'${name.text}' is an end of ${feature.end.association.name}. Insert a link instead.`);
  return feature;
}

/**
 * Called for `name := ...` in an operation body if `name` is not a declared variable. Throws an `OclError` if `name` is
 * a feature of the class `owner`, since `self.name := ...` was probably meant.
 */
export function assertNotFeatureName(owner: Class, name: Name, scope: Scope): void {
  if (scope.context.members.getFeaturesByName(owner).has(name.text))
    scope.throwError(name, `'${name.text}' is not a declared variable. To set the attribute, write self.${name.text}.`);
}

const associationIndexes = new WeakMap<Metamodel, ReadonlyMap<string, readonly Association[]>>();

export function resolveAssociation(metamodel: Metamodel, name: Name, scope: Scope): Association {
  const associationsByName = getOrCompute(associationIndexes, metamodel, () =>
    groupBy(metamodel.associations, (association) => association.name),
  );
  const matches = associationsByName.get(name.text);
  if (matches?.length === 1) return matches[0];
  if (matches) scope.throwError(name, `Several associations are named '${name.text}'.`);
  const hint = formatSuggestion(name.text, associationsByName.keys());
  return scope.throwError(name, `There is no association '${name.text}'.${hint}`);
}

/** Throws an `OclError` unless `between` has one participant for each end of the association. */
export function assertParticipantCount(
  { name, ends }: Association,
  between: readonly Participant[],
  span: Span,
  scope: Scope,
): void {
  if (between.length !== ends.length) {
    scope.throwError(
      span,
      `A link of ${name} needs ${ends.length} objects: (${ends.map((end) => end.name).join(', ')}).`,
    );
  }
}
