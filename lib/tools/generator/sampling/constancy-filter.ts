// Detects constant constraints, which every object satisfies or none does, by evaluating them on random instances.
import type { Class } from '../../../../metamodel/elements.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { mixHash } from '../../../../metamodel/support/hash.js';
import { tryOrUndefined } from '../../../../metamodel/support/ocl-error.js';
import { runEvaluation } from '../../../engine/evaluation/run-evaluation.js';
import { Session } from '../../../engine/evaluation/session.js';
import type { Engine } from '../../../model/engine.js';
import type { Term } from '../constraints/terms.js';
import { FeatureSampler } from '../instances/feature-sampler.js';
import { InstantiationPlan, isUserClass } from '../instances/instantiation-plan.js';
import { populateGraph } from '../instances/populate.js';
import { isXmiSerializable, RoleIndex } from '../instances/roles.js';
import { Random } from '../random.js';
import { buildState } from '../repair/build-state.js';
import { ConditionLinker, type LinkedCondition } from './condition-linker.js';

/**
 * The sizes of the random instances on which a generated constraint is tested. At each size it must be true for some
 * objects and false for others. The smaller size is first, because rejecting a constraint there is cheaper.
 */
const INSTANCE_SIZES = [
  { minObjectCount: 25, objectsPerClass: 1.5 },
  { minObjectCount: 100, objectsPerClass: 3 },
];
const INSTANCES_PER_SIZE = 6;
/** The maximum number of objects of one instance on which a constraint is evaluated. */
const OBJECTS_PER_INSTANCE = 5;
/**
 * Several random instances are generated for each entry of `INSTANCE_SIZES`. A constraint is evaluated on at most this
 * many objects in total across the instances of one entry.
 */
const OBJECTS_PER_SIZE = 12;
/**
 * Applies to a class that has at most one object in most randomly generated models. A constraint on that class counts
 * as non-constant only if it is true in at least this many of the models and false in at least this many.
 */
const MIN_INSTANCES_PER_RESULT = 2;
/**
 * The maximum number of steps (executed operations, and elements of their results) for evaluating one constraint on the
 * random instances of one size.
 */
const MAX_STEPS_PER_SIZE = 50_000;
const MAX_CACHED_SCORES = 50_000;

/** The objects of one class on which generated constraints are tested, chosen from all random instances of one size. */
interface Sample {
  readonly groups: readonly { readonly session: Session; readonly objects: readonly ObjectId[] }[];
  /**
   * Whether most of the random instances have at most one object of the constraint's context class. A constraint then
   * has one result per instance, and its results can vary only between instances.
   */
  readonly isSparse: boolean;
}

/** Scores generated constraints by how much their results vary on random instances, which it creates on first use. */
export class ConstancyFilter {
  private readonly random: Random;
  private readonly linker: ConditionLinker;
  private readonly samplesByClass = new Map<Class, readonly Sample[]>();
  /**
   * Caches the results of `scoreVariation` by a hash of the condition and its context class, because the generator
   * often produces the same small condition again.
   */
  private readonly scoresByHash = new Map<number, number>();
  private instancesBySize: readonly Session[][] | undefined;

  constructor(
    private readonly engine: Engine,
    seed: number,
  ) {
    this.random = new Random(seed);
    this.linker = new ConditionLinker(engine);
  }

  /**
   * Evaluates `condition` on objects of the class `context` in small and large random instances. Returns 1 if it is
   * both true and false at each instance size, 0 if all results are equal or evaluation fails, and otherwise a
   * fraction that grows with the variation. A null or invalid result counts as false.
   */
  scoreVariation(condition: Term, context: Class): number {
    const samples = this.getSamples(context);
    if (samples.length === 0) return 0;
    if (this.scoresByHash.size >= MAX_CACHED_SCORES) this.scoresByHash.clear();
    return getOrCompute(this.scoresByHash, mixHash(condition.hash, context.id), () =>
      this.scoreSamples(condition, samples),
    );
  }

  /**
   * Whether most of the random sample models have at most one object of `type`, as for the root class of a containment
   * tree.
   */
  hasFewObjects(type: Class): boolean {
    return this.getSamples(type).every(({ isSparse }) => isSparse);
  }

  /**
   * Returns the mean score of `condition` over `samples` (sets of test objects). A score ranges from 0 (the same result
   * on all objects, or an `OclError` such as an exceeded step limit) to 1 (both true and false occur often enough).
   * Samples after the first score below 1 are skipped and count as 0.
   */
  private scoreSamples(condition: Term, samples: readonly Sample[]): number {
    const evaluateCondition = tryOrUndefined(() => this.linker.linkCondition(condition));
    if (!evaluateCondition) return 0;
    let total = 0;
    for (const sample of samples) {
      const computeScore = (): number => this.scoreSample(evaluateCondition, sample);
      const score = tryOrUndefined(() => runEvaluation(sample.groups[0].session, computeScore)) ?? 0;
      total += score;
      if (score < 1) break;
    }
    return total / samples.length;
  }

  private scoreSample(evaluateCondition: LinkedCondition, { groups, isSparse }: Sample): number {
    this.linker.setStepLimit(MAX_STEPS_PER_SIZE);
    let [trueInstanceCount, falseInstanceCount] = [0, 0];
    for (const { session, objects } of groups) {
      let [hasTrue, hasFalse] = [false, false];
      for (const object of objects) {
        if (evaluateCondition(session, object) === true) hasTrue = true;
        else hasFalse = true;
        if (hasTrue && hasFalse) return 1;
      }
      trueInstanceCount += Number(hasTrue);
      falseInstanceCount += Number(hasFalse);
    }
    const rarerResultCount = Math.min(trueInstanceCount, falseInstanceCount);
    return isSparse && rarerResultCount >= MIN_INSTANCES_PER_RESULT ? 1 : rarerResultCount / INSTANCES_PER_SIZE;
  }

  /**
   * Returns the objects of `type` on which constraints are tested: one `Sample` for each size of random instance that
   * has any.
   */
  private getSamples(type: Class): readonly Sample[] {
    return getOrCompute(this.samplesByClass, type, () =>
      (this.instancesBySize ??= this.createInstances()).flatMap((sessions) => {
        let remainingCount = OBJECTS_PER_SIZE;
        const groups = sessions.map((session) => {
          const count = Math.min(remainingCount, OBJECTS_PER_INSTANCE);
          const objects = this.random.toShuffled(session.state.getExtent(type)).slice(0, count);
          remainingCount -= objects.length;
          return { session, objects };
        });
        const isSparse = 2 * sessions.filter(({ state }) => state.getExtent(type).length > 1).length < sessions.length;
        return remainingCount < OBJECTS_PER_SIZE ? [{ groups, isSparse }] : [];
      }),
    );
  }

  /**
   * Generates the random test instances for each entry of `INSTANCE_SIZES`. An entry gets no instances if a required
   * attribute value cannot be generated.
   */
  private createInstances(): Session[][] {
    const { registry, program } = this.engine;
    const classCount = registry.metamodel.classes.filter((type) => isUserClass(type) && !type.abstract).length;
    const objectCounts = INSTANCE_SIZES.map(({ minObjectCount, objectsPerClass }) =>
      Math.max(minObjectCount, Math.ceil(objectsPerClass * classCount)),
    );
    const roles = new RoleIndex(registry, Math.max(...objectCounts), isXmiSerializable(registry.metamodel));
    const plan = new InstantiationPlan(roles, new Map());
    const createInstance = (objectCount: number): Session => {
      const { graph } = populateGraph(plan, objectCount, this.random);
      return new Session(program, buildState(new FeatureSampler(graph, this.random)));
    };
    return objectCounts.map(
      (count) => tryOrUndefined(() => Array.from({ length: INSTANCES_PER_SIZE }, () => createInstance(count))) ?? [],
    );
  }
}
