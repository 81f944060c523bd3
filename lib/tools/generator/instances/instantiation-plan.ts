// Determines which classes can be instantiated, and where their objects go in the containment tree.
import { getLinkClassAssociations, isDerived } from '../../../../metamodel/associations.js';
import { isUniversalClass } from '../../../../metamodel/conformance.js';
import type { Class } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { formatRole, type Role, type RoleIndex } from './roles.js';

/** Where a new object can be put: in the containment reference `role` of an object of the class `owner`. */
export interface ContainmentSlot {
  readonly role: Role;
  readonly owner: Class;
}

/**
 * Whether the generator may create objects of `type`. A class whose objects are the links of a derived association is
 * treated like an abstract class, because those links are computed.
 */
const isConcrete = (type: Class): boolean => !type.abstract && !getLinkClassAssociations(type).some(isDerived);

export class InstantiationPlan {
  /** For each instantiable class, the minimum size of the containment tree under one object, including that object. */
  readonly minSizes = new Map<Class, number>();
  /** For each class that cannot be instantiated, the reason. */
  readonly exclusionReasons: Map<Class, string>;
  /**
   * For each class, the container class and containment reference that hold its objects on a shortest containment path
   * from a root; `undefined` for a class whose objects are roots.
   */
  readonly containmentSlots = new Map<Class, ContainmentSlot | undefined>();
  private readonly targetClassCache = new Map<Role, Class[]>();
  private instantiable: Set<Class>;

  constructor(
    readonly roles: RoleIndex,
    /** The classes of which no objects may be generated, each mapped to a text that gives the reason. */
    excluded: ReadonlyMap<Class, string>,
  ) {
    this.exclusionReasons = new Map(excluded);
    const classes = roles.registry.metamodel.classes.filter((type) => !excluded.has(type));
    // Skip the `DocumentRoot` class of a metamodel derived from XML Schema, whose XML name is empty: it represents the
    // whole file and not an element in the file.
    this.instantiable = new Set(classes.filter((type) => isConcrete(type) && type.xml?.name !== ''));
    for (let previousCount = -1; previousCount !== this.instantiable.size;) {
      previousCount = this.instantiable.size;
      this.targetClassCache.clear();
      this.computeMinSizes();
      this.computeContainmentSlots();
      this.removeUninstantiableClasses();
    }
  }

  /** Returns the references from `type` to its container that have a positive lower bound. */
  getRequiredContainerRoles(type: Class): Role[] {
    return this.roles.getRoles(type).filter(({ lower, inverse }) => lower > 0 && inverse?.isContainment);
  }

  /** Returns the instantiable classes whose objects can be targets of `role`. */
  getTargetClasses(role: Role): readonly Class[] {
    return getOrCompute(this.targetClassCache, role, () => {
      const candidates = isUniversalClass(role.target)
        ? [...this.instantiable].filter(isUserClass)
        : role.target.descendants;
      const canBeContained = (type: Class): boolean =>
        !role.isContainment || this.getRequiredContainerRoles(type).every(({ inverse }) => inverse === role);
      return candidates.filter((type) => this.instantiable.has(type) && canBeContained(type));
    });
  }

  private getRequiredChildRoles(type: Class): Role[] {
    return this.roles.getRoles(type).filter(({ isContainment, lower }) => isContainment && lower > 0);
  }

  private getMinTargetSize(role: Role): number {
    return this.getTargetClasses(role).reduce(
      (min, type) => Math.min(min, this.minSizes.get(type) ?? Infinity),
      Infinity,
    );
  }

  private computeMinSizes(): void {
    this.minSizes.clear();
    for (let changed = true; changed;) {
      changed = false;
      for (const type of [...this.instantiable].reverse()) {
        const size = this.getRequiredChildRoles(type).reduce(
          (sum, role) => sum + role.lower * this.getMinTargetSize(role),
          1,
        );
        if (size >= (this.minSizes.get(type) ?? Infinity)) continue;
        this.minSizes.set(type, size);
        changed = true;
      }
    }
  }

  private getChildSlots(owner: Class): [Class, ContainmentSlot][] {
    const isUsableContainment = (role: Role): boolean =>
      role.isContainment && (role.lower > 0 || (role.allowsOptionalTargets && !isUniversalClass(role.target)));
    const isNeeded = (type: Class, role: Role): boolean => role.lower > 0 || isUserClass(type);
    return this.roles
      .getRoles(owner)
      .filter(isUsableContainment)
      .flatMap((role) =>
        this.getTargetClasses(role).flatMap((type): [Class, ContainmentSlot][] =>
          isNeeded(type, role) ? [[type, { role, owner }]] : [],
        ),
      );
  }

  /**
   * Decides in which containment reference the objects of each class are created (`containmentSlots`). Classes that no
   * reference contains become roots. More root classes are chosen greedily until every class is reachable from a root
   * by containment.
   */
  private computeContainmentSlots(): void {
    const childSlots = new Map(
      [...this.instantiable].map((type) => [type, isUserClass(type) ? this.getChildSlots(type) : []]),
    );
    const contained = new Set([...childSlots.values()].flat().map(([type]) => type));
    const collectReachable = (roots: readonly Class[]): Map<Class, ContainmentSlot | undefined> => {
      const reached = new Map<Class, ContainmentSlot | undefined>(roots.map((root) => [root, undefined]));
      for (const owner of reached.keys()) {
        for (const [type, slot] of childSlots.get(owner)!)
          if (!reached.has(type) && !this.containmentSlots.has(type)) reached.set(type, slot);
      }
      return reached;
    };
    const assignRoots = (roots: readonly Class[]): void =>
      collectReachable(roots).forEach((slot, type) => this.containmentSlots.set(type, slot));
    this.containmentSlots.clear();
    const rootCandidates = [...this.instantiable].filter((type) => this.getRequiredContainerRoles(type).length === 0);
    assignRoots(rootCandidates.filter((type) => !contained.has(type)));
    const unreached = rootCandidates
      .filter((type) => !this.containmentSlots.has(type))
      .map((type) => ({ type, size: collectReachable([type]).size }));
    for (const { type } of unreached.sort((a, b) => b.size - a.size))
      if (!this.containmentSlots.has(type)) assignRoots([type]);
  }

  private removeUninstantiableClasses(): void {
    const isStable = [...this.instantiable].every((type) => !this.findExclusionReason(type, false));
    for (const type of this.instantiable) {
      const reason = this.findExclusionReason(type, isStable);
      if (reason) this.exclusionReasons.set(type, reason);
    }
    this.instantiable = new Set([...this.instantiable].filter((type) => !this.exclusionReasons.has(type)));
  }

  private findExclusionReason(type: Class, isStable: boolean): string | undefined {
    const containers = this.getRequiredContainerRoles(type);
    if (containers.length > 1)
      return `${containers.map(formatRole).join(' and ')} each require a container, but an object has only one`;
    for (const role of this.roles.getRoles(type)) {
      if (role.lower > (role.inverse?.isContainment ? 1 : role.upper))
        return `${formatRole(role)} requires more than it can hold`;
      if (role.lower > 0 && this.getTargetClasses(role).length === 0) {
        const isAbstract = role.target.descendants.every(({ abstract }) => abstract);
        const detail = isAbstract ? 'which is abstract and has no concrete subclass' : 'of which none can be there';
        return `${formatRole(role)} requires an object of ${role.target.name}, ${detail}`;
      }
    }
    // The next check detects a class whose required children would nest infinitely. Run it only once the other checks
    // exclude no more classes from instantiation (`isStable`). Until then, a class about to be excluded may have no
    // minimum subtree size, which would make its containers wrongly appear infinite.
    if (!isStable) return undefined;
    const infiniteRole = this.getRequiredChildRoles(type).find((role) => this.getMinTargetSize(role) === Infinity);
    if (infiniteRole) return `${formatRole(infiniteRole)} requires parts that require parts without end`;
    return this.containmentSlots.has(type)
      ? undefined
      : `${formatRole(containers[0])} requires a container that cannot be in any root`;
  }
}

export function isUserClass(type: Class): boolean {
  return !type.package.builtIn;
}
