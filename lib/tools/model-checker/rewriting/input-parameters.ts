// Finds the parameters of a Henshin rule that matching does not bind, and takes the values to try for them from the
// `scope` option of the exploration.
import { createClass, createFeature, createPackage } from '../../../../metamodel/element-factories.js';
import type { Feature, Type } from '../../../../metamodel/elements.js';
import type { Metamodel } from '../../../../metamodel/metamodel.js';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { BOOLEAN, INTEGER, REAL, STRING } from '../../../../metamodel/types.js';
import {
  flattenPatterns,
  flattenRules,
  type Parameter,
  type Pattern,
  type Rule,
} from '../../../../xmi/henshin/rule.js';
import type { ValueTable } from '../graph/layout.js';
import type { ExploreOptions } from '../options.js';
import { createResultEncoder } from './script-values.js';
import { Script } from './script.js';

export type ValueScope = NonNullable<ExploreOptions['scope']>;

/** A parameter of a Henshin rule whose values are supplied from outside. The rule is matched once for each value. */
export interface InputParameter {
  /** A synthetic attribute that carries the name and type of this Henshin rule parameter. */
  readonly feature: Feature;
  readonly cells: readonly number[];
}

const MAX_RANGE_SIZE = 100_000;

/**
 * Returns the input parameters of the top-level Henshin `rule`, each with the values to try. A parameter is an input if
 * the user's `scope` option lists values for it, or if matching the rule against a state does not determine its value.
 * Throws an `OclError` if an input has no values to try.
 */
export function resolveInputParameters(rule: Rule, scope: ValueScope, valueTable: ValueTable): InputParameter[] {
  const nodeNames = collectNodeNames(rule);
  const inputs = rule.parameters.flatMap((parameter): InputParameter[] => {
    const { name } = parameter;
    const nameKey = findScopeKey(scope, [`${rule.name}.${name}`, name]);
    if (nodeNames.includes(name) || (nameKey === undefined && !needsArgument(rule, parameter))) return [];
    const knownType = parameter.readType() ?? findAttributeType(rule, name);
    if (knownType?.kind === 'class') return throwUnboundParameter(rule, parameter, false);
    return [
      resolveParameterValues(name, knownType, nameKey, scope, valueTable) ??
        throwUnboundParameter(rule, parameter, true),
    ];
  });
  for (const multiRule of rule.multiRules) assertParametersBindable(multiRule, rule.parameters);
  return inputs;
}

/** Returns the first of `keys` that `scope` has. */
export function findScopeKey(scope: ValueScope, keys: readonly string[]): string | undefined {
  return keys.find((key) => Object.hasOwn(scope, key));
}

/**
 * Returns the values to try for the rule parameter `name`: those listed in `scope[nameKey]`, or else in the `scope`
 * entry for its `type`, or else all values of a Boolean or an enumeration. Returns `undefined` if there are none.
 */
export function resolveParameterValues(
  name: string,
  type: Type | undefined,
  nameKey: string | undefined,
  scope: ValueScope,
  valueTable: ValueTable,
): InputParameter | undefined {
  const key = nameKey ?? findScopeKey(scope, listTypeKeys(type));
  const texts = key === undefined ? listAllValues(type) : parseValues(key, scope[key]);
  if (!texts) return undefined;
  const owner = createClass(createPackage({ name: 'rules' }), { name: 'parameters' });
  const feature = createFeature(owner, { name, type: type ?? inferType(texts) });
  const encodeValue = createResultEncoder(feature, valueTable, (message) => throwScopeError(key!, message));
  return { feature, cells: [...new Set(texts.map(encodeValue))] };
}

/**
 * Throws an `OclError` for a key of the `scope` option that is not the name of a data type or enumeration, not a
 * parameter of `rules` that takes a data value, and not in `otherKeys`.
 */
export function assertScopeKeysKnown(
  scope: ValueScope,
  rules: readonly Rule[],
  otherKeys: readonly string[],
  { packages }: Metamodel,
): void {
  const typeNames = packages
    .flatMap(({ classifiers }) => classifiers)
    .flatMap((type) => (type.kind === 'class' ? [] : type.name));
  const parameterKeys = rules.flatMap((rule) =>
    rule.parameters
      .filter(({ name }) => !collectNodeNames(rule).includes(name))
      .flatMap(({ name }) => [name, `${rule.name}.${name}`]),
  );
  const knownKeys = new Set([
    ...parameterKeys,
    ...otherKeys,
    ...typeNames,
    'Boolean',
    'Integer',
    'UnlimitedNatural',
    'Real',
    'String',
    'Date',
  ]);
  for (const key of Object.keys(scope))
    if (!knownKeys.has(key))
      throwScopeError(key, 'It names neither a value type nor a value parameter of a selected rule.');
}

/**
 * Whether the user must supply values for the parameter `name`, because `rule` needs its value and matching the
 * left-hand side does not bind it. A binding inside an application condition or a multi-rule does not help the
 * right-hand side, to which it is not visible.
 */
function needsArgument(rule: Rule, { name, isInput }: Parameter): boolean {
  if (collectValueNames(rule.lhs).includes(name)) return false;
  const scripts = [...rule.assigned.map(({ value }) => value), ...rule.moves.map(({ index }) => index)];
  if (isInput || scripts.some((text) => new Script(text).referencedNames.has(name))) return true;
  return !collectBindableNames(rule).includes(name);
}

function assertParametersBindable(multiRule: Rule, outerParameters: readonly Parameter[]): void {
  const boundNames = [...collectBindableNames(multiRule), ...outerParameters.map(({ name }) => name)];
  for (const parameter of multiRule.parameters)
    if (!boundNames.includes(parameter.name)) throwUnboundParameter(multiRule, parameter, false);
  for (const innerRule of multiRule.multiRules)
    assertParametersBindable(innerRule, [...outerParameters, ...multiRule.parameters]);
}

function throwUnboundParameter(rule: Rule, { name, location }: Parameter, acceptsScope: boolean): never {
  const hint = acceptsScope
    ? `List its values with --scope ${rule.name}.${name}=VALUES, or leave the rule out.`
    : 'Make it the name of a node or the value of an attribute on the left side, or leave the rule out.';
  throw new OclError(createProblem(location, `Nothing binds the parameter '${name}' of '${rule.name}'. ${hint}`));
}

function throwScopeError(key: string, reason: string): never {
  throw new OclError({ message: `The scope entry '${key}' is invalid. ${reason}` });
}

const collectPatterns = (rule: Rule): Pattern[] => flattenRules(rule).flatMap(({ lhs }) => flattenPatterns(lhs));

function collectNodeNames(rule: Rule): (string | undefined)[] {
  return [
    ...collectPatterns(rule).flatMap(({ nodes }) => nodes.map(({ name }) => name)),
    ...flattenRules(rule).flatMap(({ rhsNodeNames }) => rhsNodeNames),
  ];
}

function collectValueNames({ attributes, positions }: Pattern): (string | undefined)[] {
  const texts = [...attributes.map(({ value }) => value), ...positions.map(({ index }) => index)];
  return texts.map((text) => new Script(text).soleName);
}

function collectBindableNames(rule: Rule): (string | undefined)[] {
  return [...collectNodeNames(rule), ...collectPatterns(rule).flatMap(collectValueNames)];
}

/**
 * Infers the type of the untyped parameter `name` from the first attribute in `rule` that is written as `attribute =
 * name`.
 */
function findAttributeType(rule: Rule, name: string): Type | undefined {
  const attributes = [
    ...collectPatterns(rule).flatMap((pattern) => pattern.attributes),
    ...flattenRules(rule).flatMap(({ assigned }) => assigned),
  ];
  return attributes.find(({ value }) => new Script(value).soleName === name)?.feature.type;
}

/**
 * Returns the keys under which the `scope` option can list the values of `type`, the most specific first, such as
 * `EInt` and then `Integer`.
 */
function listTypeKeys(type: Type | undefined): string[] {
  if (type?.kind === 'enumeration') return [type.name];
  if (type?.kind !== 'datatype') return [];
  return type.format === 'char' ? [type.name] : [type.name, type.primitive === 'ExactReal' ? 'Real' : type.primitive];
}

function listAllValues(type: Type | undefined): string[] | undefined {
  if (type?.kind === 'enumeration') return type.literals.map(({ text }) => text);
  return type?.kind === 'datatype' && type.primitive === 'Boolean' ? ['false', 'true'] : undefined;
}

function inferType(texts: readonly string[]): Type {
  if (texts.every((text) => /^-?\d+$/.test(text))) return INTEGER;
  if (texts.every((text) => /^-?\d+(\.\d+)?$/.test(text))) return REAL;
  return texts.every((text) => /^(true|false)$/.test(text)) ? BOOLEAN : STRING;
}

/** Expands an Integer range such as `0..3`, or splits a comma-separated list. */
function parseValues(key: string, entry: ValueScope[string]): string[] {
  if (typeof entry === 'object') return entry.map(String);
  const range = /^\s*(-?\d+)\s*\.\.\s*(-?\d+)\s*$/.exec(String(entry));
  if (!range)
    return String(entry)
      .split(',')
      .map((text) => text.trim().replace(/^'(.*)'$/, '$1'));
  const minimum = BigInt(range[1]);
  const length = Number(BigInt(range[2]) - minimum) + 1;
  if (length < 1 || length > MAX_RANGE_SIZE) throwScopeError(key, `A range must have 1 to ${MAX_RANGE_SIZE} values.`);
  return Array.from({ length }, (_, offset) => String(minimum + BigInt(offset)));
}
