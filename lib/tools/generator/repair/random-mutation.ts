// A random change to the objects of a generated instance: one move of the local search that repairs structural errors.
// The change may itself introduce errors.
import { isMany, type Class, type Feature } from '../../../../metamodel/elements.js';
import { Draft } from '../../../../metamodel/state/draft.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import type { Value } from '../../../../metamodel/values.js';
import type { AttributeSampler } from '../instances/attribute-values.js';
import type { FeatureSampler } from '../instances/feature-sampler.js';
import { sampleValueCount, targetsLinkObjects, type Role } from '../instances/roles.js';
import type { Random } from '../random.js';

const MAX_WALK_LENGTH = 3;
const MAX_DIGITS = 20;
/**
 * If the upper bound of a reference is below this value, a mutation often fills the reference up to that bound, because
 * the OCL of derived features often assumes a full list: `points->at(2)` for `points[0..2]`, for example.
 */
const SMALL_UPPER_BOUND = 5;

export class RandomMutation {
  readonly draft: Draft;
  /**
   * The objects that existed before this random mutation and whose non-derived features may violate their
   * multiplicities after it.
   */
  readonly affectedObjects = new Set<ObjectId>();

  constructor(
    private readonly state: State,
    private readonly sampler: FeatureSampler,
    private readonly random: Random,
  ) {
    this.draft = new Draft(state);
  }

  /**
   * Tries to fix a structural error of `object`, such as a violated multiplicity, by giving random values to some of
   * `dependencies`, the features that may cause it. The modified object is `object` or one reachable from it through
   * those features. Throws an `OclError` on a containment cycle.
   */
  resampleFeatures(object: ObjectId, dependencies: ReadonlySet<Feature>, containmentRoles: readonly Role[]): void {
    const { random, sampler, state } = this;
    const subject = random.nextBoolean(0.8) ? object : this.pickNearbyObject(object, dependencies);
    const type = state.getClass(subject);
    // Each reference of `subject` that is resampled below is likely to get `preferredTarget` as its first target.
    // Sharing a target helps because the OCL of derived features often requires two references to point to the same
    // object.
    const preferredTarget = this.pickNearbyObject(subject, dependencies);
    const candidates = [...sampler.getAttributeSamplers(type), ...this.getReferenceRoles(type)].filter(({ feature }) =>
      dependencies.has(feature),
    );
    const first = random.pickElement(candidates);
    const chosen = candidates.filter((candidate) => candidate === first || random.nextBoolean(0.2));
    const isChosen = (candidate: AttributeSampler | Role): boolean => chosen.includes(candidate);
    this.affectedObjects.add(object).add(subject);
    for (const attribute of sampler.getAttributeSamplers(type).filter(isChosen)) {
      this.setValues(subject, attribute.feature, this.sampleValues(attribute, dependencies));
      // The objects linked to `subject` may have derived features that read the attribute just set, so mark them to be
      // validated again.
      for (const role of this.getReferenceRoles(type))
        if (dependencies.has(role.feature) && role.inverse) this.markAffected(state.getTargets(subject, role.feature));
    }
    for (const role of this.getReferenceRoles(type).filter(isChosen))
      this.setTargets(subject, role, this.sampleTargets(role, preferredTarget));
    const containmentRole = random.pickElement(containmentRoles.filter(({ target }) => type.ancestors.has(target))) as
      Role | undefined;
    // Occasionally move `subject` to another container even if the containment reference is not in `dependencies`: a
    // derived feature may depend on the container through `oclContainer()`, which names no reference.
    if (containmentRole && random.nextBoolean(dependencies.has(containmentRole.feature) ? 0.3 : 0.02))
      this.moveObject(subject, containmentRole);
  }

  /**
   * Creates an object with the same class, container and required reference targets as `original`, but with new random
   * attribute values and no contained objects.
   */
  copyObject(original: ObjectId, label: string | null): ObjectId {
    const { state, sampler, draft } = this;
    const type = state.getClass(original);
    const object = draft.createObject(type, { label });
    for (const attribute of sampler.getAttributeSamplers(type))
      this.setValues(object, attribute.feature, sampler.sampleValues(attribute));
    for (const role of this.getReferenceRoles(type))
      if (!role.isContainment && role.lower > 0)
        this.setTargets(object, role, state.getTargets(original, role.feature));
    const container = state.getContainer(original);
    if (container !== null) {
      this.markAffected([container, ...this.getDisplacedTargets(container, state.getContainingFeature(original)!)]);
      draft.addTarget(container, state.getContainingFeature(original)!, object);
    }
    return object;
  }

  /**
   * Returns the references of `type` that a mutation may set. Containment references are excluded, because `moveObject`
   * changes those. So are references to association links, which change only when a link is created or deleted.
   */
  private getReferenceRoles(type: Class): Role[] {
    const isNonContainment = (role: Role): boolean => !role.feature.containment && !role.feature.opposite?.containment;
    const isGenerated = ({ allowsOptionalTargets, lower, inverse }: Role): boolean =>
      allowsOptionalTargets || lower > 0 || !!inverse?.lower;
    return this.sampler.graph.roles
      .getRoles(type)
      .filter((role) => isNonContainment(role) && isGenerated(role) && !targetsLinkObjects(role.feature));
  }

  private pickNearbyObject(start: ObjectId, dependencies: ReadonlySet<Feature>): ObjectId {
    const { state, random, sampler } = this;
    let object = start;
    for (let remainingSteps = random.nextIntInRange(1, MAX_WALK_LENGTH); remainingSteps > 0; remainingSteps--) {
      const roles = sampler.graph.roles
        .getRoles(state.getClass(object))
        .filter(({ feature }) => dependencies.has(feature));
      if (roles.length > 0)
        object = random.pickElement(state.getTargets(object, random.pickElement(roles).feature)) ?? object;
    }
    return object;
  }

  /**
   * Returns random values for `attribute`. Some are digit strings or copies of another object's value, because the OCL
   * of derived features often parses strings or looks objects up by value.
   */
  private sampleValues(attribute: AttributeSampler, dependencies: ReadonlySet<Feature>): readonly Value[] {
    const { random, state } = this;
    const { type } = attribute.feature;
    const strategy = random.nextInt(3);
    if (strategy === 0 && type?.kind === 'datatype' && type.primitive === 'String')
      return [Array.from({ length: random.nextIntInRange(1, MAX_DIGITS) }, () => random.nextInt(10)).join('')];
    const peer = random.pickElement([...dependencies].filter((candidate) => candidate.type === type));
    const other = strategy === 1 ? random.pickElement(state.getExtent(peer.owner)) : undefined;
    return other === undefined ? this.sampler.sampleValues(attribute) : state.getValues(other, peer);
  }

  private sampleTargets(role: Role, preferredTarget: ObjectId): ObjectId[] {
    const { random, state } = this;
    const extent = state.getExtent(role.target);
    const count =
      role.upper < SMALL_UPPER_BOUND && random.nextBoolean(0.5) ? role.upper : sampleValueCount(role, random);
    const length = Math.min(count, extent.length);
    const targets = Array.from({ length }, () => random.pickElement(extent));
    if (length > 0 && state.getClass(preferredTarget).ancestors.has(role.target) && random.nextBoolean(0.7))
      targets[0] = preferredTarget;
    return [...new Set(targets)];
  }

  private setValues(object: ObjectId, feature: Feature, values: readonly Value[]): void {
    if (isMany(feature)) this.draft.setFeature(object, feature, values);
    else if (values.length > 0) this.draft.setFeature(object, feature, values[0]);
    else this.draft.unsetFeature(object, feature);
  }

  private setTargets(object: ObjectId, { feature }: Role, targets: readonly ObjectId[]): void {
    const { opposite } = feature;
    if (opposite) {
      this.markAffected(this.draft.getTargets(object, feature));
      for (const target of targets) this.markAffected([target, ...this.getDisplacedTargets(target, opposite)]);
    }
    this.setValues(object, feature, targets);
  }

  private moveObject(child: ObjectId, { feature, owner }: Role): void {
    const container = this.random.pickElement(this.state.getExtent(owner)) as ObjectId | undefined;
    if (container === undefined) return;
    this.markAffected([
      container,
      this.state.getContainer(child) ?? container,
      ...this.getDisplacedTargets(container, feature),
    ]);
    this.draft.addTarget(container, feature, child);
  }

  /**
   * Returns the current target of `feature` if it is single-valued, because a new link would replace that target.
   * Returns an empty array for a many-valued feature.
   */
  private getDisplacedTargets(object: ObjectId, feature: Feature): readonly ObjectId[] {
    return isMany(feature) ? [] : this.draft.getTargets(object, feature);
  }

  private markAffected(objects: readonly ObjectId[]): void {
    for (const object of objects) if (this.state.has(object)) this.affectedObjects.add(object);
  }
}
