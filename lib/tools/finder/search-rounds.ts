// Plans the rounds of the search for an instance. Each round allows more objects and values than the one before.
import { isMany } from '../../../metamodel/elements.js';
import { LIMITS } from '../../../metamodel/support/limits.js';
import { isValueMissing } from '../../engine/constraints/missing-values.js';
import { getLinkDerivation } from '../../engine/evaluation/derived-links.js';
import { buildFeatureRead, buildLiteral } from '../../ocl/type-checker/builders.js';
import type { Expr } from '../../ocl/type-checker/typed-tree.js';
import type { FindRequest } from './request.js';
import { collectAttributeLimits } from './scope/attribute-limits.js';
import { computeCapacities, countCapacity } from './scope/capacities.js';
import { collectHintsByFeature } from './scope/hints.js';
import type { Sparsity } from './scope/sparsity.js';
import type { EncodingOptions } from './space/search-space.js';
import { getCore } from '../../model/model-core.js';

/** For each search round, the approximate number of new objects of each class that the user did not bound. */
const ROUND_SIZES = [1, 2, 3, 5, 8];
/**
 * Settings for small, incomplete encodings that let each object choose from only a few link targets and attribute
 * values. They are tried in order before the complete encoding, each only if some class may have at least `minObjects`
 * objects.
 */
const SPARSE_ROUNDS: readonly (Sparsity & { readonly minObjects: number })[] = [
  { minObjects: 20, targetCount: 1, valueCount: 1, isAcyclic: true },
  { minObjects: 20, targetCount: 2, valueCount: 3, isAcyclic: true },
  { minObjects: 32, targetCount: 5, valueCount: 10, isAcyclic: true },
  { minObjects: 32, targetCount: 4, valueCount: 10, isAcyclic: false },
  { minObjects: 64, targetCount: 8, valueCount: Infinity, isAcyclic: false },
];
const MAX_RECURSION_DEPTH = 100;

export function planRounds(
  request: FindRequest,
  depth: number | undefined,
  limits: Pick<EncodingOptions, 'deadline' | 'maxEagerBindings'>,
): EncodingOptions[] {
  const { model, bounds } = request;
  const { state, session, engine } = getCore(model);
  const common = {
    state,
    session,
    bounds,
    ...limits,
    registry: engine.registry,
    forbidsAggregationCycles: request.forbidsAggregationCycles,
    attributeLimits: collectAttributeLimits(request.invariants),
    hints: collectHintsByFeature(collectExpressions(request)),
  };
  const rounds = ROUND_SIZES.map((size): EncodingOptions => {
    const capacities = computeCapacities(state, bounds, size);
    const objectCount = [...capacities.values()].reduce((sum, { minCount }) => sum + minCount, 0);
    const recursionDepth = depth ?? Math.min(MAX_RECURSION_DEPTH, 2 * size + 1 + (size > 1 ? objectCount : 0));
    return {
      ...common,
      roundSize: size,
      capacities,
      valueStrategy: 'candidates',
      maxDepth: recursionDepth,
      hasFreeOrder: false,
      isExplaining: false,
      maxGates: LIMITS.finderGates,
    };
  });
  // Each round is one solver run. Precede the first with sparse rounds: cheap, incomplete searches that offer each
  // object only a few link targets and values. If the first round allows fewer objects than the user's upper bounds,
  // also precede the second with them, because it uses the full bounds.
  const largeRounds = rounds.slice(0, isScopeTruncated(rounds[0]) ? 2 : 1);
  return rounds.flatMap((round) => [...(largeRounds.includes(round) ? planSparseRounds(request, round) : []), round]);
}

function planSparseRounds({ needsEachClass }: FindRequest, round: EncodingOptions): EncodingOptions[] {
  const extentSizes = round.state.metamodel.classes.map(({ descendants }) =>
    countCapacity(round.capacities, descendants),
  );
  // Each entry of `SPARSE_ROUNDS` limits the link targets and attribute values that the solver may choose for an
  // object. If the instance must have an object of every class, use only the last, least restrictive entry, because the
  // others are then rarely satisfiable.
  return SPARSE_ROUNDS.slice(needsEachClass ? -1 : 0)
    .filter(({ minObjects }) => extentSizes.some((size) => size >= minObjects))
    .map((sparsity) => ({ ...round, sparsity }));
}

/**
 * Whether the user gave some class a finite upper bound that is higher than the number of objects that this search
 * round allows.
 */
export function isScopeTruncated({ capacities }: EncodingOptions): boolean {
  return [...capacities.values()].some((capacity) => capacity.isTruncated);
}

/**
 * Returns every OCL expression that constrains an instance: invariants, the user's extra conditions, and the
 * derivations of features that have a multiplicity to meet or a stored value in the input state to match.
 */
function collectExpressions({ model, invariants, requirements, negatedProperty, bounds }: FindRequest): Expr[] {
  const { state, engine } = getCore(model);
  const constraints = [...invariants, ...requirements, ...(negatedProperty ? [negatedProperty] : [])];
  const derivations = state.metamodel.classes.flatMap((type) =>
    (type.package.builtIn ? [] : type.allFeatures).flatMap((feature) => {
      const routine = engine.registry.members.findDerivation(feature, type);
      if (isValueMissing(engine.registry.members, feature, type)) return [];
      const isBounded =
        feature.lower > 0 ||
        (isMany(feature) && feature.upper < Infinity) ||
        !!feature.end ||
        bounds.links.has(feature);
      const hasFixedValue = (): boolean =>
        state.getExtent(type).some((object) => state.getValues(object, feature).length > 0);
      return routine && (isBounded || hasFixedValue()) ? [routine] : [];
    }),
  );
  const linkEnds = state.metamodel.associations.flatMap(({ ends, linkClass }) => (linkClass ? ends : []));
  // A qualified association end with a lower bound above 1 needs several links with the same qualifier value. The
  // solver chooses only the attributes that some expression reads; the others get a distinct value per object. So add a
  // dummy read of each such qualifier.
  const sharedQualifiers = linkEnds.flatMap(({ lower, qualifiers }) => (lower > 1 ? qualifiers : []));
  return [
    ...sharedQualifiers.map((feature) => buildFeatureRead(buildLiteral(null, feature.owner), feature)),
    ...linkEnds.filter(({ derivation }) => derivation).map((end) => getLinkDerivation(end, engine.registry).body),
    ...constraints.map((constraint) => ('expr' in constraint ? constraint.expr : constraint.getTypedBody().condition)),
    ...[...new Set(derivations)].map((routine) => routine.getBody()),
  ];
}
