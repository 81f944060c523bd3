import P, { type Parser } from 'parsimmon';
import {
  anyName,
  attachSpan,
  emptyParser,
  isName,
  matchText,
  parseAfterPrefix,
  parseIfNext,
  parseListUntil,
  parseSeparated,
  path,
  switchOnToken,
} from './combinators.js';
import type { Access, Arguments, Binding, Declaration, IteratorDeclaration, Syntax } from './syntax-tree.js';
import { declaration, type } from './type-grammar.js';

/** Creates the parser for `name : Type = value`, where the type is optional. */
export function createBindingParser(expression: Parser<Syntax>): Parser<Binding> {
  return P.seqMap(declaration, matchText('=').then(expression), (variable, value) => ({ ...variable, value }));
}

/**
 * The separator in a Map entry, as in `Map{key with value}`, or between two iterator variables: `with`, or Eclipse's
 * older `<-`.
 */
export const keyValueSeparator: Parser<unknown> = switchOnToken((next) =>
  next.text === '<' ? matchText('<').then(matchText('-')) : matchText('with'),
);

const coIterator = switchOnToken<Declaration | undefined>(({ text }) =>
  text === 'with' || text === '<' ? keyValueSeparator.then(declaration) : emptyParser,
);
/** USE lets an iterator variable be called `self`. */
const selfDeclaration = P.seqMap(anyName, parseAfterPrefix(':', type), (name, type): Declaration => ({ name, type }));
const iteratorVariable = switchOnToken(({ text }) => (text === 'self' ? selfDeclaration : declaration));
const iterator = P.seqMap(iteratorVariable, coIterator, (variable, coIterator): IteratorDeclaration => ({
  ...variable,
  coIterator,
}));

function createArgumentsParser(expression: Parser<Syntax>): Parser<Arguments> {
  const body = matchText('|').then(expression).skip(matchText(')'));
  const valueArguments = parseListUntil(')', expression).map((values): Arguments => ({ iterators: [], values }));
  const iteratorArguments = P.seqMap(
    parseSeparated(iterator),
    parseAfterPrefix(';', createBindingParser(expression)),
    body,
    (iterators, accumulator, value): Arguments => ({ iterators, accumulator, values: [value] }),
  );
  const accumulatorArguments = P.seqMap(createBindingParser(expression), body, (accumulator, value): Arguments => ({
    iterators: [],
    accumulator,
    values: [value],
  }));
  // Looks ahead for iterator variables, as in `forAll(x, y | ...)` or `iterate(x; ...)`, to tell them from ordinary
  // arguments. The lookahead scans only declarations, never nested expressions, so parsing stays linear.
  const ifIteratorList = P.lookahead(parseSeparated(iterator).then(matchText('|', ';'))).result(iteratorArguments);
  const typedAccumulator = P.lookahead(declaration.then(matchText('='))).result(accumulatorArguments);
  const chooseParser = (...choices: Parser<Parser<Arguments>>[]): Parser<Arguments> =>
    P.alt(...choices).chain((parser) => parser);
  const afterColon = chooseParser(typedAccumulator, P.of(iteratorArguments));
  const afterCommaOrArrow = chooseParser(ifIteratorList, P.of(valueArguments));

  return matchText('(').then(
    switchOnToken((next, peekNext) => {
      const secondText = isName(next) || next.text === 'self' ? peekNext().text : '';
      if (secondText === '|' || secondText === ';' || secondText === 'with') return iteratorArguments;
      return secondText === ':'
        ? afterColon
        : secondText === ',' || secondText === '<'
          ? afterCommaOrArrow
          : valueArguments;
    }),
  );
}

/**
 * Creates the parser for `name[qualifiers]@pre(arguments)`, where all three suffixes are optional. It also accepts
 * Eclipse's `@pre` after the arguments.
 */
export function createAccessParser(expression: Parser<Syntax>): Parser<Access> {
  const brackets = parseAfterPrefix('[', parseSeparated(expression).skip(matchText(']')));
  const atPre = parseAfterPrefix('@', matchText('pre'));
  return attachSpan(
    P.seqMap(
      path,
      atPre,
      brackets,
      atPre,
      parseIfNext('(', createArgumentsParser(expression)),
      atPre,
      (path, preAfterName, brackets, preAfterBrackets, args, preAfterArguments) => ({
        kind: 'access' as const,
        path,
        brackets,
        atPre: (preAfterName ?? preAfterBrackets ?? preAfterArguments) !== undefined,
        arguments: preAfterArguments && args ? { ...args, isBeforeAtPre: true } : args,
      }),
    ),
  );
}
