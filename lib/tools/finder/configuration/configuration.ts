// Translates a `.properties` file of USE's model validator to inputs of the model finder: bounds on objects, links and
// values, additional OCL constraints, and objects that every instance must contain.
import { isUnion } from '../../../../metamodel/association-routes.js';
import { isDerived } from '../../../../metamodel/associations.js';
import { isMany, type Association, type Feature } from '../../../../metamodel/elements.js';
import type { State } from '../../../../metamodel/state/state.js';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../../metamodel/support/source.js';
import { formatSuggestion } from '../../../../metamodel/support/text-formatting.js';
import type { Rule } from '../../../engine/constraints/constraint-registry.js';
import { formatName } from '../../../ocl/syntax/lexer.js';
import { DIRECT_INSTANCES_PREFIX, formatRange, type ScopeSpec } from '../scope/bounds.js';
import { isInstantiable } from '../scope/capacities.js';
import { PropertiesFile } from './properties-file.js';
import { addRequiredObjects } from './required-objects.js';
import { computeValueScope, getAttributeKey } from './value-domains.js';

export interface Configuration {
  /**
   * The state that the finder must complete: the input objects, plus the objects and links that the `.properties`
   * configuration file requires.
   */
  readonly state: State;
  readonly scope: ScopeSpec;
  /**
   * Boolean OCL expressions that an instance must satisfy, translated from settings in the `.properties` file such as
   * `Person_age_min`.
   */
  readonly requirements: readonly string[];
  readonly inactiveInvariants: readonly Rule[];
  /** The invariants that the file marks `negate`: an instance must violate each of them. */
  readonly negatedInvariants: readonly Rule[];
  readonly forbidsAggregationCycles: boolean;
  readonly warnings: readonly Problem[];
}

/**
 * The value -1 in a `.properties` file. For a `_max` key it means "no upper bound"; for the `_min` key of an attribute
 * it means that every object must have a value.
 */
const UNLIMITED = -1;

export function readConfiguration(source: Source, partialState: State, invariants: readonly Rule[]): Configuration {
  const properties = new PropertiesFile(source);
  const state = addRequiredObjects(partialState, properties);
  const attributes = state.metamodel.classes
    .filter((type) => !type.package.builtIn && !type.implicit)
    .flatMap(({ features }) => features.filter(isStoredAttribute));
  const selectInvariants = (status: string): Rule[] =>
    invariants.filter(
      ({ name }) => properties.findChoice(name.replace('::', '_'), ['active', 'inactive', 'negate']) === status,
    );
  return {
    state,
    scope: { ...computeCountScope(properties, state), ...computeValueScope(properties, attributes) },
    requirements: attributes.flatMap((attribute) => createAttributeRequirements(properties, attribute)),
    inactiveInvariants: selectInvariants('inactive'),
    negatedInvariants: selectInvariants('negate'),
    forbidsAggregationCycles:
      properties.findChoice('aggregationcyclefreeness', ['on', 'off']) !== 'off' &&
      state.metamodel.associations.some(({ ends }) => ends.some(({ shared }) => shared)),
    warnings: collectWarnings(properties, state),
  };
}

function isStoredAttribute(feature: Feature): boolean {
  const { end, derived, owner } = feature;
  return !end && !derived && !owner.stateMachines?.some((machine) => machine.feature === feature);
}

/**
 * Returns the allowed range for the number of objects of each class and of links of each association, from the keys
 * `<name>_min` and `<name>_max`. Both default to 1.
 */
function computeCountScope(properties: PropertiesFile, state: State): ScopeSpec {
  const { classes, associations } = state.metamodel;
  const formatCount = (name: string, requiredCount: number): string => {
    const [min = 1, max = 1] = ['min', 'max'].map((suffix) => properties.findInteger(`${name}_${suffix}`));
    const lower = Math.max(min, requiredCount);
    return formatRange({ lower, upper: max === UNLIMITED ? Infinity : Math.max(lower, max) });
  };
  const scope: Record<string, string> = {};
  for (const type of classes.filter((candidate) => !candidate.package.builtIn && !candidate.implicit)) {
    const requiredCount = state.getExtent(type).filter((object) => state.getClass(object) === type).length;
    const count = formatCount(type.name, requiredCount);
    if (isInstantiable(type)) scope[(type.descendants.length > 1 ? DIRECT_INSTANCES_PREFIX : '') + type.name] = count;
  }
  for (const association of associations.filter(({ linkClass }) => !linkClass || linkClass.implicit)) {
    const count = formatCount(association.name, properties.findSet(association.name)?.length ?? 0);
    if (!isDerived(association) && !isUnion(association)) scope[association.name] = count;
  }
  return scope;
}

/**
 * Returns OCL constraints for the keys of `attribute`: `_min` and `_max` bound the number of objects on which it is not
 * null, and `_minSize` and `_maxSize` bound its size if it is a collection.
 */
function createAttributeRequirements(properties: PropertiesFile, attribute: Feature): string[] {
  const [min = UNLIMITED, max = UNLIMITED, minSize = 0, maxSize = UNLIMITED] = ['min', 'max', 'minSize', 'maxSize'].map(
    (suffix) => properties.findInteger(`${getAttributeKey(attribute)}_${suffix}`),
  );
  const kind = attribute.type?.kind;
  if (kind !== 'datatype' && kind !== 'enumeration' && kind !== 'class') return [];
  const [objects, value] = [`${formatName(attribute.owner.name)}.allInstances()`, `x.${formatName(attribute.name)}`];
  const definedCount = `${objects}->select(x | ${value} <> null)->size()`;
  return [
    min === UNLIMITED && `${objects}->forAll(x | ${value} <> null)`,
    min > 0 && `${definedCount} >= ${min}`,
    min !== UNLIMITED && max !== UNLIMITED && `${definedCount} <= ${Math.max(min, max)}`,
    isMany(attribute) && minSize > 0 && `${objects}->forAll(x | ${value} = null or ${value}->size() >= ${minSize})`,
    isMany(attribute) && maxSize >= 0 && `${objects}->forAll(x | ${value} = null or ${value}->size() <= ${maxSize})`,
  ].filter((requirement) => requirement !== false);
}

/** Returns a warning for each key that would restrict the number of links of a derived or union association. */
function collectDerivedCountWarnings(properties: PropertiesFile, associations: readonly Association[]): Problem[] {
  return associations
    .filter((association) => isDerived(association) || isUnion(association))
    .flatMap(({ name }) => [
      (properties.findInteger(`${name}_min`) ?? 0) > 0 ? properties.findProperty(`${name}_min`)! : [],
      (properties.findInteger(`${name}_max`) ?? UNLIMITED) >= 0 ? properties.findProperty(`${name}_max`)! : [],
    ])
    .flat()
    .map(({ key, location }) =>
      createProblem(
        location,
        `${key} is ignored, because the links are derived. Bound their number with a requirement.`,
        key.length,
      ),
    );
}

/**
 * Returns warnings for the keys of `properties` that have no effect. Call it after all other lookups, because it
 * reports every key that has not been looked up yet as unknown.
 */
function collectWarnings(properties: PropertiesFile, { metamodel }: State): Problem[] {
  const hasComposition = metamodel.associations.some(({ ends }) => ends.some(({ composite }) => composite));
  const relaxations = ['aggregationcyclefreeness', 'forbiddensharing']
    .filter((key) => properties.findChoice(key, ['on', 'off']) === 'off' && hasComposition)
    .map((key) => properties.findProperty(key)!);
  return [
    ...relaxations.map(({ key, location }) =>
      createProblem(
        location,
        `${key} = off is ignored for compositions, whose cycles and shared parts make a state invalid.`,
        key.length,
      ),
    ),
    ...collectDerivedCountWarnings(properties, metamodel.associations),
    ...properties.listUnreadProperties().map(({ key, location }) => {
      const suggestion = formatSuggestion(key, properties.listReadKeys());
      return createProblem(
        location,
        `The key '${key}' matches nothing in the model, and is ignored.${suggestion}`,
        key.length,
      );
    }),
  ];
}
