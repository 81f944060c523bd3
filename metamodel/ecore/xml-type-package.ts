// EMF's XMLType package: the XML Schema types used by metamodels generated from a schema.
import { createPackage } from '../element-factories.js';
import type { Facets, Package } from '../elements.js';
import { addClasses, addJavaType } from './class-specs.js';

export const XML_TYPE_URI = 'http://www.eclipse.org/emf/2003/XMLType';
export const XML_SCHEMA_URI = 'http://www.w3.org/2001/XMLSchema';
export const XML_NAMESPACE_URI = 'http://www.w3.org/XML/1998/namespace';

const NAMES_BY_JAVA_CLASS = {
  'java.lang.Object': 'AnySimpleType',
  'java.lang.String': 'String NormalizedString Token AnyURI ENTITY ID IDREF Language Name NCName NMTOKEN',
  'byte[]': 'Base64Binary HexBinary',
  boolean: 'Boolean',
  'java.lang.Boolean': 'BooleanObject',
  byte: 'Byte',
  'java.lang.Byte': 'ByteObject',
  short: 'Short UnsignedByte',
  'java.lang.Short': 'ShortObject UnsignedByteObject',
  int: 'Int UnsignedShort',
  'java.lang.Integer': 'IntObject UnsignedShortObject',
  long: 'Long UnsignedInt',
  'java.lang.Long': 'LongObject UnsignedIntObject',
  float: 'Float',
  'java.lang.Float': 'FloatObject',
  double: 'Double',
  'java.lang.Double': 'DoubleObject',
  'java.math.BigDecimal': 'Decimal',
  'java.math.BigInteger': 'Integer NegativeInteger NonNegativeInteger NonPositiveInteger PositiveInteger UnsignedLong',
  'javax.xml.datatype.XMLGregorianCalendar': 'Date DateTime Time GDay GMonth GMonthDay GYear GYearMonth',
  'javax.xml.datatype.Duration': 'Duration',
  'javax.xml.namespace.QName': 'QName NOTATION',
  'java.util.List': 'ENTITIES ENTITIESBase IDREFS IDREFSBase NMTOKENS NMTOKENSBase',
};

const FACETS: Partial<Record<string, Facets>> = {
  NegativeInteger: { maxInclusive: -1 },
  NonNegativeInteger: { minInclusive: 0 },
  NonPositiveInteger: { maxInclusive: 0 },
  PositiveInteger: { minInclusive: 1 },
  UnsignedByte: { minInclusive: 0, maxInclusive: 2 ** 8 - 1 },
  UnsignedShort: { minInclusive: 0, maxInclusive: 2 ** 16 - 1 },
  UnsignedInt: { minInclusive: 0, maxInclusive: 2 ** 32 - 1 },
  UnsignedLong: { minInclusive: 0, maxInclusive: 2n ** 64n - 1n },
};

const FORMATS: Partial<Record<string, string>> = {
  String: 'xsd-verbatim',
  AnySimpleType: 'xsd-verbatim',
  NormalizedString: 'xsd-spaces',
};

/**
 * Matches the Java classes of XML Schema's binary, date and duration types. Each of these types has its own text
 * syntax, so its `DataType.format` is `xsd-<name>`, such as `xsd-Date`, rather than the general `xsd`.
 */
const JAVA_CLASSES_WITH_FORMATS = /^(byte\[\]|javax\.xml\.datatype\..*)$/;

export function createXmlTypePackage(ecore: Package): Package {
  const types = createPackage({ name: 'type', uri: XML_TYPE_URI, prefix: 'xml.type', builtIn: true });
  for (const [javaClass, names] of Object.entries(NAMES_BY_JAVA_CLASS)) {
    for (const name of names.split(' ')) {
      addJavaType(types, name, javaClass, {
        format: FORMATS[name] ?? (JAVA_CLASSES_WITH_FORMATS.test(javaClass) ? `xsd-${name}` : 'xsd'),
        facets: FACETS[name.replace('Object', '')],
      });
    }
  }
  const features = {
    'mixed: EFeatureMapEntry*': { unique: false, xml: { kind: 'elementWildcard', name: ':mixed' } },
    'any: EFeatureMapEntry*': { unique: false, xml: { kind: 'elementWildcard', name: ':1' } },
    'anyAttribute: EFeatureMapEntry*': { unique: false, xml: { kind: 'attributeWildcard', name: ':2' } },
  } as const;
  const AnyType = { details: { xml: { name: 'anyType', mixed: true } }, features };
  addClasses(types, { AnyType, SimpleAnyType: { extends: 'AnyType' } }, ecore);
  return types;
}
