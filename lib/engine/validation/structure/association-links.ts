import { readLink } from '../../../../metamodel/association-links.js';
import { computeEndMappings, getPlayedEnds, isUnion } from '../../../../metamodel/association-routes.js';
import { allowsDuplicateLinks, getOppositeEnd, isDerived } from '../../../../metamodel/associations.js';
import type { Class, End } from '../../../../metamodel/elements.js';
import { isKindOf } from '../../../../metamodel/metamodel.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { groupBy } from '../group-by.js';
import { formatObjectList, getCombinationKey, type AssociationCheck } from './association-check.js';

/**
 * Checks that no two links of an association have the same participants and qualifier values, unless an end is
 * non-unique.
 */
export const createLinkUniquenessCheck: AssociationCheck =
  ({ state, report }, navigator) =>
  (from, objects) => {
    const { association } = from;
    const [first, second] = association.ends;
    if (from !== first || allowsDuplicateLinks(association) || isDerived(association)) return;
    // A unique feature cannot store a target twice, so the state keeps a duplicate link separately, in `overflowLinks`.
    // If that list is empty, there are no duplicates.
    if (second.feature && !state.data.overflowLinks?.length) return;
    const getLinks = navigator.createStoredNavigation(second.feature ?? first.participant!.opposite!);
    for (const object of objects) {
      const links = getLinks(object);
      if (links.length < 2) continue;
      const resolvedLinks = links.map((link) =>
        second.feature ? { objects: [object, link], qualifiers: [] } : readLink(state, association, link),
      );
      const getLinkKey = ({ objects, qualifiers }: (typeof resolvedLinks)[0]): string =>
        objects.join() + (qualifiers.length > 0 ? getCombinationKey(qualifiers) : '');
      for (const duplicates of groupBy(resolvedLinks, getLinkKey).values()) {
        if (duplicates.length < 2) continue;
        const message = `${association.name} links (${formatObjectList(state, duplicates[0].objects)}) ${duplicates.length} times, but may do so only once.`;
        report('duplicate-link', object, (second.feature ?? second.participant)!, message);
      }
    }
  };

/** Checks that a part belongs to at most one composite, and that composition is acyclic. */
export const createCompositionCheck: AssociationCheck = ({ state, report }, navigator) => {
  const partEnds = new Map<Class, End[]>();
  const getPartEnds = (object: ObjectId): End[] => {
    const type = state.getClass(object);
    const isPartEnd = (end: End): boolean => end.composite && end.association.ends.length === 2;
    return getOrCompute(partEnds, type, () => getPlayedEnds(type).filter(isPartEnd));
  };
  const getComposites = (part: ObjectId): readonly ObjectId[] => {
    const ends = getPartEnds(part);
    const composites =
      ends.length === 1
        ? navigator.getNavigation(getOppositeEnd(ends[0]))(part)
        : ends.flatMap((end) => navigator.getNavigation(getOppositeEnd(end))(part));
    return composites.length > 1 ? [...new Set(composites)] : composites;
  };

  /**
   * For cycle detection: maps each visited object to the `start` argument of the `markAncestorCycle` call that first
   * reached it while following composition links from part to owner.
   */
  const visitedFrom = new Map<ObjectId, ObjectId>();
  const inCycle = new Set<ObjectId>();
  // Adds to `inCycle` the objects of any composition cycle among the owners of `start`. Following only the first owner
  // is enough, because an object with several owners is reported anyway.
  const markAncestorCycle = (start: ObjectId): void => {
    let object: ObjectId | undefined = start;
    for (; object !== undefined && !visitedFrom.has(object); object = getComposites(object)[0])
      visitedFrom.set(object, start);
    if (object === undefined || visitedFrom.get(object) !== start) return;
    for (; !inCycle.has(object); object = getComposites(object)[0]) inCycle.add(object);
  };

  return (end, objects) => {
    if (end !== getPartEnds(objects[0])[0]) return;
    const compositeEnd = getOppositeEnd(end);
    const feature = (compositeEnd.feature ?? compositeEnd.participant)!;
    for (const part of objects) {
      const composites = getComposites(part);
      if (composites.length > 1) {
        report(
          'composition',
          part,
          feature,
          `It is a part of ${formatObjectList(state, composites)}, but may belong to only one whole.`,
        );
      }
      if (composites.length === 0 || getPartEnds(composites[0]).length === 0) continue;
      if (!visitedFrom.has(part)) markAncestorCycle(part);
      if (inCycle.has(part)) {
        report(
          'composition',
          part,
          feature,
          `It is a part of itself, by way of ${formatObjectList(state, composites.slice(0, 1))}.`,
        );
      }
    }
  };
};

/**
 * Checks that each link of an association is also a link of every association that it subsets. A derived union
 * satisfies this by definition.
 */
export const createSubsetCheck: AssociationCheck = ({ state, report }, navigator) => {
  /**
   * Returns, for each link that has `object` at the association end `from`, the link's objects at the ends `others`.
   * For a binary association, that is `[[target1], [target2], ...]`.
   */
  const getPartners = (object: ObjectId, from: End, others: readonly End[]): ObjectId[][] => {
    if (!isKindOf(state.getClass(object), from.type)) return [];
    if (others.length === 1)
      return navigator
        .getNavigation(getOppositeEnd(from))(object)
        .map((target) => [target]);
    const { association } = from;
    return state
      .getTargets(object, from.participant!.opposite!)
      .map((link) => readLink(state, association, link).objects)
      .map((objects) => others.map((end) => objects[association.ends.indexOf(end)]));
  };

  return (from, objects) => {
    if (from !== from.association.ends[0]) return;
    for (const endMapping of computeEndMappings(from.association, 'subsets')) {
      const supersetFrom = [...endMapping.keys()].find((supersetEnd) => endMapping.get(supersetEnd) === from)!;
      if (isUnion(supersetFrom.association)) continue;
      const supersetOthers = [...endMapping.keys()].filter((supersetEnd) => supersetEnd !== supersetFrom);
      const others = supersetOthers.map((supersetEnd) => endMapping.get(supersetEnd)!);
      for (const object of objects) {
        const allowed = new Set(getPartners(object, supersetFrom, supersetOthers).map(String));
        const missingLinks = getPartners(object, from, others).filter((partners) => !allowed.has(String(partners)));
        if (missingLinks.length === 0) continue;
        const message = `'${others[0].name}' subsets '${supersetOthers[0].name}', which lacks ${formatObjectList(state, missingLinks.flat())}.`;
        report('subsets', object, (others[0].feature ?? others[0].participant)!, message);
      }
    }
  };
};
