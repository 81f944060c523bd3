// Generates the expressions that compute those ends of binary associations that are not simply stored: derived unions,
// ends that other ends subset or redefine, and ends with a `derive` expression and their opposites.
import { collectContributingRoutes, isUnion } from '../../../metamodel/association-routes.js';
import { getOppositeEnd } from '../../../metamodel/associations.js';
import { getDeclaredType } from '../../../metamodel/conformance.js';
import { isMany, type End } from '../../../metamodel/elements.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import { createCollectionType, getCollectionKind } from '../../../metamodel/types.js';
import {
  buildCall,
  buildExtent,
  buildFeatureRead,
  buildFirstOrNull,
  buildIf,
  buildIteration,
  buildLet,
  buildVariableRead,
  NULL,
} from './builders.js';
import type { MemberTable } from './members.js';
import { buildDirectTargets, buildRouteUnion, ensureCollection, ensureCollectionKind } from './navigation.js';
import { buildInvocation, computeOnce, createRoutine } from './routines.js';
import type { Expr, Routine } from './typed-tree.js';

/**
 * Registers in `members` a derived property for each association end whose value is computed, such as a derived union.
 * Call it after registering the user's own `derive` expressions, which it builds on.
 */
export function defineComputedEnds(metamodel: Metamodel, members: MemberTable): void {
  const ends = metamodel.associations.flatMap(({ ends, linkClass }) => (linkClass ? [] : ends));
  const derivations = new Map<End, Routine>();
  for (const end of ends) {
    const { owner, name } = end.feature!;
    const userDerivation = members.findRoutines(owner, name, 'property').find((routine) => routine.owner === owner);
    if (userDerivation)
      derivations.set(end, {
        ...userDerivation,
        getBody: computeOnce(() => removeNulls(userDerivation.getBody(), end)),
      });
  }

  const buildEndTargets = (end: End, source: Expr): Expr => {
    const [derivation, oppositeDerivation] = [derivations.get(end), derivations.get(getOppositeEnd(end))];
    if (derivation) return ensureCollection(buildInvocation(derivation, source, []));
    if (!oppositeDerivation) return ensureCollection(buildFeatureRead(source, end.feature!));
    return buildIteration('select', buildExtent(end.type), (candidate) =>
      buildCall(
        isMany(getOppositeEnd(end)) ? 'includes' : '=',
        buildInvocation(oppositeDerivation, candidate, []),
        source,
      ),
    );
  };

  for (const end of ends) {
    const routes = collectContributingRoutes(metamodel, { from: getOppositeEnd(end), to: end });
    if (isUnion(end.association) || routes.length > 1) {
      const buildAllTargets = (self: Expr): Expr =>
        buildRouteUnion(self, end.type, routes, (route, source) =>
          route.to.feature ? buildEndTargets(route.to, source) : buildDirectTargets(source, route, members),
        );
      members.defineRoutine(createEndRoutine(end, (self) => convertToEndType(buildAllTargets(self), end)));
    } else if (derivations.has(end)) members.defineRoutine(derivations.get(end)!);
    else if (derivations.has(getOppositeEnd(end)))
      members.defineRoutine(createEndRoutine(end, (self) => convertToEndType(buildEndTargets(end, self), end)));
  }
}

function createEndRoutine(end: End, buildBody: (self: Expr) => Expr): Routine {
  const { name, location, owner } = end.feature!;
  const details = { kind: 'property' as const, name, location, owner, type: getDeclaredType(end.feature!) };
  return createRoutine(details, ({ self }) => buildBody(buildVariableRead(self)));
}

function convertToEndType(objects: Expr, end: End): Expr {
  return isMany(end) ? ensureCollectionKind(objects, getCollectionKind(end)) : buildFirstOrNull(objects);
}

/** Normalizes the derived value of a many-valued end: a null value becomes empty, and null elements are removed. */
function removeNulls(value: Expr, end: End): Expr {
  if (!isMany(end)) return value;
  const emptyCollection: Expr = {
    kind: 'collection',
    parts: [],
    type: createCollectionType(getCollectionKind(end), end.type),
  };
  return buildLet(value, (shared) =>
    buildIf(buildCall('=', shared, NULL), emptyCollection, buildCall('excluding', shared, NULL)),
  );
}
