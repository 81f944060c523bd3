// Adds an object to a graph together with all objects and links that its multiplicities require, or adds nothing.
import { conforms, isUniversalClass } from '../../../../metamodel/conformance.js';
import type { Class } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import type { Random } from '../random.js';
import { isStoredRole, NONE, type CompactGraph } from './compact-graph.js';
import type { InstantiationPlan } from './instantiation-plan.js';
import type { Role } from './roles.js';

/** An object at this containment depth or deeper gets only the children that its lower bounds require. */
const MAX_OPTIONAL_DEPTH = 12;
/** The number of random objects that are tried as a container or link target. */
const MAX_PROBES = 4;
/** The number of most recently created objects that are searched for a required link target. */
const RECENT_OBJECT_WINDOW = 32;

const getEndIndex = ({ feature: { end } }: Role): number => end!.association.ends.indexOf(end!);

export class GraphBuilder {
  /** Whether a class that already has a root object may get more root objects, each starting a new containment tree. */
  allowsExtraRoots = false;
  /**
   * The references whose lower bounds forced the last `tryAddObject` call to create additional objects. A warning names
   * them if the call fails.
   */
  readonly expandingRoles = new Set<Role>();
  private readonly containmentRoles = new Map<Class, Role[]>();
  private readonly requiredRoles = new Map<Class, Role[]>();
  private readonly rootClasses = new Set<Class>();
  private firstNewObject = 0;
  private maxGraphSize = 0;

  constructor(
    private readonly plan: InstantiationPlan,
    private readonly graph: CompactGraph,
    private readonly random: Random,
  ) {
    const roles = new Set([...plan.containmentSlots.keys()].flatMap((type) => graph.roles.getRoles(type)));
    for (const role of roles) {
      if (!role.isContainment || !role.allowsOptionalTargets || isUniversalClass(role.target)) continue;
      for (const type of plan.getTargetClasses(role)) getOrCompute(this.containmentRoles, type, () => []).push(role);
    }
  }

  /**
   * Adds an object of `type`, with all objects that its lower bounds require. Undoes the additions and returns false if
   * no container is available, or if more than `maxNewObjects` objects are needed.
   */
  tryAddObject(type: Class, maxNewObjects: number): boolean {
    const { graph } = this;
    this.firstNewObject = graph.size;
    this.maxGraphSize = graph.size + maxNewObjects;
    if (this.expandingRoles.size > 0) this.expandingRoles.clear();
    let isValid = this.insertObject(type) !== NONE;
    for (let object = this.firstNewObject; isValid && object < graph.size; object++)
      isValid = this.satisfyLowerBounds(object);
    for (let object = this.firstNewObject; isValid && object < graph.size; object++)
      isValid = !this.isInvalidLinkObject(object);
    if (!isValid || graph.size > this.maxGraphSize) {
      graph.rollBackChanges();
      return false;
    }
    for (let object = this.firstNewObject; object < graph.size; object++) {
      if (graph.getDepth(object) === 0) this.rootClasses.add(graph.getClass(object));
    }
    graph.commitChanges();
    return true;
  }

  /**
   * Links `object` through the reference `role` to a random object whose opposite reference is below its upper bound.
   * Returns false if none of `MAX_PROBES` random objects qualifies.
   */
  tryLinkRandomTarget(object: number, role: Role, isAcceptable: (target: number) => boolean): boolean {
    const extent = this.graph.getExtent(role.target);
    for (let remainingAttempts = extent.length === 0 ? 0 : MAX_PROBES; remainingAttempts > 0; remainingAttempts--) {
      const target = extent.get(this.random.nextInt(extent.length));
      if (isAcceptable(target) && this.tryLink(object, role, target, role.inverse!.upper)) return true;
    }
    return false;
  }

  private tryLink(object: number, role: Role, target: number, maxInverseCount: number): boolean {
    if (this.graph.countTargets(target, role.inverse!) >= maxInverseCount || this.graph.areLinked(object, role, target))
      return false;
    this.addLink(object, role, target);
    return true;
  }

  /**
   * Links `object` to `target` through `role`. If `role` connects an instance of an association class to the object at
   * one of its ends, that end is also set in each association that the class inherits from a superclass.
   */
  private addLink(object: number, role: Role, target: number): void {
    const { graph } = this;
    const { end } = role.feature;
    if (!end?.participant) return graph.addLink(object, role, target);
    const [link, participant] = end.participant === role.feature ? [object, target] : [target, object];
    for (const endRole of graph.roles.getParticipantRoles(graph.getClass(link)))
      if (getEndIndex(endRole) === getEndIndex(role) && conforms(graph.getClass(participant), endRole.target))
        graph.addLink(link, endRole, participant);
  }

  private insertObject(type: Class, isForced = false, hasChildren = false): number {
    const { graph, plan } = this;
    const slot = plan.containmentSlots.get(type);
    const role = this.random.pickElement(this.containmentRoles.get(type) ?? []) as Role | undefined;
    for (const candidate of [role, slot?.role]) {
      const owner = candidate ? this.findAvailableContainer(candidate) : NONE;
      if (owner !== NONE) return graph.addObject(type, owner, candidate);
    }
    if (!slot) {
      const isTree =
        hasChildren ||
        graph.roles.getRoles(type).some((candidate) => candidate.isContainment && candidate.allowsOptionalTargets);
      return isForced || this.allowsExtraRoots || !isTree || !this.rootClasses.has(type) ? graph.addObject(type) : NONE;
    }
    const needsOwner = plan.getRequiredContainerRoles(type).length > 0;
    const owner = this.insertObject(slot.owner, isForced && needsOwner, true);
    if (owner !== NONE) return graph.addObject(type, owner, slot.role);
    return isForced ? graph.addObject(type) : NONE;
  }

  private findAvailableContainer(role: Role): number {
    const extent = this.graph.getExtent(role.owner);
    for (let remainingAttempts = Math.min(MAX_PROBES, extent.length); remainingAttempts > 0; remainingAttempts--) {
      const owner = extent.get(remainingAttempts === 1 ? extent.length - 1 : this.random.nextInt(extent.length));
      if (this.graph.countTargets(owner, role) < role.upper && this.graph.getDepth(owner) < MAX_OPTIONAL_DEPTH)
        return owner;
    }
    return NONE;
  }

  private satisfyLowerBounds(object: number): boolean {
    const { graph } = this;
    const type = graph.getClass(object);
    const isRequired = ({ lower, inverse }: Role): boolean => lower > 0 && !inverse?.isContainment;
    for (const role of getOrCompute(this.requiredRoles, type, () => graph.roles.getRoles(type).filter(isRequired))) {
      while (
        (isStoredRole(role) ? graph.countTargets(object, role) : graph.getExtent(role.target).length) < role.lower
      ) {
        if (graph.size > this.maxGraphSize) return false;
        if (role.inverse && !role.isContainment && this.tryLinkExistingTarget(object, role)) continue;
        this.expandingRoles.add(role);
        const targetClass = this.chooseTargetClass(role);
        const target = role.isContainment
          ? graph.addObject(targetClass, object, role)
          : this.insertObject(targetClass, true);
        if (role.inverse && !role.isContainment) this.addLink(object, role, target);
      }
    }
    return true;
  }

  /**
   * Links `object` through the reference `role` to an existing object, preferably one whose opposite reference is still
   * below its lower bound. Links `object` to itself only as a last resort. Returns whether a link was added.
   */
  private tryLinkExistingTarget(object: number, role: Role): boolean {
    const extent = this.graph.getExtent(role.target);
    const tryLinkRecentTarget = (maxInverseCount: number, allowsSelf: boolean): boolean => {
      for (let index = Math.max(0, extent.length - RECENT_OBJECT_WINDOW - role.lower); index < extent.length; index++) {
        const target = extent.get(index);
        if ((allowsSelf || target !== object) && this.tryLink(object, role, target, maxInverseCount)) return true;
      }
      return false;
    };
    const { lower, upper } = role.inverse!;
    if (
      lower > 0 &&
      extent.length > 0 &&
      extent.get(extent.length - 1) >= this.firstNewObject &&
      tryLinkRecentTarget(lower, false)
    )
      return true;
    return (
      this.tryLinkRandomTarget(object, role, (target) => target !== object) ||
      tryLinkRecentTarget(upper, false) ||
      tryLinkRecentTarget(upper, true)
    );
  }

  /**
   * Picks the class of a new object for the reference `role` to point to. Once the current `tryAddObject` call has
   * added many objects, picks a class that requires the fewest contained objects, so that the call terminates.
   */
  private chooseTargetClass(role: Role): Class {
    const classes = this.plan.getTargetClasses(role);
    if (this.graph.size - this.firstNewObject < Math.min(20, (this.maxGraphSize - this.firstNewObject) / 4))
      return this.random.pickElement(classes);
    const sizes = classes.map((type) => this.plan.minSizes.get(type)!);
    const minSize = Math.min(...sizes);
    return this.random.pickElement(classes.filter((_, index) => sizes[index] === minSize));
  }

  /**
   * Whether `object` represents an association link that exceeds an upper bound, connects the same objects as another
   * link, or has itself at one of its ends.
   */
  private isInvalidLinkObject(object: number): boolean {
    const { graph } = this;
    const ends = graph.roles.getParticipantRoles(graph.getClass(object));
    if (ends.length === 0) return false;
    const participants = ends.map((role) => graph.getTargets(object, role)[0]);
    const counts = ends.map((role, index) => graph.countTargets(participants[index], role.inverse!));
    if (ends.some((role, index) => graph.countTargets(object, role) > 1 || counts[index] > role.inverse!.upper))
      return true;
    // `object` represents an association link, and `ends` includes the ends inherited from the associations that its
    // own specializes. To detect a duplicate link, compare only the ends of the most general association, whose links
    // include those of all its specializations.
    const generalEndIndexes = ends.flatMap(({ owner }, index) =>
      ends.every((endRole) => conforms(endRole.owner, owner)) ? [index] : [],
    );
    const rarestEndIndex = generalEndIndexes.reduce(
      (best, index) => (counts[index] < counts[best] ? index : best),
      generalEndIndexes[0] ?? 0,
    );
    const isDuplicate = (other: number): boolean =>
      other !== object &&
      generalEndIndexes.every((index) => graph.getTargets(other, ends[index])[0] === participants[index]);
    return (
      participants.includes(object) ||
      graph.getTargets(participants[rarestEndIndex], ends[rarestEndIndex].inverse!).some(isDuplicate)
    );
  }
}
