// Reads value specifications: the OCL of constraints, the values of slots, and the defaults of properties.
import { createValueParser } from '../../metamodel/identity/lexical-values.js';
import type { OclText } from '../../metamodel/support/source.js';
import type { Value } from '../../metamodel/values.js';
import { getAttributeOcl, getContentOcl } from '../xml/locations.js';
import { getChildrenByName, type XmlElement } from '../xml/tree.js';
import { sliceOcl, splitClauses } from './constraint-clauses.js';
import { findChild, getMetaclassName, getPropertyText } from './elements.js';
import type { UmlImportContext } from './import-context.js';
import type { ValueType } from './typed-elements.js';

export function getLanguages(opaque: XmlElement): string[] {
  const attributeValue = opaque.attributes.get('language');
  return attributeValue === undefined
    ? getChildrenByName(opaque, 'language').map(({ text }) => text.trim())
    : [attributeValue];
}

/**
 * Returns the OCL text of an opaque expression or behavior. As in Eclipse, a body without a language is treated as OCL.
 */
export function findOclText(opaque: XmlElement | undefined): OclText | undefined {
  if (!opaque) return undefined;
  const languages = getLanguages(opaque).filter(Boolean);
  const index = languages.length === 0 ? 0 : languages.findIndex((language) => /^OCL/i.test(language));
  const bodies = [
    getAttributeOcl(opaque, 'body') ?? [],
    ...getChildrenByName(opaque, 'body').map(getContentOcl),
  ].flat();
  return bodies[index]?.text.trim() ? bodies[index] : undefined;
}

/**
 * Returns the OCL expression of an opaque expression or behavior, without a leading header such as `derive:`. A text
 * with several such expressions is returned whole.
 */
export function findOclBody(opaque: XmlElement | undefined): OclText | undefined {
  const text = findOclText(opaque);
  const clauses = text ? splitClauses(text) : [];
  return clauses.length > 1 ? text : clauses[0]?.body;
}

export function stripPrefix(ocl: OclText, prefix: RegExp): OclText {
  const length = prefix.exec(ocl.text)?.[0].length;
  return length ? sliceOcl(ocl, length) : ocl;
}

/** Wraps generated OCL `text` so that all its offsets map to the source location of `element`. */
export function createSyntheticOcl(element: XmlElement, text: string): OclText {
  return { text, getLocation: () => element };
}

/** The value of each literal metaclass when `value` is omitted. */
const LITERAL_DEFAULTS = new Map([
  ['LiteralBoolean', 'false'],
  ['LiteralInteger', '0'],
  ['LiteralReal', '0'],
  ['LiteralUnlimitedNatural', '0'],
  ['LiteralString', ''],
]);

/** Returns the unparsed text of a value. Tools use literal strings and opaque expressions for values of any type. */
export function getLexicalValue(specification: XmlElement): string | undefined {
  const metaclass = getMetaclassName(specification);
  if (metaclass !== 'OpaqueExpression')
    return getPropertyText(specification, 'value') ?? LITERAL_DEFAULTS.get(metaclass);
  // Enterprise Architect exports a slot value (its "run state") with a leading operator, as in `=42`. Strip the `=` and
  // any enclosing quotes.
  return getPropertyText(specification, 'body')
    ?.replace(/^=/, '')
    .replace(/^(['"])([^]*)\1$/, '$2');
}

/** Reads a value of the enumeration or data type `type`. Returns `undefined` if `specification` is not such a value. */
export function readDataValue(
  context: UmlImportContext,
  specification: XmlElement,
  type: ValueType,
): Value | undefined {
  const metaclass = getMetaclassName(specification);
  // Eclipse writes an unset literal string as `xsi:nil`.
  if (metaclass === 'LiteralNull' || findChild(specification, 'value')?.attributes.get('xsi:nil') === 'true')
    return null;
  if (metaclass === 'InstanceValue') {
    const instance = context.documents.resolveFirst(specification, 'instance');
    const literal = instance && context.literals.get(instance);
    if (literal || !instance) return literal?.enumeration === type ? literal : undefined;
    const nestedSpecification = findChild(instance, 'specification');
    return nestedSpecification && getMetaclassName(nestedSpecification) !== 'InstanceValue'
      ? readDataValue(context, nestedSpecification, type)
      : undefined;
  }
  const text = getLexicalValue(specification);
  if (text === undefined || type.kind === 'class') return undefined;
  if (type.kind === 'enumeration') return type.literals.find(({ name }) => name === text.split('::').at(-1));
  if (type.kind === 'datatype' && type.primitive === 'UnlimitedNatural' && (text === '*' || text === '-1'))
    return Infinity;
  return createValueParser(type)(text);
}

/** Returns the default value of `property` as OCL text, or `undefined` if it has none or OCL cannot express it. */
export function readDefaultValue(
  context: UmlImportContext,
  property: XmlElement,
  type: ValueType,
): OclText | undefined {
  const specification = findChild(property, 'defaultValue');
  if (!specification) return undefined;
  const isOpaque = type.kind === 'datatype' && type.primitive === 'Opaque';
  const metaclass = getMetaclassName(specification);
  if (metaclass === 'OpaqueExpression') return isOpaque ? undefined : findOclBody(specification);
  const value = readDataValue(context, specification, type);
  if (value === undefined || value === null || isOpaque) return undefined;
  if (typeof value !== 'object')
    return createSyntheticOcl(specification, typeof value === 'string' ? quoteString(value) : formatLiteral(value));
  return 'ordinal' in value
    ? createSyntheticOcl(specification, `_${quoteString(type.name)}::_${quoteString(value.name)}`)
    : undefined;
}

const quoteString = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

const formatLiteral = (value: number | bigint | boolean): string => (value === Infinity ? '*' : String(value));
