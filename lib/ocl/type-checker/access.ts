// Type-checks navigation and calls with `.` and `->`, and bare names, which may be variables, types or members of
// `self`.
import { conforms, findPresumedClass } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { formatType, TYPE } from '../../../metamodel/types.js';
import type { Access, Name } from '../syntax/syntax-tree.js';
import { buildCall, buildCollect, buildIf, buildLet, buildLiteral, buildVariableRead, NULL } from './builders.js';
import { checkCall, hasOperation, listOperationNames } from './calls.js';
import { checkEntryOrKeyIteration, tryConvertEMap } from './emaps.js';
import { checkExpression } from './expressions.js';
import { checkIteration, findIterator } from './iterations.js';
import { castToMemberOwner } from './presumed-classes.js';
import { findImplicitOpposite, findProperty, listPropertyNames } from './properties.js';
import { checkAllInstances } from './reflection.js';
import type { Scope } from './scope.js';
import { reserveSuggestion } from './suggestion-limit.js';
import { findType, formatPath, getPathSpan, listTypeNames, resolveTypeName } from './type-names.js';
import type { Expr } from './typed-tree.js';
import { checkConstructorCall, checkStateTest } from './use-extensions.js';

/** Members of Eclipse's standard library that oclkit lacks, listed so that they are not reported as misspellings. */
const UNSUPPORTED_OBJECT_MEMBERS: readonly [names: RegExp, advice: string][] = [
  [/^eInvoke$/, 'Call the operation itself.'],
  [/^eIsProxy$/, 'Validation reports each unresolved reference.'],
  [/^oclTypes$/, 'An object has one type: use oclType().'],
  [/^ocl(AsModelType|IsModelKindOf|ModelTypes?)$/, 'Use oclAsType, oclIsKindOf or oclType.'],
];

const UNSUPPORTED_TYPE_MEMBERS: typeof UNSUPPORTED_OBJECT_MEMBERS = [
  [/^(ownedLiterals|allLiterals)$/, 'Use allInstances().'],
  [
    /^(own(ed|ing)[A-Z]\w+|superClasses|is(Abstract|Interface))$/,
    'Ask eClass() instead of oclType(), as in eClass().eAllStructuralFeatures.',
  ],
];

export function assertSupportedMember(source: Type, name: Name, scope: Scope): void {
  const [, advice] =
    (source === TYPE ? UNSUPPORTED_TYPE_MEMBERS : UNSUPPORTED_OBJECT_MEMBERS).find(([names]) =>
      names.test(name.text),
    ) ?? [];
  if (advice) scope.throwError(name, `Eclipse's '${name.text}' is not supported. ${advice}`);
}

export function checkAccess(access: Access, scope: Scope): Expr {
  const name = access.path.at(-1)!;
  if (access.atPre && !scope.context.allowsPre) {
    scope.throwError(name, '@pre needs a pre-state: use it in a postcondition, or in a query over two states.');
  }
  if (!access.source) return access.arguments ? checkImplicitCall(access, scope) : checkName(access, scope);
  if (name.text === 'allInstances' && access.operator !== '?.') return checkAllInstances(access.source, access, scope);
  const source = checkExpression(access.source, scope);
  const owner = source.kind === 'literal' && source.type === TYPE ? (source.value as Type) : undefined;
  if (owner && (scope.context.members.hasStaticRoutine(owner, name.text) || isCallOnClass(owner, access, scope)))
    return checkMember(buildLiteral(null, owner), access, scope);
  const isSafe = access.operator!.startsWith('?');
  const checkStep = access.operator!.endsWith('>') ? checkArrowAccess : checkDotAccess;
  if (!isSafe) return checkStep(source, access, scope);
  return buildLet(source, (shared) => {
    const nonNullSource = shared.type.kind === 'collection' ? buildCall('excluding', shared, NULL) : shared;
    return buildIf(buildCall('=', shared, NULL), NULL, checkStep(nonNullSource, access, scope));
  });
}

/**
 * Whether `access` calls an operation on the class `owner` itself, as in `Class::operation()`. Ecore has no static
 * operations, so any operation may be called that way.
 */
function isCallOnClass(owner: Type, access: Access, scope: Scope): boolean {
  const { text } = access.path.at(-1)!;
  const isOperation = !!access.arguments && scope.context.members.findRoutines(owner, text, 'operation').length > 0;
  return owner.kind === 'class' && isOperation && !hasOperation(TYPE, text, scope);
}

/**
 * Converts `source` from a list of EMap entries to an OCL Map if `access` calls an operation that only Map has, or
 * declares a key and a value variable, as in `forAll(k with v | ...)`.
 */
function adaptEMapSource(source: Expr, access: Access, scope: Scope): Expr {
  const map = tryConvertEMap(source, scope);
  if (!map) return source;
  const { text } = access.path.at(-1)!;
  const isMapOnlyOperation = hasOperation(map.type, text, scope) && !hasOperation(source.type, text, scope);
  return isMapOnlyOperation || access.arguments?.iterators.some(({ coIterator }) => coIterator) ? map : source;
}

function checkArrowAccess(value: Expr, access: Access, scope: Scope): Expr {
  const isMany = value.type.kind === 'collection' || value.type.kind === 'map';
  const source = isMany ? adaptEMapSource(value, access, scope) : buildCall('oclAsSet', value);
  const iterator = access.arguments && findIterator(access.path.at(-1)!.text);
  if (!iterator) return checkMember(source, access, scope, value.type);
  return checkEntryOrKeyIteration(source, scope, (elements) => checkIteration(iterator, elements, access, scope));
}

// In USE, `collection.isDefined()` and `isUndefined()` test the collection itself, with no implicit `collect`.
const NON_COLLECTING_OPERATIONS = ['isDefined', 'isUndefined'];

function checkDotAccess(source: Expr, access: Access, scope: Scope): Expr {
  if (source.type.kind !== 'collection' || NON_COLLECTING_OPERATIONS.includes(access.path.at(-1)!.text)) {
    return checkMember(source, access, scope);
  }
  const element = { name: 'each', type: source.type.element };
  return buildCollect(
    source,
    element,
    checkDotAccess(buildVariableRead(element), access, scope),
    scope.context.dialect,
  );
}

/** Eclipse also accepts these operations as properties, without parentheses. */
const PROPERTY_LIKE_OPERATIONS = ['oclContainer', 'oclContents'];

function checkMember(value: Expr, access: Access, scope: Scope, originalType: Type = value.type): Expr {
  const name = access.path.at(-1)!;
  const source = castToMemberOwner(value, name.text, scope);
  if (access.arguments) {
    const call = checkCall(source, access, scope) ?? checkStateTest(source, access, scope);
    return call ?? throwUnknownMember(originalType, source.type, access, scope);
  }
  const property = findProperty(source, access, scope) ?? findImplicitOpposite(source, access, scope);
  if (property) return property;
  const { optionalParentheses } = scope.context.dialect;
  const mayBeCall = optionalParentheses || PROPERTY_LIKE_OPERATIONS.includes(name.text) || source.type === TYPE;
  return (
    (mayBeCall && checkCall(source, access, scope)) || throwUnknownMember(originalType, source.type, access, scope)
  );
}

function throwUnknownMember(originalType: Type, sourceType: Type, access: Access, scope: Scope): never {
  const type = findPresumedClass(sourceType) ?? sourceType;
  const name = access.path.at(-1)!;
  assertSupportedMember(type, name, scope);
  const memberKind = access.arguments || type.kind === 'collection' ? 'operation' : 'property';
  const message = `${formatType(type)} has no ${memberKind} '${name.text}'.`;
  if (!reserveSuggestion(scope.context.text.getLocation(name.start))) scope.throwError(name, message);
  const [properties, operations] = [listPropertyNames(type, scope), listOperationNames(type, scope)];
  let hint = formatSuggestion(name.text, memberKind === 'operation' ? operations : properties);
  if (access.arguments && properties.includes(name.text)) hint = ' It is a property: remove the parentheses.';
  else if (!access.arguments && operations.includes(name.text)) hint = ` It is an operation: write ${name.text}().`;
  else if (originalType !== sourceType && hasOperation(originalType, name.text, scope))
    hint = ' Write a dot instead of the arrow.';
  else if (
    type.kind !== 'collection' &&
    hasOperation(buildCall('oclAsSet', buildLiteral(null, type)).type, name.text, scope)
  ) {
    hint = ` Operations of collections take an arrow: ->${name.text}(...).`;
  } else if (type.kind === 'collection' && ['Set', 'Bag', 'Collection'].includes(type.collection)) {
    const sequence = { ...type, collection: 'Sequence' as const };
    if (hasOperation(sequence, name.text, scope))
      hint = ' It has no order: use ->sortedBy(...) or ->asSequence() first.';
  } else if (type.kind === 'class') {
    const hasMember = (subtype: Type): boolean =>
      listPropertyNames(subtype, scope).includes(name.text) || hasOperation(subtype, name.text, scope);
    const subclass = type.descendants.find(hasMember);
    if (subclass) hint = ` Its subclass ${subclass.name} has: add .oclAsType(${subclass.name}).`;
  }
  return scope.throwError(name, message + hint);
}

function listImplicitSources(access: Access, scope: Scope): Expr[] {
  const { text } = access.path.at(-1)!;
  return scope.getImplicitSources().map((variable) => castToMemberOwner(buildVariableRead(variable), text, scope));
}

/**
 * Applies `find` to each object whose members can be named without a source, from the innermost implicit iterator
 * variable to `self`. Returns the first result that is not `undefined`.
 */
function searchImplicitSources(
  access: Access,
  scope: Scope,
  find: (source: Expr) => Expr | undefined,
): Expr | undefined {
  for (const source of listImplicitSources(access, scope)) {
    const found = find(source);
    if (found) return found;
  }
  return undefined;
}

function checkImplicitCall(access: Access, scope: Scope): Expr {
  const constructorCall = checkConstructorCall(access, scope);
  if (constructorCall) return constructorCall;
  const name = access.path.at(-1)!;
  if (access.path.length > 1) {
    const path = access.path.slice(0, -1);
    if (name.text === 'allInstances')
      return checkAllInstances({ ...access, path, arguments: undefined }, access, scope);
    const owner = resolveTypeName(path, scope);
    const hasInstance = scope.getImplicitSources().some(({ type }) => conforms(type, owner));
    if (
      scope.context.members.hasStaticRoutine(owner, name.text) ||
      (!hasInstance && isCallOnClass(owner, access, scope))
    )
      return checkMember(buildLiteral(null, owner), access, scope);
  }
  const sources = listImplicitSources(access, scope);
  const source = sources.find(({ type }) => hasOperation(type, name.text, scope)) ?? sources[0];
  if (!source) scope.throwError(name, `There is no 'self' here to call '${name.text}' on.`);
  const iterator = source.type.kind === 'collection' && findIterator(name.text);
  return iterator ? checkIteration(iterator, source, access, scope) : checkMember(source, access, scope);
}

function checkName(access: Access, scope: Scope): Expr {
  const { path } = access;
  const name = path.at(-1)!;
  const variable = path.length === 1 && !access.brackets ? scope.findVariable(name.text) : undefined;
  if (variable && access.atPre)
    scope.reportMismatch(name, `@pre belongs on a property, but '${name.text}' is a variable.`);
  if (variable) return buildVariableRead(variable);
  if (path.length > 1) return checkQualifiedName(access, scope);
  const property = searchImplicitSources(access, scope, (source) => findProperty(source, access, scope));
  if (property) return property;
  const type = access.brackets ? undefined : findType(path, scope);
  if (type) return buildLiteral(type, TYPE);
  const { globals, dialect } = scope.context;
  const mayBeCall = dialect.optionalParentheses || PROPERTY_LIKE_OPERATIONS.includes(name.text);
  return (
    searchImplicitSources(access, scope, (source) => findImplicitOpposite(source, access, scope)) ??
    globals?.(name.text) ??
    (mayBeCall ? searchImplicitSources(access, scope, (source) => checkCall(source, access, scope)) : undefined) ??
    throwUnknownName(access, scope)
  );
}

function checkQualifiedName(access: Access, scope: Scope): Expr {
  const { path } = access;
  const name = path.at(-1)!;
  const owner = findType(path.slice(0, -1), scope);
  if (owner?.kind === 'enumeration') {
    // Also try the name without a leading underscore: OCL 2.0 writes a name that is a keyword, such as `in`, as `_in`.
    const [found] = [name.text, name.text.replace(/^_/, '')].flatMap((text) =>
      owner.literals.filter((candidate) => candidate.name === text),
    );
    if (found) return buildLiteral(found, owner);
    const literalNames = owner.literals.map((candidate) => candidate.name);
    const hint =
      formatSuggestion(name.text, literalNames) || ` It has ${literalNames.slice(0, 10).join(', ') || 'none'}.`;
    scope.throwError(name, `${owner.name} has no literal '${name.text}'.${hint}`);
  }
  if (!owner || findType(path, scope)) return buildLiteral(resolveTypeName(path, scope), TYPE);
  if (scope.context.members.hasStaticRoutine(owner, name.text))
    return checkMember(buildLiteral(null, owner), access, scope);
  return (
    searchImplicitSources(access, scope, (source) => findProperty(source, access, scope)) ??
    scope.throwError(getPathSpan(path), `There is no type, literal or property '${formatPath(path)}' here.`)
  );
}

function throwUnknownName(access: Access, scope: Scope): never {
  const [name] = access.path;
  const sources = scope.getImplicitSources();
  const owners = [...new Set(sources.map(({ type }) => formatType(type)))].join(' or ');
  const message = `'${name.text}' is not a variable${owners && `, a property of ${owners}`} or a type.`;
  if (!reserveSuggestion(scope.context.text.getLocation(name.start))) scope.throwError(name, message);
  const properties = sources.flatMap(({ type }) => listPropertyNames(type, scope));
  const isOperation = sources.some(({ type }) => hasOperation(type, name.text, scope));
  const hint = isOperation
    ? ` It is an operation: write ${name.text}().`
    : formatSuggestion(name.text, [...listTypeNames(scope), ...properties, ...scope.getVariables().keys()]);
  return scope.throwError(name, message + hint);
}
