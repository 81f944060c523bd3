// Supports Eclipse's unchecked bindings, such as `let b : Book = item` where `item` may not be a Book. The type of `b`
// is a "presumed" Book: `b` holds the object anyway, and only using a member that the object lacks gives invalid.
import { conforms, createPresumedClass, findPresumedClass, mapLeafTypes } from '../../../metamodel/conformance.js';
import type { Class, Type } from '../../../metamodel/elements.js';
import { listEndNames } from './association-ends.js';
import { buildCast } from './builders.js';
import { canOverride } from './routines.js';
import type { Scope } from './scope.js';
import type { Expr } from './typed-tree.js';

/**
 * Returns the type of a variable that is declared as `declared` and bound to a value of type `actual`. If the value may
 * not be an instance of the declared class, that class is replaced by a marker type (`createPresumedClass`) that admits
 * any object.
 */
export function presumeDeclaredType(declared: Type, actual: Type): Type {
  const getElementType = (type: Type): Type => (type.kind === 'collection' ? getElementType(type.element) : type);
  const [expected, found] = [declared, actual].map(getElementType);
  if (expected.kind !== 'class' || !['class', 'any'].includes(found.kind) || conforms(found, expected)) return declared;
  return mapLeafTypes(declared, () => createPresumedClass(expected));
}

/** Returns the most general ancestor of `type` that declares the member `name` with an equivalent signature. */
function findMemberOwner(type: Class, name: string, { context: { members } }: Scope): Type | undefined {
  const feature = members.getFeaturesByName(type).get(name);
  if (feature) return feature.owner;
  const routines = [...members.findRoutines(type, name, 'property'), ...members.findRoutines(type, name, 'operation')];
  const base = routines.at(-1);
  if (!base) return listEndNames(type).includes(name) ? type : undefined;
  const isEquivalent = routines.every((routine) => canOverride(routine, base) && conforms(base.type, routine.type));
  return isEquivalent ? base.owner : routines[0].owner;
}

/**
 * After `let b : Book = item`, `b` may hold an object that is not a Book. If `source` has such an unchecked type, casts
 * it to the class or superclass that declares the member `name`, so that the access is invalid only for an object
 * without that member.
 */
export function castToMemberOwner(source: Expr, name: string, scope: Scope): Expr {
  const presumed = findPresumedClass(source.type);
  if (!presumed) return source;
  const isImplicitOpposite = scope.context.members.findImplicitOpposites(presumed, name).length > 0;
  const owner = findMemberOwner(presumed, name, scope) ?? (isImplicitOpposite ? presumed : undefined);
  return owner ? { ...buildCast(source, owner), origin: source.origin } : source;
}
