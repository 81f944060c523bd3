// The predefined OCL types, and constructors for collection, tuple and map types.
import type {
  CollectionKind,
  CollectionType,
  DataType,
  MapType,
  Multiplicity,
  Primitive,
  SpecialType,
  TuplePart,
  TupleType,
  Type,
} from './elements.js';

const createPrimitiveType = (primitive: Primitive, name: string = primitive): DataType => ({
  kind: 'datatype',
  name,
  primitive,
});

/** The OCL type `Boolean`. */
export const BOOLEAN: DataType = createPrimitiveType('Boolean');
/** The OCL type `Integer`. */
export const INTEGER: DataType = createPrimitiveType('Integer');
/** The OCL type `UnlimitedNatural`. */
export const UNLIMITED_NATURAL: DataType = createPrimitiveType('UnlimitedNatural');
/** The OCL type `Real`, represented as a double. */
export const REAL: DataType = createPrimitiveType('Real');
/** The OCL type `Real`, represented without loss as an Integer, a double or a decimal. */
export const EXACT_REAL: DataType = createPrimitiveType('ExactReal', 'Real');
/** The OCL type `String`. */
export const STRING: DataType = createPrimitiveType('String');
/** The type of EDate values. */
export const DATE: DataType = createPrimitiveType('Date');
/** `OclAny`, the supertype of all types. */
export const ANY: SpecialType = { kind: 'any', name: 'OclAny' };
/** `OclVoid`, the type of `null`. */
export const VOID: SpecialType = { kind: 'void', name: 'OclVoid' };
/** `OclInvalid`, the type of `invalid`. */
export const INVALID: SpecialType = { kind: 'invalid', name: 'OclInvalid' };
/** `OclType`, whose values are types. */
export const TYPE: SpecialType = { kind: 'type', name: 'OclType' };

/**
 * Creates a collection type.
 * @param collection The collection kind.
 * @param element The element type.
 * @returns The type `collection(element)`.
 */
export function createCollectionType(collection: CollectionType['collection'], element: Type): CollectionType {
  return { kind: 'collection', collection, element };
}

/**
 * Creates a tuple type.
 * @param parts The names and types of the parts, in any order.
 * @returns The tuple type, with its parts sorted by name.
 */
export function createTupleType(parts: readonly TuplePart[]): TupleType {
  return { kind: 'tuple', parts: parts.toSorted((a, b) => (a.name < b.name ? -1 : 1)) };
}

/**
 * Creates a map type.
 * @param key The key type.
 * @param value The value type.
 * @returns The type `Map(key, value)`.
 */
export function createMapType(key: Type, value: Type): MapType {
  return { kind: 'map', key, value };
}

/**
 * Selects the collection kind of a many-valued element.
 * @param multiplicity Its `ordered` and `unique` flags.
 * @returns The kind with those properties.
 */
export function getCollectionKind({ ordered, unique }: Pick<Multiplicity, 'ordered' | 'unique'>): CollectionKind {
  if (ordered) return unique ? 'OrderedSet' : 'Sequence';
  return unique ? 'Set' : 'Bag';
}

/**
 * Tests whether a collection kind is ordered.
 * @param kind The collection kind.
 * @returns True for `Sequence` and `OrderedSet`.
 */
export function isOrdered(kind: CollectionType['collection']): boolean {
  return kind === 'Sequence' || kind === 'OrderedSet';
}

/**
 * Tests whether a collection kind excludes duplicates.
 * @param kind The collection kind.
 * @returns True for `Set` and `OrderedSet`.
 */
export function isUnique(kind: CollectionType['collection']): boolean {
  return kind === 'Set' || kind === 'OrderedSet';
}

/**
 * Formats a type in OCL syntax.
 * @param type The type to format.
 * @returns Text such as `Set(Integer)`.
 */
export function formatType(type: Type): string {
  switch (type.kind) {
    case 'collection':
      return `${type.collection}(${formatType(type.element)})`;
    case 'tuple':
      return (
        type.definition?.name ??
        `Tuple(${type.parts.map((part) => `${part.name} : ${formatType(part.type)}`).join(', ')})`
      );
    case 'map':
      return `Map(${formatType(type.key)}, ${formatType(type.value)})`;
    default:
      return type.name;
  }
}
