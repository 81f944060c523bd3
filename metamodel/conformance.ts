// Type conformance (subtyping) and least common supertypes.
import { createClass, createPackage } from './element-factories.js';
import {
  isMany,
  type Class,
  type DataType,
  type Primitive,
  type TupleType,
  type Type,
  type TypedElement,
} from './elements.js';
import {
  ANY,
  BOOLEAN,
  createCollectionType,
  createMapType,
  createTupleType,
  DATE,
  EXACT_REAL,
  getCollectionKind,
  INTEGER,
  REAL,
  STRING,
  UNLIMITED_NATURAL,
} from './types.js';

/** The implicit superclass of all classes. */
export const OCL_ELEMENT: Class = createClass(createPackage({ name: 'ocl' }), { name: 'OclElement', abstract: true });

/**
 * The type of a variable that is declared with the class `presumed` but may be bound to any object. As in Eclipse OCL,
 * the binding succeeds, and only accessing a member that the object lacks gives `invalid`.
 */
interface PresumedClass extends Class {
  readonly presumed: Class;
}

export function createPresumedClass(type: Class): PresumedClass {
  return { ...OCL_ELEMENT, name: type.name, presumed: findPresumedClass(type) ?? type };
}

export function findPresumedClass(type: Type): Class | undefined {
  return (type as Partial<PresumedClass>).presumed;
}

/** Whether every object is an instance of `type`. */
export function isUniversalClass(type: Class): boolean {
  return (
    type === OCL_ELEMENT ||
    findPresumedClass(type) !== undefined ||
    (type.name === 'EObject' && type.package.uri === 'http://www.eclipse.org/emf/2002/Ecore')
  );
}

const PRIMITIVES: Readonly<Record<Exclude<Primitive, 'Opaque'>, DataType>> = {
  Boolean: BOOLEAN,
  Integer: INTEGER,
  UnlimitedNatural: UNLIMITED_NATURAL,
  Real: REAL,
  ExactReal: EXACT_REAL,
  String: STRING,
  Date: DATE,
};

/** Returns `type` with `replace` applied to every component that is not a collection, tuple or map type. */
export function mapLeafTypes(type: Type, replace: (leaf: Type) => Type): Type {
  switch (type.kind) {
    case 'collection':
      return createCollectionType(type.collection, mapLeafTypes(type.element, replace));
    case 'tuple':
      if (type.definition) return replace(type);
      return createTupleType(type.parts.map((part) => ({ name: part.name, type: mapLeafTypes(part.type, replace) })));
    case 'map':
      return createMapType(mapLeafTypes(type.key, replace), mapLeafTypes(type.value, replace));
    default:
      return replace(type);
  }
}

/** Maps a metamodel type to its OCL type, for example EInt to Integer. */
export function toOclType(type: Type): Type {
  return mapLeafTypes(type, (leaf) =>
    leaf.kind !== 'datatype'
      ? leaf
      : leaf.primitive === 'Opaque'
        ? (leaf.structure ?? leaf)
        : PRIMITIVES[leaf.primitive],
  );
}

/**
 * Returns the OCL type of a feature, parameter or operation result: a collection type if its upper bound exceeds 1. An
 * untyped `element` has `defaultType`.
 */
export function getDeclaredType(element: TypedElement, defaultType: Type = ANY): Type {
  const type = toOclType(element.type ?? defaultType);
  return isMany(element) ? createCollectionType(getCollectionKind(element), type) : type;
}

/** Replaces every `REAL` in `type` by `EXACT_REAL`, which holds any number without loss of precision. */
export function widenToExactReals(type: Type): Type {
  return mapLeafTypes(type, (leaf) => (leaf === REAL ? EXACT_REAL : leaf));
}

export function isUndefinedType(type: Type): boolean {
  return type.kind === 'void' || type.kind === 'invalid';
}

/** Whether values of `type` can be compared for equality with `===`. */
export function isComparableByIdentity(type: Type): boolean {
  if (type.kind === 'datatype') return type !== EXACT_REAL && type !== DATE;
  return type.kind === 'class' || type.kind === 'enumeration' || isUndefinedType(type);
}

function hasSamePartNames(a: TupleType, b: TupleType): boolean {
  return a.parts.length === b.parts.length && a.parts.every((part, index) => part.name === b.parts[index].name);
}

/**
 * Tests whether `type` conforms to `target`. Integer conforms to UnlimitedNatural, subject to a run-time sign check.
 * @param type The candidate subtype.
 * @param target The expected type.
 * @returns Whether a value of `type` may be used where `target` is expected.
 */
export function conforms(type: Type, target: Type): boolean {
  if (type === target || target.kind === 'any') return true;
  switch (type.kind) {
    case 'invalid':
      return true;
    case 'void':
      return target.kind !== 'invalid';
    case 'class':
      return target.kind === 'class' && (type.ancestors.has(target) || isUniversalClass(target));
    case 'datatype':
      if (target === EXACT_REAL) return type === INTEGER || type === REAL;
      return type === INTEGER && (target === REAL || target === UNLIMITED_NATURAL);
    case 'collection':
      if (target.kind !== 'collection' || ![type.collection, 'Collection'].includes(target.collection)) return false;
      return conforms(type.element, target.element);
    case 'tuple':
      if (target.kind !== 'tuple' || !hasSamePartNames(type, target)) return false;
      if (target.definition) return !!type.definition && target.definition.descendantTags.includes(type.definition.tag);
      return type.parts.every((part, index) => conforms(part.type, target.parts[index].type));
    case 'map':
      return target.kind === 'map' && conforms(type.key, target.key) && conforms(type.value, target.value);
    default:
      return false;
  }
}

/** Whether converting `type` to `target` converts an Integer to UnlimitedNatural, at any depth, and so may fail. */
export function narrowsToNatural(type: Type, target: Type): boolean {
  if (type.kind === 'collection' && target.kind === 'collection') return narrowsToNatural(type.element, target.element);
  if (type.kind === 'map' && target.kind === 'map')
    return narrowsToNatural(type.key, target.key) || narrowsToNatural(type.value, target.value);
  if (type.kind === 'tuple' && target.kind === 'tuple' && hasSamePartNames(type, target))
    return type.parts.some((part, index) => narrowsToNatural(part.type, target.parts[index].type));
  return type === INTEGER && target === UNLIMITED_NATURAL;
}

/**
 * Whether every value of `type` is a value of `target`. Unlike `conforms`, it is false for Integer and
 * UnlimitedNatural, since an Integer may be negative.
 */
export function isSubtype(type: Type, target: Type): boolean {
  return conforms(type, target) && !narrowsToNatural(type, target);
}

export function isSameType(a: Type, b: Type): boolean {
  return a === b || (conforms(a, b) && conforms(b, a));
}

function findCommonAncestor(a: Class, b: Class): Class {
  let nearest = OCL_ELEMENT;
  for (const ancestor of a.ancestors) {
    if (b.ancestors.has(ancestor) && !isUniversalClass(ancestor) && conforms(ancestor, nearest)) nearest = ancestor;
  }
  return nearest;
}

/** Returns the least common supertype of `a` and `b`. */
export function joinTypes(a: Type, b: Type): Type {
  if (a === b) return a;
  if (a.kind === 'collection' && b.kind === 'collection') {
    return createCollectionType(
      a.collection === b.collection ? a.collection : 'Collection',
      joinTypes(a.element, b.element),
    );
  }
  if (a.kind === 'tuple' && b.kind === 'tuple' && hasSamePartNames(a, b)) {
    if (a.definition) return conforms(b, a) ? a : joinTypes(a.definition.supertype ?? ANY, b);
    return createTupleType(
      a.parts.map(({ name, type }, index) => ({ name, type: joinTypes(type, b.parts[index].type) })),
    );
  }
  if (a.kind === 'map' && b.kind === 'map') return createMapType(joinTypes(a.key, b.key), joinTypes(a.value, b.value));
  // Integer and Real join to `EXACT_REAL`, the variant of Real whose values record whether they are Integers. With
  // `REAL`, a plain double, the `1` in `Sequence{1, 2.5}` would no longer be an Integer at run time.
  if ((a === INTEGER && b === REAL) || (a === REAL && b === INTEGER)) return EXACT_REAL;
  if (conforms(a, b)) return b;
  if (conforms(b, a)) return a;
  return a.kind === 'class' && b.kind === 'class' ? findCommonAncestor(a, b) : ANY;
}
