// The grammar of Emfatic. An annotation's `source` is left as the label written after `@`, such as `GenModel`;
// `parseEmfatic` replaces it with the URI.
import P, { type Parser } from 'parsimmon';
import {
  matchText,
  matchToken,
  parseAfterPrefix,
  parseListUntil,
  parseSeparated,
  repeatWhile,
  switchOnToken,
} from '../../../ocl/syntax/combinators.js';
import { ParseError } from '../../../ocl/syntax/lexer.js';
import type { Name } from '../../../ocl/syntax/syntax-tree.js';
import {
  BOUNDS_BY_SYMBOL,
  createNamedElement,
  parseBlock,
  parseBounds,
  parseFlag,
  parseQualifier,
  parseTypeArgument,
  parseTypeParameters,
  QUALIFIER_ATTRIBUTES,
  switchOnKeyword,
  signedInteger,
  toJavaTypeAttributes,
  toQualifierAttributes,
  toReference,
  type Bounds,
  type Qualifier,
} from '../ecore-text/common-grammar.js';
import type { ImportSyntax } from '../ecore-text/link-names.js';
import { concatenateTexts, decodeString, type MappedText } from '../ecore-text/mapped-text.js';
import { TextElement, type NameReference } from '../ecore-text/text-element.js';

export interface EmfaticFile {
  readonly rootPackage: TextElement;
  readonly imports: readonly ImportSyntax[];
}

const MODIFIERS = Object.keys(QUALIFIER_ATTRIBUTES).filter((keyword) => keyword !== 'composes');
const ALLOWED_MODIFIERS: Readonly<Record<string, readonly string[]>> = {
  attr: MODIFIERS.filter((keyword) => keyword !== 'resolve'),
  ref: MODIFIERS.filter((keyword) => keyword !== 'id'),
  val: MODIFIERS.filter((keyword) => keyword !== 'id'),
  op: ['ordered', 'unique'],
};

function toModifierAttributes(modifiers: readonly Qualifier[], keyword: string): Record<string, boolean> {
  const misplaced = modifiers.find(({ text }) => !ALLOWED_MODIFIERS[keyword].includes(text));
  if (misplaced) throw new ParseError(`'${misplaced.text}' does not apply to '${keyword}'.`, misplaced.start);
  return toQualifierAttributes(modifiers);
}

function parseModifiers(keywords: readonly string[]): Parser<Qualifier[]> {
  return repeatWhile(({ text }) => text === '!' || keywords.includes(text), parseQualifier(keywords));
}

/** Parses the annotations that precede `declaration`, and adds them to it. */
function parseAnnotated(declaration: Parser<TextElement>): Parser<TextElement> {
  const detail = P.seqMap(
    stringOrPath.skip(matchText('=')),
    stringOrPath,
    (key, value) => new TextElement('details', key.getOffset(0), { key, value }),
  );
  const annotation = P.seqMap(
    matchText('@'),
    stringOrPath,
    parseAfterPrefix('(', parseListUntil(')', detail)),
    ({ start }, source, details) => new TextElement('eAnnotations', start, { source }, details),
  );
  return P.seqMap(
    repeatWhile(({ text }) => text === '@', annotation),
    declaration,
    (annotations, element) => element.addChildren(annotations),
  );
}

const semicolon = matchText(';');
const name: Parser<Name> = matchToken('a name', ({ kind }) => kind === 'word').map((token) => ({
  ...token,
  text: token.text.replace('~', ''),
}));
const path = parseSeparated(name, '.');
const string = matchToken('a string', ({ kind }) => kind === 'string').map(decodeString);
const pathText = path.map((names) => concatenateTexts(names[0].start, [names.map(({ text }) => text).join('.')]));
const stringOrPath: Parser<MappedText> = switchOnToken(({ kind }) => (kind === 'word' ? pathText : string));

function createTypeParser(): Parser<NameReference> {
  const type: Parser<NameReference> = P.seqMap(
    path,
    parseAfterPrefix('<', parseSeparated(P.lazy(() => parseTypeArgument(type))).skip(matchText('>'))),
    (names, typeArguments) => ({ path: names.map(({ text }) => text), offset: names[0].start, typeArguments }),
  );
  return type;
}

const type = createTypeParser();
const typeParameters = parseAfterPrefix('<', parseTypeParameters(name, type, '&').skip(matchText('>')));
const bounds = switchOnKeyword({ ']': P.of(BOUNDS_BY_SYMBOL['*']) }, parseBounds({ '*': -1, '?': -2 }));
const typeWithBounds = P.seq(type, parseAfterPrefix('[', bounds.skip(matchText(']'))));

function setType(element: TextElement, [reference, typeBounds]: [NameReference, Bounds | undefined]): TextElement {
  return element.setAttributes({ ...typeBounds }).setReferences('eType', reference);
}

function createMemberParser(): Parser<TextElement> {
  const integerText = P.seqMap(
    parseFlag('-'),
    matchToken('a default value', ({ kind }) => kind === 'integer'),
    (isNegative, { text }) => (isNegative ? `-${text}` : text),
  );
  const defaultValue = switchOnToken<MappedText | string>(({ kind }) =>
    kind === 'string' || kind === 'word' ? stringOrPath : integerText,
  );
  const feature = P.seqMap(
    matchText('attr', 'ref', 'val'),
    typeWithBounds,
    parseAfterPrefix('#', name),
    name,
    parseAfterPrefix('=', defaultValue).skip(semicolon),
    ({ text: keyword }, featureType, opposite, featureName, defaultValueLiteral) => {
      if (opposite && keyword === 'attr') throw new ParseError("An 'attr' cannot have an opposite.", opposite.start);
      const element = createNamedElement(
        'eStructuralFeatures',
        featureName,
        keyword === 'attr' ? 'EAttribute' : 'EReference',
      );
      return setType(element, featureType)
        .setAttributes({ defaultValueLiteral, containment: keyword === 'val' || undefined })
        .setReferences('eOpposite', opposite && toReference(opposite));
    },
  );
  const parameter = P.seqMap(
    parseModifiers(ALLOWED_MODIFIERS.op),
    typeWithBounds,
    name,
    (modifiers, parameterType, parameterName) =>
      setType(createNamedElement('eParameters', parameterName), parameterType).setAttributes(
        toQualifierAttributes(modifiers),
      ),
  );
  const operation = P.seqMap(
    matchText('op').then(typeParameters),
    switchOnKeyword<Parameters<typeof setType>[1] | undefined>(
      { void: matchText('void').result(undefined) },
      typeWithBounds,
    ),
    name.skip(matchText('(')),
    parseListUntil(')', parseAnnotated(parameter)),
    parseAfterPrefix('throws', parseSeparated(type)).skip(semicolon),
    (generics = [], resultType, operationName, parameters, exceptions) => {
      const element = createNamedElement('eOperations', operationName).addChildren([...generics, ...parameters]);
      return (resultType ? setType(element, resultType) : element).setReferences('eExceptions', exceptions);
    },
  );
  const declaration = switchOnKeyword({ attr: feature, ref: feature, val: feature, op: operation });
  const keyword = switchOnToken(({ text }) => P.of(text));
  return parseAnnotated(
    P.seqMap(parseModifiers(MODIFIERS), keyword, declaration, (modifiers, text, element) =>
      element.setAttributes(toModifierAttributes(modifiers, text)),
    ),
  );
}

function createEnumParser(): Parser<TextElement> {
  const literal = P.seqMap(name, parseAfterPrefix('=', signedInteger).skip(semicolon), (literalName, value) =>
    createNamedElement('eLiterals', literalName).setAttributes({ value }),
  );
  return P.seqMap(matchText('enum').then(name), parseBlock(parseAnnotated(literal)), (enumName, literals) => {
    let value = -1;
    for (const element of literals)
      element.setAttributes({ value: (value = Number(element.attributes.get('value') ?? value + 1)) });
    return createNamedElement('eClassifiers', enumName, 'EEnum').addChildren(literals);
  });
}

function createClassifierParsers(): Record<string, Parser<TextElement>> {
  const eClass = P.seqMap(
    parseFlag('abstract'),
    matchText('class', 'interface'),
    name,
    typeParameters,
    parseAfterPrefix('extends', parseSeparated(type)),
    parseAfterPrefix(':', stringOrPath),
    parseBlock(createMemberParser()),
    (abstract, keyword, className, generics = [], supertypes, javaType, members) =>
      createNamedElement('eClassifiers', className, 'EClass')
        .setAttributes({ abstract, interface: keyword.text === 'interface', ...toJavaTypeAttributes(javaType) })
        .setReferences('eSuperTypes', supertypes)
        .addChildren([...generics, ...members]),
  );
  const dataType = P.seqMap(
    parseFlag('transient').skip(matchText('datatype')),
    name,
    typeParameters,
    stringOrPath.wrap(matchText(':'), semicolon),
    (isTransient, typeName, generics = [], javaType) =>
      createNamedElement('eClassifiers', typeName, 'EDataType')
        .setAttributes({ serializable: !isTransient, ...toJavaTypeAttributes(javaType) })
        .addChildren(generics),
  );
  const parseEntryFeature = (text: string): Parser<TextElement> =>
    typeWithBounds.map((featureType) => {
      const start = featureType[0].offset;
      const element = createNamedElement('eStructuralFeatures', { text, start, end: start }, 'EAttribute');
      return setType(element.setAttributes({ isKindInferred: true }), featureType);
    });
  const mapEntry = P.seqMap(
    name.wrap(matchText('mapentry'), matchText(':')),
    parseEntryFeature('key').skip(matchText('->')),
    parseEntryFeature('value').skip(semicolon),
    (entryName, key, value) =>
      createNamedElement('eClassifiers', entryName, 'EClass')
        .setAttributes({ instanceClassName: 'java.util.Map$Entry' })
        .addChildren([key, value]),
  );
  return {
    class: eClass,
    abstract: eClass,
    interface: eClass,
    enum: createEnumParser(),
    datatype: dataType,
    transient: dataType,
    mapentry: mapEntry,
  };
}

export function createFileParser(): Parser<EmfaticFile> {
  const header = matchText('package')
    .then(name)
    .map((packageName) => createNamedElement('eSubpackages', packageName));
  const subpackage = P.lazy(() =>
    P.seqMap(header, parseBlock(declaration), (element, members) => element.addChildren(members)),
  );
  const declaration: Parser<TextElement> = parseAnnotated(
    switchOnKeyword({ ...createClassifierParsers(), package: subpackage }),
  );
  const alias = switchOnToken<Name | undefined>((_, peekNext) =>
    peekNext().text === '=' ? name.skip(matchText('=')) : P.of(undefined),
  );
  const importSyntax = P.seqMap(matchText('import').then(alias), stringOrPath.skip(semicolon), (aliasName, uri) => ({
    alias: aliasName?.text,
    uri: uri.text,
    offset: uri.getOffset(0),
  }));
  return P.seqMap(
    parseAnnotated(header.skip(semicolon)),
    repeatWhile(({ text }) => text === 'import', importSyntax),
    repeatWhile(({ kind }) => kind !== 'end', declaration),
    (rootPackage, imports, declarations) => ({ rootPackage: rootPackage.addChildren(declarations), imports }),
  );
}
