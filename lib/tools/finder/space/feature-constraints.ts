// Encodes the structural constraints of attributes and Ecore references: multiplicities, facets, IDs and keys.
import { formatFeatureName, isMany, isReference, type Feature } from '../../../../metamodel/elements.js';
import { findIdAttribute } from '../../../../metamodel/identity/fragment-segments.js';
import { formatValue } from '../../../../metamodel/identity/lexical-values.js';
import { createFacetConstraints } from '../../../engine/validation/structure/facets.js';
import { isValueMissing } from '../../../engine/constraints/missing-values.js';
import { getKeyFeatures } from '../../../engine/validation/structure/uniqueness.js';
import { formatLiteral } from '../../../ocl/runtime/formatting.js';
import { encodeCountInRange } from '../logic/cardinality.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import { createKeyTerm, encodeAllDifferent, encodeEqual } from '../terms/equality.js';
import { flattenCases } from '../terms/merge.js';
import {
  createConstant,
  createOneHot,
  getConditions,
  encodeIsValue,
  type Atom,
  type GuardedTerm,
  type Term,
} from '../terms/term.js';
import { createMultiplicityPremise, createPremise } from './premises.js';
import type { SearchSpace } from './search-space.js';

/**
 * Yields the (potential object, feature) pairs of the instance: only features with an OCL derivation if `derived` is
 * true, and otherwise only features without one.
 */
function* iterateSlots(space: SearchSpace, derived: boolean): Generator<[Atom, Feature]> {
  const { members } = space.options.registry;
  for (const atom of space.universe.atoms) {
    for (const feature of atom.isExternal ? [] : atom.type.allFeatures) {
      if (!feature.type || isValueMissing(members, feature, atom.type)) continue;
      if (derived === (members.findDerivation(feature, atom.type) !== undefined)) yield [atom, feature];
    }
  }
}

export function assertMultiplicities(space: SearchSpace, derived: boolean): void {
  const { circuit } = space;
  for (const [atom, feature] of iterateSlots(space, derived)) {
    const isEnd = feature.end !== undefined && feature.end.participant !== feature;
    const range = {
      lower: feature.lower,
      upper: isMany(feature) && (derived || !isReference(feature)) ? feature.upper : Infinity,
    };
    if (isEnd || (range.lower <= 0 && range.upper === Infinity)) continue;
    const getValueConditions = (): Lit[] =>
      getConditions(
        isReference(feature) && !derived ? space.links.getRow(atom, feature) : space.getValues(atom, feature),
      );
    space.assertConstraint(
      () => createMultiplicityPremise(feature),
      atom.exists,
      () => encodeCountInRange(circuit, getValueConditions(), range),
    );
  }
}

/**
 * Creates the solver variables of every non-derived attribute, and of every reference that has links in the input
 * state, even if no constraint reads them.
 */
export function encodeStoredFeatures(space: SearchSpace): void {
  for (const [atom, feature] of iterateSlots(space, false)) {
    if (!isReference(feature)) space.readFeature(atom, feature);
    else if (atom.fixedObject !== undefined && space.universe.state.getTargets(atom.fixedObject, feature).length > 0)
      space.links.getTable(feature);
  }
}

/**
 * Returns the (object, derived feature) pairs for which the input state stores a value. In a solution, the feature's
 * derivation must equal that value or, for a reference, include its targets.
 */
export function getPinnedFeatures(space: SearchSpace): [Atom, Feature][] {
  const { state } = space.universe;
  const isPinned = ([atom, feature]: [Atom, Feature]): boolean =>
    feature.derived &&
    atom.fixedObject !== undefined &&
    (isReference(feature)
      ? state.getTargets(atom.fixedObject, feature).length > 0
      : space.attributes.getFixedValue(atom, feature) !== undefined);
  return [...iterateSlots(space, true)].filter(isPinned);
}

export function assertPinnedValues(space: SearchSpace): void {
  const { circuit, universe } = space;
  for (const [atom, feature] of getPinnedFeatures(space)) {
    if (isReference(feature)) {
      for (const target of universe.state
        .getTargets(atom.fixedObject!, feature)
        .map((object) => universe.getAtom(object))) {
        const encodeIsLinked = (): Lit =>
          circuit.orAll(getConditions(space.getTargets(atom, feature).filter(({ value }) => value === target)));
        space.assertConstraint(
          () =>
            universe.createFactPremise(
              atom,
              feature,
              `${isMany(feature) ? 'includes' : '='} ${universe.getObjectName(target)}`,
            ),
          TRUE,
          encodeIsLinked,
        );
      }
    } else {
      const expected = space.attributes.getFixedValue(atom, feature)!;
      const encodeIsExpected = (term: Term): Lit =>
        circuit.and(not(encodeIsValue(term, undefined)), encodeEqual(circuit, term, createConstant(expected)));
      space.assertConstraint(
        () => universe.createFactPremise(atom, feature, `= ${formatLiteral(expected, String)}`),
        TRUE,
        () => encodeIsExpected(space.getValue(atom, feature)),
      );
    }
  }
}

/**
 * Asserts the XML Schema facets of data types (such as `maxLength`) on the values of input objects and of derived
 * attributes. Other values need no check, because the solver is offered only values that satisfy the facets.
 */
export function assertFacets(space: SearchSpace): void {
  const { circuit } = space;
  for (const [atom, feature] of [...iterateSlots(space, false), ...iterateSlots(space, true)]) {
    const { type, location } = feature;
    if (type?.kind !== 'datatype' || !type.facets || (atom.fixedObject === undefined && !feature.derived)) continue;
    for (const [description, isMet] of createFacetConstraints(type.facets)) {
      const getViolations = (): Lit[] =>
        getConditions(
          flattenCases(circuit, space.getValues(atom, feature)).filter(
            ({ value }) => value != null && value !== feature.defaultValue && !isMet(value),
          ),
        );
      space.assertConstraint(
        () => createPremise('structure', formatFeatureName(feature), `${type.name} must ${description}.`, location),
        atom.exists,
        () => not(circuit.orAll(getViolations())),
      );
    }
  }
}

export function assertUniqueIds(space: SearchSpace): void {
  const { circuit, universe } = space;
  const ids = universe.atoms.flatMap((atom): GuardedTerm[] => {
    const feature = findIdAttribute(atom.type);
    const term = feature && !atom.isExternal ? space.findTerm(atom, feature) : undefined;
    if (!feature || !term) return [];
    const isSet = not(
      circuit.or(
        encodeIsValue(term, null),
        feature.unsettable ? FALSE : encodeEqual(circuit, term, createConstant(feature.defaultValue)),
      ),
    );
    const lexicalTerm =
      term.form === 'oneHot'
        ? createOneHot(
            circuit,
            term.cases.map(({ when, value }) => ({
              when,
              value: value == null ? null : formatValue(feature.type, value),
            })),
          )
        : term;
    return [{ when: circuit.and(atom.exists, isSet), value: lexicalTerm }];
  });
  space.assertConstraint(
    () => createPremise('structure', 'IDs', 'No two objects have the same ID.'),
    TRUE,
    () => encodeAllDifferent(circuit, ids),
  );
}

export function assertUniqueKeys(space: SearchSpace): void {
  for (const [feature, table] of space.links.tables) {
    const keys = getKeyFeatures(feature);
    if (keys.length === 0 || !isMany(feature)) continue;
    const names = keys.map(({ name }) => name);
    const getKeyTerm = (target: Atom): Term => createKeyTerm(keys.map((key) => space.getValue(target, key)));
    const premise = createPremise(
      'structure',
      formatFeatureName(feature),
      `The objects in '${feature.name}' differ in ${names.join(', ')}.`,
      feature.location,
    );
    for (const row of table.values()) {
      space.assertConstraint(
        () => premise,
        TRUE,
        () =>
          encodeAllDifferent(
            space.circuit,
            row.map(({ when, value }) => ({ when, value: getKeyTerm(value) })),
          ),
      );
    }
  }
}
