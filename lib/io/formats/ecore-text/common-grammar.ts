// Parsers shared by the grammars of OCLinEcore and Emfatic.
import P, { type Parser } from 'parsimmon';
import {
  limitNesting,
  matchText,
  matchToken,
  parseAfterPrefix,
  parseSeparated,
  repeatWhile,
  switchOnToken,
} from '../../../ocl/syntax/combinators.js';
import { ParseError } from '../../../ocl/syntax/lexer.js';
import type { Name } from '../../../ocl/syntax/syntax-tree.js';
import type { MappedText } from './mapped-text.js';
import { TextElement, type NameReference } from './text-element.js';

export interface Bounds {
  readonly lowerBound: number;
  readonly upperBound: number;
}

export const BOUNDS_BY_SYMBOL: Readonly<Record<string, Bounds>> = {
  '?': { lowerBound: 0, upperBound: 1 },
  '*': { lowerBound: 0, upperBound: -1 },
  '+': { lowerBound: 1, upperBound: -1 },
};

/**
 * Maps each modifier keyword of a feature to the Ecore attribute that it sets to true. The exception is `readonly`,
 * which sets `changeable` to false.
 */
export const QUALIFIER_ATTRIBUTES: Readonly<Record<string, string>> = {
  ordered: 'ordered',
  unique: 'unique',
  id: 'iD',
  composes: 'containment',
  resolve: 'resolveProxies',
  derived: 'derived',
  readonly: 'changeable',
  transient: 'transient',
  unsettable: 'unsettable',
  volatile: 'volatile',
};

export interface Qualifier extends Name {
  /** False if the qualifier is negated with `!`, as in `!ordered`. */
  readonly isSet: boolean;
}

export function parseQualifier(keywords: readonly string[]): Parser<Qualifier> {
  return P.seqMap(parseFlag('!'), matchText(...keywords), (isNegated, token) => ({ ...token, isSet: !isNegated }));
}

export function toQualifierAttributes(qualifiers: readonly Qualifier[]): Record<string, boolean> {
  return Object.fromEntries(
    qualifiers.map(({ text, isSet }) => [QUALIFIER_ATTRIBUTES[text], isSet !== (text === 'readonly')]),
  );
}

/** Consumes the token `text` if it is next, and yields whether it was. */
export function parseFlag(text: string): Parser<boolean> {
  return parseAfterPrefix(text, P.of(true)).map((isPresent) => isPresent ?? false);
}

/**
 * Peeks at the next token and runs the entry of `parsers` with that key, which must consume the token itself. If there
 * is no such entry, runs `fallback`, or fails.
 */
export function switchOnKeyword<T>(parsers: Readonly<Record<string, Parser<T>>>, fallback?: Parser<T>): Parser<T> {
  const otherwise = fallback ?? (matchText(...Object.keys(parsers)) as Parser<never>);
  return switchOnToken(({ text }) => (Object.hasOwn(parsers, text) ? parsers[text] : otherwise));
}

/** Parses any number of `member` between braces. */
export function parseBlock<T>(member: Parser<T>): Parser<T[]> {
  const members = repeatWhile(({ text, kind }) => text !== '}' && kind !== 'end', member);
  return limitNesting(members.wrap(matchText('{'), matchText('}')));
}

const MAX_INT = 2 ** 31 - 1;

function parseInteger(isNegative: boolean): Parser<number> {
  return matchToken('an integer', ({ kind }) => kind === 'integer').map(({ text, start }) => {
    if (Number(text) > MAX_INT + Number(isNegative))
      throw new ParseError('This integer does not fit in 32 bits.', start);
    return isNegative ? -Number(text) : Number(text);
  });
}

export const signedInteger: Parser<number> = parseFlag('-').chain(parseInteger);

/**
 * Parses the inside of a multiplicity's brackets, such as `1..*`. `upperSymbols` maps each symbol that is allowed after
 * `..` to its `upperBound` value.
 */
export function parseBounds(upperSymbols: Readonly<Record<string, number>>): Parser<Bounds> {
  const parseSymbols = <T>(values: Readonly<Record<string, T>>, fallback: Parser<T>): Parser<T> =>
    switchOnToken(({ text }) => (Object.hasOwn(values, text) ? matchText(text).result(values[text]) : fallback));
  const integer = parseInteger(false);
  const range = P.seqMap(
    integer,
    parseAfterPrefix('..', parseSymbols(upperSymbols, integer)),
    (lowerBound, upperBound) => ({
      lowerBound,
      upperBound: upperBound ?? lowerBound,
    }),
  );
  return parseSymbols(BOUNDS_BY_SYMBOL, range);
}

export function eraseTypeArguments(javaType: string): string {
  return javaType.replace(/<[^]*>/, '');
}

/**
 * Returns the `instanceClassName` and `instanceTypeName` attributes of an EClassifier for `javaType`. As in EMF,
 * `instanceClassName` omits the type arguments: `java.util.List` for `java.util.List<T>`.
 */
export function toJavaTypeAttributes(javaType: MappedText | undefined): Record<string, string | undefined> {
  const instanceClassName = javaType && eraseTypeArguments(javaType.text);
  return { instanceClassName, instanceTypeName: instanceClassName === javaType?.text ? undefined : javaType?.text };
}

export function toReference({ text, start }: Name): NameReference {
  return { path: [text], offset: start };
}

/** Parses a type argument: `type`, or a wildcard with an optional bound. */
export function parseTypeArgument(type: Parser<NameReference>): Parser<NameReference> {
  const wildcard = P.seqMap(
    matchText('?'),
    parseAfterPrefix('extends', type),
    parseAfterPrefix('super', type),
    ({ start }, upperBound, lowerBound) => ({ path: [], offset: start, upperBound, lowerBound }),
  );
  return limitNesting(switchOnKeyword<NameReference>({ '?': wildcard }, type));
}

/** Parses comma-separated type parameters, whose bounds are separated by `boundSeparator`. */
export function parseTypeParameters(
  name: Parser<Name>,
  type: Parser<NameReference>,
  boundSeparator: string,
): Parser<TextElement[]> {
  return parseSeparated(
    P.seqMap(name, parseAfterPrefix('extends', parseSeparated(type, boundSeparator)), ({ text, start }, bounds) =>
      new TextElement('eTypeParameters', start, { name: text }).setReferences('eBounds', bounds),
    ),
  );
}

/**
 * Creates a `tag` element with the attribute `name`. `type` is the Ecore class for its `xsi:type`, which is needed if
 * the type of the containment feature is abstract.
 */
export function createNamedElement(tag: string, name: Name, type?: string): TextElement {
  return new TextElement(tag, name.start, { 'xsi:type': type && `ecore:${type}`, name: name.text });
}
