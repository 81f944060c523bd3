// The lexical forms of XML Schema's date, time, duration and binary types.

const YEAR = String.raw`(?<year>-?(?:[1-9]\d{4,5}|\d{4}))`;
const MONTH = String.raw`(?<month>\d\d)`;
const DAY = String.raw`(?<day>\d\d)`;
const TIME = String.raw`(?<hour>\d\d):(?<minute>\d\d):(?<second>\d\d)(?:\.(?<fraction>\d+))?`;
const ZONE = String.raw`(?:Z|(?<zone>[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00)))?`;

/** The year assumed for a date that has none. It is a leap year, so that `--02-29` is valid. */
const REFERENCE_YEAR = 1972;

interface CalendarForm {
  readonly pattern: RegExp;
  /** Formats the instant whose ISO 8601 form is `isoText`, dropping the fields that the type lacks. */
  format(isoText: string): string;
}

function createCalendarForm(fields: string, prefix: string, start: number, end?: number): CalendarForm {
  return { pattern: new RegExp(`^${fields}${ZONE}$`), format: (isoText) => prefix + isoText.slice(start, end) };
}

/** The lexical form of each XML Schema date or time type, keyed by `DataType.format`. */
const CALENDAR_FORMS = new Map<string | undefined, CalendarForm>([
  ['xsd-DateTime', createCalendarForm(`${YEAR}-${MONTH}-${DAY}T${TIME}`, '', 0)],
  ['xsd-Date', createCalendarForm(`${YEAR}-${MONTH}-${DAY}`, '', 0, 10)],
  ['xsd-Time', createCalendarForm(TIME, '', 11)],
  ['xsd-GYearMonth', createCalendarForm(`${YEAR}-${MONTH}`, '', 0, 7)],
  ['xsd-GYear', createCalendarForm(YEAR, '', 0, 4)],
  ['xsd-GMonthDay', createCalendarForm(`--${MONTH}-${DAY}`, '--', 5, 10)],
  ['xsd-GMonth', createCalendarForm(`--${MONTH}(?:--)?`, '--', 5, 7)],
  ['xsd-GDay', createCalendarForm(`---${DAY}`, '---', 8, 10)],
]);

/**
 * The `DataType.format` of a data type that accepts the syntax of any XML Schema date or time type, such as
 * `2024-05-01`, `12:00:00` or `--05`.
 */
export const ANY_CALENDAR_FORMAT = 'xsd-Calendar';

/**
 * The syntax check of each XML Schema duration or binary type, keyed by `DataType.format`. The regular expressions
 * avoid repeated groups such as `(....)*`, because V8 stores a backtracking entry per repetition and overflows its
 * stack on a long value.
 */
const TEXT_VALIDATORS = new Map<string | undefined, (text: string) => boolean>([
  [
    'xsd-Duration',
    (text) => /^-?P(?=.)(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?((\d+(\.\d*)?|\.\d+)S)?)?$/.test(text),
  ],
  ['xsd-HexBinary', (text) => text.length % 2 === 0 && /^[\da-fA-F]*$/.test(text)],
  ['xsd-Base64Binary', (text) => isBase64(text.replaceAll(' ', ''))],
]);

function isBase64(text: string): boolean {
  return text.length % 4 === 0 && /^[A-Za-z\d+/]*(?:[AQgw]==|[AEIMQUYcgkosw048]=)?$/.test(text);
}

/**
 * A value of an XML Schema date or time type. It is compared by the instant at which it starts (midnight on 1 May for
 * `2024-05`), and printed as its original text, `lexicalForm`.
 */
export class SchemaDate extends Date {
  constructor(readonly lexicalForm: string) {
    super(0);
  }
}

/**
 * Returns the syntax check for the XML Schema duration or binary type that `format` names, such as `xsd-HexBinary`, or
 * `undefined` for any other type.
 */
export function findTextValidator(format: string | undefined): ((text: string) => boolean) | undefined {
  return TEXT_VALIDATORS.get(format);
}

export function isCalendarFormat(format: string | undefined): boolean {
  return format === ANY_CALENDAR_FORMAT || CALENDAR_FORMS.has(format);
}

/**
 * Parses `text` as the XML Schema date or time type that `format` names, such as `xsd-Date`. Returns `undefined` if
 * `text` is invalid. A value without a time zone offset is read as UTC.
 */
export function parseSchemaDate(format: string | undefined, text: string): SchemaDate | undefined {
  const form = CALENDAR_FORMS.get(format) ?? [...CALENDAR_FORMS.values()].find(({ pattern }) => pattern.test(text));
  const fields = form?.pattern.exec(text)?.groups;
  if (!fields) return undefined;
  const { year = REFERENCE_YEAR, month = 1, day = 1, hour = 0, minute = 0, second = 0, fraction = '', zone } = fields;
  const date = new SchemaDate(text);
  date.setUTCFullYear(+year, +month - 1, +day);
  const isEndOfDay = +hour === 24 && +minute + +second + +fraction === 0;
  if (date.getUTCMonth() !== +month - 1 || (+hour > 23 && !isEndOfDay) || +minute > 59 || +second > 60)
    return undefined;
  setTimeOfDay(date, [+hour, +minute, +second], fraction, zone);
  return date;
}

/**
 * Sets the time of `date`, to the millisecond. `fraction` has the decimal digits of the seconds. `zone` is an offset
 * such as `+01:00` or `-0330`, and defaults to UTC.
 */
export function setTimeOfDay(date: Date, [hour, minute, second]: number[], fraction = '', zone = ''): void {
  const offset = Number(zone.replace(/[Z:]/, ''));
  const milliseconds = Number(fraction.slice(0, 3).padEnd(3, '0'));
  date.setUTCHours(hour - Math.trunc(offset / 100), minute - (offset % 100), second, milliseconds);
}

/**
 * Formats `date` as the XML Schema date or time type that `format` names, such as `xsd-Date`, or else in ISO 8601. A
 * parsed `SchemaDate` keeps its original text, unless that text does not match `format`.
 */
export function formatSchemaDate(date: Date, format?: string): string {
  const form = CALENDAR_FORMS.get(format);
  if (date instanceof SchemaDate && (!form || form.pattern.test(date.lexicalForm))) return date.lexicalForm;
  return form ? form.format(date.toISOString()) : date.toISOString();
}

/**
 * Returns the text of a sample value for generated instances: 1 January of `year`, plus `index` years, months, days or
 * seconds, depending on the XML Schema type that `format` names (days for `xsd-Date`).
 */
export function createSampleDate(format: string | undefined, year: number, index: number): string {
  const steps = [/Year$/, /Month$/, /Day$|Date|Calendar|^$/, /-Time$/].map((unit) =>
    unit.test(format ?? '') ? index : 0,
  );
  return formatSchemaDate(new Date(Date.UTC(year + steps[0], steps[1], 1 + steps[2], 0, 0, steps[3])), format);
}

/**
 * Returns a sample value for generated instances, different for each `index`, if `format` names an XML Schema duration
 * or binary type. Returns `undefined` for any other type.
 */
export function createSampleText(format: string | undefined, index: number): string | undefined {
  if (!TEXT_VALIDATORS.has(format)) return undefined;
  // Any other `format` is hexBinary or base64Binary. Eight hexadecimal digits are a valid value of both types.
  return format === 'xsd-Duration' ? `P${index}D` : index.toString(16).padStart(8, '0');
}
