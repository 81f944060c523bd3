// The types, multiplicities and qualifiers of OCLinEcore.
import P, { type Parser } from 'parsimmon';
import {
  anyName,
  matchText,
  parseAfterPrefix,
  parseSeparated,
  path,
  repeatWhile,
  switchOnToken,
} from '../../../ocl/syntax/combinators.js';
import { ParseError } from '../../../ocl/syntax/lexer.js';
import {
  BOUNDS_BY_SYMBOL,
  parseBounds,
  parseFlag,
  parseQualifier,
  parseTypeArgument,
  parseTypeParameters,
  switchOnKeyword,
  type Qualifier,
} from '../ecore-text/common-grammar.js';
import type { NameReference, TextElement } from '../ecore-text/text-element.js';

/** Maps each OCLinEcore type keyword, such as `String`, to the name of the built-in Ecore data type that it denotes. */
export const PRIMITIVE_TYPES: Readonly<Record<string, string>> = {
  String: 'EString',
  Boolean: 'EBoolean',
  Integer: 'EBigInteger',
  Real: 'EBigDecimal',
  UnlimitedNatural: 'EBigInteger',
  OclAny: 'EJavaObject',
};

const COLLECTION_TYPES: Readonly<Record<string, { ordered: boolean; unique: boolean }>> = {
  Set: { ordered: false, unique: true },
  OrderedSet: { ordered: true, unique: true },
  Sequence: { ordered: true, unique: false },
  Bag: { ordered: false, unique: false },
  Collection: { ordered: false, unique: false },
};

/**
 * A parsed type such as `String[1..*]`: the type name, and the ETypedElement attributes, such as `upperBound`, to set.
 */
export interface TypeSyntax {
  readonly reference: NameReference;
  readonly attributes: Readonly<Record<string, number | boolean>>;
}

/** Parses `content` between parentheses or angle brackets, if either is next. */
function parseTemplateBrackets<T>(content: Parser<T>): Parser<T | undefined> {
  const [parenthesized, angled] = ['()', '<>'].map(([open, close]) => content.wrap(matchText(open), matchText(close)));
  return switchOnKeyword<T | undefined>({ '(': parenthesized, '<': angled }, P.of(undefined));
}

const namedType: Parser<NameReference> = P.seqMap(
  path,
  parseTemplateBrackets(parseSeparated(P.lazy(() => parseTypeArgument(type)))),
  (names, typeArguments) => ({ path: names.map(({ text }) => text), offset: names[0].start, typeArguments }),
);

export const type: Parser<NameReference> = switchOnToken(({ text, start }, peekNext) => {
  if (Object.hasOwn(PRIMITIVE_TYPES, text) && peekNext().text !== '::')
    return matchText(text).result({ path: [PRIMITIVE_TYPES[text]], offset: start, isBuiltIn: true });
  if ((Object.hasOwn(COLLECTION_TYPES, text) || text === 'Tuple' || text === 'Map') && peekNext().text === '(')
    throw new ParseError(
      `A ${text} type is not supported here, because Ecore has none. Declare a class instead.`,
      start,
    );
  return namedType;
});

export const typeParameters: Parser<TextElement[] | undefined> = parseTemplateBrackets(
  parseTypeParameters(anyName, type, '&&'),
);

/** The `|1` or `|?` after the bounds says whether elements may be null, which Ecore does not record. */
const multiplicity = parseAfterPrefix(
  '[',
  parseBounds({ '*': -1 })
    .skip(parseAfterPrefix('|', matchText('1', '?')))
    .skip(matchText(']')),
);

const elementType = P.seqMap(type, multiplicity, (reference, bounds = { lowerBound: 1, upperBound: 1 }): TypeSyntax => {
  const isMany = bounds.upperBound > 1 || bounds.upperBound === -1;
  const isOptionalBoolean =
    reference.isBuiltIn && reference.path[0] === 'EBoolean' && !isMany && bounds.lowerBound === 0;
  return {
    reference: isOptionalBoolean ? { ...reference, path: ['EBooleanObject'] } : reference,
    attributes: { ...bounds, ordered: !isMany },
  };
});

const collectionType = P.seqMap(
  anyName.skip(matchText('(')),
  type,
  multiplicity.skip(matchText(')')).skip(multiplicity),
  ({ text }, reference, bounds = BOUNDS_BY_SYMBOL['*']): TypeSyntax => ({
    reference,
    attributes: { ...bounds, ...COLLECTION_TYPES[text] },
  }),
);

/** Parses `: Type[bounds]`, if a colon is next. */
export const typeAnnotation: Parser<TypeSyntax | undefined> = parseAfterPrefix(
  ':',
  switchOnToken(({ text }, peekNext) =>
    Object.hasOwn(COLLECTION_TYPES, text) && peekNext().text === '(' ? collectionType : elementType,
  ),
);

const BODY_KEYWORDS = new Set(
  `annotation documentation sysml initial derivation key body precondition postcondition
  attribute property operation invariant callable static definition abstract literal }`.split(/\s+/),
);

/**
 * Parses an optional list of modifiers such as `{ordered, !unique}`; `keywords` are the allowed ones. Consumes nothing
 * if `{` opens the declaration's body instead, that is, if the next word is no modifier and either is in
 * `BODY_KEYWORDS` or the declaration is a class or an enumeration (`isEnum`).
 */
export function parseQualifiers(keywords: readonly string[], isEnum = false): Parser<Qualifier[]> {
  const qualifier = parseQualifier(keywords).skip(parseFlag(','));
  const list = repeatWhile(({ text }) => text !== '}', qualifier).wrap(matchText('{'), matchText('}'));
  const emptyList = P.seq(matchText('{'), matchText('}'), switchOnKeyword({ '{': P.of(0), ';': P.of(0) }));
  const none = P.of<Qualifier[]>([]);
  return switchOnToken(({ text }, peekNext) => {
    if (text !== '{') return none;
    const next = peekNext().text;
    if (next === '}') return emptyList.result<Qualifier[]>([]).or(none);
    const isQualifier = next === '!' || keywords.includes(next);
    const isMember = isEnum || BODY_KEYWORDS.has(next) || keywords.includes('interface');
    return isQualifier || !isMember ? list : none;
  });
}
