// Finds the extent of the OCL expressions in an OCLinEcore file, and stores them in EAnnotations as Eclipse OCL does.
import P, { type Parser } from 'parsimmon';
import { ECORE_URI } from '../../../../metamodel/ecore/ecore-package.js';
import { ParseError, scanToken } from '../../../ocl/syntax/lexer.js';
import { concatenateTexts, decodeText, type MappedText } from '../ecore-text/mapped-text.js';
import { collectElements, TextElement } from '../ecore-text/text-element.js';

export const PIVOT_URI = `${ECORE_URI}/OCL/Pivot`;
export const IMPORT_URI = 'http://www.eclipse.org/OCL/Import';

/**
 * The three text fragments around the message and the condition in `Tuple {message = ..., status = ...}.status`, which
 * encodes a constraint with a message.
 */
export const MESSAGE_TUPLE = ['Tuple {\n\tmessage : String = ', ',\n\tstatus : Boolean = ', '\n}.status'] as const;

/** A `precondition`, `body`, `invariant` or similar clause. */
export interface Clause {
  readonly keyword: string;
  readonly offset: number;
  readonly name?: string;
  readonly message?: MappedText;
  readonly expression?: MappedText;
}

/**
 * Returns the offset of the token that ends the OCL expression at `start`: a `;` outside `iterate(...)`, an unmatched
 * closing bracket, or the end of `input`. The expression is only scanned here and parsed later, so a syntax error in it
 * does not prevent loading the rest of the file.
 */
export function findExpressionEnd(input: string, start: number, terminator: ';' | ')'): number {
  let [braceDepth, previousText] = [0, ''];
  const calls: string[] = [];
  for (let token = scanToken(input, start); ; token = scanToken(input, token.end)) {
    const { text, kind } = token;
    if (kind === 'end' || (text === ';' && calls.at(-1) !== 'iterate')) return token.start;
    if (text === '(') calls.push(previousText);
    else if (text === ')' && calls.pop() === undefined && terminator === ')') return token.start;
    else if (text === '{') braceDepth++;
    else if (text === '}' && --braceDepth < 0) return token.start;
    previousText = text;
  }
}

/** Parses the text of an expression, including its comments. Yields `undefined` if it has no token. */
export function parseExpressionText(terminator: ';' | ')'): Parser<MappedText | undefined> {
  return P((input, offset) => {
    const end = findExpressionEnd(input, offset, terminator);
    if (scanToken(input, offset).start === end) return P.makeSuccess(end, undefined);
    const rawText = input.slice(offset, end).trimStart();
    return P.makeSuccess(
      end,
      decodeText(rawText.trimEnd(), end - rawText.length, /\r\n/g, () => '\n'),
    );
  });
}

/** Returns a line break if `expression` may end in a line comment, which would hide any text appended to it. */
export function getCommentTerminator(expression: string): string {
  return expression.slice(expression.lastIndexOf('\n') + 1).includes('--') ? '\n' : '';
}

/** Returns the expression of `clause`, combined with its message if it has one. */
export function getClauseText({ offset, message, expression }: Clause): MappedText | undefined {
  if (!message || !expression) return expression;
  const [prefix, infix, suffix] = MESSAGE_TUPLE;
  return concatenateTexts(offset, [prefix, message, getCommentTerminator(message.text), infix, expression, suffix]);
}

function getDetailKey({ keyword, name }: Clause, hasDerivation: boolean): string {
  if (keyword === 'invariant') return name!;
  if (keyword === 'initial' && !hasDerivation) return 'derivation';
  if (!keyword.endsWith('condition')) return keyword;
  return keyword.replace('condition', name === undefined ? '' : `_${name}`);
}

/**
 * Generates names (`inv1`, `pre1`, `pre2` and so on) for unnamed constraints, because each is stored in an EAnnotation
 * under a key that must be unique. A sole unnamed precondition or postcondition needs no name.
 */
function nameConstraints(clauses: readonly Clause[]): Clause[] {
  const names = new Set(clauses.map(({ name }) => name));
  const unnamed = clauses.filter(({ name }) => name === undefined);
  const counts = new Map<string, number>();
  return clauses.map((clause) => {
    const { keyword, name } = clause;
    const prefix = /^(inv|pre|post)/.exec(keyword)?.[0];
    if (name !== undefined || !prefix) return clause;
    if (prefix !== 'inv' && !unnamed.some((other) => other !== clause && other.keyword === keyword)) return clause;
    do counts.set(prefix, (counts.get(prefix) ?? 0) + 1);
    while (names.has(`${prefix}${counts.get(prefix)}`));
    return { ...clause, name: `${prefix}${counts.get(prefix)}` };
  });
}

/**
 * Stores the OCL of `clauses` as EAnnotation details of `owner`. Throws a `ParseError` if two clauses map to the same
 * detail key, as two invariants with the same name do.
 */
export function addClauses(owner: TextElement, clauses: readonly Clause[]): void {
  const hasDerivation = clauses.some(({ keyword }) => keyword === 'derivation');
  const keys = new Set<string>();
  let annotation: TextElement | undefined;
  for (const clause of nameConstraints(clauses)) {
    const [key, value] = [getDetailKey(clause, hasDerivation), getClauseText(clause)];
    if (keys.has(key)) {
      const description = [clause.keyword, clause.name].join(' ').trim();
      throw new ParseError(`'${description}' is declared twice in '${owner.attributes.get('name')}'.`, clause.offset);
    }
    keys.add(key);
    if (!value) continue;
    annotation ??= owner.getOrCreateAnnotation(PIVOT_URI);
    annotation.addChildren([new TextElement('details', clause.offset, { key, value })]);
  }
  if (clauses[0]?.keyword === 'invariant')
    owner.addDetail(ECORE_URI, 'constraints', [...keys].join(' '), clauses[0].offset);
}

/**
 * Adds Eclipse OCL to the invocation, setting and validation delegates of each package under `root` that contains OCL.
 * Without these annotations, EMF ignores the OCL in the converted .ecore file.
 */
export function addDelegates(root: TextElement): void {
  const packages = new Set<TextElement>();
  for (const element of collectElements(root)) {
    if (element.attributes.get('source') !== PIVOT_URI) continue;
    let owner = element;
    while (!/Package$|packages$/.test(owner.name)) owner = owner.parent!;
    packages.add(owner);
  }
  for (const owner of packages) {
    const { children } = owner.getOrCreateAnnotation(ECORE_URI);
    for (const key of ['invocationDelegates', 'settingDelegates', 'validationDelegates']) {
      const detail = children.find(({ attributes }) => attributes.get('key') === key);
      const uris = detail?.attributes.get('value')?.match(/\S+/g) ?? ([] as string[]);
      if (!detail) owner.addDetail(ECORE_URI, key, PIVOT_URI);
      else if (!uris.includes(PIVOT_URI)) detail.setAttributes({ value: [...uris, PIVOT_URI].join(' ') });
    }
  }
}
