// Completes text that is still being typed, so that it parses.
import type { Dialect } from '../../ocl/stdlib/dialect.js';
import { NEXT_CLAUSE, SECTION_AND_CLAUSE_KEYWORDS } from '../../ocl/syntax/document-grammar.js';
import { ParseError, scanToken, type Token } from '../../ocl/syntax/lexer.js';
import type { TextAnalyzer } from './analyzers.js';

/** Tokenizes `text` up to its end, or up to an unterminated string or comment. */
export function tokenizePrefix(text: string, { dialect }: TextAnalyzer): Token[] {
  return tokenize(text, dialect).tokens;
}

/** Tokenizes `text`. If a string or comment is unterminated, `tokens` end before it and `errorOffset` is its start. */
export function tokenize(text: string, dialect: Dialect): { tokens: Token[]; errorOffset?: number } {
  const tokens: Token[] = [];
  try {
    for (
      let token, offset = 0;
      (token = scanToken(text, offset, dialect.syntaxOptions.use)).kind !== 'end';
      offset = token.end
    )
      tokens.push(token);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return { tokens, errorOffset: error.offset };
  }
  return { tokens };
}

/** Maps each opening token to the text that closes its construct. */
const CLOSERS = new Map(
  Object.entries({
    '(': ')',
    '[': ']',
    '{': '}',
    ';': ' | null',
    if: ' then null else null endif',
    elseif: ' then null else null endif',
    then: ' else null endif',
    else: ' endif',
    let: ' in null',
  }),
);

/** Maps each closing token to the opening tokens that it can match: `)` matches `(`, and `else` matches `then`. */
const OPENERS = new Map(
  Object.entries({
    ')': ['('],
    ']': ['['],
    '}': ['{'],
    '|': [';'],
    then: ['if', 'elseif'],
    elseif: ['then'],
    else: ['then'],
    endif: ['else'],
    in: ['let'],
  }),
);

/**
 * Returns the tokens of the last clause of a Complete OCL document, starting at its keyword, such as `inv` or
 * `context`. If `analyzer` analyzes a single expression, returns all `tokens`.
 */
export function getLastClause(tokens: readonly Token[], text: string, analyzer: TextAnalyzer): readonly Token[] {
  const startsClause = ({ text: word, start }: Token, index: number): boolean =>
    SECTION_AND_CLAUSE_KEYWORDS.includes(word) &&
    index < tokens.length - 1 &&
    (index === 0 || word === 'inv' || word === 'def' || text.slice(tokens[index - 1].end, start).includes('\n'));
  return analyzer.kind === 'query' ? tokens : tokens.slice(Math.max(0, tokens.findLastIndex(startsClause)));
}

/**
 * Makes a half-typed text parse. Returns `head`, the text before the cursor, followed by closers for the brackets,
 * `if`s and `let`s left open in `clause`, the tokens of its last clause. Of `tail`, the text after the cursor, only the
 * later clauses (`inv`, `context` and so on) are appended.
 */
export function closeOpenConstructs(
  head: string,
  clause: readonly Token[],
  tail: string,
  analyzer: TextAnalyzer,
): string {
  const open: string[] = [];
  for (const { text } of clause) {
    if (OPENERS.get(text)?.includes(open.at(-1)!)) open.pop();
    if (CLOSERS.has(text)) open.push(text);
  }
  const closers = open.reverse().map((text) => CLOSERS.get(text));
  const nextLine = tail.search(/[\r\n]/);
  const rest = analyzer.kind === 'query' || nextLine < 0 ? '' : tail.slice(nextLine);
  const next = rest.search(NEXT_CLAUSE);
  return `${head}${closers.join('')}\n${next < 0 ? '' : rest.slice(next)}`;
}
