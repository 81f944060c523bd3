// Desugars navigation along a UML association to feature reads, `allInstances()` and iterations.
import { collectContributingRoutes, type Route } from '../../../metamodel/association-routes.js';
import { getQualifiers } from '../../../metamodel/associations.js';
import { conforms } from '../../../metamodel/conformance.js';
import { isMany, type Class, type CollectionKind } from '../../../metamodel/elements.js';
import { createCollectionType, getCollectionKind } from '../../../metamodel/types.js';
import {
  buildCall,
  buildCast,
  buildConversion,
  buildExtent,
  buildFeatureRead,
  buildFirstOrNull,
  buildIf,
  buildIteration,
  buildLet,
  buildLogic,
  buildNullGuard,
  buildTypeTest,
  ensureOrdered,
  getCollectionType,
} from './builders.js';
import type { MemberTable } from './members.js';
import type { TypeCheckContext } from './scope.js';
import type { Expr } from './typed-tree.js';

export interface Navigation extends Route {
  /** Whether the result is the instances of the association class, instead of the objects at the far end. */
  readonly toLinks?: boolean;
  /** The qualifier values of a qualified navigation, in declaration order. */
  readonly qualifierValues?: readonly Expr[];
  readonly atPre: boolean;
}

export function buildNavigation(
  source: Expr,
  navigation: Navigation,
  { members, namespace, dialect }: TypeCheckContext,
): Expr {
  const { to, toLinks, qualifierValues, atPre } = navigation;
  if (to.feature) return members.buildFeatureValue(source, to.feature, atPre);
  const { association } = to;
  const routes = toLinks || qualifierValues ? [navigation] : collectContributingRoutes(namespace.metamodel, navigation);
  const isDirect = routes.length === 1 && routes[0].to === to;
  const targets = !isDirect
    ? buildNullGuard(source, (shared) =>
        buildRouteUnion(shared, to.type, routes, (route, routeSource) =>
          buildDirectTargets(routeSource, route, members, atPre),
        ),
      )
    : toLinks
      ? buildLinkSet(source, navigation)
      : buildLinkTargets(buildLinkSet(source, navigation), navigation);

  const isBinary = association.ends.length === 2;
  if (isBinary && !isMany(to) && (qualifierValues || to.qualifiers.length === 0)) return buildFirstOrNull(targets);
  // If a qualified association is navigated without qualifier values, links with different qualifier values can reach
  // the same object. USE returns that object once per link, so keep the duplicates.
  const allowsDuplicates = dialect.name === 'use' && !qualifierValues && getQualifiers(association).length > 0;
  const unique = !allowsDuplicates && (to.unique || !!toLinks);
  return ensureCollectionKind(targets, getCollectionKind({ ordered: to.ordered && (isBinary || !toLinks), unique }));
}

export function ensureCollectionKind(collection: Expr, kind: CollectionKind): Expr {
  return getCollectionType(collection).collection === kind ? collection : buildCall(`as${kind}`, collection);
}

/**
 * Builds the collection of the objects that represent the association's links with `source` at the end `from`. With
 * qualifier values, this is a `select` over all link objects, which the optimizer turns into an index lookup.
 */
function buildLinkSet(source: Expr, { from, to, qualifierValues, atPre }: Navigation): Expr {
  if (!qualifierValues) return buildFeatureRead(source, from.participant!.opposite!, atPre);
  const features = [from.participant!, ...to.qualifiers];
  return buildLets([source, ...qualifierValues], (values) => {
    const links = buildIteration('select', buildExtent(to.association.linkClass!, atPre), (link) =>
      buildLogic(
        'and',
        features.map((feature, index) => buildCall('=', buildFeatureRead(link, feature, atPre), values[index])),
      ),
    );
    return buildNullGuard(values[0], () => (to.ordered ? ensureOrdered(links) : links));
  });
}

function buildLets([first, ...rest]: readonly Expr[], buildBody: (values: Expr[]) => Expr): Expr {
  return first
    ? buildLet(first, (shared) => buildLets(rest, (others) => buildBody([shared, ...others])))
    : buildBody([]);
}

function buildLinkTargets(links: Expr, { to, atPre }: Navigation): Expr {
  return buildIteration('collectNested', links, (link) => buildFeatureRead(link, to.participant!, atPre));
}

export function ensureCollection(value: Expr): Expr {
  return value.type.kind === 'collection' ? value : buildCall('oclAsSet', value);
}

/**
 * Builds the collection of the objects that `source` is linked to at the end `route.to` by this association itself,
 * without the links of the associations that subset or redefine it.
 */
export function buildDirectTargets(source: Expr, route: Route, members: MemberTable, atPre = false): Expr {
  const { feature } = route.to;
  if (!feature) return buildLinkTargets(buildLinkSet(source, { ...route, atPre }), { ...route, atPre });
  return ensureCollection(
    feature.derived ? members.buildFeatureValue(source, feature, atPre) : buildFeatureRead(source, feature, atPre),
  );
}

/**
 * Builds a Sequence that concatenates `buildTargets(route, source)` for each of the navigations `routes`. A route is
 * skipped at run time unless `source` is an instance of `route.from.type`. `source` is evaluated for each route, so it
 * must be cheap.
 */
export function buildRouteUnion<R extends Record<keyof Route, { readonly type: Class }>>(
  source: Expr,
  type: Class,
  routes: readonly R[],
  buildTargets: (route: R, source: Expr) => Expr,
): Expr {
  const sequence = createCollectionType('Sequence', type);
  const emptySequence: Expr = { kind: 'collection', parts: [], type: sequence };
  const parts = routes.map((route) => {
    const start = route.from.type;
    const alwaysApplies = conforms(source.type, start);
    const targets = ensureCollectionKind(
      buildTargets(route, alwaysApplies ? source : buildCast(source, start)),
      'Sequence',
    );
    const typedTargets = conforms(route.to.type, type)
      ? buildConversion(targets, sequence)
      : buildCast(targets, sequence);
    return alwaysApplies ? typedTargets : buildIf(buildTypeTest(source, start), typedTargets, emptySequence);
  });
  return parts.length === 0 ? emptySequence : parts.reduce((union, part) => buildCall('union', union, part));
}
