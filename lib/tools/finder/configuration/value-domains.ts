// Translates the value lists (`Person_age = Set{1, 2}`) and type ranges (`Integer_min = 0`) in a `.properties` file of
// USE's model validator to the values that the finder may give each attribute.
import type { Feature } from '../../../../metamodel/elements.js';
import { createValueParser } from '../../../../metamodel/identity/lexical-values.js';
import { INTEGER, REAL, STRING } from '../../../../metamodel/types.js';
import type { ScopeSpec } from '../scope/bounds.js';
import { throwPropertyError, type PropertiesFile } from './properties-file.js';

const MAX_LISTED_VALUES = 100_000;

type Domain = ScopeSpec[string];

export const getAttributeKey = ({ owner, name }: Feature): string => `${owner.name}_${name}`;

/**
 * Returns the elements of the entry `key = Set{...}` as text that parses as `type`, or `undefined` if the entry is
 * absent or lists nothing but `Undefined`.
 */
function findValues(properties: PropertiesFile, key: string, type: Feature['type']): string[] | undefined {
  const texts = properties
    .findSet(key)
    ?.filter((text) => text !== 'Undefined')
    .map((text) => (type?.kind === 'enumeration' ? text.replace(/^#|^.*::/, '') : text));
  const isScalar = type?.kind === 'datatype' || type?.kind === 'enumeration';
  const invalidText = texts?.find((text) => !isScalar || createValueParser(type)(text) === undefined);
  if (invalidText !== undefined)
    throwPropertyError(properties.findProperty(key)!, `'${invalidText}' is not a value that ${key} can list.`);
  return texts?.length ? texts : undefined;
}

function listRange(
  properties: PropertiesFile,
  key: string,
  count: number,
  getValue: (index: number) => string,
): string[] {
  if (count <= MAX_LISTED_VALUES) return Array.from({ length: Math.max(0, count) }, (_, index) => getValue(index));
  const property = properties.findProperty(`${key}_max`) ?? properties.findProperty(`${key}_min`)!;
  return throwPropertyError(property, `The range of ${key} has more than ${MAX_LISTED_VALUES} values.`);
}

function computeIntegerDomain(properties: PropertiesFile, explicitValues: readonly string[]): Domain {
  const limits = [properties.findInteger('Integer_min'), properties.findInteger('Integer_max')];
  if (limits.every((limit) => limit === undefined)) return explicitValues;
  const [min = -10, max = 10] = limits;
  const outside = explicitValues.filter((text) => Number(text) < min || Number(text) > max);
  if (outside.length === 0 && min <= max) return `${min}..${max}`;
  return [...listRange(properties, 'Integer', max - min + 1, (index) => `${min + index}`), ...outside];
}

function computeRealDomain(properties: PropertiesFile, explicitValues: readonly string[]): Domain {
  const limits = [properties.findReal('Real_min'), properties.findReal('Real_max')];
  const step = properties.findReal('Real_step') ?? 0.5;
  if (step <= 0)
    throwPropertyError(properties.findProperty('Real_step')!, `Real_step must be positive; received ${step}.`);
  if (limits.every((limit) => limit === undefined)) return explicitValues;
  const [min = -2, max = 2] = limits;
  const roundOff = (value: number): number => Number(value.toFixed(10));
  const count = Math.floor(roundOff((max - min) / step)) + 1;
  return [...listRange(properties, 'Real', count, (index) => `${roundOff(min + index * step)}`), ...explicitValues];
}

/**
 * Returns the Strings that attributes may take: `explicitValues`, padded with generated ones such as `string3` until
 * their number is the larger of the settings `String_min` and `String_max` in `properties`. Adds none if both settings
 * are absent.
 */
function computeStringDomain(properties: PropertiesFile, explicitValues: readonly string[]): Domain {
  const limits = [properties.findInteger('String_min'), properties.findInteger('String_max')];
  if (limits.every((limit) => limit === undefined)) return explicitValues;
  const [min = 0, max = 10] = limits;
  const count = Math.max(min, max) - explicitValues.length;
  return [
    ...explicitValues,
    ...listRange(properties, 'String', count, (index) => `string${explicitValues.length + index + 1}`),
  ];
}

/**
 * Returns the allowed attribute values. An attribute with its own list in `properties` gets an entry `Class.attribute`;
 * the remaining attributes are covered by an entry for their type (`Integer`, `Real` or `String`).
 */
export function computeValueScope(properties: PropertiesFile, attributes: readonly Feature[]): ScopeSpec {
  const scope: Record<string, Domain> = {};
  const valueSets = attributes.map((attribute) => findValues(properties, getAttributeKey(attribute), attribute.type));
  for (const [index, { owner, name }] of attributes.entries())
    if (valueSets[index]) scope[`${owner.name}.${name}`] = valueSets[index];
  for (const [type, computeDomain] of [
    [INTEGER, computeIntegerDomain],
    [REAL, computeRealDomain],
    [STRING, computeStringDomain],
  ] as const) {
    const sets = valueSets.filter((_, index) => attributes[index].type === type);
    const explicitValues = [findValues(properties, type.name, type), ...sets].flatMap((values) => values ?? []);
    const domain = computeDomain(properties, [...new Set(explicitValues)]);
    if (sets.includes(undefined)) scope[type.name] = domain;
  }
  return scope;
}
