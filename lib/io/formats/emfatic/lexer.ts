import { ParseError, type Token } from '../../../ocl/syntax/lexer.js';

const TRIVIA = /\s+|\/\/[^\r\n]*|\/\*[^]*?\*\//y;
const TOKEN = /(~?[\p{L}_$][\p{L}\p{N}\p{M}_$]*)|(\d+)|\.\.|->|[^]/uy;

function findStringEnd(input: string, start: number): number {
  for (let offset = start + 1; offset < input.length; offset++) {
    if (input[offset] === '\\') offset++;
    else if (input[offset] === input[start]) return offset + 1;
  }
  throw new ParseError('This quote is never closed.', start);
}

/** Returns the first Emfatic token at or after `startOffset`. An escaped name is a `word` that starts with `~`. */
export function scanEmfaticToken(input: string, startOffset: number): Token {
  let start = (TRIVIA.lastIndex = startOffset);
  while (TRIVIA.test(input)) start = TRIVIA.lastIndex;
  const createToken = (kind: Token['kind'], text: string): Token => ({ kind, text, start, end: start + text.length });
  if (start >= input.length) return createToken('end', '');
  if (input.startsWith('/*', start)) throw new ParseError("This comment is never closed with '*/'.", start);
  if (`"'`.includes(input[start])) return createToken('string', input.slice(start, findStringEnd(input, start)));
  TOKEN.lastIndex = start;
  const [text, word, integer] = TOKEN.exec(input)!;
  return createToken(word ? 'word' : integer ? 'integer' : 'symbol', text);
}
