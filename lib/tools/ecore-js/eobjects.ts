// Types and helpers for the part of the ecore.js API that oclkit uses. oclkit works on the objects that the caller
// passes in, and never imports the ecore.js package itself.
import { ECORE_URI } from '../../../metamodel/ecore/ecore-package.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';

/** An object of ecore.js. */
export interface EObject {
  /** The object's class. */
  eClass: EObject;
  /** The object's container, if it has one. */
  eContainer?: EObject | null;
  /** The object's xmi:id. */
  _id?: string;
  /** Returns the value of `feature`. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Only the metamodel knows the types of the features.
  get(feature: string): any;
  /** Sets `feature` to `value`. */
  set(feature: string, value: unknown): unknown;
  /** Returns a truthy value if the object's class has `feature`. */
  has(feature: string): unknown;
  /** Creates an instance when called on an EClass, and a resource when called on a ResourceSet. */
  create(values?: object): EObject;
  /** Adds `listener` for `event`. */
  on(event: string, listener: () => void): unknown;
  /** Removes `listener` for `event`. */
  off(event: string, listener: () => void): unknown;
}

export function isEObject(value: unknown): value is EObject {
  return typeof value === 'object' && typeof (value as EObject | null)?.get === 'function' && 'eClass' in value!;
}

export function isEList(value: unknown): value is { array(): unknown[] } {
  return typeof value === 'object' && typeof (value as { array?: unknown } | null)?.array === 'function';
}

/** Returns the values of a feature, whether it holds an EList, an array, one value or none. */
export function getValues<T = EObject>(object: EObject, feature: string): readonly T[] {
  const value = object.get(feature);
  if (value === null || value === undefined) return [];
  return isEList(value) ? (value.array() as T[]) : Array.isArray(value) ? value : [value];
}

/** Returns the root objects of all resources. Throws an `OclError` if the argument is not a ResourceSet. */
export function getRoots(resourceSet: EObject): EObject[] {
  if (!isEObject(resourceSet) || !resourceSet.has('resources'))
    throw new OclError({ message: 'Give a ResourceSet of ecore.js.' });
  return getValues(resourceSet, 'resources').flatMap((resource) => getValues(resource, 'contents'));
}

export const getElementName = (element: EObject): string => element.get('name');

export const isBuiltIn = ({ eContainer }: EObject): boolean => eContainer?.get('nsURI') === ECORE_URI;

export const isPackage = ({ eClass }: EObject): boolean => isBuiltIn(eClass) && getElementName(eClass) === 'EPackage';

export function getContainmentNames(eClass: EObject): string[] {
  const isContainment = (feature: EObject): boolean => String(feature.get('containment')) === 'true';
  return getValues(eClass, 'eAllStructuralFeatures').filter(isContainment).map(getElementName);
}

/** Collects `roots` and their contents. It avoids `eContents()`, whose cache in ecore.js misses some changes. */
export function collectSubtrees(roots: readonly EObject[]): Set<EObject> {
  const containments = new Map<EObject, string[]>();
  const objects = new Set(roots);
  for (const object of objects) {
    if (!containments.has(object.eClass)) containments.set(object.eClass, getContainmentNames(object.eClass));
    for (const feature of containments.get(object.eClass)!)
      for (const child of getValues(object, feature)) objects.add(child);
  }
  return objects;
}

/** Maps Ecore feature names to those of ecore.js, where they differ. */
export const ECORE_JS_NAMES: ReadonlyMap<string, string> = new Map([['eSubpackages', 'eSubPackages']]);

/**
 * The `source` URI of the EAnnotation in which oclkit stores Ecore attributes that ecore.js lacks, such as
 * `instanceClassName`.
 */
export const MISSING_ATTRIBUTES_SOURCE = 'urn:oclkit:ecore';
