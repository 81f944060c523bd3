// Parser combinators shared by all grammars. They select an alternative by the next token and do not backtrack, which
// keeps parsing linear and reports each error at the offending token.
import P, { type Parser, type Reply } from 'parsimmon';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { LIMITS } from '../../../metamodel/support/limits.js';
import { OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import type { OclText } from '../../../metamodel/support/source.js';
import { decodeQuotedToken, ParseError, RESERVED_WORDS, scanToken, type Token } from './lexer.js';
import type { Name, Span } from './syntax-tree.js';
import { describeTypo } from './typo-hints.js';

export interface ParseOptions {
  /** Whether `//` also starts a line comment. */
  readonly slashComments?: boolean;
  /** Replaces the OCL lexer, so that these combinators can parse another language. */
  readonly scanToken?: typeof scanToken;
  /** Receives the syntax errors from which the parser recovers. */
  readonly errors?: Problem[];
}

interface ParseState extends ParseOptions {
  readonly text: OclText;
  nestingDepth: number;
  tokenOffset: number;
  token?: Token;
}

// Module-level state, because Parsimmon cannot pass state to parsers. This is safe because parsing is synchronous.
let parseState: ParseState;

/**
 * Runs `parser` at `offset` through Parsimmon's internal `_` method. The public `parse` method leaks memory: it keeps
 * every input that fails to parse in a global cache.
 */
function runParser<T>(parser: Parser<T>, input: string, offset: number): Reply<T> {
  return (parser as unknown as { _(input: string, offset: number): Reply<T> })._(input, offset);
}

function peekToken(input: string, offset: number): Token {
  if (parseState.tokenOffset !== offset) {
    parseState.token = (parseState.scanToken ?? scanToken)(input, offset, parseState.slashComments);
    parseState.tokenOffset = offset;
  }
  return parseState.token!;
}

/** Matches one token that satisfies `accepts`. `expected` describes it in the error message. */
export function matchToken(expected: string, accepts: (next: Token) => boolean): Parser<Token> {
  return P((input, offset) => {
    const next = peekToken(input, offset);
    return accepts(next) ? P.makeSuccess(next.end, next) : P.makeFailure(next.start, expected);
  });
}

/** Matches one token whose text is any of `texts`. */
export function matchText(...texts: string[]): Parser<Token> {
  return matchToken(texts.map((text) => `'${text}'`).join(' or '), ({ text }) => texts.includes(text));
}

/** Runs the parser that `chooseParser` selects for the next token. `peekNext` returns the token after that one. */
export function switchOnToken<T>(chooseParser: (next: Token, peekNext: () => Token) => Parser<T>): Parser<T> {
  return P((input, offset) => {
    const next = peekToken(input, offset);
    const peekNext = (): Token => (parseState.scanToken ?? scanToken)(input, next.end, parseState.slashComments);
    return runParser(chooseParser(next, peekNext), input, offset);
  });
}

export const emptyParser: Parser<undefined> = P.of(undefined);

/** Runs `parser` if the next token is `text`, without consuming that token first. Otherwise yields `undefined`. */
export function parseIfNext<T>(text: string, parser: Parser<T>): Parser<T | undefined> {
  return switchOnToken<T | undefined>((next) => (next.text === text ? parser : emptyParser));
}

/** Consumes the token `text` and then runs `parser`. Yields `undefined` if the next token is not `text`. */
export function parseAfterPrefix<T>(text: string, parser: Parser<T>): Parser<T | undefined> {
  return parseIfNext(text, matchText(text).then(parser));
}

/** Repeats `parser` while `shouldContinue` returns true for the next token. */
export function repeatWhile<T>(
  shouldContinue: (next: Token, input: string) => boolean,
  parser: Parser<T>,
): Parser<T[]> {
  return P((input, startOffset) => {
    const values: T[] = [];
    let offset = startOffset;
    while (shouldContinue(peekToken(input, offset), input)) {
      const reply = runParser(parser, input, offset);
      if (!reply.status) return reply;
      values.push(reply.value);
      offset = reply.index;
    }
    return P.makeSuccess(offset, values);
  });
}

/** Parses one or more occurrences of `item`, separated by `separator`. */
export function parseSeparated<T>(item: Parser<T>, separator = ','): Parser<T[]> {
  const rest = repeatWhile((next) => next.text === separator, matchText(separator).then(item));
  return P.seqMap(item, rest, (first, others) => [first, ...others]);
}

/** Parses a possibly empty comma-separated list of `item`, followed by `closingBracket`. */
export function parseListUntil<T>(closingBracket: string, item: Parser<T>): Parser<T[]> {
  const [emptyList, nonEmptyList] = [P.of<T[]>([]), parseSeparated(item)];
  return switchOnToken((next) => (next.text === closingBracket ? emptyList : nonEmptyList)).skip(
    matchText(closingBracket),
  );
}

/** Adds the `start` and `end` offsets of the consumed text to the result of `parser`. */
export function attachSpan<T extends object>(parser: Parser<T>): Parser<T & Span> {
  return P((input, offset) => {
    const { start } = peekToken(input, offset);
    const reply = runParser(parser, input, offset);
    return reply.status ? P.makeSuccess(reply.index, { ...reply.value, start, end: reply.index }) : reply;
  });
}

/** Counts `parser` as one nesting level, and throws a `ParseError` beyond `LIMITS.oclNesting` levels. */
export function limitNesting<T>(parser: Parser<T>): Parser<T> {
  return P((input, offset) => {
    if (++parseState.nestingDepth > LIMITS.oclNesting) {
      throw new ParseError(
        `This is nested more than ${LIMITS.oclNesting} levels deep.`,
        peekToken(input, offset).start,
      );
    }
    const reply = runParser(parser, input, offset);
    parseState.nestingDepth--;
    return reply;
  });
}

export function isName({ kind, text }: Token): boolean {
  return kind === 'escapedName' || (kind === 'word' && !RESERVED_WORDS.has(text));
}

function toName(token: Token): Name {
  const { kind, text, start, end } = token;
  return { text: kind === 'word' ? text : decodeQuotedToken(token), start, end };
}

export const name: Parser<Name> = matchToken('a name', isName).map(toName);

/** A name in a position where reserved words are allowed, such as after a dot. */
export const anyName: Parser<Name> = matchToken('a name', (next) => next.kind === 'word' || isName(next)).map(toName);

export const path: Parser<Name[]> = parseSeparated(anyName, '::');

const HINTS_BY_TOKEN = new Map(
  Object.entries({
    '==': "OCL compares with '='.",
    '!=': "OCL writes '<>'.",
    '&&': "OCL writes 'and'.",
    '||': "OCL writes 'or'.",
    '!': "OCL writes 'not'.",
    '=>': "OCL writes 'implies', or '|' after an iterator.",
    '%': 'OCL writes a.mod(b).',
    '^': 'Message expressions are not supported.',
    ';': 'An OCL expression does not end with a semicolon.',
    '`': 'Strings take single quotes.',
    '"': 'Strings take single quotes.',
    '#': 'Outside the USE dialect, write Enumeration::literal.',
  }),
);

/** Returns the token that precedes `token`, scanning from `offset`. */
function findPreviousToken(input: string, offset: number, token: Token): Token | undefined {
  let previous: Token | undefined;
  for (let next = peekToken(input, offset); next.start < token.start; next = peekToken(input, next.end))
    previous = next;
  return previous;
}

/**
 * Returns advice to append to the message of a syntax error at `token`, such as "OCL compares with '='.", or `''` if
 * there is none. `offset` is where the failed parser started.
 */
function findHint(input: string, offset: number, token: Token, expected: readonly string[]): string {
  if (token.text === '"' && expected.includes('a name')) return "A name with spaces is written _'like this'.";
  // Also check the previous token for a typo: in `NOT x`, `NOT` parses as a name, so the error is reported at `x`.
  const previous = findPreviousToken(input, offset, token);
  const isSuspect = (candidate?: Token): boolean => candidate?.kind === 'word' || candidate?.kind === 'symbol';
  return (
    (isSuspect(token) ? describeTypo(token.text) : undefined) ??
    HINTS_BY_TOKEN.get(token.text) ??
    (isSuspect(previous) && token.kind !== 'end' ? describeTypo(previous!.text) : undefined) ??
    ''
  );
}

/** Returns the parsed value and its end offset, or a `ParseError`. */
function tryParse<T>(parser: Parser<T>, input: string, offset: number): { value: T; index: number } | ParseError {
  try {
    const reply = runParser(parser, input, offset);
    if (reply.status) return reply;
    const token = peekToken(input, reply.furthest);
    const { kind, text } = token;
    const excerpt = text.length > 30 ? `${text.slice(0, 30)}…` : text;
    const found = kind === 'end' ? 'the text ends' : `found ${kind === 'string' ? excerpt : `'${excerpt}'`}`;
    const message = `Expected ${reply.expected.join(' or ')}, but ${found}. ${parseState.scanToken ? '' : findHint(input, offset, token, reply.expected)}`;
    return new ParseError(message.trimEnd(), kind === 'end' ? input.trimEnd().length : reply.furthest);
  } catch (error) {
    if (error instanceof ParseError) return error;
    throw error;
  }
}

/**
 * Adds error recovery: if `parser` fails, records the error, skips to the next match of the global regular expression
 * `resumePattern`, and yields `undefined`.
 */
export function recoverFromErrors<T>(parser: Parser<T>, resumePattern: RegExp): Parser<T | undefined> {
  return P<T | undefined>((input, offset) => {
    const { nestingDepth } = parseState;
    const result = tryParse(parser, input, offset);
    if (!(result instanceof ParseError)) return P.makeSuccess(result.index, result.value);
    parseState.errors!.push(createProblem(parseState.text.getLocation(result.offset), result.message));
    parseState.nestingDepth = nestingDepth;
    resumePattern.lastIndex = offset + 1;
    return P.makeSuccess(resumePattern.exec(input)?.index ?? input.length, undefined);
  });
}

const endOfInput = matchToken('an operator or the end', (next) => next.kind === 'end');

/** Parses all of `text`. Throws an `OclError` on a syntax error. */
export function parseAll<T>(parser: Parser<T>, text: OclText, options: ParseOptions = {}): T {
  parseState = { ...options, text, nestingDepth: 0, tokenOffset: -1 };
  const result = tryParse(parser.skip(endOfInput), text.text, 0);
  if (result instanceof ParseError) throw new OclError(createProblem(text.getLocation(result.offset), result.message));
  return result.value;
}
