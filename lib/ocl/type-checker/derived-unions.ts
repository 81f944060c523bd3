// Generates the expressions that compute a reference from others, as UML's `subsets`, `union` and `redefines` imply.
import { getDeclaredType } from '../../../metamodel/conformance.js';
import { isMany, isReference, type Class, type Feature } from '../../../metamodel/elements.js';
import { getRedefiningFeature, type Metamodel } from '../../../metamodel/metamodel.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { getCollectionKind, INTEGER } from '../../../metamodel/types.js';
import {
  buildCall,
  buildIf,
  buildLet,
  buildLiteral,
  buildCast,
  buildFeatureRead,
  buildFirstOrNull,
  buildIteration,
  buildTypeTest,
  buildVariableRead,
} from './builders.js';
import type { MemberTable } from './members.js';
import { buildRouteUnion, ensureCollection, ensureCollectionKind } from './navigation.js';
import { buildInvocation, createRoutine } from './routines.js';
import type { Expr, Routine } from './typed-tree.js';

type Reference = Feature & { type: Class };

/**
 * Registers in `members` a derived property for each derived union, and for each reference that redefines an inherited
 * one with a narrower type. Call it after registering the user's own `derive` expressions, which take precedence.
 */
export function defineDerivedUnions(metamodel: Metamodel, members: MemberTable): void {
  for (const feature of metamodel.features) {
    if (!(feature.union || feature.narrows) || !isReference(feature)) continue;
    const { name, location, owner } = feature;
    if (members.findRoutines(owner, name, 'property').some((routine) => routine.owner === owner)) continue;
    const details = { kind: 'property' as const, name, location, owner, type: getDeclaredType(feature) };
    members.defineRoutine(
      createRoutine(details, ({ self }) => {
        const source = buildVariableRead(self);
        const targets = feature.narrows
          ? selectTargets(buildFeatureRead(source, getStoredFeature(feature)), getStoredFeature(feature), feature.type)
          : buildUnion(source, feature, members);
        return convertToFeatureType(targets, feature);
      }),
    );
  }
}

function getStoredFeature(feature: Feature): Reference {
  return feature.narrows ? getStoredFeature(feature.narrows) : (feature as Reference);
}

/** Builds a Sequence of the objects in `value`, the value of the reference `feature`, that are instances of `type`. */
function selectTargets(value: Expr, feature: Reference, type: Class): Expr {
  const targets = ensureCollectionKind(ensureCollection(value), 'Sequence');
  if (feature.type.ancestors.has(type)) return targets;
  const instances = buildIteration('select', targets, (target) => buildTypeTest(target, type));
  return buildIteration('collectNested', instances, (target) => buildCast(target, type));
}

/**
 * Builds the value of the derived union `union` on `self`: the targets of all references that subset it. The references
 * are grouped by their owning class, so that `self` is type-tested once per class.
 */
function buildUnion(self: Expr, union: Reference, members: MemberTable): Expr {
  const subsetsByOwner = new Map<Class, Reference[]>();
  for (const subset of union.subsettedBy?.filter(isReference) ?? [])
    getOrCompute(subsetsByOwner, subset.owner, () => []).push(subset);
  const to = { type: union.type };
  const groups = [...subsetsByOwner].map(([type, subsets]) => ({ from: { type }, to, subsets }));
  return buildRouteUnion(self, union.type, groups, ({ from, subsets }, source) =>
    buildRouteUnion(
      source,
      union.type,
      subsets.map((subset) => ({ from, to, subset })),
      ({ subset }) => selectTargets(members.buildFeatureValue(source, subset), subset, union.type),
    ),
  );
}

/**
 * Returns the non-derived references that `feature` subsets, plus, recursively, those subsetted by each feature that
 * `feature` redefines.
 */
function findStoredSupersets(feature: Feature): Reference[] {
  const inherited = feature.owner.allFeatures.filter(isReference);
  return [
    ...inherited.filter(({ derived, subsettedBy }) => !derived && subsettedBy?.includes(feature)),
    ...inherited.filter(({ redefinedBy }) => redefinedBy?.includes(feature)).flatMap(findStoredSupersets),
  ];
}

/**
 * Returns a derivation for `feature`, if it is a mandatory reference that subsets a non-derived reference; otherwise
 * returns `fallback`. If the superset has at most `feature.lower` targets of type `feature.type`, all must belong to
 * `feature`, so the derivation yields them. With more targets, it calls `fallback`.
 */
export function deriveRequiredSubset(feature: Feature, fallback: Routine): Routine {
  const superset =
    isReference(feature) && feature.lower > 0
      ? findStoredSupersets(feature).find((stored) => getRedefiningFeature(stored, feature.owner) === stored)
      : undefined;
  if (!superset) return fallback;
  return createRoutine({ ...fallback, isAbstract: false }, ({ self }) => {
    const source = buildVariableRead(self);
    return buildLet(selectTargets(buildFeatureRead(source, superset), superset, feature.type as Class), (targets) =>
      buildIf(
        buildCall('<=', buildCall('size', targets), buildLiteral(feature.lower, INTEGER)),
        convertToFeatureType(targets, feature),
        buildInvocation(fallback, source, []),
      ),
    );
  });
}

function convertToFeatureType(targets: Expr, feature: Feature): Expr {
  return isMany(feature) ? ensureCollectionKind(targets, getCollectionKind(feature)) : buildFirstOrNull(targets);
}
