// Converts between association links and the feature values that store them.
import { getLinkClassAssociations, getOtherEnds, getQualifiers } from './associations.js';
import type { Association, Class, Feature } from './elements.js';
import type { ObjectId } from './state/pages.js';
import type { OverflowLink, State } from './state/state.js';
import { getOrCompute } from './support/cache.js';
import type { Value } from './values.js';

export interface Link {
  /** The linked objects, one per association end, in end order. */
  readonly objects: readonly ObjectId[];
  /** The qualifier values, in the order of `getQualifiers(association)`. */
  readonly qualifiers: readonly Value[];
  /** The object that represents the link, for an association class or an n-ary or qualified association. */
  readonly object?: ObjectId;
}

/**
 * Returns the feature values (linked objects and qualifiers) to set on a new instance of `linkClass`, the class whose
 * instances represent an association's links. The caller must also update the opposites of the references.
 */
export function getLinkFeatureValues(linkClass: Class, { objects, qualifiers }: Link): [Feature, Value][] {
  const values: [Feature, Value][] = [];
  for (const association of getLinkClassAssociations(linkClass)) {
    association.ends.forEach((end, index) => values.push([end.participant!, objects[index] ?? null]));
    getQualifiers(association).forEach((qualifier, index) => values.push([qualifier, qualifiers[index] ?? null]));
  }
  return values;
}

/** Reads the linked objects and qualifier values from `object`, which represents one link of `association`. */
export function readLink(state: State, association: Association, object: ObjectId): Link {
  return {
    objects: association.ends.map((end) => state.getValue(object, end.participant!) as ObjectId),
    qualifiers: getQualifiers(association).map((qualifier) => state.getValue(object, qualifier)),
    object,
  };
}

/**
 * Returns the links that the input declares but the reference `feature` cannot hold, such as a second target of a
 * single-valued end or a duplicate in a unique one. Omits those whose source or target no longer exists in `state`.
 */
export function getOverflowLinks(state: State, feature: Feature): OverflowLink[] {
  return (state.data.overflowLinks ?? []).filter(
    ({ object, featureId, target }) => featureId === feature.id && state.has(object) && state.has(target),
  );
}

/**
 * Returns the stored links of `association`. Inserting them in the returned order reproduces the order of every ordered
 * end.
 */
export function collectLinks(state: State, association: Association): Link[] {
  const { linkClass, ends } = association;
  if (linkClass)
    return sortByLinkOrder(state, state.getExtent(linkClass)).map((object) => readLink(state, association, object));
  const [first, second] = ends;
  const forwards = buildAdjacencyLists(state, second.feature!);
  const backwards = buildAdjacencyLists(state, first.feature!);
  const pairs =
    first.ordered && second.ordered
      ? mergeLinkOrders(forwards, backwards)
      : first.ordered || (!first.unique && second.unique)
        ? toPairs(backwards).map((pair) => pair.reverse())
        : toPairs(forwards);
  return pairs.map((objects) => ({ objects, qualifiers: [] }));
}

/**
 * Sorts `objects` topologically, so that creating them in that order reproduces the order of every `{ordered}`
 * association end. Only objects that represent links, such as instances of association classes, constrain the order.
 */
export function sortByLinkOrder(state: State, objects: readonly ObjectId[]): readonly ObjectId[] {
  const predecessors = new Map<ObjectId, ObjectId[]>();
  for (const end of state.metamodel.associations.flatMap(({ ends }) => ends)) {
    if (!end.participant || !getOtherEnds(end).some(({ ordered }) => ordered)) continue;
    for (const object of state.getExtent(end.type)) {
      state.getTargets(object, end.participant.opposite!).forEach((link, index, links) => {
        if (index > 0) getOrCompute(predecessors, link, () => []).push(links[index - 1]);
      });
    }
  }
  if (predecessors.size === 0) return objects;
  const [unvisited, ordered] = [new Set(objects), [] as ObjectId[]];
  for (const object of objects) {
    for (const path = unvisited.delete(object) ? [object] : []; path.length > 0;) {
      const next = predecessors.get(path.at(-1)!)?.find((link) => unvisited.delete(link));
      if (next === undefined) ordered.push(path.pop()!);
      else path.push(next);
    }
  }
  return ordered;
}

type AdjacencyLists = Map<ObjectId, ObjectId[]>;

function buildAdjacencyLists(state: State, feature: Feature): AdjacencyLists {
  const targets: AdjacencyLists = new Map();
  for (const object of state.getExtent(feature.owner)) targets.set(object, [...state.getTargets(object, feature)]);
  for (const { object, target } of getOverflowLinks(state, feature)) targets.get(object)!.push(target);
  return targets;
}

function toPairs(targets: AdjacencyLists): ObjectId[][] {
  return [...targets].flatMap(([object, list]) => list.map((target) => [object, target]));
}

/**
 * Returns the links of a binary association with two ordered ends as [source, target] pairs, in an order that respects
 * both each source's list of targets (`forwards`) and each target's list of sources (`backwards`). If the two conflict,
 * `forwards` takes precedence.
 */
function mergeLinkOrders(forwards: AdjacencyLists, backwards: AdjacencyLists): ObjectId[][] {
  for (const list of [...forwards.values(), ...backwards.values()]) list.reverse();
  const pairs: ObjectId[][] = [];
  const pending = [...forwards.keys()].reverse();
  for (let object; (object = pending.pop()) !== undefined;) {
    const target = forwards.get(object)!.at(-1);
    const sources = target === undefined ? undefined : backwards.get(target)!;
    if (sources?.at(-1) !== object) continue;
    pairs.push([sources.pop()!, forwards.get(object)!.pop()!]);
    pending.push(...sources.slice(-1), object);
  }
  for (const list of forwards.values()) list.reverse();
  return pairs.concat(toPairs(forwards));
}
