// Converts between model attribute values and the values of the JavaScript expressions in Henshin rules.
import { Decimal } from 'decimal.js';
import { isMany, type Feature } from '../../../../metamodel/elements.js';
import { createValueParser, formatValue } from '../../../../metamodel/identity/lexical-values.js';
import { Collection, IntegralReal, type Value } from '../../../../metamodel/values.js';
import type { ValueTable } from '../graph/layout.js';

export type ScriptValue = null | boolean | number | string | ScriptValue[];

type ErrorThrower = (message: string) => never;

/**
 * Converts an attribute value for use in a JavaScript expression of a Henshin rule. An enumeration literal becomes its
 * serialized text, and a character or date becomes a string.
 */
export function toScriptValue(value: Value, feature: Feature, throwError: ErrorThrower): ScriptValue {
  const { type } = feature;
  if (typeof value === 'number')
    return type?.kind === 'datatype' && type.format === 'char' ? String.fromCharCode(value) : value;
  if (typeof value === 'bigint') return throwError(`${value} is too large for JavaScript to compute with exactly.`);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Collection) return value.items.map((item: Value) => toScriptValue(item, feature, throwError));
  if (value instanceof IntegralReal) return value.value;
  if (value instanceof Decimal) return value.toNumber();
  return 'enumeration' in value ? value.text : formatValue(type, value);
}

/**
 * Returns a function that converts the result of a rule's JavaScript expression to the type of `feature`, interns it in
 * `table`, and returns its id.
 */
export function createResultEncoder(
  feature: Feature,
  table: ValueTable,
  throwError: ErrorThrower,
): (result: ScriptValue) => number {
  const convertResult = createResultConverter(feature);
  const convertElement = (result: ScriptValue): Value => {
    const value = Array.isArray(result)
      ? undefined
      : result === null
        ? feature.nullable
          ? null
          : undefined
        : convertResult(result);
    if (value !== undefined) return value;
    const text = typeof result === 'number' ? result : JSON.stringify(result);
    return throwError(
      `${text} is not a value of '${feature.name}', whose type is ${(feature.type as { name: string }).name}.`,
    );
  };
  if (!isMany(feature)) return (result) => table.internValue(convertElement(result));
  return (result) => {
    const values = (Array.isArray(result) ? result : result === null ? [] : [result]).map(convertElement);
    return table.internFeatureValues(feature, feature.unique ? [...new Set(values)] : values);
  };
}

function createResultConverter({ type }: Feature): (result: boolean | number | string) => Value | undefined {
  const parseText = createValueParser(type);
  if (type?.kind === 'enumeration') {
    return (result) =>
      type.literals.find(({ text }) => text === result) ??
      type.literals.find(({ name }) => name === result) ??
      parseText(String(result));
  }
  if (type?.kind !== 'datatype') return (result) => String(result);
  if (type.primitive === 'Real')
    return (result) => (typeof result === 'number' ? result + 0 : parseText(String(result)));
  if (type.primitive !== 'Integer') return (result) => parseText(String(result));
  if (type.format === 'char')
    return (result) => (typeof result === 'string' ? result.codePointAt(0) : parseText(String(result)));
  const bound = Math.min(2 ** ((type.bits ?? Infinity) - 1), Number.MAX_SAFE_INTEGER);
  return (result) => {
    if (typeof result !== 'number') return parseText(String(result));
    const integer = Math.trunc(result) + 0;
    return integer >= -bound && integer < bound ? integer : undefined;
  };
}
