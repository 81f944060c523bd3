import { getOverflowLinks } from '../../../../metamodel/association-links.js';
import { collectContributingRoutes, type Route } from '../../../../metamodel/association-routes.js';
import { getOppositeEnd } from '../../../../metamodel/associations.js';
import { isMany, type End, type Feature } from '../../../../metamodel/elements.js';
import { getObjectName } from '../../../../metamodel/identity/object-names.js';
import { isKindOf } from '../../../../metamodel/metamodel.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import type { Value } from '../../../../metamodel/values.js';
import { serializeKey } from '../../../ocl/runtime/equality.js';
import { groupBy } from '../group-by.js';
import type { CheckContext } from './check-context.js';

/**
 * A factory, called once per validation, for a structural check of associations. The check receives an association
 * `end` and `objects` of one class that can occur at that end.
 */
export type AssociationCheck = (
  context: CheckContext,
  navigator: AssociationNavigator,
) => (end: End, objects: readonly ObjectId[]) => void;

const MAX_LISTED_OBJECTS = 5;

export function formatObjectList(state: State, objects: readonly ObjectId[]): string {
  const names = objects.slice(0, MAX_LISTED_OBJECTS).map((object) => getObjectName(state, object));
  return [...names, ...(objects.length > MAX_LISTED_OBJECTS ? ['…'] : [])].join(', ');
}

/** Returns a key that identifies a combination of objects and qualifier values. */
export function getCombinationKey(values: readonly Value[]): string {
  return values.map(serializeKey).join();
}

export type Navigation = (object: ObjectId) => readonly ObjectId[];

/** Navigates associations as OCL does, but returns all linked objects, even beyond an end's upper bound. */
export class AssociationNavigator {
  private readonly navigations = new Map<End, Navigation>();

  constructor(private readonly context: CheckContext) {}

  /**
   * Returns a function from an object to the objects linked to it at `end` of a binary association. It includes the
   * links of associations that redefine this one and, if `end` is a derived union, of those that subset it.
   */
  getNavigation(end: End): Navigation {
    return getOrCompute(this.navigations, end, () =>
      this.createRouteNavigation({ from: getOppositeEnd(end), to: end }),
    );
  }

  private createRouteNavigation(route: Route): Navigation {
    const { state } = this.context;
    const routes = collectContributingRoutes(state.metamodel, route);
    if (routes.length === 1 && routes[0].to === route.to) return this.createDirectNavigation(route, true);
    const parts = routes.map((contributing) => ({
      type: contributing.from.type,
      navigate: this.createDirectNavigation(contributing, false),
    }));
    return (object) => {
      const applicable = parts.filter(({ type }) => isKindOf(state.getClass(object), type));
      return [...new Set(applicable.flatMap(({ navigate }) => navigate(object)))];
    };
  }

  private createDirectNavigation({ from, to }: Route, isOnlyRoute: boolean): Navigation {
    const { state, getDerivedValues } = this.context;
    if (!to.feature) {
      const links = from.participant!.opposite!;
      return (object) => state.getTargets(object, links).flatMap((link) => state.getTargets(link, to.participant!));
    }
    const feature = to.feature;
    const navigateStored = this.createStoredNavigation(feature);
    if (!feature.derived && !isOnlyRoute) return navigateStored;
    let inverse: Navigation | undefined;
    return (object) => {
      const computed = getDerivedValues(object, feature) as readonly ObjectId[] | undefined;
      if (!computed) return navigateStored(object);
      // A single-valued `feature` without a derivation of its own gets its value (`computed`) from its derived opposite
      // end, and holds one object even if several are linked. The multiplicity check needs them all, so in that case
      // navigate the opposite end backwards instead.
      if (isMany(feature) || feature.derivation) return computed;
      return (inverse ??= this.createInverseNavigation(from.feature!))(object);
    };
  }

  /**
   * Returns a function from an object to the targets of its stored links through `feature`. It includes the links that
   * violate the feature's upper bound or uniqueness, which the state keeps separately as overflow links.
   */
  createStoredNavigation(feature: Feature): Navigation {
    const { state } = this.context;
    const overflowLinks = groupBy(getOverflowLinks(state, feature), ({ object }) => object);
    if (overflowLinks.size === 0) return (object) => state.getTargets(object, feature);
    return (object) => [
      ...state.getTargets(object, feature),
      ...(overflowLinks.get(object) ?? []).map(({ target }) => target),
    ];
  }

  private createInverseNavigation(feature: Feature): Navigation {
    const { state, getDerivedValues } = this.context;
    const sources = new Map<unknown, ObjectId[]>();
    for (const source of state.getExtent(feature.owner)) {
      for (const target of getDerivedValues(source, feature) ?? []) {
        if (!sources.get(target)?.push(source)) sources.set(target, [source]);
      }
    }
    return (object) => sources.get(object) ?? [];
  }
}
