// Desugars `eContainer()`, `eContents()` and the other `EObject` operations. An object's container and contents come
// from both Ecore containment references and UML composite associations.
import { collectContributingRoutes, type Route } from '../../../metamodel/association-routes.js';
import { getOppositeEnd } from '../../../metamodel/associations.js';
import { getDeclaredType, conforms, OCL_ELEMENT } from '../../../metamodel/conformance.js';
import { findFeature } from '../../../metamodel/ecore/view.js';
import { isMany, isReference, type Class, type End, type Feature, type Type } from '../../../metamodel/elements.js';
import { ANY, INVALID, BOOLEAN, createCollectionType, STRING } from '../../../metamodel/types.js';
import {
  buildCall,
  buildCast,
  buildConversion,
  buildFirstOrNull,
  buildIf,
  buildIteration,
  buildLet,
  buildLiteral,
  buildReflection,
  buildTypeTest,
  NULL,
} from './builders.js';
import { buildDirectTargets, buildRouteUnion, ensureCollection, ensureCollectionKind } from './navigation.js';
import type { TypeCheckContext } from './scope.js';
import type { Expr } from './typed-tree.js';

export function buildContainer(object: Expr, atPre: boolean, context: TypeCheckContext): Expr {
  const buildStoredContainer = (source: Expr): Expr => buildReflection('container', source, OCL_ELEMENT, atPre);
  const routes = findCompositionRoutes(object, context, (part) => ({ from: part, to: getOppositeEnd(part) }));
  if (routes.length === 0) return buildStoredContainer(object);
  return buildLet(object, (shared) =>
    buildLet(buildStoredContainer(shared), (found) =>
      buildIf(buildCall('=', found, NULL), buildFirstOrNull(buildRouteTargets(routes, shared, atPre, context)), found),
    ),
  );
}

export function buildContents(object: Expr, atPre: boolean, context: TypeCheckContext): Expr {
  const buildStoredContents = (source: Expr): Expr =>
    buildReflection('contents', source, createCollectionType('OrderedSet', OCL_ELEMENT), atPre);
  const routes = findCompositionRoutes(object, context, (part) => ({ from: getOppositeEnd(part), to: part }));
  if (routes.length === 0) return buildStoredContents(object);
  return buildLet(object, (shared) =>
    buildCall('appendAll', buildStoredContents(shared), buildRouteTargets(routes, shared, atPre, context)),
  );
}

/**
 * Returns the navigations along UML composite associations that can start at an object of the static `type`.
 * `createRoute` sets the direction: from part to whole, or the reverse. Derived ends are excluded, because their
 * `derive` expression may itself call `oclContainer()`, which would recurse forever.
 */
function findCompositionRoutes(
  { type }: Expr,
  { namespace: { metamodel } }: TypeCheckContext,
  createRoute: (part: End) => Route,
): Route[] {
  const routes = metamodel.associations
    .flatMap(({ ends }) => (ends.length === 2 ? ends.filter(({ composite }) => composite) : []))
    .flatMap((part) => collectContributingRoutes(metamodel, createRoute(part)))
    .filter(({ from, to }) => !from.derivation && !to.derivation)
    .filter(({ from }) => from.type.descendants.some((subclass) => conforms(subclass, type)));
  return [...new Map(routes.map((route) => [route.to, route])).values()];
}

function buildRouteTargets(
  routes: readonly Route[],
  object: Expr,
  atPre: boolean,
  { members }: TypeCheckContext,
): Expr {
  return buildRouteUnion(object, OCL_ELEMENT, routes, (route, source) =>
    buildDirectTargets(source, route, members, atPre),
  );
}

const OBJECT_SEQUENCE = createCollectionType('Sequence', OCL_ELEMENT);
const NO_OBJECTS: Expr = { kind: 'collection', parts: [], type: OBJECT_SEQUENCE };

const mayBeInstance = (type: Type, expected: Class): boolean =>
  expected.descendants.some((subclass) => conforms(subclass, type));

/**
 * Builds EMF's reflective `EObject` operations, such as `eGet` and `eCrossReferences`. They are desugared to ordinary
 * loops, type tests and feature reads, so that evaluators need no special support for them.
 */
export class EcoreReflection {
  constructor(
    private readonly eClassType: Class,
    private readonly atPre: boolean,
    private readonly context: TypeCheckContext,
  ) {}

  buildEClass(object: Expr): Expr {
    return buildReflection('metaObject', object, this.eClassType, this.atPre);
  }

  buildContainmentFeature(object: Expr): Expr {
    const containments = this.listReferences().filter(
      ({ containment, type }) => containment && mayBeInstance(object.type, type),
    );
    return buildLet(object, (child) =>
      buildLet(buildReflection('container', child, OCL_ELEMENT, this.atPre), (container) => {
        const matchingReferences = buildIteration(
          'select',
          this.buildMetaFeatureRead(this.buildEClass(container), 'eAllContainments'),
          (reference) =>
            this.buildDynamicRead(
              container,
              reference,
              containments,
              (parts) => buildCall('includes', parts, child),
              buildLiteral(false, BOOLEAN),
            ),
        );
        return buildIf(buildCall('=', container, NULL), NULL, buildFirstOrNull(matchingReferences));
      }),
    );
  }

  buildCrossReferences(object: Expr): Expr {
    const crossReferences = this.listReferences().filter(
      ({ containment, opposite, owner }) => !containment && !opposite?.containment && mayBeInstance(object.type, owner),
    );
    const toObjectSequence = (targets: Expr): Expr =>
      buildConversion(ensureCollectionKind(targets, 'Sequence'), OBJECT_SEQUENCE);
    const targetSequence = buildLet(object, (source) =>
      buildIteration('collect', this.buildMetaFeatureRead(this.buildEClass(source), 'eAllReferences'), (reference) =>
        this.buildDynamicRead(source, reference, crossReferences, toObjectSequence, NO_OBJECTS),
      ),
    );
    return ensureCollectionKind(targetSequence, 'OrderedSet');
  }

  /** Returns Ecore's class EStructuralFeature, the parameter type of `eGet` and `eIsSet`. */
  getFeatureClass(): Class {
    return findFeature(this.eClassType, 'eStructuralFeatures')!.type as Class;
  }

  buildGet(object: Expr, feature: Expr): Expr {
    return this.buildFeatureSwitch(object, feature, ANY, (source, candidate) =>
      buildConversion(this.context.members.buildFeatureValue(source, candidate, this.atPre), ANY),
    );
  }

  buildIsSet(object: Expr, feature: Expr): Expr {
    return this.buildFeatureSwitch(object, feature, BOOLEAN, (source, candidate) => {
      if (candidate.unsettable && !candidate.derived)
        return {
          kind: 'reflect',
          query: 'isAssigned',
          source,
          unsettableFeature: candidate,
          atPre: this.atPre,
          type: BOOLEAN,
        };
      const value = this.context.members.buildFeatureValue(source, candidate, this.atPre);
      if (isMany(candidate)) return buildCall('notEmpty', value);
      return buildCall('<>', value, buildLiteral(candidate.defaultValue, getDeclaredType(candidate)));
    });
  }

  /**
   * Builds a run-time switch on `metaFeature`, an EStructuralFeature, whose case for each feature is built by
   * `buildCase`. The switch is invalid if the class of `object` does not have that feature.
   */
  private buildFeatureSwitch(
    object: Expr,
    metaFeature: Expr,
    type: Type,
    buildCase: (source: Expr, feature: Feature) => Expr,
  ): Expr {
    const { features } = this.context.namespace.metamodel;
    const candidates = features.filter(({ owner, implicit }) => !implicit && mayBeInstance(object.type, owner));
    const invalid = buildConversion(buildLiteral(undefined, INVALID), type);
    return buildLet(object, (source) =>
      buildLet(metaFeature, (selected) =>
        buildIf(
          buildCall(
            'includes',
            this.buildMetaFeatureRead(this.buildEClass(source), 'eAllStructuralFeatures'),
            selected,
          ),
          this.buildNameSwitch(source, selected, candidates, buildCase, invalid),
          invalid,
        ),
      ),
    );
  }

  private listReferences(): (Feature & { type: Class })[] {
    return this.context.namespace.metamodel.features.filter(isReference);
  }

  private buildMetaFeatureRead(metaObject: Expr, name: string): Expr {
    return this.context.members.buildFeatureValue(metaObject, findFeature(metaObject.type as Class, name)!);
  }

  /**
   * Builds the equivalent of `object.eGet(reference)`, where `reference` evaluates to the EReference of one of
   * `features`, and passes the targets to `buildResult`. The expression evaluates to `fallback` for any other
   * EReference.
   */
  private buildDynamicRead(
    object: Expr,
    reference: Expr,
    features: readonly Feature[],
    buildResult: (targets: Expr) => Expr,
    fallback: Expr,
  ): Expr {
    const { members, dialect } = this.context;
    const buildFeatureCase = (source: Expr, feature: Feature): Expr => {
      const targets = ensureCollection(members.buildFeatureValue(source, feature, this.atPre));
      if (!feature.unsettable || !dialect.unsetCollectionIsNull) return buildResult(targets);
      return buildLet(targets, (shared) => buildIf(buildCall('oclIsUndefined', shared), fallback, buildResult(shared)));
    };
    return this.buildNameSwitch(object, reference, features, buildFeatureCase, fallback);
  }

  /**
   * Builds an OCL `if` chain that dispatches on the run-time value of `metaFeature`, an EStructuralFeature. The branch
   * for one of `features`, built by `buildCase`, is taken if `metaFeature` has that feature's name and `object` is an
   * instance of its class. If none matches, the result is `fallback`.
   */
  private buildNameSwitch(
    object: Expr,
    metaFeature: Expr,
    features: readonly Feature[],
    buildCase: (source: Expr, feature: Feature) => Expr,
    fallback: Expr,
  ): Expr {
    const byName = new Map<string, Expr>();
    for (const feature of features) {
      const sameNameCases = byName.get(feature.name) ?? fallback;
      const result = buildCase(buildCast(object, feature.owner), feature);
      byName.set(feature.name, buildIf(buildTypeTest(object, feature.owner), result, sameNameCases));
    }
    const cases = [...byName.keys()].sort().map((name) => [buildLiteral(name, STRING), byName.get(name)!] as const);
    return buildLet(this.buildMetaFeatureRead(metaFeature, 'name'), (name) => buildBinarySearch(name, cases, fallback));
  }
}

/**
 * Builds nested `if`s that find `key` among the sorted `cases` by binary search, and give `fallback` if it is absent. A
 * linear chain would be too deep, because there is one case per feature name and there may be thousands.
 */
function buildBinarySearch(key: Expr, cases: readonly (readonly [key: Expr, result: Expr])[], fallback: Expr): Expr {
  if (cases.length === 0) return fallback;
  const middle = cases.length >> 1;
  const [pivot, result] = cases[middle];
  if (middle === 0) return buildIf(buildCall('=', key, pivot), result, fallback);
  const [lowerHalf, upperHalf] = [cases.slice(0, middle), cases.slice(middle)].map((part) =>
    buildBinarySearch(key, part, fallback),
  );
  return buildIf(buildCall('<', key, pivot), lowerHalf, upperHalf);
}
