// Normalizes the text of OCL literals and types. A benchmark compares expected and actual values as normalized text, so
// that the check does not rely on the equality and ordering of the OCL engine under test.
import { Decimal } from 'decimal.js';
import P, { type Parser } from 'parsimmon';
import { decodeQuotedToken, formatStringLiteral, ParseError, scanToken } from '../../ocl/syntax/lexer.js';

/** Normalizes the name of an object, an enumeration literal or a type. */
type NameNormalizer = (name: string) => string;
type Literal = (normalizeName: NameNormalizer) => string;

const QUOTED = /'(?:[^'\\]|\\[^])*'/;
const WORD = RegExp(String.raw`(?:_${QUOTED.source}|\[[^\]]*\]|\([^{}]*?\)+|[^\s{},='()[\]])+`);
/** Matches arithmetic such as `1..3` or `2*3`, which would otherwise parse as an object name. */
const CALCULATION = /^-?[\d.]*\d(\.\.|[+*])[-\d]/;
const PART_NAME = RegExp(String.raw`_${QUOTED.source}|[^\s{},=':]+`);
const KEYWORDS: readonly string[] = ['true', 'false', 'null', 'invalid', '*'];

const createTokenParser = (pattern: RegExp): Parser<string> => P.regexp(pattern).skip(P.optWhitespace);

function normalizeWord(word: string, normalizeName: NameNormalizer): string {
  if (/^-?\d+$/.test(word)) return String(BigInt(word));
  if (/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(word)) return `Real(${new Decimal(word).toString()})`;
  return word === 'Undefined' ? 'null' : KEYWORDS.includes(word) ? word : normalizeName(word);
}

function createBracedParser(kinds: RegExp, item: Parser<Literal>): Parser<Literal> {
  const items = item.sepBy(createTokenParser(/,/)).wrap(createTokenParser(/\{/), createTokenParser(/\}/));
  return P.seqMap(createTokenParser(kinds), items, (kind, parts) => (normalizeName) => {
    const texts = parts.map((part) => part(normalizeName));
    return `${kind}{${(kind === 'Sequence' || kind === 'OrderedSet' ? texts : texts.sort()).join()}}`;
  });
}

const literal: Parser<Literal> = P.lazy(() => {
  const createPairParser = (key: Parser<Literal>, separator: RegExp): Parser<Literal> =>
    P.seqMap(
      key.skip(createTokenParser(separator)),
      literal,
      (first, second) => (normalizeName) => `${first(normalizeName)}=${second(normalizeName)}`,
    );
  const partName = createTokenParser(PART_NAME).map((name) => () => name);
  return P.alt<Literal>(
    createBracedParser(/Set|Bag|Sequence|OrderedSet/, literal),
    createBracedParser(/Tuple/, createPairParser(partName, /=/)),
    createBracedParser(/Map/, createPairParser(literal, /with/)),
    createTokenParser(QUOTED).map((quoted) => () => formatStringLiteral(decodeQuotedToken(scanToken(quoted, 0)))),
    createTokenParser(WORD)
      .assert((word) => !CALCULATION.test(word), 'a literal')
      .map((word) => (normalizeName) => normalizeWord(word, normalizeName)),
  );
});

const type: Parser<string> = P.lazy(() => {
  const operands = type.sepBy(createTokenParser(/,/)).wrap(createTokenParser(/\(/), createTokenParser(/\)/));
  return P.seqMap(createTokenParser(/[^(),]+/), operands.atMost(1), (spaced, [parts]) => {
    const head = spaced.replace(/\s/g, '');
    return parts ? `${head}(${(/(^|:)Tuple$/.test(head) ? parts.sort() : parts).join()})` : head;
  });
});

function parseAndFormat<Result>(
  parser: Parser<Result>,
  text: string,
  format: (result: Result) => string,
): string | undefined {
  try {
    const result = parser.parse(text.trim());
    return result.status ? format(result.value) : undefined;
  } catch (error) {
    if (error instanceof ParseError || error instanceof RangeError) return undefined;
    throw error;
  }
}

/**
 * Returns the OCL literal `text` in a normal form (e.g. with Set elements sorted), or `undefined` if `text` is not a
 * literal. `1` and `1.0` stay different.
 */
export function canonicalizeLiteral(text: string, normalizeName: NameNormalizer = (name) => name): string | undefined {
  return parseAndFormat(literal, text, (value) => value(normalizeName));
}

/** Returns the canonical text of a type, ignoring white space and the order of tuple parts. */
export function canonicalizeType(text: string): string {
  return parseAndFormat(type, text, String) ?? text;
}
