import P, { type Parser } from 'parsimmon';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { OclText } from '../../../metamodel/support/source.js';
import {
  anyName,
  attachSpan,
  emptyParser,
  isName,
  limitNesting,
  matchText,
  parseAfterPrefix,
  parseAll,
  parseIfNext,
  parseListUntil,
  parseSeparated,
  path,
  switchOnToken,
} from '../../ocl/syntax/combinators.js';
import { decodeQuotedToken, ParseError, type Token } from '../../ocl/syntax/lexer.js';
import type { Name, Syntax } from '../../ocl/syntax/syntax-tree.js';
import { bareType } from '../../ocl/syntax/type-grammar.js';
import { expression as anyExpression, anyToken, wrapInParentheses } from './common-grammar.js';
import type { Creation, Operand, Participant, Statement } from './script-syntax.js';

const createBlock = (statements: readonly Statement[]): Statement =>
  statements.length === 1 && statements[0].kind !== 'declare' ? statements[0] : { kind: 'block', statements };

const OPERAND_TERMINATORS = ['', ',', ')', '}', ';'];

/**
 * Returns the syntax node if the token `next` is a string, an integer or a variable name. Most operands in scripts are
 * one such token, and this fast path avoids the full OCL expression parser for them.
 */
function tryParseAtom(next: Token): Syntax | undefined {
  const { kind, text, start, end } = next;
  if (kind === 'string') return { kind, value: decodeQuotedToken(next), start, end };
  if (kind === 'integer' && text.length < 16) return { kind, value: Number(text), start, end };
  const isVariable = kind === 'word' && isName(next) && !/^[A-Z]/.test(text);
  return isVariable ? { kind: 'access', path: [{ text, start, end }], atPre: false, start, end } : undefined;
}

const atom = anyToken.map((next) => tryParseAtom(next)!);

const expression: Parser<Syntax> = switchOnToken((next, following) => {
  const { text } = following();
  return (OPERAND_TERMINATORS.includes(text) || (text === '{' && next.kind === 'word')) && tryParseAtom(next)
    ? atom
    : anyExpression;
});

const operand: Parser<Operand> = switchOnToken<Operand>((next, following) =>
  (next.text === 'new' || next.text === 'create') && following().kind !== 'symbol'
    ? limitNesting(creation)
    : expression,
);

const participants: Parser<Participant[]> = wrapInParentheses(
  parseSeparated(
    P.seqMap(operand, parseAfterPrefix('{', parseListUntil('}', operand)), (object, qualifiers = []) => ({
      object,
      qualifiers,
    })),
  ),
);

const optionalExpression = switchOnToken<Syntax | undefined>((next) => (next.text === ')' ? emptyParser : expression));

const creation: Parser<Creation> = attachSpan(
  P.seqMap(
    anyToken.then(path),
    parseIfNext('(', wrapInParentheses(optionalExpression)),
    parseAfterPrefix('between', participants),
    (type, name, between) => ({ kind: 'new' as const, type, name, between }),
  ),
);

const create = P.seqMap(
  anyToken.then(parseSeparated(anyName)),
  matchText(':').then(path),
  parseAfterPrefix('between', participants),
  (names, type, between) =>
    createBlock(
      names.map(({ text, start, end }) => {
        return { kind: 'new', type, name: { kind: 'string', value: text, start, end }, between, start, end };
      }),
    ),
);

/** `x := value`, `object.feature := value`, or a call. */
const assignment: Parser<Statement> = expression.chain((target) => {
  if (target.kind === 'access' && target.arguments) return P.of<Statement>({ kind: 'call', call: target });
  if (target.kind !== 'access' || target.path.length > 1 || target.brackets) {
    throw new ParseError("Expected a command, such as 'new', 'insert' or an assignment.", target.start);
  }
  const [name] = target.path;
  const { source: object } = target;
  return matchText(':=')
    .then(operand)
    .map((value) => (object ? { kind: 'set', object, feature: name, value } : { kind: 'let', name, value }));
});

const binding = P.seqMap(
  anyName,
  parseAfterPrefix(':', bareType),
  matchText('=', ':=').then(operand),
  (name, type, value) => {
    return { kind: 'let' as const, name, type, value };
  },
);

const declaration = P.seqMap(anyName, matchText(':').then(bareType), (name: Name, type) => ({ name, type }));

const operationExit = P.seqMap(
  anyToken,
  switchOnToken<Syntax | undefined>(({ kind, text }) => (kind === 'end' || text === ';' ? emptyParser : expression)),
  (keyword, result): Statement => ({ kind: 'exit', keyword, result }),
);

const createLinkStatementParser = (kind: 'insert' | 'delete', preposition: string): Parser<Statement> =>
  P.seqMap(participants, matchText(preposition).then(anyName), (between, association) => ({
    kind,
    association,
    between,
  }));

const statement: Parser<Statement> = switchOnToken((next, following) => {
  if (next.kind === 'end' || [';', 'end', 'else'].includes(next.text)) return P.of(createBlock([]));
  const isAssigned = ['.', ':='].includes(following().text);
  return (!isAssigned && STATEMENTS.get(next.text)) || assignment;
});

export const statements: Parser<Statement> = limitNesting(parseSeparated(statement, ';').map(createBlock));

const body = statements.skip(matchText('end'));

const parsedBodies = new WeakMap<OclText, Statement>();

/**
 * Parses the body of an operation, from `begin` to `end`, and caches the result. Throws an `OclError` for a syntax
 * error.
 */
export function parseOperationBody(text: OclText): Statement {
  return getOrCompute(parsedBodies, text, () => parseAll(statement, text, { slashComments: true }));
}

const STATEMENTS = new Map<string, Parser<Statement>>([
  ['new', creation],
  ['create', create],
  ['opexit', operationExit],
  ...Object.entries<Parser<Statement>>({
    set: assignment,
    assign: assignment,
    let: binding,
    declare: parseSeparated(declaration).map((variables) => ({ kind: 'declare', variables })),
    openter: P.seqMap(
      anyExpression,
      anyName,
      matchText('(').then(parseListUntil(')', expression)),
      (object, operation, args) => {
        return { kind: 'enter', object, operation, args };
      },
    ),
    while: P.seqMap(expression.skip(matchText('do')), body, (condition, body) => ({ kind: 'while', condition, body })),
    destroy: parseSeparated(expression).map((objects) => ({ kind: 'destroy', objects })),
    insert: createLinkStatementParser('insert', 'into'),
    delete: createLinkStatementParser('delete', 'from'),
    begin: body,
    for: P.seqMap(anyName.skip(matchText('in')), expression.skip(matchText('do')), body, (variable, source, body) => {
      return { kind: 'for', variable, source, body };
    }),
    if: P.seqMap(
      expression.skip(matchText('then')),
      statements,
      parseAfterPrefix('else', statements).skip(matchText('end')),
      (condition, then, elseBranch) => {
        return { kind: 'branch', condition, then, else: elseBranch };
      },
    ),
  }).map(([word, rest]) => [word, anyToken.then(rest)] as const),
]);
