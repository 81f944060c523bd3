// Overload resolution: matches standard library signatures against the operand types of a call.
import { conforms, isUndefinedType, joinTypes, OCL_ELEMENT } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import { createOclText } from '../../../metamodel/support/source.js';
import * as types from '../../../metamodel/types.js';
import { parseAll } from '../syntax/combinators.js';
import type { TypeSyntax } from '../syntax/syntax-tree.js';
import { bareType, parameters } from '../syntax/type-grammar.js';
import type { Dialect } from './dialect.js';
import type { LibraryEntry, LibraryOperation } from './entry.js';
import { findOperations, isInDialect, LIBRARY_SECTIONS } from './operation-table.js';

/** The predefined OCL types, by name. */
export const BUILT_IN_TYPES: ReadonlyMap<string, Type> = new Map(
  [
    ...[types.BOOLEAN, types.INTEGER, types.UNLIMITED_NATURAL, types.REAL, types.STRING],
    ...[types.ANY, types.VOID, types.INVALID, types.TYPE, OCL_ELEMENT],
  ].map((type) => [type.name, type]),
);

const SIGNATURE_TYPES = new Map<string, Type>([...BUILT_IN_TYPES, ['Exact', types.EXACT_REAL], ['Date', types.DATE]]);

/** A library operation with its type variables bound for one call. */
export interface Overload {
  readonly operation: LibraryOperation;
  /** The type of the source, followed by those of the arguments. */
  readonly operandTypes: readonly Type[];
  readonly acceptsNull: readonly boolean[];
  readonly type: Type;
  /**
   * Whether the result is one element of the source collection or one value of the source map, as for `first` and `at`.
   */
  readonly returnsElement: boolean;
  /**
   * Whether the result contains only elements of the source, as for `excluding`. The result can then be converted back
   * to the source's type, even if the source was widened to match the type of an argument.
   */
  readonly preservesSourceType: boolean;
  /** Whether Reals use decimal or binary arithmetic in the dialect in which the call was written. */
  readonly realArithmetic?: Dialect['realArithmetic'];
}

type Bindings = Map<string, Type>;

const findTypeVariable = (pattern: TypeSyntax): string | undefined =>
  pattern.kind === 'named' && !SIGNATURE_TYPES.has(pattern.path[0].text) ? pattern.path[0].text : undefined;

const toOclText = (text: string): ReturnType<typeof createOclText> => createOclText({ name: 'library', text });
const patternCache = new Map<string, TypeSyntax[]>();

/**
 * Parses the `signature` of a library entry into the types of its source, parameters and result, or only of its source
 * if `sourceOnly`. The collection kind `kind` replaces the placeholder `C`. The result is cached.
 */
function getTypePatterns({ signature }: LibraryEntry, kind: string, sourceOnly = false): TypeSyntax[] {
  const key = `${kind} ${sourceOnly} ${signature}`;
  if (!patternCache.has(key)) {
    const concreteSignature = signature.replace(/\bC\(/g, `${kind}(`);
    const [, source, parameterList, result] = /^(.+?)(?:\.|->)[^(]+(\(.*?\)) : (.+)$/.exec(concreteSignature)!;
    const parsed = [parseAll(bareType, toOclText(source))];
    if (!sourceOnly) {
      parsed.push(...parseAll(parameters, toOclText(parameterList)).map(({ type }) => type));
      parsed.push(parseAll(bareType, toOclText(result)));
    }
    patternCache.set(key, parsed);
  }
  return patternCache.get(key)!;
}

function bindTypeVariables(pattern: TypeSyntax, type: Type, bindings: Bindings): void {
  const variable = findTypeVariable(pattern);
  if (variable) bindings.set(variable, joinTypes(bindings.get(variable) ?? type, type));
  else if (pattern.kind === 'collection' && type.kind === 'collection')
    bindTypeVariables(pattern.element, type.element, bindings);
  else if (pattern.kind === 'map' && type.kind === 'map') {
    bindTypeVariables(pattern.key, type.key, bindings);
    bindTypeVariables(pattern.value, type.value, bindings);
  }
}

function instantiatePattern(pattern: TypeSyntax, bindings: Bindings): Type {
  switch (pattern.kind) {
    case 'named':
      return SIGNATURE_TYPES.get(pattern.path[0].text) ?? bindings.get(pattern.path[0].text) ?? types.VOID;
    case 'collection':
      return types.createCollectionType(pattern.collection, instantiatePattern(pattern.element, bindings));
    case 'tuple':
      return types.createTupleType(
        pattern.parts.map(({ name, type }) => ({ name: name.text, type: instantiatePattern(type, bindings) })),
      );
    case 'map':
      return types.createMapType(
        instantiatePattern(pattern.key, bindings),
        instantiatePattern(pattern.value, bindings),
      );
  }
}

/**
 * Returns the collection kind that the placeholder `C` in the signature of `entry` stands for, or `undefined` if
 * `entry` does not apply to the kind of `source`.
 */
function resolveCollectionKind(entry: LibraryEntry, source: Type): string | undefined {
  if (source.kind !== 'collection') return entry.collectionKinds?.[0] ?? 'Collection';
  return !entry.collectionKinds || entry.collectionKinds.includes(source.collection) ? source.collection : undefined;
}

/** Returns `expected` with the collection kind of `actual`, if both are collection types. */
function preserveCollectionKind(expected: Type, actual: Type): Type {
  if (expected.kind !== 'collection' || actual.kind !== 'collection') return expected;
  return types.createCollectionType(actual.collection, expected.element);
}

function matchOverload(operation: LibraryOperation, actual: readonly Type[], dialect: Dialect): Overload | undefined {
  const kind = resolveCollectionKind(operation, actual[0]);
  if (!kind) return undefined;
  const patterns = getTypePatterns(operation, kind);
  if (patterns.length !== actual.length + 1) return undefined;
  const [operands, result] = [patterns.slice(0, -1), patterns.at(-1)!];
  const bindings: Bindings = new Map();
  operands.forEach((pattern, index) => bindTypeVariables(pattern, actual[index], bindings));
  const expected = operands.map((pattern) => instantiatePattern(pattern, bindings));
  if (!expected.every((type, index) => conforms(actual[index], type))) return undefined;
  const operandTypes = expected.map((type, index) => preserveCollectionKind(type, actual[index]));
  const preservesSourceType = findTypeVariable(result) === 'Self';
  bindings.set('Self', operandTypes[0]);
  return {
    operation,
    operandTypes,
    acceptsNull: operands.map((pattern) => findTypeVariable(pattern) !== undefined),
    type: operation.computeResultType?.(operandTypes, dialect) ?? instantiatePattern(result, bindings),
    returnsElement: !preservesSourceType && findTypeVariable(result) !== undefined,
    preservesSourceType,
    realArithmetic: dialect.realArithmetic,
  };
}

/** Returns the first overload of `name` that accepts `operandTypes` (source first), or `undefined`. */
export function findOverload(name: string, operandTypes: readonly Type[], dialect: Dialect): Overload | undefined {
  for (const operation of findOperations(name, dialect)) {
    const overload = matchOverload(operation, operandTypes, dialect);
    if (overload) return overload;
  }
  return undefined;
}

/** Whether `entry` accepts a source of type `source`. */
export function isApplicable(entry: LibraryEntry, source: Type): boolean {
  const kind = resolveCollectionKind(entry, source);
  if (!kind || isUndefinedType(source)) return kind !== undefined;
  const [pattern] = getTypePatterns(entry, kind, true);
  const bindings: Bindings = new Map();
  bindTypeVariables(pattern, source, bindings);
  return conforms(source, instantiatePattern(pattern, bindings));
}

/** Returns all library entries that accept a source of type `source` in `dialect`. */
export function listApplicableEntries(source: Type, dialect: Dialect): LibraryEntry[] {
  const entries = Object.values(LIBRARY_SECTIONS).flat();
  return entries.filter((entry) => isInDialect(entry, dialect) && isApplicable(entry, source));
}
