import { Collection, type Value } from '../../../../metamodel/values.js';
import { getIdentityId } from '../../../ocl/runtime/equality.js';
import type { Extents } from './api.js';
import type { ClassRegistry, JsClass } from './class-registry.js';
import { describeValue, SetupError } from './errors.js';
import { isIterable, isIterator } from './value-conversion.js';

/**
 * The instances of each class that the user has supplied in the `extents` setting. `allInstances()` needs them, because
 * JavaScript cannot enumerate the instances of a class.
 */
export class ExtentRegistry {
  private readonly extentsByClass = new Map<JsClass, NonNullable<Extents[string]>>();

  constructor(
    private readonly classes: ClassRegistry,
    extents: Extents = {},
    /**
     * The fallback for a class that has no entry in `extents`: its instances for `allInstances()` come from this
     * registry.
     */
    parent?: ExtentRegistry,
  ) {
    for (const [type, extent] of parent?.extentsByClass ?? []) this.extentsByClass.set(type, extent);
    for (const [name, extent] of Object.entries(extents)) {
      if (extent === undefined) continue;
      if (typeof extent !== 'function' && (!isIterable(extent) || isIterator(extent))) {
        throw new SetupError(`The extent of ${name} must be an array, a Set, or a function that gives the objects.`);
      }
      this.extentsByClass.set(classes.getClassByName(name), extent);
    }
  }

  /**
   * Whether an extent is supplied for `type`, for one of its superclasses or, if it is abstract, for all its concrete
   * subclasses.
   */
  hasExtent(type: JsClass): boolean {
    if ([...type.ancestors].some((ancestor) => this.extentsByClass.has(ancestor))) return true;
    const concrete = type.descendants.filter(({ isAbstract }) => !isAbstract);
    return type.isAbstract && concrete.length > 0 && concrete.every((subclass) => this.hasExtent(subclass));
  }

  /** Returns the instances of `type`. `usage` names the expression that needs them, for the error message. */
  getExtent(type: JsClass, usage = `${type.name}.allInstances()`): Collection {
    if (!this.hasExtent(type)) {
      const example = `configure({ extents: { ${type.name}: () => objects } })`;
      throw new SetupError(`${usage} needs the extent of ${type.name}, which was not supplied. Call ${example}.`);
    }
    const instances = new Set<object>();
    for (const [owner, extent] of this.extentsByClass) {
      const isSubclass = owner.ancestors.has(type);
      const mayOverlap =
        !this.extentsByClass.has(type) && owner.descendants.some(({ ancestors }) => ancestors.has(type));
      if (!isSubclass && !mayOverlap) continue;
      const objects = typeof extent === 'function' ? extent() : extent;
      if (!isIterable(objects)) {
        throw new SetupError(
          `The extent of ${owner.name} gives ${describeValue(objects)} instead of an iterable of objects.`,
        );
      }
      for (const object of objects) {
        if (!this.classes.isInstance(owner, object)) {
          throw new SetupError(
            `The extent of ${owner.name} holds ${describeValue(object)}, which is not of that class.`,
          );
        }
        if (isSubclass || this.classes.getClass(object).ancestors.has(type)) instances.add(object);
      }
    }
    // A Set of objects is iterated in order of `getIdentityId`, which numbers each object on first use. Number them
    // now, so that `any` and `asSequence` follow the order of `instances`.
    for (const object of instances) getIdentityId(object);
    return new Collection('Set', [...instances] as Value[]);
  }
}
