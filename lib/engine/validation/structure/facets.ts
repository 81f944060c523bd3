import type { DataType, Facets } from '../../../../metamodel/elements.js';
import { formatValue } from '../../../../metamodel/identity/lexical-values.js';
import type { Metamodel } from '../../../../metamodel/metamodel.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import type { SourceLocation } from '../../../../metamodel/support/source.js';
import { quoteTruncated } from '../../../../metamodel/support/text-formatting.js';
import type { Value } from '../../../../metamodel/values.js';
import { computeValueKey } from '../../../ocl/runtime/equality.js';
import { compareValues } from '../../../ocl/runtime/ordering.js';
import { getFeatureValues, type FeatureCheck } from './check-context.js';
import { compileSchemaRegex } from './schema-regex.js';

/**
 * An XML Schema facet of a data type: its requirement as worded in error messages, such as `be at least 1`, and a
 * predicate that tests a value.
 */
type FacetConstraint = readonly [wording: string, isMet: (value: Value) => boolean];

/** Checks that each value satisfies the range, length, pattern and enumeration facets of its data type. */
export const createFacetCheck: FeatureCheck = (context) => {
  const constraintsByFacets = new Map<Facets, readonly FacetConstraint[]>();
  return (feature, { objects }) => {
    const { name, type } = feature;
    if (type?.kind !== 'datatype' || !type.facets) return;
    const constraints = getOrCompute(constraintsByFacets, type.facets, () => createFacetConstraints(type.facets!));
    for (const object of objects) {
      // As in EMF, the default value of an unset attribute is not checked against the facets.
      const values = getFeatureValues(context, object, feature).filter((value) => value !== null);
      const isDefault = values.length === 1 && values[0] === feature.defaultValue && feature.upper === 1;
      if (isDefault && !(feature.unsettable && context.state.isAssigned(object, feature))) continue;
      for (const value of values) {
        const violated = constraints.find(([, isMet]) => !isMet(value));
        if (!violated) continue;
        const message = `'${name}' has the value ${formatFacetValue(value)}, but its type ${type.name} must ${violated[0]}.`;
        context.report('data-value', object, feature, message, formatFacetValue(value));
      }
    }
  };
};

function getDataTypes({ packages }: Metamodel): DataType[] {
  return packages.flatMap(({ classifiers }) => classifiers.filter((classifier) => classifier.kind === 'datatype'));
}

/** Returns the first user-defined data type that has a pattern facet. */
export function findTypeWithPattern(metamodel: Metamodel): DataType | undefined {
  return getDataTypes(metamodel).find((type) => !type.package?.builtIn && type.facets?.patterns?.length);
}

export function collectUncheckedPatterns(
  metamodel: Metamodel,
): { name: string; reason: string; location?: SourceLocation }[] {
  return getDataTypes(metamodel).flatMap(({ name, facets, location }) => {
    const malformedPattern = facets?.patterns?.find((pattern) => !compileSchemaRegex(pattern));
    const reason = `The regular expression ${malformedPattern} cannot be read.`;
    return malformedPattern === undefined ? [] : [{ name: `${name}::pattern`, reason, location }];
  });
}

export function createFacetConstraints(facets: Facets): FacetConstraint[] {
  const { patterns = [], enumeration = [] } = facets;
  const constraints = [
    createBoundConstraint('be at least', facets.minInclusive, (order) => order >= 0),
    createBoundConstraint('be at most', facets.maxInclusive, (order) => order <= 0),
    createBoundConstraint('be above', facets.minExclusive, (order) => order > 0),
    createBoundConstraint('be below', facets.maxExclusive, (order) => order < 0),
    createBoundConstraint('have a length of at least', facets.minLength, (order) => order >= 0, getLexicalLength),
    createBoundConstraint('have a length of at most', facets.maxLength, (order) => order <= 0, getLexicalLength),
  ].flat();
  // A value needs to match only one of the patterns. If one is malformed, a value that fails the rest might still be
  // valid, so no pattern is checked; `collectUncheckedPatterns` lists the data type as unchecked.
  const regexes = patterns.map(compileSchemaRegex);
  if (regexes.length > 0 && !regexes.includes(undefined)) {
    constraints.push([
      `match ${patterns.join(' or ')}`,
      (value) => regexes.some((regex) => regex!.test(toLexicalForm(value))),
    ]);
  }
  if (enumeration.length > 0) {
    const choices = new Set(enumeration.map((choice) => computeValueKey(choice)));
    constraints.push([
      `be one of ${enumeration.map(formatFacetValue).join(', ')}`,
      (value) => choices.has(computeValueKey(value)),
    ]);
  }
  return constraints;
}

function createBoundConstraint(
  description: string,
  limit: Value | undefined,
  accepts: (order: number) => boolean,
  measure = (value: Value): Value => value,
): FacetConstraint[] {
  return limit == null
    ? []
    : [[`${description} ${formatFacetValue(limit)}`, (value) => accepts(compareValues(measure(value), limit))]];
}

const toLexicalForm = (value: Value): string => formatValue(undefined, value);
const getLexicalLength = (value: Value): number => toLexicalForm(value).length;
const formatFacetValue = (value: Value): string =>
  typeof value === 'string' ? quoteTruncated(value) : toLexicalForm(value);
