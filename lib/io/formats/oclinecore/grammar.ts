// The grammar of OCLinEcore's declarations: packages, classifiers, features, operations and annotations.
import P, { type Parser } from 'parsimmon';
import {
  anyName,
  matchText,
  matchToken,
  parseAfterPrefix,
  parseIfNext,
  parseListUntil,
  parseSeparated,
  path,
  repeatWhile,
  switchOnToken,
} from '../../../ocl/syntax/combinators.js';
import { ParseError, scanToken } from '../../../ocl/syntax/lexer.js';
import type { Name } from '../../../ocl/syntax/syntax-tree.js';
import {
  createNamedElement,
  parseBlock,
  parseFlag,
  QUALIFIER_ATTRIBUTES,
  signedInteger,
  switchOnKeyword,
  toJavaTypeAttributes,
  toQualifierAttributes,
  toReference,
  type Qualifier,
} from '../ecore-text/common-grammar.js';
import type { ImportSyntax } from '../ecore-text/link-names.js';
import { concatenateTexts, decodeString, type MappedText } from '../ecore-text/mapped-text.js';
import { GENMODEL_URI, TextElement, type NameReference } from '../ecore-text/text-element.js';
import { readDocumentation } from './comments.js';
import { addClauses, getClauseText, parseExpressionText, PIVOT_URI, type Clause } from './embedded-ocl.js';
import { parseQualifiers, type, typeAnnotation, typeParameters, type TypeSyntax } from './type-grammar.js';

export interface OclInEcoreFile {
  readonly imports: readonly ImportSyntax[];
  readonly packages: readonly TextElement[];
}

/**
 * An OCLinEcore `key` statement, which lists a reference's `eKeys`, or a `reference` statement, which lists an
 * annotation's `references`.
 */
interface ReferenceStatement {
  readonly feature: 'eKeys' | 'references';
  readonly names: readonly NameReference[];
}

type Member = TextElement | Clause | ReferenceStatement;
type ParserTable<T = Member> = Record<string, Parser<T>>;

/**
 * The `source` URI of the EAnnotation that records OCLinEcore keywords for which Ecore has no attribute, such as
 * `static`.
 */
const KEYWORDS_URI = 'urn:oclkit:oclinecore';
const COLLECTION_QUALIFIERS = ['ordered', 'unique'];

const semicolon = matchText(';');
const string = matchToken('a string', ({ kind }) => kind === 'string').map(decodeString);
const nameOrString = switchOnToken<MappedText | string>(({ kind }) =>
  kind === 'string' ? string : anyName.map(({ text }) => text),
);
const optionalName = switchOnToken<Name | undefined>(({ kind }) =>
  kind === 'word' || kind === 'escapedName' ? anyName : P.of(undefined),
);

function createParserTable<T>(keywords: string, parser: Parser<T>): ParserTable<T> {
  return Object.fromEntries(keywords.split(' ').map((keyword) => [keyword, parser]));
}

/** Adds the block comments that precede `declaration` to it, as its documentation. */
function parseDocumented(declaration: Parser<TextElement>): Parser<TextElement> {
  const comments = P((input, offset) =>
    P.makeSuccess(offset, readDocumentation(input.slice(offset, scanToken(input, offset).start))),
  );
  return P.seqMap(comments, declaration, (text, element) =>
    text ? element.addDetail(GENMODEL_URI, 'documentation', text) : element,
  );
}

function addMembers(owner: TextElement, members: readonly Member[]): TextElement {
  const statements = members.filter((member) => 'feature' in member);
  if (statements.length > 0)
    owner.setReferences(
      statements[0].feature,
      statements.flatMap(({ names }) => names),
    );
  owner.addChildren(members.filter((member) => member instanceof TextElement));
  addClauses(
    owner,
    members.filter((member) => 'keyword' in member),
  );
  return owner;
}

/** Parses `header`, then a semicolon or a block of `members` and annotations. */
function parseDeclaration(
  header: Parser<TextElement>,
  members: () => ParserTable,
  fallback?: Parser<Member>,
): Parser<TextElement> {
  const block = P.lazy(() => parseBlock(switchOnKeyword({ ...members(), ...createAnnotationParsers() }, fallback)));
  return P.seqMap(header, switchOnKeyword({ ';': semicolon.result<Member[]>([]), '{': block }), addMembers);
}

function parseClause(...keywords: string[]): Parser<Clause> {
  return P.seqMap(
    matchText(...keywords),
    optionalName,
    parseAfterPrefix('(', parseExpressionText(')').skip(matchText(')'))),
    switchOnKeyword({ ':': matchText(':').then(parseExpressionText(';')), ';': P.of(undefined) }).skip(semicolon),
    ({ text, start }, name, message, expression) => ({
      keyword: text,
      offset: start,
      name: name?.text,
      message,
      expression,
    }),
  );
}

function createAnnotationParsers(): ParserTable {
  const detail = P.seqMap(
    switchOnToken(({ start }) => P.of(start)),
    nameOrString.skip(matchText('=')),
    repeatWhile(({ kind }) => kind === 'string', string),
    (start, key, parts) =>
      new TextElement('details', start, { key, value: parts.length > 0 ? concatenateTexts(start, parts) : undefined }),
  );
  const details = parseAfterPrefix('(', parseListUntil(')', detail));
  const optionalText = switchOnToken(({ kind }) => (kind === 'symbol' ? P.of(undefined) : nameOrString));
  const header = P.seqMap(
    matchText('annotation'),
    optionalText,
    details,
    ({ start }, source, entries) => new TextElement('eAnnotations', start, { source }, entries),
  );
  const reference = path.wrap(matchText('reference'), semicolon).map((names): Member => ({
    feature: 'references',
    names: [{ path: names.map(({ text }) => text), offset: names[0].start }],
  }));
  const createContentParsers = (): ParserTable => {
    const declarations = { ...createFeatureParsers(), ...createPackageMemberParsers(), literal: createLiteralParser() };
    return Object.fromEntries(
      Object.entries(declarations).map(([keyword, parser]) => [keyword, parser.map(toAnnotationContent)]),
    );
  };
  const documentation = P.seqMap(
    matchText('documentation'),
    optionalText,
    details.skip(semicolon),
    ({ start }, value, entries = []) => {
      const text = value === undefined ? [] : [new TextElement('details', start, { key: 'documentation', value })];
      return new TextElement('eAnnotations', start, { source: GENMODEL_URI }, [...text, ...entries]);
    },
  );
  const sysmlDetail = detail.skip(semicolon);
  const sysml = P.seqMap(
    matchText('sysml'),
    switchOnKeyword(
      { '{': parseBlock(sysmlDetail) },
      sysmlDetail.map((entry) => [entry]),
    ),
    ({ start }, entries) =>
      new TextElement('eAnnotations', start, { source: 'http://www.omg.org/spec/SysML' }, entries),
  );
  return {
    annotation: parseDeclaration(header, () => ({ reference, ...createContentParsers() })),
    documentation,
    sysml,
  };
}

const CLASSES_BY_TAG: Readonly<Record<string, string>> = {
  eOperations: 'EOperation',
  eSubpackages: 'EPackage',
  eLiterals: 'EEnumLiteral',
};

function toAnnotationContent(element: TextElement): TextElement {
  if (element.name in CLASSES_BY_TAG) element.setAttributes({ 'xsi:type': `ecore:${CLASSES_BY_TAG[element.name]}` });
  element.name = 'contents';
  return element;
}

function setType(element: TextElement, syntax: TypeSyntax | undefined, qualifiers: readonly Qualifier[]): TextElement {
  return element
    .setAttributes({ ...syntax?.attributes, ...toQualifierAttributes(qualifiers) })
    .setReferences('eType', syntax?.reference);
}

function addKeywords(element: TextElement, keywords: readonly { text: string }[]): TextElement {
  for (const { text } of keywords) element.addDetail(KEYWORDS_URI, text, true);
  return element;
}

function createOperationParser(): Parser<TextElement> {
  const parameter = P.seqMap(
    anyName,
    typeAnnotation,
    parseQualifiers(COLLECTION_QUALIFIERS),
    parseIfNext('{', parseBlock(P.lazy(() => switchOnKeyword(createAnnotationParsers())))),
    (name, syntax, qualifiers, annotations = []) =>
      addMembers(setType(createNamedElement('eParameters', name), syntax, qualifiers), annotations),
  );
  const header = P.seqMap(
    matchText('operation').then(typeParameters),
    anyName.skip(matchText('(')),
    parseListUntil(')', parseDocumented(parameter)),
    typeAnnotation,
    parseAfterPrefix('throws', parseSeparated(type)),
    parseQualifiers([...COLLECTION_QUALIFIERS, 'derived', 'transient']),
    (generics = [], name, parameters, syntax, exceptions, qualifiers) => {
      const ecoreQualifiers = qualifiers.filter(({ text }) => COLLECTION_QUALIFIERS.includes(text));
      const element = setType(createNamedElement('eOperations', name), syntax, ecoreQualifiers);
      addKeywords(
        element,
        qualifiers.filter((qualifier) => qualifier.isSet && !ecoreQualifiers.includes(qualifier)),
      );
      return element.addChildren([...generics, ...parameters]).setReferences('eExceptions', exceptions);
    },
  );
  return parseDeclaration(header, () =>
    createParserTable('precondition body postcondition', parseClause('precondition', 'body', 'postcondition')),
  );
}

function createFeatureParsers(): ParserTable<TextElement> {
  const header = P.seqMap(
    matchText('attribute', 'property'),
    anyName,
    parseAfterPrefix('#', anyName),
    typeAnnotation,
    parseAfterPrefix('=', string),
    parseQualifiers(Object.keys(QUALIFIER_ATTRIBUTES)),
    ({ text }, name, opposite, syntax, defaultValueLiteral, qualifiers) =>
      setType(
        createNamedElement('eStructuralFeatures', name, text === 'property' ? 'EReference' : 'EAttribute'),
        syntax,
        qualifiers,
      )
        .setAttributes({ defaultValueLiteral, isKindInferred: true })
        .setReferences('eOpposite', opposite && toReference(opposite)),
  );
  const key = parseSeparated(anyName.map(toReference))
    .wrap(matchText('key'), semicolon)
    .map((names): Member => ({ feature: 'eKeys', names }));
  const feature = parseDeclaration(header, () => ({
    ...createParserTable('derivation initial', parseClause('derivation', 'initial')),
    key,
  }));
  const member = P.seqMap(
    repeatWhile(({ text }) => text === 'static' || text === 'definition', matchText('static', 'definition')),
    switchOnKeyword({ attribute: feature, property: feature, operation: createOperationParser() }),
    (keywords, element) => addKeywords(element, keywords),
  );
  return createParserTable('attribute property operation static definition', parseDocumented(member));
}

/**
 * Creates the EOperation for a `callable invariant`. EMF's validator calls it, and so requires the signature
 * `name(diagnostics, context): EBoolean`.
 */
function createInvariantOperation(clause: Clause): TextElement {
  const { offset, name } = clause;
  if (name === undefined) throw new ParseError('A callable invariant must have a name.', offset);
  const getEcoreType = (typeName: string): NameReference => ({ path: [typeName], offset, isBuiltIn: true });
  const createParameter = (parameterName: string, reference: NameReference): TextElement =>
    new TextElement('eParameters', offset, { name: parameterName }).setReferences('eType', reference);
  const operation = new TextElement('eOperations', offset, { name }, [
    createParameter('diagnostics', getEcoreType('EDiagnosticChain')),
    createParameter('context', {
      ...getEcoreType('EMap'),
      typeArguments: ['EJavaObject', 'EJavaObject'].map(getEcoreType),
    }),
  ]).setReferences('eType', getEcoreType('EBoolean'));
  const body = getClauseText(clause);
  return body ? operation.addDetail(PIVOT_URI, 'body', body) : operation;
}

function createLiteralParser(): Parser<TextElement> {
  const keyword = switchOnToken<unknown>(({ text }, peekNext) =>
    text === 'literal' && peekNext().kind !== 'symbol' ? matchText(text) : P.of(undefined),
  );
  const header = P.seqMap(
    keyword.then(anyName),
    parseAfterPrefix(':', string),
    parseAfterPrefix('=', signedInteger),
    (name, literal, value) => createNamedElement('eLiterals', name).setAttributes({ literal, value }),
  );
  return parseDocumented(parseDeclaration(header, () => ({})));
}

function createPackageMemberParsers(): ParserTable<TextElement> {
  const invariant = parseClause('invariant');
  const callable = parseDocumented(matchText('callable').then(invariant).map(createInvariantOperation));
  const instanceClass = parseAfterPrefix(':', string);
  const classHeader = P.seqMap(
    parseFlag('abstract').skip(matchText('class')),
    anyName,
    typeParameters,
    parseAfterPrefix('extends', parseSeparated(type)),
    instanceClass,
    parseQualifiers(['interface']),
    (abstract, name, generics = [], supertypes, javaType, qualifiers) =>
      createNamedElement('eClassifiers', name, 'EClass')
        .setAttributes({ abstract, interface: qualifiers[0]?.isSet, ...toJavaTypeAttributes(javaType) })
        .setReferences('eSuperTypes', supertypes)
        .addChildren(generics),
  );
  const parseDataTypeHeader = (keyword: string, ecoreClass: string): Parser<TextElement> =>
    P.seqMap(
      matchText(keyword).then(anyName),
      typeParameters,
      instanceClass,
      parseQualifiers(['serializable'], keyword === 'enum'),
      (name, generics = [], javaType, qualifiers) =>
        createNamedElement('eClassifiers', name, ecoreClass)
          .setAttributes({ serializable: qualifiers[0]?.isSet, ...toJavaTypeAttributes(javaType) })
          .addChildren(generics),
    );
  const dataType = parseDeclaration(parseDataTypeHeader('datatype', 'EDataType'), () => ({ invariant }));
  const packageHeader = P.seqMap(
    matchText('package').then(anyName),
    parseAfterPrefix(':', anyName),
    parseAfterPrefix('=', string),
    (name, prefix, nsURI) => createNamedElement('eSubpackages', name).setAttributes({ nsURI, nsPrefix: prefix?.text }),
  );
  const parsers: ParserTable<TextElement> = {
    ...createParserTable(
      'class abstract',
      parseDeclaration(classHeader, () => ({ ...createFeatureParsers(), invariant, callable })),
    ),
    enum: parseDeclaration(parseDataTypeHeader('enum', 'EEnum'), () => ({ invariant }), createLiteralParser()),
    datatype: dataType,
    primitive: P.seqMap(matchText('primitive'), dataType, (keyword, element) => addKeywords(element, [keyword])),
    package: parseDeclaration(packageHeader, createPackageMemberParsers),
  };
  return Object.fromEntries(Object.entries(parsers).map(([keyword, parser]) => [keyword, parseDocumented(parser)]));
}

export function createFileParser(): Parser<OclInEcoreFile> {
  const pathSuffix = repeatWhile(
    ({ text }) => text === '::',
    matchText('::').then(switchOnKeyword<{ text: string }>({ '*': matchText('*') }, anyName)),
  );
  const importSyntax = P.seqMap(
    matchText('import', 'library').then(
      switchOnToken<Name | undefined>(({ kind }) =>
        kind === 'string' ? P.of(undefined) : anyName.skip(matchText(':')),
      ),
    ),
    string,
    pathSuffix.skip(semicolon),
    (alias, uri, names) => {
      // In `import 'uri'::root::sub`, skip `root`: it names the root package, which the URI already identifies.
      const subpackages = names.flatMap(({ text }) => (text === '*' ? [] : text)).slice(1);
      const fragment = subpackages.length > 0 ? `#//${subpackages.join('/')}` : '';
      return { alias: alias?.text, uri: uri.text + fragment, offset: uri.getOffset(0) };
    },
  );
  const ePackage = createPackageMemberParsers().package;
  return P.seqMap(
    parseAfterPrefix('module', anyName).then(
      repeatWhile(({ text }) => text === 'import' || text === 'library', importSyntax),
    ),
    ePackage,
    repeatWhile(({ kind }) => kind !== 'end', ePackage),
    (imports, first, others) => ({ imports, packages: [first, ...others] }),
  );
}
