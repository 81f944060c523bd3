import P, { type Parser } from 'parsimmon';
import { normalizeInteger } from '../../../metamodel/values.js';
import { keyValueSeparator } from './access-grammar.js';
import {
  anyName,
  attachSpan,
  matchText,
  matchToken,
  parseAfterPrefix,
  parseIfNext,
  parseListUntil,
  repeatWhile,
  switchOnToken,
} from './combinators.js';
import { decodeQuotedToken, type Token } from './lexer.js';
import type { Access, Binding, Syntax, SyntaxOf, TypeSyntax } from './syntax-tree.js';
import { bareType, COLLECTION_KEYWORDS, collectionKeyword, type } from './type-grammar.js';

const anyToken = matchToken('a literal', () => true);

const integer = attachSpan(
  anyToken.map(({ text }) => ({ kind: 'integer' as const, value: normalizeInteger(BigInt(text)) })),
);

const real = attachSpan(anyToken.map(({ text }) => ({ kind: 'real' as const, text })));

// Adjacent string literals are concatenated.
const string = attachSpan(
  repeatWhile((next) => next.kind === 'string', anyToken).map((tokens) => ({
    kind: 'string' as const,
    value: tokens.map(decodeQuotedToken).join(''),
  })),
);

/**
 * Extends the name parser `access` to accept Eclipse's literals of the form `Type{...}`: a data type value, as in
 * `EDate{'2000-01-24'}`, or a newly created ("shadow") object, as in `Book{title = 'Emma'}`.
 */
export function addBracedSuffix(access: Parser<Access>, expression: Parser<Syntax>): Parser<Syntax> {
  const part = P.seqMap(anyName, matchText('=').then(expression), (name, value): Binding => ({ name, value }));
  const dataValue = string.skip(matchText('}')).map((text) => ({ kind: 'dataValue' as const, text }));
  const shadow = parseListUntil('}', part).map((parts) => ({ kind: 'shadow' as const, parts }));
  const content = switchOnToken<object>((next) => (next.kind === 'string' ? dataValue : shadow));
  const suffix = parseIfNext('{', attachSpan(matchText('{').then(content)));
  return access.chain<Syntax>((name) => {
    if (name.arguments || name.brackets || name.atPre) return P.of(name);
    return suffix.map((literal) => (literal ? ({ ...literal, path: name.path, start: name.start } as Syntax) : name));
  });
}

const KEYWORDS = ['true', 'false', 'null', 'invalid', 'self', '*'];

const keyword = attachSpan(
  anyToken.map(({ text }) => ({
    kind: 'keyword' as const,
    word: (text === 'Undefined' ? 'null' : text) as SyntaxOf<'keyword'>['word'],
  })),
);

const typeArgument = anyToken.then(type.wrap(matchText('('), matchText(')')));

const typedNull = attachSpan(typeArgument.map((type) => ({ kind: 'typedNull' as const, type })));

const emptyCollection = attachSpan(
  anyToken.then(
    P.seqMap(collectionKeyword, type.wrap(matchText('('), matchText(')')), (collection, element) => ({
      kind: 'collection' as const,
      collection,
      element,
      parts: [],
    })).wrap(matchText('('), matchText(')')),
  ),
);

const enumLiteral = attachSpan(anyToken.then(anyName).map((name) => ({ kind: 'enumLiteral' as const, name })));

function selectUseLiteralParser({ text }: Token, peekNext: () => Token): Parser<Syntax> | undefined {
  if (text === '#') return enumLiteral;
  if (!['Undefined', 'null', 'oclUndefined', 'oclEmpty'].includes(text)) return undefined;
  if (peekNext().text === '(') return text === 'oclEmpty' ? emptyCollection : typedNull;
  return text === 'Undefined' ? keyword : undefined;
}

export type LiteralParserSelector = (next: Token, peekNext: () => Token) => Parser<Syntax> | undefined;

/**
 * Creates a function that returns the parser for the literal starting at a token, or `undefined` if no literal starts
 * there.
 */
export function createLiteralSelector(
  expression: Parser<Syntax>,
  mapKey: Parser<Syntax>,
  isUseDialect: boolean,
): LiteralParserSelector {
  const parseBracedList = <T>(item: Parser<T>): Parser<T[]> => matchText('{').then(parseListUntil('}', item));
  const parts = parseBracedList(
    P.seqMap(expression, parseAfterPrefix('..', expression), (first, last) => ({ first, last })),
  );
  const entries = parseBracedList(
    P.seqMap(mapKey.skip(keyValueSeparator), expression, (key, value) => ({ key, value })),
  );

  const typedPart = parseAfterPrefix(':', type).skip(matchText('='));
  const partType = isUseDialect ? typedPart.or(matchText(':').result(undefined)) : typedPart;
  const part = P.seqMap(anyName, partType, expression, (name, type, value): Binding => ({ name, type, value }));

  const collection = attachSpan(
    P.seqMap(collectionKeyword, parts, (collection, parts) => ({ kind: 'collection' as const, collection, parts })),
  );
  const tuple = attachSpan(anyToken.then(parseBracedList(part)).map((parts) => ({ kind: 'tuple' as const, parts })));
  const map = attachSpan(anyToken.then(entries).map((entries) => ({ kind: 'map' as const, entries })));

  const createContentParser = (type: TypeSyntax): Parser<object | undefined> => {
    if (type.kind === 'map') return entries.map((entries) => ({ kind: 'map', type, entries }));
    if (type.kind !== 'collection') return P.of(undefined);
    return parts.map((parts) => ({ kind: 'collection', collection: type.collection, element: type.element, parts }));
  };
  const typeOrTypedLiteral = attachSpan(
    bareType.chain((type) =>
      parseIfNext('{', createContentParser(type)).map((literal) => literal ?? { kind: 'type', type }),
    ),
  ) as Parser<Syntax>;

  const parsersByKind: Partial<Record<Token['kind'], Parser<Syntax>>> = { integer, real, string };
  const parsersByKeyword = new Map<string, Parser<Syntax>>([
    ...COLLECTION_KEYWORDS.map((word) => [word, collection] as const),
    ['Tuple', tuple],
    ['Map', map],
  ]);

  return (next, peekNext) => {
    const parser = parsersByKind[next.kind] ?? (isUseDialect ? selectUseLiteralParser(next, peekNext) : undefined);
    if (parser) return parser;
    if (KEYWORDS.includes(next.text)) return keyword;
    if (!parsersByKeyword.has(next.text)) return undefined;
    const bracket = peekNext().text;
    return bracket === '{' ? parsersByKeyword.get(next.text) : bracket === '(' ? typeOrTypedLiteral : undefined;
  };
}
