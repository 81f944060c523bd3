// Value equality for the instances of UML data types. They are stored as objects, but two are equal if their classes
// and attribute values are equal. So each operation that compares them is desugared to compare tuples of those values.
import { isSameType } from '../../../metamodel/conformance.js';
import type { Class, Type } from '../../../metamodel/elements.js';
import { INTEGER, isUnique } from '../../../metamodel/types.js';
import {
  buildCall,
  buildCast,
  buildConversion,
  buildFeatureRead,
  buildIf,
  buildIteration,
  buildLet,
  buildLiteral,
  buildTuple,
  buildTypeTest,
  getCollectionType,
  NULL,
} from './builders.js';
import type { Expr, ExprOf } from './typed-tree.js';

/**
 * The operations that only compare values for equality and return a Boolean or an Integer. They give the same result if
 * each data type instance is replaced by a tuple of its class and attribute values.
 */
const COMPARISONS = /^(=|<>|(in|ex)cludes(All)?|count|indexOf)$/;
const REMOVALS = /^(-|excluding(All)?|intersection|symmetricDifference)$/;
/** The operations that drop duplicates if their result is a Set or an OrderedSet. */
const ADDITIONS = /^(as(Ordered)?Set|(including|append|prepend)(All)?|insertAt|union)$/;

/**
 * Whether values of `type` are or contain instances of UML data types, which are compared by their attribute values.
 * The data types in `enclosingTypes` are ignored.
 */
function containsDataValues(type: Type, enclosingTypes: readonly Class[] = []): boolean {
  if (type.kind === 'collection') return containsDataValues(type.element, enclosingTypes);
  if (type.kind === 'tuple') return type.parts.some((part) => containsDataValues(part.type, enclosingTypes));
  return type.kind === 'class' && !!type.valueAttributeNames && !enclosingTypes.includes(type);
}

/**
 * Builds a key for comparing `value`: `value` with each instance of a UML data type replaced by a tuple of its class
 * and attribute values. Instances of `enclosingTypes`, the data types already being expanded, are left as they are, so
 * that the key of a recursive data type is finite.
 */
export function buildValueKey(value: Expr, enclosingTypes: readonly Class[] = []): Expr {
  const { type } = value;
  if (!containsDataValues(type, enclosingTypes)) return value;
  const buildKey = (source: Expr): Expr => {
    if (type.kind === 'class') return buildInstanceKey(source, type, [...enclosingTypes, type]);
    if (type.kind !== 'tuple') return mapElements(source, (element) => buildValueKey(element, enclosingTypes));
    return buildTuple(
      type.parts.map(({ name, type }, index) => ({
        name,
        value: buildValueKey({ kind: 'part', source, index, type }, enclosingTypes),
      })),
    );
  };
  return mapUnlessNull(value, buildKey);
}

/**
 * Builds the tuple by which `instance` of the UML data type `type` is compared: its class id, and one part for each
 * attribute of `type` and its subclasses. The part is null for an attribute that `instance` lacks.
 */
function buildInstanceKey(instance: Expr, type: Class, enclosingTypes: readonly Class[]): Expr {
  const classId = type.descendants
    .filter((subclass) => subclass !== type)
    .reduce(
      (other, subclass) => buildIf(buildTypeTest(instance, subclass, true), buildLiteral(subclass.id, INTEGER), other),
      buildLiteral(type.id, INTEGER),
    );
  const parts = [...new Set(type.descendants.flatMap(({ allFeatures }) => allFeatures))]
    .filter(({ owner, name, derived, isStatic }) => owner.valueAttributeNames?.includes(name) && !derived && !isStatic)
    .map((feature) => {
      const readKey = (source: Expr): Expr => buildValueKey(buildFeatureRead(source, feature), enclosingTypes);
      const value = type.ancestors.has(feature.owner)
        ? readKey(instance)
        : buildIf(buildTypeTest(instance, feature.owner), readKey(buildCast(instance, feature.owner)), NULL);
      return { name: `feature${feature.id}`, value };
    });
  return buildTuple([{ name: 'class', value: classId }, ...parts]);
}

function mapUnlessNull(value: Expr, buildResult: (value: Expr) => Expr): Expr {
  return buildLet(value, (shared) => buildIf(buildCall('=', shared, NULL), NULL, buildResult(shared)));
}

/** Builds an expression that maps each element of `collection` with `buildElement`, and keeps the collection kind. */
function mapElements(collection: Expr, buildElement: (element: Expr) => Expr): Expr {
  const kind = getCollectionType(collection).collection;
  const results = buildIteration('collectNested', collection, buildElement);
  return kind === 'Collection' ? results : buildCall(`as${kind}`, results);
}

/**
 * Builds an expression for the first element of the Sequence `candidates` that equals `value`, where instances of UML
 * data types are compared by their attribute values.
 */
function buildRepresentative(value: Expr, candidates: Expr): Expr {
  return buildLet(buildValueKey(value), (key) =>
    buildIteration('any', candidates, (candidate) => buildCall('=', buildValueKey(candidate), key)),
  );
}

/**
 * If `collection` is a Set or OrderedSet of instances of UML data types, builds an expression that drops each element
 * whose attribute values equal those of an earlier one.
 */
export function removeEqualValues(collection: Expr): Expr {
  const { type } = collection;
  if (type.kind !== 'collection' || !isUnique(type.collection) || !containsDataValues(type)) return collection;
  return buildLet(collection, (shared) =>
    buildLet(buildCall('asSequence', shared), (candidates) =>
      mapElements(shared, (element) => buildRepresentative(element, candidates)),
    ),
  );
}

/**
 * Rewrites `call`, such as a `union`, on instances of the UML data type `elementType`. Instances with equal attribute
 * values in its operands are first replaced by the same object, so that `call` can compare them by identity.
 */
function buildCallOnRepresentatives(
  call: ExprOf<'call'>,
  elementType: Type,
  boundOperands: readonly Expr[] = [],
): Expr {
  if (boundOperands.length < call.operands.length)
    return buildLet(call.operands[boundOperands.length], (operand) =>
      buildCallOnRepresentatives(call, elementType, [...boundOperands, operand]),
    );
  const isElement = ({ type }: Expr): boolean => isSameType(type, elementType);
  const isCollection = ({ type }: Expr): boolean => type.kind === 'collection' && isSameType(type.element, elementType);
  const elements = boundOperands.reduce(
    (list, operand) =>
      isElement(operand)
        ? buildCall('including', list, operand)
        : isCollection(operand)
          ? buildCall('includingAll', list, buildCall('asSequence', operand))
          : list,
    { kind: 'collection', parts: [], type: { kind: 'collection', collection: 'Sequence', element: elementType } },
  );
  return buildLet(elements, (candidates) => {
    const replaceValue = (value: Expr): Expr => buildRepresentative(value, candidates);
    const replaceValues = (operand: Expr): Expr =>
      isElement(operand) ? replaceValue(operand) : isCollection(operand) ? mapElements(operand, replaceValue) : operand;
    return { ...call, operands: boundOperands.map((operand) => buildConversion(replaceValues(operand), operand.type)) };
  });
}

/** Rewrites the standard library call `expr` so that it compares the instances of data types by value. */
export function applyValueEquality(expr: Expr): Expr {
  if (expr.kind === 'convert') return { ...expr, source: applyValueEquality(expr.source) };
  if (expr.kind !== 'call') return expr;
  const { name, operands, type } = expr;
  if (name === 'flatten') return removeEqualValues(expr);
  if (!containsDataValues(operands[0].type)) return expr;
  if (COMPARISONS.test(name)) {
    const isNullTest = /^(=|<>)$/.test(name) && operands.some(isNullLiteral);
    return isNullTest ? expr : buildCall(name, ...operands.map((operand) => buildValueKey(operand)));
  }
  if (type.kind !== 'collection') return expr;
  const comparesElements = REMOVALS.test(name) || (ADDITIONS.test(name) && isUnique(type.collection));
  return comparesElements ? buildCallOnRepresentatives(expr, type.element) : expr;
}

function isNullLiteral(expr: Expr): boolean {
  return expr.kind === 'convert' ? isNullLiteral(expr.source) : expr.kind === 'literal' && expr.value === null;
}
