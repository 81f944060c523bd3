import { Decimal } from 'decimal.js';
import { joinTypes } from '../../../metamodel/conformance.js';
import type { Enumeration, MapType, Type } from '../../../metamodel/elements.js';
import { createValueParser } from '../../../metamodel/identity/lexical-values.js';
import { formatSuggestion, quoteTruncated } from '../../../metamodel/support/text-formatting.js';
import * as types from '../../../metamodel/types.js';
import type { Name, Syntax, SyntaxOf } from '../syntax/syntax-tree.js';
import {
  buildConversion,
  buildLiteral,
  buildMap,
  buildMapEntry,
  buildTuple,
  buildVariableRead,
  NULL,
} from './builders.js';
import { refineDeclaredType } from './coercion.js';
import { checkAssignment, checkExpression, describeValue } from './expressions.js';
import type { Scope } from './scope.js';
import { checkShadowExpression } from './shadow-objects.js';
import { assertUniqueNames, formatPath, getPathSpan, resolveType, resolveTypeName } from './type-names.js';
import type { Expr } from './typed-tree.js';
import { removeEqualValues } from './value-equality.js';

type Literal = Exclude<Syntax, { kind: 'access' | 'unary' | 'binary' | 'if' | 'let' | 'temporal' }>;

export function checkLiteral(syntax: Literal, scope: Scope): Expr {
  switch (syntax.kind) {
    case 'integer':
      return buildLiteral(syntax.value, types.INTEGER);
    case 'real':
      return buildRealLiteral(syntax.text);
    case 'string':
      return buildLiteral(syntax.value, types.STRING);
    case 'keyword':
      return checkKeyword(syntax, scope);
    case 'dataValue':
      return checkDataValue(syntax, scope);
    case 'shadow':
      return checkShadowExpression(syntax, scope);
    case 'typedNull':
      return buildConversion(NULL, resolveType(syntax.type, scope));
    case 'type':
      return buildLiteral(resolveType(syntax.type, scope), types.TYPE);
    case 'enumLiteral':
      return checkUnqualifiedEnumLiteral(syntax.name, scope);
    case 'collection':
      return removeEqualValues(checkCollection(syntax, scope));
    case 'tuple':
      return checkTuple(syntax, scope);
    case 'map':
      return checkMap(syntax, scope);
  }
}

/** Builds a Real literal. Its value is a `Decimal` of decimal.js if a double would lose digits of `text`. */
function buildRealLiteral(text: string): Expr {
  const isExactDouble = (text.length <= 15 && !/e/i.test(text)) || new Decimal(text).eq(Number(text));
  return isExactDouble ? buildLiteral(Number(text), types.REAL) : buildLiteral(new Decimal(text), types.EXACT_REAL);
}

function checkKeyword(syntax: SyntaxOf<'keyword'>, scope: Scope): Expr {
  switch (syntax.word) {
    case 'self': {
      const self = scope.findVariable('self');
      return self
        ? buildVariableRead(self)
        : scope.throwError(syntax, "There is no 'self' here. Specify a context object.");
    }
    case 'null':
      return NULL;
    case 'invalid':
      if (scope.context.dialect.failureValue === 'null')
        scope.throwError(syntax, "USE has no 'invalid'. Write Undefined.");
      return buildLiteral(undefined, types.INVALID);
    case '*':
      return buildLiteral(Infinity, types.UNLIMITED_NATURAL);
    default:
      return buildLiteral(syntax.word === 'true', types.BOOLEAN);
  }
}

/** Checks a literal such as `EDate{'2000-01-24'}`. Its text is parsed like an XMI attribute value. */
function checkDataValue({ path, text }: SyntaxOf<'dataValue'>, scope: Scope): Expr {
  const type = resolveTypeName(path, scope);
  if (type.kind !== 'datatype')
    scope.throwError(getPathSpan(path), `Only a data type has values that are written as text.`);
  const [declared = type] = scope.context.namespace.findClassifiers(path.map((name) => name.text));
  const value = createValueParser(declared)(text.value);
  if (value === undefined)
    scope.throwError(text, `${quoteTruncated(text.value)} is not a value of ${formatPath(path)}.`);
  return buildLiteral(value, type);
}

function checkUnqualifiedEnumLiteral(name: Name, scope: Scope): Expr {
  const enumLiterals = scope.context.namespace.metamodel.packages
    .flatMap(({ classifiers }) => classifiers)
    .filter((classifier): classifier is Enumeration => classifier.kind === 'enumeration')
    .flatMap(({ literals }) => literals);
  const found = enumLiterals.filter((candidate) => candidate.name === name.text);
  if (found.length === 1) return buildLiteral(found[0], found[0].enumeration);
  if (found.length > 1) {
    const choices = found.map((candidate) => `${candidate.enumeration.name}::${candidate.name}`);
    scope.throwError(name, `'#${name.text}' is ambiguous. Write ${choices.join(' or ')}.`);
  }
  const literalNames = enumLiterals.map((candidate) => candidate.name);
  return scope.throwError(
    name,
    `No enumeration has a literal '${name.text}'.${formatSuggestion(name.text, literalNames)}`,
  );
}

function computeCommonType(values: readonly Expr[], declared?: Type): Type {
  const common = values.reduce<Type>((type, value) => joinTypes(type, value.type), types.VOID);
  return declared ? refineDeclaredType(declared, common) : common;
}

function checkCollection(syntax: SyntaxOf<'collection'>, scope: Scope): Expr {
  if (syntax.collection === 'Collection')
    scope.throwError(syntax, 'Choose Set, OrderedSet, Bag or Sequence for a literal.');
  const checkRangeBound = (end: Syntax): Expr =>
    checkAssignment(checkExpression(end, scope), types.INTEGER, 'The end of a range', end, scope);
  const parts = syntax.parts.map(({ first, last }) =>
    last ? { first: checkRangeBound(first), last: checkRangeBound(last) } : { first: checkExpression(first, scope) },
  );
  const element = computeCommonType(
    parts.map(({ first }) => first),
    syntax.element && resolveType(syntax.element, scope),
  );
  const assigned = parts.map((part, index) => {
    const first = checkAssignment(part.first, element, 'An element', syntax.parts[index].first, scope);
    return part.last ? part : { first };
  });
  return { kind: 'collection', parts: assigned, type: types.createCollectionType(syntax.collection, element) };
}

function checkTuple({ parts }: SyntaxOf<'tuple'>, scope: Scope): Expr {
  assertUniqueNames(
    parts.map(({ name }) => name),
    scope,
  );
  return buildTuple(
    parts.map(({ name, type, value: syntax }) => {
      const value = checkExpression(syntax, scope);
      const declared = type ? refineDeclaredType(resolveType(type, scope), value.type) : value.type;
      return { name: name.text, value: checkAssignment(value, declared, describeValue(name), syntax, scope) };
    }),
  );
}

function checkMap(syntax: SyntaxOf<'map'>, scope: Scope): Expr {
  const declared = syntax.type && (resolveType(syntax.type, scope) as MapType);
  const checkSide = (side: 'key' | 'value'): [Type, Expr[]] => {
    const values = syntax.entries.map((entrySyntax) => checkExpression(entrySyntax[side], scope));
    const type = computeCommonType(values, declared?.[side]);
    return [
      type,
      values.map((value, index) => checkAssignment(value, type, `A ${side}`, syntax.entries[index][side], scope)),
    ];
  };
  const [[keyType, keys], [valueType, values]] = [checkSide('key'), checkSide('value')];
  const element = buildMapEntry(buildConversion(NULL, keyType), buildConversion(NULL, valueType)).type;
  const parts = keys.map((key, index) => ({ first: buildMapEntry(key, values[index]) }));
  return buildMap({ kind: 'collection', parts, type: types.createCollectionType('Sequence', element) });
}
