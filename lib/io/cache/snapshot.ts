// Converts the data of a loaded state to and from plain data, which the structured clone algorithm can serialize.
import type { Feature, Type } from '../../../metamodel/elements.js';
import { createValueParser, getLexicalForm } from '../../../metamodel/identity/lexical-values.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import {
  getAssignedFlagFormat,
  getColumnFormat,
  SYSTEM,
  type Column,
  type ColumnFormat,
  type Page,
} from '../../../metamodel/state/pages.js';
import type { State, StateData } from '../../../metamodel/state/state.js';
import type { Value } from '../../../metamodel/values.js';

/**
 * A page (a fixed-size block of a column, which stores one feature's value for each object) in dictionary encoding, so
 * that repeated values are stored and allocated once.
 */
interface DictionaryPage {
  /** The distinct strings, joined by `SEPARATOR`. Splitting one string is four times faster than deserializing many. */
  readonly strings: string;
  /**
   * One dictionary index per value. An index `c >= 0` stands for `strings.split(SEPARATOR)[c]`. A negative one stands
   * for `others[~c]`, where `others` is the enclosing `EncodedColumn`'s array of the values not stored as strings.
   */
  readonly codes: Int32Array;
}

/**
 * The serializable form of a page, a fixed-size block of one feature's values. `null` denotes a page that has only
 * default values.
 */
type EncodedPage = Exclude<Page, unknown[]> | DictionaryPage | null;

interface EncodedColumn {
  readonly pages: readonly EncodedPage[];
  /**
   * The dictionary of this column's non-string values, such as lists, shared by all of its pages. A page refers to
   * `others[i]` by the negative code `~i`.
   */
  readonly others: readonly unknown[];
}

export interface Snapshot extends Omit<StateData, 'columns'> {
  readonly columns: readonly (EncodedColumn | undefined)[];
}

/** Thrown by `encodeSnapshot` for a value that decoding would not reproduce exactly. */
export class UnsupportedValueError extends Error {}

const SEPARATOR = '\0';

/** The `Map` key that stands for -0, because a `Map` treats 0 and -0 as the same key. */
const NEGATIVE_ZERO = Symbol('-0');

/**
 * The maximum number of distinct values that `createDictionary` interns. Any further value is not deduplicated: each of
 * its occurrences gets its own entry in the encoded list of values.
 */
const MAX_DICTIONARY_SIZE = 2 ** 16;

interface ColumnSchema {
  readonly format: ColumnFormat;
  /**
   * The feature whose values the column stores. Absent for a built-in column such as each object's container or source
   * line, and for a column that stores whether an unsettable feature is set.
   */
  readonly feature?: Feature;
}

function getColumnSchemas({ features }: Metamodel): Map<number, ColumnSchema> {
  const schemas: ColumnSchema[] = [
    ...Object.values(SYSTEM).map((format) => ({ format })),
    ...features.map((feature) => ({ format: getColumnFormat(feature), feature })),
    ...features.filter(({ unsettable }) => unsettable).map((feature) => ({ format: getAssignedFlagFormat(feature) })),
  ];
  return new Map(schemas.map((schema) => [schema.format.index, schema]));
}

/** Returns `root`. Throws unless it consists of primitives, arrays, maps, sets and plain objects. */
function assertPlainData<T>(root: T): T {
  const visited = new Set<unknown>([root]);
  for (const value of visited) {
    if (typeof value === 'function' || typeof value === 'symbol') throw new UnsupportedValueError();
    if (typeof value !== 'object' || value === null) continue;
    const isContainer = value instanceof Map || value instanceof Set;
    if (!isContainer && !Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype)
      throw new UnsupportedValueError();
    for (const part of isContainer ? value.entries() : Object.values(value)) visited.add(part);
  }
  return root;
}

/** Encodes an enumeration literal by its index, and a decimal or a date by its lexical form. */
function encodeValue(value: Value | Value[], type: Type | undefined): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((element) => encodeValue(element, type));
  if (type?.kind === 'enumeration') return { literal: type.literals.findIndex((literal) => literal === value) };
  if (type?.kind === 'datatype') return { text: getLexicalForm(type, value) };
  throw new UnsupportedValueError();
}

function createValueDecoder(type: Type | undefined): (encoded: unknown) => unknown {
  const parseValue = createValueParser(type);
  const decodeValue = (encoded: unknown): unknown => {
    if (typeof encoded !== 'object' || encoded === null) return encoded;
    if (Array.isArray(encoded)) return encoded.map(decodeValue);
    const { literal, text } = encoded as { literal: number; text: string };
    return type?.kind === 'enumeration' ? type.literals[literal] : parseValue(text);
  };
  return decodeValue;
}

/** Returns an interning function: it appends its argument to `entries` if it is new, and returns its index there. */
function createDictionary<T>(entries: T[]): (value: T) => number {
  const indexByValue = new Map<unknown, number>();
  return (value) => {
    const key = Object.is(value, -0) ? NEGATIVE_ZERO : value;
    const index = indexByValue.get(key) ?? entries.push(value) - 1;
    if (indexByValue.size < MAX_DICTIONARY_SIZE) indexByValue.set(key, index);
    return index;
  };
}

function encodeColumn(column: Column, { format, feature }: ColumnSchema): EncodedColumn {
  const others: unknown[] = [];
  const addOther = createDictionary(others);
  const pages = column.map((page): EncodedPage => {
    if (page === format.blank) return null;
    if (!Array.isArray(page)) return page;
    const strings: string[] = [];
    const addString = createDictionary(strings);
    const codes = Int32Array.from(page, (cell) =>
      typeof cell === 'string' && !cell.includes(SEPARATOR) ? addString(cell) : ~addOther(cell),
    );
    return { codes, strings: strings.join(SEPARATOR) };
  });
  return {
    pages,
    others: feature ? others.map((cell) => encodeValue(cell as Value, feature.type)) : assertPlainData(others),
  };
}

function decodeColumn(column: EncodedColumn, { format, feature }: ColumnSchema): Column {
  const others = feature ? column.others.map(createValueDecoder(feature.type)) : column.others;
  return column.pages.map((page) => {
    if (page === null) return format.blank;
    if (ArrayBuffer.isView(page)) return page;
    const { codes } = page;
    const strings = page.strings.split(SEPARATOR);
    const cells = format.blank.slice() as unknown[];
    for (let slot = 0; slot < codes.length; slot++)
      cells[slot] = codes[slot] < 0 ? others[~codes[slot]] : strings[codes[slot]];
    return cells;
  });
}

export function encodeSnapshot({ metamodel, data: { columns, ...rest } }: State): Snapshot {
  const schemas = getColumnSchemas(metamodel);
  return {
    ...assertPlainData(rest),
    columns: columns.map((column, index) => column && encodeColumn(column, schemas.get(index)!)),
  };
}

/**
 * Inverts `encodeSnapshot`. `metamodel` must have the same classes and features, in the same order, as the metamodel of
 * the encoded state.
 */
export function decodeSnapshot(snapshot: Snapshot, metamodel: Metamodel): StateData {
  const schemas = getColumnSchemas(metamodel);
  const columns = snapshot.columns.map((): Column | undefined => undefined);
  snapshot.columns.forEach((column, index) => {
    if (!column) return;
    const schema = schemas.get(index)!;
    let decoded: Column | undefined;
    const getColumn = (): Column => (decoded ??= decodeColumn(column, schema));
    // Creating the strings takes a third of the time to read a cache entry, and most runs need only some of them. So a
    // column of single values is decoded on first access.
    if (schema.format.layout === 'value') Object.defineProperty(columns, index, { get: getColumn });
    else columns[index] = getColumn();
  });
  return { ...snapshot, columns };
}
