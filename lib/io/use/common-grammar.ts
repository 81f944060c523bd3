// Parsers shared by the grammars of USE models and scripts.
import P, { type Parser } from 'parsimmon';
import { matchText, matchToken, repeatWhile } from '../../ocl/syntax/combinators.js';
import { getExpressionParser } from '../../ocl/syntax/expression-grammar.js';
import type { Token } from '../../ocl/syntax/lexer.js';
import type { Syntax } from '../../ocl/syntax/syntax-tree.js';

export const expression: Parser<Syntax> = getExpressionParser({ use: true });

export const anyToken: Parser<Token> = matchToken("'end'", (next) => next.kind !== 'end');

export function createFailingParser(expected: string): Parser<never> {
  return matchToken(expected, () => false) as Parser<never>;
}

export function wrapInParentheses<T>(parser: Parser<T>): Parser<T> {
  return parser.wrap(matchText('('), matchText(')'));
}

export function repeatWhileKeyword<T>(keywords: readonly string[], parser: Parser<T>): Parser<T[]> {
  return repeatWhile((next) => keywords.includes(next.text), parser);
}

/**
 * Skips tokens up to and including the `end` that closes the current block, passing over nested `begin`, `do` and `if`
 * blocks.
 */
export const restOfBlock: Parser<unknown> = P.of(undefined).chain(() => {
  let depth = 0;
  const shouldContinue = ({ text, kind }: Token): boolean => {
    if (text === 'begin' || text === 'do' || text === 'if') depth++;
    return kind !== 'end' && !((text === 'end' || text === 'endif') && depth-- === 0);
  };
  return repeatWhile(shouldContinue, anyToken).then(matchText('end'));
});

const COMMENT_OR_STRING = /--.*|\/\/.*|\/\*[^]*?(?:\*\/|$)|'(?:[^'\\\r\n]|\\.)*'/.source;

/**
 * Replaces the matches of `target` outside comments and strings with spaces, which preserves offsets. Without `target`,
 * replaces the comments.
 */
export function replaceWithSpaces(text: string, target?: RegExp): string {
  const pattern = new RegExp(`(${COMMENT_OR_STRING})${target ? `|${target.source}` : ''}`, 'g');
  return text.replace(pattern, (match, commentOrString: string | undefined) => {
    const isPreserved = target
      ? commentOrString !== undefined
      : match.startsWith("'") || /^\/\*(?![^]*\*\/$)/.test(match);
    return isPreserved ? match : match.replace(/[^\r\n]/g, ' ');
  });
}

/**
 * Replaces the model name before an imported type, such as `Dates#` in `Dates#Date`, with spaces. The prefix is not
 * needed, because the types of all loaded `.use` files share one namespace.
 */
export function removeModelQualifiers(text: string): string {
  return /\w#\w/.test(text) ? replaceWithSpaces(text, /\b(?!(?:then|else|in)#)\w+#(?=\w)/) : text;
}
