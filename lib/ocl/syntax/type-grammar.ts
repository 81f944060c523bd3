import P, { type Parser } from 'parsimmon';
import type { CollectionType } from '../../../metamodel/elements.js';
import {
  attachSpan,
  limitNesting,
  matchText,
  matchToken,
  name,
  parseAfterPrefix,
  parseListUntil,
  path,
  repeatWhile,
  switchOnToken,
} from './combinators.js';
import type { Declaration, Parameter, TypeSyntax } from './syntax-tree.js';

export const COLLECTION_KEYWORDS: readonly string[] = ['Set', 'OrderedSet', 'Bag', 'Sequence', 'Collection'];

export const collectionKeyword: Parser<CollectionType['collection']> = matchText(...COLLECTION_KEYWORDS).map(
  ({ text }) => text as CollectionType['collection'],
);

/** Eclipse's multiplicities `[1]`, `[?]`, `[0..*]` and `[*|1]`. Yields whether more than one value is allowed. */
const multiplicity: Parser<boolean | undefined> = parseAfterPrefix(
  '[',
  repeatWhile(
    ({ kind, text }) => kind === 'integer' || ['*', '+', '?', '..', '|'].includes(text),
    matchToken('a bound', () => true),
  )
    .skip(matchText(']'))
    .map((tokens) => tokens.some(({ text }) => text === '*' || text === '+' || Number(text) > 1)),
);

/** Parses a type without a multiplicity suffix such as `[0..*]`. */
export const bareType: Parser<TypeSyntax> = limitNesting(
  switchOnToken<TypeSyntax>((next, peekNext) => {
    if (next.kind !== 'word' && next.kind !== 'escapedName') return missingType;
    return (peekNext().text === '(' && constructedTypes.get(next.text)) || namedType;
  }),
);

export const type: Parser<TypeSyntax> = P.seqMap(bareType, multiplicity, (element, isMany) =>
  isMany ? { kind: 'collection', collection: 'Set', element, start: element.start, end: element.end } : element,
);

export const declaration: Parser<Declaration> = P.seqMap(name, parseAfterPrefix(':', type), (name, type) => ({
  name,
  type,
}));

export const parameter: Parser<Parameter> = P.seqMap(name, matchText(':').then(type), (name, type) => ({ name, type }));

export const parameters: Parser<Parameter[]> = matchText('(').then(parseListUntil(')', parameter));

const missingType = matchToken('a type', () => false) as Parser<never>;

const namedType = attachSpan(path.map((path) => ({ kind: 'named' as const, path })));

const collectionType = attachSpan(
  P.seqMap(
    collectionKeyword,
    bareType.skip(multiplicity).wrap(matchText('('), matchText(')')),
    (collection, element) => ({
      kind: 'collection' as const,
      collection,
      element,
    }),
  ),
);

const tupleType = attachSpan(
  matchText('Tuple', 'TupleType')
    .then(parameters)
    .map((parts) => ({ kind: 'tuple' as const, parts })),
);

const mapType = attachSpan(
  P.seqMap(
    matchText('Map').then(matchText('(')).then(type),
    type.wrap(matchText(','), matchText(')')),
    (key, value) => ({
      kind: 'map' as const,
      key,
      value,
    }),
  ),
);

const constructedTypes = new Map<string, Parser<TypeSyntax>>([
  ...COLLECTION_KEYWORDS.map((word) => [word, collectionType] as const),
  ['Tuple', tupleType],
  ['TupleType', tupleType],
  ['Map', mapType],
]);
