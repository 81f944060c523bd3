// Factories that create metamodel elements with default values and add each to its owner.
import type {
  Class,
  DataType,
  Enumeration,
  EnumLiteral,
  Feature,
  Multiplicity,
  Operation,
  Package,
} from './elements.js';

type Details<T> = Partial<T> & { name: string };

export const OPTIONAL_MULTIPLICITY: Readonly<Multiplicity> = { lower: 0, upper: 1, ordered: true, unique: true };

function appendElement<T>(list: { push(element: NoInfer<T>): unknown } | undefined, element: T): T {
  list?.push(element);
  return element;
}

export function createPackage(details: Details<Package>): Package {
  return appendElement(details.parent?.packages, {
    kind: 'package',
    packages: [],
    classifiers: [],
    associations: [],
    ...details,
  });
}

export function createClass(owner: Package, details: Details<Class>): Class {
  return appendElement(owner.classifiers, {
    kind: 'class',
    id: -1,
    package: owner,
    abstract: false,
    supertypes: [],
    features: [],
    operations: [],
    invariants: [],
    ancestors: new Set<Class>(),
    descendants: [],
    allFeatures: [],
    ...details,
  });
}

export function createDataType(owner: Package, details: Details<DataType>): DataType {
  return appendElement(owner.classifiers, { kind: 'datatype', package: owner, primitive: 'Opaque', ...details });
}

export function createEnumeration(owner: Package, details: Details<Enumeration>): Enumeration {
  return appendElement(owner.classifiers, { kind: 'enumeration', package: owner, literals: [], ...details });
}

export function createLiteral(enumeration: Enumeration, details: Details<EnumLiteral>): EnumLiteral {
  const ordinal = enumeration.literals.length;
  return appendElement(enumeration.literals, { kind: 'literal', enumeration, ordinal, text: details.name, ...details });
}

export function createFeature(owner: Class, details: Details<Feature>): Feature {
  return appendElement(owner.features, {
    kind: 'feature',
    id: -1,
    owner,
    ...OPTIONAL_MULTIPLICITY,
    defaultValue: null,
    nullable: true,
    unsettable: false,
    transient: false,
    derived: false,
    isId: false,
    containment: false,
    keys: [],
    ...details,
  });
}

export function createOperation(owner: Class, details: Details<Operation>): Operation {
  return appendElement(owner.operations, {
    kind: 'operation',
    owner,
    ...OPTIONAL_MULTIPLICITY,
    parameters: [],
    preconditions: [],
    postconditions: [],
    ...details,
  });
}
