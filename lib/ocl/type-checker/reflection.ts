// Type-checks the operations that take a type argument or inspect the model, such as `oclIsKindOf`, `allInstances` and
// `oclContainer`.
import { conforms, isUndefinedType, OCL_ELEMENT } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import * as types from '../../../metamodel/types.js';
import { createCollectionType, formatType } from '../../../metamodel/types.js';
import { REFLECTIVE_OPERATIONS } from '../stdlib/any-operations.js';
import { getEntryName } from '../stdlib/entry.js';
import { isApplicable } from '../stdlib/overloads.js';
import type { Access, Syntax } from '../syntax/syntax-tree.js';
import { findLinks, findLinkTest } from './association-extents.js';
import {
  buildCall,
  buildCast,
  buildConversion,
  buildExtent,
  buildIf,
  buildIteration,
  buildLet,
  buildLiteral,
  buildReflection,
  buildTypeTest,
  getCollectionType,
  NULL,
  tryBuildCall,
} from './builders.js';
import { refineDeclaredType } from './coercion.js';
import { buildContainer, buildContents, EcoreReflection } from './eobject-operations.js';
import { checkAssignment, checkExpression } from './expressions.js';
import type { Scope } from './scope.js';
import { findType, resolveTypeName } from './type-names.js';
import type { Expr } from './typed-tree.js';

const REFLECTIVE_ENTRIES = new Map(REFLECTIVE_OPERATIONS.map((entry) => [getEntryName(entry), entry]));

export function isReflection(source: Type, name: string): boolean {
  return REFLECTIVE_ENTRIES.has(name) && isApplicable(REFLECTIVE_ENTRIES.get(name)!, source);
}

/**
 * Type-checks an expression whose value must be a type, such as the argument of `oclAsType`. A name there is resolved
 * as a type even if a property has the same name.
 */
function checkTypeExpression(syntax: Syntax, scope: Scope): Expr {
  if (syntax.kind === 'access' && !syntax.source && !syntax.arguments) {
    const variable = scope.findVariable(syntax.path[0].text);
    if (variable?.type !== types.TYPE || findType(syntax.path, scope)) {
      return buildLiteral(resolveTypeName(syntax.path, scope), types.TYPE);
    }
  }
  const expr = checkExpression(syntax, scope);
  return expr.type === types.TYPE
    ? expr
    : scope.throwError(syntax, `Expected a type, but this is ${formatType(expr.type)}.`);
}

/**
 * Returns the most general type that the expression `type` can evaluate to: `Book` for the type name `Book`, and the
 * static type of `x` for `x.oclType()`.
 */
function getTypeBound(type: Expr): Type {
  if (type.kind === 'literal') return type.value as Type;
  return type.kind === 'reflect' ? type.source.type : types.ANY;
}

/**
 * Builds `source.oclType()`. Collections, tuples and maps carry no element types at run time, so their static type is
 * used.
 */
function buildOclType(source: Expr): Expr {
  if (!['collection', 'tuple', 'map'].includes(source.type.kind)) return buildReflection('type', source, types.TYPE);
  return buildIf(
    buildCall('=', source, NULL),
    buildLiteral(types.VOID, types.TYPE),
    buildLiteral(source.type, types.TYPE),
  );
}

function buildDynamicTypeTest(source: Expr, type: Expr, exact: boolean, resultForNull: boolean): Expr {
  if (type.kind === 'literal') return buildTypeTest(source, type.value as Type, exact, resultForNull);
  return buildCall(exact ? '=' : 'conformsTo', buildOclType(source), type);
}

export function checkAllInstances(source: Syntax, access: Access, scope: Scope): Expr {
  const name = access.path.at(-1)!;
  if (access.arguments?.values.length) scope.throwError(name, "'allInstances' takes no arguments.");
  if (!access.arguments && !scope.context.dialect.optionalParentheses) scope.throwError(name, 'Write allInstances().');
  const links = findLinks(source, access.atPre, scope);
  if (links) return links;
  const type = checkTypeExpression(source, scope);
  const bound = getTypeBound(type);
  if (bound.kind === 'class') {
    const instances = buildExtent(bound, access.atPre);
    if (type.kind === 'literal') return instances;
    return buildLet(type, (shared) =>
      buildIteration('select', instances, (object) => buildDynamicTypeTest(object, shared, false, false)),
    );
  }
  const valuesByFiniteType = new Map<Type, readonly (boolean | null)[]>([
    [types.BOOLEAN, [false, true]],
    [types.VOID, [null]],
  ]);
  const values = bound.kind === 'enumeration' ? bound.literals : valuesByFiniteType.get(bound);
  if (!values) scope.throwError(name, `The values of ${formatType(bound)} cannot be listed.`);
  const parts = values.map((value) => ({ first: buildLiteral(value, bound) }));
  return { kind: 'collection', parts, type: createCollectionType('Set', bound) };
}

function assertCastIsPossible(source: Type, target: Type, syntax: Syntax, scope: Scope): void {
  if (source.kind !== 'class' || target.kind !== 'class' || source.descendants.length === 0) return;
  if (source.descendants.some(({ ancestors }) => ancestors.has(target))) return;
  scope.throwError(syntax, `No ${source.name} can be a ${target.name}.`);
}

function buildTypeOperation(source: Expr, name: string, type: Expr): Expr {
  const exact = name === 'oclIsTypeOf' || name === 'selectByType';
  if (name === 'oclAsType') return buildCast(source, refineDeclaredType(getTypeBound(type), source.type));
  // As in Eclipse and USE, `null.oclIsKindOf(T)` is true for every `T`, and `null.oclIsTypeOf(T)` only for OclVoid.
  if (name.startsWith('oclIs'))
    return buildDynamicTypeTest(source, type, exact, !exact || getTypeBound(type) === types.VOID);
  const { collection, element } = getCollectionType(source);
  const selected = buildIteration('select', source, (item) => buildDynamicTypeTest(item, type, exact, false));
  return buildConversion(selected, createCollectionType(collection, refineDeclaredType(getTypeBound(type), element)));
}

/**
 * Type-checks a call of one of `REFLECTIVE_OPERATIONS`, such as `oclIsKindOf` or `eContainer`. Returns `undefined` if
 * `access` names any other operation.
 */
export function checkReflection(source: Expr, access: Access, scope: Scope): Expr | undefined {
  const name = access.path.at(-1)!;
  if (!isReflection(source.type, name.text)) return undefined;
  const args = access.arguments?.values ?? [];
  const takesType = REFLECTIVE_ENTRIES.get(name.text)!.signature.includes('(type)');
  const takesFeature = REFLECTIVE_ENTRIES.get(name.text)!.signature.includes('(feature');
  if (args.length !== Number(takesType || takesFeature))
    scope.throwError(
      name,
      `'${name.text}' takes ${takesType ? 'one type' : takesFeature ? 'one feature' : 'no arguments'}.`,
    );
  const linkTest =
    /^oclIs(Kind|Type)Of$/.test(name.text) && findLinkTest(source, args[0], name.text === 'oclIsTypeOf', scope);
  if (linkTest) return linkTest;
  if (takesType) {
    const type = checkTypeExpression(args[0], scope);
    // In USE, `oclIsTypeOf` on a collection also compares the static element type, so a `Set(Integer)` is not of the
    // type `Set(Real)`.
    const [isUse, target] = [scope.context.dialect.name === 'use', getTypeBound(type)];
    if (isUse && name.text === 'oclIsTypeOf' && source.type.kind === 'collection' && target.kind === 'collection') {
      if (!conforms(target.element, source.type.element)) return buildLiteral(false, types.BOOLEAN);
    }
    if (isUse && name.text === 'oclAsType') assertCastIsPossible(source.type, target, args[0], scope);
    return buildTypeOperation(source, name.text, type);
  }
  const object = isUndefinedType(source.type) ? buildConversion(source, OCL_ELEMENT) : source;
  const buildChildren = (parent: Expr): Expr => buildContents(parent, access.atPre, scope.context);
  const createEcoreReflection = (): EcoreReflection => {
    const eClass = scope.context.namespace.metamodel
      .findClassifiers('EClass')
      .find((classifier) => classifier.package?.builtIn);
    if (eClass?.kind === 'class') return new EcoreReflection(eClass, access.atPre, scope.context);
    return scope.throwError(name, `Only Ecore has ${name.text}().${name.text === 'eClass' ? ' Use oclType().' : ''}`);
  };
  switch (name.text) {
    case 'oclType':
      return buildOclType(source);
    case 'toString':
      return (
        (isUndefinedType(source.type) ? undefined : tryBuildCall('toString', [source], scope.context.dialect)) ??
        buildReflection('text', buildConversion(source, types.ANY), types.STRING)
      );
    case 'oclIsNew':
      if (!scope.context.allowsPre) scope.throwError(name, 'oclIsNew() needs a pre-state, as in a postcondition.');
      return buildReflection('isNew', object, types.BOOLEAN);
    case 'oclContainer':
    case 'eContainer':
      return buildContainer(object, access.atPre, scope.context);
    case 'oclContents':
      return buildCall('asSet', buildChildren(object));
    case 'eContents':
      return buildChildren(object);
    case 'eAllContents':
      return buildIteration('closure', buildChildren(object), buildChildren);
    case 'eClass':
      return createEcoreReflection().buildEClass(object);
    case 'eContainingFeature':
    case 'eContainmentFeature':
      return createEcoreReflection().buildContainmentFeature(object);
    case 'eResource':
      return buildReflection('resource', object, types.STRING, access.atPre);
    case 'eGet':
    case 'eIsSet': {
      const reflection = createEcoreReflection();
      const argument = checkExpression(args[0], scope);
      const feature = checkAssignment(argument, reflection.getFeatureClass(), 'The argument', args[0], scope);
      return name.text === 'eGet' ? reflection.buildGet(object, feature) : reflection.buildIsSet(object, feature);
    }
    case 'eCrossReferences':
      return createEcoreReflection().buildCrossReferences(object);
    default:
      return undefined;
  }
}
