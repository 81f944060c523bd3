import { formatFeatureName, isMany, type Feature, type UncheckedRule } from '../../../../metamodel/elements.js';
import { isComputedInJava } from '../../../../metamodel/java-features.js';
import {
  getAssignedFlagFormat,
  getColumnFormat,
  getSlot,
  NO_OBJECT,
  toObjectId,
} from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { getValuesWithRepeats, hasRepeatedValues } from '../../../../xmi/instances/repeated-values.js';
import type { MemberTable } from '../../../ocl/type-checker/members.js';
import { isValueMissing } from '../../constraints/missing-values.js';
import { hasValidatedInstance } from '../validated-objects.js';
import type { FeatureCheck } from './check-context.js';

/** Checks that the number of values of each feature is within its bounds. An unresolved href counts as a value. */
export const createMultiplicityCheck: FeatureCheck =
  ({ state, getDerivedValues, getDanglingHrefs, report }) =>
  (feature, { page, objects }) => {
    const { lower } = feature;
    // A single-valued feature cannot store two values, so its upper bound needs no check, unless that bound is 0 and
    // the feature is a UML one (`omissible`). UML then forbids any value, whereas EMF treats an upper bound of 0 as 1.
    const upper = isMany(feature) || (feature.omissible && feature.upper === 0) ? feature.upper : Infinity;
    if (lower <= 0 && upper === Infinity) return;
    const isDerived = getDerivedValues(objects[0], feature) !== undefined;
    if (!isDerived && isComputedInJava(feature)) return;
    const countStoredValues = createValueCounter(state, feature, page);
    const dangling = getDanglingHrefs(feature);
    for (const object of objects) {
      const resolvedCount = isDerived ? getDerivedValues(object, feature)!.length : countStoredValues(getSlot(object));
      const count = dangling ? resolvedCount + (dangling.get(object)?.length ?? 0) : resolvedCount;
      if (count >= lower && count <= upper) continue;
      if (count === 0 && feature.omissible && !(feature.unsettable && state.isAssigned(object, feature))) continue;
      report('multiplicity', object, feature, formatMultiplicityError(feature, count));
    }
  };

function createValueCounter(state: State, feature: Feature, page: number): (slot: number) => number {
  const format = getColumnFormat(feature);
  const cells = state.getColumn(format)[page];
  if (format.layout === 'objects') return (slot) => (cells[slot + 1] as number) - (cells[slot] as number);
  if (format.layout === 'values' && hasRepeatedValues(state))
    return (slot) => getValuesWithRepeats(state, toObjectId(page, slot), feature).length;
  if (format.layout === 'values') return (slot) => (cells[slot] as unknown[]).length;
  if (format.layout === 'object') return (slot) => (cells[slot] === NO_OBJECT ? 0 : 1);
  if (!feature.unsettable) return (slot) => (cells[slot] === null ? 0 : 1);
  const assigned = state.getColumn(getAssignedFlagFormat(feature))[page];
  return (slot) => (assigned[slot] === 1 && cells[slot] !== null ? 1 : 0);
}

function formatMultiplicityError({ name, lower, upper }: Feature, count: number): string {
  if (count === 0 && lower === 1) return `'${name}' is required, but has no value.`;
  const bound = count < lower ? `needs at least ${lower}` : `may have at most ${upper}`;
  const values = count === 1 ? '1 value' : `${count} values`;
  return `'${name}' has ${values}, but ${lower === upper ? `needs exactly ${lower}` : bound}.`;
}

/**
 * Whether an object can have too few or too many values for `feature`. A single-valued attribute of a Java primitive
 * type, such as EInt, always has one value unless it is unsettable.
 */
function canViolateBounds(feature: Feature): boolean {
  const { lower, upper, nullable, unsettable } = feature;
  return isMany(feature) ? lower > 0 || upper < Infinity : lower > 0 && (nullable || unsettable);
}

/**
 * Returns the derived features whose multiplicity cannot be checked for some object of `state`, because they have no
 * OCL derivation (in EMF, Java code would compute them).
 */
export function collectUncheckedBounds(state: State, members: MemberTable): UncheckedRule[] {
  return state.metamodel.features
    .filter((feature) => feature.derived && canViolateBounds(feature) && isComputedInJava(feature))
    .filter((feature) =>
      feature.owner.descendants.some(
        (type) => hasValidatedInstance(state, type) && isValueMissing(members, feature, type),
      ),
    )
    .map((feature) => ({
      name: formatFeatureName(feature),
      reason: `only Java computes its value, which must have the multiplicity ${feature.lower}..${feature.upper === Infinity ? '*' : feature.upper}`,
      location: feature.location,
    }));
}
