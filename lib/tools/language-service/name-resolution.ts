// Resolves the name at a position in an OCL text to its candidate symbols.
import type { Type } from '../../../metamodel/elements.js';
import { tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import { createCollectionType, formatType, TYPE } from '../../../metamodel/types.js';
import { decodeQuotedToken, type Token } from '../../ocl/syntax/lexer.js';
import type { Access, Syntax } from '../../ocl/syntax/syntax-tree.js';
import { checkExpression } from '../../ocl/type-checker/expressions.js';
import type { Scope } from '../../ocl/type-checker/scope.js';
import type { TextAnalyzer } from './analyzers.js';
import { getLastClause } from './incomplete-text.js';
import {
  collectMemberSymbols,
  collectQualifiedSymbols,
  collectScopeSymbols,
  collectStaticSymbols,
  collectTypeSymbols,
  createKeywordSymbols,
  type OclSymbol,
} from './symbols.js';

export interface NameResolution {
  readonly symbols: readonly OclSymbol[];
  /**
   * The type of the expression that ends with the resolved name, if it is well typed. For `books` in
   * `self.books->size()`, it is the type of `self.books`.
   */
  readonly type?: Type;
}

export const getTokenName = (token: Token): string =>
  token.kind === 'escapedName' ? decodeQuotedToken(token) : token.text;

function inferType(syntax: Syntax, scope: Scope): Type | undefined {
  return tryOrUndefined(() => checkExpression(syntax, scope).type);
}

const getLeafElementType = (type: Type): Type => (type.kind === 'collection' ? getLeafElementType(type.element) : type);

function collectAccessSymbols({ source, operator }: Access, scope: Scope): OclSymbol[] {
  if (!source) return collectScopeSymbols(scope);
  const typedSource = tryOrUndefined(() => checkExpression(source, scope));
  if (!typedSource) return [];
  const { type } = typedSource;
  // The source is a class name followed by a dot, as in `Book.count`, so also offer the static members of that class.
  if (typedSource.kind === 'literal' && type === TYPE && operator!.endsWith('.'))
    return [...collectMemberSymbols(type, scope), ...collectStaticSymbols(typedSource.value as Type, scope)];
  if (operator!.endsWith('.')) return collectMemberSymbols(getLeafElementType(type), scope);
  return collectMemberSymbols(
    type.kind === 'collection' || type.kind === 'map' ? type : createCollectionType('Set', type),
    scope,
  );
}

const TYPE_ARGUMENT_CALLEES =
  /^(oclIsKindOf|oclIsTypeOf|oclAsType|selectByKind|selectByType|Set|OrderedSet|Bag|Sequence|Collection|Map)$/;
const OPERATORS = 'and or xor implies then else endif in';
const CLAUSES = 'context inv def derive init body pre post package endpackage import';

/** The names that qualify the last token, as `shop` and `Colour` do in `shop::Colour::red`. */
function getQualifierPath(tokens: readonly Token[]): string[] {
  const path: string[] = [];
  for (let index = tokens.length - 2; index > 0 && tokens[index].text === '::'; index -= 2)
    path.unshift(getTokenName(tokens[index - 1]));
  return path;
}

/**
 * Returns the symbols that a name in `text` could refer to at its position. The name is the last token of `clause`,
 * which holds the tokens from the start of the enclosing `inv`, `def` or other clause.
 */
export function resolveName(analyzer: TextAnalyzer, text: string, clause: readonly Token[]): NameResolution {
  const name = clause.at(-1)!;
  let found: NameResolution | undefined;
  let innermost: Scope | undefined;
  let isSearching = true;
  const analysis = analyzer.analyze(text, (syntax, scope) => {
    if (!isSearching || syntax.start > name.start || syntax.end < name.end) return;
    innermost = scope;
    if (syntax.kind === 'keyword' && syntax.word === 'self') found = { symbols: collectScopeSymbols(scope) };
    if (syntax.kind !== 'access' || syntax.path.length > 1 || syntax.path[0].start !== name.start) return;
    isSearching = false;
    const type = inferType(syntax, scope);
    found = { symbols: collectAccessSymbols(syntax, scope), type: type === TYPE ? undefined : type };
  });
  const scope = innermost ?? analysis.scope;
  const path = getQualifierPath(clause);
  if (path.length > 0) return { symbols: collectQualifiedSymbols(path, scope) };
  const [previousToken = '', secondPreviousToken = ''] = [clause.at(-2)?.text, clause.at(-3)?.text];
  if (previousToken === '(' && TYPE_ARGUMENT_CALLEES.test(secondPreviousToken))
    return { symbols: collectTypeSymbols(scope) };
  if (found) return found;
  if (previousToken === '.' || previousToken === '->' || previousToken.startsWith('?')) return { symbols: [] };
  if ([':', 'context', 'package'].includes(previousToken) || innermost) return { symbols: collectTypeSymbols(scope) };
  return { symbols: createKeywordSymbols(analyzer.kind === 'document' ? `${CLAUSES} ${OPERATORS}` : OPERATORS) };
}

export interface ResolvedToken {
  readonly symbol: OclSymbol;
  readonly token: Token;
  /**
   * The type of the expression that ends with `token`. For `books` in `self.books->size()`, it is the type of
   * `self.books`.
   */
  readonly type?: string;
}

export const isNameToken = ({ kind }: Token): boolean => kind === 'word' || kind === 'escapedName';

/** Returns the index of the identifier token that contains or ends at `offset`, or -1. */
export function findNameToken(tokens: readonly Token[], offset: number): number {
  return tokens.findIndex((token) => isNameToken(token) && token.start <= offset && offset <= token.end);
}

/** Returns the symbol that the name at `tokenIndex` refers to. `tokens` are those of `text`. */
export function resolveToken(
  analyzer: TextAnalyzer,
  text: string,
  tokens: readonly Token[],
  tokenIndex: number,
): ResolvedToken | undefined {
  const token = tokens[tokenIndex];
  const { symbols, type } = resolveName(analyzer, text, getLastClause(tokens.slice(0, tokenIndex + 1), text, analyzer));
  const candidates = symbols.filter(({ name }) => name === getTokenName(token));
  const isCall = tokens[tokenIndex + 1]?.text === '(';
  const symbol = candidates.find(({ kind }) => (kind === 'operation') === isCall) ?? candidates[0];
  return symbol && { symbol, token, type: type && formatType(type) };
}
