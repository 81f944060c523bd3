// Uses local search to satisfy structural constraints that can only be checked by evaluation, such as the bounds of
// derived features.
import type { Class, Feature } from '../../../../metamodel/elements.js';
import { Draft } from '../../../../metamodel/state/draft.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { tryOrUndefined } from '../../../../metamodel/support/ocl-error.js';
import { countValidatedObjects } from '../../../engine/validation/validate.js';
import type { Engine } from '../../../model/engine.js';
import type { FeatureSampler } from '../instances/feature-sampler.js';
import type { Role } from '../instances/roles.js';
import type { Random } from '../random.js';
import { buildState, formatObjectLabel } from './build-state.js';
import { RandomMutation } from './random-mutation.js';
import { collectStructuralErrors, computeFeatureDependencies, type StructuralError } from './structural-errors.js';

/**
 * The number of random changes that are tried on one invalid object in each repair round (a pass over all invalid
 * objects).
 */
const MAX_MUTATIONS_PER_ROUND = 30;
/** An object that is invalid in more than this many repair rounds (passes over all invalid objects) is deleted. */
const MAX_FAILED_ROUNDS = 4;
/**
 * After this many repair rounds (passes over the objects that violate a constraint), each object that still violates
 * one is deleted and not replaced.
 */
const MAX_ROUNDS = 40;
/**
 * The repair gives up on the structural errors of a feature once random changes have failed to reduce them on this many
 * objects in a row.
 */
const MAX_CONSECUTIVE_FAILURES = 60;

export class StateRepairer {
  state: State;
  /**
   * For each class of which the repair deleted an object that it could not make valid, the error of the first such
   * object.
   */
  readonly deletionCauses = new Map<Class, StructuralError>();
  private readonly containmentRoles: readonly Role[];
  private readonly dependencyCache = new Map<Class, Map<Feature, ReadonlySet<Feature>>>();
  private readonly failedRoundCounts = new Map<ObjectId, number>();
  private readonly failureCounts = new Map<Feature, number>();
  private nextLabelIndex: number;

  constructor(
    private readonly engine: Engine,
    private readonly sampler: FeatureSampler,
    private readonly random: Random,
  ) {
    const { graph } = sampler;
    const roles = new Set(graph.collectClasses().flatMap((type) => graph.roles.getRoles(type)));
    this.containmentRoles = [...roles].filter(
      ({ feature, allowsOptionalTargets }) => feature.containment && allowsOptionalTargets,
    );
    this.state = buildState(sampler);
    this.nextLabelIndex = graph.size;
  }

  /** Changes `state` until it has no structural errors and, if possible, `requestedCount` objects. */
  repairState(requestedCount: number): void {
    for (let round = 1; ; round++) {
      const errors = collectStructuralErrors(this.engine, this.state);
      const isPastRoundLimit = round > MAX_ROUNDS;
      if (errors.size === 0 && (isPastRoundLimit || !this.replaceDeletedObjects(requestedCount))) return;
      const objectsToDelete = new Map<ObjectId, StructuralError[]>();
      for (const [object, objectErrors] of errors) {
        const failedRounds = (this.failedRoundCounts.get(object) ?? 0) + 1;
        this.failedRoundCounts.set(object, failedRounds);
        if (isPastRoundLimit || failedRounds > MAX_FAILED_ROUNDS) objectsToDelete.set(object, objectErrors);
        else this.repairObject(object, this.random.pickElement(objectErrors).feature);
      }
      this.deleteObjects(objectsToDelete);
    }
  }

  private repairObject(object: ObjectId, feature: Feature): void {
    const failureCount = this.failureCounts.get(feature) ?? 0;
    let errorCount = failureCount < MAX_CONSECUTIVE_FAILURES ? this.countErrors(this.state, [object]) : 0;
    if (errorCount === 0) return;
    const type = this.state.getClass(object);
    const dependenciesByFeature = getOrCompute(
      this.dependencyCache,
      type,
      () => new Map<Feature, ReadonlySet<Feature>>(),
    );
    const dependencies = getOrCompute(dependenciesByFeature, feature, () =>
      computeFeatureDependencies(feature, type, this.engine.registry),
    );
    this.failureCounts.set(feature, failureCount + 1);
    for (let attempt = 0; attempt < MAX_MUTATIONS_PER_ROUND && errorCount > 0; attempt++) {
      const mutation = new RandomMutation(this.state, this.sampler, this.random);
      const nextState = tryOrUndefined(
        () => (mutation.resampleFeatures(object, dependencies, this.containmentRoles), mutation.draft.createSnapshot()),
      );
      const remainingErrorCount = nextState ? this.countErrors(nextState, [object]) : errorCount;
      if (!nextState || remainingErrorCount >= errorCount) continue;
      if (
        this.countErrors(nextState, mutation.affectedObjects) >= this.countErrors(this.state, mutation.affectedObjects)
      )
        continue;
      [this.state, errorCount] = [nextState, remainingErrorCount];
      this.failureCounts.set(feature, 0);
    }
  }

  private deleteObjects(objectsToDelete: ReadonlyMap<ObjectId, StructuralError[]>): void {
    const draft = new Draft(this.state);
    for (const [object, [error]] of objectsToDelete) {
      getOrCompute(this.deletionCauses, this.state.getClass(object), () => error);
      draft.destroyObject(object);
    }
    this.state = draft.createSnapshot();
  }

  /** Replaces deleted objects with copies of valid ones. Returns whether any object was added. */
  private replaceDeletedObjects(requestedCount: number): boolean {
    const initialState = this.state;
    const originals = initialState.getObjects().filter((object) => !initialState.getClass(object).implicit);
    let missingCount = originals.length === 0 ? 0 : requestedCount - countValidatedObjects(initialState);
    for (
      let failureCount = 0;
      missingCount > 0 && failureCount < MAX_MUTATIONS_PER_ROUND * MAX_FAILED_ROUNDS;
      failureCount++
    ) {
      const original = this.random.pickElement(originals);
      const mutation = new RandomMutation(this.state, this.sampler, this.random);
      const copy = mutation.copyObject(
        original,
        formatObjectLabel(this.sampler.graph.roles, initialState.getClass(original), this.nextLabelIndex),
      );
      const nextState = mutation.draft.createSnapshot();
      if (this.countErrors(nextState, [copy, ...mutation.affectedObjects]) > 0) continue;
      [this.state, failureCount] = [nextState, 0];
      this.nextLabelIndex++;
      missingCount--;
    }
    return this.state !== initialState;
  }

  private countErrors(state: State, objects: Iterable<ObjectId>): number {
    return [...collectStructuralErrors(this.engine, state, objects).values()].flat().length;
  }
}
