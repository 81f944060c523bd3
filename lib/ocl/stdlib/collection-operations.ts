import { joinTypes } from '../../../metamodel/conformance.js';
import type { CollectionKind, CollectionType, Type } from '../../../metamodel/elements.js';
import { createCollectionType, isUnique } from '../../../metamodel/types.js';
import { getUnionKind } from '../runtime/collections.js';
import { emitNumericArithmetic, emitRealArithmetic } from './arithmetic.js';
import { js, quote } from './code.js';
import { ORDERED_KINDS, type LibraryOperation } from './entry.js';

type Kind = CollectionType['collection'];

/**
 * Creates the function that computes the result type of an operation on two collections, such as `union`.
 * `getResultKind` derives the result's kind (Set, Bag and so on) from the operands' kinds.
 */
function createBinaryResultRule(
  getResultKind: (a: CollectionKind, b: CollectionKind) => Kind,
): LibraryOperation['computeResultType'] {
  return (types) => {
    const [a, b] = types as CollectionType[];
    const isAbstractKind = a.collection === 'Collection' || b.collection === 'Collection';
    const kind = isAbstractKind ? 'Collection' : getResultKind(a.collection, b.collection);
    return createCollectionType(kind, joinTypes(a.element, b.element));
  };
}

function getFlattenedElementType(element: Type, levels: number): Type {
  return levels > 0 && element.kind === 'collection' ? getFlattenedElementType(element.element, levels - 1) : element;
}

function defineKindConversion(kind: CollectionKind, doc: string): LibraryOperation {
  return {
    signature: `Collection(T)->as${kind}() : ${kind}(T)`,
    doc,
    code: ([source]) => js`convertToKind(${source}, ${quote(kind)})`,
  };
}

function defineMinAndMax(type: string, isDocumented = false): LibraryOperation[] {
  return Object.entries({ max: 1, min: -1 }).map(([name, sign]) => ({
    signature: `Collection(${type})->${name}() : ${type}`,
    doc: isDocumented ? `The ${sign > 0 ? 'greatest' : 'least'} number, String or Date; invalid if empty.` : undefined,
    code: ([source]) => js`findExtremum(${source}, ${sign})`,
    canFail: true,
  }));
}

export const COLLECTION_OPERATIONS: readonly LibraryOperation[] = [
  {
    signature: 'Collection(T)->size() : Integer',
    doc: 'The number of elements.',
    code: ([source]) => js`${source}.items.length`,
  },
  {
    signature: 'Collection(T)->isEmpty() : Boolean',
    doc: 'Whether it has no element.',
    code: ([source]) => js`${source}.items.length === 0`,
  },
  {
    signature: 'Collection(T)->notEmpty() : Boolean',
    doc: 'Whether it has an element.',
    code: ([source]) => js`${source}.items.length > 0`,
  },
  {
    signature: 'Collection(T)->includes(item : T) : Boolean',
    doc: 'Whether the item is an element.',
    run: 'includesElement',
  },
  {
    signature: 'Collection(T)->excludes(item : T) : Boolean',
    doc: 'Whether the item is not an element.',
    code: ([source, item]) => js`!includesElement(${source}, ${item})`,
  },
  { signature: 'Collection(T)->count(item : T) : Integer', doc: 'How often the item occurs.', run: 'countOccurrences' },
  {
    signature: 'Collection(T)->includesAll(others : Collection(T)) : Boolean',
    doc: 'Whether every element of `others` is in the source.',
    run: 'includesAll',
  },
  {
    signature: 'Collection(T)->excludesAll(others : Collection(T)) : Boolean',
    doc: 'Whether no element of `others` is in the source.',
    run: 'excludesAll',
  },
  { signature: 'Collection(Integer)->sum() : Integer', emitAddition: (sum, item) => js`addIntegers(${sum}, ${item})` },
  {
    signature: 'Collection(Real)->sum() : Real',
    doc: 'The sum, an Integer for Integers; 0 if empty, and invalid if an element is null.',
    emitAddition: (sum, item, dialect) => emitRealArithmetic('+', [sum, item], dialect),
  },
  {
    signature: 'Collection(Exact)->sum() : Exact',
    emitAddition: (sum, item, dialect) => emitNumericArithmetic('+', [sum, item], dialect),
  },
  ...['Integer', 'UnlimitedNatural', 'Real', 'Exact', 'String', 'Date'].flatMap((type) =>
    defineMinAndMax(type, type === 'Real'),
  ),
  {
    signature: 'C(T)->including(item : T) : C(T)',
    doc: 'The source with `item` added, at the end if ordered. A Set or OrderedSet that already contains it is unchanged.',
    run: 'includeElement',
  },
  {
    signature: 'C(T)->includingAll(others : Collection(T)) : C(T)',
    doc: 'The source with every element of `others` added.',
    run: 'includeAllElements',
  },
  {
    signature: 'C(T)->excluding(item : T) : Self',
    doc: 'The source with all occurrences of `item` removed.',
    run: 'excludeElement',
  },
  {
    signature: 'C(T)->excludingAll(others : Collection(T)) : Self',
    doc: 'The source with all occurrences of the elements of `others` removed.',
    run: 'excludeAllElements',
  },
  {
    signature: 'C(T)->-(others : Collection(T)) : Self',
    collectionKinds: ['Set', 'OrderedSet'],
    doc: 'The elements that are not in `others`.',
    run: 'excludeAllElements',
  },
  {
    signature: 'C(T)->union(other : Collection(T)) : Collection(T)',
    doc: 'The elements of both: a Sequence for two Sequences, a Set if both are unique, and otherwise a Bag.',
    run: 'computeUnion',
    computeResultType: createBinaryResultRule(getUnionKind),
  },
  {
    signature: 'OrderedSet(T)->union(other : OrderedSet(T)) : OrderedSet(T)',
    dialect: 'use',
    run: 'includeAllElements',
  },
  {
    signature: 'C(T)->intersection(other : Collection(T)) : Collection(T)',
    doc: 'The elements in both: a Set if either is unique, and otherwise a Bag.',
    run: 'computeIntersection',
    computeResultType: createBinaryResultRule((a, b) => (isUnique(a) || isUnique(b) ? 'Set' : 'Bag')),
  },
  {
    signature: 'C(T)->symmetricDifference(other : Collection(T)) : Set(T)',
    collectionKinds: ['Set', 'OrderedSet'],
    doc: 'The elements in exactly one of the two collections.',
    run: 'computeSymmetricDifference',
  },
  {
    signature: 'Collection(T)->product(other : Collection(U)) : Set(Tuple(first : T, second : U))',
    doc: 'The Cartesian product of the source and `other`.',
    run: 'computeProduct',
  },
  {
    signature: 'C(T)->flatten() : C(T)',
    doc: 'The source with nested collections replaced by their elements: recursively, or by one level in the USE dialect.',
    code: ([source], _, dialect) => js`flattenCollection(${source}, ${dialect.flattenLevels})`,
    computeResultType: ([type], dialect) => {
      const { collection, element } = type as CollectionType;
      return createCollectionType(collection, getFlattenedElementType(element, dialect.flattenLevels));
    },
  },
  defineKindConversion('Set', 'The elements without duplicates.'),
  defineKindConversion('Bag', 'The elements, unordered.'),
  defineKindConversion('Sequence', 'The elements in their order, which for a Set or Bag is ascending.'),
  defineKindConversion('OrderedSet', 'The first occurrence of each element, in the order of `asSequence`.'),
];

const POSITIONAL_OPERATIONS: readonly LibraryOperation[] = [
  {
    signature: 'C(T)->first() : T',
    doc: 'The first element; invalid if empty.',
    code: ([source]) => js`getElementAt(${source}, 1)`,
    canFail: true,
  },
  {
    signature: 'C(T)->last() : T',
    doc: 'The last element; invalid if empty.',
    code: ([source]) => js`getElementAt(${source}, ${source}.items.length)`,
    canFail: true,
  },
  {
    signature: 'C(T)->at(position : Integer) : T',
    doc: 'The element at a position, counted from 1; invalid if out of range.',
    run: 'getElementAt',
    canFail: true,
  },
  {
    signature: 'C(T)->indexOf(item : T) : Integer',
    doc: 'The first position of the item; invalid if it is absent.',
    run: 'findElementPosition',
    canFail: true,
  },
  {
    signature: 'C(T)->append(item : T) : C(T)',
    doc: 'The source with `item` at the end. An OrderedSet that already contains it moves it there, except in the USE dialect.',
    run: 'appendElement',
  },
  { signature: 'C(T)->append(item : T) : C(T)', dialect: 'use', run: 'includeElement' },
  {
    signature: 'C(T)->prepend(item : T) : C(T)',
    doc: 'Like `append`, but with `item` at the start.',
    run: 'prependElement',
  },
  {
    signature: 'OrderedSet(T)->prepend(item : T) : OrderedSet(T)',
    dialect: 'use',
    code: ([source, item]) => js`includesElement(${source}, ${item}) ? ${source} : prependElement(${source}, ${item})`,
  },
  {
    signature: 'C(T)->appendAll(others : Collection(T)) : C(T)',
    doc: 'The source followed by the elements of `others`.',
    run: 'appendAllElements',
  },
  {
    signature: 'C(T)->prependAll(others : Collection(T)) : C(T)',
    doc: 'The elements of `others` followed by the source.',
    run: 'prependAllElements',
  },
  {
    signature: 'C(T)->insertAt(position : Integer, item : T) : C(T)',
    doc: 'The source with `item` inserted at `position`; invalid unless 1 <= position <= size + 1.',
    run: 'insertElement',
    canFail: true,
  },
  {
    signature: 'Sequence(T)->subSequence(first : Integer, last : Integer) : Sequence(T)',
    doc: 'The elements from `first` to `last`; invalid unless 1 <= first <= last <= size.',
    run: 'sliceCollection',
    canFail: true,
  },
  {
    signature: 'OrderedSet(T)->subOrderedSet(first : Integer, last : Integer) : OrderedSet(T)',
    doc: 'Like `subSequence`, for an OrderedSet.',
    run: 'sliceCollection',
    canFail: true,
  },
  { signature: 'C(T)->reverse() : C(T)', doc: 'The elements from last to first.', run: 'reverseCollection' },
];

export const ORDERED_OPERATIONS: readonly LibraryOperation[] = POSITIONAL_OPERATIONS.map((entry) => ({
  ...entry,
  collectionKinds: ORDERED_KINDS,
}));
