import P, { type Parser } from 'parsimmon';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import type { OclText } from '../../../metamodel/support/source.js';
import {
  anyName,
  attachSpan,
  emptyParser,
  matchText,
  matchToken,
  parseAfterPrefix,
  parseAll,
  parseIfNext,
  parseListUntil,
  parseSeparated,
  recoverFromErrors,
  repeatWhile,
  switchOnToken,
} from '../../ocl/syntax/combinators.js';
import type { Token } from '../../ocl/syntax/lexer.js';
import type { Name } from '../../ocl/syntax/syntax-tree.js';
import { bareType } from '../../ocl/syntax/type-grammar.js';
import {
  anyToken,
  createFailingParser,
  expression,
  repeatWhileKeyword,
  restOfBlock,
  wrapInParentheses,
} from './common-grammar.js';
import type * as Model from './model-syntax.js';

const ASSOCIATION_KEYWORDS = ['association', 'aggregation', 'composition'];
const CLASS_KEYWORDS = ['class', 'associationclass', 'associationClass'];
const DEFINITION_KEYWORDS = [
  ...ASSOCIATION_KEYWORDS,
  ...CLASS_KEYWORDS,
  'abstract',
  'enum',
  'signal',
  'dataType',
  'context',
];
const SECTION_KEYWORDS = ['attributes', 'operations', 'constraints', 'statemachines', 'end'];
const CLAUSE_KEYWORDS = ['inv', 'existential', 'pre', 'post'];

const semicolon = parseIfNext(';', anyToken);
const parameter = P.seqMap(anyName, matchText(':').then(bareType), (name, type) => ({ name, type }));
const parameters = matchText('(').then(parseListUntil(')', parameter));

/**
 * Parses `member` repeatedly, up to the end of input, a section keyword, or `aggregation end` or `composition end`,
 * which close an association class.
 */
function createMemberListParser<T>(member: Parser<T>): Parser<T[]> {
  const associationClassEnd = /(aggregation|composition)\s+end\b/y;
  const shouldContinue = ({ kind, text, start }: Token, input: string): boolean => {
    associationClassEnd.lastIndex = start;
    return kind !== 'end' && !SECTION_KEYWORDS.includes(text) && !associationClassEnd.test(input);
  };
  return repeatWhile(shouldContinue, member.skip(semicolon));
}

function createSectionParser<T>(word: string, items: Parser<T[]>): Parser<T[]> {
  return parseAfterPrefix(word, items).map((parsedItems) => parsedItems ?? []);
}

const CLAUSE_TERMINATORS = [...CLAUSE_KEYWORDS, ...DEFINITION_KEYWORDS, ...SECTION_KEYWORDS];
const clauseEnd = P.lookahead(
  matchToken(
    "an operator or the next 'inv' or 'context'",
    ({ kind, text }) => kind === 'end' || CLAUSE_TERMINATORS.includes(text),
  ),
);
// Error recovery: after a syntax error in a constraint, parsing resumes at the next line that starts with one of the
// keywords in `CLAUSE_TERMINATORS`.
const clauseBody = recoverFromErrors(
  expression.skip(semicolon).skip(clauseEnd),
  new RegExp(`\\b(?=${CLAUSE_TERMINATORS.join('\\b|')}\\b)(?<=^[ \\t]*)(?!\\w+\\s*[.=<>-])`, 'gm'),
);

function createClauseListParser(
  keywords: string[],
  body: Parser<Model.ClauseSyntax['body']>,
): Parser<Model.ClauseSyntax[]> {
  const keyword = anyToken.chain((word) => (word.text === 'existential' ? matchText('inv') : emptyParser).result(word));
  const optionalName = switchOnToken<Name | undefined>((next) => (next.text === ':' ? emptyParser : anyName));
  const clause = P.seqMap(keyword, optionalName.skip(matchText(':')), body, ({ text, start }, name, body) => {
    return { kind: text as Model.ClauseSyntax['kind'], start, name, body };
  });
  return repeatWhileKeyword(keywords, clause);
}

const invariants = createClauseListParser(['inv', 'existential'], clauseBody);

const attributeExpression = P.seqMap(anyToken.skip(matchText(':', '=')), expression, ({ text }, body) =>
  text === 'init' ? { initial: body } : { derivation: body },
);
const attribute = P.seqMap(
  parameter,
  switchOnToken((next) => (['derive', 'derived', 'init'].includes(next.text) ? attributeExpression : P.of({}))),
  (declaration, expressions): Model.AttributeSyntax => ({ ...declaration, ...expressions }),
);

const operation = P.seqMap(
  anyName,
  // The constructor of a USE `dataType` can list the arguments for its supertype in a second pair of parentheses, as in
  // `Circle(x : Real, r : Real)(x)`. That list is skipped.
  parameters.skip(parseAfterPrefix('(', parseListUntil(')', anyName))),
  parseAfterPrefix(':', bareType),
  parseAfterPrefix('=', expression),
  parseIfNext('begin', attachSpan(anyToken.then(restOfBlock).result({}))),
  createClauseListParser(['pre', 'post'], expression),
  (name, parameters, type, body, imperativeBody, clauses) => ({
    name,
    parameters,
    type,
    body,
    imperativeBody,
    clauses,
  }),
);

const bound = matchToken("a number or '*'", ({ kind, text }) => kind === 'integer' || text === '*').map(({ text }) =>
  text === '*' ? Infinity : Number(text),
);
const range = P.seqMap(
  bound,
  parseAfterPrefix('..', bound),
  (first, last) => [first === Infinity ? 0 : first, last ?? first] as const,
);

const derivedEnd = P.seqMap(
  parseIfNext('(', wrapInParentheses(parseSeparated(anyName.skip(parseAfterPrefix(':', bareType))))),
  matchText('=').then(expression),
  (variables, body) => ({ kind: 'derived' as const, variables, body }),
);
const MODIFIERS = new Map<string, Parser<Model.EndModifier>>([
  ['ordered', P.of({ kind: 'ordered' })],
  ['union', P.of({ kind: 'union' })],
  ['subsets', anyName.map((role) => ({ kind: 'subsets', role }))],
  ['redefines', anyName.map((role) => ({ kind: 'redefines', role }))],
  ['qualifier', parameters.map((parameters) => ({ kind: 'qualifier', parameters }))],
  ['derived', derivedEnd],
  ['derive', derivedEnd],
]);
const ends = createMemberListParser(
  P.seqMap(
    anyName,
    parseSeparated(range).wrap(matchText('['), matchText(']')),
    parseAfterPrefix('role', anyName),
    repeatWhileKeyword(
      [...MODIFIERS.keys()],
      anyToken.chain(({ text }) => MODIFIERS.get(text)!),
    ),
    (type, ranges, role, modifiers): Model.EndSyntax => ({ type, ranges, role, modifiers }),
  ),
);

const association = P.seqMap(
  anyToken,
  anyName,
  ends.wrap(matchText('between'), matchText('end')),
  ({ text }, name, ends): Model.AssociationSyntax => ({ kind: 'association', keyword: text, name, ends }),
);

const bracketedExpression = parseIfNext('[', expression.wrap(matchText('['), matchText(']')));
const state = P.seqMap(anyName, parseAfterPrefix(':', anyName), bracketedExpression, (name, kind, invariant) => ({
  name,
  kind,
  invariant,
}));
const triggerParameters = parseAfterPrefix('(', parseListUntil(')', anyName.skip(parseAfterPrefix(':', bareType))));
const transition = P.seqMap(
  anyName.skip(matchText('->')),
  anyName,
  parseAfterPrefix(
    '{',
    P.seq(bracketedExpression, anyName.skip(triggerParameters), bracketedExpression).skip(matchText('}')),
  ),
  (source, target, label): Model.TransitionSyntax => {
    const [guard, trigger, postcondition] = label ?? [];
    return { source, target, guard, trigger, postcondition };
  },
);
const stateMachine = P.seqMap(
  anyToken.then(anyName).skip(matchText('states')),
  repeatWhile(({ kind, text }) => kind !== 'end' && text !== 'transitions', state).skip(matchText('transitions')),
  repeatWhile(({ kind, text }) => kind !== 'end' && text !== 'end', transition).skip(matchText('end')),
  (name, states, transitions): Model.StateMachineSyntax => ({ name, states, transitions }),
);

const classBody = P.seq(
  createSectionParser('attributes', createMemberListParser(attribute)),
  createSectionParser('operations', createMemberListParser(operation)),
  createSectionParser('constraints', invariants),
  createSectionParser('statemachines', repeatWhileKeyword(['psm'], stateMachine)),
);

function createClassParser(abstract: boolean): Parser<Model.ClassSyntax> {
  return P.seqMap(
    matchText(...CLASS_KEYWORDS).then(anyName),
    createSectionParser('<', parseSeparated(anyName)),
    parseAfterPrefix('between', ends),
    classBody,
    repeatWhileKeyword(['aggregation', 'composition'], anyToken).skip(matchText('end')),
    (name, supertypes, ends, [attributes, operations, invariants, stateMachines], [aggregationKeyword]) => ({
      kind: 'class',
      ...{ name, abstract, supertypes, attributes, operations, invariants, stateMachines },
      association: ends && { kind: 'association', keyword: aggregationKeyword?.text ?? 'association', name, ends },
    }),
  );
}

function createDataTypeParser(abstract: boolean): Parser<Model.DataTypeSyntax> {
  return P.seqMap(
    anyToken.then(anyName),
    createSectionParser('<', parseSeparated(anyName)),
    classBody.skip(matchText('end')),
    (name, supertypes, [attributes, operations, invariants]) => ({
      kind: 'dataType',
      ...{ name, abstract, supertypes, attributes, operations, invariants },
    }),
  );
}

const signal = anyToken.then(anyName.skip(restOfBlock)).map((name) => ({ kind: 'signal' as const, name }));

const enumeration = P.seqMap(
  anyToken.then(anyName),
  matchText('{').then(parseListUntil('}', anyName)).skip(semicolon),
  (name, literals) => ({ kind: 'enum' as const, name, literals }),
);

const contextVariables = parseSeparated(anyName).skip(matchText(':'));
const context = P.seqMap(
  anyToken.then(switchOnToken((_, following) => ([':', ','].includes(following().text) ? contextVariables : P.of([])))),
  anyName,
  parseAfterPrefix(
    '::',
    P.seqMap(anyName, parameters, parseAfterPrefix(':', bareType), (name, parameters) => ({ name, parameters })),
  ),
  createClauseListParser(CLAUSE_KEYWORDS, clauseBody),
  (variables, type, operation, clauses): Model.ContextSyntax => ({
    kind: 'context',
    variables,
    type,
    operation,
    clauses,
  }),
);

const abstractDataType = createDataTypeParser(true);
const abstractClass = createClassParser(true);
const DEFINITIONS = new Map<string, Parser<Model.DefinitionSyntax | undefined>>([
  ...ASSOCIATION_KEYWORDS.map((word) => [word, association] as const),
  ...CLASS_KEYWORDS.map((word) => [word, createClassParser(false)] as const),
  [
    'abstract',
    anyToken.then(
      switchOnToken<Model.DefinitionSyntax>(({ text }) =>
        text === 'signal' ? signal : text === 'dataType' ? abstractDataType : abstractClass,
      ),
    ),
  ],
  ['signal', signal],
  ['dataType', createDataTypeParser(false)],
  ['enum', enumeration],
  ['constraints', anyToken.result(undefined)],
  ['context', context],
]);
const unknownDefinition = createFailingParser("'class', 'association', 'enum', 'constraints' or 'context'");

/**
 * Parses `import Names from "file.use"` and returns the path. The names are skipped, because oclkit makes all types of
 * an imported file visible.
 */
const importClause: Parser<Name> = repeatWhile(({ kind, text }) => kind !== 'end' && text !== 'from', anyToken)
  .then(matchText('from'))
  .then(P.optWhitespace)
  .then(
    attachSpan(
      P.regexp(/"([^"\r\n]+)"|'([^'\r\n]+)'/)
        .desc('a path in quotes')
        .map((quoted) => ({ text: quoted.slice(1, -1) })),
    ),
  );

const model = P.seqMap(
  repeatWhileKeyword(['import'], importClause),
  matchText('model').then(anyName),
  repeatWhile(
    (next) => next.kind !== 'end',
    switchOnToken((next) => DEFINITIONS.get(next.text) ?? unknownDefinition),
  ),
  (imports, name, definitions): Model.ModelSyntax => ({
    imports,
    name,
    definitions: definitions.filter((definition) => definition !== undefined),
  }),
);

/**
 * Parses a USE model. Appends syntax errors in constraints to `errors`, and throws an `OclError` for any other syntax
 * error.
 */
export function parseModel(text: OclText, errors: Problem[]): Model.ModelSyntax {
  return parseAll(model, text, { slashComments: true, errors });
}
