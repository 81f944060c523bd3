// Determines which associations supply the links when OCL navigates from one association end to another: an association
// also has the links of those that redefine it and, if it is a derived union, of those that subset it.
import { getOtherEnds } from './associations.js';
import type { Association, Class, End } from './elements.js';
import type { Metamodel } from './metamodel.js';

/** A navigation from the objects at the end `from` to those at the end `to` of the same association. */
export interface Route {
  readonly from: End;
  readonly to: End;
}

/** Returns the association ends at which instances of `type` can participate. */
export function getPlayedEnds(type: Class): End[] {
  return type.allFeatures.flatMap((feature) => {
    const { end } = feature;
    if (!end || feature === end.participant) return [];
    return feature === end.feature ? getOtherEnds(end) : [end];
  });
}

export function getRoutes(from: End): Route[] {
  return getOtherEnds(from).map((to) => ({ from, to }));
}

export type Refinement = 'subsets' | 'redefines';

/**
 * For each association that `refining` subsets or redefines, returns a map from that association's ends to the
 * corresponding ends of `refining`.
 */
export function computeEndMappings(refining: Association, refinement: Refinement): Map<End, End>[] {
  const byAssociation = new Map<Association, Map<End, End>>();
  for (const end of refining.ends) {
    for (const refinedEnd of end[refinement]) {
      if (refinedEnd.association === refining || refinedEnd.association.ends.length !== refining.ends.length) continue;
      byAssociation.set(
        refinedEnd.association,
        (byAssociation.get(refinedEnd.association) ?? new Map<End, End>()).set(refinedEnd, end),
      );
    }
  }
  // If one end subsets or redefines an end of another association, the remaining ends of the two associations
  // correspond too. Pair those remaining ends in declaration order.
  for (const [{ ends }, endMapping] of byAssociation) {
    const unmatched = refining.ends.filter((end) => ![...endMapping.values()].includes(end));
    for (const refinedEnd of ends) if (!endMapping.has(refinedEnd)) endMapping.set(refinedEnd, unmatched.shift()!);
  }
  return [...byAssociation.values()];
}

type RefinementIndex = Record<Refinement, Map<End, Map<End, End>[]>>;

const indexes = new WeakMap<Metamodel, RefinementIndex>();

function getRefinementIndex(metamodel: Metamodel): RefinementIndex {
  let index = indexes.get(metamodel);
  if (index) return index;
  indexes.set(metamodel, (index = { subsets: new Map(), redefines: new Map() }));
  for (const refinement of ['subsets', 'redefines'] as const) {
    for (const endMapping of metamodel.associations.flatMap((association) =>
      computeEndMappings(association, refinement),
    )) {
      for (const refinedEnd of endMapping.keys())
        index[refinement].set(refinedEnd, [...(index[refinement].get(refinedEnd) ?? []), endMapping]);
    }
  }
  return index;
}

export function isUnion(association: Association): boolean {
  return association.ends.some((end) => end.union);
}

/**
 * Returns the routes (navigations between two association ends) whose stored links together give the result of
 * navigating `route`: `route` itself and, transitively, those that redefine it. Once a derived union is reached, the
 * routes that subset it are included too, transitively. Derived unions themselves are omitted, since they store no
 * links.
 */
export function collectContributingRoutes(metamodel: Metamodel, route: Route): Route[] {
  const { subsets, redefines } = getRefinementIndex(metamodel);
  const routesByTarget = new Map<End, Route>();
  const visitRoute = ({ from, to }: Route, isUnderUnion: boolean): void => {
    if (routesByTarget.has(to)) return;
    routesByTarget.set(to, { from, to });
    const includesSubsets = isUnderUnion || isUnion(to.association);
    for (const endMapping of [...(redefines.get(to) ?? []), ...((includesSubsets && subsets.get(to)) || [])]) {
      visitRoute({ from: endMapping.get(from)!, to: endMapping.get(to)! }, includesSubsets);
    }
  };
  visitRoute(route, false);
  return [...routesByTarget.values()].filter(({ to }) => !isUnion(to.association));
}
