import type { Span } from './syntax-tree.js';
import { describePastedCharacter } from './typo-hints.js';

export interface Token extends Span {
  readonly kind: 'word' | 'escapedName' | 'integer' | 'real' | 'string' | 'symbol' | 'end';
  /** The raw source text, including any quotes. */
  readonly text: string;
}

/**
 * A syntax error at `offset`. It is thrown instead of returned as a parser failure, so that no other grammar
 * alternative is tried.
 */
export class ParseError extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** Keywords that can be used as names only when escaped, as in `_'if'`. */
export const RESERVED_WORDS: ReadonlySet<string> = new Set(
  'and else endif false if implies in invalid let not null or self then true xor'.split(' '),
);

const WORD = /[\p{L}_$][\p{L}\p{N}\p{M}_$]*/uy;
const NUMBER = /\d+(\.\d+)?([eE][+-]?\d+)?/y;
const SYMBOL = /\?->|\?\.|->|::|:=|\.\.|<=|>=|<>|==|!=|&&|\|\||=>|[^]/uy;
const SPACE = /\s+/y;
const LINE = /[^\r\n]*/y;

function matchPattern(pattern: RegExp, input: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(input)?.[0];
}

export function isPlainName(text: string): boolean {
  return matchPattern(WORD, text, 0) === text && !RESERVED_WORDS.has(text);
}

function skipTrivia(input: string, startOffset: number, slashComments: boolean): number {
  for (let offset = startOffset; ;) {
    offset += matchPattern(SPACE, input, offset)?.length ?? 0;
    if (input.startsWith('--', offset) || (slashComments && input.startsWith('//', offset))) {
      offset += matchPattern(LINE, input, offset)!.length;
    } else if (input.startsWith('/*', offset)) {
      const closeOffset = input.indexOf('*/', offset + 2);
      if (closeOffset < 0) throw new ParseError("This comment is never closed with '*/'.", offset);
      offset = closeOffset + 2;
    } else return offset;
  }
}

function findQuotedEnd(input: string, quoteOffset: number): number {
  for (let offset = quoteOffset + 1; offset < input.length; offset++) {
    if (input[offset] === '\\') offset++;
    else if (input[offset] === "'") return offset + 1;
  }
  const typographicQuote = /[\u2018\u2019\u201c\u201d\u2032\u00b4]/.exec(matchPattern(LINE, input, quoteOffset)!)?.[0];
  const hint = typographicQuote ? ` ${describePastedCharacter(typographicQuote)}` : '';
  throw new ParseError(`This quote is never closed.${hint}`, quoteOffset);
}

/** Returns the first token at or after `startOffset`, skipping whitespace and comments. */
export function scanToken(input: string, startOffset: number, slashComments = false): Token {
  const start = skipTrivia(input, startOffset, slashComments);
  const createToken = (kind: Token['kind'], text: string): Token => ({ kind, text, start, end: start + text.length });
  if (start >= input.length) return createToken('end', '');
  if (input[start] === "'") return createToken('string', input.slice(start, findQuotedEnd(input, start)));
  if (input.startsWith("_'", start))
    return createToken('escapedName', input.slice(start, findQuotedEnd(input, start + 1)));
  const word = matchPattern(WORD, input, start);
  if (word) return createToken('word', word);
  const number = matchPattern(NUMBER, input, start);
  if (number) return createToken(/\D/.test(number) ? 'real' : 'integer', number);
  return createToken('symbol', matchPattern(SYMBOL, input, start)!);
}

/** Replaces each run of whitespace and comments in `text` with one space. `text` must be lexically valid OCL. */
export function collapseWhitespace(text: string, slashComments = false): string {
  let line = '';
  for (let end = 0, token; (token = scanToken(text, end, slashComments)).kind !== 'end'; end = token.end) {
    line += token.start > end && line ? ` ${token.text}` : token.text;
  }
  return line;
}

const ESCAPED_CHARACTERS = new Map(
  Object.entries({ b: '\b', t: '\t', n: '\n', f: '\f', r: '\r', '"': '"', "'": "'", '\\': '\\' }),
);

/** Returns the value of a string or escaped-name token, with quotes removed and escape sequences decoded. */
export function decodeQuotedToken({ text, start }: Token): string {
  const contentStart = text.indexOf("'") + 1;
  return text
    .slice(contentStart, -1)
    .replace(/\r\n|\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|[^])/g, (rawText, escape: string | undefined, offset: number) => {
      if (escape === undefined) return '\n';
      if (escape.length > 1) return String.fromCharCode(parseInt(escape.slice(1), 16));
      if (ESCAPED_CHARACTERS.has(escape)) return ESCAPED_CHARACTERS.get(escape)!;
      throw new ParseError(
        `'${rawText}' is not an escape. For a backslash, write '\\\\'.`,
        start + contentStart + offset,
      );
    });
}

const ESCAPE_LETTERS = new Map(
  Object.entries({ '\n': 'n', '\r': 'r', '\t': 't', '\b': 'b', '\f': 'f', "'": "'", '\\': '\\' }),
);

export function formatStringLiteral(text: string): string {
  const escapeCharacter = (character: string): string =>
    `\\${ESCAPE_LETTERS.get(character) ?? `u${character.charCodeAt(0).toString(16).padStart(4, '0')}`}`;
  return `'${text.replace(/['\\\p{Cc}\p{Cs}]/gu, escapeCharacter)}'`;
}

/** Returns `name`, escaped as `_'name'` if it is a reserved word or not an identifier. */
export function formatName(name: string): string {
  return isPlainName(name) ? name : `_${formatStringLiteral(name)}`;
}
