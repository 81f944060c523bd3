import { isComparableByIdentity } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import { REAL } from '../../../metamodel/types.js';
import { js, type Code } from './code.js';
import type { LibraryEntry, LibraryOperation } from './entry.js';

export function emitEquality(a: Code, b: Code, type: Type): Code {
  if (type === REAL) return js`areKeysEqual(${a}, ${b})`;
  return isComparableByIdentity(type) ? js`${a} === ${b}` : js`areValuesEqual(${a}, ${b})`;
}

const IS_UNDEFINED_IMPLEMENTATION: Pick<LibraryOperation, 'code' | 'acceptsInvalid'> = {
  code: ([a]) => js`${a} == null`,
  acceptsInvalid: true,
};

export const ANY_OPERATIONS: readonly LibraryOperation[] = [
  {
    signature: 'T.=(other : T) : Boolean',
    doc: 'Whether both are the same object, or equal values. Null equals only null, and NaN only NaN.',
    code: ([a, b], [type]) => emitEquality(a, b, type),
  },
  {
    signature: 'T.<>(other : T) : Boolean',
    doc: 'The opposite of `=`.',
    code: ([a, b], [type]) => js`!(${emitEquality(a, b, type)})`,
  },
  { signature: 'T.oclIsUndefined() : Boolean', doc: 'Whether it is null or invalid.', ...IS_UNDEFINED_IMPLEMENTATION },
  {
    signature: 'T.isUndefined() : Boolean',
    doc: 'Whether it is undefined.',
    dialect: 'use',
    ...IS_UNDEFINED_IMPLEMENTATION,
  },
  {
    signature: 'T.isDefined() : Boolean',
    doc: 'Whether it is not undefined.',
    dialect: 'use',
    code: ([a]) => js`${a} !== null`,
  },
  {
    signature: 'T.oclIsInvalid() : Boolean',
    doc: 'Whether it is invalid.',
    code: ([a]) => js`${a} === undefined`,
    acceptsInvalid: true,
  },
  {
    signature: 'T.oclLog() : Self',
    doc: 'The source value. Eclipse also logs it; oclkit does not.',
    code: ([a]) => a,
  },
  { signature: 'T.oclLog(label : String) : Self', doc: 'The source value; `label` is ignored.', code: ([a]) => a },
  {
    signature: 'T.oclAsSet() : Set(T)',
    doc: 'A Set containing only the source, or the empty Set for null. `->` on a single value applies this implicitly.',
    code: ([a]) => js`new Collection('Set', ${a} === null ? [] : [${a}])`,
  },
  {
    signature: 'OclType.conformsTo(other : OclType) : Boolean',
    doc: 'Whether the source type is `other` or a subtype of it.',
    code: ([a, b]) => js`isSubtype(${a}, ${b})`,
  },
  {
    signature: 'OclType.qualifiedName() : String',
    doc: 'The name of the type with those of its packages, also as `oclType().qualifiedName`.',
    run: 'formatQualifiedType',
  },
  {
    signature: 'OclType.name() : String',
    doc: 'The name of the type, also as `oclType().name`.',
    code: ([type]) => js`${type}.name ?? ${type}.collection`,
    canFail: true,
  },
];

/**
 * Operations that take a type argument or inspect the model, such as `oclIsKindOf` and `oclContainer`. These entries
 * have only a signature and documentation: type-checker/reflection.ts desugars each operation.
 */
export const REFLECTIVE_OPERATIONS: readonly LibraryEntry[] = [
  {
    signature: 'T.oclIsKindOf(type) : Boolean',
    doc: 'Whether it has the type or a subtype. As in Eclipse, null is a kind of every type.',
  },
  { signature: 'T.oclIsTypeOf(type) : Boolean', doc: 'Whether it has exactly that type, which for null is OclVoid.' },
  {
    signature: 'T.oclAsType(type) : type',
    doc: 'The source cast to `type`; invalid if it does not conform to `type`.',
  },
  { signature: 'T.oclType() : OclType', doc: 'The run-time type of the source.' },
  { signature: 'T.toString() : String', doc: 'The source as text. For an object, its file and URI fragment.' },
  {
    signature: 'OclType.allInstances() : Set(T)',
    doc: 'The objects of a class and its subclasses, or the literals of an enumeration.',
  },
  { signature: 'Collection(T)->selectByKind(type) : Collection(type)', doc: 'The elements of the type or a subtype.' },
  { signature: 'Collection(T)->selectByType(type) : Collection(type)', doc: 'The elements of exactly that type.' },
  { signature: 'OclElement.oclIsNew() : Boolean', doc: 'Whether the object is absent from the pre-state.' },
  { signature: 'OclElement.oclContainer() : OclElement', doc: 'The object that contains it, or null.' },
  { signature: 'OclElement.oclContents() : Set(OclElement)', doc: 'The objects that it contains directly.' },
  { signature: 'OclElement.eContainer() : OclElement', doc: 'The same as `oclContainer`.' },
  {
    signature: 'OclElement.eContents() : OrderedSet(OclElement)',
    doc: 'The objects that it contains directly, in order.',
  },
  {
    signature: 'OclElement.eAllContents() : OrderedSet(OclElement)',
    doc: 'The objects that it contains directly or indirectly, in order.',
  },
  { signature: 'OclElement.eClass() : EClass', doc: 'The object of the metamodel that describes its class.' },
  {
    signature: 'OclElement.eContainmentFeature() : EReference',
    doc: 'The reference by which it is contained, or null.',
  },
  {
    signature: 'OclElement.eGet(feature : EStructuralFeature) : OclAny',
    doc: 'The value of the feature; invalid if the object does not have it.',
  },
  {
    signature: 'OclElement.eIsSet(feature : EStructuralFeature) : Boolean',
    doc: 'Whether the feature differs from its default value or, if it is unsettable, has been assigned.',
  },
  { signature: 'OclElement.eResource() : String', doc: 'The name of the file that contains it.' },
  { signature: 'OclElement.eContainingFeature() : EReference', doc: 'The same as `eContainmentFeature`.' },
  {
    signature: 'OclElement.eCrossReferences() : OrderedSet(OclElement)',
    doc: 'The objects that it refers to, through non-containment references, including derived ones.',
  },
];
