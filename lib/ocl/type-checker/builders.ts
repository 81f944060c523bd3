// Constructors for typed expressions, which the type checker uses to desugar OCL shorthands.
import { getDeclaredType, isSameType, joinTypes, narrowsToNatural } from '../../../metamodel/conformance.js';
import type { Class, CollectionType, Feature, TupleType, Type } from '../../../metamodel/elements.js';
import {
  BOOLEAN,
  createCollectionType,
  createMapType,
  createTupleType,
  INTEGER,
  INVALID,
  isOrdered,
  isUnique,
  REAL,
  VOID,
} from '../../../metamodel/types.js';
import type { Outcome } from '../../../metamodel/values.js';
import { DIALECTS, type Dialect } from '../stdlib/dialect.js';
import { findOverload } from '../stdlib/overloads.js';
import type { Expr, ExprOf, Iterator, Reflection, Variable } from './typed-tree.js';

export function buildLiteral(value: Outcome, type: Type): Expr {
  return { kind: 'literal', value, type };
}

export const NULL: Expr = buildLiteral(null, VOID);
export const TRUE: Expr = buildLiteral(true, BOOLEAN);

export function buildVariableRead(variable: Variable): Expr {
  return { kind: 'variable', variable, type: variable.type };
}

export function getCollectionType(expr: Expr): CollectionType {
  return expr.type.kind === 'collection' ? expr.type : createCollectionType('Collection', expr.type);
}

/** Converts `source` to `type`. The conversion of a negative Integer to UnlimitedNatural is invalid. */
export function buildConversion(source: Expr, type: Type): Expr {
  const isNaturalLiteral = source.kind === 'literal' && typeof source.value === 'number' && source.value >= 0;
  return narrowsToNatural(source.type, type) && !isNaturalLiteral
    ? buildCast(source, type)
    : buildUncheckedConversion(source, type);
}

function buildUncheckedConversion(source: Expr, type: Type): Expr {
  return isSameType(source.type, type) ? source : { kind: 'convert', source, type };
}

export function buildCast(source: Expr, type: Type): Expr {
  return { kind: 'cast', source, type };
}

export function buildTypeTest(source: Expr, target: Type, exact = false, resultForNull = false): Expr {
  return { kind: 'test', source, target, exact, resultForNull, type: BOOLEAN };
}

export function buildFeatureRead(source: Expr, feature: Feature, atPre = false): Expr {
  return { kind: 'feature', source, feature, atPre, type: getDeclaredType(feature) };
}

export function buildExtent(type: Class, atPre = false): Expr {
  return { kind: 'extent', of: type, atPre, type: createCollectionType('Set', type) };
}

export function buildReflection(query: Reflection, source: Expr, type: Type, atPre = false): Expr {
  return { kind: 'reflect', query, source, type, atPre };
}

export function buildLetNode(variable: Variable, value: Expr, body: Expr): Expr {
  return { kind: 'let', variable, value, body, type: body.type };
}

/**
 * Binds `value` to a temporary variable, so that it is evaluated once however often `buildBody` uses it. Variables and
 * literals need no binding.
 */
export function buildLet(value: Expr, buildBody: (value: Expr) => Expr): Expr {
  if (value.kind === 'variable' || value.kind === 'literal') return buildBody(value);
  const variable = { name: 'shared', type: value.type };
  return buildLetNode(variable, value, buildBody(buildVariableRead(variable)));
}

export function buildIf(condition: Expr, then: Expr, elseBranch: Expr): Expr {
  const type = joinTypes(then.type, elseBranch.type);
  return { kind: 'if', condition, then: buildConversion(then, type), else: buildConversion(elseBranch, type), type };
}

/**
 * Builds `if source = null then invalid else body endif`, where `buildBody` builds `body` and `source` is evaluated
 * only once.
 */
export function buildNullGuard(source: Expr, buildBody: (nonNullSource: Expr) => Expr): Expr {
  return buildLet(source, (value) =>
    buildIf(buildCall('=', value, NULL), buildLiteral(undefined, INVALID), buildBody(value)),
  );
}

export function buildLogic(operator: ExprOf<'logic'>['operator'], operands: readonly Expr[]): Expr {
  return { kind: 'logic', operator, operands, type: BOOLEAN };
}

export function buildTuple(parts: readonly { name: string; value: Expr }[]): Expr {
  const type = createTupleType(parts.map(({ name, value }) => ({ name, type: value.type })));
  const values = new Map(parts.map(({ name, value }) => [name, value]));
  return { kind: 'tuple', operands: type.parts.map(({ name }) => values.get(name)!), type };
}

/** Builds a standard library call, or returns `undefined` if no overload accepts `operands`. */
export function tryBuildCall(name: string, operands: readonly Expr[], dialect: Dialect): Expr | undefined {
  const types = operands.map(({ type }) => type);
  // Compare an Integer with a Real as two doubles. The overload of `=` for `OclAny` would give the same result more
  // slowly.
  const mixesNumbers = (name === '=' || name === '<>') && types.includes(INTEGER) && types.includes(REAL);
  const overload = findOverload(name, mixesNumbers ? [REAL, REAL] : types, dialect);
  if (!overload) return undefined;
  // Converting a negative Integer operand to UnlimitedNatural normally gives invalid. Omit that sign check for calls
  // such as `=`, `includes`, `excluding` and `max`, which cannot return the negative operand as an UnlimitedNatural.
  const onlyCompares =
    [BOOLEAN, INTEGER].some((type) => type === overload.type) || overload.preservesSourceType || name === 'max';
  const convert = onlyCompares ? buildUncheckedConversion : buildConversion;
  const converted = operands.map((operand, index) => convert(operand, overload.operandTypes[index]));
  const result: Expr = { kind: 'call', name, overload, operands: converted, type: overload.type };
  return overload.preservesSourceType ? buildConversion(result, types[0]) : result;
}

/** Builds a standard library call for which an overload is known to exist. */
export function buildCall(name: string, ...operands: Expr[]): Expr {
  return tryBuildCall(name, operands, DIALECTS.standard)!;
}

/** Whether `expr` calls `asSet`, `asBag`, `asSequence` or `asOrderedSet`. */
export function isKindConversion(expr: Expr): expr is ExprOf<'call'> {
  return expr.kind === 'call' && /^as(Set|Bag|Sequence|OrderedSet)$/.test(expr.name);
}

/**
 * Converts a Set to an OrderedSet and a Bag to a Sequence, which sorts the elements so that their order is
 * deterministic. An ordered collection or a single value is returned unchanged.
 */
export function ensureOrdered(expr: Expr): Expr {
  if (expr.type.kind !== 'collection' || isOrdered(expr.type.collection)) return expr;
  return buildCall(isUnique(expr.type.collection) ? 'asOrderedSet' : 'asSequence', expr);
}

function computeIterationType(iterator: Iterator, source: CollectionType, variable: Variable, body: Type): Type {
  const kind = source.collection;
  const collectedKind = kind === 'Collection' ? kind : isOrdered(kind) ? 'Sequence' : 'Bag';
  switch (iterator) {
    case 'select':
    case 'reject':
      return source;
    case 'collect':
      return createCollectionType(collectedKind, (body as CollectionType).element);
    case 'collectNested':
      return createCollectionType(collectedKind, body);
    case 'any':
      return source.element;
    case 'sortedBy':
      return createCollectionType(isUnique(kind) ? 'OrderedSet' : 'Sequence', source.element);
    case 'closure':
      return createCollectionType(isOrdered(kind) ? 'OrderedSet' : 'Set', variable.type);
    case 'iterate':
      return body;
    default:
      return BOOLEAN;
  }
}

export function buildIterationNode(
  iterator: Iterator,
  source: Expr,
  variable: Variable,
  body: Expr,
): ExprOf<'iteration'> {
  const type = computeIterationType(iterator, getCollectionType(source), variable, body.type);
  const dependsOnBodyOrder =
    (iterator === 'collect' || iterator === 'closure') && isOrdered((type as CollectionType).collection);
  return { kind: 'iteration', iterator, source, variable, body: dependsOnBodyOrder ? ensureOrdered(body) : body, type };
}

/** Builds an iteration over `source` with a fresh variable, which is passed to `buildBody`. */
export function buildIteration(iterator: Iterator, source: Expr, buildBody: (element: Expr) => Expr): Expr {
  const variable = { name: 'each', type: getCollectionType(source).element };
  return buildIterationNode(iterator, source, variable, buildBody(buildVariableRead(variable)));
}

/** Builds OCL's `collect`, which flattens the results of `body`. */
export function buildCollect(source: Expr, variable: Variable, body: Expr, dialect: Dialect): Expr {
  const element = body.type.kind === 'collection' ? body.type.element : body.type;
  const mayNest = dialect.flattenLevels > 1 && (element.kind === 'collection' || element.kind === 'any');
  if (mayNest) return buildCall('flatten', buildIterationNode('collectNested', source, variable, body));
  return buildIterationNode(body.type.kind === 'collection' ? 'collect' : 'collectNested', source, variable, body);
}

/** Builds an expression for the first element of `collection`, or null if it is empty. */
export function buildFirstOrNull(collection: Expr): Expr {
  return buildLet(ensureOrdered(collection), (items) =>
    buildIf(buildCall('isEmpty', items), NULL, buildCall('first', items)),
  );
}

export function buildMapEntry(key: Expr, value: Expr): Expr {
  return buildTuple([
    { name: 'key', value: key },
    { name: 'value', value },
  ]);
}

export function buildMap(source: Expr): Expr {
  const [key, value] = (getCollectionType(source).element as TupleType).parts;
  return { kind: 'map', source, type: createMapType(key.type, value.type) };
}
