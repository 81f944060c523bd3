import P, { type Parser } from 'parsimmon';
import { OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { createOclText, type Source } from '../../../metamodel/support/source.js';
import {
  anyName,
  attachSpan,
  emptyParser,
  isName,
  matchText,
  matchToken,
  parseAfterPrefix,
  parseAll,
  parseIfNext,
  parseSeparated,
  path,
  recoverFromErrors,
  repeatWhile,
  switchOnToken,
} from './combinators.js';
import { getExpressionParser, type SyntaxOptions } from './expression-grammar.js';
import { decodeQuotedToken, ParseError, type Token } from './lexer.js';
import type { Clause, Context, Import, Name, OclDocument, Syntax, TypeSyntax } from './syntax-tree.js';
import { bareType, COLLECTION_KEYWORDS, declaration, parameters, type } from './type-grammar.js';
import { describeTypo, findIntendedKeyword } from './typo-hints.js';

const CLAUSE_KEYWORDS = ['inv', 'def', 'static', 'derive', 'init', 'body', 'pre', 'post'];
const SECTION_KEYWORDS = ['context', 'package', 'endpackage', 'import', 'include', 'library'];

// After a syntax error, parsing resumes at the next line that starts with one of `keywords`.
const createResumePattern = (keywords: readonly string[]): RegExp =>
  new RegExp(`(?<=^[ \\t]*)(?:${keywords.join('|')})\\b(?!\\s*[.=<>-])`, 'gm');
export const SECTION_AND_CLAUSE_KEYWORDS: readonly string[] = [...CLAUSE_KEYWORDS, ...SECTION_KEYWORDS];
export const NEXT_CLAUSE: RegExp = createResumePattern(SECTION_AND_CLAUSE_KEYWORDS);
const NEXT_SECTION = createResumePattern(SECTION_KEYWORDS);

const isClauseStart = (next: Token): boolean => CLAUSE_KEYWORDS.includes(next.text);
const clauseEnd = P.lookahead(
  matchToken(
    "an operator or the next 'inv', 'def' or 'context'",
    (next) => next.kind === 'end' || isClauseStart(next) || SECTION_KEYWORDS.includes(next.text),
  ),
);

const optionalName = switchOnToken<Name | undefined>((next) =>
  next.text === ':' || next.text === '(' ? emptyParser : anyName,
);

const noTypeParameters = switchOnToken(({ text, start }) => {
  if (text === '(' || text === '<') throw new ParseError('Type parameters are not supported. Use OclAny.', start);
  return emptyParser;
});

function createClauseParser(expression: Parser<Syntax>): Parser<Clause | undefined> {
  const head = P.seqMap(
    matchText(...CLAUSE_KEYWORDS),
    optionalName,
    parseAfterPrefix('(', expression.skip(matchText(')'))).skip(matchText(':')),
    ({ text }, name, message) => ({ keyword: text as Clause['keyword'], name, message }),
  );
  const definitionHead = P.seqMap(
    parseIfNext('static', matchText('static')).skip(matchText('def')),
    optionalName.skip(matchText(':')).skip(noTypeParameters),
    anyName,
    parseIfNext('(', parameters),
    parseAfterPrefix(':', type).skip(matchText('=')),
    (isStatic, label, name, parameters, type) => ({
      keyword: 'def' as const,
      name: label,
      defines: { name, parameters, type, static: isStatic !== undefined },
    }),
  );
  const anyHead = switchOnToken<Omit<Clause, 'start' | 'end'>>(({ text }) =>
    text === 'def' || text === 'static' ? definitionHead : head,
  );
  const body = recoverFromErrors(expression.skip(clauseEnd), NEXT_CLAUSE);
  return recoverFromErrors(attachSpan(P.seqMap(anyHead, body, (head, body) => ({ ...head, body }))), NEXT_CLAUSE);
}

type Section = { import: Import } | { package: Name[] | undefined; invariants?: Context } | { context: Context };

const uri = matchToken('a file or namespace in quotes', (next) => next.kind === 'string').map(decodeQuotedToken);
const alias = switchOnToken<Name | undefined>((next, peekNext) =>
  isName(next) && peekNext().text === ':' ? anyName.skip(matchText(':')) : emptyParser,
);
/** Parses the `::name` segments of an import's qualified name, up to an optional `::*`. */
const importedNames = repeatWhile(
  (next) => next.text === '::',
  matchText('::').then(
    switchOnToken<Name | undefined>(({ text }) => (text === '*' ? matchText('*').result(undefined) : anyName)),
  ),
).map((names) => names.filter((name) => name !== undefined));
const importTarget = switchOnToken<Pick<Import, 'uri' | 'path'>>((next) => {
  if (next.kind === 'word')
    return P.seqMap(anyName, importedNames, (first, rest) => ({ uri: '', path: [first, ...rest] }));
  const location = next.kind === 'escapedName' ? anyName.map(({ text }) => text) : uri;
  return P.seqMap(location, importedNames, (uri, names) => ({ uri, path: names.length > 0 ? names : undefined }));
});
const importSection = attachSpan(
  P.seqMap(matchText('import', 'include', 'library'), alias, importTarget, (_, alias, target) => ({
    alias,
    ...target,
  })),
);

const selfNames = parseSeparated(anyName).skip(matchText(':'));
/**
 * Reports a miswritten keyword, as in `context Book Inv:`. That text would otherwise parse as Eclipse's `context
 * variable Class`, with `Book` as the name of `self` and `Inv` as the class.
 */
const noMisspelledKeyword = switchOnToken(({ text, start }, peekNext) => {
  const isClassName = isClauseStart(peekNext()) || peekNext().text === '::';
  if (isClassName || !CLAUSE_KEYWORDS.includes(findIntendedKeyword(text) ?? '')) return emptyParser;
  throw new ParseError(`Expected a keyword, but found '${text}'. ${describeTypo(text)}`, start);
});
const contextVariables = switchOnToken((_, peekNext) => {
  const second = peekNext();
  if ([':', ','].includes(second.text)) return selfNames;
  // Eclipse declares an alias for `self` without a colon, as in `context m Member`.
  return isName(second) && !SECTION_AND_CLAUSE_KEYWORDS.includes(second.text)
    ? P.seq(anyName).skip(noMisspelledKeyword)
    : P.of([]);
});
const contextParameters = matchText('(').then(
  switchOnToken((next) => (next.text === ')' ? P.of([]) : parseSeparated(declaration))).skip(matchText(')')),
);

// The type after the colon in `context C::op() : Type`. Eclipse allows the colon with no type after it.
const contextType = switchOnToken<TypeSyntax | undefined>((next) => (isClauseStart(next) ? emptyParser : type));

const contextTarget = switchOnToken<Pick<Context, 'path' | 'constructedType'>>(({ text }, peekNext) =>
  [...COLLECTION_KEYWORDS, 'Map'].includes(text) && peekNext().text === '('
    ? bareType.map((constructedType) => ({ path: [], constructedType }))
    : path.map((path) => ({ path })),
);

function createSectionParser(expression: Parser<Syntax>): Parser<Section> {
  const clauses = repeatWhile(isClauseStart, createClauseParser(expression)).map((parsed) =>
    parsed.filter((clause) => clause !== undefined),
  );
  const packageInvariants = parseIfNext(
    'inv',
    attachSpan(clauses.map((clauses) => ({ variables: [], path: [], clauses }))),
  );
  const context = attachSpan(
    P.seqMap(
      matchText('context').then(noTypeParameters).then(contextVariables),
      contextTarget,
      parseIfNext('(', contextParameters),
      parseAfterPrefix(':', contextType),
      clauses,
      (variables, target, parameters, type, clauses) => ({
        variables,
        ...target,
        parameters,
        type,
        clauses,
      }),
    ),
  );
  const sections = new Map<string, Parser<Section>>([
    ['context', context.map((context) => ({ context }))],
    [
      'package',
      P.seqMap(matchText('package'), path, packageInvariants, (_, path, invariants) => ({ package: path, invariants })),
    ],
    ['endpackage', matchText('endpackage').result({ package: undefined })],
    ...['import', 'include', 'library'].map(
      (keyword) => [keyword, importSection.map((declaration) => ({ import: declaration }))] as const,
    ),
  ]);
  const unknownSection = matchToken("'context', 'package' or 'import'", () => false) as Parser<never>;
  return switchOnToken((next) => sections.get(next.text) ?? unknownSection);
}

/**
 * Parses a Complete OCL document. Each syntax error is appended to `errors`, and only the clause that contains it is
 * skipped.
 */
export function parseDocument(source: Source, errors: Problem[], syntaxOptions: SyntaxOptions = {}): OclDocument {
  const text = createOclText(source);
  const section = recoverFromErrors(createSectionParser(getExpressionParser(syntaxOptions)), NEXT_SECTION);
  const imports: Import[] = [];
  const contexts: Context[] = [];
  try {
    const sections = repeatWhile((next) => next.kind !== 'end', section);
    let openPackage: Name[] | undefined;
    for (const parsed of parseAll(sections, text, { errors, slashComments: syntaxOptions.use })) {
      if (!parsed) continue;
      if ('import' in parsed) imports.push(parsed.import);
      else if ('context' in parsed) contexts.push({ ...parsed.context, package: openPackage });
      else {
        openPackage = parsed.package;
        if (parsed.invariants) contexts.push({ ...parsed.invariants, package: openPackage });
      }
    }
  } catch (error) {
    if (!(error instanceof OclError)) throw error;
    errors.push(...error.problems);
  }
  return { text, imports, contexts };
}
