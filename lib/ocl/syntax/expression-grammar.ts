import P, { type Parser } from 'parsimmon';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { OclText } from '../../../metamodel/support/source.js';
import { createAccessParser, createBindingParser } from './access-grammar.js';
import {
  attachSpan,
  isName,
  limitNesting,
  matchText,
  matchToken,
  parseAll,
  parseSeparated,
  repeatWhile,
  switchOnToken,
} from './combinators.js';
import type { Token } from './lexer.js';
import { addBracedSuffix, createLiteralSelector } from './literal-grammar.js';
import type { Access, Name, Syntax, SyntaxOf, TemporalOperator } from './syntax-tree.js';

export type Precedence = ReadonlyMap<string, number>;

/** Maps each operator to its rank. `levels` are space-separated operators, from lowest to highest precedence. */
function createPrecedenceTable(...levels: string[]): Precedence {
  return new Map(levels.flatMap((level, rank) => level.split(' ').map((operator) => [operator, rank] as const)));
}

export const STANDARD_PRECEDENCE: Precedence = createPrecedenceTable(
  ...['implies implies2', 'xor xor2', 'or or2', 'and and2', '= <>', '< > <= >=', '+ -', '* /'],
);

export const USE_PRECEDENCE: Precedence = createPrecedenceTable(
  ...['implies', 'or', 'xor', 'and', '= <>', '< > <= >=', '+ -', '* / div'],
);

/** Builds a left-associative tree from a flat chain of binary operators, without recursion. */
export function groupOperators(first: Syntax, rest: readonly [Name, Syntax][], precedence: Precedence): Syntax {
  const operands = [first];
  const operators: Name[] = [];
  const reduceOperators = (rank: number): void => {
    while (operators.length > 0 && precedence.get(operators.at(-1)!.text)! >= rank) {
      const [left, right] = operands.splice(-2);
      operands.push({ kind: 'binary', operator: operators.pop()!, left, right, start: left.start, end: right.end });
    }
  };
  for (const [operator, operand] of rest) {
    reduceOperators(precedence.get(operator.text)!);
    operators.push(operator);
    operands.push(operand);
  }
  reduceOperators(0);
  return operands[0];
}

/** Syntax extensions to accept in addition to OCL 2.4 and Eclipse's extensions. */
export interface SyntaxOptions {
  /** Whether to use the literals, comments and operator precedence of the USE dialect. */
  readonly use?: boolean;
  /** Whether to accept the temporal operators of cOCL, a CTL-like extension of OCL, as in `Always Globally p`. */
  readonly temporal?: boolean;
}

const NAVIGATION_OPERATORS = ['.', '->', '?.', '?->'];
const UNARY_TEMPORAL_OPERATORS = ['Next', 'Globally', 'Eventually'];

function createTemporalParser(expression: Parser<Syntax>): Parser<Syntax> {
  type TemporalParts = [operator: Token, operands: Syntax[]];
  const unary = P.seqMap(matchText(...UNARY_TEMPORAL_OPERATORS), expression, (word, operand): TemporalParts => [
    word,
    [operand],
  ]);
  const binary = P.seqMap(expression, matchText('Until', 'Unless'), expression, (a, word, b): TemporalParts => [
    word,
    [a, b],
  ]);
  const formula = switchOnToken((next) => (UNARY_TEMPORAL_OPERATORS.includes(next.text) ? unary : binary));
  return attachSpan(
    P.seqMap(matchText('Always', 'Exists'), formula, (quantifier, [operator, operands]) => ({
      kind: 'temporal' as const,
      quantifier: quantifier.text as SyntaxOf<'temporal'>['quantifier'],
      operator: operator.text as TemporalOperator,
      operands,
    })),
  );
}

function createExpressionParser({ use = false, temporal = false }: SyntaxOptions): Parser<Syntax> {
  const precedence = use ? USE_PRECEDENCE : STANDARD_PRECEDENCE;
  const operator = matchToken('an operator', () => true);
  // Eclipse's operator `not2` is not a reserved word, so it is parsed as an operator only if the next token can start
  // an operand, and otherwise as a name.
  const startsOperand = (token: Token): boolean =>
    token.text === '(' ||
    isName(token) ||
    ['self', 'true', 'false', 'null', 'invalid', 'not', 'if', 'let'].includes(token.text);
  const prefixOperators = use ? ['-', '+', 'not'] : ['-', 'not'];
  const operand: Parser<Syntax> = switchOnToken(({ text }, peekNext) =>
    prefixOperators.includes(text) || (text === 'not2' && !use && startsOperand(peekNext())) ? unary : navigation,
  );

  const createOperatorChain = (isChainEnd: (next: Token, input: string) => boolean): Parser<Syntax> =>
    limitNesting(
      P.seqMap(
        operand,
        repeatWhile((next, input) => precedence.has(next.text) && !isChainEnd(next, input), P.seq(operator, operand)),
        (first, rest) => groupOperators(first, rest, precedence),
      ),
    );
  const expression = createOperatorChain(() => false);
  const mapKey = createOperatorChain((next, input) => input.startsWith('<-', next.start));

  const unary = attachSpan(
    P.seqMap(operator, limitNesting(operand), (operator, operand) => ({ kind: 'unary' as const, operator, operand })),
  );

  const elseBranch: Parser<Syntax> = switchOnToken((next) =>
    next.text === 'elseif' ? limitNesting(conditional) : lastBranch,
  );
  const lastBranch = expression.wrap(matchText('else'), matchText('endif'));
  const conditional = attachSpan(
    P.seqMap(
      operator.then(expression),
      matchText('then').then(expression),
      elseBranch,
      (condition, then, elseValue) => ({
        kind: 'if' as const,
        condition,
        then,
        else: elseValue,
      }),
    ),
  );
  const letExpression = attachSpan(
    P.seqMap(
      operator.then(parseSeparated(createBindingParser(expression))),
      matchText('in').then(expression),
      (bindings, body) => ({
        kind: 'let' as const,
        bindings,
        body,
      }),
    ),
  );
  const parsersByFirstToken = new Map<string, Parser<Syntax>>([
    ['(', attachSpan(expression.wrap(matchText('('), matchText(')')))],
    ['if', conditional],
    ['let', letExpression],
  ]);
  if (temporal)
    for (const word of ['Always', 'Exists']) parsersByFirstToken.set(word, createTemporalParser(expression));

  const access = createAccessParser(expression);
  const selectLiteralParser = createLiteralSelector(expression, mapKey, use);
  const missingExpression = matchToken('an expression', () => false) as Parser<never>;
  const accessOrValue = use ? access : addBracedSuffix(access, expression);
  const selectNameParser = ({ text }: Token): Parser<Syntax> =>
    text === '{' || text === '::' ? accessOrValue : access;
  const primary = switchOnToken<Syntax>(
    (next, peekNext) =>
      parsersByFirstToken.get(next.text) ??
      selectLiteralParser(next, peekNext) ??
      (isName(next) ? selectNameParser(peekNext()) : missingExpression),
  );
  const navigation = P.seqMap(
    primary,
    repeatWhile((next) => NAVIGATION_OPERATORS.includes(next.text), P.seq(operator, access)),
    (first, steps) =>
      steps.reduce<Syntax>(
        (source, [{ text }, step]) => ({ ...step, source, operator: text as Access['operator'], start: source.start }),
        first,
      ),
  );
  return expression;
}

const parserCache = new Map<string, Parser<Syntax>>();

export function getExpressionParser(syntaxOptions: SyntaxOptions): Parser<Syntax> {
  const key = `${!!syntaxOptions.use} ${!!syntaxOptions.temporal}`;
  return getOrCompute(parserCache, key, () => createExpressionParser(syntaxOptions));
}

/** Parses `text` as one expression. Throws an `OclError` at the first syntax error. */
export function parseExpression(text: OclText, syntaxOptions: SyntaxOptions = {}): Syntax {
  return parseAll(getExpressionParser(syntaxOptions), text, { slashComments: syntaxOptions.use });
}
