import type { LibraryEntry } from './entry.js';

export interface IteratorEntry extends LibraryEntry {
  /** Whether the body must be of type Boolean. */
  readonly hasBooleanBody?: true;
  /** Whether several iterator variables are allowed. They range over the Cartesian product of the source. */
  readonly allowsMultipleVariables?: true;
  /** Whether the result can depend on the order in which elements are visited. */
  readonly isOrderSensitive?: true;
}

export const COLLECT_BY: IteratorEntry = {
  signature: 'Collection(T)->collectBy(x | U) : Map(T, U)',
  doc: 'The Map from each element to the value of the body.',
};

export const ITERATORS: readonly IteratorEntry[] = [
  {
    signature: 'C(T)->select(x | Boolean) : C(T)',
    doc: 'The elements for which the body is true.',
    hasBooleanBody: true,
  },
  {
    signature: 'C(T)->reject(x | Boolean) : C(T)',
    doc: 'The elements for which the body is false.',
    hasBooleanBody: true,
  },
  {
    signature: 'Collection(T)->collect(x | U) : Collection(U)',
    doc: 'The value of the body for each element, flattened: a Sequence if the source is ordered, else a Bag. A dot on a collection is shorthand for this.',
  },
  {
    signature: 'Collection(T)->collectNested(x | U) : Collection(U)',
    doc: 'Like `collect`, but not flattened. On a Map it gives the Map from each key to the value of the body.',
  },
  COLLECT_BY,
  {
    signature: 'Collection(T)->forAll(x, y | Boolean) : Boolean',
    doc: 'The `and` of the body over all elements.',
    hasBooleanBody: true,
    allowsMultipleVariables: true,
  },
  {
    signature: 'Collection(T)->exists(x, y | Boolean) : Boolean',
    doc: 'The `or` of the body over all elements.',
    hasBooleanBody: true,
    allowsMultipleVariables: true,
  },
  {
    signature: 'Collection(T)->one(x | Boolean) : Boolean',
    doc: 'Whether the body is true for exactly one element.',
    hasBooleanBody: true,
  },
  {
    signature: 'Collection(T)->any(x | Boolean) : T',
    doc: 'The first element for which the body is true; invalid if there is none.',
    hasBooleanBody: true,
    isOrderSensitive: true,
  },
  { signature: 'Collection(T)->isUnique(x | U) : Boolean', doc: 'Whether the body differs for each element.' },
  {
    signature: 'Collection(T)->sortedBy(x | U) : Collection(T)',
    doc: 'The elements, stably sorted in ascending order of the body: an OrderedSet if the source is unique, else a Sequence.',
    isOrderSensitive: true,
  },
  {
    signature: 'Collection(T)->closure(x | Collection(T)) : Collection(T)',
    doc: 'The source elements and all values reachable from them by repeated application of the body: an OrderedSet if the source is ordered, else a Set.',
  },
  {
    signature: 'Collection(T)->iterate(x; result : U = start | U) : U',
    doc: 'A fold: `result` is initially `start`, and is set to the value of the body for each element in turn.',
    allowsMultipleVariables: true,
    isOrderSensitive: true,
  },
];
