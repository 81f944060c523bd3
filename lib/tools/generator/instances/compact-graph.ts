// A compact object graph that stores the class of each object, containment and bidirectional links as integers.
// Attribute values and unidirectional references are not stored; they are sampled during serialization.
import { isUniversalClass, OCL_ELEMENT } from '../../../../metamodel/conformance.js';
import type { Class } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { toLowerFirst } from '../../../../metamodel/support/text-formatting.js';
import { PagedIntList } from './paged-int-list.js';
import type { Role, RoleIndex } from './roles.js';

export const NONE = -1;

interface ClassLayout {
  readonly type: Class;
  readonly slots: ReadonlyMap<Role, number>;
  readonly extents: readonly PagedIntList[];
}

export const isStoredRole = ({ isContainment, inverse }: Role): boolean => isContainment || inverse !== undefined;

export class CompactGraph {
  readonly roots = new PagedIntList();
  private readonly classIds = new PagedIntList();
  private readonly depths = new PagedIntList();
  private readonly firstSlots = new PagedIntList();
  /**
   * One entry for each pair of an object and one of its containment or bidirectional references. The targets of such a
   * pair form a linked list in `links`; the entry is the offset of its newest node, or `NONE` if it has no targets.
   */
  private readonly slots = new PagedIntList();
  /**
   * The targets of the objects' references, as one linked list per object and reference. Each entry is three integers:
   * the target object, the offset of the previous entry, and the length of the list so far.
   */
  private readonly links = new PagedIntList();
  private readonly layouts: (ClassLayout | undefined)[] = [];
  private readonly extents = new Map<Class, PagedIntList>();
  private readonly indexedClasses = new Set<Class>();
  /**
   * The undo log for `rollBackChanges`: for each link added since the last `commitChanges`, the index in `slots` of the
   * list that it was added to.
   */
  private readonly journal = new PagedIntList();
  private committedSize = 0;

  constructor(
    readonly roles: RoleIndex,
    classes: Iterable<Class>,
  ) {
    for (const type of classes) {
      for (const { owner, target } of roles.getRoles(type))
        this.indexedClasses.add(owner).add(isUniversalClass(target) ? OCL_ELEMENT : target);
    }
  }

  get size(): number {
    return this.classIds.length;
  }

  getClass(object: number): Class {
    return this.layouts[this.classIds.get(object)]!.type;
  }

  /** Returns the classes that have objects, in order of first occurrence. */
  collectClasses(): Class[] {
    const classes = new Set<Class>();
    for (let object = 0; object < this.size; object++) classes.add(this.getClass(object));
    return [...classes];
  }

  getDepth(object: number): number {
    return this.depths.get(object);
  }

  /**
   * Returns the instances of `type` and its subclasses in creation order. They are recorded only if `type` declares a
   * reference or is the target type of one; for any other class, the list is empty.
   */
  getExtent(type: Class): PagedIntList {
    return getOrCompute(this.extents, isUniversalClass(type) ? OCL_ELEMENT : type, () => new PagedIntList());
  }

  /** Adds an object as a child of `owner` in the containment reference `role`, or as a root if `role` is omitted. */
  addObject(type: Class, owner = NONE, role?: Role): number {
    const layout = (this.layouts[type.id] ??= this.createLayout(type));
    const object = this.classIds.push(type.id);
    this.depths.push(role ? this.getDepth(owner) + 1 : 0);
    this.firstSlots.push(this.slots.length);
    for (let remaining = layout.slots.size; remaining > 0; remaining--) this.slots.push(NONE);
    for (const extent of layout.extents) extent.push(object);
    if (role) this.appendTarget(owner, role, object);
    else this.roots.push(object);
    return object;
  }

  addLink(object: number, role: Role, target: number): void {
    this.appendTarget(object, role, target);
    if (role.inverse !== role || object !== target) this.appendTarget(target, role.inverse!, object);
  }

  countTargets(object: number, role: Role): number {
    const link = this.slots.get(this.getSlotIndex(object, role));
    return link === NONE ? 0 : this.links.get(link + 2);
  }

  /** Returns the objects that `object` refers to through the reference `role`, in insertion order. */
  getTargets(object: number, role: Role): number[] {
    const targets = new Array<number>(this.countTargets(object, role));
    let link = this.slots.get(this.getSlotIndex(object, role));
    for (let index = targets.length - 1; index >= 0; index--, link = this.links.get(link + 1))
      targets[index] = this.links.get(link);
    return targets;
  }

  areLinked(object: number, role: Role, target: number): boolean {
    if (this.countTargets(object, role) > this.countTargets(target, role.inverse!))
      return this.areLinked(target, role.inverse!, object);
    let link = this.slots.get(this.getSlotIndex(object, role));
    while (link !== NONE && this.links.get(link) !== target) link = this.links.get(link + 1);
    return link !== NONE;
  }

  commitChanges(): void {
    this.journal.length = 0;
    this.committedSize = this.size;
  }

  /** Undoes all changes since the last `commitChanges`. */
  rollBackChanges(): void {
    while (this.journal.length > 0) {
      const slot = this.journal.get(--this.journal.length);
      this.links.length -= 3;
      this.slots.set(slot, this.links.get(this.links.length + 1));
    }
    for (let object = this.size - 1; object >= this.committedSize; object--) {
      for (const extent of this.layouts[this.classIds.get(object)]!.extents) extent.length--;
      if (this.getDepth(object) === 0) this.roots.length--;
      this.slots.length = this.firstSlots.get(object);
    }
    this.classIds.length = this.depths.length = this.firstSlots.length = this.committedSize;
  }

  private appendTarget(object: number, role: Role, target: number): void {
    const [slot, count] = [this.getSlotIndex(object, role), this.countTargets(object, role)];
    const link = this.links.push(target);
    this.links.push(this.slots.get(slot));
    this.links.push(count + 1);
    this.slots.set(slot, link);
    this.journal.push(slot);
  }

  private getSlotIndex(object: number, role: Role): number {
    return this.firstSlots.get(object) + this.layouts[this.classIds.get(object)]!.slots.get(role)!;
  }

  private createLayout(type: Class): ClassLayout {
    const storedRoles = this.roles.getRoles(type).filter((role) => isStoredRole(role) && !role.inverse?.isContainment);
    const supertypes = [OCL_ELEMENT, ...[...type.ancestors].filter((supertype) => !isUniversalClass(supertype))];
    const extents = supertypes
      .filter((supertype) => this.indexedClasses.has(supertype))
      .map((supertype) => this.getExtent(supertype));
    return { type, slots: new Map(storedRoles.map((role, index) => [role, index])), extents };
  }
}

export const formatXmiId = (object: number): string => `_${object}`;

export const formatScriptName = (type: Class, object: number): string => toLowerFirst(type.name) + formatXmiId(object);
