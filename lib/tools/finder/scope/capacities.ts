// Computes the minimum and maximum number of objects of each class for one round of the search. Later rounds allow more
// objects.
import { allowsDuplicateLinks, getLinkClassAssociations, getQualifiers } from '../../../../metamodel/associations.js';
import { isUniversalClass } from '../../../../metamodel/conformance.js';
import { isReference, type Class } from '../../../../metamodel/elements.js';
import type { State } from '../../../../metamodel/state/state.js';
import type { Bounds } from './bounds.js';

export interface Capacity {
  /**
   * For one class, the number of its direct instances in the partial state given to the finder. Every solution must
   * contain these objects.
   */
  readonly fixedCount: number;
  /**
   * The minimum number of objects of the class. Both `minCount` and `maxCount` include the input objects
   * (`fixedCount`).
   */
  readonly minCount: number;
  readonly maxCount: number;
  /**
   * Whether the user gave the class a finite upper bound that is higher than `maxCount`, the limit on its objects in
   * the current solver run. The search starts with small limits and raises them in later runs.
   */
  readonly isTruncated: boolean;
  /** Whether the user's scope sets no upper bound for the class. */
  readonly isUnbounded: boolean;
}

/**
 * For a class with a finite upper bound, the first search round allows at least this many objects more than the lower
 * bound, capped by the upper bound. With `Person=2..100`, it allows at least 10 Persons.
 */
const FIRST_ROUND_SLACK = 8;
const MAX_ESTIMATED_COUNT = 16;

/** Whether `type` is a concrete, user-defined class. The document root of an XML Schema does not count. */
export function isInstantiable(type: Class): boolean {
  return !type.abstract && !type.package.builtIn && type.xml?.name !== '';
}

/** Returns the maximum total number of direct instances of `classes`. */
export function countCapacity(capacities: ReadonlyMap<Class, Capacity>, classes: readonly Class[]): number {
  return classes.reduce((sum, type) => sum + (capacities.get(type)?.maxCount ?? 0), 0);
}

export function computeCapacities(state: State, bounds: Bounds, roundSize: number): Map<Class, Capacity> {
  const { classes } = state.metamodel;
  const fixedCounts = new Map<Class, number>();
  for (const object of state.getObjects())
    fixedCounts.set(state.getClass(object), (fixedCounts.get(state.getClass(object)) ?? 0) + 1);
  const estimates = estimateObjectCounts(classes, (type) =>
    Math.max(
      fixedCounts.get(type) ?? 0,
      bounds.classes.get(type)?.lower ?? 0,
      bounds.directInstances.get(type)?.lower ?? 0,
    ),
  );
  const capacities = new Map<Class, Capacity>();

  const setCapacity = (type: Class, preferredCount: number, maxPossible = Infinity): void => {
    const direct = bounds.directInstances.get(type);
    const inherited = [
      direct ?? [],
      ...[...type.ancestors].map((ancestor) => bounds.classes.get(ancestor) ?? []),
    ].flat();
    const fallback =
      inherited.length === 0 && isInstantiable(type) && !type.implicit ? bounds.defaultClassRange : undefined;
    const ranges = fallback ? [fallback] : inherited;
    const fixedCount = fixedCounts.get(type) ?? 0;
    const lowerBound = Math.max(fixedCount, ...ranges.map(({ lower }) => lower));
    const upper = Math.min(...ranges.map((range) => range.upper));
    const isUnbounded = upper === Infinity;
    const roundLimit = isUnbounded
      ? Math.max(
          Math.min(fixedCount + preferredCount, maxPossible),
          lowerBound + (ranges.length > 0 ? roundSize - 1 : 0),
        )
      : roundSize === 1
        ? lowerBound + Math.max(FIRST_ROUND_SLACK, preferredCount)
        : upper;
    const maxCount = Math.max(fixedCount, Math.min(upper, roundLimit));
    const hasNoConcreteSubclass = type.descendants.every((candidate) => candidate === type || candidate.abstract);
    const minCount = Math.max(
      fixedCount,
      direct?.lower ?? 0,
      fallback?.lower ?? ((hasNoConcreteSubclass && bounds.classes.get(type)?.lower) || 0),
    );
    capacities.set(type, {
      fixedCount,
      minCount: Math.min(minCount, maxCount),
      maxCount,
      isTruncated: !isUnbounded && maxCount < upper,
      isUnbounded,
    });
  };

  const isLinkClass = (type: Class): boolean => getLinkClassAssociations(type).length > 0;
  for (const type of classes.filter((candidate) => !candidate.abstract && !isLinkClass(candidate))) {
    const estimate = estimates.get(type) ?? 0;
    setCapacity(type, estimate + (roundSize - 1) * Math.ceil(estimate / 2));
  }
  for (const type of classes.filter((candidate) => !candidate.abstract && isLinkClass(candidate))) {
    const [association] = getLinkClassAssociations(type);
    const endCapacities = association.ends.map(
      (end) => countCapacity(capacities, end.type.descendants) || (isLinkClass(end.type) ? roundSize : 0),
    );
    const repeats = allowsDuplicateLinks(association) || getQualifiers(association).length > 0;
    const tupleCount = endCapacities.reduce((product, capacity) => product * capacity, repeats ? roundSize + 1 : 1);
    setCapacity(type, roundSize * Math.max(...endCapacities), tupleCount);
  }
  return capacities;
}

/** Estimates how many objects of each class are needed to fill the required references of one object of every class. */
function estimateObjectCounts(classes: readonly Class[], getMinCount: (type: Class) => number): Map<Class, number> {
  const instantiable = classes.filter(isInstantiable);
  let estimates = new Map(instantiable.map((type) => [type, 1]));
  for (let pass = 0; pass < 2; pass++) {
    const [exclusive, shared] = [new Map<Class, number>(), new Map<Class, number>()];
    for (const [type, estimate] of estimates) {
      for (const feature of type.allFeatures.filter(isReference)) {
        const { type: target, lower, derived, containment, opposite } = feature;
        if (lower <= 0 || derived || isUniversalClass(target)) continue;
        shared.set(target, Math.max(shared.get(target) ?? 0, lower));
        const ownersPerTarget = containment ? 1 : (opposite?.upper ?? Infinity);
        exclusive.set(
          target,
          (exclusive.get(target) ?? 0) + (lower * Math.max(estimate, getMinCount(type))) / ownersPerTarget,
        );
      }
    }
    estimates = new Map(instantiable.map((type) => [type, 1]));
    for (const [target, lower] of shared) {
      const concrete = target.descendants.filter((candidate) => !candidate.abstract);
      const recipients = concrete.some(isInstantiable) ? concrete.filter(isInstantiable) : concrete;
      const share = Math.ceil(
        Math.max(lower, Math.min(MAX_ESTIMATED_COUNT * recipients.length, exclusive.get(target)!)) / recipients.length,
      );
      for (const recipient of recipients) estimates.set(recipient, Math.max(estimates.get(recipient) ?? 0, share));
    }
  }
  return estimates;
}
