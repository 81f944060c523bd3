import { conforms } from '../../../metamodel/conformance.js';
import { isMany, type Class, type Type } from '../../../metamodel/elements.js';
import { getRedefiningFeature } from '../../../metamodel/metamodel.js';
import { STRING } from '../../../metamodel/types.js';
import type { Access, Name } from '../syntax/syntax-tree.js';
import { listEndNames, navigateEnd } from './association-ends.js';
import {
  buildCall,
  buildExtent,
  buildFirstOrNull,
  buildIteration,
  buildNullGuard,
  buildReflection,
} from './builders.js';
import type { MemberTable } from './members.js';
import { isAbsentObject, selectVariant } from './routine-variants.js';
import type { Scope } from './scope.js';
import { resolveTypeName } from './type-names.js';
import type { Expr } from './typed-tree.js';

/**
 * Builds the read of the property that `access` names on the single value `source`, or returns `undefined` if there is
 * no such property.
 */
export function findProperty(source: Expr, access: Access, scope: Scope): Expr | undefined {
  const { members } = scope.context;
  const name = access.path.at(-1)!;
  const { type } = source;
  const end = type.kind === 'class' ? navigateEnd(source, access, scope) : undefined;
  if (end) return isAbsentObject(source) ? selectVariant(end, name, [source], scope) : end;
  const owner = access.path.length > 1 ? resolveTypeName(access.path.slice(0, -1), scope) : type;
  if (!conforms(type, owner)) return undefined;
  if (owner.kind === 'class') assertUnambiguousFeature(owner, name, scope);
  const findByName = (text: string): Expr | undefined => findPropertyByName(source, owner, text, access.atPre, members);
  // Also try the name without a leading underscore: older OCL versions write `_context` instead of `_'context'`.
  const found = findByName(name.text) ?? (name.text.startsWith('_') ? findByName(name.text.slice(1)) : undefined);
  if (found && access.brackets) scope.throwError(access.brackets[0], `'${name.text}' takes no qualifiers.`);
  return found && selectVariant(found, name, [source], scope);
}

/** Fails if `type` inherits different features called `name` from two superclasses. */
function assertUnambiguousFeature(type: Class, name: Name, scope: Scope): void {
  const resolved = scope.context.members.getFeaturesByName(type).get(name.text);
  if (!resolved || resolved.owner === type) return;
  const conflicting = type.allFeatures.find(
    (feature) =>
      feature.name === name.text &&
      !feature.implicit &&
      !resolved.owner.ancestors.has(feature.owner) &&
      getRedefiningFeature(feature, type) !== resolved,
  );
  if (!conflicting) return;
  const choices = [conflicting, resolved].map(({ owner }) => `${owner.name}::${name.text}`);
  scope.throwError(name, `'${name.text}' is ambiguous in ${type.name}. Write ${choices.join(' or ')}.`);
}

function findPropertyByName(
  source: Expr,
  owner: Type,
  name: string,
  atPre: boolean,
  members: MemberTable,
): Expr | undefined {
  if (owner.kind === 'tuple') {
    const index = owner.parts.findIndex((part) => part.name === name);
    if (listPartNames(owner).includes(name)) return { kind: 'part', source, index, type: owner.parts[index].type };
  }
  if (owner.kind === 'enumeration' && name === 'name') {
    return buildNullGuard(source, (nonNullSource) => buildReflection('text', nonNullSource, STRING));
  }
  const feature = owner.kind === 'class' ? members.getFeaturesByName(owner).get(name) : undefined;
  if (feature) return members.buildFeatureValue(source, feature, atPre);
  const [defined] = members.findRoutines(owner, name, 'property');
  return defined && members.buildDynamicCall(defined, source, [], atPre);
}

/** Builds reverse navigation over a reference that declares no opposite: `self.Owner`, or `self.Owner[reference]`. */
export function findImplicitOpposite(source: Expr, access: Access, scope: Scope): Expr | undefined {
  if (source.type.kind !== 'class') return undefined;
  const name = access.path.at(-1)!;
  const role = access.brackets?.[0].kind === 'access' ? access.brackets[0].path.at(-1)!.text : undefined;
  const { members } = scope.context;
  const references = members
    .findImplicitOpposites(source.type, name.text)
    .filter((reference) => !role || reference.name === role);
  if (references.length === 0 || (access.brackets && !role)) return undefined;
  if (references.length > 1) {
    const choices = references.map((reference) => `${name.text}[${reference.name}]`);
    scope.throwError(name, `'${name.text}' is ambiguous. Write ${choices.join(' or ')}.`);
  }
  const [reference] = references;
  return buildNullGuard(source, (target) => {
    const referrers = buildIteration('select', buildExtent(reference.owner, access.atPre), (candidate) =>
      buildCall(
        isMany(reference) ? 'includes' : '=',
        members.buildFeatureValue(candidate, reference, access.atPre),
        target,
      ),
    );
    return reference.containment || reference.hasSingleOpposite ? buildFirstOrNull(referrers) : referrers;
  });
}

/**
 * Returns the part names of a tuple type that OCL can access. A USE data type is represented as a tuple with extra
 * parts for its run-time type and for the attributes of its subtypes, which are omitted.
 */
function listPartNames(type: Extract<Type, { kind: 'tuple' }>): string[] {
  return (type.definition?.attributes ?? type.parts).map(({ name }) => name);
}

export function listPropertyNames(type: Type, scope: Scope): string[] {
  const { members } = scope.context;
  const defined = members.listRoutineNames(type, 'property');
  if (type.kind === 'tuple') return [...listPartNames(type), ...defined];
  return type.kind === 'class'
    ? [...members.getFeaturesByName(type).keys(), ...listEndNames(type), ...defined]
    : defined;
}
