// Proxies that expose model objects to the callback of `model.edit` as mutable JavaScript objects, with one property
// for each feature.
import { isMany, type Feature } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';

/**
 * A model object inside the callback of `model.edit`. Its properties are its features: a many-valued feature is a
 * mutable array, and `delete` unsets a feature.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Only the metamodel knows the types of the features.
export type DraftObject = Record<string, any>;

export interface FeatureAccess {
  /**
   * A counter that every change to the edited model increments, so that array proxies can tell when their cached
   * elements are stale.
   */
  readonly version: number;
  getFeatures(object: ObjectId): ReadonlyMap<string, Feature>;
  /**
   * Returns the enumerable keys of the proxy for `object`: its non-derived attributes. References are omitted, because
   * creating a copy from `{ ...proxy }` would otherwise move the contained objects from the original to the copy.
   */
  getAttributeNames(object: ObjectId): string[];
  /** Returns the feature called `name`. Throws an `OclError` if there is none. */
  getFeature(object: ObjectId, name: string): Feature;
  read(object: ObjectId, feature: Feature): unknown;
  /** Like `read(object, feature).length`, in constant time for a stored feature. */
  readLength(object: ObjectId, feature: Feature): number;
  /** Like `read(object, feature)[index]`, in constant time for a stored feature. */
  readElement(object: ObjectId, feature: Feature, index: number): unknown;
  write(object: ObjectId, feature: Feature, value: unknown): void;
  /**
   * Replaces the elements of the many-valued `feature` with `items`, but keeps its unresolved cross-references
   * (`href`s). If the feature is unique, a duplicate in `items` is dropped or, with `isExact`, is an error.
   */
  rewrite(object: ObjectId, feature: Feature, items: unknown[], isExact: boolean): void;
  append(object: ObjectId, feature: Feature, value: unknown): number;
  unset(object: ObjectId, feature: Feature): void;
}

/**
 * Properties that `await`, `JSON.stringify`, decimal.js and test libraries read on any object. Reading one from a proxy
 * must not throw the usual error for an unknown feature.
 */
const PROBED_PROPERTIES = new Set(['then', 'toJSON', 'constructor', 'toString', 'valueOf', 'toStringTag']);
const ARRAY_INDEX = /^(0|[1-9]\d*)$/;
const MUTATORS = new Set(['pop', 'shift', 'unshift', 'splice', 'sort', 'reverse', 'fill', 'copyWithin']);

export function createObjectProxy(access: FeatureAccess, object: ObjectId): DraftObject {
  const isFeature = (name: string | symbol): boolean =>
    typeof name === 'string' && access.getFeatures(object).has(name);
  const getProperty = (target: object, name: string | symbol): unknown => {
    if (typeof name === 'symbol' || (PROBED_PROPERTIES.has(name) && !isFeature(name))) return Reflect.get(target, name);
    const feature = access.getFeature(object, name);
    return isMany(feature) ? createListProxy(access, object, feature) : access.read(object, feature);
  };
  return new Proxy<DraftObject>(
    {},
    {
      get: getProperty,
      set: (_, name, value) => (access.write(object, access.getFeature(object, String(name)), value), true),
      deleteProperty: (_, name) => (access.unset(object, access.getFeature(object, String(name))), true),
      has: (_, name) => isFeature(name),
      ownKeys: () => access.getAttributeNames(object),
      getOwnPropertyDescriptor: (target, name) =>
        access.getAttributeNames(object).includes(name as string)
          ? { value: getProperty(target, name), writable: true, enumerable: true, configurable: true }
          : undefined,
    },
  );
}

/**
 * Creates an array proxy for a many-valued feature. It loads the elements lazily, so that `push`, `length` and
 * indexing take constant time.
 */
function createListProxy(access: FeatureAccess, object: ObjectId, feature: Feature): unknown[] {
  let items: unknown[] = [];
  let version = -1;
  const getItems = (): unknown[] => {
    if (version !== access.version) [items, version] = [access.read(object, feature) as unknown[], access.version];
    return items;
  };
  const mutateList = <T>(mutate: (copy: unknown[]) => T, isExact = false): T => {
    const copy = [...getItems()];
    const result = mutate(copy);
    access.rewrite(object, feature, copy, isExact);
    return result;
  };
  const pushValues = (...values: unknown[]): number =>
    values.map((value) => access.append(object, feature, value)).at(-1) ?? getItems().length;
  return new Proxy<unknown[]>([], {
    get(_, key) {
      if (key === 'push') return pushValues;
      if (key === 'length') return access.readLength(object, feature);
      if (typeof key === 'string' && ARRAY_INDEX.test(key)) return access.readElement(object, feature, Number(key));
      const member = Reflect.get(getItems(), key);
      if (typeof member !== 'function' || key === 'constructor') return member;
      if (MUTATORS.has(key as string)) return (...args: unknown[]) => mutateList((copy) => member.apply(copy, args));
      // Run non-mutating methods such as `forEach` on a snapshot of the list. On the live list, a callback that moves
      // or destroys an element would make the iteration skip the next element.
      return (...args: unknown[]) => member.apply(getItems(), args);
    },
    // In `list[i] = value`, a duplicate in a unique list is an error. Silently dropping the duplicate would shift the
    // later elements, so the second assignment of a swap `[list[0], list[1]] = [list[1], list[0]]` would hit the wrong
    // index.
    set: (_, key, value) => mutateList((copy) => Reflect.set(copy, key, value), true),
    deleteProperty: (_, key) => mutateList((copy) => !!copy.splice(Number(key), 1)),
    has: (_, key) => key in getItems(),
    ownKeys: () => Reflect.ownKeys(getItems()),
    getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(getItems(), key),
  });
}
