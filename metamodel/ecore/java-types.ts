import type { DataType } from '../elements.js';
import { ANY_CALENDAR_FORMAT } from '../identity/schema-values.js';

export type ValueSpace = Pick<DataType, 'primitive' | 'bits' | 'format' | 'zero'>;

const PRIMITIVES: [primitive: string, wrapper: string, ValueSpace][] = [
  ['boolean', 'Boolean', { primitive: 'Boolean' }],
  ['byte', 'Byte', { primitive: 'Integer', bits: 8 }],
  ['short', 'Short', { primitive: 'Integer', bits: 16 }],
  ['int', 'Integer', { primitive: 'Integer', bits: 32 }],
  ['long', 'Long', { primitive: 'Integer', bits: 64 }],
  ['char', 'Character', { primitive: 'Integer', bits: 32, format: 'char' }],
  ['float', 'Float', { primitive: 'Real' }],
  ['double', 'Double', { primitive: 'Real' }],
];

const JAVA_TYPES = new Map<string, ValueSpace>([
  ...PRIMITIVES.flatMap(([primitive, wrapper, space]): [string, ValueSpace][] => [
    [primitive, { ...space, zero: primitive === 'boolean' ? false : 0 }],
    [`java.lang.${wrapper}`, space],
  ]),
  ['java.lang.String', { primitive: 'String' }],
  ['java.math.BigInteger', { primitive: 'Integer' }],
  ['java.math.BigDecimal', { primitive: 'ExactReal' }],
  ['java.util.Date', { primitive: 'Date' }],
  ['javax.xml.datatype.XMLGregorianCalendar', { primitive: 'Date', format: ANY_CALENDAR_FORMAT }],
  ['javax.xml.datatype.Duration', { primitive: 'Opaque', format: 'xsd-Duration' }],
]);

/**
 * Returns the OCL primitive type, bit width, text format and default value of an EDataType whose `instanceClassName` is
 * `javaClass`.
 */
export function getValueSpace(javaClass: string): ValueSpace {
  return JAVA_TYPES.get(javaClass) ?? JAVA_TYPES.get(`java.lang.${javaClass}`) ?? { primitive: 'Opaque' };
}
