// Parses and formats the lexical forms of attribute values in XMI.
import { Decimal } from 'decimal.js';
import type { DataType, EnumLiteral, ScalarValue, Type } from '../elements.js';
import { IntegralReal, normalizeInteger, type Integer, type Value } from '../values.js';
import {
  findTextValidator,
  formatSchemaDate,
  isCalendarFormat,
  parseSchemaDate,
  SchemaDate,
  setTimeOfDay,
} from './schema-values.js';

/** Parses an attribute value of one data type. Returns `undefined` if `text` is not a valid value of that type. */
export type ValueParser = (text: string) => ScalarValue | undefined;

const INTEGER = /^[+-]?\d+$/;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,4})?$/;
const DOUBLE = /^\s*([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)[dDfF]?\s*$/;
const DATE = /^(\d{4})-(\d\d?)-(\d\d?)(?:T(\d\d?):(\d\d?)(?::(\d\d?)(?:\.(\d+))?)?(Z|[+-]\d\d:?\d\d)?)?$/;
const NON_FINITE = new Map(Object.entries({ NaN, Infinity, '+Infinity': Infinity, '-Infinity': -Infinity }));
const SCHEMA_INFINITIES = new Map<string, ScalarValue>(Object.entries({ INF: Infinity, '-INF': -Infinity }));
const SCHEMA_BOOLEANS = new Map(Object.entries({ true: true, 1: true, false: false, 0: false }));

/**
 * A decimal that retains its source text, so that `1.50` is saved as `1.50`. EMF distinguishes that value from `1.5`,
 * although OCL does not.
 */
class LexicalDecimal extends Decimal {
  constructor(readonly lexicalForm: string) {
    super(lexicalForm);
  }
}

class LexicalDate extends Date {
  constructor(readonly lexicalForm: string) {
    super(0);
  }
}

const [ZERO, POINT] = [48, 46];
/** Every integer of up to 15 digits, and every power of ten up to 10^15, is exactly representable as a double. */
const MAX_EXACT_DIGITS = 15;

/**
 * Parses short unsigned numbers such as `12` and `3.75` faster than a regular expression and `Number`, and returns NaN
 * for other text. It rounds like `Number`, because it divides two exact integers once, as in 375 / 100.
 */
function parseShortNumber(text: string, allowsFraction: boolean): number {
  if (text.length === 0 || text.length > MAX_EXACT_DIGITS) return NaN;
  let digits = 0;
  let divisor = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= ZERO && code <= ZERO + 9) {
      digits = digits * 10 + (code - ZERO);
      divisor *= 10;
    } else if (code === POINT && allowsFraction && divisor === 0 && index > 0) divisor = 1;
    else return NaN;
  }
  return divisor === 0 ? digits : digits / divisor;
}

function createIntegerParser(bits = Infinity): ValueParser {
  const bound = 2 ** (bits - 1);
  return (text) => {
    const shortValue = parseShortNumber(text, false);
    if (shortValue < bound) return shortValue;
    if (!INTEGER.test(text)) return undefined;
    const value: Integer = text.length < 16 ? Number(text) || 0 : normalizeInteger(BigInt(text));
    return value >= -bound && value < bound ? value : undefined;
  };
}

const parseInteger = createIntegerParser();

/** UML tools write the unlimited value as `*` or as -1. */
function parseUnlimitedNatural(text: string): ScalarValue | undefined {
  if (text === '*' || text === '-1') return Infinity;
  return text.startsWith('-') ? undefined : parseInteger(text);
}

function parseBoolean(text: string): boolean | undefined {
  const word = text.toLowerCase();
  return word === 'true' ? true : word === 'false' ? false : undefined;
}

function parseDouble(text: string): number | undefined {
  const shortValue = parseShortNumber(text, true);
  if (!Number.isNaN(shortValue)) return shortValue;
  if (DECIMAL.test(text)) return Number(text);
  const digits = DOUBLE.exec(text)?.[1];
  return digits === undefined ? NON_FINITE.get(text.trim()) : Number(digits);
}

function parseCharacter(text: string): number | undefined {
  if (INTEGER.test(text)) return Number(text) & 0xffff;
  return text === '' ? undefined : text.charCodeAt(0);
}

/**
 * Rewrites the end of `date` to a form such as `10:30:00.000+0100`, because EMF silently ignores a time zone offset
 * unless it follows the milliseconds and has no colon.
 */
function normalizeDateForEmf(date: string): string {
  if (/\.\d{3}[+-]\d{4}$/.test(date)) return date;
  return date.replace(
    /(T\d+:\d+)(:\d+)?(?:\.(\d+))?(Z|[+-][\d:]+)$/,
    (_, time, seconds = ':00', fraction = '', zone) => {
      return `${time}${seconds}.${fraction.padEnd(3, '0')}${zone.replace('Z', '+0000').replace(':', '')}`;
    },
  );
}

/** A time without an offset is read as UTC, so that the result does not depend on the machine's time zone. */
function parseDate(text: string): Date | undefined {
  const match = DATE.exec(text);
  if (!match) return undefined;
  const [year, month, day, hour, minute, second] = match.slice(1, 7).map((part) => Number(part ?? 0));
  const date = new LexicalDate(normalizeDateForEmf(text));
  date.setUTCFullYear(year, month - 1, day);
  if (date.getUTCMonth() !== month - 1 || hour > 24 || minute > 59 || second > 60) return undefined;
  setTimeOfDay(date, [hour, minute, second], match[7], match[8]);
  return date;
}

function createJavaParser({ primitive, bits, format }: DataType): ValueParser {
  switch (primitive) {
    case 'Boolean':
      return parseBoolean;
    case 'Integer':
      return format === 'char' ? parseCharacter : createIntegerParser(bits);
    case 'UnlimitedNatural':
      return parseUnlimitedNatural;
    case 'Real':
      return parseDouble;
    case 'ExactReal':
      return (text) => (DECIMAL.test(text) ? new LexicalDecimal(text) : undefined);
    case 'Date':
      return isCalendarFormat(format) ? (text) => parseSchemaDate(format, text) : parseDate;
    default: {
      const isValid = findTextValidator(format);
      return isValid ? (text) => (isValid(text) ? text : undefined) : (text) => text;
    }
  }
}

function createSchemaParser(type: DataType): ValueParser {
  const parse = createJavaParser(type);
  const collapseWhitespace = (text: string): string => text.replace(/[ \t\r\n]+/g, ' ').replace(/^ | $/g, '');
  if (type.primitive === 'Boolean') return (text) => SCHEMA_BOOLEANS.get(collapseWhitespace(text));
  if (type.primitive === 'Real') return (text) => SCHEMA_INFINITIES.get(collapseWhitespace(text)) ?? parse(text);
  return (text) => parse(collapseWhitespace(text));
}

export function createValueParser(type: Type | undefined): ValueParser {
  if (type?.kind === 'enumeration') {
    const literals = new Map(type.literals.toReversed().map((literal) => [literal.text, literal]));
    return (text) => literals.get(text);
  }
  if (type?.kind !== 'datatype') return (text) => text;
  if (type.format === 'unlimited') return (text) => (text === '*' ? -1 : parseInteger(text));
  if (type.format === 'xsd-spaces') return (text) => text.replace(/[\t\r\n]/g, ' ');
  const collapsesWhitespace = type.format?.startsWith('xsd') && type.format !== 'xsd-verbatim';
  return collapsesWhitespace ? createSchemaParser(type) : createJavaParser(type);
}

/** Formats `value` like Java's `Double.toString`. If `isXsd` is true, infinity is written as `INF`. */
function formatDouble(value: number, isXsd: boolean): string {
  if (!Number.isFinite(value)) return isXsd ? String(value).replace('Infinity', 'INF') : String(value);
  const magnitude = Math.abs(value);
  if (magnitude === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (magnitude >= 1e-3 && magnitude < 1e7) return Number.isInteger(value) ? `${value}.0` : String(value);
  const [digits, exponent] = value.toExponential().split('e');
  return `${digits.includes('.') ? digits : `${digits}.0`}E${Number(exponent)}`;
}

/** Formats a non-null `value` as text that `createValueParser(type)` parses back to it. */
export function formatValue(type: Type | undefined, value: Value): string {
  if (typeof value === 'number' && type?.kind === 'datatype' && type.primitive === 'Real') {
    return formatDouble(value, type.format === 'xsd');
  }
  if (value === -1 && type?.kind === 'datatype' && type.format === 'unlimited') return '*';
  if (typeof value !== 'object') return String(value);
  if (value instanceof Date) {
    const format = type?.kind === 'datatype' ? type.format : undefined;
    const isSchemaDate = isCalendarFormat(format) || (value instanceof SchemaDate && type?.kind !== 'datatype');
    return isSchemaDate ? formatSchemaDate(value, format) : value.toISOString().replace('Z', '+0000');
  }
  if (value instanceof IntegralReal) return formatDouble(value.value, false);
  return Decimal.isDecimal(value) ? value.toFixed() : (value as EnumLiteral).text;
}

/** Like `formatValue`, but a decimal or date that was loaded from a file retains its source text. */
export function getLexicalForm(type: Type | undefined, value: Value): string {
  const isJavaDate = value instanceof LexicalDate && !(type?.kind === 'datatype' && isCalendarFormat(type.format));
  return value instanceof LexicalDecimal || isJavaDate ? value.lexicalForm : formatValue(type, value);
}
