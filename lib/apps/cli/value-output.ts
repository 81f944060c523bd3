// Converts the result of a query to plain JSON data and to CSV.
import { Decimal } from 'decimal.js';
import { escapeControlCharacters } from '../../engine/reporting/text-formatting.js';
import type { Evaluation } from '../../model/evaluate.js';
import { EnumValue, ModelObject, type OclValue } from '../../model/results.js';

type JsonValue = undefined | null | boolean | number | string | JsonValue[] | { [key: string]: JsonValue };
type TupleValue = { [part: string]: OclValue };

const isTuple = (value: OclValue): value is TupleValue =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/**
 * Converts `value` to JSON data. A number that a double cannot hold exactly becomes a string, and a Map becomes an
 * array of `{ key, value }` objects.
 */
export function toJsonData(value: OclValue): JsonValue {
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Decimal) return value.equals(value.toNumber()) ? value.toNumber() : value.toFixed();
  if (value instanceof Date) return value.toISOString();
  if (value instanceof ModelObject || value instanceof EnumValue) return value.name;
  if (value instanceof Map) return toJsonData(listMapEntries(value));
  if (Array.isArray(value)) return value.map(toJsonData);
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, toJsonData(part)]));
}

function listMapEntries(map: Map<OclValue, OclValue>): TupleValue[] {
  return [...map].map(([key, value]) => ({ key, value }));
}

/**
 * Returns CSV lines: a header, and a row for each element of `value`. A string that a spreadsheet would evaluate as a
 * formula, such as `=1+1`, gets a leading `'`.
 */
export async function formatCsv({ value, type }: Evaluation): Promise<Iterable<string>> {
  const { stringify } = await import('csv-stringify/sync');
  const elements = value instanceof Map ? listMapEntries(value) : Array.isArray(value) ? value : [value];
  const partNames = value instanceof Map ? ['key', 'value'] : findPartNames(elements, type);
  const formatRow = (cells: readonly OclValue[]): string =>
    stringify([cells.map(toCell)], {
      escape_formulas: true,
      // Quote fields with a semicolon or tab, at which some spreadsheets also split. Quote an empty field if it is the
      // only one, because its row would otherwise be a blank line.
      quoted_match: /[;\t\r]/,
      quoted_empty: cells.length === 1 || undefined,
      cast: {
        boolean: String,
        object: (decimal) => ({ value: (decimal as unknown as Decimal).toFixed(), escape_formulas: false }),
      },
    });
  function* generateRows(): Generator<string> {
    yield formatRow(partNames ?? ['value']);
    for (const element of elements)
      yield formatRow(partNames?.map((name) => (element === null ? null : (element as TupleValue)[name])) ?? [element]);
  }
  return generateRows();
}

function toCell(value: OclValue): unknown {
  if (value === undefined) return 'invalid';
  if (typeof value === 'number' || typeof value === 'bigint' || value instanceof Decimal) return value;
  const data = toJsonData(value);
  if (typeof data === 'object' && data !== null) return escapeControlCharacters(JSON.stringify(data));
  return typeof data === 'string' ? data.replace(/[^\r]+/g, escapeControlCharacters) : data;
}

/**
 * Returns the part names if all non-null `elements` are tuples with the same parts, and otherwise `undefined`. If there
 * is no non-null element, the names are parsed from `type`.
 */
function findPartNames(elements: readonly OclValue[], type: string): string[] | undefined {
  const values = elements.filter((element) => element !== null);
  if (values.length > 0) {
    const names = isTuple(values[0]) ? Object.keys(values[0]) : undefined;
    return values.every((element) => isTuple(element) && Object.keys(element).join() === names?.join())
      ? names
      : undefined;
  }
  let parts = /^\w+\(Tuple\((.*)\)\)$/.exec(type)?.[1];
  while (parts && /\([^()]*\)/.test(parts)) parts = parts.replace(/\([^()]*\)/g, '');
  return parts?.split(',').map((part) => part.split(':')[0].trim());
}
