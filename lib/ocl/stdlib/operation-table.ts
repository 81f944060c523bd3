// The OCL standard library as one table, from which type checking, code generation, code completion and the library's
// reference documentation are all derived.
import { ANY_OPERATIONS, REFLECTIVE_OPERATIONS } from './any-operations.js';
import { BOOLEAN_OPERATIONS, CONNECTIVES } from './boolean-operations.js';
import { COLLECTION_OPERATIONS, ORDERED_OPERATIONS } from './collection-operations.js';
import { DATE_OPERATIONS } from './comparison-operations.js';
import type { Dialect } from './dialect.js';
import { getEntryName, type LibraryEntry, type LibraryOperation } from './entry.js';
import { ITERATORS } from './iterators.js';
import { MAP_OPERATIONS } from './map-operations.js';
import { INTEGER_OPERATIONS, REAL_OPERATIONS } from './number-operations.js';
import { STRING_OPERATIONS } from './string-operations.js';

/** Overload resolution selects the first matching entry of a name, so the order is significant. */
const OPERATIONS: readonly LibraryOperation[] = [
  ...BOOLEAN_OPERATIONS,
  ...INTEGER_OPERATIONS,
  ...REAL_OPERATIONS,
  ...STRING_OPERATIONS,
  ...DATE_OPERATIONS,
  ...COLLECTION_OPERATIONS,
  ...ORDERED_OPERATIONS,
  ...MAP_OPERATIONS,
  ...ANY_OPERATIONS,
];

export const LIBRARY_SECTIONS: Readonly<Record<string, readonly LibraryEntry[]>> = {
  'Any value': ANY_OPERATIONS,
  'Types and objects': REFLECTIVE_OPERATIONS,
  Boolean: [...CONNECTIVES, ...BOOLEAN_OPERATIONS],
  Integer: INTEGER_OPERATIONS,
  Real: REAL_OPERATIONS,
  String: STRING_OPERATIONS,
  Date: DATE_OPERATIONS,
  Collections: COLLECTION_OPERATIONS,
  'Sequence and OrderedSet': ORDERED_OPERATIONS,
  Iterators: ITERATORS,
  Map: MAP_OPERATIONS,
};

const operationsByName = new Map<string, LibraryOperation[]>();
for (const entry of OPERATIONS) {
  const name = getEntryName(entry);
  const overloads = operationsByName.get(name) ?? [];
  operationsByName.set(name, entry.dialect ? [entry, ...overloads] : [...overloads, entry]);
}

export function isInDialect(entry: LibraryEntry, dialect: Dialect): boolean {
  return entry.dialect === undefined || entry.dialect === dialect.name;
}

export function findOperations(name: string, dialect: Dialect): LibraryOperation[] {
  return operationsByName.get(name)?.filter((entry) => isInDialect(entry, dialect)) ?? [];
}
